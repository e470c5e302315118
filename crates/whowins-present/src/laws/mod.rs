//! What a law says and why, in words, for `prove`, the page and the top of an editorial.

mod formula;
mod misere;
pub(crate) mod recurrence;

pub(crate) use formula::{surmised, trusted_facts};
pub use misere::MisereSums;
use whowins_budget::Budget;
use whowins_prove::laws::Law;
use whowins_prove::{Formulas, Goal};
use whowins_rules::format::params_behind;
use whowins_rules::{Game, Node, Num};

use crate::Locale;

/// A law in words. Its texts are plain, with expressions between backticks.
#[derive(Default)]
pub(crate) struct Wording {
    /// Over the inputs and the free params, as far as the rule language can say it.
    pub formulas: Formulas,
    /// Its premises, in the rule language: those on the params, then any on the inputs.
    pub given: Vec<String>,
    /// What it says where formulas do not, a line each.
    pub statement: Vec<String>,
    /// The rule of proof, in a sentence or two.
    pub argument: Vec<String>,
    /// The same as data, for a law about misère sums.
    pub misere: Option<MisereSums>,
}

/// What `law` says of `goal`.
pub(crate) fn wording(law: &Law, goal: Goal, locale: Locale, budget: &Budget) -> Wording {
    let mut wording = match law {
        Law::Formula(law) => formula::wording(law, goal, locale),
        Law::Misere(law) => misere::wording(law, locale, budget),
        Law::Recurrence(law) => recurrence::wording(law, locale),
    };
    let names = law.family().game().input_names();
    wording.given.splice(0..0, law.given().iter().map(|premise| names.cond(premise)));
    wording
}

/// The params that change with the `free` ones: those, and the ones whose defaults follow them.
pub(crate) fn changing(game: &Game, free: &[usize]) -> Vec<usize> {
    let changes = |index: &usize| {
        let is_behind = params_behind(Node::Num(&Num::Param(*index)), &game.params, |_| false);
        free.iter().any(|&param| is_behind[param])
    };
    (0..game.params.len()).filter(changes).collect()
}
