//! Answers questions about positions and sums, by whichever engine is quicker.
//!
//! That depends on how much of a box play reaches, which is hard to foresee. So the sparse search runs first, until it
//! has spent a part of what the dense table would cost. A table of runs takes turns with both.

use whowins_analysis::{Cuboid, Interval, LIMIT, clamped};
use whowins_budget::{Budget, Stop};
use whowins_compile::Mode;
use whowins_rules::{Bounds, Error, Instance, Int, Position, Sum};

use crate::general::General;
use crate::kernel::Kind;
use crate::plan::{Engine, Plan, kinds, whole_game_steps};
use crate::runs::{Race, Runner};
use crate::search::OPEN_ENDED;
use crate::sparse::{Sparse, WARM_UP};
use crate::table::Table;
use crate::value::NimSum;
use crate::{Simd, Value, Wanted};

/// Dense tables are for coordinates below this, which leaves them room to double.
const DENSE_LIMIT: i64 = LIMIT / 2;
/// The search may spend the cost of the table divided by this. Where a kernel suits the rules, play nearly always fills
/// the box.
const SWEEP_DIVISOR: u64 = 6;
const KERNEL_DIVISOR: u64 = 64;

/// The dense engine's state for one kind of value.
#[derive(Default)]
struct Dense {
    /// The starts that were last planned for.
    planned_for: Option<Cuboid<i64>>,
    /// Their plan, if there is one that is not started.
    plan: Option<Plan>,
    table: Option<Table>,
    /// Whether only a period can let the table reach its end.
    is_open_ended: bool,
}

/// Computes values of one instance and keeps them for later questions. It stays usable after an error.
pub struct Solver {
    instance: Instance,
    sparse: Sparse,
    /// For a game that does not play on numbers.
    general: Option<Box<General>>,
    /// The box around the positions that were asked about or announced.
    expected: Option<Cuboid<i64>>,
    expects_sums: bool,
    /// By [`Kind`].
    dense: [Dense; 3],
    races: [Race; 3],
}

/// The box around the parts of a sum, if it has any.
fn cuboid_around(sum: &Sum) -> Option<Cuboid<i64>> {
    let point = |value: &Int| Interval::words(clamped(value), clamped(value));
    let parts = sum.parts().map(|(position, _)| position.numbers().iter().map(point).collect::<Cuboid<i64>>());
    parts.reduce(|all, part| all.hull(&part))
}

fn suits_dense_tables(cuboid: &Cuboid<i64>) -> bool {
    cuboid.iter().all(|side| side.high < DENSE_LIMIT)
}

/// `wanted`, at least doubled where it passes `before`, so that growing questions need few tables.
fn with_room(wanted: Interval<i64>, before: Interval<i64>, bounds: &Bounds) -> Interval<i64> {
    let lower = (before.low - before.count()).max(clamped(&bounds.low));
    let higher = (before.high + before.count()).min(bounds.high.as_ref().map_or(LIMIT, clamped)).min(DENSE_LIMIT);
    Interval {
        low: if wanted.low < before.low { wanted.low.min(lower) } else { wanted.low },
        high: wanted.high.max(if wanted.high > before.high { higher } else { before.high }),
    }
}

impl Solver {
    /// A solver that has computed nothing, and takes its memory from `budget`.
    pub fn new(instance: &Instance, budget: &Budget) -> Solver {
        Solver::in_mode(instance, Mode::best(), budget)
    }

    fn in_mode(instance: &Instance, mode: Mode, budget: &Budget) -> Solver {
        Solver {
            instance: instance.clone(),
            sparse: Sparse::new(instance, budget),
            general: (!instance.plays_on_numbers()).then(|| Box::new(General::new(instance, mode))),
            expected: None,
            expects_sums: false,
            dense: Default::default(),
            races: Default::default(),
        }
    }

