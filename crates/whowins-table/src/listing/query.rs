//! The filter and the sum of a listing, which see a row's inputs and then its columns as variables.

use whowins_analysis::{Cuboid, Interval};
use whowins_budget::Budget;

use super::Listing;
use crate::batch::{Builder, Built, Machine, Reg};
use crate::grid::Grid;
use crate::{Value, Wanted};

/// What a column is where a row has no such value.
pub(super) const UNDEFINED: i64 = -1;
/// Plies and Grundy values in tables are below this.
const COLUMN_LIMIT: i64 = 1 << 32;

/// In the order of [`Listing::COLUMNS`].
#[derive(Clone, Copy)]
pub(super) enum Column {
    Outcome,
    Plies,
    Grundy,
}

impl Column {
    pub const ALL: [Column; 3] = [Column::Outcome, Column::Plies, Column::Grundy];
    pub const OPTIONAL: [Column; 2] = [Column::Plies, Column::Grundy];

    pub fn name(self) -> &'static str {
        let (name, _) = Listing::COLUMNS[self as usize];
        name
    }

    pub fn is_in(self, wanted: Wanted) -> bool {
        match self {
            Column::Outcome => true,
            Column::Plies => wanted.plies,
            Column::Grundy => wanted.grundy,
        }
    }

    /// The number that expressions see, where it is defined.
    #[inline]
    pub fn defined(self, value: Value) -> Option<u64> {
        match self {
            Column::Outcome => Some(value.outcome as u64),
            Column::Plies => value.plies,
            Column::Grundy => value.grundy,
        }
    }

    /// The same in a word, for a value from a table.
    #[inline]
    pub fn of(self, value: Value) -> i64 {
        self.defined(value).map_or(UNDEFINED, |number| number as i64)
    }

    fn range(self) -> Interval<i64> {
        match self {
            Column::Outcome => Interval::words(0, 2),
            Column::Plies | Column::Grundy => Interval::words(UNDEFINED, COLUMN_LIMIT),
        }
    }
}

/// What the program says of a row.
#[derive(Clone, Copy)]
pub(super) enum Verdict {
    Kept {
        term: i64,
    },
    Dropped,
    /// It is left to the plain evaluator.
    Unknown,
}

/// The filter and the sum for a block of rows at a time.
pub(super) struct QueryProgram {
    pub machine: Machine,
    is_kept: Reg,
    term: Reg,
}

impl QueryProgram {
    pub fn new(listing: &Listing, rows: &Grid, budget: &Budget) -> Built<QueryProgram> {
        let variables: Cuboid<i64> = rows.cuboid().iter().copied().chain(Column::ALL.map(Column::range)).collect();
        let (mut builder, mut lanes) = Builder::new(&variables, budget);
        if let Some((filter, _)) = &listing.filter {
            let test = builder.cond(filter, lanes)?;
            lanes = builder.only(lanes, test);
        }
        for column in Column::OPTIONAL.into_iter().filter(|&column| listing.sum_uses(column)) {
            builder.at_least(builder.input(rows.axes.len() + column as usize), 0, lanes);
        }
        let term = match &listing.sum {
            Some((sum, _)) => builder.num(sum, lanes)?,
            None => builder.constant(0),
        };
        let is_kept = builder.import(lanes.live, 0);
        let term = builder.import(term, 0);
        Ok(QueryProgram { machine: Machine::new(builder.finish()?, listing.simd), is_kept, term })
    }

    /// The verdict on each lane, after a run of `len` of them.
    #[inline]
    pub fn verdicts(&self, len: usize) -> impl Fn(usize) -> Verdict {
        let faults = self.machine.faults();
        let is_kept = self.machine.columns(len).get(self.is_kept);
        let terms = self.machine.columns(len).get(self.term);
        move |lane| match is_kept[lane] {
            _ if faults[lane] => Verdict::Unknown,
            0 => Verdict::Dropped,
            _ => Verdict::Kept { term: terms[lane] },
        }
    }
}
