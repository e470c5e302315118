//! Grundy values of a subtraction game, 64 heaps at a time in byte lanes.

use whowins_analysis::shape::Takes;
use whowins_budget::{Budget, Reservation, Stop};

use crate::lanes::{BLANK, GROUPS, LANES, Pivots, Planes, Sets, transpose};
use crate::simd::Simd;

/// A pass over the takes covers a page of 256 values. Past this many pages, one heap at a time is quicker.
const PAGES: usize = 6;
/// Takes of at least this many heaps are applied to that many at once, a batch of takes at a time, so that
/// neighbouring takes find the same values in the cache.
const TILE: usize = 512 * LANES;
const BATCH: usize = 96;

pub(crate) struct GrundyValues {
    takes: Vec<usize>,
    /// The takes are complete only for the heaps below this. A block may pass it, and what it finds there is never shown.
    end: usize,
    /// From this heap on, the moves are all the takes that fit.
    regular_from: usize,
    /// The takes below a tile, and in batches the others, as far as they can be made.
    near: Pivots,
    far: Vec<Pivots>,
    used: usize,
    values: Vec<u16>,
    greatest: usize,
    /// The halves of the values' low bytes; `low` has a list for each page, blank where a value is on another.
    /// Heap n is at index `n + TILE - dropped`, after blanks for the negative heaps.
    low: Vec<Vec<u8>>,
    high: Vec<u8>,
    dropped: usize,
    /// The halves from this index on are blanks for heaps that have no value yet.
    encoded: usize,
    /// For each block of a tile and each page.
    planes: Vec<Planes>,
    sets: Vec<Sets>,
    simd: Simd,
    memory: Reservation,
}

