//! The program that lists the moves from a block of cells.

use whowins_budget::Budget;
use whowins_rules::{BinOp, Instance, MoveRule};

use super::segment::segment_of;
use super::{EMPTY, FIRST, NO_MOVE, UNKNOWN};
use crate::batch::{Builder, Built, Lanes, Program, Reg};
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
    /// The outcome by an ending or [`PLAYS_ON`](crate::batch::PLAYS_ON), and the outcome with no move.
    pub ending: Reg,
    pub stuck: Reg,
}

pub(super) struct Compiler<'a> {
    pub instance: &'a Instance,
    pub grid: &'a Grid,
    /// The cell that the moves are from.
    own: Reg,
    sites: Vec<Site>,
}

pub(super) fn compile(instance: &Instance, grid: &Grid, budget: &Budget) -> Built<Compiled> {
    let (mut builder, all) = Builder::new(&grid.cuboid(), budget);
    let position: Vec<Reg> = (0..instance.width()).map(|axis| builder.input(axis)).collect();
    let own = builder.locate(instance, grid, &position).cell;
    let mut compiler = Compiler { instance, grid, own, sites: Vec::new() };
    let (ending, playing) = builder.first_outcome(&instance.rules().endings, all)?;
    for (rule, tightened) in instance.rules().moves.iter().zip(instance.tightened_moves()) {
        match segment_of(rule) {
            Some(segment) => builder
                .clauses(&segment.outer, playing, &mut |builder, lanes| compiler.segment(builder, &segment, lanes))?,
            None => builder.clauses(&tightened.clauses, playing, &mut |builder, lanes| {
                compiler.single(builder, tightened, lanes)
            })?,
        }
    }
    let (stuck, _) = builder.first_outcome(&instance.rules().stuck, playing)?;
    let ending = builder.import(ending, 0);
    let stuck = builder.import(stuck, 0);
    Ok(Compiled { program: builder.finish()?, sites: compiler.sites, ending, stuck })
}

/// Where a move leads.
pub(super) struct Target {
    /// Whether it is computed before the cell that the move is from. Only then does `slot` mean anything.
    pub is_known: Reg,
    pub slot: Reg,
}

impl Compiler<'_> {
    /// The position is legal.
    pub fn target(&self, builder: &mut Builder, position: &[Reg]) -> Target {
        let located = builder.locate(self.instance, self.grid, position);
        let last = builder.by_constant(BinOp::Sub, self.own, 1);
        let is_earlier = builder.at_most(located.cell, last);
        Target {
            is_known: builder.and(located.is_inside, is_earlier),
            slot: builder.by_constant(BinOp::Add, located.cell, FIRST.into()),
        }
    }

    pub fn emit(&mut self, builder: &mut Builder, columns: &[Reg], stride: Option<usize>, lanes: Lanes) {
        let columns = columns.iter().map(|&column| builder.import(column, lanes.frame)).collect();
        self.sites.push(Site { root: (lanes.frame > 0).then(|| builder.root(lanes.frame)), columns, stride });
        builder.emit(lanes.frame);
    }

    /// One move in each lane.
    fn single(&mut self, builder: &mut Builder, rule: &MoveRule, lanes: Lanes) -> Built<()> {
        let left = builder.sum(self.instance, &rule.parts, lanes)?;
        let moving = builder.only(lanes, left.is_legal);
        let mut columns = Vec::new();
        for part in left.parts {
            let target = self.target(builder, &part.position);
            let slot = builder.select_or(target.is_known, target.slot, UNKNOWN.into());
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
