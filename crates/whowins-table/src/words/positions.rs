//! Numbers the positions that the search in words meets, and keeps how far each has come.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use whowins_budget::Reservation;

use super::Code;
use super::eval::{Halt, Worked};
use crate::valuation::Plies;

pub(super) type Id = u32;

/// A hash slot has 5 bytes, and the table is over 3/8 full.
const HASH_BYTES: u64 = 14;
/// Heaps below this in a game of one coordinate are found without hashing.
const DIRECT: usize = 256;

#[derive(Clone, Copy)]
pub(super) enum State {
    New,
    /// On the path of the search.
    Open,
    Solved(Code),
}

pub(super) struct Positions {
    pub width: usize,
    numbers: Vec<i64>,
    pub states: Vec<State>,
    ids: HashTable<Id>,
    /// One more than the id, or 0.
    direct: [u16; DIRECT],
    memory: Reservation,
}

impl Positions {
    pub fn new(width: usize, memory: Reservation) -> Positions {
        Positions { width, numbers: Vec::new(), states: Vec::new(), ids: HashTable::new(), direct: [0; DIRECT], memory }
    }

    pub fn get(&self, id: Id) -> &[i64] {
        &self.numbers[id as usize * self.width..][..self.width]
    }

    #[inline]
    pub fn id(&mut self, position: &[i64]) -> Worked<Id> {
        let heap = if let &[heap] = position { usize::try_from(heap).ok().filter(|&heap| heap < DIRECT) } else { None };
        match heap.map(|heap| self.direct[heap]) {
            Some(known @ 1..) => Ok(Id::from(known - 1)),
            _ => self.hashed_id(position, heap),
        }
    }

    fn hashed_id(&mut self, position: &[i64], heap: Option<usize>) -> Worked<Id> {
        let hash = |position: &[i64]| FxBuildHasher.hash_one(position.iter().fold(0_u64, mixed));
        if let Some(&id) = self.ids.find(hash(position), |&id| self.get(id).iter().eq(position)) {
            return Ok(id);
        }
        let Positions { width, numbers, states, ids, direct, memory } = self;
        if states.len() >= Plies::MOST_POSITIONS {
            return Err(Halt::Declined);
        }
        if states.len() == states.capacity() {
            let more = states.len().max(64);
            memory.make_room(states, more)?;
            memory.make_room(numbers, states.capacity() * *width - numbers.len())?;
            memory.grow(more as u64 * HASH_BYTES)?;
        }
        let id = states.len() as Id;
        states.push(State::New);
        numbers.extend_from_slice(position);
        match heap.zip(u16::try_from(id + 1).ok()) {
            Some((heap, known)) => direct[heap] = known,
            None => drop(ids.insert_unique(hash(position), id, |&id| hash(&numbers[id as usize * *width..][..*width]))),
        }
        Ok(id)
    }
}

fn mixed(hash: u64, &number: &i64) -> u64 {
    (hash.rotate_left(29) ^ number as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
