//! Draws moves from a box: one binding of each rule, at the box's corners and at seeded random positions.

use fastrand::Rng;
use whowins_budget::Budget;
use whowins_rules::{Calculator, Clause, Error, Instance, Int, MoveRule, Position, Set};

use crate::{Cuboid, Interval, LIMIT, clamped};

/// The positions of one sample: first at the box's corners and edges, then anywhere.
const EXTREME_POSITIONS: usize = 24;
const UNIFORM_POSITIONS: usize = 16;
/// For all the samples of one sampler.
const STEPS: u64 = 3_000_000;

/// What one rule does at an average position.
#[derive(Clone, Copy, Debug, Default)]
pub struct Load {
    /// The bindings of its loops.
    pub bindings: f64,
    /// The bindings of all but its innermost loop.
    pub outer_bindings: f64,
    /// The bindings that pass its guards.
    pub moves: f64,
}

/// A move to a legal target, or to one part of it.
#[derive(Clone)]
pub(super) struct SampleMove {
    pub from: Vec<i64>,
    pub to: Vec<i64>,
}

pub(super) struct Sample {
    pub moves: Vec<SampleMove>,
    /// For each rule.
    pub loads: Vec<Load>,
}

/// How a number is drawn from a range.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Draw {
    MostlyEnds,
    Uniform,
}

/// A member of a set, and about how many the set has.
struct Drawn {
    member: i64,
    count: i64,
}

pub(super) struct Sampler<'a> {
    instance: &'a Instance,
    calculator: Calculator,
    budget: Budget,
    rng: Rng,
}

impl<'a> Sampler<'a> {
    pub fn new(instance: &'a Instance, budget: &Budget) -> Sampler<'a> {
        let budget = budget.with_steps(STEPS);
        Sampler { instance, calculator: Calculator::new(&[], &budget), budget, rng: Rng::with_seed(1) }
    }

    /// `None` where even a sample is too much work, or the budget has ended.
    pub fn sample(&mut self, cuboid: &Cuboid<i64>) -> Option<Sample> {
        let mut sample = Sample { moves: Vec::new(), loads: vec![Load::default(); self.instance.rules().moves.len()] };
        for index in 0..EXTREME_POSITIONS + UNIFORM_POSITIONS {
            let draw = if index < EXTREME_POSITIONS { Draw::MostlyEnds } else { Draw::Uniform };
            let position: Vec<i64> = cuboid.iter().map(|&side| self.number(side, draw)).collect();
            // The rules may fail at positions that play never reaches.
            if let Err(Error::Stop(_)) = self.add_moves(&position, draw, &mut sample) {
                return None;
            }
        }
        self.budget.spend(sample.moves.len() as u64).ok()?;
        Some(sample)
    }

    fn add_moves(&mut self, position: &[i64], draw: Draw, sample: &mut Sample) -> Result<(), Error> {
        let instance = self.instance;
        let exact: Vec<Int> = position.iter().map(|&value| value.into()).collect();
        self.calculator.at(&exact);
        for ending in &instance.rules().endings {
            if self.calculator.cond(&ending.condition)? {
                return Ok(());
            }
        }
        for (rule, average) in instance.tightened_moves().iter().zip(&mut sample.loads) {
            let load = self.bind(rule, draw)?;
            if draw == Draw::Uniform {
                average.bindings += load.bindings / UNIFORM_POSITIONS as f64;
                average.outer_bindings += load.outer_bindings / UNIFORM_POSITIONS as f64;
                average.moves += load.moves / UNIFORM_POSITIONS as f64;
            }
            if load.moves > 0.0 {
                for to in self.legal_targets(rule)? {
                    sample.moves.push(SampleMove { from: position.to_vec(), to });
                }
            }
        }
        Ok(())
    }

    /// Draws one binding of the rule's loops, and supposes that all the others are like it.
    fn bind(&mut self, rule: &MoveRule, draw: Draw) -> Result<Load, Error> {
        let mut load = Load { bindings: 1.0, outer_bindings: 1.0, moves: 0.0 };
        for clause in &rule.clauses {
            match clause {
                Clause::If(test) if self.calculator.cond(test)? => {}
                Clause::If(_) => return Ok(load),
                Clause::Each(..) => return Ok(load),
                Clause::For(slot, set) => {
                    let Some(Drawn { member, count }) = self.member(set, LIMIT, draw)? else { return Ok(load) };
                    self.calculator.bind(*slot, Int::from(member));
                    load.outer_bindings = load.bindings;
                    load.bindings *= count as f64;
                }
            }
        }
        Ok(Load { moves: load.bindings, ..load })
    }

    /// The parts that the bound rule leaves, or none where one is not legal.
    fn legal_targets(&mut self, rule: &MoveRule) -> Result<Vec<Vec<i64>>, Error> {
        let mut targets = Vec::new();
        for part in &rule.parts {
            let coordinates = part.target.iter().map(|coordinate| self.calculator.num(coordinate));
            let target: Vec<Int> = coordinates.collect::<Result<_, _>>()?;
            if !self.instance.is_legal(Position::new(&target)) {
                return Ok(Vec::new());
            }
            targets.push(target.iter().map(clamped).collect());
        }
        Ok(targets)
    }

    /// A member of a range that is not empty.
    fn number(&mut self, range: Interval<i64>, draw: Draw) -> i64 {
        match (self.rng.u8(..5), draw) {
            (0, Draw::MostlyEnds) => range.low,
            (1..=3, Draw::MostlyEnds) => range.high,
            _ => self.rng.i64(range.low..=range.high),
        }
    }

    fn between(&mut self, low: i64, high: i64, draw: Draw) -> Option<Drawn> {
        let range = Interval::words(low, high);
        (!range.is_empty()).then(|| Drawn { member: self.number(range, draw), count: range.count() })
    }

    /// A member up to `cap`, found without walking the set where that can be avoided.
    fn member(&mut self, set: &Set, cap: i64, draw: Draw) -> Result<Option<Drawn>, Error> {
        Ok(match set.plain() {
            Set::Squares => {
                let root = self.between(1, cap.max(0).isqrt(), draw);
                root.map(|Drawn { member, count }| Drawn { member: member * member, count })
            }
            Set::Primes(_) => (cap > 1).then(|| Drawn { member: 2, count: 3 * cap / 2 / i64::from(cap.ilog2()) }),
            Set::Const(known) => {
                let runs = known.runs().partition_point(|(low, _)| clamped(low) <= cap);
                let Some(run) = self.between(0, runs as i64 - 1, draw) else { return Ok(None) };
                let (low, high) = &known.runs()[run.member as usize];
                let in_run = self.between(clamped(low), clamped(high).min(cap), draw);
                in_run.map(|Drawn { member, count }| Drawn { member, count: count.saturating_mul(run.count) })
            }
            Set::Range(low, high) => {
                let low = clamped(&self.calculator.num(low)?);
                let high = clamped(&self.calculator.num(high)?);
                self.between(low, high.min(cap), draw)
            }
            Set::Upto(inner, bound) => {
                let bound = clamped(&self.calculator.num(bound)?);
                self.member(inner, cap.min(bound), draw)?
            }
            other => {
                let known = self.calculator.set(&Set::Upto(Box::new(other.clone()), cap.into()))?;
                self.member(&Set::Const(known), cap, draw)?
            }
        })
    }
}
