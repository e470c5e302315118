//! Reads a claim that is a recurrence.
//!
//! ```text
//! G(n + 18) = G(n) + 6 for n >= 4
//! 1, 2, then a(k) = a(k - 1) + a(k - 2)
//! (0, 1), (2, 2), then a(k) = mex, b(k) = a(k) + k
//! ```

use std::collections::BTreeMap;

use whowins_rules::{Diagnostic, Instance, Int, ParamValue, Span};
use whowins_verify::{ArithmeticPeriod, Goal, LinearSeries, MexPairs, Series};
use whowins_words::{Words, words};

/// Work on a claim is not metered, so its length, its numbers and how far it reaches back are limited.
const MOST_BYTES: usize = 10_000;
const MOST_BITS: u64 = 4096;
const LONGEST_LAG: u64 = 200;

const PERIOD: Words = Words::fixed(
    "an arithmetic period is written like `G(n + 18) = G(n) + 6 for n >= 4`",
    "算术周期写成 `G(n + 18) = G(n) + 6 for n >= 4`",
);
const LINEAR: Words = Words::fixed(
    "losing inputs are written like `0, 1, 2, then a(k) = a(k - 1) + a(k - 2)`",
    "必败的输入写成 `0, 1, 2, then a(k) = a(k - 1) + a(k - 2)`",
);
const MEX: Words = Words::fixed(
    "losing pairs are written like `(0, 1), (2, 2), then a(k) = mex, b(k) = a(k) + k`",
    "必败的数对写成 `(0, 1), (2, 2), then a(k) = mex, b(k) = a(k) + k`",
);

type Read<T> = Result<T, Diagnostic>;

/// Its words, numbers and signs, each with where it starts.
fn tokens(text: &str) -> Vec<(&str, usize)> {
    let is_wordy = |c: char| c.is_alphanumeric() || c == '_';
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '0'..='9' => rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()),
            _ if is_wordy(first) => rest.find(|c| !is_wordy(c)).unwrap_or(rest.len()),
            _ if rest.starts_with(">=") || rest.starts_with("==") => 2,
            _ => first.len_utf8(),
        };
        tokens.push((&rest[..length], text.len() - rest.len()));
        rest = rest[length..].trim_start();
    }
    tokens
}

fn is_letter(word: &str) -> bool {
    word.len() == 1 && word.starts_with(|c: char| c.is_ascii_alphabetic())
}

/// What a claim is about, where it is a recurrence: only those apply a single letter like a function.
pub fn goal_of(text: &str) -> Option<Goal> {
    let tokens = tokens(text);
    let applied =
        tokens.windows(2).find(|pair| is_letter(pair[0].0) && pair[1].0 == "(").filter(|_| text.contains('='))?;
    Some(if applied[0].1 == tokens[0].1 && applied[0].0.eq_ignore_ascii_case("G") {
        Goal::Grundy
    } else {
        Goal::Outcome
    })
}

/// The recurrence that `text` claims of `instance`. Its errors have a place in `text`.
pub fn read(text: &str, instance: &Instance) -> Read<Series> {
    if text.len() > MOST_BYTES {
        return Err(Diagnostic::new(words!("the recurrence is too long", "递推式太长"))
            .hint(words!("list fewer terms before it", "前面少列几项")));
    }
    let tokens = tokens(text);
    let (rule, usage, inputs): (fn(&mut Reader<'_>) -> Read<Series>, _, _) = match goal_of(text) {
        Some(Goal::Grundy) => (|reader| reader.period(), PERIOD, 1),
        _ if tokens.iter().any(|token| token.0 == "mex") => (|reader| reader.pairs(), MEX, 2),
        _ => (|reader| reader.linear(), LINEAR, 1),
    };
    let mut reader = Reader { tokens, at: 0, end: text.len(), instance, usage };
    let game = instance.game();
    if game.inputs.len() != inputs || !instance.plays_on_numbers() {
        let wanted = if inputs == 1 {
            words!("one input that is a number", "一个数")
        } else {
            words!("two inputs that are numbers", "两个数")
        };
        let hint = if instance.plays_on_numbers() && game.inputs.len() == 2 {
            MEX
        } else {
            words!("claim a formula instead", "请改为给出公式")
        };
        return Err(reader
            .error_from(
                0,
                words!("this recurrence is for a game with {wanted}", "这种递推式只适用于输入是{wanted}的游戏"),
            )
            .hint(hint));
    }
    let series = rule(&mut reader)?;
    if reader.at < reader.tokens.len() {
        Err(reader.expected(words!("the end of the claim", "命题的结尾")))
    } else {
        Ok(series)
    }
}

/// What a sum may have multiples of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Summand {
    One,
    Index,
    /// The term at the index plus this.
    Term(i64),
}

