//! A block of rows at a time: from inputs to cells, to values, to the filter and the sum.

use std::ops::Range;

use whowins_budget::{Budget, Meter};
use whowins_rules::{BinOp, Error, Instance, Int, Outcome};

use super::{Listing, Run};
use crate::Value;
use crate::batch::{BLOCK, Builder, Built, LIMIT, Machine, Reg};
use crate::grid::Grid;
use crate::plan::Extent;
use crate::sweep::{locate, parts};
use crate::table::Table;

/// In place of a cell: the part has no copies, or lies outside the table.
const ABSENT: i64 = -1;
const OUTSIDE: i64 = -2;
/// Plies and Grundy values in tables are below this.
const COLUMN: i64 = 1 << 32;

/// A box around the legal starts of the rows.
pub(super) fn starts(instance: &Instance, rows: &Grid, budget: &Budget) -> Option<Extent> {
    let (mut builder, lanes) = Builder::new(&rows.ranges(), budget);
    let (parts, _) = parts(&mut builder, instance, &instance.rules().start, lanes).ok()?;
    let range = |(axis, bounds): (usize, &whowins_rules::Bounds)| {
        let ranges = || parts.iter().map(|part| builder.range(part.position[axis]));
        let low = ranges().map(|range| range.0).min()?.max(bounds.low.to_i64()?);
        let high = ranges().map(|range| range.1).max()?;
        let high = high.min(bounds.high.as_ref().and_then(Int::to_i64).unwrap_or(LIMIT));
        (low <= high && high <= LIMIT / 2).then_some((low, high))
    };
    instance.bounds().iter().enumerate().map(range).collect()
}

/// The program for the filter and the sum.
struct Query {
    machine: Machine,
    kept: Reg,
    term: Reg,
}

impl Query {
    fn new(listing: &Listing, rows: &Grid, budget: &Budget) -> Built<Query> {
        let ranges = [rows.ranges(), vec![(0, 2), (-1, COLUMN), (-1, COLUMN)]].concat();
        let (mut builder, mut lanes) = Builder::new(&ranges, budget);
        if let Some((filter, _)) = &listing.filter {
            let test = builder.cond(filter, lanes)?;
            lanes = builder.only(lanes, test);
        }
        for column in (1..=2).filter(|&column| listing.sum_uses(column)) {
            builder.at_least(builder.input(rows.axes.len() + column), 0, lanes);
        }
        let term = builder.num(listing.sum.as_ref().map_or(&0.into(), |sum| &sum.0), lanes)?;
        let kept = builder.import(lanes.live, 0);
        let term = builder.import(term, 0);
        Ok(Query { machine: Machine::new(builder.finish()?, listing.simd), kept, term })
    }
}

pub(super) struct Blocks {
    start: Machine,
    legal: Reg,
    /// For each table and each part: its cell, and whether it has an odd number of copies.
    cells: Vec<Vec<(Reg, Reg)>>,
    /// Where there is an expression, and it could be compiled.
    query: Option<Query>,
    values: [Option<Value>; BLOCK],
    inputs: Vec<Int>,
    meter: Meter,
}

impl Blocks {
    pub fn new(listing: &Listing, rows: &Grid, tables: &[Table], budget: &Budget) -> Option<Blocks> {
        let (mut builder, lanes) = Builder::new(&rows.ranges(), budget);
        let (parts, legal) = parts(&mut builder, listing.instance, &listing.instance.rules().start, lanes).ok()?;
        let mut cells = vec![Vec::new(); tables.len()];
        for (table, cells) in tables.iter().zip(&mut cells) {
            for part in &parts {
                let (inside, cell) = locate(&mut builder, listing.instance, &table.grid, &part.position);
                let cell = builder.select_or(inside, cell, OUTSIDE);
                let counts = builder.saturating(BinOp::And, part.exists, legal);
                let cell = builder.select_or(counts, cell, ABSENT);
                cells.push((builder.import(cell, 0), builder.import(part.is_odd, 0)));
            }
        }
        let legal = builder.import(legal, 0);
        let query = (listing.filter.is_some() || listing.sum.is_some())
            .then(|| Query::new(listing, rows, budget).ok())
            .flatten();
        let start = Machine::new(builder.finish().ok()?, listing.simd);
        let inputs = vec![Int::ZERO; rows.axes.len()];
        // Rows that were computed are reported even after a stop, unless their expressions can run for long.
        let has_loops = start.has_loops() || query.as_ref().is_some_and(|query| query.machine.has_loops());
        let meter = if has_loops { budget.meter() } else { budget.meter_on_credit() };
        Some(Blocks { start, legal, cells, query, values: [None; BLOCK], inputs, meter })
    }

    /// Deals with up to a block of consecutive rows.
    pub fn rows(&mut self, run: &mut Run, grid: &Grid, rows: Range<usize>, tables: &mut [Table]) -> Result<(), Error> {
        (0..self.inputs.len())
            .for_each(|axis| grid.coordinates(axis, rows.start, &mut self.start.input(axis)[..rows.len()]));
        self.block(run, rows.len(), tables)
    }

