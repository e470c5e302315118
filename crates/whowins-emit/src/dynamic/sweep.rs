//! A table that is filled in an order in which every move leads to an earlier position.

use whowins_analysis::{Cuboid, End, Interval, Measure, Order};
use whowins_budget::Budget;
use whowins_rules::Int;
use whowins_words::words;

use super::marking::Marking;
use super::position::{PositionCode, values_of};
use super::shelves::{Cell, Shelves, Table};
use super::window::NearestLosses;
use super::{Quantity, table_sizes};
use crate::code::{Block, Expr, Func, Loop, Op, Stmt, Term, Var, when};
use crate::lower::{Repeats, Scope, Writer};
use crate::plan::{Answer, Plan, Starts};
use crate::problem::Problem;
use crate::{Fit, Unfit};

/// What a position costs beside its moves, in moves.
const USUAL_OVERHEAD: f64 = 10.0;
/// The work for a position is estimated at this many places along the table's diagonal.
const PROBES: i64 = 4;
/// The most that an entry of a compiled program takes.
const ENTRY_BYTES: f64 = 4.0;

pub(crate) struct Sweep<'a> {
    position: PositionCode<'a>,
    order: &'a Order,
    /// It has finite ends.
    tabled: &'a Cuboid,
    sizes: Vec<u64>,
    /// Where losses mark the positions that can move to them, and no position looks at its options.
    marking: Option<Marking>,
    filling: Option<Filling>,
}

/// What a sweep has written.
struct Filling {
    table: Table,
    /// Tests the endings before it reads the table, where that leaves them out.
    guarded_lookup: Option<Func>,
    growth: Option<Growth>,
}

/// A table that is filled along its outermost coordinate only as far as the starts so far need.
struct Growth {
    axis: usize,
    /// The least value that is not filled, unless it is 0.
    filled: Cell,
    /// Takes the first and the last value to fill.
    fill: Func,
}

/// How far the loop over a coordinate runs.
#[derive(Clone)]
struct Span {
    low: Expr,
    high: Expr,
}

/// Those of all coordinates: to the table's ends, or to parameters of the function that fills it.
#[derive(Default)]
struct Extent {
    spans: Vec<Span>,
    parameters: Vec<Var>,
    arguments: Vec<Expr>,
}

pub(super) fn finite(end: &End) -> Expr {
    end.finite().cloned().unwrap_or(Int::ZERO).into()
}

impl Filling {
    fn lookup(&self, position: Vec<Expr>) -> Expr {
        match self.guarded_lookup {
            Some(guarded) => Expr::Call(guarded, position),
            None => self.table.at(position),
        }
    }
}