    /// The same for many small questions on lists, for which machine code would take longer to write than it saves.
    pub fn interpreting(instance: &Instance, budget: &Budget) -> Solver {
        Solver::in_mode(instance, Mode::Interpret, budget)
    }

    /// Announces a later question, so that one table serves a whole batch.
    pub fn expect(&mut self, sum: &Sum) {
        if !self.instance.plays_on_numbers() {
            return;
        }
        self.expects_sums |= sum.single().is_none();
        for (position, _) in sum.parts() {
            let nothing = || position.numbers().iter().map(|_| Interval::words(1, 0)).collect();
            for (side, value) in self.expected.get_or_insert_with(nothing).iter_mut().zip(position.numbers()) {
                *side = side.hull(&Interval::words(clamped(value), clamped(value)));
            }
        }
    }

    /// About how many steps dense tables need for what was announced, or a search of a small bounded game; `None`
    /// where neither fits. A sparse search may be quicker in either case. Where a table of runs or a search that prunes is
    /// doing well, it is what that has cost so far.
    pub fn estimate(&mut self, wanted: Wanted, budget: &Budget) -> Option<u64> {
        let kinds = kinds(&self.instance, !self.expects_sums, wanted)?;
        let races = || kinds.iter().map(|&kind| &self.races[kind as usize]);
        if races().all(Race::is_promising) {
            return Some(races().map(Race::steps).sum());
        }
        if self.sparse.prunes() {
            return Some(self.sparse.spent);
        }
        let Some(expected) = &self.expected else { return Some(0) };
        if !suits_dense_tables(expected) {
            return None;
        }
        let mut steps = 0u64;
        for &kind in kinds {
            match Plan::new(&self.instance, expected, kind, budget).ok()? {
                Some(plan) => steps = steps.saturating_add(plan.steps),
                None => return whole_game_steps(&self.instance, budget),
            }
        }
        Some(steps)
    }

    /// The value of a sum of legal positions.
    pub fn value(&mut self, sum: &Sum, wanted: Wanted, budget: &Budget) -> Result<Value, Error> {
        if let Some(general) = &mut self.general {
            return general.value(self.sparse.search(), sum, wanted, budget);
        }
        match kinds(&self.instance, sum.single().is_some(), wanted).filter(|_| sum.parts().len() > 0) {
            None => self.sparse.search().value(sum, wanted, budget),
            Some(&[kind]) => self.race(kind, sum, wanted, budget),
            Some(_) => match self.race(Kind::Plies, sum, wanted, budget)? {
                value @ Value { grundy: Some(_), .. } => Ok(value),
                value => Ok(value.filled_from(self.race(Kind::Grundy, sum, Wanted::GRUNDY, budget)?)),
            },
        }
    }

