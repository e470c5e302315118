//! What the limits, the format and the promises say about each thing that is read.

use std::collections::BTreeSet;

use whowins_analysis::{Bound, End, Extent, Facts, Interval, Length};
use whowins_rules::format::{self, Allowed, FurtherLimit, Measure, Repeat};
use whowins_rules::{BinOp, Cond, Data, Function, Int, Node, Num, Rewrite, Type};

use super::givens::Givens;
use super::narrowing::{
    add_characters, any_value, between, keep_promise, narrow_codes, narrow_length, narrow_numbers, parts_of,
};
use crate::terms::arguments_of;

/// Where no limit says otherwise, no count or length is greater, and the rows of a list hold about as much together.
const USUAL_LENGTH: u64 = 200_000;

impl Givens {
    pub(super) fn number(&self, num: &Num) -> Num {
        self.over_case(Node::Num(num)).into_num()
    }

    fn allowed(&self, low: &Num, high: &Num) -> Bound {
        between(&self.facts, &self.number(low), &self.number(high))
    }

    /// Starts the facts afresh, for inputs whose totals are shared by that many cases.
    pub(super) fn learn_limits(&mut self, sharers: f64) {
        self.facts = Facts::new(self.kinds.len(), &self.budget);
        let format = &self.instance.game().clone().format;
        let promises = format.assumptions.iter().map(|line| self.over_case(Node::Cond(&line.condition)).into_cond());
        let promises = Cond::all(promises.filter(|promise| !Node::Cond(promise).uses_outer_loops()));
        let promises = if let Cond::And(all) = promises { all } else { vec![promises] };
        // A limit may use a name whose own comes later, so the first round takes nothing for granted.
        for is_last in [false, false, true] {
            for param in self.read_params() {
                let (leaf, mut extent) = (self.leaf(param), self.stated(param, sharers));
                promises.iter().for_each(|promise| keep_promise(&self.facts, &leaf, &mut extent, promise));
                if is_last {
                    self.take_for_granted(param, &mut extent, 1.0);
                }
                self.facts.learn(&Data::Param(param), extent);
            }
        }
        for promise in &promises {
            match promise {
                Cond::Of(test) => {
                    self.distinct.extend(arguments_of(test, Function::Distinct).into_iter().flatten().cloned())
                }
                _ if Node::Cond(promise).walk().all(|part| part.own_clauses().is_empty()) => {
                    self.facts.assume(promise, true)
                }
                _ => {}
            }
        }
        self.read_params().into_iter().for_each(|param| self.share_out_area(param));
        self.facts.confine(&Num::Param(self.case_number()), &Interval::new(1, u32::MAX));
        self.count_cases(sharers);
    }

    /// Under a promise such as `h * w <= 10**6`, a grid with many rows has short ones.
    fn share_out_area(&mut self, param: usize) {
        let Extent::List(rows, row) = self.extent(param) else { return };
        let Some((height, width)) = rows.bound.cap.clone().zip(row.length().bound.cap) else { return };
        let width = row.length().averaging(self.greatest_product(&height, &width) / rows.mean);
        self.facts.learn(&Data::Param(param), Extent::list(rows, row.with_length(width)));
    }

