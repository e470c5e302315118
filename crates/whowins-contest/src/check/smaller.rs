//! The cases that are a little or much smaller than another.

use whowins_rules::{Datum, Int};

use crate::space::{Case, Mould, Role, Space, value};

/// How many ways there are: shorter lists, all numbers lower, and one number lower.
pub(super) const WAYS: usize = 3;
/// Into how many stretches a list is cut at most, and how many of its members are changed one by one.
const STRETCHES: usize = 16;
const ITEMS: usize = 24;
/// In a case with more members than this, no single one is changed.
const LONG: usize = 1000;

type Cases<'a> = Box<dyn Iterator<Item = Case> + 'a>;

/// Stretches of a list of that length, the longest first. Two neighbours may go only together, so some overlap.
fn stretches(length: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    let sizes = std::iter::successors(Some(length.div_ceil(2)), |&size| (size > 1).then(|| size.div_ceil(2)));
    sizes.filter(|&size| size > 0).flat_map(move |size| {
        let is_fine = length > STRETCHES * size && length > 4 * STRETCHES;
        let step = if is_fine {
            length - size
        } else if size == 2 {
            1
        } else {
            size
        };
        (0..length).step_by(step).map(move |start| start..length.min(start + size))
    })
}

fn without(list: &Datum, stretch: std::ops::Range<usize>) -> Datum {
    let mut members = value::members(list);
    members.drain(stretch.start.min(members.len())..stretch.end.min(members.len()));
    value::rejoined(list, members)
}

/// Without some members of list `index`, some columns of it, or some members of one of its rows.
fn shorter<'a>(space: &'a Space, case: &'a Case, index: usize) -> Cases<'a> {
    let whole = &case.0[index];
    let length = value::length(whole).filter(|_| !matches!(whole, Datum::Tuple(_))).unwrap_or(0);
    let beside = space.lists_beside(index);
    let fewer = stretches(if beside[0] == index { length } else { 0 }).filter_map(move |stretch| {
        space.with_values(case, beside.iter().map(|&own| (own, without(&case.0[own], stretch.clone()))))
    });
    let rows = whole.as_list().map_or(&[][..], |rows| rows);
    let width = |row: &Datum| value::length(row).filter(|_| !matches!(row, Datum::Tuple(_))).unwrap_or(0);
    let cut = move |only: Option<usize>, stretch: std::ops::Range<usize>| {
        let own = |(place, row): (usize, &Datum)| {
            if only.is_none_or(|only| only == place) { without(row, stretch.clone()) } else { row.clone() }
        };
        space.with_value(case, index, value::rejoined(whole, rows.iter().enumerate().map(own).collect()))
    };
    let narrower = stretches(rows.iter().map(width).max().unwrap_or(0)).filter_map(move |stretch| cut(None, stretch));
    let is_table = space.entries[index].ties.iter().any(|tie| tie.depth == 1);
    let ragged = (0..if is_table { 0 } else { rows.len().min(ITEMS) })
        .flat_map(move |row| stretches(width(&rows[row])).filter_map(move |stretch| cut(Some(row), stretch)));
    Box::new(fewer.chain(narrower).chain(ragged))
}

/// Without one of the vertices that entry `order` counts, its edges and its row. The later ones move up.
fn without_vertex(space: &Space, case: &Case, order: usize, place: usize) -> Option<Case> {
    let mut wanted = case.clone();
    wanted.0[order] = (case.0[order].as_number()? - 1).into();
    let mut changed = Vec::new();
    for (index, entry) in space.entries.iter().enumerate() {
        let has_row = entry.ties.iter().any(|tie| (tie.depth, tie.size, tie.offset) == (0, order, 0));
        let own = if has_row { without(&case.0[index], place..place + 1) } else { case.0[index].clone() };
        let Some(Mould::Number(first, _)) = space.leaf_mould(case, index, 0).filter(|_| entry.is_capped_by(order))
        else {
            changed.extend(has_row.then_some((index, own)));
            continue;
        };
        let vertex = Datum::Number(&first + place as i64);
        let is_end = |row: &Datum| {
            *row == vertex || row.as_list().is_some_and(|row| row.iter().take(2).any(|end| *end == vertex))
        };
        let pruned = |list: &Datum| Datum::list(value::members(list).into_iter().filter(|row| !is_end(row)));
        let own = match &own {
            Datum::List(rows) if has_row => {
                Datum::list(rows.iter().map(|row| if let Datum::List(_) = row { pruned(row) } else { row.clone() }))
            }
            Datum::List(_) => pruned(&own),
            _ => own,
        };
        changed.push((index, value::mapped(&own, |_, old| old - i64::from(Datum::Number(old.clone()) > vertex))));
    }
    changed.push((order, wanted.0[order].clone()));
    space.with_values(case, changed)
}

