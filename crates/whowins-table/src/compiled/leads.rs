//! Scores and outcomes by alpha-beta search, on a stack of its own, with the bounds that it finds kept in a memo.
//!
//! An outcome is a lead of 1, 0 or -1, so there the search stops at the first winning move. It gives up at a loop.

use whowins_budget::{Budget, Reservation, Stop};
use whowins_compile::{Compiled, Expansion, Note, Refusal};

use super::bounds::{Bounds, Entry, INFINITE, MOST_VISITS};
use super::memo::Memo;
use super::{Halt, Limits, Thresholds};
use crate::Simd;

/// Where no gain is larger, a score is looked for with up to so many narrow windows.
const SMALL_GAIN: i64 = 64;
const NARROW_WINDOWS: usize = 12;
/// So many moves of a position are picked by their gain, and the rest taken as they come.
const PICKED: usize = 24;
/// The entries of so many moves are looked up at once. One of them may make the others needless.
const BATCH: usize = 16;

/// A position that is being searched.
struct Frame {
    /// What was known of it before.
    earlier: Entry,
    window: Bounds,
    /// The greatest of each bound, over the moves that are dealt with.
    best: Bounds,
    /// Its other moves are the entries from `next` to `end`, of those from `start` on.
    start: usize,
    next: usize,
    end: usize,
    /// Whether some were left out to save memory, and must be listed again.
    is_cut: bool,
}

impl Frame {
    /// What is still asked of a move.
    #[inline(always)]
    fn open_window(&self) -> Bounds {
        Bounds { low: self.window.low.max(self.best.low), ..self.window }
    }

    #[inline(always)]
    fn admit(&mut self, lead: Bounds) {
        self.best = self.best.max(lead);
    }

    #[inline(always)]
    fn is_cut_off(&self) -> bool {
        self.best.low >= self.window.high
    }
}

pub(super) struct Leads {
    memo: Memo,
    /// What every lead lies between.
    widest: Bounds,
    thresholds: Thresholds,
    /// Whether moves that cannot matter are left out.
    prunes: bool,
    frames: Vec<Frame>,
    /// The key of each frame.
    keys: Vec<i64>,
    memory: Reservation,
}

impl Leads {
    pub fn new(compiled: &Compiled, is_scoring: bool, thresholds: Thresholds, budget: &Budget) -> Result<Leads, Stop> {
        let widest = if is_scoring { Bounds::ALL } else { Bounds::OUTCOMES };
        let memo = Memo::new(compiled, budget)?;
        Ok(Leads {
            memo,
            widest,
            thresholds,
            prunes: true,
            frames: Vec::new(),
            keys: Vec::new(),
            memory: budget.reservation(),
        })
    }

    /// What [`Leads::search`] gives, where that needs no work.
    pub fn known(&self, key: &[i64], window: Bounds) -> Option<Bounds> {
        Some(Entry(self.memo.get(key)).bounds(self.widest)).filter(|known| known.settle(window))
    }

    /// Bounds on the lead at `root` that are exact, or show it to be outside `window` or at one of its ends.
    pub fn search(
        &mut self,
        compiled: &mut Compiled,
        root: &[i64],
        window: Bounds,
        limits: Limits,
    ) -> Result<Bounds, Halt> {
        if self.widest == Bounds::ALL && self.memo.len() < self.thresholds.unpruned {
            self.prunes = false;
            let found = self.probe(
                compiled,
                root,
                Bounds::ALL,
                Limits { positions: limits.positions.min(self.thresholds.unpruned), ..limits },
            );
            self.prunes = true;
            if !matches!(found, Err(Halt::TooMany)) {
                return found;
            }
        }
        // Where leads take few values, narrow windows find the right one sooner than a wide one does.
        let tries = if window == Bounds::ALL && compiled.most_gain() <= SMALL_GAIN { NARROW_WINDOWS } else { 0 };
        let mut known = Entry(self.memo.get(root)).bounds(self.widest);
        for _ in 0..tries {
            let guess = 0.clamp(known.low, known.high);
            known = known.meet(self.probe(compiled, root, Bounds { low: guess - 1, high: guess + 1 }, limits)?);
            if known.settle(window) {
                return Ok(known);
            }
        }
        Ok(known.meet(self.probe(compiled, root, window, limits)?))
    }

    /// The same by one search.
    fn probe(&mut self, compiled: &mut Compiled, root: &[i64], window: Bounds, limits: Limits) -> Result<Bounds, Halt> {
        if let Some(known) = self.known(root, window) {
            return Ok(known);
        }
        // With the length of a key as a constant, the loops over its words go away. Newer processors also shift more quickly.
        let found = match root.len() {
            1 => Simd::best().run(
                #[inline(always)]
                || self.descend(compiled, &root[..1], window, limits),
            ),
            _ => self.descend(compiled, root, window, limits),
        };
        self.keys.chunks(root.len()).take(self.frames.len()).for_each(|key| self.memo.reset(key));
        self.frames.clear();
        self.keys.clear();
        found
    }

