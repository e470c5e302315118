//! Values with unknowns. The members of a list are numbers, conditions or characters, and each is held as a number.

use whowins_rules::{Cond, Datum, Node, Num};
use whowins_words::words;

use super::path::{Run, lacking};
use super::term::{self, Filling};

/// No longer constant is written out.
const LONGEST_CONSTANT: usize = 256;

#[derive(Clone, Debug)]
pub enum Value {
    Number(Num),
    Truth(Cond),
    List(List),
}

/// What the number that holds a member means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Number,
    /// 1 or 0.
    Truth,
    /// Its code.
    Character,
}

/// How the true list is related to the pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Same,
    Sorted,
    /// It has the same members, in an order that is not known.
    Lost,
}

/// Two that are equal are the same list, unless their order is lost.
#[derive(Clone, Debug, PartialEq)]
pub struct List {
    pub kind: Kind,
    pub is_text: bool,
    pub order: Order,
    pub pieces: Vec<Piece>,
}

/// One member, or one for each step along a stretch.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    /// Along a stretch, this and `is_kept` have blanks.
    pub value: Num,
    /// Where this fails, a filter has left the member out.
    pub is_kept: Cond,
    pub along: Option<Walk>,
}

/// The steps along one stretch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Walk {
    pub stretch: usize,
    pub step: Step,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Member,
    /// Two neighbours, from the member before the stretch to the one after it. So there is one more than its length.
    Pair,
}

impl Kind {
    /// The value that `held` stands for.
    pub fn value(self, held: Num) -> Value {
        match self {
            Kind::Number => Value::Number(held),
            Kind::Truth => Value::Truth(term::is_positive(&held)),
            Kind::Character => Value::List(List::text([held])),
        }
    }
}

impl Value {
    pub fn of(datum: &Datum) -> Run<Value> {
        Ok(match datum {
            Datum::Number(value) => Value::Number(value.clone().into()),
            Datum::Truth(value) => Value::Truth(Cond::Const(*value)),
            Datum::Text(text) if text.len() <= LONGEST_CONSTANT => {
                Value::List(List::text(text.iter().map(|&character| u32::from(character).into())))
            }
            Datum::List(members) if members.len() <= LONGEST_CONSTANT => {
                Value::List(List::of_values(&members.iter().map(Value::of).collect::<Run<Vec<_>>>()?)?)
            }
            _ => {
                return Err(lacking(words!(
                    "tuples, sets as values, or a long constant",
                    "元组、作为值的集合或很长的常量"
                )));
            }
        })
    }

    /// The same as a member of a list.
    pub fn held(&self) -> Run<(Kind, Num)> {
        match self {
            Value::Number(num) => Ok((Kind::Number, num.clone())),
            Value::Truth(cond) => Ok((Kind::Truth, term::indicator(cond.clone()))),
            Value::List(list)
                if list.is_text
                    && let Some([only]) = list.spelled().as_deref() =>
            {
                Ok((Kind::Character, only.clone()))
            }
            Value::List(_) => Err(lacking(words!("lists of lists or of words", "由列表或单词组成的列表"))),
        }
    }

    pub fn number(self) -> Run<Num> {
        if let Value::Number(num) = self {
            Ok(num)
        } else {
            Err(lacking(words!("this use of a list", "列表的这种用法")))
        }
    }

    pub fn list(self) -> Run<List> {
        if let Value::List(list) = self {
            Ok(list)
        } else {
            Err(lacking(words!("this use of a number", "数的这种用法")))
        }
    }
}

impl Piece {
    pub fn one(value: Num) -> Piece {
        Piece { value, is_kept: Cond::Const(true), along: None }
    }

    /// The same with its blanks filled, along another walk.
    pub fn filled(&self, filling: &Filling, along: Option<Walk>) -> Piece {
        Piece { value: filling.num(&self.value), is_kept: filling.cond(&self.is_kept), along }
    }

    /// How many nodes its terms have.
    pub fn nodes(&self) -> u64 {
        term::size(Node::Num(&self.value)) + term::size(Node::Cond(&self.is_kept))
    }

    pub fn mentions(&self, blank: &Num) -> bool {
        Node::Num(&self.value).mentions(blank) || Node::Cond(&self.is_kept).mentions(blank)
    }
}

impl List {
    pub fn new(kind: Kind, pieces: Vec<Piece>) -> List {
        List { kind, is_text: false, order: Order::Same, pieces }
    }

    pub fn text(codes: impl IntoIterator<Item = Num>) -> List {
        List { is_text: true, ..List::new(Kind::Character, codes.into_iter().map(Piece::one).collect()) }
    }

    pub fn of_values(values: &[Value]) -> Run<List> {
        let held = values.iter().map(Value::held).collect::<Run<Vec<_>>>()?;
        let kind = held.first().map_or(Kind::Number, |(kind, _)| *kind);
        Ok(List::new(kind, held.into_iter().map(|(_, value)| Piece::one(value)).collect()))
    }

    /// A list of its type and order, with other pieces.
    pub fn with(&self, pieces: Vec<Piece>) -> List {
        List { pieces, ..*self }
    }

    /// Another member for each of its own.
    pub fn mapped(&self, kind: Kind, map: impl Fn(&Num) -> Num) -> List {
        let pieces = self.pieces.iter().map(|piece| Piece { value: map(&piece.value), ..piece.clone() }).collect();
        List { order: if self.order == Order::Same { Order::Same } else { Order::Lost }, ..List::new(kind, pieces) }
    }

    pub fn has_stretches(&self) -> bool {
        self.pieces.iter().any(|piece| piece.along.is_some())
    }

    pub fn is_filtered(&self) -> bool {
        self.pieces.iter().any(|piece| piece.is_kept != Cond::Const(true))
    }

    /// Its members in order, where each has a name.
    pub fn spelled(&self) -> Option<Vec<Num>> {
        let is_plain = self.order == Order::Same && !self.has_stretches() && !self.is_filtered();
        is_plain.then(|| self.pieces.iter().map(|piece| piece.value.clone()).collect())
    }
}
