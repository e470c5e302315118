//! What a caller chooses, as far as an error can be about it.

/// The choice of the caller's that is at fault, or that could help. Messages never name a flag or a button: each
/// door says in its own terms where this is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Setting {
    /// Which game is loaded.
    Game,
    /// The value of a param.
    Param,
    /// The time that the budget allows.
    Time,
    /// The memory that the budget allows.
    Memory,
    /// The least inputs of a table or a plot.
    From,
    /// The greatest inputs of a table or a plot, or the bound for what has no limit.
    To,

    /// Whether Grundy values are asked for.
    Grundy,
    /// The params that are varied, and their values.
    Vary,
    /// The outside checker for which a proof is written.
    Checker,
    /// Where a contest's input comes from.
    JudgeInput,
    /// The most members of a list or a text in a table.
    Length,
    /// Whether an answer may rest on a rule that is not proved.
    Conjecture,
}
