//! A table of one heap that is filled until its values repeat, for params that are read and heaps beyond any table.
//!
//! A *row* holds the values of one size of the heap, with all the small coordinates beside it. By [`Repetition`], the
//! program's period is a true one. How long it looks for that is estimated from samples of the params.

use whowins_analysis::{Cuboid, Interval};
use whowins_budget::Budget;
use whowins_engine::Session;
use whowins_prove::{Period, period_of};
use whowins_rules::{Instance, Sum};
use whowins_words::words;

use super::Quantity;
use super::position::{PositionCode, values_of};
use super::repetition::Repetition;
use super::sample::{positions_in, sample_games};
use super::shelves::{Cell, Shelves};
use super::sweep::finite;
use crate::code::{Block, Expr, Func, Stmt, Term, Type, Var, choice, when};
use crate::lower::{Repeats, Scope, Writer};
use crate::plan::{Answer, Plan, Starts};
use crate::problem::Problem;
use crate::value_list::Meaning;
use crate::{Fit, Unfit};

const WIDEST_ROW: f64 = 64.0;
const SAMPLED_GAMES: usize = 32;
/// No sample may need more values.
const MOST_VALUES: u64 = 1 << 21;
/// Params that were not sampled may need this many times as many rows.
const MARGIN: f64 = 2.0;
/// What a value takes in the list, with the room that it grows into.
const VALUE_BYTES: f64 = 16.0;

pub(crate) struct Cycle<'a> {
    position: PositionCode<'a>,
    /// The heap.
    axis: usize,
    repetition: Repetition,
    /// The values in a row.
    width: u64,
    /// An estimate of how many are needed.
    rows: f64,
    /// The function that gives any position's value, once it is written.
    lookup: Option<Func>,
}

/// Where the values for the present params are.
struct Store {
    values: Var,
    /// The place of their first.
    first: Expr,
}

