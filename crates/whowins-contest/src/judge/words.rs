//! The words of a judge's input, one after another: what stands between spaces, as a number or as it is typed.

use std::borrow::Cow;

use whowins_budget::Reservation;
use whowins_engine::Fallible;
use whowins_rules::limits::MAX_BITS;
use whowins_rules::{Diagnostic, Int, Setting, Source, Span, text};
use whowins_words::{Words, words};

/// What messages call the judge's input.
const ORIGIN: &str = "input";
/// log₁₀ 2 is just above 0.3, so this many digits always fit.
const MAX_DIGITS: usize = MAX_BITS as usize * 3 / 10;
/// This many digits always fit a machine word.
const SHORT_DIGITS: usize = 18;

/// How much of a line a message keeps, from the word at fault on.
const SHOWN_BYTES: usize = 200;
/// How much of a word a message quotes.
const QUOTED_CHARACTERS: usize = 40;

pub(super) struct Scanner<'a> {
    /// Every space in it is ASCII.
    text: Cow<'a, str>,
    /// The first byte of the next word, or the end.
    at: usize,
    /// The word that was read last.
    pub(super) last: Span,
    /// The encoding, where it is an unsure guess.
    pub(super) assumed: Option<&'static str>,
}

/// Every space as an ASCII one, nothing for what shows nothing, and any other character as it is.
fn with_plain_spaces(typed: char) -> Option<char> {
    text::plain(typed).map(|plain| if plain.is_ascii_whitespace() { plain } else { typed })
}

/// Whether a strict input may not hold this character: it shows nothing, or is a space or a line end of another kind.
pub fn is_foreign(character: char) -> bool {
    !matches!(character, ' '..='~' | '\n')
        && (character.is_control()
            || matches!(character, '\u{feff}' | char::REPLACEMENT_CHARACTER)
            || with_plain_spaces(character) != Some(character))
}

/// The number that `word` is, where it is short and plainly written.
#[inline]
fn short_number(word: &[u8]) -> Option<i64> {
    let (sign, digits) = if let [b'-', digits @ ..] = word { (-1, digits) } else { (1, word) };
    if digits.is_empty() || digits.len() > SHORT_DIGITS {
        return None;
    }
    let append = |value: i64, byte: &u8| byte.is_ascii_digit().then(|| 10 * value + i64::from(byte - b'0'));
    Some(sign * digits.iter().try_fold(0, append)?)
}

/// How many digits `word` has, where it is a whole number in ASCII.
fn digits(word: &str) -> Option<usize> {
    let digits = word.strip_prefix(['+', '-']).unwrap_or(word);
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(digits.len())
}

/// The number that `word` is, however it is typed, unless it is too large.
#[inline]
fn as_number(word: &str) -> Option<Int> {
    short_number(word.as_bytes()).map(Int::from).or_else(|| {
        let plain = text::plainly(word);
        digits(&plain).filter(|&count| count <= MAX_DIGITS).and_then(|_| plain.parse().ok())
    })
}

/// The start of `word`, for a message.
pub(super) fn quoted(word: &str) -> String {
    let shown: String = word.chars().take(QUOTED_CHARACTERS).collect();
    format!("`{shown}{}`", if shown.len() < word.len() { "…" } else { "" })
}

