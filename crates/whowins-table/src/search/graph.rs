//! The graph of play, over positions or over whole sums: its nodes, and the moves from each.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use rustc_hash::FxHashMap;
use whowins_budget::{Budget, Reservation, Stop};
use whowins_rules::{Bonus, Diagnostic, End, Error, Evaluator, Instance, Int, MoveRule, Position, Sum};
use whowins_words::words;

use super::packing::{pack, unpack};
use super::slices::Slices;
use super::store::{Id, Store};
use crate::Value;
use crate::valuation::Valuation;

/// What a node stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Over {
    Positions,
    /// Its key lists each part that still has a move, ascending: its numbers, its copies, and how many numbers it has.
    Sums,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    New,
    /// On the path of the depth-first search.
    Open,
    /// Explored, but it reaches a loop, so it waits for retrograde analysis.
    Looping,
    Solved,
}

pub(super) struct Node<V: Valuation> {
    pub state: State,
    pub code: V::Code,
    /// Whether all play from it is known to end.
    pub ends: bool,
    /// Whether play from it reaches a split; then only what follows from the parts' values counts.
    pub splits: bool,
}

impl<V: Valuation> Default for Node<V> {
    fn default() -> Node<V> {
        Node { state: State::New, code: V::UNKNOWN, ends: false, splits: false }
    }
}

/// An item in the list of the moves that leave several parts.
#[derive(Clone, Copy)]
pub(super) enum SplitItem {
    Part { id: Id, copies_are_odd: bool },
    EndOfMove,
}

/// The moves from one node.
#[derive(Default)]
pub(super) struct Moves {
    /// The result where play is over.
    pub over: Option<End>,
    /// The targets of the moves that leave one node.
    pub targets: Vec<Id>,
    /// The bonus of each of those, in a game that has any.
    pub bonuses: Vec<Bonus>,
    pub splits: Vec<SplitItem>,
}

impl Moves {
    /// The target of each move that leaves one node, and its bonus.
    pub fn options(&self) -> impl Iterator<Item = (Id, Option<&Bonus>)> {
        self.targets.iter().enumerate().map(|(index, &target)| (target, self.bonuses.get(index)))
    }

    pub fn children(&self) -> impl Iterator<Item = Id> + '_ {
        let part = |item: &SplitItem| if let SplitItem::Part { id, .. } = item { Some(*id) } else { None };
        self.targets.iter().copied().chain(self.splits.iter().filter_map(part))
    }
}

pub(super) struct Graph<V: Valuation> {
    pub store: Store<Node<V>>,
    pub valuation: V,
    pub evaluator: Evaluator,
    /// From the node that was last expanded.
    pub moves: Moves,
    over: Over,
    slices: Slices,
    /// For sums: the moves of each position met.
    options: FxHashMap<Vec<Int>, Vec<Sum>>,
    /// Room for one packed key.
    packed: Vec<u8>,
    memory: Reservation,
}

pub(super) fn endless(instance: &Instance, position: Position<'_>) -> Error {
    let from = instance.game().describe(position);
    if instance.rules().is_scoring() {
        let hint = words!(
            "remove the moves that lead back to an earlier position, or count the moves that are left in the state",
            "去掉那些回到先前局面的走法，或者在状态里记录剩余的步数"
        );
        let message = words!(
            "a scoring game needs all play to end, and from {from} it can go on for ever",
            "计分游戏要求对局一定结束，而从 {from} 出发可能永不结束"
        );
        return Diagnostic::new(message).hint(hint).into();
    }
    Diagnostic::new(words!(
        "sums and splits need all play to end, and from {from} it can go on for ever",
        "求和与拆分要求对局一定结束，而从 {from} 出发可能永不结束"
    ))
    .hint(words!(
        "remove the moves that lead back to an earlier position, or keep all the heaps in one `state`",
        "去掉那些回到先前局面的走法，或者把所有的堆放在同一个 `state` 里"
    ))
    .into()
}

/// The parts in the key of a sum, each with its copies.
fn parts_of(mut key: &[Int]) -> Vec<(Position<'_>, &Int)> {
    let mut parts = Vec::new();
    while let [rest @ .., copies, width] = key {
        let numbers;
        (key, numbers) = rest.split_at(rest.len() - width.to_usize().unwrap_or(0));
        parts.push((Position::new(numbers), copies));
    }
    parts
}

impl<V: Valuation> Graph<V> {
    pub fn new(instance: &Instance, over: Over, budget: &Budget) -> Graph<V> {
        Graph {
            store: Store::new(budget),
            valuation: V::default(),
            evaluator: Evaluator::new(instance, budget),
            moves: Moves::default(),
            over,
            slices: Slices::default(),
            options: FxHashMap::default(),
            packed: Vec::new(),
            memory: budget.reservation(),
        }
    }

    pub fn id(&mut self, key: &[Int]) -> Result<Id, Stop> {
        pack(key, &mut self.packed);
        self.store.id(&self.packed)
    }

