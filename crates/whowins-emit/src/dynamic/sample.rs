//! Samples of the input, and how much a search with a memo has to do from them. They give estimates, and prove nothing.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

use fastrand::Rng;
use rustc_hash::FxHashSet;
use whowins_analysis::Interval;
use whowins_budget::{Budget, Stop};
use whowins_contest::domain::{Amount, Case, special_numbers, uniform};
use whowins_engine::Fallible;
use whowins_rules::{Evaluator, Instance, Int, Node, Position, Sum};
use whowins_words::words;

use crate::divisibility::cut_off_misses;
use crate::lower::{FIRST_PRIMES, SMALL_PRIMES};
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
    /// Those where the game is not over.
    pub positions: usize,
    /// Those that lead to such a position.
    pub moves: usize,
    /// How hard it is to take their numbers apart, as a share of the hardest that they could be.
    pub hardness: f64,
}

pub(super) fn estimate_work(problem: &Problem<'_>, budget: &Budget) -> Fit<Work> {
    let domain = problem.domain;
    let mut game = problem.game.clone();
    cut_off_misses(problem.game, &mut game.rules);
    let game = Arc::new(game);
    let greatest = problem.reach.positions.iter().map(|side| side.high.to_f64()).fold(1.0, f64::max);
    let mut most = Work::default();
    let mut effort: f64 = 0.0;
    for case in sample_cases(problem) {
        let Some(last_question) = domain.questions(&case).and_then(|mut questions| questions.pop()) else { continue };
        let instance = Instance::new(&game, &domain.overrides(&case), budget)?;
        for inputs in last_question.iter().take(PARTS) {
            let (positions, moves) = search(&instance, inputs, budget)?;
            most.positions = most.positions.max(positions.len().max(1));
            most.moves = most.moves.max(moves);
            budget.spend(SMALL_PRIMES as u64 * positions.len() as u64 / 4)?;
            effort = effort.max(positions.iter().map(|position| hardness(position, greatest)).sum());
        }
    }
    domain.check_budget()?;
    if most.positions == 0 {
        return Err(Unfit::because(words!("no sample start could be made", "无法生成初始局面的样例")));
    }
    Ok(Work { hardness: effort / most.positions as f64, ..most })
}

/// How hard the numbers of a position are to take apart, from 0 to 1 for a large prime beside `greatest`.
fn hardness(position: &[Int], greatest: f64) -> f64 {
    let rough_part = |mut number: u64| {
        for prime in FIRST_PRIMES.into_iter().filter(|&prime| prime <= SMALL_PRIMES).map(|prime| prime as u64) {
            while number > 1 && number.is_multiple_of(prime) {
                number /= prime;
            }
        }
        number as f64
    };
    let roughest = position.iter().map(|number| number.to_u64().map_or(greatest, rough_part)).fold(1.0, f64::max);
    if roughest > 1.0 { (roughest / greatest).powf(0.25).min(1.0) } else { 0.0 }
}

/// The divisors of all the numbers up to `most` that are the least with their exponents, as a multiple of the most that
/// one of them has. A search from such a number takes about as long as it has divisors.
pub(super) fn share_of_divisors(most: i64, budget: &Budget) -> Result<f64, Stop> {
    // Each is a number, the primes that it has, its last exponent and its divisors.
    let mut waiting = vec![(1_i64, 0, u32::MAX, 1.0)];
    let (mut total, mut greatest) = (0.0, 1.0_f64);
    while let Some((number, primes, last, divisors)) = waiting.pop() {
        budget.spend(10)?;
        total += divisors;
        greatest = greatest.max(divisors);
        let times = |exponent| number.checked_mul(i64::from(FIRST_PRIMES[primes]).checked_pow(exponent)?);
        let larger = (1..=last).map_while(|exponent| Some((times(exponent).filter(|&it| it <= most)?, exponent)));
        waiting.extend(larger.map(|(it, exponent)| (it, primes + 1, exponent, divisors * f64::from(exponent + 1))));
    }
    Ok(total / greatest)
}

