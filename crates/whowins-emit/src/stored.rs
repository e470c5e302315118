//! Every answer within the limits, computed now and written into the program.

use whowins_budget::Budget;
use whowins_contest::domain::leaf;
use whowins_engine::{Fallible, Session};
use whowins_rules::format::Slot;
use whowins_rules::{BinOp, Error, Instance, Int, Num, ParamValue};
use whowins_words::words;

use crate::code::Block;
use crate::lower::{Scope, Writer};
use crate::plan::{Answer, Plan};
use crate::problem::Problem;
use crate::unfit::roughly;
use crate::value_list::{self, Meaning};
use crate::{Fit, Unfit};

const MOST_ANSWERS: f64 = 4e6;
/// The most values of the params, each of which is a game of its own.
const MOST_INSTANCES: usize = 20_000;
/// A program's tables have 32 bits.
const VALUE_LIMIT: u64 = 1 << 31;

/// A param or an input, with its least value and how many it has.
struct Axis {
    slot: Slot,
    low: Int,
    size: usize,
}

pub(crate) struct Stored {
    /// The place of the present params and inputs in `values`.
    index: Num,
    values: Vec<u64>,
    meaning: Meaning,
}

impl Stored {
    pub fn new(problem: &Problem<'_>, budget: &Budget) -> Fit<Stored> {
        problem.require_no_set_input()?;
        let meaning = if problem.reads_parts() { Meaning::Grundy } else { Meaning::Outcome };
        if meaning == Meaning::Grundy {
            problem.require_grundy_values()?;
        }
        let axes = axes(problem)?;
        let (params, inputs) = axes.split_at(axes.len() - problem.game.inputs.len());
        if volume(params) > MOST_INSTANCES {
            return Err(Unfit::too_large(words!("the params have {} values", "参数有 {} 种取值", volume(params))));
        }
        // For the answers, and for the list that is made of them.
        let _memory = budget.reserve(24 * volume(&axes) as u64)?;
        let mut answers = vec![None; volume(&axes)];
        for (place, row) in answers.chunks_mut(volume(inputs).max(1)).enumerate() {
            let Some(instance) = unless_illegal(instance_at(problem, params, place, budget))? else { continue };
            let mut session = Session::new(&instance, budget);
            // The largest first, so that one table serves them all.
            for (place, value) in row.iter_mut().enumerate().rev() {
                budget.spend(10)?;
                *value = answer(&mut session, &point(inputs, place), meaning)?;
            }
        }
        let mut index = Num::from(0);
        for axis in &axes {
            let offset = leaf(problem.game, axis.slot).op(BinOp::Sub, axis.low.clone());
            index = index.op(BinOp::Mul, axis.size).op(BinOp::Add, offset);
        }
        let values = value_list::without_gaps(&answers)
            .ok_or_else(|| Unfit::because(words!("no input has an answer", "没有任何输入有答案")))?;
        Ok(Stored { index, values, meaning })
    }
}

impl Plan for Stored {
    fn answer(&mut self, writer: &mut Writer<'_>, scope: &Scope, block: &mut Block) -> Fit<Answer> {
        let index = writer.num(scope, &self.index)?;
        let value = value_list::entry(writer, &self.values, self.meaning, index, block)?;
        Ok(self.meaning.answer(writer, &self.values, value, block))
    }
}

/// The params that are read, and then the inputs.
fn axes(problem: &Problem<'_>) -> Fit<Vec<Axis>> {
    let params = problem.domain.entries.iter().map(|entry| entry.slot).filter(|slot| matches!(slot, Slot::Param(_)));
    let mut axes = Vec::new();
    let mut count = 1.0;
    for slot in params.chain((0..problem.game.inputs.len()).map(Slot::Input)) {
        let range = problem.facts.range(&leaf(problem.game, slot));
        count *= range.size().max(1.0);
        axes.push(Axis { slot, low: range.low.finite().cloned().unwrap_or_default(), size: range.size() as usize });
    }
    if count > MOST_ANSWERS {
        return Err(Unfit::too_large(words!("the limits allow {} inputs", "数据范围内有 {} 种输入", roughly(count))));
    }
    Ok(axes)
}

fn volume(axes: &[Axis]) -> usize {
    axes.iter().map(|axis| axis.size).product()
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

fn instance_at(problem: &Problem<'_>, params: &[Axis], place: usize, budget: &Budget) -> Fallible<Instance> {
    let setup = &problem.domain.setup;
    let mut overrides = setup.overrides.clone();
    for (axis, value) in params.iter().zip(point(params, place)) {
        if let Slot::Param(index) = axis.slot {
            overrides[index] = Some(ParamValue::Number(value));
        }
    }
    Instance::new(&setup.game, &overrides, budget)
}

/// Where the rules fail there is no right answer, and any will do.
fn unless_illegal<T>(result: Fallible<T>) -> Fit<Option<T>> {
    match result {
        Err(Error::Input(_)) => Ok(None),
        other => Ok(Some(other?)),
    }
}

/// `None` where the inputs have no right answer.
fn answer(session: &mut Session, inputs: &[Int], meaning: Meaning) -> Fit<Option<u64>> {
    let Some(start) = unless_illegal(session.legal_start(inputs))?.flatten() else { return Ok(None) };
    if meaning == Meaning::Outcome {
        return Ok(unless_illegal(session.outcome(&start))?.map(|outcome| outcome as u64));
    }
    let Some(grundy) = unless_illegal(session.grundy(&start))? else { return Ok(None) };
    // A sum of one such heap has a result, which no Grundy value gives.
    let grundy = grundy.ok_or_else(|| {
        Unfit::because(words!("play from some heaps may never end", "从某些堆出发，对局可能永不结束"))
    })?;
    match grundy.to_u64() {
        Some(small @ ..VALUE_LIMIT) => Ok(Some(small)),
        _ => Err(Unfit::too_large(words!("a Grundy value is too large", "SG 值太大"))),
    }
}
