//! Maximum Nim: take from 1 up to f(n) of n, where f(0) = 0 and f grows by 0 or 1.
//!
//! **Theorem.** G(n) = f(n) where n = 0 or f(n) > f(n − 1), and elsewhere G(n) = G(n − f(n) − 1).
//!
//! **Proof.** By induction, G takes each of the values 0..f(n) once on n − f(n)..n. Where f grows, the options of n are
//! all of that window for n − 1, so the mex is f(n). Elsewhere they lack its first heap, n − f(n) − 1, whose value is
//! then the mex. If a heap without a move counts as 1, the same holds with 0 and 1 swapped: so the game is tame.

use whowins_rules::{Cond, Error, Int, Node, Num};
use whowins_words::words;

use super::duties::Duties;
use super::site::{Curve, Site, last_where};
use super::terms::{Terms, applied, at};
use super::{Knows, Theory};

/// Takes of at most a share of one heap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Share {
    /// n, over the position.
    pub heap: Num,
    /// f, a function of one argument. It counts as 0 below 0, and as n above n.
    pub most: Num,
}

impl Theory for Share {
    fn knows(&self) -> Knows {
        Knows::Tame
    }

    fn state(&self, duties: &mut Duties<'_>) {
        let width = duties.width();
        let most = |n: &Num| applied(&self.most, width, &[n]).least(n).greatest(0);
        let (heap, unknown) = (&self.heap, &duties.unknown(0));
        duties.natural(heap);
        duties.function(Node::Num(&self.most), 1, 0);
        let growth = most(&unknown.plus(1)).minus(most(unknown));
        duties.always(
            words!("the greatest take grows by 0 or 1", "最多可取的个数每次增加 0 或 1"),
            1,
            [unknown.ge(0)],
            growth.between(0, 1),
        );

        let left = &at(heap, &duties.next());
        duties.every_move(heap.minus(left).between(1, most(heap)));
        duties.some_move(1, [unknown.between(1, most(heap))], left.is(heap.minus(unknown)));
        duties.ends(most(heap).is(0), Cond::Const(false));
    }

    fn value(&self, site: &mut Site<'_>, misere: bool) -> Result<Int, Error> {
        let mut heap = site.num(&self.heap)?;
        let f = &mut site.curve(&self.most);
        loop {
            let take = most(f, &heap)?;
            if take.is_zero() {
                return Ok(swapped(take, misere));
            }
            // All the steps that stay where f has this value, at once.
            let stride = &take + 1;
            let steps = last_where(|steps| Ok(most(f, &(&heap - &(steps * &stride)))? == take))?;
            heap = &heap - &(&steps * &stride);
            if most(f, &(&heap - 1))? < take {
                return Ok(swapped(take, misere));
            }
            heap = &heap - &stride;
        }
    }

    /// Follows the heaps of the wanted value upwards, from the first, until one is within reach.
    fn reply(&self, site: &mut Site<'_>, misere: bool, wanted: &Int) -> Result<Option<Vec<Int>>, Error> {
        let heap = site.num(&self.heap)?;
        let wanted = swapped(wanted.clone(), misere);
        let f = &mut site.curve(&self.most);
        let reach = most(f, &heap)?;
        if wanted > reach || reach.is_zero() {
            return Ok(None);
        }
        let threshold = wanted.clone().max(Int::ONE);
        let before = last_where(|n| Ok(most(f, n)? < threshold))?;
        let mut left = if wanted.is_zero() { before } else { &before + 1 };
        while left < &heap - &reach {
            let take = last_where(|more| Ok(most(f, &(&left + more))? >= *more))?;
            let stride = &take + 1;
            let further = last_where(|steps| {
                let next = &left + &(&(steps + 1) * &stride);
                Ok(next <= heap && most(f, &next)? == take)
            })?;
            left = &left + &(&(&further + 1) * &stride);
        }
        site.target(0, &[&heap - &left])
    }
}

fn most(f: &mut Curve, heap: &Int) -> Result<Int, Error> {
    if *heap <= Int::ZERO { Ok(Int::ZERO) } else { Ok(f.at(heap)?.clamp(Int::ZERO, heap.clone())) }
}

fn swapped(value: Int, misere: bool) -> Int {
    if misere && value <= Int::ONE { &value ^ 1 } else { value }
}
