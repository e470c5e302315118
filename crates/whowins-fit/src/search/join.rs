//! The cheapest way to join a few atoms into a condition that holds in just the wanted rows.

use rustc_hash::FxHashMap;
use whowins_budget::{Budget, Meter, Stop};

use super::atoms::{Atom, Atoms};
use super::column::Cost;
use super::joined::{AND, Found, Joined, XOR};
use super::rows::Mask;

/// How many choices are tried for the next part, where two, three or four are still to be chosen.
const WIDTHS: [usize; 3] = [24, 6, 3];
/// The most parts that are looked among.
const MOST_PARTS: usize = 3000;
/// So many of the first tests are tried with all atoms, and later ones with ever fewer.
const FULL_TESTS: usize = 8;
/// How many atoms are tried as a test because they settle many rows.
const SETTLING_TESTS: usize = 4;

/// An atom, or its opposite, that has one value throughout one class of rows.
#[derive(Clone, Copy)]
struct Part {
    atom: usize,
    /// Its value in that class.
    value: bool,
    cost: Cost,
    /// The rows of the other class where it has the other value.
    settles: Mask,
}

/// What is asked: to hold in the rows `yes` and not in the rows `no`, with a cost below `bound`, by the first `atoms`.
#[derive(Clone, Copy)]
pub(super) struct Task {
    pub yes: Mask,
    pub no: Mask,
    pub atoms: usize,
    pub bound: Cost,
}

pub(super) struct Joiner<'a> {
    atoms: &'a [Atom],
    meter: Meter,
}

