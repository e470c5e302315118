//! What a value of any type can be: its form, the range of its numbers and characters, and its lengths.

use whowins_rules::{Datum, Int, Num};

use crate::{End, Interval};

/// Where a number lies.
#[derive(Clone, Debug, PartialEq)]
pub struct Bound {
    /// Whatever the params are.
    pub range: Interval,
    /// An expression over params that it is never below.
    pub floor: Option<Num>,
    /// One that it is never above.
    pub cap: Option<Num>,
}

/// How many members a list or a text has.
#[derive(Clone, Debug, PartialEq)]
pub struct Length {
    /// What is sure.
    pub bound: Bound,
    /// For estimates of time alone: the most that it is on average, as over the rows of a graph.
    pub mean: f64,
}

/// Holds all the values that an expression can have. A set counts as the list of its members.
#[derive(Clone, Debug, PartialEq)]
pub enum Extent {
    /// No value, as for a member of `[]`.
    Nothing,
    /// Any value.
    Unknown,
    /// A condition.
    Truth,
    /// A number, a player or an outcome.
    Number(Bound),
    /// With the codes of its characters.
    Text(Length, Interval),
    /// One for each member.
    Tuple(Vec<Extent>),
    /// One for all the members.
    List(Length, Box<Extent>),
}

impl From<Interval> for Bound {
    fn from(range: Interval) -> Bound {
        Bound { range, floor: None, cap: None }
    }
}

impl Bound {
    fn hull(&self, other: &Bound) -> Bound {
        let shared = |a: &Option<Num>, b: &Option<Num>| a.clone().filter(|_| a == b);
        let range = self.range.hull(&other.range);
        Bound { range, floor: shared(&self.floor, &other.floor), cap: shared(&self.cap, &other.cap) }
    }
}

impl<T: Into<Bound>> From<T> for Length {
    fn from(bound: T) -> Length {
        let mut bound: Bound = bound.into();
        bound.range = bound.range.meet(&Interval::NATURALS);
        Length { mean: bound.range.high.to_f64().max(0.0), bound }
    }
}

impl Length {
    /// Exactly `count`.
    pub fn of(count: usize) -> Length {
        Interval::point(&count.into()).into()
    }

    /// Up to about `most`, which may be infinite.
    pub fn up_to(most: f64) -> Length {
        // The margin covers the rounding of a large estimate.
        let high = if most < 1e30 { End::At(Int::from((most * (1.0 + 1e-12)) as i128)) } else { End::Above };
        Interval::new(0, high).into()
    }

    /// The same, but at most `mean` on average.
    #[must_use]
    pub fn averaging(self, mean: f64) -> Length {
        Length { mean: self.mean.min(mean), ..self }
    }

    /// Its greatest value.
    pub fn most(&self) -> f64 {
        self.bound.range.high.to_f64().max(0.0)
    }

    fn hull(&self, other: &Length) -> Length {
        Length { bound: self.bound.hull(&other.bound), mean: self.mean.max(other.mean) }
    }
}

impl Extent {
    /// The numbers in `range`.
    pub fn number(range: Interval) -> Extent {
        Extent::Number(range.into())
    }

    /// Lists of `member`s.
    pub fn list(length: impl Into<Length>, member: Extent) -> Extent {
        Extent::List(length.into(), Box::new(member))
    }

    /// The least that holds `value`.
    pub fn of(value: &Datum) -> Extent {
        match value {
            Datum::Number(number) => Extent::number(Interval::point(number)),
            Datum::Truth(_) => Extent::Truth,
            Datum::Text(text) => {
                let codes = text.iter().map(|&character| Interval::point(&u32::from(character).into()));
                Extent::Text(Length::of(text.len()), codes.fold(Interval::EMPTY, |all, code| all.hull(&code)))
            }
            Datum::Tuple(members) => Extent::Tuple(members.iter().map(Extent::of).collect()),
            Datum::List(members) => {
                Extent::list(Length::of(members.len()), Extent::all(members.iter().map(Extent::of)))
            }
            Datum::Set(set) => {
                let ends = set.min().zip(set.max());
                let members = ends.map_or(Interval::EMPTY, |(low, high)| Interval::new(low.clone(), high.clone()));
                Extent::list(Interval::point(&set.count()), Extent::number(members))
            }
        }
    }

