//! The functions of texts and characters alone.

use whowins_words::words;

use super::{Work, mistyped};
use crate::eval::too_large;
use crate::limits::MAX_BITS;
use crate::{Collector, Datum, Diagnostic, Error, Int, List, Text};

fn letter(character: char) -> Datum {
    Datum::Text(Text::from_iter([character]))
}

impl Work<'_> {
    pub(super) fn character(&self, value: &Datum) -> Result<char, Error> {
        if let Some([only]) = value.as_text().map(|text| &text[..]) {
            return Ok(*only);
        }
        let message = words!("expected one character, and this is {}", "这里应该是一个字符，而这是 {}", value.brief());
        Err(Diagnostic::at(self.span, message)
            .hint(words!("a character is a text of length 1, such as `s[0]`", "字符是长度为 1 的字符串，如 `s[0]`"))
            .into())
    }

    pub(super) fn with_code(&self, code: &Int) -> Result<Datum, Error> {
        let character = code.to_u64().and_then(|code| char::from_u32(code.try_into().ok()?));
        character
            .map(letter)
            .ok_or_else(|| self.fault(words!("no character has the code {}", "没有编码为 {} 的字符", code.brief())))
    }

    pub(super) fn in_digits(&mut self, value: &Int) -> Result<Datum, Error> {
        self.meter.tick(8 * value.cost())?;
        self.collect(value.to_string().chars()).map(Datum::Text)
    }

    /// The number that `text` writes in decimal digits, with an optional sign.
    pub(super) fn spelled_by(&mut self, text: &Text) -> Result<Int, Error> {
        // A decimal digit holds more than three bits.
        let len = text.len() as u64;
        if 3 * len > MAX_BITS {
            return Err(too_large(self.span).into());
        }
        self.meter.tick(len + len * len / 4096)?;
        let written: String = text.iter().collect();
        let written = written.trim();
        let digits = written.strip_prefix(['+', '-']).unwrap_or(written);
        match written.parse::<Int>() {
            Ok(value) if value.bits() > MAX_BITS => Err(too_large(self.span).into()),
            Ok(value) if digits.bytes().all(|byte| byte.is_ascii_digit()) => Ok(value),
            _ => Err(self.fault(words!(
                "`int` of {}, which is not a number",
                "对 {} 求 `int`，而它不是一个数",
                Datum::Text(text.clone()).brief()
            ))),
        }
    }

    pub(super) fn join(&mut self, texts: &List) -> Result<Datum, Error> {
        let mut all = Collector::new(self.span);
        for text in texts.iter() {
            all.extend(text.as_text().ok_or_else(mistyped)?, self.meter)?;
        }
        Ok(Datum::Text(all.finish()))
    }

    pub(super) fn letters(&mut self, items: &[Datum]) -> Result<Datum, Error> {
        let mut letters = Collector::new(self.span);
        for item in items {
            let characters = item.as_list().map_or(std::slice::from_ref(item), |several| several);
            characters.iter().try_for_each(|member| self.character(member).map(drop))?;
            letters.extend(characters, self.meter)?;
        }
        letters.sort(self.meter)?;
        letters.dedup();
        Ok(Datum::List(letters.finish()))
    }

    pub(super) fn letter_range(&mut self, first: &Datum, last: &Datum) -> Result<Datum, Error> {
        let all = self.collect(self.character(first)?..=self.character(last)?)?;
        self.collect(all.values()).map(Datum::List)
    }
}
