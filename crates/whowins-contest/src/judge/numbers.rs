//! The numbers of a judge's input, one after another.

use std::borrow::Cow;

use whowins_budget::Reservation;
use whowins_engine::Fallible;
use whowins_rules::Setting;
use whowins_rules::limits::MAX_BITS;
use whowins_rules::{Diagnostic, Int, Source, Span, text};

/// What messages call the judge's input.
const ORIGIN: &str = "input";
/// log₁₀ 2 is just above 0.3, so this many digits always fit.
const MAX_DIGITS: usize = MAX_BITS as usize * 3 / 10;

/// How much of a line a message keeps, from the word at fault on.
const SHOWN_BYTES: usize = 200;

pub(super) struct Numbers<'a> {
    /// Every space in it is ASCII.
    text: Cow<'a, str>,
    /// The first byte of the next word, or the end.
    at: usize,
    /// The word that was read last.
    pub(super) last: Span,
}

impl<'a> Numbers<'a> {
    /// `room` pays for any copy of the text.
    pub(super) fn new(bytes: &'a [u8], room: &mut Reservation) -> Fallible<Numbers<'a>> {
        room.grow(text::room_to_decode(bytes))?;
        let mut text = text::decode(bytes, "the input")?;
        if !text.is_ascii() {
            room.grow(text.len() as u64)?;
            text = Cow::Owned(text::plainly(&text));
        }
        room.resize(if let Cow::Owned(copy) = &text { copy.capacity() as u64 } else { 0 })?;
        let mut numbers = Numbers { text, at: 0, last: Span::default() };
        numbers.at = numbers.skip(0, true);
        Ok(numbers)
    }

    /// The end of the run of spaces, or of other bytes, that starts at `from`. Decoding refused other control bytes.
    fn skip(&self, from: usize, spaces: bool) -> usize {
        let rest = &self.text.as_bytes()[from..];
        from + rest.iter().position(|&byte| (byte <= b' ') != spaces).unwrap_or(rest.len())
    }

    /// The word that comes next; it is empty at the end.
    pub(super) fn ahead(&self) -> Span {
        Span { start: self.at, end: self.skip(self.at, false) }
    }

    pub(super) fn is_done(&self) -> bool {
        self.at == self.text.len()
    }

    /// Whether all that is left is one 0.
    pub(super) fn at_lone_zero(&self) -> bool {
        let word = self.ahead();
        let digits = self.text[word.start..word.end].trim_start_matches(['+', '-']);
        !digits.is_empty() && digits.bytes().all(|byte| byte == b'0') && self.skip(word.end, true) == self.text.len()
    }

    /// No fewer than the numbers that are left.
    pub(super) fn most_left(&self) -> usize {
        (self.text.len() - self.at).div_ceil(2)
    }

    /// The words that are left.
    pub(super) fn left(&self) -> usize {
        self.text.as_bytes()[self.at..].split(|&byte| byte <= b' ').filter(|word| !word.is_empty()).count()
    }

    /// Reads a number; `wanted` says what it stands for.
    pub(super) fn next(&mut self, wanted: impl FnOnce() -> String) -> Result<Int, Diagnostic> {
        if self.is_done() {
            let hint = "the input may be cut short, or the `read` and `cases` lines may not match it";
            return Err(match self.last.end {
                0 => Diagnostic::new(format!("the input is empty, but should hold {}", wanted()))
                    .hint("give the contest's input")
                    .about(Setting::JudgeInput),
                _ => self.blame(self.last, format!("the input ends here, before {}", wanted())).hint(hint),
            });
        }
        self.last = self.ahead();
        self.at = self.skip(self.last.end, true);
        let word = &self.text[self.last.start..self.last.end];
        if let Ok(small) = word.parse::<i64>() {
            return Ok(small.into());
        }
        let digits = word.strip_prefix(['+', '-']).unwrap_or(word);
        let numeric = digits.bytes().all(|byte| byte.is_ascii_digit());
        if numeric && digits.len() > MAX_DIGITS {
            let hint = format!("a number may have up to {MAX_DIGITS} digits");
            return Err(self.blame(self.last, format!("{} is too large", wanted())).hint(hint));
        }
        numeric.then(|| word.parse().ok()).flatten().ok_or_else(|| {
            let shown: String = word.chars().take(40).collect();
            let hint = if word.contains([',', ';']) {
                "put spaces or line breaks between numbers, and nothing inside them"
            } else if word.parse::<f64>().is_ok_and(f64::is_finite) {
                "write whole numbers out in digits, with no point and no exponent"
            } else {
                "the input holds only whole numbers, with spaces or line breaks between them"
            };
            self.blame(self.last, format!("expected {}, but `{shown}` is not a whole number", wanted())).hint(hint)
        })
    }

    /// A message that marks `span`. The input may be huge, so it keeps only what places the span and a little more.
    pub(super) fn blame(&self, span: Span, message: String) -> Diagnostic {
        let line_start = self.text[..span.start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = self.text[span.end..].find('\n').map_or(self.text.len(), |more| span.end + more);
        let shown_end = self.text.floor_char_boundary(line_end.min(span.start + SHOWN_BYTES));
        let mut excerpt = "\n".repeat(self.line(span.start) - 1);
        let start = excerpt.len() + (span.start - line_start);
        let end = start + (span.end.min(shown_end) - span.start);
        excerpt.push_str(&self.text[line_start..shown_end]);
        Diagnostic::at(Span { start, end }, message).within(&Source::new(ORIGIN, excerpt))
    }

    /// The line of a byte, from 1.
    pub(super) fn line(&self, offset: usize) -> usize {
        self.text[..offset].matches('\n').count() + 1
    }
}
