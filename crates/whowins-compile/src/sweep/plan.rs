//! Looks for a lexicographic order of a region in which every move leads backwards.

use crate::builder::Range;
use crate::region::{Region, Survey, is_open};

/// No sweep has more cells than this.
const MOST_CELLS: f64 = (1u64 << 36) as f64;
/// Loops that may be longer than this are taken to end early.
const MOST_ROUNDS: u64 = 1 << 10;
/// A side up to this long costs little, even if play reaches only one of its values at a time.
const SHORT_SIDE: i64 = 8;

/// One of a sweep's loops.
#[derive(Clone, Copy)]
pub(crate) struct Axis {
    pub coordinate: usize,
    /// Whether moves raise the coordinate, so that the sweep must begin at its high end.
    pub descends: bool,
}

/// How a region can be swept.
pub struct Plan {
    /// The outermost first.
    pub(crate) axes: Vec<Axis>,
    /// How far a move can go along the outermost axis.
    pub(crate) reach: i64,
    /// A bound on the size of every lead.
    pub(crate) most_lead: i64,
    pub(crate) may_fail: bool,
    /// A guess at how often the code for a move runs at one position.
    pub(crate) rounds: u64,
    /// About how many positions the region has.
    pub positions: u64,
    /// Whether play likely reaches much of it, as each long side has a move that goes one step along it and no other.
    pub is_dense: bool,
}

fn size(range: Range) -> i64 {
    range.high.max(range.low.saturating_neg())
}

impl Axis {
    fn goes_back(self, step: &[Range]) -> bool {
        if self.descends { step[self.coordinate].low > 0 } else { step[self.coordinate].high < 0 }
    }

    fn never_goes_on(self, step: &[Range]) -> bool {
        if self.descends { step[self.coordinate].low >= 0 } else { step[self.coordinate].high <= 0 }
    }
}

fn is_dense(region: &Region, steps: &[Vec<Range>]) -> bool {
    let long: Vec<usize> = (0..region.sides.len()).filter(|&side| region.sides[side].count() > SHORT_SIDE).collect();
    let short_cells: f64 = region
        .sides
        .iter()
        .map(|side| side.count())
        .filter(|&count| count <= SHORT_SIDE)
        .map(|count| count as f64)
        .product();
    let is_unit_along = |side: usize, step: &[Range]| {
        (step[side].contains(&1) || step[side].contains(&-1))
            && long.iter().all(|&other| other == side || step[other] == Range::words(0, 0))
    };
    short_cells <= (SHORT_SIDE * SHORT_SIDE) as f64
        && long.iter().all(|&side| steps.iter().any(|step| is_unit_along(side, step)))
}

/// Axes, outermost first, that order all the moves. One may come next where no move that the outer ones leave open goes
/// forwards along it.
fn ordering(region: &Region, steps: &[Vec<Range>]) -> Option<Vec<Axis>> {
    let mut unused: Vec<usize> = (0..region.sides.len()).filter(|&side| !is_open(region.sides[side])).collect();
    unused.sort_by_key(|&coordinate| -region.sides[coordinate].count());
    let mut open: Vec<&[Range]> = steps.iter().map(|step| &step[..]).collect();
    let mut axes = Vec::new();
    while !open.is_empty() {
        let mut choices =
            unused.iter().flat_map(|&coordinate| [false, true].map(|descends| Axis { coordinate, descends }));
        let is_next = |axis: &Axis| {
            open.iter().all(|step| axis.never_goes_on(step)) && open.iter().any(|step| axis.goes_back(step))
        };
        let axis = choices.find(is_next)?;
        open.retain(|step| !axis.goes_back(step));
        unused.retain(|&coordinate| coordinate != axis.coordinate);
        axes.push(axis);
    }
    Some(axes)
}

/// A bound on the length of play within a region, where there is an order.
pub(crate) fn most_plies(region: &Region, steps: &[Vec<Range>]) -> Option<i64> {
    let axes = ordering(region, steps)?;
    let mut sides = axes.iter().map(|axis| region.sides[axis.coordinate].count());
    // Where no move goes forwards along any of them, each move brings play nearer to one corner.
    let is_monotone = steps.iter().all(|step| axes.iter().all(|axis| axis.never_goes_on(step)));
    if is_monotone { sides.try_fold(0, i64::checked_add) } else { sides.try_fold(1, i64::checked_mul) }
}

impl Plan {
    pub(crate) fn new(region: &Region, survey: &Survey, is_scoring: bool) -> Option<Plan> {
        let cells: f64 = region.sides.iter().map(|side| side.count() as f64).product();
        if cells > MOST_CELLS {
            return None;
        }
        let mut axes = ordering(region, &survey.steps)?;
        let plies = most_plies(region, &survey.steps)?;
        let most_lead =
            if is_scoring { size(survey.gains).checked_mul(plies)?.checked_add(size(survey.payoffs))? } else { 1 };
        let others: Vec<usize> =
            (0..region.sides.len()).filter(|&side| axes.iter().all(|axis| axis.coordinate != side)).collect();
        axes.extend(others.into_iter().map(|coordinate| Axis { coordinate, descends: false }));
        let outermost = axes.first().filter(|_| most_lead <= 1 << 60)?.coordinate;
        Some(Plan {
            reach: survey.steps.iter().map(|step| size(step[outermost])).max().unwrap_or(0),
            axes,
            most_lead,
            may_fail: survey.may_fail,
            rounds: survey.rounds.clamp(1, MOST_ROUNDS),
            positions: cells as u64 >> region.orders.len().min(region.sides.len() / 2),
            is_dense: is_dense(region, &survey.steps),
        })
    }
}
