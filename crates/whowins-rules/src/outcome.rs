//! Win, lose or draw.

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
