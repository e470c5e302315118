//! The tables that guesses are made from. The largest is kept, and smaller ones are cut from it.

use std::sync::Arc;

use whowins_budget::{Budget, Reservation};
use whowins_rules::{Instance, Int, Node, Outcome, Position};
use whowins_table::Solver;
use whowins_verify::{Goal, Layout};

use super::sieve::Sieve;
use super::tabulate::tabulate;
use crate::obstacle::{Attempt, Obstacle};

/// No guess is made from a larger table.
pub(crate) const MAX_CELLS: u64 = 1 << 25;
/// A smaller table may be symmetric by chance.
const TELLING_CELLS: usize = 4096;

/// The values of the positions whose heaps are below `side`, in the order of the layout.
pub(crate) struct Table {
    pub heaps: usize,
    pub colours: usize,
    pub side: usize,
    pub values: Vec<u32>,
    _room: Reservation,
}

impl Table {
    /// The value of these heaps in the first colour, and then in the others.
    pub fn at(&self, heaps: &[usize]) -> &[u32] {
        &self.values[heaps.iter().fold(0, |row, size| row * self.side + size) * self.colours..][..self.colours]
    }

    /// Each tuple of heaps in turn, with its values.
    pub fn for_each(&self, mut visit: impl FnMut(&[usize], &[u32])) {
        let mut heaps = vec![0; self.heaps];
        for values in self.values.chunks_exact(self.colours) {
            visit(&heaps, values);
            for size in heaps.iter_mut().rev() {
                *size = if *size + 1 == self.side { 0 } else { *size + 1 };
                if *size != 0 {
                    break;
                }
            }
        }
    }

    /// Whether the order of the heaps makes no difference, judged by some thousand rows.
    pub fn is_symmetric(&self) -> bool {
        let mut rng = fastrand::Rng::with_seed(1);
        (0..4000).all(|round| {
            // Small heaps have the exceptions.
            let mut heaps = Vec::from_iter((0..self.heaps).map(|_| rng.usize(..self.side.min(2 << (round % 8)))));
            let values = self.at(&heaps);
            heaps.sort_unstable();
            self.at(&heaps) == values
        })
    }

    /// The heaps of the legal positions that are lost, in a table of outcomes with one colour. It is `None` where there
    /// are draws, or more than `most`.
    pub fn lost(&self, instance: &Instance, most: usize, budget: &Budget) -> Attempt<Option<Vec<Vec<i64>>>> {
        budget.spend(self.values.len() as u64 / 16)?;
        let mut lost = Vec::new();
        for (cell, &value) in self.values.iter().enumerate().filter(|(_, value)| **value != Outcome::Win as u32) {
            let heap = |place: usize| (cell / self.side.pow(place as u32) % self.side) as i64;
            let heaps = Vec::from_iter((0..self.heaps).rev().map(heap));
            if instance.is_legal(Position::new(&Vec::from_iter(heaps.iter().map(|&size| Int::from(size))))) {
                if value != Outcome::Lose as u32 || lost.len() == most {
                    return Ok(None);
                }
                lost.push(heaps);
            }
        }
        Ok(Some(lost))
    }

    fn cut_to(&self, side: usize) -> Vec<u32> {
        let rows = side.pow(self.heaps as u32 - 1);
        let mut values = Vec::with_capacity(rows * side * self.colours);
        for row in 0..rows {
            let places = (0..self.heaps as u32 - 1).rev();
            let start = places.fold(0, |start, place| (start + row / side.pow(place) % side) * self.side);
            values.extend(&self.values[start * self.colours..][..side * self.colours]);
        }
        values
    }
}

/// Makes the tables of one game.
pub(crate) struct Tables {
    instance: Instance,
    layout: Layout,
    goal: Goal,
    pub solver: Solver,
    pub sieve: Option<Sieve>,
    largest: Option<Arc<Table>>,
    /// `None` until a table tells.
    can_sort: Option<bool>,
}

impl Tables {
    /// They take their memory from `budget`.
    pub fn new(instance: &Instance, layout: &Layout, goal: Goal, budget: &Budget) -> Tables {
        let solver = Solver::new(instance, budget);
        Tables {
            instance: instance.clone(),
            layout: layout.clone(),
            goal,
            solver,
            sieve: None,
            largest: None,
            can_sort: None,
        }
    }

