//! What a guess must survive.

mod blame;
mod least;
mod one_move;
mod steering;
#[cfg(test)]
mod tests;

use std::hash::BuildHasher;

use fastrand::Rng;
use rustc_hash::{FxBuildHasher, FxHashSet};
use whowins_budget::{Budget, Reservation};
use whowins_rules::{Datum, Error, Instance, Int, Sum};

pub use blame::blame;
pub use least::least_counterexample;
use one_move::Tested;
use steering::Steering;

use crate::moves::Referee;
use crate::rule::within_steps;
use crate::samples::{Space, fresh_setting, length};
use crate::{Prepared, Rule, Sample, Sampler, Subject, inputs_of};

/// The steps for the very small starts.
const SMALLEST_STEPS: u64 = 200_000;
/// The steps of each round, for solved starts and for one-move tests. Most false rules fall in the first.
const ROUNDS: [(u64, u64); 4] = [(300_000, 0), (1_000_000, 1_000_000), (2_500_000, 2_500_000), (5_000_000, 6_000_000)];
/// The largest value of a free param in the further settings that are solved, and in those that are only tested.
const SOLVED_SETTINGS: [u64; 3] = [8, 12, 16];
const TESTED_SETTINGS: [u64; 5] = [10, 20, 50, 1_000, 1_000_000_000];
/// The steps for setting up one setting, for drawing one start, and for solving one that failed its test.
const SIDE_STEPS: u64 = 1_000_000;
/// How many starts are tested in a row, each an option of the last. The second is on the rule's rare side.
const LINE: usize = 3;
/// One-move tests are given up after so many starts, if few could be tested.
const MOST_OPEN: usize = 100;

/// What a rule was held against.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Evidence {
    /// How many starts were solved.
    pub solved: u64,
    /// The greatest length among those.
    pub longest_solved: usize,
    /// Their largest number, or 0 where they have none.
    pub largest_solved: Int,
    /// At how many starts, most of them too large to solve, the rule passed the one-move test on the moves that were tried.
    pub one_move_tests: u64,
    /// The greatest length among those.
    pub longest_tested: usize,
    /// Their largest number, or 0 where they have none.
    pub largest_tested: Int,
}

/// How an attack ended.
#[derive(Clone, Debug)]
pub enum Attacked {
    /// Nothing contradicts the rule.
    Survived(Evidence),
    /// It is wrong at these starts, or has no value there though they keep its premises.
    Wrong(Vec<Sample>),
    /// It contradicts the game's rules at this start, so it is wrong there or one move on.
    Inconsistent(Instance, Vec<Datum>),
}

/// A start at which a rule is wrong.
#[derive(Clone, Debug)]
pub struct Counterexample {
    /// With its true value.
    pub sample: Sample,
    /// Whether it is known that no shorter start is one, and no lesser one of its length.
    pub is_least: bool,
    /// Whether the second of those is known.
    pub leads_its_length: bool,
}

/// Holds `rule` against fresh starts of every size.
pub fn attack(subject: &Subject, rule: &Rule, budget: &Budget) -> Result<Attacked, Error> {
    let subject = &Subject { quantity: rule.quantity(), ..subject.clone() };
    let prepared = Prepared::new(rule);
    let mut attacker = Attacker::new(subject, rule, &prepared, budget)?;
    let smallest = attacker.sampler.smallest(SMALLEST_STEPS, budget)?;
    if let Some(end) = attacker.check(smallest, budget)? {
        return Ok(end);
    }
    for (solving, testing) in ROUNDS {
        // Where no option is a start, solving is all there is.
        let spare = if attacker.can_test() { 0 } else { testing };
        if let Some(end) = attacker.solve_some(solving + spare, budget)? {
            return Ok(end);
        }
        if let Some(end) = attacker.test_some(testing, budget)? {
            return Ok(end);
        }
    }
    Ok(Attacked::Survived(attacker.evidence))
}

struct Attacker<'a> {
    subject: &'a Subject,
    rule: &'a Rule,
    prepared: &'a Prepared,
    sampler: Sampler,
    steering: Steering<'a>,
    /// The settings for one-move tests.
    spaces: Vec<Space>,
    /// The starts that have been solved or tested, with their params.
    seen: FxHashSet<(Vec<Datum>, Vec<Datum>)>,
    /// How many starts have been drawn for one-move tests.
    drawn: usize,
    rng: Rng,
    evidence: Evidence,
    room: Reservation,
}

/// The greatest length among `inputs`, and their largest number.
pub(crate) fn extent(inputs: &[Datum]) -> (usize, Int) {
    fn largest(value: &Datum) -> Option<Int> {
        value.as_number().cloned().or_else(|| value.as_list()?.iter().filter_map(largest).max())
    }
    (inputs.iter().map(length).max().unwrap_or(0), inputs.iter().filter_map(largest).max().unwrap_or_default())
}

impl<'a> Attacker<'a> {
    fn new(subject: &'a Subject, rule: &'a Rule, prepared: &'a Prepared, budget: &Budget) -> Result<Self, Error> {
        // A rule that was mended after one attack meets other starts in the next.
        let mut rng = Rng::with_seed(FxBuildHasher.hash_one(format!("{:?}", rule.formula)));
        let mut sampler = Sampler::new(subject, &rule.given, rng.u64(..), budget)?;
        for largest in SOLVED_SETTINGS {
            sampler.add_setting(largest, budget)?;
        }
        for bench in &mut sampler.benches {
            prepared.formula_nodes().for_each(|node| bench.space.notice(node));
        }
        Ok(Attacker {
            subject,
            rule,
            prepared,
            sampler,
            steering: Steering::new(subject, prepared),
            spaces: Vec::new(),
            seen: FxHashSet::default(),
            drawn: 0,
            rng,
            evidence: Evidence::default(),
            room: budget.reservation(),
        })
    }

