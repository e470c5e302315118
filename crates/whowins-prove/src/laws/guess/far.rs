//! The one-move test: at positions too large to solve, a formula must still agree with itself one move further.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use fastrand::Rng;
use whowins_budget::{Budget, Stop};
use whowins_fit::unless_faulty;
use whowins_rules::{Calculator, Error, Evaluator, Instance, Int, Outcome, Position, Sum};
use whowins_verify::laws::{Formula, Statement};

use super::primes::Primes;
use super::samples::capped;
use super::space::{Region, Scales, Space, ints};

/// The sizes of the positions, as powers of 2.
const SIZES: [u32; 12] = [4, 5, 6, 7, 8, 10, 12, 14, 17, 20, 30, 40];
/// How many members are drawn for each size at most, and how many positions in each.
const MEMBERS: usize = 64;
const POSITIONS: usize = 8;
/// What may be spent on one size, and on one position.
const SIZE_STEPS: u64 = 1_000_000;
const POSITION_STEPS: u64 = 40_000;

pub(super) enum Far {
    /// So many positions were tested in full.
    Passed(usize),
    Failed {
        params: Vec<Int>,
        position: Vec<Int>,
    },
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
    let mut attack = Attack { statement, space, primes: Primes::default(), rng: Rng::with_seed(0), passed: 0 };
    for bits in SIZES {
        if let Some(failure) = capped(SIZE_STEPS, budget, |budget| attack.at_size(bits, budget))?.flatten() {
            return Ok(failure);
        }
    }
    Ok(Far::Passed(attack.passed))
}

struct Attack<'a> {
    statement: Statement,
    space: &'a Space,
    primes: Primes,
    rng: Rng,
    passed: usize,
}

impl Attack<'_> {
    /// A failure at some position below `2 ** bits`, if one is found.
    fn at_size(&mut self, bits: u32, budget: &Budget) -> Result<Option<Far>, Stop> {
        let side = 1 << bits;
        for _ in 0..MEMBERS {
            let scales = Scales { bounds: [60, side / 4, side, side], others: [6, 60, 1 << (bits / 2), side / 4] };
            let Some(params) = self.space.params(scales, None, &mut self.rng, budget)? else { continue };
            let Some(member) = self.space.member(params, budget)? else { continue };
            let Some(region) = Region::within(member.instance.bounds(), side) else { continue };
            for _ in 0..POSITIONS {
                let mut point = self.space.point(&region, &mut self.rng);
                if self.rng.u8(..4) == 0 {
                    // Patterns often break at numbers with few bits.
                    for value in point.iter_mut().filter(|value| **value > 0) {
                        *value &= -1 << self.rng.u32(..=value.ilog2());
                    }
                }
                match self.follow(ints(&point), &member.instance, budget)? {
                    (Test::Failed, position) => {
                        return Ok(Some(Far::Failed { params: ints(&member.params), position }));
                    }
                    // The member may have too many moves everywhere.
                    (Test::Undecided, _) => break,
                    (Test::Passed(_), _) => {}
                }
            }
        }
        Ok(None)
    }

    /// Tests a position and, as losses may be rare, the one that a winning move leaves. Gives the last test.
    fn follow(
        &mut self,
        mut position: Vec<Int>,
        instance: &Instance,
        budget: &Budget,
    ) -> Result<(Test, Vec<Int>), Stop> {
        while instance.is_legal(Position::new(&position)) {
            let test =
                |budget: &Budget| unless_faulty(test(&self.statement, instance, &position, &self.primes, budget));
            let test = capped(POSITION_STEPS, budget, test)?.flatten().unwrap_or(Test::Undecided);
            self.passed += usize::from(matches!(test, Test::Passed(_)));
            let Test::Passed(Some(left)) = test else { return Ok((test, position)) };
            position = left;
        }
        Ok((Test::Passed(None), position))
    }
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