impl<'a> Sweep<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Fit<Sweep<'a>> {
        let order = problem
            .reach
            .order
            .as_ref()
            .ok_or_else(|| Unfit::because(words!("play was not shown to end", "没能证明对局一定结束")))?;
        let position = PositionCode::new(problem)?;
        let tabled = position.tabled();
        Ok(Sweep { position, order, tabled, sizes: table_sizes(problem, tabled)?, marking: None, filling: None })
    }

    /// The same by [`Marking`].
    pub fn marking(problem: &'a Problem<'a>, budget: &Budget) -> Fit<Sweep<'a>> {
        let sweep = Sweep::new(problem)?;
        Ok(Sweep { marking: Some(Marking::new(&sweep.position, budget)?), ..sweep })
    }

    /// The coordinate along which the table can grow, as no move raises it.
    fn growing_axis(&self) -> Option<usize> {
        let is_plain = self.marking.is_none() && self.position.problem.rules.starts_single();
        if let Some(&Measure::Up(axis)) = self.order.measures.first() { is_plain.then_some(axis) } else { None }
    }

    /// The start's coordinate, or the table's end if that is less.
    fn start_along(&self, writer: &mut Writer<'_>, scope: &Scope, axis: usize) -> Fit<Expr> {
        let start = &self.position.problem.rules.start[0].target[axis];
        let (value, end) = (writer.num(scope, start)?, &self.tabled[axis].high);
        Ok(if scope.facts.range(start).high <= *end { value } else { value.op(Op::Min, finite(end)) })
    }

    /// For one start, a coordinate that no move raises need run only as far as the start's.
    fn extent(&self, writer: &mut Writer<'_>, scope: &Scope, starts: Starts, growing: Option<usize>) -> Fit<Extent> {
        let problem = self.position.problem;
        let mut extent = Extent::default();
        for (axis, name) in problem.game.state_names().variables.iter().enumerate() {
            let side = &self.tabled[axis];
            let mut span = Span { low: finite(&side.low), high: finite(&side.high) };
            let [first, last] = ["min", "max"].map(|end| writer.code.int(&format!("{end}_{name}")));
            if growing == Some(axis) {
                extent.parameters = vec![first, last];
                span = Span { low: first.into(), high: last.into() };
            } else if starts == Starts::ThisOne && problem.reach.shrinks[axis] && side.size() > 2.0 {
                extent.arguments.push(self.start_along(writer, scope, axis)?);
                extent.parameters.push(last);
                span.high = last.into();
            }
            extent.spans.push(span);
        }
        Ok(extent)
    }

    /// What is done at `position` where it looks at its options.
    fn step(
        &self,
        writer: &mut Writer<'_>,
        scope: &Scope,
        filling: &Filling,
        position: &[Expr],
        spans: &[Span],
    ) -> Fit<Block> {
        let about = "Every move leads to a position that is already known.";
        let evaluate =
            self.position.evaluate(writer, scope, self.tabled, &|position| filling.lookup(position), about)?;
        let most = writer.code.operations(&writer.code[evaluate].body, writer.language);
        writer.code[evaluate].cost = Some(most * self.usual_share(scope));
        let mut step = vec![filling.table.set(position.to_vec(), evaluate.call(position.to_vec()))];
        for nearest in &self.position.nearest_losses {
            let (axis, wins) = (nearest.axis, filling.table.at(position.to_vec()));
            step.push(nearest.update(position, wins, &self.tabled[axis], &spans[axis].high));
        }
        Ok(step)
    }

    /// About how many moves a position has on average, as a share of the most. Small heaps often have fewer.
    fn usual_share(&self, scope: &Scope) -> f64 {
        let rules = &self.position.problem.rules.moves;
        let facts = scope.over_state().facts;
        let moves = |cuboid: &Cuboid| {
            let facts = facts.inside(cuboid);
            USUAL_OVERHEAD + rules.iter().map(|rule| facts.bindings(&rule.clauses)).sum::<f64>()
        };
        let probe = |index: i64| {
            let part = |side: &Interval| {
                Interval::new(side.low.clone(), (side.clamped().high * index / PROBES).max(side.clamped().low))
            };
            moves(&self.tabled.iter().map(part).collect())
        };
        let share = (1..=PROBES).map(probe).sum::<f64>() / PROBES as f64 / moves(self.tabled);
        if self.position.nearest_losses.is_empty() && share.is_finite() { share.min(1.0) } else { 1.0 }
    }

    /// The loops around `body`, one for each measure of the order.
    fn loops(&self, writer: &mut Writer<'_>, vars: &[Var], spans: &[Span], mut body: Block) -> Block {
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
            let Span { low, high } = spans[axis].clone();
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
        let PositionCode { problem, quantity, .. } = self.position;
        let fits =
            |shelves: &Shelves| 2.0 * ENTRY_BYTES * shelves.count() * self.tabled.volume() <= problem.resources.bytes;
        let shelves = Shelves::of(problem, writer).filter(fits).unwrap_or_default();
        let shelf = shelves.place(scope);
        let starts = if shelves.is_empty() { starts } else { Starts::Any };
        let is_refilled = writer.load.preparations > 1.0;
        let growing = self.growing_axis().filter(|_| starts == Starts::Any && is_refilled);

        let kind = shelves.table(quantity == Quantity::Wins, &self.sizes);
        let table = Table { var: writer.code.global(quantity.name(), kind, quantity.about()), shelf: shelf.clone() };
        if quantity == Quantity::Wins && self.tabled == self.position.reached() && self.marking.is_none() {
            let kind = shelves.table(false, &self.sizes);
            self.position.nearest_losses = NearestLosses::declare_all(problem, writer, self.order, &kind, &shelf);
        }
        let guarded_lookup =
            self.position
                .guarded_lookup(writer, scope, "value", &|outcome| quantity.of(outcome), &|at| table.at(at))?;
        let mut filling = Filling { table, guarded_lookup, growth: None };

        let (vars, _) = self.position.variables(writer, scope, self.tabled)?;
        let Extent { spans, parameters, arguments } = self.extent(writer, scope, starts, growing)?;
        let fillings = shelves.fillings(writer);
        let repeats = Repeats { times: fillings * self.tabled.volume(), hardness: 1.0 };
        let step = writer.repeating(repeats, |writer| match &self.marking {
            Some(marking) => marking.step(&self.position, writer, scope, &filling.table, &values_of(&vars)),
            None => self.step(writer, scope, &filling, &values_of(&vars), &spans),
        })?;
        let mut body = self.loops(writer, &vars, &spans, step);
        if self.marking.is_some() && is_refilled && shelves.is_empty() {
            let unmark = vec![filling.table.set(values_of(&vars), false)];
            body = [self.loops(writer, &vars, &spans, unmark), body].concat();
        }
        // The calls of one run come to so many whole tables.
        let calls = if growing.is_some() { writer.load.questions } else { writer.load.preparations };
        let cost = writer.code.operations(&body, writer.language) * fillings / calls;
        let fill = writer.code.define("fill_table", "", &parameters, None, body);
        writer.code[fill].cost = Some(cost);

        let filled = shelves.number(writer, scope, "known", "How far the table is filled for these params.");
        let block = match growing {
            Some(_) => Vec::from_iter(filled.start()),
            None if shelves.is_empty() => vec![Stmt::Call(fill, arguments)],
            None => vec![when(filled.get().equals(0), [Stmt::Call(fill, arguments), filled.set(1)])],
        };
        filling.growth = growing.map(|axis| Growth { axis, filled, fill });
        self.filling = Some(filling);
        Ok(block)
    }

    fn answer(&mut self, writer: &mut Writer<'_>, scope: &Scope, block: &mut Block) -> Fit<Answer> {
        let filling = self
            .filling
            .as_ref()
            .ok_or_else(|| Unfit::because(words!("the params come too late", "参数读入得太晚")))?;
        if let Some(Growth { axis, filled, fill }) = &filling.growth {
            let needed = self.start_along(writer, scope, *axis)?;
            let low = &self.tabled[*axis].low;
            let first = if *low == 0.into() { filled.get() } else { filled.get().op(Op::Max, finite(low)) };
            let grow = [Stmt::Call(*fill, vec![first, needed.clone()]), filled.set(needed.clone() + 1)];
            block.push(when(needed.at_least(filled.get()), grow));
        }
        self.position.answer(writer, scope, &|position| filling.lookup(position))
    }
}