    fn is_new(&mut self, instance: &Instance, inputs: &[Datum]) -> Result<bool, Error> {
        self.room.grow(inputs.iter().map(|input| 256 + 48 * length(input) as u64).sum())?;
        Ok(self.seen.insert((instance.params().iter().map(|param| param.datum()).collect(), inputs.to_vec())))
    }

    fn check(&mut self, samples: Vec<Sample>, budget: &Budget) -> Result<Option<Attacked>, Error> {
        let mut wrong = Vec::new();
        for sample in samples {
            self.is_new(&sample.instance, &sample.inputs)?;
            let (longest, largest) = extent(&sample.inputs);
            self.evidence.solved += 1;
            self.evidence.longest_solved = longest.max(self.evidence.longest_solved);
            self.evidence.largest_solved = largest.max(self.evidence.largest_solved.clone());
            if self.prepared.at(&sample.instance, &sample.inputs, budget)?.as_ref() != Some(&sample.verdict) {
                wrong.push(sample);
            }
        }
        Ok((!wrong.is_empty()).then_some(Attacked::Wrong(wrong)))
    }

    fn solve_some(&mut self, allowance: u64, budget: &Budget) -> Result<Option<Attacked>, Error> {
        let counted = &budget.with_steps(u64::MAX);
        self.sampler.begin_round();
        while counted.steps_spent() < allowance && !self.sampler.benches.is_empty() {
            self.sampler.try_steered(allowance, counted, &mut |space, inputs, size, rng, budget| {
                self.steering.steer(space, inputs, size, rng, budget)
            })?;
        }
        let samples = self.sampler.hand_over();
        self.check(samples, budget)
    }

    fn lay_out_spaces(&mut self, budget: &Budget) -> Result<(), Error> {
        self.spaces = self.sampler.benches.iter().map(|bench| bench.space.clone()).collect();
        for largest in TESTED_SETTINGS.into_iter().filter(|_| !self.subject.free_params.is_empty()) {
            let setting = within_steps(SIDE_STEPS, budget, |budget| {
                fresh_setting(self.subject, &self.rule.given, largest, |_| true, &mut self.rng, budget)
            })?;
            if let Some(instance) = setting.flatten() {
                let mut space = Space::new(&instance, &self.rule.given, budget);
                self.prepared.formula_nodes().for_each(|node| space.notice(node));
                self.spaces.push(space);
            }
        }
        Ok(())
    }

    fn can_test(&self) -> bool {
        self.drawn < MOST_OPEN || 8 * self.evidence.one_move_tests >= self.drawn as u64
    }

    fn test_some(&mut self, allowance: u64, budget: &Budget) -> Result<Option<Attacked>, Error> {
        let counted = &budget.with_steps(u64::MAX);
        while counted.steps_spent() < allowance && self.can_test() {
            if self.spaces.is_empty() {
                self.lay_out_spaces(counted)?;
            }
            let Some(space) = self.rng.choice(&self.spaces).cloned() else { break };
            let size = one_move::size(self.drawn, &space.constants, &mut self.rng);
            self.drawn += 1;
            counted.spend(1_000)?;
            let test = |budget: &Budget| {
                let Some(inputs) = space.draw(size, &mut self.rng, budget)? else { return Ok(None) };
                let inputs = self.steering.steer(&space, inputs, size, &mut self.rng, budget)?;
                self.test_line(&space, inputs, budget)
            };
            match within_steps(SIDE_STEPS + 5_000 * size.length as u64, counted, test)?.flatten() {
                Some(Attacked::Inconsistent(instance, inputs)) => {
                    let find = |budget: &Budget| blame::culprit(self.subject, self.rule, &instance, &inputs, budget);
                    let culprit = within_steps(SIDE_STEPS, budget, find)?.flatten();
                    let wrong = culprit.map(|sample| Attacked::Wrong(vec![sample]));
                    return Ok(wrong.or(Some(Attacked::Inconsistent(instance, inputs))));
                }
                Some(end) => return Ok(Some(end)),
                None => {}
            }
        }
        Ok(None)
    }

    /// Tests the start of `inputs`, and those that good play from there leads to.
    fn test_line(&mut self, space: &Space, mut inputs: Vec<Datum>, budget: &Budget) -> Result<Option<Attacked>, Error> {
        let instance = &space.instance;
        let referee = Referee { rule: self.prepared, instance };
        for _ in 0..LINE {
            let Some(start) = space.start(&inputs, budget)? else { break };
            let claimed = self.prepared.at(instance, &inputs, budget)?;
            if let Some(verdict) = referee.final_value(&start, budget)? {
                let is_wrong = claimed.as_ref() != Some(&verdict);
                return Ok(
                    is_wrong.then(|| Attacked::Wrong(vec![Sample { instance: instance.clone(), inputs, verdict }]))
                );
            }
            let Some(claimed) = claimed.filter(|_| referee.can_judge_moves()) else { break };
            if !self.is_new(instance, &inputs)? {
                break;
            }
            let next: Option<Sum> = match one_move::test(referee, &start, &claimed, &mut self.rng, budget)? {
                Tested::Failed => return Ok(Some(Attacked::Inconsistent(instance.clone(), inputs))),
                Tested::Open => break,
                Tested::Passed(next) => next,
            };
            let (longest, largest) = extent(&inputs);
            self.evidence.one_move_tests += 1;
            self.evidence.longest_tested = longest.max(self.evidence.longest_tested);
            self.evidence.largest_tested = largest.max(self.evidence.largest_tested.clone());
            let Some(next) = next.map(|next| inputs_of(instance, &next, budget)).transpose()?.flatten() else { break };
            inputs = next;
        }
        Ok(None)
    }
}
