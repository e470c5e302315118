//! One step along each way of guessing: make a table, guess from it, and ask the verifier.

use whowins_budget::Budget;
use whowins_logic::Numeration;
use whowins_rules::{Int, Node};

use super::{MAX_CELLS, Prover};
use crate::answers::{Formulas, bounded};
use crate::failure::{Attempt, Failure};
use crate::guess::{learner, patch, periodic};
use crate::layout::Repeating;
use crate::logic::{tracks, value_track};
use crate::synthesis::{Example, Listed, Vocabulary};
use crate::values::{Goal, Values};
use crate::verify::{Theorem, Verdict, Verifier};

impl Prover {
    fn table(&mut self, side: u64, budget: &Budget) -> Attempt<Vec<u32>> {
        if side
            .checked_pow(self.layout.heaps.len() as u32)
            .is_none_or(|cells| cells > MAX_CELLS / self.layout.colours as u64)
        {
            return Err(Failure::NoPattern);
        }
        match &self.sieve {
            Some(sieve) => sieve.tabulate(&self.layout, side, budget),
            None => self.layout.tabulate(side, self.goal, &self.instance, &mut self.solver, budget),
        }
    }

    fn verifier(&mut self) -> Attempt<&mut Verifier> {
        self.verifier.as_mut().ok_or(Failure::NoPattern)
    }

    fn check(&mut self, values: &Values, budget: &Budget) -> Attempt<Option<Theorem>> {
        let verdict = self.verifier.as_mut().ok_or(Failure::NoPattern)?.induction(values, &self.fallbacks, budget)?;
        let states = values.dfa().outputs().len();
        let numeration = values.dfa().numeration();
        match verdict {
            Verdict::Proved(theorem) => return Ok(Some(theorem)),
            Verdict::Violated(at) => budget.note(|| {
                format!("a guess of {states} states in {numeration} fails at {}", self.instance.game().describe(&at))
            }),
            Verdict::Unfounded => self.unfounded = true,
        }
        Ok(None)
    }

    pub(super) fn repeat(&mut self, size: usize, budget: &Budget) -> Attempt<Option<Theorem>> {
        let mut values = self.table(size as u64, budget)?;
        let colours = self.layout.colours;
        let Numeration::Base(base) = self.preferred.unwrap_or(self.verifier()?.numeration()) else {
            return Err(Failure::NoPattern);
        };
        let Some((preperiod, period)) = periodic::period_of(&Vec::from_iter(values.chunks(colours))) else {
            let Some(graph) =
                periodic::arithmetic(&values).filter(|_| self.goal == Goal::Grundy && self.layout.width == 1)
            else {
                return Ok(None);
            };
            let graph = self
                .verifier()?
                .compile(&graph, Numeration::Base(base), budget)?
                .over(&[tracks(1)[0], value_track(0)], budget)?;
            return self.check(&Values::Graph(graph), budget);
        };
        let preperiod = preperiod.max(self.instance.bounds()[self.layout.heaps[0]].low.to_usize().unwrap_or(size));
        if preperiod + period > size || self.refuted.contains(&(preperiod, period)) {
            return Ok(None);
        }
        if preperiod + period > 200 || self.instance.rules().has_splits() {
            let verifier = self.verifier.as_mut().ok_or(Failure::NoPattern)?;
            if let Some(theorem) =
                verifier.shift((&self.layout, self.goal), (preperiod, period, size), &mut self.solver, budget)?
            {
                return Ok(Some(theorem));
            }
            // The table may only be too short for the shift, and the next is cheaper than induction.
            if size < 8 * (preperiod + period) {
                return Ok(None);
            }
        }
        values.truncate((preperiod + period) * colours);
        let guess = Repeating { layout: self.layout.clone(), goal: self.goal, preperiod, period, values };
        let mut guess = guess.to_values(base, budget)?;
        let mut found = self.check(&guess, budget)?;
        // Only the rules' own large numbers can cause an exception far beyond the table.
        let far = Int::from(64 * size);
        let exceptions =
            self.instance.rules().nodes().flat_map(Node::constants).filter(|&constant| *constant > far).count();
        for _ in 0..exceptions.min(8) {
            let Some(verifier) = self.verifier.as_mut().filter(|_| found.is_none()) else { break };
            let patched = bounded(100_000 * size as u64, budget, |budget| {
                patch::patched(verifier, &self.layout, &guess, size, budget)
            })?;
            let Some(patched) = patched else { break };
            found = self.check(&patched, budget)?;
            guess = patched;
        }
        self.refuted.extend((found.is_none() && !self.unfounded).then_some((preperiod, period)));
        Ok(found)
    }

    pub(super) fn learn(&mut self, numeration: Numeration, length: usize, budget: &Budget) -> Attempt<Option<Theorem>> {
        let side = numeration.count(length);
        let heaps = self.layout.heaps.len() as u32;
        let table = self.table(side, budget)?;
        let largest = table.iter().copied().max().map_or(0, u64::from);
        let grows = self.goal == Goal::Grundy
            && largest >= 2
            && largest * 8 >= side
            && side.saturating_pow(heaps + 1) <= MAX_CELLS;
        for as_graph in
            [false, true].into_iter().filter(|&as_graph| if as_graph { grows } else { largest * 2 < side.max(8) })
        {
            for guess in learner::learn(&self.layout, (self.goal, as_graph), (numeration, length), &table, budget)? {
                if let Some(theorem) = self.check(&guess, budget)? {
                    return Ok(Some(theorem));
                }
            }
        }
        Ok(None)
    }

    /// With many heaps the tables are narrow, and a formula needs fewer digits to show than an automaton does.
    pub(super) fn fit(&mut self, side: u64, budget: &Budget) -> Attempt<Option<Theorem>> {
        let table = self.table(side, budget)?;
        let axes = self.layout.axes(side);
        let needed = self.verifier()?.model.numeration;
        let example = |index: usize| {
            let point: Vec<i64> =
                axes.iter().map(|(low, count, stride)| (low + index as u64 / stride % count) as i64).collect();
            self.instance
                .is_legal(&Vec::from_iter(point.iter().map(|&value| Int::from(value))))
                .then(|| Example { point, value: table[index].into() })
        };
        // An odd stride visits every residue of the last heap.
        let mut rows = Vec::from_iter((0..table.len()).step_by((table.len() / 20_000) | 1).filter_map(example));
        budget.spend(10 * rows.len() as u64)?;
        rows.sort_by_key(|row| row.point.iter().max().copied());
        let vocabulary = Vocabulary::of_positions(&self.instance, needed.or(Some(Numeration::Base(2))));
        let formulas = Formulas::fit(
            self.goal,
            &vocabulary,
            &|question| Ok(Box::new(Listed::of(&rows, self.goal, question))),
            1,
            budget,
        )?;
        formulas
            .to_values(self.goal, self.layout.width, needed, budget)?
            .map_or(Ok(None), |guess| self.check(&guess, budget))
    }
}
