//! Solved positions of many members of a family. They grow by levels, each with larger params and sizes.

use std::hash::BuildHasher;
use std::ops::ControlFlow;

use fastrand::Rng;
use rustc_hash::{FxBuildHasher, FxHashSet};
use whowins_budget::{Budget, Reservation, Stop};
use whowins_fit::unless_faulty;
use whowins_rules::{Bounds, Error, Evaluator, Int, Num, Position, Sum};
use whowins_table::Solver;
use whowins_verify::Goal;

use super::Checked;
use super::space::{LARGEST_SIDE, Member, Region, Scales, Space, ints};
use crate::guess::tabulate::wanted;
use crate::synthesis::Example;

/// How much is solved at one level.
struct Level {
    /// How far coordinates go, where one, two, three, four or more of them vary.
    sides: [i64; 5],
    /// The positions that are solved in one go, and the steps that they may take.
    batch: usize,
    steps: u64,
    batches: usize,
}

const LEVELS: [Level; 6] = [
    Level { sides: [40, 10, 6, 5, 4], batch: 128, steps: 50_000, batches: 16 },
    Level { sides: [200, 32, 16, 12, 7], batch: 256, steps: 150_000, batches: 24 },
    Level { sides: [1000, 100, 30, 16, 9], batch: 1024, steps: 600_000, batches: 24 },
    Level { sides: [4000, 300, 60, 22, 12], batch: 2048, steps: 2_000_000, batches: 12 },
    Level { sides: [8000, 400, 70, 26, 13], batch: 2048, steps: 2_000_000, batches: 12 },
    Level { sides: [16000, 500, 80, 30, 14], batch: 2048, steps: 2_000_000, batches: 12 },
];
/// The level at which each param is set to each number of the rules.
const PROBING: usize = 2;
/// Numbers up to this are met by chance.
const SMALL: i64 = 4;
/// What may be spent on a position at which a formula was refuted, and how many of its moves are followed.
const REFUTATION_STEPS: u64 = 4_000_000;
const FOLLOWED_MOVES: usize = 2000;

/// Which positions a formula is to be right at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scope {
    Positions,
    Starts,
}

pub(super) struct Samples {
    pub space: Space,
    pub scope: Scope,
    /// What the values are.
    pub goal: Goal,
    /// Each point is a position and then the free params.
    pub rows: Vec<Example>,
    room: Reservation,
    /// The fingerprints of the points.
    seen: FxHashSet<u64>,
    members: FxHashSet<Vec<i64>>,
    /// How many levels are complete, and how far the next one is.
    levels: usize,
    progress: Progress,
    /// It is kept where all batches are of one member.
    solver: Option<Solver>,
    /// Whether a member with a param at one of the rules' numbers was too hard to solve.
    has_blind_spot: bool,
}

#[derive(Default)]
struct Progress {
    batches: usize,
    rows: usize,
    steps: u64,
}

/// Runs `work` within `steps` of its own. `None` where those, or the memory, ran out.
pub(super) fn capped<T>(
    steps: u64,
    budget: &Budget,
    work: impl FnOnce(&Budget) -> Result<T, Stop>,
) -> Result<Option<T>, Stop> {
    match work(&budget.with_steps(steps)) {
        Err(Stop::Steps | Stop::Memory) => budget.check().map(|()| None),
        other => other.map(Some),
    }
}

pub(super) fn words(numbers: &[Int]) -> Option<Vec<i64>> {
    numbers.iter().map(|number| number.to_i64().filter(|word| word.unsigned_abs() < 1 << 60)).collect()
}

impl Samples {
    pub const MOST_LEVELS: usize = LEVELS.len();

    pub fn new(space: &Space, scope: Scope, goal: Goal, budget: &Budget) -> Samples {
        Samples {
            space: space.clone(),
            scope,
            goal,
            rows: Vec::new(),
            room: budget.reservation(),
            seen: FxHashSet::default(),
            members: FxHashSet::default(),
            levels: 0,
            progress: Progress::default(),
            solver: None,
            has_blind_spot: false,
        }
    }

    pub fn levels(&self) -> usize {
        self.levels
    }

    pub fn checked(&self) -> Checked {
        let largest = self.reach().unsigned_abs();
        Checked { members: self.members.len(), positions: self.rows.len(), largest, far: 0 }
    }

    /// The largest number among them: a coordinate, or a param where the start has no other.
    pub fn reach(&self) -> i64 {
        let width = if self.dimensions() == 0 { usize::MAX } else { self.space.family.width() };
        self.rows.iter().flat_map(|row| row.point.iter().take(width)).copied().max().unwrap_or(0)
    }