/// `number` nearer to 0: by each power of 2, and by a few last digits.
fn lowered(number: &Int) -> impl Iterator<Item = Int> + use<> {
    let (size, sign) = (number.abs(), if number.is_negative() { -1 } else { 1 });
    let bits = (0..=size.bits()).rev().step_by(1 + size.bits() as usize / 128);
    let less: Vec<Int> = bits.map(|bit| (&size - &Int::ONE.shifted_left(bit)).max(Int::ZERO)).collect();
    less.into_iter().chain((1..=6).map(move |digits| size.shifted_right(digits))).map(move |own| &own * sign)
}

/// With shorter lists, lower sizes or fewer vertices.
fn fewer<'a>(space: &'a Space, case: &'a Case) -> Cases<'a> {
    let indices = || 0..case.0.len();
    let number = |index: usize| case.0[index].as_number();
    let sizes = indices().filter(|&index| space.entries[index].role == Role::Size);
    let lower = sizes.flat_map(move |index| {
        number(index).into_iter().flat_map(lowered).filter_map(move |size| space.with_value(case, index, size.into()))
    });
    let is_order =
        move |&order: &usize| space.entries.iter().any(|entry| !entry.is_number() && entry.is_capped_by(order));
    let vertices = indices().filter(is_order).flat_map(move |order| {
        let count = number(order).and_then(Int::to_usize).filter(|&count| count <= 4 * ITEMS).unwrap_or(0);
        (0..count).filter_map(move |place| without_vertex(space, case, order, place))
    });
    Box::new(indices().flat_map(move |index| shorter(space, case, index)).chain(lower).chain(vertices))
}

/// With all numbers lower, in the whole case or in one list; or with one letter or number in place of another.
fn all_lower<'a>(space: &'a Space, case: &'a Case) -> Cases<'a> {
    let chosen: Vec<usize> =
        (0..case.0.len()).filter(|&index| matches!(space.entries[index].role, Role::Plain | Role::Parts)).collect();
    let lists = chosen.iter().filter(|&&index| !space.entries[index].is_number()).map(|&index| vec![index]);
    let groups: Vec<Vec<usize>> = std::iter::once(chosen.clone()).chain(lists).collect();
    Box::new(groups.into_iter().flat_map(move |group| {
        let mut ranked: Vec<Int> = group.iter().flat_map(|&index| value::leaves(&case.0[index])).collect();
        ranked.sort();
        ranked.dedup();
        let half = ranked.last().map_or(0, |most| most.bits() / 2);
        (0..9 + ranked.len().min(8)).filter_map(move |way| {
            let change = |old: &Int| match way {
                0 => ranked.partition_point(|own| own < old).into(),
                1 => old - &ranked[0],
                2 => old.shifted_right(half),
                3 => old & &(&Int::ONE.shifted_left(half) - 1),
                4 => old & &Int::from(3),
                5 | 6 => old.shifted_right(7 - way as u64),
                7 | 8 => old - (9 - way as i64),
                _ if *old == ranked[way - 9] => ranked[(way - 9).saturating_sub(1)].clone().min(old - 1),
                _ => old.clone(),
            };
            space.with_values(
                case,
                group.iter().map(|&index| (index, value::mapped(&case.0[index], |_, old| change(old)))),
            )
        })
    }))
}

/// With one number or one letter lower.
fn one_lower<'a>(space: &'a Space, case: &'a Case) -> Cases<'a> {
    let is_short = case.0.iter().map(value::bulk).sum::<usize>() <= LONG;
    let is_chosen = move |&index: &usize| {
        space.entries[index].role == Role::Plain && space.entries[index].is_number()
            || (is_short && !space.entries[index].is_number())
    };
    Box::new((0..case.0.len()).filter(is_chosen).flat_map(move |index| {
        value::leaves(&case.0[index]).into_iter().take(ITEMS).enumerate().flat_map(move |(place, leaf)| {
            let lower: Vec<Int> = match space.leaf_mould(case, index, place) {
                Some(Mould::Letter(letters)) => {
                    letters.iter().take(3).map(|&letter| u32::from(letter).into()).collect()
                }
                _ => lowered(&leaf).collect(),
            };
            lower.into_iter().filter_map(move |lower| space.with_leaf(case, index, place, &lower))
        })
    }))
}

/// Those that one of the [`WAYS`] gives. They are within the limits, but may break a promise or be no smaller.
pub(super) fn cases<'a>(space: &'a Space, case: &'a Case, way: usize) -> Cases<'a> {
    [fewer, all_lower, one_lower][way](space, case)
}
