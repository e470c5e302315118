//! Narrows the extent of a value that is read, by one limit or one promise.

use std::collections::BTreeSet;

use whowins_analysis::{Bound, Extent, Facts, Interval, Length};
use whowins_rules::{Clause, CmpOp, Cond, Data, Datum, Fold, Function, Node, Num, Pattern, Type};

use crate::terms::{arguments_of, length};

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

pub(super) fn parts_of(extent: &mut Extent) -> Vec<&mut Extent> {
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

pub(super) fn narrow_numbers(extent: &mut Extent, by: &Bound) {
    if let Extent::Number(bound) = extent {
        narrow(bound, by);
    }
    parts_of(extent).into_iter().for_each(|part| narrow_numbers(part, by));
}

pub(super) fn narrow_codes(extent: &mut Extent, by: &Interval) {
    if let Extent::Text(_, codes) = extent {
        *codes = codes.meet(by);
    }
    parts_of(extent).into_iter().for_each(|part| narrow_codes(part, by));
}

/// The lengths `depth` lists deep.
pub(super) fn narrow_length(extent: &mut Extent, depth: usize, by: &Bound) {
    match (extent, depth) {
        (Extent::Text(length, _) | Extent::List(length, _), 0) => {
            narrow(&mut length.bound, by);
            length.mean = length.mean.min(length.most());
        }
        (Extent::List(_, member), _) => narrow_length(member, depth - 1, by),
        _ => {}
    }
}

pub(super) fn between(facts: &Facts, low: &Num, high: &Num) -> Bound {
    let unless_known =
        |end: &Num| Some(end.clone()).filter(|end| end.constant().is_none() && !Node::Num(end).uses_outer_loops());
    let range = Interval::new(facts.range(low).low, facts.range(high).high);
    Bound { range, floor: unless_known(low), cap: unless_known(high) }
}

/// Narrows `extent`, which is that of `subject`, by what `promise` says about it.
pub(super) fn keep_promise(facts: &Facts, subject: &Data, extent: &mut Extent, promise: &Cond) {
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
