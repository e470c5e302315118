//! Listing from dense tables: choosing them, and reading no more of them than the question needs.

use whowins_budget::Stop;
use whowins_rules::{Error, Int};

use super::Run;
use super::blocks::{Blocks, starts};
use crate::batch::{BLOCK, LIMIT};
use crate::checkpoint::no_checkpoint;
use crate::grid::Grid;
use crate::plan::{Plan, kinds};
use crate::table::Table;

/// Tables are used where they cost no more than this many steps for each row, or this many in all.
const STEPS_A_ROW: u64 = 200_000;
const STEPS: u64 = 20_000_000;

fn inputs_at(grid: &Grid, cell: usize) -> Vec<Int> {
    grid.axes.iter().map(|axis| Int::from(axis.at(cell))).collect()
}

impl Run<'_, '_, '_> {
    /// Deals with the first rows, usually all, and returns the inputs of the next.
    pub(super) fn dense(&mut self, ranges: &[(Int, Int)]) -> Result<Option<Vec<Int>>, Error> {
        let first = || Ok(Some(ranges.iter().map(|range| range.0.clone()).collect()));
        let checkpoint = self.listing.checkpoint;
        let refuse = |reason| if checkpoint.is_some() { Err(no_checkpoint(reason)) } else { first() };
        let Some((rows, plans)) = self.plans(ranges) else { return refuse("no dense table suits it") };
        let mut tables = Vec::new();
        for plan in &plans {
            match Table::start(plan, self.listing.instance, self.listing.simd, self.budget) {
                Ok(Some(table)) => tables.push(table),
                Ok(None) | Err(Stop::Memory) => return refuse("no dense table suits it"),
                Err(stop) => return Err(stop.into()),
            }
        }
        let Some(mut blocks) = Blocks::new(self.listing, &rows, &tables, self.budget) else {
            return refuse("its start is too complex");
        };
        match (checkpoint, &mut tables[..]) {
            (Some(path), [table]) => table.keep_in(path, &plans[0], self.listing.instance, self.budget)?,
            (Some(_), _) => return refuse("it has both plies and Grundy values"),
            (None, _) => {}
        }
        let mut done = 0;
        let flow = self.read(&rows, &mut tables, &mut blocks, &mut done);
        if done > 0 {
            *self.reached = self.reached.take().max(Some(inputs_at(&rows, done - 1)));
        }
        tables.iter_mut().try_for_each(|table| table.save(true)).and(flow)?;
        // Only a single input's range is ever cut short.
        let next = Int::from(rows.axes[0].high + 1);
        Ok((next <= ranges[0].1 && !self.is_closed).then(|| vec![next]))
    }

    /// The rows that tables will serve, and the plans for them.
    fn plans(&self, ranges: &[(Int, Int)]) -> Option<(Grid, Vec<Plan>)> {
        let listing = self.listing;
        let kinds = kinds(listing.instance, listing.instance.rules().starts_single(), self.wanted)?;
        let word = |value: &Int| value.to_i64().filter(|&value| value < LIMIT / 2);
        let top = |high: &Int| word(high).or((ranges.len() == 1).then_some(LIMIT / 2));
        let mut words = ranges.iter().map(|(low, high)| word(low).zip(top(high))).collect::<Option<Vec<_>>>()?;
        loop {
            let rows = Grid::natural(&words)?;
            let extent = starts(listing.instance, &rows, self.budget);
            let plans: Option<Vec<Plan>> =
                kinds.iter().map(|&kind| Plan::new(listing.instance, extent.as_ref()?, kind, self.budget)).collect();
            let most = (rows.cells as u64).saturating_mul(STEPS_A_ROW).max(STEPS);
            let pays = |plans: &Vec<Plan>| listing.checkpoint.is_some() || plans.iter().all(|plan| plan.steps <= most);
            match (plans.filter(pays), &mut words[..]) {
                (Some(plans), _) => return Some((rows, plans)),
                // As far as a table fits, the first rows still come quickly.
                (None, [(low, high)]) if *high > 1 << 24 && *high / 4 > *low => *high /= 4,
                (None, _) => return None,
            }
        }
    }

    /// Goes through `rows`, counting in `done` those that are dealt with.
    fn read(&mut self, rows: &Grid, tables: &mut [Table], blocks: &mut Blocks, done: &mut usize) -> Result<(), Error> {
        let listing = self.listing;
        // Where the rows are the table's last cells in order, they can be read without finding each one.
        let offset = match &*tables {
            [table] if listing.starts_at_inputs() && !listing.instance.game().has_turn => table.grid.offset_of(rows),
            _ => None,
        };
        let only_counts = listing.filter.is_none() && listing.sum.is_none() && self.sink.is_none();
        let only_losers = listing.keeps_only_losers() && tables[0].view().is_decided();
        let mut picked = Vec::new();
        while *done < rows.cells && !self.is_closed {
            let Some(offset) = offset else {
                self.budget.progress("listing the rows", *done as u64, Some(rows.cells as u64));
                let end = rows.cells.min(*done + BLOCK);
                blocks.rows(self, rows, *done..end, tables)?;
                self.budget.spend(BLOCK as u64)?;
                *done = end;
                continue;
            };
            // What was computed before a stop is still reported.
            let flow = tables[0].reach(offset + *done + 1, offset + rows.cells, self.budget);
            let end = tables[0].len().saturating_sub(offset).clamp(*done, rows.cells);
            if only_counts && let Some(part) = tables[0].view().tally(offset + *done..offset + end, listing.simd) {
                self.summary.add_times(&part, 1);
                *done = end;
            }
            while *done < end && !self.is_closed {
                let mut next = end.min(*done + BLOCK);
                if only_losers {
                    picked.clear();
                    next = tables[0].view().losers(
                        offset + *done..offset + end.min(*done + (1 << 24)),
                        BLOCK,
                        &mut picked,
                    ) - offset;
                    blocks.cells(self, &picked, tables)?;
                } else {
                    blocks.rows(self, rows, *done..next, tables)?;
                }
                *done = next;
                if flow.is_ok() {
                    self.budget.spend(BLOCK as u64)?;
                    self.budget.progress(
                        "computing the table",
                        (offset + *done) as u64,
                        Some((offset + rows.cells) as u64),
                    );
                }
            }
            flow?;
        }
        Ok(())
    }
}
