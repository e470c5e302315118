//! Turns the moves from a block of cells into their values.

use whowins_budget::{Budget, Meter, Reservation, Stop};
use whowins_rules::Outcome;

use super::cells::{Cells, Swept};
use super::moves::{Lister, Moves};
use super::window::{Tally, Window};
use super::{EMPTY, FIRST, NO_MOVE};
use crate::batch::PLAYS_ON;
use crate::simd::Simd;
use crate::valuation::Outcomes;

/// A segment of this many cells or fewer needs no window.
const SHORT: usize = 4;
/// The most windows that one cell uses through a loop.
const MOST_OPEN: usize = 16;
/// Windows may read a whole table for each cell, so after this many slots they pay at once.
const UNPAID_READS: usize = 1 << 16;

pub(super) struct Resolver<V: Swept> {
    pub cells: V::Cells,
    valuation: V,
    /// For each site that gives segments, a window for each of its lines; those of site i start at `first_window[i]`.
    windows: Vec<Window<V::Tally>>,
    first_window: Vec<usize>,
    window_count: usize,
    simd: Simd,
    memory: Reservation,
}

/// The code for each two-bit code of [`Outcomes`].
#[inline(always)]
fn ended<V: Swept>(outcome_code: u8) -> u32 {
    let codes = [0, 1, 2, 3].map(|code| Outcomes::outcome(code).map_or(V::UNKNOWN, V::ended));
    codes[usize::from(outcome_code % 4)]
}

/// A cell's code: by its ending, else by its options, else by the rules for a stuck player.
#[inline(always)]
fn decided<V: Swept>(ending: u8, by_options: Option<u32>, stuck: u8) -> u32 {
    match by_options {
        _ if ending != PLAYS_ON => ended::<V>(ending),
        Some(code) => code,
        None => ended::<V>(stuck),
    }
}

impl<V: Swept> Resolver<V> {
    pub fn new(lister: &Lister, simd: Simd, budget: &Budget) -> Resolver<V> {
        let mut first_window = Vec::new();
        let mut window_count = 0;
        for site in &lister.sites {
            first_window.push(window_count);
            // Slots that are `stride` apart fall into that many lines.
            window_count += site.stride.filter(|stride| stride * SHORT < lister.grid.cells).unwrap_or(0);
        }
        let mut before_first = [V::UNKNOWN; FIRST as usize];
        before_first[NO_MOVE as usize] = V::NO_MOVE;
        before_first[EMPTY as usize] = V::ended(Outcome::Lose);
        let mut valuation = V::default();
        valuation.admit(before_first[EMPTY as usize]);
        let memory = budget.reservation();
        let cells = Cells::new(before_first);
        Resolver { cells, valuation, windows: Vec::new(), first_window, window_count, simd, memory }
    }

    pub fn make_room(&mut self, more: usize) -> Result<(), Stop> {
        self.cells.make_room(more, &mut self.memory)
    }

    /// Appends a cell, for which there must be room.
    #[inline(always)]
    pub fn push(&mut self, code: u32) {
        self.valuation.admit(code);
        self.cells.push(code);
    }

    /// Appends the block's cells; after a stop, only the first of them.
    pub fn resolve(&mut self, moves: &Moves, meter: &mut Meter) -> Result<(), Stop> {
        self.make_room(moves.len)?;
        if self.windows.is_empty() {
            self.windows = self.memory.filled(Window::default(), self.window_count)?;
        }
        let direct: Vec<&[u32]> =
            moves.sites.iter().filter(|site| site.is_direct()).map(|site| &site.numbers[..moves.len]).collect();
        self.simd.run(
            #[inline(always)]
            || match direct[..] {
                _ if direct.len() < moves.sites.len() => self.any_cells(&direct, moves, meter),
                [a] => self.plain_cells([a], moves),
                [a, b] => self.plain_cells([a, b], moves),
                [a, b, c] => self.plain_cells([a, b, c], moves),
                [a, b, c, d] => self.plain_cells([a, b, c, d], moves),
                _ => self.any_cells(&direct, moves, meter),
            },
        )?;
        meter.tick((moves.len + moves.count() / 4) as u64 / 4)
    }

    #[inline(always)]
    fn with_slot(&mut self, options: V::Options, slot: usize) -> V::Options {
        self.valuation.with_option(options, self.cells.get(slot))
    }

    /// A move that leaves the parts in `slots`, of which there is at least one.
    #[inline(always)]
    fn with_split(&mut self, options: V::Options, slots: &[u32]) -> V::Options {
        let total = slots.iter().map(|&slot| self.cells.get(slot as usize)).reduce(V::sum);
        self.valuation.with_option(options, total.unwrap_or(V::UNKNOWN))
    }

