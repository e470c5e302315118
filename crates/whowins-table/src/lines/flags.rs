//! Outcomes: a cell loses exactly when none of its lines holds an earlier loss.

use whowins_budget::{Budget, Reservation, Stop};

use super::{Rows, fitting, steps_within};
use crate::simd::Simd;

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
            let steps = steps_within(direction, &rows.sides);
            if steps == 0 {
                along.push(last);
                continue;
            }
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
                    let before = self.losers.len();
                    self.row();
                    let marks = (self.losers.len() - before) * self.flags.len();
                    meter.tick((1 + self.flags.len() * self.won.len() / 32 + marks / 8) as u64)?;
                }
                Ok(())
            },
        )
    }

    #[inline(always)]
    fn row(&mut self) {
        self.inherit_wins();
        self.record_losers();
        for flags in &mut self.flags {
            flags.slot = if flags.slot + 1 == flags.origins.len() { 0 } else { flags.slot + 1 };
        }
        self.rows.advance();
    }

    /// Marks the cells of the row that lie on a line with a loss in an earlier row.
    #[inline(always)]
    fn inherit_wins(&mut self) {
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
    }

    /// Each cell that is still unmarked loses, and flags its lines.
    #[inline(always)]
    fn record_losers(&mut self) {
        let width = self.rows.width;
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
    }
}
