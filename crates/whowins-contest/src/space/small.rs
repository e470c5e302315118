//! Every case, the least first.
//!
//! A case is a series of choices, each counted from its first option. Raising one choice at or after the last that was
//! raised gives every series exactly once, and a queue gives them in the order of their totals.

use std::collections::VecDeque;

use fastrand::Rng;
use whowins_rules::{Datum, Int};

use super::{Case, Mould, Space};

/// The most series that wait. Later ones would never be reached.
const MOST_WAITING: usize = 400_000;
/// In a long case only so many choices are raised.
const MOST_CHOICES: usize = 200;

/// The choices that are not the first option: the place of each, and the option.
type Series = Vec<(u32, u32)>;

pub(crate) struct SmallCases<'a> {
    space: &'a Space,
    waiting: VecDeque<Series>,
    is_cut: bool,
    rng: Rng,
}

/// Makes the choices of one series, and notes which could be raised.
struct Chooser<'a> {
    series: &'a [(u32, u32)],
    /// For each choice so far, whether it has a further option.
    is_open: Vec<bool>,
}

/// The number at that place in the order 0, 1, -1, 2, … of those from `low` to `high`.
fn nearest_zero(low: &Int, high: &Int, place: i64) -> Int {
    let both_ways = (-low).min(high.clone());
    match both_ways.to_i64().map_or(i64::MAX, |reach| reach.saturating_mul(2)) {
        _ if !low.is_negative() => low + place,
        _ if *high <= Int::ZERO => high - place,
        alternating if place <= alternating => if place % 2 == 1 { place / 2 + 1 } else { -(place / 2) }.into(),
        _ if both_ways == *high => high - place,
        _ => low + place,
    }
}

impl Chooser<'_> {
    /// One of so many `options`.
    fn choose(&mut self, options: &Int) -> i64 {
        let place = self.is_open.len() as u32;
        let option = self.series.iter().find(|(own, _)| *own == place).map_or(0, |&(_, option)| i64::from(option));
        self.is_open.push(Int::from(option + 1) < *options);
        option
    }

    fn value(&mut self, mould: &Mould) -> Datum {
        match mould {
            Mould::Number(low, high) => nearest_zero(low, high, self.choose(&(&(high - low) + 1))).into(),
            Mould::Letter(letters) => mould.at(self.choose(&letters.len().into()).into()),
            Mould::Tuple(columns) => Datum::tuple(columns.iter().map(|own| self.value(own))),
            Mould::List(list) => {
                let length = list.least + self.choose(&(&Int::from(list.most - list.least) + 1)) as usize;
                let Some((mut next, high)) = list.member(0).ends().filter(|_| list.is_set) else {
                    return list.joined((0..length).map(|place| self.value(list.member(place))).collect());
                };
                // Each member of a set leaves room for those after it.
                let member = |later: usize| {
                    next = &next + (self.choose(&(&(&high - &next) + (1 - later as i64))) + 1);
                    list.member(0).at(&next - 1)
                };
                list.joined((0..length).rev().map(member).collect())
            }
        }
    }
}

impl<'a> SmallCases<'a> {
    pub(crate) fn new(space: &'a Space) -> SmallCases<'a> {
        SmallCases { space, waiting: VecDeque::from([Series::new()]), is_cut: false, rng: Rng::with_seed(0) }
    }

    /// Whether every case within the limits has been given.
    pub(crate) fn is_complete(&self) -> bool {
        self.waiting.is_empty() && !self.is_cut
    }
}

impl Iterator for SmallCases<'_> {
    /// `None` for a series that makes no case. Where a list breaks a promise, it comes arranged.
    type Item = Option<Case>;

    fn next(&mut self) -> Option<Option<Case>> {
        let series = self.waiting.pop_front()?;
        let mut chooser = Chooser { series: &series, is_open: Vec::new() };
        let case = self.space.build((None, 1), |_| None, |_, mould, _| chooser.value(mould));
        let last = series.last().map_or(0, |&(place, _)| place as usize);
        let mut open = (last..chooser.is_open.len()).filter(|&place| chooser.is_open[place]);
        for place in open.by_ref().take(MOST_CHOICES.min(MOST_WAITING - self.waiting.len())) {
            let mut raised = series.clone();
            match raised.last_mut() {
                Some((own, option)) if *own as usize == place => *option += 1,
                _ => raised.push((place as u32, 1)),
            }
            self.waiting.push_back(raised);
        }
        self.is_cut |= open.next().is_some();
        Some(case.and_then(|case| self.space.repaired(case, false, &mut self.rng)))
    }
}
