//! A box that play seems to stay in: it is widened until no sample move leaves it. Nothing here is trusted.

use whowins_budget::{Budget, Stop};
use whowins_rules::{Bounds, Instance};

use super::Load;
use super::sampler::{Sample, SampleMove, Sampler};
use crate::order::Moves;
use crate::{Cuboid, Interval, LIMIT, Measure, Order, clamped};

/// A box may always grow to this many positions, and beyond that to this many times its first size.
const MODEST_VOLUME: f64 = 4e6;
const MOST_GROWTH: f64 = 16.0;
/// A declared range of up to this many values is taken whole, in case the sample missed a move.
const FEW_VALUES: i64 = 4;

/// What sample moves suggest about all play from some starts.
pub struct Guess {
    /// Holds the starts. Its positions are legal, and below [`LIMIT`].
    pub positions: Cuboid<i64>,
    /// It never uses [`Measure::Total`].
    pub order: Order,
    /// For each rule.
    pub loads: Vec<Load>,
}

impl Guess {
    /// `None` where play seems to grow without end or to loop, or a sample is too much work.
    /// `starts` are legal, and below [`LIMIT`].
    pub fn of(instance: &Instance, starts: &Cuboid<i64>, budget: &Budget) -> Result<Option<Guess>, Stop> {
        let guess = guess(instance, &mut Sampler::new(instance, budget), starts);
        budget.check()?;
        Ok(guess)
    }
}

/// What each rule does at an average position of `cuboid`, or `None` where a sample is too much work.
pub fn loads(instance: &Instance, cuboid: &Cuboid<i64>, budget: &Budget) -> Option<Vec<Load>> {
    Some(Sampler::new(instance, budget).sample(cuboid)?.loads)
}

fn guess(instance: &Instance, sampler: &mut Sampler, starts: &Cuboid<i64>) -> Option<Guess> {
    let mut positions = widened(instance, starts, &sampler.sample(starts)?);
    let most_volume = (MOST_GROWTH * positions.volume()).max(MODEST_VOLUME);
    let mut moves = Vec::new();
    let last_sample = loop {
        let mut sample = sampler.sample(&positions)?;
        let wider = widened(instance, &positions, &sample);
        moves.append(&mut sample.moves);
        if wider == positions {
            break sample;
        }
        let rises = wider.iter().zip(positions.iter()).any(|(wider, side)| wider.high > side.high);
        if rises && wider.volume() > most_volume {
            positions = holding_all_tokens(starts, &wider)?;
            break sampler.sample(&positions)?;
        }
        positions = wider;
    };
    moves.extend(last_sample.moves);
    let order = Order::find(moves, positions.len(), &[])?;
    Some(Guess { positions, order, loads: last_sample.loads })
}

/// Where tokens move between heaps, no box holds all play from its own corners. One in which each heap has room for all
/// the tokens may still hold the play from `starts`.
fn holding_all_tokens(starts: &Cuboid<i64>, grown: &Cuboid<i64>) -> Option<Cuboid<i64>> {
    let tokens = starts.iter().fold(0i64, |total, side| total.saturating_add(side.high));
    let side = |(start, grown): (&Interval<i64>, &Interval<i64>)| Interval {
        low: grown.low,
        high: if grown.high > start.high { tokens.min(grown.high) } else { start.high },
    };
    (starts.len() > 1).then(|| starts.iter().zip(grown.iter()).map(side).collect())
}

/// The box, widened towards the targets outside it.
fn widened(instance: &Instance, cuboid: &Cuboid<i64>, sample: &Sample) -> Cuboid<i64> {
    let bounds = instance.bounds();
    (0..cuboid.len()).map(|axis| widened_side(cuboid[axis], &bounds[axis], axis, &sample.moves)).collect()
}

/// Down to the least legal value, and up at least twofold.
fn widened_side(side: Interval<i64>, bounds: &Bounds, axis: usize, moves: &[SampleMove]) -> Interval<i64> {
    let legal = Interval::words(clamped(&bounds.low), bounds.high.as_ref().map_or(LIMIT, clamped).min(LIMIT - 1));
    if legal.count() <= FEW_VALUES {
        return legal;
    }
    let falls = moves.iter().any(|made| made.to[axis] < made.from[axis]);
    let greatest = moves.iter().map(|made| made.to[axis]).max().unwrap_or(side.high);
    let high = if greatest > side.high { greatest.max(side.high + side.count()) } else { side.high };
    Interval { low: if falls { legal.low } else { side.low }, high: high.min(legal.high) }
}

impl Moves for Vec<SampleMove> {
    fn never_raise(&self, measure: Measure) -> bool {
        self.iter().all(|SampleMove { from, to }| match measure {
            Measure::Up(axis) => to[axis] <= from[axis],
            Measure::Down(axis) => to[axis] >= from[axis],
            Measure::Total => false,
        })
    }

    fn keep_level(&mut self, measure: Measure) {
        self.retain(|SampleMove { from, to }| measure.axis().is_none_or(|axis| to[axis] == from[axis]));
    }

    fn is_empty(&self) -> bool {
        Vec::is_empty(self)
    }
}
