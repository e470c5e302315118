//! Why there is no theorem.

use std::fmt;

use whowins_budget::{Budget, Stop};
use whowins_rules::{Diagnostic, Error};

/// Why there is no theorem. Only after a [`Obstacle::Stop`] can a larger budget help.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// A budget ran out.
    Stop(Stop),
    /// The rules use something that the logic lacks, named like "`squares`" or "a product of two variables".
    Outside(String),
    /// Likewise the user's claim.
    Claim(String),
    /// The checker's language cannot state the proof, for this reason.
    Unstatable(&'static str),
    /// The rules fail at some legal position, or the question has no meaning for them.
    Rules(Diagnostic),
    /// The checkpoint cannot be used.
    Checkpoint(Diagnostic),
    /// Sums under misère play do not follow from their parts.
    MisereSums,
    /// Only the rule of misère Nim can be exported.
    Untamed,
    /// Larger parts need ever larger monoids.
    GrowingQuotient,
    /// No ranking shows that play ends.
    NoRanking,
    /// Every guesser has reached its largest table.
    NoPattern,
    /// No formula or automaton of the grammar fits a game on lists.
    NoRule,
    /// The rules of such a game, or its formula, use something that the logic lacks.
    Beyond(String),
    /// This step of an induction over lists was not shown.
    Unshown(&'static str),
    /// This obligation of a law was not shown.
    Undecided(&'static str),
    /// Its automata grew too large.
    TooHard,
    /// The formula contradicts the rules at some position, so it is false.
    Inconsistent,
}

pub(crate) type Attempt<T> = Result<T, Obstacle>;

impl From<Stop> for Obstacle {
    fn from(stop: Stop) -> Obstacle {
        Obstacle::Stop(stop)
    }
}

impl From<Error> for Obstacle {
    fn from(error: Error) -> Obstacle {
        match error {
            Error::Stop(stop) => Obstacle::Stop(stop),
            Error::Input(cause) => Obstacle::Rules(cause),
        }
    }
}

impl From<whowins_verify::Error> for Obstacle {
    fn from(error: whowins_verify::Error) -> Obstacle {
        match error {
            whowins_verify::Error::Stop(stop) => Obstacle::Stop(stop),
            whowins_verify::Error::Outside(what) => Obstacle::Outside(what),
            whowins_verify::Error::Rules(cause) => Obstacle::Rules(cause),
        }
    }
}

impl From<whowins_logic::Error> for Obstacle {
    fn from(error: whowins_logic::Error) -> Obstacle {
        whowins_verify::Error::from(error).into()
    }
}

/// Runs a search that can be done without. Spending its own `steps`, or leaving the logic, just finds nothing.
pub(crate) fn bounded<T>(
    steps: u64,
    budget: &Budget,
    search: impl FnOnce(&Budget) -> Attempt<Option<T>>,
) -> Attempt<Option<T>> {
    match search(&budget.with_steps(steps)) {
        Err(Obstacle::Stop(Stop::Steps | Stop::Memory) | Obstacle::Outside(_)) => {
            budget.check()?;
            Ok(None)
        }
        other => other,
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Obstacle::Stop(Stop::Cancelled) => f.write_str("the search was interrupted"),
            Obstacle::Stop(Stop::Memory) => {
                f.write_str("the search ran out of memory before it found a pattern that it could prove")
            }
            Obstacle::Stop(_) => {
                f.write_str("the search ran out of time before it found a pattern that it could prove")
            }
            Obstacle::Outside(what) => write!(f, "the rules use {what}, which the prover's logic lacks"),
            Obstacle::Claim(what) => write!(f, "the claim uses {what}, which the prover's logic lacks"),
            Obstacle::Unstatable(why) => write!(f, "this format cannot state the proof: {why}"),
            Obstacle::Rules(cause) | Obstacle::Checkpoint(cause) => f.write_str(cause.message()),
            Obstacle::MisereSums => f.write_str("misère sums need a tame game or a finite quotient, and neither was found for all parts"),
            Obstacle::Untamed => f.write_str("the game was not shown to be tame, and a misère quotient is checked by a computation that no formula states"),
Obstacle::GrowingQuotient => f.write_str("the misère quotient keeps growing with the parts"),
            Obstacle::NoRule => f.write_str("no formula or automaton that was tried fits the solved cases"),
            Obstacle::Beyond(what) => write!(f, "it would need {what}, which the prover's logic lacks"),
            Obstacle::Unshown(step) => write!(f, "the prover could not show for every length that {step}"),
            Obstacle::Undecided(step) => write!(f, "the prover could not show that {step}"),
            Obstacle::TooHard => f.write_str("the prover's automata grew too large"),
            Obstacle::Inconsistent => f.write_str("the formula contradicts the rules at some position"),
            Obstacle::NoRanking => f.write_str("nothing was found that shows that play ends"),
            Obstacle::NoPattern => f.write_str("the largest tables show no pattern that could be proved"),
        }
    }
}
