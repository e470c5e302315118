//! The terms and views that the inputs are, before any step of the grammar.

use whowins_rules::{Datum, ParamValue, Type};

use super::column::{Column, Cost, Kind, Lineage};
use super::names::{INDEX, LETTER, MEMBER, ROW};
use super::op::{Op, UNDEFINED};
use super::phrase::{Level, Phrase};
use super::view::{Lists, Stage, View, Walk};
use crate::{Sample, Subject, input_kinds};

/// How two lists of one length are made one, member by member, and whether the operands are swapped.
const PAIRINGS: [(Op, bool, Cost); 9] = [
    (Op::Add, false, 1),
    (Op::Sub, false, 1),
    (Op::Sub, true, 1),
    (Op::Distance, false, 1),
    (Op::Min, false, 2),
    (Op::Max, false, 2),
    (Op::Xor, false, 2),
    (Op::Mul, false, 3),
    (Op::Eq, false, 2),
];
/// Only so many of the first lists are paired.
const MOST_PAIRED: usize = 4;

/// The free params, and then the inputs that are numbers.
pub(super) fn numbers(subject: &Subject, rows: &[&Sample]) -> Vec<Column> {
    let game = subject.instance.game();
    let column = |name: &String, value: &dyn Fn(&Sample) -> i64| {
        Column::new(Phrase::tight(name), Kind::Number, 1, rows.iter().map(|sample| value(sample)).collect())
    };
    let param = |index: usize| {
        column(&game.params[index].name, &|sample| match &sample.instance.params()[index] {
            ParamValue::Number(value) => value.to_i64().unwrap_or(UNDEFINED),
            _ => UNDEFINED,
        })
    };
    let inputs = (0..game.inputs.len()).filter(|&input| game.input_types[input] == Type::Number);
    let inputs = inputs.map(|input| column(&game.inputs[input], &|sample| code(&sample.inputs[input])));
    subject.free_params.iter().copied().map(param).chain(inputs).collect()
}

/// A number, or the code of a text of one character.
fn code(value: &Datum) -> i64 {
    match value {
        Datum::Number(number) => number.to_i64().unwrap_or(UNDEFINED),
        Datum::Text(text) if text.len() == 1 => text[0] as i64,
        _ => UNDEFINED,
    }
}

fn parts(value: &Datum) -> &[Datum] {
    match value {
        Datum::List(members) | Datum::Tuple(members) => members,
        _ => &[],
    }
}

fn codes(value: &Datum) -> Vec<i64> {
    match value {
        Datum::Text(text) => text.iter().map(|&letter| letter as i64).collect(),
        _ => parts(value).iter().map(code).collect(),
    }
}

/// The kind of the members of a list of numbers or of a text.
fn flat_kind(kind: &Type) -> Option<Kind> {
    match kind {
        Type::Text => Some(Kind::Letter),
        Type::List(member) if **member == Type::Number => Some(Kind::Number),
        _ => None,
    }
}

/// The inputs that are lists, the lists within them, and those lists taken in pairs.
pub(super) fn views(subject: &Subject, rows: &[&Sample]) -> Vec<View> {
    let game = subject.instance.game();
    let mut views = Vec::new();
    for (input, name) in game.inputs.iter().enumerate() {
        let values: Vec<&Datum> = rows.iter().map(|sample| &sample.inputs[input]).collect();
        match game.input_types[input].settled() {
            Type::List(member) if *member != Type::Number => match *member {
                Type::Tuple(kinds) => views.extend(tuple_columns(name, &kinds, &values)),
                inner => views.extend(flat_kind(&inner).map_or(Vec::new(), |kind| of_rows(name, kind, &values))),
            },
            other => views.extend(flat_kind(&other).map(|kind| {
                let lists = Lists::of(&values, |value, out| out.extend(codes(value)));
                let is_sorted = matches!(input_kinds(game)[input], Type::Bag(_));
                View { is_sorted, ..View::plain(Phrase::tight(name), kind, lists) }
            })),
        }
    }
    views.retain(View::is_defined);
    let paired = &views[..views.len().min(MOST_PAIRED)];
    let pairs = paired.iter().enumerate().flat_map(|(index, b)| paired[..index].iter().map(move |a| (a, b)));
    let pairs: Vec<View> = pairs.filter(|(a, b)| a.kind == b.kind).flat_map(|(a, b)| together(a, b)).collect();
    for (index, view) in views.iter_mut().enumerate() {
        view.lineage = Lineage::default().then_one_of("input", index);
    }
    views.extend(pairs.into_iter().enumerate().map(|(index, view)| View { lineage: view.lineage.then(index), ..view }));
    views
}

fn tuple_columns(name: &str, kinds: &[Type], values: &[&Datum]) -> Vec<View> {
    let column = |(place, kind): (usize, &Type)| {
        let kind = if *kind == Type::Text { Kind::Letter } else { Kind::Number };
        let lists = Lists::of(values, |value, out| out.extend(parts(value).iter().map(|row| code(&parts(row)[place]))));
        let walk = Walk::new(Phrase::tight(format!("{ROW}[{place}]")), format!("for {ROW} in {name}"));
        let item = Phrase::tight(format!("{name}[{INDEX}][{place}]"));
        let by_index = Some(Walk::new(item, format!("for {INDEX} in indices({name})")));
        View { by_index, ..View::walked(walk, kind, lists) }
    };
    kinds.iter().enumerate().map(column).collect()
}

