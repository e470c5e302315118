//! Listing from dense tables: choosing them, and reading no more of them than the question needs.

use whowins_analysis::{Cuboid, Interval, LIMIT, clamped};
use whowins_budget::Stop;
use whowins_rules::{Error, Int};
use whowins_words::{Words, words};

use super::Run;
use super::blocks::{Blocks, starts};
use crate::batch::BLOCK;
use crate::checkpoint::no_checkpoint;
use crate::grid::Grid;
use crate::plan::{Plan, kinds};
use crate::table::Table;

/// Tables are used where they cost no more than this many steps for each row, or this many in all.
const STEPS_A_ROW: u64 = 200_000;
const STEPS: u64 = 20_000_000;
/// A table that would not fit is cut short, but not below this many rows.
const FEWEST_ROWS: i64 = 1 << 24;
/// The most cells that are searched for losses between two looks at the budget.
const SCANNED_CELLS: usize = 1 << 24;

/// The rows that tables will serve, and what serves them.
struct Dense {
    rows: Grid,
    tables: Vec<Table>,
    blocks: Blocks,
    /// How many rows are dealt with.
    done: usize,
}

enum Setup {
    Ready(Box<Dense>),
    /// No row has a legal start, so there is nothing to compute or to save.
    NoStarts,
    Unsuited(Words),
}

const NO_TABLE: Setup = Setup::Unsuited(Words::fixed("no dense table suits it", "没有适合它的稠密表"));