impl<'a> Cycle<'a> {
    pub fn new(problem: &'a Problem<'a>, budget: &Budget) -> Fit<Cycle<'a>> {
        let position = PositionCode::new(problem)?;
        let cuboid = position.reached();
        let other_kind =
            || Unfit::because(words!("the rules are not the same at every large heap", "堆很大时，规则并不处处相同"));
        let axis = (0..cuboid.len()).max_by_key(|&axis| cuboid[axis].high.clone()).ok_or_else(other_kind)?;
        let width: f64 = (0..cuboid.len()).filter(|&other| other != axis).map(|other| cuboid[other].size()).product();
        let low = cuboid[axis].low.finite().and_then(|low| low.to_u64()).filter(|&low| low < MOST_VALUES);
        let low = low.filter(|_| width <= WIDEST_ROW && problem.reach.heaps.contains(&axis)).ok_or_else(other_kind)?;
        let facts = problem.facts.drawing_on(budget).about_params().inside(cuboid);
        let repetition = Repetition::of(&problem.rules, &facts, axis, low).ok_or_else(other_kind)?;
        let mut cycle = Cycle { position, axis, repetition, width: width as u64, rows: 0.0, lookup: None };
        for instance in sample_games(problem, SAMPLED_GAMES, budget)? {
            cycle.rows = cycle.rows.max(MARGIN * cycle.rows_needed(&instance, budget)? as f64);
        }
        Ok(cycle)
    }

    fn cuboid(&self) -> &'a Cuboid {
        self.position.reached()
    }

    /// The rows before the first look for a period. They double from there.
    fn first_rows(&self) -> u64 {
        2 * self.repetition.window + 1
    }

    /// The program is sure to see a period of `period` rows in this many rows that have it.
    fn rows_to_see(&self, period: u64) -> u64 {
        (self.repetition.window + period * self.width * self.repetition.modulus).max(2 * period)
    }

    fn rows_needed(&self, instance: &Instance, budget: &Budget) -> Fit<u64> {
        let meaning = if self.position.quantity == Quantity::Grundy { Meaning::Grundy } else { Meaning::Outcome };
        let mut session = Session::new(instance, budget);
        let mut rows = self.first_rows();
        while rows * self.width <= MOST_VALUES && (rows as f64) < self.cuboid()[self.axis].size() {
            let _memory = budget.reserve(32 * rows * self.width)?;
            let mut sides: Vec<Interval<i64>> = self.cuboid().iter().map(Interval::clamped).collect();
            sides[self.axis].high = sides[self.axis].low + rows as i64 - 1;
            let mut table = vec![0_u64; rows as usize];
            for sum in positions_in(instance, &sides).flatten() {
                budget.spend(10)?;
                let row = &mut table[self.row_of(&sum, sides[self.axis].low)];
                // A mere digest of the row will do for an estimate.
                *row = row.wrapping_mul(1009).wrapping_add(meaning.of(&mut session, &sum)?);
            }
            let is_seen = |found: Period| found.preperiod as u64 + self.rows_to_see(found.period as u64) <= rows;
            if period_of(&table).is_some_and(is_seen) {
                return Ok(rows);
            }
            rows *= 2;
        }
        Err(Unfit::too_large(words!(
            "for some params, the values were not seen to repeat in time",
            "对某些参数，没能及时看到循环节"
        )))
    }

    fn row_of(&self, sum: &Sum, low: i64) -> usize {
        let heap = sum.single().and_then(|position| position.numbers()[self.axis].to_i64());
        heap.map_or(0, |heap| (heap - low) as usize)
    }

    /// The value of `position`, where its heap is in that `row`.
    fn entry(&self, store: &Store, row: Expr, position: &[Expr]) -> Expr {
        let small = position.iter().zip(self.cuboid().iter()).enumerate().filter(|(axis, _)| *axis != self.axis);
        let place = small
            .fold(row, |place, (_, (value, side))| place * side.size() as u64 + (value.clone() - finite(&side.low)));
        let value = store.values.at(store.first.clone() + place);
        if self.position.quantity == Quantity::Wins { value.equals(1) } else { value }
    }

    fn row(&self, position: &[Expr]) -> Expr {
        position[self.axis].clone() - finite(&self.cuboid()[self.axis].low)
    }

    /// The function that gives a period with which the last window of so many rows has come before, or else 0.
    fn write_find_period(&self, writer: &mut Writer<'_>, values: Var) -> Func {
        let Repetition { window, modulus } = self.repetition;
        let [rows, i, matched, period] = ["count", "i", "matched", "shift"].map(|name| writer.code.int(name));
        let border = writer.code.variable("border", Type::ints());
        let from_end = |place: Var| values.at(values.length() - 1 - place);
        let step = [
            matched
                .above(0)
                .and(from_end(i).differs(from_end(matched)))
                .repeat(0.25, [matched.set(border.at(matched - 1))]),
            when(from_end(i).equals(from_end(matched)), [matched.set(matched + 1)]),
            border.push(matched),
            period.be((i + 1 - matched) * modulus),
            when(((period + window) * self.width).at_most(i + 1), [period.returned()]),
        ];

        let search = i.count(1, rows * self.width - 1, 1.0, step.clone());
        let body = vec![border.be(Type::ints().empty()), border.push(0), matched.be(0), search, 0.returned()];
        let about = "A period with which the last values have come before, or 0; by the prefix function, from the end.";
        let func = writer.code.define("find_period", about, &[rows], Some(Type::Int), body);
        // All the looks together go through twice the rows of the last, which the margin covers.
        let each = writer.code.operations(&step, writer.language);
        writer.code[func].cost = Some(each * self.rows * self.width as f64);
        func
    }

    /// Fills rows until they repeat or reach the greatest heap.
    fn fill(&self, writer: &mut Writer<'_>, scope: &Scope, store: &Store, rows: &Cell, period: &Cell) -> Fit<Block> {
        let about = "Every move leads to a smaller heap, which is already known.";
        let lookup = |position: Vec<Expr>| self.entry(store, self.row(&position), &position);
        let evaluate = self.position.evaluate(writer, scope, self.cuboid(), &lookup, about)?;
        let (vars, _) = self.position.variables(writer, scope, self.cuboid())?;
        let value = evaluate.call(values_of(&vars));
        let value = if self.position.quantity == Quantity::Wins { choice(value, 1, 0) } else { value };
        let found = writer.code.int("found");
        let mut row = vec![found.be(value), store.values.push(found)];
        for (axis, side) in self.cuboid().iter().enumerate().rev().filter(|(axis, _)| *axis != self.axis) {
            row = vec![vars[axis].count(finite(&side.low), finite(&side.high), side.size(), row)];
        }
        let side = &self.cuboid()[self.axis];
        let next_look = writer.code.int("next_look");
        let step =
            [vec![vars[self.axis].be(rows.get() + finite(&side.low))], row, vec![rows.set(rows.get() + 1)]].concat();
        // No memory holds more rows than a table's entry can count.
        let has_more = if side.fits(30) { rows.get().below(side.size() as u64) } else { true.into() };
        let round = [
            has_more.clone().and(rows.get().below(next_look)).repeat(self.rows, step),
            period.set(self.write_find_period(writer, store.values).call([rows.get()])),
            next_look.set(next_look * 2),
        ];
        Ok(vec![next_look.be(self.first_rows()), period.get().equals(0).and(has_more).repeat(1.0, round)])
    }
}

