//! Why a request has no answer. Errors are data: they name no flag, and each door adds its own terms.

use whowins_budget::Stop;
use whowins_rules::{Diagnostic, Setting};
use whowins_words::{Words, words};

/// The result of a step that can only fail by a fault in the rules or a spent budget. Unlike an [`Error`], such a
/// failure may still be worked round.
pub type Fallible<T> = Result<T, whowins_rules::Error>;

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The rules, the numbers or a file are at fault.
    Input,
    /// The deadline passed, or the steps were used up.
    Time,
    /// More memory was needed than the budget allows.
    Memory,
    /// The work was cancelled.
    Interrupted,
    /// No program is known to be correct for all that the limits allow.
    NoProgram,
    /// There is no proof to export, or the format cannot state it.
    NoProof,
}

impl ErrorKind {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            ErrorKind::Input => "input",
            ErrorKind::Time => "time",
            ErrorKind::Memory => "memory",
            ErrorKind::Interrupted => "interrupted",
            ErrorKind::NoProgram => "no_program",
            ErrorKind::NoProof => "no_proof",
        }
    }
}

/// Why a request has no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// What kind of thing went wrong.
    pub kind: ErrorKind,
    /// The place, the cause and the hint.
    pub diagnostic: Diagnostic,
}

impl Error {
    /// An error of that kind.
    pub fn new(kind: ErrorKind, diagnostic: Diagnostic) -> Error {
        Error { kind, diagnostic }
    }

    /// Bad input with no place in a text.
    pub fn input(message: Words, hint: Words) -> Error {
        Diagnostic::new(message).hint(hint).into()
    }

    /// Says which of the caller's choices the hint is about.
    #[must_use]
    pub fn about(self, setting: Setting) -> Error {
        Error::new(self.kind, self.diagnostic.about(setting))
    }

    /// Says what was reached, where a budget ran out.
    #[must_use]
    pub fn reached(self, what: impl FnOnce() -> Words) -> Error {
        match self.kind {
            ErrorKind::Input | ErrorKind::NoProgram | ErrorKind::NoProof => self,
            kind => {
                let what = what();
                Error::new(kind, self.diagnostic.followed_by(words!(": {what}", "：{what}")))
            }
        }
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Error {
        Error::new(ErrorKind::Input, diagnostic)
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Error {
        let (kind, resource, setting) = match stop {
            Stop::Time | Stop::Steps => (ErrorKind::Time, words!("time", "时间"), Setting::Time),
            Stop::Memory => (ErrorKind::Memory, words!("memory", "内存"), Setting::Memory),
            Stop::Cancelled => {
                return Error::new(ErrorKind::Interrupted, Diagnostic::new(words!("interrupted", "已中断")));
            }
        };
        let hint = words!("ask for less, or allow more {resource}", "请缩小规模，或者给更多的{resource}");
        Error::new(kind, Diagnostic::new(words!("out of {resource}", "{resource}不够")).hint(hint).about(setting))
    }
}

impl From<whowins_rules::Error> for Error {
    fn from(error: whowins_rules::Error) -> Error {
        match error {
            whowins_rules::Error::Input(diagnostic) => diagnostic.into(),
            whowins_rules::Error::Stop(stop) => stop.into(),
        }
    }
}
