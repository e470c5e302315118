//! The set of heaps with no move into the set, as a bitmap, by ORs of its own shifted copies.
//!
//! A take of at least B cannot lead from one heap of a block of B to another, so it is applied to the whole block at
//! once. The takes are sorted into levels by size, and each level has the largest block that its takes allow.

use whowins_budget::{Budget, Reservation, Stop};

use super::shifted::or_shifted;
use crate::simd::Simd;

/// The block sizes, in heaps. The last keeps a block and what a run of takes reads within the cache.
const BLOCKS: [usize; 5] = [64, 512, 4096, 1 << 15, 1 << 18];
const TOP: usize = BLOCKS[BLOCKS.len() - 1];
/// Zero bytes before bit 0, which stand for the negative heaps that a block's takes may reach.
const PAD: usize = TOP / 8 + 8;

/// A set of heaps, with room for whole blocks and for reads before heap 0.
#[derive(Default)]
pub(super) struct Bitmap(Vec<u8>);

impl Bitmap {
    /// Makes room for the heaps below `len`; new ones are not members.
    pub fn grow(&mut self, len: usize, memory: &mut Reservation) -> Result<(), Stop> {
        let bytes = (PAD + len.div_ceil(64) * 8 + 1024).max(self.0.len());
        let more = bytes - self.0.len();
        memory.make_room(&mut self.0, more)?;
        self.0.resize(bytes, 0);
        Ok(())
    }

    /// Heap n is bit `n % 8` of byte `n / 8`.
    pub fn bytes(&self) -> &[u8] {
        self.0.get(PAD..).unwrap_or_default()
    }

    /// The members among the 64 heaps from `64 * index`.
    #[inline(always)]
    pub fn word(&self, index: usize) -> u64 {
        load(&self.0, PAD + 8 * index)
    }

    #[inline(always)]
    pub fn set_word(&mut self, index: usize, word: u64) {
        self.0[PAD + 8 * index..][..8].copy_from_slice(&word.to_le_bytes());
    }

    /// The members in some words.
    fn as_shifts(&self, words: std::ops::Range<usize>) -> Shifts {
        let mut shifts = Shifts::default();
        for index in words {
            let mut word = self.word(index);
            while word != 0 {
                let heap = 64 * index + word.trailing_zeros() as usize;
                shifts[heap % 8].push(heap / 8);
                word &= word - 1;
            }
        }
        shifts
    }

    pub fn insert(&mut self, heap: usize) {
        self.0[PAD + heap / 8] |= 1 << (heap % 8);
    }
}

#[inline(always)]
fn load(bytes: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(bytes[at..at + 8].as_chunks().0[0])
}

/// Shifts by whole bytes, sorted, for each shift of 0 to 7 bits.
type Shifts = [Vec<usize>; 8];

struct Level {
    block: usize,
    takes: Shifts,
    /// The takes as they are, at the level of single words.
    small: Vec<usize>,
    count: usize,
    longest: usize,
    /// The takes as a set, where they are so many that shifting them by the members may be quicker.
    bitmap: Option<Bitmap>,
    /// The heaps of the current block that this level and those above it rule out.
    excluded: Vec<u64>,
}

pub(super) struct Sieve {
    /// The takes below 64.
    near: u64,
    /// From the largest block to the smallest; none is empty.
    levels: Vec<Level>,
    simd: Simd,
}

impl Sieve {
    /// `takes` are positive and sorted.
    pub fn new(takes: &[usize], simd: Simd, memory: &mut Reservation) -> Result<Sieve, Stop> {
        let mut levels = Vec::new();
        let mut rest = takes;
        for block in BLOCKS.into_iter().rev() {
            let own;
            (rest, own) = rest.split_at(rest.partition_point(|&take| take < block));
            let Some(&longest) = own.last() else { continue };
            let mut level = Level {
                block,
                takes: Shifts::default(),
                small: if block == 64 { own.to_vec() } else { Vec::new() },
                count: own.len(),
                longest,
                bitmap: None,
                excluded: vec![0; block / 64],
            };
            own.iter().try_for_each(|take| memory.push(&mut level.takes[take % 8], take / 8))?;
            if own.len() >= 256 && own.len() * 4096 >= longest {
                let bitmap = level.bitmap.insert(Bitmap::default());
                bitmap.grow(longest + block + 128, memory)?;
                own.iter().for_each(|&take| bitmap.insert(take));
            }
            levels.push(level);
        }
        Ok(Sieve { near: rest.iter().fold(0, |near, take| near | 1 << take), levels, simd })
    }

    /// Runs are cheapest when they end at a multiple of this.
    pub fn stride(&self) -> usize {
        self.levels.first().map_or(0, |level| level.block).max(1 << 15)
    }

    /// Decides the heaps `from..to`, given those below. Those from `to` to the end of its word are cleared.
    /// Returns the steps.
    pub fn run(&mut self, members: &mut Bitmap, from: usize, to: usize, budget: &Budget) -> u64 {
        self.simd.run(
            #[inline(always)]
            || self.run_words(members, from, to, budget),
        )
    }

