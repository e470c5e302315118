//! A position seen as heaps and a colour: the coordinates with few values, such as `turn`, make up the colour.

use std::hash::Hash;

use whowins_budget::Budget;
use whowins_logic::{Dfa, Numeration, Prefix, Track};
use whowins_rules::{Instance, Int, Outcome, Sum};
use whowins_table::{Solver, Wanted};

use crate::failure::{Attempt, Failure};
use crate::logic::tracks;
use crate::values::{Goal, Values};

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub width: usize,
    /// The coordinates that are heaps.
    pub heaps: Vec<usize>,
    /// The other coordinates, each with its least value and its number of values.
    colouring: Vec<(usize, u64, u64)>,
    pub colours: usize,
}

impl Layout {
    /// Ranged coordinates join the colour, from the left, while there are at most `most` colours.
    pub fn new(instance: &Instance, most: u64) -> Layout {
        let mut layout = Layout { width: instance.width(), heaps: Vec::new(), colouring: Vec::new(), colours: 1 };
        for (coordinate, bounds) in instance.bounds().iter().enumerate() {
            let ends = bounds.low.to_i64().zip(bounds.high.as_ref().and_then(Int::to_i64));
            match ends.map(|(low, high)| (low as u64, high.max(low).abs_diff(low) + 1)) {
                Some((low, count)) if count.saturating_mul(layout.colours as u64) <= most => {
                    layout.colouring.push((coordinate, low, count));
                    layout.colours *= count as usize;
                }
                _ => layout.heaps.push(coordinate),
            }
        }
        layout
    }

    pub fn position(&self, heaps: &[u64], mut colour: usize) -> Vec<Int> {
        let mut position = vec![Int::ZERO; self.width];
        self.heaps.iter().zip(heaps).for_each(|(&coordinate, &size)| position[coordinate] = size.into());
        for &(coordinate, low, count) in self.colouring.iter().rev() {
            position[coordinate] = (low + colour as u64 % count).into();
            colour /= count as usize;
        }
        position
    }

    fn colour_from(&self, values: impl Iterator<Item = Option<u64>>) -> Option<usize> {
        self.colouring.iter().zip(values).try_fold(0, |colour, (&(_, low, count), value)| {
            Some(colour * count as usize + value?.checked_sub(low).filter(|&step| step < count)? as usize)
        })
    }

    pub fn colour(&self, position: &[Int]) -> Option<usize> {
        self.colour_from(self.colouring.iter().map(|colouring| position[colouring.0].to_u64()))
    }

    /// By coordinate, in the table of the heaps below `side`: its least value, its number of values and its stride.
    pub fn axes(&self, side: u64) -> Vec<(u64, u64, u64)> {
        let mut axes = vec![(0, 0, 0); self.width];
        let mut stride = 1;
        for (coordinate, low, count) in
            self.heaps.iter().map(|&heap| (heap, 0, side)).chain(self.colouring.iter().copied()).rev()
        {
            axes[coordinate] = (low, count, stride);
            stride *= count;
        }
        axes
    }

    /// The values of all positions whose heaps are below `side`: the last heap varies fastest, and the colour faster
    /// still. An illegal position counts as lost.
    pub fn tabulate(
        &self,
        side: u64,
        goal: Goal,
        instance: &Instance,
        solver: &mut Solver,
        budget: &Budget,
    ) -> Attempt<Vec<u32>> {
        let wanted = if goal == Goal::Grundy { Wanted::GRUNDY } else { Wanted::OUTCOME };
        let count = side
            .checked_pow(self.heaps.len() as u32)
            .and_then(|cells| cells.checked_mul(self.colours as u64))
            .unwrap_or(u64::MAX);
        budget.spend(count.saturating_mul(4))?;
        let _room = budget.reserve(count.saturating_mul(16))?;
        let mut heaps = vec![0; self.heaps.len()];
        let mut values = Vec::with_capacity(count as usize);
        let mut sum = Sum::default();
        let corners = (0..self.colours).map(|colour| self.position(&vec![side - 1; heaps.len()], colour));
        corners.filter(|corner| instance.is_legal(corner)).for_each(|corner| solver.expect(&Sum::of(&corner)));
        while values.len() < count as usize {
            for colour in 0..self.colours {
                // One position may be too little work for the solver to look at the clock.
                if values.len() % 256 == 0 {
                    budget.check()?;
                }
                let position = self.position(&heaps, colour);
                if !instance.is_legal(&position) {
                    values.push(if goal == Goal::Grundy { 0 } else { Outcome::Lose as u32 });
                    continue;
                }
                sum.clear();
                sum.push(&position, Int::ONE);
                let value = solver.value(&sum, wanted, budget)?;
                values.push(match goal {
                    Goal::Outcome => value.outcome as u32,
                    Goal::Grundy => {
                        value.grundy.and_then(|nimber| u32::try_from(nimber).ok()).ok_or(Failure::NoRanking)?
                    }
                });
            }
            for size in heaps.iter_mut().rev() {
                *size = (*size + 1) % side;
                if *size != 0 {
                    break;
                }
            }
        }
        Ok(values)
    }

