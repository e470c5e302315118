//! Numbers every position that is met.
//!
//! The search's store does the same for keys of any length. This one is for a fixed number of machine words, which it
//! looks up without hashing where they lie in a small box.

use hashbrown::HashTable;
use whowins_budget::{Budget, Reservation, Stop};

/// The most cells of a box that is looked up directly.
const SMALL: i64 = 1 << 18;

pub(super) struct Numbering {
    width: usize,
    words: Vec<i64>,
    ids: HashTable<u32>,
    /// Where the positions so far lie in a small box: its sides, and for each cell its number plus one, if remembered.
    sides: Vec<i64>,
    cells: Vec<u32>,
    memory: Reservation,
}

#[inline(always)]
fn hash(position: &[i64]) -> u64 {
    let mix = |hash: u64, &word: &i64| {
        let product = u128::from(hash ^ word as u64) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    position.iter().fold(0x243f_6a88_85a3_08d3, mix)
}

impl Numbering {
    pub fn new(width: usize, budget: &Budget) -> Numbering {
        Numbering {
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

    /// Says that most positions will be at most `tops`.
    pub fn expect(&mut self, tops: &[i64]) {
        let cells = tops.iter().fold(1i64, |cells, top| cells.saturating_mul(top + 1));
        self.sides.clear();
        self.cells.clear();
        if cells <= SMALL {
            self.sides.extend(tops.iter().map(|top| top + 1));
            self.cells.resize(cells as usize, 0);
        }
    }

    #[inline(always)]
    pub fn id(&mut self, position: &[i64]) -> Result<u32, Stop> {
        let Some(cell) = self.cell(position) else { return self.look_up(position) };
        if self.cells[cell] == 0 {
            self.cells[cell] = self.look_up(position)? + 1;
        }
        Ok(self.cells[cell] - 1)
    }

    /// The position's cell in the small box, if it lies there.
    #[inline(always)]
    fn cell(&self, position: &[i64]) -> Option<usize> {
        let mut cell = 0;
        for (&value, &side) in position.iter().zip(&self.sides) {
            if value >= side {
                return None;
            }
            cell = cell * side + value;
        }
        Some(cell as usize).filter(|&cell| cell < self.cells.len())
    }

    fn look_up(&mut self, position: &[i64]) -> Result<u32, Stop> {
        // A call to compare memory would cost more than these few words do.
        match self.ids.find(hash(position), |&id| self.get(id as usize).iter().zip(position).all(|(a, b)| a == b)) {
            Some(&id) => Ok(id),
            None => self.insert(position),
        }
    }

    fn insert(&mut self, position: &[i64]) -> Result<u32, Stop> {
        let Numbering { width, words, ids, memory, .. } = self;
        let id = u32::try_from(ids.len()).ok().filter(|&id| id < 1 << 31).ok_or(Stop::Memory)?;
        memory.make_room(words, *width)?;
        if ids.len() == ids.capacity() {
            // A slot has 5 bytes, and the table doubles.
            memory.grow(6 * ids.len() as u64 + 64)?;
        }
        words.extend_from_slice(position);
        ids.insert_unique(hash(position), id, |&id| hash(&words[id as usize * *width..][..*width]));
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
