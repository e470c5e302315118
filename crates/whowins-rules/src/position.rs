//! Positions.

use crate::Int;

/// One state of play, borrowed: a value for each name of the `state` line.
///
/// It is not the same thing as a problem's inputs, which `start` turns into a [`Sum`](crate::Sum) of positions. Code
/// that only hands a position on need not know its form; code that computes with it asks for its
/// [`numbers`](Position::numbers).
///
/// A list or a text stands in it as a run of numbers, its flat form: see `datum/flat.rs`. So positions of all games
/// are stored, compared and sorted alike, and [`Game::values`](crate::Game::values) gives the values back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position<'a>(&'a [Int]);

impl<'a> Position<'a> {
    /// The position whose state variables have these values, in the order of the `state` line.
    #[inline]
    pub fn new(numbers: &'a [Int]) -> Position<'a> {
        Position(numbers)
    }

    /// The values of the state variables, in their flat form.
    #[inline]
    pub fn numbers(self) -> &'a [Int] {
        self.0
    }
}
