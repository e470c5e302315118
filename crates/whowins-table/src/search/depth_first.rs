//! Depth-first search on a stack of its own. It solves every node from which all play ends.

use whowins_budget::{Budget, Reservation};
use whowins_rules::{Error, Int, Outcome, Position};

use super::OPEN_ENDED;
use super::graph::{Graph, Node, SplitItem, State, endless};
use super::store::Id;
use crate::Value;
use crate::valuation::Valuation;

/// This many positions beyond the start's size, or one this many bits longer, suggest that play has no bound.
const GROWN_POSITIONS: usize = 100_000;
const GROWN_BITS: u64 = 256;

/// What the search found out about a node.
pub(super) struct Solved {
    /// `None` only where play splits, and the valuation knows nothing of sums.
    pub value: Option<Value>,
    pub ends: bool,
    pub splits: bool,
}

/// Watches for play that keeps growing.
struct Growth {
    start_size: Int,
    larger_positions: usize,
}

fn size(key: &[Int]) -> Int {
    key.iter().fold(Int::ZERO, |total, value| &total + &value.abs())
}

impl Growth {
    /// Counts a new position.
    fn seems_endless(&mut self, key: &[Int]) -> bool {
        let size = size(key);
        self.larger_positions += usize::from(size > self.start_size);
        self.larger_positions > GROWN_POSITIONS || size.bits() > self.start_size.bits() + GROWN_BITS
    }
}

/// The nodes that one search has begun.
struct Unfinished {
    stack: Vec<Id>,
    looping: Vec<Id>,
    memory: Reservation,
}

impl<V: Valuation> Graph<V> {
    pub fn solve(&mut self, key: &[Int], budget: &Budget) -> Result<Solved, Error> {
        let root = self.id(key)?;
        if self.store[root].state != State::Solved {
            self.evaluator.set_budget(budget);
            let growth = self.is_unbounded().then(|| Growth { start_size: size(key), larger_positions: 0 });
            self.search(root, growth, budget)?;
        }
        if self.store[root].state != State::Solved {
            let budget = budget.or_timeout(OPEN_ENDED);
            self.evaluator.set_budget(&budget);
            if let Some(value) = self.decide_nearby(root, &budget)? {
                return Ok(Solved { value: Some(value), ends: false, splits: false });
            }
            self.search(root, None, &budget)?;
        }
        let Node { code, ends, splits, .. } = self.store[root];
        Ok(Solved { value: V::decode(code), ends, splits })
    }

    /// Solves `root`, unless `growth` suggests that there is no end. Either way it leaves no node half done.
    fn search(&mut self, root: Id, growth: Option<Growth>, budget: &Budget) -> Result<(), Error> {
        let mut unfinished = Unfinished { stack: vec![root], looping: Vec::new(), memory: budget.reservation() };
        let mut flow = self.descend(&mut unfinished, growth, budget);
        if flow.is_ok() && unfinished.stack.is_empty() && !unfinished.looping.is_empty() {
            flow = self.solve_loops(&unfinished.looping, budget);
        }
        for id in unfinished.stack.into_iter().chain(unfinished.looping) {
            if self.store[id].state != State::Solved {
                self.store[id] = Node::default();
            }
        }
        flow
    }

    /// A node is expanded once to find its unsolved children and again after them, so the stack holds no solved ones.
    fn descend(
        &mut self,
        unfinished: &mut Unfinished,
        mut growth: Option<Growth>,
        budget: &Budget,
    ) -> Result<(), Error> {
        let Unfinished { stack, looping, memory } = unfinished;
        let mut meter = budget.meter();
        while let Some(&id) = stack.last() {
            let state = self.store[id].state;
            if matches!(state, State::Solved | State::Looping) {
                stack.pop();
                continue;
            }
            meter.tick(10 + self.store.key(id).len() as u64 / 16)?;
            let key = self.key(id);
            if state == State::New {
                if growth.as_mut().is_some_and(|growth| growth.seems_endless(&key)) {
                    return Ok(());
                }
                if let Some(value) = self.in_slice(&key, budget)? {
                    self.record(id, Node { state: State::Solved, code: V::encode(value), ends: true, splits: true });
                    continue;
                }
            }
            self.store[id].state = State::Open;
            self.expand(&key, budget)?;
            let depth = stack.len();
            for child in self.moves.children().filter(|&child| self.store[child].state == State::New) {
                memory.push(stack, child)?;
            }
            if stack.len() > depth {
                // Small children first: theirs are then solved already, and the stack stays shallow.
                stack[depth..].sort_unstable_by(|&a, &b| self.store.key(b).cmp(self.store.key(a)));
            } else if self.moves.children().all(|child| self.store[child].ends) {
                let node = self.node_from_moves();
                self.record(id, node);
            } else if self.evaluator.instance().rules().is_scoring() {
                return Err(endless(self.evaluator.instance(), Position::new(&key)));
            } else {
                memory.push(looping, id)?;
                self.store[id].state = State::Looping;
            }
        }
        Ok(())
    }

    pub(super) fn record(&mut self, id: Id, node: Node<V>) {
        self.valuation.admit(node.code);
        self.store[id] = node;
    }

    /// The node that `self.moves` give, where all play ends from each child.
    fn node_from_moves(&mut self) -> Node<V> {
        let Graph { moves, store, valuation, .. } = self;
        let mut options = valuation.no_options();
        let mut splits = !moves.splits.is_empty();
        for (target, bonus) in moves.options() {
            let code = store[target].code;
            options = valuation.with_option(options, bonus.map_or(code, |bonus| V::with_bonus(code, bonus)));
            splits |= store[target].splits;
        }
        let no_parts = V::ended(Outcome::Lose);
        let mut total = no_parts;
        for item in &moves.splits {
            match *item {
                SplitItem::Part { id, copies_are_odd: true } => total = V::sum(total, store[id].code),
                SplitItem::Part { id, copies_are_odd: false } => {
                    total = V::sum(total, V::sum(store[id].code, store[id].code));
                }
                SplitItem::EndOfMove => {
                    options = valuation.with_option(options, std::mem::replace(&mut total, no_parts))
                }
            }
        }
        let code = match &moves.over {
            Some(end) => V::ended_by(end),
            None => valuation.value(options).unwrap_or(V::UNKNOWN),
        };
        Node { state: State::Solved, code, ends: true, splits }
    }
}