impl Plan for Cycle<'_> {
    fn prepare(&mut self, writer: &mut Writer<'_>, scope: &Scope, _: Starts) -> Fit<Block> {
        let problem = self.position.problem;
        let count = self.rows * self.width as f64;
        let fits = |shelves: &Shelves| VALUE_BYTES * count * shelves.count() <= problem.resources.bytes;
        let shelves = Shelves::of(problem, writer).filter(fits).unwrap_or_default();
        problem.resources.admit(0.0, 2.0 * VALUE_BYTES * count)?;
        let values = writer.code.variable(self.position.quantity.name(), Type::ints());
        let first = shelves.number(writer, scope, "first", "By the params: where their values begin.");
        let rows = shelves.number(writer, scope, "rows", "How many heaps are worked out.");
        let period = shelves.number(writer, scope, "period", "The period with which the others follow.");
        let store = Store { values, first: if shelves.is_empty() { 0.into() } else { first.get() } };

        let fillings = shelves.fillings(writer);
        let repeats = Repeats { times: fillings * count, hardness: 1.0 };
        let fill = writer.repeating(repeats, |writer| self.fill(writer, scope, &store, &rows, &period))?;

        let (vars, _) = self.position.variables(writer, scope, self.cuboid())?;
        let row = writer.code.int("row");
        let start = rows.get() - period.get();
        let body = vec![
            row.be(self.row(&values_of(&vars))),
            when(row.at_least(rows.get()), [row.set(start.clone() + (row - start) % period.get())]),
            self.entry(&store, row.into(), &values_of(&vars)).returned(),
        ];
        let kind = Some(self.position.quantity.kind());
        self.lookup = Some(writer.code.define("value", self.position.quantity.about(), &vars, kind, body));

        if shelves.is_empty() {
            return Ok([values.be(Type::ints().empty())]
                .into_iter()
                .chain(rows.start())
                .chain(period.start())
                .chain(fill)
                .collect());
        }
        writer.before_all(values.be(Type::ints().empty()));
        let body = [vec![first.set(values.length())], fill].concat();
        let cost = writer.code.operations(&body, writer.language) * fillings / writer.load.preparations;
        let func = writer.code.define("fill_table", "", &[], None, body);
        writer.code[func].cost = Some(cost);
        Ok(vec![when(rows.get().equals(0), [Stmt::Call(func, Vec::new())])])
    }

    fn answer(&mut self, writer: &mut Writer<'_>, scope: &Scope, _: &mut Block) -> Fit<Answer> {
        let lookup = self.lookup.ok_or_else(|| Unfit::because(words!("the params come too late", "参数读入得太晚")))?;
        self.position.answer(writer, scope, &|position| Expr::Call(lookup, position))
    }
}
