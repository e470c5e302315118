//! A block of rows at a time: from inputs to cells, to values, to the filter and the sum.

use std::ops::Range;

use whowins_analysis::{Cuboid, Interval, LIMIT, clamped};
use whowins_budget::{Budget, Meter};
use whowins_rules::{BinOp, Error, Instance, Int, Outcome};

use super::query::{Column, QueryProgram, Verdict};
use super::{Listing, Run};
use crate::Value;
use crate::batch::{BLOCK, Builder, Built, Columns, Machine, Reg};
use crate::grid::Grid;
use crate::table::Table;
use crate::value::NimSum;
use crate::view::View;

/// In place of a cell: the part has no copies, or lies outside the table.
const ABSENT: i64 = -1;
const OUTSIDE: i64 = -2;

/// A box around the legal starts of the rows. It is empty where there is none.
pub(super) fn starts(instance: &Instance, rows: &Grid, budget: &Budget) -> Built<Cuboid<i64>> {
    let (mut builder, lanes) = Builder::new(&rows.cuboid(), budget);
    let start = builder.sum(instance, &instance.rules().start, lanes)?;
    let side = |axis: usize| {
        let bounds = &instance.bounds()[axis];
        let legal = Interval::words(clamped(&bounds.low), bounds.high.as_ref().map_or(LIMIT, clamped));
        let parts = start.parts.iter().map(|part| builder.range(part.position[axis]));
        parts.fold(Interval::words(1, 0), |all, part| all.hull(&part)).meet(&legal)
    };
    Ok((0..instance.width()).map(side).collect())
}

/// The columns that say where one part of a start is in one table.
struct PartCell {
    cell: Reg,
    is_odd: Reg,
}

pub(super) struct Blocks {
    /// The program for the starts.
    start: Machine,
    is_legal: Reg,
    /// For each table and each part.
    cells: Vec<Vec<PartCell>>,
    /// Where there is a filter or a sum, and it could be compiled.
    query: Option<QueryProgram>,
    values: [Option<Value>; BLOCK],
    /// The inputs of one row.
    inputs: Vec<Int>,
    meter: Meter,
}

/// The value of a lane's start, if the table knows it.
#[inline]
fn start_value(view: View, parts: &[PartCell], columns: &Columns, lane: usize) -> Option<Value> {
    let cell = |part: &PartCell| columns.get(part.cell)[lane];
    let is_odd = |part: &PartCell| columns.get(part.is_odd)[lane] == 1;
    if let [part] = parts
        && is_odd(part)
    {
        return view.get(cell(part).try_into().ok()?);
    }
    let mut total = NimSum::default();
    for part in parts.iter().filter(|part| cell(part) != ABSENT) {
        total.add(view.get(cell(part).try_into().ok()?)?.grundy?, is_odd(part));
    }
    Some(total.value())
}

impl Blocks {
    pub fn new(listing: &Listing, rows: &Grid, tables: &[Table], budget: &Budget) -> Built<Blocks> {
        let instance = listing.instance;
        let (mut builder, lanes) = Builder::new(&rows.cuboid(), budget);
        let start = builder.sum(instance, &instance.rules().start, lanes)?;
        let mut cells = Vec::new();
        for table in tables {
            let mut in_table = Vec::new();
            for part in &start.parts {
                let located = builder.locate(instance, &table.grid, &part.position);
                let cell = builder.select_or(located.is_inside, located.cell, OUTSIDE);
                let counts = builder.saturating(BinOp::And, part.exists, start.is_legal);
                let cell = builder.select_or(counts, cell, ABSENT);
                in_table.push(PartCell { cell: builder.import(cell, 0), is_odd: builder.import(part.is_odd, 0) });
            }
            cells.push(in_table);
        }
        let is_legal = builder.import(start.is_legal, 0);
        let start = Machine::new(builder.finish()?, listing.simd);
        let query = if listing.has_query() { QueryProgram::new(listing, rows, budget).ok() } else { None };
        // Rows that were computed are reported even after a stop, unless their expressions can run for long.
        let has_loops = start.has_loops() || query.as_ref().is_some_and(|query| query.machine.has_loops());
        let meter = if has_loops { budget.meter() } else { budget.meter_on_credit() };
        let inputs = vec![Int::ZERO; rows.axes.len()];
        Ok(Blocks { start, is_legal, cells, query, values: [None; BLOCK], inputs, meter })
    }