    /// Whether they reach well past every number in the rules.
    pub fn pass_all_constants(&self) -> bool {
        let largest = self.space.constants.last().copied().unwrap_or(0);
        !self.has_blind_spot && (largest <= SMALL || largest <= self.reach() / 2)
    }

    /// How many axes are drawn afresh for each position.
    fn dimensions(&self) -> usize {
        let game = self.space.family.game();
        let is_flag = |index: usize| self.space.family.ranges()[index].high == Some(1.into());
        match self.scope {
            Scope::Positions => (0..game.state.len()).filter(|&axis| !self.space.fixed[axis] && !is_flag(axis)).count(),
            Scope::Starts => game.inputs.len(),
        }
    }

    /// Whether all batches are drawn from one box of one member.
    fn is_lone(&self) -> bool {
        self.space.family.free().is_empty() && (self.scope == Scope::Starts || !self.space.fixed.contains(&true))
    }

    /// Solves batches until so many levels are complete.
    pub fn grow_to(&mut self, levels: usize, budget: &Budget) -> Result<(), Stop> {
        while let Some(level) = LEVELS[..levels].get(self.levels) {
            let probes = self.probes();
            let (rows, steps) = (self.rows.len(), budget.steps_spent());
            self.add_batch(level, probes.get(self.progress.batches).copied(), budget)?;
            let progress = &mut self.progress;
            progress.batches += 1;
            progress.rows += self.rows.len() - rows;
            progress.steps += budget.steps_spent() - steps;
            let Progress { batches, rows, steps } = self.progress;
            let wanted = probes.len() + if self.is_lone() { 4 } else { level.batches };
            // A batch of starts may have only one, so there must then be many batches.
            let has_enough = rows >= level.batch || self.is_lone() || batches >= 16 * wanted;
            if batches >= wanted && (has_enough || steps >= level.steps * level.batches as u64) {
                self.levels += 1;
                self.progress = Progress::default();
            }
        }
        Ok(())
    }

    /// Each param, by its place, with each number of the rules that chance would miss.
    fn probes(&self) -> Vec<(usize, i64)> {
        let rare = |constant: &&i64| (SMALL + 1..=LARGEST_SIDE).contains(*constant) && self.levels == PROBING;
        let params = 0..self.space.family.free().len();
        params.flat_map(|place| self.space.constants.iter().filter(rare).map(move |&value| (place, value))).collect()
    }

    fn add_batch(&mut self, level: &Level, probe: Option<(usize, i64)>, budget: &Budget) -> Result<(), Stop> {
        let rng = &mut Rng::with_seed((self.levels as u64) << 32 | self.progress.batches as u64);
        let dimensions = self.dimensions();
        let mut side = level.sides[if dimensions == 0 { 1 } else { dimensions.min(5) - 1 }];
        let others = match dimensions {
            0 => [4, side / 4, side / 2, side],
            1 => [4, 12, side / 12, side / 4],
            _ => [4, side / 8 + 3, side / 4 + 3, side / 2 + 1],
        };
        let scales = Scales { bounds: [6, side / 2, side, side], others };
        let Some(params) = self.space.params(scales, probe, rng, budget)? else { return Ok(()) };
        let Some(member) = self.space.member(params, budget)? else { return Ok(()) };
        if dimensions == 1 && self.levels > 0 {
            let constant = self.space.constants.iter().rfind(|&&constant| constant <= LARGEST_SIDE / 4);
            let is_a_step = |(index, _): &(&usize, &i64)| !self.space.bounds.contains(&Num::Param(**index));
            let steps = self.space.family.free().iter().zip(&member.params).filter(is_a_step).map(|(_, value)| value);
            // On one axis there is room for a few periods, whatever the params.
            let reach = steps.chain(constant).sum::<i64>();
            let stretch = if self.is_lone() { self.progress.batches as i64 + 1 } else { 1 };
            side = (side * stretch).max((4 * reach).min(LARGEST_SIDE));
        }
        side = side.max(probe.map_or(0, |(_, value)| 2 * value + 2));
        // In many dimensions a small box is a large table, and its facets show only in many samples.
        let effort = if self.is_lone() || probe.is_some() || dimensions > 2 { 4 } else { 1 };
        let count = level.batch * if dimensions > 2 && self.levels < 2 { 8 } else { effort };
        let positions = self.positions(&member, side, scales, count, rng, budget)?;
        let steps = level.steps * effort as u64;
        let is_complete = self.solve(&member, &positions, steps, budget)?;
        self.has_blind_spot |= probe.is_some() && !is_complete;
        Ok(())
    }

