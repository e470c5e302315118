//! What the sweep needs of a valuation beyond its rule: how to store its codes, and how to read a window of them.

use whowins_budget::{Reservation, Stop};

use super::window::{Counts, Least, Present, Tally};
use super::{FIRST, NO_MOVE};
use crate::checkpoint::Packed;
use crate::valuation::{Grundy, Outcomes, Plies, Valuation};
use crate::view::View;

pub(super) trait Swept: Valuation<Code = u32> {
    type Cells: Cells;
    type Tally: Tally;

    /// The code that changes nothing as an option.
    const NO_MOVE: u32;

    fn view(cells: &Self::Cells) -> View<'_>;

    /// [`Valuation::value`], with the options in some windows too.
    fn value_with<'a>(
        &mut self,
        options: Self::Options,
        windows: impl Iterator<Item = &'a Self::Tally> + Clone,
    ) -> Option<u32>;
}

/// The codes of the slots so far.
pub(super) trait Cells: Send {
    fn new(before_first: [u32; FIRST as usize]) -> Self;
    /// How many cells there are.
    fn len(&self) -> usize;
    fn make_room(&mut self, more: usize, memory: &mut Reservation) -> Result<(), Stop>;
    fn get(&self, slot: usize) -> u32;
    /// There must be room.
    fn push(&mut self, code: u32);
    fn packed(&self) -> Packed<'_>;
}

/// Codes of [`Outcomes`]. The one for no move needs a third bit, so it is not stored.
pub(super) struct TwoBits {
    bytes: Vec<u8>,
    slots: usize,
}

impl TwoBits {
    fn cells(&self) -> &[u8] {
        &self.bytes[FIRST as usize / 4..]
    }
}

impl Cells for TwoBits {
    fn new(before_first: [u32; FIRST as usize]) -> TwoBits {
        let mut cells = TwoBits { bytes: vec![0; FIRST as usize / 4], slots: 0 };
        before_first.into_iter().for_each(|code| cells.push(code % 4));
        cells
    }

    fn len(&self) -> usize {
        self.slots - FIRST as usize
    }

    fn make_room(&mut self, more: usize, memory: &mut Reservation) -> Result<(), Stop> {
        let missing = (self.slots + more).div_ceil(4).saturating_sub(self.bytes.len());
        memory.make_room(&mut self.bytes, missing)?;
        self.bytes.resize(self.bytes.len() + missing, 0);
        Ok(())
    }

    #[inline(always)]
    fn get(&self, slot: usize) -> u32 {
        let stored = u32::from(self.bytes[slot / 4]) >> (slot % 4 * 2) & 3;
        stored | if slot == NO_MOVE as usize { Outcomes::NO_OPTION } else { 0 }
    }

    #[inline(always)]
    fn push(&mut self, code: u32) {
        self.bytes[self.slots / 4] |= (code as u8) << (self.slots % 4 * 2);
        self.slots += 1;
    }

    fn packed(&self) -> Packed<'_> {
        Packed::Bits { bytes: self.cells(), bits: 2, len: self.len() }
    }
}

pub(super) struct Words(Vec<u32>);

impl Words {
    fn cells(&self) -> &[u32] {
        &self.0[FIRST as usize..]
    }
}

impl Cells for Words {
    fn new(before_first: [u32; FIRST as usize]) -> Words {
        Words(before_first.to_vec())
    }

    fn len(&self) -> usize {
        self.cells().len()
    }

    fn make_room(&mut self, more: usize, memory: &mut Reservation) -> Result<(), Stop> {
        memory.make_room(&mut self.0, more)
    }

    #[inline(always)]
    fn get(&self, slot: usize) -> u32 {
        self.0[slot]
    }

    #[inline(always)]
    fn push(&mut self, code: u32) {
        self.0.push(code);
    }

    fn packed(&self) -> Packed<'_> {
        Packed::Words(self.cells())
    }
}

impl Swept for Outcomes {
    type Cells = TwoBits;
    type Tally = Counts;

    const NO_MOVE: u32 = Outcomes::NO_OPTION;

    fn view(cells: &TwoBits) -> View<'_> {
        View::Outcomes(cells.cells())
    }

    #[inline(always)]
    fn value_with<'a>(&mut self, best: u32, windows: impl Iterator<Item = &'a Counts>) -> Option<u32> {
        self.value(windows.map(Counts::least).fold(best, u32::min))
    }
}

impl Swept for Plies {
    type Cells = Words;
    type Tally = Least;

    const NO_MOVE: u32 = Plies::NO_OPTION;

    fn view(cells: &Words) -> View<'_> {
        View::Plies(cells.cells())
    }

    #[inline(always)]
    fn value_with<'a>(&mut self, best: u32, windows: impl Iterator<Item = &'a Least>) -> Option<u32> {
        self.value(windows.map(|least| least.value).fold(best, u32::min))
    }
}

impl Swept for Grundy {
    type Cells = Words;
    type Tally = Present;

    const NO_MOVE: u32 = Grundy::NO_OPTION;

    fn view(cells: &Words) -> View<'_> {
        View::Grundy(cells.cells())
    }

    /// Each source of options skips the values that it has, in turn, until none moves on.
    #[inline(always)]
    fn value_with<'a>(&mut self, all: u32, windows: impl Iterator<Item = &'a Present> + Clone) -> Option<u32> {
        if all >= Grundy::UNKNOWN || windows.clone().any(|present| present.unknown > 0) {
            return Some(Grundy::UNKNOWN);
        }
        let mut mex = self.absent_from(0);
        loop {
            let skipped = windows.clone().fold(mex, |value, present| present.absent_from(value));
            if skipped == mex {
                return Some(Grundy::code(mex));
            }
            mex = self.absent_from(skipped);
        }
    }
}