impl GrundyValues {
    /// `takes` are those of the heaps below `end`. The irregular heaps must be seeded.
    pub fn new(takes: Takes, end: usize, simd: Simd, budget: &Budget) -> GrundyValues {
        GrundyValues {
            takes: takes.takes,
            end,
            regular_from: takes.regular_from,
            near: Pivots::default(),
            far: Vec::new(),
            used: 0,
            values: Vec::new(),
            greatest: 0,
            low: Vec::new(),
            high: vec![0; TILE],
            dropped: 0,
            encoded: TILE,
            planes: Vec::new(),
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
        &self.values[..self.values.len().min(self.end)]
    }

    /// How many of the first values of a suspect checkpoint are right.
    ///
    /// The first wrong value was found less than a block past some run's last row, from right values, but without the
    /// takes beyond that row. Such a take leaves less than a block, and a mex changes only by an option equal to it.
    /// Where some heaps are irregular, a later run may have mended that first value but not those built on it.
    pub fn right_prefix(&self, values: &[u16], budget: &Budget) -> Result<usize, Stop> {
        if self.regular_from > 0 {
            return Ok(0);
        }
        let mut meter = budget.meter();
        let mut right = values.len();
        for &take in &self.takes {
            meter.tick(LANES as u64 / 8)?;
            let first_wrong = (take..right.min(take + LANES)).find(|&heap| values[heap] == values[heap - take]);
            right = first_wrong.unwrap_or(right);
        }
        Ok(right)
    }

    /// Computes at least the heaps below `len`. A value that does not fit 16 bits counts as out of memory.
    pub fn extend(&mut self, len: usize, budget: &Budget) -> Result<(), Stop> {
        let mut meter = budget.meter();
        while self.values.len() < len {
            self.memory.make_room(&mut self.values, TILE)?;
            // The next value is at most one more than the greatest, so a block always gets somewhere.
            let groups = (self.greatest + 1) / 16 + 1;
            if groups > PAGES * GROUPS {
                meter.tick(self.single()?)?;
                continue;
            }
            self.prepare(groups.div_ceil(GROUPS))?;
            let blocks = if self.far.is_empty() { 1 } else { (len - self.values.len()).min(TILE).div_ceil(LANES) };
            self.tile(blocks, groups, budget);
            meter.tick((blocks * (32 + self.used * (2 + groups) / 32)) as u64)?;
        }
        Ok(())
    }

    /// Appends one value the plain way, and returns the steps.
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

    /// Appends the values of some blocks, as far as they lie within the groups.
    fn tile(&mut self, blocks: usize, groups: usize, budget: &Budget) {
        let pages = groups.div_ceil(GROUPS);
        self.planes.clear();
        self.planes.resize(blocks * pages, Planes::EMPTY);
        if !self.far.is_empty() {
            let at = self.encode(blocks * LANES);
            let share = self.planes.len().div_ceil(budget.threads().min(1 + blocks * self.used / (1 << 16)));
            budget.for_each(self.planes.chunks_mut(share).enumerate(), |(part, planes)| {
                for batch in &self.far {
                    for (index, planes) in (part * share..).zip(&mut *planes) {
                        let block = index / pages;
                        let page = index % pages;
                        let groups = (groups - page * GROUPS).min(GROUPS);
                        batch.cover(self.simd, &self.low[page], &self.high, at + block * LANES, groups, planes);
                    }
                }
            });
        }
        self.simd.run(
            #[inline(always)]
            || {
                for block in 0..blocks {
                    if !self.block(block * pages, groups) {
                        break;
                    }
                }
            },
        );
    }

    /// Adds the takes and the pages that the next tile needs, drops what it cannot reach, and makes room for it.
    fn prepare(&mut self, pages: usize) -> Result<(), Stop> {
        let end = self.values.len() + TILE;
        while let Some(&take) = self.takes.get(self.used).filter(|&&take| take < end) {
            self.memory.grow(32)?;
            if take >= TILE && self.far.last().is_none_or(|batch| batch.len() == BATCH) {
                self.far.push(Pivots::default());
            }
            self.far.last_mut().unwrap_or(&mut self.near).push(take, 0);
            self.used += 1;
        }
        while self.low.len() < pages {
            self.low.push(self.memory.filled(BLANK, self.high.len())?);
            self.sets.push(Sets([[0; LANES]; 4]));
        }
        let needed = self.takes.last().map_or(0, |longest| longest + TILE);
        let stale =
            if self.encoded > needed.saturating_mul(2).saturating_add(1 << 16) { self.encoded - needed } else { 0 };
        self.dropped += stale;
        self.encoded -= stale;
        self.low.iter_mut().chain([&mut self.high]).for_each(|halves| drop(halves.drain(..stale)));
        for halves in self.low.iter_mut().chain([&mut self.high]) {
            self.memory.make_room(halves, (end + TILE - self.dropped).saturating_sub(halves.len()))?;
        }
        Ok(())
    }

    /// Brings the halves up to the next heap, adds `blanks`, and returns that heap's index.
    #[inline(always)]
    fn encode(&mut self, blanks: usize) -> usize {
        let fresh = &self.values[self.encoded + self.dropped - TILE..];
        let next = self.encoded + fresh.len();
        for (page, low) in self.low.iter_mut().enumerate() {
            low.truncate(self.encoded);
            low.extend(fresh.iter().map(|&value| if value >> 8 == page as u16 { value as u8 & 15 } else { BLANK }));
            low.resize(next + blanks, BLANK);
        }
        self.high.truncate(self.encoded);
        self.high.extend(fresh.iter().map(|&value| value as u8 >> 4));
        self.high.resize(next + blanks, 0);
        self.encoded = next;
        next
    }

    /// Appends the values of the block whose planes start at `first`, and says whether all lie within the groups.
    #[inline(always)]
    fn block(&mut self, first: usize, groups: usize) -> bool {
        let at = self.encode(LANES);
        for (page, (low, sets)) in self.low.iter().zip(&mut self.sets).enumerate() {
            let planes = &mut self.planes[first + page];
            let groups = (groups - page * GROUPS).min(GROUPS);
            self.near.cover(self.simd, low, &self.high, at, groups, planes);
            transpose(planes, sets, groups.div_ceil(4));
        }
        // The takes that lead from one heap of the block to another are applied as the values come.
        let near = self.takes.iter().take_while(|&&take| take < LANES).fold(0u64, |near, take| near | 1 << take);
        for lane in 0..LANES {
            let mut value = 0;
            for word in (0..groups.div_ceil(4)).rev() {
                let ones = self.sets[word / 4].0[word % 4][lane].trailing_ones() as usize;
                value = ones + std::hint::select_unpredictable(ones == 64, value, 0);
            }
            if value >= 16 * groups {
                return false;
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
        true
    }
}