    fn positions(
        &self,
        member: &Member,
        side: i64,
        scales: Scales,
        count: usize,
        rng: &mut Rng,
        budget: &Budget,
    ) -> Result<Vec<Vec<i64>>, Stop> {
        let inputs = vec![Bounds { low: Int::ZERO, high: None }; member.instance.game().inputs.len()];
        let bounds = if self.scope == Scope::Starts { &inputs } else { member.instance.bounds() };
        let Some(mut region) = Region::within(bounds, side) else { return Ok(Vec::new()) };
        if self.scope == Scope::Positions {
            let mut others = member.params.clone();
            for (index, axis) in region.0.iter_mut().enumerate().filter(|&(index, _)| self.space.fixed[index]) {
                let value = self.space.constant(&Num::Var(index), scales, &others, rng).clamp(axis.0, axis.1);
                *axis = (value, value);
                others.push(value);
            }
        }
        let points = self.space.points(&region, count, rng);
        budget.spend(8 * points.len() as u64)?;
        if self.scope == Scope::Positions {
            return Ok(points);
        }
        let mut evaluator = Evaluator::new(&member.instance, budget);
        let mut starts = Vec::new();
        for inputs in points {
            let start = unless_faulty(evaluator.try_start(&ints(&inputs)))?.flatten();
            starts.extend(start.as_ref().and_then(Sum::single).and_then(|start| words(start.numbers())));
        }
        Ok(starts)
    }

    /// Adds those of `positions` that can be solved within `steps`, in order. Says whether that is all of them.
    fn solve(&mut self, member: &Member, positions: &[Vec<i64>], steps: u64, budget: &Budget) -> Result<bool, Stop> {
        let mut solver = self.solver.take().unwrap_or_else(|| Solver::new(&member.instance, budget));
        let mut found = Vec::new();
        // Notes on hundreds of small tables would drown all others.
        let solved = capped(steps, &budget.with_observer(None), |budget| {
            let mut meter = budget.meter();
            for position in positions {
                meter.tick(12)?;
                let point = [&position[..], &member.params].concat();
                if self.seen.contains(&FxBuildHasher.hash_one(&point)) {
                    continue;
                }
                let sum = Sum::of(Position::new(&ints(position)));
                let Some(value) = unless_faulty(solver.value(&sum, wanted(self.goal), budget))? else { continue };
                let value = match self.goal {
                    Goal::Outcome => Some(value.outcome as i64),
                    Goal::Grundy => value.grundy.and_then(|grundy| grundy.try_into().ok()),
                };
                found.extend(value.map(|value| Example { point, value }));
            }
            Ok(())
        });
        self.solver = self.is_lone().then_some(solver);
        let is_complete = solved?.is_some();
        for row in found {
            self.room.grow(48 + 8 * row.point.len() as u64)?;
            if self.seen.insert(FxBuildHasher.hash_one(&row.point)) {
                self.room.push(&mut self.rows, row)?;
            }
        }
        if self.rows.last().is_some_and(|row| row.point.ends_with(&member.params)) {
            self.members.insert(member.params.clone());
        }
        Ok(is_complete)
    }

    /// Adds what it can of `position`, of `next`, of what else its moves leave, and of its neighbours.
    pub fn add_around(
        &mut self,
        params: &[Int],
        position: &[Int],
        next: &[Vec<Int>],
        budget: &Budget,
    ) -> Result<(), Stop> {
        let (Some(params), Some(centre)) = (words(params), words(position)) else { return Ok(()) };
        let Some(member) = self.space.member(params, budget)? else { return Ok(()) };
        let mut positions: Vec<Vec<i64>> = next.iter().filter_map(|part| words(part)).chain([centre.clone()]).collect();
        capped(REFUTATION_STEPS / 8, budget, |budget| {
            let visit = |left: &Sum| -> Result<_, Error> {
                positions.extend(left.parts().filter_map(|(part, _)| words(part.numbers())));
                Ok(if positions.len() < FOLLOWED_MOVES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
            };
            unless_faulty(Evaluator::new(&member.instance, budget).each_move(Position::new(position), visit))
        })?;
        for (axis, shift) in (0..centre.len()).flat_map(|axis| [-2, -1, 1, 2].map(|shift| (axis, shift))) {
            let mut neighbour = centre.clone();
            neighbour[axis] += shift;
            positions.push(neighbour);
        }
        positions.retain(|position| member.instance.is_legal(Position::new(&ints(position))));
        self.solve(&member, &positions, REFUTATION_STEPS, budget).map(|_| ())
    }
}