impl<'a> Joiner<'a> {
    pub fn new(atoms: &'a Atoms<'_>, budget: &Budget) -> Joiner<'a> {
        Joiner { atoms: &atoms.all, meter: budget.meter() }
    }

    fn affordable(&self, task: &Task) -> &'a [Atom] {
        &self.atoms[..task.atoms.min(self.atoms.partition_point(|atom| atom.cost < task.bound))]
    }

    /// The cheapest condition that was found, where up to `tests[0]` atoms are tried as the test of an `if`, up to
    /// `tests[1]` within its branches, and so on.
    pub fn solve(&mut self, mut task: Task, tests: &[usize]) -> Result<Option<Found>, Stop> {
        let (mut best, settling) = self.flat(task, !tests.is_empty())?;
        let Some((&count, deeper)) = tests.split_first() else { return Ok(best) };
        let care = task.yes | task.no;
        let cheap = (0..count.min(self.atoms.len())).map(|test| (test, test));
        let telling = if deeper.is_empty() { Vec::new() } else { self.telling(&task, count)? };
        for (test, rank) in settling.into_iter().chain(telling).map(|test| (test, 0)).chain(cheap) {
            task.bound = best.as_ref().map_or(task.bound, |(cost, _)| *cost);
            let Atom { holds, cost, .. } = self.atoms[test];
            let Some(bound) = task.bound.checked_sub(cost + AND).filter(|_| holds.side_of(&care).is_none()) else {
                continue;
            };
            let atoms = task.atoms.min(self.atoms.len()) * FULL_TESTS / FULL_TESTS.max(rank);
            let branch = |side: Mask, bound| Task { yes: task.yes & side, no: task.no & side, atoms, bound };
            let mut found = self.branches(test, [branch(holds, bound), branch(!holds, bound)], &[])?;
            if found.is_none() && rank < FULL_TESTS * 2 && !deeper.is_empty() {
                let fewer = |side| Task { atoms: atoms / 16 + 200, ..branch(side, bound) };
                found = self.branches(test, [fewer(holds), fewer(!holds)], deeper)?;
            }
            if found.is_none() && rank < count / 8 {
                let same = task.yes & holds | task.no & !holds;
                let other = self.flat(Task { yes: same, no: care & !same, atoms, bound }, false)?.0;
                found = other.map(|(cost, other)| (cost + XOR, Joined::Same(test, true, other.into())));
            }
            best = found.map(|(own, joined)| (own + cost, joined)).filter(|(cost, _)| *cost < task.bound).or(best);
        }
        Ok(best)
    }

    /// Beyond the first `skipped`, the atoms that agree best with what is wanted, for their cost.
    fn telling(&mut self, task: &Task, skipped: usize) -> Result<Vec<usize>, Stop> {
        let atoms = &self.atoms[..self.atoms.len().min(20 * skipped)];
        self.meter.tick(3 * atoms.len() as u64)?;
        let (yes, no) = (task.yes.len(), task.no.len());
        let bias = |holds: Mask| ((holds & task.yes).len() * no).abs_diff((holds & task.no).len() * yes);
        let mut tests: Vec<usize> = (skipped..atoms.len()).collect();
        tests.sort_by_cached_key(|&test| std::cmp::Reverse(bias(atoms[test].holds) / atoms[test].cost));
        tests.truncate(SETTLING_TESTS);
        Ok(tests)
    }

    /// The cost leaves out that of `test`.
    fn branches(&mut self, test: usize, mut tasks: [Task; 2], tests: &[usize]) -> Result<Option<Found>, Stop> {
        // The harder branch is the likelier to fail.
        let hardness = |task: &Task| task.yes.len().min(task.no.len());
        let is_swapped = hardness(&tasks[0]) < hardness(&tasks[1]);
        tasks.rotate_left(is_swapped.into());
        let Some(first) = self.solve(tasks[0], tests)? else { return Ok(None) };
        let Some(second) = self.solve(Task { bound: tasks[1].bound.saturating_sub(first.0), ..tasks[1] }, tests)?
        else {
            return Ok(None);
        };
        Ok(Some(if is_swapped { Joined::choice(test, second, first) } else { Joined::choice(test, first, second) }))
    }

    /// The cheapest condition without an `if`; and, if they are wanted, the atoms that settle most for their cost.
    fn flat(&mut self, mut task: Task, wants_tests: bool) -> Result<(Option<Found>, Vec<usize>), Stop> {
        if task.yes.is_empty() || task.no.is_empty() {
            return Ok((Some((0, Joined::Always(!task.yes.is_empty()))), Vec::new()));
        }
        let atoms = self.affordable(&task);
        self.meter.tick(atoms.len() as u64 / 2 + 20)?;
        let classes = [(task.yes, task.no), (task.no, task.yes)];
        let mut parts = [Vec::new(), Vec::new()];
        let mut best = None;
        for (atom, &Atom { holds, cost, .. }) in atoms.iter().enumerate() {
            for (class, (own, other)) in classes.iter().enumerate() {
                let Some(value) = holds.side_of(own) else { continue };
                let settles = *other & if value { !holds } else { holds };
                if settles == *other {
                    best = Some((cost, Joined::Atom(atom, value == (class == 0))));
                } else if parts[class].len() < MOST_PARTS && 16 * settles.len() >= other.len()
                    || atom < MOST_PARTS / 8 && !settles.is_empty()
                {
                    parts[class].push(Part { atom, value, cost, settles });
                }
            }
            if best.is_some() {
                break;
            }
        }
        for (class, parts) in parts.iter().enumerate() {
            task.bound = best.as_ref().map_or(task.bound, |(cost, _)| *cost);
            let most = if wants_tests { 4 } else { 3 };
            if let Some((cost, chosen)) = self.cover(parts, classes[class].1, most, task.bound)? {
                let literal = |part: &Part| Joined::Atom(part.atom, part.value == (class == 0));
                best = Some((cost, Joined::All(class == 0, chosen.iter().map(literal).collect())));
            }
        }
        task.bound = best.as_ref().map_or(task.bound, |(cost, _)| *cost);
        let best =
            self.xor(Task { atoms: if wants_tests { task.atoms } else { atoms.len() / 16 + 300 }, ..task })?.or(best);
        let mut settling = Vec::new();
        for parts in parts.iter_mut().filter(|_| wants_tests) {
            parts.sort_by_cached_key(|part| std::cmp::Reverse(1000 * part.settles.len() / (part.cost + 2)));
            settling.extend(parts.iter().take(SETTLING_TESTS).map(|part| part.atom));
        }
        Ok((best, settling))
    }

    /// Up to `most` parts that settle all of `open` at a cost below `bound`.
    fn cover(
        &mut self,
        parts: &[Part],
        open: Mask,
        most: usize,
        mut bound: Cost,
    ) -> Result<Option<(Cost, Vec<Part>)>, Stop> {
        let parts = &parts[..parts.partition_point(|part| part.cost < bound)];
        self.meter.tick(parts.len() as u64 / 2 + 1)?;
        let mut best =
            parts.iter().find(|part| part.settles.side_of(&open) == Some(true)).map(|part| (part.cost, vec![*part]));
        let mut tried = Vec::new();
        for (count, width) in (2..=most).zip(WIDTHS) {
            // One of them must settle its share.
            let share = open.len().div_ceil(count as u32);
            for part in parts.iter().filter(|part| (part.settles & open).len() >= share).take(width) {
                bound = best.as_ref().map_or(bound, |(cost, _)| *cost);
                let left = open & !part.settles;
                let Some(rest) = bound.checked_sub(part.cost + AND).filter(|_| !tried.contains(&(left, count))) else {
                    continue;
                };
                tried.push((left, count));
                if let Some((cost, mut chosen)) = self.cover(parts, left, count - 1, rest)? {
                    chosen.push(*part);
                    chosen.sort_by_key(|part| part.atom);
                    best = Some((cost + part.cost + AND, chosen));
                }
            }
        }
        Ok(best)
    }

    /// Two atoms that agree in just the wanted rows.
    fn xor(&mut self, mut task: Task) -> Result<Option<Found>, Stop> {
        let atoms = self.affordable(&Task { bound: task.bound.saturating_sub(XOR + 2), ..task });
        self.meter.tick(3 * atoms.len() as u64)?;
        let care = task.yes | task.no;
        let mut earlier: FxHashMap<Mask, (usize, bool)> = FxHashMap::default();
        let mut best = None;
        for (atom, &Atom { holds, cost, .. }) in atoms.iter().enumerate() {
            let (wanted, is_flipped) = (holds ^ task.no).canonical(care);
            if let Some(&(other, was_flipped)) = earlier.get(&wanted)
                && cost + atoms[other].cost + XOR < task.bound
            {
                task.bound = cost + atoms[other].cost + XOR;
                best =
                    Some((task.bound, Joined::Same(other, is_flipped == was_flipped, Joined::Atom(atom, true).into())));
            }
            if atom < MOST_PARTS {
                let (own, is_flipped) = holds.canonical(care);
                earlier.entry(own).or_insert((atom, is_flipped));
            }
        }
        Ok(best)
    }
}
