//! One heap at a time: the engine that always applies.
//!
//! The options by the rare heaps and by the first few splits are marked. Each smaller value that is still unmarked is
//! then looked for among the other splits, until one is missing.

use super::{Known, Rare};

/// A vector scan passes this many pairs in the time that marking one takes.
const SCAN_SPEED: u64 = 16;
/// Starting and ending a scan costs as much as marking this many pairs.
const SCAN_START: u64 = 32;

#[derive(Default)]
pub(super) struct Single {
    seen: Vec<u8>,
    /// How many splits of each take are marked before the remaining values are searched for one by one.
    marked: usize,
}

impl Single {
    /// The value of the next heap, and the steps that it took.
    pub fn next(&mut self, known: &Known) -> (usize, u64) {
        let Known { values, rare, takes, .. } = known;
        let n = values.len();
        self.seen.clear();
        self.seen.resize(known.ceiling, 0);
        let seen = &mut self.seen[..];
        let within = seen.len() - 1;
        let mut mark = |value: u16| seen[usize::from(value) & within] = 1;
        if n > 0 && takes[0].binary_search(&n).is_ok() {
            mark(0);
        }
        takes[1].iter().take_while(|&&take| take < n).for_each(|take| mark(values[n - take]));
        // With many rare heaps, one scan of all splits for the answer is cheaper than marking theirs.
        let sparse = rare.len() as u64 * SCAN_SPEED < n as u64;
        for rest in takes[2].iter().filter_map(|&take| n.checked_sub(take)) {
            if sparse {
                let low = rare.partition_point(|rare| 2 * rare.heap < rest);
                let high = rare.partition_point(|rare| rare.heap < rest);
                let equal = usize::from(known.unequal && rare.get(low).is_some_and(|rare| 2 * rare.heap == rest));
                for part in [&rare[..low], &rare[(low + equal).min(high)..high]] {
                    part.iter().for_each(|&Rare { heap, value }| mark(values[rest - heap] ^ value));
                }
            }
            let count = self.marked.min(known.half(rest));
            if count > 0 {
                values[1..=count].iter().zip(values[rest - count..rest].iter().rev()).for_each(|(a, b)| mark(a ^ b));
            }
        }
        let mut pairs = 0;
        let mut scans = 0;
        let mut value = 0;
        let mut failed = 0;
        while let Some(gap) = first_zero(&seen[value..]) {
            value += gap;
            if sparse && known.space.is_common(value as u16, n) {
                break;
            }
            let before = pairs;
            if known.find_split(n, self.marked + 1, value as u16, &mut pairs).is_none() {
                failed = pairs - before;
                break;
            }
            scans += 1;
            value += 1;
        }
        if first_zero(&seen[value..]).is_none() {
            value = seen.len();
        }
        // Doubling the marks roughly halves the scans, so the best balance is near equal costs.
        let marking = (self.marked * takes[2].len()) as u64;
        let scanning = (pairs - failed) / SCAN_SPEED + scans * SCAN_START;
        let change = self.marked / 64 + 1;
        self.marked = if scanning > marking / 2 { self.marked + change } else { self.marked.saturating_sub(change) };
        let rare_pairs = if sparse { rare.len() * takes[2].len() } else { 0 };
        (value, 4 + (marking + scanning + failed / SCAN_SPEED + (rare_pairs + takes[1].len()) as u64) / 32)
    }
}

/// The first zero among bytes that are 0 or 1.
fn first_zero(bytes: &[u8]) -> Option<usize> {
    let full = 8 * bytes.chunks_exact(8).take_while(|&chunk| chunk == [1; 8]).count();
    bytes[full..].iter().position(|&byte| byte == 0).map(|index| full + index)
}
