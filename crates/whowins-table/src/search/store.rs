//! Numbers every packed key that is met, and keeps one node for each.

use std::hash::BuildHasher;
use std::ops::{Index, IndexMut};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use whowins_budget::{Budget, Reservation, Stop};

use crate::valuation::Plies;

/// A hash slot has 5 bytes, and the table is over 3/8 full.
const HASH_BYTES: u64 = 14;

pub(super) type Id = u32;

pub(super) struct Store<Node> {
    bytes: Vec<u8>,
    /// Key i is `bytes[starts[i]..starts[i + 1]]`.
    starts: Vec<usize>,
    ids: HashTable<Id>,
    nodes: Vec<Node>,
    memory: Reservation,
}

#[inline]
fn key<'a>(bytes: &'a [u8], starts: &[usize], id: Id) -> &'a [u8] {
    &bytes[starts[id as usize]..starts[id as usize + 1]]
}

impl<Node: Default> Store<Node> {
    pub fn new(budget: &Budget) -> Store<Node> {
        let memory = budget.reservation();
        Store { bytes: Vec::new(), starts: vec![0], ids: HashTable::new(), nodes: Vec::new(), memory }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn key(&self, id: Id) -> &[u8] {
        key(&self.bytes, &self.starts, id)
    }

    /// The number of `wanted`, which gets a default node if it is new.
    pub fn id(&mut self, wanted: &[u8]) -> Result<Id, Stop> {
        let hash = FxBuildHasher.hash_one(wanted);
        // A call to compare memory would cost more than these few bytes do.
        if let Some(&id) = self.ids.find(hash, |&id| self.key(id).iter().eq(wanted)) {
            return Ok(id);
        }
        if self.len() >= Plies::MOST_POSITIONS {
            return Err(Stop::Memory);
        }
        let id = self.len() as Id;
        let Store { bytes, starts, ids, nodes, memory } = self;
        // Everything is paid for first, so that a refusal leaves the store whole.
        memory.grow(HASH_BYTES)?;
        memory.make_room(bytes, wanted.len())?;
        memory.make_room(starts, 1)?;
        memory.push(nodes, Node::default())?;
        bytes.extend_from_slice(wanted);
        starts.push(bytes.len());
        ids.insert_unique(hash, id, |&id| FxBuildHasher.hash_one(key(bytes, starts, id)));
        Ok(id)
    }
}

impl<Node> Index<Id> for Store<Node> {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id as usize]
    }
}

impl<Node> IndexMut<Id> for Store<Node> {
    fn index_mut(&mut self, id: Id) -> &mut Node {
        &mut self.nodes[id as usize]
    }
}
