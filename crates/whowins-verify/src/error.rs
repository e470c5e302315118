//! Why the verifier cannot say yes or no.

use whowins_budget::Stop;
use whowins_rules::Diagnostic;
use whowins_words::{Words, words};

/// Why the verifier cannot say yes or no.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// A budget ran out.
    Stop(Stop),
    /// The logic lacks something, named like "`squares`" or "a product of two variables".
    Outside(Words),
    /// The rules fail at some legal position, or the question has no meaning for them.
    Rules(Diagnostic),
}

/// The result of a step of the verifier.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn data() -> Error {
        Error::Outside(words!("lists, text, scores or extra turns", "列表、字符串、得分或连走"))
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
            whowins_logic::Error::TooLarge => {
                Error::Outside(words!("a very large constant, or very many variables", "很大的常数或很多变量"))
            }
            whowins_logic::Error::Numeration => {
                Error::Outside(words!("the digits of two different numerations", "两种不同进制下的数位"))
            }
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