    /// The automaton on positions, and then `more` tracks, of a machine that reads only the heaps and those tracks.
    /// `step` gets the index among them, and `output` the colour.
    pub fn automaton<S: Clone + Eq + Hash>(
        &self,
        (numeration, more): (Numeration, &[Track]),
        start: S,
        step: impl Fn(usize, &S, u8) -> S,
        output: impl Fn(&S, usize) -> u32,
        budget: &Budget,
    ) -> Attempt<Dfa> {
        let step = |layer: usize, (state, prefixes): &(S, Vec<Prefix>), digit| match self
            .colouring
            .binary_search_by_key(&layer, |colouring| colouring.0)
        {
            Err(before) => (step(layer - before, state, digit), prefixes.clone()),
            Ok(index) => {
                let mut prefixes = prefixes.clone();
                let (_, low, count) = self.colouring[index];
                prefixes[index] = numeration.push(prefixes[index], digit);
                if !can_reach(numeration, prefixes[index], low..low + count) {
                    return (start.clone(), vec![Prefix::BEYOND; prefixes.len()]);
                }
                (state.clone(), prefixes)
            }
        };
        let output = |(state, prefixes): &(S, Vec<Prefix>)| {
            self.colour_from(prefixes.iter().map(|prefix| Some(prefix.value))).map_or(0, |colour| output(state, colour))
        };
        let first = (start.clone(), vec![Prefix::default(); self.colouring.len()]);
        Ok(Dfa::from_machine(numeration, &[&tracks(self.width), more].concat(), first, step, output, budget)?)
    }
}

/// False only where no further digits bring `prefix` into `range`.
fn can_reach(numeration: Numeration, prefix: Prefix, range: std::ops::Range<u64>) -> bool {
    let longer = |&(least, most): &(Prefix, Prefix)| {
        Some((numeration.push(least, 0), numeration.push(most, (numeration.radix() - 1) as u8)))
    };
    let mut spans = std::iter::successors(Some((prefix, prefix)), longer).take_while(|span| span.0.value < range.end);
    spans.any(|span| span.1.value >= range.start)
}

/// Values of one heap, in each colour, that repeat.
#[derive(Clone, Debug)]
pub(crate) struct Repeating {
    pub layout: Layout,
    pub goal: Goal,
    pub preperiod: usize,
    pub period: usize,
    /// For the heaps below `preperiod + period`, as [`Layout::tabulate`] gives them.
    pub values: Vec<u32>,
}

impl Repeating {
    fn reduce(&self, heap: usize) -> usize {
        heap.checked_sub(self.preperiod).map_or(heap, |past| self.preperiod + past % self.period)
    }

    pub fn at(&self, position: &[Int]) -> Option<u32> {
        let heap = &position[self.layout.heaps[0]];
        let heap = heap.to_usize().map(|heap| self.reduce(heap)).or_else(|| {
            Some(self.preperiod + (heap - &self.preperiod.into()).div_mod(&self.period.into())?.1.to_usize()?)
        })?;
        Some(self.values[heap * self.layout.colours + self.layout.colour(position)?])
    }

    pub fn to_values(&self, base: u8, budget: &Budget) -> Attempt<Values> {
        // Heaps that reduce alike still do with one more digit.
        let step = |_, &heap: &usize, digit: u8| self.reduce(heap * usize::from(base) + usize::from(digit));
        let output = |&heap: &usize, colour| self.values[heap * self.layout.colours + colour];
        let dfa = self.layout.automaton((Numeration::Base(base), &[]), 0, step, output, budget)?;
        Ok(if self.goal == Goal::Grundy { Values::Nimbers(dfa) } else { Values::Outcomes(dfa) })
    }
}