    /// [`Resolver::any_cells`] for a few plain moves, in a loop small enough to stay in registers.
    #[inline(always)]
    fn plain_cells<const MOVES: usize>(&mut self, direct: [&[u32]; MOVES], moves: &Moves) -> Result<(), Stop> {
        let direct = direct.map(|slots| &slots[..moves.len]);
        for (lane, (&ending, &stuck)) in moves.ending[..moves.len].iter().zip(&moves.stuck).enumerate() {
            let mut options = self.valuation.no_options();
            for slots in direct {
                options = self.with_slot(options, slots[lane] as usize);
            }
            let by_options = self.valuation.value(options);
            self.push(decided::<V>(ending, by_options, stuck));
        }
        Ok(())
    }

    /// `direct` has the slots of the sites with one plain move for each cell.
    #[inline(always)]
    fn any_cells(&mut self, direct: &[&[u32]], moves: &Moves, meter: &mut Meter) -> Result<(), Stop> {
        let sites = moves.sites.iter().zip(self.first_window.iter().copied());
        let others: Vec<_> = sites.filter(|(site, _)| !site.is_direct()).collect();
        let mut sliding = Sliding::default();
        for lane in 0..moves.len {
            let mut options = self.valuation.no_options();
            for slots in direct {
                options = self.with_slot(options, slots[lane] as usize);
            }
            sliding.open.clear();
            for &(site, first_window) in &others {
                let numbers = site.of_cell(lane);
                match (site.stride, site.width) {
                    (None, 1) => numbers.iter().for_each(|&slot| options = self.with_slot(options, slot as usize)),
                    (None, 2) => {
                        numbers.as_chunks::<2>().0.iter().for_each(|slots| options = self.with_split(options, slots));
                    }
                    (None, width) => {
                        numbers.chunks_exact(width).for_each(|slots| options = self.with_split(options, slots));
                    }
                    (Some(stride), _) => {
                        for &[low, len] in numbers.as_chunks::<2>().0 {
                            let window = first_window + if stride == 1 { 0 } else { (low % stride as u32) as usize };
                            let segment = Slots { low: low as usize, len: len as usize, stride };
                            // A window that this cell has used must stay as it is.
                            let is_free = numbers.len() == 2 || sliding.may_open(window);
                            options = self.with_segment(options, segment, is_free.then_some(window), &mut sliding);
                            if sliding.reads > UNPAID_READS {
                                sliding.pay(&mut self.memory, meter)?;
                            }
                        }
                    }
                }
            }
            let windows = sliding.open.iter().map(|&window| &self.windows[window].tally);
            let by_options = self.valuation.value_with(options, windows);
            self.push(decided::<V>(moves.ending[lane], by_options, moves.stuck[lane]));
        }
        sliding.pay(&mut self.memory, meter)
    }

    /// Slides `window` to a long segment and opens it, or else reads the segment's slots one by one.
    #[inline(always)]
    fn with_segment(
        &mut self,
        mut options: V::Options,
        Slots { low, len, stride }: Slots,
        window: Option<usize>,
        sliding: &mut Sliding,
    ) -> V::Options {
        let Some(index) = window.filter(|_| len > SHORT) else {
            (0..len).for_each(|step| options = self.with_slot(options, low + step * stride));
            sliding.reads += len;
            return options;
        };
        let window = &mut self.windows[index];
        let bytes_before = window.tally.bytes();
        sliding.reads += window.slide(low, len, stride, |slot| self.cells.get(slot));
        sliding.grown_bytes += window.tally.bytes() - bytes_before;
        sliding.open.push(index);
        options
    }
}

/// `len` slots from `low` on, `stride` apart.
struct Slots {
    low: usize,
    len: usize,
    stride: usize,
}

/// The windows that the present cell uses, and the work on windows that is not paid for yet.
#[derive(Default)]
struct Sliding {
    open: Vec<usize>,
    reads: usize,
    grown_bytes: usize,
}

impl Sliding {
    #[inline(always)]
    fn may_open(&self, window: usize) -> bool {
        self.open.len() <= MOST_OPEN && !self.open.contains(&window)
    }

    fn pay(&mut self, memory: &mut Reservation, meter: &mut Meter) -> Result<(), Stop> {
        memory.grow(std::mem::take(&mut self.grown_bytes) as u64)?;
        meter.tick(std::mem::take(&mut self.reads) as u64 / 8)
    }
}
