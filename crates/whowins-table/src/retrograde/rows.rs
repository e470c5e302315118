//! The moves of a graph: for each position a set of others, as a list or as a bitmap, whichever is smaller.

use whowins_budget::{Budget, Reservation, Stop};

#[derive(Clone, Copy)]
struct Row {
    start: usize,
    /// Its length in words, and how many members it has.
    words: u32,
    count: u32,
    is_bitmap: bool,
}

pub(crate) struct Rows {
    rows: Vec<Row>,
    words: Vec<u32>,
    memory: Reservation,
}

impl Rows {
    pub fn new(budget: &Budget) -> Rows {
        Rows { rows: Vec::new(), words: Vec::new(), memory: budget.reservation() }
    }

    /// Adds a row of zeros with room for `count` members below `end`.
    fn open(&mut self, count: usize, end: usize) -> Result<Row, Stop> {
        let words = count.min(end.div_ceil(32));
        let row = Row { start: self.words.len(), words: words as u32, count: count as u32, is_bitmap: count > words };
        self.memory.make_room(&mut self.words, row.words as usize)?;
        self.memory.push(&mut self.rows, row)?;
        self.words.resize(row.start + row.words as usize, 0);
        Ok(row)
    }

    /// Sets the member at place `index` of a row.
    #[inline(always)]
    fn put(&mut self, row: Row, index: usize, member: u32) {
        if row.is_bitmap {
            self.words[row.start + member as usize / 32] |= 1 << (member % 32);
        } else {
            self.words[row.start + index] = member;
        }
    }

    /// Adds a row of distinct members below `end`.
    pub fn push(&mut self, members: &[u32], end: usize) -> Result<(), Stop> {
        let row = self.open(members.len(), end)?;
        members.iter().enumerate().for_each(|(index, &member)| self.put(row, index, member));
        Ok(())
    }

    /// Adds a row of members below `end`, which may repeat. It may leave them in another order.
    pub fn push_any(&mut self, members: &mut Vec<u32>, end: usize) -> Result<(), Stop> {
        if members.len() > end.div_ceil(32) {
            let row = self.open(members.len(), end)?;
            let bitmap = &mut self.words[row.start..];
            members.iter().for_each(|&member| bitmap[member as usize / 32] |= 1 << (member % 32));
            let count = bitmap.iter().map(|word| word.count_ones()).sum();
            self.rows.pop();
            self.rows.push(Row { count, ..row });
            return Ok(());
        }
        members.sort_unstable();
        members.dedup();
        self.push(members, end)
    }

    pub fn count(&self, row: usize) -> u32 {
        self.rows[row].count
    }

    #[inline(always)]
    pub fn each(&self, row: usize, mut visit: impl FnMut(usize)) {
        let row = self.rows[row];
        for (index, mut word) in self.words[row.start..][..row.words as usize].iter().copied().enumerate() {
            if !row.is_bitmap {
                visit(word as usize);
                continue;
            }
            while word != 0 {
                visit(32 * index + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }

    /// The same moves backwards, as rows again. Row i stands for the member `first + i`; other members are left out.
    pub(super) fn reversed(&self, first: usize, budget: &Budget) -> Result<Rows, Stop> {
        let len = self.rows.len();
        let moves: u64 = self.rows.iter().map(|row| u64::from(row.count)).sum();
        if moves / 2 > len as u64 * len.div_ceil(32) as u64 {
            return self.transposed(first, budget);
        }
        let row_of = |member: usize| Some(member.wrapping_sub(first)).filter(|&row| row < len);
        let mut meter = budget.meter();
        let mut reversed = Rows::new(budget);
        let mut unfilled = reversed.memory.filled(0u32, len)?;
        for row in 0..len {
            meter.tick(1 + u64::from(self.count(row) / 4))?;
            self.each(row, |member| {
                if let Some(target) = row_of(member) {
                    unfilled[target] += 1;
                }
            });
        }
        for &count in &unfilled {
            reversed.open(count as usize, len)?;
        }
        for row in 0..len {
            meter.tick(u64::from(self.count(row) / 4))?;
            self.each(row, |member| {
                if let Some(target) = row_of(member) {
                    unfilled[target] -= 1;
                    reversed.put(reversed.rows[target], unfilled[target] as usize, row as u32);
                }
            });
        }
        Ok(reversed)
    }

    /// The same where most rows are bitmaps: as a matrix of bits, 32 by 32 at a time.
    fn transposed(&self, first: usize, budget: &Budget) -> Result<Rows, Stop> {
        let len = self.rows.len();
        let width = len.div_ceil(32);
        let mut meter = budget.meter();
        let mut reversed = Rows::new(budget);
        reversed.words = reversed.memory.filled(0, len * width)?;
        let mut band = reversed.memory.filled([0u32; 32], width)?;
        for (column, rows) in self.rows.chunks(32).enumerate() {
            meter.tick(len as u64)?;
            band.fill([0; 32]);
            for (offset, row) in rows.iter().enumerate() {
                if first == 0 && row.is_bitmap {
                    let bitmap = &self.words[row.start..][..row.words as usize];
                    band.iter_mut().zip(bitmap).for_each(|(block, &word)| block[offset] = word);
                    continue;
                }
                self.each(32 * column + offset, |member| {
                    if let Some(target) = member.checked_sub(first).filter(|&target| target < len) {
                        band[target / 32][offset] |= 1 << (target % 32);
                    }
                });
            }
            band.iter_mut().for_each(transpose);
            let cells = reversed.words[column..].iter_mut().step_by(width);
            cells.zip(band.as_flattened()).for_each(|(cell, &word)| *cell = word);
        }
        for start in (0..len).map(|row| row * width) {
            let count = reversed.words[start..][..width].iter().map(|word| word.count_ones()).sum();
            let row = Row { start, words: width as u32, count, is_bitmap: true };
            reversed.memory.push(&mut reversed.rows, row)?;
        }
        Ok(reversed)
    }
}

/// Mirrors a square of bits in its diagonal, by swapping ever smaller blocks.
fn transpose(square: &mut [u32; 32]) {
    for (size, low_bits) in [(16, 0x0000_ffff), (8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)]
    {
        for row in (0..32).filter(|row| row & size == 0) {
            let changed = (square[row] >> size ^ square[row + size]) & low_bits;
            square[row] ^= changed << size;
            square[row + size] ^= changed;
        }
    }
}
