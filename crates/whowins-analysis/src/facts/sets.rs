//! Facts about sets: where their members lie, and how many there are.

use whowins_rules::{BinOp, Clause, CmpOp, Num, Set};

use super::{Facts, SetParam};
use crate::{Bound, End, Extent, Interval};

impl Facts {
    /// What `set` is, behind `let`s and params that are not read.
    pub fn resolve(&self, set: &Set) -> Set {
        match set.plain() {
            Set::Param(index) if let SetParam::Defined(value) = &self.sets[*index] => self.resolve(value),
            other => other.clone(),
        }
    }

    /// Steps past a clause.
    pub fn enter(&mut self, clause: &Clause) {
        match clause {
            Clause::If(test) => self.assume(test, true),
            Clause::Each(pattern, members) => {
                let members = self.extent(members);
                self.is_impossible |= members.length().bound.range.at_most(0);
                self.forget(|part| matches!(part, Num::Local(slot) if clause.slots().contains(slot)));
                self.learn_pattern(pattern, members.member());
            }
            Clause::For(slot, set) => {
                // A `let` that is walked twice binds the same slot twice.
                self.forget(|part| *part == Num::Local(*slot));
                self.include(&Num::Local(*slot), set);
            }
        }
    }

    /// These facts, inside all the clauses.
    #[must_use]
    pub fn after(&self, clauses: &[Clause]) -> Facts {
        let mut facts = self.clone();
        clauses.iter().for_each(|clause| facts.enter(clause));
        facts
    }

    /// Learns that `member` is in `set`.
    pub fn include(&mut self, member: &Num, set: &Set) {
        let range = self.members(set);
        self.confine(member.plain(), &range);
        if let End::At(low) = range.low {
            self.compare(member, CmpOp::Ge, &low.into());
        }
        if let End::At(high) = range.high {
            self.compare(member, CmpOp::Le, &high.into());
        }
        match self.resolve(set) {
            Set::Range(low, high) => {
                self.compare(member, CmpOp::Ge, &low);
                self.compare(member, CmpOp::Le, &high);
            }
            Set::Upto(inner, cap) => {
                self.include(member, &inner);
                self.compare(member, CmpOp::Le, &cap);
            }
            Set::Divisors(of, _) => self.compare(member, CmpOp::Le, &of),
            Set::Of(data) if let Extent::Number(Bound { cap: Some(cap), .. }) = self.extent_within(&data).member() => {
                self.compare(member, CmpOp::Le, &cap);
            }
            Set::Digits(of, ..) if self.range(&of).at_least(0) => self.compare(member, CmpOp::Le, &of),
            _ => {}
        }
    }

    /// A range that holds all the members of `set`.
    pub fn members(&self, set: &Set) -> Interval {
        if !self.afford(20) {
            return Interval::ALL;
        }
        let between = |low: &Num, high: &Num| Interval::new(self.range(low).low, self.range(high).high);
        match self.resolve(set) {
            Set::Const(known) => match (known.min(), known.max()) {
                (Some(least), Some(greatest)) => Interval::new(least.clone(), greatest.clone()),
                _ => Interval::EMPTY,
            },
            Set::Param(index) if let SetParam::Read { members, .. } = &self.sets[index] => members.clone(),
            Set::Range(low, high) => between(&low, &high),
            Set::List(items) => {
                let ranges = items.iter().map(|(low, high)| between(low, high.as_ref().unwrap_or(low)));
                ranges.fold(Interval::EMPTY, |all, range| all.hull(&range))
            }
            Set::Comprehension(item, clauses) if self.afford_deeper(50_000) => self.after(&clauses).range(&item),
            Set::Divisors(of, _) => Interval::new(1, self.range(&of).high),
            Set::Digits(of, base, _) => {
                let greatest_digit = self.range(&base).raised(2).high.plus(&(-1).into());
                Interval::new(0, greatest_digit.min(self.range(&of).raised(0).high))
            }
            Set::Squares | Set::Fibonacci | Set::Powers(..) => Interval::new(1, End::Above),
            Set::Primes(_) => Interval::new(2, End::Above),
            Set::Upto(inner, cap) => self.members(&inner).meet(&Interval::new(End::Below, self.range(&cap).high)),
            Set::If(test, yes, no) => {
                let where_holds = self.given(&test, true).members(&yes);
                let where_fails = self.given(&test, false).members(&no);
                where_holds.hull(&where_fails)
            }
            Set::Of(data) => self.extent_within(&data).member().range(),
            _ => Interval::ALL,
        }
    }

    /// The range of `max(set)` or of `min(set)`.
    pub(super) fn extreme(&self, set: &Set, op: BinOp) -> Interval {
        // Working out the members may ask for this very range again.
        let mut plain = self.clone();
        plain.forget(|part| matches!(part, Num::Least(..) | Num::Greatest(..)));
        let range = plain.members(set);
        match self.resolve(set) {
            Set::Digits(of, ..) if op == BinOp::Max && plain.range(&of).at_least(1) => range.raised(1),
            _ if self.ignores_failures => range,
            _ => range.hull(&Interval::new(0, 0)),
        }
    }

    /// No fewer than the rounds of a loop over `set` up to `cap`, in which a member may come twice.
    pub fn rounds(&self, set: &Set, cap: &End) -> f64 {
        let range = self.members(set).meet(&Interval::new(End::Below, cap.clone()));
        let top = range.high.to_f64().max(1.0);
        let span = |low: &Num, high: &Num| {
            let distance = self.range(&high.clone().op(BinOp::Sub, low.clone()));
            (distance.high.to_f64() + 1.0).min(range.size()).max(0.0)
        };
        match self.resolve(set) {
            Set::Const(known) => End::At(known.count()).to_f64().min(range.size()),
            Set::Param(index) if let SetParam::Read { most, .. } = &self.sets[index] => *most,
            Set::Range(low, high) => span(&low, &high),
            Set::List(items) => items.iter().map(|(low, high)| high.as_ref().map_or(1.0, |high| span(low, high))).sum(),
            Set::Comprehension(_, clauses) => self.bindings(&clauses),
            // Each bound on the number of divisors holds for all n.
            Set::Divisors(of, _) => {
                let n = self.range(&of).high.to_f64().max(1.0);
                (2.0 * n.sqrt()).min(3.6 * n.cbrt()).min(8.5 * n.powf(0.25)).min(top)
            }
            Set::Digits(of, ..) => self.range(&of).high.to_f64().max(1.0).log2() + 2.0,
            Set::Squares => top.sqrt() + 1.0,
            Set::Primes(_) => 1.3 * top / top.max(2.0).ln() + 1.0,
            Set::Fibonacci | Set::Powers(..) => 1.5 * top.log2() + 2.0,
            Set::Upto(inner, _) => self.rounds(&inner, &range.high),
            Set::If(_, yes, no) => self.rounds(&yes, cap).max(self.rounds(&no, cap)),
            Set::Of(data) => self.extent_within(&data).length().most(),
            _ => f64::INFINITY,
        }
    }

    /// No fewer than the times that the body of `clauses` runs.
    pub fn bindings(&self, clauses: &[Clause]) -> f64 {
        let mut facts = self.clone();
        let mut total = 1.0;
        for clause in clauses {
            total *= match clause {
                Clause::For(_, set) => facts.rounds(set, &End::Above).ceil().max(1.0),
                Clause::Each(_, members) => facts.extent(members).length().most().max(1.0),
                Clause::If(_) => 1.0,
            };
            facts.enter(clause);
        }
        total
    }
}
