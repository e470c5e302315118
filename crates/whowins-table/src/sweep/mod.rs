//! The general dense engine: one pass over a grid, in an order in which moves lead to earlier cells.
//!
//! The order is only a guess. A cell with a move that leads out of the grid or to a later cell stays unknown, as does
//! one where the rules fail, and so does every cell that reaches such a cell.

mod compile;
mod moves;
mod segment;
mod values;
mod window;

use std::sync::mpsc;

use whowins_budget::{Budget, Meter, Reservation, Stop};
use whowins_rules::{Instance, Outcome};

use crate::batch::{BLOCK, Built};
use crate::checkpoint::{Packed, Saved};
use crate::grid::Grid;
use crate::kernel::{Kernel, Kind};
use crate::simd::Simd;
use crate::view::View;
pub(crate) use compile::{first_outcome, locate, parts};
use moves::{Lister, Moves};
pub(crate) use segment::Segment;
pub(crate) use values::decode_plies;
use values::{Grundy, Outcomes, Plies, Values};
use window::{Tally, Window};

/// Values are kept in slots: one that is never known, one for a move that is not legal, one for no position at all,
/// and from `FIRST` on the cells.
const UNKNOWN: u32 = 0;
const NO_MOVE: u32 = 1;
const EMPTY: u32 = 2;
const FIRST: u32 = 4;
/// The most cells, which keeps slots and plies within their words.
pub(crate) const MOST_CELLS: usize = (1 << 31) - 16;

/// Outcomes in the order in which a player prefers them as options, after `UNDECIDED`, which overrules them all.
pub(crate) const fn rank(outcome: Outcome) -> u8 {
    [3, 1, 2][outcome as usize]
}
const UNDECIDED: u8 = 0;
/// In place of a rank: no ending holds.
const PLAYS_ON: u8 = 4;

/// The moves that a block should have at most, to stay within the cache.
const MOVES: usize = 1 << 15;
/// A segment of this many cells or fewer needs no window.
const SHORT: usize = 4;

pub(crate) fn kernel(
    instance: &Instance,
    grid: &Grid,
    kind: Kind,
    simd: Simd,
    budget: &Budget,
) -> Built<Box<dyn Kernel>> {
    let lister = Lister::new(compile::compile(instance, grid, budget)?, grid, simd);
    Ok(match kind {
        Kind::Outcome => Box::new(Sweep::<Outcomes>::new(lister, simd, budget)),
        Kind::Plies => Box::new(Sweep::<Plies>::new(lister, simd, budget)),
        Kind::Grundy => Box::new(Sweep::<Grundy>::new(lister, simd, budget)),
    })
}

struct Sweep<V: Values> {
    lister: Lister,
    moves: Moves,
    /// The cells of the next block.
    lanes: usize,
    solver: Resolver<V>,
}

/// Turns moves into values.
struct Resolver<V: Values> {
    values: V,
    /// For each site that gives segments, a window for each of its lines; those of site i start at `lines[i]`.
    windows: Vec<Window<V::Tally>>,
    lines: Vec<usize>,
    simd: Simd,
    memory: Reservation,
}

/// The cells of the block after one with these moves.
fn next_lanes(moves: &Moves) -> usize {
    (MOVES * moves.len / (moves.count() + 1)).clamp(1, (2 * moves.len).min(BLOCK))
}

impl<V: Values> Sweep<V> {
    fn new(lister: Lister, simd: Simd, budget: &Budget) -> Sweep<V> {
        let ends = lister.sites.iter().scan(0, |end, site| {
            *end += site.stride.filter(|stride| stride * SHORT < lister.grid.cells).unwrap_or(0);
            Some(*end)
        });
        let lines = [0].into_iter().chain(ends).collect();
        let solver = Resolver { values: V::new(), windows: Vec::new(), lines, simd, memory: budget.reservation() };
        Sweep { moves: lister.buffer(budget), lister, lanes: 8, solver }
    }

    /// Goes on to `len` with a second thread that lists the moves, a batch of blocks at a time.
    fn extend_in_parallel(&mut self, len: usize, budget: &Budget) -> Result<(), Stop> {
        let Sweep { lister, lanes, solver, .. } = self;
        let (send_full, full) = mpsc::channel();
        let (send_free, free) = mpsc::channel::<Vec<Moves>>();
        let mut first = solver.values.len();
        let size = (4 * MOVES / (self.moves.count() + 1)).clamp(4, 64);
        (0..4).for_each(|_| drop(send_free.send((0..size).map(|_| lister.buffer(budget)).collect())));
        let list = move || {
            let mut meter = budget.meter();
            while first < len
                && let Ok(mut batch) = free.recv()
            {
                let listed = batch.iter_mut().try_for_each(|moves| {
                    lister.list(first, (len - first).min(*lanes), moves, &mut meter)?;
                    (first, *lanes) =
                        (first + moves.len, if first + moves.len < len { next_lanes(moves) } else { *lanes });
                    Ok::<(), Stop>(())
                });
                if send_full.send(listed.map(|()| batch)).is_err() || listed.is_err() {
                    break;
                }
            }
        };
        // Where no thread can start, the channel closes and the caller goes on alone.
        budget.alongside(list, || {
            let send_free = send_free;
            let mut meter = budget.meter();
            for batch in full {
                let batch = batch?;
                batch.iter().try_for_each(|moves| solver.resolve(moves, &mut meter))?;
                let _ = send_free.send(batch);
            }
            Ok(())
        })
    }
}

