//! Why the verifier cannot say yes or no.

use whowins_budget::Stop;
use whowins_rules::Diagnostic;

/// Why the verifier cannot say yes or no.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// A budget ran out.
    Stop(Stop),
    /// The logic lacks something, named like "`squares`" or "a product of two variables".
    Outside(String),
    /// The rules fail at some legal position, or the question has no meaning for them.
    Rules(Diagnostic),
}

/// The result of a step of the verifier.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn outside(what: &str) -> Error {
        Error::Outside(what.to_owned())
    }

    pub(crate) fn data() -> Error {
        Error::outside("lists, text, scores or extra turns")
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Error {
        Error::Stop(stop)
    }
}

impl From<whowins_rules::Error> for Error {
    fn from(error: whowins_rules::Error) -> Error {
        match error {
            whowins_rules::Error::Stop(stop) => Error::Stop(stop),
            whowins_rules::Error::Input(cause) => Error::Rules(cause),
        }
    }
}

impl From<whowins_logic::Error> for Error {
    fn from(error: whowins_logic::Error) -> Error {
        match error {
            whowins_logic::Error::Stop(stop) => Error::Stop(stop),
            whowins_logic::Error::TooLarge => Error::outside("a very large constant, or very many variables"),
            whowins_logic::Error::Numeration => Error::outside("the digits of two different numerations"),
        }
    }
}

/// For the parts of an answer that may be missing: only a spent budget is an error.
pub(crate) fn optional<T>(result: Result<T>) -> Result<Option<T>, whowins_rules::Error> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Error::Stop(stop)) => Err(stop.into()),
        Err(_) => Ok(None),
    }
}