    /// The least that holds them all.
    pub fn all(extents: impl IntoIterator<Item = Extent>) -> Extent {
        extents.into_iter().fold(Extent::Nothing, |all, extent| all.hull(&extent))
    }

    /// The least that holds both.
    #[must_use]
    pub fn hull(&self, other: &Extent) -> Extent {
        match (self, other) {
            (Extent::Nothing, only) | (only, Extent::Nothing) => only.clone(),
            (Extent::Truth, Extent::Truth) => Extent::Truth,
            (Extent::Number(a), Extent::Number(b)) => Extent::Number(a.hull(b)),
            (Extent::Text(a, ours), Extent::Text(b, theirs)) => Extent::Text(a.hull(b), ours.hull(theirs)),
            (Extent::List(a, ours), Extent::List(b, theirs)) => Extent::list(a.hull(b), ours.hull(theirs)),
            (Extent::Tuple(a), Extent::Tuple(b)) => Extent::Tuple(a.iter().zip(b).map(|(a, b)| a.hull(b)).collect()),
            _ => Extent::Unknown,
        }
    }

    /// Of a number.
    pub fn range(&self) -> Interval {
        match self {
            Extent::Nothing => Interval::EMPTY,
            Extent::Number(bound) => bound.range.clone(),
            _ => Interval::ALL,
        }
    }

    /// Of a text, a tuple or a list.
    pub fn length(&self) -> Length {
        match self {
            Extent::Nothing => Length::of(0),
            Extent::Text(length, _) | Extent::List(length, _) => length.clone(),
            Extent::Tuple(members) => Length::of(members.len()),
            _ => Interval::NATURALS.into(),
        }
    }

    /// The same text or list at another length.
    #[must_use]
    pub fn with_length(mut self, new: impl Into<Length>) -> Extent {
        if let Extent::Text(length, _) | Extent::List(length, _) = &mut self {
            *length = new.into();
        }
        self
    }

    /// Of any member of a text, a tuple or a list.
    pub fn member(&self) -> Extent {
        match self {
            Extent::Nothing => Extent::Nothing,
            Extent::Text(_, codes) => Extent::Text(Length::of(1), codes.clone()),
            Extent::Tuple(members) => Extent::all(members.iter().cloned()),
            Extent::List(_, member) => (**member).clone(),
            _ => Extent::Unknown,
        }
    }

    /// Of the member at `place`, where that is known.
    pub fn member_at(&self, place: Option<usize>) -> Extent {
        match (self, place) {
            (Extent::Tuple(members), Some(place)) if place < members.len() => members[place].clone(),
            _ => self.member(),
        }
    }

    /// The codes of a text's characters.
    pub fn codes(&self) -> Interval {
        match self {
            Extent::Nothing => Interval::EMPTY,
            Extent::Text(_, codes) => codes.clone(),
            _ => Interval::new(0, u32::from(char::MAX)),
        }
    }

    /// The range of all the numbers in it.
    pub fn numbers(&self) -> Interval {
        match self {
            Extent::Truth | Extent::Text(..) => Interval::EMPTY,
            Extent::Tuple(members) => members.iter().fold(Interval::EMPTY, |all, member| all.hull(&member.numbers())),
            Extent::List(_, member) => member.numbers(),
            _ => self.range(),
        }
    }

    /// The same, where all its numbers lie in `range`.
    #[must_use]
    pub fn within(&self, range: &Interval) -> Extent {
        match self {
            Extent::Number(bound) => Extent::Number(Bound { range: bound.range.meet(range), ..bound.clone() }),
            Extent::Tuple(members) => Extent::Tuple(members.iter().map(|member| member.within(range)).collect()),
            Extent::List(length, member) => Extent::list(length.clone(), member.within(range)),
            other => other.clone(),
        }
    }

    /// About how many numbers and characters a value holds.
    pub fn size(&self) -> f64 {
        match self {
            Extent::Text(length, _) => length.mean.max(1.0),
            Extent::Tuple(members) => members.iter().map(Extent::size).sum(),
            Extent::List(length, member) => length.mean.max(1.0) * member.size(),
            _ => 1.0,
        }
    }
}
