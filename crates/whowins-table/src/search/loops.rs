//! Hands a part of the graph to retrograde analysis: the nodes that reach a loop, or the near part of play without bound.

use rustc_hash::FxHashMap;
use whowins_budget::{Budget, Reservation, Stop};
use whowins_rules::{Error, Outcome, Position};

use super::graph::{Graph, Node, State, endless};
use super::store::Id;
use crate::Value;
use crate::retrograde::{Rows, Subgraph, Timed};
use crate::valuation::Valuation;

/// Until a search has this many positions, or one with a key this long, all play may yet end. The full search is then
/// the better one, since it also gives the Grundy value.
const FEW_POSITIONS: usize = 1 << 18;
const SHORT_KEY_BYTES: usize = 256;

/// Some nodes and their children, with a row for each in the order met. The first rows have their moves.
struct Region {
    ids: Vec<Id>,
    rows: FxHashMap<Id, u32>,
    moves: Rows,
    /// For each row that has its moves, its result where that needs no analysis.
    given: Vec<Option<Timed>>,
    memory: Reservation,
}

impl Region {
    fn of(ids: &[Id], budget: &Budget) -> Result<Region, Stop> {
        let mut region = Region {
            ids: Vec::new(),
            rows: FxHashMap::default(),
            moves: Rows::new(budget),
            given: Vec::new(),
            memory: budget.reservation(),
        };
        for &id in ids {
            region.row(id)?;
        }
        Ok(region)
    }

    fn row(&mut self, id: Id) -> Result<u32, Stop> {
        if let Some(&row) = self.rows.get(&id) {
            return Ok(row);
        }
        let row = self.ids.len() as u32;
        // For its hash slot.
        self.memory.grow(24)?;
        self.memory.push(&mut self.ids, id)?;
        self.rows.insert(id, row);
        Ok(row)
    }

    /// The first node that does not have its moves yet.
    fn next(&self) -> Option<Id> {
        self.ids.get(self.given.len()).copied()
    }

    fn complete_next(&mut self, targets: &[Id], given: Option<Timed>) -> Result<(), Stop> {
        let mut rows: Vec<u32> = targets.iter().map(|&target| self.row(target)).collect::<Result<_, _>>()?;
        rows.sort_unstable();
        rows.dedup();
        self.moves.push(&rows, self.ids.len())?;
        self.memory.push(&mut self.given, given)
    }

    fn solve(&self, budget: &Budget) -> Result<Vec<Timed>, Stop> {
        Subgraph::new(0, &self.moves, budget)?.solve(&self.given, |_| Timed::at_once(Outcome::Draw), budget)
    }
}

impl<V: Valuation> Graph<V> {
    /// Gives the region's next node, `id`, its moves or its result. It is `false` where that needs the value of a sum.
    fn complete(&mut self, region: &mut Region, id: Id, budget: &Budget) -> Result<bool, Error> {
        let Node { state, code, splits, .. } = self.store[id];
        if state == State::Solved {
            let Some(value) = V::decode(code).filter(|_| !splits) else { return Ok(false) };
            region
                .complete_next(&[], Some(Timed { outcome: value.outcome, plies: value.plies.unwrap_or(0) as u32 }))?;
            return Ok(true);
        }
        self.expand(&self.key(id), budget)?;
        region.complete_next(&self.moves.targets, self.moves.over.map(Timed::at_once))?;
        Ok(self.moves.splits.is_empty())
    }

    /// Solves the nodes that reach a loop. All their other children are solved.
    pub(super) fn solve_loops(&mut self, looping: &[Id], budget: &Budget) -> Result<(), Error> {
        let mut region = Region::of(looping, budget)?;
        while let Some(id) = region.next() {
            if !self.complete(&mut region, id, budget)? {
                return Err(endless(self.evaluator.instance(), Position::new(&self.key(looping[0]))));
            }
        }
        for (&id, result) in looping.iter().zip(region.solve(budget)?) {
            self.record(id, Node { state: State::Solved, code: V::encode(result.value()), ends: false, splits: false });
        }
        Ok(())
    }

    /// Widens a breadth-first search until it decides `root`, whatever lies beyond. It is `None` where the graph turns
    /// out to be finite, or splits.
    pub(super) fn decide_nearby(&mut self, root: Id, budget: &Budget) -> Result<Option<Value>, Error> {
        let mut region = Region::of(&[root], budget)?;
        let mut complete_layers = 0;
        let mut layer_end = 1;
        let mut next_look = 16;
        while let Some(id) = region.next() {
            if !self.complete(&mut region, id, budget)? {
                return Ok(None);
            }
            let done = region.given.len();
            if done == layer_end {
                complete_layers += 1;
                layer_end = region.ids.len();
            }
            if done < next_look {
                continue;
            }
            next_look *= 4;
            if done < FEW_POSITIONS && self.store.key(id).len() < SHORT_KEY_BYTES {
                continue;
            }
            let value = region.solve(budget)?[0].value();
            if value.outcome != Outcome::Draw {
                // A shorter win would lie within the layers that are complete.
                return Ok(Some(Value { plies: value.plies.filter(|&plies| plies <= complete_layers), ..value }));
            }
        }
        Ok(None)
    }
}
