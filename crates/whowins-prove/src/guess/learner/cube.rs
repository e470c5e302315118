//! The prefixes of a table, told apart by hashes of all that follows them, and the machine that those give.

use std::borrow::Cow;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use whowins_budget::Budget;
use whowins_logic::{Numeration, Prefix};

use crate::obstacle::Attempt;

/// All tuples of `tracks` numbers with at most `length` digits.
pub(super) struct Cube {
    numeration: Numeration,
    pub tracks: usize,
    length: usize,
    /// By number and digit: the number with that digit appended, unless the numeration forbids it.
    longer: Vec<Vec<Option<usize>>>,
    /// By a number of digits: how many numbers have at most so many.
    sides: Vec<usize>,
}

/// `[j]` has a hash for each tuple of `length - j` digits, of all that follows it within j more.
pub(super) enum Signatures {
    Dense(Vec<Vec<u64>>),
    /// Without the tuples that only wins follow.
    Sparse(Vec<FxHashMap<usize, u64>>),
}

impl Signatures {
    fn at(&self, spare: usize, index: usize) -> u64 {
        match self {
            Signatures::Dense(levels) => levels[spare][index],
            Signatures::Sparse(levels) => levels[spare].get(&index).copied().unwrap_or(0),
        }
    }
}

/// A tuple that leads to a state, and how many digits of it were read.
#[derive(Clone, PartialEq)]
pub(super) struct Access {
    pub depth: usize,
    pub tuple: Vec<usize>,
}

/// An automaton that reads a whole column of digits, a *letter*, at a time.
#[derive(PartialEq)]
pub(super) struct Machine {
    /// By state and letter.
    pub next: Vec<Vec<usize>>,
    /// By state.
    pub access: Vec<Access>,
}

