//! The cases that are near another.

use fastrand::Rng;
use whowins_rules::{Datum, Int};

use super::numbers::{Window, between};
use super::{Case, Mould, Role, Space, value};

/// The mould of the leaf at `place` in `whole`.
fn mould_of_leaf<'a>(mould: &'a Mould, whole: &Datum, mut place: usize) -> Option<&'a Mould> {
    let (members, list) = match (mould, whole) {
        (Mould::List(text), Datum::Text(_)) => return Some(text.member(0)),
        (Mould::List(_) | Mould::Tuple(_), _) => (whole.as_list()?, mould.as_list()),
        _ => return Some(mould),
    };
    for (index, member) in members.iter().enumerate() {
        let own = if member.as_number().is_some() { 1 } else { value::leaves(member).len() };
        if place < own {
            let columns = if let Mould::Tuple(columns) = mould { &columns[..] } else { &[] };
            return mould_of_leaf(list.map(|list| list.member(index)).or(columns.get(index))?, member, place);
        }
        place -= own;
    }
    None
}

impl Space {
    /// What the number or the letter at `place` in entry `index` may be.
    pub(crate) fn leaf_mould(&self, case: &Case, index: usize, place: usize) -> Option<Mould> {
        mould_of_leaf(&self.mould(index, &case.0[..index], 1)?, &case.0[index], place).cloned()
    }

    /// `case` with another value for one entry. The sizes follow its lengths, and the rest is moved within the limits.
    pub(crate) fn with_value(&self, case: &Case, index: usize, value: Datum) -> Option<Case> {
        self.with_values(case, [(index, value)])
    }

    /// The same for several entries.
    pub(crate) fn with_values(&self, case: &Case, values: impl IntoIterator<Item = (usize, Datum)>) -> Option<Case> {
        let mut wanted = case.clone();
        for (index, value) in values {
            for tie in &self.entries[index].ties {
                let measured = (0..tie.depth).try_fold(&value, |outer, _| outer.as_list()?.first());
                if let Some(length) = measured.and_then(value::length) {
                    wanted.0[tie.size] = (&Int::from(length) - tie.offset).into();
                }
            }
            wanted.0[index] = value;
        }
        self.nearest(case, &wanted)
    }

    pub(crate) fn with_leaf(&self, case: &Case, index: usize, place: usize, leaf: &Int) -> Option<Case> {
        let own = |at: usize, old: &Int| if at == place { leaf } else { old }.clone();
        self.with_value(case, index, value::mapped(&case.0[index], own))
    }

    /// `case` with one number a little larger or smaller, or like another, or with another letter.
    pub(super) fn with_leaf_changed(&self, case: &Case, index: usize, place: usize, rng: &mut Rng) -> Option<Case> {
        let leaves = value::leaves(&case.0[index]);
        let mould = self.leaf_mould(case, index, place)?;
        let (low, high) = mould.ends()?;
        let leaf = match (&mould, rng.u8(..8)) {
            (_, 0) if leaves.len() > 1 => leaves[rng.usize(..leaves.len())].clone(),
            (Mould::Letter(_), _) => mould.at(between(rng, &low, &high)).as_number()?.clone(),
            (_, 1) => Window::new(&low, &high, leaves[place].bits()).any(rng),
            _ => &leaves[place] + [-2, -1, -1, -1, 1, 1, 1, 2][rng.usize(..8)],
        };
        self.with_leaf(case, index, place, &leaf)
    }

    /// The lists that are as long as entry `index` by the format, itself included.
    pub(crate) fn lists_beside(&self, index: usize) -> Vec<usize> {
        let tie = |own: usize| self.entries[own].ties.iter().find(|tie| tie.depth == 0);
        (0..self.entries.len()).filter(|&own| own == index || (tie(own).is_some() && tie(own) == tie(index))).collect()
    }

    /// `case` with the same `change` made to list `index` and to those beside it.
    pub(crate) fn with_members(&self, case: &Case, index: usize, change: impl Fn(&mut Vec<Datum>)) -> Option<Case> {
        let changed = |own: usize| {
            let mut members = value::members(&case.0[own]);
            change(&mut members);
            (own, value::rejoined(&case.0[own], members))
        };
        self.with_values(case, self.lists_beside(index).into_iter().map(changed))
    }

    /// Some entry to change: as a rule not one of the setting, which many cases share.
    pub(crate) fn any_entry(&self, rng: &mut Rng) -> Option<usize> {
        let is_chosen = |&index: &usize| matches!(self.entries[index].role, Role::Plain | Role::Parts);
        let all: Vec<usize> = (0..self.entries.len()).filter(is_chosen).collect();
        let deepest = all.iter().map(|&index| self.entries[index].level).max()?;
        let own: Vec<usize> = all.into_iter().filter(|&index| self.entries[index].level == deepest).collect();
        let first = *rng.choice(&own)?;
        Some(if self.entries[first].is_setting { *rng.choice(&own)? } else { first })
    }

    /// Some leaf of entry `index`, and often the first, the last or the greatest.
    pub(crate) fn any_leaf(case: &Case, index: usize, rng: &mut Rng) -> Option<(usize, Int)> {
        let leaves = value::leaves(&case.0[index]);
        let any = rng.choice(0..leaves.len())?;
        let place = match rng.u8(..8) {
            0 => 0,
            1 => leaves.len() - 1,
            2 => (0..leaves.len()).max_by_key(|&place| &leaves[place])?,
            _ => any,
        };
        Some((place, leaves[place].clone()))
    }

    /// A near miss: `case` with one small change, and still keeping the promises.
    pub(crate) fn nudged(&self, case: &Case, rng: &mut Rng) -> Option<Case> {
        let index = self.any_entry(rng)?;
        let length = value::length(&case.0[index]).filter(|_| !matches!(case.0[index], Datum::Tuple(_))).unwrap_or(0);
        let [one, other] = [(); 2].map(|()| rng.usize(..length.max(1)));
        let nudged = match if length > 0 { rng.u8(..12) } else { rng.u8(3..12) } {
            0 => self.with_members(case, index, |members| drop(members.remove(one))),
            1 => self.with_members(case, index, |members| members.insert(one, members[other].clone())),
            2 => self.with_members(case, index, |members| members.swap(one, other)),
            3 => {
                let step = if rng.bool() { 1 } else { -1 };
                let is_moved = |own: &usize| {
                    *own == index || (self.entries[*own].role == Role::Plain && !self.entries[*own].is_setting)
                };
                let moved = |own: usize| (own, value::mapped(&case.0[own], |_, old| old + step));
                self.with_values(case, (0..case.0.len()).filter(is_moved).map(moved))
            }
            _ => self.with_leaf_changed(case, index, Space::any_leaf(case, index, rng)?.0, rng),
        };
        self.repaired(nudged?, true, rng)
    }
}
