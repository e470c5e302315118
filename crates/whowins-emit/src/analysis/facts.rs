//! What is known at one place in a program.

use std::cell::Cell;
use std::rc::Rc;

use whowins_rules::{BinOp, CmpOp, Cond, Int, Linear, Node, Num, Set};

use super::{End, Interval};

/// The reasoning that one program may use. Past it only intervals are left, which are weaker but as sound.
const FUEL: u64 = 3_000_000;

/// What is known about a param that is a set.
#[derive(Clone, Debug)]
pub(crate) enum SetParam {
    /// It is not read, and has this value.
    Defined(Set),
    /// It is read: the range of its members, and how many there may be.
    Read(Interval, f64),
}

/// Ranges of expressions, and linear inequalities between them.
#[derive(Clone)]
pub(crate) struct Facts {
    /// By param; `None` for a number.
    pub(crate) sets: Rc<Vec<Option<SetParam>>>,
    /// Whether only places matter where the rules do not fail.
    pub(crate) strict: bool,
    /// Ranges of atoms in the sense of [`Linear`].
    known: Vec<(Num, Interval)>,
    /// Each is at least 0.
    pub(super) relations: Vec<Linear>,
    impossible: bool,
    fuel: Rc<Cell<u64>>,
}

pub(super) fn difference(a: &Num, b: &Num) -> Linear {
    Linear::of(a).plus(&Linear::of(b), &Int::from(-1))
}

pub(super) fn scaled(form: &Linear, factor: &Int) -> Linear {
    Linear::default().plus(form, factor)
}

impl Facts {
    pub(crate) fn new() -> Facts {
        let known = Vec::new();
        let relations = Vec::new();
        let fuel = Rc::new(Cell::new(FUEL));
        Facts { sets: Rc::default(), strict: false, known, relations, impossible: false, fuel }
    }

    /// Whether the facts contradict one another, so that this place is never reached.
    pub(crate) fn is_impossible(&self) -> bool {
        self.impossible
    }

    /// Pays for a step of reasoning, if any fuel is left.
    pub(super) fn burn(&self, amount: u64) -> bool {
        self.fuel.replace(self.fuel.get().saturating_sub(amount)) > 0
    }

    /// Drops all that mentions a part for which `stale` holds.
    pub(crate) fn forget(&mut self, stale: impl Fn(&Num) -> bool) {
        let fresh = |atom: &Num| !Node::Num(atom).walk().any(|node| matches!(node, Node::Num(part) if stale(part)));
        self.known.retain(|entry| fresh(&entry.0));
        self.relations.retain(|form| form.terms.iter().all(|term| fresh(&term.0)));
    }

    /// Learns that `atom` lies in `range`.
    pub(crate) fn confine(&mut self, atom: &Num, range: &Interval) {
        let range = self.rough(atom).meet(range);
        self.impossible |= range.is_empty();
        self.known.retain(|entry| entry.0 != *atom);
        self.known.push((atom.clone(), range.clone()));
        let from = Interval::new(range.low, End::Above);
        let to = Interval::new(End::Below, range.high);
        let Num::Binary(op, a, b, _) = atom else { return };
        for (side, other) in [(a, b), (b, a)] {
            match op {
                BinOp::Min => self.confine(side.plain(), &from),
                BinOp::Max => self.confine(side.plain(), &to),
                BinOp::Mul if self.rough(other).at_least(1) && !to.at_most(-1) => self.confine(side.plain(), &to),
                _ => {}
            }
        }
    }

    fn by_parts(&self, num: &Num, part: impl Fn(&Facts, &Num) -> Interval, deep: bool) -> Interval {
        let num = num.plain();
        let range = match num {
            Num::Const(value) => return Interval::point(value),
            Num::Unary(op, a, _) => part(self, a).unary(*op),
            Num::Binary(op, a, b, _) => part(self, a).binary(*op, &part(self, b)),
            Num::If(test, yes, no) if deep => {
                part(&self.given(test, true), yes).hull(&part(&self.given(test, false), no))
            }
            Num::If(_, yes, no) => part(self, yes).hull(&part(self, no)),
            Num::Least(set, _) | Num::Greatest(set, _) => self.extreme(set, matches!(num, Num::Greatest(..))),
            _ => Interval::ALL,
        };
        self.known.iter().find(|entry| entry.0 == *num).map_or(range.clone(), |entry| range.meet(&entry.1))
    }

    /// A range from intervals alone.
    pub(super) fn rough(&self, num: &Num) -> Interval {
        self.by_parts(num, Facts::rough, false)
    }

    pub(super) fn rough_form(&self, form: &Linear) -> Interval {
        let term = |(atom, by): &(Num, Int)| self.rough(atom).binary(BinOp::Mul, &Interval::point(by));
        form.terms.iter().fold(Interval::point(&form.constant), |total, next| total.binary(BinOp::Add, &term(next)))
    }

