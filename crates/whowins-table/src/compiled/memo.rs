//! A word for each key, in one array.
//!
//! It begins as an open-addressed hash table. Once that is about as large as the space of keys, a key becomes its own
//! place. So does the widest coordinate alone, for as long as it is seen to decide the others, as the set of cards that
//! are left decides the sum of those that are gone.

use whowins_budget::{Budget, Meter, Reservation, Stop};
use whowins_compile::{Compiled, KeyShape};

use super::pages;

const FIRST_BITS: u32 = 8;
/// A direct array may have this many more bits of places than the hash table that it stands in for.
const SPARE_BITS: u32 = 3;
/// Up to so many words, a memo stays in the processor's cache.
const CACHED_WORDS: usize = 1 << 16;

pub(super) struct Memo {
    /// In a hash table each slot is a word, which is 0 where the slot is free, and then its key. In a direct array it is
    /// one word, with the bits of the key that are not its place below it.
    slots: Vec<i64>,
    /// The binary logarithm of the number of slots.
    bits: u32,
    /// In a direct array, how many such bits a key has.
    tag_bits: Option<u32>,
    shape: KeyShape,
    /// Whether the widest coordinate may still decide the others.
    may_tag: bool,
    len: usize,
    memory: Reservation,
}

#[inline(always)]
fn low_bits(word: i64, count: u32) -> i64 {
    word & !(-1 << count)
}

impl Memo {
    pub fn new(compiled: &Compiled, budget: &Budget) -> Result<Memo, Stop> {
        let shape = compiled.key_shape();
        let is_direct = shape.words == 1 && shape.bits <= FIRST_BITS + SPARE_BITS;
        Memo::empty(if is_direct { shape.bits } else { FIRST_BITS }, is_direct, shape, true, budget)
    }

    fn empty(bits: u32, is_direct: bool, shape: KeyShape, may_tag: bool, budget: &Budget) -> Result<Memo, Stop> {
        let stride = if is_direct { 1 } else { 1 + shape.words };
        let words = 1usize.checked_shl(bits).and_then(|slots| slots.checked_mul(stride)).ok_or(Stop::Memory)?;
        let mut memory = budget.reservation();
        let slots = pages::zeros(words, &mut memory)?;
        Ok(Memo { slots, bits, tag_bits: is_direct.then(|| shape.bits - bits), shape, may_tag, len: 0, memory })
    }

    /// How many keys have a word.
    pub fn len(&self) -> usize {
        self.len
    }

    /// The words by their keys, where a whole key is its place.
    #[inline(always)]
    pub fn by_key(&self) -> Option<&[i64]> {
        (self.tag_bits == Some(0)).then_some(&self.slots)
    }

    /// The first slot to try.
    #[inline(always)]
    fn home(&self, key: &[i64]) -> usize {
        let mix = |hash: u64, &word: &i64| {
            let word = hash ^ word as u64;
            (word ^ word >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        (key.iter().fold(0, mix) >> (64 - self.bits)) as usize
    }

    /// Where the word of a key is in a hash table, or would be.
    #[inline(always)]
    fn place(&self, key: &[i64]) -> usize {
        let mut slot = self.home(key);
        loop {
            let place = slot * (1 + key.len());
            let held = &self.slots[place..=place + key.len()];
            // One test for both, as which of them holds cannot be foreseen.
            if (held[0] == 0) | held[1..].iter().zip(key).fold(true, |all, (a, b)| all & (a == b)) {
                return place;
            }
            slot = (slot + 1) & ((1 << self.bits) - 1);
        }
    }

    /// Starts to fetch the slots of some keys, so that the waits for memory overlap.
    #[inline(always)]
    pub fn prefetch<'a>(&self, keys: impl Iterator<Item = &'a [i64]>) {
        if self.slots.len() > CACHED_WORDS {
            for key in keys {
                let is_direct = self.tag_bits.is_some();
                let place =
                    if is_direct { low_bits(key[0], self.bits) as usize } else { self.home(key) * (1 + key.len()) };
                pages::prefetch(&self.slots[place]);
            }
        }
    }

    /// The word of a key, or 0.
    #[inline(always)]
    pub fn get(&self, key: &[i64]) -> i64 {
        let Some(tag_bits) = self.tag_bits else { return self.slots[self.place(key)] };
        let held = self.slots[low_bits(key[0], self.bits) as usize];
        std::hint::select_unpredictable(low_bits(held, tag_bits) == key[0] >> self.bits, held >> tag_bits, 0)
    }

    /// Changes the word of a key that has one to 1, for which there is always room.
    pub fn reset(&mut self, key: &[i64]) {
        self.insert(key, 1);
    }

    /// Gives a key a word that is not 0.
    #[inline(always)]
    pub fn set(&mut self, key: &[i64], word: i64, meter: &mut Meter) -> Result<(), Stop> {
        if self.tag_bits.is_none() && self.len >> (self.bits - 1) > 0 {
            self.rebuild(meter)?;
        }
        while !self.insert(key, word) {
            self.may_tag = false;
            self.rebuild(meter)?;
        }
        Ok(())
    }

    /// It is false where a direct array has another key in that place, or no room for so long a word.
    #[inline(always)]
    fn insert(&mut self, key: &[i64], word: i64) -> bool {
        let Some(tag_bits) = self.tag_bits else {
            let place = self.place(key);
            let slot = &mut self.slots[place..=place + key.len()];
            self.len += usize::from(slot[0] == 0);
            slot[0] = word;
            slot[1..].iter_mut().zip(key).for_each(|(held, word)| *held = *word);
            return true;
        };
        let (held, tag) = (&mut self.slots[low_bits(key[0], self.bits) as usize], key[0] >> self.bits);
        let fits = ((*held == 0) | (low_bits(*held, tag_bits) == tag)) & (word << tag_bits >> tag_bits == word);
        if fits {
            self.len += usize::from(*held == 0);
            *held = word << tag_bits | tag;
        }
        fits
    }

    /// Whether all its words could be put into another.
    fn copy_to(&self, other: &mut Memo) -> bool {
        let Some(tag_bits) = self.tag_bits else {
            return self
                .slots
                .chunks_exact(1 + self.shape.words)
                .all(|slot| slot[0] == 0 || other.insert(&slot[1..], slot[0]));
        };
        let mut held = self.slots.iter().zip(0..).filter(|(held, _)| **held != 0);
        held.all(|(&held, place)| other.insert(&[low_bits(held, tag_bits) << self.bits | place], held >> tag_bits))
    }

    #[cold]
    fn rebuild(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let shape = self.shape;
        let bits = (self.len.max(1).ilog2() + 2).max(FIRST_BITS);
        loop {
            meter.tick(self.memory.bytes() / 64)?;
            let choices = [Some(shape.bits), self.may_tag.then_some(shape.widest_bits)];
            let direct = choices.into_iter().flatten().find(|&direct| shape.words == 1 && direct <= bits + SPARE_BITS);
            let mut other = Memo::empty(direct.unwrap_or(bits), direct.is_some(), shape, self.may_tag, meter.budget())?;
            if self.copy_to(&mut other) {
                *self = other;
                return Ok(());
            }
            self.may_tag = false;
        }
    }
}
