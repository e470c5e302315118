//! Solves as many different starts as an allowance of steps pays for.

use std::ops::ControlFlow;

use fastrand::Rng;
use whowins_budget::{Budget, Reservation};
use whowins_rules::{Cond, Datum, Error, Evaluator, Instance, Outcome, Sum};

use super::ladder::Ladder;
use super::settings::{allows, fresh_setting};
use super::{Bench, Sample, Size, Space, Subject, length};
use crate::rule::{unless_faulty, within_steps};
use crate::{Verdict, Written, inputs_of, premises};

/// The largest value of a free param in each setting that is tried.
const SETTINGS: [u64; 11] = [2, 2, 3, 3, 4, 4, 5, 5, 6, 7, 9];
/// The lengths and spreads whose inputs are all solved, and the most of each length.
const IN_ORDER: [(usize, i128); 9] = [(0, 6), (1, 12), (2, 5), (3, 3), (4, 2), (5, 1), (6, 1), (7, 1), (8, 1)];
const MOST_IN_ORDER: usize = 128;
/// A start should cost about an allowance divided by the first, and is given up at that divided by the second.
const USUAL_SHARE: u64 = 400;
const GREATEST_SHARE: u64 = 40;
/// What a solver may need for a small start, if it compiles the rules first.
const LEAST_CAP: u64 = 150_000;
/// What a start costs beside solving it. It also keeps the samples of a cheap game to a useful number.
const SAMPLE_STEPS: u64 = 1_500;
/// How many options or neighbours of a start are looked at for a rare outcome.
const MOST_RELATIVES: usize = 24;

/// A source of solved starts that keep some premises. It gives none twice, and can go on after a stop.
pub struct Sampler {
    subject: Subject,
    given: Vec<Written<Cond>>,
    promises: Vec<Written<Cond>>,
    pub(crate) benches: Vec<Bench>,
    ladders: Vec<Ladder>,
    pub(crate) rng: Rng,
    /// How many samples have had each outcome.
    outcomes: [u64; 3],
    /// Solved, and not handed over yet.
    ready: Vec<Sample>,
    room: Reservation,
}

impl Sampler {
    /// For the starts that keep `given`, which is [`premises`] or a part of them.
    pub fn new(subject: &Subject, given: &[Written<Cond>], seed: u64, budget: &Budget) -> Result<Sampler, Error> {
        let mut sampler = Sampler {
            subject: subject.clone(),
            given: given.to_vec(),
            promises: premises(subject),
            benches: Vec::new(),
            ladders: Ladder::all(),
            rng: Rng::with_seed(seed),
            outcomes: [0; 3],
            ready: Vec::new(),
            room: budget.reservation(),
        };
        if allows(given, subject.instance.params(), budget)? {
            sampler.add_bench(&subject.instance, budget);
        }
        for largest in SETTINGS {
            sampler.add_setting(largest, budget)?;
        }
        Ok(sampler)
    }

    /// Adds a bench whose free params are at most `largest`, if a new one is found.
    pub(crate) fn add_setting(&mut self, largest: u64, budget: &Budget) -> Result<(), Error> {
        if self.subject.free_params.is_empty() {
            return Ok(());
        }
        let is_new = |params: &[_]| self.benches.iter().all(|bench| bench.space.instance.params() != params);
        if let Some(instance) = fresh_setting(&self.subject, &self.given, largest, is_new, &mut self.rng, budget)? {
            self.add_bench(&instance, budget);
        }
        Ok(())
    }

    pub(crate) fn add_bench(&mut self, instance: &Instance, budget: &Budget) {
        self.benches.push(Bench::new(instance, &self.given, &self.promises, budget));
    }

    /// The letters that the input of that index is made of, in order.
    pub fn alphabet(&self, input: usize) -> &[char] {
        self.benches.first().map_or(&[], |bench| &bench.space.alphabets[input])
    }

