//! One heap, from which a take of t lets the next player take up to f(t), where f never falls.
//!
//! Let L(n) be the least take that wins from n, so that a position is won exactly when its cap is at least L(n).
//!
//! **Theorem.** Let the *bases* be 1 and, after each base b, b + m for the least base m with f(m) ≥ b, for as long as
//! there is such an m. Then L(b) = b for a base, and else L(n) = L(n − b) for the greatest base b below n.
//!
//! **Proof.** A take t < n wins exactly when f(t) < L(n − t). Go through n = b + r for r = 1, 2, … A take t < r wins
//! from n exactly when it wins from r, so L(n) = L(r) unless r is a base. If it is, the take r wins while f(r) < b. At
//! the first base r with f(r) ≥ b, every take from r on leaves the rest within the next cap, so L(n) = n.
//!
//! Where taking the last loses and f(1) ≥ 1, nobody takes it who has a choice: that is normal play on n − 1.

use whowins_budget::Reservation;
use whowins_rules::{Cond, Error, Int, Node, Num};
use whowins_words::words;

use super::duties::Duties;
use super::site::Site;
use super::terms::{Terms, applied, at};
use super::{Knows, Theory};

/// Takes that are bounded by the last take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LastTake {
    /// n, over the position.
    pub heap: Num,
    /// The most that may be taken now, if the heap has so many.
    pub cap: Num,
    /// f, a function of one argument.
    pub next_cap: Num,
}

/// The first bases for one f. They are kept from one question to the next.
#[derive(Debug)]
pub(super) struct Bases {
    next_cap: Num,
    members: Vec<Int>,
    /// No base before this one is added again.
    added: usize,
    room: Reservation,
}

impl LastTake {
    /// The least take that wins, if the cap allows it.
    fn winning_take(&self, site: &mut Site<'_>, misere: bool) -> Result<Option<Int>, Error> {
        let mut heap = &site.num(&self.heap)? - i64::from(misere);
        if heap <= Int::ZERO {
            return Ok(None);
        }
        let f = &mut site.curve(&self.next_cap);
        let kept = site.law.bases().take().filter(|kept| kept.next_cap == f.term);
        let room = site.budget.reservation();
        let mut bases = kept.unwrap_or(Bases { next_cap: f.term.clone(), members: vec![Int::ONE], added: 0, room });
        let Bases { members, added, room, .. } = &mut bases;
        let mut cap = None;
        while let (Some(step), Some(last)) = (members.get(*added), members.last().filter(|last| **last < heap)) {
            if *cap.get_or_insert_with(|| f.at(step)).as_ref().map_err(Error::clone)? < *last {
                (*added, cap) = (*added + 1, None);
                continue;
            }
            let next = last + step;
            site.meter.tick(2 + next.cost())?;
            room.grow(next.heap_bytes())?;
            room.push(members, next)?;
        }
        let mut least = Int::ZERO;
        while !heap.is_zero() {
            site.meter.tick(10 + heap.cost())?;
            least = members[members.partition_point(|base| *base <= heap) - 1].clone();
            heap = heap.div_mod(&least).unwrap_or_default().1;
        }
        *site.law.bases() = Some(bases);
        Ok((least <= site.num(&self.cap)?).then_some(least))
    }
}

impl Theory for LastTake {
    fn knows(&self) -> Knows {
        Knows::Outcomes
    }

    fn state(&self, duties: &mut Duties<'_>) {
        let width = duties.width();
        let f = |take: &Num| applied(&self.next_cap, width, &[take]);
        let (heap, unknown) = (&self.heap, &duties.unknown(0));
        duties.natural(heap);
        duties.number(&self.cap);
        duties.function(Node::Num(&self.next_cap), 1, 1);
        duties.always(
            words!("the next cap never falls", "下一步的上限不会减小"),
            1,
            [unknown.ge(1)],
            f(unknown).le(f(&unknown.plus(1))),
        );
        if duties.is_misere() {
            duties.always(
                words!("the next cap allows a take", "下一步的上限至少允许取一个"),
                0,
                [],
                f(&1.into()).ge(1),
            );
        }

        let most = &self.cap.least(heap);
        let (left, next_most) = (&at(heap, &duties.next()), &at(most, &duties.next()));
        let leaves = |take: &Num| {
            let is_capped = next_most.greatest(0).is(f(take).least(left).greatest(0));
            Cond::all([left.is(heap.minus(take)), is_capped])
        };
        let take = &heap.minus(left);
        duties.every_move(Cond::all([take.between(1, most), leaves(take)]));
        duties.some_move(1, [unknown.between(1, most)], leaves(unknown));
        duties.ends(most.le(0), heap.between(1, &self.cap));
    }

    fn value(&self, site: &mut Site<'_>, misere: bool) -> Result<Int, Error> {
        let is_over = site.num(&self.heap)?.min(site.num(&self.cap)?) <= Int::ZERO;
        let is_won = if is_over { misere } else { self.winning_take(site, misere)?.is_some() };
        Ok(u8::from(is_won).into())
    }

    fn reply(&self, site: &mut Site<'_>, misere: bool, _: &Int) -> Result<Option<Vec<Int>>, Error> {
        self.winning_take(site, misere)?.map_or(Ok(None), |take| site.target(0, &[take]))
    }
}
