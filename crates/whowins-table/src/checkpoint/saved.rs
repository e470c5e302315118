//! The values of a file, numbered as the present table numbers its cells.

use whowins_budget::{Budget, Reservation, Stop};

use super::format::Contents;
use crate::grid::Grid;
use crate::valuation::Outcomes;

/// The first cells of a table, as far as a file holds them without a gap.
pub(crate) struct Saved {
    contents: Contents,
    /// Where the file numbers the positions differently.
    renumbering: Option<Renumbering>,
    len: usize,
    is_suspect: bool,
}

struct Renumbering {
    table: Grid,
    file: Grid,
}

impl Saved {
    /// All the file's values, which are those of the heaps from 0.
    pub(super) fn whole(contents: Contents) -> Saved {
        Saved { len: contents.len, contents, renumbering: None, is_suspect: false }
    }

    /// The cells of `table`, from a file that is numbered by `file`. In both, the heap is the first and slowest axis.
    pub(super) fn within(contents: Contents, table: &Grid, file: Grid, is_suspect: bool) -> Saved {
        if table.axes[0].range.low == file.axes[0].range.low && table.axes[1..] == file.axes[1..] {
            return Saved { len: contents.len.min(table.cells), contents, renumbering: None, is_suspect };
        }
        let whole_heaps = contents.len / file.axes[0].stride as usize;
        let skipped_heaps = usize::try_from(table.axes[0].range.low - file.axes[0].range.low);
        let mut others = table.axes.iter().zip(&file.axes).skip(1);
        let has_others = others.all(|(wanted, held)| held.range.encloses(&wanted.range));
        let heaps = match skipped_heaps {
            Ok(skipped) if has_others => whole_heaps.saturating_sub(skipped).min(table.axes[0].len()),
            _ => 0,
        };
        let len = heaps * table.axes[0].stride as usize;
        Saved { contents, renumbering: Some(Renumbering { table: table.clone(), file }), len, is_suspect }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether any of the values may be wrong; see [`super::Key`]. A kernel takes only those that it can check.
    pub fn is_suspect(&self) -> bool {
        self.is_suspect
    }

    /// The code of a cell's value.
    #[inline]
    pub fn get(&self, cell: usize) -> u32 {
        let index = self.renumbering.as_ref().map_or(cell, |renumbering| renumbering.cell_in_file(cell));
        let value = self.contents.value(index);
        match (self.contents.bits, value) {
            (1, 1) => Outcomes::LOSE,
            (1, _) => Outcomes::WIN,
            _ => value,
        }
    }

    /// The first values, as far as they fit 16 bits, and the memory that they take.
    pub fn halves(&self, budget: &Budget) -> Result<(Vec<u16>, Reservation), Stop> {
        let mut meter = budget.meter();
        let mut memory = budget.reservation();
        let mut halves = Vec::new();
        memory.make_room(&mut halves, self.len)?;
        for cell in 0..self.len {
            meter.tick(u64::from(cell % 8 == 0))?;
            let Ok(half) = self.get(cell).try_into() else { break };
            halves.push(half);
        }
        Ok((halves, memory))
    }
}

impl Renumbering {
    fn cell_in_file(&self, cell: usize) -> usize {
        let axes = self.table.axes.iter().zip(&self.file.axes);
        axes.map(|(table, file)| file.cells_before(table.at(cell))).sum()
    }
}
