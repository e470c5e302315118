//! Games that repeat themselves at a smaller scale once their lost positions are taken out.
//!
//! **Theorem.** Let a map h take the won options of each won position p onto the options of h(p). Then
//! G(p) = 1 + G(h(p)) for every won p.
//!
//! **Proof.** By induction along play, the options of p have the value 0, and 1 more than each option of h(p) has.

use whowins_rules::{Cond, Error, Int, Num};
use whowins_words::words;

use super::duties::Duties;
use super::site::Site;
use super::terms::{Terms, at, holds_at};
use super::{Knows, Theory};

/// A game whose won positions are a copy of the whole game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Halving {
    /// The lost positions.
    pub lost: Cond,
    /// h: one term for each coordinate.
    pub half: Vec<Num>,
}

impl Halving {
    /// Goes from a won position to h of it, and returns the former.
    fn halve(&self, site: &mut Site<'_>) -> Result<Option<Vec<Int>>, Error> {
        if site.holds(&self.lost, &[])? {
            return Ok(None);
        }
        let half = self.half.iter().map(|term| site.num(term)).collect::<Result<_, _>>()?;
        Ok(Some(site.go_to(half)))
    }
}

impl Theory for Halving {
    fn knows(&self) -> Knows {
        Knows::Grundy
    }

    fn state(&self, duties: &mut Duties<'_>) {
        let (here, next) = (&duties.position(), &duties.next());
        if !duties.has_grundy_values() || self.half.len() != here.len() {
            return duties.require(false);
        }
        duties.condition(&self.lost);
        self.half.iter().for_each(|term| duties.number(term));
        let size = |position: &[Num]| position.iter().fold(Num::from(0), |total, part| total.plus(part));
        duties.natural(&size(here));
        duties.every_move(size(next).lt(size(here)));

        let is_won = |position: &[Num]| holds_at(&self.lost, position).negated();
        duties.every_move(Cond::any([is_won(here), is_won(next)]));
        duties.some_move(0, [is_won(here)], is_won(next).negated());

        let half = |position: &[Num]| self.half.iter().map(|term| at(term, position)).collect::<Vec<_>>();
        let same = |a: &[Num], b: &[Num]| Cond::all(a.iter().zip(b).map(|(a, b)| a.is(b)));
        duties.always(
            words!("the smaller position is legal", "缩小后的局面是合法的"),
            0,
            [is_won(here)],
            duties.covers(&self.half),
        );
        // `reply` counts on this order: demand 1 + i is for rule i.
        for step in duties.steps(&self.half) {
            let wanted = Cond::all([is_won(next), same(&half(next), &step.target)]);
            duties.some_move(step.unknowns, [is_won(here), step.holds], wanted);
        }
        for step in duties.steps(here) {
            let given = [is_won(here), step.holds, is_won(&step.target)];
            duties.some_move_from(&self.half, step.unknowns, given, same(next, &half(&step.target)));
        }
    }

    fn value(&self, site: &mut Site<'_>, _: bool) -> Result<Int, Error> {
        let mut value = 0u64;
        while self.halve(site)?.is_some() {
            value += 1;
        }
        Ok(value.into())
    }

    /// Goes down as many times as is wanted, moves to a lost position there, and carries that move back up.
    fn reply(&self, site: &mut Site<'_>, _: bool, wanted: &Int) -> Result<Option<Vec<Int>>, Error> {
        let mut above = Vec::new();
        let mut room = site.budget.reservation();
        while Int::from(above.len()) < *wanted {
            let Some(position) = self.halve(site)? else { return Ok(None) };
            room.grow(position.iter().map(|part| 16 + part.heap_bytes()).sum())?;
            room.push(&mut above, position)?;
        }
        let mut played = site.play(0, &[])?;
        while let (Some(below), Some(position)) = (&played, above.pop()) {
            site.go_to(position);
            played = site.play(1 + below.rule, &below.values)?;
        }
        Ok(played.map(|played| played.target))
    }
}
