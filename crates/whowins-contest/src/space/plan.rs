//! How cases stand together in one input: how many it may hold, and the totals that they share.

use rustc_hash::FxHashMap;
use whowins_rules::format::{Allowed, FurtherLimit, Measure, Repeat};
use whowins_rules::{Datum, Int, Node, Num, Setup};

use super::entries::{entries_behind, folded};
use super::{Case, Digest, Entry, Level, Mould, Space, value};

/// The most cases that are ever asked of one input.
const MOST_CASES: usize = 1 << 20;

/// The bounds on a sum over the cases of an input.
pub(super) struct Total {
    entry: usize,
    measure: Measure,
    ends: [Num; 2],
    /// The entries that its ends use.
    uses: Vec<usize>,
}

/// How many cases may follow one another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Capacity {
    pub(crate) least: usize,
    /// `None` where the problem states no limit.
    pub(crate) most: Option<usize>,
}

/// Some items, and then so many more copies of the last.
#[derive(Clone, Debug)]
pub(crate) struct Padded<T> {
    items: Vec<T>,
    padding: usize,
}

/// The outer cases of an input, each with the indices of the cases in it. Where cases do not nest, each has one.
pub(crate) type Plan = Padded<Padded<usize>>;

/// An input that is being filled with cases under one header.
#[derive(Default)]
pub(crate) struct Load {
    /// By the mark of an outer case, how many cases the last such one holds.
    open: FxHashMap<u64, usize>,
    outer_cases: usize,
    pub(crate) cases: usize,
    pub(crate) bulk: usize,
    totals: Vec<Int>,
}

pub(super) fn totals(setup: &Setup, entries: &[Entry]) -> Vec<Total> {
    let total = |limit: &FurtherLimit| {
        let Allowed::Numbers(low, high) = &limit.allowed else { return None };
        let entry = entries.iter().position(|entry| entry.slot == limit.slot)?;
        let uses = [low, high].iter().flat_map(|end| entries_behind(setup, entries, Node::Num(end))).collect();
        Some(Total { entry, measure: entries[entry].measure(limit.measure), ends: [folded(low), folded(high)], uses })
    };
    setup.game.format.further_limits.iter().filter(|limit| limit.is_total).filter_map(total).collect()
}

fn measured(whole: &Datum, measure: Measure) -> Int {
    let of_members = |measure| {
        let members = whole.as_list().into_iter().flat_map(|list| list.iter());
        members.fold(Int::ZERO, |sum, member| &sum + &measured(member, measure))
    };
    match measure {
        Measure::Length(0) => value::length(whole).unwrap_or(0).into(),
        Measure::Length(depth) => of_members(Measure::Length(depth - 1)),
        Measure::Contents => whole.as_number().cloned().unwrap_or_else(|| of_members(measure)),
    }
}

/// Lowers what `mould` allows, so that the sum of all that is measured can stay within `most`.
fn cap(mould: &mut Mould, measure: Measure, most: &Int) {
    match (mould, measure) {
        (Mould::Number(low, high), Measure::Contents) => *high = most.clone().max(low.clone()).min(high.clone()),
        (Mould::List(list), Measure::Length(0)) => {
            list.most = list.most.min(most.to_usize().unwrap_or(list.most).max(list.least))
        }
        (Mould::List(list), _) => {
            let each = most.div_mod(&list.least.max(1).into()).unwrap_or_default().0;
            let below = if let Measure::Length(depth) = measure { Measure::Length(depth - 1) } else { measure };
            list.members.iter_mut().for_each(|member| cap(member, below, &each));
        }
        _ => {}
    }
}

