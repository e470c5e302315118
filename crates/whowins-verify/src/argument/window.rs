//! A repeated window: the argument of Guy and Smith, for any rules on one heap under which all play ends.
//!
//! Claim: value(n + p) = value(n) for n ≥ n₀, in every colour. A table shows it for n + p < T. Beyond that, automata
//! show that the moves from n + p are those from n, each with at most one part of size ≥ n₀ grown by p, and that play
//! is over alike. So the periodic values follow the rules everywhere if they do in the table, and as play ends, no
//! other values do.

use std::sync::Arc;

use whowins_budget::Budget;
use whowins_logic::{Dfa, Form, Formula, Track};
use whowins_rules::{Instance, Int};

use super::recheck::{ClaimedTable, Recurrence, is_affordable};
use crate::error::Result;
use crate::theorem::Knowledge;
use crate::translation::{Piece, shifted, track};
use crate::{Argument, Period, PeriodicTable, Theorem, Verifier};

fn at_least(track: Track, least: usize) -> Formula {
    Formula::at_most(&Form::of(least), &Form::track(track))
}

impl Verifier {
    /// The theorem that the values of `table` go on with `period` for ever; `None` where this does not show it.
    pub fn window(&mut self, table: ClaimedTable<'_>, period: Period, budget: &Budget) -> Result<Option<Theorem>> {
        let ClaimedTable { layout, goal, values, kernel } = table;
        let model = Arc::clone(self.model());
        let instance = &model.instance;
        let (Some(ranking), &[heap]) = (self.ranking().cloned(), &layout.heaps[..]) else { return Ok(None) };
        if !layout.suits(instance) || !goal.decides(instance) || !period.fits(values, layout.colours) {
            return Ok(None);
        }
        let bounds = &instance.bounds()[heap];
        let periodic_heaps_are_legal = bounds.high.is_none() && bounds.low <= Int::from(period.preperiod);
        let computed = values.len() / layout.colours;
        if !periodic_heaps_are_legal || !self.rules_repeat(heap, period, computed - period.period, budget)? {
            return Ok(None);
        }

        let first_period = values[..period.end() * layout.colours].to_vec();
        let periodic = PeriodicTable { layout: layout.clone(), goal, period, values: first_period };
        let position = |cell: usize| layout.position(&[(cell / layout.colours) as u64], cell % layout.colours);
        let rechecked = is_affordable(instance, values.len(), position, budget)?;
        if rechecked && !follows_rules(instance, &periodic, (0..values.len()).map(position), budget)? {
            return Ok(None);
        }
        let argument = Argument::Window { ranking, period, computed };
        let theorem = Theorem::new(instance, Knowledge::Periodic(periodic), argument, (!rechecked).then_some(kernel));
        Ok(Some(theorem.with_model(&model)))
    }

    /// Whether play from each heap n ≥ `from` matches that from n + p.
    fn rules_repeat(&mut self, heap: usize, period: Period, from: usize, budget: &Budget) -> Result<bool> {
        let model = Arc::clone(self.model());
        let numeration = self.numeration();
        let own = track(heap, 0);
        let step = period.period as i64;

        let mut differences = Vec::new();
        for over in &model.over {
            let later = shifted(&self.compile(over, numeration, budget)?, own, step).shared();
            differences.push(Formula::all([over.clone(), !later.clone()]));
            differences.push(Formula::all([later, !over.clone()]));
        }
        for piece in &model.pieces {
            let now = self.compile(&piece.relation, numeration, budget)?;
            let later = self.compile(&shifted(&now, own, step), numeration, budget)?;
            differences.push(unmatched(piece, heap, [&now, &later], period.preperiod, step));
            differences.push(unmatched(piece, heap, [&later, &now], period.end(), -step));
        }
        for difference in differences {
            if self.witness(&Formula::all([at_least(own, from), difference]), numeration, budget)?.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// The `moves` that are not among the `others`, neither as they are nor with `step` added to one heap that they leave
/// of at least `least`.
fn unmatched(piece: &Piece, heap: usize, [moves, others]: [&Dfa; 2], least: usize, step: i64) -> Formula {
    let mut conjuncts = vec![Formula::Accepts(moves.clone()), !Formula::Accepts(others.clone())];
    // A heap that the move leaves alone is on the position's own track, and has grown with it.
    for left in piece.parts.iter().map(|part| part.tracks[heap]).filter(|&left| left != track(heap, 0)) {
        conjuncts.push(!Formula::all([at_least(left, least), shifted(others, left, step)]));
    }
    Formula::all(conjuncts)
}

/// Whether the periodic values follow the rules at each of `positions` that is legal.
fn follows_rules(
    instance: &Instance,
    table: &PeriodicTable,
    positions: impl Iterator<Item = Vec<Int>>,
    budget: &Budget,
) -> Result<bool> {
    let mut recurrence = Recurrence::new(instance, table.goal, budget);
    let mut meter = budget.meter();
    // Every legal position has a value.
    let claimed = |position: &[Int]| table.at(position).unwrap_or(u32::MAX);
    for position in positions.filter(|position| instance.is_legal(position)) {
        meter.tick(10)?;
        if recurrence.value(&position, |part| Ok(claimed(part)))? != claimed(&position) {
            return Ok(false);
        }
    }
    Ok(true)
}
