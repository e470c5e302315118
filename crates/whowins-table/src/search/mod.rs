//! The general engine: it visits only what play reaches, and applies to every game.

mod depth_first;
mod graph;
mod retrograde;
mod slices;
mod store;

use whowins_budget::Budget;
use whowins_rules::{Convention, Error, Instance, Int, Outcome, Sum};

use crate::{Value, Wanted};
pub(crate) use depth_first::OPEN_ENDED;
use graph::{Graph, Nodes};

/// A sparse search with exact integers, loops, growing heaps, splits and misère sums.
pub struct Search {
    instance: Instance,
    positions: Graph,
    /// For misère play and plies, which do not follow from the parts.
    sums: Graph,
}

impl Search {
    /// A search that has computed nothing, and takes its memory from `budget`.
    pub fn new(instance: &Instance, budget: &Budget) -> Search {
        let graph = |nodes| Graph::new(instance, nodes, budget);
        Search { instance: instance.clone(), positions: graph(Nodes::Positions), sums: graph(Nodes::Sums) }
    }

    /// How many positions and sums it has met.
    pub fn reached(&self) -> usize {
        self.positions.store.len() + self.sums.store.len()
    }

    /// The value of a sum of legal positions.
    pub fn value(&mut self, sum: &Sum, wanted: Wanted, budget: &Budget) -> Result<Value, Error> {
        if let Some(position) = sum.single() {
            let node = self.positions.solve(position, budget)?;
            if !node.splits {
                return Ok(node.value(self.instance.has_grundy_values()));
            }
        }
        let normal = self.instance.sum_convention()? == Convention::Normal;
        let mut grundy = 0;
        for (position, copies) in sum.parts() {
            let node = self.positions.solve(position, budget)?;
            if !node.ends {
                return Err(graph::endless(&self.instance, position));
            }
            grundy ^= if copies.is_odd() { u64::from(node.grundy) } else { 0 };
        }
        let grundy = normal.then_some(grundy);
        if normal && !wanted.plies {
            return Ok(Value {
                outcome: if grundy == Some(0) { Outcome::Lose } else { Outcome::Win },
                plies: None,
                grundy,
            });
        }
        let key = self.sums.key(sum, budget)?;
        Ok(Value { grundy, ..self.sums.solve(&key, budget)?.value(false) })
    }

    /// The value of one legal position, without plies where it splits.
    pub fn position(&mut self, position: &[Int], budget: &Budget) -> Result<Value, Error> {
        self.value(&Sum::of(position), Wanted::GRUNDY, budget)
    }
}
