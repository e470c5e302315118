//! The general dense engine: one pass over a grid, in an order in which moves lead to earlier cells.
//!
//! For each block of cells, a compiled program lists the [`moves`] as slots, and the [`resolver`] turns them into values.
//!
//! The order is only a guess. A cell with a move that leads out of the grid or to a later cell stays unknown, as does
//! one where the rules fail, and so does every cell that reaches such a cell.

mod cells;
mod compile;
mod moves;
mod resolver;
mod segment;
mod window;

use std::sync::mpsc;

use whowins_budget::{Budget, Meter, Stop};
use whowins_rules::Instance;

use crate::batch::{BLOCK_MOVES, Built, Unsupported, next_block_len};
use crate::checkpoint::{Packed, Saved};
use crate::grid::Grid;
use crate::kernel::{Kernel, Kind};
use crate::simd::Simd;
use crate::valuation::{Grundy, Outcomes, Plies};
use crate::view::View;
use cells::{Cells, Swept};
use moves::{Lister, Moves};
use resolver::Resolver;
pub(crate) use segment::segment_of;

/// Values are kept in slots: one that is never known, one for a move that is not legal, one for no position at all,
/// and from `FIRST` on the cells.
const UNKNOWN: u32 = 0;
const NO_MOVE: u32 = 1;
const EMPTY: u32 = 2;
const FIRST: u32 = 4;
/// The most cells, which keeps slots and plies within their words.
pub(crate) const MOST_CELLS: usize = Plies::MOST_POSITIONS;

/// A second thread pays once this many moves are left.
const MOVES_TO_SHARE: usize = 16 * BLOCK_MOVES;
/// How many batches of blocks circle between the two threads.
const BATCHES: usize = 4;

pub(crate) fn kernel(
    instance: &Instance,
    grid: &Grid,
    kind: Kind,
    simd: Simd,
    budget: &Budget,
) -> Built<Box<dyn Kernel>> {
    if grid.cells > MOST_CELLS {
        return Err(Unsupported);
    }
    let lister = Lister::new(compile::compile(instance, grid, budget)?, grid, simd);
    Ok(match kind {
        Kind::Outcome => Box::new(Sweep::<Outcomes>::new(lister, simd, budget)),
        Kind::Plies => Box::new(Sweep::<Plies>::new(lister, simd, budget)),
        Kind::Grundy => Box::new(Sweep::<Grundy>::new(lister, simd, budget)),
    })
}

struct Sweep<V: Swept> {
    blocks: Blocks,
    moves: Moves,
    resolver: Resolver<V>,
}

/// Lists the moves in blocks of a length that suits them.
struct Blocks {
    lister: Lister,
    /// The cells of the next block.
    len: usize,
}

impl Blocks {
    /// Lists one block from the cell `first`, which ends no later than `end`.
    fn list(&mut self, first: usize, end: usize, moves: &mut Moves, meter: &mut Meter) -> Result<(), Stop> {
        self.lister.list(first, self.len.min(end - first), moves, meter)?;
        if first + moves.len < end {
            self.len = next_block_len(moves.len, moves.count(), self.len);
        }
        Ok(())
    }
}

impl<V: Swept> Sweep<V> {
    fn new(lister: Lister, simd: Simd, budget: &Budget) -> Sweep<V> {
        let resolver = Resolver::new(&lister, simd, budget);
        Sweep { moves: lister.buffer(budget), blocks: Blocks { lister, len: 8 }, resolver }
    }

    /// Goes on to `end` with a second thread that lists the moves, a batch of blocks at a time.
    fn extend_in_parallel(&mut self, end: usize, budget: &Budget) -> Result<(), Stop> {
        let Sweep { blocks, resolver, moves } = self;
        let (send_listed, listed) = mpsc::channel();
        let (send_free, free) = mpsc::channel::<Vec<Moves>>();
        let batch_len = (4 * BLOCK_MOVES / (moves.count() + 1)).clamp(4, 64);
        for _ in 0..BATCHES {
            let _ = send_free.send((0..batch_len).map(|_| blocks.lister.buffer(budget)).collect());
        }
        let mut first = resolver.cells.len();
        let list_ahead = move || {
            let mut meter = budget.meter();
            while first < end
                && let Ok(mut batch) = free.recv()
            {
                let flow: Result<(), Stop> = batch.iter_mut().try_for_each(|moves| {
                    blocks.list(first, end, moves, &mut meter)?;
                    first += moves.len;
                    Ok(())
                });
                if send_listed.send(flow.map(|()| batch)).is_err() || flow.is_err() {
                    break;
                }
            }
        };
        // Where no thread can start, the channel closes and the caller goes on alone.
        budget.alongside(list_ahead, move || {
            let mut meter = budget.meter();
            for batch in listed {
                let batch = batch?;
                batch.iter().try_for_each(|moves| resolver.resolve(moves, &mut meter))?;
                let _ = send_free.send(batch);
            }
            Ok(())
        })
    }
}

impl<V: Swept> Kernel for Sweep<V> {
    fn len(&self) -> usize {
        self.resolver.cells.len()
    }

    fn extend(&mut self, len: usize, budget: &Budget) -> Result<(), Stop> {
        let mut meter = budget.meter();
        let mut may_share = budget.threads() > 1;
        while self.len() < len {
            let first = self.len();
            self.blocks.list(first, len, &mut self.moves, &mut meter)?;
            self.resolver.resolve(&self.moves, &mut meter)?;
            let is_steady = self.moves.len == self.blocks.len;
            let moves_left = (len - first) / self.blocks.len * self.moves.count();
            if may_share && is_steady && moves_left > MOVES_TO_SHARE {
                may_share = false;
                self.extend_in_parallel(len, budget)?;
            }
        }
        Ok(())
    }

    fn view(&self) -> View<'_> {
        V::view(&self.resolver.cells)
    }

    fn packed(&self) -> Option<Packed<'_>> {
        Some(self.resolver.cells.packed())
    }

    fn resume(&mut self, saved: &Saved, budget: &Budget) -> Result<usize, Stop> {
        if saved.is_suspect() {
            return Ok(0);
        }
        let mut meter = budget.meter();
        self.resolver.make_room(saved.len())?;
        for cell in self.len()..saved.len() {
            meter.tick(u64::from(cell % 4 == 0))?;
            self.resolver.push(saved.get(cell));
        }
        Ok(saved.len())
    }
}
