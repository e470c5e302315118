//! Every legal input in a box, with its value: as rows, or only added up.
//!
//! Dense tables serve the rows where they fit and pay. The other rows, and any that a table leaves unknown, go one by one
//! through the plain evaluator and the caller's [`Fallback`].

mod blocks;
mod dense;
mod query;
mod summary;

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use whowins_analysis::{Cuboid, Interval};
use whowins_budget::Budget;
use whowins_rules::{
    Calculator, CmpOp, Cond, Datum, Diagnostic, Error, Evaluator, Instance, Int, Node, Num, Outcome, Source, Sum,
    Variable,
};
use whowins_words::words;

use crate::checkpoint::no_checkpoint;
use crate::{Simd, Value, Wanted};
use query::{Column, UNDEFINED};
pub use summary::Summary;

/// Gives the values that no dense table holds.
pub type Fallback<'a> = dyn FnMut(&Sum, Wanted) -> Result<Value, Error> + 'a;
/// Takes each kept row: its inputs and its value.
pub type RowSink<'a> = dyn FnMut(&[Int], Value) -> ControlFlow<()> + 'a;

/// A question about a box of inputs.
pub struct Listing<'a> {
    /// The game.
    pub instance: &'a Instance,
    /// The least and the greatest value of each input, none negative.
    pub ranges: Vec<(Int, Int)>,
    /// What the rows and the summary need; the expressions add what they use.
    pub wanted: Wanted,
    /// Which rows to keep, over the inputs and [`Listing::COLUMNS`] and without params, with its text.
    pub filter: Option<(Cond, Arc<Source>)>,
    /// What to add up, in the same form.
    pub sum: Option<(Num, Arc<Source>)>,
    /// The file that a one-heap table resumes from.
    pub checkpoint: Option<&'a Path>,
    /// The vector instructions to use.
    pub simd: Simd,
}

/// A listing under way.
struct Run<'a, 'b, 'c> {
    listing: &'a Listing<'a>,
    wanted: Wanted,
    budget: &'a Budget,
    evaluator: Evaluator,
    calculator: Calculator,
    fallback: &'a mut Fallback<'c>,
    sink: Option<&'a mut RowSink<'b>>,
    summary: &'a mut Summary,
    /// The inputs of the last row that is dealt with, legal and kept or not.
    reached: &'a mut Option<Vec<Int>>,
    /// Whether the sink wants no more.
    is_closed: bool,
}

