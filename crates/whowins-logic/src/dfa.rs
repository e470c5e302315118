//! Automata over several tracks.
//!
//! A column of digits is read one track at a time, through one layer of nodes for each track. A table over whole
//! columns would grow as radix^tracks; layers share what columns have in common.

use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::sync::Arc;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use whowins_budget::{Budget, Stop};

use crate::minimise::minimise;
use crate::{Error, Numeration, Track};

/// The edge for a digit that the numeration forbids here.
pub(crate) const NONE: u32 = u32::MAX;

/// A minimal automaton that gives each tuple of natural numbers an output; as a set, it holds those whose output is
/// not 0. Cloning is cheap.
///
/// Two invariants hold for every one. Leading columns of zeros change nothing. And a word that the numeration
/// forbids has no path at all, so no complement or union can let one in.
#[derive(Clone, Debug)]
pub struct Dfa {
    pub(crate) numeration: Numeration,
    /// Ascending.
    pub(crate) tracks: Vec<Track>,
    pub(crate) graph: Arc<Graph>,
}

#[derive(Debug)]
pub(crate) struct Graph {
    /// `layers[i][node * radix + digit]` is a node of the next layer. Those of layer 0 are the states; 0 starts.
    pub layers: Vec<Vec<u32>>,
    /// By state.
    pub outputs: Vec<u32>,
    /// By layer and node: the output of every path from it, or `NONE` where they differ.
    pub settled: Vec<Vec<u32>>,
}

/// A node while an automaton is built.
pub(crate) trait Key: Clone + Eq + Hash {
    /// Its words on the heap, which also measure the work of one step from it.
    fn weight(&self) -> u64 {
        0
    }
}

impl Key for u32 {}
impl<A: Clone + Eq + Hash, B: Clone + Eq + Hash> Key for (A, B) {}
impl<T: Clone + Eq + Hash> Key for Vec<T> {
    fn weight(&self) -> u64 {
        self.len() as u64 + 8
    }
}

impl Dfa {
    /// The automaton with no tracks and this output.
    pub fn constant(numeration: Numeration, output: u32) -> Dfa {
        Dfa {
            numeration,
            tracks: Vec::new(),
            graph: Arc::new(Graph { layers: Vec::new(), outputs: vec![output], settled: Vec::new() }),
        }
    }

    /// Builds the nodes that `step(layer, node, digit)` reaches from `start`, and minimises.
    /// The caller sees to it that leading zeros change nothing.
    pub(crate) fn explore<K: Key>(
        numeration: Numeration,
        tracks: &[Track],
        start: K,
        mut step: impl FnMut(usize, &K, u8) -> Result<K, Error>,
        mut output: impl FnMut(&K) -> u32,
        budget: &Budget,
    ) -> Result<Dfa, Error> {
        let count = tracks.len();
        let radix = numeration.radix();

        if count == 0 {
            return Ok(Dfa::constant(numeration, output(&start)));
        }
        if count > 64 || (count > 32 && numeration.phases() > 1) {
            return Err(Error::TooLarge);
        }
        let mut meter = budget.meter();
        let mut room = budget.reservation();
        // Each node also knows the phase of every track, in two bits.
        let mut waiting: Vec<Vec<(K, u64)>> = vec![Vec::new(); count];
        let mut known: Vec<FxHashMap<(K, u64), u32>> = vec![FxHashMap::default(); count];
        let mut layers = vec![Vec::new(); count];
        let mut outputs = Vec::new();
        let mut unpaid = 0;
        known[0].insert((start.clone(), 0), 0);
        waiting[0].push((start, 0));
        let mut layer = 0;
        while !waiting[layer].is_empty() {
            let next = (layer + 1) % count;
            let place = 2 * layer % 64;
            for (key, phases) in std::mem::take(&mut waiting[layer]) {
                meter.tick(radix as u64 * (2 + key.weight() / 2))?;
                unpaid += 4 * size_of::<(K, u64)>() as u64 + 12 * radix as u64 + 8 * key.weight() + 16;
                if unpaid > 1 << 16 {
                    room.grow(std::mem::take(&mut unpaid))?;
                }
                if layer == 0 {
                    outputs.push(output(&key));
                }
                for digit in (0..radix).map(|digit| digit as u8) {
                    let Some(phase) = numeration.phase_after((phases >> place & 3) as usize, digit) else {
                        layers[layer].push(NONE);
                        continue;
                    };
                    let phases = phases & !(3 << place) | (phase as u64) << place;
                    let fresh = u32::try_from(known[next].len() + 2).map_err(|_| Stop::Memory)? - 2;
                    layers[layer].push(match known[next].entry((step(layer, &key, digit)?, phases)) {
                        Entry::Occupied(entry) => *entry.get(),
                        Entry::Vacant(entry) => {
                            waiting[next].push(entry.key().clone());
                            *entry.insert(fresh)
                        }
                    });
                }
            }
            layer = next;
        }
        drop(known);
        Ok(Dfa { numeration, tracks: tracks.to_vec(), graph: Arc::new(minimise(layers, outputs, radix, &mut meter)?) })
    }