    pub(super) fn greatest_product(&self, a: &Num, b: &Num) -> f64 {
        // A promise speaks of the counts that are read, not of the lengths that they give.
        let counted = |size: &Num| {
            let count = |node: Node<'_>| match node {
                Node::Data(data) => {
                    self.facts.extent(&arguments_of(data, Function::Len)?[0]).length().bound.cap.map(Data::from)
                }
                _ => None,
            };
            Rewrite(&mut { count }).num(size)
        };
        let most = |a: &Num, b: &Num| self.facts.range(&counted(a).op(BinOp::Mul, counted(b))).high.to_f64();
        most(a, b).min(most(b, a))
    }

    /// By the format and the limits.
    fn stated(&self, param: usize, sharers: f64) -> Extent {
        let format = &self.own().format;
        let mut extent = any_value(&self.kinds[param]);
        let is_parted = self.columns().contains(&param);
        for field in format.fields().filter(|field| field.slots().any(|slot| self.param_of(slot) == param)) {
            let mut kind = Some(self.kinds[param].clone());
            for (depth, own) in field.lengths.iter().enumerate() {
                if let format::Length::Given(amount) = own {
                    let mut count = self.allowed(&amount.value, &amount.value);
                    // A set keeps no member twice.
                    if matches!(kind, Some(Type::Set | Type::Letters)) {
                        count = Bound {
                            range: Interval::new(count.range.low.min(1.into()), count.range.high),
                            floor: None,
                            ..count
                        };
                    }
                    narrow_length(&mut extent, depth, &count);
                }
                kind = kind.and_then(|kind| kind.member());
            }
        }
        for cases in format.levels() {
            if let Repeat::Each(input, set) = &cases.repeat
                && self.param_of(format::Slot::Input(*input)) == param
            {
                narrow_numbers(&mut extent, &self.facts.members(&self.over_case(Node::Set(set)).into_set()).into());
            }
        }
        for limit in format.limits.iter().filter(|limit| self.param_of(limit.slot) == param) {
            narrow_numbers(&mut extent, &self.allowed(&limit.low, &limit.high));
        }
        let further = || format.further_limits.iter().filter(|limit| self.param_of(limit.slot) == param);
        for limit in further().filter(|limit| !limit.is_total) {
            match (limit.measure, &limit.allowed) {
                (Measure::Length(depth), Allowed::Numbers(low, high)) => {
                    narrow_length(&mut extent, depth + usize::from(is_parted), &self.allowed(low, high));
                }
                (_, allowed) => self.narrow_contents(&mut extent, allowed),
            }
        }
        for limit in further().filter(|limit| limit.is_total) {
            let share = |least: &End| Length::up_to((self.total(limit) / sharers).max(least.to_f64()).max(1.0)).bound;
            match limit.measure {
                Measure::Length(depth) => {
                    let depth = depth + usize::from(is_parted);
                    let least = (0..depth).fold(extent.clone(), |whole, _| whole.member()).length().bound.range.low;
                    narrow_length(&mut extent, depth, &share(&least));
                }
                Measure::Contents if extent.numbers().at_least(0) => {
                    let share = share(&extent.numbers().low);
                    narrow_numbers(&mut extent, &share);
                }
                Measure::Contents => {}
            }
        }
        let choices = match self.kinds[param] {
            Type::Set => extent.numbers().size(),
            Type::Letters => extent.member().codes().size(),
            _ => f64::INFINITY,
        };
        narrow_length(&mut extent, 0, &Length::up_to(choices).bound);
        extent
    }

    fn narrow_contents(&self, extent: &mut Extent, allowed: &Allowed) {
        match (allowed, extent) {
            (Allowed::Numbers(low, high), extent) => narrow_numbers(extent, &self.allowed(low, high)),
            (Allowed::Characters(letters), extent) => {
                narrow_codes(extent, &self.facts.extent(&self.over_case(Node::Data(letters))).member().codes());
            }
            (Allowed::Columns(columns), Extent::Tuple(members)) => {
                members.iter_mut().zip(columns).for_each(|(member, own)| self.narrow_contents(member, own));
            }
            (_, Extent::List(_, member)) => self.narrow_contents(member, allowed),
            _ => {}
        }
    }

    /// All the characters in a param, where a limit lists them.
    pub(super) fn characters_of(&self, param: usize) -> Option<BTreeSet<char>> {
        let mut own = self.own().format.further_limits.iter().filter(|limit| self.param_of(limit.slot) == param);
        let listed = own.find_map(|limit| match &limit.allowed {
            Allowed::Characters(letters) => self.over_case(Node::Data(letters)).constant(),
            _ => None,
        });
        let mut all = BTreeSet::new();
        add_characters(&listed?, &mut all);
        Some(all)
    }

    pub(super) fn total(&self, limit: &FurtherLimit) -> f64 {
        let Allowed::Numbers(low, high) = &limit.allowed else { return f64::INFINITY };
        self.allowed(low, high).range.high.to_f64()
    }

    /// Gives an end to all in `extent` that has none. One value holds about `copies` like it.
    fn take_for_granted(&mut self, param: usize, extent: &mut Extent, copies: f64) {
        let usual = Int::from(USUAL_LENGTH).min(self.to.clone());
        let mut is_unlimited = false;
        let mut inner_copies = copies;
        if let Extent::Text(length, _) | Extent::List(length, _) = extent {
            if length.bound.range.high == End::Above {
                length.bound.range.high = End::At(usual.clone()).max(length.bound.range.low.clone());
                length.mean = (length.most() / copies).max(1.0);
                is_unlimited = true;
            }
            inner_copies *= length.mean;
        }
        match &mut *extent {
            Extent::Text(_, codes) if codes.high == End::Above => {
                *codes = Interval::new(u32::from(b'!'), u32::from(b'~'))
            }
            Extent::Number(Bound { range, .. }) => {
                let format = &self.own().format;
                let amounts = format.fields().flat_map(|field| &field.lengths).filter_map(|length| match length {
                    format::Length::Given(amount) => Some(self.number(&amount.value)),
                    format::Length::Leading => None,
                });
                let counts = amounts.chain(format.levels().filter_map(|cases| self.count_of(cases)));
                let is_count = Vec::from_iter(counts).iter().any(|count| Node::Num(count).mentions(&Num::Param(param)));
                let (least, greatest) = if is_count { (Int::ZERO, usual) } else { (-&self.to, self.to.clone()) };
                is_unlimited = range.high == End::Above && !self.counts_cases(param);
                if range.high == End::Above {
                    range.high = End::At(if is_unlimited { greatest } else { u32::MAX.into() }).max(range.low.clone());
                }
                if range.low == End::Below {
                    range.low = End::At(least).min(range.high.clone());
                }
            }
            other => parts_of(other).into_iter().for_each(|part| self.take_for_granted(param, part, inner_copies)),
        }
        if is_unlimited && self.unlimited.is_none() {
            let name = &self.game.params[param].name;
            self.unlimited = Some(match extent {
                Extent::Number(_) => name.clone(),
                _ if copies > 1.0 => format!("len(each {name})"),
                _ => format!("len({name})"),
            });
        }
    }

    /// With what is known only while there is a case: that an input lies in the set which its `cases` line walks.
    pub(super) fn facts_in_a_case(&self) -> Facts {
        let mut facts = self.facts.drawing_on(&self.budget);
        for cases in self.own().format.levels() {
            if let Repeat::Each(input, set) = &cases.repeat {
                facts.include(
                    &Num::Param(self.param_of(format::Slot::Input(*input))),
                    &self.over_case(Node::Set(set)).into_set(),
                );
            }
        }
        facts
    }
}