    /// The first `most` options of `position` whose values are wanted, by plies and then by target, where a table of runs
    /// has given the position's value. It finds them without listing the others. Endings are not tested.
    pub fn options_by_runs(
        &self,
        position: Position<'_>,
        wanted: Wanted,
        is_wanted: &dyn Fn(Value) -> bool,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<Vec<(Value, Sum)>>, Stop> {
        let Some(&[kind]) = kinds(&self.instance, true, wanted) else { return Ok(None) };
        let runs = self.races[kind as usize].runs.as_ref();
        runs.map_or(Ok(None), |runs| runs.options(position, is_wanted, most, budget))
    }

    /// The value from a table of runs or from the other engines, whichever has it first.
    fn race(&mut self, kind: Kind, sum: &Sum, wanted: Wanted, budget: &Budget) -> Result<Value, Error> {
        let mut spent = 0;
        loop {
            let steps = match self.races[kind as usize].next(spent) {
                Runner::Others(steps) if !self.holds(kind, sum) => steps,
                Runner::Runs(steps) if !self.holds(kind, sum) => {
                    match self.races[kind as usize].run(&self.instance, kind, sum, steps, budget)? {
                        Some(value) => return Ok(value),
                        None => continue,
                    }
                }
                _ => return self.by_positions(sum, wanted, budget),
            };
            let turn = budget.with_steps(steps);
            let found = self.by_positions(sum, wanted, &turn);
            spent += turn.steps_spent();
            let race = &mut self.races[kind as usize];
            race.count_others(&self.instance, turn.steps_spent());
            let Err(Error::Stop(stop)) = found else { return found };
            budget.check()?;
            if stop != Stop::Steps {
                return race.run_alone(&self.instance, kind, sum, budget)?.ok_or(stop.into());
            }
        }
    }

    /// Whether a dense table has computed the value.
    fn holds(&self, kind: Kind, sum: &Sum) -> bool {
        let Some(table) = &self.dense[kind as usize].table else { return false };
        sum.parts().all(|(position, _)| table.grid.cell(position).is_some_and(|cell| cell < table.len()))
    }

    /// The value by a search or a dense table.
    fn by_positions(&mut self, sum: &Sum, wanted: Wanted, budget: &Budget) -> Result<Value, Error> {
        let is_small = |position: Position<'_>| position.numbers().iter().all(|value| clamped(value) < DENSE_LIMIT);
        let suits_words = sum.parts().len() > 0 && sum.parts().all(|(position, _)| is_small(position));
        let Some(mut kinds) = kinds(&self.instance, sum.single().is_some(), wanted).filter(|_| suits_words) else {
            return self.sparse.search().value(sum, wanted, budget);
        };
        if kinds == [Kind::Outcome] {
            // A table of any kind tells an outcome.
            let others: [&[Kind]; 2] = [&[Kind::Grundy], &[Kind::Plies]];
            kinds = others.into_iter().find(|other| self.covers(other[0], sum)).unwrap_or(kinds);
        }
        if !kinds.iter().all(|&kind| self.covers(kind, sum)) {
            self.expect(sum);
            let missing: Vec<Kind> = kinds.iter().copied().filter(|&kind| !self.covers(kind, sum)).collect();
            if let Some(value) = self.search_while_cheaper(sum, wanted, &missing, budget)? {
                return Ok(value);
            }
            self.start_tables(&missing, budget)?;
        }
        match self.look_up_all(kinds, sum, budget)? {
            Some(value) => Ok(value),
            None => self.sparse.value(sum, wanted, budget),
        }
    }

    fn covers(&self, kind: Kind, sum: &Sum) -> bool {
        let Some(table) = &self.dense[kind as usize].table else { return false };
        sum.parts().all(|(position, _)| table.grid.cell(position).is_some())
    }

    /// The value by a search that is cheap beside the `missing` tables. Where it is `None`, they have plans.
    fn search_while_cheaper(
        &mut self,
        sum: &Sum,
        wanted: Wanted,
        missing: &[Kind],
        budget: &Budget,
    ) -> Result<Option<Value>, Error> {
        if let Some(value) = self.sparse.value_within(WARM_UP, sum, wanted, budget)? {
            return Ok(Some(value));
        }
        if self.sparse.prunes() {
            return self.sparse.value(sum, wanted, budget).map(Some);
        }
        let mut allowance = 0u64;
        for &kind in missing {
            let Some(plan) = self.plan(kind, sum, budget)? else {
                return self.sparse.value(sum, wanted, budget).map(Some);
            };
            let divisor = if matches!(plan.engine, Engine::Sweep) { SWEEP_DIVISOR } else { KERNEL_DIVISOR };
            allowance = allowance.saturating_add(plan.steps / divisor);
        }
        // What earlier questions cost argues only for a table that later ones will share.
        let is_shared = |&kind: &Kind| match (&self.dense[kind as usize].planned_for, &self.expected) {
            (Some(planned_for), Some(expected)) => planned_for.encloses(expected),
            _ => false,
        };
        if !missing.iter().all(is_shared) {
            allowance = allowance.saturating_add(self.sparse.spent);
        }
        self.sparse.value_within(allowance, sum, wanted, budget)
    }

    /// A plan for all that was announced, or else for this sum alone.
    fn plan(&mut self, kind: Kind, sum: &Sum, budget: &Budget) -> Result<Option<&Plan>, Stop> {
        let dense = &mut self.dense[kind as usize];
        let Some(own) = cuboid_around(sum) else { return Ok(None) };
        if dense.planned_for.as_ref().is_some_and(|planned_for| planned_for.encloses(&own)) {
            return Ok(dense.plan.as_ref());
        }
        let wanted = self.expected.clone().filter(suits_dense_tables).unwrap_or_else(|| own.clone());
        let roomy = dense.planned_for.as_ref().map(|before| {
            let bounds = self.instance.bounds();
            (0..wanted.len()).map(|axis| with_room(wanted[axis], before[axis], &bounds[axis])).collect()
        });
        let mut choices: Vec<Cuboid<i64>> = roomy.into_iter().chain([wanted, own]).collect();
        choices.dedup();
        for starts in &choices {
            if let Some(plan) = Plan::new(&self.instance, starts, kind, budget)? {
                dense.planned_for = Some(starts.clone());
                return Ok(Some(dense.plan.insert(plan)));
            }
        }
        dense.planned_for = choices.into_iter().next();
        dense.plan = None;
        Ok(None)
    }

    fn start_tables(&mut self, kinds: &[Kind], budget: &Budget) -> Result<(), Stop> {
        // The search's memory is of more use to the tables.
        self.sparse = Sparse::new(&self.instance, budget);
        for &kind in kinds {
            let dense = &mut self.dense[kind as usize];
            let Some(plan) = &dense.plan else { continue };
            dense.table = None;
            dense.table = match Table::start(plan, &self.instance, Simd::best(), budget) {
                Err(Stop::Memory) => None,
                started => started?,
            };
            dense.is_open_ended = !plan.fits;
            dense.plan = None;
        }
        Ok(())
    }

    /// The value from the tables of these kinds, if each has one.
    fn look_up_all(&mut self, kinds: &[Kind], sum: &Sum, budget: &Budget) -> Result<Option<Value>, Error> {
        let mut all: Option<Value> = None;
        for &kind in kinds {
            let Some(value) = self.dense[kind as usize].look_up(sum, budget)? else { return Ok(None) };
            all = Some(all.map_or(value, |earlier| earlier.filled_from(value)));
        }
        Ok(all)
    }
}

impl Dense {
    fn look_up(&mut self, sum: &Sum, budget: &Budget) -> Result<Option<Value>, Error> {
        if let Some(position) = sum.single() {
            return self.look_up_position(position, budget);
        }
        let mut total = NimSum::default();
        for (position, copies) in sum.parts() {
            let Some(Value { grundy: Some(grundy), .. }) = self.look_up_position(position, budget)? else {
                return Ok(None);
            };
            total.add(grundy, copies.is_odd());
        }
        Ok(Some(total.value()))
    }

    /// Computes the table as far as the position, and a little further.
    fn look_up_position(&mut self, position: Position<'_>, budget: &Budget) -> Result<Option<Value>, Error> {
        let Some(table) = &mut self.table else { return Ok(None) };
        let Some(cell) = table.grid.cell(position) else { return Ok(None) };
        if cell >= table.len() {
            let goal = (cell + cell / 16 + 256).min(table.grid.cells);
            let budget = if self.is_open_ended { budget.or_timeout(OPEN_ENDED) } else { budget.clone() };
            match table.reach(cell + 1, goal, &budget) {
                Err(Error::Stop(Stop::Memory)) if !self.is_open_ended => {
                    self.table = None;
                    return Ok(None);
                }
                flow => flow?,
            }
        }
        Ok(table.view().get(cell))
    }
}
