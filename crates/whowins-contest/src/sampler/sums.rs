//! Sums in which every part decides. Where the Grundy values cancel, any wrong value for one part changes the answer.
//! So a part is given small companions that cancel it, and never a copy of itself, which would share its fault.

use std::collections::BTreeMap;

use whowins_engine::Fallible;
use whowins_rules::format::Slot;
use whowins_rules::{Clause, Datum, Int, Node, Outcome, Overrides, Type};

use super::Sampler;
use crate::space::{Case, Role, Space, value};

/// How many small parts are valued as companions.
const COMPANIONS: i64 = 24;

/// One member of each column.
pub(super) type Part = Vec<Datum>;

pub(super) struct Sums {
    /// The entries whose members are the parts of a sum.
    pub(super) columns: Vec<usize>,
    /// The least part of each value, under these params.
    companions: BTreeMap<Int, Part>,
    params: Option<Overrides>,
}

impl Sums {
    pub(super) fn new(space: &Space) -> Sums {
        let walked = match &space.game().rules.start[..] {
            [only] if let Some(Clause::Each(_, members)) = &only.each => {
                Node::Data(members).walk().find_map(Node::variable)
            }
            _ => None,
        };
        let is_column = |&index: &usize| {
            let entry = &space.entries[index];
            entry.role == Role::Parts
                || (walked.map(Slot::Input) == Some(entry.slot) && matches!(entry.kind, Type::List(_) | Type::Bag(_)))
        };
        Sums {
            columns: (0..space.entries.len()).filter(is_column).collect(),
            companions: BTreeMap::new(),
            params: None,
        }
    }

    pub(super) fn parts(&self, case: &Case) -> Vec<Part> {
        let columns: Vec<&[Datum]> =
            self.columns.iter().filter_map(|&index| Some(&case.0[index].as_list()?[..])).collect();
        let count = columns.iter().map(|column| column.len()).min().unwrap_or(0);
        (0..count).map(|part| columns.iter().map(|column| column[part].clone()).collect()).collect()
    }

    pub(super) fn as_columns(&self, parts: &[Part]) -> impl Iterator<Item = (usize, Datum)> {
        let column = |place: usize| Datum::list(parts.iter().map(move |part| part[place].clone()));
        self.columns.iter().enumerate().map(move |(place, &index)| (index, column(place)))
    }
}

impl Sampler<'_> {
    /// `setting` with just these parts, if the limits allow that.
    pub(super) fn with_parts(&self, setting: &Case, parts: &[Part]) -> Option<Case> {
        self.space.with_values(setting, self.sums.as_columns(parts)).filter(|case| self.sums.parts(case) == parts)
    }

    /// The Grundy value of these parts, whatever the limits say of their number.
    fn value_of(&mut self, setting: &Case, parts: &[Part]) -> Fallible<Option<Int>> {
        let mut case = setting.clone();
        self.sums.as_columns(parts).for_each(|(index, column)| case.0[index] = column);
        Ok(self.key.ask(&case, |session, start| session.grundy(start))?.flatten())
    }

    fn find_companions(&mut self, setting: &Case) -> Fallible<()> {
        let params = Some(self.space.overrides(setting));
        if self.sums.params == params {
            return Ok(());
        }
        (self.sums.params, self.sums.companions) = (params, BTreeMap::new());
        let Some(like) = self.sums.parts(setting).into_iter().next() else { return Ok(()) };
        for small in 0..COMPANIONS {
            let least = |column: usize| if column == 0 { small } else { small / 4 % 3 + 1 };
            let part: Part =
                like.iter().enumerate().map(|(column, own)| value::mapped(own, |_, _| least(column).into())).collect();
            let case = self.space.with_values(setting, self.sums.as_columns(&[part]));
            let Some(part) = case.and_then(|case| self.sums.parts(&case).into_iter().next()) else { continue };
            if let Some(grundy) = self.value_of(setting, std::slice::from_ref(&part))? {
                self.sums.companions.entry(grundy).or_insert(part);
            }
        }
        Ok(())
    }

    /// The ways to make up `grundy` of no, one or two companions.
    fn companions_for(&self, grundy: &Int) -> Vec<Vec<Part>> {
        let known = &self.sums.companions;
        let pair = |(value, part): (&Int, &Part)| Some(vec![part.clone(), known.get(&(value ^ grundy))?.clone()]);
        let one = known.get(grundy).map(|part| vec![part.clone()]);
        grundy.is_zero().then(Vec::new).into_iter().chain(one).chain(known.iter().find_map(pair)).collect()
    }

    /// A lost sum that holds `parts`, and a few small ones.
    pub(super) fn cancelled(&mut self, setting: &Case, parts: &[Part]) -> Fallible<Option<Case>> {
        if self.sums.columns.is_empty() || !self.space.instance.has_grundy_values() {
            return Ok(None);
        }
        self.find_companions(setting)?;
        let Some(grundy) = self.value_of(setting, parts)? else { return Ok(None) };
        let nearest = self.space.with_values(setting, self.sums.as_columns(parts));
        let count = nearest.and_then(|case| value::length(&case.0[self.sums.columns[0]])).unwrap_or(0);
        for companions in self.companions_for(&grundy) {
            let mut all = [parts, &companions].concat();
            // Where the format asks for more parts, pairs make them up.
            let filler = self.sums.companions.values().next().cloned();
            all.extend(filler.into_iter().cycle().take(count.saturating_sub(all.len()).next_multiple_of(2)));
            if let Some(case) = self.with_parts(setting, &all) {
                return Ok(Some(case));
            }
        }
        Ok(None)
    }

    /// A lost sum in which the first part of `case` decides.
    pub(super) fn deciding(&mut self, case: &Case) -> Fallible<Option<Case>> {
        let parts = self.sums.parts(case);
        parts.get(..1).map_or(Ok(None), |first| self.cancelled(case, first))
    }

    /// A lost sum with all the parts of `case`, or else with all but the last one or two.
    pub(super) fn balanced(&mut self, case: &Case) -> Fallible<Option<Case>> {
        let parts = self.sums.parts(case);
        for kept in (parts.len().saturating_sub(2).max(1)..=parts.len()).rev() {
            if let Some(lost) = self.cancelled(case, &parts[..kept])? {
                return Ok((self.outcome(&lost)? == Some(Outcome::Lose)).then_some(lost));
            }
        }
        Ok(None)
    }
}
