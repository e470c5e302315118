//! A contest's input in, its output out.

mod numbers;
mod reader;

use whowins_rules::{self as rules, Instance, Int, Outcome, Sum};

use reader::Input;
use whowins_budget::Budget;
use whowins_engine::Error;
use whowins_engine::Fallible;
use whowins_engine::Session;
use whowins_rules::Setup;

/// What a correct solution prints.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Judgement {
    /// Exactly the contest's output.
    pub output: String,
    /// What was odd about the input, such as numbers left over.
    pub warnings: Vec<rules::Diagnostic>,
}

/// The contest's output for these results.
pub(crate) fn output(game: &rules::Game, outcomes: &[Outcome]) -> String {
    let words = Outcome::ALL.map(|outcome| (game.verdict(outcome), is_numbered(game, outcome)));
    let mut text = String::new();
    for (index, &outcome) in outcomes.iter().enumerate() {
        match words[outcome as usize] {
            (word, true) => text += &word.replace("{case}", &(index + 1).to_string()),
            (word, false) => text += word,
        }
        text += if index + 1 < outcomes.len() { &game.format.separator } else { "\n" };
    }
    text
}

/// Whether the word for `outcome` holds the case's number. A player's name never does.
pub fn is_numbered(game: &rules::Game, outcome: Outcome) -> bool {
    game.format.words[outcome as usize].as_ref().is_some_and(|word| word.contains("{case}"))
}

fn start(session: &mut Session, input: &Input<'_>, case: usize) -> Fallible<Sum> {
    session.start((0..input.cases[case].terms).map(|term| input.term(case, term).cloned().collect::<Vec<Int>>()))
}

/// Adds the case to an input error.
fn placed(cause: rules::Error, input: &Input<'_>, case: usize) -> rules::Error {
    cause.map_input(|cause| {
        cause.followed_by(&format!(" (case {}, on line {} of the input)", case + 1, input.line(case)))
    })
}

/// Reads a contest's input by the game's judge format, and gives the contest's output.
pub fn judge(setup: &Setup, input: &[u8], budget: &Budget) -> Result<Judgement, Error> {
    let game = &setup.game;
    let input = reader::read(setup, input, budget)?;
    let count = input.cases.len();
    let longest_word = Outcome::ALL.iter().map(|&outcome| game.verdict(outcome).len()).max().unwrap_or(0);
    let bytes_per_case = 2 * (longest_word + game.format.separator.len() + size_of::<usize>());
    let _room = budget.reserve((count as u64).saturating_mul(bytes_per_case as u64))?;

    // Cases with the same params share one session.
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by_key(|&case| input.cases[case].params);
    let mut outcomes = vec![Outcome::Draw; count];
    for group in order.chunk_by(|&a, &b| input.cases[a].params == input.cases[b].params) {
        answer_group(setup, &input, group, &mut outcomes, budget)?;
    }
    Ok(Judgement { output: output(game, &outcomes), warnings: input.warnings })
}

/// Fills in the outcomes of the cases in `group`, which have the same params.
fn answer_group(
    setup: &Setup,
    input: &Input<'_>,
    group: &[usize],
    outcomes: &mut [Outcome],
    budget: &Budget,
) -> Result<(), Error> {
    let overrides = &input.params[input.cases[group[0]].params];
    let instance = Instance::new(&setup.game, overrides, budget).map_err(|cause| placed(cause, input, group[0]))?;
    let mut session = Session::new(&instance, budget);
    if group.len() > 1 {
        // All starts are checked before any long work, and one table is planned for them all.
        for &case in group {
            let sum = start(&mut session, input, case).map_err(|cause| placed(cause, input, case))?;
            session.expect(&sum);
        }
    }
    for &case in group {
        let outcome = start(&mut session, input, case).and_then(|sum| session.outcome(&sum));
        outcomes[case] = outcome.map_err(|cause| {
            session.failure(placed(cause, input, case)).reached(|| format!("see case {}", case + 1))
        })?;
    }
    Ok(())
}
