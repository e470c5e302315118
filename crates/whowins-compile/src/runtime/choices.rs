//! `subsets` and `product` on the heap, in the order that the plain calculator gives them.

use whowins_budget::Meter;
use whowins_rules::limits::MAX_MEMBERS;

use super::heap::{Heap, Kind, places_of, reference};
use crate::Refusal;

impl Heap {
    /// The list of `count` lists, each of the words at the addresses that `next` leaves.
    fn lists(
        &mut self,
        count: u64,
        size: u64,
        meter: &mut Meter,
        mut next: impl FnMut(&mut Vec<usize>),
    ) -> Result<i64, Refusal> {
        if size > MAX_MEMBERS {
            return Err(Refusal::Unsure);
        }
        meter.tick(2 + size / 4)?;
        let all = self.allocate(count as usize)?;
        let mut addresses = Vec::new();
        for place in all.clone() {
            next(&mut addresses);
            let own = self.allocate(addresses.len())?;
            own.clone().zip(&addresses).for_each(|(to, &from)| self.words[to] = self.words[from]);
            self.words[place] = reference(Kind::List, own);
        }
        Ok(reference(Kind::List, all))
    }

    /// Those whose length lies from `least` to `most`.
    pub fn subsets(&mut self, list: i64, least: i64, most: i64, meter: &mut Meter) -> Result<i64, Refusal> {
        let members = places_of(list);
        let len = members.len() as i64;
        let (mut count, mut size) = (0u64, 0u64);
        for kept in least.max(0)..=most.min(len) {
            let choose = |ways: u64, chosen: i64| {
                Some(ways * (len - chosen) as u64 / (chosen + 1) as u64).filter(|&ways| ways <= MAX_MEMBERS)
            };
            let ways = (0..kept.min(len - kept)).try_fold(1, choose).ok_or(Refusal::Unsure)?;
            (count, size) = (count + ways, size.saturating_add(ways * (1 + kept as u64)));
        }
        let mut length = least.max(0) as usize;
        self.lists(count, size, meter, |addresses| {
            let kept = addresses.len();
            match (0..kept).rfind(|&slot| addresses[slot] + kept - slot < members.end) {
                Some(moved) => {
                    let next = addresses[moved] + 1;
                    addresses[moved..].iter_mut().zip(next..).for_each(|(address, next)| *address = next);
                }
                None => {
                    addresses.clear();
                    addresses.extend(members.clone().take(length));
                    length += 1;
                }
            }
        })
    }

    /// Of a list of lists or sets. The last choice varies fastest.
    pub fn product(&mut self, choices: i64, meter: &mut Meter) -> Result<i64, Refusal> {
        let _room = meter.budget().reserve(32 * places_of(choices).len() as u64)?;
        let choices: Vec<_> = self.members(choices).iter().map(|&choice| places_of(choice)).collect();
        let count = choices.iter().fold(1u64, |count, choice| count.saturating_mul(choice.len() as u64));
        self.lists(count, count.saturating_mul(1 + choices.len() as u64), meter, |addresses| {
            let moved = (0..addresses.len()).rfind(|&at| addresses[at] + 1 < choices[at].end);
            addresses.truncate(moved.map_or(0, |moved| moved + 1));
            addresses.last_mut().into_iter().for_each(|address| *address += 1);
            addresses.extend(choices[addresses.len()..].iter().map(|choice| choice.start));
        })
    }
}
