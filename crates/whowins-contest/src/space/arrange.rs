//! The shapes that problems promise of a list. Each changes little of one that nearly has it.

use fastrand::Rng;
use rustc_hash::FxHashSet;
use whowins_rules::{Datum, Int};

use super::mould::ListMould;
use super::{Mould, graphs, numbers, value};

/// Rewrites the members of a list; nothing where it does not apply.
pub(super) type Arrangement = Box<dyn Fn(&mut [Datum], &ListMould, &mut Rng) -> Option<()>>;
type Plain = fn(&mut [Datum], &ListMould, &mut Rng) -> Option<()>;

/// The weaker come first, so that a list is given no more order than was promised.
const OF_ANY_LIST: [Plain; 16] = [
    part_neighbours,
    |members, mould, _| with_parity(members, mould, false),
    |members, mould, _| with_parity(members, mould, true),
    distinct,
    |members, _, _| sorted(members, false),
    |members, _, _| sorted(members, true),
    |members, mould, _| rising(members, mould),
    |members, mould, _| rising(members, mould).map(|()| members.reverse()),
    |members, mould, _| permutation(members, mould.member(0).ends()?.0),
    |members, _, _| permutation(members, Int::ONE),
    palindrome,
    parents,
    brackets,
    |members, _, _| peaked(members),
    with_rows_alike,
    |members, mould, _| rising(members, mould).and_then(|()| peaked(members)),
];

/// All that may apply to a list of that mould.
pub(super) fn arrangements(mould: &ListMould) -> Vec<Arrangement> {
    let mut all: Vec<Arrangement> = Vec::new();
    let has_rows = mould.member(0).ends().is_none();
    if has_rows {
        all.extend(graphs::OF_ROWS.map(|arrange| Box::new(arrange) as Arrangement));
    }
    all.extend(OF_ANY_LIST.map(|arrange| Box::new(arrange) as Arrangement));
    if mould.member(0).as_list().is_some() {
        let in_rows = |arrange: Plain| {
            move |rows: &mut [Datum], mould: &ListMould, rng: &mut Rng| each_row(rows, mould, arrange, rng)
        };
        all.extend(OF_ANY_LIST.map(|arrange| Box::new(in_rows(arrange)) as Arrangement));
        all.extend(graphs::OF_NEIGHBOURS.map(|arrange| Box::new(arrange) as Arrangement));
    }
    all
}

fn each_row(rows: &mut [Datum], mould: &ListMould, arrange: Plain, rng: &mut Rng) -> Option<()> {
    for (place, row) in rows.iter_mut().enumerate() {
        let mut members = value::members(row);
        arrange(&mut members, mould.member(place).as_list()?, rng)?;
        *row = value::rejoined(row, members);
    }
    Some(())
}

/// Another value than `old`, and near it at first.
fn another(old: &Datum, mould: &Mould, attempt: u32, rng: &mut Rng) -> Option<Datum> {
    let Some((low, high)) = mould.ends() else {
        let mut members = value::members(old);
        let place = rng.choice(0..members.len())?;
        let own = if let Mould::Tuple(columns) = mould { &columns[place] } else { mould.as_list()?.member(place) };
        members[place] = another(&members[place], own, attempt, rng)?;
        return Some(value::rejoined(old, members));
    };
    let (place, reach) = (mould.place(old), Int::ONE.shifted_left(attempt.into()));
    Some(mould.at(numbers::between(rng, &low.max(&place - &reach), &high.min(&place + &reach))))
}

fn part_neighbours(members: &mut [Datum], mould: &ListMould, rng: &mut Rng) -> Option<()> {
    for place in 1..members.len() {
        let mut attempts = 0..64;
        while members[place] == members[place - 1] {
            members[place] = another(&members[place], mould.member(place), attempts.next()? / 4, rng)?;
        }
    }
    Some(())
}