    #[inline(always)]
    fn run_words(&mut self, members: &mut Bitmap, from: usize, to: usize, budget: &Budget) -> u64 {
        let first = from / 64;
        let end = to.div_ceil(64);
        let near = u128::from(self.near);
        let reached_from = |word: u64| (0..64).filter(|bit| word >> bit & 1 == 1).fold(0, |all, bit| all | near << bit);
        // The heaps of the next word that the takes below 64 rule out.
        let mut carry = if first > 0 { (reached_from(members.word(first - 1)) >> 64) as u64 } else { 0 };
        let smallest = self.levels.last().map_or(usize::MAX / 128 + 1, |level| level.block / 64);
        let mut work = 0;
        for index in first..end {
            if index == first || index & (smallest - 1) == 0 {
                work += self.enter(members, index, index == first, end, budget);
            }
            let excluded = self.levels.last().map_or(0, |level| level.excluded[index & (smallest - 1)]);
            let mut word = 0;
            let mut open = !excluded & !carry;
            carry = 0;
            if index == first {
                let known = (1 << (from % 64)) - 1;
                word = members.word(index) & known;
                let reached = reached_from(word);
                open = open & !known & !(reached as u64);
                carry = (reached >> 64) as u64;
            }
            if index == to / 64 {
                open &= (1 << (to % 64)) - 1;
            }
            // The least heap that nothing rules out is a member, and rules out those that can move to it.
            while open != 0 {
                let bit = open.trailing_zeros();
                word |= 1 << bit;
                open &= !((self.near | 1) << bit);
                carry |= self.near >> 1 >> (63 - bit);
            }
            members.set_word(index, word);
        }
        (end - first) as u64 + work / 256
    }

    /// Applies each level whose block starts at this word, or all when `anew`. Returns the words read.
    #[inline(always)]
    fn enter(&mut self, members: &Bitmap, index: usize, anew: bool, end: usize, budget: &Budget) -> u64 {
        let mut work = 0;
        for depth in 0..self.levels.len() {
            let words = self.levels[depth].block / 64;
            if !anew && index & (words - 1) != 0 {
                continue;
            }
            let start = index & !(words - 1);
            let (above, [level, ..]) = self.levels.split_at_mut(depth) else { unreachable!("depth is in range") };
            let inherited = above.last().map(|above| &above.excluded[start & (above.excluded.len() - 1)..][..words]);
            match words {
                1 => work += level.apply_word(members, start, inherited.map_or(0, |inherited| inherited[0])),
                8 => work += level.apply_vector(members, start, inherited, self.simd),
                _ => {
                    match inherited {
                        Some(inherited) => level.excluded.copy_from_slice(inherited),
                        None => level.excluded.fill(0),
                    }
                    work += level.apply_large(members, start, index - start..words.min(end - start), self.simd, budget);
                }
            }
        }
        work
    }
}

impl Level {
    #[inline(always)]
    fn apply_word(&mut self, members: &Bitmap, start: usize, mut excluded: u64) -> u64 {
        // Whole words are read, so that the processor can forward the ones that were just written.
        let recent: &[[u8; 8]; 9] = &members.0[PAD + 8 * start - 64..].as_chunks().0.as_chunks().0[0];
        for &take in &self.small {
            let pair = u128::from(u64::from_le_bytes(recent[8 - take / 64 % 8])) << 64
                | u128::from(u64::from_le_bytes(recent[7 - take / 64 % 8]));
            excluded |= (pair << (take % 64) >> 64) as u64;
        }
        self.excluded[0] = excluded;
        self.count as u64 * 8
    }

    #[inline(always)]
    fn apply_vector(&mut self, members: &Bitmap, start: usize, inherited: Option<&[u64]>, simd: Simd) -> u64 {
        let excluded = &mut self.excluded.as_chunks_mut::<8>().0[0];
        *excluded = inherited.map_or([0; 8], |inherited| inherited.as_chunks().0[0]);
        for (bits, shifts) in self.takes.iter().enumerate() {
            or_shifted(simd, excluded, &members.0, PAD + 8 * start, shifts, bits);
        }
        self.count as u64 * 8
    }

    /// Applies the takes to the words `wanted` of the block that begins at the word `start`.
    fn apply_large(
        &mut self,
        members: &Bitmap,
        start: usize,
        wanted: std::ops::Range<usize>,
        simd: Simd,
        budget: &Budget,
    ) -> u64 {
        const STRIP: usize = 64;
        // Adding takes to members is symmetric, so the fewer of the two do the shifting.
        let window = (64 * start).saturating_sub(self.longest) / 64..start;
        let is_sparse = || {
            simd.run(
                #[inline(always)]
                || window.clone().map(|i| members.word(i).count_ones() as usize).sum::<usize>(),
            ) * 2
                < self.count
        };
        let swapped;
        let (source, shifts) = match self.bitmap.as_ref().filter(|_| is_sparse()) {
            None => (members, &self.takes),
            Some(takes) => {
                swapped = members.as_shifts(window);
                (takes, &swapped)
            }
        };
        let strips = wanted.start / STRIP..wanted.end.div_ceil(STRIP);
        let shifts = shifts
            .each_ref()
            .map(|shifts| &shifts[..shifts.partition_point(|&shift| shift < 8 * (start + STRIP * strips.end))]);
        let work = shifts.iter().map(|shifts| shifts.len()).sum::<usize>() * strips.len() * STRIP;
        let apply = |first: usize, strips: &mut [[u64; STRIP]]| {
            simd.run(
                #[inline(always)]
                || {
                    for (bits, shifts) in shifts.iter().enumerate() {
                        for shifts in shifts.chunks(32) {
                            for (i, strip) in strips.iter_mut().enumerate() {
                                or_shifted(
                                    simd,
                                    strip,
                                    &source.0,
                                    PAD + 8 * (start + STRIP * (first + i)),
                                    shifts,
                                    bits,
                                );
                            }
                        }
                    }
                },
            );
        };
        let all = &mut self.excluded.as_chunks_mut().0[strips.clone()];
        if budget.threads() > 1 && work > 1 << 21 {
            let share = all.len().div_ceil(budget.threads().min(work >> 20));
            budget.for_each(all.chunks_mut(share).enumerate(), |(i, part)| apply(strips.start + i * share, part));
        } else {
            apply(strips.start, all);
        }
        work as u64
    }
}
