//! What a law says and why, in words, for `prove`, the page and the top of an editorial.

mod formula;
mod misere;
pub(crate) mod recurrence;

pub(crate) use formula::{surmised, trusted_facts};
pub use misere::MisereSums;
use whowins_budget::Budget;
use whowins_prove::laws::Law;
use whowins_prove::{Formulas, Goal};

use whowins_rules::Family;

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
        Law::Recurrence(law) => recurrence::wording(law, goal, locale, budget),
    };
    let names = law.family().game().input_names();
    wording.given.splice(0..0, law.given().iter().map(|premise| names.cond(premise)));
    wording
}

/// The params that have no one value where a law about `family` is stated for the `free` ones, which are all or none.
pub(crate) fn changing(family: &Family, free: &[usize]) -> Vec<usize> {
    (0..family.game().params.len()).filter(|&index| !free.is_empty() && !family.is_fixed(index)).collect()
}
