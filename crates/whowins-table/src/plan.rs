//! Picks the dense engine for a box of positions from the shape of the rules, and says what it will cost.
//!
//! The costs are measured nanoseconds and bytes for each cell. They decide how fast a table comes, never what it holds.

use whowins_analysis::shape::{self, Subtraction, TakeAndBreak};
use whowins_analysis::{Cuboid, Guess, Interval, LIMIT, Load, clamped};
use whowins_budget::{Budget, Stop};
use whowins_rules::{Bounds, Instance, MoveRule, Node};

use crate::breaking::Heaps;
use crate::grid::Grid;
use crate::kernel::{Kernel, Kind};
use crate::lines::{LineFlags, LineSets};
use crate::simd::Simd;
use crate::{Wanted, subtraction, sweep};

const NANOSECONDS_A_STEP: f64 = 10.0;
const SETUP_STEPS: f64 = 1000.0;
/// Lists grow by half at a time.
const GROWTH_FACTOR: f64 = 1.5;
/// Most periods of octal games show within this many steps.
const USUAL_PERIOD_STEPS: u64 = 20_000_000;
/// A bounded game with at most this many positions is small enough to be explored whole.
const FEW_POSITIONS: usize = 1 << 21;

pub(crate) enum Engine {
    Breaking(TakeAndBreak),
    /// With the directions.
    Lines(Vec<Vec<usize>>),
    Subtraction(Subtraction),
    Sweep,
}

pub(crate) struct Plan {
    pub engine: Engine,
    pub grid: Grid,
    pub kind: Kind,
    /// An estimate, in the budget's steps.
    pub steps: u64,
    /// Whether the whole table would fit in memory; only a period can save one that would not.
    pub fits: bool,
}

/// What one cell costs.
struct Cost {
    nanoseconds: f64,
    bytes: f64,
}

/// The tables that answer questions about single positions or sums, or `None` where only a search can.
pub(crate) fn kinds(instance: &Instance, is_single: bool, wanted: Wanted) -> Option<&'static [Kind]> {
    if !instance.plays_on_numbers() {
        return None;
    }
    if !is_single || instance.rules().has_splits() {
        return (instance.has_grundy_values() && !wanted.plies).then_some(&[Kind::Grundy]);
    }
    let grundy = wanted.grundy && instance.has_grundy_values();
    Some(match (wanted.plies, grundy) {
        (false, false) => &[Kind::Outcome],
        (false, true) => &[Kind::Grundy],
        (true, false) => &[Kind::Plies],
        (true, true) => &[Kind::Plies, Kind::Grundy],
    })
}

/// About how many steps it takes to explore every position, where the state is bounded and they are few.
pub(crate) fn whole_game_steps(instance: &Instance, budget: &Budget) -> Option<u64> {
    let side = |bounds: &Bounds| {
        let side = Interval::words(clamped(&bounds.low), clamped(bounds.high.as_ref()?));
        (!side.is_empty() && side.high < LIMIT).then_some(side)
    };
    let positions: Cuboid<i64> = instance.bounds().iter().map(side).collect::<Option<_>>()?;
    if positions.volume() > FEW_POSITIONS as f64 || instance.rules().has_splits() {
        return None;
    }
    let moves = moves_each(&whowins_analysis::loads(instance, &positions, budget)?);
    Some((positions.volume() * (20.0 + moves)) as u64)
}

fn moves_each(loads: &[Load]) -> f64 {
    loads.iter().map(|load| load.moves).sum()
}

/// What is asked of a dense table.
struct Request<'a> {
    instance: &'a Instance,
    starts: &'a Cuboid<i64>,
    kind: Kind,
    budget: &'a Budget,
}

impl Plan {
    /// A table of `kind` that holds all play from `starts`, if one seems to work and to fit.
    /// The starts are legal, and below [`LIMIT`].
    pub fn new(instance: &Instance, starts: &Cuboid<i64>, kind: Kind, budget: &Budget) -> Result<Option<Plan>, Stop> {
        let request = Request { instance, starts, kind, budget };
        if instance.rules().has_splits()
            && let Some(game) = shape::take_and_break(instance, budget)?
        {
            return Ok(request.breaking(game));
        }
        if kind != Kind::Plies
            && starts.len() > 1
            && let Some(plan) = shape::directions(instance, budget)?.and_then(|found| request.lines(found))
        {
            return Ok(Some(plan));
        }
        let Some(guess) = Guess::of(instance, starts, budget)? else { return Ok(None) };
        let shape = if kind == Kind::Plies { None } else { Subtraction::of(instance, budget)? };
        let subtraction = shape.and_then(|shape| request.subtraction(shape, &guess));
        let candidates = subtraction.into_iter().chain(request.sweep(&guess));
        Ok(candidates.filter(|plan| plan.fits).min_by_key(|plan| plan.steps))
    }

