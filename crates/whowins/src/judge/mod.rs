//! A contest's input in, its output out.

mod numbers;
mod reader;

use whowins_rules::{self as rules, Instance, Int, Outcome, Sum};

use crate::error::Inner;
use crate::oracle::Oracle;
use crate::{Budget, Error, Game, Warning};
use reader::Input;

/// What a correct solution prints.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Judgement {
    /// Exactly the contest's output.
    pub output: String,
    /// What was odd about the input, such as numbers left over.
    pub warnings: Vec<Warning>,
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
pub(crate) fn is_numbered(game: &rules::Game, outcome: Outcome) -> bool {
    game.format.words[outcome as usize].as_ref().is_some_and(|word| word.contains("{case}"))
}

fn start(oracle: &mut Oracle, input: &Input<'_>, case: usize) -> Inner<Sum> {
    oracle.start((0..input.cases[case].terms).map(|term| input.term(case, term).cloned().collect::<Vec<Int>>()))
}

/// Adds the case to an input error.
fn placed(cause: rules::Error, input: &Input<'_>, case: usize) -> rules::Error {
    cause.map_input(|cause| {
        cause.followed_by(&format!(" (case {}, on line {} of the input)", case + 1, input.line(case)))
    })
}

impl Game {
    /// Reads a contest's input by the game's judge format, and gives the contest's output.
    pub fn judge(&self, input: &[u8], budget: &Budget) -> Result<Judgement, Error> {
        let mut input = reader::read(self, input, &budget.0).map_err(Error::of)?;
        let count = input.cases.len();
        let longest = Outcome::ALL.iter().map(|&outcome| self.rules.verdict(outcome).len()).max().unwrap_or(0);
        let each = 2 * (longest + self.rules.format.separator.len() + size_of::<usize>());
        let _room = budget.0.reserve((count as u64).saturating_mul(each as u64)).map_err(Error::of)?;
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by_key(|&case| input.cases[case].params);
        let mut outcomes = vec![Outcome::Draw; count];
        for group in order.chunk_by(|&a, &b| input.cases[a].params == input.cases[b].params) {
            let instance = Instance::new(&self.rules, &input.params[input.cases[group[0]].params], &budget.0);
            let instance = instance.map_err(|cause| Error::of(placed(cause, &input, group[0])))?;
            let mut oracle = Oracle::new(&instance, &budget.0);
            // All starts are checked before any long work, and one table is planned for them all.
            for &case in group.iter().filter(|_| group.len() > 1) {
                let sum = start(&mut oracle, &input, case).map_err(|cause| Error::of(placed(cause, &input, case)))?;
                oracle.expect(&sum);
            }
            for &case in group {
                let outcome = start(&mut oracle, &input, case).and_then(|sum| oracle.outcome(&sum));
                outcomes[case] = outcome.map_err(|cause| {
                    oracle.failure(placed(cause, &input, case)).reached(|| format!("see case {}", case + 1))
                })?;
            }
        }
        Ok(Judgement {
            output: output(&self.rules, &outcomes),
            warnings: input.warnings.drain(..).map(Warning).collect(),
        })
    }
}
