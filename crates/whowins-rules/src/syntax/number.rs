//! Numbers as they are written: `1000000`, `1_000_000`, `1e6` and `1,000,000`.
//!
//! A comma also separates the items of a list, so the grammar says where it may stand within a number.

use whowins_words::words;

use super::Token;
use super::parser::{Parsed, Parser};
use crate::eval::too_large;
use crate::limits::MAX_BITS;
use crate::text::plainly;
use crate::{Diagnostic, Int, Span};

/// What a comma between digits means at some place in the grammar.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Commas {
    /// No number can follow a comma here, so it groups thousands.
    Group,
    /// It separates items.
    Separate,
    /// A list would be an error here, but a likely one. So it groups only where no item would be written so: `1,000`.
    GroupBeforeZero,
}

/// The value of a word that starts with a digit.
pub(super) fn value(typed: &str, span: Span) -> Result<Int, Diagnostic> {
    let (digits, exponent) = typed.split_once(['e', 'E']).unwrap_or((typed, "0"));
    let is_decimal = |text: &str| text.split('_').all(is_digits);
    if !is_decimal(digits) || !is_decimal(exponent) {
        let (factor, rest) = typed.split_at(typed.find(|c: char| !c.is_ascii_digit()).unwrap_or(0));
        let hint = if rest.chars().all(char::is_alphabetic) && rest != "e" {
            words!("to multiply, write `{factor} * {rest}`", "乘法要写成 `{factor} * {rest}`")
        } else {
            words!("write it like `1000000`, `1_000_000` or `1e6`", "可以写成 `1000000`、`1_000_000` 或 `1e6`")
        };
        return Err(Diagnostic::at(span, words!("this is not a number", "这不是一个数")).hint(hint));
    }
    scientific(&digits.replace('_', ""), &exponent.replace('_', "")).ok_or_else(|| too_large(span))
}

/// `digits · 10^exponent`, where that is within the limit.
fn scientific(digits: &str, exponent: &str) -> Option<Int> {
    let zeros: u32 = exponent.parse().ok()?;
    // A decimal digit holds more than three bits, so nothing longer can be within the limit.
    if (digits.len() as u64 + u64::from(zeros)) * 3 > MAX_BITS {
        return None;
    }
    let digits: Int = digits.parse().ok()?;
    let value = if digits.is_zero() { digits } else { &digits * &Int::from(10).pow(zeros) };
    (value.bits() <= MAX_BITS).then_some(value)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

impl Parser<'_> {
    /// Takes the number token whose value is `first`, and any further groups of thousands.
    pub(super) fn number(&mut self, first: Int) -> Parsed<Int> {
        let start = self.span();
        let groups = self.thousands().unwrap_or_default();
        let has_padded_group = groups.iter().any(|group| group.starts_with('0'));
        let is_one_number = match self.commas {
            Commas::Group => !groups.is_empty(),
            Commas::GroupBeforeZero => has_padded_group,
            Commas::Separate => false,
        };
        // Each group after the first has a comma before it.
        let tokens = (2 * groups.len()).max(2) - 1;
        let whole = start.to(self.span_ahead(tokens - 1));
        if is_one_number {
            (0..tokens).for_each(|_| self.advance());
            return scientific(&groups.concat(), "0").ok_or_else(|| too_large(whole));
        }
        if has_padded_group {
            let message = words!(
                "a comma separates items here, so this is not one number",
                "这里的逗号是分隔符，所以这不是一个数"
            );
            self.slips.push(Diagnostic::at(whole, message).hint(words!(
                "for one number, write `{}`",
                "如果是一个数，请写成 `{}`",
                groups.join("_")
            )));
        }
        self.advance();
        Ok(first)
    }

    /// The digits of each group, where the numbers that start here and have only commas between them read as thousands.
    fn thousands(&self) -> Option<Vec<String>> {
        if self.follows_digits_and_comma() {
            return None;
        }
        let digits = |ahead: usize| plainly(self.written(self.span_ahead(ahead)));
        let mut groups = vec![digits(0)];
        let mut last = 0;
        while *self.peek(last + 1) == Token::Sign(",")
            && matches!(self.peek(last + 2), Token::Number(_))
            && self.touches_next(last)
            && self.touches_next(last + 1)
        {
            last += 2;
            groups.push(digits(last));
        }
        let (first, rest) = groups.split_first()?;
        let starts_well = is_digits(first) && first.len() <= 3 && !first.starts_with('0');
        let goes_on_well = !rest.is_empty() && rest.iter().all(|group| is_digits(group) && group.len() == 3);
        (starts_well && goes_on_well).then_some(groups)
    }

    fn follows_digits_and_comma(&self) -> bool {
        let before = self.written(Span { start: 0, end: self.span().start });
        let mut backwards = before.chars().rev().filter_map(crate::text::plain);
        backwards.next() == Some(',') && backwards.next().is_some_and(|last| last.is_ascii_digit())
    }
}
