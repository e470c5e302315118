//! Products, complements and projections.

use std::collections::BTreeSet;

use whowins_budget::Budget;

use crate::dfa::NONE;
use crate::{Dfa, Error, Track};

impl Dfa {
    /// Applies `change` to every output.
    pub fn map(&self, mut change: impl FnMut(u32) -> u32, budget: &Budget) -> Result<Dfa, Error> {
        let step = |layer, node: &u32, digit| Ok(self.edge(layer, *node, digit));
        Dfa::explore(self.numeration, &self.tracks, 0u32, step, |&state| change(self.outputs()[state as usize]), budget)
    }

    /// The set of tuples whose output passes `test`.
    pub fn select(&self, test: impl Fn(u32) -> bool, budget: &Budget) -> Result<Dfa, Error> {
        self.map(|output| test(output).into(), budget)
    }

    /// The complement.
    pub fn complement(&self, budget: &Budget) -> Result<Dfa, Error> {
        self.select(|output| output == 0, budget)
    }

    /// Runs both side by side, over the tracks of either, and joins their outputs.
    pub fn zip(&self, other: &Dfa, join: impl FnMut(u32, u32) -> u32, budget: &Budget) -> Result<Dfa, Error> {
        self.product(other, NONE, join, budget)
    }

    /// The intersection.
    pub fn and(&self, other: &Dfa, budget: &Budget) -> Result<Dfa, Error> {
        self.product(other, 0, |a, b| u32::from(a != 0 && b != 0), budget)
    }

    /// The union.
    pub fn or(&self, other: &Dfa, budget: &Budget) -> Result<Dfa, Error> {
        self.product(other, 1, |a, b| u32::from(a != 0 || b != 0), budget)
    }

    /// The same automaton, also reading and ignoring `tracks`.
    pub fn over(&self, tracks: &[Track], budget: &Budget) -> Result<Dfa, Error> {
        if tracks.iter().all(|track| self.tracks.contains(track)) {
            return Ok(self.clone());
        }
        let idle = Dfa::explore(self.numeration, tracks, 0u32, |_, _, _| Ok(0), |_| 0, budget)?;
        self.zip(&idle, |output, _| output, budget)
    }

    /// Once either side has settled on `absorbing`, so has the product; `NONE` absorbs nothing.
    fn product(
        &self,
        other: &Dfa,
        absorbing: u32,
        mut join: impl FnMut(u32, u32) -> u32,
        budget: &Budget,
    ) -> Result<Dfa, Error> {
        if self.numeration != other.numeration {
            return Err(Error::Numeration);
        }
        let tracks = Vec::from_iter(BTreeSet::from_iter(self.tracks.iter().chain(&other.tracks).copied()));
        let own_layers =
            |dfa: &Dfa| tracks.iter().map(|track| dfa.tracks.binary_search(track).ok()).collect::<Vec<_>>();
        let left = own_layers(self);
        let right = own_layers(other);
        let advance = |dfa: &Dfa, layer: Option<usize>, node: u32, digit: u8| {
            let Some(layer) = layer else { return Some(node) };
            let next = dfa.edge(layer, node, digit);
            (absorbing == NONE
                || dfa.graph.settled[if layer + 1 == dfa.tracks.len() { 0 } else { layer + 1 }][next as usize]
                    != absorbing)
                .then_some(next)
        };
        let step = |layer: usize, &(a, b): &(u32, u32), digit| {
            let both = || Some((advance(self, left[layer], a, digit)?, advance(other, right[layer], b, digit)?));
            Ok(if a == NONE { None } else { both() }.unwrap_or((NONE, NONE)))
        };
        let output = |&(a, b): &(u32, u32)| {
            if a == NONE { absorbing } else { join(self.outputs()[a as usize], other.outputs()[b as usize]) }
        };
        Dfa::explore(self.numeration, &tracks, (0, 0), step, output, budget)
    }

    /// The tuples on the other tracks that some values of `hidden` extend to a member.
    pub fn project(&self, hidden: &[Track], budget: &Budget) -> Result<Dfa, Error> {
        let count = self.tracks.len();
        let shown: Vec<usize> = (0..count).filter(|&layer| !hidden.contains(&self.tracks[layer])).collect();
        let Some(&first) = shown.first() else { return Ok(Dfa::constant(self.numeration, (!self.is_empty()).into())) };
        let mut subsets =
            Subsets { dfa: self, stamps: vec![0; self.graph.settled.iter().map(Vec::len).max().unwrap_or(0)], now: 0 };
        // A hidden number may be longer than all the shown ones, so start from wherever leading zeros lead.
        let mut start = vec![0];
        loop {
            budget.spend(start.len() as u64 * count as u64)?;
            let mut grown = (0..count)
                .fold(start.clone(), |nodes, layer| subsets.read(layer, &nodes, shown.contains(&layer).then_some(0)));
            grown.retain(|node| !start.contains(node));
            if grown.is_empty() {
                break;
            }
            start.extend(grown);
        }
        start.sort_unstable();
        let step = |index: usize, nodes: &Vec<u32>, digit| {
            let layer = shown[index];
            let end = shown.get(index + 1).copied().unwrap_or(count);
            let mut nodes =
                subsets.read(if index == 0 { 0 } else { layer }, nodes, (index > 0 || first == 0).then_some(digit));
            for later in if index == 0 { 1 } else { layer + 1 }..end {
                nodes = subsets.read(later, &nodes, (later == layer).then_some(digit));
            }
            nodes.sort_unstable();
            Ok(nodes)
        };
        let tracks: Vec<Track> = shown.iter().map(|&layer| self.tracks[layer]).collect();
        let output = |states: &Vec<u32>| states.iter().any(|&state| self.outputs()[state as usize] != 0).into();
        Dfa::explore(self.numeration, &tracks, start, step, output, budget)
    }
}

/// The subset construction's step.
struct Subsets<'a> {
    dfa: &'a Dfa,
    /// A node is in the set being built when its stamp is `now`.
    stamps: Vec<u64>,
    now: u64,
}

impl Subsets<'_> {
    /// The nodes after `digit`, or after any digit. Those that never accept are dropped, and one that always does
    /// stands for the whole set.
    fn read(&mut self, layer: usize, nodes: &[u32], digit: Option<u8>) -> Vec<u32> {
        let graph = &self.dfa.graph;
        let radix = self.dfa.numeration.radix();
        let settled = &graph.settled[(layer + 1) % graph.layers.len()];
        let digits = digit.map_or(0..radix, |digit| usize::from(digit)..usize::from(digit) + 1);
        let mut reached = Vec::with_capacity(nodes.len());
        self.now += 1;
        for &node in nodes {
            for &next in &graph.layers[layer][node as usize * radix..][digits.clone()] {
                if next == NONE || std::mem::replace(&mut self.stamps[next as usize], self.now) == self.now {
                    continue;
                }
                match settled[next as usize] {
                    0 => {}
                    NONE => reached.push(next),
                    _ => return vec![next],
                }
            }
        }
        reached
    }
}
