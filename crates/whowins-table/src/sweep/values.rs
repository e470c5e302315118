//! How a cell's value follows from its options: for outcomes, for plies and for Grundy values.

use whowins_budget::{Reservation, Stop};
use whowins_rules::Outcome;

use super::window::{Counts, Least, Present, Tally, Window};
use super::{EMPTY, FIRST, NO_MOVE, PLAYS_ON, UNDECIDED, rank};
use crate::Value;
use crate::checkpoint::Packed;
use crate::view::View;

/// The values of the slots so far.
pub(super) trait Values: Sized + Send {
    type Tally: Tally;
    /// What the options seen so far add up to.
    type Options: Copy;

    fn new() -> Self;
    /// The cells.
    fn len(&self) -> usize;
    fn view(&self) -> View<'_>;
    fn packed(&self) -> Packed<'_>;
    /// Makes room for `more` cells.
    fn reserve(&mut self, more: usize, memory: &mut Reservation) -> Result<(), Stop>;
    fn get(&self, slot: usize) -> u32;
    fn push(&mut self, value: u32);
    fn no_options(&self) -> Self::Options;
    fn option(&mut self, options: Self::Options, value: u32) -> Self::Options;
    /// A move that leaves several parts.
    fn split(&mut self, options: Self::Options, _slots: &[u32]) -> Self::Options {
        options
    }
    /// The next cell's value, with the options in the windows `open` too.
    fn value(
        &mut self,
        options: Self::Options,
        windows: &mut [Window<Self::Tally>],
        open: &[usize],
        ending: u8,
        stuck: u8,
    ) -> u32;
}

/// Two bits a cell: its rank.
pub(super) struct Outcomes {
    ranks: Vec<u8>,
    slots: usize,
}

impl Outcomes {
    /// Worse than any rank.
    const NONE: u32 = 4;
}

impl Values for Outcomes {
    type Tally = Counts;
    type Options = u32;

    fn new() -> Outcomes {
        Outcomes { ranks: vec![0], slots: FIRST as usize }
    }

    fn len(&self) -> usize {
        self.slots - FIRST as usize
    }

    fn view(&self) -> View<'_> {
        View::Ranks(&self.ranks[FIRST as usize / 4..])
    }

    fn packed(&self) -> Packed<'_> {
        Packed::Bits { bytes: &self.ranks[FIRST as usize / 4..], bits: 2, len: self.len() }
    }

    fn reserve(&mut self, more: usize, memory: &mut Reservation) -> Result<(), Stop> {
        let missing = (self.slots + more).div_ceil(4).saturating_sub(self.ranks.len());
        memory.make_room(&mut self.ranks, missing)?;
        self.ranks.resize(self.ranks.len() + missing, 0);
        Ok(())
    }

    #[inline(always)]
    fn get(&self, slot: usize) -> u32 {
        u32::from(self.ranks[slot / 4]) >> (slot % 4 * 2) & 3
            | if slot == NO_MOVE as usize { Outcomes::NONE } else { 0 }
    }

    #[inline(always)]
    fn push(&mut self, value: u32) {
        self.ranks[self.slots / 4] |= (value as u8) << (self.slots % 4 * 2);
        self.slots += 1;
    }

    #[inline(always)]
    fn no_options(&self) -> u32 {
        Outcomes::NONE
    }

    #[inline(always)]
    fn option(&mut self, best: u32, value: u32) -> u32 {
        best.min(value)
    }

    #[inline(always)]
    fn value(&mut self, best: u32, windows: &mut [Window<Counts>], open: &[usize], ending: u8, stuck: u8) -> u32 {
        let least = |&index: &usize| {
            (0..4).fold(16, |bits, rank| bits | u32::from(windows[index].tally.0[rank] > 0) << rank).trailing_zeros()
        };
        match open.iter().map(least).fold(best, u32::min) {
            _ if ending != PLAYS_ON => ending.into(),
            Outcomes::NONE => stuck.into(),
            best => best.wrapping_neg() % 4,
        }
    }
}

/// An outcome with its plies, coded so that the best option is the least: unknown, then losses from the quickest,
/// then the draw, then wins from the slowest.
pub(super) struct Plies(Vec<u32>);

const DRAWN: u32 = 1 << 31;

/// The value that a code of [`Plies`] stands for.
pub(crate) fn decode_plies(code: u32) -> Option<Value> {
    let (outcome, plies) = match code {
        0 => return None,
        1..DRAWN => (Outcome::Lose, Some(code - 1)),
        DRAWN => (Outcome::Draw, None),
        _ => (Outcome::Win, Some(u32::MAX - 1 - code)),
    };
    Some(Value { outcome, plies: plies.map(u64::from), grundy: None })
}

impl Values for Plies {
    type Tally = Least;
    type Options = u32;

