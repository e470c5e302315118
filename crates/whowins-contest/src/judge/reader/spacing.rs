//! Holds a strict input to its layout: what stands between the words, how numbers are written, and the end marks.

use whowins_engine::Fallible;
use whowins_rules::format::{Cases, Repeat};
use whowins_rules::{Diagnostic, Span};
use whowins_words::{Words, words};

use super::{Reader, Zeros};
use crate::judge::layout;
use crate::judge::words::{Scanner, is_foreign, quoted};

use super::values::Aspect;

const LAYOUT: Words = Words::fixed(
    "single numbers share a line, a list of numbers or a text has its own, and other lists have a \
                      row a line; each `read` and each case starts a line, and `a[]` puts a length on its list's line",
    "单个的数写在同一行；数的列表或字符串独占一行；其他列表每个元素一行；每个 `read` 和每组数据都另起一行；`a[]` 的长度与列表写在同一行",
);
const SPACES: Words = Words::fixed(
    "put one space between the items of a line, none at its ends, and one line break after it",
    "一行中的各项之间用一个空格，行首行尾不留空格，行末有一个换行",
);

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
        Some((at, '\r')) => (at, words!("a carriage return", "回车符")),
        Some((at, '\t')) => (at, words!("a tab", "制表符")),
        Some((at, '\u{feff}')) => (at, words!("a byte order mark", "字节顺序标记")),
        Some((at, other)) => (at, words!("the character U+{:04X}", "字符 U+{:04X}", u32::from(other))),
        None if valid.len() < bytes.len() => (valid.len(), words!("bytes that are not UTF-8", "不属于 UTF-8 的字节")),
        None => return Ok(()),
    };
    let fault = Scanner::verbatim(&valid[..at])
        .blame(Span { start: at, end: at }, words!("the input has {what} here", "输入的这个位置有{what}"));
    Err(fault.hint(words!(
        "save it in UTF-8 without a BOM, with plain spaces, and with LF as the line end",
        "请保存为不带 BOM 的 UTF-8，使用普通空格，并以 LF 换行"
    )))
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
    fn require_gap(&mut self, next: Span, name: impl FnOnce(&Self) -> Words) -> Result<(), Diagnostic> {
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
                    .blame(Span { start: at, end: at + 1 }, words!("this space is one too many", "这个空格是多余的"))
                    .hint(SPACES));
            }
            (0, _) if next.start == next.end => (words!("the last line has no line break", "最后一行没有换行"), SPACES),
            (0, _) if start > 0 => (words!("{name} should start a new line", "{name}应该另起一行"), LAYOUT),
            (_, 0) if start > 0 => (words!("{name} should be on the line before", "{name}应该在上一行"), LAYOUT),
            _ if found > breaks => {
                (words!("there is an empty line before {name}", "{name}前面有空行"), words!("remove it", "请删掉它"))
            }
            _ => (
                words!("an empty line is missing before {name}", "{name}前面缺少一个空行"),
                words!("an empty list or text has its line too", "空的列表或字符串也要占一行"),
            ),
        };
        Err(words.blame(next, message).hint(hint))
    }

    /// Checks the place of the word that was read last. `prefix` says what it is of the subject.
    #[inline]
    pub(super) fn require_place(&mut self, aspect: Aspect) -> Fallible<()> {
        if self.spacing.is_none() {
            return Ok(());
        }
        let word = self.input.words.last;
        self.require_gap(word, |this| this.wanted(aspect))?;
        if let (Some(audit), Some(slot), Aspect::Value) = (&mut self.audit, self.subject.slot, aspect) {
            audit.note_word(slot, word)?;
        }
        Ok(())
    }

    /// Checks how the number that was read last is written.
    #[inline]
    pub(super) fn require_plain_number(&self, aspect: Aspect) -> Result<(), Diagnostic> {
        let words = &self.input.words;
        if self.spacing.is_none() || is_plain_number(words.word(words.last)) {
            return Ok(());
        }
        let message = words!("{} is written {}", "{}写成了 {}", self.wanted(aspect), quoted(words.word(words.last)));
        Err(words
            .blame(words.last, message)
            .hint(words!("write plain digits, with no `+` and no leading zero", "请只写数字，不带 `+` 和前导零")))
    }

    /// Checks that nothing but line breaks follows the last case.
    pub(super) fn require_end(&mut self) -> Result<(), Diagnostic> {
        let words = &self.input.words;
        if !words.is_done() {
            let fault = words.blame(
                words.ahead(),
                words!("the last case is over, but the input goes on", "最后一组数据已经结束，但输入还没有结束"),
            );
            return Err(fault.hint(super::MISMATCH));
        }
        let format = &self.game.format;
        if words.last.end == 0 && format.header.is_empty() && matches!(format.cases.repeat, Repeat::UntilEof) {
            return Err(words.cut_short(&words!("a case", "一组数据")));
        }
        self.require_gap(words.ahead(), |_| words!("the end of the input", "输入的结尾"))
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
                words!("`{}`", "`{}`", vec![mark.brief(); layout::marks(self.game, &cases.fields)].join(" "))
            }
            _ if self.ends_with_lone_zero(cases) => words!("`0`, the last of the input", "`0`，而且它是输入的最后一行"),
            _ => words!("of zeros, with one for each item of a case", "全是 0 的，一组数据的每一项各对应一个"),
        };
        let hint = words!("the rules say `{}`", "规则写的是 `{}`", self.game.source.slice(cases.span));
        self.input
            .words
            .blame(span, words!("the cases should end with the line {line}", "数据应该以这样一行结束：{line}"))
            .hint(hint)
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
            self.require_gap(line, |_| words!("the mark that ends the cases", "数据的结束标记"))?;
            while self.input.words.last.end < line.end && self.input.words.advance().is_some() {}
            self.end_line();
        }
        Ok(is_mark)
    }
}
