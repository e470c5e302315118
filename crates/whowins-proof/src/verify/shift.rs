//! Periodicity by shifting: the repeated window and the Guy–Smith argument in one, for any rules on one heap.
//!
//! Claim: value(n + p) = value(n) for n ≥ n₀, in every colour. The table shows it for n < T. For n ≥ T, suppose that
//! the moves from n + p are those from n, each with at most one part of size ≥ n₀ grown by p, and that play is over
//! alike. By induction on the ranking such a part keeps its value, so both positions have the same options.

use std::sync::Arc;

use whowins_budget::Budget;
use whowins_logic::{Dfa, Form, Formula, Track};
use whowins_rules::Int;
use whowins_table::Solver;

use super::obligations::Obligation;
use super::{Knowledge, Method, Theorem, Verifier};
use crate::failure::Attempt;
use crate::layout::{Layout, Repeating};
use crate::logic::track;
use crate::values::Goal;

impl Verifier {
    /// `dfa`, asked about the number on `track` plus `by`.
    pub(crate) fn shifted(dfa: &Dfa, track: Track, by: i64) -> Formula {
        let moved = dfa.on(&Vec::from_iter(dfa.tracks().iter().map(|&other| other + Track::from(other == track))));
        let sum = Formula::equal(&Form::track(track + 1), &(&Form::track(track) + &Form::of(by)));
        Formula::exists(&[track + 1], Formula::all([Formula::Accepts(moved), sum]))
    }

    /// Proves the period from the heaps below `size`, which it tabulates itself.
    pub(crate) fn shift(
        &mut self,
        (layout, goal): (&Layout, Goal),
        (preperiod, period, size): (usize, usize, usize),
        solver: &mut Solver,
        budget: &Budget,
    ) -> Attempt<Option<Theorem>> {
        let model = Arc::clone(&self.model);
        let instance = &model.instance;
        let (Some(ranking), &[heap]) = (self.ends.clone(), &layout.heaps[..]) else { return Ok(None) };
        let bounds = &instance.bounds()[heap];
        let xor_applies =
            if goal == Goal::Grundy { instance.has_grundy_values() } else { !instance.rules().has_splits() };
        if !xor_applies
            || period == 0
            || preperiod + period > size
            || bounds.high.is_some()
            || bounds.low > Int::from(preperiod)
        {
            return Ok(None);
        }
        let numeration = self.numeration();
        let own = track(heap, 0);
        let by = period as i64;
        let at_least = |track: Track, least: usize| Formula::at_most(&Form::of(least), &Form::track(track));
        let mut differences = Vec::new();
        for over in &model.over {
            let later = Verifier::shifted(&self.compile(over, numeration, budget)?, own, by).shared();
            differences.extend([Formula::all([over.clone(), !later.clone()]), Formula::all([later, !over.clone()])]);
        }
        for piece in &model.pieces {
            let now = self.compile(&piece.relation, numeration, budget)?;
            let later = self.compile(&Verifier::shifted(&now, own, by), numeration, budget)?;
            for (from, to, least, by) in [(&now, &later, preperiod, by), (&later, &now, preperiod + period, -by)] {
                let parts = piece.parts.iter().map(|part| part.tracks[heap]).filter(|&part| part != own);
                let matches = parts.map(|part| Formula::all([at_least(part, least), Verifier::shifted(to, part, by)]));
                differences.push(Formula::all(
                    [Formula::Accepts(from.clone()), !Formula::Accepts(to.clone())]
                        .into_iter()
                        .chain(matches.map(|found| !found)),
                ));
            }
        }
        let beyond_table = |difference| Obligation {
            text: "the rules shift",
            violation: Formula::all([at_least(own, size - period), difference]),
        };
        if self.violation(&Vec::from_iter(differences.into_iter().map(beyond_table)), numeration, budget)?.is_some() {
            return Ok(None);
        }
        let mut values = layout.tabulate(size as u64, goal, instance, solver, budget)?;
        let start = preperiod * layout.colours;
        let step = period * layout.colours;
        if values[start..values.len() - step] != values[start + step..] {
            return Ok(None);
        }
        values.truncate(start + step);
        let table = Repeating { layout: layout.clone(), goal, preperiod, period, values };
        Ok(Some(Theorem::new(
            instance,
            Knowledge::Periodic(table),
            Method::Shift { ranking, preperiod, period, computed: size },
            Some(&model),
        )))
    }
}
