//! Which members of a list, a text or a grid a move changes.

use std::collections::BTreeMap;

use whowins_rules::Datum;

/// Where so many places could have been cut out with the same result, only the first are told.
const MOST_PLACINGS: usize = 64;

/// A row, and a place in it.
pub(super) type Spot = [usize; 2];

/// The members of a list, or the characters of a text.
pub(super) fn members(value: &Datum) -> Option<Vec<Datum>> {
    match value {
        Datum::Text(text) => Some(text.values().collect()),
        Datum::List(list) => Some(list.to_vec()),
        _ => None,
    }
}

/// A list of lists or of texts has a row for each. Any other list or text is one row.
pub(super) fn rows(value: &Datum) -> Option<Vec<Vec<Datum>>> {
    let own = members(value)?;
    let inner = value.as_list().filter(|_| !own.is_empty()).and_then(|list| list.iter().map(members).collect());
    Some(inner.unwrap_or_else(|| vec![own]))
}

/// The places in `old` of the members that `new` has too few of, whatever their order.
pub(super) fn missing(old: &[Datum], new: &[Datum]) -> Vec<usize> {
    let mut surplus = BTreeMap::<&Datum, isize>::new();
    old.iter().for_each(|member| *surplus.entry(member).or_default() += 1);
    new.iter().for_each(|member| *surplus.entry(member).or_default() -= 1);
    (0..old.len()).filter(|&place| surplus[&old[place]] > 0).collect()
}

/// The places of `old` that differ in `new`. Where equal members leave that open, there is a list for each placing.
fn placings(old: &[Datum], new: &[Datum], is_bag: bool) -> Vec<Vec<usize>> {
    if is_bag {
        let places = missing(old, new);
        let is_one_member = places.iter().all(|&place| old[place] == old[places[0]]);
        return if is_one_member { places.into_iter().map(|place| vec![place]).collect() } else { vec![places] };
    }
    if old.len() == new.len() {
        return vec![(0..old.len()).filter(|&place| old[place] != new[place]).collect()];
    }
    let prefix = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let suffix = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    if old.len() > new.len() && prefix + suffix >= new.len() {
        let cut = |start: usize| (start..start + old.len() - new.len()).collect();
        return (new.len() - suffix..=prefix).take(MOST_PLACINGS).map(cut).collect();
    }
    let mut kept = new.iter().peekable();
    let dropped: Vec<usize> =
        (0..old.len()).filter(|&place| kept.next_if(|next| **next == old[place]).is_none()).collect();
    vec![if kept.peek().is_none() { dropped } else { (prefix..old.len() - suffix).collect() }]
}

/// The spots of `old` that a move changes, by each placing. `left` is what stands in its place in each part.
pub(super) fn changed(old: &Datum, left: &[Datum], is_bag: bool) -> Vec<Vec<Spot>> {
    let (Some(old_members), Some(old_rows)) = (members(old), rows(old)) else { return Vec::new() };
    let new_members: Vec<Datum> = left.iter().filter_map(members).flatten().collect();
    let in_row = |row: usize, places: Vec<usize>| places.into_iter().map(move |place| [row, place]);
    let outer = placings(&old_members, &new_members, is_bag);
    let mut all: Vec<Vec<Spot>> = if old_rows == [old_members.clone()] {
        outer.into_iter().map(|places| in_row(0, places).collect()).collect()
    } else if is_bag || old_members.len() != new_members.len() {
        let whole = |row: usize| in_row(row, (0..old_rows[row].len()).collect());
        outer.into_iter().map(|rows| rows.into_iter().flat_map(whole).collect()).collect()
    } else {
        let within = |row: usize| placings(&old_rows[row], &members(&new_members[row]).unwrap_or_default(), false);
        match outer[0][..] {
            [row] => within(row).into_iter().map(|places| in_row(row, places).collect()).collect(),
            // Rows of equal cells are taken to shrink from the right.
            ref rows => vec![rows.iter().flat_map(|&row| in_row(row, within(row).pop().unwrap_or_default())).collect()],
        }
    };
    all.retain(|spots| !spots.is_empty());
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_is_found_wherever_it_could_be() {
        let places = |old: &str, left: &[&str], is_bag| -> Vec<Vec<usize>> {
            let left: Vec<Datum> = left.iter().map(|text| Datum::text(text)).collect();
            let all = changed(&Datum::text(old), &left, is_bag);
            all.iter().map(|spots| spots.iter().map(|[_, place]| *place).collect()).collect()
        };
        assert_eq!(places("0101", &["01"], false), [[0, 1], [1, 2], [2, 3]]);
        assert_eq!(places("abcd", &["bc"], false), [[0, 3]]);
        assert_eq!(places("abcd", &["a", "d"], false), [[1, 2]]);
        assert_eq!(places("abcd", &["axd"], false), [[1, 2]]);
        assert_eq!(places("355", &["135"], true), [[1], [2]]);
        assert!(places("ab", &["abc"], false).is_empty());
        let grid = |rows: [&str; 2]| Datum::list(rows.map(Datum::text));
        assert_eq!(changed(&grid(["x#", "##"]), &[grid(["x.", "#."])], false), [[[0, 1], [1, 1]]]);
    }
}
