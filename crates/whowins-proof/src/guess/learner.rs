//! Learns an automaton from the table of all positions with at most a given number of digits.
//!
//! This is Trakhtenbrot and Barzdin's method: a prefix is taken for the first earlier one that the table cannot tell
//! from it. Unlike L*, it never asks about a position outside the table.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use whowins_budget::Budget;
use whowins_logic::{Numeration, Prefix};

use crate::failure::Attempt;
use crate::layout::Layout;
use crate::logic::value_track;
use crate::values::{Goal, Values};

/// All tuples of `tracks` numbers with at most `length` digits.
struct Cube {
    numeration: Numeration,
    tracks: usize,
    length: usize,
    /// By number and digit: the number with that digit appended, unless the numeration forbids it.
    longer: Vec<Vec<Option<usize>>>,
}

/// `next[state][letter]`, and a tuple that leads to each state.
#[derive(PartialEq)]
struct Machine {
    next: Vec<Vec<usize>>,
    access: Vec<(usize, Vec<usize>)>,
}

impl Cube {
    fn new(numeration: Numeration, tracks: usize, length: usize) -> Cube {
        let longer = (0..numeration.count(length - 1)).map(|number| {
            let digits = numeration.word_digits(number);
            let prefix = digits.iter().fold(Prefix::default(), |prefix, &digit| numeration.push(prefix, digit));
            let allowed = |digit: &u8| numeration != Numeration::Fibonacci || *digit == 0 || digits.last() != Some(&1);
            (0..numeration.radix())
                .map(|digit| {
                    Some(digit as u8).filter(allowed).map(|digit| numeration.push(prefix, digit).value as usize)
                })
                .collect()
        });
        Cube { numeration, tracks, length, longer: longer.collect() }
    }

    fn side(&self, digits: usize) -> usize {
        self.numeration.count(digits) as usize
    }

    fn index(&self, tuple: &[usize], digits: usize) -> usize {
        let side = self.side(digits);
        tuple.iter().fold(0, |index, number| index * side + number)
    }

