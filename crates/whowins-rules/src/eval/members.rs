//! Walking a set lazily, in ascending order.

use num_prime::nt_funcs::is_prime64;

use crate::{Int, IntSet};

/// What follows the member that comes next.
pub(super) enum Step {
    One,
    /// The set, and the index of the run that holds the next member.
    Runs(IntSet, usize),
    /// The gap to the square after the next.
    Square(Int),
    Prime,
    /// The Fibonacci number before the next.
    Fibonacci(Int),
    Times(Int),
}

pub(super) struct Members {
    next: Option<Int>,
    pub(super) last: Int,
    pub(super) step: Step,
}

impl Members {
    pub(super) fn new(first: impl Into<Int>, last: Int, step: Step) -> Members {
        Members { next: Some(first.into()), last, step }
    }

    pub(super) fn of(set: IntSet, cap: Option<&Int>) -> Members {
        let last = set.max().into_iter().chain(cap).min().cloned().unwrap_or_default();
        Members { next: set.min().cloned(), last, step: Step::Runs(set, 0) }
    }

    /// The steps that finding one member takes.
    pub(super) fn cost(&self) -> u64 {
        if matches!(self.step, Step::Prime) { 30 } else { 1 }
    }

    /// Whether it is a range of more than `count` numbers.
    pub(super) fn is_range_above(&self, count: i64) -> bool {
        matches!((&self.step, &self.next), (Step::One, Some(first)) if first + count <= self.last)
    }

    /// The members as a set, where that needs no walk and no copy.
    pub(super) fn whole(&self) -> Option<IntSet> {
        match &self.step {
            Step::One => Some(IntSet::from_runs(vec![(self.next.clone()?, self.last.clone())])),
            Step::Runs(set, _) if set.max().is_none_or(|max| *max <= self.last) => Some(set.clone()),
            _ => None,
        }
    }

    /// For the members of a known set: the runs that hold any. The last may go on past the last member.
    pub(super) fn runs(&self) -> Option<&[(Int, Int)]> {
        let Step::Runs(set, _) = &self.step else { return None };
        Some(&set.runs()[..set.runs().partition_point(|(low, _)| *low <= self.last)])
    }
}

impl Iterator for Members {
    type Item = Int;

    #[inline]
    fn next(&mut self) -> Option<Int> {
        let member = self.next.take().filter(|member| *member <= self.last)?;
        self.next = match &mut self.step {
            Step::One => Some(&member + 1),
            Step::Runs(set, run) if matches!(&set.runs()[*run], (_, high) if member < *high) => Some(&member + 1),
            Step::Runs(set, run) => {
                *run += 1;
                set.runs().get(*run).map(|(low, _)| low.clone())
            }
            Step::Square(gap) => Some(&member + &std::mem::replace(gap, &*gap + 2)),
            Step::Prime => member.to_u64().and_then(|prime| (prime + 1..).find(|&n| is_prime64(n))).map(Int::from),
            Step::Fibonacci(before) => Some(&member + &std::mem::replace(before, member.clone())),
            Step::Times(base) => Some(&member * &*base),
        };
        Some(member)
    }
}
