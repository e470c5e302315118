//! Values of any type: what a variable holds, and what an expression gives.

mod collector;
mod flat;
mod sequence;

use std::cmp::Ordering;
use std::fmt::{self, Write};

pub use collector::Collector;
pub use sequence::{List, Member, Sequence, Text};

use crate::{Int, IntSet, Type};

/// How many characters of a value a message shows.
const BRIEF_CHARACTERS: usize = 120;

/// A value of any [`Type`]. Cloning is cheap. Values of one type compare in dictionary order.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Datum {
    /// A number, a player or an outcome.
    Number(Int),
    /// A condition.
    Truth(bool),
    /// A text.
    Text(Text),
    /// A tuple.
    Tuple(List),
    /// A list, a bag or a set of characters.
    List(List),
    /// A finite set of numbers.
    Set(IntSet),
}

impl Datum {
    /// A text that no budget pays for; see [`Collector`] for one that may be long.
    pub fn text(text: &str) -> Datum {
        Datum::Text(text.chars().collect())
    }

    /// A list that no budget pays for.
    pub fn list(members: impl IntoIterator<Item = Datum>) -> Datum {
        Datum::List(members.into_iter().collect())
    }

    /// A tuple.
    pub fn tuple(members: impl IntoIterator<Item = Datum>) -> Datum {
        Datum::Tuple(members.into_iter().collect())
    }

    /// One value by itself, or the tuple of several.
    pub fn together(mut values: Vec<Datum>) -> Datum {
        if values.len() == 1 { values.remove(0) } else { Datum::tuple(values) }
    }

    /// Its value, where it is a number.
    #[inline]
    pub fn as_number(&self) -> Option<&Int> {
        if let Datum::Number(value) = self { Some(value) } else { None }
    }

    /// Its members, where it is a list or a tuple.
    pub fn as_list(&self) -> Option<&List> {
        if let Datum::List(members) | Datum::Tuple(members) = self { Some(members) } else { None }
    }

    /// Its characters, where it is a text.
    pub fn as_text(&self) -> Option<&Text> {
        if let Datum::Text(text) = self { Some(text) } else { None }
    }

    /// Whether it is a value of that type.
    pub fn is(&self, wanted: &Type) -> bool {
        match (self, wanted) {
            (Datum::Number(_), Type::Number | Type::Player | Type::Outcome | Type::Plies)
            | (Datum::Truth(_), Type::Truth)
            | (Datum::Text(_), Type::Text)
            | (Datum::Set(_), Type::Set) => true,
            (Datum::Tuple(members), Type::Tuple(types)) => {
                members.len() == types.len() && members.iter().zip(types).all(|(member, own)| member.is(own))
            }
            (Datum::List(members), Type::List(each) | Type::Bag(each)) => members.iter().all(|member| member.is(each)),
            (Datum::List(members), Type::Letters) => {
                let is_letter = |member: &Datum| member.as_text().is_some_and(|text| text.len() == 1);
                members.iter().all(is_letter) && members.is_sorted_by(|a, b| a < b)
            }
            _ => false,
        }
    }

    /// Orders values of different types, which the rules never compare.
    fn rank(&self) -> u8 {
        match self {
            Datum::Number(_) => 0,
            Datum::Truth(_) => 1,
            Datum::Text(_) => 2,
            Datum::Tuple(_) => 3,
            Datum::List(_) => 4,
            Datum::Set(_) => 5,
        }
    }

    /// The value for a message: as the rules write it, and cut short where it is long.
    pub fn brief(&self) -> String {
        if let Datum::Number(value) = self {
            return value.brief();
        }
        let mut brief = Brief { text: String::new(), room: BRIEF_CHARACTERS };
        if write!(brief, "{self}").is_err() {
            brief.text.push('…');
        }
        brief.text
    }
}

impl Ord for Datum {
    #[inline]
    fn cmp(&self, other: &Datum) -> Ordering {
        match (self, other) {
            (Datum::Number(a), Datum::Number(b)) => a.cmp(b),
            (Datum::Truth(a), Datum::Truth(b)) => a.cmp(b),
            (Datum::Text(a), Datum::Text(b)) => a.cmp(b),
            (Datum::Tuple(a), Datum::Tuple(b)) | (Datum::List(a), Datum::List(b)) => a.cmp(b),
            (Datum::Set(a), Datum::Set(b)) => a.runs().cmp(b.runs()),
            _ => self.rank().cmp(&other.rank()),
        }
    }
}

impl PartialOrd for Datum {
    #[inline]
    fn partial_cmp(&self, other: &Datum) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Takes characters until it has no more room.
struct Brief {
    text: String,
    room: usize,
}

impl Write for Brief {
    fn write_str(&mut self, more: &str) -> fmt::Result {
        for character in more.chars() {
            self.room = self.room.checked_sub(1).ok_or(fmt::Error)?;
            self.text.push(character);
        }
        Ok(())
    }
}

impl From<Int> for Datum {
    #[inline]
    fn from(value: Int) -> Datum {
        Datum::Number(value)
    }
}

impl From<usize> for Datum {
    fn from(value: usize) -> Datum {
        Datum::Number(value.into())
    }
}

/// Writes `characters` as a string of the rule language.
fn write_quoted(out: &mut impl Write, characters: impl IntoIterator<Item = char>) -> fmt::Result {
    out.write_char('"')?;
    for character in characters {
        match character {
            '\n' => out.write_str("\\n")?,
            '"' | '\\' => write!(out, "\\{character}")?,
            _ => out.write_char(character)?,
        }
    }
    out.write_char('"')
}

impl fmt::Display for Datum {
    /// As the rule language writes it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (members, [open, close]) = match self {
            Datum::Number(value) => return value.fmt(f),
            Datum::Truth(value) => return value.fmt(f),
            Datum::Set(set) => return set.fmt(f),
            Datum::Text(text) => return write_quoted(f, text.iter().copied()),
            Datum::Tuple(members) => (members, ["(", ")"]),
            Datum::List(members) => (members, ["[", "]"]),
        };
        f.write_str(open)?;
        for (index, member) in members.iter().enumerate() {
            write!(f, "{}{member}", if index == 0 { "" } else { ", " })?;
        }
        f.write_str(close)
    }
}

impl fmt::Debug for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
