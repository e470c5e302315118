//! Numbers every key that is met, and keeps what is known about it.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use whowins_budget::{Budget, Reservation, Stop};
use whowins_rules::{Int, Outcome};

use crate::Value;

pub(super) type Id = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    New,
    /// On the path of the depth-first search.
    Open,
    /// Explored, but it reaches a loop, so it waits for retrograde analysis.
    Looping,
    Solved,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub state: State,
    pub outcome: Outcome,
    /// Whether all play from it is known to end; only then does `grundy` count.
    pub ends: bool,
    /// Whether play from it reaches a split; then only `grundy` counts.
    pub splits: bool,
    pub plies: Option<u32>,
    pub grundy: u32,
}

impl Node {
    pub const NEW: Node =
        Node { state: State::New, outcome: Outcome::Draw, ends: false, splits: false, plies: None, grundy: 0 };

    pub fn value(self, has_grundy: bool) -> Value {
        Value {
            outcome: self.outcome,
            plies: self.plies.map(u64::from),
            grundy: (has_grundy && self.ends).then_some(self.grundy.into()),
        }
    }
}

pub(super) struct Store {
    numbers: Vec<Int>,
    /// Key i is `numbers[starts[i]..starts[i + 1]]`.
    starts: Vec<usize>,
    ids: HashTable<Id>,
    pub nodes: Vec<Node>,
    room: Reservation,
}

impl Store {
    pub fn new(budget: &Budget) -> Store {
        Store {
            numbers: Vec::new(),
            starts: vec![0],
            ids: HashTable::new(),
            nodes: Vec::new(),
            room: budget.reservation(),
        }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn key(&self, id: Id) -> &[Int] {
        &self.numbers[self.starts[id as usize]..self.starts[id as usize + 1]]
    }

    pub fn id(&mut self, key: &[Int]) -> Result<Id, Stop> {
        let hash = FxBuildHasher.hash_one(key);
        if let Some(&id) = self.ids.find(hash, |&id| self.key(id) == key) {
            return Ok(id);
        }
        let id = Id::try_from(self.len()).map_err(|_| Stop::Memory)?;
        // Everything is paid for first, so that a refusal leaves the store whole. A hash slot has 5 bytes, and the
        // table is over 3/8 full.
        self.room.grow(14 + key.iter().map(Int::heap_bytes).sum::<u64>())?;
        self.room.make_room(&mut self.numbers, key.len())?;
        self.room.make_room(&mut self.starts, 1)?;
        self.room.push(&mut self.nodes, Node::NEW)?;
        self.numbers.extend_from_slice(key);
        self.starts.push(self.numbers.len());
        let Store { numbers, starts, ids, .. } = self;
        ids.insert_unique(hash, id, |&id| {
            FxBuildHasher.hash_one(&numbers[starts[id as usize]..starts[id as usize + 1]])
        });
        Ok(id)
    }
}
