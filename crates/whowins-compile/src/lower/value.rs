//! What an expression gives, as far as that is known while its code is written.

use std::rc::Rc;

use whowins_rules::{Datum, Type};

use crate::Refusal;
use crate::builder::{Array, NUMBERS, Range, Word};
use crate::runtime::Kind;
use crate::store::{ColumnId, len_of, scalar};

/// The codes of all characters.
pub(crate) const CHARACTERS: Range = Range::words(0, char::MAX as i64);

#[derive(Clone, PartialEq)]
pub(crate) enum Value {
    /// A number, a condition as 0 or 1, or the code of a character in a text.
    Word(Word),
    Sequence(Rc<Sequence>),
}

/// A list, a text, a tuple or a set.
#[derive(Clone, PartialEq)]
pub(crate) struct Sequence {
    pub kind: Kind,
    pub len: Word,
    pub members: Members,
    /// The number that the runtime has for it, where that is at hand.
    pub id: Option<Word>,
}

/// Where the members of a sequence are.
#[derive(Clone, PartialEq)]
pub(crate) enum Members {
    Known(Datum),
    /// Each has a value of its own. Those of a tuple always do, unless they are known.
    Items(Vec<Value>),
    /// In a column, from a place on.
    Run {
        column: ColumnId,
        from: Word,
    },
    /// Some of the members of a column.
    Sublist(Sublist),
    /// On the heap, from an address on.
    Heap {
        address: Word,
        member: Shape,
    },
}

#[derive(Clone, PartialEq)]
pub(crate) struct Sublist {
    pub column: ColumnId,
    /// How many members the column has.
    pub whole: i64,
    /// A bit for each that is kept.
    pub mask: Word,
    pub places: Places,
}

/// How to find where a sublist's member stands in its column. The place after the last member lies past them all.
#[derive(Clone, PartialEq)]
pub(crate) enum Places {
    /// By counting bits.
    Unlisted,
    Listed(Array),
    /// It is another sublist without the member at an index.
    Without(Rc<Sublist>, Word),
    /// It is a slice of another, from an index on.
    Within(Rc<Sublist>, Word),
}

/// What a word on the heap stands for.
#[derive(Clone, PartialEq)]
pub(crate) enum Shape {
    /// The member of an empty list.
    Nothing,
    Word(Range),
    Sequence(Kind, Rc<Shape>),
    Tuple(Rc<[Shape]>),
}

impl Shape {
    /// That of a type, whose numbers lie in `numbers`.
    pub fn of(kind: &Type, numbers: Range) -> Shape {
        let sequence = |kind, member| Shape::Sequence(kind, Rc::new(member));
        match kind {
            Type::Number | Type::Any | Type::Player | Type::Outcome | Type::Plies => Shape::Word(numbers),
            Type::Truth => Shape::Word(Range::words(0, 1)),
            Type::Set => sequence(Kind::Set, Shape::Word(NUMBERS)),
            Type::Letters => sequence(Kind::List, Shape::of(&Type::Text, numbers)),
            Type::Text => sequence(Kind::Text, Shape::Word(CHARACTERS)),
            Type::Tuple(parts) => Shape::Tuple(parts.iter().map(|part| Shape::of(part, numbers)).collect()),
            Type::List(member) | Type::Bag(member) => sequence(Kind::List, Shape::of(member, numbers)),
        }
    }

    /// The shape that holds the values of both, which are of one type.
    pub fn joined(&self, other: &Shape) -> Shape {
        match (self, other) {
            (Shape::Word(a), Shape::Word(b)) => Shape::Word(a.hull(b)),
            (Shape::Sequence(kind, a), Shape::Sequence(_, b)) => Shape::Sequence(*kind, Rc::new(a.joined(b))),
            (Shape::Tuple(a), Shape::Tuple(b)) => Shape::Tuple(a.iter().zip(&**b).map(|(a, b)| a.joined(b)).collect()),
            (Shape::Nothing, known) | (known, _) => known.clone(),
        }
    }

    /// Sets are ordered by their runs, which the heap does not keep.
    pub fn refuse_sets(&self) -> Result<(), Refusal> {
        match self {
            Shape::Nothing | Shape::Word(_) => Ok(()),
            Shape::Sequence(Kind::Set, _) => Err(Refusal::Unsure),
            Shape::Sequence(_, member) => member.refuse_sets(),
            Shape::Tuple(parts) => parts.iter().try_for_each(Shape::refuse_sets),
        }
    }

    /// Whether all its numbers lie in `range`. Characters are none.
    pub fn lies_in(&self, range: Range) -> bool {
        match self {
            Shape::Nothing | Shape::Sequence(Kind::Text, _) => true,
            Shape::Word(own) => range.encloses(own),
            Shape::Sequence(_, member) => member.lies_in(range),
            Shape::Tuple(parts) => parts.iter().all(|part| part.lies_in(range)),
        }
    }
}

impl From<Word> for Value {
    fn from(word: Word) -> Value {
        Value::Word(word)
    }
}

impl From<Rc<Sequence>> for Value {
    fn from(sequence: Rc<Sequence>) -> Value {
        Value::Sequence(sequence)
    }
}

impl Value {
    /// Stands for any value in code that no run reaches.
    pub fn unreached() -> Value {
        Value::Word(0.into())
    }

    pub fn known(datum: &Datum) -> Result<Value, Refusal> {
        if let Datum::Number(_) | Datum::Truth(_) = datum {
            return Ok(Value::Word(scalar(datum)?.into()));
        }
        Ok(Sequence::new(Kind::of(datum), len_of(datum)?, Members::Known(datum.clone())).into())
    }

    /// Its value, where that is known. A condition comes back as a number.
    pub fn datum(&self) -> Option<Datum> {
        match self {
            Value::Word(word) => word.constant().map(|value| Datum::Number(value.into())),
            Value::Sequence(sequence) => sequence.datum().cloned(),
        }
    }
}

impl Sequence {
    pub fn new(kind: Kind, len: impl Into<Word>, members: Members) -> Rc<Sequence> {
        Rc::new(Sequence { kind, len: len.into(), members, id: None })
    }

    pub fn of_items(kind: Kind, items: Vec<Value>) -> Rc<Sequence> {
        Sequence::new(kind, items.len(), Members::Items(items))
    }

    pub fn datum(&self) -> Option<&Datum> {
        if let Members::Known(datum) = &self.members { Some(datum) } else { None }
    }

    /// Its length, where that is known and at most `most`.
    pub fn len_up_to(&self, most: usize) -> Option<usize> {
        usize::try_from(self.len.constant()?).ok().filter(|&len| len <= most)
    }
}
