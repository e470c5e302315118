//! Sixty-four heaps at a time, on the guess that all of them are common.
//!
//! A common value is held as an 8-bit code, one byte lane a heap. The rare heaps give each lane its set of common
//! options, and the least missing one is the guess. A learned list of common heaps, the witnesses, then shows nearly
//! all smaller rare values to be options, and a scan looks for the rest. A heap where that fails is rare after all:
//! the block is cut back to just before it.

use whowins_budget::{Reservation, Stop};

use super::{Known, Rare, Split};
use crate::lanes::{BLANK, GROUPS, LANES, Pivots, Planes, Sets, transpose};

/// Codes have 8 bits, so values have 9.
pub(super) const CEILING: usize = 512;
/// A row of `Blocks::near`: 8 empty entries, so that rows can be read at any alignment, then one for each distance.
const ROW: usize = 8 + LANES + 8;

pub(super) struct Blocks {
    /// How many groups of 16 codes are followed. A heap with a greater code is left to the other engine.
    groups: usize,
    /// The halves of the codes of the heaps from `start` on; `low` is blank for a rare heap.
    low: Vec<u8>,
    high: Vec<u8>,
    start: usize,
    /// All moves that lead from a common heap to a common value.
    rare: Pivots,
    /// Some moves that lead from a common heap to a rare value.
    witnesses: Pivots,
    /// What a code adds to the sets of the later heaps of its own block: a row for each code and word.
    near: Vec<[u64; ROW]>,
    /// The common and the rare value of each code, at even and at odd heaps.
    common_values: [[u16; 256]; 2],
    rare_values: [[u16; 256]; 2],
    /// The codes of the rare values below the common value of each code, at even and at odd heaps.
    below: Vec<[[u64; 4]; 2]>,
    /// A running mean of the cost of scans for each block, in pivots.
    scanning: u64,
    planes: Planes,
    sets: Sets,
}

impl Blocks {
    pub fn new(known: &Known, counts: &[[u64; 2]]) -> Box<Blocks> {
        let space = known.space;
        let mut beyond = [0; GROUPS + 1];
        for (value, count) in counts.iter().enumerate() {
            beyond[..=usize::from(space.code(value as u16)) / 16]
                .iter_mut()
                .for_each(|sum| *sum += count[0] + count[1]);
        }
        let groups = (1..=GROUPS).find(|&groups| beyond[groups] * 512 <= beyond[0]).unwrap_or(GROUPS);
        let decode = |common| [0, 1].map(|heap| std::array::from_fn(|code| space.value(code as u8, heap, common)));
        let common_values: [[u16; 256]; 2] = decode(true);
        let rare_values: [[u16; 256]; 2] = decode(false);
        let below = |code: usize, parity: usize| {
            let count = rare_values[parity].partition_point(|&rare| rare < common_values[parity][code]);
            std::array::from_fn(|word| ((1u128 << count.saturating_sub(64 * word).min(64)) - 1) as u64)
        };
        let mut blocks = Box::new(Blocks {
            groups,
            low: Vec::new(),
            high: Vec::new(),
            start: usize::MAX,
            rare: Pivots::default(),
            witnesses: Pivots::default(),
            near: vec![[0; ROW]; 16 * groups * groups.div_ceil(4)],
            common_values,
            rare_values,
            below: (0..256).map(|code| [below(code, 0), below(code, 1)]).collect(),
            scanning: 0,
            planes: Planes::EMPTY,
            sets: Sets([[0; LANES]; 4]),
        });
        known.takes[1].iter().for_each(|&take| blocks.add_move(known, take, 0));
        known.rare.iter().for_each(|&Rare { heap, value }| blocks.add_rare(known, heap, value));
        blocks
    }

    pub fn add_rare(&mut self, known: &Known, heap: usize, value: u16) {
        known.takes[2].iter().for_each(|take| self.add_move(known, heap + take, value));
    }

    /// Heap n has the option `value of (n - back)` xor `value`.
    fn add_move(&mut self, known: &Known, back: usize, value: u16) {
        let code = known.space.code(value) as u8;
        if !known.space.keeps_common(value, back) {
            return self.witnesses.push(back, code);
        }
        self.rare.push(back, code);
        if back < LANES {
            let words = self.groups.div_ceil(4);
            for (from, rows) in self.near.chunks_exact_mut(words).enumerate() {
                let to = from ^ usize::from(code);
                if let Some(row) = rows.get_mut(to / 64) {
                    row[8 + back] |= 1 << (to % 64);
                }
            }
        }
    }

    /// Whether every take and every rare heap fits into the next heap, and no take that leaves one heap leaves a rare one.
    pub fn is_ready(&self, known: &Known) -> bool {
        let longest = known.takes.iter().filter_map(|takes| takes.last()).max().unwrap_or(&0);
        known.rare.last().map_or(0, |rare| rare.heap) + longest + 1 < known.values.len()
    }

    /// Appends up to a block of exact values. Says whether the block was whole, and the steps that it took.
    pub fn advance(&mut self, known: &mut Known, memory: &mut Reservation) -> Result<(bool, u64), Stop> {
        let first = known.values.len();
        self.encode_up_to(known, memory)?;
        let exact = known.simd.run(
            #[inline(always)]
            || match self.groups.div_ceil(4) {
                1 => self.block::<1>(known),
                2 => self.block::<2>(known),
                3 => self.block::<3>(known),
                _ => self.block::<4>(known),
            },
        );
        known.values.truncate(first + exact);
        self.low.truncate(first + exact - self.start);
        self.high.truncate(first + exact - self.start);
        Ok((exact == LANES, 64 + (self.rare.len() + self.witnesses.len()) as u64 / 8 + self.scanning / 8))
    }