    pub fn key(&self, id: Id) -> Vec<Int> {
        unpack(self.store.key(id))
    }

    /// Whether keys can grow without bound. Sums are searched only once all play is known to end.
    pub fn is_unbounded(&self) -> bool {
        let instance = self.evaluator.instance();
        let has_no_bound =
            !instance.game().has_numeric_state() || instance.bounds().iter().any(|bounds| bounds.high.is_none());
        // Nothing short of all play decides a score.
        self.over == Over::Positions && has_no_bound && !instance.rules().is_scoring()
    }

    /// The value of a position that a kernel can give.
    pub fn in_slice(&mut self, key: &[Int], budget: &Budget) -> Result<Option<Value>, Stop> {
        match self.over {
            Over::Positions => self.slices.value(self.evaluator.instance(), Position::new(key), budget),
            Over::Sums => Ok(None),
        }
    }

    /// The key of a whole sum.
    pub fn key_of_sum(&mut self, sum: &Sum, budget: &Budget) -> Result<Vec<Int>, Error> {
        self.evaluator.set_budget(budget);
        self.key_of_parts(sum.parts())
    }

    /// Fills `self.moves` with those from `key`.
    pub fn expand(&mut self, key: &[Int], budget: &Budget) -> Result<(), Error> {
        self.moves.targets.clear();
        self.moves.bonuses.clear();
        self.moves.splits.clear();
        match self.over {
            Over::Positions => self.expand_position(Position::new(key)),
            Over::Sums => self.expand_sum(key, budget),
        }
    }

    fn expand_position(&mut self, position: Position<'_>) -> Result<(), Error> {
        let Graph { store, evaluator, moves, memory, packed, .. } = self;
        moves.over = evaluator.end(position)?;
        if moves.over.is_some() {
            return Ok(());
        }
        let mut id_of = |position: Position<'_>| {
            pack(position.numbers(), packed);
            store.id(packed)
        };
        let has_bonuses = evaluator.instance().rules().moves.iter().any(MoveRule::has_bonus);
        evaluator.each_option(position, |left, bonus| {
            if let Some(target) = left.single() {
                if has_bonuses {
                    memory.push(&mut moves.bonuses, bonus)?;
                }
                memory.push(&mut moves.targets, id_of(target)?)?;
                return Ok(ControlFlow::Continue(()));
            }
            for (part, copies) in left.parts() {
                memory
                    .push(&mut moves.splits, SplitItem::Part { id: id_of(part)?, copies_are_odd: copies.is_odd() })?;
            }
            memory.push(&mut moves.splits, SplitItem::EndOfMove)?;
            Ok(ControlFlow::Continue(()))
        })?;
        if !moves.splits.is_empty() {
            evaluator.instance().sum_convention()?;
        } else if moves.targets.is_empty() {
            moves.over = Some(evaluator.end_when_stuck(position)?);
        }
        Ok(())
    }

    fn expand_sum(&mut self, key: &[Int], budget: &Budget) -> Result<(), Error> {
        let parts = parts_of(key);
        let minus_one = Int::from(-1);
        for &(moved, _) in &parts {
            for index in 0..self.options(moved)?.len() {
                let left = self.options(moved)?[index].clone();
                budget.spend(20 + 5 * (key.len() + left.parts().len()) as u64)?;
                let child =
                    self.key_of_parts(parts.iter().copied().chain([(moved, &minus_one)]).chain(left.parts()))?;
                let child = self.id(&child)?;
                self.memory.push(&mut self.moves.targets, child)?;
            }
        }
        let stuck = self.evaluator.instance().rules().stuck.last().map(|line| End::of(line.outcome));
        self.moves.over = stuck.filter(|_| key.is_empty());
        Ok(())
    }

    fn options(&mut self, position: Position<'_>) -> Result<&[Sum], Error> {
        if !self.options.contains_key(position.numbers()) {
            let moves = self.evaluator.moves(position)?;
            let numbers: usize = moves.iter().flat_map(Sum::parts).map(|(part, _)| part.numbers().len() + 2).sum();
            self.memory.grow((100 + 80 * moves.len() + size_of::<Int>() * numbers) as u64)?;
            self.options.insert(position.numbers().to_vec(), moves);
        }
        Ok(&self.options[position.numbers()])
    }

    /// The key of some positions, each with its copies. Those may be negative, as long as the totals are not.
    fn key_of_parts<'a>(&mut self, parts: impl Iterator<Item = (Position<'a>, &'a Int)>) -> Result<Vec<Int>, Error> {
        let mut totals: BTreeMap<Position<'_>, Int> = BTreeMap::new();
        for (position, copies) in parts {
            if !self.options(position)?.is_empty() {
                let total = totals.entry(position).or_default();
                *total = &*total + copies;
            }
        }
        let mut key = Vec::new();
        for (position, copies) in totals {
            if !copies.is_zero() {
                key.extend_from_slice(position.numbers());
                key.extend([copies, position.numbers().len().into()]);
            }
        }
        Ok(key)
    }
}