fn mix(hash: u64, more: u64) -> u64 {
    (hash ^ more ^ (more >> 29)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(23)
}

/// The phase in which the digits of `number` end.
fn phase_of(numeration: Numeration, number: u64) -> usize {
    let after = |phase, digit| numeration.phase_after(phase, digit).unwrap_or(0);
    if numeration.phases() == 1 { 0 } else { numeration.word_digits(number).into_iter().fold(0, after) }
}

impl Cube {
    pub fn new(numeration: Numeration, tracks: usize, length: usize) -> Cube {
        let extensions = |number: u64| {
            let digits = numeration.word_digits(number);
            let prefix = digits.iter().fold(Prefix::default(), |prefix, &digit| numeration.push(prefix, digit));
            let phase = phase_of(numeration, number);
            let extended =
                |digit| numeration.phase_after(phase, digit).map(|_| numeration.push(prefix, digit).value as usize);
            (0..numeration.radix()).map(|digit| extended(digit as u8)).collect()
        };
        let sides = (0..=length).map(|digits| numeration.count(digits) as usize).collect();
        Cube { numeration, tracks, length, sides, longer: (0..numeration.count(length - 1)).map(extensions).collect() }
    }

    /// How many numbers have at most `digits` digits.
    pub fn side(&self, digits: usize) -> usize {
        self.sides[digits]
    }

    /// The place of `tuple` among those with at most `digits` digits.
    pub fn index(&self, tuple: &[usize], digits: usize) -> usize {
        let side = self.side(digits);
        tuple.iter().fold(0, |index, number| index * side + number)
    }

    /// From a hash of each cell. Each level is folded from the one below, a track at a time.
    pub fn signatures(&self, cells: Vec<u64>, budget: &Budget) -> Attempt<Signatures> {
        let mut levels = vec![cells];
        for spare in 1..=self.length {
            let mut level = Cow::Borrowed(&levels[spare - 1][..]);
            for track in 0..self.tracks {
                budget.spend(level.len() as u64 / 4)?;
                level = self.without_last_digit(&level, track, self.length + 1 - spare).into();
            }
            levels.push(level.into_owned());
        }
        Ok(Signatures::Dense(levels))
    }

    /// From the cells that are not 0.
    pub fn sparse_signatures(&self, table: &[u32], budget: &Budget) -> Attempt<Signatures> {
        let mut shorter = vec![(0, 0); self.side(self.length)];
        for (number, extensions) in self.longer.iter().enumerate() {
            for (digit, &longer) in extensions.iter().enumerate() {
                longer.inspect(|&longer| shorter[longer] = (number, digit));
            }
        }
        let others = table.iter().enumerate().filter(|(_, value)| **value != 0);
        let mut levels = vec![FxHashMap::from_iter(others.map(|(cell, &value)| (cell, u64::from(value))))];
        for digits in (1..=self.length).rev() {
            let below = &levels[levels.len() - 1];
            budget.spend(4 * below.len() as u64)?;
            let mut level = FxHashMap::<usize, u64>::default();
            for (&index, &hash) in below {
                let (mut rest, mut parent, mut stride, mut letter) = (index, 0, 1, 1);
                for _ in 0..self.tracks {
                    let (number, digit) = shorter[rest % self.side(digits)];
                    rest /= self.side(digits);
                    parent += number * stride;
                    stride *= self.side(digits - 1);
                    letter = mix(letter, digit as u64);
                }
                let total = level.entry(parent).or_default();
                *total = total.wrapping_add(mix(mix(letter, hash), 1));
            }
            levels.push(level);
        }
        Ok(Signatures::Sparse(levels))
    }

    /// Joins the hashes of the tuples that differ only in the last digit on `track`. That track and the later ones
    /// have `digits` digits.
    fn without_last_digit(&self, hashes: &[u64], track: usize, digits: usize) -> Vec<u64> {
        let long = self.side(digits);
        let short = self.side(digits - 1);
        let stride = long.pow((self.tracks - 1 - track) as u32);
        let mut joined = Vec::with_capacity(hashes.len() / long * short);
        for block in hashes.chunks_exact(long * stride) {
            for extensions in &self.longer[..short] {
                let hash =
                    |rest| extensions.iter().flatten().fold(1, |hash, number| mix(hash, block[number * stride + rest]));
                joined.extend((0..stride).map(hash));
            }
        }
        joined
    }

    /// For each number of further digits that the table has room for, a hash of all that follows within so many.
    fn keys(&self, signatures: &Signatures, Access { depth, tuple }: &Access) -> Vec<u64> {
        let phases = Vec::from_iter(tuple.iter().map(|&number| phase_of(self.numeration, number as u64)));
        let mut key = FxBuildHasher.hash_one(phases);
        // A tuple's own cell is not among what follows it, so each key takes in every shorter one too.
        let next_key = |spare: usize| {
            key = FxBuildHasher.hash_one((key, signatures.at(spare, self.index(tuple, self.length - spare))));
            key
        };
        (0..=self.length - depth).map(next_key).collect()
    }

    /// `access` with one more letter, unless the numeration forbids it.
    pub fn extended(&self, access: &Access, letter: usize) -> Option<Access> {
        let radix = self.numeration.radix();
        let digit = |track: usize| letter / radix.pow((self.tracks - 1 - track) as u32) % radix;
        let longer = access.tuple.iter().enumerate().map(|(track, &number)| self.longer[number][digit(track)]);
        Some(Access { depth: access.depth + 1, tuple: longer.collect::<Option<_>>()? })
    }

    /// The machine, unless some state lies too deep for the table to say where it goes. Where the table cannot tell a
    /// prefix from several states, it takes the earliest or the `latest`.
    pub fn machine(&self, signatures: &Signatures, latest: bool, budget: &Budget) -> Attempt<Option<Machine>> {
        let mut meter = budget.meter();
        let start = Access { depth: 0, tuple: vec![0; self.tracks] };
        let mut states: FxHashMap<u64, usize> = self.keys(signatures, &start).into_iter().map(|key| (key, 0)).collect();
        let mut machine = Machine { next: Vec::new(), access: vec![start] };
        while let Some(access) = machine.access.get(machine.next.len()).cloned() {
            if access.depth == self.length {
                return Ok(None);
            }
            let mut row = Vec::new();
            for letter in 0..self.numeration.radix().pow(self.tracks as u32) {
                meter.tick(20)?;
                let Some(longer) = self.extended(&access, letter) else {
                    row.push(0);
                    continue;
                };
                let keys = self.keys(signatures, &longer);
                if let Some(&state) = states.get(&keys[keys.len() - 1]) {
                    row.push(state);
                    continue;
                }
                let new_state = machine.access.len();
                for key in keys {
                    if latest || !states.contains_key(&key) {
                        states.insert(key, new_state);
                    }
                }
                machine.access.push(longer);
                row.push(new_state);
            }
            machine.next.push(row);
        }
        Ok(Some(machine))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sparse_signatures_give_the_machine_that_dense_ones_do() {
        let budget = whowins_testkit::budget();
        let mut rng = fastrand::Rng::with_seed(1);
        let numerations = [Numeration::Base(2), Numeration::FIBONACCI, Numeration::with_recurrence(&[2, 1]).unwrap()];
        let mut learned = 0;
        for round in 0..60 {
            let cube = Cube::new(numerations[round % 3], 2, 6);
            let side = cube.side(6);
            let (slope, offset, modulus) = (rng.usize(1..3), rng.usize(..3), rng.usize(1..3));
            let is_member = |x: usize, y: usize| y == slope * x + offset && x.is_multiple_of(modulus);
            let table = Vec::from_iter((0..side * side).map(|cell| u32::from(is_member(cell / side, cell % side))));
            let dense = cube.signatures(table.iter().map(|&value| value.into()).collect(), &budget).unwrap();
            let sparse = cube.sparse_signatures(&table, &budget).unwrap();
            let [dense, sparse] = [dense, sparse].map(|signatures| cube.machine(&signatures, false, &budget).unwrap());
            assert!(dense == sparse, "round {round}");
            learned += usize::from(dense.is_some());
        }
        assert!(learned > 20, "{learned}");
    }
}
