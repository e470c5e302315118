//! Adding to the facts. An inequality is kept as it is, and also narrows the interval of each of its atoms.

use whowins_rules::{BinOp, CmpOp, Cond, Linear, Num};

use super::Facts;
use crate::linear::{Algebra, slack};
use crate::{Cuboid, End, Interval};

impl Facts {
    /// These facts, and that `cond` holds or fails.
    #[must_use]
    pub fn given(&self, cond: &Cond, holds: bool) -> Facts {
        let mut facts = self.clone();
        if self.afford(self.size()) {
            facts.assume(cond, holds);
        }
        facts
    }

    /// These facts, at a position in `cuboid`.
    #[must_use]
    pub fn inside(&self, cuboid: &Cuboid) -> Facts {
        let mut facts = self.clone();
        for (axis, side) in cuboid.iter().enumerate() {
            facts.confine(&Num::Var(axis), side);
        }
        facts
    }

    /// Learns that `cond` holds or fails.
    pub fn assume(&mut self, cond: &Cond, holds: bool) {
        match (cond.plain(), holds) {
            (Cond::Const(value), _) => self.is_impossible |= *value != holds,
            (Cond::Not(inner), _) => self.assume(inner, !holds),
            (Cond::And(items), true) | (Cond::Or(items), false) => {
                items.iter().for_each(|item| self.assume(item, holds));
            }
            (Cond::And(items), false) | (Cond::Or(items), true) => {
                let cases = items.iter().map(|item| self.given(item, holds)).collect();
                self.assume_one_of(cases);
            }
            (Cond::Compare(op, a, b), true) => self.compare(a, *op, b),
            (Cond::Compare(op, a, b), false) => self.compare(a, op.negated(), b),
            (Cond::In(member, set), true) => self.include(member, set),
            (Cond::In(..), false) | (Cond::If(..) | Cond::Let(_) | Cond::Of(_), _) => {}
        }
    }

    /// Keeps what all the possible cases agree on.
    fn assume_one_of(&mut self, mut cases: Vec<Facts>) {
        cases.retain(|case| !case.is_impossible);
        match &cases[..] {
            [] => self.is_impossible = true,
            [only] => *self = only.clone(),
            [first, ..] => {
                for (atom, _) in &first.known {
                    let in_any_case = cases.iter().fold(Interval::EMPTY, |all, case| all.hull(&case.rough_range(atom)));
                    self.confine(atom, &in_any_case);
                }
            }
        }
    }

    /// Learns that `a OP b`.
    pub fn compare(&mut self, a: &Num, op: CmpOp, b: &Num) {
        if let Some(slack) = slack(a, op, b) {
            self.assume_natural(slack);
        } else if op == CmpOp::Eq {
            self.compare(a, CmpOp::Ge, b);
            self.compare(a, CmpOp::Le, b);
        } else if self.proves(a, CmpOp::Ge, b) {
            self.compare(a, CmpOp::Gt, b);
        } else if self.proves(a, CmpOp::Le, b) {
            self.compare(a, CmpOp::Lt, b);
        }
    }

    /// Learns that `form >= 0`.
    fn assume_natural(&mut self, form: Linear) {
        self.is_impossible |= self.upper_bound(&form, 2) < 0.into();
        if self.is_impossible {
            return;
        }
        for (atom, _) in &form.terms {
            self.confine(atom, &self.range(atom));
        }
        self.narrow_atoms(&form);
        for earlier in self.inequalities.clone() {
            self.narrow_atoms(&earlier);
        }
        if form.terms.len() > 1 && !self.inequalities.contains(&form) {
            self.inequalities.push(form);
        }
    }

    /// Narrows each atom of `form >= 0` by the ranges of the others.
    fn narrow_atoms(&mut self, form: &Linear) {
        for (atom, coefficient) in &form.terms {
            if !self.afford(4 * form.terms.len()) {
                return;
            }
            let others = self.rough_form_range(&form.omit(atom));
            let room = others.high.floor_div(&coefficient.abs().into());
            let range = if coefficient.is_negative() {
                Interval::new(End::Below, room)
            } else {
                Interval::new(room.negated(), End::Above)
            };
            self.confine(atom, &range);
        }
    }

    /// Learns that `atom` lies in `range`.
    pub fn confine(&mut self, atom: &Num, range: &Interval) {
        let range = self.rough_range(atom).meet(range);
        if self.is_exhausted() {
            return;
        }
        self.is_impossible |= range.is_empty();
        self.known.retain(|(other, _)| other != atom);
        self.known.push((atom.clone(), range.clone()));
        let Num::Binary(op, a, b, _) = atom else { return };
        let from_low = Interval::new(range.low, End::Above);
        let to_high = Interval::new(End::Below, range.high);
        for (operand, other) in [(a, b), (b, a)] {
            match op {
                BinOp::Min => self.confine(operand.plain(), &from_low),
                BinOp::Max => self.confine(operand.plain(), &to_high),
                BinOp::Mul if self.rough_range(other).at_least(1) && !to_high.at_most(-1) => {
                    self.confine(operand.plain(), &to_high);
                }
                _ => {}
            }
        }
    }
}
