//! Retrograde analysis, for loops and for the near part of a graph without bound.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;
use whowins_budget::{Budget, Reservation};
use whowins_rules::{Error, Outcome};

use super::graph::{Graph, endless};
use super::store::{Id, Node, State};

/// Some expanded nodes and their children, numbered in the order met.
struct Region {
    ids: Vec<Id>,
    places: FxHashMap<Id, u32>,
    /// Child, then parent.
    edges: Vec<(u32, u32)>,
    /// Plies, place and whether it is won, for results that need no analysis.
    seeds: Vec<Reverse<(u32, u32, bool)>>,
    room: Reservation,
}

impl Region {
    fn new(budget: &Budget) -> Region {
        Region {
            ids: Vec::new(),
            places: FxHashMap::default(),
            edges: Vec::new(),
            seeds: Vec::new(),
            room: budget.reservation(),
        }
    }

    fn place(&mut self, id: Id) -> Result<u32, Error> {
        if let Some(&place) = self.places.get(&id) {
            return Ok(place);
        }
        // For its hash slot, and its share of `analyse`.
        self.room.grow(64)?;
        self.room.push(&mut self.ids, id)?;
        self.places.insert(id, self.ids.len() as u32 - 1);
        Ok(self.ids.len() as u32 - 1)
    }

    /// The wins and losses that follow from the seeds, in order of plies.
    fn analyse(&mut self, budget: &Budget) -> Result<Vec<Option<(Outcome, u32)>>, Error> {
        self.edges.sort_unstable();
        let mut undecided = vec![0u32; self.ids.len()];
        self.edges.iter().for_each(|&(_, parent)| undecided[parent as usize] += 1);
        let mut results = vec![None; self.ids.len()];
        let mut queue = BinaryHeap::from(self.seeds.clone());
        let mut meter = budget.meter();
        while let Some(Reverse((plies, place, won))) = queue.pop() {
            results[place as usize] = Some((if won { Outcome::Win } else { Outcome::Lose }, plies));
            let first = self.edges.partition_point(|edge| edge.0 < place);
            for &(_, parent) in self.edges[first..].iter().take_while(|edge| edge.0 == place) {
                meter.tick(1)?;
                let left = &mut undecided[parent as usize];
                if *left == 1 || (*left > 0 && !won) {
                    queue.push(Reverse((plies + 1, parent, !won)));
                }
                *left = if won { left.saturating_sub(1) } else { 0 };
            }
        }
        Ok(results)
    }
}

impl Graph {
    /// Adds the moves or the result of the node at `place`. It is `false` for a node that needs a sum's value.
    fn add(&mut self, region: &mut Region, place: u32, budget: &Budget) -> Result<bool, Error> {
        let id = region.ids[place as usize];
        let node = self.store.nodes[id as usize];
        let (over, plies) = if node.state == State::Solved {
            (Some(node.outcome), node.plies.unwrap_or(0))
        } else {
            self.expand(id, budget)?;
            for &child in &self.moves.targets {
                let edge = (region.place(child)?, place);
                region.room.push(&mut region.edges, edge)?;
            }
            (self.moves.over, 0)
        };
        if let Some(outcome @ (Outcome::Win | Outcome::Lose)) = over {
            region.room.push(&mut region.seeds, Reverse((plies, place, outcome == Outcome::Win)))?;
        }
        Ok(if node.state == State::Solved { !node.splits } else { self.moves.parts.is_empty() })
    }

    /// Solves the nodes that reach a loop. All their other children are solved.
    pub(super) fn settle_loops(&mut self, looping: &[Id], budget: &Budget) -> Result<(), Error> {
        let mut region = Region::new(budget);
        for &id in looping {
            region.place(id)?;
        }
        let mut place = 0;
        while place < region.ids.len() {
            if !self.add(&mut region, place as u32, budget)? {
                return Err(endless(self.evaluator.instance(), self.store.key(looping[0])));
            }
            place += 1;
        }
        for (&id, result) in looping.iter().zip(region.analyse(budget)?) {
            let (outcome, plies) = result.map_or((Outcome::Draw, None), |(outcome, plies)| (outcome, Some(plies)));
            self.store.nodes[id as usize] = Node { state: State::Solved, outcome, plies, ..Node::NEW };
        }
        Ok(())
    }

    /// Widens a breadth-first search until it decides `root`, whatever lies beyond. It is `None` where the graph turns
    /// out to be finite, or splits.
    pub(super) fn settle_nearby(&mut self, root: Id, budget: &Budget) -> Result<Option<Node>, Error> {
        let mut region = Region::new(budget);
        region.place(root)?;
        let mut place = 0;
        let mut depth = 0;
        let mut layer_end = 1;
        let mut next_look = 16;
        while place < region.ids.len() {
            if !self.add(&mut region, place as u32, budget)? {
                return Ok(None);
            }
            place += 1;
            if place == layer_end {
                depth += 1;
                layer_end = region.ids.len();
            }
            if place == next_look {
                next_look *= 4;
                // Where all play may yet end, the full search also gives the Grundy value.
                let early =
                    place < 1 << 18 && self.store.key(region.ids[place - 1]).iter().all(|value| value.bits() < 2048);
                if !early && let Some((outcome, plies)) = region.analyse(budget)?[0] {
                    // A shorter win would lie within the layers that are complete.
                    return Ok(Some(Node {
                        state: State::Solved,
                        outcome,
                        plies: (plies <= depth).then_some(plies),
                        ..Node::NEW
                    }));
                }
            }
        }
        Ok(None)
    }
}