    pub fn largest(&self) -> Option<&Table> {
        self.largest.as_deref()
    }

    /// The table of the heaps below `side`.
    pub fn below(&mut self, side: u64, budget: &Budget) -> Attempt<Arc<Table>> {
        let (heaps, colours) = (self.layout.heaps.len(), self.layout.colours);
        let rows = side.checked_pow(heaps as u32).filter(|&rows| rows <= MAX_CELLS / colours as u64);
        let cells = rows.ok_or(Obstacle::NoPattern)? * colours as u64;
        let side = side as usize;
        let larger = self.largest.clone().filter(|largest| largest.side >= side);
        if let Some(same) = larger.as_ref().filter(|larger| larger.side == side) {
            return Ok(Arc::clone(same));
        }
        let _room = budget.reserve(4 * cells)?;
        let values = match &larger {
            Some(larger) => budget.spend(cells / 8).map(|()| larger.cut_to(side))?,
            None => {
                let in_any_order = self.can_sort(budget)?;
                self.solved(side, in_any_order, budget)?
            }
        };
        let table = Arc::new(Table { heaps, colours, side, values, _room });
        if larger.is_none() {
            self.largest = Some(Arc::clone(&table));
        }
        Ok(table)
    }

    fn solved(&mut self, side: usize, in_any_order: bool, budget: &Budget) -> Attempt<Vec<u32>> {
        match &self.sieve {
            Some(sieve) => sieve.tabulate(&self.layout, side as u64, in_any_order, budget),
            None => {
                tabulate(&self.instance, &self.layout, side as u64, in_any_order, self.goal, &mut self.solver, budget)
            }
        }
    }

    /// Whether the sorted positions of many heaps give a whole table, judged by the first that is large enough. A mistake
    /// only spoils guesses, as no such table is ever trusted.
    fn can_sort(&mut self, budget: &Budget) -> Attempt<bool> {
        let is_telling = |table: &Arc<Table>| {
            let is_small = |constant: &Int| constant.abs() < Int::from(table.side / 2);
            table.values.len() >= TELLING_CELLS && self.instance.rules().nodes().flat_map(Node::constants).all(is_small)
        };
        if self.can_sort.is_none()
            && let Some(table) = self.largest.clone().filter(is_telling)
        {
            let is_symmetric = table.heaps > 2 && table.heaps == self.layout.width && table.is_symmetric();
            self.can_sort = Some(is_symmetric && self.solved(table.side, true, budget)? == table.values);
        }
        Ok(self.can_sort == Some(true))
    }
}

#[cfg(test)]
mod tests {
    use whowins_verify::Verifier;

    use super::*;

    #[test]
    fn cut_and_sorted_tables_are_the_plain_ones() {
        let budget = whowins_testkit::budget();
        let mut sorted = 0;
        // The last is symmetric, but its moves do not treat the heaps alike.
        let unlike = "state a, b, c\nmove (max(a, b, c) - k, min(a, b, c), 0) for k in 1..max(a, b, c)".to_owned();
        for rules in whowins_testkit::families().into_iter().map(|member| member.rules).step_by(3).chain([unlike]) {
            let instance = Instance::parse(&rules, &budget).unwrap();
            let layout = Layout::new(&instance, 400);
            if layout.heaps.len() != 3 {
                continue;
            }
            let mut tables = Tables::new(&instance, &layout, Goal::Outcome, &budget);
            tables.sieve = Sieve::new(&mut Verifier::new(&instance, &budget).unwrap(), &layout, &budget).unwrap();
            let mut solver = Solver::new(&instance, &budget);
            for side in [16, 18, 5] {
                let plain = tabulate(&instance, &layout, side, false, Goal::Outcome, &mut solver, &budget).unwrap();
                assert!(tables.below(side, &budget).unwrap().values == plain, "{rules}");
            }
            sorted += usize::from(tables.can_sort == Some(true));
        }
        assert!(sorted > 4, "{sorted}");
    }
}