impl Run<'_, '_, '_> {
    /// Deals with the first rows, usually all, and returns the inputs of the next.
    pub(super) fn dense(&mut self, inputs: &Cuboid<Int>) -> Result<Option<Vec<Int>>, Error> {
        let mut dense = match self.set_up(inputs)? {
            Setup::Ready(dense) => dense,
            Setup::Unsuited(reason) if self.listing.checkpoint.is_some() => return Err(no_checkpoint(reason)),
            Setup::Unsuited(_) | Setup::NoStarts => {
                return Ok(Some(inputs.iter().map(|side| side.low.clone()).collect()));
            }
        };
        let flow = match self.offset_of_rows(&dense) {
            Some(offset) => self.read_in_order(&mut dense, offset),
            None => self.look_up_each(&mut dense),
        };
        if let Some(last) = dense.done.checked_sub(1) {
            *self.reached = self.reached.take().max(Some(dense.rows.position(last)));
        }
        for table in &mut dense.tables {
            table.save(true)?;
        }
        flow?;
        // Only a single input's range is ever cut short.
        let next = Int::from(dense.rows.axes[0].range.high + 1);
        Ok((next <= inputs[0].high && !self.is_closed).then(|| vec![next]))
    }

    fn set_up(&self, inputs: &Cuboid<Int>) -> Result<Setup, Error> {
        let Run { listing, budget, .. } = *self;
        let Some((rows, plans)) = self.plans(inputs)? else { return Ok(NO_TABLE) };
        if plans.is_empty() {
            return Ok(Setup::NoStarts);
        }
        let mut tables = Vec::new();
        for plan in &plans {
            match Table::start(plan, listing.instance, listing.simd, budget) {
                Ok(Some(table)) => tables.push(table),
                Ok(None) | Err(Stop::Memory) => return Ok(NO_TABLE),
                Err(stop) => return Err(stop.into()),
            }
        }
        let Ok(blocks) = Blocks::new(listing, &rows, &tables, budget) else {
            budget.check()?;
            return Ok(Setup::Unsuited(words!("its start is too complex", "它的初始局面太复杂")));
        };
        match (listing.checkpoint, &mut tables[..]) {
            (Some(path), [table]) => table.keep_in(path, &plans[0], listing.instance, budget)?,
            (Some(_), _) => {
                return Ok(Setup::Unsuited(words!("it has both plies and Grundy values", "它同时有步数和 SG 值")));
            }
            (None, _) => {}
        }
        Ok(Setup::Ready(Box::new(Dense { rows, tables, blocks, done: 0 })))
    }

    /// The first rows for which tables fit and pay, and the plans for those.
    fn plans(&self, inputs: &Cuboid<Int>) -> Result<Option<(Grid, Vec<Plan>)>, Stop> {
        let mut sides: Cuboid<i64> =
            inputs.iter().map(|side| Interval::words(clamped(&side.low), clamped(&side.high))).collect();
        if let [only] = &mut sides[..] {
            only.high = only.high.min(LIMIT / 2);
        }
        if sides.is_empty() || sides.iter().any(|side| side.high > LIMIT / 2) {
            return Ok(None);
        }
        while let Some(rows) = Grid::natural(&sides) {
            if let Some(plans) = self.plans_for(&rows)? {
                return Ok(Some((rows, plans)));
            }
            match &mut sides[..] {
                // As far as a table fits, the first rows still come quickly.
                [only] if only.high > FEWEST_ROWS && only.high / 4 > only.low => only.high /= 4,
                _ => break,
            }
        }
        Ok(None)
    }

    /// A plan for each table that `rows` need. They need none where no start is legal.
    fn plans_for(&self, rows: &Grid) -> Result<Option<Vec<Plan>>, Stop> {
        let Run { listing, budget, wanted, .. } = *self;
        let instance = listing.instance;
        let Some(kinds) = kinds(instance, instance.rules().starts_single(), wanted) else { return Ok(None) };
        let Some(starts) =
            starts(instance, rows, budget).ok().filter(|starts| starts.iter().all(|side| side.high <= LIMIT / 2))
        else {
            budget.check()?;
            return Ok(None);
        };
        if starts.is_empty() {
            return Ok(Some(Vec::new()));
        }
        let most_steps = (rows.cells as u64).saturating_mul(STEPS_A_ROW).max(STEPS);
        let mut plans = Vec::new();
        for &kind in kinds {
            match Plan::new(instance, &starts, kind, budget)? {
                Some(plan) if plan.steps <= most_steps || listing.checkpoint.is_some() => plans.push(plan),
                _ => return Ok(None),
            }
        }
        Ok(Some(plans))
    }

    /// The cell of the first row, where the rows are one table's cells in order.
    fn offset_of_rows(&self, dense: &Dense) -> Option<usize> {
        let [table] = &dense.tables[..] else { return None };
        let rows_are_positions = self.listing.starts_at_inputs() && !self.listing.instance.game().has_turn;
        if rows_are_positions { table.grid.offset_of(&dense.rows) } else { None }
    }

    fn look_up_each(&mut self, dense: &mut Dense) -> Result<(), Error> {
        let Dense { rows, tables, blocks, done } = dense;
        while *done < rows.cells && !self.is_closed {
            self.budget.progress("listing the rows", *done as u64, Some(rows.cells as u64));
            let end = rows.cells.min(*done + BLOCK);
            blocks.rows(self, rows, *done..end, tables)?;
            *done = end;
            self.budget.spend(BLOCK as u64)?;
        }
        Ok(())
    }

    /// Computes the one table a stretch at a time, and reports each stretch without finding its rows one by one.
    fn read_in_order(&mut self, dense: &mut Dense, offset: usize) -> Result<(), Error> {
        let only_counts = !self.listing.has_query() && self.sink.is_none();
        let only_losers = self.listing.keeps_only_losers() && dense.tables[0].view().is_decided();
        let last_cell = offset + dense.rows.cells;
        while dense.done < dense.rows.cells && !self.is_closed {
            let table = &mut dense.tables[0];
            // What was computed before a stop is still reported.
            let flow = table.reach(offset + dense.done + 1, last_cell, self.budget);
            let end = table.len().saturating_sub(offset).clamp(dense.done, dense.rows.cells);
            if only_counts && let Some(part) = table.view().tally(offset + dense.done..offset + end, self.listing.simd)
            {
                self.summary.add_times(&part, 1);
                dense.done = end;
            }
            while dense.done < end && !self.is_closed {
                dense.done =
                    if only_losers { self.read_losers(dense, offset, end)? } else { self.read_rows(dense, end)? };
                if flow.is_ok() {
                    self.budget.spend(BLOCK as u64)?;
                    self.budget.progress("computing the table", (offset + dense.done) as u64, Some(last_cell as u64));
                }
            }
            flow?;
        }
        Ok(())
    }

    /// Deals with a block of rows before `end`, and returns the next row.
    fn read_rows(&mut self, dense: &mut Dense, end: usize) -> Result<usize, Error> {
        let next = end.min(dense.done + BLOCK);
        dense.blocks.rows(self, &dense.rows, dense.done..next, &mut dense.tables)?;
        Ok(next)
    }

    /// The same with a block of the rows that lose.
    fn read_losers(&mut self, dense: &mut Dense, offset: usize, end: usize) -> Result<usize, Error> {
        let cells = offset + dense.done..offset + end.min(dense.done + SCANNED_CELLS);
        let losers = dense.tables[0].view().losers(cells.clone(), BLOCK);
        dense.blocks.cells(self, &losers, &mut dense.tables)?;
        let next_cell = if losers.len() == BLOCK { losers[BLOCK - 1] + 1 } else { cells.end };
        Ok(next_cell - offset)
    }
}
