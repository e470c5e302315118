//! Every answer within the limits, computed now and written into the program.

use whowins_budget::Budget;
use whowins_rules::format::Slot;
use whowins_rules::{BinOp, Error, Instance, Int, Num, ParamValue};

use super::code::Block;
use super::contest::{Answer, Plan};
use super::listing::{self, Meaning};
use super::lower::{Scope, Writer};
use super::problem::Problem;
use super::{Fit, Unfit};
use whowins_contest::domain::leaf;
use whowins_engine::Session;

const MOST_ANSWERS: f64 = 4e6;
const MOST_INSTANCES: usize = 20_000;
/// About 20 s.
const STEPS: u64 = 2_000_000_000;

/// A param or an input, with its least value and how many it has.
struct Axis {
    slot: Slot,
    low: Int,
    size: usize,
}

pub(super) struct Stored {
    /// The place of the present params and inputs in `values`.
    index: Num,
    values: Vec<u64>,
    meaning: Meaning,
}

/// The values of `axes` at a place in their grid, in which the last varies fastest.
fn point(axes: &[Axis], mut place: usize) -> Vec<Int> {
    let mut values = vec![Int::ZERO; axes.len()];
    for (value, axis) in values.iter_mut().zip(axes).rev() {
        *value = &axis.low + (place % axis.size) as i64;
        place /= axis.size;
    }
    values
}

/// Where the rules fail there is no right answer, and any will do.
fn unless_illegal<T>(result: Result<Option<T>, Error>) -> Fit<Option<T>> {
    match result {
        Err(Error::Input(_)) => Ok(None),
        other => Ok(other?),
    }
}

impl Stored {
    pub(super) fn new(problem: &Problem<'_>, budget: &Budget) -> Fit<Stored> {
        let game = problem.game;
        let budget = budget.with_steps(STEPS);
        if problem.domain.entries.iter().any(|entry| entry.is_set()) {
            return Err(Unfit::Because("the input gives a set".to_owned()));
        }
        let meaning = if problem.reads_parts() {
            problem.require_grundy_values().map(|()| Meaning::Grundy)?
        } else {
            Meaning::Outcome
        };
        let params =
            problem.domain.entries.iter().map(|entry| entry.slot).filter(|slot| matches!(slot, Slot::Param(_)));
        let mut axes = Vec::new();
        let mut count = 1.0;
        for slot in params.chain((0..game.inputs.len()).map(Slot::Input)) {
            let range = problem.facts.range(&leaf(game, slot));
            count *= range.size();
            axes.push(Axis { slot, low: range.low.finite().cloned().unwrap_or_default(), size: range.size() as usize });
        }
        let (params, inputs) = axes.split_at(axes.len() - game.inputs.len());
        let volume = |axes: &[Axis]| axes.iter().map(|axis| axis.size).product::<usize>();
        if count > MOST_ANSWERS || volume(params) > MOST_INSTANCES {
            return Err(Unfit::Because(format!("the limits allow {count:.1e} inputs")));
        }
        let mut known = vec![None; count as usize];
        let mut loops = false;
        for (place, row) in known.chunks_mut(volume(inputs)).enumerate() {
            let mut overrides = problem.domain.setup.overrides.clone();
            for (axis, value) in params.iter().zip(point(params, place)) {
                if let Slot::Param(index) = axis.slot {
                    overrides[index] = Some(ParamValue::Number(value));
                }
            }
            let Some(instance) =
                unless_illegal(Instance::new(&problem.domain.setup.game, &overrides, &budget).map(Some))?
            else {
                continue;
            };
            let mut session = Session::new(&instance, &budget);
            for (place, value) in row.iter_mut().enumerate().rev() {
                *value = unless_illegal(session.legal_start(&point(inputs, place)).and_then(|start| {
                    match (start, meaning) {
                        (None, _) => Ok(None),
                        (Some(start), Meaning::Outcome) => Ok(Some(Int::from(session.outcome(&start)? as u64))),
                        (Some(start), Meaning::Grundy) => {
                            session.grundy(&start).inspect(|value| loops |= value.is_none())
                        }
                    }
                }))?;
            }
        }
        // A sum of one such heap has a result, which no Grundy value gives.
        if loops {
            return Err(Unfit::Because("play from some heaps may never end".to_owned()));
        }
        let mut last = known
            .iter()
            .flatten()
            .next()
            .cloned()
            .ok_or_else(|| Unfit::Because("no input has an answer".to_owned()))?;
        let mut filled = |value: Option<Int>| {
            last = value.unwrap_or(last.clone());
            last.to_u64()
                .filter(|&value| value < 1 << 31)
                .ok_or_else(|| Unfit::Because("a Grundy value is too large".to_owned()))
        };
        let values = known.into_iter().map(&mut filled).collect::<Fit<_>>()?;
        let index = axes.iter().fold(Num::from(0), |index, axis| {
            index.op(BinOp::Mul, axis.size).op(BinOp::Add, leaf(game, axis.slot).op(BinOp::Sub, axis.low.clone()))
        });
        Ok(Stored { index, values, meaning })
    }
}

impl Plan for Stored {
    fn answer(&mut self, writer: &mut Writer<'_>, scope: &Scope, block: &mut Block) -> Fit<Answer> {
        let index = writer.num(scope, &self.index)?;
        let value = listing::entry(writer, &self.values, self.meaning, index, block)?;
        Ok(self.meaning.answer(writer, &self.values, value, block))
    }
}
