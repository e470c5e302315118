//! Grundy values of a subtraction game, 64 heaps at a time in byte lanes.

use whowins_budget::{Budget, Reservation, Stop};

use crate::lanes::{BLANK, GROUPS, LANES, Pivots, Planes, Sets, transpose};
use crate::simd::Simd;

/// A pass over the takes covers a page of 256 values. Past this many pages, one heap at a time is quicker.
const PAGES: usize = 6;

pub(crate) struct Values {
    takes: Vec<usize>,
    /// The first takes, as far as they can be made.
    pivots: Pivots,
    values: Vec<u16>,
    greatest: usize,
    /// The halves of the values' low bytes; `low` has a list for each page, blank where a value is on another.
    /// Heap n is at index `n + LANES - dropped`, after blanks for the negative heaps.
    low: Vec<Vec<u8>>,
    high: Vec<u8>,
    dropped: usize,
    planes: Box<Planes>,
    sets: Vec<Sets>,
    simd: Simd,
    memory: Reservation,
}

impl Values {
    /// `takes` are positive and sorted.
    pub fn new(takes: Vec<usize>, simd: Simd, budget: &Budget) -> Values {
        Values {
            takes,
            pivots: Pivots::default(),
            values: Vec::new(),
            greatest: 0,
            low: Vec::new(),
            high: vec![0; LANES],
            dropped: 0,
            planes: Box::new(Planes([[0; LANES]; 2 * GROUPS])),
            sets: Vec::new(),
            simd,
            memory: budget.reservation(),
        }
    }

    /// Declares the first values, past those that are known.
    pub fn seed(&mut self, values: &[u16]) -> Result<(), Stop> {
        let more = values.get(self.values.len()..).unwrap_or_default();
        self.memory.make_room(&mut self.values, more.len())?;
        self.values.extend_from_slice(more);
        self.greatest = self.greatest.max(more.iter().copied().max().map_or(0, usize::from));
        Ok(())
    }

    pub fn values(&self) -> &[u16] {
        &self.values
    }

    /// Computes at least the heaps below `len`. A value that does not fit 16 bits counts as out of memory.
    pub fn extend(&mut self, len: usize, budget: &Budget) -> Result<(), Stop> {
        let mut meter = budget.meter();
        while self.values.len() < len {
            self.memory.make_room(&mut self.values, LANES)?;
            // The next value is at most one more than the greatest, so a block always gets somewhere.
            let groups = (self.greatest + 1) / 16 + 1;
            if groups > PAGES * GROUPS {
                meter.tick(self.single()?)?;
                continue;
            }
            self.encode(groups.div_ceil(GROUPS))?;
            self.simd.run(
                #[inline(always)]
                || self.block(groups),
            );
            meter.tick((32 + self.pivots.len() * (2 + groups) / 32) as u64)?;
        }
        Ok(())
    }

    fn single(&mut self) -> Result<u64, Stop> {
        let n = self.values.len();
        let takes = &self.takes[..self.takes.partition_point(|&take| take <= n)];
        let mut seen = vec![false; self.greatest + 2];
        takes.iter().for_each(|take| seen[usize::from(self.values[n - take])] = true);
        let value = seen.iter().take_while(|&&seen| seen).count();
        self.values.push(u16::try_from(value).map_err(|_| Stop::Memory)?);
        self.greatest = self.greatest.max(value);
        Ok((takes.len() + value) as u64 / 16)
    }

    /// Brings the halves up to the next heap, and adds a block of blanks.
    fn encode(&mut self, pages: usize) -> Result<(), Stop> {
        let n = self.values.len();
        for &take in self.takes[self.pivots.len()..].iter().take_while(|&&take| take < n + LANES) {
            self.memory.grow(32)?;
            self.pivots.push(take, 0);
        }
        while self.low.len() < pages {
            self.low.push(self.memory.filled(BLANK, self.high.len())?);
            self.sets.push(Sets([[0; LANES]; 4]));
        }
        let needed = self.takes.last().map_or(0, |longest| longest + LANES);
        if self.high.len() > needed.saturating_mul(2).saturating_add(1 << 14) {
            let stale = self.high.len() - needed;
            self.low.iter_mut().chain([&mut self.high]).for_each(|halves| drop(halves.drain(..stale)));
            self.dropped += stale;
        }
        let fresh = &self.values[self.high.len() + self.dropped - LANES..];
        for (page, low) in self.low.iter_mut().enumerate() {
            self.memory.make_room(low, fresh.len() + LANES)?;
            low.extend(fresh.iter().map(|&value| if value >> 8 == page as u16 { value as u8 & 15 } else { BLANK }));
            low.extend_from_slice(&[BLANK; LANES]);
        }
        self.memory.make_room(&mut self.high, fresh.len() + LANES)?;
        self.high.extend(fresh.iter().map(|&value| value as u8 >> 4));
        self.high.extend_from_slice(&[0; LANES]);
        Ok(())
    }

    /// Appends the values of a block, as far as they lie within the groups.
    #[inline(always)]
    fn block(&mut self, groups: usize) {
        let at = self.high.len() - LANES;
        for (page, (low, sets)) in self.low.iter_mut().zip(&mut self.sets).enumerate() {
            let groups = (groups - page * GROUPS).min(GROUPS);
            self.pivots.cover(self.simd, low, &self.high, at, groups, &mut self.planes);
            transpose(&self.planes, sets, groups.div_ceil(4));
            low.truncate(at);
        }
        self.high.truncate(at);
        let near = self.takes.iter().take_while(|&&take| take < LANES).fold(0u64, |near, take| near | 1 << take);
        for lane in 0..LANES {
            let mut value = 0;
            for word in (0..groups.div_ceil(4)).rev() {
                let ones = self.sets[word / 4].0[word % 4][lane].trailing_ones() as usize;
                value = ones + std::hint::select_unpredictable(ones == 64, value, 0);
            }
            if value >= 16 * groups {
                return;
            }
            self.values.push(value as u16);
            self.greatest = self.greatest.max(value);
            let sets = &mut self.sets[value / 256].0[value / 64 % 4];
            let mut later = near << lane;
            while later != 0 {
                sets[later.trailing_zeros() as usize] |= 1 << (value % 64);
                later &= later - 1;
            }
        }
    }
}
