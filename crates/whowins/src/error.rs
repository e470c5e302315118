//! Why there is no answer, and what is legal but looks like a slip.

use std::fmt;

use whowins_present::said;
use whowins_rules::Diagnostic;
use whowins_words::Words;

use crate::{ErrorKind, Locale, Setting};

/// Why there is no answer. It displays with the line at fault and a hint.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    diagnostic: Diagnostic,
    locale: Locale,
}

/// Something that is legal but looks like a slip.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    diagnostic: Diagnostic,
    locale: Locale,
}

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
        Error { kind, diagnostic, locale: Locale::English }
    }

    /// The choice of the caller's that is at fault, or that could help.
    pub fn setting(&self) -> Option<Setting> {
        self.diagnostic.setting()
    }

    /// The same error with another hint, such as one that says where [`Error::setting`] is set.
    #[must_use]
    pub fn with_hint(self, hint: impl Into<String>) -> Error {
        Error { diagnostic: self.diagnostic.hint(Words::verbatim(hint.into())), ..self }
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl Warning {
    pub(crate) fn of(diagnostic: Diagnostic) -> Warning {
        Warning { diagnostic, locale: Locale::English }
    }
}

macro_rules! diagnostic_methods {
    ($type:ident, $warning:literal) => {
        impl $type {
            /// The same in that language. At first it is in English.
            #[must_use]
            pub fn in_locale(self, locale: Locale) -> $type {
                $type { locale, ..self }
            }

            /// The cause alone.
            pub fn message(&self) -> &str {
                said(self.diagnostic.cause(), self.locale)
            }

            /// What to do about it.
            pub fn hint(&self) -> Option<&str> {
                self.diagnostic.advice().map(|hint| said(hint, self.locale))
            }

            /// Where it is, if it is in a text.
            pub fn place(&self) -> Option<Place> {
                let (source, span) = self.diagnostic.place()?;
                let (line, column) = source.line_and_column(span.start);
                Some(Place { origin: source.origin.clone(), line, column })
            }

            /// What it displays as, with a terminal's colours if `colour` is set.
            pub fn render(&self, colour: bool) -> String {
                self.diagnostic.render($warning, colour, |words| said(words, self.locale))
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.render(false))
            }
        }
    };
}
diagnostic_methods!(Error, false);
diagnostic_methods!(Warning, true);

impl std::error::Error for Error {}
