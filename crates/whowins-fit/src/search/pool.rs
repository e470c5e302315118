//! All the samples that a search has, and what they say of a formula.

use rustc_hash::FxHashMap;
use whowins_budget::{Budget, Reservation};
use whowins_rules::{Cond, Datum, Error, Int, Outcome};

use super::candidate::Candidate;
use super::column::Cost;
use super::nearby::nearby;
use super::needed::is_right;
use super::rows;
use crate::samples::length;
use crate::{Formula, Prepared, Quantity, Rule, Sample, Sampler, Subject, Written};

const SMALLEST_STEPS: u64 = 1_000_000;
const NEARBY_STEPS: u64 = 8_000_000;
/// How many of the samples that refute one formula join the rows.
const MOST_REFUTING: usize = 24;
/// What a formula or a part of one may cost, however little the samples say of it.
const FREE_COST: Cost = 4;
/// What a formula may cost beyond that, by the square root of the bits that the samples hold. Long formulas come near
/// to anything, so they need far more than their own length.
const COST_PER_ROOT: f64 = 0.6;
/// For each unit that a part costs beyond that, how many samples it must be needed for.
const SAMPLES_PER_COST: usize = 2;
/// On short lists many formulas agree, so by their length they count for less; unless there are plenty, as where the rules
/// bound the length.
const WEIGHTS: [f64; 4] = [0.0, 0.0, 0.0, 0.25];
const PLENTY: usize = 2_000;
/// With fewer telling samples than the first, no rule is borne out; with fewer than the second, more are worth their cost.
const FEWEST_TELLING: f64 = 40.0;
const ENOUGH_TELLING: f64 = 250.0;

/// The length of a list, or the total of the lengths of the lists in it.
fn members(input: &Datum) -> usize {
    match input {
        Datum::List(rows) => rows.iter().map(length).sum::<usize>().max(rows.len()),
        _ => length(input),
    }
}

pub(super) struct Pool {
    pub samples: Vec<Sample>,
    /// The places of those that have refuted a formula.
    refuted: Vec<usize>,
    sampler: Sampler,
    has_smallest: bool,
    room: Reservation,
}

impl Pool {
    pub fn new(subject: &Subject, given: &[Written<Cond>], budget: &Budget) -> Result<Pool, Error> {
        // The outcome of a game for scores is most often told as the sign of its score.
        let quantity = if subject.instance.rules().is_scoring() { Quantity::Score } else { subject.quantity };
        let sampler = Sampler::new(&Subject { quantity, ..subject.clone() }, given, 0, budget)?;
        Ok(Pool { samples: Vec::new(), refuted: Vec::new(), sampler, has_smallest: false, room: budget.reservation() })
    }

    /// Solves more starts, for about `allowance` steps.
    pub fn grow(&mut self, allowance: u64, budget: &Budget) -> Result<(), Error> {
        if !self.has_smallest {
            self.samples.extend(self.sampler.smallest(SMALLEST_STEPS, budget)?);
            self.has_smallest = true;
        }
        self.samples.extend(self.sampler.random(allowance, budget)?);
        Ok(())
    }

    pub fn rows(&self) -> Vec<&Sample> {
        rows::choose(&self.samples, &self.refuted)
    }

    /// Takes in samples from elsewhere.
    pub fn add(&mut self, samples: Vec<Sample>) -> Result<(), Error> {
        self.room.grow(
            samples.iter().flat_map(|sample| &sample.inputs).map(|input| 256 + 48 * length(input) as u64).sum(),
        )?;
        self.samples.extend(samples);
        Ok(())
    }

    /// The shortest tell most, but a few of all sizes keep a formula from mending only those.
    fn note_refuting(&mut self, mut places: Vec<usize>) {
        places.sort_by_key(|&place| self.samples[place].inputs.iter().map(length).sum::<usize>());
        places.retain(|place| !self.refuted.contains(place));
        let (shortest, others) = places.split_at(places.len().min(MOST_REFUTING / 2));
        let spread = others.iter().step_by(others.len().div_ceil(MOST_REFUTING / 2).max(1));
        self.refuted.extend(shortest.iter().chain(spread));
    }

    /// The places of the samples at which `formula` is wrong.
    pub fn against(&self, formula: &Formula, budget: &Budget) -> Result<Vec<usize>, Error> {
        let prepared = Prepared::new(&Rule { formula: formula.clone(), given: Vec::new() });
        let mut wrong = Vec::new();
        for (place, sample) in self.samples.iter().enumerate() {
            if !is_right(&prepared, sample, budget)? {
                wrong.push(place);
            }
        }
        Ok(wrong)
    }

    /// Lets some of the samples that refute `formula` join the rows. Where they are few, a wrong patch would mend them
    /// as well as the truth, so more are sought near them.
    pub fn learn_from(&mut self, formula: &Formula, budget: &Budget) -> Result<(), Error> {
        let prepared = Prepared::new(&Rule { formula: formula.clone(), given: Vec::new() });
        let mut wrong = self.against(formula, budget)?;
        let counted = &budget.with_steps(u64::MAX);
        while (1..MOST_REFUTING).contains(&wrong.len()) && counted.steps_spent() < NEARBY_STEPS {
            self.sampler.try_steered(NEARBY_STEPS, counted, &mut |space, _, _, rng, budget| {
                nearby(space, &self.samples[wrong[rng.usize(..wrong.len())]].inputs, rng, budget)
            })?;
            let start = self.samples.len();
            self.samples.extend(self.sampler.hand_over());
            for place in start..self.samples.len() {
                wrong.extend((!is_right(&prepared, &self.samples[place], counted)?).then_some(place));
            }
        }
        self.note_refuting(wrong);
        Ok(())
    }

    /// Whether each part of a formula that fits is needed for many samples. One that is not mends a few by chance.
    pub fn needs_all_of(&self, candidate: &Candidate<Formula>, budget: &Budget) -> Result<bool, Error> {
        for (saved, shorter) in &candidate.shortenings {
            let least = SAMPLES_PER_COST * saved.saturating_sub(FREE_COST) as usize;
            if least > 0 && self.against(shorter, budget)?.len() < least {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// For how much a sample counts.
    fn weight(&self, sample: &Sample) -> f64 {
        let longest = sample.inputs.iter().map(members).max().unwrap_or_default();
        WEIGHTS.get(longest).copied().filter(|_| self.samples.len() < PLENTY).unwrap_or(1.0)
    }

    pub fn is_poor(&self) -> bool {
        self.samples.iter().map(|sample| self.weight(sample)).sum::<f64>() < ENOUGH_TELLING
    }

    /// The most that a formula may cost, if it is to be far shorter than the values that it explains.
    pub fn affords(&self) -> Option<Cost> {
        let mut counts: FxHashMap<(Outcome, Option<&Int>), f64> = FxHashMap::default();
        for sample in &self.samples {
            *counts.entry((sample.verdict.outcome, sample.verdict.number.as_ref())).or_default() += self.weight(sample);
        }
        let total: f64 = counts.values().sum();
        let bits: f64 = counts.values().filter(|&&count| count > 0.0).map(|count| count * (total / count).log2()).sum();
        (total >= FEWEST_TELLING).then_some(FREE_COST + (bits.sqrt() * COST_PER_ROOT) as Cost)
    }
}