    #[inline(always)]
    fn descend(
        &mut self,
        compiled: &mut Compiled,
        root: &[i64],
        window: Bounds,
        limits: Limits,
    ) -> Result<Bounds, Halt> {
        let words = root.len();
        self.memory.make_room(&mut self.keys, words)?;
        self.keys.extend_from_slice(root);
        self.open(compiled, words, Entry(self.memo.get(root)), window, 0)?;
        while let Some(frame) = self.frames.last_mut() {
            if frame.is_cut_off() || (frame.next == frame.end && !frame.is_cut) {
                let found = self.close(compiled, words)?;
                let Some(parent) = self.frames.last_mut() else { return Ok(found) };
                parent.admit(found.before(Note(compiled.moves()[parent.next - 1])));
            } else if frame.next == frame.end {
                self.list(compiled, words)?;
            } else {
                if self.widest == Bounds::ALL && frame.next - frame.start < PICKED * (words + 1) {
                    bring_best_forward(&mut compiled.moves()[frame.next..frame.end], words + 1);
                }
                let entry = &compiled.moves()[frame.next..=frame.next + words];
                let (key, note) = (&entry[..words], Note(entry[words]));
                let (known, window, end) = (Entry(self.memo.get(key)), frame.open_window(), frame.end);
                frame.next += words + 1;
                let lead = known.bounds(self.widest).before(note);
                if lead.settle(window) {
                    frame.admit(lead);
                    continue;
                }
                self.memory.make_room(&mut self.keys, words)?;
                self.keys.extend_from_slice(key);
                limits.check(self.memo.len(), self.frames.len(), compiled)?;
                self.open(compiled, words, known, window.after(note), end)?;
            }
        }
        Err(Refusal::Unsure.into())
    }

    /// Begins the position whose key was just pushed. Its moves go to the words from `start` on.
    #[inline(always)]
    fn open(
        &mut self,
        compiled: &mut Compiled,
        words: usize,
        earlier: Entry,
        window: Bounds,
        start: usize,
    ) -> Result<(), Halt> {
        let is_unpruned = earlier.visits() >= MOST_VISITS || !self.prunes;
        let window = if is_unpruned { self.widest } else { window };
        let best = Bounds::exact(-2 * INFINITE);
        self.memory.make_room(&mut self.frames, 1)?;
        self.memo.set(&self.keys[self.keys.len() - words..][..words], Entry::OPEN, compiled.meter())?;
        self.frames.push(Frame { earlier, window, best, start, next: start, end: start, is_cut: false });
        self.list(compiled, words)
    }

    /// Lists the moves of the last frame, and deals with those that need no search.
    #[inline(always)]
    fn list(&mut self, compiled: &mut Compiled, words: usize) -> Result<(), Halt> {
        let Some(frame) = self.frames.last_mut() else { return Ok(()) };
        let end = match compiled.expand(&self.keys[self.keys.len() - words..][..words], frame.start)? {
            Expansion::Moves(end) => end,
            Expansion::Over(lead) => {
                (frame.window, frame.best) = (Bounds::ALL, Bounds::exact(lead));
                return Ok(());
            }
        };
        let stride = words + 1;
        compiled.meter().tick(2 + ((end - frame.start) / stride) as u64)?;
        let moves = &mut compiled.moves()[frame.start..end];
        // A move that ends play needs no visit to the memo.
        let notes = moves.chunks_exact(stride).map(|entry| Note(entry[words]));
        notes.filter(|note| note.ends_play()).for_each(|note| frame.admit(Bounds::exact(note.gain())));
        if frame.is_cut_off() {
            return Ok(());
        }
        let mut kept = 0;
        for first in (0..moves.len()).step_by(BATCH * stride) {
            let batch = first..moves.len().min(first + BATCH * stride);
            self.memo.prefetch(moves[batch.clone()].chunks_exact(stride).map(|entry| &entry[..words]));
            for at in batch.step_by(stride) {
                let entry = &moves[at..=at + words];
                let note = Note(entry[words]);
                if note.ends_play() {
                    continue;
                }
                let known = Entry(self.memo.get(&entry[..words]));
                if known.is_open() {
                    return Err(Halt::Loops);
                }
                // Nothing is known of a new position, so its move is not settled.
                if known.0 != 0
                    && let lead = known.bounds(self.widest).before(note)
                    && lead.settle(frame.open_window())
                {
                    frame.admit(lead);
                    if frame.is_cut_off() {
                        return Ok(());
                    }
                } else {
                    (0..stride).for_each(|word| moves[kept + word] = moves[at + word]);
                    kept += stride;
                }
            }
        }
        let listed = self.thresholds.most_listed(frame.start, kept / stride) * stride;
        (frame.next, frame.end, frame.is_cut) = (frame.start, frame.start + listed, listed < kept);
        Ok(())
    }

    /// Records what the last frame has found, and takes it off.
    #[inline(always)]
    fn close(&mut self, compiled: &mut Compiled, words: usize) -> Result<Bounds, Refusal> {
        let frame = self.frames.last().ok_or(Refusal::Unsure)?;
        let is_cut_off = frame.is_cut_off();
        let Bounds { low, high } = frame.best;
        // A bound that rests on an infinite one is infinite too, whatever was added to it.
        let low = if low < -INFINITE / 2 { -INFINITE } else { low };
        let found =
            Bounds { low, high: if is_cut_off { INFINITE } else { high } }.meet(frame.earlier.bounds(self.widest));
        let entry = Entry::new(found, !is_cut_off, (frame.earlier.visits() + 1).min(MOST_VISITS))?;
        let first = self.keys.len() - words;
        self.memo.set(&self.keys[first..][..words], entry.0, compiled.meter())?;
        self.keys.truncate(first);
        self.frames.pop();
        Ok(found)
    }
}

/// Swaps the entry with the greatest note to the front: the highest gain, and with equal gains one that moves again.
#[inline(always)]
fn bring_best_forward(moves: &mut [i64], stride: usize) {
    let notes = moves.chunks_exact(stride).map(|entry| entry[stride - 1]).enumerate();
    let (best, _) = notes.fold((0, i64::MIN), |best, other| if other.1 > best.1 { other } else { best });
    (0..stride).for_each(|word| moves.swap(word, best * stride + word));
}
