//! The program that lists the moves from a block of cells.

use whowins_budget::Budget;
use whowins_rules::{BinOp, Ending, Instance, MoveRule, PartRule};

use super::segment::Segment;
use super::{EMPTY, FIRST, NO_MOVE, PLAYS_ON, UNKNOWN};
use crate::batch::{Builder, Built, LIMIT, Lanes, Program, Reg};
use crate::grid::Grid;

/// What one place in the program gives.
#[derive(Clone)]
pub(super) struct Site {
    /// The lane of the cell that each move is from; `None` where there is one move for each cell.
    pub root: Option<Reg>,
    /// For a segment, its lowest slot and its length; else the slots of a move's parts.
    pub columns: Vec<Reg>,
    /// For a segment, the distance between its slots.
    pub stride: Option<usize>,
}

pub(super) struct Compiled {
    pub program: Program,
    pub sites: Vec<Site>,
    /// The outcome by an ending or [`PLAYS_ON`], and the outcome with no move.
    pub ending: Reg,
    pub stuck: Reg,
}

/// Whether a position is legal.
fn is_legal(builder: &mut Builder, instance: &Instance, position: &[Reg]) -> Reg {
    let word = |value: &whowins_rules::Int| value.to_i64().unwrap_or(LIMIT).min(LIMIT);
    position.iter().zip(instance.bounds()).fold(builder.constant(1), |legal, (&value, bounds)| {
        let inside = builder.within(value, word(&bounds.low), bounds.high.as_ref().map_or(LIMIT, word));
        builder.and(legal, inside)
    })
}

/// Whether a legal position lies in the grid, and then its cell.
pub(crate) fn locate(builder: &mut Builder, instance: &Instance, grid: &Grid, position: &[Reg]) -> (Reg, Reg) {
    let mut inside = builder.constant(1);
    let mut cell = builder.constant(0);
    for ((&value, axis), bounds) in position.iter().zip(&grid.axes).zip(instance.bounds()) {
        let low = if bounds.low == axis.low.into() { -LIMIT } else { axis.low };
        let high = if bounds.high == Some(axis.high.into()) { LIMIT } else { axis.high };
        let within = builder.within(value, low, high);
        let offset = builder.by_constant(BinOp::Sub, value, axis.origin());
        let scaled = builder.by_constant(BinOp::Mul, offset, axis.stride);
        inside = builder.and(inside, within);
        cell = builder.saturating(BinOp::Add, cell, scaled);
    }
    (inside, cell)
}

/// A part of a sum as columns.
pub(crate) struct Part {
    pub position: Vec<Reg>,
    /// Whether there is a copy of it, and whether their number is odd.
    pub exists: Reg,
    pub is_odd: Reg,
}

/// The parts, and whether all are legal.
pub(crate) fn parts(
    builder: &mut Builder,
    instance: &Instance,
    parts: &[PartRule],
    lanes: Lanes,
) -> Built<(Vec<Part>, Reg)> {
    let mut built = Vec::new();
    let mut all_legal = builder.constant(1);
    for part in parts {
        let copies = builder.num(part.copies.as_ref().unwrap_or(&1.into()), lanes)?;
        let copies = builder.at_least(copies, 0, lanes);
        let exists = builder.within(copies, 1, LIMIT);
        let is_odd = builder.by_constant(BinOp::And, copies, 1);
        let existing = builder.only(lanes, exists);
        let position =
            part.target.iter().map(|coordinate| builder.num(coordinate, existing)).collect::<Built<Vec<_>>>()?;
        let legal = is_legal(builder, instance, &position);
        let legal = builder.select_or(exists, legal, 1);
        all_legal = builder.and(all_legal, legal);
        built.push(Part { position, exists, is_odd });
    }
    Ok((built, all_legal))
}

pub(super) struct Compiler<'a> {
    pub instance: &'a Instance,
    pub grid: &'a Grid,
    /// The cell that the moves are from.
    own: Reg,
    sites: Vec<Site>,
}

