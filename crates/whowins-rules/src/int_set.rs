//! Finite sets of integers, kept as runs so that `1..10**9` costs nothing.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use whowins_budget::{Meter, Reservation, Stop};

use crate::Int;
use crate::sort::sort;

/// A finite set of integers. Cloning is cheap.
#[derive(Clone, Default)]
pub struct IntSet(Arc<Shared>);

#[derive(Default)]
struct Shared {
    /// Ascending and never empty, with a gap between neighbours.
    runs: Vec<(Int, Int)>,
    /// What pays for the runs, for as long as anyone holds the set.
    _room: Option<Reservation>,
}

/// Drops the empty runs of a sorted list, and joins those that touch.
fn merge(runs: &mut Vec<(Int, Int)>) {
    runs.retain(|(low, high)| low <= high);
    runs.dedup_by(|(low, high), (_, kept_high)| {
        let touches = *low <= &*kept_high + 1;
        if touches && high > kept_high {
            *kept_high = high.clone();
        }
        touches
    });
}

impl IntSet {
    /// The union of the ranges `low..high`, both ends included. For very many, see [`IntSet::paid_for`].
    pub fn from_runs(mut runs: Vec<(Int, Int)>) -> IntSet {
        runs.sort_unstable();
        merge(&mut runs);
        IntSet(Arc::new(Shared { runs, _room: None }))
    }

    /// Like [`IntSet::from_runs`], within a budget. The set keeps as much of `room`, which pays for `runs`, as it needs.
    pub fn paid_for(mut runs: Vec<(Int, Int)>, mut room: Reservation, meter: &mut Meter) -> Result<IntSet, Stop> {
        sort(&mut runs, meter)?;
        merge(&mut runs);
        runs.shrink_to_fit();
        let bytes = |(low, high): &(Int, Int)| size_of::<(Int, Int)>() as u64 + low.heap_bytes() + high.heap_bytes();
        room.resize(room.bytes().min(runs.iter().map(bytes).sum()))?;
        Ok(IntSet(Arc::new(Shared { runs, _room: Some(room) })))
    }

    /// Its maximal ranges, ascending, with both ends included.
    pub fn runs(&self) -> &[(Int, Int)] {
        &self.0.runs
    }

    /// Whether it holds `value`.
    pub fn contains(&self, value: &Int) -> bool {
        self.runs().get(self.runs().partition_point(|(_, high)| high < value)).is_some_and(|(low, _)| low <= value)
    }

    /// How many members it has.
    pub fn count(&self) -> Int {
        self.runs().iter().fold(Int::ZERO, |total, (low, high)| &(&total + &(high - low)) + 1)
    }

    /// Its least member.
    pub fn min(&self) -> Option<&Int> {
        self.runs().first().map(|(low, _)| low)
    }

    /// Its greatest member.
    pub fn max(&self) -> Option<&Int> {
        self.runs().last().map(|(_, high)| high)
    }

    /// Its members, ascending. There may be very many: see [`IntSet::count`].
    pub fn iter(&self) -> impl Iterator<Item = Int> + '_ {
        self.runs()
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
        f.write_str("{")?;
        for (index, (low, high)) in self.runs().iter().enumerate() {
            f.write_str(if index == 0 { "" } else { ", " })?;
            match (high - low).to_i64() {
                Some(0) => write!(f, "{low}")?,
                Some(1) => write!(f, "{low}, {high}")?,
                _ => write!(f, "{low}..{high}")?,
            }
        }
        f.write_str("}")
    }
}

impl fmt::Debug for IntSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl PartialEq for IntSet {
    fn eq(&self, other: &IntSet) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.runs() == other.runs()
    }
}

impl Eq for IntSet {}

impl Hash for IntSet {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.runs().hash(state);
    }
}