fn with_parity(members: &mut [Datum], mould: &ListMould, is_odd: bool) -> Option<()> {
    for (place, member) in members.iter_mut().enumerate() {
        let (Mould::Number(_, high), Datum::Number(number)) = (mould.member(place), member) else { return None };
        if number.is_odd() != is_odd {
            *number = &*number + if *number < *high { 1 } else { -1 };
        }
    }
    Some(())
}

fn sorted(members: &mut [Datum], is_falling: bool) -> Option<()> {
    members.sort();
    if is_falling {
        members.reverse();
    }
    Some(())
}

fn rising(members: &mut [Datum], mould: &ListMould) -> Option<()> {
    members.sort();
    mould.member(0).spread(members)
}

/// Gives the members these `values`, which rise, and keeps their order.
fn by_rank(members: &mut [Datum], values: impl IntoIterator<Item = Datum>) {
    let mut order: Vec<usize> = (0..members.len()).collect();
    order.sort_by(|&a, &b| members[a].cmp(&members[b]));
    order.into_iter().zip(values).for_each(|(place, value)| members[place] = value);
}

fn distinct(members: &mut [Datum], mould: &ListMould, rng: &mut Rng) -> Option<()> {
    if mould.member(0).ends().is_some() {
        let mut values = members.to_vec();
        return rising(&mut values, mould).map(|()| by_rank(members, values));
    }
    let mut seen = FxHashSet::default();
    for (place, member) in members.iter_mut().enumerate() {
        let mut attempts = 0..64;
        while !seen.insert(member.clone()) {
            *member = another(member, mould.member(place), attempts.next()?, rng)?;
        }
    }
    Some(())
}

fn permutation(members: &mut [Datum], least: Int) -> Option<()> {
    members.first().map_or(Some(&least), Datum::as_number)?;
    by_rank(members, (0..).map(|rank| (&least + rank).into()));
    Some(())
}

fn palindrome(members: &mut [Datum], _: &ListMould, _: &mut Rng) -> Option<()> {
    let length = members.len();
    (0..length / 2).for_each(|place| members[length - 1 - place] = members[place].clone());
    Some(())
}

/// Each member names an earlier vertex, as in a list of parents.
fn parents(members: &mut [Datum], mould: &ListMould, _: &mut Rng) -> Option<()> {
    let Mould::Number(low, _) = mould.member(0) else { return None };
    for (place, member) in members.iter_mut().enumerate() {
        let own = member.as_number()? - low;
        let is_near = own <= Int::from(place + 3);
        let parent = if is_near { own.min(place.into()) } else { own.div_mod(&Int::from(place + 1))?.1 };
        *member = (low + &parent).into();
    }
    Some(())
}

/// The first two letters open and close, and are balanced.
fn brackets(members: &mut [Datum], mould: &ListMould, _: &mut Rng) -> Option<()> {
    let Mould::Letter(letters) = mould.member(0) else { return None };
    let [open, close] = [*letters.first()?, *letters.get(1)?].map(value::code);
    let (length, mut depth) = (members.len(), 0);
    for (place, member) in members.iter_mut().enumerate() {
        let opens = depth == 0 || (*member == open && depth < length - place);
        (*member, depth) = if opens { (open.clone(), depth + 1) } else { (close.clone(), depth - 1) };
    }
    Some(())
}

/// Up to the greatest member, and then down.
fn peaked(members: &mut [Datum]) -> Option<()> {
    let peak = (0..members.len()).max_by_key(|&place| &members[place])?;
    let (up, down) = members.split_at_mut(peak);
    sorted(up, false).and(sorted(down, true))
}

/// Every row is as long as the first.
fn with_rows_alike(rows: &mut [Datum], mould: &ListMould, _: &mut Rng) -> Option<()> {
    let length = value::length(rows.first()?)?;
    let alike = ListMould { least: length, most: length, ..mould.member(0).as_list()?.clone() };
    let alike = Mould::List(Box::new(alike));
    rows.iter_mut().try_for_each(|row| alike.conformed(row).map(|same| *row = same))
}
