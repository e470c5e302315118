//! A position seen as heaps and a colour: the coordinates with few values, such as `turn`, make up the colour.
//!
//! A table over the heaps below some *side* lists them with the last heap varying fastest, and the colour faster still.

use std::hash::Hash;

use whowins_budget::Budget;
use whowins_logic::{Dfa, Numeration, Prefix, Track};
use whowins_rules::{Instance, Int, Position};

use crate::error::Result;
use crate::translation::tracks;

/// Which coordinates are heaps, and which make up the colour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// How many coordinates there are.
    pub width: usize,
    /// The coordinates that are heaps.
    pub heaps: Vec<usize>,
    /// The other coordinates, ascending.
    colouring: Vec<SmallRange>,
    /// How many values those have together.
    pub colours: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct SmallRange {
    coordinate: usize,
    low: u64,
    count: u64,
}

/// One coordinate of a table.
#[derive(Clone, Copy, Debug, Default)]
pub struct Axis {
    /// Its least value.
    pub low: u64,
    /// How many values it has.
    pub count: u64,
    /// How many cells apart two neighbouring values are.
    pub stride: u64,
}

impl Axis {
    /// Its value in that cell.
    pub fn at(&self, cell: u64) -> u64 {
        self.low + cell / self.stride % self.count
    }
}

impl Layout {
    /// Ranged coordinates join the colour, from the left, while there are at most `most` colours.
    pub fn new(instance: &Instance, most: u64) -> Layout {
        let mut layout = Layout { width: instance.width(), heaps: Vec::new(), colouring: Vec::new(), colours: 1 };
        for (coordinate, bounds) in instance.bounds().iter().enumerate() {
            let ends = bounds.low.to_i64().zip(bounds.high.as_ref().and_then(Int::to_i64));
            let range = ends.map(|(low, high)| SmallRange {
                coordinate,
                low: low as u64,
                count: high.max(low).abs_diff(low) + 1,
            });
            match range {
                Some(range) if range.count.saturating_mul(layout.colours as u64) <= most => {
                    layout.colouring.push(range);
                    layout.colours *= range.count as usize;
                }
                _ => layout.heaps.push(coordinate),
            }
        }
        layout
    }

    /// Whether every legal position of `instance` has exactly one place in it.
    pub(crate) fn suits(&self, instance: &Instance) -> bool {
        [0, self.colours as u64].iter().any(|&most| *self == Layout::new(instance, most))
    }

    /// The position with these heaps and this colour.
    pub fn position(&self, heaps: &[u64], mut colour: usize) -> Vec<Int> {
        let mut position = vec![Int::ZERO; self.width];
        for (&coordinate, &size) in self.heaps.iter().zip(heaps) {
            position[coordinate] = size.into();
        }
        for range in self.colouring.iter().rev() {
            position[range.coordinate] = (range.low + colour as u64 % range.count).into();
            colour /= range.count as usize;
        }
        position
    }

    /// The colour of these values of the colouring coordinates, if all are in range.
    fn colour_from(&self, values: impl Iterator<Item = Option<u64>>) -> Option<usize> {
        let mut colour = 0;
        for (range, value) in self.colouring.iter().zip(values) {
            let step = value?.checked_sub(range.low).filter(|&step| step < range.count)?;
            colour = colour * range.count as usize + step as usize;
        }
        Some(colour)
    }

    /// The colour of a legal position.
    pub fn colour(&self, position: Position<'_>) -> Option<usize> {
        self.colour_from(self.colouring.iter().map(|range| position.numbers()[range.coordinate].to_u64()))
    }

    /// Each coordinate's axis in the table of the heaps below `side`.
    pub fn axes(&self, side: u64) -> Vec<Axis> {
        let heaps = self.heaps.iter().map(|&coordinate| SmallRange { coordinate, low: 0, count: side });
        let mut axes = vec![Axis::default(); self.width];
        let mut stride = 1;
        for SmallRange { coordinate, low, count } in heaps.chain(self.colouring.iter().copied()).rev() {
            axes[coordinate] = Axis { low, count, stride };
            stride *= count;
        }
        axes
    }

    /// The automaton on positions, and then `more` tracks, of a machine that reads only the heaps and those tracks.
    /// `step` gets the index among them, and `output` the colour.
    pub fn automaton<S: Clone + Eq + Hash>(
        &self,
        numeration: Numeration,
        more: &[Track],
        start: S,
        step: impl Fn(usize, &S, u8) -> S,
        output: impl Fn(&S, usize) -> u32,
        budget: &Budget,
    ) -> Result<Dfa> {
        // Beside the machine's own state, it keeps what it has read of each colouring coordinate.
        let step = |layer: usize, (state, prefixes): &(S, Vec<Prefix>), digit| {
            let mut prefixes = prefixes.clone();
            let index = match self.colouring.binary_search_by_key(&layer, |range| range.coordinate) {
                Ok(index) => index,
                Err(colouring_before) => return (step(layer - colouring_before, state, digit), prefixes),
            };
            let SmallRange { low, count, .. } = self.colouring[index];
            prefixes[index] = numeration.push(prefixes[index], digit);
            if can_reach(numeration, prefixes[index], low..low + count) {
                (state.clone(), prefixes)
            } else {
                // All illegal positions share one state.
                (start.clone(), vec![Prefix::BEYOND; prefixes.len()])
            }
        };
        let output = |(state, prefixes): &(S, Vec<Prefix>)| {
            let colour = self.colour_from(prefixes.iter().map(|prefix| Some(prefix.value)));
            colour.map_or(0, |colour| output(state, colour))
        };
        let first = (start.clone(), vec![Prefix::default(); self.colouring.len()]);
        Ok(Dfa::from_machine(numeration, &[&tracks(self.width), more].concat(), first, step, output, budget)?)
    }
}

/// False only where no further digits bring `prefix` into `range`.
fn can_reach(numeration: Numeration, prefix: Prefix, range: std::ops::Range<u64>) -> bool {
    let top_digit = (numeration.radix() - 1) as u8;
    let mut least = prefix;
    let mut most = prefix;
    while least.value < range.end {
        if most.value >= range.start {
            return true;
        }
        least = numeration.push(least, 0);
        most = numeration.push(most, top_digit);
    }
    false
}
