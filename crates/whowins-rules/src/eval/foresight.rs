//! Decides that the rest of a loop can neither give anything nor fail, so that it may be left:
//! once `k**k > n`, nothing more comes of `n - k**k for k in 1..n`.
//!
//! It is interval arithmetic. The loop's variable stands for all numbers from its next member up, the variable of an
//! inner loop for all that its set may hold, and every other name for its present value. The clauses are read in their
//! order until one lets nothing through. Whatever might fail on the way gives `None`, and then the loop goes on.

use super::arithmetic::{binary, unary};
use super::calculator::Calculator;
use crate::{BinOp, Bounds, Clause, CmpOp, Cond, Int, Node, Num, PartRule, Set, Span, UnOp};

/// What a run of clauses is for, where that is a move: it counts only if every part is within the bounds.
#[derive(Clone, Copy, Default)]
pub(super) struct Targets<'a> {
    pub parts: &'a [PartRule],
    pub bounds: &'a [Bounds],
}

/// No value is outside it. An end that is `None` is infinite.
#[derive(Clone, Default)]
struct Interval {
    low: Option<Int>,
    high: Option<Int>,
}

impl Interval {
    fn exactly(value: &Int) -> Interval {
        Interval { low: Some(value.clone()), high: Some(value.clone()) }
    }

    fn at_least(low: impl Into<Int>) -> Interval {
        Interval { low: Some(low.into()), high: None }
    }

    fn is_at_least(&self, least: i64) -> bool {
        self.low.as_ref().is_some_and(|low| *low >= least.into())
    }

    /// Whether every value of this is less than every value of `other`, or no greater where `or_equal` is set.
    fn is_below(&self, other: &Interval, or_equal: bool) -> bool {
        matches!((&self.high, &other.low), (Some(high), Some(low)) if high < low || (or_equal && high == low))
    }

    fn negated(&self) -> Interval {
        Interval { low: self.high.as_ref().map(|high| -high), high: self.low.as_ref().map(|low| -low) }
    }
}

pub(super) struct Foresight<'a> {
    calculator: &'a Calculator,
    /// The slots of the loops that have rounds to come.
    open: Vec<(usize, Interval)>,
    /// The steps that it took.
    pub cost: u64,
}

