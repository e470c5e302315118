//! Steps of the grammar that order, reshape or cut a list.

use super::column::Kind;
use super::cuts::Cut;
use super::names::{INDEX, LENGTH, LETTER, MEMBER};
use super::op::Op;
use super::phrase::{Level, Phrase};
use super::view::{Lists, View, Walk};

/// One list from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    Rising,
    Falling,
    Reversed,
    /// Each member with the next. A difference is the later less the earlier.
    Neighbours(Op),
    /// Each member with the one as far from the other end.
    Mirrored(Op),
    /// Each member of the first half with the one half the length on.
    Opposite(Op),
    /// The differences between neighbours, less `less`, where `before` stands in front of the list.
    Gaps {
        before: Option<i64>,
        less: i64,
    },
    /// The lengths of the runs: of all, or of those of one member.
    RunLengths(Option<i64>),
    RunMembers,
    /// How often each member occurs.
    Multiplicities,
    Distinct,
    /// The values of the digits in a text.
    Digits,
    /// The places of its letters in the alphabet, from 1.
    Ranks(char),
    Cut(Cut),
    /// Of tokens by their places from 0: the empty squares before every second one, from the last.
    Squares,
    /// Every second member in rising or falling order, after skipping so many.
    InTurns {
        is_falling: bool,
        skipped: usize,
    },
}

impl Shape {
    pub fn of(self, view: &View) -> View {
        match self {
            Shape::Rising => rising(view),
            Shape::Falling => reversed(&rising(view)),
            Shape::Reversed => reversed(view),
            Shape::Neighbours(op) => neighbours(view, op),
            Shape::Mirrored(op) => across(view, op, true),
            Shape::Opposite(op) => across(view, op, false),
            Shape::Gaps { before, less } => gaps(view, before, less),
            Shape::RunLengths(only) => run_lengths(view, only),
            Shape::RunMembers => run_members(view),
            Shape::Multiplicities => run_lengths(&rising(view), None),
            Shape::Distinct if view.kind == Kind::Number => View::plain(
                Phrase::tight(format!("sorted({{{}}})", view.walk)),
                view.kind,
                run_members(&rising(view)).lists,
            ),
            Shape::Distinct => run_members(&rising(view)),
            Shape::Digits => digits(view),
            Shape::Ranks(first) => ranks(view, first),
            Shape::Squares => Cut::FromEnd(0).of(&gaps(view, Some(-1), 1)),
            Shape::Cut(cut) => View { is_sorted: view.is_sorted && !matches!(cut, Cut::FromEnd(_)), ..cut.of(view) },
            Shape::InTurns { is_falling, skipped } => {
                Cut::Stride(skipped, 2).of(&if is_falling { Shape::Falling } else { Shape::Rising }.of(view))
            }
        }
    }
}

pub(super) fn rising(view: &View) -> View {
    if view.is_sorted {
        return view.clone();
    }
    let sorted = view.permuted(view.passed_to("sorted"), |list, out| {
        let start = out.len();
        out.extend(list);
        out[start..].sort_unstable();
    });
    View { is_sorted: true, ..sorted }
}

pub(super) fn reversed(view: &View) -> View {
    view.permuted(view.passed_to("reversed"), |list, out| out.extend(list.iter().rev()))
}

fn kind_of(op: Op) -> Kind {
    if op.is_comparison() { Kind::Truth } else { Kind::Number }
}

fn neighbours(view: &View, op: Op) -> View {
    let list = view.list().at(Level::Tight);
    let members = [format!("{list}[{INDEX}]"), format!("{list}[{INDEX} + 1]")].map(Phrase::tight);
    let (left, right) = if op == Op::Sub { (1, 0) } else { (0, 1) };
    let walk =
        Walk::new(op.phrase(&members[left], &members[right]), format!("for {INDEX} in 0..{} - 2", view.length()));
    let fill =
        |list: &[i64], out: &mut Vec<i64>| out.extend(list.windows(2).map(|pair| op.apply(pair[left], pair[right])));
    View::placed(walk, kind_of(op), Lists::of(view.lists.rows(), fill))
}

/// Each member of the first half with one of the second.
fn across(view: &View, op: Op, is_mirrored: bool) -> View {
    let list = view.list().at(Level::Tight);
    let length = view.length();
    let place = if is_mirrored { format!("{length} - 1 - {INDEX}") } else { format!("{INDEX} + {length} / 2") };
    let item = op.phrase(&Phrase::tight(format!("{list}[{place}]")), &Phrase::tight(format!("{list}[{INDEX}]")));
    let lists = Lists::of(view.lists.rows(), |list, out| {
        let other = |index| if is_mirrored { list.len() - 1 - index } else { index + list.len() / 2 };
        out.extend((0..list.len() / 2).map(|index| op.apply(list[other(index)], list[index])));
    });
    View::placed(Walk::new(item, format!("for {INDEX} in 0..{length} / 2 - 1")), kind_of(op), lists)
}

