//! Closed forms of some recurrences, under normal play. Each is proved where it is written.

use whowins_budget::Budget;
use whowins_rules::{At, BinOp, Cond, Linear, Num, Set, UnOp};

use super::terms::{Terms, applied};
use super::{Euclid, Halving, RecurrenceLaw, Shape, Share, Wythoff};
use crate::Goal;
use crate::error::Result;
use crate::laws::{Entailment, entails};

/// The bases that are tried for a share.
const BASES: std::ops::RangeInclusive<i64> = 2..=10;

/// What a law says of each position that it is about.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct ClosedForm {
    pub lose: Cond,
    pub grundy: Option<Num>,
}

fn tidy(term: &Num) -> Num {
    Linear::of(term).to_num()
}

impl RecurrenceLaw {
    /// Its closed form, where one is known.
    pub fn closed_form(&self, budget: &Budget) -> Result<Option<ClosedForm>> {
        let form = match &self.claim().shape {
            _ if self.claim().is_misere => None,
            Shape::Share(shape) => self.closed_share(shape, budget)?,
            Shape::Halving(shape) => self.closed_halving(shape, budget)?,
            Shape::Euclid(shape) => Some(self.closed_euclid(shape, budget)?),
            Shape::Wythoff(shape) => closed_wythoff(shape),
            _ => None,
        };
        Ok(form.map(|form| ClosedForm { grundy: form.grundy.filter(|_| self.knows() == Goal::Grundy), ..form }))
    }

    /// Whether `goal` is shown to hold wherever `given` and the premises on the params do.
    pub(super) fn shows(&self, given: Cond, goal: &Cond, budget: &Budget) -> Result<bool> {
        Ok(entails(&[&self.claim().given[..], &[given]].concat(), goal, budget)? == Entailment::Holds)
    }

    /// That the law is about `position`.
    pub(super) fn covers(&self, position: &[Num]) -> Cond {
        let within = self.claim().within.iter().map(|bound| super::terms::holds_at(bound, position));
        Cond::all([self.family().is_legal(position)].into_iter().chain(within))
    }

    fn always(&self, goal: &Cond, budget: &Budget) -> Result<bool> {
        self.shows(self.covers(&Vec::from_iter((0..self.family().width()).map(Num::Var))), goal, budget)
    }

    /// **Theorem.** Let f(n) = m − m // b − 1, or 0 if that is less, for m = n + c. Then G(n) = (b − 1) · u // b, where u
    /// is m without the zeros that end it in base b.
    ///
    /// **Proof.** Where b does not divide m, that is f(n), and f grows or G(n) = 0 = f(n). Elsewhere f does not grow, and
    /// n − f(n) − 1 has the m // b. At n = 0, as f(0) = 0, m is 0 or 1, or m = b = 2: and so u is at most 1.
    fn closed_share(&self, Share { heap, most }: &Share, budget: &Budget) -> Result<Option<ClosedForm>> {
        let width = self.family().width();
        let n = Num::Var(width);
        let f = applied(most, width, &[&n]).least(&n).greatest(0);
        for (base, shift) in BASES.flat_map(|base| (0..=2).map(move |shift| (base, shift))) {
            let m = n.plus(shift);
            if !self.shows(n.ge(0), &f.is(m.minus(m.over(base)).minus(1).greatest(0)), budget)? {
                continue;
            }
            let m = tidy(&heap.plus(shift));
            let zeros = m.clone().op(BinOp::Zeros, base);
            let grundy = match base {
                2 => m.clone().op(BinOp::Shr, zeros.plus(1)),
                _ => Num::from(base - 1).times(m.over(Num::from(base).op(BinOp::Pow, zeros))).over(base),
            };
            let is_zero = if shift == 0 { m.is(0) } else { Cond::Const(false) };
            let lose = Cond::any([is_zero, Cond::In(m, Set::Powers(base.into(), At::default()))]);
            return Ok(Some(ClosedForm { lose, grundy: Some(grundy) }));
        }
        Ok(None)
    }

