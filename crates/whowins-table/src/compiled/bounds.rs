//! Bounds on a lead, and how a memo holds them in one word.

use whowins_compile::{Note, Refusal};
use whowins_rules::Outcome;

/// Beyond every lead that a memo can hold.
pub(super) const INFINITE: i64 = 1 << 60;
const MOST_LEAD: i64 = (1 << 50) - 1;
/// A position that was searched so often gets the whole window, and so an exact value.
pub(super) const MOST_VISITS: i64 = 15;

/// What a lead is known to lie between.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bounds {
    pub low: i64,
    pub high: i64,
}

impl Bounds {
    pub const ALL: Bounds = Bounds { low: -INFINITE, high: INFINITE };
    pub const OUTCOMES: Bounds = Bounds { low: -1, high: 1 };

    pub fn exact(lead: i64) -> Bounds {
        Bounds { low: lead, high: lead }
    }

    /// That of bounds which settle the window of outcomes.
    pub fn outcome(self) -> Outcome {
        Outcome::of_lead(self.low.max(0).cmp(&-self.high.min(0)))
    }

    /// Those of the greater of two leads.
    #[inline(always)]
    pub fn max(self, other: Bounds) -> Bounds {
        Bounds { low: self.low.max(other.low), high: self.high.max(other.high) }
    }

    pub fn meet(self, other: Bounds) -> Bounds {
        Bounds { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    /// Those of the mover, given those at the move's target.
    #[inline(always)]
    pub fn before(self, note: Note) -> Bounds {
        let Bounds { low, high } = if note.again() { self } else { Bounds { low: -self.high, high: -self.low } };
        Bounds { low: low + note.gain(), high: high + note.gain() }
    }

    /// Those at a move's target, given those of the mover.
    pub fn after(self, note: Note) -> Bounds {
        let (low, high) = (self.low - note.gain(), self.high - note.gain());
        (if note.again() { Bounds { low, high } } else { Bounds { low: -high, high: -low } }).meet(Bounds::ALL)
    }

    /// Whether they say all that is asked of a lead: which it is, or that it is not strictly inside `window`.
    #[inline(always)]
    pub fn settle(self, window: Bounds) -> bool {
        self.low >= self.high || self.low >= window.high || self.high <= window.low
    }
}

/// A word of the memo: one bound, how far the other is above it, the visits so far, and a state.
#[derive(Clone, Copy)]
pub(super) struct Entry(pub i64);

impl Entry {
    /// The state 1 is that of a position whose search was given up.
    pub const OPEN: i64 = 2;
    const LOWER: i64 = 3;
    const UPPER: i64 = 4;
    const NO_GAP: i64 = 63;

    /// Where the bounds are far apart, only one is kept.
    pub fn new(bounds: Bounds, prefers_upper: bool, visits: i64) -> Result<Entry, Refusal> {
        let gap = (bounds.high - bounds.low).min(Entry::NO_GAP);
        let (state, bound) = if prefers_upper && gap == Entry::NO_GAP {
            (Entry::UPPER, bounds.high)
        } else {
            (Entry::LOWER, bounds.low)
        };
        if bound.abs() > MOST_LEAD {
            Err(Refusal::Unsure)
        } else {
            Ok(Entry(bound << 13 | gap << 7 | visits << 3 | state))
        }
    }

    #[inline(always)]
    fn state(self) -> i64 {
        self.0 & 7
    }

    #[inline(always)]
    pub fn is_open(self) -> bool {
        self.state() == Entry::OPEN
    }

    pub fn visits(self) -> i64 {
        self.0 >> 3 & MOST_VISITS
    }

    #[inline(always)]
    pub fn bounds(self, otherwise: Bounds) -> Bounds {
        let (bound, gap) = (self.0 >> 13, self.0 >> 7 & Entry::NO_GAP);
        match self.state() {
            Entry::LOWER => Bounds { low: bound, high: if gap == Entry::NO_GAP { INFINITE } else { bound + gap } },
            Entry::UPPER => Bounds { low: -INFINITE, high: bound },
            _ => otherwise,
        }
    }
}
