//! The sizes at which the searches change their ways, and at which they stop.

use whowins_compile::Compiled;

use super::Halt;

/// Play that is deeper than this, in a region without bound, seems endless.
const DEEPEST: usize = 1 << 20;

/// Sizes that decide how a value is found, and never what it is.
#[derive(Clone, Copy, Debug)]
pub struct Thresholds {
    /// Among so many first positions of a scoring game nothing is pruned, so that a loop in a small game is always met.
    pub(super) unpruned: usize,
    /// A region of up to so many positions is swept at once, and keeps all its rows.
    pub(super) small_region: u64,
    /// Where play may be sparse, a search goes first until it has met the positions of the region divided by this.
    pub(super) searched_part: u64,
    /// Once the moves on a search's stack take so many words, a position keeps only a part of its own, or a few.
    long_stack: usize,
    few_moves: usize,
    /// So many positions of a graph are listed before the first look at whether the start is decided.
    pub(super) first_look: usize,
}

impl Thresholds {
    /// Those that are quickest.
    pub const USUAL: Thresholds = Thresholds {
        unpruned: 1 << 12,
        small_region: 1 << 12,
        searched_part: 64,
        long_stack: 1 << 22,
        few_moves: 64,
        first_look: 1 << 18,
    };

    /// For tests: small games take the ways of large ones.
    pub fn low(prefers_sweeps: bool) -> Thresholds {
        let searched_part = if prefers_sweeps { 1 << 14 } else { 1 };
        Thresholds { unpruned: 0, small_region: 0, searched_part, long_stack: 0, few_moves: 1, first_look: 2 }
    }

    /// How many of its `count` moves a position may keep, where they begin at the word `start` of the stack.
    #[inline(always)]
    pub(super) fn most_listed(&self, start: usize, count: usize) -> usize {
        if start < self.long_stack { count } else { count.min(self.few_moves.max(count / 8)) }
    }
}

/// How far a search may go.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub positions: usize,
    /// The bytes of one list or text.
    pub value_bytes: usize,
}

impl Limits {
    #[inline(always)]
    pub fn check(self, positions: usize, depth: usize, compiled: &Compiled) -> Result<(), Halt> {
        if positions > self.positions {
            Err(Halt::TooMany)
        } else if compiled.longest_value() > self.value_bytes || (depth == DEEPEST && compiled.may_be_endless()) {
            Err(Halt::SeemsEndless)
        } else {
            Ok(())
        }
    }
}
