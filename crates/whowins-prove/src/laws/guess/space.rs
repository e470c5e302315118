//! Drawing members of a family, and positions in them.

use std::collections::BTreeSet;

use fastrand::Rng;
use whowins_budget::{Budget, Stop};
use whowins_fit::unless_faulty;
use whowins_rules::{Bounds, CmpOp, Cond, Family, Instance, Int, Node, Num};

use crate::synthesis::{Frame, never_moves};

/// How often values are drawn for the params before the premises are taken for too narrow.
const TRIES: usize = 120;
/// No sample goes further on any axis.
pub(super) const LARGEST_SIDE: i64 = 40_000;

/// One member of a family.
#[derive(Clone)]
pub(super) struct Member {
    /// The values of the free params.
    pub params: Vec<i64>,
    pub instance: Instance,
}

/// The members of a family that keep some premises.
#[derive(Clone)]
pub(super) struct Space {
    pub family: Family,
    pub given: Vec<Cond>,
    /// The sizes of the numbers in the rules, ascending. Play may change at any of them.
    pub constants: Vec<i64>,
    /// Whether each coordinate stays as it is in all play.
    pub fixed: Vec<bool>,
    /// The params and fixed coordinates that say where play ends.
    pub bounds: Vec<Num>,
}

/// The sizes up to which params are drawn, one of them at random. Play shows its pattern where the bounds are large
/// beside the others.
#[derive(Clone, Copy)]
pub(super) struct Scales {
    pub bounds: [i64; 4],
    pub others: [i64; 4],
}

impl Scales {
    pub fn all(sizes: [i64; 4]) -> Scales {
        Scales { bounds: sizes, others: sizes }
    }
}

pub(super) fn ints(words: &[i64]) -> Vec<Int> {
    words.iter().map(|&word| word.into()).collect()
}

fn sizes_in<'a>(nodes: impl Iterator<Item = Node<'a>>) -> Vec<i64> {
    let size = |value: &Int| value.abs().to_i64().unwrap_or(i64::MAX);
    Vec::from_iter(nodes.flat_map(Node::constants).map(size).collect::<BTreeSet<i64>>())
}

impl Space {
    /// A param that `given` lets be negative is taken to be positive, as it counts something.
    pub fn new(family: &Family, given: &[Cond], budget: &Budget) -> Result<Space, Stop> {
        let rules = family.rules();
        let mut space = Space {
            family: family.clone(),
            given: given.to_vec(),
            constants: sizes_in(rules.nodes().chain(rules.start.iter().flat_map(|part| part.nodes()))),
            fixed: (0..family.width()).map(|index| never_moves(family, index)).collect(),
            bounds: Frame::of(family).bounds,
        };
        for (place, &index) in family.free().iter().enumerate() {
            if space.params(Scales::all([4; 4]), Some((place, -1)), &mut Rng::with_seed(0), budget)?.is_some() {
                space.given.push(Num::Param(index).compare(CmpOp::Ge, 1));
            }
        }
        Ok(space)
    }

    /// Whether samples may get past every number in the rules, as they must for a conjecture.
    pub fn is_within_reach(&self) -> bool {
        self.constants.last().is_none_or(|&largest| largest <= LARGEST_SIDE / 2)
    }

    fn keeps_premises(&self, params: &[i64]) -> bool {
        let value = |leaf: &Num| {
            let place = self.family.free().iter().position(|&index| *leaf == Num::Param(index))?;
            Some(params[place].into())
        };
        self.given.iter().all(|premise| premise.substitute(&value) == Cond::Const(true))
    }

    /// A number up to about `scale`. It is often tied to one of `others` or to the rules, as special cases are.
    fn number(&self, scale: i64, others: &[i64], rng: &mut Rng) -> i64 {
        let constant = rng.choice(&self.constants).copied().filter(|&constant| constant <= scale);
        match (rng.u8(..16), rng.choice(others), constant) {
            (0..2, Some(&other), _) => other,
            (2, Some(&other), _) => other + rng.i64(-2..=2),
            (3, Some(&other), _) if other <= scale => other * rng.i64(2..=3) + rng.i64(-1..=1),
            (4, _, Some(constant)) => constant + rng.i64(-1..=1),
            (5..11, ..) => rng.i64(scale / 2..=scale),
            _ => rng.i64(0..=scale),
        }
    }

