//! Finite sets of integers, kept as runs so that `1..10**9` costs nothing.

use std::fmt;
use std::sync::Arc;

use crate::Int;

/// A finite set of integers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct IntSet {
    /// Ascending and never empty, with a gap between neighbours.
    runs: Arc<[(Int, Int)]>,
}

impl IntSet {
    /// The union of the ranges `low..high`, both ends included.
    pub fn from_runs(mut runs: Vec<(Int, Int)>) -> IntSet {
        runs.retain(|(low, high)| low <= high);
        runs.sort_unstable();
        runs.dedup_by(|next, kept| {
            let touches = next.0 <= &kept.1 + 1;
            if touches && next.1 > kept.1 {
                kept.1 = next.1.clone();
            }
            touches
        });
        IntSet { runs: runs.into() }
    }

    /// Its maximal ranges, ascending, with both ends included.
    pub fn runs(&self) -> &[(Int, Int)] {
        &self.runs
    }

    /// Whether it holds `value`.
    pub fn contains(&self, value: &Int) -> bool {
        self.runs.get(self.runs.partition_point(|(_, high)| high < value)).is_some_and(|(low, _)| low <= value)
    }

    /// How many members it has.
    pub fn count(&self) -> Int {
        self.runs.iter().fold(Int::ZERO, |total, (low, high)| &(&total + &(high - low)) + 1)
    }

    /// Its least member.
    pub fn min(&self) -> Option<&Int> {
        self.runs.first().map(|run| &run.0)
    }

    /// Its greatest member.
    pub fn max(&self) -> Option<&Int> {
        self.runs.last().map(|run| &run.1)
    }

    /// Its members, ascending. There may be very many: see [`IntSet::count`].
    pub fn iter(&self) -> impl Iterator<Item = Int> + '_ {
        self.runs
            .iter()
            .flat_map(|(low, high)| std::iter::successors(Some(low.clone()), move |at| (at < high).then(|| at + 1)))
    }
}

impl FromIterator<Int> for IntSet {
    fn from_iter<I: IntoIterator<Item = Int>>(members: I) -> IntSet {
        IntSet::from_runs(members.into_iter().map(|member| (member.clone(), member)).collect())
    }
}

impl fmt::Display for IntSet {
    /// As the rule language writes it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let run = |(low, high): &(Int, Int)| match (high - low).to_i64() {
            Some(0) => low.to_string(),
            Some(1) => format!("{low}, {high}"),
            _ => format!("{low}..{high}"),
        };
        write!(f, "{{{}}}", self.runs.iter().map(run).collect::<Vec<_>>().join(", "))
    }
}
