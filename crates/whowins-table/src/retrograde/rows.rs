//! The moves of a graph: for each position a set of others, as a list or as a bitmap, whichever is smaller.

use whowins_budget::{Budget, Reservation, Stop};

#[derive(Clone, Copy)]
struct Row {
    start: usize,
    /// Its length in words, and how many members it has; a bitmap has more members than words.
    words: u32,
    count: u32,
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
        let row = Row { start: self.words.len(), words: count.min(end.div_ceil(32)) as u32, count: count as u32 };
        self.memory.make_room(&mut self.words, row.words as usize)?;
        self.memory.push(&mut self.rows, row)?;
        self.words.resize(row.start + row.words as usize, 0);
        Ok(row)
    }

    /// Sets the member at place `index` of a row.
    #[inline(always)]
    fn put(&mut self, row: Row, index: usize, member: u32) {
        if row.count > row.words {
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
            if count > row.words {
                self.rows.push(Row { count, ..row });
                return Ok(());
            }
            self.words.truncate(row.start);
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
            if row.count == row.words {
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
}
