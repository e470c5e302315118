//! Reads words as texts and as sets of characters, and holds them to the lengths that the format gives.

use whowins_budget::{Meter, Stop};
use whowins_engine::Fallible;
use whowins_rules::format::Slot;
use whowins_rules::{Collector, Datum, Diagnostic, Int, Span, text};
use whowins_words::{Words, words};

use super::values::Aspect;
use super::{Fault, Reader};
use crate::judge::words::quoted;

/// How many characters go to a collector at once.
const CHUNK: usize = 200;

/// The text of these `length` characters. `span` is blamed if it is too large.
fn collected(
    mut characters: impl Iterator<Item = char>,
    length: usize,
    span: Span,
    meter: &mut Meter,
) -> Fallible<Datum> {
    let mut text = Collector::expecting(length as u64, length as u64, span, meter)?;
    let mut chunk = Vec::with_capacity(CHUNK);
    for _ in 0..length.div_ceil(CHUNK) {
        chunk.clear();
        chunk.extend(characters.by_ref().take(CHUNK));
        text.extend(&chunk, meter)?;
    }
    Ok(Datum::Text(text.finish()))
}

impl Reader<'_> {
    /// Takes one word. The zeros that end the cases need none.
    fn next_word(&mut self) -> Fallible<Span> {
        let Some(span) = self.input.words.advance() else {
            if self.audit.is_none() && self.open_zeros().is_some() {
                return Ok(Span::default());
            }
            let short = self.input.words.cut_short(&self.wanted(Aspect::Value));
            let hint = words!(
                "a count after a text reads that many words as parts of a sum; one word needs no count",
                "字符串后面带数量表示读入那么多个单词，作为和的各部分；只读一个单词不需要数量"
            );
            return Err(if self.subject.is_parts { short.hint(hint) } else { short }.into());
        };
        self.require_place(Aspect::Value)?;
        let word = self.input.words.word(span);
        if let Some(zeros) = &mut self.zeros {
            zeros.has_other_word |= word != "0";
        }
        if !word.is_ascii() {
            self.check_encoding(span)?;
            self.warn_of_lookalikes(span)?;
        }
        Ok(span)
    }

    /// Refuses a word that could not be decoded, and warns once of a guess.
    #[cold]
    fn check_encoding(&mut self, span: Span) -> Result<(), Diagnostic> {
        const HINT: Words = Words::fixed("save the input in UTF-8", "请把输入保存为 UTF-8");
        let words = &self.input.words;
        if words.word(span).contains(char::REPLACEMENT_CHARACTER) {
            return Err(words
                .blame(
                    span,
                    words!("{} holds bytes that are no character", "{}含有不是字符的字节", self.wanted(Aspect::Value)),
                )
                .hint(HINT));
        }
        if let Some(assumed) = self.input.words.assumed.take() {
            let message = words!(
                "the input is not in UTF-8, and {assumed} was assumed",
                "输入不是 UTF-8 编码，已按 {assumed} 读取"
            );
            let warning = self
                .input
                .words
                .blame(span, message)
                .hint(words!("if these letters are wrong, {HINT}", "如果这些字不对，{HINT}"));
            self.input.warnings.push(warning);
        }
        Ok(())
    }

    /// A word is kept as it is typed, so `＃` is no wall where the rules know only `#`.
    #[cold]
    fn warn_of_lookalikes(&mut self, span: Span) -> Result<(), Stop> {
        let words = &self.input.words;
        let rules = &self.game.source.text;
        for typed in words.word(span).chars() {
            let Some(plain) = text::plain(typed).filter(|&plain| plain != typed) else { continue };
            if self.lookalikes.contains(&typed) {
                continue;
            }
            self.lookalikes.push(typed);
            self.meter.tick(rules.len() as u64 / 8)?;
            if self.input.warnings.is_empty() && !rules.contains(typed) {
                let message = words!(
                    "{} holds `{typed}`, which is another character than `{plain}`",
                    "{}含有 `{typed}`，它与 `{plain}` 不是同一个字符",
                    self.wanted(Aspect::Value)
                );
                let hint = words!(
                    "a word is kept as it is typed: write `{plain}` if that is meant",
                    "单词会原样保留：如果想写的是 `{plain}`，请改过来"
                );
                self.input.warnings.push(words.blame(span, message).hint(hint));
            }
        }
        Ok(())
    }

    /// Reads one word as a text.
    pub(super) fn word(&mut self) -> Fallible<Datum> {
        let span = self.next_word()?;
        let word = self.input.words.word(span);
        if !word.is_ascii() {
            return collected(word.chars(), word.chars().count(), self.subject.span, &mut self.meter);
        }
        let characters = word.bytes().map(char::from);
        if word.len() > CHUNK {
            return collected(characters, word.len(), self.subject.span, &mut self.meter);
        }
        // Whatever holds so short a text pays for it.
        self.meter.tick(4 + word.len() as u64 / 8)?;
        Ok(Datum::Text(characters.collect()))
    }

    /// Reads `count` words into `list` as slices of one text, which is far quicker than a text for each.
    pub(super) fn many_words(&mut self, count: usize, list: &mut Collector<Datum>) -> Fallible<()> {
        let mut room = self.meter.budget().reservation();
        let mut ends = Vec::new();
        let mut all = Collector::new(self.subject.span);
        let mut characters = Vec::new();
        let mut end = 0;
        for index in 0..count {
            self.subject.at_row(index);
            let span = self.next_word()?;
            characters.clear();
            room.make_room(&mut characters, span.end - span.start)?;
            characters.extend(self.input.words.word(span).chars());
            all.extend(&characters, &mut self.meter)?;
            end += characters.len();
            room.push(&mut ends, end)?;
            self.end_row(self.subject.depth());
        }
        let all = all.finish();
        let mut start = 0;
        for end in ends {
            list.push(Datum::Text(all.slice(start..end)), &mut self.meter)?;
            start = end;
        }
        Ok(())
    }

    /// Where the word that was read last has another length than `length`, the complaint.
    fn misfit(&self, text: &Datum, length: &Int) -> Option<Fault> {
        let own = text.as_text()?.len();
        (Int::from(own) != *length).then(|| {
            let span = self.input.words.last;
            let word = quoted(self.input.words.word(span));
            Fault {
                span,
                message: words!(
                    "{} is {word}, whose length is {own} and not {}",
                    "{}是 {word}，长度为 {own} 而不是 {}",
                    self.wanted(Aspect::Value),
                    length.brief()
                ),
            }
        })
    }

    /// Reads a word of that length. An empty one leaves no trace in the input.
    pub(super) fn word_of_length(&mut self, length: usize) -> Fallible<Datum> {
        let text = if length == 0 { Datum::text("") } else { self.word()? };
        if let Some(fault) = self.misfit(&text, &length.into()) {
            let hint = words!(
                "each row is one word; where spaces part its characters, declare a `list of list of text`",
                "每一行是一个单词；如果字符之间有空格，请声明为 `list of list of text`"
            );
            self.refuse_unless_zeros(fault).map_err(|cause| cause.hint(hint))?;
        }
        Ok(text)
    }

    /// Reads a word whose length a limit ties to the number in `slot`. Limits never stop play, so another gets a warning.
    pub(super) fn word_of_stated_length(&mut self, slot: Slot) -> Fallible<Datum> {
        let length = self.given_number(slot).cloned().unwrap_or_default();
        let text = if length.is_zero() { Datum::text("") } else { self.word()? };
        if self.input.warnings.is_empty()
            && let Some(fault) = self.misfit(&text, &length)
        {
            self.input.warnings.push(self.placed(fault));
        }
        Ok(text)
    }

    /// Reads a set of characters: one word, or as many words as hold `count` characters.
    pub(super) fn letters(&mut self, count: Option<usize>) -> Fallible<Datum> {
        let mut letters = Collector::new(self.subject.span);
        let mut taken = 0;
        while taken < count.unwrap_or(1) {
            let Some(word) = self.word()?.as_text().filter(|word| !word.is_empty()).cloned() else { break };
            word.values().try_for_each(|letter| letters.push(letter, &mut self.meter))?;
            taken += word.len();
            if self.spacing.is_some() {
                break;
            }
        }
        if let Some(count) = count.filter(|&count| taken > count || taken < count && self.spacing.is_some()) {
            let message = words!(
                "{} has {taken} characters here, and not {count}",
                "{}在这里有 {taken} 个字符，而不是 {count} 个",
                self.wanted(Aspect::Value)
            );
            return Err(self.placed(Fault { span: self.input.words.last, message }).into());
        }
        letters.sort(&mut self.meter)?;
        letters.dedup();
        Ok(Datum::List(letters.finish()))
    }
}