    /// All the very small starts, shortest and then least first, as far as about `allowance` steps go.
    pub fn smallest(&mut self, allowance: u64, budget: &Budget) -> Result<Vec<Sample>, Error> {
        let counted = &budget.with_steps(u64::MAX);
        let lists = self.subject.instance.game().input_types.iter().filter(|kind| kind.member().is_some()).count();
        let most = MOST_IN_ORDER.div_ceil(self.benches.len().max(1));
        for (total, spread) in IN_ORDER {
            for bench in 0..self.benches.len() {
                let mut all = Vec::new();
                let spread = if lists > 1 { spread.max(2) } else { spread };
                within_steps(allowance / GREATEST_SHARE, counted, |budget| {
                    self.benches[bench].space.in_order(total, spread, budget, &mut |inputs| {
                        all.push(inputs.to_vec());
                        Ok(if all.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
                    })
                })?;
                for inputs in all.into_iter().take_while(|_| counted.steps_spent() < allowance) {
                    self.take(bench, inputs, LEAST_CAP.max(allowance / GREATEST_SHARE), counted)?;
                }
            }
        }
        Ok(std::mem::take(&mut self.ready))
    }

    /// Random starts of many shapes, for about `allowance` steps. A larger allowance gives larger ones.
    pub fn random(&mut self, allowance: u64, budget: &Budget) -> Result<Vec<Sample>, Error> {
        let counted = &budget.with_steps(u64::MAX);
        self.begin_round();
        while counted.steps_spent() < allowance && !self.benches.is_empty() {
            self.try_one(allowance, counted)?;
        }
        Ok(std::mem::take(&mut self.ready))
    }

    pub(crate) fn begin_round(&mut self) {
        self.ladders.iter_mut().for_each(|ladder| ladder.spent = 0);
    }

    fn try_one(&mut self, allowance: u64, budget: &Budget) -> Result<(), Error> {
        self.try_steered(allowance, budget, &mut |_, inputs, _, _, _| Ok(inputs))
    }

    /// Tries one start from the ladder that has spent least, once `steer` has changed it at will.
    pub(crate) fn try_steered(&mut self, allowance: u64, budget: &Budget, steer: &mut Steer<'_>) -> Result<(), Error> {
        let budget = &budget.with_steps(u64::MAX);
        let cap = LEAST_CAP.max(allowance / GREATEST_SHARE);
        let ladder = (0..self.ladders.len()).min_by_key(|&ladder| self.ladders[ladder].spent).unwrap_or_default();
        let Some(bench) = self.rng.choice(0..self.benches.len()) else { return Ok(budget.spend(allowance)?) };
        let space = &self.benches[bench].space;
        let size = self.ladders[ladder].size(&space.constants, &mut self.rng);
        budget.spend(SAMPLE_STEPS / 4)?;
        let drawn = within_steps(cap, budget, |budget| {
            let drawn = space.draw(size, &mut self.rng, budget)?;
            drawn.map(|inputs| steer(space, inputs, size, &mut self.rng, budget)).transpose()
        })?;
        if let Some(inputs) = drawn.flatten() {
            let is_new = !self.benches[bench].seen.contains(&inputs);
            let before = budget.steps_spent();
            let verdict = self.take(bench, inputs.clone(), cap, budget)?;
            match budget.steps_spent() - before {
                cost if cost >= cap => self.ladders[ladder].descend(3),
                cost if cost > SAMPLE_STEPS + allowance / USUAL_SHARE => self.ladders[ladder].descend(1),
                _ if !is_new || self.rng.u8(..3) == 0 => self.ladders[ladder].climb(),
                _ => {}
            }
            if verdict.is_some_and(|verdict| self.is_common(verdict.outcome)) {
                let seek = |budget: &Budget| self.seek_rare_outcome(bench, &inputs, size, budget);
                within_steps(4 * SAMPLE_STEPS + allowance / USUAL_SHARE, budget, seek)?;
            }
        }
        self.ladders[ladder].spent += budget.steps_spent();
        Ok(())
    }

    pub(crate) fn hand_over(&mut self) -> Vec<Sample> {
        std::mem::take(&mut self.ready)
    }

    fn is_common(&self, outcome: Outcome) -> bool {
        5 * self.outcomes[outcome as usize] > 3 * self.outcomes.iter().sum::<u64>()
    }

    /// The options of a solved start are solved too, and a win has a loss among them. Where they are no starts, its
    /// neighbours are the next best.
    fn seek_rare_outcome(&mut self, bench: usize, inputs: &[Datum], size: Size, budget: &Budget) -> Result<(), Error> {
        let space = &self.benches[bench].space;
        let mut relatives = options_that_start(space, inputs, budget)?;
        self.rng.shuffle(&mut relatives);
        relatives.truncate(MOST_RELATIVES);
        for tried in 0..MOST_RELATIVES {
            let relative = match relatives.pop() {
                Some(option) => option,
                None if tried < 8 => self.benches[bench].space.changed(inputs, size, &mut self.rng, budget)?,
                None => break,
            };
            if !self.benches[bench].seen.contains(&relative)
                && let Some(verdict) = self.solve(bench, &relative, budget)?
                && !self.is_common(verdict.outcome)
            {
                return self.keep(bench, relative, verdict, budget);
            }
        }
        Ok(())
    }

    /// Solves a start that is new within `cap` steps, and keeps it.
    fn take(&mut self, bench: usize, inputs: Vec<Datum>, cap: u64, budget: &Budget) -> Result<Option<Verdict>, Error> {
        if self.benches[bench].seen.contains(&inputs) {
            return Ok(None);
        }
        let verdict = within_steps(cap, budget, |budget| self.solve(bench, &inputs, budget))?.flatten();
        if let Some(verdict) = &verdict {
            self.keep(bench, inputs, verdict.clone(), budget)?;
        }
        Ok(verdict)
    }

    fn keep(&mut self, bench: usize, inputs: Vec<Datum>, verdict: Verdict, budget: &Budget) -> Result<(), Error> {
        self.room.grow(inputs.iter().map(|input| 256 + 48 * length(input) as u64).sum())?;
        self.outcomes[verdict.outcome as usize] += 1;
        self.benches[bench].seen.insert(inputs.clone());
        self.ready.push(Sample { instance: self.benches[bench].space.instance.clone(), inputs, verdict });
        Ok(budget.spend(SAMPLE_STEPS)?)
    }

    /// The true value of `inputs`; `None` where they break a premise, or have no such value.
    pub(crate) fn solve(&mut self, bench: usize, inputs: &[Datum], budget: &Budget) -> Result<Option<Verdict>, Error> {
        self.benches[bench].solve(inputs, self.subject.quantity, budget)
    }
}

/// Changes drawn inputs into others that may tell more.
pub(crate) type Steer<'a> = dyn FnMut(&Space, Vec<Datum>, Size, &mut Rng, &Budget) -> Result<Vec<Datum>, Error> + 'a;

/// The inputs of some options of a lone position, where those are starts.
fn options_that_start(space: &Space, inputs: &[Datum], budget: &Budget) -> Result<Vec<Vec<Datum>>, Error> {
    let mut options = Vec::new();
    let start = space.start(inputs, budget)?;
    if let Some(position) = start.as_ref().and_then(Sum::single).filter(|_| !space.instance.game().has_turn) {
        let mut tried = 0;
        unless_faulty(Evaluator::new(&space.instance, budget).each_move(position, |left| {
            options.extend(inputs_of(&space.instance, left, budget)?);
            tried += 1;
            Ok(if tried < MOST_RELATIVES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        }))?;
    }
    Ok(options)
}
