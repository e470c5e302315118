//! Every legal input in a box, with its value: as rows, or only added up.

mod blocks;
mod dense;
mod summary;

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use whowins_budget::Budget;
use whowins_rules::{
    Calculator, CmpOp, Cond, Diagnostic, Error, Evaluator, Instance, Int, Node, Num, Outcome, Source, Sum, Variable,
};

use crate::checkpoint::no_checkpoint;
use crate::{Simd, Value, Wanted};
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

    fn column(&self, index: usize) -> Num {
        Num::Var(self.ranges.len() + index)
    }

    fn sum_uses(&self, column: usize) -> bool {
        self.sum.as_ref().is_some_and(|(sum, _)| Node::Num(sum).mentions(&self.column(column)))
    }

    /// The values that it computes.
    pub fn needs(&self) -> Wanted {
        let uses = |column| {
            self.sum_uses(column)
                || self.filter.as_ref().is_some_and(|(filter, _)| Node::Cond(filter).mentions(&self.column(column)))
        };
        Wanted { plies: self.wanted.plies || uses(1), grundy: self.wanted.grundy || uses(2) }
    }

    /// Whether the filter drops every won row, with no chance of an error.
    fn keeps_only_losers(&self) -> bool {
        self.filter.as_ref().is_some_and(|(filter, _)| {
            let won = filter.substitute(&|leaf| (*leaf == self.column(0)).then(|| (Outcome::Win as usize).into()));
            let is_zero = |test: &Cond| *test == self.column(2).compare(CmpOp::Eq, 0);
            let has_no_value = |items: &[Cond]| items.iter().any(is_zero) && !Node::Cond(filter).can_fail();
            won == Cond::Const(false) || is_zero(&won) || matches!(&won, Cond::And(items) if has_no_value(items))
        })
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
            return Err(no_checkpoint("the game has more than one input"));
        }
        let mut ranges = self.ranges.clone();
        if self.starts_at_inputs() {
            for ((low, high), bounds) in ranges.iter_mut().zip(self.instance.bounds()) {
                *low = low.clone().max(bounds.low.clone());
                *high = bounds.high.iter().fold(high.clone(), |high, bound| high.min(bound.clone()));
            }
        }
        if ranges.iter().any(|(low, high)| low > high) {
            return Ok(());
        }
        match run.dense(&ranges)? {
            Some(next) => run.one_by_one(&ranges, next),
            None => Ok(()),
        }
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
    fn one_by_one(&mut self, ranges: &[(Int, Int)], mut inputs: Vec<Int>) -> Result<(), Error> {
        self.budget.note(|| "row by row, by sparse search or a theorem: no dense table suits these rows".to_owned());
        let size = |(low, high): &(Int, Int)| (&(high - low) + 1).to_u64();
        let total = ranges.iter().try_fold(1u64, |total, range| total.checked_mul(size(range)?));
        let mut meter = self.budget.meter();
        for done in 0u64.. {
            if done.is_multiple_of(256) || done < 256 {
                self.budget.progress("listing the rows", done, total);
            }
            meter.tick(20)?;
            self.plain_row(&inputs, None)?;
            self.reached.get_or_insert_default().clone_from(&inputs);
            let Some(axis) = (0..ranges.len()).rfind(|&axis| inputs[axis] < ranges[axis].1 && !self.is_closed) else {
                break;
            };
            inputs[axis] = &inputs[axis] + 1;
            (axis + 1..ranges.len()).for_each(|later| inputs[later] = ranges[later].0.clone());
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
        let Listing { filter, sum, instance, .. } = self.listing;
        if filter.is_some() || sum.is_some() {
            let optional = |column: Option<u64>| column.map_or(Int::from(-1), Int::from);
            self.calculator.at(&[
                inputs,
                &[(value.outcome as usize).into(), optional(value.plies), optional(value.grundy)],
            ]
            .concat());
        }
        let placed = |error: Error, source: &Arc<Source>| {
            let named: Vec<String> = instance
                .game()
                .inputs
                .iter()
                .zip(inputs)
                .map(|(name, value)| format!("{name} = {}", value.brief()))
                .collect();
            error.map_input(|cause| cause.followed_by(&format!(", for {}", named.join(", "))).within(source))
        };
        if let Some((filter, source)) = filter
            && !self.calculator.cond(filter).map_err(|error| placed(error, source))?
        {
            return Ok(());
        }
        if let Some((sum, source)) = sum {
            if let Some(column) = [(1, value.plies), (2, value.grundy)]
                .iter()
                .find(|(column, own)| own.is_none() && self.listing.sum_uses(*column))
            {
                let name = Listing::COLUMNS[column.0].0;
                let cause = Diagnostic::new(format!("the sum uses `{name}`, which is undefined"))
                    .hint(format!("keep the other rows with --where '{name} >= 0'"));
                return Err(placed(cause.into(), source));
            }
            self.summary.sum = &self.summary.sum + &self.calculator.num(sum).map_err(|error| placed(error, source))?;
        }
        self.keep(inputs, value);
        Ok(())
    }

    #[inline]
    fn keep(&mut self, inputs: &[Int], value: Value) {
        self.summary.count(value);
        self.is_closed = self.sink.as_mut().is_some_and(|sink| sink(inputs, value).is_break());
    }
}
