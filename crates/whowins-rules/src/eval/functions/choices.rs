//! Lists of all the ways to choose. Each works out its size first, so one that cannot fit is refused at once.

use std::ops::RangeInclusive;

use super::{Work, saturated};
use crate::limits::MAX_MEMBERS;
use crate::{Datum, Error, Int, List};

/// A total above this has more partitions than any value can hold.
const GREATEST_TOTAL: usize = 100;

/// n choose k, or `u64::MAX` where that is past the limit on a value.
fn binomial(n: usize, k: usize) -> u64 {
    let mut ways = 1;
    for chosen in 0..k.min(n - k) {
        ways = ways * (n - chosen) as u64 / (chosen + 1) as u64;
        if ways > MAX_MEMBERS {
            return u64::MAX;
        }
    }
    ways
}

/// How many partitions `total` has, and how many parts they have together.
fn partition_counts(total: usize) -> (u64, u64) {
    let mut ways = vec![0_u64; total + 1];
    ways[0] = 1;
    for part in 1..=total {
        (part..=total).for_each(|sum| ways[sum] += ways[sum - part]);
    }
    // A part stands at least j times in as many partitions as the rest, after j copies of it, has.
    let copies = (1..=total).flat_map(|part| (part..=total).step_by(part));
    (ways[total], copies.map(|used| ways[total - used]).sum())
}

impl Work<'_> {
    /// By length, and then in the order of the places that are kept.
    pub(super) fn subsets(&mut self, members: &List, lengths: RangeInclusive<usize>) -> Result<Datum, Error> {
        let mut count = 0_u64;
        let mut size = 0_u64;
        for length in lengths.clone() {
            let ways = binomial(members.len(), length);
            count = count.saturating_add(ways);
            size = size.saturating_add(ways.saturating_mul(1 + length as u64));
            if size > MAX_MEMBERS {
                break;
            }
        }
        let mut all = self.expecting(count, size)?;
        for length in lengths {
            let spare = members.len() - length;
            let mut places: Vec<usize> = (0..length).collect();
            loop {
                let subset = self.collect(places.iter().map(|&place| members[place].clone()))?;
                all.push(Datum::List(subset), self.meter)?;
                let Some(moved) = (0..length).rfind(|&slot| places[slot] < slot + spare) else { break };
                let next = places[moved] + 1;
                places[moved..].iter_mut().zip(next..).for_each(|(place, next)| *place = next);
            }
        }
        Ok(Datum::List(all.finish()))
    }

    /// In dictionary order.
    pub(super) fn partitions(&mut self, total: &Int) -> Result<Datum, Error> {
        if total.is_negative() {
            return Ok(Datum::list([]));
        }
        let total = total.to_usize().unwrap_or(usize::MAX).min(GREATEST_TOTAL);
        let (count, parts) = partition_counts(total);
        let mut all = self.expecting(count, count + parts)?;
        let mut parts = vec![1_usize; total];
        loop {
            all.push(Datum::List(self.collect(parts.iter().map(|&part| part.into()))?), self.meter)?;
            // The next raises the last part but one, and shares the rest out in parts of that size.
            let (Some(last), Some(raised)) = (parts.pop(), parts.pop()) else { break };
            let least = raised + 1;
            let mut rest = raised + last;
            while rest >= 2 * least {
                parts.push(least);
                rest -= least;
            }
            parts.push(rest);
        }
        Ok(Datum::List(all.finish()))
    }

    /// The last choice varies fastest.
    pub(super) fn product(&mut self, choices: &List) -> Result<Datum, Error> {
        let mut count = 1_u64;
        for choice in choices.iter() {
            count = count.saturating_mul(saturated(&self.len(choice)?));
        }
        let mut all = self.expecting(count, count.saturating_mul(1 + choices.len() as u64))?;
        if count > 0 {
            let choices = choices.iter().map(|choice| self.members(choice)).collect::<Result<Vec<_>, _>>()?;
            let mut places = vec![0; choices.len()];
            loop {
                let chosen = self.collect(choices.iter().zip(&places).map(|(choice, &place)| choice[place].clone()))?;
                all.push(Datum::List(chosen), self.meter)?;
                let Some(moved) = (0..places.len()).rfind(|&at| places[at] + 1 < choices[at].len()) else { break };
                places[moved] += 1;
                places[moved + 1..].fill(0);
            }
        }
        Ok(Datum::List(all.finish()))
    }
}
