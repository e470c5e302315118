//! Estimates how much a search with a memo has to do, by making that search from sample starts. It proves nothing.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use fastrand::Rng;
use rustc_hash::FxHashSet;
use whowins_budget::Budget;
use whowins_contest::domain::{Case, special_numbers, uniform};
use whowins_rules::{Evaluator, Instance, Int, Node, Position};

use crate::problem::Problem;
use crate::{Fit, Unfit};

const MOST_POSITIONS: usize = 300_000;
const MOST_MOVES: usize = 1_500_000;
/// The samples at the corners of the limits, and those that mix kinds of numbers.
const CORNERS: usize = 16;
const MIXED: usize = 32;
/// Play often changes beside the constants of the rules. The largest few are tried, if a long stretch can hide below them.
const CONSTANTS: usize = 8;
const SMALL_CONSTANT: i64 = 1000;
/// How many parts of a sum are tried.
const PARTS: usize = 3;

/// The most that one start needed.
#[derive(Clone, Copy, Default)]
pub(super) struct Work {
    pub positions: usize,
    pub moves: usize,
}

pub(super) fn estimate_work(problem: &Problem<'_>, budget: &Budget) -> Fit<Work> {
    let domain = problem.domain;
    let mut most = Work::default();
    for case in sample_cases(problem) {
        let Some(last_question) = domain.questions(&case).and_then(|mut questions| questions.pop()) else { continue };
        let instance = Instance::new(&domain.setup.game, &domain.overrides(&case), budget)?;
        for inputs in last_question.iter().take(PARTS) {
            let work = search(&instance, inputs, budget)?;
            most = Work { positions: most.positions.max(work.positions), moves: most.moves.max(work.moves) };
        }
    }
    domain.check_budget()?;
    if most.positions == 0 { Err(Unfit::because("no sample start could be made")) } else { Ok(most) }
}

fn sample_cases(problem: &Problem<'_>) -> Vec<Case> {
    let domain = problem.domain;
    // The length of a list of parts has no bearing on the work for one of them.
    let reads_set = domain.entries.iter().any(|entry| entry.is_set());
    let build = |choose: &mut dyn FnMut(usize, &Int, &Int) -> Int| {
        domain.build(
            |index, _, low, high| {
                if domain.entries[index].counts && !reads_set { Int::ONE } else { choose(index, low, high) }
            },
        )
    };
    let mut cases = Vec::new();
    for corner in 0..CORNERS {
        cases.extend(build(&mut |index, low, high| if corner >> (index % 4) & 1 == 1 { low } else { high }.clone()));
    }
    let mut rng = Rng::with_seed(0);
    for _ in 0..MIXED {
        cases.extend(build(&mut |_, low, high| any_kind_of_number(&mut rng, low, high)));
    }
    let constants = problem.instance.rules().nodes().flat_map(Node::constants);
    let large: BTreeSet<&Int> = constants.filter(|&constant| *constant > SMALL_CONSTANT.into()).collect();
    for &constant in large.iter().rev().take(CONSTANTS) {
        for offset in [-1, 0] {
            cases.extend(build(&mut |_, _, _| constant + offset));
        }
    }
    cases
}

fn any_kind_of_number(rng: &mut Rng, low: &Int, high: &Int) -> Int {
    match rng.usize(..6) {
        0 => high.clone(),
        1 => low.clone(),
        2 => low + rng.i64(1..4),
        3 => {
            let families = special_numbers(high);
            // Powers of two, or numbers with many divisors.
            let family = if rng.bool() { families.last() } else { families.first() };
            family.and_then(|members| members.last()).unwrap_or(high).clone()
        }
        _ => uniform(rng, low, high),
    }
}

/// Counts all that play reaches from one start.
fn search(instance: &Instance, inputs: &[Int], budget: &Budget) -> Fit<Work> {
    let mut evaluator = Evaluator::new(instance, budget);
    let mut memory = budget.reservation();
    let start = evaluator.try_start(inputs)?.unwrap_or_default();
    let mut waiting: Vec<Vec<Int>> = start.parts().map(|(position, _)| position.numbers().to_vec()).collect();
    let mut seen: FxHashSet<Vec<Int>> = waiting.iter().cloned().collect();
    let mut moves = 0;
    let is_too_much = |positions: usize, moves: usize| positions > MOST_POSITIONS || moves > MOST_MOVES;
    while let Some(position) = waiting.pop() {
        if evaluator.ending(Position::new(&position))?.is_some() {
            continue;
        }
        evaluator.each_move(Position::new(&position), |left| {
            for (target, _) in left.parts() {
                moves += 1;
                if !seen.contains(target.numbers()) {
                    memory.grow(
                        2 * (48 + size_of_val(target.numbers()) as u64)
                            + target.numbers().iter().map(Int::heap_bytes).sum::<u64>(),
                    )?;
                    seen.insert(target.numbers().to_vec());
                    waiting.push(target.numbers().to_vec());
                }
            }
            Ok(if is_too_much(seen.len(), moves) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        if is_too_much(seen.len(), moves) {
            return Err(Unfit::too_large("play reaches too many positions"));
        }
    }
    Ok(Work { positions: seen.len(), moves })
}
