//! Compiles a rule that walks a segment into the segment's lowest slot and its length, for a window to slide to.

use whowins_analysis::LIMIT;
use whowins_analysis::shape::Segment;
use whowins_rules::{BinOp, MoveRule};

use super::compile::{Compiler, Target};
use super::{NO_MOVE, UNKNOWN};
use crate::batch::{Builder, Built, Lanes, Reg};

/// The segment that a rule walks, where skipping its loop hides no error.
pub(crate) fn segment_of(rule: &MoveRule) -> Option<Segment> {
    Segment::of(rule).filter(|segment| !segment.can_fail)
}

impl Compiler<'_> {
    pub fn segment(&mut self, builder: &mut Builder, segment: &Segment, lanes: Lanes) -> Built<()> {
        let mut span = Span::of_clauses(builder, segment, lanes)?;
        let bases: Vec<Reg> =
            segment.target.iter().map(|coordinate| builder.num(&coordinate.base, span.lanes)).collect::<Built<_>>()?;
        self.keep_legal(builder, segment, &bases, &mut span);
        let has_moves = builder.at_most(span.low, span.high);
        let moving = builder.only(span.lanes, has_moves);

        // The grid is convex and its numbering linear, so the two ends speak for all between them.
        let first = self.target_at(builder, segment, &bases, span.low, moving);
        let last = self.target_at(builder, segment, &bases, span.high, moving);
        let is_known = builder.and(first.is_known, last.is_known);
        let lowest = builder.saturating(BinOp::Min, first.slot, last.slot);
        let lowest = builder.select_or(is_known, lowest, UNKNOWN.into());
        let lowest = builder.select_or(moving.live, lowest, NO_MOVE.into());
        let stride = self.stride(segment);
        if stride == 0 {
            self.emit(builder, &[lowest], None, lanes);
            return Ok(());
        }
        let distance = builder.saturating(BinOp::Sub, span.high, span.low);
        let len = builder.by_constant(BinOp::Add, distance, 1);
        let is_real = builder.and(is_known, moving.live);
        let len = builder.select_or(is_real, len, 1);
        self.emit(builder, &[lowest, len], Some(stride), lanes);
        Ok(())
    }

    /// Narrows `span` to where the target is legal.
    fn keep_legal(&self, builder: &mut Builder, segment: &Segment, bases: &[Reg], span: &mut Span) {
        for (axis, bounds) in self.instance.bounds().iter().enumerate() {
            let step = segment.target[axis].step;
            let low = builder.literal(&bounds.low, span.lanes);
            let above_low = builder.exact(BinOp::Sub, bases[axis], low, span.lanes);
            span.keep(builder, above_low, step);
            if let Some(high) = &bounds.high {
                let high = builder.literal(high, span.lanes);
                let below_high = builder.exact(BinOp::Sub, high, bases[axis], span.lanes);
                span.keep(builder, below_high, -step);
            }
        }
    }

    fn target_at(&self, builder: &mut Builder, segment: &Segment, bases: &[Reg], counter: Reg, lanes: Lanes) -> Target {
        let mut position = Vec::new();
        for (&base, coordinate) in bases.iter().zip(&segment.target) {
            let step = builder.constant(coordinate.step);
            let moved = builder.exact(BinOp::Mul, counter, step, lanes);
            position.push(builder.exact(BinOp::Add, base, moved, lanes));
        }
        self.target(builder, &position)
    }

    /// The distance between the slots of neighbouring targets, or the grid's size if that is less.
    fn stride(&self, segment: &Segment) -> usize {
        let axes = segment.target.iter().zip(&self.grid.axes);
        let stride: i128 = axes.map(|(coordinate, axis)| i128::from(coordinate.step) * i128::from(axis.stride)).sum();
        stride.unsigned_abs().min(self.grid.cells as u128) as usize
    }
}

/// The values of the counter that are still allowed.
struct Span {
    low: Reg,
    high: Reg,
    lanes: Lanes,
}

impl Span {
    /// Those that the loop's range and the conditions inside it allow.
    fn of_clauses(builder: &mut Builder, segment: &Segment, lanes: Lanes) -> Built<Span> {
        let mut span = Span { low: builder.num(&segment.low, lanes)?, high: builder.constant(LIMIT), lanes };
        for high in &segment.highs {
            let high = builder.num(high, lanes)?;
            span.high = builder.saturating(BinOp::Min, span.high, high);
        }
        for test in &segment.tests {
            let test = builder.cond(test, span.lanes)?;
            span.lanes = builder.only(span.lanes, test);
        }
        for guard in &segment.guards {
            let base = builder.num(&guard.base, span.lanes)?;
            span.keep(builder, base, guard.step);
        }
        Ok(span)
    }

    /// Keeps the k with `base + step · k >= 0`.
    fn keep(&mut self, builder: &mut Builder, base: Reg, step: i64) {
        let zero = builder.constant(0);
        if step == 0 {
            let holds = builder.at_most(zero, base);
            self.lanes = builder.only(self.lanes, holds);
            return;
        }
        let room = builder.by_constant(BinOp::Div, base, step.abs());
        if step < 0 {
            self.high = builder.saturating(BinOp::Min, self.high, room);
        } else {
            let least = builder.saturating(BinOp::Sub, zero, room);
            self.low = builder.saturating(BinOp::Max, self.low, least);
        }
    }
}
