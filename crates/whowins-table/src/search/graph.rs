//! The graph of play, over positions or over whole sums.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use rustc_hash::FxHashMap;
use whowins_budget::{Budget, Reservation};
use whowins_rules::{Diagnostic, Error, Evaluator, Instance, Int, Outcome, Sum};

use super::slices::Slices;
use super::store::{Id, Store};

/// What a key stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Nodes {
    Positions,
    /// Each part that still has a move, ascending, followed by its copies.
    Sums,
}

/// The moves from one node.
#[derive(Default)]
pub(super) struct Moves {
    /// The result where play is over.
    pub over: Option<Outcome>,
    /// The targets of the moves that leave one node.
    pub targets: Vec<Id>,
    /// The parts of the other moves, each with whether its copies are odd; `None` ends a move.
    pub parts: Vec<Option<(Id, bool)>>,
}

impl Moves {
    pub fn children(&self) -> impl Iterator<Item = Id> + '_ {
        self.targets.iter().copied().chain(self.parts.iter().flatten().map(|part| part.0))
    }
}

pub(super) struct Graph {
    pub store: Store,
    pub evaluator: Evaluator,
    pub moves: Moves,
    nodes: Nodes,
    slices: Slices,
    /// For sums: the moves of each position met.
    options: FxHashMap<Vec<Int>, Vec<Sum>>,
    room: Reservation,
}

pub(super) fn endless(instance: &Instance, position: &[Int]) -> Error {
    let message = format!(
        "sums and splits need all play to end, and from {} it can go on for ever",
        instance.game().describe(position)
    );
    Diagnostic::new(message)
        .hint("remove the moves that lead back to an earlier position, or keep all the heaps in one `state`")
        .into()
}

impl Graph {
    pub fn new(instance: &Instance, nodes: Nodes, budget: &Budget) -> Graph {
        let store = Store::new(budget);
        let evaluator = Evaluator::new(instance, budget);
        Graph {
            store,
            evaluator,
            moves: Moves::default(),
            nodes,
            slices: Slices::default(),
            options: FxHashMap::default(),
            room: budget.reservation(),
        }
    }

    /// Whether keys can grow without bound. Sums are searched only once all play is known to end.
    pub fn is_unbounded(&self) -> bool {
        self.nodes == Nodes::Positions && self.evaluator.instance().bounds().iter().any(|bounds| bounds.high.is_none())
    }

    /// The Grundy value of a position that a kernel can give.
    pub fn in_slice(&mut self, id: Id, budget: &Budget) -> Result<Option<u32>, Error> {
        match self.nodes {
            Nodes::Positions => Ok(self.slices.grundy(self.evaluator.instance(), self.store.key(id), budget)?),
            Nodes::Sums => Ok(None),
        }
    }

    fn options(&mut self, position: &[Int]) -> Result<&[Sum], Error> {
        if !self.options.contains_key(position) {
            let moves = self.evaluator.moves(position)?;
            self.room.grow(
                100 + moves
                    .iter()
                    .map(|left| 80 + 16 * (left.parts().len() * (position.len() + 1)) as u64)
                    .sum::<u64>(),
            )?;
            self.options.insert(position.to_vec(), moves);
        }
        Ok(&self.options[position])
    }

    fn key_of<'a>(&mut self, parts: impl Iterator<Item = (&'a [Int], &'a Int)>) -> Result<Vec<Int>, Error> {
        let mut merged: BTreeMap<&[Int], Int> = BTreeMap::new();
        for (position, copies) in parts {
            if !self.options(position)?.is_empty() {
                let total = merged.entry(position).or_default();
                *total = &*total + copies;
            }
        }
        merged.retain(|_, copies| !copies.is_zero());
        Ok(merged.into_iter().flat_map(|(position, copies)| position.iter().cloned().chain([copies])).collect())
    }

    /// The key of a whole sum.
    pub fn key(&mut self, sum: &Sum, budget: &Budget) -> Result<Vec<Int>, Error> {
        self.evaluator.set_budget(budget);
        self.key_of(sum.parts())
    }

    /// Fills `self.moves` with those from `id`.
    pub fn expand(&mut self, id: Id, budget: &Budget) -> Result<(), Error> {
        let key = self.store.key(id).to_vec();
        self.moves.targets.clear();
        self.moves.parts.clear();
        match self.nodes {
            Nodes::Positions => self.expand_position(&key),
            Nodes::Sums => self.expand_sum(&key, budget),
        }
    }

    fn expand_position(&mut self, position: &[Int]) -> Result<(), Error> {
        let Graph { store, evaluator, moves, room, .. } = self;
        moves.over = evaluator.ending(position)?;
        if moves.over.is_some() {
            return Ok(());
        }
        evaluator.each_move(position, |left| {
            if let Some(target) = left.single() {
                room.push(&mut moves.targets, store.id(target)?)?;
            } else {
                for (part, copies) in left.parts() {
                    room.push(&mut moves.parts, Some((store.id(part)?, copies.is_odd())))?;
                }
                room.push(&mut moves.parts, None)?;
            }
            Ok(ControlFlow::Continue(()))
        })?;
        if !moves.parts.is_empty() {
            evaluator.instance().sum_convention()?;
        } else if moves.targets.is_empty() {
            moves.over = Some(evaluator.stuck(position)?);
        }
        Ok(())
    }

    fn expand_sum(&mut self, key: &[Int], budget: &Budget) -> Result<(), Error> {
        let width = self.evaluator.instance().width();
        let less = Int::from(-1);
        for position in key.chunks_exact(width + 1).map(|part| &part[..width]) {
            for left in self.options(position)?.to_vec() {
                budget.spend(20 + 5 * key.len() as u64)?;
                let child = self.key_of(
                    key.chunks_exact(width + 1)
                        .map(|part| (&part[..width], &part[width]))
                        .chain([(position, &less)])
                        .chain(left.parts()),
                )?;
                self.room.push(&mut self.moves.targets, self.store.id(&child)?)?;
            }
        }
        let stuck = self.evaluator.instance().rules().stuck.last().map(|line| line.outcome);
        self.moves.over = stuck.filter(|_| key.is_empty());
        Ok(())
    }
}
