//! Why there is no theorem.

use std::fmt;

use whowins_budget::Stop;
use whowins_rules::{Diagnostic, Error};

/// Why there is no theorem. Only after a [`Failure::Stop`] can a larger budget help.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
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
    /// No ranking shows that play ends.
    NoRanking,
    /// Every way of guessing has reached its largest table.
    NoPattern,
}

pub(crate) type Attempt<T> = Result<T, Failure>;

impl Failure {
    pub(crate) fn outside(what: &str) -> Failure {
        Failure::Outside(what.to_owned())
    }
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Failure {
        Failure::Stop(stop)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        match error {
            Error::Stop(stop) => Failure::Stop(stop),
            Error::Input(cause) => Failure::Rules(cause),
        }
    }
}

impl From<whowins_logic::Error> for Failure {
    fn from(error: whowins_logic::Error) -> Failure {
        match error {
            whowins_logic::Error::Stop(stop) => Failure::Stop(stop),
            whowins_logic::Error::TooLarge => Failure::outside("a very large constant, or very many variables"),
            whowins_logic::Error::Numeration => Failure::outside("the digits of two different numerations"),
        }
    }
}

/// For the parts of an answer that may be missing: only a spent budget is an error.
pub(crate) fn optional<T>(attempt: Attempt<T>) -> Result<Option<T>, Error> {
    match attempt {
        Ok(value) => Ok(Some(value)),
        Err(Failure::Stop(stop)) => Err(stop.into()),
        Err(_) => Ok(None),
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Failure::Stop(Stop::Cancelled) => f.write_str("the search was interrupted"),
            Failure::Stop(Stop::Memory) => {
                f.write_str("the search ran out of memory before it found a pattern that it could prove")
            }
            Failure::Stop(_) => f.write_str("the search ran out of time before it found a pattern that it could prove"),
            Failure::Outside(what) => write!(f, "the rules use {what}, which the prover's logic lacks"),
            Failure::Claim(what) => write!(f, "the claim uses {what}, which the prover's logic lacks"),
            Failure::Unstatable(why) => write!(f, "this format cannot state the proof: {why}"),
            Failure::Rules(cause) | Failure::Checkpoint(cause) => f.write_str(cause.message()),
            Failure::MisereSums => f.write_str("misère sums do not follow from the values of their parts"),
            Failure::NoRanking => f.write_str("nothing was found that shows that play ends"),
            Failure::NoPattern => f.write_str("the largest tables show no pattern that could be proved"),
        }
    }
}
