//! What a status rests on, in words.

use whowins_budget::{Budget, Stop};
use whowins_engine::study::assignments;
use whowins_prove::{Argument, Obstacle, Proved, Ranking, Unproved, Varied};
use whowins_rules::{Game, Int, IntSet};

/// What happened to some work, as the end of a sentence.
fn stopped(stop: Stop) -> &'static str {
    match stop {
        Stop::Time | Stop::Steps => "ran out of time",
        Stop::Memory => "ran out of memory",
        Stop::Cancelled => "was interrupted",
    }
}

pub(super) fn not_begun(stop: Stop) -> String {
    format!("Nothing was computed: working out the params {}.", stopped(stop))
}

fn ranking(game: &Game, Ranking(numbers): &Ranking) -> String {
    let names = game.state_names();
    let listed = Vec::from_iter(numbers.iter().map(|num| names.num(num))).join(", ");
    if numbers.len() == 1 { listed } else { format!("({listed}) in dictionary order") }
}

/// The rule of proof, and the kernel that it trusts, if any.
pub(super) fn argument(theorem: &Proved) -> String {
    let argument = match theorem.argument() {
        Argument::Induction { numeration, ranking: by, idle } => {
            let ends =
                if idle.is_some() { "play may loop, but the winner can keep lowering" } else { "every move lowers" };
            let by = ranking(theorem.instance().game(), by);
            format!(
                "By induction: automata in {numeration} show that the pattern follows the rules at every position, \
                 and {ends} {by}."
            )
        }
        Argument::Window { period, computed, .. } => format!(
            "By a repeated window: the values below {computed} repeat, and from there on the moves repeat every {} too.",
            period.period
        ),
        Argument::GuySmith { code, computed, .. } => format!(
            "By the Guy–Smith theorem: the rules are the octal game {code}, and its first {computed} values repeat \
             long enough."
        ),
        Argument::Exhaustion { positions } => {
            format!("By exhaustion: there are only {positions} positions, and all were solved.")
        }
    };
    match theorem.trusted_kernel() {
        Some(kernel) => format!("{argument} Checking those values again would take too long, so this trusts {kernel}."),
        None => argument,
    }
}

/// For a theorem that is neither a formula nor a list.
pub(super) fn no_formula(theorem: &Proved, budget: &Budget) -> Option<String> {
    if let Err(stop) = budget.check() {
        return Some(format!("The search for a short formula {}.", stopped(stop)));
    }
    let automaton = theorem.inputs(budget).ok()?.values.dfa();
    let states = automaton.outputs().len();
    let numeration = automaton.numeration();
    Some(format!(
        "No short formula was found; the theorem is an automaton with {states} states that reads the inputs in \
         {numeration}."
    ))
}

pub(super) fn unproved(unproved: &Unproved, has_conjecture: bool) -> Vec<String> {
    let Unproved { reason, cut_short, outcomes, .. } = unproved;
    let mut sentences = match outcomes {
        Some(theorem) => vec![
            format!("There is no proof for the Grundy values: {reason}."),
            format!("The outcomes are proved for all legal inputs. {}", argument(theorem)),
        ],
        None => vec![format!("There is no proof: {reason}.")],
    };
    sentences.extend(unproved.diagnosis.as_ref().map(ToString::to_string));
    let is_said = matches!(reason, Obstacle::Stop(_));
    if let Some(stop) = cut_short.filter(|_| !is_said && !has_conjecture) {
        sentences.push(format!("The search for a conjecture {}.", stopped(stop)));
    }
    sentences
}

/// For a counterexample that may not be the first.
pub(super) const NOT_LEAST: &str = "That is the least of the inputs that were tried; there may be an earlier one.";

pub(super) fn refutation(place: &str, claimed: Option<bool>, grundy: Option<&Int>, least: bool) -> Vec<String> {
    let mistake = match (claimed, grundy) {
        (Some(true), _) => "the claim holds, but the first player does not lose".to_owned(),
        (Some(false), _) => "the first player loses, but the claim does not hold".to_owned(),
        (None, Some(grundy)) => format!("the claim is wrong: the Grundy value is {}", grundy.brief()),
        (None, None) => "the claim is wrong".to_owned(),
    };
    [format!("At {place}, {mistake}.")].into_iter().chain((!least).then(|| NOT_LEAST.to_owned())).collect()
}

/// Some values of the varied params: `m in {1..30}`, or how many and from which to which; `None` for none.
pub(super) fn some_values<'a>(
    game: &Game,
    params: &[usize],
    all: impl IntoIterator<Item = &'a Vec<Int>>,
) -> Option<String> {
    let all = Vec::from_iter(all);
    let named = |values: &[Int]| assignments(params.iter().map(|&param| &game.params[param].name), values);
    Some(match (params, &all[..]) {
        (_, []) => return None,
        (_, [only]) => named(only),
        ([param], _) => {
            format!("{} in {}", game.params[*param].name, IntSet::from_iter(all.iter().map(|values| values[0].clone())))
        }
        (_, [first, .., last]) => format!("{} combinations, from {} to {}", all.len(), named(first), named(last)),
    })
}

pub(super) fn varied(game: &Game, params: &[usize], varied: &Varied, found: bool) -> Vec<String> {
    let proved = some_values(game, params, &varied.proved);
    let checked = some_values(game, params, varied.checked.iter().map(|(values, _)| values));
    let unreached = some_values(game, params, &varied.unreached);
    let mut sentences = Vec::new();
    if found {
        sentences.extend(proved.map(|values| format!("It is proved for all inputs, for {values}.")));
        sentences.extend(checked.map(|values| format!("It only fits a table for {values}.")));
        sentences.push("Nothing is proved for other values.".to_owned());
    } else {
        match varied.cut_short {
            Some(stop) => sentences.push(format!("The search for one formula {}.", stopped(stop))),
            None if proved.is_some() || checked.is_some() => {
                sentences.push("No one short formula fits all the values.".to_owned())
            }
            None => {}
        }
        sentences.extend(proved.map(|values| format!("Each game by itself has a proof for {values}.")));
    }
    sentences.extend(unreached.map(|values| format!("The budget did not reach {values}.")));
    sentences
}
