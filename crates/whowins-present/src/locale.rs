//! The languages that editorials and pictures are written in.

use whowins_rules::Outcome;
use whowins_words::Words;

/// A language for people.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Locale {
    /// English.
    #[default]
    English,
    /// Simplified Chinese.
    Chinese,
}

/// A sentence in each language, side by side so that neither is forgotten. Both are format strings.
macro_rules! say {
    ($locale:expr, $english:literal, $chinese:literal $(,)?) => {
        match $locale {
            $crate::Locale::English => format!($english),
            $crate::Locale::Chinese => whowins_words::in_chinese(format_args!($chinese)),
        }
    };
}
pub(crate) use say;

/// `words` in that language.
pub fn said(words: &Words, locale: Locale) -> &str {
    locale.pick(words.english(), words.chinese())
}

impl Locale {
    /// One of two fixed phrases.
    pub(crate) fn pick<'a>(self, english: &'a str, chinese: &'a str) -> &'a str {
        match self {
            Locale::English => english,
            Locale::Chinese => chinese,
        }
    }

    /// What a legend calls a position with this outcome.
    pub(crate) fn legend(self, outcome: Outcome) -> &'static str {
        match outcome {
            Outcome::Win => self.pick("the player to move wins", "必胜态"),
            Outcome::Lose => self.pick("the player to move loses", "必败态"),
            Outcome::Draw => self.pick("draw", "平局"),
        }
    }

    /// The outcome in one word.
    pub(crate) fn word(self, outcome: Outcome) -> &'static str {
        self.pick(outcome.word(), ["必胜", "必败", "平局"][outcome as usize])
    }
}
