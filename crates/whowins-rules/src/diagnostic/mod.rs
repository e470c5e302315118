//! Messages with a place, a cause and a hint.

mod render;

use std::fmt;
use std::sync::Arc;

use whowins_budget::Stop;
use whowins_words::{Words, words};

use crate::Setting;

/// A stretch of a [`Source`], in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// Its first byte.
    pub start: usize,
    /// The byte after its last.
    pub end: usize,
}

impl Span {
    /// From the start of this span to the end of `last`.
    #[must_use]
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end.max(self.start) }
    }
}

/// A text and where it came from.
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    /// A file's path, or a name such as `input`.
    pub origin: String,
    /// The decoded text.
    pub text: String,
}

impl Source {
    /// Shares `text` between a game and its messages.
    pub fn new(origin: impl Into<String>, text: impl Into<String>) -> Arc<Source> {
        Arc::new(Source { origin: origin.into(), text: text.into() })
    }

    /// The text of `span`.
    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.start..span.end).unwrap_or_default()
    }

    /// The line and the column in characters of a byte offset, both from 1.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let before = self.slice(Span { start: 0, end: offset });
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        let line = before[..line_start].bytes().filter(|&byte| byte == b'\n').count() + 1;
        (line, before[line_start..].chars().count() + 1)
    }
}

/// What is wrong, where, and what to do about it. It displays with its line, as an error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    message: Words,
    hint: Option<Words>,
    setting: Option<Setting>,
    span: Option<Span>,
    source: Option<Arc<Source>>,
}

impl Diagnostic {
    /// A message with no place yet.
    pub fn new(message: Words) -> Diagnostic {
        Diagnostic(Box::new(Details { message, hint: None, setting: None, span: None, source: None }))
    }

    /// A message about `span`; [`Diagnostic::within`] says of which text.
    pub fn at(span: Span, message: Words) -> Diagnostic {
        let mut diagnostic = Diagnostic::new(message);
        diagnostic.0.span = Some(span);
        diagnostic
    }

    /// Points at `span`, unless it has a place already.
    #[must_use]
    pub fn or_at(mut self, span: Span) -> Diagnostic {
        if self.0.source.is_none() {
            self.0.span.get_or_insert(span);
        }
        self
    }

    /// Adds what to do about it.
    #[must_use]
    pub fn hint(mut self, hint: Words) -> Diagnostic {
        self.0.hint = Some(hint);
        self
    }

    /// Says which of the caller's choices the hint is about.
    #[must_use]
    pub fn about(mut self, setting: Setting) -> Diagnostic {
        self.0.setting = Some(setting);
        self
    }

    /// Names the text that the span points into, unless one is named already.
    #[must_use]
    pub fn within(mut self, source: &Arc<Source>) -> Diagnostic {
        self.0.source.get_or_insert_with(|| Arc::clone(source));
        self
    }

    /// Extends the message, as with the position at which it arose.
    #[must_use]
    pub fn followed_by(mut self, more: Words) -> Diagnostic {
        self.0.message.push(&more);
        self
    }

    /// The cause alone.
    pub fn cause(&self) -> &Words {
        &self.0.message
    }

    /// The same in English.
    pub fn message(&self) -> &str {
        self.0.message.english()
    }

    /// Whether it refuses a value for its size alone. The rules may then be sound, and only too much to play out.
    pub fn is_about_size(&self) -> bool {
        self.message().starts_with(crate::limits::TOO_LARGE.english())
    }

    /// What to do about it.
    pub fn advice(&self) -> Option<&Words> {
        self.0.hint.as_ref()
    }

    /// The same in English.
    pub fn help(&self) -> Option<&str> {
        self.advice().map(Words::english)
    }

    /// The choice of the caller's that the hint is about.
    pub fn setting(&self) -> Option<Setting> {
        self.0.setting
    }

    /// The text and the stretch of it that are at fault.
    pub fn place(&self) -> Option<(&Source, Span)> {
        let source = self.0.source.as_deref()?;
        let span = self.0.span?;
        source.text.get(span.start..span.end).map(|_| (source, span))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false, false, Words::english))
    }
}

impl std::error::Error for Diagnostic {}

/// Why there is no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The rules or the numbers are at fault.
    #[error(transparent)]
    Input(#[from] Diagnostic),
    /// A budget ran out.
    #[error(transparent)]
    Stop(#[from] Stop),
}

impl Error {
    /// Applies `change` to an input error.
    #[must_use]
    pub fn map_input(self, change: impl FnOnce(Diagnostic) -> Diagnostic) -> Error {
        match self {
            Error::Input(diagnostic) => Error::Input(change(diagnostic)),
            stop => stop,
        }
    }
}

/// "did you mean `x`?" for the known word that `typed` is most likely a slip for.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<Words> {
    let lower = typed.to_lowercase();
    let length = typed.chars().count();
    let near = |word: &&str| word.chars().count().abs_diff(length) <= 2 && length <= 64;
    let distances =
        known.into_iter().filter(near).map(|word| (strsim::osa_distance(&lower, &word.to_lowercase()), word));
    let (distance, word) = distances.min_by_key(|&(distance, _)| distance)?;
    (distance <= (length + 1) / 3).then(|| words!("did you mean `{word}`?", "是不是想写 `{word}`？"))
}
