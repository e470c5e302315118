//! What the facts say about an expression: its range, and how it compares.

use whowins_rules::{BinOp, CmpOp, Linear, Num};

use super::Facts;
use crate::Interval;
use crate::linear::{Algebra, slack};

/// How many inequalities are combined for a range, and at most for a comparison.
const RANGE_DEPTH: u32 = 2;
const COMPARISON_DEPTH: u32 = 3;

/// How the ranges of an expression's operands are found.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Care {
    IntervalsOnly,
    WithInequalities,
}

impl Facts {
    /// Holds all the values that `num` can have here.
    pub fn range(&self, num: &Num) -> Interval {
        if self.is_impossible {
            return Interval::EMPTY;
        }
        if !self.afford_deeper(10) {
            return self.rough_range(num);
        }
        let range = self.range_by_operands(num, Care::WithInequalities);
        let form = Linear::of(num);
        let is_atom = matches!(&form.terms[..], [(atom, _)] if atom == num.plain());
        if is_atom {
            return range;
        }
        range.meet(&Interval::new(self.lower_bound(&form, RANGE_DEPTH), self.upper_bound(&form, RANGE_DEPTH)))
    }

    /// Whether `a OP b` is sure to hold here.
    pub fn proves(&self, a: &Num, op: CmpOp, b: &Num) -> bool {
        let Some(slack) = slack(a, op, b) else {
            return match op {
                CmpOp::Eq => self.proves(a, CmpOp::Ge, b) && self.proves(a, CmpOp::Le, b),
                _ => self.proves(a, CmpOp::Gt, b) || self.proves(a, CmpOp::Lt, b),
            };
        };
        let excess = self.range(a).binary(BinOp::Sub, &self.range(b));
        let worst_excess = if matches!(op, CmpOp::Ge | CmpOp::Gt) { &excess.low } else { &excess.high };
        op.holds(worst_excess, &0.into())
            || (1..=COMPARISON_DEPTH).any(|depth| self.lower_bound(&slack, depth) >= 0.into())
    }

    /// A range by interval arithmetic alone.
    pub(super) fn rough_range(&self, num: &Num) -> Interval {
        self.range_by_operands(num, Care::IntervalsOnly)
    }

    pub(super) fn rough_form_range(&self, form: &Linear) -> Interval {
        form.range(|atom| self.rough_range(atom))
    }

    fn range_by_operands(&self, num: &Num, care: Care) -> Interval {
        let num = num.plain();
        if let Num::Const(value) = num {
            return Interval::point(value);
        }
        if !self.afford(20 + self.known.len()) {
            return Interval::ALL;
        }
        let of = |operand: &Num| match care {
            Care::IntervalsOnly => self.rough_range(operand),
            Care::WithInequalities => self.range(operand),
        };
        let range = match num {
            Num::Unary(op, a, _) => of(a).unary(*op),
            Num::Binary(op, a, b, _) => of(a).binary(*op, &of(b)),
            Num::If(test, yes, no) if care == Care::WithInequalities => {
                let where_holds = self.given(test, true).range(yes);
                let where_fails = self.given(test, false).range(no);
                where_holds.hull(&where_fails)
            }
            Num::If(_, yes, no) => of(yes).hull(&of(no)),
            Num::Least(set, _) => self.extreme(set, BinOp::Min),
            Num::Greatest(set, _) => self.extreme(set, BinOp::Max),
            // What is known of it was once met with its extent.
            Num::Of(data) if self.known.iter().all(|(atom, _)| atom != num) => self.extent_within(data).range(),
            _ => Interval::ALL,
        };
        // Long ends take longer.
        let words = range.magnitude().finite().map_or(0, |most| most.bits() / 64) as usize;
        self.afford(words * words / 8);
        match self.known.iter().find(|(atom, _)| atom == num) {
            Some((_, known)) => range.meet(known),
            None => range,
        }
    }
}
