//! Functions of one member of a list.

use std::sync::Arc;

use super::column::Column;
use super::function::Function;
use super::names::INDEX;
use super::op::{Op, UNDEFINED, has_parity};
use super::phrase::{Level, Phrase};

/// A number or a condition, made of a member, its place, and terms that are the same for the whole list.
#[derive(Clone, Debug)]
pub(super) enum Map {
    Member,
    Index,
    Const(i64),
    Letter(char),
    /// A number param or a number input, by its place among those.
    Number(usize),
    Term(Arc<Column>),
    Binary(Op, Arc<Map>, Arc<Map>),
    Call(Function, Arc<Map>),
    /// Whether the member is one of these letters.
    Among(Arc<str>),
    Choice(Arc<[Map; 3]>),
    Table(Arc<[i64]>, Arc<Map>),
}

/// Where a map is worked out.
#[derive(Clone, Copy)]
pub(super) struct Spot<'a> {
    pub member: i64,
    pub index: i64,
    pub row: usize,
    pub numbers: &'a [Column],
}

impl From<i64> for Map {
    fn from(value: i64) -> Map {
        Map::Const(value)
    }
}

impl Map {
    pub fn op(&self, op: Op, other: impl Into<Map>) -> Map {
        Map::Binary(op, Arc::new(self.clone()), Arc::new(other.into()))
    }

    pub fn plus(&self, constant: i64) -> Map {
        match constant {
            0 => self.clone(),
            1.. => self.op(Op::Add, constant),
            _ => self.op(Op::Sub, -constant),
        }
    }

    pub fn choice(test: Map, yes: Map, no: Map) -> Map {
        Map::Choice(Arc::new([test, yes, no]))
    }

    pub fn is_condition(&self) -> bool {
        matches!(self, Map::Among(_)) || matches!(self, Map::Binary(op, ..) if op.is_comparison())
    }

    /// How many leaves and operations it has.
    pub fn size(&self) -> u32 {
        1 + match self {
            Map::Binary(_, a, b) => a.size() + b.size(),
            Map::Call(_, a) | Map::Table(_, a) => 1 + a.size(),
            Map::Choice(parts) => parts.iter().map(Map::size).sum(),
            _ => 0,
        }
    }

    pub fn uses_index(&self) -> bool {
        match self {
            Map::Index => true,
            Map::Binary(_, a, b) => a.uses_index() || b.uses_index(),
            Map::Call(_, a) | Map::Table(_, a) => a.uses_index(),
            Map::Choice(parts) => parts.iter().any(Map::uses_index),
            _ => false,
        }
    }

    #[inline]
    pub fn at(&self, spot: &Spot<'_>) -> i64 {
        match self {
            Map::Member => spot.member,
            Map::Const(value) => *value,
            _ => self.compound_at(spot),
        }
    }

    fn compound_at(&self, spot: &Spot<'_>) -> i64 {
        match self {
            Map::Member | Map::Const(_) => self.at(spot),
            Map::Index => spot.index,
            Map::Letter(letter) => *letter as i64,
            Map::Number(number) => spot.numbers[*number].values[spot.row],
            Map::Term(term) => term.values[spot.row],
            Map::Binary(op, a, b) => op.apply(a.at(spot), b.at(spot)),
            Map::Call(function, a) => function.apply(a.at(spot)),
            Map::Among(letters) => letters.chars().any(|letter| letter as i64 == spot.member).into(),
            Map::Choice(parts) => match parts[0].at(spot) {
                UNDEFINED => UNDEFINED,
                0 => parts[2].at(spot),
                _ => parts[1].at(spot),
            },
            Map::Table(values, place) => {
                usize::try_from(place.at(spot)).ok().and_then(|place| values.get(place).copied()).unwrap_or(UNDEFINED)
            }
        }
    }

    pub fn phrase(&self, member: &Phrase, numbers: &[Column]) -> Phrase {
        let of = |part: &Map| part.phrase(member, numbers);
        match self {
            Map::Member => member.clone(),
            Map::Index => Phrase::tight(INDEX),
            Map::Const(value) => Phrase::number(*value),
            Map::Letter(letter) => Phrase::quoted(&letter.to_string()),
            Map::Number(number) => numbers[*number].phrase.clone(),
            Map::Term(term) => term.phrase.clone(),
            Map::Binary(op, a, b) => match (op, &**a, &**b) {
                (Op::Eq, Map::Binary(Op::Mod, number, two), Map::Const(parity @ 0..=1))
                    if matches!(**two, Map::Const(2)) =>
                {
                    has_parity(&of(number), *parity)
                }
                _ => op.phrase(&of(a), &of(b)),
            },
            Map::Call(function, a) => function.phrase(&of(a)),
            Map::Among(letters) => is_in(member, &Phrase::quoted(letters)),
            Map::Choice(parts) => Phrase::choice(&of(&parts[0]), &of(&parts[1]), &of(&parts[2])),
            Map::Table(values, place) => Phrase::tight(format!("{values:?}[{}]", of(place))),
        }
    }
}

pub(super) fn is_in(member: &Phrase, list: &Phrase) -> Phrase {
    let with =
        |word| Phrase::new(format!("{} {word} {}", member.at(Level::Sum), list.at(Level::Sum)), Level::Comparison);
    with("in").denied_by(with("not in"))
}
