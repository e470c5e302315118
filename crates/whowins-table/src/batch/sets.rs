//! Loops over sets, membership, and `min` and `max` of a set. A member may come twice, which changes none of these.

use whowins_analysis::{Interval, clamped};
use whowins_rules::{BinOp, Clause, Cond, Node, Num, Set, UnOp};

use super::functions;
use super::{Builder, Built, LIMIT, Lanes, Op, Reg, Source, Unsupported};

/// What runs for each member.
pub(crate) type Body<'a> = dyn FnMut(&mut Builder, Reg, Lanes) -> Built<()> + 'a;

/// A loop over this many known members or fewer is written out.
const UNROLLED: usize = 8;
/// The range of a condition.
const CONDITION: Interval<i64> = Interval::words(0, 1);

/// The clauses' conditions, if all of them are conditions that cannot fail.
fn sure_tests(clauses: &[Clause]) -> Option<Vec<&Cond>> {
    let mut tests = Vec::new();
    for clause in clauses {
        match clause {
            Clause::If(test) if !Node::Cond(test).can_fail() => tests.push(test),
            _ => return None,
        }
    }
    Some(tests)
}

impl Builder {
    /// Builds `body` with a value for a loop's variable. A `let` can bring a loop into its own body.
    fn bound<T>(&mut self, slot: usize, value: Reg, body: impl FnOnce(&mut Builder) -> T) -> T {
        let outer = self.locals.insert(slot, value);
        let built = body(self);
        self.locals.extend(outer.map(|outer| (slot, outer)));
        built
    }

    /// Runs `body` for each binding that the clauses allow.
    pub fn clauses(
        &mut self,
        clauses: &[Clause],
        lanes: Lanes,
        body: &mut dyn FnMut(&mut Builder, Lanes) -> Built<()>,
    ) -> Built<()> {
        match clauses.split_first() {
            _ if self.is_dead(lanes) => Ok(()),
            None => body(self, lanes),
            Some((Clause::Each(..), _)) => Err(Unsupported),
            Some((Clause::If(test), rest)) => {
                let test = self.cond(test, lanes)?;
                let lanes = self.only(lanes, test);
                self.clauses(rest, lanes, body)
            }
            Some((Clause::For(slot, set), rest)) => self.each(set, None, lanes, &mut |this, member, lanes| {
                this.bound(*slot, member, |this| this.clauses(rest, lanes, body))
            }),
        }
    }

    fn capped(&mut self, value: Reg, cap: Option<Reg>) -> Reg {
        cap.map_or(value, |cap| self.saturating(BinOp::Min, value, cap))
    }

    fn one(&mut self, member: Reg, cap: Option<Reg>, lanes: Lanes, body: &mut Body) -> Built<()> {
        let fits = self.at_most(member, cap.unwrap_or(member));
        let lanes = if cap.is_some() { self.only(lanes, fits) } else { lanes };
        if self.is_dead(lanes) { Ok(()) } else { body(self, member, lanes) }
    }

    fn each_between(&mut self, low: Reg, high: Reg, cap: Option<Reg>, lanes: Lanes, body: &mut Body) -> Built<()> {
        let high = self.capped(high, cap);
        let low = self.import(low, lanes.frame);
        let high = self.import(high, lanes.frame);
        let members = Interval::words(self.range(low).low, self.range(high).high);
        self.unfold(Source::Range(low, high), members, lanes, body)
    }

    /// Walks the members of an ascending sequence up to `cap`.
    fn each_listed(
        &mut self,
        members: impl Iterator<Item = i64>,
        cap: Option<Reg>,
        lanes: Lanes,
        body: &mut Body,
    ) -> Built<()> {
        let cap = cap.unwrap_or_else(|| self.constant(LIMIT));
        let list = self.tables.list(members, self.range(cap).high)?;
        match list[..] {
            [.., LIMIT] => Err(Unsupported),
            [first, .., last] if list.len() > UNROLLED => {
                let source = Source::List(list, self.import(cap, lanes.frame));
                self.unfold(source, Interval::words(first, last), lanes, body)
            }
            _ => list.into_iter().try_for_each(|member| {
                let member = self.constant(member);
                self.one(member, Some(cap), lanes, body)
            }),
        }
    }

