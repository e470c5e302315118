//! The one door to tables.
//!
//! Which engine is quicker depends on how much of a box play reaches, and that is hard to foresee. So the sparse
//! search runs first, until it has spent a part of what the dense table would cost.

use whowins_budget::{Budget, Stop};
use whowins_rules::{Bounds, Error, Instance, Int, Sum};

use crate::batch::LIMIT;
use crate::kernel::Kind;
use crate::plan::{Extent, Method, Plan, kinds, whole_game_steps};
use crate::search::OPEN_ENDED;
use crate::sparse::{Sparse, WARM_UP};
use crate::table::Table;
use crate::{Simd, Value, Wanted};

/// The dense engine's state for one kind of value.
#[derive(Default)]
struct Dense {
    /// The extent that was last planned for, and the plan, if there is one that is not started.
    planned: Option<(Extent, Option<Plan>)>,
    table: Option<Table>,
    is_open_ended: bool,
}

/// Computes values of one instance and keeps them for later questions. It stays usable after an error.
pub struct Solver {
    instance: Instance,
    sparse: Sparse,
    /// The box around the positions that were asked about or announced; empty before the first.
    extent: Extent,
    expects_sums: bool,
    dense: [Dense; 3],
}

fn word(value: &Int) -> Option<i64> {
    value.to_i64().filter(|&value| value < LIMIT / 2)
}

fn encloses(outer: &[(i64, i64)], inner: &[(i64, i64)]) -> bool {
    outer.iter().zip(inner).all(|(outer, inner)| outer.0 <= inner.0 && inner.1 <= outer.1)
}

/// `wanted`, at least doubled where it passes `before`, so that growing questions need few tables.
fn with_room(wanted: &[(i64, i64)], before: &[(i64, i64)], instance: &Instance) -> Extent {
    let grow = |(axis, bounds): (usize, &Bounds)| {
        let (low, high) = wanted[axis];
        let (first, last) = before[axis];
        let lower = (2 * first - last - 1).max(word(&bounds.low).unwrap_or(low));
        let higher = (2 * last - first + 1).min(bounds.high.as_ref().and_then(word).unwrap_or(LIMIT / 2));
        (if low < first { low.min(lower) } else { low }, high.max(if high > last { higher } else { last }))
    };
    instance.bounds().iter().enumerate().map(grow).collect()
}

fn holds(extent: &[(i64, i64)], sum: &Sum) -> bool {
    sum.parts()
        .flat_map(|part| part.0.iter().zip(extent))
        .all(|(value, range)| word(value).is_some_and(|value| (range.0..=range.1).contains(&value)))
}

impl Solver {
    /// A solver that has computed nothing, and takes its memory from `budget`.
    pub fn new(instance: &Instance, budget: &Budget) -> Solver {
        Solver {
            instance: instance.clone(),
            sparse: Sparse::new(instance, budget),
            extent: Extent::new(),
            expects_sums: false,
            dense: Default::default(),
        }
    }

    /// Announces a later question, so that one table serves a whole batch.
    pub fn expect(&mut self, sum: &Sum) {
        self.expects_sums |= sum.single().is_none();
        for (position, _) in sum.parts() {
            self.extent.resize(position.len(), (LIMIT, 0));
            for (range, value) in self.extent.iter_mut().zip(position) {
                let value = word(value).unwrap_or(LIMIT);
                *range = (range.0.min(value), range.1.max(value));
            }
        }
    }

    /// About how many steps dense tables need for what was announced, or a search of a small bounded game; `None`
    /// where neither fits. A sparse search may be quicker in either case.
    pub fn estimate(&mut self, wanted: Wanted, budget: &Budget) -> Option<u64> {
        let kinds = kinds(&self.instance, !self.expects_sums, wanted)
            .filter(|_| self.extent.iter().all(|range| range.1 < LIMIT))?;
        let steps = |&kind: &Kind| {
            if self.extent.is_empty() {
                Some(0)
            } else {
                Plan::new(&self.instance, &self.extent, kind, budget).map(|plan| plan.steps)
            }
        };
        let dense = kinds.iter().map(steps).try_fold(0u64, |total, steps| Some(total.saturating_add(steps?)));
        dense.or_else(|| whole_game_steps(&self.instance, budget))
    }

    /// The value of a sum of legal positions.
    pub fn value(&mut self, sum: &Sum, wanted: Wanted, budget: &Budget) -> Result<Value, Error> {
        let is_small = sum.parts().len() > 0 && sum.parts().flat_map(|part| part.0).all(|value| word(value).is_some());
        let Some(kinds) = kinds(&self.instance, sum.single().is_some(), wanted).filter(|_| is_small) else {
            return self.sparse.search.value(sum, wanted, budget);
        };
        // A table of any kind tells an outcome.
        let outcome_in =
            [Kind::Grundy, Kind::Plies].into_iter().find(|&kind| kinds == [Kind::Outcome] && self.covers(kind, sum));
        let kinds = if outcome_in.is_some() { outcome_in.as_slice() } else { kinds };
        if !kinds.iter().all(|&kind| self.covers(kind, sum)) {
            self.expect(sum);
            if let Some(value) = self.search_or_start(sum, wanted, kinds, budget)? {
                return Ok(value);
            }
        }
        let mut merged: Option<Value> = None;
        for &kind in kinds {
            let Some(value) = self.look_up(kind, sum, budget)? else { return self.sparse.value(sum, wanted, budget) };
            merged = Some(Value { plies: merged.unwrap_or(value).plies, ..value });
        }
        merged.map_or_else(|| self.sparse.value(sum, wanted, budget), Ok)
    }

