//! Conditions and numbers in words. What has no words stays code.

use whowins_rules::{BinOp, CmpOp, Cond, Int, Names, Node, Num, Set, UnOp};

use super::Author;
use super::markdown::code;
use crate::Locale;
use crate::locale::say;

/// The most members of a set that are named one by one.
const MOST_NAMED: u64 = 6;

/// Says expressions over some names.
pub(super) struct Phrases<'a> {
    names: &'a Names,
    locale: Locale,
    /// The variable that is `turn`, whose values are names.
    turn: Option<usize>,
}

impl Locale {
    /// "in binary".
    pub(super) fn in_base(self, base: impl ToString) -> String {
        match base.to_string().as_str() {
            "2" => say!(self, "in binary", "二进制"),
            base => say!(self, "in base {base}", " {base} 进制"),
        }
    }

    /// "`n` ends in an odd number of zeros in binary".
    pub(super) fn ends_in_zeros(self, number: &str, is_odd: bool, base: impl ToString) -> String {
        let count = if is_odd { self.pick("an odd", "奇数") } else { self.pick("an even", "偶数") };
        let base = self.in_base(base);
        say!(self, "{number} ends in {count} number of zeros {base}", "{number} 的{base}表示末尾有{count}个 0")
    }
}

impl Author<'_> {
    /// For expressions over `names`, which are those of a position or of the inputs.
    pub(super) fn phrases<'a>(&self, names: &'a Names) -> Phrases<'a> {
        Phrases { names, locale: self.locale, turn: names.turn.as_ref().map(|_| self.game.state.len()) }
    }

    /// A condition on a position.
    pub(super) fn in_words(&self, cond: &Cond) -> String {
        self.phrases(&self.names).cond(cond)
    }
}

