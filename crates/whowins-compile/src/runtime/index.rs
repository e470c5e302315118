//! An index of a list: for each key, the places of the members that have it.

use rustc_hash::FxHashMap;
use whowins_budget::{Reservation, Stop};

/// Keys that lie this close together, on average, need no hashing.
const DENSE_GAP: i64 = 4;
/// The most that a hash table needs for a key, while it grows.
const HASHED_BYTES: u64 = 64;

pub(super) struct Index {
    keys: Keys,
    /// For each key's number, where its places begin and end.
    buckets: Vec<[u32; 2]>,
    places: Vec<u32>,
}

enum Keys {
    From(i64),
    Hashed(FxHashMap<i64, u32>),
}

impl Keys {
    fn number(&self, key: i64) -> Option<usize> {
        match self {
            Keys::From(least) => usize::try_from(key - least).ok(),
            Keys::Hashed(numbers) => numbers.get(&key).map(|&number| number as usize),
        }
    }
}

impl Index {
    /// From pairs of a key and a place, with the places rising. A pair may come twice. The keys are overwritten.
    pub fn new(pairs: &mut [[i64; 2]], memory: &mut Reservation) -> Result<Index, Stop> {
        let least = pairs.iter().map(|pair| pair[0]).min().unwrap_or(0);
        let span = pairs.iter().map(|pair| pair[0]).max().unwrap_or(0) - least + 1;
        let (count, keys) = if span <= DENSE_GAP * pairs.len() as i64 {
            pairs.iter_mut().for_each(|pair| pair[0] -= least);
            (span as usize, Keys::From(least))
        } else {
            let mut numbers = FxHashMap::default();
            for [key, _] in pairs.iter_mut() {
                let next = numbers.len();
                if next == numbers.capacity() {
                    memory.grow(HASHED_BYTES * (next as u64 / 2 + 4))?;
                }
                *key = (*numbers.entry(*key).or_insert(next as u32)).into();
            }
            (numbers.len(), Keys::Hashed(numbers))
        };
        let mut buckets = memory.filled([0u32; 2], count)?;
        pairs.iter().for_each(|pair| buckets[pair[0] as usize][1] += 1);
        let mut start = 0;
        for bucket in &mut buckets {
            start += std::mem::replace(bucket, [start; 2])[1];
        }
        let mut places = memory.filled(0u32, pairs.len())?;
        for &mut [number, place] in pairs {
            let [start, end] = &mut buckets[number as usize];
            if start == end || places[*end as usize - 1] != place as u32 {
                places[*end as usize] = place as u32;
                *end += 1;
            }
        }
        Ok(Index { keys, buckets, places })
    }

    /// The places for a key, rising.
    pub fn places(&self, key: i64) -> &[u32] {
        let bucket = self.keys.number(key).and_then(|number| self.buckets.get(number));
        bucket.map_or(&[], |&[start, end]| &self.places[start as usize..end as usize])
    }
}
