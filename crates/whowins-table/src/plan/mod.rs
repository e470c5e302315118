//! Picks the dense engine for a box of positions from the shape of the rules, and says what it will cost.

mod probe;

use whowins_budget::{Budget, Stop};
use whowins_rules::{Bounds, Error, Instance, Outcome};

use crate::batch::LIMIT;
use crate::breaking::Heaps;
use crate::grid::Grid;
use crate::kernel::{Kernel, Kind};
use crate::lines::{LineFlags, LineSets};
use crate::shape::{self, Subtraction};
use crate::simd::Simd;
use crate::subtraction::{Losers, Values};
use crate::{Search, TakeAndBreak, Wanted, sweep};
use probe::Probe;

/// The least and the greatest value of each coordinate; all are legal and below [`LIMIT`].
pub(crate) type Extent = Vec<(i64, i64)>;

pub(crate) enum Method {
    Breaking(TakeAndBreak),
    Lines(Vec<Vec<usize>>),
    Subtraction(Subtraction),
    Sweep,
}

pub(crate) struct Plan {
    pub method: Method,
    pub grid: Grid,
    pub kind: Kind,
    /// An estimate, in the budget's steps.
    pub steps: u64,
    /// Whether the whole table would fit in memory; only a period can save one that would not.
    pub fits: bool,
}

/// The tables that answer questions about single positions or sums, or `None` where only a search can.
pub(crate) fn kinds(instance: &Instance, is_single: bool, wanted: Wanted) -> Option<&'static [Kind]> {
    let grundy = wanted.grundy && instance.has_grundy_values();
    match (is_single && !instance.rules().has_splits(), wanted.plies) {
        (true, true) => Some(if grundy { &[Kind::Plies, Kind::Grundy] } else { &[Kind::Plies] }),
        (true, false) => Some(if grundy { &[Kind::Grundy] } else { &[Kind::Outcome] }),
        (false, plies) => (!plies && instance.has_grundy_values()).then_some(&[Kind::Grundy]),
    }
}

/// About how many steps it takes to explore every position, where the state is bounded and they are few.
pub(crate) fn whole_game_steps(instance: &Instance, budget: &Budget) -> Option<u64> {
    let range = |bounds: &Bounds| {
        bounds.low.to_i64().zip(bounds.high.as_ref()?.to_i64()).filter(|(low, high)| low <= high && *high < LIMIT)
    };
    let ranges: Extent = instance.bounds().iter().map(range).collect::<Option<_>>()?;
    let cells = Grid::natural(&ranges).filter(|grid| grid.cells <= 1 << 21 && !instance.rules().has_splits())?.cells;
    Some((cells as f64 * (20.0 + Probe::new(instance, budget).sample(&ranges)?.moves_each)) as u64)
}

impl Plan {
    /// A table of `kind` over at least `extent`, if one seems to work and to fit.
    pub fn new(instance: &Instance, extent: &[(i64, i64)], kind: Kind, budget: &Budget) -> Option<Plan> {
        let memory = budget.memory_left() as f64;
        // Lists grow by half at a time.
        let plan = |method, grid: Grid, time_each: f64, bytes_each: f64| Plan {
            method,
            kind,
            steps: (grid.cells as f64 * time_each / 10.0 + 1000.0) as u64,
            fits: 1.5 * bytes_each * grid.cells as f64 <= memory,
            grid,
        };
        let from_zero = Grid::natural(&extent.iter().map(|range| (0, range.1)).collect::<Vec<_>>());
        if instance.rules().has_splits()
            && let Some(game) = shape::take_and_break(instance)
        {
            let is_octal = !game.unequal;
            let whole = plan(Method::Breaking(game), from_zero?, 200.0, 2.0);
            // Most periods show early.
            return if is_octal {
                Some(Plan { steps: whole.steps.min(20_000_000), ..whole })
            } else {
                whole.fits.then_some(whole)
            };
        }
        if let Some(grid) = from_zero.clone().filter(|_| kind != Kind::Plies && extent.len() > 1)
            && let Some(directions) = shape::directions(instance)
        {
            let count = directions.len() as f64;
            let width = grid.axes[extent.len() - 1].len() as f64;
            let greatest = LineSets::greatest(&directions, &grid.sides());
            let slowest = grid.axes[0].len() as f64;
            let lines = match kind {
                Kind::Grundy => plan(
                    Method::Lines(directions),
                    grid,
                    10.0 * count,
                    2.0 + count * (64 + greatest / 8) as f64 / slowest,
                ),
                _ => plan(Method::Lines(directions), grid, count * (0.01 + 5.0 / width), 8.0 / width + count / slowest),
            };
            if lines.fits && (kind == Kind::Outcome || greatest < usize::from(u16::MAX)) {
                return Some(lines);
            }
        }
        let mut probe = Probe::new(instance, budget);
        let (grid, sample) = enclose(instance, &mut probe, extent)?;
        let bytes_each = if kind == Kind::Outcome { 0.25 } else { 4.0 };
        let sweep = Some(plan(Method::Sweep, grid, sample.time_each, bytes_each))
            .filter(|plan| plan.grid.cells <= sweep::MOST_CELLS);
        let subtraction =
            Subtraction::of(instance).zip(from_zero).filter(|_| kind != Kind::Plies).map(|(shape, grid)| {
                // Each take is first found by the plain evaluator.
                let takes = sample.moves_each;
                let listing = 200.0 * sample.moves_each / grid.cells as f64;
                let (time_each, bytes_each) =
                    if kind == Kind::Grundy { (3.0 + takes / 12.0, 2.0) } else { (1.0 + takes / 700.0, 0.125) };
                plan(Method::Subtraction(shape), grid, time_each + listing, bytes_each)
            });
        subtraction.into_iter().chain(sweep).filter(|plan| plan.fits).min_by_key(|plan| plan.steps)
    }