/// For a list of lists or of texts: all their members, and one number or letter for each.
fn of_rows(name: &str, kind: Kind, values: &[&Datum]) -> Vec<View> {
    let member = if kind == Kind::Letter { LETTER } else { MEMBER };
    let all = Lists::of(values, |value, out| out.extend(parts(value).iter().flat_map(codes)));
    let walk = Walk::new(Phrase::tight(member), format!("for {ROW} in {name} for {member} in {ROW}"));
    let mut views = vec![View::walked(walk, kind, all)];
    for parity in 0..2 {
        // The squares of one colour on a chessboard, counted from the first corner and from the last.
        for from_end in [false, true] {
            let lists = Lists::of(values, |value, out| {
                for (place, row) in parts(value).iter().map(codes).enumerate() {
                    let shift = if from_end { parts(value).len() + row.len() } else { 0 };
                    out.extend(row.iter().skip((place + shift + parity) % 2).step_by(2));
                }
            });
            let place = format!("{ROW} + {INDEX}");
            let place = if from_end { format!("len({name}) + len({name}[{ROW}]) + {place}") } else { place };
            let clauses = format!(
                "for {ROW} in indices({name}) for {INDEX} in indices({name}[{ROW}]) if ({place}) % 2 == {parity}"
            );
            let walk = Walk::new(Phrase::tight(format!("{name}[{ROW}][{INDEX}]")), clauses);
            views.push(View { cost: 2, stage: Stage::Cut, ..View::walked(walk, kind, lists) });
        }
    }
    let mut add = |item: String, kind, fold: &dyn Fn(&[i64]) -> Option<i64>| {
        let of_row = |row| fold(&codes(row)).unwrap_or(UNDEFINED);
        let lists = Lists::of(values, |value, out| out.extend(parts(value).iter().map(of_row)));
        let walk = Walk::new(Phrase::tight(item), format!("for {ROW} in {name}"));
        views.push(View { cost: 1, ..View::walked(walk, kind, lists) });
    };
    add(format!("len({ROW})"), Kind::Number, &|row| Some(row.len() as i64));
    add(format!("{ROW}[0]"), kind, &|row| row.first().copied());
    add(format!("{ROW}[-1]"), kind, &|row| row.last().copied());
    if kind == Kind::Number {
        add(format!("sum({ROW})"), kind, &|row| Some(row.iter().sum()));
        add(format!("nimsum({ROW})"), kind, &|row| Some(row.iter().fold(0, |all, member| all ^ member)));
        let half = |row: &[i64]| row.len() / 2;
        add(format!("sum({ROW}[:len({ROW}) / 2])"), kind, &|row| Some(row[..half(row)].iter().sum()));
        add(format!("sum({ROW}[(len({ROW}) + 1) / 2:])"), kind, &|row| Some(row[row.len() - half(row)..].iter().sum()));
        let middle = |row: &[i64]| Some(if row.len() % 2 == 1 { row[half(row)] } else { 0 });
        add(format!("sum({ROW}[len({ROW}) / 2:(len({ROW}) + 1) / 2])"), kind, &middle);
        add(format!("min({ROW})"), kind, &|row| row.iter().min().copied());
        add(format!("max({ROW})"), kind, &|row| row.iter().max().copied());
    }
    views
}

/// Two lists end to end and, if they are always of one length, member by member.
fn together(a: &View, b: &View) -> Vec<View> {
    let both = Lists::of(a.lists.rows().zip(b.lists.rows()), |(a, b), out| out.extend(a.iter().chain(b)));
    let joined = Phrase::new(format!("{} + {}", a.list(), b.list()), Level::Sum);
    let mut views = vec![View { cost: a.cost + b.cost + 2, ..View::plain(joined, a.kind, both) }];
    if a.lists.ends != b.lists.ends {
        return views;
    }
    for (op, is_swapped, cost) in PAIRINGS.into_iter().filter(|(op, ..)| a.kind == Kind::Number || *op == Op::Eq) {
        let (a, b) = if is_swapped { (b, a) } else { (a, b) };
        let members = a.lists.members.iter().zip(&b.lists.members).map(|(&a, &b)| op.apply(a, b)).collect();
        let lists = Lists { members, ends: a.lists.ends.clone() };
        let kind = if op.is_comparison() { Kind::Truth } else { Kind::Number };
        let paired = |a: &Walk, b: &Walk| a.giving(op.phrase(&a.item, &b.item));
        let by_index = paired(&a.walk_by_index(), &b.walk_by_index());
        let walk = if a.walk.clauses == b.walk.clauses { paired(&a.walk, &b.walk) } else { by_index.clone() };
        views.push(View { cost: a.cost + b.cost + cost, by_index: Some(by_index), ..View::walked(walk, kind, lists) });
    }
    views
}
