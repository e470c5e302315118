//! Samples moves, to guess a box that play stays in, an order for it, and the cost. Nothing here is trusted.

use fastrand::Rng;
use whowins_budget::Budget;
use whowins_rules::{Calculator, Clause, Error, Instance, Int, MoveRule, Num, Set};

use crate::batch::LIMIT;
use crate::sweep::Segment;

/// The positions of one sample: first at the box's corners and edges, then anywhere.
const EXTREME: usize = 24;
const RANDOM: usize = 16;

/// What the moves from some positions of a box look like.
#[derive(Default)]
pub(super) struct Sample {
    /// Each from a position to a legal target, or to one part of it.
    pub moves: Vec<(Vec<i64>, Vec<i64>)>,
    /// The moves of a position on average, and the nanoseconds that a sweep spends on them.
    pub moves_each: f64,
    pub time_each: f64,
}

pub(super) struct Probe<'a> {
    instance: &'a Instance,
    calculator: Calculator,
    rng: Rng,
    /// For each rule, the nanoseconds for one binding, and whether its last loop costs no more than one.
    costs: Vec<(f64, bool)>,
}

fn word(value: &Int) -> i64 {
    value.to_i64().unwrap_or(if value.is_negative() { -LIMIT } else { LIMIT }).clamp(-LIMIT, LIMIT)
}

