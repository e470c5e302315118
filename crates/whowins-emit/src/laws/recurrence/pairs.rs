//! The recurrences on a pair of numbers.

use whowins_analysis::Interval;
use whowins_prove::laws::recurrence::terms::Terms;
use whowins_prove::laws::recurrence::{Euclid, Lines, Wythoff};
use whowins_rules::Num;

use super::{Body, Draft, roughly};
use crate::Fit;
use crate::code::{Block, Term, Type, Var, choice, when};

impl Draft<'_, '_> {
    /// The smaller and the larger number, the code that sets them, and about how often the golden ratio goes into them.
    fn sorted(&mut self, [a, b]: &[Num; 2]) -> Fit<(Var, Var, Block, f64)> {
        let [low, high] = self.variables(["low", "high"]);
        let block = vec![low.be(self.num(&a.least(b))?), high.be(self.num(&a.greatest(b))?)];
        Ok((low, high, block, 1.5 * roughly(&self.top(&a.greatest(b))?).log2()))
    }

    pub(super) fn euclid(&mut self, Euclid { pair, stays_positive }: &Euclid) -> Fit<Body> {
        let (low, high, mut block, depth) = self.sorted(pair)?;
        let [first, next, run, rest] = self.variables(["first", "quotient", "run", "rest"]);
        let quotient = || choice(low.equals(0), 0, (high - i32::from(*stays_positive)) / low);
        let step = [rest.be(high - first * low), high.set(low), low.set(rest), next.set(quotient()), run.set(run + 1)];
        // An end of play is worth 1 under misère play, as much as a quotient of 2 at the least.
        let is_lowered = first.below(if self.is_misere { choice(next.equals(0), 2, next) } else { next.into() });
        block.extend([
            first.be(quotient()),
            when(first.equals(0), [i32::from(self.is_misere).returned()]),
            next.be(first),
            run.be(0),
            next.equals(first).repeat(depth, step),
            (first - choice(is_lowered, run, run + 1) % 2).returned(),
        ]);
        let about = "The first quotient, or one less: the length of its run and the quotient after that decide.";
        Ok(Body { is_number: true, about, block })
    }

    pub(super) fn lines(&mut self, Lines { pair, lost, .. }: &Lines) -> Fit<Body> {
        let (low, high, mut block, depth) = self.sorted(pair)?;
        let [q, rest] = self.variables(["quotient", "rest"]);
        let [if_won, if_lost, before] =
            ["if_won", "if_lost", "before"].map(|name| self.writer.code.variable(name, Type::Bool));
        let top = self.top(&pair[0].greatest(&pair[1]))?;
        let scope = self.with_arguments(&[low, q], &Interval::new(1, top.max(1.into())));
        let step = [
            q.be(high / low),
            before.be(choice(self.writer.cond(&scope, &lost[0])?, if_lost, if_won)),
            if_lost.set(choice(self.writer.cond(&scope, &lost[1])?, if_lost, if_won)),
            if_won.set(before),
            rest.be(high % low),
            high.set(low),
            low.set(rest),
        ];
        block.extend([if_won.be(true), if_lost.be(false), low.above(0).repeat(depth, step), if_lost.returned()]);
        let about = "Goes down Euclid's algorithm, and keeps the answer for both outcomes of the pair that is reached.";
        Ok(Body { is_number: false, about, block })
    }

    pub(super) fn wythoff(&mut self, Wythoff { pair, factor, gap }: &Wythoff) -> Fit<Body> {
        let (low, high, mut block, depth) = self.sorted(pair)?;
        // No place is used beyond the first that is above the smaller number.
        self.top(&pair[0].least(&pair[1]).plus(1).times(factor.times(2).plus(gap)))?;
        let s = self.num(factor)?;
        let s = self.writer.named("s", s, &mut block);
        let t = self.num(gap)?;
        let t = self.writer.named("t", t, &mut block);
        let copies = self.writer.named("copies", s.clone() + t.clone() - 1, &mut block);
        let [place, above, other, rest, shifted, index] =
            self.variables(["place", "above", "other", "rest", "shifted", "index"]);
        let up = [
            other.be(copies.clone() * above + s.clone() * place),
            place.set(above),
            above.set(other),
            index.set(index + 1),
        ];
        let lower = self.writer.code.int("lower");
        let down = [
            shifted.set(shifted + rest / place * above),
            rest.set(rest % place),
            lower.be((above - copies.clone() * place) / s),
            above.set(place),
            place.set(lower),
            index.set(index - 1),
        ];
        block.extend([
            when(low.equals(0), [high.above(0).returned()]),
            place.be(1),
            above.be(copies + 1),
            index.be(1),
            above.at_most(low).repeat(depth, up),
            rest.be(low),
            shifted.be(0),
            rest.above(0).repeat(depth, down),
            (index % 2).equals(1).or(shifted.differs(high)).returned(),
        ]);
        let about =
            "In a numeration like Fibonacci's, a lost pair is a number with an even run of last zeros, and its shift.";
        Ok(Body { is_number: false, about, block })
    }
}
