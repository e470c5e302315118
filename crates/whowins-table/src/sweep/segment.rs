//! Rules whose innermost loop walks a straight line of cells, such as `move n - k for k in low..high`.

use whowins_rules::{BinOp, Clause, CmpOp, Cond, Linear, MoveRule, Node, Num, Set};

use super::compile::Compiler;
use super::{NO_MOVE, UNKNOWN};
use crate::batch::{Builder, Built, LIMIT, Lanes, Reg};

/// Shorter known ranges are quicker as separate moves.
const SHORTEST: i64 = 6;

/// `base + step · k`.
struct Along {
    base: Num,
    step: i64,
}

impl Along {
    fn of(form: Linear, counter: &Num) -> Option<Along> {
        let step = form.coefficient(counter).to_i64().filter(|step| step.abs() < 1 << 30)?;
        let base = form.plus(&Linear::of(counter), &(-step).into()).to_num();
        (!Node::Num(&base).mentions(counter)).then_some(Along { base, step })
    }
}

pub(crate) struct Segment {
    /// The clauses around the loop.
    pub outer: Vec<Clause>,
    low: Num,
    /// The counter is at most each of these.
    highs: Vec<Num>,
    /// Further conditions: each of these is at most zero.
    guards: Vec<Along>,
    /// Conditions inside the loop that do not use its counter.
    tests: Vec<Cond>,
    target: Vec<Along>,
}

/// The ends of a set that is a range.
fn ends(set: &Set) -> Option<(Num, Vec<Num>)> {
    match set.plain() {
        Set::Range(low, high) => Some((low.clone(), vec![high.clone()])),
        Set::Const(known)
            if let [(low, high)] = known.runs()
                && high - low >= SHORTEST.into() =>
        {
            Some((low.clone().into(), vec![high.clone().into()]))
        }
        Set::Upto(inner, cap) => ends(inner).map(|(low, highs)| (low, [highs, vec![cap.clone()]].concat())),
        _ => None,
    }
}

impl Segment {
    pub fn of(rule: &MoveRule) -> Option<Segment> {
        let (index, slot, set) = rule.clauses.iter().enumerate().rev().find_map(|(index, clause)| match clause {
            Clause::For(slot, set) => Some((index, *slot, set)),
            Clause::If(_) => None,
        })?;
        if rule.nodes().skip(index + 1).any(Node::can_fail) {
            return None;
        }
        let counter = Num::Local(slot);
        let (low, highs) = ends(set)?;
        let target = rule
            .single()?
            .iter()
            .map(|coordinate| Along::of(Linear::of(coordinate), &counter))
            .collect::<Option<_>>()?;
        let mut segment = Segment {
            outer: rule.clauses[..index].to_vec(),
            low,
            highs,
            guards: Vec::new(),
            tests: Vec::new(),
            target,
        };
        for clause in &rule.clauses[index + 1..] {
            if let Clause::If(test) = clause {
                segment.guard(test, &counter)?;
            }
        }
        Some(segment)
    }

    fn guard(&mut self, test: &Cond, counter: &Num) -> Option<()> {
        match test.plain() {
            other if !Node::Cond(other).mentions(counter) => self.tests.push(other.clone()),
            Cond::And(items) => items.iter().try_for_each(|item| self.guard(item, counter))?,
            Cond::Compare(op @ (CmpOp::Le | CmpOp::Lt), a, b) | Cond::Compare(op @ (CmpOp::Ge | CmpOp::Gt), b, a) => {
                let excess =
                    a.clone().op(BinOp::Sub, b.clone()).op(BinOp::Add, i64::from(matches!(op, CmpOp::Lt | CmpOp::Gt)));
                self.guards.push(Along::of(Linear::of(&excess), counter)?);
            }
            _ => return None,
        }
        Some(())
    }

    /// Emits the lowest slot and the length of each lane's segment.
    pub(super) fn compile(&self, builder: &mut Builder, compiler: &mut Compiler, lanes: Lanes) -> Built<()> {
        let mut span = Span { low: builder.num(&self.low, lanes)?, high: builder.constant(LIMIT), lanes };
        for high in &self.highs {
            let high = builder.num(high, lanes)?;
            span.high = builder.saturating(BinOp::Min, span.high, high);
        }
        for test in &self.tests {
            let test = builder.cond(test, span.lanes)?;
            span.lanes = builder.only(span.lanes, test);
        }
        for guard in &self.guards {
            let base = builder.num(&guard.base, span.lanes)?;
            span.keep(builder, base, guard.step);
        }
        let bases = self.target.iter().map(|along| builder.num(&along.base, span.lanes)).collect::<Built<Vec<_>>>()?;
        for ((&base, along), bounds) in bases.iter().zip(&self.target).zip(compiler.instance.bounds()) {
            let low = builder.literal(&bounds.low, span.lanes);
            let lack = builder.exact(BinOp::Sub, low, base, span.lanes);
            span.keep(builder, lack, -along.step);
            if let Some(high) = &bounds.high {
                let high = builder.literal(high, span.lanes);
                let excess = builder.exact(BinOp::Sub, base, high, span.lanes);
                span.keep(builder, excess, along.step);
            }
        }
        let has_moves = builder.at_most(span.low, span.high);
        let moving = builder.only(span.lanes, has_moves);
        // The grid is convex and its numbering linear, so the two ends speak for all between them.
        let [(first_known, first), (last_known, last)] = [span.low, span.high].map(|counter| {
            let coordinate = |(&base, along): (&Reg, &Along)| {
                let step = builder.constant(along.step);
                let moved = builder.exact(BinOp::Mul, counter, step, moving);
                builder.exact(BinOp::Add, base, moved, moving)
            };
            let position: Vec<Reg> = bases.iter().zip(&self.target).map(coordinate).collect();
            compiler.slot(builder, &position)
        });
        let strides = self
            .target
            .iter()
            .zip(&compiler.grid.axes)
            .map(|(along, axis)| i128::from(along.step) * i128::from(axis.stride));
        let stride = strides.sum::<i128>().unsigned_abs().min(compiler.grid.cells as u128) as usize;
        let known = builder.and(first_known, last_known);
        let lowest = builder.saturating(BinOp::Min, first, last);
        let lowest = builder.select_or(known, lowest, UNKNOWN.into());
        let lowest = builder.select_or(moving.live, lowest, NO_MOVE.into());
        if stride == 0 {
            compiler.emit(builder, &[lowest], None, lanes);
        } else {
            let more = builder.saturating(BinOp::Sub, span.high, span.low);
            let len = builder.by_constant(BinOp::Add, more, 1);
            let is_real = builder.and(known, moving.live);
            let len = builder.select_or(is_real, len, 1);
            compiler.emit(builder, &[lowest, len], Some(stride), lanes);
        }
        Ok(())
    }
}

/// The values of the counter that are still allowed.
struct Span {
    low: Reg,
    high: Reg,
    lanes: Lanes,
}

impl Span {
    /// Keeps the k with `base + step · k <= 0`.
    fn keep(&mut self, builder: &mut Builder, base: Reg, step: i64) {
        let zero = builder.constant(0);
        let room = builder.saturating(BinOp::Sub, zero, base);
        let most = builder.by_constant(BinOp::Div, room, step.abs().max(1));
        if step > 0 {
            self.high = builder.saturating(BinOp::Min, self.high, most);
        } else if step < 0 {
            let least = builder.saturating(BinOp::Sub, zero, most);
            self.low = builder.saturating(BinOp::Max, self.low, least);
        } else {
            let holds = builder.at_most(base, zero);
            self.lanes = builder.only(self.lanes, holds);
        }
    }
}
