//! Sums of positions.

use crate::{Int, Position};

/// Independent games side by side; a turn is a move in one of them. A lone position is a sum of one.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sum {
    /// The positions, one after another.
    coordinates: Vec<Int>,
    /// For each part: its copies, at least 1, and how many of the coordinates it has.
    parts: Vec<(Int, usize)>,
}

impl Sum {
    /// The sum of one position.
    pub fn of(position: Position<'_>) -> Sum {
        Sum { coordinates: position.numbers().to_vec(), parts: vec![(Int::ONE, position.numbers().len())] }
    }

    /// Adds `copies` of `position` as a last part; no copies add nothing.
    #[inline]
    pub fn push(&mut self, position: Position<'_>, copies: Int) {
        if copies > Int::ZERO {
            self.coordinates.extend_from_slice(position.numbers());
            self.parts.push((copies, position.numbers().len()));
        }
    }

    /// Adds the parts of `other`.
    pub fn extend(&mut self, other: &Sum) {
        self.coordinates.extend_from_slice(&other.coordinates);
        self.parts.extend_from_slice(&other.parts);
    }

    /// Removes every part.
    #[inline]
    pub fn clear(&mut self) {
        self.coordinates.clear();
        self.parts.clear();
    }

    /// Each part's position and its number of copies, as they were added.
    #[inline]
    pub fn parts(&self) -> impl ExactSizeIterator<Item = (Position<'_>, &Int)> + Clone {
        let mut rest = &self.coordinates[..];
        self.parts.iter().map(move |(copies, width)| {
            let numbers;
            (numbers, rest) = rest.split_at(*width);
            (Position::new(numbers), copies)
        })
    }

    /// About the bytes that a copy of it needs.
    pub fn bytes(&self) -> u64 {
        let held: u64 = self.coordinates.iter().map(Int::heap_bytes).sum();
        held + (size_of::<Sum>() + size_of_val(&self.coordinates[..]) + size_of_val(&self.parts[..])) as u64
    }

    /// Its position, where it is exactly one.
    #[inline]
    pub fn single(&self) -> Option<Position<'_>> {
        matches!(&self.parts[..], [(copies, _)] if *copies == Int::ONE).then_some(Position::new(&self.coordinates))
    }

    /// Gives the move back to the other player, in one position whose last coordinate is `turn`.
    pub(crate) fn flip_turn(&mut self) {
        if let Some(turn) = self.coordinates.last_mut() {
            *turn = &Int::ONE - &*turn;
        }
    }
}
