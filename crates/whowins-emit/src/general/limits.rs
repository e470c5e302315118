//! What the limits, the format and the promises say about each thing that is read, and about the number of cases.

use std::collections::BTreeSet;

use whowins_analysis::{Bound, End, Extent, Facts, Interval, Length};
use whowins_contest::domain::USUAL_CASES;
use whowins_rules::format::{self, Allowed, Cases, FurtherLimit, Measure, Repeat};
use whowins_rules::{BinOp, Clause, CmpOp, Cond, Data, Datum, Fold, Function, Int, Node, Num, Pattern, Rewrite, Type};

use super::givens::Givens;
use crate::terms::{arguments_of, length};

/// Where no limit says otherwise, no count or length is greater, and the rows of a list hold about as much together.
const USUAL_LENGTH: u64 = 200_000;
/// No contest's input has more numbers and characters.
const LONGEST_INPUT: f64 = 2e6;

/// Of a type, with nothing else known.
pub(super) fn any_value(kind: &Type) -> Extent {
    let any_length = || Length::from(Interval::NATURALS);
    match kind {
        Type::Truth => Extent::Truth,
        Type::Text => Extent::Text(any_length(), Interval::NATURALS),
        Type::Letters => Extent::list(any_length(), Extent::Text(Length::of(1), Interval::NATURALS)),
        Type::Tuple(members) => Extent::Tuple(members.iter().map(any_value).collect()),
        Type::Set | Type::List(_) | Type::Bag(_) => {
            Extent::list(any_length(), any_value(&kind.member().unwrap_or(Type::Number)))
        }
        _ => Extent::number(Interval::ALL),
    }
}

pub(super) fn add_characters(value: &Datum, all: &mut BTreeSet<char>) {
    all.extend(value.as_text().into_iter().flat_map(|text| text.iter()));
    value.as_list().into_iter().flat_map(|members| members.iter()).for_each(|member| add_characters(member, all));
}

fn parts_of(extent: &mut Extent) -> Vec<&mut Extent> {
    match extent {
        Extent::Tuple(members) => members.iter_mut().collect(),
        Extent::List(_, member) => vec![member],
        _ => Vec::new(),
    }
}

fn narrow(bound: &mut Bound, by: &Bound) {
    bound.range = bound.range.meet(&by.range);
    bound.floor = bound.floor.take().or(by.floor.clone());
    bound.cap = bound.cap.take().or(by.cap.clone());
}

fn narrow_numbers(extent: &mut Extent, by: &Bound) {
    if let Extent::Number(bound) = extent {
        narrow(bound, by);
    }
    parts_of(extent).into_iter().for_each(|part| narrow_numbers(part, by));
}

fn narrow_codes(extent: &mut Extent, by: &Interval) {
    if let Extent::Text(_, codes) = extent {
        *codes = codes.meet(by);
    }
    parts_of(extent).into_iter().for_each(|part| narrow_codes(part, by));
}

/// The lengths `depth` lists deep.
fn narrow_length(extent: &mut Extent, depth: usize, by: &Bound) {
    match (extent, depth) {
        (Extent::Text(length, _) | Extent::List(length, _), 0) => {
            narrow(&mut length.bound, by);
            length.mean = length.mean.min(length.most());
        }
        (Extent::List(_, member), _) => narrow_length(member, depth - 1, by),
        _ => {}
    }
}

fn between(facts: &Facts, low: &Num, high: &Num) -> Bound {
    let unless_known =
        |end: &Num| Some(end.clone()).filter(|end| end.constant().is_none() && !Node::Num(end).uses_outer_loops());
    let range = Interval::new(facts.range(low).low, facts.range(high).high);
    Bound { range, floor: unless_known(low), cap: unless_known(high) }
}

