//! What a status rests on, in words.

use whowins_proof::{Method, Numeration, Ranking, Theorem, Varied};
use whowins_rules::{Game, Int, IntSet};

pub(super) fn assignments<'a>(names: impl Iterator<Item = &'a String>, values: &[Int]) -> String {
    Vec::from_iter(names.zip(values).map(|(name, value)| format!("{name} = {}", value.brief()))).join(", ")
}

fn ranking(game: &Game, ranking: &Ranking) -> String {
    let numbers = Vec::from_iter(ranking.0.iter().map(|num| game.state_names().num(num))).join(", ");
    if ranking.0.len() == 1 { numbers } else { format!("({numbers}) in dictionary order") }
}

pub(super) fn method(theorem: &Theorem) -> String {
    let game = theorem.instance().game();
    match theorem.method() {
        Method::Induction { numeration, ranking: by, idle } => {
            let ends =
                if idle.is_some() { "play may loop, but the winner can keep lowering" } else { "every move lowers" };
            format!(
                "By induction: automata in {numeration} show that the pattern follows the rules at every position, and {ends} {}.",
                ranking(game, by)
            )
        }
        Method::Shift { period, computed, .. } => {
            format!(
                "By a repeated window: the values below {computed} repeat, and from there on the moves repeat every {period} too."
            )
        }
        Method::GuySmith { game, computed, .. } => {
            format!(
                "By the Guy–Smith theorem: the rules are the octal game {game}, and its first {computed} values repeat long enough."
            )
        }
        Method::Exhaustion { positions } => {
            format!("By exhaustion: there are only {positions} positions, and all were solved.")
        }
    }
}

pub(super) fn automaton(states: usize, numeration: Numeration) -> String {
    format!(
        "No short formula was found; the theorem is an automaton with {states} states that reads the inputs in {numeration}."
    )
}

/// Some values of the varied params: `m in {1..30}`, or how many and from which to which.
fn values(game: &Game, params: &[usize], all: &[&Vec<Int>]) -> String {
    let names = || params.iter().map(|&param| &game.params[param].name);
    match (params, all) {
        (_, [only]) => assignments(names(), only),
        ([param], _) => {
            format!("{} in {}", game.params[*param].name, IntSet::from_iter(all.iter().map(|values| values[0].clone())))
        }
        (_, [first, .., last]) => format!(
            "{} combinations, from {} to {}",
            all.len(),
            assignments(names(), first),
            assignments(names(), last)
        ),
        _ => "no value".to_owned(),
    }
}

pub(super) fn varied(game: &Game, params: &[usize], varied: &Varied, found: bool) -> Vec<String> {
    let some = |all: Vec<&Vec<Int>>| (!all.is_empty()).then(|| values(game, params, &all));
    let proved = some(varied.proved.iter().collect());
    let checked = some(varied.checked.iter().map(|checked| &checked.0).collect());
    let sentences = if found {
        [
            proved.map(|values| format!("It is proved for all inputs, for {values}.")),
            checked.map(|values| format!("It only fits a table for {values}.")),
            Some("Nothing is proved for other values.".to_owned()),
        ]
    } else {
        [
            Some("No one short formula fits all the values.".to_owned()),
            proved.map(|values| format!("Each game by itself has a proof for {values}; see it with `--set`.")),
            None,
        ]
    };
    let unreached = some(varied.unreached.iter().collect()).map(|values| format!("The budget did not reach {values}."));
    sentences.into_iter().chain([unreached]).flatten().collect()
}
