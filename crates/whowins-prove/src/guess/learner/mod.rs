//! Learns an automaton from the table of all positions with at most a given number of digits.
//!
//! This is Trakhtenbrot and Barzdin's method: a prefix is taken for the first earlier one that the table cannot tell
//! from it. Unlike L*, it never asks about a position outside the table.

mod cube;

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use whowins_budget::{Budget, Reservation};
use whowins_logic::Numeration;
use whowins_verify::translation::value_track;
use whowins_verify::{Goal, Layout, Values};

use crate::obstacle::Attempt;
use cube::{Access, Cube, Machine, Signatures};

/// A machine with more states is only put forward if the table had a digit to spare.
const FEW_STATES: usize = 16;
/// A table is read as a list of exceptions where it has over so many zeros for each of those.
const SPARSE: usize = 24;

/// A table to learn from.
pub(crate) struct Lesson<'a> {
    pub layout: &'a Layout,
    pub goal: Goal,
    pub numeration: Numeration,
    /// The table has all heaps with at most this many digits.
    pub digits: usize,
    pub table: &'a [u32],
    /// Whether the Grundy value is one more track, so that it may grow without bound.
    pub as_graph: bool,
}

impl Lesson<'_> {
    /// How many cells of the cube stand for one row of the table.
    fn cells_per_row(&self) -> usize {
        if self.as_graph { self.numeration.count(self.digits) as usize } else { 1 }
    }

    /// What the automaton must give for a cell of the cube, in one colour.
    fn output(&self, cell: usize, colour: usize, cells_per_row: usize) -> u32 {
        let value = self.table[cell / cells_per_row * self.layout.colours + colour];
        if self.as_graph { u32::from(value as usize == cell % cells_per_row) } else { value }
    }

    fn signatures(&self, cube: &Cube, budget: &Budget) -> Attempt<(Signatures, Reservation)> {
        let colours = self.layout.colours;
        let cells_per_row = self.cells_per_row();
        let cells = self.table.len() / colours * cells_per_row;
        budget.spend(self.table.len() as u64 / 16)?;
        let others = self.table.iter().filter(|&&value| value != 0).count();
        if colours == 1 && !self.as_graph && others * SPARSE < cells {
            let room = budget.reserve(100 * others as u64 + 16 * cube.side(self.digits) as u64)?;
            return Ok((cube.sparse_signatures(self.table, budget)?, room));
        }
        budget.spend((cells * colours / 2) as u64)?;
        let room = budget.reserve(28 * cells as u64)?;
        let hash = |cell| {
            (0..colours)
                .fold(0, |hash: u64, colour| FxBuildHasher.hash_one((hash, self.output(cell, colour, cells_per_row))))
        };
        Ok((cube.signatures((0..cells).map(hash).collect(), budget)?, room))
    }

    /// Whether `machine` gives the outputs of some random cells. One that merged too much mostly does not.
    fn bears_out(&self, cube: &Cube, machine: &Machine) -> bool {
        let mut rng = fastrand::Rng::with_seed(1);
        let cells_per_row = self.cells_per_row();
        let outputs = |access: &Access| {
            let cell = cube.index(&access.tuple, self.digits);
            (0..self.layout.colours).map(move |colour| self.output(cell, colour, cells_per_row))
        };
        (0..4 * machine.access.len()).all(|_| {
            let (mut state, mut access) = (0, machine.access[0].clone());
            while access.depth < self.digits {
                let letter = rng.usize(..machine.next[0].len());
                // Zeros are always allowed.
                let allowed = |letter| Some((letter, cube.extended(&access, letter)?));
                let Some((letter, longer)) = allowed(letter).or_else(|| allowed(0)) else { break };
                (state, access) = (machine.next[state][letter], longer);
            }
            outputs(&access).eq(outputs(&machine.access[state]))
        })
    }

    /// `machine` as a guess about positions.
    fn guess(&self, cube: &Cube, machine: &Machine, budget: &Budget) -> Attempt<Values> {
        // The automaton reads a track at a time, so it gathers each letter first.
        let step = |track: usize, &(state, letter): &(usize, usize), digit: u8| {
            let letter = letter * self.numeration.radix() + usize::from(digit);
            if track + 1 == cube.tracks { (machine.next[state][letter], 0) } else { (state, letter) }
        };
        let cells_per_row = self.cells_per_row();
        let output = |&(state, _): &(usize, usize), colour| {
            self.output(cube.index(&machine.access[state].tuple, self.digits), colour, cells_per_row)
        };
        let more = Vec::from_iter(self.as_graph.then(|| value_track(0)));
        let dfa = self.layout.automaton(self.numeration, &more, (0, 0), step, output, budget)?;
        Ok(if self.as_graph { Values::Graph(dfa) } else { Values::of_outputs(self.goal, dfa) })
    }
}

/// Up to two automata that agree with the table.
pub(crate) fn learn(lesson: &Lesson<'_>, budget: &Budget) -> Attempt<Vec<Values>> {
    let cube = Cube::new(lesson.numeration, lesson.layout.heaps.len() + usize::from(lesson.as_graph), lesson.digits);
    let (signatures, _room) = lesson.signatures(&cube, budget)?;

    let mut machines = Vec::new();
    for latest in [false, true] {
        machines.extend(cube.machine(&signatures, latest, budget)?);
    }
    machines.dedup();
    // Wrong guesses cause the blow-ups, and a large one with no digit to spare is nearly always wrong.
    let has_digit_to_spare = |machine: &Machine| machine.access.iter().all(|access| access.depth + 1 < lesson.digits);
    machines.retain(|machine| machine.access.len() <= FEW_STATES || has_digit_to_spare(machine));
    budget.spend(machines.iter().map(|machine| (40 * machine.access.len() * lesson.digits) as u64).sum())?;
    machines.retain(|machine| lesson.bears_out(&cube, machine));
    machines.iter().map(|machine| lesson.guess(&cube, machine, budget)).collect()
}