    /// Deals with up to a block of rows whose inputs are the positions of these cells.
    pub fn cells(&mut self, run: &mut Run, cells: &[usize], tables: &mut [Table]) -> Result<(), Error> {
        for (index, axis) in tables[0].grid.axes.iter().enumerate() {
            self.start.input(index).iter_mut().zip(cells).for_each(|(input, &cell)| *input = axis.at(cell));
        }
        self.block(run, cells.len(), tables)
    }

    /// The values of the rows, as far as the tables know them.
    fn look_up(&mut self, run: &Run, len: usize, tables: &mut [Table]) -> Result<(), Error> {
        let columns = self.start.columns(len);
        for (index, (table, parts)) in tables.iter_mut().zip(&self.cells).enumerate() {
            let last = parts.iter().flat_map(|part| columns.get(part.0)).fold(ABSENT, |last, &cell| last.max(cell));
            // A faulty lane's cell means nothing.
            table.reach(((last + 1) as usize).min(table.grid.cells), table.grid.cells, run.budget)?;
            let view = table.view();
            let parts: Vec<(&[i64], &[i64])> =
                parts.iter().map(|part| (columns.get(part.0), columns.get(part.1))).collect();
            let value = |lane: usize| match parts[..] {
                _ if self.start.faults()[lane] => None,
                [(cells, is_odd)] if is_odd[lane] == 1 => view.get(usize::try_from(cells[lane]).ok()?),
                _ => {
                    let mut present = parts.iter().filter(|part| part.0[lane] != ABSENT);
                    let add = |total: u64, (cells, is_odd): &(&[i64], &[i64])| {
                        Some(total ^ (is_odd[lane] as u64 * view.get(usize::try_from(cells[lane]).ok()?)?.grundy?))
                    };
                    present.try_fold(0, add).map(Value::of_grundy)
                }
            };
            for (lane, known) in self.values[..len].iter_mut().enumerate() {
                *known = if index == 0 {
                    value(lane)
                } else {
                    known.zip(value(lane)).map(|(first, own)| Value { plies: first.plies, ..own })
                };
            }
        }
        Ok(())
    }

    fn block(&mut self, run: &mut Run, len: usize, tables: &mut [Table]) -> Result<(), Error> {
        self.start.run(len, &mut self.meter, &mut |_, _| Ok(()))?;
        self.look_up(run, len, tables)?;
        let width = self.inputs.len();
        if let Some(Query { machine, .. }) = &mut self.query {
            (0..width).for_each(|axis| machine.input(axis)[..len].copy_from_slice(&self.start.input(axis)[..len]));
            let optional = |column: Option<u64>| column.map_or(-1, |value| value as i64);
            let columns: [&dyn Fn(&Value) -> i64; 3] =
                [&|value| value.outcome as i64, &|value| optional(value.plies), &|value| optional(value.grundy)];
            for (index, column) in
                columns.iter().enumerate().filter(|(index, _)| [true, run.wanted.plies, run.wanted.grundy][*index])
            {
                let lanes = machine.input(width + index).iter_mut().zip(&self.values[..len]);
                lanes.for_each(|(lane, value)| *lane = value.as_ref().map_or(Outcome::Win as i64, column));
            }
            machine.run(len, &mut self.meter, &mut |_, _| Ok(()))?;
        }
        let has_expression = run.listing.filter.is_some() || run.listing.sum.is_some();
        let start = self.start.columns(len);
        let mut total = 0i128;
        let query = self.query.as_ref().map(|query| {
            (
                query.machine.faults(),
                query.machine.columns(len).get(query.kept),
                query.machine.columns(len).get(query.term),
            )
        });
        let mut flow = Ok(());
        for (lane, &legal) in start.get(self.legal).iter().enumerate() {
            let is_plain = query.map_or(has_expression, |query| query.0[lane]);
            let value = self.values[lane];
            if legal == 0 && !self.start.faults()[lane]
                || value.is_some() && !is_plain && query.is_some_and(|query| query.1[lane] == 0)
            {
                continue;
            }
            if is_plain || value.is_none() || run.sink.is_some() {
                self.inputs
                    .iter_mut()
                    .enumerate()
                    .for_each(|(axis, input)| *input = self.start.input_at(axis, lane).into());
            }
            match value {
                Some(value) if !is_plain => {
                    total += query.map_or(0, |query| i128::from(query.2[lane]));
                    run.keep(&self.inputs, value);
                }
                _ => flow = run.plain_row(&self.inputs, value),
            }
            if flow.is_err() && lane > 0 {
                *run.reached = Some((0..width).map(|axis| self.start.input_at(axis, lane - 1).into()).collect());
            }
            if flow.is_err() || run.is_closed {
                break;
            }
        }
        let high = Int::from((total >> 62) as i64).shifted_left(62);
        run.summary.sum = &(&run.summary.sum + &high) + (total & ((1 << 62) - 1)) as i64;
        flow
    }
}