    /// A value for `name`, which is a param or a fixed coordinate.
    pub fn constant(&self, name: &Num, scales: Scales, others: &[i64], rng: &mut Rng) -> i64 {
        let sizes = if self.bounds.contains(name) { scales.bounds } else { scales.others };
        self.number(sizes[rng.usize(..sizes.len())], others, rng).max(0)
    }

    /// Values of the params that keep the premises. One of them may be `forced`, by its place.
    pub fn params(
        &self,
        scales: Scales,
        forced: Option<(usize, i64)>,
        rng: &mut Rng,
        budget: &Budget,
    ) -> Result<Option<Vec<i64>>, Stop> {
        let mut floors = sizes_in(self.given.iter().map(Node::Cond));
        for attempt in 0..TRIES {
            budget.spend(20 * (1 + self.given.len() + self.family.free().len()) as u64)?;
            // Where small values fail, the premises may ask for more: the least of their numbers are tried first.
            floors.retain(|&floor| floor < 1 << 40);
            let floors = &floors[..floors.len().min(attempt / 20)];
            let mut params = Vec::new();
            for (place, &index) in self.family.free().iter().enumerate() {
                let floor = rng.choice(floors).copied().unwrap_or(0);
                let drawn = floor + self.constant(&Num::Param(index), scales, &params, rng);
                params.push(forced.filter(|&(own, _)| own == place).map_or(drawn, |(_, value)| value));
            }
            if self.keeps_premises(&params) {
                return Ok(Some(params));
            }
        }
        Ok(None)
    }

    /// `None` where the params make the rules an error.
    pub fn member(&self, params: Vec<i64>, budget: &Budget) -> Result<Option<Member>, Stop> {
        budget.spend(1000)?;
        let instance = unless_faulty(self.family.instance(&ints(&params), budget))?;
        Ok(instance.filter(Instance::plays_on_numbers).map(|instance| Member { params, instance }))
    }

    /// About `count` points of `region`: all of them, or whole lines, on which even rare values turn up.
    pub fn points(&self, region: &Region, count: usize, rng: &mut Rng) -> Vec<Vec<i64>> {
        let Region(axes) = region;
        let line = |through: &Vec<i64>, axis: usize| {
            let through = through.clone();
            (axes[axis].0..=axes[axis].1).map(move |value| {
                let mut point = through.clone();
                point[axis] = value;
                point
            })
        };
        let long: Vec<usize> = (0..axes.len()).filter(|&axis| axes[axis].1 - axes[axis].0 > 1).collect();
        let volume = axes.iter().fold(1_i64, |volume, (low, high)| volume.saturating_mul(high - low + 1));
        let mut points = Vec::new();
        if volume <= count as i64 || long.len() == 1 && volume <= 8 * (axes[long[0]].1 - axes[long[0]].0 + 1) {
            points.push(axes.iter().map(|&(low, _)| low).collect());
            for axis in 0..axes.len() {
                points = points.iter().flat_map(|through| line(through, axis)).collect();
            }
        }
        while (points.len() as i64) < volume.min(count as i64) {
            let through = self.point(region, rng);
            points.extend(line(&through, rng.choice(&long).copied().unwrap_or(0)));
        }
        points.sort_by_key(|point| point.iter().sum::<i64>());
        points
    }

    /// A point of `region`, often near its ends.
    pub fn point(&self, Region(axes): &Region, rng: &mut Rng) -> Vec<i64> {
        let shrinking = [1, 1, 2, 4][rng.usize(..4)];
        let mut point = Vec::new();
        for &(low, high) in axes {
            let value = match rng.u8(..16) {
                _ if high - low <= 1 => rng.i64(low..=high),
                0 => low + rng.i64(0..=1),
                1 => high - rng.i64(0..=1),
                _ => self.number(low + (high - low) / shrinking, &point, rng),
            };
            point.push(if (low..=high).contains(&value) { value } else { rng.i64(low..=high) });
        }
        point
    }
}

/// The least and the greatest value on each axis. None is empty.
pub(super) struct Region(pub Vec<(i64, i64)>);

impl Region {
    /// The first `side` values within each of `bounds`; `None` where one has none in machine words.
    pub fn within(bounds: &[Bounds], side: i64) -> Option<Region> {
        let axis = |bounds: &Bounds| {
            let low = bounds.low.to_i64().filter(|&low| low < 1 << 60)?;
            let high = bounds.high.iter().cloned().chain([(low + side).into()]).min()?.to_i64()?;
            (low <= high).then_some((low, high))
        };
        bounds.iter().map(axis).collect::<Option<_>>().map(Region)
    }
}
