//! Depth-first search on a stack of its own. It solves every node from which all play ends.

use std::time::Duration;

use whowins_budget::Budget;
use whowins_rules::{Error, Int, Outcome};

use super::graph::Graph;
use super::store::{Id, Node, State};

/// The time that a search through positions without bound gets, unless the budget has a deadline.
pub(crate) const OPEN_ENDED: Duration = Duration::from_secs(10);
/// This many positions beyond the start's size, or one this many bits longer, suggest that play has no bound.
const GROWN_POSITIONS: usize = 100_000;
const GROWN_BITS: u64 = 256;

fn size(key: &[Int]) -> Int {
    key.iter().fold(Int::ZERO, |total, value| &total + value)
}

impl Graph {
    pub fn solve(&mut self, key: &[Int], budget: &Budget) -> Result<Node, Error> {
        let root = self.store.id(key)?;
        if self.store.nodes[root as usize].state != State::Solved {
            self.evaluator.set_budget(budget);
            if !self.search(root, self.is_unbounded().then(|| size(key)), budget)? {
                let budget = budget.or_timeout(OPEN_ENDED);
                self.evaluator.set_budget(&budget);
                if let Some(node) = self.settle_nearby(root, &budget)? {
                    return Ok(node);
                }
                self.search(root, None, &budget)?;
            }
        }
        Ok(self.store.nodes[root as usize])
    }

    /// Solves `root`, or gives up with `false` where positions keep growing past `start_size`.
    fn search(&mut self, root: Id, start_size: Option<Int>, budget: &Budget) -> Result<bool, Error> {
        let mut stack = vec![root];
        let mut looping = Vec::new();
        let result = self.descend(&mut stack, &mut looping, start_size, budget).and_then(|finished| {
            if finished && !looping.is_empty() {
                self.settle_loops(&looping, budget)?;
            }
            Ok(finished)
        });
        for id in stack.into_iter().chain(looping) {
            let node = &mut self.store.nodes[id as usize];
            if node.state != State::Solved {
                *node = Node::NEW;
            }
        }
        result
    }

    /// A node is expanded once to find its unsolved children and again after them, so the stack holds no solved ones.
    fn descend(
        &mut self,
        stack: &mut Vec<Id>,
        looping: &mut Vec<Id>,
        start_size: Option<Int>,
        budget: &Budget,
    ) -> Result<bool, Error> {
        let mut room = budget.reservation();
        let mut meter = budget.meter();
        let mut grown = 0;
        let mut seen = Vec::new();
        while let Some(&id) = stack.last() {
            let state = self.store.nodes[id as usize].state;
            if matches!(state, State::Solved | State::Looping) {
                stack.pop();
                continue;
            }
            meter.tick(10)?;
            if let Some(start_size) = start_size.as_ref().filter(|_| state == State::New) {
                let size = size(self.store.key(id));
                grown += usize::from(size > *start_size);
                if grown > GROWN_POSITIONS || size.bits() > start_size.bits() + GROWN_BITS {
                    return Ok(false);
                }
            }
            if state == State::New
                && let Some(grundy) = self.in_slice(id, budget)?
            {
                self.store.nodes[id as usize] =
                    Node { state: State::Solved, ends: true, splits: true, grundy, ..Node::NEW };
                continue;
            }
            self.store.nodes[id as usize].state = State::Open;
            self.expand(id, budget)?;
            let below = stack.len();
            for child in self.moves.children().filter(|&child| self.store.nodes[child as usize].state == State::New) {
                room.push(stack, child)?;
            }
            if stack.len() > below {
                // Small children first: theirs are then solved already, and the stack stays shallow.
                stack[below..].sort_unstable_by(|&a, &b| self.store.key(b).cmp(self.store.key(a)));
            } else if let Some(node) = self.combine(&mut seen) {
                self.store.nodes[id as usize] = node;
            } else {
                room.push(looping, id)?;
                self.store.nodes[id as usize].state = State::Looping;
            }
        }
        Ok(true)
    }

    /// The value that `self.moves` give, where all play ends from each child.
    fn combine(&self, seen: &mut Vec<bool>) -> Option<Node> {
        let moves = &self.moves;
        let nodes = &self.store.nodes;
        if !moves.children().all(|child| nodes[child as usize].ends) {
            return None;
        }
        seen.clear();
        seen.resize(moves.targets.len() + moves.parts.len() + 1, false);
        let mut mark = |value: u32| seen.get_mut(value as usize).into_iter().for_each(|slot| *slot = true);
        let mut fastest_win = None;
        let mut slowest_loss = 0;
        let mut draws = false;
        let mut splits = !moves.parts.is_empty();
        for child in moves.targets.iter().map(|&child| &nodes[child as usize]) {
            mark(child.grundy);
            splits |= child.splits;
            let plies = child.plies.unwrap_or(0) + 1;
            match child.outcome {
                Outcome::Lose => fastest_win = Some(plies.min(fastest_win.unwrap_or(plies))),
                Outcome::Win => slowest_loss = plies.max(slowest_loss),
                Outcome::Draw => draws = true,
            }
        }
        let mut total = 0;
        for part in &moves.parts {
            match part {
                Some((id, odd)) => total ^= if *odd { nodes[*id as usize].grundy } else { 0 },
                None => mark(std::mem::take(&mut total)),
            }
        }
        let (outcome, plies) = match (moves.over, fastest_win) {
            (Some(outcome), _) => (outcome, 0),
            (None, Some(plies)) => (Outcome::Win, plies),
            (None, None) => (if draws { Outcome::Draw } else { Outcome::Lose }, slowest_loss),
        };
        let grundy = seen.iter().take_while(|&&seen| seen).count() as u32;
        Some(Node {
            state: State::Solved,
            outcome,
            ends: true,
            splits,
            plies: (outcome != Outcome::Draw).then_some(plies),
            grundy,
        })
    }
}
