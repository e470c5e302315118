//! Holds a strict input to its layout: what stands between the words, how numbers are written, and the end marks.

use whowins_engine::Fallible;
use whowins_rules::format::{Cases, Repeat};
use whowins_rules::{Diagnostic, Span};

use super::{Reader, Zeros};
use crate::judge::layout;
use crate::judge::words::{Words, is_foreign, quoted};

const LAYOUT: &str = "single numbers share a line, a list of numbers or a text has its own, and other lists have a \
                      row a line; each `read` and each case starts a line, and `a[]` puts a length on its list's line";
const SPACES: &str = "put one space between the items of a line, none at its ends, and one line break after it";

/// How far the layout has been checked.
#[derive(Clone, Default)]
pub(super) struct Spacing {
    /// The end of the last word.
    end: usize,
    /// How many lines have ended since.
    breaks: usize,
    /// Whether the field that is being read has a line for each row.
    pub(super) has_rows: bool,
}

/// Refuses all that lenient reading forgives in the bytes themselves.
pub(super) fn require_plain_text(bytes: &[u8]) -> Result<(), Diagnostic> {
    let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let (at, what) = match valid.char_indices().find(|&(_, character)| is_foreign(character)) {
        Some((at, '\r')) => (at, "a carriage return".to_owned()),
        Some((at, '\t')) => (at, "a tab".to_owned()),
        Some((at, '\u{feff}')) => (at, "a byte order mark".to_owned()),
        Some((at, other)) => (at, format!("the character U+{:04X}", u32::from(other))),
        None if valid.len() < bytes.len() => (valid.len(), "bytes that are not UTF-8".to_owned()),
        None => return Ok(()),
    };
    let fault = Words::verbatim(&valid[..at]).blame(Span { start: at, end: at }, format!("the input has {what} here"));
    Err(fault.hint("save it in UTF-8 without a BOM, with plain spaces, and with LF as the line end"))
}

fn is_plain_number(word: &str) -> bool {
    let digits = word.strip_prefix('-').unwrap_or(word).as_bytes();
    word == "0" || matches!(digits, [b'1'..=b'9', rest @ ..] if rest.iter().all(u8::is_ascii_digit))
}