    /// The automaton that runs `step(layer, state, digit)` from `start` over ascending `tracks`, once leading columns
    /// of zeros are skipped. Skipping them here makes any guessed machine safe to reason about.
    pub fn from_machine<S: Clone + Eq + Hash>(
        numeration: Numeration,
        tracks: &[Track],
        start: S,
        mut step: impl FnMut(usize, &S, u8) -> S,
        mut output: impl FnMut(&S) -> u32,
        budget: &Budget,
    ) -> Result<Dfa, Error> {
        debug_assert!(tracks.is_sorted_by(|a, b| a < b));
        let skipping = |layer: usize, (begun, state): &(bool, S), digit: u8| {
            let begun = *begun || digit != 0;
            Ok((begun, if begun || layer + 1 < tracks.len() { step(layer, state, digit) } else { start.clone() }))
        };
        Dfa::explore(numeration, tracks, (false, start.clone()), skipping, |key| output(&key.1), budget)
    }

    /// How it writes numbers.
    #[inline]
    pub fn numeration(&self) -> Numeration {
        self.numeration
    }

    /// The tracks that it reads, ascending.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// The output of each state. State 0 starts.
    #[inline]
    pub fn outputs(&self) -> &[u32] {
        &self.graph.outputs
    }

    /// The nodes in all its layers.
    pub fn size(&self) -> usize {
        self.graph.settled.iter().map(Vec::len).sum()
    }

    /// Whether it holds no tuple.
    pub fn is_empty(&self) -> bool {
        self.outputs().iter().all(|&output| output == 0)
    }

    #[inline]
    pub(crate) fn edge(&self, layer: usize, node: u32, digit: u8) -> u32 {
        self.graph.layers[layer][node as usize * self.numeration.radix() + usize::from(digit)]
    }

    /// The state after a column with one digit for each track, unless the numeration forbids it there.
    pub fn next(&self, state: u32, column: impl IntoIterator<Item = u8>) -> Option<u32> {
        column
            .into_iter()
            .enumerate()
            .try_fold(state, |node, (layer, digit)| Some(self.edge(layer, node, digit)).filter(|&next| next != NONE))
    }

    /// The output for numbers given by their digits, one list for each track.
    pub fn run(&self, digits: &[Vec<u8>]) -> u32 {
        let length = digits.iter().map(Vec::len).max().unwrap_or(0);
        let column =
            |left: usize| digits.iter().map(move |number| number.len().checked_sub(left).map_or(0, |at| number[at]));
        (1..=length)
            .rev()
            .try_fold(0, |state, left| self.next(state, column(left)))
            .map_or(0, |state| self.outputs()[state as usize])
    }

    /// The output for one number on each track.
    pub fn output(&self, values: &[BigUint], budget: &Budget) -> Result<u32, Stop> {
        Ok(self.run(&values.iter().map(|value| self.numeration.digits(value, budget)).collect::<Result<Vec<_>, _>>()?))
    }

    /// The same automaton on other tracks.
    ///
    /// # Panics
    /// Unless there are as many, ascending.
    #[must_use]
    pub fn on(&self, tracks: &[Track]) -> Dfa {
        assert!(tracks.len() == self.tracks.len() && tracks.is_sorted_by(|a, b| a < b), "tracks must keep their order");
        Dfa { tracks: tracks.to_vec(), ..self.clone() }
    }
}
