//! Sums of positions.

use crate::{Int, Position};

/// Independent games side by side; a turn is a move in one of them. A lone position is a sum of one.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sum {
    /// The positions, one after another, all of one width.
    coordinates: Vec<Int>,
    /// Each at least 1.
    copies: Vec<Int>,
}

impl Sum {
    /// The sum of one position.
    pub fn of(position: Position<'_>) -> Sum {
        Sum { coordinates: position.numbers().to_vec(), copies: vec![Int::ONE] }
    }

    /// Adds `copies` of `position` as a last part; no copies add nothing.
    #[inline]
    pub fn push(&mut self, position: Position<'_>, copies: Int) {
        if copies > Int::ZERO {
            self.coordinates.extend_from_slice(position.numbers());
            self.copies.push(copies);
        }
    }

    /// Adds the parts of `other`.
    pub fn extend(&mut self, other: &Sum) {
        self.coordinates.extend_from_slice(&other.coordinates);
        self.copies.extend_from_slice(&other.copies);
    }

    /// Removes every part.
    #[inline]
    pub fn clear(&mut self) {
        self.coordinates.clear();
        self.copies.clear();
    }

    /// Each part's position and its number of copies, as they were added.
    #[inline]
    pub fn parts(&self) -> impl ExactSizeIterator<Item = (Position<'_>, &Int)> + Clone {
        let width = match self.copies.len() {
            0 => 1,
            // Nearly every move leaves one part, and a division would be a tenth of its cost.
            1 => self.coordinates.len(),
            parts => self.coordinates.len() / parts,
        };
        self.coordinates.chunks_exact(width).map(Position::new).zip(&self.copies)
    }

    /// Its position, where it is exactly one.
    #[inline]
    pub fn single(&self) -> Option<Position<'_>> {
        (self.copies == [Int::ONE]).then_some(Position::new(&self.coordinates))
    }
}