    fn new() -> Plies {
        Plies((0..FIRST).map(|slot| if slot == NO_MOVE { u32::MAX } else { 0 }).collect())
    }

    fn len(&self) -> usize {
        self.0.len() - FIRST as usize
    }

    fn view(&self) -> View<'_> {
        View::Plies(&self.0[FIRST as usize..])
    }

    fn packed(&self) -> Packed<'_> {
        Packed::Words(&self.0[FIRST as usize..])
    }

    fn reserve(&mut self, more: usize, memory: &mut Reservation) -> Result<(), Stop> {
        memory.make_room(&mut self.0, more)
    }

    #[inline(always)]
    fn get(&self, slot: usize) -> u32 {
        self.0[slot]
    }

    #[inline(always)]
    fn push(&mut self, value: u32) {
        self.0.push(value);
    }

    #[inline(always)]
    fn no_options(&self) -> u32 {
        u32::MAX
    }

    #[inline(always)]
    fn option(&mut self, best: u32, value: u32) -> u32 {
        best.min(value)
    }

    #[inline(always)]
    fn value(&mut self, best: u32, windows: &mut [Window<Least>], open: &[usize], ending: u8, stuck: u8) -> u32 {
        let at_once = |rank: u8| [0, 1, DRAWN, u32::MAX - 1][usize::from(rank % 4)];
        match open.iter().map(|&index| windows[index].tally.value).fold(best, u32::min) {
            _ if ending != PLAYS_ON => at_once(ending),
            u32::MAX => at_once(stuck),
            best @ (0 | DRAWN) => best,
            // There are too few cells for plies to reach the draw's code.
            best @ ..DRAWN => u32::MAX - 1 - best,
            best => u32::MAX - best + 1,
        }
    }
}

pub(super) struct Grundy {
    values: Vec<u32>,
    /// The last slot that had each value as an option. Its length is a power of two above every value, and one more.
    seen: Vec<u32>,
}

impl Grundy {
    const NONE: u32 = 1 << 30;
}

impl Values for Grundy {
    type Tally = Present;
    /// The OR of the options' values.
    type Options = u32;

    fn new() -> Grundy {
        let special = |slot| match slot {
            EMPTY => 0,
            NO_MOVE => Grundy::NONE,
            _ => Present::UNKNOWN,
        };
        Grundy { values: (0..FIRST).map(special).collect(), seen: vec![0; 2] }
    }

    fn len(&self) -> usize {
        self.values.len() - FIRST as usize
    }

    fn view(&self) -> View<'_> {
        View::Grundy(&self.values[FIRST as usize..])
    }

    fn packed(&self) -> Packed<'_> {
        Packed::Words(&self.values[FIRST as usize..])
    }

    fn reserve(&mut self, more: usize, memory: &mut Reservation) -> Result<(), Stop> {
        memory.make_room(&mut self.values, more)
    }

    #[inline(always)]
    fn get(&self, slot: usize) -> u32 {
        self.values[slot]
    }

    #[inline(always)]
    fn push(&mut self, value: u32) {
        self.values.push(value);
        if value < Grundy::NONE && value as usize + 1 >= self.seen.len() {
            self.seen = vec![0; (value as usize + 1).next_power_of_two() + 1];
        }
    }

    #[inline(always)]
    fn no_options(&self) -> u32 {
        0
    }

    #[inline(always)]
    fn option(&mut self, all: u32, value: u32) -> u32 {
        let spare = self.seen.len() - 1;
        self.seen[spare.min(value as usize)] = self.values.len() as u32;
        all | value
    }

    #[inline(always)]
    fn split(&mut self, all: u32, slots: &[u32]) -> u32 {
        let (all, total) = slots
            .iter()
            .map(|&slot| self.values[slot as usize])
            .fold((all, 0), |(all, total), value| (all | value, total ^ value));
        self.option(all, total)
    }

    #[inline(always)]
    fn value(&mut self, all: u32, windows: &mut [Window<Present>], open: &[usize], ending: u8, _: u8) -> u32 {
        if ending == UNDECIDED || all >= Present::UNKNOWN || open.iter().any(|&index| windows[index].tally.unknown > 0)
        {
            return Present::UNKNOWN;
        }
        let seen = &self.seen[..self.seen.len() - 1];
        let stamp = self.values.len() as u32;
        let mut value = 0;
        loop {
            let before = value;
            value = open.iter().fold(value, |value, &index| windows[index].tally.absent_from(value));
            value += seen[value..].iter().take_while(|&&last| last == stamp).count();
            if value == before || open.is_empty() {
                return if value < Grundy::NONE as usize { value as u32 } else { Present::UNKNOWN };
            }
        }
    }
}

const _: () = assert!(rank(Outcome::Lose) + rank(Outcome::Win) == 4 && rank(Outcome::Draw) == 2 && UNDECIDED == 0);
