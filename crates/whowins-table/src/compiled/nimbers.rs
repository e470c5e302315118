//! Grundy values by depth-first search, on a stack of its own. It gives up at a loop.

use whowins_budget::{Budget, Reservation, Stop};
use whowins_compile::{Compiled, Expansion, Note};

use super::memo::Memo;
use super::{Halt, Limits, Thresholds};

/// The words of the memo, beside 1 for a search that was given up. A Grundy value g is `SOLVED + g`.
const OPEN: i64 = 2;
const SOLVED: i64 = 3;

/// A position that is being searched. Its moves are the entries from `start` to `end`, and those before `next` are solved.
struct Frame {
    start: usize,
    next: usize,
    end: usize,
    /// Whether only some unsolved entries were kept, to save memory, so that it must be listed again.
    is_cut: bool,
}

pub(super) struct Nimbers {
    memo: Memo,
    has_splits: bool,
    thresholds: Thresholds,
    frames: Vec<Frame>,
    /// The key of each frame.
    keys: Vec<i64>,
    /// Room to mark the values that moves lead to.
    seen: Vec<bool>,
    memory: Reservation,
}

impl Nimbers {
    pub fn new(
        compiled: &Compiled,
        has_splits: bool,
        thresholds: Thresholds,
        budget: &Budget,
    ) -> Result<Nimbers, Stop> {
        let (frames, keys, seen) = Default::default();
        Ok(Nimbers {
            memo: Memo::new(compiled, budget)?,
            has_splits,
            thresholds,
            frames,
            keys,
            seen,
            memory: budget.reservation(),
        })
    }

    pub fn known(&self, key: &[i64]) -> Option<u64> {
        u64::try_from(self.memo.get(key) - SOLVED).ok()
    }

    pub fn search(&mut self, compiled: &mut Compiled, root: &[i64], limits: Limits) -> Result<u64, Halt> {
        let flow = self.descend(compiled, root, limits);
        self.keys.chunks(root.len()).take(self.frames.len()).for_each(|key| self.memo.reset(key));
        self.frames.clear();
        self.keys.clear();
        flow.map(|()| self.known(root).unwrap_or_default())
    }

    fn descend(&mut self, compiled: &mut Compiled, root: &[i64], limits: Limits) -> Result<(), Halt> {
        let words = root.len();
        self.memory.make_room(&mut self.keys, words)?;
        self.keys.extend_from_slice(root);
        self.open(compiled, words, 0)?;
        while let Some(frame) = self.frames.last_mut() {
            if frame.next < frame.end {
                let (entry, end) = (&mut compiled.moves()[frame.next..=frame.next + words], frame.end);
                let is_position = !self.has_splits || Note(entry[words]).is_part();
                match if is_position { self.memo.get(&entry[..words]) } else { SOLVED } {
                    OPEN => return Err(Halt::Loops),
                    known @ SOLVED.. => {
                        // The value takes the place of the key.
                        entry[0] = known - SOLVED;
                        frame.next += words + 1;
                    }
                    _ => {
                        self.memory.make_room(&mut self.keys, words)?;
                        self.keys.extend_from_slice(&entry[..words]);
                        limits.check(self.memo.len(), self.frames.len(), compiled)?;
                        self.open(compiled, words, end)?;
                    }
                }
            } else if frame.is_cut {
                self.list(compiled, words)?;
            } else {
                let (start, end) = (frame.start, frame.end);
                let grundy = self.mex(&compiled.moves()[start..end], words)?;
                let first = self.keys.len() - words;
                self.memo.set(&self.keys[first..], SOLVED + grundy as i64, compiled.meter())?;
                self.keys.truncate(first);
                self.frames.pop();
            }
        }
        Ok(())
    }

    /// Begins the position whose key was just pushed. Its moves go to the words from `start` on.
    fn open(&mut self, compiled: &mut Compiled, words: usize, start: usize) -> Result<(), Halt> {
        self.memory.make_room(&mut self.frames, 1)?;
        self.memo.set(&self.keys[self.keys.len() - words..], OPEN, compiled.meter())?;
        self.frames.push(Frame { start, next: start, end: start, is_cut: false });
        self.list(compiled, words)
    }

    fn list(&mut self, compiled: &mut Compiled, words: usize) -> Result<(), Halt> {
        let Some(frame) = self.frames.last_mut() else { return Ok(()) };
        let Expansion::Moves(end) = compiled.expand(&self.keys[self.keys.len() - words..], frame.start)? else {
            return Ok(());
        };
        let stride = words + 1;
        let count = (end - frame.start) / stride;
        compiled.meter().tick(2 + count as u64)?;
        *frame = Frame { next: frame.start, end, is_cut: false, ..*frame };
        let moves = &mut compiled.moves()[frame.start..end];
        self.memo.prefetch(moves.chunks_exact(stride).map(|entry| &entry[..words]));
        let most = self.thresholds.most_listed(frame.start, count) * stride;
        if most == moves.len() {
            return Ok(());
        }
        let mut kept = 0;
        for at in (0..moves.len()).step_by(stride) {
            let is_position = !self.has_splits || Note(moves[at + words]).is_part();
            if kept < most && is_position && self.memo.get(&moves[at..at + words]) < SOLVED {
                moves.copy_within(at..at + stride, kept);
                kept += stride;
            }
        }
        if kept > 0 {
            (frame.end, frame.is_cut) = (frame.start + kept, true);
        }
        Ok(())
    }

    /// Of entries that begin with their values.
    fn mex(&mut self, moves: &[i64], words: usize) -> Result<usize, Stop> {
        let count = moves.len() / (words + 1);
        self.seen.clear();
        self.memory.make_room(&mut self.seen, count + 1)?;
        self.seen.resize(count + 1, false);
        let mut sum = 0;
        for entry in moves.chunks_exact(words + 1) {
            sum ^= entry[0] as usize;
            if !Note(entry[words]).is_part()
                && let Some(seen) = self.seen.get_mut(std::mem::take(&mut sum))
            {
                *seen = true;
            }
        }
        Ok(self.seen.iter().position(|seen| !seen).unwrap_or(count))
    }
}
