//! An order of the positions in which every move leads backwards, which also shows that all play ends.
//!
//! The order is lexicographic, and is found greedily: a measure that no move raises can always come next, and the moves
//! that lower it need no further thought. It is as certain as what is known about the [`Moves`].

/// A number that a position has, and that moves should not raise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// That coordinate, so that a table is filled upwards along it.
    Up(usize),
    /// Its negative, so that a table is filled downwards.
    Down(usize),
    /// The sum of the heaps.
    Total,
}

/// Positions compare by the first measure in which they differ. Each coordinate has one of the measures.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Order {
    /// The most significant first.
    pub measures: Vec<Measure>,
}

/// Some moves, proved or sampled.
pub trait Moves {
    /// Whether `measure` is never greater after a move than before it.
    fn never_raise(&self, measure: Measure) -> bool;
    /// Keeps only the moves that may leave `measure` as it is.
    fn keep_level(&mut self, measure: Measure);
    /// Whether none is left.
    fn is_empty(&self) -> bool;
}

impl Order {
    /// The dictionary order of positions with `width` coordinates.
    pub fn natural(width: usize) -> Order {
        Order { measures: (0..width).map(Measure::Up).collect() }
    }

    /// An order for `moves`. It may use the total of the coordinates `heaps`.
    pub fn find(mut moves: impl Moves, width: usize, heaps: &[usize]) -> Option<Order> {
        let mut measures = Vec::new();
        let mut unplaced: Vec<usize> = (0..width).collect();
        while !unplaced.is_empty() {
            let total_is_new = !measures.contains(&Measure::Total) && unplaced.iter().any(|axis| heaps.contains(axis));
            let coordinates = unplaced.iter().flat_map(|&axis| [Measure::Up(axis), Measure::Down(axis)]);
            let mut candidates = coordinates.chain(total_is_new.then_some(Measure::Total));
            let measure = candidates.find(|&measure| moves.never_raise(measure))?;
            moves.keep_level(measure);
            unplaced.retain(|&axis| Some(axis) != measure.axis());
            measures.push(measure);
        }
        moves.is_empty().then_some(Order { measures })
    }

    /// Whether it uses `measure`.
    pub fn has(&self, measure: Measure) -> bool {
        self.measures.contains(&measure)
    }
}

impl Measure {
    /// Its coordinate, where it is of just one.
    pub fn axis(self) -> Option<usize> {
        match self {
            Measure::Up(axis) | Measure::Down(axis) => Some(axis),
            Measure::Total => None,
        }
    }
}
