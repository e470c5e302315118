//! Why there is no answer, and what is legal but looks like a slip.

use std::fmt;

use whowins_rules::Diagnostic;

use crate::{ErrorKind, Setting};

/// Why there is no answer. It displays with the line at fault and a hint.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    diagnostic: Diagnostic,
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

impl Error {
    /// A `From` would put the inner crates' types in the public face.
    pub(crate) fn of(cause: impl Into<whowins_engine::Error>) -> Error {
        let whowins_engine::Error { kind, diagnostic } = cause.into();
        Error { kind, diagnostic }
    }

    /// The choice of the caller's that is at fault, or that could help.
    pub fn setting(&self) -> Option<Setting> {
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