    fn covers(&self, kind: Kind, sum: &Sum) -> bool {
        self.dense[kind as usize]
            .table
            .as_ref()
            .is_some_and(|table| sum.parts().all(|part| table.grid.cell(part.0).is_some()))
    }

    /// The value by a search that is cheap beside the tables; failing that, it starts them.
    fn search_or_start(
        &mut self,
        sum: &Sum,
        wanted: Wanted,
        kinds: &[Kind],
        budget: &Budget,
    ) -> Result<Option<Value>, Error> {
        if let Some(value) = self.sparse.value_within(WARM_UP, sum, wanted, budget)? {
            return Ok(Some(value));
        }
        let missing: Vec<Kind> = kinds.iter().copied().filter(|&kind| !self.covers(kind, sum)).collect();
        let mut allowance = 0u64;
        for &kind in &missing {
            let Some(plan) = self.plan(kind, sum, budget) else {
                return self.sparse.value(sum, wanted, budget).map(Some);
            };
            // Where a kernel suits the rules, play nearly always fills the box.
            allowance =
                allowance.saturating_add(plan.steps / if matches!(plan.method, Method::Sweep) { 6 } else { 64 });
        }
        // What earlier questions cost argues only for a table that later ones will share.
        let is_shared = |kind: &Kind| {
            self.dense[*kind as usize].planned.as_ref().is_some_and(|(planned, _)| encloses(planned, &self.extent))
        };
        if !missing.iter().all(is_shared) {
            allowance = allowance.saturating_add(self.sparse.spent);
        }
        if let Some(value) = self.sparse.value_within(allowance, sum, wanted, budget)? {
            return Ok(Some(value));
        }
        self.sparse = Sparse::new(&self.instance, budget);
        for kind in missing {
            let dense = &mut self.dense[kind as usize];
            if let Some((_, planned)) = &mut dense.planned
                && let Some(plan) = planned
            {
                dense.table = None;
                dense.table = match Table::start(plan, &self.instance, Simd::best(), budget) {
                    Err(Stop::Memory) => None,
                    started => started?,
                };
                dense.is_open_ended = !plan.fits;
                *planned = None;
            }
        }
        Ok(None)
    }

    /// A plan for all that was announced, or else for this sum alone.
    fn plan(&mut self, kind: Kind, sum: &Sum, budget: &Budget) -> Option<&Plan> {
        let Solver { instance, extent, dense, .. } = self;
        let dense = &mut dense[kind as usize];
        if !dense.planned.as_ref().is_some_and(|(planned, _)| holds(planned, sum)) {
            let mut own = vec![(LIMIT, 0); extent.len()];
            for (range, value) in sum.parts().flat_map(|part| part.0.iter().enumerate()) {
                own[range] = (own[range].0.min(word(value)?), own[range].1.max(word(value)?));
            }
            let wanted = if extent.iter().all(|range| range.1 < LIMIT) { extent.clone() } else { own.clone() };
            let roomy = dense.planned.take().map(|(before, _)| with_room(&wanted, &before, instance));
            let mut choices: Vec<Extent> = roomy.into_iter().chain([wanted, own]).collect();
            choices.dedup();
            let found = choices
                .iter()
                .find_map(|extent| Some((extent.clone(), Some(Plan::new(instance, extent, kind, budget)?))));
            dense.planned = Some(found.unwrap_or_else(|| (choices.swap_remove(0), None)));
        }
        dense.planned.as_ref()?.1.as_ref()
    }

    /// The value in the table of that kind, if it has one.
    fn look_up(&mut self, kind: Kind, sum: &Sum, budget: &Budget) -> Result<Option<Value>, Error> {
        let dense = &mut self.dense[kind as usize];
        let mut grundy = 0;
        for (position, copies) in sum.parts() {
            let Some((cell, table)) = dense.table.as_mut().and_then(|table| Some((table.grid.cell(position)?, table)))
            else {
                return Ok(None);
            };
            if cell >= table.len() {
                let goal = (cell + cell / 16 + 256).min(table.grid.cells);
                match table.reach(
                    cell + 1,
                    goal,
                    &if dense.is_open_ended { budget.or_timeout(OPEN_ENDED) } else { budget.clone() },
                ) {
                    Err(Error::Stop(Stop::Memory)) if !dense.is_open_ended => {
                        dense.table = None;
                        return Ok(None);
                    }
                    flow => flow?,
                }
            }
            match table.view().get(cell) {
                Some(Value { grundy: Some(own), .. }) => grundy ^= if copies.is_odd() { own } else { 0 },
                single => return Ok(single),
            }
        }
        Ok(Some(Value::of_grundy(grundy)))
    }
}