    /// Brings the codes up to the next heap, as far back as the pivots reach, and adds a block of blanks.
    fn encode_up_to(&mut self, known: &Known, memory: &mut Reservation) -> Result<(), Stop> {
        let n = known.values.len();
        let reach = self.rare.reach().max(self.witnesses.reach());
        let keep = n.saturating_sub(2 * reach + 4096);
        if n - reach < self.start {
            self.start = keep;
            self.low.clear();
            self.high.clear();
        } else if keep > self.start + 2 * reach + (1 << 16) {
            let stale = (keep - self.start).min(self.low.len());
            self.low.drain(..stale);
            self.high.drain(..stale);
            self.start = keep;
        }
        let from = self.start + self.low.len();
        memory.make_room(&mut self.low, n + LANES - from)?;
        memory.make_room(&mut self.high, n + LANES - from)?;
        for (heap, &value) in known.values.iter().enumerate().skip(from) {
            let code = known.space.code(value) as u8;
            self.low.push(if known.space.is_common(value, heap) { code & 15 } else { BLANK });
            self.high.push(code >> 4);
        }
        self.low.extend_from_slice(&[BLANK; LANES]);
        self.high.extend_from_slice(&[0; LANES]);
        Ok(())
    }

    /// Appends guesses, and returns how many of them are right.
    #[inline(always)]
    fn block<const WORDS: usize>(&mut self, known: &mut Known) -> usize {
        let first = known.values.len();
        let at = first - self.start;
        self.planes.0[..8 * WORDS].fill([0; LANES]);
        self.rare.cover(known.simd, &self.low, &self.high, at, self.groups, &mut self.planes);
        transpose(&self.planes, &mut self.sets, WORDS);
        let mut codes = [0; LANES];
        let guessed = self.guess::<WORDS>(&mut codes);
        self.low[at..at + guessed].iter_mut().zip(codes).for_each(|(low, code)| *low = code & 15);
        self.high[at..at + guessed].iter_mut().zip(codes).for_each(|(high, code)| *high = code >> 4);
        known.values.extend((0..guessed).map(|lane| self.common_values[(first + lane) % 2][usize::from(codes[lane])]));
        let greatest = known.values[first..].iter().fold(0, |bits, value| bits | value);
        known.ceiling = known.ceiling.max((usize::from(greatest) + 1).next_power_of_two());

        self.planes.0[..8 * WORDS].fill([0; LANES]);
        self.witnesses.cover(known.simd, &self.low, &self.high, at, self.groups, &mut self.planes);
        transpose(&self.planes, &mut self.sets, WORDS);
        let mut cost = 0;
        // The split by a common heap that took the longest scan is the next witness.
        let mut hardest = None;
        for (lane, &code) in codes.iter().enumerate().take(guessed) {
            let n = first + lane;
            let below = &self.below[usize::from(code)][n % 2];
            for (word, below) in below.iter().enumerate() {
                let mut missing = below & if word < WORDS { !self.sets.0[word][lane] } else { !0 };
                while missing != 0 {
                    let value = self.rare_values[n % 2][64 * word + missing.trailing_zeros() as usize];
                    missing &= missing - 1;
                    let mut pairs = 0;
                    let Some(split) = known.find_split(n, 1, value, &mut pairs) else { return lane };
                    cost += 8 + pairs / 128;
                    if known.space.is_common(known.values[split.smaller], split.smaller) {
                        hardest = hardest.max(Some((pairs, split)));
                    }
                }
            }
        }
        self.scanning = (7 * self.scanning + cost) / 8;
        // From here on the witness is the smaller part, and so never equal to the other.
        if let Some((_, Split { take, smaller: heap })) = hardest
            && self.scanning * 4 > self.witnesses.len() as u64
            && 2 * heap + take < first
        {
            self.witnesses.push(heap + take, known.space.code(known.values[heap]) as u8);
        }
        guessed
    }

    /// Takes each heap's least missing code in turn, and returns how many heaps have one within the groups.
    #[inline(always)]
    fn guess<const WORDS: usize>(&mut self, codes: &mut [u8; LANES]) -> usize {
        for eighth in 0..LANES / 8 {
            for lane in 8 * eighth..8 * eighth + 8 {
                let mut code = 0;
                for word in (0..WORDS).rev() {
                    let ones = self.sets.0[word][lane].trailing_ones() as usize;
                    code = ones + std::hint::select_unpredictable(ones == 64, code, 0);
                }
                if code >= 16 * self.groups {
                    return lane;
                }
                codes[lane] = code as u8;
                for (sets, row) in self.sets.0.iter_mut().zip(&self.near[code * WORDS..][..WORDS]) {
                    let row = &row[8 - lane % 8..][..LANES];
                    for (sets, row) in sets[8 * eighth..].chunks_exact_mut(8).zip(row.chunks_exact(8)) {
                        let merged: [u64; 8] = std::array::from_fn(|i| sets[i] | row[i]);
                        sets.copy_from_slice(&merged);
                    }
                }
            }
        }
        LANES
    }
}
