//! Positions, sums and endings as columns.

use whowins_analysis::{LIMIT, clamped};
use whowins_rules::{BinOp, Ending, Instance, PartRule};

use super::{Builder, Built, Lanes, Reg};
use crate::grid::Grid;
use crate::valuation::{Outcomes, Valuation};

/// In place of a code of [`Outcomes`]: no ending holds.
pub(crate) const PLAYS_ON: u8 = 4;

/// A part of a sum.
pub(crate) struct PartColumns {
    pub position: Vec<Reg>,
    /// Whether there is a copy of it, and whether their number is odd.
    pub exists: Reg,
    pub is_odd: Reg,
}

pub(crate) struct SumColumns {
    pub parts: Vec<PartColumns>,
    /// Whether all the parts that exist are legal.
    pub is_legal: Reg,
}

/// Where a position is in a grid.
pub(crate) struct Located {
    pub is_inside: Reg,
    /// Means something only where it is inside.
    pub cell: Reg,
}

impl Builder {
    pub fn sum(&mut self, instance: &Instance, rules: &[PartRule], lanes: Lanes) -> Built<SumColumns> {
        let mut parts = Vec::new();
        let mut all_legal = self.constant(1);
        for rule in rules {
            let copies = self.num(rule.copies.as_ref().unwrap_or(&1.into()), lanes)?;
            let copies = self.at_least(copies, 0, lanes);
            let exists = self.within(copies, 1, LIMIT);
            let is_odd = self.by_constant(BinOp::And, copies, 1);
            let existing = self.only(lanes, exists);
            let position: Vec<Reg> =
                rule.target.iter().map(|coordinate| self.num(coordinate, existing)).collect::<Built<_>>()?;
            let legal = self.is_legal(instance, &position);
            let legal_or_absent = self.select_or(exists, legal, 1);
            all_legal = self.and(all_legal, legal_or_absent);
            parts.push(PartColumns { position, exists, is_odd });
        }
        Ok(SumColumns { parts, is_legal: all_legal })
    }

    fn is_legal(&mut self, instance: &Instance, position: &[Reg]) -> Reg {
        let mut legal = self.constant(1);
        for (&value, bounds) in position.iter().zip(instance.bounds()) {
            let inside = self.within(value, clamped(&bounds.low), bounds.high.as_ref().map_or(LIMIT, clamped));
            legal = self.and(legal, inside);
        }
        legal
    }

    /// The position is legal, so a side of the grid that lies on a bound of the rules needs no test.
    pub fn locate(&mut self, instance: &Instance, grid: &Grid, position: &[Reg]) -> Located {
        let mut is_inside = self.constant(1);
        let mut cell = self.constant(0);
        for ((&value, axis), bounds) in position.iter().zip(&grid.axes).zip(instance.bounds()) {
            let low = if bounds.low == axis.range.low.into() { -LIMIT } else { axis.range.low };
            let high = if bounds.high == Some(axis.range.high.into()) { LIMIT } else { axis.range.high };
            let within = self.within(value, low, high);
            let offset = self.by_constant(BinOp::Sub, value, axis.origin());
            let cells_before = self.by_constant(BinOp::Mul, offset, axis.stride);
            is_inside = self.and(is_inside, within);
            cell = self.saturating(BinOp::Add, cell, cells_before);
        }
        Located { is_inside, cell }
    }

    /// The outcome of the first line that holds, or else [`PLAYS_ON`]; and the lanes where none does.
    pub fn first_outcome(&mut self, lines: &[Ending], mut lanes: Lanes) -> Built<(Reg, Lanes)> {
        let mut tests = Vec::new();
        for line in lines {
            let holds = self.cond(&line.condition, lanes)?;
            tests.push(holds);
            lanes = self.except(lanes, holds);
        }
        let mut outcome = self.constant(PLAYS_ON.into());
        for (line, holds) in lines.iter().zip(tests).rev() {
            let own = self.constant(Outcomes::ended(line.outcome).into());
            outcome = self.select(holds, own, outcome);
        }
        Ok((outcome, lanes))
    }
}
