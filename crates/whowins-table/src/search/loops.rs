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

/// A node, or the pass that a move made `again` goes through on its way to that node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Stage {
    id: Id,
    is_pass: bool,
}

impl Stage {
    fn node(id: Id) -> Stage {
        Stage { id, is_pass: false }
    }
}

/// Some nodes and their children, with a row for each in the order met. The first rows have their moves.
struct Region {
    stages: Vec<Stage>,
    rows: FxHashMap<Stage, u32>,
    moves: Rows,
    /// For each row that has its moves, its result where that needs no analysis.
    given: Vec<Option<Timed>>,
    memory: Reservation,
}

impl Region {
    fn of(ids: &[Id], budget: &Budget) -> Result<Region, Stop> {
        let mut region = Region {
            stages: Vec::new(),
            rows: FxHashMap::default(),
            moves: Rows::new(budget),
            given: Vec::new(),
            memory: budget.reservation(),
        };
        for &id in ids {
            region.row(Stage::node(id))?;
        }
        Ok(region)
    }

    fn row(&mut self, stage: Stage) -> Result<u32, Stop> {
        if let Some(&row) = self.rows.get(&stage) {
            return Ok(row);
        }
        let row = self.stages.len() as u32;
        // For its hash slot.
        self.memory.grow(32)?;
        self.memory.push(&mut self.stages, stage)?;
        self.rows.insert(stage, row);
        Ok(row)
    }

    /// The first node that does not have its moves yet.
    fn next(&self) -> Option<Stage> {
        self.stages.get(self.given.len()).copied()
    }

    fn complete_next(&mut self, targets: impl IntoIterator<Item = Stage>, given: Option<Timed>) -> Result<(), Stop> {
        let mut rows: Vec<u32> = targets.into_iter().map(|target| self.row(target)).collect::<Result<_, _>>()?;
        rows.sort_unstable();
        rows.dedup();
        self.moves.push(&rows, self.stages.len())?;
        self.memory.push(&mut self.given, given)
    }

    fn solve(&self, budget: &Budget) -> Result<Vec<Timed>, Stop> {
        let passes: Vec<bool> = self.stages.iter().map(|stage| stage.is_pass).collect();
        Subgraph { passes: &passes, ..Subgraph::new(0, &self.moves, budget)? }.solve(
            &self.given,
            |_| Timed::at_once(Outcome::Draw),
            budget,
        )
    }
}

impl<V: Valuation> Graph<V> {
    /// Gives the region's next stage its moves or its result. It is `false` where that needs the value of a sum.
    fn complete(&mut self, region: &mut Region, Stage { id, is_pass }: Stage, budget: &Budget) -> Result<bool, Error> {
        if is_pass {
            region.complete_next([Stage::node(id)], None)?;
            return Ok(true);
        }
        let Node { state, code, splits, .. } = self.store[id];
        if state == State::Solved {
            let Some(value) = V::decode(code).filter(|_| !splits) else { return Ok(false) };
            region.complete_next([], Some(Timed { outcome: value.outcome, plies: value.plies.unwrap_or(0) as u32 }))?;
            return Ok(true);
        }
        self.expand(&self.key(id), budget)?;
        let targets =
            self.moves.options().map(|(id, bonus)| Stage { id, is_pass: bonus.is_some_and(|bonus| bonus.again) });
        region.complete_next(targets, self.moves.over.as_ref().map(|end| Timed::at_once(end.outcome)))?;
        Ok(self.moves.splits.is_empty())
    }

    /// Solves the nodes that reach a loop. All their other children are solved.
    pub(super) fn solve_loops(&mut self, looping: &[Id], budget: &Budget) -> Result<(), Error> {
        let mut region = Region::of(looping, budget)?;
        while let Some(stage) = region.next() {
            if !self.complete(&mut region, stage, budget)? {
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
        while let Some(stage) = region.next() {
            if !self.complete(&mut region, stage, budget)? {
                return Ok(None);
            }
            let done = region.given.len();
            if done == layer_end {
                complete_layers += 1;
                layer_end = region.stages.len();
            }
            if done < next_look {
                continue;
            }
            next_look *= 4;
            if done < FEW_POSITIONS && self.store.key(stage.id).len() < SHORT_KEY_BYTES {
                continue;
            }
            let value = region.solve(budget)?[0].value();
            if value.outcome != Outcome::Draw {
                // A shorter win would lie within the layers that are complete.
                let layers_a_ply = if self.evaluator.instance().rules().has_again() { 2 } else { 1 };
                return Ok(Some(Value {
                    plies: value.plies.filter(|&plies| plies * layers_a_ply <= complete_layers),
                    ..value
                }));
            }
        }
        Ok(None)
    }
}
