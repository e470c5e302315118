//! What a rule says, and its value at some inputs.

mod hoist;
mod inputs;
mod premises;
mod prepared;

#[cfg(test)]
mod tests;

use whowins_budget::{Budget, Stop};
use whowins_rules::{Cond, Datum, Diagnostic, Error, Game, Instance, Int, Num, Outcome, QueryScope, Source, Sum};

pub(crate) use hoist::Hoist;
pub(crate) use inputs::{Place, leaf};
pub use inputs::{input_kinds, inputs_of};
pub use premises::premises;
pub use prepared::Prepared;
pub(crate) use prepared::Trees;

use crate::MemberAutomaton;

/// What a rule is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Quantity {
    Outcome,
    Grundy,
    Score,
}

/// An expression over a game's inputs and params. The tree is what the text means, so what is shown is what is used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Written<T> {
    /// In the rule language.
    pub text: String,
    /// The same, checked.
    pub tree: T,
}

/// The value of a start, for the player who starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Formula {
    /// Where it is a loss, and where else it is a draw, if it ever is. All other starts are wins.
    #[allow(missing_docs)]
    Outcome { lose: Written<Cond>, draw: Option<Written<Cond>> },
    /// The Grundy value.
    Grundy(Written<Num>),
    /// The score.
    Score(Written<Num>),
    /// An automaton that reads the members of one input.
    Automaton(MemberAutomaton),
}

/// A formula, and the inputs that it speaks of. It may be false.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    /// What it says.
    pub formula: Formula,
    /// Its premises: those of the game's `assume` lines and `limits` that it needs. It says nothing where one fails.
    pub given: Vec<Written<Cond>>,
}

/// The value of one start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// For the player who starts.
    pub outcome: Outcome,
    /// The Grundy value or the score, where that is the quantity.
    pub number: Option<Int>,
}

impl Written<Cond> {
    /// Checks a condition. `origin` names it in messages.
    pub fn cond(game: &Game, origin: &str, text: &str) -> Result<Written<Cond>, Diagnostic> {
        Ok(Written { text: text.to_owned(), tree: QueryScope::new(game, &[]).cond(&Source::new(origin, text))? })
    }
}

impl Written<Num> {
    /// Checks a number. `origin` names it in messages.
    pub fn num(game: &Game, origin: &str, text: &str) -> Result<Written<Num>, Diagnostic> {
        Ok(Written { text: text.to_owned(), tree: QueryScope::new(game, &[]).num(&Source::new(origin, text))? })
    }
}

impl Rule {
    /// What it is about.
    pub fn quantity(&self) -> Quantity {
        match &self.formula {
            Formula::Outcome { .. } => Quantity::Outcome,
            Formula::Grundy(_) => Quantity::Grundy,
            Formula::Score(_) => Quantity::Score,
            Formula::Automaton(automaton) => automaton.quantity,
        }
    }

    /// What it says of these inputs, in n log n time; `None` where a premise fails or the formula is an error. It reads
    /// them as [`input_kinds`] says. For many inputs, make it [`Prepared`] once.
    pub fn at(&self, instance: &Instance, inputs: &[Datum], budget: &Budget) -> Result<Option<Verdict>, Error> {
        Prepared::new(self).at(instance, inputs, budget)
    }

    /// The same for the inputs that `sum` is the start of; `None` too where none can be told from it.
    pub fn at_sum(&self, instance: &Instance, sum: &Sum, budget: &Budget) -> Result<Option<Verdict>, Error> {
        Prepared::new(self).at_sum(instance, sum, budget)
    }
}

/// `None` in place of an input error.
pub fn unless_faulty<T>(result: Result<T, Error>) -> Result<Option<T>, Stop> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Error::Input(_)) => Ok(None),
        Err(Error::Stop(stop)) => Err(stop),
    }
}

/// What `work` gives within `steps`; `None` where it needs more, or more memory, while `budget` itself is not spent.
pub(crate) fn within_steps<T>(
    steps: u64,
    budget: &Budget,
    work: impl FnOnce(&Budget) -> Result<T, Error>,
) -> Result<Option<T>, Error> {
    match work(&budget.with_steps(steps)) {
        Err(Error::Stop(Stop::Steps | Stop::Memory)) => Ok(budget.check().map(|()| None)?),
        // Play that outgrows the limit on a value's size is too much work, and no slip in the rules.
        Err(Error::Input(cause)) if cause.message().contains("is too large") => Ok(None),
        other => other.map(Some),
    }
}
