//! The members of an automatic set within a box, taken all at once: paths that meet in a node go on as one.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use whowins_budget::{Budget, Reservation, Stop};
use whowins_logic::{Dfa, Numeration};
use whowins_rules::Int;

/// The members of a set whose first tracks lie in given ranges. Any further track must be a function of those.
pub(super) struct Members<'a> {
    set: &'a Dfa,
    /// For each of the first tracks, the digits of its least and its greatest number, from the lowest place up.
    ends: Vec<[Vec<u8>; 2]>,
    /// By place. No member has more digits.
    weights: Vec<Int>,
    budget: &'a Budget,
    _room: Reservation,
}

/// Where the digits so far have led.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Spot {
    node: u32,
    /// A bit for each track whose digits are still those of its least number; and the same for its greatest.
    tight: [u64; 2],
}

/// The weights of the lowest `places`.
fn weights(numeration: Numeration, places: usize) -> Vec<Int> {
    numeration.weights().take(places).map(Int::from).collect()
}

/// By how many digits the tracks from `bounded` on can be longer than those before them. A longer lead would pass some
/// state twice, and could be pumped to give them a second value.
fn longest_lead(set: &Dfa, bounded: usize) -> usize {
    let mut seen = BTreeSet::from([0]);
    let mut nodes = seen.clone();
    while !nodes.is_empty() {
        for layer in 0..set.tracks().len() {
            let digits = if layer < bounded { 1 } else { set.numeration().radix() };
            let onward = |node| (0..digits).filter_map(move |digit| set.step(layer, node, digit as u8));
            nodes = nodes.into_iter().flat_map(onward).collect();
        }
        nodes.retain(|&state| seen.insert(state));
    }
    seen.len() - 1
}

impl<'a> Members<'a> {
    pub fn new(set: &'a Dfa, ranges: &[(Int, Int)], budget: &'a Budget) -> Result<Members<'a>, Stop> {
        let numeration = set.numeration();
        let digits = |end: &Int| {
            Ok::<_, Stop>(Vec::from_iter(numeration.digits(end.to_big().magnitude(), budget)?.into_iter().rev()))
        };
        let mut ends = Vec::new();
        for (low, high) in ranges {
            ends.push([digits(low)?, digits(high)?]);
        }
        let places = ends.iter().map(|[_, high]| high.len()).max().unwrap_or(0) + longest_lead(set, ranges.len());
        let bytes = places as u64 * (64 + places as u64 * u64::from(numeration.radix().ilog2() + 1) / 16);
        let room = budget.reserve(bytes)?;
        budget.spend(bytes / 8)?;
        Ok(Members { set, ends, weights: weights(numeration, places), budget, _room: room })
    }

    /// Where `digit` leads from `spot`, unless it leaves the box or no member lies that way.
    fn after(&self, spot: Spot, place: usize, layer: usize, digit: u8) -> Option<Spot> {
        let mut tight = spot.tight;
        for (side, end) in self.ends.get(layer).into_iter().flatten().enumerate() {
            let bound = end.get(place).copied().unwrap_or(0);
            let is_beyond = if side == 0 { digit < bound } else { digit > bound };
            if is_beyond && tight[side] >> layer & 1 == 1 {
                return None;
            }
            tight[side] &= !(u64::from(digit != bound) << layer);
        }
        Some(Spot { node: self.set.step(layer, spot.node, digit)?, tight })
    }

    /// Carries some numbers along every path. `add` raises a layer's track by an amount, and `join` merges two paths.
    fn fold(
        &self,
        start: Vec<Int>,
        add: impl Fn(&mut [Int], usize, &Int),
        join: impl Fn(&mut Vec<Int>, Vec<Int>),
    ) -> Result<Option<Vec<Int>>, Stop> {
        let mut meter = self.budget.meter();
        // No number is below 0, so that end needs no watching.
        let watched = |side: usize| {
            let is_watched = |&layer: &usize| side == 1 || !self.ends[layer][0].is_empty();
            (0..self.ends.len()).filter(is_watched).fold(0, |bits, layer| bits | 1 << layer)
        };
        let mut paths = FxHashMap::from_iter([(Spot { node: 0, tight: [0, 1].map(watched) }, start)]);
        let mut _held = self.budget.reservation();
        let radix = self.set.numeration().radix();
        for (place, weight) in self.weights.iter().enumerate().rev() {
            let amounts = Vec::from_iter((0..radix).map(|digit| weight * &digit.into()));
            for layer in 0..self.set.tracks().len() {
                let bytes: u64 = paths.values().flatten().map(|number| 96 + number.heap_bytes()).sum();
                let room = self.budget.reserve(bytes * radix as u64)?;
                let mut onward = FxHashMap::default();
                for (spot, carried) in paths {
                    for (digit, amount) in amounts.iter().enumerate() {
                        meter.tick(2)?;
                        let Some(next) = self.after(spot, place, layer, digit as u8) else { continue };
                        meter.tick(carried.iter().map(|number| 10 + number.cost()).sum())?;
                        let mut carried = carried.clone();
                        add(&mut carried, layer, amount);
                        match onward.entry(next) {
                            Entry::Occupied(mut met) => join(met.get_mut(), carried),
                            Entry::Vacant(free) => drop(free.insert(carried)),
                        }
                    }
                }
                (paths, _held) = (onward, room);
            }
        }
        let members = paths.into_iter().filter(|(spot, _)| self.set.outputs()[spot.node as usize] != 0);
        Ok(members.map(|(_, carried)| carried).reduce(|mut all, more| {
            join(&mut all, more);
            all
        }))
    }

    /// The sum, over the members, of the product of the numbers in these layers. Without any, it is how many there are.
    pub fn total(&self, factors: &[usize]) -> Result<Int, Stop> {
        // For each subset of the factors, the sum of its product over the paths so far.
        let mut start = vec![Int::ZERO; 1 << factors.len()];
        start[0] = Int::ONE;
        let add = |sums: &mut [Int], layer: usize, amount: &Int| {
            for factor in (0..factors.len()).filter(|&factor| factors[factor] == layer && !amount.is_zero()) {
                for subset in (0..sums.len()).filter(|subset| subset >> factor & 1 == 1) {
                    sums[subset] = &sums[subset] + &(amount * &sums[subset ^ 1 << factor]);
                }
            }
        };
        let join = |sums: &mut Vec<Int>, more: Vec<Int>| {
            sums.iter_mut().zip(more).for_each(|(sum, more)| *sum = &*sum + &more);
        };
        Ok(self.fold(start, add, join)?.and_then(|mut sums| sums.pop()).unwrap_or_default())
    }

    /// The first tracks of the member that a table would list first.
    pub fn first(&self) -> Result<Option<Vec<Int>>, Stop> {
        let add = |tuple: &mut [Int], layer: usize, amount: &Int| {
            tuple.get_mut(layer).into_iter().for_each(|number| *number = &*number + amount);
        };
        self.fold(vec![Int::ZERO; self.ends.len()], add, |least, other| *least = other.min(std::mem::take(least)))
    }

    /// The greatest number in one layer.
    pub fn greatest(&self, of: usize) -> Result<Option<Int>, Stop> {
        let add = |number: &mut [Int], layer: usize, amount: &Int| {
            if layer == of {
                number[0] = &number[0] + amount;
            }
        };
        let greatest = self.fold(vec![Int::ZERO], add, |most, other| *most = other.max(std::mem::take(most)))?;
        Ok(greatest.and_then(|mut number| number.pop()))
    }
}