    /// **Theorem.** Let h(x) = (x + s) // 2 for some coordinates, which are at least s, and keep the others; and let a
    /// position be lost where all, or any, of those u = x − s have one parity. Then G is the lowest place at which the
    /// binary digits of the u pass that test.
    ///
    /// **Proof.** h drops the last digit of each u, and G counts the times that h is applied.
    fn closed_halving(&self, Halving { lost, half }: &Halving, budget: &Budget) -> Result<Option<ClosedForm>> {
        let moving =
            || half.iter().enumerate().map(|(index, half)| (Num::Var(index), half)).filter(|(x, half)| x != *half);
        for shift in [0, 1, -1] {
            let halves = Cond::all(moving().flat_map(|(x, half)| [half.is(x.plus(shift).over(2)), x.ge(shift)]));
            if !self.always(&halves, budget)? {
                continue;
            }
            let words = || moving().map(|(x, _)| tidy(&x.minus(shift)));
            for (digit, needs_all) in [(0, true), (0, false), (1, true), (1, false)] {
                let tests = words().map(|word| word.modulo(2).is(digit));
                let test = if needs_all { Cond::all(tests) } else { Cond::any(tests) };
                let is_same = Cond::If(Box::new(lost.clone()), Box::new(test.clone()), Box::new(test.negated()));
                if self.always(&is_same, budget)? {
                    let op = if needs_all == (digit == 0) { BinOp::Or } else { BinOp::And };
                    let joined = words().reduce(|joined, word| joined.op(op, word));
                    // Adding 1 turns the ones that end a number into zeros.
                    let grundy = joined.map(|joined| tidy(&joined.plus(1 - digit)).op(BinOp::Zeros, 2));
                    return Ok(Some(ClosedForm { lose: lost.clone(), grundy }));
                }
            }
        }
        Ok(None)
    }

    /// **Theorem** (Nivasch). Where no move may leave 0, G(x, y) = ⌊|y/x − x/y|⌋ for positive x and y.
    ///
    /// **Proof.** Write y/x = q + r with 0 < r ≤ 1, so that the exit has g = ⌊1/r − r⌋. Then y/x − x/y rounds down to q
    /// if r(q + r) ≥ 1, and else to q − 1. As 1/r − r is whole only at r = 1, that test is q > g.
    ///
    /// Where a move may leave 0, x = y is won. The other pairs are as before: q ≥ 2 is won, and so is y = 2x; elsewhere
    /// the only move is the same in both games, and leaves two different positive numbers.
    fn closed_euclid(&self, Euclid { pair: [a, b], stays_positive }: &Euclid, budget: &Budget) -> Result<ClosedForm> {
        let is_positive = self.always(&Cond::all([a.ge(1), b.ge(1)]), budget)?;
        let is_over = if is_positive { Cond::Const(false) } else { Cond::any([a.is(0), b.is(0)]) };
        let (spread, product) = (a.times(a).minus(b.times(b)).apply(UnOp::Abs), a.times(b));
        let goes_on = if *stays_positive { Cond::Const(true) } else { a.is(b).negated() };
        let lose = Cond::any([is_over.clone(), Cond::all([goes_on, spread.lt(&product)])]);
        let quotient = spread.over(product);
        let grundy = if is_positive { quotient } else { Num::choice(is_over, 0.into(), quotient) };
        Ok(ClosedForm { lose, grundy: stays_positive.then_some(grundy) })
    }
}

/// **Theorem** (Fraenkel). For s = 1, aₙ = ⌊nα⌋ with α = (2 − t + √(t² + 4)) / 2.
///
/// **Proof.** α is irrational and 1/α + 1/(α + t) = 1, so by Beatty's theorem ⌊nα⌋ and ⌊nα⌋ + tn give each number once.
fn closed_wythoff(Wythoff { pair: [a, b], factor, gap }: &Wythoff) -> Option<ClosedForm> {
    let apart = a.minus(b).apply(UnOp::Abs);
    let is_one = *gap == Num::from(1);
    let n = if is_one { apart.clone() } else { apart.over(gap) };
    let root = |of: Num| of.substitute(&|_| None).times(n.clone().op(BinOp::Pow, 2)).apply(UnOp::Isqrt);
    let smaller = match gap.constant().and_then(|gap| gap.div_mod(&2.into())) {
        Some((half, rest)) if rest.is_zero() => {
            let half = Num::from(half);
            tidy(&root(half.times(&half).plus(1)).plus(Num::from(1).minus(half).times(&n)))
        }
        _ => tidy(&Num::from(2).minus(gap).times(&n).plus(root(gap.times(gap).plus(4)))).over(2),
    };
    let is_whole = if is_one { Cond::Const(true) } else { apart.modulo(gap).is(0) };
    (*factor == Num::from(1)).then(|| ClosedForm { lose: Cond::all([is_whole, a.least(b).is(smaller)]), grundy: None })
}
