//! Messages in English and Chinese at once. Code that finds a fault need not know who will read of it, and no message
//! can lack a language.
//!
//! This crate is private to whowins and promises nothing: use the `whowins` crate.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt::{self, Display};

/// A message, or a part of one. It displays in English, but in Chinese within the Chinese half of [`words!`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Words {
    english: Cow<'static, str>,
    chinese: Cow<'static, str>,
}

/// [`Words`] from two format strings, which share any further arguments. Those are worked out once for each.
#[macro_export]
macro_rules! words {
    ($english:literal, $chinese:literal $(, $argument:expr)* $(,)?) => {
        $crate::Words::written(format_args!($english $(, $argument)*), format_args!($chinese $(, $argument)*))
    };
}

thread_local! {
    /// Whether a Chinese half is being written. A formatter has no other way to pass that on to its arguments.
    static IN_CHINESE: Cell<bool> = const { Cell::new(false) };
}

fn half(text: fmt::Arguments<'_>, is_chinese: bool) -> Cow<'static, str> {
    if let Some(fixed) = text.as_str() {
        return fixed.into();
    }
    let outer = IN_CHINESE.replace(is_chinese);
    let written = fmt::format(text);
    IN_CHINESE.set(outer);
    written.into()
}

/// Formats `text`, with any [`Words`] among its arguments in Chinese.
pub fn in_chinese(text: fmt::Arguments<'_>) -> String {
    half(text, true).into_owned()
}

impl Words {
    /// For a constant.
    pub const fn fixed(english: &'static str, chinese: &'static str) -> Words {
        Words { english: Cow::Borrowed(english), chinese: Cow::Borrowed(chinese) }
    }

    /// What reads the same in every language, such as code or a user's own text.
    pub fn verbatim(text: impl Display) -> Words {
        words!("{text}", "{text}")
    }

    /// What [`words!`] stands for.
    pub fn written(english: fmt::Arguments<'_>, chinese: fmt::Arguments<'_>) -> Words {
        Words { english: half(english, false), chinese: half(chinese, true) }
    }

    /// The items, with these words between them.
    pub fn between(&self, items: impl IntoIterator<Item = impl Display>) -> Words {
        let mut joined = Words::default();
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                joined.push(self);
            }
            joined.push(&Words::verbatim(item));
        }
        joined
    }

    /// Adds `more` at the end.
    pub fn push(&mut self, more: &Words) {
        self.english.to_mut().push_str(&more.english);
        self.chinese.to_mut().push_str(&more.chinese);
    }

    /// In English.
    pub fn english(&self) -> &str {
        &self.english
    }

    /// In Simplified Chinese.
    pub fn chinese(&self) -> &str {
        &self.chinese
    }
}

impl Display for Words {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if IN_CHINESE.get() { &self.chinese } else { &self.english })
    }
}

impl std::error::Error for Words {}

#[cfg(test)]
mod tests {
    use super::*;

    /// It makes its words only when it is displayed.
    struct Late;

    impl Display for Late {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            words!("{} heaps", "{} 堆", words!("two", "两")).fmt(f)
        }
    }

    #[test]
    fn a_part_takes_the_language_of_the_whole() {
        let parts = words!(" and ", "和").between([Words::verbatim(Late), words!("a list", "列表")]);
        let whole = words!("expected {parts}", "应为{parts}");
        assert_eq!([whole.english(), whole.chinese()], ["expected two heaps and a list", "应为两 堆和列表"]);
        assert_eq!(whole.to_string(), whole.english());
    }
}
