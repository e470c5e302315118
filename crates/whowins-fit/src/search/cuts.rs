//! Steps of the grammar that keep a part of a list, by places.

use super::column::Column;
use super::map::{Map, Spot};
use super::names::INDEX;
use super::op::has_parity;
use super::phrase::Phrase;
use super::shapes::reversed;
use super::view::{Lists, View, Walk};

/// A part that needs no count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Cut {
    /// From a place, by a step.
    Stride(usize, usize),
    /// Every second member from the end, after skipping so many.
    FromEnd(usize),
    ButLast,
    Inner,
    FirstHalf,
    SecondHalf,
}

impl Cut {
    pub fn of(self, view: &View) -> View {
        let half = || format!("{} / 2", view.length());
        let slice = |subscript: &str, part: fn(usize) -> (usize, usize)| {
            view.rearranged(view.subscript(subscript), |list, out| {
                let (from, to) = part(list.len());
                out.extend(list.get(from..to).unwrap_or_default());
            })
        };
        let filtered = |walk: &Walk, test: Phrase, lists| {
            View::walked(Walk::new(walk.item.clone(), format!("{} if {test}", walk.clauses)), view.kind, lists)
        };
        match (self, &view.plain, &view.by_index) {
            (Cut::Stride(from, 2), None, Some(walk)) => {
                let lists = Lists::of(view.lists.rows(), |list, out| out.extend(list.iter().skip(from).step_by(2)));
                filtered(walk, has_parity(&Phrase::tight(INDEX), from as i64), lists)
            }
            // Proofs can follow this form, and not `reversed`.
            (Cut::FromEnd(skipped), Some(_), Some(walk)) if !view.is_sorted => {
                let from = |list: &[i64]| (list.len() + 1 + skipped) % 2;
                let lists =
                    Lists::of(view.lists.rows(), |list, out| out.extend(list.iter().skip(from(list)).step_by(2)));
                let from_end = view.length().minus(&Phrase::tight(INDEX));
                filtered(walk, has_parity(&from_end, 1 - skipped as i64), lists)
            }
            (Cut::Stride(from, step), ..) => {
                let start = if from == 0 { String::new() } else { from.to_string() };
                let subscript = if step == 1 { format!("{start}:") } else { format!("{start}::{step}") };
                view.rearranged(view.subscript(subscript), |list, out| out.extend(list.iter().skip(from).step_by(step)))
            }
            (Cut::FromEnd(skipped), ..) => Cut::Stride(skipped, 2).of(&reversed(view)),
            (Cut::ButLast, ..) => slice(":-1", |length| (0, length.saturating_sub(1))),
            (Cut::Inner, ..) => slice("1:-1", |length| (1, length.saturating_sub(1))),
            (Cut::FirstHalf, ..) => slice(&format!(":{}", half()), |length| (0, length / 2)),
            (Cut::SecondHalf, ..) => slice(&format!("{}:", half()), |length| (length / 2, length)),
        }
    }
}

/// A part that is told by a count of members from one end.
#[derive(Clone, Copy, Debug)]
pub(super) enum Part {
    First,
    Last,
    AfterFirst,
    BeforeLast,
}

impl Part {
    /// `None` where a count is negative.
    pub fn of(self, view: &View, count: &Map, numbers: &[Column]) -> Option<View> {
        let counts = (0..view.lists.ends.len()).map(|row| count.at(&Spot { member: 0, index: 0, row, numbers }));
        let counts: Vec<usize> = counts.map(|count| usize::try_from(count).ok()).collect::<Option<_>>()?;
        let lists = Lists::of(view.lists.rows().zip(counts), |(list, count), out| {
            let count = count.min(list.len());
            out.extend(match self {
                Part::First => &list[..count],
                Part::Last => &list[list.len() - count..],
                Part::AfterFirst => &list[count..],
                Part::BeforeLast => &list[..list.len() - count],
            });
        });
        let from_start = count.phrase(&view.walk.item, numbers);
        let from_end = match count {
            Map::Const(count) => format!("-{count}"),
            _ => format!("max({} - {from_start}, 0)", view.length()),
        };
        let subscript = match self {
            Part::First => format!(":{from_start}"),
            Part::Last => format!("{from_end}:"),
            Part::AfterFirst => format!("{from_start}:"),
            Part::BeforeLast => format!(":{from_end}"),
        };
        Some(View { is_sorted: view.is_sorted, ..View::plain(view.subscript(subscript), view.kind, lists) })
    }
}
