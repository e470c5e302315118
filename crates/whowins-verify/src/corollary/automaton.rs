//! A theorem as a table of transitions, for programs and for readers.

use whowins_budget::Budget;
use whowins_logic::{Dfa, Numeration};

use crate::{LegalValues, Theorem, Values};

/// No table with more entries is made.
const MOST_TRANSITIONS: usize = 1 << 21;

/// A table that gives the value of any legal inputs from their digits.
///
/// Write the inputs with equally many digits, and read a column at a time from the most significant. A column's letter
/// is its digits as a number in base `numeration.radix()`, the first input's digit highest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Automaton {
    /// How the inputs are written.
    pub numeration: Numeration,
    /// How many inputs it reads.
    pub tracks: usize,
    /// `next[state][letter]`, or `None` for a column that the numeration forbids there. State 0 starts.
    pub next: Vec<Vec<Option<u32>>>,
    /// By state: `Outcome as u32`, or the Grundy value, as the theorem's goal says.
    pub output: Vec<u32>,
}

impl Automaton {
    fn of_values(known: &LegalValues) -> Option<Automaton> {
        let (Values::Outcomes(dfa) | Values::Nimbers(dfa)) = &known.values else { return None };
        Automaton::of(dfa, MOST_TRANSITIONS)
    }

    /// The table of any automaton, unless it would have more than `most` entries.
    pub fn of(dfa: &Dfa, most: usize) -> Option<Automaton> {
        let tracks = dfa.tracks().len();
        let radix = dfa.numeration().radix();
        let states = dfa.outputs().len();
        let letters = radix.checked_pow(tracks as u32)?;
        if letters.saturating_mul(states) > most {
            return None;
        }
        let column =
            |letter: usize| (0..tracks).rev().map(move |place| (letter / radix.pow(place as u32) % radix) as u8);
        let row = |state| (0..letters).map(|letter| dfa.next(state, column(letter))).collect();
        let next = (0..states as u32).map(row).collect();
        Some(Automaton { numeration: dfa.numeration(), tracks, next, output: dfa.outputs().to_vec() })
    }
}

impl Theorem {
    /// The automaton over the inputs. There is none for Grundy values without bound, or for a start outside the logic,
    /// and none is given whose table would have millions of entries.
    pub fn automaton(&self, budget: &Budget) -> Option<Automaton> {
        Automaton::of_values(self.inputs(budget).ok()?)
    }

    /// Like [`Theorem::automaton`], over the coordinates of one position.
    pub fn position_automaton(&self, budget: &Budget) -> Option<Automaton> {
        Automaton::of_values(self.positions(budget).ok()?)
    }
}