impl<'a> Scanner<'a> {
    /// `room` pays for any copy of the text.
    pub(super) fn new(bytes: &'a [u8], room: &mut Reservation) -> Fallible<Scanner<'a>> {
        room.grow(text::room_to_decode(bytes))?;
        let text::Decoded { mut text, assumed } = text::decode_and_doubt(bytes, "the input")?;
        if !text.is_ascii() {
            room.grow(text.len() as u64)?;
            let mut spaced = String::with_capacity(text.len());
            spaced.extend(text.chars().filter_map(with_plain_spaces));
            text = Cow::Owned(spaced);
        }
        room.resize(if let Cow::Owned(copy) = &text { copy.capacity() as u64 } else { 0 })?;
        let mut words = Scanner { text, at: 0, last: Span::default(), assumed };
        words.at = words.skip(0, true);
        Ok(words)
    }

    /// Only to blame a place in `text`.
    pub(super) fn verbatim(text: &'a str) -> Scanner<'a> {
        Scanner { text: text.into(), at: 0, last: Span::default(), assumed: None }
    }

    /// How far it has read.
    pub(super) fn place(&self) -> (usize, Span) {
        (self.at, self.last)
    }

    pub(super) fn return_to(&mut self, place: (usize, Span)) {
        (self.at, self.last) = place;
    }

    /// From the next word to the end of its line.
    pub(super) fn line_ahead(&self) -> Span {
        Span { start: self.at, end: self.text[self.at..].find('\n').map_or(self.text.len(), |more| self.at + more) }
    }

    /// The end of the run of spaces, or of other bytes, that starts at `from`. Decoding refused other control bytes.
    #[inline]
    fn skip(&self, from: usize, spaces: bool) -> usize {
        let rest = &self.text.as_bytes()[from..];
        from + rest.iter().position(|&byte| (byte <= b' ') != spaces).unwrap_or(rest.len())
    }

    /// Where the next word starts.
    pub(super) fn offset(&self) -> usize {
        self.at
    }

    /// The word that comes next; it is empty at the end.
    #[inline]
    pub(super) fn ahead(&self) -> Span {
        Span { start: self.at, end: self.skip(self.at, false) }
    }

    #[inline]
    pub(super) fn word(&self, span: Span) -> &str {
        &self.text[span.start..span.end]
    }

    #[inline]
    pub(super) fn is_done(&self) -> bool {
        self.at == self.text.len()
    }

    /// Takes the next word, which becomes the last; at the end there is none.
    #[inline]
    pub(super) fn advance(&mut self) -> Option<Span> {
        if self.is_done() {
            return None;
        }
        self.last = self.ahead();
        self.at = self.skip(self.last.end, true);
        Some(self.last)
    }

    /// Whether the next word is that number.
    pub(super) fn sees(&self, number: &Int) -> bool {
        let word = self.word(self.ahead());
        // A long word would take long to read, and is no mark that anyone types.
        word.len() <= SHOWN_BYTES && as_number(word).is_some_and(|next| next == *number)
    }

    /// Whether exactly one word is left.
    pub(super) fn at_last_word(&self) -> bool {
        !self.is_done() && self.skip(self.ahead().end, true) == self.text.len()
    }

    /// Whether the next word is the first on its line.
    pub(super) fn at_line_start(&self) -> bool {
        self.last.end == 0 || self.text[self.last.end..self.at].contains('\n')
    }

    /// No fewer than the words that are left.
    pub(super) fn most_left(&self) -> usize {
        (self.text.len() - self.at).div_ceil(2)
    }

    /// The words that are left.
    pub(super) fn left(&self) -> usize {
        self.text.as_bytes()[self.at..].split(|&byte| byte <= b' ').filter(|word| !word.is_empty()).count()
    }

    /// The error for an input that ends before `wanted`.
    pub(super) fn cut_short(&self, wanted: &Words) -> Diagnostic {
        if self.last.end == 0 {
            let message = words!("the input is empty, but should hold {wanted}", "输入是空的，但应该有{wanted}");
            return Diagnostic::new(message)
                .hint(words!("give the contest's input", "请给出题目的输入"))
                .about(Setting::JudgeInput);
        }
        let hint = words!(
            "the input may be cut short, or the `read` and `cases` lines may not match it",
            "输入可能不完整，或者与 `read` 和 `cases` 行不符"
        );
        self.blame(self.last, words!("the input ends here, before {wanted}", "还没有读到{wanted}，输入就结束了"))
            .hint(hint)
    }

    /// The word that was read last, as a number; `wanted` says what it stands for.
    #[inline]
    pub(super) fn last_number(&self, wanted: impl FnOnce() -> Words) -> Result<Int, Diagnostic> {
        as_number(self.word(self.last)).ok_or_else(|| self.no_number(&wanted()))
    }

    #[cold]
    fn no_number(&self, wanted: &Words) -> Diagnostic {
        let word = text::plainly(self.word(self.last));
        if digits(&word).is_some() {
            let hint = words!("a number may have up to {MAX_DIGITS} digits", "一个数最多有 {MAX_DIGITS} 位");
            return self.blame(self.last, words!("{wanted} is too large", "{wanted}太大了")).hint(hint);
        }
        let hint = if word.contains([',', ';']) {
            words!(
                "put spaces or line breaks between numbers, and nothing inside them",
                "数与数之间用空格或换行分隔，数的中间不能有别的字符"
            )
        } else if word.parse::<f64>().is_ok_and(f64::is_finite) {
            words!(
                "write whole numbers out in digits, with no point and no exponent",
                "整数要完整地写出各位数字，不带小数点和指数"
            )
        } else {
            words!(
                "check that the `read` and `cases` lines match the input; a word needs a name of the type `text`",
                "请检查 `read` 和 `cases` 行是否与输入相符；读入单词需要类型为 `text` 的名字"
            )
        };
        self.blame(
            self.last,
            words!(
                "expected {wanted}, but {} is not a whole number",
                "这里应该是{wanted}，但 {} 不是整数",
                quoted(&word)
            ),
        )
        .hint(hint)
    }

    /// A message that marks `span`. The input may be huge, so it keeps only what places the span and a little more.
    pub(super) fn blame(&self, span: Span, message: Words) -> Diagnostic {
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
