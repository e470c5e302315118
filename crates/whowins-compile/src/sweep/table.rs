//! The cells that a sweep fills. Where moves go only a little way along its outermost axis, rows may take turns.

use whowins_budget::{Budget, Reservation, Stop};
use whowins_machine::Width;

use super::{Goal, Plan};
use crate::builder::Range;
use crate::region::Region;

/// No Grundy value in a table reaches this.
const MOST_GRUNDY: i64 = 1 << 20;

/// The values of the positions of a region.
pub struct Table {
    pub(super) region: Region,
    pub(super) width: Width,
    /// All that a cell can hold. The least number of its width marks a cell whose value is not known.
    pub(super) values: Range,
    /// For each coordinate, how far apart the cells of its neighbouring values are.
    pub(super) strides: Vec<i64>,
    pub(super) outermost: usize,
    /// How many rows there is room for, where that is not all. It is a power of two.
    pub(super) window: Option<i64>,
    /// The rows that are left at the end.
    kept: Range,
    pub(crate) words: Vec<i64>,
    _memory: Reservation,
}

impl Table {
    /// An empty table. Unless it `keeps_all`, it ends with the row of `start`, and holds only the last rows.
    pub(crate) fn new(
        region: &Region,
        plan: &Plan,
        goal: Goal,
        start: &[i64],
        keeps_all: bool,
        budget: &Budget,
    ) -> Result<Table, Stop> {
        let mut region = region.clone();
        let mut strides = vec![0; region.sides.len()];
        let mut cells = 1;
        for axis in plan.axes.iter().rev() {
            strides[axis.coordinate] = cells;
            cells *= region.sides[axis.coordinate].count();
        }
        let values = match goal {
            Goal::Lead => Range::words(-plan.most_lead, plan.most_lead),
            Goal::Grundy => Range::words(0, (2 * cells).min(MOST_GRUNDY)),
        };
        let width = Width::holding(values.low - 1, values.high);
        let (outermost, descends) = (plan.axes[0].coordinate, plan.axes[0].descends);
        let side = &mut region.sides[outermost];
        let rows = (plan.reach.min(side.count()) as u64 + 1).next_power_of_two() as i64;
        let window = (!keeps_all && 2 * rows <= side.count()).then_some(rows);
        let mut kept = *side;
        if let Some(rows) = window {
            let last = start[outermost];
            *side = if descends { Range { low: last, ..*side } } else { Range { high: last, ..*side } };
            kept = side.meet(&Range::words(last - rows + 1, last + rows - 1));
            cells = rows * strides[outermost];
        }
        let len = width.words(usize::try_from(cells).map_err(|_| Stop::Memory)?);
        let mut memory = budget.reservation();
        let words = memory.filled(0, len)?;
        Ok(Table { region, width, values, strides, outermost, window, kept, words, _memory: memory })
    }

    /// Whether it has a cell for these coordinates.
    pub fn covers(&self, coordinates: &[i64]) -> bool {
        self.kept.contains(&coordinates[self.outermost]) && self.region.contains(coordinates)
    }

    /// The value at some coordinates, unless it has no cell for them, or the rules failed on the way from there.
    pub fn get(&self, coordinates: &[i64]) -> Option<i64> {
        if !self.covers(coordinates) {
            return None;
        }
        let offset = |(index, coordinate): (usize, &i64)| {
            let mask = self.window.filter(|_| index == self.outermost).map_or(-1, |rows| rows - 1);
            ((coordinate - self.region.sides[index].low) & mask) * self.strides[index]
        };
        self.width
            .get(&self.words, coordinates.iter().enumerate().map(offset).sum())
            .filter(|&value| value != self.width.least())
    }

    /// For a note.
    pub fn in_words(&self) -> String {
        let sides: Vec<String> = self.region.sides.iter().map(|side| side.count().to_string()).collect();
        let rows = self.window.map(|rows| format!(", keeping {rows} rows")).unwrap_or_default();
        format!("a sweep over {} cells{rows}", sides.join(" × "))
    }
}
