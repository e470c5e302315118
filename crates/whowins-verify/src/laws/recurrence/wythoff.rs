//! Wythoff's game and its relatives: take any number from one heap, or x ≤ y from both where y < s · x + t.
//!
//! **Theorem.** The lost pairs are (aₙ, bₙ), where aₙ is the least number in no earlier pair and bₙ = s · aₙ + t · n.
//!
//! **Proof.** Each number is in one pair, and between two pairs the takes would have y ≥ s · x + t. Take any other pair
//! x ≤ y. If y is above the partner of x, lower it to that. Else x = aₙ and y < bₙ; with m = ⌊(y − s · x) / t⌋, or 0 if
//! that is negative, there is a move to (aₘ, bₘ).
//!
//! **To compute it**, mark each number from 1 on as an a or a b. Then bₙ = s · x + t · (the a's up to x) for x = aₙ, so
//! the word of marks is kept by the substitution a → aˢ⁺ᵗ⁻¹b, b → aˢ. It therefore starts with each of w₀ = a,
//! w₁ = aˢ⁺ᵗ⁻¹b, wᵢ₊₁ = wᵢˢ⁺ᵗ⁻¹wᵢ₋₁ˢ, and its first x marks are such words, taken greedily. wᵢ ends in a for even i.

use whowins_rules::{Cond, Error, Int, Num};

use super::duties::Duties;
use super::site::{Site, last_where};
use super::terms::{Terms, at};
use super::{Knows, Theory};

/// Takes from one heap, or nearly equal takes from both.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wythoff {
    /// The two heaps, over the position.
    pub pair: [Num; 2],
    /// s ≥ 1, which no move changes.
    pub factor: Num,
    /// t ≥ 1, which no move changes.
    pub gap: Num,
}

/// The lost pairs for one s and t.
struct Pairs {
    s: Int,
    t: Int,
}

impl Pairs {
    /// How many of 1..x are an a, and whether x is one. 0 is.
    fn count(&self, x: &Int, site: &mut Site<'_>) -> Result<(Int, bool), Error> {
        let copies = &(&self.s + &self.t) - 1;
        // Two words in a row, each as its length and its a's.
        let mut word = [Int::ONE, Int::ONE];
        let mut longer = [&copies + 1, copies.clone()];
        let mut index = 0;
        while longer[0] <= *x {
            site.meter.tick(4 + 4 * longer[0].cost())?;
            let next = [0, 1].map(|at| &(&copies * &longer[at]) + &(&self.s * &word[at]));
            word = std::mem::replace(&mut longer, next);
            index += 1;
        }
        let (mut rest, mut count) = (x.clone(), Int::ZERO);
        loop {
            site.meter.tick(8 + 4 * longer[0].cost())?;
            let (times, left) = rest.div_mod(&word[0]).unwrap_or_default();
            count = &count + &(&times * &word[1]);
            if left.is_zero() {
                return Ok((count, index % 2 == 0));
            }
            let shorter =
                [0, 1].map(|at| (&longer[at] - &(&copies * &word[at])).div_mod(&self.s).unwrap_or_default().0);
            longer = std::mem::replace(&mut word, shorter);
            (rest, index) = (left, index - 1);
        }
    }

    /// (aₙ, bₙ).
    fn pair(&self, n: &Int, site: &mut Site<'_>) -> Result<[Int; 2], Error> {
        let before = last_where(|x| Ok(self.count(x, site)?.0 < *n))?;
        let a = &before + i64::from(!n.is_zero());
        Ok([a.clone(), self.partner(&a, n)])
    }

    fn partner(&self, a: &Int, n: &Int) -> Int {
        &(&self.s * a) + &(&self.t * n)
    }
}

impl Wythoff {
    fn pairs(&self, site: &mut Site<'_>) -> Result<Pairs, Error> {
        Ok(Pairs { s: site.num(&self.factor)?, t: site.num(&self.gap)? })
    }
}

impl Theory for Wythoff {
    fn knows(&self) -> Knows {
        Knows::Outcomes
    }

    fn state(&self, duties: &mut Duties<'_>) {
        let Wythoff { pair: [a, b], factor, gap } = self;
        duties.require(!duties.is_misere());
        duties.natural(a);
        duties.natural(b);
        duties.positive_constant(factor);
        duties.positive_constant(gap);

        let is_close = |x: &Num, y: &Num| x.lt(factor.times(y).plus(gap));
        let is_take = |x: &Num, y: &Num| {
            let is_allowed = Cond::any([x.is(0), y.is(0), Cond::all([is_close(x, y), is_close(y, x)])]);
            Cond::all([x.between(0, a), y.between(0, b), x.plus(y).ge(1), is_allowed])
        };
        // The heaps may change places.
        let (c, d) = (&at(a, &duties.next()), &at(b, &duties.next()));
        let either = |test: &dyn Fn(&Num, &Num) -> Cond| Cond::any([test(c, d), test(d, c)]);
        duties.every_move(either(&|c, d| is_take(&a.minus(c), &b.minus(d))));
        let (x, y) = (&duties.unknown(0), &duties.unknown(1));
        duties.some_move(2, [is_take(x, y)], either(&|c, d| Cond::all([c.is(a.minus(x)), d.is(b.minus(y))])));
        duties.ends(a.plus(b).is(0), is_take(a, b));
    }

    fn value(&self, site: &mut Site<'_>, _: bool) -> Result<Int, Error> {
        let [x, y] = site.sorted(&self.pair)?;
        let pairs = self.pairs(site)?;
        let (n, is_a) = pairs.count(&x, site)?;
        Ok(u8::from(!is_a || y != pairs.partner(&x, &n)).into())
    }

    fn reply(&self, site: &mut Site<'_>, _: bool, _: &Int) -> Result<Option<Vec<Int>>, Error> {
        let [x, y] = site.sorted(&self.pair)?;
        let pairs = self.pairs(site)?;
        let (n, is_a) = pairs.count(&x, site)?;
        let [low, high] = if !is_a {
            let [a, b] = pairs.pair(&(&x - &n), site)?;
            [b, a]
        } else {
            let (m, _) = (&y - &(&pairs.s * &x)).div_mod(&pairs.t).unwrap_or_default();
            pairs.pair(&m.clamp(Int::ZERO, n), site)?
        };
        let mut takes = [&x - &low, &y - &high];
        if site.num(&self.pair[0])? != x {
            takes.reverse();
        }
        site.target(0, &takes)
    }
}
