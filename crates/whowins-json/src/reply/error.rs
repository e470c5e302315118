//! Why there is no answer.

use serde::Serialize;
use whowins::Error;

#[derive(Serialize)]
pub struct ErrorReply<T> {
    pub error: T,
}

/// The door has already put its own terms in the hint.
#[derive(Serialize)]
pub struct Trouble {
    pub kind: &'static str,
    pub message: String,
    pub hint: Option<String>,
    pub place: Option<Place>,
}

#[derive(Serialize)]
pub struct Place {
    pub origin: String,
    pub line: usize,
    pub column: usize,
}

impl Trouble {
    /// One that a door finds itself.
    pub fn new(kind: &'static str, message: impl Into<String>, hint: impl Into<String>) -> Trouble {
        Trouble { kind, message: message.into(), hint: Some(hint.into()), place: None }
    }

    pub fn of(error: &Error) -> Trouble {
        Trouble {
            kind: error.kind().name(),
            message: error.message().to_owned(),
            hint: error.hint().map(str::to_owned),
            place: error.place().map(|place| Place { origin: place.origin, line: place.line, column: place.column }),
        }
    }
}