/// Cases at the corners of the limits, and with numbers of all kinds.
fn sample_cases(problem: &Problem<'_>) -> Vec<Case> {
    let domain = problem.domain;
    // The length of a list of parts has no bearing on the work for one of them.
    let sizes_a_set = |index: usize| {
        let length = Some(Amount::Read(domain.entries[index].slot));
        domain.entries.iter().any(|entry| entry.is_set() && entry.length == length)
    };
    let build = |choose: &mut dyn FnMut(usize, usize, &Int, &Int) -> Int| {
        domain.build(|index, item, low, high| {
            if domain.entries[index].counts && !sizes_a_set(index) { Int::ONE } else { choose(index, item, low, high) }
        })
    };
    let mut cases = Vec::new();
    for corner in 0..CORNERS {
        cases.extend(build(&mut |index, _, low, high| if corner >> (index % 4) & 1 == 1 { low } else { high }.clone()));
    }
    // Many divisors, and a set of small primes to divide by.
    cases.extend(build(&mut |index, item, _, high| match &domain.entries[index] {
        entry if entry.is_set() => i64::from(FIRST_PRIMES[item % FIRST_PRIMES.len()]).into(),
        entry if entry.counts => high.clone(),
        _ => with_many_divisors(high),
    }));
    let mut rng = Rng::with_seed(0);
    for _ in 0..MIXED {
        cases.extend(build(&mut |_, _, low, high| any_kind_of_number(&mut rng, low, high)));
    }
    let constants = problem.instance.rules().nodes().flat_map(Node::constants);
    let large: BTreeSet<&Int> = constants.filter(|&constant| *constant > SMALL_CONSTANT.into()).collect();
    for &constant in large.iter().rev().take(CONSTANTS) {
        for offset in [-1, 0] {
            cases.extend(build(&mut |_, _, _, _| constant + offset));
        }
    }
    let mut seen = BTreeSet::new();
    cases.retain(|case| seen.insert(case.clone()));
    cases
}

/// Up to `count` games whose params differ, from all over the samples.
pub(super) fn sample_games(problem: &Problem<'_>, count: usize, budget: &Budget) -> Fit<Vec<Instance>> {
    let domain = problem.domain;
    let mut all = Vec::new();
    for overrides in sample_cases(problem).iter().map(|case| domain.overrides(case)) {
        if !all.contains(&overrides) {
            all.push(overrides);
        }
    }
    domain.check_budget()?;
    if all.is_empty() {
        return Err(Unfit::because(words!("no sample start could be made", "无法生成初始局面的样例")));
    }
    let chosen = all.iter().step_by(all.len().div_ceil(count));
    chosen.map(|overrides| Ok(Instance::new(&domain.setup.game, overrides, budget)?)).collect()
}

/// Each position of a box, or `None` where it is not legal. The largest come first, so that one table serves them all.
pub(super) fn positions_in(instance: &Instance, sides: &[Interval<i64>]) -> impl Iterator<Item = Option<Sum>> {
    (0..sides.iter().map(|side| side.count()).product()).rev().map(move |mut place: i64| {
        let mut numbers = vec![Int::ZERO; sides.len()];
        for (number, side) in numbers.iter_mut().zip(sides).rev() {
            *number = (side.low + place % side.count()).into();
            place /= side.count();
        }
        let is_legal = instance.bounds().iter().zip(&numbers).all(|(bounds, number)| bounds.contains(number));
        is_legal.then(|| Sum::of(Position::new(&numbers)))
    })
}

/// The greatest multiple up to `most` of a number with many divisors.
fn with_many_divisors(most: &Int) -> Int {
    let number = special_numbers(most).pop().and_then(|mut members| members.pop()).unwrap_or(Int::ONE);
    most.div_mod(&number).map_or(most.clone(), |(times, _)| &times * &number)
}

fn any_kind_of_number(rng: &mut Rng, low: &Int, high: &Int) -> Int {
    match rng.usize(..6) {
        0 => high.clone(),
        1 => low.clone(),
        2 => low + rng.i64(1..4),
        3 if rng.bool() => with_many_divisors(high),
        3 => Int::ONE.shifted_left(high.bits().saturating_sub(1)),
        _ => uniform(rng, low, high),
    }
}

/// The positions that play reaches from one start and goes on from, and how many moves lead to them.
fn search(instance: &Instance, inputs: &[Int], budget: &Budget) -> Fit<(FxHashSet<Vec<Int>>, usize)> {
    let mut evaluator = Evaluator::new(instance, budget);
    let mut referee = Evaluator::new(instance, budget);
    let mut memory = budget.reservation();
    let mut waiting: Vec<Vec<Int>> = Vec::new();
    let mut seen: FxHashSet<Vec<Int>> = FxHashSet::default();
    let mut moves = 0;
    let mut reach = |sum: &Sum, waiting: &mut Vec<Vec<Int>>| -> Fallible<ControlFlow<()>> {
        for (target, _) in sum.parts() {
            let numbers = target.numbers();
            if !seen.contains(numbers) {
                if referee.ending(target)?.is_some() {
                    continue;
                }
                memory
                    .grow(2 * (48 + size_of_val(numbers) as u64) + numbers.iter().map(Int::heap_bytes).sum::<u64>())?;
                seen.insert(numbers.to_vec());
                waiting.push(numbers.to_vec());
            }
            moves += 1;
        }
        Ok(if seen.len() > MOST_POSITIONS || moves > MOST_MOVES {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    };
    let mut flow = reach(&evaluator.try_start(inputs)?.unwrap_or_default(), &mut waiting)?;
    while let Some(position) = waiting.pop() {
        evaluator.each_move(Position::new(&position), |left| {
            flow = reach(left, &mut waiting)?;
            Ok(flow)
        })?;
        if flow.is_break() {
            return Err(Unfit::too_large(words!("play reaches too many positions", "对局能到达的局面太多")));
        }
    }
    Ok((seen, moves))
}