impl Phrases<'_> {
    fn code(&self, num: &Num) -> String {
        code(self.names.num(num))
    }

    /// "the smaller of `n` and `cap`".
    pub fn num(&self, num: &Num) -> String {
        let is_simple = |num: &Num| !matches!(num, Num::Binary(BinOp::Min | BinOp::Max, ..) | Num::If(..));
        match num {
            Num::Binary(op @ (BinOp::Min | BinOp::Max), a, b, _) if is_simple(a) && is_simple(b) => {
                let (a, b) = (self.code(a), self.code(b));
                match op {
                    BinOp::Min => say!(self.locale, "the smaller of {a} and {b}", "{a} 与 {b} 中的较小者"),
                    _ => say!(self.locale, "the larger of {a} and {b}", "{a} 与 {b} 中的较大者"),
                }
            }
            Num::If(test, yes, no) if is_simple(yes) && is_simple(no) => {
                let (test, yes, no) = (self.cond(test), self.code(yes), self.code(no));
                say!(self.locale, "{yes} if {test}, and else {no}", "{yes}（若 {test}）或 {no}（其他时候）")
            }
            _ => self.code(num),
        }
    }

    /// "`n` is positive and `n` is even".
    pub fn cond(&self, cond: &Cond) -> String {
        let node = Node::Cond(cond);
        let is_on_numbers = !node.uses_data() && self.turn.is_none_or(|turn| !node.mentions(&Num::Var(turn)));
        is_on_numbers.then(|| self.said(cond)).flatten().unwrap_or_else(|| code(self.names.cond(cond)))
    }

    fn said(&self, cond: &Cond) -> Option<String> {
        let locale = self.locale;
        let nested = |item: &Cond| match (item, self.cond(item)) {
            (Cond::And(_) | Cond::Or(_) | Cond::If(..), inner) => format!("({inner})"),
            (_, inner) => inner,
        };
        match cond {
            Cond::And(items) => Some(Vec::from_iter(items.iter().map(nested)).join(locale.pick(" and ", "，且 "))),
            Cond::Or(items) => Some(Vec::from_iter(items.iter().map(nested)).join(locale.pick(" or ", "，或 "))),
            Cond::If(test, yes, no) => {
                let (test, yes, no) = (Cond::clone(test), Cond::clone(yes), Cond::clone(no));
                self.said(&Cond::any([Cond::all([test.clone(), yes]), Cond::all([test.negated(), no])]))
            }
            Cond::Compare(op, a, b) => Some(self.remainder(*op, a, b).unwrap_or_else(|| self.comparison(*op, a, b))),
            Cond::In(number, set) => self.member(number, set, true),
            Cond::Not(inner) if let Cond::In(number, set) = &**inner => self.member(number, set, false),
            _ => None,
        }
    }

    fn is(&self, holds: bool) -> &'static str {
        if holds { self.locale.pick("is", "是") } else { self.locale.pick("is not", "不是") }
    }

    fn remainder(&self, op: CmpOp, left: &Num, right: &Num) -> Option<String> {
        let locale = self.locale;
        let (CmpOp::Eq | CmpOp::Ne, Num::Binary(BinOp::Mod, dividend, modulus, _)) = (op, left) else { return None };
        let remainder = right.constant()?.to_u64()?;
        let number = self.code(dividend);
        if **modulus == 2.into() && remainder < 2 {
            let is_odd = (remainder == 1) == (op == CmpOp::Eq);
            return Some(match &**dividend {
                Num::Binary(BinOp::Zeros, number, base, _) => {
                    locale.ends_in_zeros(&self.code(number), is_odd, base.constant()?)
                }
                _ if is_odd => say!(locale, "{number} is odd", "{number} 是奇数"),
                _ => say!(locale, "{number} is even", "{number} 是偶数"),
            });
        }
        let (is, modulus) = (self.is(op == CmpOp::Eq), self.code(modulus));
        (remainder == 0)
            .then(|| say!(locale, "{number} {is} a multiple of {modulus}", "{number} {is} {modulus} 的倍数"))
    }

    fn comparison(&self, op: CmpOp, left: &Num, right: &Num) -> String {
        let locale = self.locale;
        if matches!((left, right), (Num::Const(_), Num::Var(_) | Num::Local(_))) {
            let mirrored = match op {
                CmpOp::Lt => CmpOp::Gt,
                CmpOp::Le => CmpOp::Ge,
                CmpOp::Gt => CmpOp::Lt,
                CmpOp::Ge => CmpOp::Le,
                same => same,
            };
            return self.comparison(mirrored, right, left);
        }
        let (a, b) = (self.code(left), self.code(right));
        let is_number = matches!(right, Num::Const(_));
        let relation = match op {
            CmpOp::Eq => locale.pick(if is_number { "" } else { "equal to " }, "等于"),
            CmpOp::Ne => locale.pick(if is_number { "not " } else { "different from " }, "不等于"),
            CmpOp::Lt => locale.pick("less than ", "小于"),
            CmpOp::Le => locale.pick("at most ", "不超过"),
            CmpOp::Gt => locale.pick("greater than ", "大于"),
            CmpOp::Ge => locale.pick("at least ", "不小于"),
        };
        match left {
            Num::Unary(UnOp::Abs, gap, _) if let Num::Binary(BinOp::Sub, x, y, _) = &**gap => {
                let (x, y) = (self.code(x), self.code(y));
                say!(locale, "the difference of {x} and {y} is {relation}{b}", "{x} 与 {y} 之差的绝对值{relation} {b}")
            }
            _ if op == CmpOp::Gt && *right == 0.into() => say!(locale, "{a} is positive", "{a} 是正数"),
            _ => say!(locale, "{a} is {relation}{b}", "{a} {relation} {b}"),
        }
    }

    fn member(&self, number: &Num, set: &Set, holds: bool) -> Option<String> {
        let locale = self.locale;
        let kind = match set {
            Set::Powers(Num::Const(base), _) => say!(locale, "a power of {base}", " {base} 的幂"),
            Set::Fibonacci => say!(locale, "a Fibonacci number (1, 2, 3, 5, …)", "斐波那契数（1, 2, 3, 5, …）"),
            Set::Squares => say!(locale, "a positive square", "正的完全平方数"),
            Set::Primes(_) => say!(locale, "a prime", "质数"),
            Set::Const(known) if (Int::ONE..=Int::from(MOST_NAMED)).contains(&known.count()) => {
                let listed = locale.any(known.iter().map(code));
                say!(locale, "{listed}", " {listed}")
            }
            Set::Const(_) | Set::Param(_) | Set::Let(_) | Set::List(_) => {
                let set = code(self.names.set(set));
                say!(locale, "in {set}", " {set} 中的数")
            }
            _ => return None,
        };
        let (number, is) = (self.code(number), self.is(holds));
        Some(say!(locale, "{number} {is} {kind}", "{number} {is}{kind}"))
    }
}
