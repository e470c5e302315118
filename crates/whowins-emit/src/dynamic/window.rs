//! Moves whose targets fill a stretch of one coordinate, such as `n - k for k in 1..m`.
//!
//! Such a move wins when the stretch holds a loss. A second table keeps the nearest loss at or before each position
//! along that coordinate, so one look at the stretch's last entry replaces the loop.

use std::collections::BTreeSet;

use whowins_analysis::shape::Segment;
use whowins_analysis::{End, Facts, Interval, Measure, Order};
use whowins_rules::{BinOp, Clause, CmpOp, MoveRule, Num, PartRule, Set};

use super::position::{PositionCode, Visit};
use super::shelves::Table;
use super::sweep::finite;
use crate::Fit;
use crate::code::{Block, Expr, Op, Stmt, Term, Type, choice, when};
use crate::lower::{Scope, Writer};
use crate::problem::Problem;

/// A shorter loop is clearer than a second table.
const SHORT_LOOP: f64 = 30.0;

/// The table of the nearest losses along one coordinate.
pub(super) struct NearestLosses {
    pub axis: usize,
    table: Table,
    /// Whether the sweep runs down that coordinate.
    down: bool,
}

impl NearestLosses {
    /// One of that `kind` for each coordinate that has a window.
    pub fn declare_all(
        problem: &Problem<'_>,
        writer: &mut Writer<'_>,
        order: &Order,
        kind: &Type,
        shelf: &[Expr],
    ) -> Vec<Self> {
        // By the total, a position need not come right after its neighbour on a line.
        if order.has(Measure::Total) {
            return Vec::new();
        }
        let facts = writer.scope().over_state().facts.inside(&problem.reach.positions);
        let windows = problem.rules.moves.iter().filter_map(|rule| Window::of(rule, &facts));
        let axes: BTreeSet<usize> = windows.map(|window| window.axis).collect();
        let declare = |axis: usize| {
            let down = order.has(Measure::Down(axis));
            let name = &problem.game.state_names().variables[axis];
            let about = match down {
                true => format!("The least losing {name} down to this one."),
                false => format!("The greatest losing {name} up to this one."),
            };
            let var = writer.code.global(&format!("losing_{name}"), kind.clone(), &about);
            NearestLosses { axis, table: Table { var, shelf: shelf.to_vec() }, down }
        };
        axes.into_iter().map(declare).collect()
    }

    /// Brings the table up to `position`. Its coordinate lies in `side`, and its loop runs no higher than `top`.
    pub fn update(&self, position: &[Expr], wins: Expr, side: &Interval, top: &Expr) -> Stmt {
        let own = position[self.axis].clone();
        let first = if self.down { top.clone() } else { finite(&side.low) };
        let no_loss = if self.down { finite(&side.high) + 1 } else { (-1).into() };
        let mut before = position.to_vec();
        before[self.axis] = if self.down { own.clone() + 1 } else { own.clone() - 1 };
        let inherited = choice(own.clone().equals(first), no_loss, self.table.at(before));
        self.table.set(position.to_vec(), choice(wins, inherited, own))
    }
}

/// A [`Segment`] that moves along one coordinate, one at a time, for long enough.
pub(super) struct Window {
    /// The clauses other than the innermost loop. None uses its variable.
    outer: Vec<Clause>,
    /// All its coordinates but the one that moves.
    target: Vec<Num>,
    pub axis: usize,
    /// The least and the greatest value of that one, legal or not.
    low: Num,
    high: Num,
}

impl Window {
    /// `facts` are those at the position.
    pub fn of(rule: &MoveRule, facts: &Facts) -> Option<Window> {
        let Segment { mut outer, low, highs, guards, tests, target, .. } =
            Segment::resolving(rule, &|set| facts.resolve(set))?;
        let moving: Vec<usize> = (0..target.len()).filter(|&axis| target[axis].step != 0).collect();
        let &[axis] = &moving[..] else { return None };
        let line = &target[axis];
        outer.extend(tests.into_iter().map(Clause::If));
        let high = highs.into_iter().reduce(|a, b| a.op(BinOp::Min, b))?;
        let rounds = facts.after(&outer).rounds(&Set::Range(low.clone(), high.clone()), &End::Above);
        if !guards.is_empty() || line.step.abs() != 1 || rounds <= SHORT_LOOP {
            return None;
        }
        let (low, high) = if line.step > 0 { (line.at(&low), line.at(&high)) } else { (line.at(&high), line.at(&low)) };
        Some(Window { outer, target: target.into_iter().map(|coordinate| coordinate.base).collect(), axis, low, high })
    }

    /// The ends of the stretch, cut to the coordinate's declared range and to the table.
    fn legal_ends(&self, problem: &Problem<'_>) -> (Num, Num) {
        let mut low = self.low.clone();
        let mut high = self.high.clone();
        let declared = problem.game.state.get(self.axis).and_then(|variable| variable.range.clone());
        let tabled = match &problem.reach.positions[self.axis] {
            Interval { low: End::At(low), high: End::At(high) } => Some((low.clone().into(), high.clone().into())),
            _ => None,
        };
        for (least, most) in declared.into_iter().chain(tabled) {
            low = low.op(BinOp::Max, least);
            high = high.op(BinOp::Min, most);
        }
        (low, high)
    }

    /// Runs `visit` on whether all the stretch is won, if it holds a legal position.
    pub fn write(
        &self,
        position: &PositionCode<'_>,
        writer: &mut Writer<'_>,
        scope: &Scope,
        nearest: &NearestLosses,
        visit: Visit<'_>,
    ) -> Fit<Block> {
        let (low, high) = self.legal_ends(position.problem);
        // The end that the sweep came to last knows the nearest loss, which may lie beyond the other.
        let (latest, earliest) = if nearest.down { (&low, &high) } else { (&high, &low) };
        let beyond = if nearest.down { CmpOp::Gt } else { CmpOp::Lt };
        let mut last = PartRule::one(self.target.clone());
        last.target[self.axis] = latest.clone();
        writer.clauses(scope, &self.outer, &mut |writer, bound| {
            let mut scope = bound.clone();
            let has_members = writer.guard(&mut scope, &low, CmpOp::Le, &high)?;
            let legal = has_members.and(position.allows(writer, &mut scope, &last)?);
            if scope.facts.is_impossible() {
                return Ok(Vec::new());
            }
            let entry = |position| nearest.table.at(position);
            let nearest_loss = position.value(writer, &scope, std::slice::from_ref(&last), &entry)?;
            let all_won = nearest_loss.op(Op::Compare(beyond), writer.num(&scope, earliest)?);
            Ok(vec![when(legal, visit(all_won))])
        })
    }
}
