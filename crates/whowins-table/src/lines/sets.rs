//! Grundy values: a cell has the least value that is on none of its lines.

use whowins_budget::{Budget, Reservation, Stop};

use super::{Rows, fitting};
use crate::simd::Simd;

/// 512 values of a set.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Chunk([u64; 8]);

/// For each open line of a direction, the values on it.
struct Sets {
    direction: Vec<usize>,
    /// Chunk c of the line in slot s is at `c * ring + s`, so that neighbours in a row are neighbours here.
    chunks: Vec<Chunk>,
    /// How many leading chunks of each line are full.
    full: Vec<u8>,
    slot: usize,
}

/// The Grundy values of a box.
pub(crate) struct LineSets {
    rows: Rows,
    sets: Vec<Sets>,
    chunks: usize,
    values: Vec<u16>,
    simd: Simd,
    memory: Reservation,
}

impl LineSets {
    /// A bound on the values: the most moves that a cell has.
    pub fn greatest(directions: &[Vec<usize>], sides: &[usize]) -> usize {
        fitting(directions, sides).fold(0, |sum, (_, steps)| sum.saturating_add(steps))
    }

    /// No direction is zero, and no side; `greatest` fits 16 bits.
    pub fn new(directions: &[Vec<usize>], sides: &[usize], simd: Simd, budget: &Budget) -> Result<LineSets, Stop> {
        let rows = Rows::new(sides);
        let mut memory = budget.reservation();
        let chunks = LineSets::greatest(directions, sides) / 512 + 1;
        let mut sets = Vec::new();
        for (direction, _) in fitting(directions, sides) {
            let ring = rows.stride(direction) * rows.width + direction[sides.len() - 1];
            let chunks = memory.filled(Chunk([0; 8]), ring.saturating_mul(chunks))?;
            let full = memory.filled(0, ring)?;
            sets.push(Sets { direction: direction.clone(), chunks, full, slot: 0 });
        }
        Ok(LineSets { rows, sets, chunks, values: Vec::new(), simd, memory })
    }

    pub fn values(&self) -> &[u16] {
        &self.values
    }

    /// Computes whole rows until `len` cells are known.
    pub fn extend(&mut self, len: usize, budget: &Budget) -> Result<(), Stop> {
        let mut meter = budget.meter();
        while self.values.len() < len {
            self.memory.make_room(&mut self.values, self.rows.width)?;
            self.simd.run(
                #[inline(always)]
                || self.row(),
            );
            meter.tick((self.rows.width * (1 + self.sets.len() * self.chunks / 16)) as u64)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn row(&mut self) {
        let last = self.rows.at.len();
        // For each direction, the cells before this column are the first of their lines.
        let new_until: Vec<usize> = self
            .sets
            .iter()
            .map(|sets| if self.rows.starts(&sets.direction) { usize::MAX } else { sets.direction[last] })
            .collect();
        for column in 0..self.rows.width {
            let mut chunk = 0;
            for (sets, &new_until) in self.sets.iter_mut().zip(&new_until) {
                if column < new_until {
                    sets.chunks[sets.slot..]
                        .iter_mut()
                        .step_by(sets.full.len())
                        .for_each(|chunk| *chunk = Chunk([0; 8]));
                    sets.full[sets.slot] = 0;
                }
                chunk = chunk.max(usize::from(sets.full[sets.slot]));
            }
            let (word, bit) = loop {
                let mut union = [0; 8];
                for sets in &self.sets {
                    let own = &sets.chunks[chunk * sets.full.len() + sets.slot].0;
                    union = std::array::from_fn(|i| union[i] | own[i]);
                }
                let open = (0..8).fold(0u32, |open, i| open | u32::from(union[i] != !0) << i);
                if open != 0 {
                    let word = open.trailing_zeros() as usize;
                    break (word, union[word].trailing_ones() as usize);
                }
                chunk += 1;
            };
            self.values.push((512 * chunk + 64 * word + bit) as u16);
            // A whole vector is written, since a narrower store would stall the next cell's load.
            let added: [u64; 8] = std::array::from_fn(|i| u64::from(i == word) << bit);
            for sets in &mut self.sets {
                let ring = sets.full.len();
                let own = &mut sets.chunks[chunk * ring + sets.slot].0;
                *own = std::array::from_fn(|i| own[i] | added[i]);
                if own[word] == !0 {
                    let full = &mut sets.full[sets.slot];
                    while usize::from(*full) + 1 < self.chunks
                        && sets.chunks[usize::from(*full) * ring + sets.slot].0 == [!0; 8]
                    {
                        *full += 1;
                    }
                }
                sets.slot = if sets.slot + 1 == ring { 0 } else { sets.slot + 1 };
            }
        }
        self.rows.advance();
    }
}
