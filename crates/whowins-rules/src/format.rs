//! The judge format: how a contest problem's input and output look.

use crate::{Clause, Cond, Data, Int, Num, Set, Span, Type};

/// Something that the judge input gives a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    /// A param, by its index in `Game::params`.
    Param(usize),
    /// An input, by its index in `Game::inputs`.
    Input(usize),
    /// A count, by its index in [`Format::counts`].
    Count(usize),
}

/// How many cases, members or parts there are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Amount {
    /// A number in the rules.
    Fixed(Int),
    /// A number that was read earlier.
    Read(Slot),
}

/// One item of a `read` or `cases` line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Field {
    /// `_`: one number, unused.
    Skip,
    /// One number.
    Number(Slot),
    /// `takes[k]`: the members of the set param of that index.
    Members(usize, Amount),
    /// `(a, b)[k]`: these inputs for each part of a sum. Other inputs are the same in every part. Where a format has
    /// several such fields they have the same amount, and part i takes entry i of each.
    Parts(Vec<usize>, Amount),
}

/// How the cases follow one another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cases {
    /// That many.
    Counted(Amount),
    /// Until a case of zeros, a final lone 0, or the end of input.
    UntilZero,
    /// Until the end of input.
    UntilEof,
    /// One for each member of the set, as the value of the input of that index.
    Each(usize, Set),
}

/// A problem's bounds on one number, or on each member of a set param.
#[derive(Clone, Debug)]
pub struct Limit {
    /// What is bounded.
    pub slot: Slot,
    /// Its least value, over params and the names to its left.
    pub low: Num,
    /// Its greatest value, likewise.
    pub high: Num,
    /// Where it is written.
    pub span: Span,
}

/// An `assume` line: a promise about one case.
#[derive(Clone, Debug)]
pub struct Assumption {
    /// Over params, inputs and counts.
    pub condition: Cond,
    /// The whole line.
    pub span: Span,
}

/// A `print` line. It writes one line for each binding of its clauses.
#[derive(Clone, Debug)]
pub struct Print {
    /// What it writes, each with its type.
    pub items: Vec<(Type, Data)>,
    /// Its loops and guards, outermost first.
    pub clauses: Vec<Clause>,
    /// The whole line.
    pub span: Span,
}

/// The judge format, with the defaults filled in. Every input gets a value exactly once for each case.
///
/// In its expressions `Num::Var` is an input or, past the inputs, a count.
#[derive(Clone, Debug)]
pub struct Format {
    /// The names of the counts.
    pub counts: Vec<String>,
    /// The bounds, left to right.
    pub limits: Vec<Limit>,
    /// What is read once, at the top.
    pub header: Vec<Field>,
    /// How the cases follow.
    pub cases: Cases,
    /// What each case reads.
    pub fields: Vec<Field>,
    /// The `say` words, by `Outcome as usize`, with `{case}` still in them.
    pub words: [Option<String>; 3],
    /// What stands between answers.
    pub separator: String,
    /// The promises about each case.
    pub assumptions: Vec<Assumption>,
    /// What is written for each case in place of a word; none where the words count.
    pub prints: Vec<Print>,
}

impl crate::Game {
    /// The judge's word for a result of the player who starts, with any `{case}` still in it.
    pub fn verdict(&self, outcome: crate::Outcome) -> &str {
        self.format.words[outcome as usize].as_deref().unwrap_or_else(|| self.winner(outcome).unwrap_or("Draw"))
    }

    /// Who wins, given the result for the player who starts.
    pub fn winner(&self, outcome: crate::Outcome) -> Option<&str> {
        match outcome {
            crate::Outcome::Win => Some(&self.players[self.first]),
            crate::Outcome::Lose => Some(&self.players[1 - self.first]),
            crate::Outcome::Draw => None,
        }
    }

    /// The user's name for a slot.
    pub fn slot_name(&self, slot: Slot) -> &str {
        match slot {
            Slot::Param(index) => &self.params[index].name,
            Slot::Input(index) => &self.inputs[index],
            Slot::Count(index) => &self.format.counts[index],
        }
    }
}
