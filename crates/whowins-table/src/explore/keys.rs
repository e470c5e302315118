//! Numbers every position that is met.

use hashbrown::HashTable;
use whowins_budget::{Budget, Reservation, Stop};

/// The most cells of a box that is looked up directly.
const SMALL: i64 = 1 << 18;

pub(super) struct Keys {
    width: usize,
    words: Vec<i64>,
    ids: HashTable<u32>,
    /// Where the positions so far lie in a small box: its sides, and for each cell its number plus one, if remembered.
    sides: Vec<i64>,
    cells: Vec<u32>,
    memory: Reservation,
}

#[inline(always)]
fn hash(key: &[i64]) -> u64 {
    let mix = |hash: u64, &word: &i64| {
        let product = u128::from(hash ^ word as u64) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    key.iter().fold(0x243f_6a88_85a3_08d3, mix)
}

impl Keys {
    pub fn new(width: usize, budget: &Budget) -> Keys {
        Keys {
            width,
            words: Vec::new(),
            ids: HashTable::new(),
            sides: Vec::new(),
            cells: Vec::new(),
            memory: budget.reservation(),
        }
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    #[inline(always)]
    pub fn get(&self, id: usize) -> &[i64] {
        &self.words[id * self.width..][..self.width]
    }

    /// Says that most keys will be at most `tops`.
    pub fn expect(&mut self, tops: &[i64]) {
        let cells = tops.iter().fold(1i64, |cells, top| cells.saturating_mul(top + 1));
        self.sides = if cells <= SMALL { tops.iter().map(|top| top + 1).collect() } else { Vec::new() };
        self.cells = vec![0; if cells <= SMALL { cells as usize } else { 0 }];
    }

    #[inline(always)]
    pub fn id(&mut self, key: &[i64]) -> Result<u32, Stop> {
        let cell = key
            .iter()
            .zip(&self.sides)
            .try_fold(0, |cell, (&value, &side)| (value < side).then(|| cell * side + value));
        let Some(cell) = cell.map(|cell| cell as usize).filter(|&cell| cell < self.cells.len()) else {
            return self.look_up(key);
        };
        if self.cells[cell] == 0 {
            self.cells[cell] = self.look_up(key)? + 1;
        }
        Ok(self.cells[cell] - 1)
    }

    fn look_up(&mut self, key: &[i64]) -> Result<u32, Stop> {
        // A call to compare memory would cost more than these few words do.
        match self.ids.find(hash(key), |&id| self.get(id as usize).iter().zip(key).all(|(a, b)| a == b)) {
            Some(&id) => Ok(id),
            None => self.insert(key),
        }
    }

    fn insert(&mut self, key: &[i64]) -> Result<u32, Stop> {
        let Keys { width, words, ids, memory, .. } = self;
        let id = u32::try_from(ids.len()).ok().filter(|&id| id < 1 << 31).ok_or(Stop::Memory)?;
        memory.make_room(words, *width)?;
        if ids.len() == ids.capacity() {
            // A slot has 5 bytes, and the table doubles.
            memory.grow(6 * ids.len() as u64 + 64)?;
        }
        words.extend_from_slice(key);
        ids.insert_unique(hash(key), id, |&id| hash(&words[id as usize * *width..][..*width]));
        Ok(id)
    }

    /// Forgets all but the first `len`.
    pub fn truncate(&mut self, len: usize) {
        for id in len..self.len() {
            if let Ok(entry) = self.ids.find_entry(hash(self.get(id)), |&other| other as usize == id) {
                entry.remove();
            }
        }
        self.cells.fill(0);
        self.words.truncate(len * self.width);
    }
}
