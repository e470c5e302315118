//! Inputs with a given outcome, read off the paths of a theorem's automaton.

use rustc_hash::FxHashSet;
use whowins_budget::Budget;
use whowins_logic::{Form, Formula};
use whowins_rules::{Int, Outcome};
use whowins_verify::translation::{big, ints};
use whowins_verify::{Argument, Goal, Periodic, Periodicity, outcome_of};

use super::Proved;
use crate::obstacle::Attempt;

impl Proved {
    /// The first `count` legal inputs with this outcome, the short ones first.
    pub fn first_inputs(&self, outcome: Outcome, count: usize, budget: &Budget) -> Vec<Vec<Int>> {
        // A long period makes a huge automaton, and its table has the answer.
        let is_table = matches!(self.argument(), Argument::Window { .. } | Argument::GuySmith { .. });
        if is_table
            && self.starts_at_inputs()
            && let Periodicity::Periodic(periodic) = self.periodicity(budget)
        {
            return self.first_in_period(periodic, outcome, count);
        }
        self.first_on_paths(outcome, count, budget).unwrap_or_default()
    }

    fn first_in_period(&self, periodic: &Periodic, outcome: Outcome, count: usize) -> Vec<Vec<Int>> {
        let has_outcome = |&n: &usize| match (self.goal(), periodic.values[n]) {
            (_, Periodic::ILLEGAL) => false,
            (Goal::Grundy, value) => outcome_of(value == 0) == outcome,
            (Goal::Outcome, value) => value == outcome as u32,
        };
        let early = (0..periodic.preperiod).filter(has_outcome);
        let in_period: Vec<usize> =
            (periodic.preperiod..periodic.values.len()).filter(has_outcome).take(count).collect();
        let repeated = (0..count).flat_map(|round| in_period.iter().map(move |n| n + round * periodic.period));
        early.chain(repeated).take(count).map(|n| vec![n.into()]).collect()
    }

    fn first_on_paths(&self, outcome: Outcome, count: usize, budget: &Budget) -> Attempt<Vec<Vec<Int>>> {
        let set = self.inputs(budget)?.set(outcome, budget)?;
        // The automaton's order is not quite the one that is wanted, so more are taken and sorted.
        let mut found: Vec<Vec<Int>> = set.paths(&[], 64, budget)?.first(20 * count).into_iter().map(ints).collect();
        found.sort_by_cached_key(|inputs| (inputs.iter().max().cloned(), inputs.clone()));
        found.truncate(count);
        Ok(found)
    }

    /// Up to `count` different legal inputs with this outcome, each within its range: the first and the last, then
    /// random ones of every length. The same seed gives the same ones.
    pub fn sample(
        &self,
        outcome: Outcome,
        ranges: &[(Int, Int)],
        seed: u64,
        count: usize,
        budget: &Budget,
    ) -> Vec<Vec<Int>> {
        self.try_sample(outcome, ranges, seed, count, budget).unwrap_or_default()
    }

    fn try_sample(
        &self,
        outcome: Outcome,
        ranges: &[(Int, Int)],
        seed: u64,
        count: usize,
        budget: &Budget,
    ) -> Attempt<Vec<Vec<Int>>> {
        let known = self.inputs(budget)?;
        let mut set = known.set(outcome, budget)?;
        let mut length = 0;
        for (&track, (low, high)) in known.tracks().iter().zip(ranges) {
            let input = Form::track(track);
            let in_range =
                [Formula::at_most(&Form::of(big(low)), &input), Formula::at_most(&input, &Form::of(big(high)))];
            set = set.and(&known.compile(&Formula::all(in_range), budget)?, budget)?;
            length = length.max(set.numeration().digits(high.to_big().magnitude(), budget)?.len());
        }
        let paths = set.paths(&[], length, budget)?;
        budget.spend((count * length * ranges.len()) as u64)?;
        let mut rng = fastrand::Rng::with_seed(seed);
        let ends = paths.first(1).into_iter().chain(paths.last());
        let random = (0..count.saturating_mul(4)).filter_map(|round| paths.random(round % length.max(1), &mut rng));
        let mut seen = FxHashSet::default();
        let all = ends.chain(random).chain(paths.first(count)).map(ints);
        Ok(all.filter(|inputs| seen.insert(inputs.clone())).take(count).collect())
    }
}
