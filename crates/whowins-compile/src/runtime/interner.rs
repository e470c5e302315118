//! Gives each distinct list or text a number, and keeps it as packed bytes.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use whowins_budget::{Budget, Reservation, Stop};

use super::heap::{Heap, Kind, is_reference, kind_of, reference};

/// The greatest number that a value can get.
pub(crate) const MOST_ID: i64 = u32::MAX as i64;
/// The most bytes of one word.
const WORD_BYTES: usize = 10;

#[derive(Clone, Copy)]
struct Entry {
    id: u32,
    /// Kept so that the table can grow without a visit to each value.
    hash: u32,
}

pub(super) struct Interner {
    /// The values, one after another. Each is a header and its members; a header is odd, and a number is even.
    bytes: Vec<u8>,
    starts: Vec<usize>,
    table: HashTable<Entry>,
    /// The bytes of the longest value.
    pub longest: usize,
    memory: Reservation,
}

fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[inline]
fn write(bytes: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
}

#[inline]
fn take(bytes: &mut &[u8]) -> u64 {
    let (mut value, mut shift) = (0, 0);
    while let Some(&byte) = bytes.split_off_first() {
        value |= u64::from(byte & 0x7f) << shift;
        shift += 7;
        if byte < 0x80 {
            break;
        }
    }
    value
}

/// Takes one value off the front of `bytes`.
fn unpacked(bytes: &mut &[u8], heap: &mut Heap) -> Result<i64, Stop> {
    let header = take(bytes);
    if header & 1 == 0 {
        return Ok((header >> 2) as i64 ^ -((header >> 1 & 1) as i64));
    }
    let kind = Kind::ALL[(header >> 1 & 3) as usize];
    let places = heap.allocate((header >> 3) as usize)?;
    for place in places.clone() {
        heap.words[place] = match (kind, bytes.first()) {
            (Kind::Text, _) => take(bytes) as i64,
            (_, Some(&small)) if small & 0x83 == 0 => take(bytes) as i64 >> 2,
            _ => unpacked(bytes, heap)?,
        };
    }
    Ok(reference(kind, places))
}

impl Interner {
    pub fn new(budget: &Budget) -> Interner {
        let (bytes, table) = (Vec::new(), HashTable::new());
        Interner { bytes, starts: vec![0], table, longest: 0, memory: budget.reservation() }
    }

    fn pack(&mut self, value: i64, heap: &Heap) -> Result<(), Stop> {
        let (kind, members) = (kind_of(value), heap.members(value));
        self.memory.make_room(&mut self.bytes, WORD_BYTES * (1 + members.len()))?;
        write(&mut self.bytes, (members.len() as u64) << 3 | (kind as u64) << 1 | 1);
        for &member in members {
            if kind == Kind::Text {
                write(&mut self.bytes, member as u64);
            } else if is_reference(member) {
                self.pack(member, heap)?;
                self.memory.make_room(&mut self.bytes, WORD_BYTES * members.len())?;
            } else {
                write(&mut self.bytes, ((member << 1 ^ member >> 63) as u64) << 1);
            }
        }
        Ok(())
    }

    /// The number of a value on the heap, and how many bytes it has.
    pub fn intern(&mut self, value: i64, heap: &Heap) -> Result<(i64, usize), Stop> {
        let count = self.starts.len() - 1;
        let start = self.starts[count];
        self.bytes.truncate(start);
        self.pack(value, heap)?;
        let packed = &self.bytes[start..];
        let hash = FxBuildHasher.hash_one(packed) as u32;
        let bytes_of = |id: usize| &self.bytes[self.starts[id]..self.starts[id + 1]];
        let is_it = |entry: &Entry| entry.hash == hash && bytes_of(entry.id as usize) == packed;
        if let Some(entry) = self.table.find(spread(hash), is_it) {
            return Ok((entry.id.into(), packed.len()));
        }
        let id = u32::try_from(count).map_err(|_| Stop::Memory)?;
        if self.table.len() == self.table.capacity() {
            // The table doubles, and the old one lives until the new one is full.
            self.memory.grow(2 * (size_of::<Entry>() as u64 + 2) * (count as u64 + 4))?;
        }
        self.memory.push(&mut self.starts, self.bytes.len())?;
        self.table.insert_unique(spread(hash), Entry { id, hash }, |entry| spread(entry.hash));
        self.longest = self.longest.max(packed.len());
        Ok((id.into(), packed.len()))
    }

    /// Puts the value with a number on the heap.
    pub fn unpack(&self, id: i64, heap: &mut Heap) -> Result<i64, Stop> {
        unpacked(&mut &self.bytes[self.starts[id as usize]..], heap)
    }
}