/// `a(k + 1) =`.
struct Head<'a> {
    sequence: &'a str,
    index: &'a str,
    offset: Int,
}

struct Reader<'a> {
    tokens: Vec<(&'a str, usize)>,
    at: usize,
    end: usize,
    instance: &'a Instance,
    usage: Words,
}

impl<'a> Reader<'a> {
    fn peek(&self, ahead: usize) -> &'a str {
        self.tokens.get(self.at + ahead).map_or("", |token| token.0)
    }

    fn takes(&mut self, word: &str) -> bool {
        let is_next = self.peek(0) == word;
        self.at += usize::from(is_next);
        is_next
    }

    /// An error about the tokens from that one to the last that was read, or to the end if none was.
    fn error_from(&self, first: usize, message: Words) -> Diagnostic {
        let last = self.at.checked_sub(1).filter(|&last| last >= first).map(|last| self.tokens[last]);
        let start = self.tokens.get(first).map_or(self.end, |token| token.1);
        Diagnostic::at(Span { start, end: last.map_or(self.end, |(word, at)| at + word.len()) }, message)
            .hint(self.usage.clone())
    }

    fn expected(&self, what: Words) -> Diagnostic {
        let (word, start) = self.tokens.get(self.at).copied().unwrap_or(("", self.end));
        Diagnostic::at(Span { start, end: start + word.len() }, words!("expected {what}", "这里应该是{what}"))
            .hint(self.usage.clone())
    }

    fn expect(&mut self, word: &str) -> Read<()> {
        if self.takes(word) { Ok(()) } else { Err(self.expected(words!("`{word}`", " `{word}`"))) }
    }

    /// Digits, or the name of a param that is a number.
    fn number(&mut self) -> Read<Int> {
        let word = self.peek(0);
        let param = self.instance.game().params.iter().position(|param| param.name == word);
        let value = match param.map(|index| &self.instance.params()[index]) {
            Some(ParamValue::Number(value)) => Some(value.clone()),
            _ => word.parse().ok().filter(|_| word.starts_with(|c: char| c.is_ascii_digit())),
        };
        let value = value.ok_or_else(|| self.expected(words!("a number", "一个数")))?;
        self.at += 1;
        self.modest(value, self.at - 1)
    }

    /// `value`, which is written from the token `first` on, unless it is too large.
    fn modest(&self, value: Int, first: usize) -> Read<Int> {
        if value.bits() > MOST_BITS {
            Err(self.error_from(first, words!("this number is too large", "这个数太大了")))
        } else {
            Ok(value)
        }
    }

    /// `+ 1`, `- 4` or nothing, and the bracket after it.
    fn offset(&mut self) -> Read<Int> {
        let offset = match self.sign() {
            Some(sign) => &self.number()? * sign,
            None => Int::ZERO,
        };
        self.expect(")").map(|()| offset)
    }

    fn sign(&mut self) -> Option<i64> {
        [("+", 1), ("-", -1)].into_iter().find(|(sign, _)| self.takes(sign)).map(|(_, sign)| sign)
    }

    fn is_at_term(&self) -> bool {
        is_letter(self.peek(0)) && self.peek(1) == "("
    }

    fn head(&mut self) -> Read<Head<'a>> {
        let (sequence, index) = (self.peek(0), self.peek(2));
        if !self.is_at_term() || !index.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            return Err(self.expected(words!("a term such as `a(k)`", " `a(k)` 这样的项")));
        }
        self.at += 3;
        let offset = self.offset()?;
        if !self.takes("==") {
            self.expect("=")?;
        }
        Ok(Head { sequence, index, offset })
    }

    /// A sum of multiples of the terms of `head`'s sequence, of its index, and of 1.
    fn sum(&mut self, head: &Head<'_>) -> Read<BTreeMap<Summand, Int>> {
        let mut sum = BTreeMap::<Summand, Int>::new();
        let mut sign = Some(self.sign().unwrap_or(1));
        while let Some(by) = sign {
            let (summand, factor) = self.product(head)?;
            let total = sum.entry(summand).or_default();
            *total = &*total + &(&factor * by);
            sign = self.sign();
        }
        sum.retain(|_, factor| !factor.is_zero());
        Ok(sum)
    }

    fn product(&mut self, head: &Head<'_>) -> Read<(Summand, Int)> {
        let (first, mut summand, mut factor) = (self.at, Summand::One, Int::ONE);
        loop {
            let found = if self.peek(1) == "(" {
                [head.sequence, "(", head.index].into_iter().try_for_each(|word| self.expect(word))?;
                let offset = self.offset()?.to_i64().filter(|offset| offset.unsigned_abs() <= LONGEST_LAG);
                Summand::Term(
                    offset
                        .ok_or_else(|| self.error_from(first, words!("this term is too far away", "这一项相隔太远")))?,
                )
            } else if self.takes(head.index) {
                Summand::Index
            } else {
                let product = &factor * &self.number()?;
                factor = self.modest(product, first)?;
                Summand::One
            };
            if found != Summand::One && std::mem::replace(&mut summand, found) != Summand::One {
                return Err(self.error_from(first, words!("this product is not linear", "这个乘积不是线性的")));
            }
            // `2k` is `2 * k`.
            if !self.takes("*") && (found != Summand::One || ![head.sequence, head.index].contains(&self.peek(0))) {
                return Ok((summand, factor));
            }
        }
    }

    /// The items before `then`, each with its comma.
    fn listed<T>(&mut self, item: fn(&mut Self) -> Read<T>) -> Read<Vec<T>> {
        let mut items = Vec::new();
        while !(self.takes("then") || self.is_at_term()) {
            items.push(item(self)?);
            if self.peek(0) != "then" {
                self.expect(",")?;
            }
        }
        Ok(items)
    }

    fn period(&mut self) -> Read<Series> {
        let head = self.head()?;
        let mut sum = self.sum(&head)?;
        let saltus = sum.remove(&Summand::One).unwrap_or_default();
        if head.offset <= Int::ZERO || sum != BTreeMap::from([(Summand::Term(0), Int::ONE)]) {
            return Err(self.error_from(0, words!("this is no arithmetic period", "这不是算术周期")));
        }
        let mut preperiod = Int::ZERO;
        if self.takes("for") {
            self.expect(head.index)?;
            self.expect(">=")?;
            preperiod = self.number()?;
        }
        Ok(Series::Period(ArithmeticPeriod { period: head.offset, saltus, preperiod }))
    }

    fn linear(&mut self) -> Read<Series> {
        let first = self.listed(Reader::number)?;
        let start = self.at;
        let head = self.head()?;
        let mut sum = self.sum(&head)?;
        let constant = sum.remove(&Summand::One).unwrap_or_default();
        let mut factors = Vec::new();
        for (summand, factor) in sum {
            let lag = if let Summand::Term(offset) = summand { (&head.offset - offset).to_usize() } else { None };
            let Some(lag @ 1..) = lag else {
                return Err(
                    self.error_from(start, words!("a term may depend only on earlier ones", "每一项只能依赖前面的项"))
                );
            };
            if lag as u64 > LONGEST_LAG {
                return Err(
                    self.error_from(start, words!("the recurrence reaches too far back", "递推式用到的项太靠前"))
                );
            }
            if lag > first.len() {
                return Err(self.error_from(
                    0,
                    words!(
                        "the recurrence reaches back beyond the terms that are listed before it",
                        "递推式用到了前面没有列出的项"
                    ),
                ));
            }
            factors.resize(factors.len().max(lag), Int::ZERO);
            factors[lag - 1] = factor;
        }
        let series = LinearSeries::new(first, factors, constant).map(Series::Linear);
        series.ok_or_else(|| {
            self.error_from(0, words!("the first terms must be listed, and rise", "必须按递增的顺序列出开头几项"))
        })
    }

    fn pair(&mut self) -> Read<[Int; 2]> {
        self.expect("(")?;
        let a = self.number()?;
        self.expect(",")?;
        let b = self.number()?;
        self.expect(")").map(|()| [a, b])
    }

    fn pairs(&mut self) -> Read<Series> {
        let first = self.listed(Reader::pair)?;
        let start = self.at;
        let smaller = self.head()?;
        self.expect("mex")?;
        self.expect(",")?;
        let larger = self.head()?;
        let mut sum = self.sum(&smaller)?;
        let line = [Summand::Term(0), Summand::Index, Summand::One].map(|part| sum.remove(&part).unwrap_or_default());
        let is_same_place = smaller.offset.is_zero() && larger.offset.is_zero() && smaller.index == larger.index;
        if !sum.is_empty() || !is_same_place || smaller.sequence == larger.sequence {
            return Err(self.error_from(
                start,
                words!(
                    "the second number of a pair may depend only on the first, and on its index",
                    "数对的第二个数只能依赖第一个数和它的序号"
                ),
            ));
        }
        let pairs = MexPairs::new(first, line).map(Series::Mex);
        pairs.ok_or_else(|| {
            self.error_from(
                start,
                words!("the second number of a pair could be below the first", "数对的第二个数可能小于第一个数"),
            )
        })
    }
}
