//! What `prove` found, for people.

/// How far a pattern can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// It holds for all legal inputs.
    Proved,
    /// It fits all that was computed, and may be false.
    Conjecture,
    /// No pattern was found.
    Unknown,
    /// The claim is false.
    Refuted,
}

impl Status {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Status::Proved => "proved",
            Status::Conjecture => "conjecture",
            Status::Unknown => "unknown",
            Status::Refuted => "refuted",
        }
    }
}