    /// Sets up the engine, with nothing computed. A kernel whose last checks fail gives way to the sweep.
    pub fn start(&self, instance: &Instance, simd: Simd, budget: &Budget) -> Result<Option<Box<dyn Kernel>>, Stop> {
        let say = |engine: &str, why: String| {
            let what = self.kind.name();
            budget
                .note(|| format!("{engine} ({}) for the {what} of {} positions: {why}", simd.name(), self.grid.cells));
        };
        match &self.method {
            Method::Breaking(game) => {
                say("sparse-space kernel", format!("the rules are the take-and-break game {game}"));
                return Ok(Some(Box::new(Heaps::new(game, simd, budget))));
            }
            Method::Lines(directions) => {
                say(
                    "per-line kernel",
                    format!("the moves take any multiple of one of {} directions", directions.len()),
                );
                return Ok(Some(match self.kind {
                    Kind::Grundy => Box::new(LineSets::new(directions, &self.grid.sides(), simd, budget)?),
                    _ => Box::new(LineFlags::new(directions, &self.grid.sides(), simd, budget)?),
                }));
            }
            Method::Subtraction(shape) => match self.subtraction(shape, instance, simd, budget) {
                Ok(Some(kernel)) => {
                    say("bit-parallel kernel", "the takes do not depend on the heap".to_owned());
                    return Ok(Some(kernel));
                }
                Err(Error::Stop(stop)) => return Err(stop),
                Ok(None) | Err(Error::Input(_)) => {}
            },
            Method::Sweep => {}
        }
        let kernel = (self.grid.cells <= sweep::MOST_CELLS)
            .then(|| sweep::kernel(instance, &self.grid, self.kind, simd, budget).ok())
            .flatten();
        if kernel.is_some() {
            match instance.rules().moves.iter().any(|rule| sweep::Segment::of(rule).is_some()) {
                true => say("block evaluator with sliding windows", "some moves walk a range".to_owned()),
                false => say("block evaluator", "no special kernel suits the rules".to_owned()),
            }
        }
        Ok(kernel)
    }

    /// The kernel with the irregular first heaps filled in.
    fn subtraction(
        &self,
        shape: &Subtraction,
        instance: &Instance,
        simd: Simd,
        budget: &Budget,
    ) -> Result<Option<Box<dyn Kernel>>, Error> {
        let Some(found) = shape.takes(self.grid.cells - 1, budget)? else { return Ok(None) };
        let mut search = Search::new(instance, budget);
        let mut first = Vec::new();
        for heap in 0..found.regular_from {
            let value = search.position(&[heap.into()], budget)?;
            let small =
                value.grundy.map_or(Some(u16::from(value.outcome == Outcome::Win)), |grundy| grundy.try_into().ok());
            let Some(small) = small.filter(|_| value.outcome != Outcome::Draw) else { return Ok(None) };
            first.push(small);
        }
        if self.kind == Kind::Grundy {
            let mut kernel = Values::new(found, self.grid.cells, simd, budget);
            kernel.seed(&first)?;
            return Ok(Some(Box::new(kernel)));
        }
        let mut kernel = Losers::new(&found.takes, simd, budget)?;
        first.iter().try_for_each(|&value| kernel.push(value == 0))?;
        Ok(Some(Box::new(kernel)))
    }
}

/// A grid around `extent` that play seems to stay in, with a sample of its moves.
fn enclose(instance: &Instance, probe: &mut Probe, extent: &[(i64, i64)]) -> Option<(Grid, probe::Sample)> {
    let cells = |ranges: &[(i64, i64)]| ranges.iter().map(|(low, high)| (high - low + 1) as f64).product::<f64>();
    let first = probe.sample(extent)?.widened(instance, extent);
    let mut ranges = first.clone();
    let mut moves = Vec::new();
    let mut sample = loop {
        let mut sample = probe.sample(&ranges)?;
        let wider = sample.widened(instance, &ranges);
        moves.append(&mut sample.moves);
        if wider == ranges {
            break sample;
        }
        let rises = wider.iter().zip(&ranges).any(|(wider, range)| wider.1 > range.1);
        if rises && cells(&wider) > (16.0 * cells(&first)).max(4e6) {
            // No box holds all play from its own corners, as where tokens move between heaps. One that holds all
            // the tokens may still hold the play from `extent`.
            let total = extent.iter().fold(0i64, |total, range| total.saturating_add(range.1));
            let holding_all = |(wider, range): (&(i64, i64), &(i64, i64))| {
                (wider.0, if wider.1 > range.1 { total.min(wider.1) } else { range.1 })
            };
            ranges = wider.iter().zip(extent).map(holding_all).collect();
            break probe.sample(&ranges).filter(|_| extent.len() > 1)?;
        }
        ranges = wider;
    };
    sample.moves.append(&mut moves);
    Some((Grid::ordered(&ranges, &sample.order(extent.len())?)?, sample))
}