    /// Runs `body` for each member up to `cap`.
    fn each(&mut self, set: &Set, cap: Option<Reg>, lanes: Lanes, body: &mut Body) -> Built<()> {
        self.visit()?;
        let top = cap.map(|cap| self.range(cap).high).ok_or(Unsupported);
        match set {
            Set::Param(_) | Set::Of(_) => Err(Unsupported),
            Set::Let(named) => self.each(&named.body, cap, lanes, body),
            Set::Const(known) => match self.tables.runs(known)?[..] {
                [Interval { low, high }]
                    if high - low >= UNROLLED as i64 && low > -LIMIT && (high < LIMIT || cap.is_some()) =>
                {
                    let low = self.constant(low);
                    let high = self.constant(high);
                    self.each_between(low, high, cap, lanes, body)
                }
                ref runs => self.each_listed(runs.iter().flat_map(|run| run.low..=run.high), cap, lanes, body),
            },
            Set::Range(low, high) => {
                let low = self.num(low, lanes)?;
                let high = self.num(high, lanes)?;
                self.each_between(low, high, cap, lanes, body)
            }
            Set::List(items) => items.iter().try_for_each(|(low, high)| {
                let low = self.num(low, lanes)?;
                match high.as_ref().map(|high| self.num(high, lanes)).transpose()? {
                    Some(high) => self.each_between(low, high, cap, lanes, body),
                    None => self.one(low, cap, lanes, body),
                }
            }),
            Set::Comprehension(item, clauses) => self.clauses(clauses, lanes, &mut |this, lanes| {
                let member = this.num(item, lanes)?;
                this.one(member, cap, lanes, body)
            }),
            Set::Divisors(of, _) => {
                let of = self.num(of, lanes)?;
                let top = self.range(of).high;
                let of = self.import(of, lanes.frame);
                let source = Source::Divisors(of, self.tables.least_factors(top)?);
                self.unfold(source, Interval::words(1, top), lanes, &mut |this, member, lanes| {
                    this.one(member, cap, lanes, body)
                })
            }
            Set::Digits(of, base, _) => {
                let of = self.natural(of, 0, lanes)?;
                let base = self.natural(base, 2, lanes)?;
                let range = Interval::words(0, self.range(base).high - 1);
                self.unfold(Source::Digits(of, base), range, lanes, &mut |this, member, lanes| {
                    this.one(member, cap, lanes, body)
                })
            }
            Set::Squares => {
                self.each_listed((1..=1 << 31).map(|root| root * root), Some(cap.ok_or(Unsupported)?), lanes, body)
            }
            Set::Fibonacci => self.each_listed(functions::fibonacci(), Some(cap.ok_or(Unsupported)?), lanes, body),
            Set::Primes(_) => {
                let factors = self.tables.least_factors(top?)?;
                self.each_listed((2..factors.len()).filter(|&n| factors[n] == 0).map(|n| n as i64), cap, lanes, body)
            }
            Set::Powers(base, _) => {
                let base = self.natural(base, 2, lanes)?;
                let cap = self.import(cap.ok_or(Unsupported)?, lanes.frame);
                self.unfold(Source::Powers(base, cap), Interval::words(1, top?), lanes, body)
            }
            Set::Upto(inner, bound) => {
                let bound = self.num(bound, lanes)?;
                let cap = self.capped(bound, cap);
                self.each(inner, Some(cap), lanes, body)
            }
            Set::If(test, yes, no) => {
                let test = self.cond(test, lanes)?;
                let holding = self.only(lanes, test);
                let failing = self.except(lanes, test);
                self.each(yes, cap, holding, body)?;
                self.each(no, cap, failing, body)
            }
        }
    }

    /// A number of this frame that must be at least `least`.
    fn natural(&mut self, num: &Num, least: i64, lanes: Lanes) -> Built<Reg> {
        let value = self.num(num, lanes)?;
        let value = self.at_least(value, least, lanes);
        Ok(self.import(value, lanes.frame))
    }

