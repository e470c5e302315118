//! A repeated window: the argument of Guy and Smith, for any rules on one heap under which all play ends.
//!
//! Claim: value(n + p) = value(n) for n ≥ n₀, in every colour. A table shows it for n + p < T. Beyond that, automata
//! show that the moves from n + p are those from n, each with at most one part of size ≥ n₀ grown by p, and that play
//! is over alike. So the periodic values follow the rules everywhere if they do in the table, and as play ends, no
//! other values do. A table that is trusted instead holds true values, and the same follows by induction on the rank.

use std::sync::Arc;

use whowins_budget::Budget;
use whowins_logic::{Dfa, Form, Formula, Track};
use whowins_rules::{Instance, Int, Position};

use super::recheck::{ClaimedTable, Recurrence, is_affordable};
use crate::error::Result;
use crate::theorem::Knowledge;
use crate::translation::{Model, Piece, shifted, track};
use crate::{Argument, Layout, Period, PeriodicTable, Ranking, Theorem, Verifier};

fn at_least(track: Track, least: usize) -> Formula {
    Formula::at_most(&Form::of(least), &Form::track(track))
}

/// A table whose period the rules are shown to carry on. All that is left is to check the table itself.
pub struct Window<'a> {
    model: Arc<Model>,
    ranking: Ranking,
    table: ClaimedTable<'a>,
    period: Period,
}

impl Window<'_> {
    /// The theorem that the values go on so for ever; `None` where the table is wrong.
    pub fn conclude(self, budget: &Budget) -> Result<Option<Theorem>> {
        let Window { model, ranking, table, period } = self;
        let ClaimedTable { layout, goal, values, kernel } = table;
        let instance = &model.instance;
        let first_period = values[..period.end() * layout.colours].to_vec();
        let periodic = PeriodicTable { layout: layout.clone(), goal, period, values: first_period };
        let position = |cell: usize| layout.position(&[(cell / layout.colours) as u64], cell % layout.colours);
        let rechecked = is_affordable(instance, values.len(), position, budget)?;
        if rechecked && !follows_rules(instance, &periodic, (0..values.len()).map(position), budget)? {
            return Ok(None);
        }
        let argument = Argument::Window { ranking, period, computed: values.len() / layout.colours };
        let theorem =
            Theorem::new(instance, Knowledge::Periodic(periodic), argument, (!rechecked).then(|| kernel.clone()))?;
        Ok(Some(theorem.with_model(&model)))
    }
}

impl Verifier {
    /// The window in which `table` repeats with `period`, if the rules repeat with it from there on.
    pub fn window<'a>(
        &mut self,
        table: ClaimedTable<'a>,
        period: Period,
        budget: &Budget,
    ) -> Result<Option<Window<'a>>> {
        let model = Arc::clone(self.model());
        if !table.goal.decides(&model.instance) {
            return Ok(None);
        }
        let ranking = self.carries_on(table.layout, table.values, period, budget)?;
        Ok(ranking.map(|ranking| Window { model, ranking, table, period }))
    }

    /// Why play ends, if `values` repeat with `period` and the rules do from their end on.
    pub(crate) fn carries_on(
        &mut self,
        layout: &Layout,
        values: &[u32],
        period: Period,
        budget: &Budget,
    ) -> Result<Option<Ranking>> {
        let instance = &self.model().instance;
        let (Some(ranking), &[heap]) = (self.ranking().cloned(), &layout.heaps[..]) else { return Ok(None) };
        if !layout.suits(instance) || !period.fits(values, layout.colours) {
            return Ok(None);
        }
        let bounds = &instance.bounds()[heap];
        let periodic_heaps_are_legal = bounds.high.is_none() && bounds.low <= Int::from(period.preperiod);
        let computed = values.len() / layout.colours;
        let carries_on =
            periodic_heaps_are_legal && self.rules_repeat(heap, period, computed - period.period, budget)?;
        Ok(carries_on.then_some(ranking))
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
            let lost_moves = unmatched(piece, heap, [&now, &later], period.preperiod, step);
            let gained_moves = unmatched(piece, heap, [&later, &now], period.end(), -step);
            differences.extend([lost_moves, gained_moves]);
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
/// of at least `least`. So n → n − 1 is matched by n + p → n − 1 + p, and n → 0 by n + p → 0.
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
    // There is a `Verifier` only for rules that are an error nowhere.
    let mut recurrence = Recurrence::new(instance, table.goal, budget).stopping_at_a_win();
    let mut meter = budget.meter();
    // Every legal position has a value.
    let claimed = |position: Position<'_>| table.at(position).unwrap_or(u32::MAX);
    for numbers in positions {
        let position = Position::new(&numbers);
        meter.tick(10)?;
        if instance.is_legal(position) && recurrence.value(position, |part| Ok(claimed(part)))? != claimed(position) {
            return Ok(false);
        }
    }
    Ok(true)
}
