//! An index of a list: for each key, the places of the members that have it.

use whowins_budget::{Reservation, Stop};

/// Keys that lie this close together, on average, need no search.
const DENSE_GAP: i64 = 4;

pub(super) struct Index {
    keys: Keys,
    /// For each key's number, where its places begin and end.
    buckets: Vec<[u32; 2]>,
    places: Vec<u32>,
}

enum Keys {
    From(i64),
    Sorted(Vec<i64>),
}

impl Keys {
    fn number(&self, key: i64) -> Option<usize> {
        match self {
            Keys::From(least) => usize::try_from(key - least).ok(),
            Keys::Sorted(keys) => keys.binary_search(&key).ok(),
        }
    }
}

impl Index {
    /// From pairs of a key and a place, with the places rising. A pair may come twice.
    pub fn new(pairs: &[[i64; 2]], memory: &mut Reservation) -> Result<Index, Stop> {
        let all_keys = || pairs.iter().map(|pair| pair[0]);
        let least = all_keys().min().unwrap_or(0);
        let span = all_keys().max().unwrap_or(0) - least + 1;
        let (keys, count) = if span <= DENSE_GAP * pairs.len() as i64 {
            (Keys::From(least), span as usize)
        } else {
            let mut sorted = Vec::new();
            memory.make_room(&mut sorted, pairs.len())?;
            sorted.extend(all_keys());
            sorted.sort_unstable();
            sorted.dedup();
            let count = sorted.len();
            (Keys::Sorted(sorted), count)
        };
        let mut buckets = memory.filled([0u32; 2], count)?;
        all_keys().filter_map(|key| keys.number(key)).for_each(|number| buckets[number][1] += 1);
        let mut start = 0;
        for bucket in &mut buckets {
            start += std::mem::replace(bucket, [start; 2])[1];
        }
        let mut places = memory.filled(0u32, pairs.len())?;
        for &[key, place] in pairs {
            let [start, end] = &mut buckets[keys.number(key).unwrap_or(0)];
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