    /// The members as the bits of a word: for digits in a small base, and those of them that pass a fixed test.
    fn bit_set(&mut self, set: &Set, lanes: Lanes) -> Built<Option<Reg>> {
        match set.plain() {
            Set::Digits(of, base, _) if let Some(base @ 2..=60) = base.constant().map(clamped) => {
                let of = self.natural(of, 0, lanes)?;
                if let Some(&known) = self.digit_sets.get(&(of, base)) {
                    return Ok(Some(known));
                }
                let bits = self.call(functions::digit_set(base), of, Interval::words(1, (1 << base) - 1));
                self.digit_sets.insert((of, base), bits);
                Ok(Some(bits))
            }
            Set::Comprehension(Num::Local(item), clauses)
                if let [Clause::For(slot, inner), guards @ ..] = &clauses[..]
                    && slot == item
                    && let Some(tests) = sure_tests(guards) =>
            {
                let Some(bits) = self.bit_set(inner, lanes)? else { return Ok(None) };
                let mut kept = self.constant(0);
                for member in 0..i64::from(64 - self.range(bits).high.leading_zeros()) {
                    let value = self.constant(member);
                    let mut passes = self.constant(1);
                    for test in &tests {
                        let test = self.bound(*slot, value, |this| this.cond(test, lanes))?;
                        passes = self.and(passes, test);
                    }
                    let bit = self.by_constant(BinOp::Shl, passes, member);
                    kept = self.saturating(BinOp::Or, kept, bit);
                }
                Ok(Some(self.and(bits, kept)))
            }
            _ => Ok(None),
        }
    }

    /// The least or the greatest of `item` over the members, clamped to its range, and whether there is a member.
    fn fold(
        &mut self,
        set: &Set,
        least: bool,
        lanes: Lanes,
        item: &dyn Fn(&mut Builder, Reg) -> Reg,
    ) -> Built<(Reg, Reg)> {
        let (op, none) = if least { (BinOp::Min, LIMIT) } else { (BinOp::Max, -LIMIT) };
        // Members that are written out are folded in this frame, and those of a loop from its own.
        let mut near = self.constant(none);
        let mut far = None;
        let mut worst = -none;
        self.each(set, None, lanes, &mut |this, member, inner| {
            let value = item(this, member);
            worst = if least { worst.max(this.range(value).high) } else { worst.min(this.range(value).low) };
            let value = this.select_or(inner.live, value, none);
            if inner.frame == lanes.frame {
                near = this.saturating(op, near, value);
            } else {
                let total = *far.get_or_insert_with(|| this.total(lanes.frame, none));
                this.fold_into(total, value, least, inner.frame);
            }
            Ok(())
        })?;
        let total = far.map_or(near, |far| self.saturating(op, near, far));
        let is_empty = self.within(total, none, none);
        Ok((self.by_constant(op, total, if worst == -none { 0 } else { worst }), self.not(is_empty)))
    }

    /// `min` or `max` of a set.
    pub(super) fn extreme(&mut self, set: &Set, least: bool, lanes: Lanes) -> Built<Reg> {
        if let Some(bits) = self.bit_set(set, lanes)? {
            let bits = self.at_least(bits, 1, lanes);
            let highest = i64::from(self.range(bits).high.ilog2());
            return Ok(self.apply(
                if least { Op::LowBit } else { Op::HighBit },
                [bits; 3],
                Interval::words(0, highest),
            ));
        }
        if let Set::Upto(inner, cap) = set.plain()
            && *inner.plain() == Set::Squares
            && !least
        {
            let cap = self.natural(cap, 1, lanes)?;
            let root = self.unary(UnOp::Isqrt, cap, lanes);
            return Ok(self.saturating(BinOp::Mul, root, root));
        }
        let (value, exists) = self.fold(set, least, lanes, &|_, member| member)?;
        self.require(exists, lanes);
        Ok(value)
    }