    /// `signatures[j]` has a hash for each tuple of `length - j` digits, of all that follows it within j more.
    /// Each level is folded from the one below, a track at a time.
    fn signatures(&self, cells: Vec<u64>, budget: &Budget) -> Attempt<Vec<Vec<u64>>> {
        let mut levels = vec![cells];
        for spare in 1..=self.length {
            let long = self.side(self.length + 1 - spare);
            let short = self.side(self.length - spare);
            let mut folded = std::borrow::Cow::Borrowed(&levels[spare - 1][..]);
            for track in 0..self.tracks {
                let inner = long.pow((self.tracks - 1 - track) as u32);
                budget.spend(folded.len() as u64 / 4)?;
                let mut next = Vec::with_capacity(folded.len() / long * short);
                for (block, children) in folded
                    .chunks_exact(long * inner)
                    .flat_map(|block| self.longer[..short].iter().map(move |children| (block, children)))
                {
                    let mix = |hash: u64, child: u64| {
                        (hash ^ child ^ (child >> 29)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(23)
                    };
                    next.extend((0..inner).map(|rest| {
                        children.iter().flatten().fold(1, |hash, child| mix(hash, block[child * inner + rest]))
                    }));
                }
                folded = next.into();
            }
            let folded = folded.into_owned();
            levels.push(folded);
        }
        Ok(levels)
    }

    /// The machine, unless some state lies too deep for the table to say where it goes. Where the table cannot tell a
    /// prefix from several states, it takes the earliest or the `latest`.
    fn machine(&self, signatures: &[Vec<u64>], latest: bool, budget: &Budget) -> Attempt<Option<Machine>> {
        let radix = self.numeration.radix();
        let mut meter = budget.meter();
        // A tuple's own cell is not among what follows it, so its key takes in every shorter signature too.
        let keys = |tuple: &[usize], depth: usize| -> Vec<u64> {
            let ones = tuple.iter().map(|&number| {
                self.numeration == Numeration::Fibonacci
                    && self.numeration.word_digits(number as u64).last() == Some(&1)
            });
            let own = (0..=self.length - depth).map(|spare| signatures[spare][self.index(tuple, self.length - spare)]);
            own.scan(FxBuildHasher.hash_one(Vec::from_iter(ones)), |key, signature| {
                *key = FxBuildHasher.hash_one((*key, signature));
                Some(*key)
            })
            .collect()
        };
        let mut machine = Machine { next: Vec::new(), access: vec![(0, vec![0; self.tracks])] };
        let mut known: FxHashMap<u64, usize> = keys(&machine.access[0].1, 0).into_iter().map(|key| (key, 0)).collect();
        while let Some((depth, tuple)) = machine.access.get(machine.next.len()).cloned() {
            if depth == self.length {
                return Ok(None);
            }
            let mut row = Vec::new();
            for letter in 0..radix.pow(self.tracks as u32) {
                meter.tick(20)?;
                let digit = |track: usize| letter / radix.pow((self.tracks - 1 - track) as u32) % radix;
                let child: Option<Vec<usize>> =
                    tuple.iter().enumerate().map(|(track, &number)| self.longer[number][digit(track)]).collect();
                row.push(child.map_or(0, |child| {
                    let keys = keys(&child, depth + 1);
                    known.get(&keys[keys.len() - 1]).copied().unwrap_or_else(|| {
                        for key in keys {
                            let state = known.entry(key).or_insert(machine.access.len());
                            *state = if latest { machine.access.len() } else { *state };
                        }
                        machine.access.push((depth + 1, child));
                        machine.access.len() - 1
                    })
                }));
            }
            machine.next.push(row);
        }
        Ok(Some(machine))
    }
}

/// Learns from `table`, as [`Layout::tabulate`] gives it for the numbers of `length` digits. With `as_graph` the
/// Grundy value is one more track, so that it may grow without bound.
pub(crate) fn learn(
    layout: &Layout,
    (goal, as_graph): (Goal, bool),
    (numeration, length): (Numeration, usize),
    table: &[u32],
    budget: &Budget,
) -> Attempt<Vec<Values>> {
    let cube = Cube::new(numeration, layout.heaps.len() + usize::from(as_graph), length);
    let repeats = if as_graph { cube.side(length) } else { 1 };
    let radix = numeration.radix();
    let output = |cell: usize, colour: usize| match table[cell / repeats * layout.colours + colour] {
        value if as_graph => u32::from(value as usize == cell % repeats),
        value => value,
    };
    let count = table.len() / layout.colours * repeats;
    budget.spend((count * layout.colours / 2) as u64)?;
    let _room = budget.reserve(28 * count as u64)?;
    let cells = (0..count)
        .map(|cell| {
            (0..layout.colours).fold(0, |hash: u64, colour| FxBuildHasher.hash_one((hash, output(cell, colour))))
        })
        .collect();
    let signatures = cube.signatures(cells, budget)?;
    let mut machines = Vec::from_iter(
        [cube.machine(&signatures, false, budget)?, cube.machine(&signatures, true, budget)?].into_iter().flatten(),
    );
    machines.dedup();
    // Wrong guesses cause the blow-ups, and a large one with no digit to spare is nearly always wrong.
    machines.retain(|machine| {
        machine.access.len() <= 16 || machine.access.last().is_some_and(|deepest| deepest.0 + 1 < length)
    });
    let more = [value_track(0)];
    let guess = |machine: &Machine| {
        let step = |track: usize, &(state, letter): &(usize, usize), digit: u8| {
            let letter = letter * radix + usize::from(digit);
            if track + 1 == cube.tracks { (machine.next[state][letter], 0) } else { (state, letter) }
        };
        let output =
            |&(state, _): &(usize, usize), colour| output(cube.index(&machine.access[state].1, length), colour);
        let dfa = layout.automaton((numeration, &more[..usize::from(as_graph)]), (0, 0), step, output, budget)?;
        Ok(match goal {
            Goal::Outcome => Values::Outcomes(dfa),
            Goal::Grundy if as_graph => Values::Graph(dfa),
            Goal::Grundy => Values::Nimbers(dfa),
        })
    };
    machines.iter().map(guess).collect()
}
