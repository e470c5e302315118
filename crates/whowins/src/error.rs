//! Why there is no answer, and what is legal but looks like a slip.

use std::fmt;

use whowins_budget::Stop;
use whowins_rules::Diagnostic;

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The rules, the numbers or a file are at fault.
    Input,
    /// The deadline passed.
    Time,
    /// More memory was needed than the budget allows.
    Memory,
    /// A [`Cancel`](crate::Cancel) was thrown.
    Interrupted,
    /// No program is known to be correct for all that the limits allow.
    NoProgram,
    /// There is no proof to export, or the format cannot state it.
    NoProof,
}

/// Why there is no answer. It displays with the line at fault and a hint.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    pub(crate) diagnostic: Diagnostic,
}

/// Something that is legal but looks like a slip.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning(pub(crate) Diagnostic);

/// Where in a text something is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// A file's path, or a name such as `input`.
    pub origin: String,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
}

/// The result of an inner crate. Public functions turn it into their own with [`Error::of`].
pub(crate) type Inner<T> = Result<T, whowins_rules::Error>;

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

impl Error {
    /// A `From` would put the inner crates' types in the public face.
    pub(crate) fn of(cause: impl Into<whowins_rules::Error>) -> Error {
        let stop = match cause.into() {
            whowins_rules::Error::Input(diagnostic) => return Error::new(ErrorKind::Input, diagnostic),
            whowins_rules::Error::Stop(stop) => stop,
        };
        let said = |message: &str, hint: &str| Diagnostic::new(message).hint(hint);
        match stop {
            Stop::Time | Stop::Steps => {
                Error::new(ErrorKind::Time, said("out of time", "allow more with `--timeout`, or ask for less"))
            }
            Stop::Memory => {
                Error::new(ErrorKind::Memory, said("out of memory", "allow more with `--max-memory`, or ask for less"))
            }
            Stop::Cancelled => Error::new(ErrorKind::Interrupted, Diagnostic::new("interrupted")),
        }
    }

    pub(crate) fn new(kind: ErrorKind, diagnostic: Diagnostic) -> Error {
        Error { kind, diagnostic }
    }

    /// Bad input with no place in a text.
    pub(crate) fn input(message: impl Into<String>, hint: impl Into<String>) -> Error {
        Error::of(Diagnostic::new(message).hint(hint))
    }

    /// Says what was reached, where a budget ran out.
    #[must_use]
    pub(crate) fn reached(self, what: impl FnOnce() -> String) -> Error {
        match self.kind {
            ErrorKind::Input | ErrorKind::NoProgram | ErrorKind::NoProof => self,
            kind => Error::new(kind, self.diagnostic.followed_by(&format!(": {}", what()))),
        }
    }

    /// The choice of the caller's that is at fault, or that could help.
    pub fn setting(&self) -> Option<crate::Setting> {
        self.diagnostic.setting()
    }

    /// The same error with another hint, such as one that says where [`Error::setting`] is set.
    #[must_use]
    pub fn with_hint(self, hint: impl Into<String>) -> Error {
        Error { diagnostic: self.diagnostic.hint(hint), ..self }
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

macro_rules! diagnostic_methods {
    ($type:ident, $field:tt, $warning:literal) => {
        impl $type {
            /// The cause alone.
            pub fn message(&self) -> &str {
                self.$field.message()
            }

            /// What to do about it.
            pub fn hint(&self) -> Option<&str> {
                self.$field.help()
            }

            /// Where it is, if it is in a text.
            pub fn place(&self) -> Option<Place> {
                let (source, span) = self.$field.place()?;
                let (line, column) = source.line_and_column(span.start);
                Some(Place { origin: source.origin.clone(), line, column })
            }

            /// What it displays as, with a terminal's colours if `colour` is set.
            pub fn render(&self, colour: bool) -> String {
                self.$field.render($warning, colour)
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.render(false))
            }
        }
    };
}
diagnostic_methods!(Error, diagnostic, false);
diagnostic_methods!(Warning, 0, true);

impl std::error::Error for Error {}