    /// Whether `value` lies in one of some ascending runs.
    fn is_in_runs(&mut self, value: Reg, runs: Vec<Interval<i64>>) -> Reg {
        if runs.len() > UNROLLED {
            let holds = move |value| {
                let nearest = runs.get(runs.partition_point(|run| run.high < value));
                nearest.is_some_and(|run| run.low <= value)
            };
            return self.call(functions::test(holds), value, CONDITION);
        }
        let mut any = self.constant(0);
        for run in runs {
            let inside = self.within(value, run.low, run.high);
            any = self.saturating(BinOp::Or, any, inside);
        }
        any
    }

    /// Whether `value` is in an ascending sequence that grows quickly.
    fn is_among(&mut self, value: Reg, members: impl Iterator<Item = i64>) -> Reg {
        let words = members.take_while(|&member| member < LIMIT);
        self.is_in_runs(value, words.map(|member| Interval::words(member, member)).collect())
    }

    pub(super) fn member(&mut self, value: Reg, set: &Set, lanes: Lanes) -> Built<Reg> {
        self.visit()?;
        Ok(match set.plain() {
            Set::Const(known) => {
                let runs = self.tables.runs(known)?;
                self.is_in_runs(value, runs)
            }
            Set::Fibonacci => self.is_among(value, functions::fibonacci()),
            Set::Powers(base, _) if let Some(base @ 2..LIMIT) = base.constant().map(clamped) => {
                self.is_among(value, functions::powers(base))
            }
            Set::Powers(base, _) => {
                let base = self.natural(base, 2, lanes)?;
                let cap = self.import(value, lanes.frame);
                let total = self.total(lanes.frame, 0);
                let members = Interval::words(1, self.range(cap).high);
                self.unfold(Source::Powers(base, cap), members, lanes, &mut |this, member, inner| {
                    let equal = this.equal(member, value);
                    this.fold_into(total, equal, false, inner.frame);
                    Ok(())
                })?;
                total
            }
            Set::Range(low, high) => {
                let low = self.num(low, lanes)?;
                let high = self.num(high, lanes)?;
                let above = self.at_most(low, value);
                let below = self.at_most(value, high);
                self.and(above, below)
            }
            Set::Upto(inner, cap) => {
                let cap = self.num(cap, lanes)?;
                let below = self.at_most(value, cap);
                let inside = self.member(value, inner, lanes)?;
                self.and(below, inside)
            }
            Set::If(test, yes, no) => self.choice(test, lanes, &mut |this, holds, lanes| {
                this.member(value, if holds { yes } else { no }, lanes)
            })?,
            Set::Divisors(of, _) => {
                let of = self.num(of, lanes)?;
                let is_positive = self.within(value, 1, LIMIT);
                let value = self.by_constant(BinOp::Max, value, 1);
                let rest = self.saturating(BinOp::Mod, of, value);
                let divides = self.within(rest, 0, 0);
                let has_divisors = self.within(of, 1, LIMIT);
                let both = self.and(is_positive, has_divisors);
                self.and(both, divides)
            }
            Set::Squares => {
                let at_least_one = self.by_constant(BinOp::Max, value, 1);
                let root = self.unary(UnOp::Isqrt, at_least_one, lanes);
                let square = self.saturating(BinOp::Mul, root, root);
                self.equal(square, value)
            }
            Set::Primes(_) => {
                let factors = self.tables.least_factors(self.range(value).high)?;
                let is_prime = move |value| value > 1 && factors.get(value as usize) == Some(&0);
                self.call(functions::test(is_prime), value, CONDITION)
            }
            _ => match self.bit_set(set, lanes)? {
                Some(bits) => {
                    let is_small = self.within(value, 0, 62);
                    let place = self.by_constant(BinOp::And, value, 63);
                    let shifted = self.saturating(BinOp::Shr, bits, place);
                    self.saturating(BinOp::And, shifted, is_small)
                }
                None => {
                    let (any_equal, exists) =
                        self.fold(set, false, lanes, &|this, member| this.equal(member, value))?;
                    self.and(any_equal, exists)
                }
            },
        })
    }
}