fn gaps(view: &View, before: Option<i64>, less: i64) -> View {
    let mut gaps = match before {
        None => neighbours(view, Op::Sub),
        Some(before) => {
            let list = view.list().at(Level::Tight);
            let item = format!("{list}[{INDEX}] - ([{before}] + {list})[{INDEX}]");
            let lists = Lists::of(view.lists.rows(), |list, out| {
                out.extend(list.iter().zip([before].iter().chain(list)).map(|(&own, &last)| Op::Sub.apply(own, last)));
            });
            View::placed(
                Walk::new(Phrase::new(item, Level::Sum), format!("for {INDEX} in indices({})", view.measured())),
                view.kind,
                lists,
            )
        }
    };
    gaps.lists.members.iter_mut().for_each(|gap| *gap = Op::Sub.apply(*gap, less));
    View::placed(gaps.walk.giving(gaps.walk.item.plus(-less)), Kind::Number, gaps.lists)
}

pub(super) fn literal(kind: Kind, member: i64) -> Phrase {
    match char::from_u32(member as u32) {
        Some(letter) if kind == Kind::Letter => Phrase::quoted(&letter.to_string()),
        _ => Phrase::number(member),
    }
}

fn name_in(view: &View) -> &'static str {
    if view.kind == Kind::Letter { LETTER } else { MEMBER }
}

fn run_lengths(view: &View, only: Option<i64>) -> View {
    let (runs, name) = (view.passed_to("runs"), name_in(view));
    let clauses = match only {
        None => format!("for (_, {LENGTH}) in {runs}"),
        Some(member) => format!("for ({name}, {LENGTH}) in {runs} if {name} == {}", literal(view.kind, member)),
    };
    let lists = Lists::of(view.lists.rows(), |list, out| {
        let runs = list.chunk_by(i64::eq).filter(|run| only.is_none_or(|member| member == run[0]));
        out.extend(runs.map(|run| run.len() as i64));
    });
    View::walked(Walk::new(Phrase::tight(LENGTH), clauses), Kind::Number, lists)
}

fn run_members(view: &View) -> View {
    let name = name_in(view);
    let walk = Walk::new(Phrase::tight(name), format!("for ({name}, _) in {}", view.passed_to("runs")));
    let lists = Lists::of(view.lists.rows(), |list, out| out.extend(list.chunk_by(i64::eq).map(|run| run[0])));
    View::walked(walk, view.kind, lists)
}

fn digits(view: &View) -> View {
    let is_digit = |code: &&i64| ('0' as i64..='9' as i64).contains(*code);
    let lists = Lists::of(view.lists.rows(), |list, out| {
        out.extend(list.iter().filter(is_digit).map(|code| code - '0' as i64))
    });
    let value = |walk: &Walk| walk.giving(Phrase::tight(format!("int({})", walk.item)));
    if lists.ends == view.lists.ends {
        return View {
            by_index: view.by_index.as_ref().map(value),
            ..View::walked(value(&view.walk), Kind::Number, lists)
        };
    }
    let clauses = format!("{} if {} in \"0\"..\"9\"", view.walk.clauses, view.walk.item);
    View::walked(Walk::new(value(&view.walk).item, clauses), Kind::Number, lists)
}

fn ranks(view: &View, first: char) -> View {
    let lists = Lists::of(view.lists.rows(), |list, out| out.extend(list.iter().map(|code| code - first as i64 + 1)));
    let rank = |walk: &Walk| walk.giving(Phrase::tight(format!("ord({})", walk.item)).plus(1 - first as i64));
    View { by_index: view.by_index.as_ref().map(rank), ..View::walked(rank(&view.walk), Kind::Number, lists) }
}

/// The members of `subject` that pass `test`, which was made from it member by member.
pub(super) fn members_passing(subject: &View, test: &View) -> View {
    let walk = if test.walk.clauses == subject.walk.clauses { subject.walk.clone() } else { subject.walk_by_index() };
    let lists = Lists::of(subject.lists.rows().zip(test.lists.rows()), |(members, passes), out| {
        out.extend(members.iter().zip(passes).filter(|(_, passes)| **passes == 1).map(|(member, _)| member));
    });
    View::walked(Walk::new(walk.item, format!("{} if {}", walk.clauses, test.walk.item)), subject.kind, lists)
}

/// The places that pass `test`, where the first is `first`.
pub(super) fn places_passing(test: &View, first: i64) -> View {
    let walk = test.walk_by_index();
    let lists = Lists::of(test.lists.rows(), |passes, out| {
        out.extend((first..).zip(passes).filter(|(_, passes)| **passes == 1).map(|(place, _)| place));
    });
    let walk = Walk::new(Phrase::tight(INDEX).plus(first), format!("{} if {}", walk.clauses, walk.item));
    View { is_sorted: true, ..View::walked(walk, Kind::Number, lists) }
}