    /// Sets up the engine, with nothing computed. A kernel whose last checks fail gives way to the sweep.
    pub fn start(&self, instance: &Instance, simd: Simd, budget: &Budget) -> Result<Option<Box<dyn Kernel>>, Stop> {
        let Plan { grid, kind, .. } = self;
        let announce = |engine: &str, why: &str| {
            let table = format!("the {} of {} positions", kind.name(), grid.cells);
            budget.note(|| format!("{engine} ({}) for {table}: {why}", simd.name()));
        };
        match &self.engine {
            Engine::Breaking(game) => {
                announce("sparse-space kernel", &format!("the rules are the take-and-break game {game}"));
                return Ok(Some(Box::new(Heaps::new(game, simd, budget))));
            }
            Engine::Lines(directions) => {
                let why = format!("the moves take any multiple of one of {} directions", directions.len());
                announce("per-line kernel", &why);
                return Ok(Some(match kind {
                    Kind::Grundy => Box::new(LineSets::new(directions, &grid.sides(), simd, budget)?),
                    _ => Box::new(LineFlags::new(directions, &grid.sides(), simd, budget)?),
                }));
            }
            Engine::Subtraction(shape) => {
                if let Some(kernel) = subtraction::kernel(shape, instance, grid.cells, *kind, simd, budget)? {
                    announce("bit-parallel kernel", "the takes do not depend on the heap");
                    return Ok(Some(kernel));
                }
            }
            Engine::Sweep => {}
        }
        let Ok(kernel) = sweep::kernel(instance, grid, *kind, simd, budget) else {
            budget.check()?;
            return Ok(None);
        };
        if instance.rules().moves.iter().any(|rule| sweep::segment_of(rule).is_some()) {
            announce("block evaluator with sliding windows", "some moves walk a range");
        } else {
            announce("block evaluator", "no special kernel suits the rules");
        }
        Ok(Some(kernel))
    }
}

impl Request<'_> {
    fn plan(&self, engine: Engine, grid: Grid, cost: Cost) -> Plan {
        let cells = grid.cells as f64;
        let steps = (cells * cost.nanoseconds / NANOSECONDS_A_STEP + SETUP_STEPS) as u64;
        let fits = GROWTH_FACTOR * cost.bytes * cells <= self.budget.memory_left() as f64;
        Plan { engine, grid, kind: self.kind, steps, fits }
    }

    /// The kernels all begin at the empty heaps.
    fn grid_from_zero(&self) -> Option<Grid> {
        Grid::natural(&self.starts.iter().map(|side| Interval::words(0, side.high)).collect())
    }

    fn breaking(&self, game: TakeAndBreak) -> Option<Plan> {
        let may_have_period = !game.unequal;
        let plan = self.plan(Engine::Breaking(game), self.grid_from_zero()?, Cost { nanoseconds: 200.0, bytes: 2.0 });
        if may_have_period {
            return Some(Plan { steps: plan.steps.min(USUAL_PERIOD_STEPS), ..plan });
        }
        plan.fits.then_some(plan)
    }

    fn lines(&self, directions: Vec<Vec<usize>>) -> Option<Plan> {
        let grid = self.grid_from_zero()?;
        let count = directions.len() as f64;
        let slowest_side = grid.axes.first()?.len() as f64;
        let row_len = grid.axes.last()?.len() as f64;
        let cost = if self.kind == Kind::Grundy {
            let greatest = LineSets::greatest(&directions, &grid.sides());
            if greatest >= usize::from(u16::MAX) {
                return None;
            }
            let bytes_a_line = (64 + greatest / 8) as f64;
            Cost { nanoseconds: 10.0 * count, bytes: 2.0 + count * bytes_a_line / slowest_side }
        } else {
            Cost { nanoseconds: count * (0.01 + 5.0 / row_len), bytes: 8.0 / row_len + count / slowest_side }
        };
        Some(self.plan(Engine::Lines(directions), grid, cost)).filter(|plan| plan.fits)
    }

    fn subtraction(&self, shape: Subtraction, guess: &Guess) -> Option<Plan> {
        let grid = self.grid_from_zero()?;
        let takes = moves_each(&guess.loads);
        // Each take is first found by the plain evaluator.
        let finding = 200.0 * takes / grid.cells as f64;
        let cost = if self.kind == Kind::Grundy {
            Cost { nanoseconds: finding + 3.0 + takes / 12.0, bytes: 2.0 }
        } else {
            Cost { nanoseconds: finding + 1.0 + takes / 700.0, bytes: 0.125 }
        };
        Some(self.plan(Engine::Subtraction(shape), grid, cost))
    }

    fn sweep(&self, guess: &Guess) -> Option<Plan> {
        let grid = Grid::ordered(&guess.positions, &guess.order).filter(|grid| grid.cells <= sweep::MOST_CELLS)?;
        let rules = self.instance.rules().moves.iter().zip(&guess.loads);
        let nanoseconds = 2.0 + rules.map(|(rule, load)| sweep_nanoseconds(rule, load)).sum::<f64>();
        let bytes = if self.kind == Kind::Outcome { 0.25 } else { 4.0 };
        Some(self.plan(Engine::Sweep, grid, Cost { nanoseconds, bytes }))
    }
}

/// What one rule adds to each cell of a sweep. A window makes the innermost loop cost no more than a few moves.
fn sweep_nanoseconds(rule: &MoveRule, load: &Load) -> f64 {
    let for_a_binding = 1.0 + 0.1 * rule.nodes().flat_map(Node::walk).count() as f64;
    match sweep::segment_of(rule) {
        Some(_) => (for_a_binding + 8.0) * load.outer_bindings,
        None => for_a_binding * load.bindings,
    }
}
