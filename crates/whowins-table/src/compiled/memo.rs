//! A word for each key, in one open-addressed array. Once that is as large as the space of keys, a key is its own place.

use whowins_budget::{Budget, Meter, Reservation, Stop};
use whowins_compile::Compiled;

const FIRST_BITS: u32 = 8;
/// Up to so many words, a memo stays in the processor's cache.
const CACHED_WORDS: usize = 1 << 16;

pub(super) struct Memo {
    /// Each slot is a word, which is 0 where the slot is free, and then its key.
    slots: Vec<i64>,
    /// The binary logarithm of the number of slots.
    bits: u32,
    /// The words of a key in a slot. It is 0 where a key is its own place.
    stored_words: usize,
    /// The bits of a key that is one word.
    key_bits: Option<u32>,
    len: usize,
    memory: Reservation,
}

impl Memo {
    pub fn new(compiled: &Compiled, budget: &Budget) -> Result<Memo, Stop> {
        Memo::of_size(FIRST_BITS, compiled.key_words(), compiled.key_bits(), budget)
    }

    fn of_size(bits: u32, key_words: usize, key_bits: Option<u32>, budget: &Budget) -> Result<Memo, Stop> {
        let direct = key_bits.filter(|&key_bits| key_bits <= bits + 2);
        let (bits, stored_words) = direct.map_or((bits, key_words), |key_bits| (key_bits, 0));
        let words = 1usize.checked_shl(bits).and_then(|slots| slots.checked_mul(1 + stored_words));
        let mut memory = budget.reservation();
        let slots = memory.filled(0, words.ok_or(Stop::Memory)?)?;
        Ok(Memo { slots, bits, stored_words, key_bits, len: 0, memory })
    }

    /// How many keys have a word.
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    fn home(&self, key: &[i64]) -> usize {
        if self.stored_words == 0 {
            return key[0] as usize;
        }
        let mix = |hash: u64, &word: &i64| {
            let word = hash ^ word as u64;
            (word ^ word >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        (key.iter().fold(0, mix) >> (64 - self.bits)) as usize
    }

    /// Where the word of a key is, or would be.
    #[inline(always)]
    fn place(&self, key: &[i64]) -> usize {
        let mut slot = self.home(key);
        if self.stored_words == 0 {
            return slot;
        }
        loop {
            let place = slot * (1 + key.len());
            let held = &self.slots[place..=place + key.len()];
            if held[0] == 0 || held[1..].iter().zip(key).all(|(a, b)| a == b) {
                return place;
            }
            slot = (slot + 1) & ((1 << self.bits) - 1);
        }
    }

    /// Starts to fetch the slots of some keys, so that the waits for memory overlap.
    #[inline(always)]
    pub fn prefetch<'a>(&self, keys: impl Iterator<Item = &'a [i64]>) {
        if self.slots.len() > CACHED_WORDS {
            std::hint::black_box(keys.fold(0, |all, key| all ^ self.slots[self.home(key) * (1 + self.stored_words)]));
        }
    }

    /// The word of a key, or 0.
    #[inline(always)]
    pub fn get(&self, key: &[i64]) -> i64 {
        self.slots[self.place(key)]
    }

    /// Changes the word of a key that has one, to another that is not 0.
    #[inline(always)]
    pub fn replace(&mut self, key: &[i64], word: i64) {
        let place = self.place(key);
        self.slots[place] = word;
    }

    /// Gives a key a word that is not 0.
    #[inline(always)]
    pub fn set(&mut self, key: &[i64], word: i64, meter: &mut Meter) -> Result<(), Stop> {
        if self.stored_words > 0 && self.len >> (self.bits - 3) >= 5 {
            self.grow(meter)?;
        }
        self.insert(key, word);
        Ok(())
    }

    #[inline(always)]
    fn insert(&mut self, key: &[i64], word: i64) {
        let place = self.place(key);
        let slot = &mut self.slots[place..=place + self.stored_words];
        self.len += usize::from(slot[0] == 0);
        slot[0] = word;
        slot[1..].iter_mut().zip(key).for_each(|(held, word)| *held = *word);
    }

    #[cold]
    fn grow(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        meter.tick(self.memory.bytes() / 64)?;
        let mut larger = Memo::of_size(self.bits + 1, self.stored_words, self.key_bits, meter.budget())?;
        for slot in self.slots.chunks_exact(1 + self.stored_words).filter(|slot| slot[0] != 0) {
            larger.insert(&slot[1..], slot[0]);
        }
        *self = larger;
        Ok(())
    }
}
