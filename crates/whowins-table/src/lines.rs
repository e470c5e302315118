//! Games whose moves take any multiple of a few directions, such as Wythoff's: one flag or one set for each line.
//!
//! The cells of a box are numbered with the last axis fastest. A step along a direction lowers the number by a fixed
//! stride, so the lines that are open at one time have different numbers modulo that stride and share a ring.

use whowins_budget::{Budget, Reservation, Stop};

use crate::simd::Simd;

/// The rows of a box, in order.
struct Rows {
    /// The lengths of all axes but the last.
    sides: Vec<usize>,
    width: usize,
    at: Vec<usize>,
    done: usize,
}

impl Rows {
    fn new(sides: &[usize]) -> Rows {
        let outer = sides.len() - 1;
        Rows { sides: sides[..outer].to_vec(), width: sides[outer], at: vec![0; outer], done: 0 }
    }

    /// By how many rows a step along `direction` goes back.
    fn stride(&self, direction: &[usize]) -> usize {
        self.sides.iter().zip(direction).fold(0, |stride, (side, step)| stride * side + step)
    }

    /// Whether a step along `direction` from this row leaves the box.
    #[inline(always)]
    fn starts(&self, direction: &[usize]) -> bool {
        self.at.iter().zip(direction).any(|(at, step)| at < step)
    }

    #[inline(always)]
    fn advance(&mut self) {
        self.done += 1;
        for (at, side) in self.at.iter_mut().zip(&self.sides).rev() {
            *at += 1;
            if *at < *side {
                return;
            }
            *at = 0;
        }
    }
}

/// The directions that fit into the box at least once, each with the most steps that fit.
fn fitting<'a>(directions: &'a [Vec<usize>], sides: &'a [usize]) -> impl Iterator<Item = (&'a Vec<usize>, usize)> {
    let steps = move |direction: &[usize]| {
        direction.iter().zip(sides).filter_map(|(&step, side)| (side - 1).checked_div(step)).min()
    };
    directions.iter().filter_map(move |direction| Some((direction, steps(direction).filter(|&steps| steps > 0)?)))
}

/// For each open line of a direction that leaves the row, whether it holds a losing cell.
struct Flags {
    direction: Vec<usize>,
    /// For each row of the ring, a bitmap of `words` words and the bit at which column 0 stands in it.
    bits: Vec<u64>,
    origins: Vec<usize>,
    words: usize,
    /// The origin of a new line; each step lowers it by the direction's last part.
    first_origin: usize,
    slot: usize,
}

/// The losing cells of a box, as a sorted list: there is at most one on a line.
pub(crate) struct LineFlags {
    rows: Rows,
    flags: Vec<Flags>,
    /// The steps of the directions that stay in the row.
    along: Vec<usize>,
    won: Vec<u64>,
    losers: Vec<usize>,
    simd: Simd,
    memory: Reservation,
}

impl LineFlags {
    /// No direction is zero, and no side.
    pub fn new(directions: &[Vec<usize>], sides: &[usize], simd: Simd, budget: &Budget) -> Result<LineFlags, Stop> {
        let rows = Rows::new(sides);
        let mut memory = budget.reservation();
        let won = memory.filled(0, rows.width.div_ceil(512) * 8)?;
        let mut flags = Vec::new();
        let mut along = Vec::new();
        for (direction, _) in fitting(directions, sides) {
            let ring = rows.stride(direction);
            let last = direction[sides.len() - 1];
            let Some((_, steps)) = fitting(std::slice::from_ref(direction), &rows.sides).next() else {
                along.push(last);
                continue;
            };
            let words = won.len() + steps * last / 64 + 1;
            let bits = memory.filled(0, ring.saturating_mul(words))?;
            let origins = memory.filled(0, ring)?;
            flags.push(Flags {
                direction: direction.clone(),
                bits,
                origins,
                words,
                first_origin: steps * last,
                slot: 0,
            });
        }
        Ok(LineFlags { rows, flags, along, won, losers: Vec::new(), simd, memory })
    }

    pub fn len(&self) -> usize {
        self.rows.done * self.rows.width
    }

    pub fn losers(&self) -> &[usize] {
        &self.losers
    }

    /// Computes whole rows until `len` cells are known.
    pub fn extend(&mut self, len: usize, budget: &Budget) -> Result<(), Stop> {
        let mut meter = budget.meter();
        self.simd.run(
            #[inline(always)]
            || {
                while self.len() < len {
                    self.memory
                        .make_room(&mut self.losers, self.along.iter().copied().min().unwrap_or(self.rows.width))?;
                    self.row();
                    meter.tick((1 + self.flags.len() * self.won.len() / 32) as u64)?;
                }
                Ok(())
            },
        )
    }

    #[inline(always)]
    fn row(&mut self) {
        let width = self.rows.width;
        self.won.as_chunks_mut::<8>().0.iter_mut().for_each(|chunk| *chunk = [0; 8]);
        for flags in &mut self.flags {
            let bits = &mut flags.bits[flags.slot * flags.words..][..flags.words];
            let origin = &mut flags.origins[flags.slot];
            if self.rows.starts(&flags.direction) {
                bits.fill(0);
                *origin = flags.first_origin;
                continue;
            }
            *origin -= flags.direction[self.rows.at.len()];
            let bits = &bits[*origin / 64..];
            let shift = *origin % 64;
            let lower = bits.as_chunks::<8>().0;
            let upper = bits[1..].as_chunks::<8>().0;
            for ((won, lower), upper) in self.won.as_chunks_mut::<8>().0.iter_mut().zip(lower).zip(upper) {
                *won = std::array::from_fn(|i| won[i] | lower[i] >> shift | upper[i] << 1 << (63 - shift));
            }
        }
        let mut index = 0;
        while let Some(skip) = self.won[index..].iter().position(|&word| word != !0) {
            index += skip;
            let column = 64 * index + self.won[index].trailing_ones() as usize;
            if column >= width {
                break;
            }
            self.losers.push(self.rows.done * width + column);
            for flags in &mut self.flags {
                let bit = flags.origins[flags.slot] + column;
                flags.bits[flags.slot * flags.words + bit / 64] |= 1 << (bit % 64);
            }
            if self.along.contains(&1) {
                break;
            }
            self.won[index] |= 1 << (column % 64);
            for &step in &self.along {
                (column..width).step_by(step).for_each(|column| self.won[column / 64] |= 1 << (column % 64));
            }
        }
        for flags in &mut self.flags {
            flags.slot = if flags.slot + 1 == flags.origins.len() { 0 } else { flags.slot + 1 };
        }
        self.rows.advance();
    }
}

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