impl<T> Padded<T> {
    pub(crate) fn len(&self) -> usize {
        self.items.len() + self.padding
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> {
        self.items.iter().chain(self.items.last().into_iter().cycle().take(self.padding))
    }

    fn up_to(items: Vec<T>, capacity: Capacity) -> Option<Padded<T>> {
        let padding = capacity.least.saturating_sub(items.len());
        capacity.most.is_none_or(|most| items.len() <= most).then_some(Padded { items, padding })
    }

    fn sum(&self, share: impl Fn(&T) -> Option<Int>) -> Option<Int> {
        let shares = self.items.iter().map(share).collect::<Option<Vec<_>>>()?;
        Some(shares.iter().fold(shares.last()? * self.padding as i64, |sum, share| &sum + share))
    }
}

impl Plan {
    /// The first case of an outer one.
    pub(crate) fn leader(outer: &Padded<usize>) -> usize {
        outer.items[0]
    }
}

impl Space {
    /// Of the cases at `level`, under what `case` has above them. Under `cases n in`, one case stands for all.
    pub(crate) fn capacity(&self, level: Level, case: &Case) -> Option<Capacity> {
        let exactly = |count| Capacity { least: count, most: Some(count) };
        let Some(cases) = self.cases_at(level) else { return Some(exactly(1)) };
        let inner = self.cases_at(Level::Inner).filter(|_| level == Level::Outer);
        let capacity = match (&cases.repeat, &self.counters[level as usize - 1]) {
            (_, Some(counter)) => {
                let [low, high] = self.scope(&case.0).ends(&counter.bounds)?;
                let count = |end: Int| end.max(Int::ZERO).to_usize().unwrap_or(usize::MAX);
                Capacity { least: low.map_or(1, count).max(1), most: high.map(count) }
            }
            (Repeat::Counted(amount), _) => exactly(self.scope(&case.0).num(&amount.value)?.to_usize()?),
            (Repeat::Each(..), _) => exactly(1),
            _ if cases.fields.is_empty() => exactly(1),
            _ => Capacity { least: 1, most: None },
        };
        // Inner cases that end with the input leave none for a second outer case.
        let is_last = inner.is_some_and(|inner| matches!(inner.repeat, Repeat::UntilEof));
        let most = if is_last { Some(capacity.most.unwrap_or(1).min(1)) } else { capacity.most };
        let is_possible = (1..=most.unwrap_or(MOST_CASES).min(MOST_CASES)).contains(&capacity.least);
        is_possible.then_some(Capacity { most, ..capacity })
    }

    /// How many cases an input with the header of `case` may hold, where `open` stands for no limit.
    pub(crate) fn most_cases(&self, case: &Case, open: usize) -> usize {
        let most = |level| self.capacity(level, case).map_or(1, |capacity| capacity.most.unwrap_or(open));
        most(Level::Outer).saturating_mul(most(Level::Inner))
    }

    /// What `case` adds to `total`, in all its rounds.
    fn share(&self, total: &Total, case: &Case) -> Option<Int> {
        let mut sum = Int::ZERO;
        let mut add = |round: &Case| {
            sum = &sum + &measured(&round.0[total.entry], total.measure);
            Some(())
        };
        match self.entries[total.entry].level {
            Level::Header => add(case),
            Level::Outer => self.each_round(Level::Outer, case, add),
            Level::Inner => self.each_round(Level::Outer, case, |outer| self.each_round(Level::Inner, outer, &mut add)),
        }?;
        Some(sum)
    }

    /// Keeps entry `index` within its part of each total, of which there are `portion`; 0 leaves it as it is.
    pub(super) fn cap_by_totals(
        &self,
        index: usize,
        chosen: &[Datum],
        portion: usize,
        mould: &mut Mould,
    ) -> Option<()> {
        let fewest = || {
            let counter = self.counters[0].as_ref().filter(|counter| counter.uses().next().is_none());
            let stated = match &self.game().format.cases.repeat {
                Repeat::Counted(amount) => amount.value.constant().cloned(),
                _ => None,
            };
            counter.and_then(|own| self.scope(&[]).ends(&own.bounds)?[0].clone()).or(stated)?.to_usize()
        };
        for total in self.totals.iter().filter(|total| portion > 0 && total.uses.iter().all(|&used| used < index)) {
            let entry = &self.entries[total.entry];
            let tie = entry
                .ties
                .iter()
                .find(|tie| total.measure == Measure::Length(0) && (tie.depth, tie.size) == (0, index));
            if total.entry == index || tie.is_some() {
                let portion = if entry.level == Level::Header { 1 } else { portion.max(fewest().unwrap_or(1)) };
                let most = self.scope(chosen).num(&total.ends[1])?.div_mod(&portion.into())?.0;
                // Others may make room for a larger value by being small or negative.
                let has_numbers = total.measure == Measure::Contents && !entry.is_number();
                let is_signed = mould.ends().is_some_and(|(low, _)| low.is_negative());
                self.note_cut(portion > 1 || has_numbers || is_signed || total.measure != Measure::Contents);
                match tie {
                    Some(tie) => cap(mould, Measure::Contents, &(&most - tie.offset)),
                    None => cap(mould, total.measure, &most),
                }
            }
        }
        Some(())
    }

