//! Arithmetic with the rules' rounding, and never an overflow.

use whowins_rules::{BinOp, CmpOp, Int, Node, Num, ParamDefault, UnOp};
use whowins_words::words;

use super::{Scope, Writer};
use crate::code::{Expr, Op, Term, Unary, choice};
use crate::{Fit, Language, Unfit};

/// A word's bits besides its sign. Leaving out −2⁶³ makes negation safe.
const WORD: u64 = 63;
const DOUBLE_WORD: u64 = 127;
/// Python refuses to read or print much longer numbers.
const PYTHON_BITS: u64 = 14_000;
/// A small power is written as a product, which may use 128 bits, unless that would have more terms than this.
const MOST_PRODUCT_TERMS: u64 = 200;
const GREATEST_WRITTEN_EXPONENT: u64 = 4;

/// No fewer than the terms of an expression once its powers are written as products.
fn terms_as_products(node: Node<'_>) -> u64 {
    let terms = node.children().into_iter().map(terms_as_products).fold(1, u64::saturating_add);
    let is_power = matches!(node, Node::Num(Num::Binary(BinOp::Pow, ..)));
    terms.saturating_mul(if is_power { GREATEST_WRITTEN_EXPONENT } else { 1 })
}

impl Writer<'_> {
    /// The bits that a variable holds.
    pub(crate) fn bits(&self) -> u64 {
        if self.language == Language::Python { PYTHON_BITS } else { WORD }
    }

    pub(super) fn overflow(&self, scope: &Scope, num: &Num) -> Unfit {
        let room = if self.language == Language::Python {
            words!("any sensible size", "任何合理的大小")
        } else {
            words!("64 bits (Python has no such limit)", " 64 位（Python 没有这个限制）")
        };
        Unfit::too_large(words!("`{}` may exceed {room}", "`{}` 可能超过{room}", self.quote(scope, num)))
    }

    /// The value in a word.
    pub(crate) fn num(&mut self, scope: &Scope, num: &Num) -> Fit<Expr> {
        let value = self.exact(scope, num)?;
        if value.is_wide() { Err(self.overflow(scope, num)) } else { Ok(value) }
    }

    /// Fails unless the value fits a word.
    pub(crate) fn require_word(&mut self, scope: &Scope, num: &Num) -> Fit<()> {
        self.num(scope, num).map(drop)
    }

    /// The value, or `least` where it is below that.
    pub(crate) fn raised(&mut self, scope: &Scope, num: &Num, least: i32) -> Fit<Expr> {
        let value = self.num(scope, num)?;
        Ok(match value {
            _ if scope.facts.range(num).at_least(least.into()) => value,
            Expr::Int(_) => least.into(),
            _ => value.op(Op::Max, least),
        })
    }

    pub(super) fn comparison(&mut self, scope: &Scope, a: &Num, op: CmpOp, b: &Num) -> Fit<Expr> {
        let a = self.exact(scope, a)?;
        let b = self.exact(scope, b)?;
        let (a, b) = if a.is_wide() || b.is_wide() { (a.apply(Unary::Widen), b.apply(Unary::Widen)) } else { (a, b) };
        Ok(a.op(Op::Compare(op), b))
    }

    /// The value: in a word where it fits, else wide.
    fn exact(&mut self, scope: &Scope, num: &Num) -> Fit<Expr> {
        let range = scope.facts.range(num);
        self.count_parts(1)?;
        let fits = range.fits(self.bits());
        let value = match num {
            // No run gets here.
            _ if range.is_empty() => return Ok(0.into()),
            Num::Let(named) if let Some(&var) = scope.lets.get(&named.index) => return Ok(var.into()),
            Num::Let(named) => return self.exact(scope, &named.body),
            _ if let Some(bound) = scope.bound(num) => bound,
            _ if let Some(value) = range.only() => value.clone().into(),
            Num::Param(index) if let ParamDefault::Number(default) = &self.game.params[*index].default => {
                return self.exact(scope, default);
            }
            Num::Of(data) if let Some(value) = self.without_list(scope, data)? => value,
            Num::Of(data) => self.value(scope, data)?,
            Num::Unary(op, a, _) => self.unary(scope, *op, a)?,
            Num::Binary(op, a, b, _) => self.binary(scope, *op, a, b, fits)?,
            Num::If(test, yes, no) => choice(
                self.cond(scope, test)?,
                self.num(&scope.given(test, true), yes)?,
                self.num(&scope.given(test, false), no)?,
            ),
            Num::Least(set, _) if let Some(factor) = self.least_prime(scope, set)? => factor,
            Num::Least(set, _) => self.extreme(scope, set, CmpOp::Lt)?,
            Num::Greatest(set, _) => self.extreme(scope, set, CmpOp::Gt)?,
            _ => {
                return Err(Unfit::because(words!(
                    "`{}` is used before it is read",
                    "`{}` 在读入之前就被用到了",
                    self.quote(scope, num)
                )));
            }
        };
        match (value.is_wide(), fits) {
            (false, true) => Ok(value),
            (true, true) => Ok(value.apply(Unary::Narrow)),
            (true, false) if range.fits(DOUBLE_WORD) && self.language != Language::Python => Ok(value),
            _ => Err(self.overflow(scope, num)),
        }
    }

    fn unary(&mut self, scope: &Scope, op: UnOp, a: &Num) -> Fit<Expr> {
        Ok(match op {
            UnOp::Neg => self.num(scope, a)?.apply(Unary::Neg),
            UnOp::Abs => self.num(scope, a)?.apply(Unary::Abs),
            UnOp::Popcount => self.raised(scope, a, 0)?.apply(Unary::Popcount),
            UnOp::Isqrt
                if let range = scope.facts.range(a)
                    && !range.fits(self.bits())
                    && let Some(most) = range.high.finite().and_then(Int::isqrt) =>
            {
                let value = self.exact(scope, a)?;
                self.wide_isqrt(value.apply(Unary::Widen), most)
            }
            UnOp::Isqrt => {
                let a = self.raised(scope, a, 0)?;
                self.isqrt(a)
            }
        })
    }

    /// `a OP b` by the machine's own operator: wide unless the result `fits` and both operands do.
    fn widening(&mut self, scope: &Scope, op: Op, a: &Num, b: &Num, fits: bool) -> Fit<Expr> {
        let a = self.exact(scope, a)?;
        let b = self.exact(scope, b)?;
        Ok(if fits && !a.is_wide() && !b.is_wide() {
            a.op(op, b)
        } else {
            a.apply(Unary::Widen).op(op, b.apply(Unary::Widen))
        })
    }

    fn binary(&mut self, scope: &Scope, op: BinOp, a: &Num, b: &Num, fits: bool) -> Fit<Expr> {
        let python = self.language == Language::Python;
        let left = scope.facts.range(a);
        let right = scope.facts.range(b);
        let plain = match op {
            BinOp::Add => return self.widening(scope, Op::Add, a, b, fits),
            BinOp::Sub => return self.widening(scope, Op::Sub, a, b, fits),
            BinOp::Mul => return self.widening(scope, Op::Mul, a, b, fits),
            BinOp::Div | BinOp::Mod => {
                let op = if op == BinOp::Div { Op::Div } else { Op::Mod };
                if right.at_least(1) && (python || left.at_least(0)) {
                    return self.widening(scope, op, a, b, fits);
                }
                return Ok(self.floored(op).call([self.num(scope, a)?, self.num(scope, b)?]));
            }
            BinOp::Pow | BinOp::Shl | BinOp::Shr if python => {
                let op = match op {
                    BinOp::Pow => Op::Pow,
                    BinOp::Shl => Op::Shl,
                    _ => Op::Shr,
                };
                return Ok(self.num(scope, a)?.op(op, self.raised(scope, b, 0)?));
            }
            BinOp::Pow => return self.power(scope, a, b),
            BinOp::Shl if !right.at_most(62) => return Err(self.overflow(scope, &Num::from(1).op(op, b.clone()))),
            BinOp::Shl if fits && left.at_least(0) => {
                return Ok(self.num(scope, a)?.op(Op::Shl, self.raised(scope, b, 0)?));
            }
            // C++ does not define the shift of a negative number.
            BinOp::Shl => return self.widening(scope, Op::Mul, a, &Num::from(1).op(op, b.clone()), fits),
            BinOp::Shr => {
                let by = if right.at_most(63) { b.clone() } else { b.clone().op(BinOp::Min, 63) };
                return Ok(self.num(scope, a)?.op(Op::Shr, self.raised(scope, &by, 0)?));
            }
            BinOp::Gcd if !python => return Ok(self.gcd().call([self.num(scope, a)?, self.num(scope, b)?])),
            BinOp::Gcd => Op::Gcd,
            BinOp::Zeros => return Ok(self.zeros().call([self.num(scope, a)?, self.raised(scope, b, 2)?])),
            BinOp::And => Op::BitAnd,
            BinOp::Or => Op::BitOr,
            BinOp::Xor => Op::BitXor,
            BinOp::Min | BinOp::Max => {
                let at_least_as_good = if op == BinOp::Min { CmpOp::Le } else { CmpOp::Ge };
                if scope.facts.proves(a, at_least_as_good, b) {
                    return self.exact(scope, a);
                }
                if scope.facts.proves(b, at_least_as_good, a) {
                    return self.exact(scope, b);
                }
                if op == BinOp::Min { Op::Min } else { Op::Max }
            }
        };
        Ok(self.num(scope, a)?.op(plain, self.num(scope, b)?))
    }

    fn power(&mut self, scope: &Scope, base: &Num, exponent: &Num) -> Fit<Expr> {
        let range = scope.facts.range(exponent);
        match range.only().and_then(Int::to_u64) {
            Some(count @ 1..=GREATEST_WRITTEN_EXPONENT)
                if count.saturating_mul(terms_as_products(Node::Num(base))) <= MOST_PRODUCT_TERMS =>
            {
                self.exact(scope, &(1..count).fold(base.clone(), |product, _| product.op(BinOp::Mul, base.clone())))
            }
            _ if base.constant() == Some(&2.into()) => {
                self.exact(scope, &Num::from(1).op(BinOp::Shl, exponent.clone()))
            }
            _ if range.at_most(64) => {
                Ok(self.power_helper().call([self.num(scope, base)?, self.num(scope, exponent)?]))
            }
            _ => Err(self.overflow(scope, &base.clone().op(BinOp::Pow, exponent.clone()))),
        }
    }
}
