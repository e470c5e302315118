//! The one-move test: at positions too large to solve, a formula must still agree with itself one move further.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use fastrand::Rng;
use whowins_budget::{Budget, Stop};
use whowins_rules::{Calculator, Error, Evaluator, Instance, Int, Outcome, Position, Sum};
use whowins_verify::laws::{Formula, Statement};

use super::primes::Primes;
use super::samples::capped;
use super::space::{Region, Space, ints, unless_faulty};

/// How many positions are tried of each size, and what one may cost.
const TRIALS: u64 = 16;
const TRIAL_STEPS: u64 = 40_000;
/// The sizes, as powers of 2.
const SIZES: [u32; 12] = [6, 8, 10, 12, 14, 17, 20, 24, 30, 40, 50, 59];

pub(super) enum Far {
    /// So many positions were tested in full.
    Passed(usize),
    Failed { params: Vec<Int>, position: Vec<Int> },
}

enum Test {
    /// It has the part that a winning move leaves, if that is one part.
    Passed(Option<Vec<Int>>),
    Failed,
    Undecided,
}

/// Tests `statement` at ever larger positions, until it fails.
pub(super) fn attack(statement: &Statement, space: &Space, budget: &Budget) -> Result<Far, Stop> {
    let formula = match statement.formula.clone() {
        // So worded, it also decides a sum in which wins cancel.
        Formula::Outcome { lose, .. } if space.family.rules().has_splits() => {
            Formula::Grundy { value: 0.into(), vague: lose.negated() }
        }
        formula => formula,
    };
    let statement = Statement { given: Vec::new(), formula };
    let primes = Primes::default();
    let rng = &mut Rng::with_seed(0);
    let mut passed = 0;
    for (bits, _) in SIZES.into_iter().flat_map(|bits| (0..TRIALS).map(move |trial| (bits, trial))) {
        let side = 1 << bits;
        let Some(params) = space.params(&[6, 60, 1 << (bits / 2), side / 4], None, rng, budget)? else { continue };
        let Some(member) = space.member(params, budget)? else { continue };
        let Some(region) = Region::within(member.instance.bounds(), side) else { continue };
        let mut point = space.point(&region, rng);
        if rng.u8(..4) == 0 {
            // Numbers with few bits or many factors are where patterns break.
            point.iter_mut().for_each(|value| *value &= -1 << rng.u32(..=value.max(&mut 1).ilog2()));
        }
        // Losses may be rare, so the test goes on to the one that a winning move leaves.
        let mut next = Some(ints(&point)).filter(|point| member.instance.is_legal(Position::new(point)));
        while let Some(position) = next.take() {
            let test = |budget: &Budget| unless_faulty(test(&statement, &member.instance, &position, &primes, budget));
            match capped(TRIAL_STEPS, budget, test)?.flatten() {
                Some(Test::Failed) => return Ok(Far::Failed { params: ints(&member.params), position }),
                Some(Test::Passed(left)) => (passed, next) = (passed + 1, left),
                Some(Test::Undecided) | None => {}
            }
        }
    }
    Ok(Far::Passed(passed))
}

fn test(
    statement: &Statement,
    instance: &Instance,
    position: &[Int],
    primes: &Primes,
    budget: &Budget,
) -> Result<Test, Error> {
    let position = Position::new(position);
    let verdict = |holds: bool| if holds { Test::Passed(None) } else { Test::Failed };
    let calculator = &mut Calculator::new(instance.params(), budget);
    let mut value = |sum: &Sum| primes.value(statement, sum, calculator, budget);
    let claim = match unless_faulty(value(&Sum::of(position)))? {
        Some(Some(claim)) => claim,
        Some(None) => return Ok(Test::Undecided),
        None => return Ok(Test::Failed),
    };
    let mut evaluator = Evaluator::new(instance, budget);
    if let Some(outcome) = evaluator.ending(position)? {
        return Ok(verdict(outcome == claim.outcome));
    }
    let mut options = Vec::new();
    let mut lost = None;
    let mut meter = budget.meter();
    evaluator.each_move(position, |left| {
        meter.tick(20)?;
        let option = value(left)?;
        if option.as_ref().is_some_and(|option| option.outcome == Outcome::Lose) {
            lost = Some(left.single().map(|left| left.numbers().to_vec()));
        }
        options.push(option);
        let is_settled = lost.is_some() && claim.grundy.is_none();
        Ok(if is_settled { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;

    let outcome = match () {
        () if options.is_empty() => evaluator.stuck(position)?,
        () if lost.is_some() => Outcome::Win,
        () if options.contains(&None) => return Ok(Test::Undecided),
        () if options.iter().flatten().any(|option| option.outcome == Outcome::Draw) => Outcome::Draw,
        () => Outcome::Lose,
    };
    let values: Option<BTreeSet<Int>> = options.into_iter().map(|option| option?.grundy).collect();
    let mex = values.and_then(|values| (0..).map(Int::from).find(|value| !values.contains(value)));
    if outcome != claim.outcome || claim.grundy.zip(mex).is_some_and(|(claimed, mex)| claimed != mex) {
        return Ok(Test::Failed);
    }
    Ok(Test::Passed(lost.flatten()))
}
