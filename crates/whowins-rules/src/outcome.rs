//! Win, lose or draw.

use std::cmp::Ordering;
use std::fmt;

/// A result, always for the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Outcome {
    Win,
    Lose,
    Draw,
}

impl Outcome {
    /// Every result, in the order of `outcome as usize`.
    pub const ALL: [Outcome; 3] = [Outcome::Win, Outcome::Lose, Outcome::Draw];

    /// The result of a scoring game, by how the final lead compares with 0.
    pub fn of_lead(lead: Ordering) -> Outcome {
        match lead {
            Ordering::Greater => Outcome::Win,
            Ordering::Equal => Outcome::Draw,
            Ordering::Less => Outcome::Lose,
        }
    }

    /// `win`, `lose` or `draw`.
    pub fn word(self) -> &'static str {
        ["win", "lose", "draw"][self as usize]
    }

    /// The same result, seen by the other player.
    #[must_use]
    pub fn opposite(self) -> Outcome {
        [Outcome::Lose, Outcome::Win, Outcome::Draw][self as usize]
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.word())
    }
}
