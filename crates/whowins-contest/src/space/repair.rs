//! Bends a case until it keeps its promises: by the arrangements that problems often promise, or by small changes that
//! bring it nearer. An arrangement is tried and then tested, so it does not matter how a promise is worded.

use fastrand::Rng;
use whowins_rules::{Datum, Int};

use super::arrange::arrangements;
use super::mould::ListMould;
use super::promises::Promise;
use super::{Case, Mould, Role, Space, value};

/// How many small changes are tried on a short case, and on a long one.
const CHANGES: usize = 100;
const CHANGES_WHEN_LONG: usize = 24;
const LONG: usize = 2000;

impl Space {
    /// The indices of the promises that `case` breaks.
    fn broken(&self, case: &Case) -> Option<Vec<usize>> {
        let kept = self.promises.iter().map(|promise| self.keeps(promise, &case.0)).collect::<Option<Vec<_>>>()?;
        Some((0..kept.len()).filter(|&index| !kept[index]).collect())
    }

    /// A case much like `case` that keeps the promises. Unless it `searches`, only lists are rearranged.
    pub(crate) fn repaired(&self, mut case: Case, searches: bool, rng: &mut Rng) -> Option<Case> {
        for _ in 0..=2 * self.promises.len() {
            let broken = self.broken(&case)?;
            let Some(promise) = broken.first().map(|&first| &self.promises[first]) else { return Some(case) };
            let searched = |rng: &mut Rng| if searches { self.searched(&case, &broken, rng) } else { None };
            case = match promise {
                _ if promise.is_per_part => self.with_good_parts(&case, promise, rng).or_else(|| searched(rng)),
                _ if promise.is_structural() => self.arranged(&case, &broken, rng).or_else(|| searched(rng)),
                _ if searches => searched(rng).or_else(|| self.arranged(&case, &broken, rng)),
                _ => None,
            }?;
        }
        None
    }

    /// `case` with a copy of a good part in place of each that breaks `promise`.
    fn with_good_parts(&self, case: &Case, promise: &Promise, rng: &mut Rng) -> Option<Case> {
        let is_good = self.kept_by_parts(promise, &case.0)?;
        let good: Vec<usize> = (0..is_good.len()).filter(|&part| is_good[part]).collect();
        let source = |part: usize| if is_good[part] { Some(part) } else { rng.choice(&good).copied() };
        let sources = (0..is_good.len()).map(source).collect::<Option<Vec<_>>>()?;
        let mut wanted = case.clone();
        for index in (0..case.0.len()).filter(|&index| self.entries[index].role == Role::Parts) {
            let parts = case.0[index].as_list()?;
            wanted.0[index] = Datum::list(sources.iter().filter_map(|&part| parts.get(part).cloned()));
        }
        self.nearest(case, &wanted)
    }

    /// The lists of `group`, which are equally long, as one list of rows.
    fn as_rows(&self, case: &Case, group: &[usize]) -> Option<(Vec<Datum>, ListMould)> {
        let mould = |&index: &usize| self.mould(index, &case.0[..index], 1)?.as_list().cloned();
        let mut moulds = group.iter().map(mould).collect::<Option<Vec<_>>>()?;
        let mut columns: Vec<Vec<Datum>> = group.iter().map(|&index| value::members(&case.0[index])).collect();
        if group.len() == 1 {
            return columns.pop().zip(moulds.pop());
        }
        let length = columns[0].len();
        let rows = (0..length).map(|row| Datum::tuple(columns.iter().map(|column| column[row].clone())));
        let members = vec![Mould::Tuple(moulds.iter().map(|own| own.member(0).clone()).collect())];
        Some((rows.collect(), ListMould { least: length, most: length, members, is_set: false, is_open: false }))
    }