impl Reader<'_> {
    pub(super) fn end_line(&mut self) {
        self.spacing.iter_mut().for_each(|spacing| spacing.breaks += 1);
    }

    /// After a member of a list, or its leading length, at that depth in the field.
    #[inline]
    pub(super) fn end_row(&mut self, depth: usize) {
        if depth == 1 && self.spacing.as_ref().is_some_and(|spacing| spacing.has_rows) {
            self.end_line();
        }
    }

    /// Checks what stands between the last word and `next`, which `name` names.
    fn require_gap(&mut self, next: Span, name: impl FnOnce(&Self) -> String) -> Result<(), Diagnostic> {
        let Some(spacing) = &mut self.spacing else { return Ok(()) };
        let (start, breaks) = (std::mem::replace(&mut spacing.end, next.end), std::mem::take(&mut spacing.breaks));
        let words = &self.input.words;
        let gap = words.word(Span { start, end: next.start });
        let spaces = usize::from(breaks == 0 && start > 0 && next.start < next.end);
        let found = gap.bytes().filter(|&byte| byte == b'\n').count();
        if found == breaks && gap.len() == breaks + spaces {
            return Ok(());
        }
        let name = name(self);
        let (message, hint) = match (found, breaks) {
            _ if found == breaks => {
                let at = start + gap.find(' ').unwrap_or(0) + spaces;
                return Err(words
                    .blame(Span { start: at, end: at + 1 }, "this space is one too many".into())
                    .hint(SPACES));
            }
            (0, _) if next.start == next.end => ("the last line has no line break".to_owned(), SPACES),
            (0, _) if start > 0 => (format!("{name} should start a new line"), LAYOUT),
            (_, 0) if start > 0 => (format!("{name} should be on the line before"), LAYOUT),
            _ if found > breaks => (format!("there is an empty line before {name}"), "remove it"),
            _ => (format!("an empty line is missing before {name}"), "an empty list or text has its line too"),
        };
        Err(words.blame(next, message).hint(hint))
    }

    /// Checks the place of the word that was read last. `prefix` says what it is of the subject.
    #[inline]
    pub(super) fn require_place(&mut self, prefix: &str) -> Fallible<()> {
        if self.spacing.is_none() {
            return Ok(());
        }
        let word = self.input.words.last;
        self.require_gap(word, |this| this.wanted(prefix))?;
        if let (Some(audit), Some(slot), "") = (&mut self.audit, self.subject.slot, prefix) {
            audit.note_word(slot, word)?;
        }
        Ok(())
    }

    /// Checks how the number that was read last is written.
    #[inline]
    pub(super) fn require_plain_number(&self, prefix: &str) -> Result<(), Diagnostic> {
        let words = &self.input.words;
        if self.spacing.is_none() || is_plain_number(words.word(words.last)) {
            return Ok(());
        }
        let message = format!("{} is written {}", self.wanted(prefix), quoted(words.word(words.last)));
        Err(words.blame(words.last, message).hint("write plain digits, with no `+` and no leading zero"))
    }

    /// Checks that nothing but line breaks follows the last case.
    pub(super) fn require_end(&mut self) -> Result<(), Diagnostic> {
        let words = &self.input.words;
        if !words.is_done() {
            let fault = words.blame(words.ahead(), "the last case is over, but the input goes on".to_owned());
            return Err(fault.hint(super::MISMATCH));
        }
        let format = &self.game.format;
        if words.last.end == 0 && format.header.is_empty() && matches!(format.cases.repeat, Repeat::UntilEof) {
            return Err(words.cut_short("a case"));
        }
        self.require_gap(words.ahead(), |_| "the end of the input".to_owned())
    }

    /// Whether the next line, which is `line`, is exactly one case of zeros. It is left unread.
    fn is_case_of_zeros(&mut self, cases: &Cases, line: Span) -> Fallible<bool> {
        if !self.input.words.word(line).split(' ').all(|word| word == "0") {
            return Ok(false);
        }
        let (place, spacing) = (self.input.words.place(), self.spacing.take());
        self.zeros = Some(Zeros::default());
        let read = self.fields(&cases.fields);
        let fills_the_line = self.input.words.last.end == line.end;
        (self.zeros, self.spacing) = (None, spacing);
        self.input.words.return_to(place);
        match read {
            Err(stop @ whowins_rules::Error::Stop(_)) => Err(stop),
            read => Ok(read.is_ok() && fills_the_line),
        }
    }

    /// The error for cases that do not end as they should, at `span`.
    pub(super) fn wrong_end(&self, cases: &Cases, span: Span) -> Diagnostic {
        let line = match &cases.repeat {
            Repeat::Until(mark) => {
                format!("`{}`", vec![mark.brief(); layout::marks(self.game, &cases.fields)].join(" "))
            }
            _ if self.ends_with_lone_zero(cases) => "`0`, the last of the input".to_owned(),
            _ => "of zeros, with one for each item of a case".to_owned(),
        };
        let hint = format!("the rules say `{}`", self.game.source.slice(cases.span));
        self.input.words.blame(span, format!("the cases should end with the line {line}")).hint(hint)
    }

    fn ends_with_lone_zero(&self, cases: &Cases) -> bool {
        self.numbers.len() == 1 && layout::ends_with_lone_zero(self.game, &cases.fields)
    }

    /// Whether the cases end here. Their mark must be there, and is taken.
    pub(super) fn take_strict_end(&mut self, cases: &Cases) -> Fallible<bool> {
        let words = &self.input.words;
        let line = words.line_ahead();
        let is_mark = match &cases.repeat {
            Repeat::UntilEof => return Ok(words.is_done()),
            _ if words.is_done() => return Err(self.wrong_end(cases, words.last).into()),
            Repeat::Until(mark) if words.sees(mark) => {
                if words.word(line) != vec![mark.to_string(); layout::marks(self.game, &cases.fields)].join(" ") {
                    return Err(self.wrong_end(cases, line).into());
                }
                true
            }
            Repeat::Until(_) => false,
            _ if self.ends_with_lone_zero(cases) => words.word(line) == "0" && words.at_last_word(),
            _ => self.is_case_of_zeros(cases, line)?,
        };
        if is_mark {
            self.require_gap(line, |_| "the mark that ends the cases".to_owned())?;
            while self.input.words.last.end < line.end && self.input.words.advance().is_some() {}
            self.end_line();
        }
        Ok(is_mark)
    }
}