/// Narrows `extent`, which is that of `subject`, by what `promise` says about it.
fn keep_promise(facts: &Facts, subject: &Data, extent: &mut Extent, promise: &Cond) {
    let is_number = matches!(extent, Extent::Number(_));
    let measure = if is_number { subject.clone().into_num() } else { length(subject) };
    let mut bound = Bound::from(Interval::ALL);
    match promise {
        Cond::And(all) => all.iter().for_each(|one| keep_promise(facts, subject, extent, one)),
        Cond::Of(test) if arguments_of(test, Function::Distinct).is_some_and(|of| of[0] == *subject) => {
            bound = Length::up_to(extent.member().range().size()).bound;
        }
        Cond::Of(test)
            if let Some([edges, count]) = arguments_of(test, Function::Tree)
                && edges == subject =>
        {
            let vertices = between(facts, &1.into(), &count.clone().into_num());
            parts_of(extent).into_iter().flat_map(parts_of).take(2).for_each(|end| {
                if matches!(facts.extent(subject).member(), Extent::Tuple(_)) {
                    narrow_numbers(end, &vertices);
                }
            });
        }
        Cond::Of(test) => {
            if let (Data::Fold(Fold::All, each, clauses, _), Extent::List(_, member)) = (&**test, &mut *extent)
                && let [Clause::Each(Pattern::Slot(slot), walked)] = &clauses[..]
                && walked == subject
            {
                let local =
                    if let Extent::Number(_) = **member { Num::Local(*slot).into() } else { Data::Local(*slot) };
                keep_promise(&facts.after(clauses), &local, member, &(**each).clone().into_cond());
            }
        }
        Cond::Compare(CmpOp::Eq, own, other) | Cond::Compare(CmpOp::Eq, other, own)
            if *own == measure && !is_number =>
        {
            bound = between(facts, other, other);
        }
        _ => bound = facts.given(promise, true).range(&measure).into(),
    }
    if is_number { narrow_numbers(extent, &bound) } else { narrow_length(extent, 0, &bound) }
}

impl Givens {
    fn number(&self, num: &Num) -> Num {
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

    fn total(&self, limit: &FurtherLimit) -> f64 {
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
        match extent {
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
            self.unlimited = Some(self.game.params[param].name.clone());
        }
    }

    fn count_of(&self, cases: &Cases) -> Option<Num> {
        if let Repeat::Counted(amount) = &cases.repeat { Some(self.number(&amount.value)) } else { None }
    }

    fn counts_cases(&self, param: usize) -> bool {
        self.own().format.levels().any(|cases| self.count_of(cases) == Some(Num::Param(param)))
    }

    /// The most cases of one line; `None` where no limit says.
    fn most_cases(&self, cases: &Cases) -> Option<f64> {
        let most = match &cases.repeat {
            Repeat::Each(_, set) => self.facts.rounds(&self.over_case(Node::Set(set)).into_set(), &End::Above),
            _ => self.facts.range(&self.count_of(cases)?).high.to_f64(),
        };
        (most < f64::from(u32::MAX)).then_some(most.max(1.0))
    }

    /// How many of the largest cases an input may hold.
    fn count_cases(&mut self, sharers: f64) {
        let game = self.instance.game().clone();
        for (level, cases) in game.format.levels().enumerate() {
            let most = self.most_cases(cases);
            self.has_any_cases |= level == 0 && most.is_none();
            let own = self.read_params().into_iter().filter(|&param| self.stages[param] == level + 1);
            let mut in_all = LONGEST_INPUT / own.map(|param| self.extent(param).size()).sum::<f64>();
            for limit in game.format.further_limits.iter().filter(|limit| limit.is_total) {
                let param = self.param_of(limit.slot);
                let largest = match limit.measure {
                    Measure::Length(0) if !self.columns().contains(&param) => self.extent(param).length().most(),
                    Measure::Length(_) => self.extent(param).size(),
                    Measure::Contents => self.extent(param).numbers().high.to_f64(),
                };
                if self.stages[param] == level + 1 {
                    in_all = in_all.min((self.total(limit) / largest).max(sharers));
                }
            }
            let outside = if level == 0 { 1.0 } else { self.cases[0] };
            self.cases[level] = most.unwrap_or(USUAL_CASES as f64).min((in_all / outside).max(1.0));
        }
    }

    /// The same where the totals are shared by as many cases as there may be; `None` where there is no total.
    pub(super) fn crowded(&self) -> Option<Givens> {
        let format = &self.own().format;
        let deepest = format
            .further_limits
            .iter()
            .filter(|limit| limit.is_total)
            .map(|limit| self.stages[self.param_of(limit.slot)])
            .max()?;
        let counts = format.levels().take(deepest).map(|cases| self.most_cases(cases).unwrap_or(USUAL_CASES as f64));
        let mut crowded = self.clone();
        crowded.learn_limits(counts.product());
        Some(crowded).filter(|crowded| !crowded.facts.is_impossible())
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