    /// All the values that `num` can have here.
    pub(crate) fn range(&self, num: &Num) -> Interval {
        if self.impossible {
            return Interval::EMPTY;
        }
        if !self.burn(1) {
            return self.rough(num);
        }
        let range = self.by_parts(num, Facts::range, true);
        let form = Linear::of(num);
        if form.terms.len() == 1 && form.terms[0].0 == *num.plain() {
            return range;
        }
        range.meet(&Interval::new(self.least(&form, 2), self.least(&scaled(&form, &Int::from(-1)), 2).negated()))
    }

    /// Whether `a OP b` is sure to hold here.
    pub(crate) fn proves(&self, a: &Num, op: CmpOp, b: &Num) -> bool {
        let exceeds = |a: &Num, b: &Num, by: i64| {
            self.range(a).binary(BinOp::Sub, &self.range(b)).at_least(by)
                || (1..=3).any(|depth| self.least(&difference(a, b), depth) >= by.into())
        };
        match op {
            CmpOp::Ge => exceeds(a, b, 0),
            CmpOp::Gt => exceeds(a, b, 1),
            CmpOp::Le => exceeds(b, a, 0),
            CmpOp::Lt => exceeds(b, a, 1),
            CmpOp::Eq => exceeds(a, b, 0) && exceeds(b, a, 0),
            CmpOp::Ne => exceeds(a, b, 1) || exceeds(b, a, 1),
        }
    }

    /// These facts, and that `cond` has the value `truth`.
    #[must_use]
    pub(crate) fn given(&self, cond: &Cond, truth: bool) -> Facts {
        let mut facts = self.clone();
        facts.assume(cond, truth);
        facts
    }

    pub(crate) fn assume(&mut self, cond: &Cond, truth: bool) {
        match cond.plain() {
            Cond::Const(value) => self.impossible |= *value != truth,
            Cond::Not(inner) => self.assume(inner, !truth),
            Cond::And(items) | Cond::Or(items) if matches!(cond.plain(), Cond::And(_)) == truth => {
                items.iter().for_each(|item| self.assume(item, truth));
            }
            Cond::And(items) | Cond::Or(items) => {
                self.either(items.iter().map(|item| self.given(item, truth)).collect())
            }
            Cond::Compare(op, a, b) => self.compare(a, if truth { *op } else { op.negated() }, b),
            Cond::In(member, set) if truth => self.include(member, set),
            _ => {}
        }
    }

    /// Keeps what all the possible cases agree on.
    fn either(&mut self, mut cases: Vec<Facts>) {
        cases.retain(|case| !case.impossible);
        match &cases[..] {
            [] => self.impossible = true,
            [only] => *self = only.clone(),
            [first, ..] => {
                for (atom, _) in &first.known {
                    self.confine(atom, &cases.iter().fold(Interval::EMPTY, |all, case| all.hull(&case.rough(atom))));
                }
            }
        }
    }

    /// Learns that `a OP b`.
    pub(crate) fn compare(&mut self, a: &Num, op: CmpOp, b: &Num) {
        let mut exceeds = |a: &Num, b: &Num, by: i64| {
            let mut form = difference(a, b);
            form.constant = &form.constant - by;
            self.relate(form);
        };
        match op {
            CmpOp::Ge => exceeds(a, b, 0),
            CmpOp::Gt => exceeds(a, b, 1),
            CmpOp::Le => exceeds(b, a, 0),
            CmpOp::Lt => exceeds(b, a, 1),
            CmpOp::Eq => [(a, b), (b, a)].into_iter().for_each(|(a, b)| exceeds(a, b, 0)),
            CmpOp::Ne if self.proves(a, CmpOp::Ge, b) => self.compare(a, CmpOp::Gt, b),
            CmpOp::Ne if self.proves(a, CmpOp::Le, b) => self.compare(a, CmpOp::Lt, b),
            CmpOp::Ne => {}
        }
    }

    /// Learns that `form >= 0`.
    fn relate(&mut self, form: Linear) {
        self.impossible |= self.least(&scaled(&form, &Int::from(-1)), 2) > 0.into();
        if self.impossible {
            return;
        }
        for (atom, _) in &form.terms {
            self.confine(atom, &self.range(atom));
        }
        self.propagate(&form);
        self.relations.clone().iter().for_each(|earlier| self.propagate(earlier));
        if form.terms.len() > 1 && !self.relations.contains(&form) {
            self.relations.push(form);
        }
    }

    /// Narrows each atom of `form >= 0` by the ranges of the others.
    fn propagate(&mut self, form: &Linear) {
        for (index, (atom, by)) in form.terms.iter().enumerate() {
            let mut rest = form.clone();
            rest.terms.remove(index);
            let slack = self.rough_form(&rest).high.over(&by.abs().into());
            let range = if by.is_negative() {
                Interval::new(End::Below, slack)
            } else {
                Interval::new(slack.negated(), End::Above)
            };
            self.confine(atom, &range);
        }
    }
}