impl<'a> Probe<'a> {
    pub fn new(instance: &'a Instance, budget: &Budget) -> Probe<'a> {
        let cost = |rule: &MoveRule| {
            let time = 1.0 + 0.1 * rule.nodes().flat_map(|node| node.walk()).count() as f64;
            if Segment::of(rule).is_some() { (time + 8.0, true) } else { (time, false) }
        };
        let calculator = Calculator::new(&[], &budget.with_steps(3_000_000));
        Probe { instance, calculator, rng: Rng::with_seed(1), costs: instance.rules().moves.iter().map(cost).collect() }
    }

    /// `None` where even a sample is too much work.
    pub fn sample(&mut self, ranges: &[(i64, i64)]) -> Option<Sample> {
        let mut sample = Sample { time_each: 2.0, ..Sample::default() };
        for index in 0..EXTREME + RANDOM {
            let is_random = index >= EXTREME;
            let position: Vec<i64> = ranges.iter().map(|&(low, high)| self.pick(low, high, is_random)).collect();
            match self.moves(&position, is_random, &mut sample) {
                Ok(()) | Err(Error::Input(_)) => {}
                Err(Error::Stop(_)) => return None,
            }
        }
        Some(sample)
    }

    fn pick(&mut self, low: i64, high: i64, is_random: bool) -> i64 {
        match self.rng.u8(..5) {
            0 if !is_random => low,
            1..=3 if !is_random => high,
            _ => self.rng.i64(low..=high),
        }
    }

    fn moves(&mut self, position: &[i64], is_random: bool, sample: &mut Sample) -> Result<(), Error> {
        let instance = self.instance;
        self.calculator.at(&position.iter().map(|&value| value.into()).collect::<Vec<Int>>());
        for ending in &instance.rules().endings {
            if self.calculator.cond(&ending.condition)? {
                return Ok(());
            }
        }
        for (index, rule) in instance.tightened_moves().iter().enumerate() {
            let mut bindings = 1.0;
            let mut outer = 1.0;
            let mut passes = true;
            for clause in &rule.clauses {
                passes = match clause {
                    Clause::If(test) => self.calculator.cond(test)?,
                    Clause::For(slot, set) => self.member(set, LIMIT, is_random)?.is_some_and(|(member, count)| {
                        self.calculator.bind(*slot, member.into());
                        outer = bindings;
                        bindings *= count as f64;
                        true
                    }),
                };
                if !passes {
                    break;
                }
            }
            if is_random {
                let (time, is_segment) = self.costs[index];
                sample.time_each += time * if is_segment { outer } else { bindings } / RANDOM as f64;
                sample.moves_each += if passes { bindings / RANDOM as f64 } else { 0.0 };
            }
            if passes {
                let target = |part: &[Num]| part.iter().map(|coordinate| self.calculator.num(coordinate)).collect();
                let targets: Vec<Vec<Int>> =
                    rule.parts.iter().map(|part| &part.target[..]).map(target).collect::<Result<_, _>>()?;
                if targets.iter().all(|target| instance.is_legal(target)) {
                    sample
                        .moves
                        .extend(targets.iter().map(|target| (position.to_vec(), target.iter().map(word).collect())));
                }
            }
        }
        Ok(())
    }

    /// Some member up to `cap`, and about how many there are.
    fn member(&mut self, set: &Set, cap: i64, is_random: bool) -> Result<Option<(i64, i64)>, Error> {
        let mut between =
            |low: i64, high: i64| (low <= high).then(|| (self.pick(low, high, is_random), high - low + 1));
        Ok(match set.plain() {
            Set::Squares => between(1, cap.max(0).isqrt()).map(|(root, count)| (root * root, count)),
            Set::Primes(_) => (cap > 1).then(|| (2, 3 * cap / 2 / i64::from(cap.ilog2()))),
            Set::Const(known) => {
                let runs = &known.runs()[..known.runs().partition_point(|run| word(&run.0) <= cap)];
                let Some((index, count)) = between(0, runs.len() as i64 - 1) else { return Ok(None) };
                let (low, high) = &runs[index as usize];
                between(word(low), word(high).min(cap)).map(|(member, len)| (member, len.saturating_mul(count)))
            }
            Set::Range(low, high) => {
                let low = word(&self.calculator.num(low)?);
                let high = word(&self.calculator.num(high)?).min(cap);
                (low <= high).then(|| (self.pick(low, high, is_random), high - low + 1))
            }
            Set::Upto(inner, bound) => {
                let bound = word(&self.calculator.num(bound)?);
                self.member(inner, cap.min(bound), is_random)?
            }
            other => {
                let known = self.calculator.set(&Set::Upto(Box::new(other.clone()), cap.into()))?;
                self.member(&Set::Const(known), cap, is_random)?
            }
        })
    }
}

impl Sample {
    /// The axes from the slowest, each with whether it is walked downwards, such that every move goes back.
    pub fn order(&self, width: usize) -> Option<Vec<(usize, bool)>> {
        let mut moves: Vec<_> = self.moves.iter().collect();
        let mut order: Vec<(usize, bool)> = Vec::new();
        while order.len() < width {
            let mut choices = (0..width)
                .filter(|axis| order.iter().all(|taken| taken.0 != *axis))
                .flat_map(|axis| [(axis, false), (axis, true)]);
            let (axis, downwards) = choices.find(|&(axis, downwards)| {
                moves.iter().all(|(from, to)| to[axis] == from[axis] || (to[axis] > from[axis]) == downwards)
            })?;
            moves.retain(|(from, to)| to[axis] == from[axis]);
            order.push((axis, downwards));
        }
        moves.is_empty().then_some(order)
    }

    /// The box widened towards the targets outside it: down to the least legal value, and up at least twofold.
    pub fn widened(&self, instance: &Instance, ranges: &[(i64, i64)]) -> Vec<(i64, i64)> {
        let widen = |(axis, (&(low, high), bounds)): (usize, (&(i64, i64), &whowins_rules::Bounds))| {
            let falls = self.moves.iter().any(|(from, to)| to[axis] < from[axis]);
            let greatest = self.moves.iter().map(|(_, to)| to[axis]).max().unwrap_or(high);
            let wanted = if greatest > high { greatest.max(2 * high - low + 1) } else { high };
            // A small declared range is taken whole, in case the sample missed a move.
            let limit = bounds.high.as_ref().map_or(LIMIT - 1, word).min(LIMIT - 1);
            let is_small = limit - word(&bounds.low) < 4;
            (if falls || is_small { word(&bounds.low) } else { low }, if is_small { limit } else { wanted.min(limit) })
        };
        ranges.iter().zip(instance.bounds()).enumerate().map(widen).collect()
    }
}