impl<'a> Foresight<'a> {
    /// For the loop over `slot`, from the member `next` on.
    pub fn new(calculator: &'a Calculator, slot: usize, next: &Int) -> Foresight<'a> {
        Foresight { calculator, open: vec![(slot, Interval::at_least(next.clone()))], cost: 0 }
    }

    /// Whether nothing can come of the `inner` clauses in any further round.
    pub fn is_barren(&mut self, inner: &[Clause], targets: Targets<'_>) -> Option<bool> {
        for clause in inner {
            match clause {
                Clause::If(test) if self.never_holds(test)? => return Some(true),
                Clause::If(_) => {}
                Clause::Each(..) => return None,
                Clause::For(slot, set) => match self.members(set)? {
                    Interval { low: Some(low), high: Some(high) } if low > high => return Some(true),
                    members => self.open.push((*slot, members)),
                },
            }
        }
        let mut is_illegal = false;
        for part in targets.parts {
            if part.copies.is_some() {
                return None;
            }
            for (coordinate, bounds) in part.target.iter().zip(targets.bounds) {
                let value = self.num(coordinate)?;
                let legal = Interval { low: Some(bounds.low.clone()), high: bounds.high.clone() };
                is_illegal |= value.is_below(&legal, false) || legal.is_below(&value, false);
            }
        }
        Some(is_illegal)
    }

    fn never_holds(&mut self, test: &Cond) -> Option<bool> {
        Some(match test.plain() {
            Cond::And(tests) => {
                for test in tests {
                    if self.never_holds(test)? {
                        return Some(true);
                    }
                }
                false
            }
            Cond::Or(tests) => {
                let mut none_holds = true;
                for test in tests {
                    none_holds &= self.never_holds(test)?;
                }
                none_holds
            }
            Cond::Compare(op, a, b) => {
                let a = self.num(a)?;
                let b = self.num(b)?;
                match op {
                    CmpOp::Lt | CmpOp::Le => b.is_below(&a, *op == CmpOp::Lt),
                    CmpOp::Gt | CmpOp::Ge => a.is_below(&b, *op == CmpOp::Gt),
                    CmpOp::Eq => a.is_below(&b, false) || b.is_below(&a, false),
                    CmpOp::Ne => false,
                }
            }
            Cond::In(value, set) => {
                let value = self.num(value)?;
                let members = self.members(set)?;
                value.is_below(&members, false) || members.is_below(&value, false)
            }
            other => self.anything(Node::Cond(other)).and(Some(false))?,
        })
    }

    fn members(&mut self, set: &Set) -> Option<Interval> {
        Some(match set.plain() {
            Set::Const(known) => Interval { low: known.min().cloned(), high: known.max().cloned() },
            Set::Range(low, high) => Interval { low: self.num(low)?.low, high: self.num(high)?.high },
            Set::Upto(inner, cap) => {
                let inner = self.members(inner)?;
                Interval { low: inner.low, high: inner.high.into_iter().chain(self.num(cap)?.high).min() }
            }
            Set::Squares | Set::Primes(_) | Set::Fibonacci | Set::Powers(..) | Set::Divisors(..) => {
                self.anything(Node::Set(set)).and(Some(Interval::at_least(1)))?
            }
            _ => self.anything(Node::Set(set))?,
        })
    }

    /// For what is not looked into: any value, if it cannot fail.
    fn anything(&mut self, node: Node<'_>) -> Option<Interval> {
        self.cost += 4 * node.walk().count() as u64;
        (!node.can_fail()).then(Interval::default)
    }

    fn num(&mut self, num: &Num) -> Option<Interval> {
        self.cost += 1;
        if let Num::Local(slot) = num
            && let Some((_, members)) = self.open.iter().find(|(open, _)| open == slot)
        {
            return Some(members.clone());
        }
        if let Some(value) = self.calculator.at_hand(num) {
            return Some(Interval::exactly(value));
        }
        match num {
            Num::Let(named) => self.num(&named.body),
            Num::Unary(op, a, _) => self.num(a).and_then(|a| self.unary(*op, &a)),
            Num::Binary(op, a, b, _) => {
                let a = self.num(a)?;
                let b = self.num(b)?;
                self.binary(*op, &a, &b)
            }
            _ => self.anything(Node::Num(num)),
        }
    }

    fn unary(&mut self, op: UnOp, a: &Interval) -> Option<Interval> {
        let is_natural = a.is_at_least(0);
        let mut root = |end: &Option<Int>| {
            self.cost += end.as_ref()?.cost();
            unary(UnOp::Isqrt, end.as_ref()?, Span::default()).ok()
        };
        match op {
            UnOp::Neg => Some(a.negated()),
            UnOp::Abs => Some(if is_natural { a.clone() } else { Interval::at_least(0) }),
            UnOp::Isqrt => is_natural.then(|| Interval { low: root(&a.low), high: root(&a.high) }),
            UnOp::Popcount => is_natural.then(|| Interval::at_least(0)),
        }
    }

    fn binary(&mut self, op: BinOp, a: &Interval, b: &Interval) -> Option<Interval> {
        let are_natural = a.is_at_least(0) && b.is_at_least(0);
        Some(match op {
            BinOp::Add => self.rising(op, a, b),
            BinOp::Sub => self.rising(BinOp::Add, a, &b.negated()),
            BinOp::Mul if are_natural => self.rising(op, a, b),
            BinOp::Min => Interval { high: a.high.iter().chain(&b.high).min().cloned(), ..self.rising(op, a, b) },
            BinOp::Max => Interval { low: a.low.iter().chain(&b.low).max().cloned(), ..self.rising(op, a, b) },
            BinOp::Div | BinOp::Mod if !b.is_at_least(1) => return None,
            BinOp::Div => self.quotient(a, b),
            BinOp::Mod => Interval { low: Some(Int::ZERO), high: b.high.clone() },
            BinOp::Pow | BinOp::Shl | BinOp::Shr if !b.is_at_least(0) => return None,
            // Among natural numbers only 0**0 = 1 breaks the order.
            BinOp::Pow if are_natural && (a.is_at_least(1) || b.is_at_least(1)) => self.rising(op, a, b),
            BinOp::Pow if are_natural => Interval::at_least(0),
            BinOp::Zeros if are_natural && b.is_at_least(2) => Interval::at_least(0),
            BinOp::Zeros => return None,
            BinOp::Shl if are_natural => self.rising(op, a, b),
            BinOp::Shr => {
                let divisor = self.rising(BinOp::Shl, &Interval::exactly(&Int::ONE), b);
                self.quotient(a, &divisor)
            }
            BinOp::Mul | BinOp::Pow | BinOp::Shl | BinOp::And | BinOp::Or | BinOp::Xor | BinOp::Gcd => {
                Interval::default()
            }
        })
    }

    /// For an operation that never falls as either operand rises.
    fn rising(&mut self, op: BinOp, a: &Interval, b: &Interval) -> Interval {
        Interval { low: self.end(op, &a.low, &b.low), high: self.end(op, &a.high, &b.high) }
    }

    /// The divisor is positive, so a larger one moves the quotient towards 0, or towards −1 from below.
    fn quotient(&mut self, a: &Interval, by: &Interval) -> Interval {
        let low = a.is_at_least(0).then(|| self.end(BinOp::Div, &a.low, &by.high).unwrap_or(Int::ZERO));
        let is_negative = a.high.as_ref().is_some_and(Int::is_negative);
        let high = if is_negative { Some(Int::from(-1)) } else { self.end(BinOp::Div, &a.high, &by.low) };
        Interval { low, high }
    }

    /// An end that is too large to work out is taken as infinite, which only widens the interval.
    fn end(&mut self, op: BinOp, a: &Option<Int>, b: &Option<Int>) -> Option<Int> {
        let value = binary(op, a.as_ref()?, b.as_ref()?, Span::default()).ok()?;
        self.cost += a.as_ref()?.cost() + value.cost();
        Some(value)
    }
}
