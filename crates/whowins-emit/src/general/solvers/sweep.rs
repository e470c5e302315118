//! Fills a table over a box, in an order in which every move leads backwards.

use whowins_analysis::Measure;
use whowins_rules::{CmpOp, Cond, Node, Num, Question};

use super::position::returning;
use super::store::{Side, cell_bytes};
use super::{Preparation, Solver};
use crate::code::{Loop, Stmt, Term, Type, when};
use crate::general::play::holds;
use crate::lower::{Scope, Writer};
use crate::terms::minus;
use crate::{Fit, Unfit};

/// A table that takes more than this share of the memory keeps only its last rows, if it can.
const LARGE_SHARE: f64 = 0.1;

impl Solver<'_> {
    /// How many rows along `side` a position needs, with its own; and where the only start lies on it.
    fn rows_in_reach(&self, side: &Side) -> Option<(u64, &Num)> {
        let [start] = &self.reach.starts[..] else { return None };
        let last = &start.position[side.axis];
        let arrivals = self.reach.arrivals();
        let steps = arrivals
            .iter()
            .map(|arrival| arrival.facts.range(&minus(&arrival.position[side.axis], Num::Var(side.axis))));
        let rows = steps.map(|step| step.magnitude()).max()?.finite()?.to_u64()?.checked_add(1)?;
        let is_own_start = self.report.answer.is_some() && !Node::Num(last).uses_outer_loops();
        (is_own_start && !self.is_shared && 2.0 * (rows as f64) < side.most).then_some((rows, last))
    }

    pub(super) fn sweep(&self, writer: &mut Writer<'_>, scope: &Scope) -> Fit<Preparation> {
        let mut measures = self.reach.order.as_ref().ok_or_else(Unfit::moot)?.measures.clone();
        // A coordinate with one value may stand anywhere in the order, and rows are kept along the first.
        measures.sort_by_key(|measure| {
            measure.axis().is_some_and(|axis| self.reach.extents[axis].range().only().is_some())
        });
        let mut sides = measures
            .iter()
            .filter_map(|measure| measure.axis())
            .map(|axis| self.side(axis))
            .collect::<Fit<Vec<_>>>()?;
        let mut ends = Vec::from_iter(sides.iter().map(|side| (Num::from(side.low.clone()), side.high.clone())));
        let in_the_box = |side: &Side| {
            let own = Num::Var(side.axis);
            [own.clone().compare(CmpOp::Ge, side.low.clone()), own.compare(CmpOp::Le, side.high.clone())]
        };
        let in_the_box = Vec::from_iter(sides.iter().flat_map(in_the_box));
        let cells = self.cells(&sides);
        if cells * cell_bytes(&self.values(), writer.language) > LARGE_SHARE * self.resources.bytes
            && let Some((rows, last)) = self.rows_in_reach(&sides[0])
        {
            // The sweep stops at the row of the start, which is then still there.
            sides[0].rows = Some(rows);
            *if let Measure::Up(_) = measures[0] { &mut ends[0].1 } else { &mut ends[0].0 } = last.clone();
        }
        let table = self.array(writer, scope, "table", &self.values(), sides.clone())?;
        let stage = table.stage.max(self.givens.stage(ends.iter().flat_map(|(low, high)| [low, high]).map(Node::Num)));
        writer.ahead.values_of_axes = self.reach.extents.iter().map(|extent| extent.range().size()).collect();

        let entry = self.parameters(writer, scope, 1.0)?;
        let body = vec![table.get(writer, table.place(&entry.values())).returned()];
        let look = writer.code.define("value_at", self.about(), &entry.vars, Some(Type::Int), body);
        writer.answer_by(Question::Score, look);

        // A target outside the box comes only from a position that play does not reach.
        let own = self.parameters(writer, scope, cells)?;
        let body = self.value(writer, &own.scope.speculating(), &in_the_box, &returning)?;
        let from_moves = writer.code.define(
            "from_moves",
            "The value, once those of the targets are known.",
            &own.vars,
            Some(Type::Int),
            body,
        );

        let mut cell = self.parameters(writer, scope, cells)?;
        cell.scope.facts = self.reach.within_extents(&scope.facts);
        in_the_box.iter().for_each(|test| cell.scope.facts.assume(test, true));
        let open = self.reach.conditions().into_iter().filter(|test| !holds(&cell.scope.facts, test));
        let is_a_position = writer.cond(&cell.scope.speculating(), &Cond::all(open))?;
        let mut block =
            vec![when(is_a_position, [table.set(table.place(&cell.values()), from_moves.call(cell.values()))])];
        for (place, (side, (low, high))) in sides.iter().zip(&ends).enumerate().rev() {
            let (low, high) = (writer.num(scope, low)?, writer.num(scope, high)?);
            let range =
                Loop::Range { var: cell.vars[side.axis], low, high, down: matches!(measures[place], Measure::Down(_)) };
            block = vec![Stmt::Loop(range, if place + 1 == sides.len() { cells } else { 1.0 }, block)];
        }
        Ok(Preparation { stage, block: [table.made(writer, 0.0), block].concat() })
    }
}