impl<'a> Listing<'a> {
    /// The variables that follow the inputs in an expression.
    pub const COLUMNS: [(&'static str, Variable); 3] =
        [("outcome", Variable::Outcome), ("plies", Variable::Optional), ("grundy", Variable::Optional)];

    /// The outcomes of all rows in `ranges`.
    pub fn new(instance: &'a Instance, ranges: Vec<(Int, Int)>) -> Listing<'a> {
        Listing {
            instance,
            ranges,
            wanted: Wanted::OUTCOME,
            filter: None,
            sum: None,
            checkpoint: None,
            simd: Simd::best(),
        }
    }

    fn variable(&self, column: Column) -> Num {
        Num::Var(self.instance.game().inputs.len() + column as usize)
    }

    fn has_query(&self) -> bool {
        self.filter.is_some() || self.sum.is_some()
    }

    fn sum_uses(&self, column: Column) -> bool {
        self.sum.as_ref().is_some_and(|(sum, _)| Node::Num(sum).mentions(&self.variable(column)))
    }

    fn filter_uses(&self, column: Column) -> bool {
        self.filter.as_ref().is_some_and(|(filter, _)| Node::Cond(filter).mentions(&self.variable(column)))
    }

    /// The values that it computes.
    pub fn needs(&self) -> Wanted {
        let needs = |column: Column| column.is_in(self.wanted) || self.sum_uses(column) || self.filter_uses(column);
        Wanted { plies: needs(Column::Plies), grundy: needs(Column::Grundy), ..self.wanted }
    }

    /// Whether the filter drops every won row, with no chance of an error.
    fn keeps_only_losers(&self) -> bool {
        let Some((filter, _)) = &self.filter else { return false };
        let outcome = self.variable(Column::Outcome);
        let grundy_is_zero = self.variable(Column::Grundy).compare(CmpOp::Eq, 0);
        match filter.substitute(&|leaf| (*leaf == outcome).then(|| (Outcome::Win as usize).into())) {
            Cond::Const(keeps_wins) => !keeps_wins,
            Cond::And(items) => items.contains(&grundy_is_zero) && !Node::Cond(filter).can_fail(),
            other => other == grundy_is_zero,
        }
    }

    /// The box of the rows, less those that plainly have no legal start.
    fn inputs(&self) -> Cuboid<Int> {
        let side = |(low, high): &(Int, Int)| Interval { low: low.clone(), high: high.clone() };
        let mut inputs: Cuboid<Int> = self.ranges.iter().map(side).collect();
        if self.starts_at_inputs() {
            for (side, bounds) in inputs.iter_mut().zip(self.instance.bounds()) {
                let high = bounds.high.as_ref().unwrap_or(&side.high).clone();
                *side = side.meet(&Interval { low: bounds.low.clone(), high });
            }
        }
        inputs
    }

    /// Goes through the rows in order, the last input fastest, until `sink` breaks.
    /// After an error, `summary` holds for the rows up to the inputs in `reached`.
    pub fn run(
        &self,
        fallback: &mut Fallback,
        sink: Option<&mut RowSink>,
        summary: &mut Summary,
        reached: &mut Option<Vec<Int>>,
        budget: &Budget,
    ) -> Result<(), Error> {
        let evaluator = Evaluator::new(self.instance, budget);
        let calculator = Calculator::new(&[], budget);
        let mut run = Run {
            listing: self,
            wanted: self.needs(),
            budget,
            evaluator,
            calculator,
            fallback,
            sink,
            summary,
            reached,
            is_closed: false,
        };
        if self.checkpoint.is_some() && self.ranges.len() > 1 {
            return Err(no_checkpoint(words!("the game has more than one input", "游戏有不止一个输入")));
        }
        let inputs = self.inputs();
        if inputs.is_empty() {
            return Ok(());
        }
        match run.dense(&inputs)? {
            Some(next) => run.one_by_one(&inputs, next),
            None => Ok(()),
        }
    }

    /// Whether the filter keeps a row. If it does, the row's term is added to the sum of `summary`.
    pub fn admits<T: Clone + Into<Datum>>(
        &self,
        calculator: &mut Calculator,
        inputs: &[T],
        value: Value,
        summary: &mut Summary,
    ) -> Result<bool, Error> {
        let values = || inputs.iter().cloned().map(Into::into);
        if self.has_query() {
            let columns = Column::ALL.map(|column| column.defined(value).map_or(UNDEFINED.into(), Int::from));
            calculator.at_values(values().chain(columns.map(Datum::Number)));
        }
        let in_row = |error: Error, source| {
            let named = self.instance.game().describe_inputs(&values().collect::<Vec<_>>());
            error.map_input(|cause| cause.followed_by(words!(", for {named}", "，此时输入为 {named}")).within(source))
        };
        if let Some((filter, source)) = &self.filter
            && !calculator.cond(filter).map_err(|error| in_row(error, source))?
        {
            return Ok(false);
        }
        if let Some((sum, source)) = &self.sum {
            let is_missing = |&column: &Column| column.defined(value).is_none() && self.sum_uses(column);
            let term = match Column::OPTIONAL.into_iter().find(is_missing) {
                Some(column) => Err(undefined_in_sum(column)),
                None => calculator.num(sum),
            };
            summary.sum = &summary.sum + &term.map_err(|error| in_row(error, source))?;
        }
        Ok(true)
    }

    /// Whether the inputs are the position, but for a fixed turn.
    fn starts_at_inputs(&self) -> bool {
        let rules = self.instance.rules();
        let inputs = self.ranges.len();
        let is_own = |(axis, coordinate): (usize, &Num)| *coordinate == Num::Var(axis);
        rules.starts_single()
            && inputs == self.instance.game().state.len()
            && rules.start[0].target[..inputs].iter().enumerate().all(is_own)
    }
}

impl Run<'_, '_, '_> {
    /// The plain way, from the row `inputs` on.
    fn one_by_one(&mut self, rows: &Cuboid<Int>, mut inputs: Vec<Int>) -> Result<(), Error> {
        self.budget.note(|| "row by row, by sparse search or a theorem: no dense table suits these rows".to_owned());
        let count = |side: &Interval<Int>| (&(&side.high - &side.low) + 1).to_u64();
        let total = rows.iter().try_fold(1u64, |total, side| total.checked_mul(count(side)?));
        let mut meter = self.budget.meter();
        for done in 0u64.. {
            if done.is_multiple_of(256) || done < 256 {
                self.budget.progress("listing the rows", done, total);
            }
            meter.tick(20)?;
            self.plain_row(&inputs, None)?;
            self.reached.get_or_insert_default().clone_from(&inputs);
            if self.is_closed || !advance(&mut inputs, rows) {
                break;
            }
        }
        Ok(())
    }

    /// Deals with one row by the plain evaluator. Its value may be known already.
    fn plain_row(&mut self, inputs: &[Int], known: Option<Value>) -> Result<(), Error> {
        let value = match known {
            Some(value) => value,
            None => match self.evaluator.try_start(inputs)? {
                Some(sum) => (self.fallback)(&sum, self.wanted)?,
                None => return Ok(()),
            },
        };
        if self.listing.admits(&mut self.calculator, inputs, value, self.summary)? {
            self.keep(inputs, value);
        }
        Ok(())
    }

    #[inline]
    fn keep(&mut self, inputs: &[Int], value: Value) {
        self.summary.count(value);
        self.is_closed = self.sink.as_mut().is_some_and(|sink| sink(inputs, value).is_break());
    }
}

/// Steps to the next row, the last input fastest. It is `false` after the last.
fn advance(inputs: &mut [Int], rows: &Cuboid<Int>) -> bool {
    for (input, side) in inputs.iter_mut().zip(rows.iter()).rev() {
        if *input < side.high {
            *input = &*input + 1;
            return true;
        }
        input.clone_from(&side.low);
    }
    false
}

fn undefined_in_sum(column: Column) -> Error {
    let name = column.name();
    let cause = Diagnostic::new(words!("the sum uses `{name}`, which is undefined", "求和用到了没有定义的 `{name}`"));
    cause.hint(words!("keep only the rows where `{name} >= 0`", "请只保留 `{name} >= 0` 的行")).into()
}
