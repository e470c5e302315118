//! A table that is filled in an order in which every move leads to an earlier position.

use whowins_analysis::{Cuboid, End, Measure, Order};
use whowins_rules::Int;

use super::position::{PositionCode, values_of};
use super::window::NearestLosses;
use super::{Quantity, table_sizes};
use crate::code::{Block, Expr, Func, Loop, Op, Stmt, Term, Type, Var, when};
use crate::lower::{Scope, Writer};
use crate::plan::{Answer, Plan, Starts};
use crate::problem::Problem;
use crate::{Fit, Unfit};

pub(crate) struct Sweep<'a> {
    position: PositionCode<'a>,
    order: &'a Order,
    /// It has finite ends.
    tabled: &'a Cuboid,
    table: Var,
    /// Tests the endings before it reads the table, where that leaves them out.
    guarded_lookup: Option<Func>,
}

/// How far the loops run: to the table's end, or to a parameter of the function that fills it.
#[derive(Default)]
struct Tops {
    /// For each coordinate.
    ends: Vec<Expr>,
    parameters: Vec<Var>,
    arguments: Vec<Expr>,
}

pub(super) fn finite(end: &End) -> Expr {
    end.finite().cloned().unwrap_or(Int::ZERO).into()
}

impl<'a> Sweep<'a> {
    pub fn new(problem: &'a Problem<'a>, writer: &mut Writer<'_>) -> Fit<Sweep<'a>> {
        let order = problem.reach.order.as_ref().ok_or_else(|| Unfit::because("play was not shown to end"))?;
        let mut position = PositionCode::new(problem)?;
        let quantity = position.quantity;
        let tabled = position.tabled();
        let sizes = table_sizes(problem, tabled)?;
        let kind = Type::Table { flags: quantity == Quantity::Wins, sizes: sizes.clone() };
        let table = writer.code.global(quantity.name(), kind, quantity.about());
        if quantity == Quantity::Wins && tabled == position.reached() {
            position.nearest_losses = NearestLosses::declare_all(problem, writer, order, &sizes);
        }
        Ok(Sweep { position, order, tabled, table, guarded_lookup: None })
    }

    fn lookup(&self, position: Vec<Expr>) -> Expr {
        match self.guarded_lookup {
            Some(guarded) => Expr::Call(guarded, position),
            None => Expr::Index(self.table, position),
        }
    }

    /// For one start, a coordinate that no move raises need run only as far as the start's.
    fn tops(&self, writer: &mut Writer<'_>, scope: &Scope, starts: Starts) -> Fit<Tops> {
        let problem = self.position.problem;
        let mut tops = Tops::default();
        for (axis, name) in problem.game.state_names().variables.iter().enumerate() {
            let side = &self.tabled[axis];
            if starts == Starts::Any || !problem.reach.shrinks[axis] || side.size() <= 2.0 {
                tops.ends.push(finite(&side.high));
                continue;
            }
            let start = &problem.rules.start[0].target[axis];
            let top = writer.code.int(&format!("max_{name}"));
            let value = writer.num(scope, start)?;
            let is_tabled = scope.facts.range(start).high <= side.high;
            tops.arguments.push(if is_tabled { value } else { value.op(Op::Min, finite(&side.high)) });
            tops.parameters.push(top);
            tops.ends.push(top.into());
        }
        Ok(tops)
    }

    /// The loops around `body`, one for each measure of the order.
    fn loops(&self, writer: &mut Writer<'_>, vars: &[Var], tops: &[Expr], mut body: Block) -> Block {
        let reach = &self.position.problem.reach;
        let total = writer.code.int("total");
        // Inside a loop over the total, the last heap follows from the others.
        let mut heaps_in_order = self.order.measures.iter().filter_map(|measure| measure.axis());
        let derived =
            heaps_in_order.rfind(|axis| reach.heaps.contains(axis)).filter(|_| self.order.has(Measure::Total));
        for &measure in self.order.measures.iter().rev() {
            let Some(axis) = measure.axis() else {
                let totals = reach.total(self.tabled);
                body = vec![total.count(finite(&totals.low), finite(&totals.high), totals.size(), body)];
                continue;
            };
            let var = vars[axis];
            let low = finite(&self.tabled[axis].low);
            let high = tops[axis].clone();
            body = if derived == Some(axis) {
                let others = reach.heaps.iter().filter(|&&other| other != axis);
                let rest = others.fold(Expr::from(total), |rest, &other| rest - vars[other]);
                vec![var.be(rest), when(var.at_least(low).and(var.at_most(high)), body)]
            } else {
                let down = measure == Measure::Down(axis);
                vec![Stmt::Loop(Loop::Range { var, low, high, down }, self.tabled[axis].size(), body)]
            };
        }
        body
    }
}

impl Plan for Sweep<'_> {
    fn prepare(&mut self, writer: &mut Writer<'_>, scope: &Scope, starts: Starts) -> Fit<Block> {
        let entry = |position| Expr::Index(self.table, position);
        let ended = |outcome| self.position.quantity.of(outcome);
        self.guarded_lookup = self.position.guarded_lookup(writer, scope, "value", &ended, &entry)?;
        let about = "Every move leads to a position that is already known.";
        let evaluate = self.position.evaluate(writer, scope, self.tabled, &|position| self.lookup(position), about)?;

        let (vars, _) = self.position.variables(writer, scope, self.tabled)?;
        let tops = self.tops(writer, scope, starts)?;
        let position = values_of(&vars);
        let mut step = vec![Stmt::Set(self.table, position.clone(), evaluate.call(position.clone()))];
        for nearest in &self.position.nearest_losses {
            let axis = nearest.axis;
            step.push(nearest.update(&position, entry(position.clone()), &self.tabled[axis], &tops.ends[axis]));
        }
        let body = self.loops(writer, &vars, &tops.ends, step);
        Ok(vec![Stmt::Call(writer.code.define("fill_table", "", &tops.parameters, None, body), tops.arguments)])
    }

    fn answer(&mut self, writer: &mut Writer<'_>, scope: &Scope, _: &mut Block) -> Fit<Answer> {
        self.position.answer(writer, scope, &|position| self.lookup(position))
    }
}