    /// How `cases`, which share a header, stand in one input. The last is repeated where more are needed.
    pub(crate) fn plan(&self, cases: &[&Case], outer_mark: impl Fn(usize) -> u64) -> Option<Plan> {
        let mut groups: Vec<(Capacity, Vec<usize>)> = Vec::new();
        let mut open = FxHashMap::default();
        for (index, case) in cases.iter().enumerate() {
            let has_room = |&group: &usize| groups[group].0.most.is_none_or(|most| groups[group].1.len() < most);
            match open.get(&outer_mark(index)).copied().filter(has_room) {
                Some(group) => groups[group].1.push(index),
                None => {
                    open.insert(outer_mark(index), groups.len());
                    groups.push((self.capacity(Level::Inner, case)?, vec![index]));
                }
            }
        }
        let groups =
            groups.into_iter().map(|(capacity, inner)| Padded::up_to(inner, capacity)).collect::<Option<_>>()?;
        let capacity = self.capacity(Level::Outer, cases.first()?)?;
        let mut plan: Plan = Padded::up_to(groups, capacity)?;
        let of_outer = |total: &Total, outer: &Padded<usize>| match self.entries[total.entry].level {
            Level::Inner => outer.sum(|&index| self.share(total, cases[index])),
            _ => self.share(total, cases[Plan::leader(outer)]),
        };
        let sum = |total: &Total, plan: &Plan| match self.entries[total.entry].level {
            Level::Header => self.share(total, cases[0]),
            _ => plan.sum(|outer| of_outer(total, outer)),
        };
        for total in &self.totals {
            let missing = &self.scope(&cases[0].0).num(&total.ends[0])? - &sum(total, &plan)?;
            if missing > Int::ZERO {
                let each = of_outer(total, plan.items.last()?)?;
                plan.padding +=
                    (&(&missing + &each) - 1).div_mod(&each)?.0.to_usize().filter(|&more| more <= MOST_CASES)?;
            }
        }
        for total in &self.totals {
            let sum = sum(total, &plan)?;
            for case in cases.iter().take(if total.uses.is_empty() { 1 } else { cases.len() }) {
                let [low, high] = [0, 1].map(|end| self.scope(&case.0).num(&total.ends[end]));
                (low? <= sum && sum <= high?).then_some(())?;
            }
        }
        (plan.len() <= capacity.most.unwrap_or(MOST_CASES)).then_some(plan)
    }

    /// Whether some input holds only `case`.
    pub(super) fn stands_alone(&self, case: &Case) -> bool {
        let is_planned = self.plan(&[case], |_| 0).is_some();
        // It may still be legal beside others.
        self.note_cut(!is_planned && !self.totals.is_empty());
        is_planned
    }
}

impl Load {
    /// Adds `case`, if the format and the totals leave room and the input then has at most `most_bulk`. The first
    /// case always fits.
    pub(crate) fn add(&mut self, space: &Space, case: &Case, digest: &Digest, most_bulk: usize) -> Option<()> {
        let has_room = |level, held: usize| Some(space.capacity(level, case)?.most.is_none_or(|most| held < most));
        let held = self.open.get(&digest.marks[1]).copied().filter(|&held| has_room(Level::Inner, held) == Some(true));
        // What stands above the first level that is new is there already.
        let new = if self.cases == 0 { Level::Header } else { held.map_or(Level::Outer, |_| Level::Inner) };
        let bulk = self.bulk + digest.bulks[new as usize..].iter().sum::<usize>();
        let mut fits =
            bulk <= most_bulk.max(self.bulk) && (held.is_some() || has_room(Level::Outer, self.outer_cases)?);
        let mut totals = self.totals.clone();
        totals.resize(space.totals.len(), Int::ZERO);
        for (sum, total) in
            totals.iter_mut().zip(&space.totals).filter(|(_, own)| space.entries[own.entry].level >= new)
        {
            *sum = &*sum + &space.share(total, case)?;
            fits &= *sum <= space.scope(&case.0).num(&total.ends[1])?;
        }
        (fits || self.cases == 0).then_some(())?;
        if space.cases_at(Level::Inner).is_some() {
            self.open.insert(digest.marks[1], held.unwrap_or(0) + 1);
        }
        self.outer_cases += usize::from(held.is_none());
        (self.cases, self.bulk, self.totals) = (self.cases + 1, bulk, totals);
        Some(())
    }
}