    /// The weakest arrangement that mends the first of the `broken` promises, and if it can be, breaks no other.
    fn arranged(&self, case: &Case, broken: &[usize], rng: &mut Rng) -> Option<Case> {
        let promise = &self.promises[broken[0]];
        let length = |index: usize| value::length(&case.0[index]);
        let lists: Vec<usize> = promise.entries.iter().copied().filter(|&index| length(index).is_some()).collect();
        let is_table = lists.len() > 1 && lists.iter().all(|&index| length(index) == length(lists[0]));
        let groups = is_table.then_some(&lists[..]).into_iter().chain(lists.chunks(1));
        let mut second_best = None;
        for group in groups {
            let Some((rows, mould)) = self.as_rows(case, group) else { continue };
            let bulk: usize = group.iter().map(|&index| value::bulk(&case.0[index])).sum();
            let mut all = Vec::from_iter(arrangements(&mould).into_iter().enumerate());
            // Each try is dear on a long list, and short ones have shown which helps.
            all.sort_by_key(|(way, _)| bulk <= LONG / 10 || promise.remedy.get() != Some(*way));
            for (way, arrange) in all {
                let mut arranged = rows.clone();
                self.spend(20 + 10 * bulk)?;
                if arrange(&mut arranged, &mould, rng).is_none() || arranged == rows {
                    continue;
                }
                let mut wanted = case.clone();
                for (column, &index) in group.iter().enumerate() {
                    let own = |row: &Datum| {
                        if group.len() == 1 { row.clone() } else { value::members(row).swap_remove(column) }
                    };
                    wanted.0[index] = value::rejoined(&case.0[index], arranged.iter().map(own).collect());
                }
                let Some(candidate) = self.nearest(case, &wanted) else { continue };
                if !self.keeps(promise, &candidate.0)? {
                    continue;
                }
                let is_harmless = |now: &usize| broken.contains(now) || !self.promises[*now].is_structural();
                if self.broken(&candidate)?.iter().all(is_harmless) {
                    // On a few members, the wrong arrangement may help by chance.
                    promise.remedy.set(if rows.len() > 8 { Some(way) } else { promise.remedy.get() });
                    return Some(candidate);
                }
                second_best.get_or_insert(candidate);
            }
        }
        second_best
    }

    /// Mends the first of the `broken` promises by small changes, none of which breaks one that was kept.
    fn searched(&self, case: &Case, broken: &[usize], rng: &mut Rng) -> Option<Case> {
        let promise = &self.promises[broken[0]];
        let is_free = |&index: &usize| self.entries[index].role != Role::Round;
        let free: Vec<usize> = promise.entries.iter().copied().filter(is_free).collect();
        let is_long = free.iter().any(|&index| value::bulk(&case.0[index]) > LONG);
        let (mut best, mut nearest) = (case.clone(), self.distance(promise, case)?);
        for _ in 0..if is_long { CHANGES_WHEN_LONG } else { CHANGES } {
            // The later entries are those that the fewest others rest on.
            let index = *if rng.bool() { free.last() } else { rng.choice(&free) }?;
            let excess = self.excess(promise, &best).unwrap_or(Int::ONE);
            let Some(changed) = self.bent(&best, index, &excess, rng) else { continue };
            let distance = self.distance(promise, &changed)?;
            if distance <= nearest && self.broken(&changed)?.iter().all(|now| broken.contains(now)) {
                (best, nearest) = (changed, distance);
            }
            if nearest == 0.0 {
                return Some(best);
            }
        }
        None
    }

    /// `case` with one entry changed in a way that may remove an `excess`.
    fn bent(&self, case: &Case, index: usize, excess: &Int, rng: &mut Rng) -> Option<Case> {
        let leaves = value::leaves(&case.0[index]);
        let any = rng.choice(0..leaves.len())?;
        let place = [0, leaves.len() - 1, any][rng.usize(..3)];
        let share = excess.div_mod(&leaves.len().into())?.0;
        let (other, way) = (&leaves[rng.usize(..leaves.len())], rng.u8(..12));
        let mut wanted = case.clone();
        wanted.0[index] = value::mapped(&case.0[index], |at, old| match way {
            0 | 1 if at == place => old - excess,
            2 if at == place => old + excess,
            3 => old - &share,
            4 => old.shifted_right(1),
            // So that a letter occurs once, or not at all.
            5 | 6 if *old == leaves[any] && (at != any || way == 6) => other.clone(),
            _ => old.clone(),
        });
        if way > 6 { self.with_leaf_changed(case, index, place, rng) } else { self.nearest(case, &wanted) }
    }
}
