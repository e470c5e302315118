//! What is known about a position.

use whowins_rules::Outcome;

/// Which values to compute besides the outcome.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wanted {
    /// The length of play. For sums and splits it needs a search over whole sums, which is exponential.
    pub plies: bool,
    /// The Grundy value.
    pub grundy: bool,
}

impl Wanted {
    /// The outcome alone.
    pub const OUTCOME: Wanted = Wanted { plies: false, grundy: false };
    /// The outcome and the Grundy value.
    pub const GRUNDY: Wanted = Wanted { plies: false, grundy: true };
    /// Everything.
    pub const ALL: Wanted = Wanted { plies: true, grundy: true };
}

/// The value of a position or a sum, for the player to move. What was not wanted may be missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    /// Who wins.
    pub outcome: Outcome,
    /// The moves to the end when the winner hurries and the loser delays; a draw has none.
    pub plies: Option<u64>,
    /// The Grundy value, where the position has one.
    pub grundy: Option<u64>,
}
