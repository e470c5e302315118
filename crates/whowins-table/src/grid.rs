//! A box of positions, numbered in the order in which they are computed.

use whowins_rules::Int;

/// One coordinate of a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Axis {
    pub low: i64,
    pub high: i64,
    /// What one more adds to the cell's number; negative where the axis is walked downwards.
    pub stride: i64,
}

impl Axis {
    pub fn len(self) -> usize {
        (self.high - self.low + 1) as usize
    }

    /// This coordinate of a cell.
    pub fn at(self, cell: usize) -> i64 {
        self.origin() + self.stride.signum() * (cell / self.stride.unsigned_abs() as usize % self.len()) as i64
    }

    /// The value at which the walk starts.
    pub fn origin(self) -> i64 {
        if self.stride < 0 { self.high } else { self.low }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Grid {
    pub axes: Vec<Axis>,
    pub cells: usize,
}

impl Grid {
    /// The box of non-empty `ranges`, walked with the axes in `order`, slowest first, each with whether it goes
    /// downwards. `None` where the cells cannot be numbered.
    pub fn ordered(ranges: &[(i64, i64)], order: &[(usize, bool)]) -> Option<Grid> {
        let mut axes: Vec<Axis> = ranges.iter().map(|&(low, high)| Axis { low, high, stride: 0 }).collect();
        let mut cells = 1i64;
        for &(axis, downwards) in order.iter().rev() {
            axes[axis].stride = if downwards { -cells } else { cells };
            cells =
                cells.checked_mul(ranges[axis].1 - ranges[axis].0 + 1).filter(|&cells| cells < crate::batch::LIMIT)?;
        }
        Some(Grid { axes, cells: cells.try_into().ok()? })
    }

    /// The box with the last axis fastest and all upwards.
    pub fn natural(ranges: &[(i64, i64)]) -> Option<Grid> {
        Grid::ordered(ranges, &(0..ranges.len()).map(|axis| (axis, false)).collect::<Vec<_>>())
    }

    pub fn ranges(&self) -> Vec<(i64, i64)> {
        self.axes.iter().map(|axis| (axis.low, axis.high)).collect()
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
        let is_slab = self.axes[1..] == part.axes[1..]
            && own.stride == other.stride
            && own.low <= other.low
            && other.high <= own.high;
        is_slab.then(|| ((other.low - own.low) * own.stride) as usize)
    }

    pub fn cell(&self, position: &[Int]) -> Option<usize> {
        self.axes.iter().zip(position).try_fold(0, |cell, (axis, value)| {
            let value = value.to_i64().filter(|value| (axis.low..=axis.high).contains(value))?;
            Some(cell + ((value - axis.origin()) * axis.stride) as usize)
        })
    }

    /// One coordinate of the cells from `first` on.
    #[inline(always)]
    pub fn coordinates(&self, axis: usize, first: usize, mut out: &mut [i64]) {
        let axis = self.axes[axis];
        let (stride, sign) = (axis.stride.unsigned_abs() as usize, axis.stride.signum());
        let mut offset = first / stride % axis.len();
        let mut same = stride - first % stride;
        while !out.is_empty() {
            let value = axis.origin() + sign * offset as i64;
            let count = if stride == 1 { axis.len() - offset } else { same };
            let run;
            (run, out) = out.split_at_mut(count.min(out.len()));
            match (stride, sign) {
                (1, 1) => run.iter_mut().enumerate().for_each(|(i, out)| *out = value + i as i64),
                (1, _) => run.iter_mut().enumerate().for_each(|(i, out)| *out = value - i as i64),
                _ => run.fill(value),
            }
            offset = if stride == 1 || offset + 1 == axis.len() { 0 } else { offset + 1 };
            same = stride;
        }
    }
}