    /// Deals with up to a block of consecutive rows.
    pub fn rows(&mut self, run: &mut Run, grid: &Grid, rows: Range<usize>, tables: &mut [Table]) -> Result<(), Error> {
        for (index, axis) in grid.axes.iter().enumerate() {
            axis.fill(rows.start, &mut self.start.input(index)[..rows.len()]);
        }
        self.block(run, rows.len(), tables)
    }

    /// Deals with up to a block of rows whose inputs are the positions of these cells.
    pub fn cells(&mut self, run: &mut Run, cells: &[usize], tables: &mut [Table]) -> Result<(), Error> {
        for (index, axis) in tables[0].grid.axes.iter().enumerate() {
            self.start.input(index).iter_mut().zip(cells).for_each(|(input, &cell)| *input = axis.at(cell));
        }
        self.block(run, cells.len(), tables)
    }

    fn block(&mut self, run: &mut Run, len: usize, tables: &mut [Table]) -> Result<(), Error> {
        self.start.run(len, &mut self.meter, &mut |_, _| Ok(()))?;
        self.look_up(run.budget, len, tables)?;
        self.run_query(run, len)?;
        let mut total = 0;
        let flow = self.report(run, len, &mut total);
        run.summary.sum = &run.summary.sum + &Int::from(total);
        flow
    }

    /// Fills `self.values`, as far as the tables know them.
    fn look_up(&mut self, budget: &Budget, len: usize, tables: &mut [Table]) -> Result<(), Error> {
        let columns = self.start.columns(len);
        let faults = self.start.faults();
        for (index, (table, parts)) in tables.iter_mut().zip(&self.cells).enumerate() {
            let last = parts.iter().flat_map(|part| columns.get(part.cell)).fold(ABSENT, |last, &cell| last.max(cell));
            // A faulty lane's cell means nothing.
            table.reach(((last + 1) as usize).min(table.grid.cells), table.grid.cells, budget)?;
            let view = table.view();
            for (lane, known) in self.values[..len].iter_mut().enumerate() {
                let own = if faults[lane] { None } else { start_value(view, parts, &columns, lane) };
                *known = if index == 0 { own } else { known.zip(own).map(|(known, own)| known.filled_from(own)) };
            }
        }
        Ok(())
    }

    fn run_query(&mut self, run: &Run, len: usize) -> Result<(), Error> {
        let Some(QueryProgram { machine, .. }) = &mut self.query else { return Ok(()) };
        let width = self.inputs.len();
        for axis in 0..width {
            machine.input(axis)[..len].copy_from_slice(&self.start.input(axis)[..len]);
        }
        for column in Column::ALL.into_iter().filter(|column| column.is_in(run.wanted)) {
            for (lane, value) in machine.input(width + column as usize).iter_mut().zip(&self.values[..len]) {
                // A row without a value goes the plain way, so any number in range will do.
                *lane = value.map_or(Outcome::Win as i64, |value| column.of(value));
            }
        }
        Ok(machine.run(len, &mut self.meter, &mut |_, _| Ok(()))?)
    }

    /// Hands over the rows in order. The terms of the sum that the program has worked out go to `total`.
    fn report(&mut self, run: &mut Run, len: usize, total: &mut i128) -> Result<(), Error> {
        let Blocks { start, inputs, .. } = self;
        let load = |inputs: &mut [Int], lane: usize| {
            inputs.iter_mut().enumerate().for_each(|(axis, input)| *input = start.input_at(axis, lane).into());
        };
        let without_program = if run.listing.has_query() { Verdict::Unknown } else { Verdict::Kept { term: 0 } };
        let verdicts = self.query.as_ref().map(|query| query.verdicts(len));
        for (lane, &is_legal) in start.columns(len).get(self.is_legal).iter().enumerate() {
            if is_legal == 0 && !start.faults()[lane] {
                continue;
            }
            let verdict = verdicts.as_ref().map_or(without_program, |verdict_of| verdict_of(lane));
            match (self.values[lane], verdict) {
                (Some(_), Verdict::Dropped) => continue,
                (Some(value), Verdict::Kept { term }) => {
                    if run.sink.is_some() {
                        load(inputs, lane);
                    }
                    *total += i128::from(term);
                    run.keep(inputs, value);
                }
                (known, _) => {
                    load(inputs, lane);
                    let flow = run.plain_row(inputs, known);
                    if flow.is_err() && lane > 0 {
                        load(inputs, lane - 1);
                        *run.reached = Some(inputs.clone());
                    }
                    flow?;
                }
            }
            if run.is_closed {
                break;
            }
        }
        Ok(())
    }
}