impl<V: Values> Kernel for Sweep<V> {
    fn len(&self) -> usize {
        self.solver.values.len()
    }

    fn extend(&mut self, len: usize, budget: &Budget) -> Result<(), Stop> {
        let mut meter = budget.meter();
        let mut may_share = budget.threads() > 1;
        while self.len() < len {
            let left = len - self.len();
            self.lister.list(self.len(), left.min(self.lanes), &mut self.moves, &mut meter)?;
            self.solver.resolve(&self.moves, &mut meter)?;
            self.lanes = if left > self.lanes { next_lanes(&self.moves) } else { self.lanes };
            if may_share && self.moves.len == self.lanes && left / self.lanes * self.moves.count() > 16 * MOVES {
                may_share = false;
                self.extend_in_parallel(len, budget)?;
            }
        }
        Ok(())
    }

    fn view(&self) -> View<'_> {
        self.solver.values.view()
    }

    fn packed(&self) -> Option<Packed<'_>> {
        Some(self.solver.values.packed())
    }

    fn resume(&mut self, saved: &Saved, budget: &Budget) -> Result<usize, Stop> {
        if saved.is_suspect() {
            return Ok(0);
        }
        let mut meter = budget.meter();
        self.solver.values.reserve(saved.len(), &mut self.solver.memory)?;
        for cell in self.len()..saved.len() {
            meter.tick(u64::from(cell % 4 == 0))?;
            self.solver.values.push(saved.get(cell));
        }
        Ok(saved.len())
    }
}

/// [`Resolver::cells`] for a few plain moves, in a loop small enough to stay in registers.
#[inline(always)]
fn plain_cells<V: Values, const MOVES: usize>(
    values: &mut V,
    direct: [&[u32]; MOVES],
    moves: &Moves,
) -> (usize, usize) {
    let direct = direct.map(|slots| &slots[..moves.len]);
    for (lane, (&ending, &stuck)) in moves.ending[..moves.len].iter().zip(&moves.stuck).enumerate() {
        let options = direct
            .iter()
            .fold(values.no_options(), |options, slots| values.option(options, values.get(slots[lane] as usize)));
        let value = values.value(options, &mut [], &[], ending, stuck);
        values.push(value);
    }
    (0, 0)
}

impl<V: Values> Resolver<V> {
    fn resolve(&mut self, moves: &Moves, meter: &mut Meter) -> Result<(), Stop> {
        self.values.reserve(moves.len, &mut self.memory)?;
        if self.windows.is_empty() {
            self.windows = self.memory.filled(Window::default(), self.lines[self.lines.len() - 1])?;
        }
        let (read, grown) = self.simd.run(
            #[inline(always)]
            || self.cells(moves),
        );
        self.memory.grow(grown as u64)?;
        meter.tick((moves.len + moves.count() / 4 + read / 2) as u64 / 4)
    }

    /// Returns how many slots the windows read, and by how many bytes they grew.
    #[inline(always)]
    fn cells(&mut self, moves: &Moves) -> (usize, usize) {
        let Resolver { values, windows, lines, .. } = self;
        let direct: Vec<&[u32]> =
            moves.sites.iter().filter(|site| site.is_direct()).map(|site| &site.numbers[..]).collect();
        let others: Vec<_> = moves.sites.iter().zip(&*lines).filter(|site| !site.0.is_direct()).collect();
        match direct[..] {
            _ if !others.is_empty() => {}
            [a] => return plain_cells(values, [a], moves),
            [a, b] => return plain_cells(values, [a, b], moves),
            [a, b, c] => return plain_cells(values, [a, b, c], moves),
            [a, b, c, d] => return plain_cells(values, [a, b, c, d], moves),
            _ => {}
        }
        let mut open = Vec::new();
        let mut read = 0;
        let mut grown = 0;
        for lane in 0..moves.len {
            let mut options = values.no_options();
            for slots in &direct {
                options = values.option(options, values.get(slots[lane] as usize));
            }
            open.clear();
            for &(site, &lines) in &others {
                let numbers = site.of_cell(lane);
                match (site.stride, site.width) {
                    (None, 1) => {
                        numbers.iter().for_each(|&slot| options = values.option(options, values.get(slot as usize)))
                    }
                    (None, 2) => {
                        numbers.as_chunks::<2>().0.iter().for_each(|slots| options = values.split(options, slots))
                    }
                    (None, width) => {
                        numbers.chunks_exact(width).for_each(|slots| options = values.split(options, slots))
                    }
                    (Some(stride), _) => {
                        for &[low, len] in numbers.as_chunks::<2>().0 {
                            let line = lines + if stride == 1 { 0 } else { (low % stride as u32) as usize };
                            let low = low as usize;
                            let len = len as usize;
                            // A window that this cell has used must stay as it is.
                            if len <= SHORT || numbers.len() > 2 && (open.len() > 16 || open.contains(&line)) {
                                (0..len).for_each(|i| options = values.option(options, values.get(low + i * stride)));
                                read += len;
                                continue;
                            }
                            let before = windows[line].tally.bytes();
                            read += windows[line].slide(low, len, stride, |slot| values.get(slot));
                            grown += windows[line].tally.bytes() - before;
                            open.push(line);
                        }
                    }
                }
            }
            let value = values.value(options, windows, &open, moves.ending[lane], moves.stuck[lane]);
            values.push(value);
        }
        (read, grown)
    }
}
