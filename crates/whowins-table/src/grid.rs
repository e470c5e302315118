//! A box of positions, numbered in the order in which they are computed.
use whowins_rules::Position;

use whowins_analysis::{Cuboid, Interval, LIMIT, Measure, Order};
use whowins_rules::Int;

/// One coordinate of a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Axis {
    pub range: Interval<i64>,
    /// What one more adds to the cell's number; negative where the axis is walked downwards.
    pub stride: i64,
}

impl Axis {
    pub fn len(self) -> usize {
        self.range.count() as usize
    }

    /// The value at which the walk starts.
    pub fn origin(self) -> i64 {
        if self.stride < 0 { self.range.high } else { self.range.low }
    }

    /// This coordinate of a cell.
    pub fn at(self, cell: usize) -> i64 {
        let steps = cell / self.stride.unsigned_abs() as usize % self.len();
        self.origin() + self.stride.signum() * steps as i64
    }

    /// What a coordinate within the range adds to its cell's number.
    pub fn cells_before(self, value: i64) -> usize {
        ((value - self.origin()) * self.stride) as usize
    }

    /// This coordinate of the cells from `first` on.
    #[inline(always)]
    pub fn fill(self, first: usize, mut out: &mut [i64]) {
        let stride = self.stride.unsigned_abs() as usize;
        let sign = self.stride.signum();
        let mut steps = first / stride % self.len();
        let mut repeats = stride - first % stride;
        while !out.is_empty() {
            let value = self.origin() + sign * steps as i64;
            let run_len = if stride == 1 { self.len() - steps } else { repeats };
            let run;
            (run, out) = out.split_at_mut(run_len.min(out.len()));
            match self.stride {
                1 => run.iter_mut().enumerate().for_each(|(i, out)| *out = value + i as i64),
                -1 => run.iter_mut().enumerate().for_each(|(i, out)| *out = value - i as i64),
                _ => run.fill(value),
            }
            steps = if stride == 1 || steps + 1 == self.len() { 0 } else { steps + 1 };
            repeats = stride;
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Grid {
    pub axes: Vec<Axis>,
    pub cells: usize,
}

impl Grid {
    /// A box that is not empty, numbered in `order`. `None` where the cells cannot be numbered.
    pub fn ordered(cuboid: &Cuboid<i64>, order: &Order) -> Option<Grid> {
        let mut axes: Vec<Axis> = cuboid.iter().map(|&range| Axis { range, stride: 0 }).collect();
        let mut cells = 1i64;
        for &measure in order.measures.iter().rev() {
            let axis = &mut axes[measure.axis()?];
            axis.stride = if matches!(measure, Measure::Down(_)) { -cells } else { cells };
            cells = cells.checked_mul(axis.range.count()).filter(|&cells| cells < LIMIT)?;
        }
        Some(Grid { axes, cells: cells.try_into().ok()? })
    }

    /// The box with the last axis fastest and all upwards.
    pub fn natural(cuboid: &Cuboid<i64>) -> Option<Grid> {
        Grid::ordered(cuboid, &Order::natural(cuboid.len()))
    }

    pub fn cuboid(&self) -> Cuboid<i64> {
        self.axes.iter().map(|axis| axis.range).collect()
    }

    pub fn sides(&self) -> Vec<usize> {
        self.axes.iter().map(|axis| axis.len()).collect()
    }

    /// Whether the first axis is the slowest, and is walked upwards.
    pub fn rises_along_first_axis(&self) -> bool {
        self.axes.first().is_some_and(|first| first.stride == (self.cells / first.len()) as i64)
    }

    /// The cell at which `part` begins, where its cells follow one another here too.
    pub fn offset_of(&self, part: &Grid) -> Option<usize> {
        let own = self.axes[0];
        let other = part.axes[0];
        let is_slab =
            self.axes[1..] == part.axes[1..] && own.stride == other.stride && own.range.encloses(&other.range);
        is_slab.then(|| own.cells_before(other.origin()))
    }

    pub fn cell(&self, position: Position<'_>) -> Option<usize> {
        let mut cell = 0;
        for (axis, value) in self.axes.iter().zip(position.numbers()) {
            cell += axis.cells_before(value.to_i64().filter(|value| axis.range.contains(value))?);
        }
        Some(cell)
    }

    pub fn position(&self, cell: usize) -> Vec<Int> {
        self.axes.iter().map(|axis| axis.at(cell).into()).collect()
    }
}