pub(super) fn compile(instance: &Instance, grid: &Grid, budget: &Budget) -> Built<Compiled> {
    let (mut builder, all) = Builder::new(&grid.ranges(), budget);
    let position: Vec<Reg> = (0..instance.width()).map(|axis| builder.input(axis)).collect();
    let own = locate(&mut builder, instance, grid, &position).1;
    let mut compiler = Compiler { instance, grid, own, sites: Vec::new() };
    let (ending, playing) = first_outcome(&mut builder, &instance.rules().endings, all)?;
    for (rule, tightened) in instance.rules().moves.iter().zip(instance.tightened_moves()) {
        match Segment::of(rule) {
            Some(segment) => builder.clauses(&segment.outer, playing, &mut |builder, lanes| {
                segment.compile(builder, &mut compiler, lanes)
            })?,
            None => builder.clauses(&tightened.clauses, playing, &mut |builder, lanes| {
                compiler.single(builder, tightened, lanes)
            })?,
        }
    }
    let stuck = first_outcome(&mut builder, &instance.rules().stuck, playing)?.0;
    let ending = builder.import(ending, 0);
    let stuck = builder.import(stuck, 0);
    Ok(Compiled { program: builder.finish()?, sites: compiler.sites, ending, stuck })
}

/// The outcome of the first line that holds, and the lanes where none does.
pub(crate) fn first_outcome(builder: &mut Builder, lines: &[Ending], mut lanes: Lanes) -> Built<(Reg, Lanes)> {
    let mut tests = Vec::new();
    for line in lines {
        let holds = builder.cond(&line.condition, lanes)?;
        tests.push((holds, builder.constant(super::rank(line.outcome).into())));
        lanes = builder.except(lanes, holds);
    }
    let none = builder.constant(PLAYS_ON.into());
    Ok((tests.into_iter().rev().fold(none, |later, (holds, outcome)| builder.select(holds, outcome, later)), lanes))
}

impl Compiler<'_> {
    /// Whether a legal position is computed before the cell that the move is from, and then its slot.
    pub fn slot(&self, builder: &mut Builder, position: &[Reg]) -> (Reg, Reg) {
        let (inside, cell) = locate(builder, self.instance, self.grid, position);
        let last = builder.by_constant(BinOp::Sub, self.own, 1);
        let earlier = builder.at_most(cell, last);
        (builder.and(inside, earlier), builder.by_constant(BinOp::Add, cell, FIRST.into()))
    }

    pub fn emit(&mut self, builder: &mut Builder, columns: &[Reg], stride: Option<usize>, lanes: Lanes) {
        let columns = columns.iter().map(|&column| builder.import(column, lanes.frame)).collect();
        self.sites.push(Site { root: (lanes.frame > 0).then(|| builder.root(lanes.frame)), columns, stride });
        builder.emit(lanes.frame);
    }

    /// One move in each lane.
    fn single(&mut self, builder: &mut Builder, rule: &MoveRule, lanes: Lanes) -> Built<()> {
        let (parts, legal) = parts(builder, self.instance, &rule.parts, lanes)?;
        let moving = builder.only(lanes, legal);
        let mut columns = Vec::new();
        for part in parts {
            let (known, slot) = self.slot(builder, &part.position);
            let slot = builder.select_or(known, slot, UNKNOWN.into());
            columns.push(builder.select_or(part.exists, slot, EMPTY.into()));
            // An even number of copies cancels, but play in it must still be known to end.
            if builder.value(part.is_odd) != Some(1) {
                let empty = builder.constant(EMPTY.into());
                columns.push(builder.select(part.is_odd, empty, columns[columns.len() - 1]));
            }
        }
        for (index, column) in columns.iter_mut().enumerate() {
            *column = builder.select_or(moving.live, *column, if index == 0 { NO_MOVE } else { EMPTY }.into());
        }
        if !builder.is_dead(moving) {
            self.emit(builder, &columns, None, lanes);
        }
        Ok(())
    }
}
