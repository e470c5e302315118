//! Expressions of any type: texts, tuples, lists, and all that is worked out from them.
//!
//! Rules on numbers alone have none of these. The other sorts reach them through `Num::Of`, `Cond::Of`, `Set::Of` and
//! `Clause::Each`, and are reached through [`Data::Num`], [`Data::Cond`] and [`Data::Set`].

use std::sync::Arc;

use super::{At, Clause, CmpOp, Cond, Let, Num, Set};
use crate::{Datum, Type};

/// An expression of any type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Data {
    /// A value that is known already.
    Const(Datum),
    /// A number, a player or an outcome.
    Num(Num),
    /// A condition.
    Cond(Cond),
    /// A finite set of numbers.
    Set(Set),
    /// A variable of the scope that is no number. It is counted with those of `Num::Var`.
    Var(usize),
    /// A `for` variable that is no number, by its slot.
    Local(usize),
    /// A param that is neither a number nor a set of numbers. The rules of an [`Instance`](crate::Instance) have none.
    Param(usize),
    /// A `let` without arguments. One with arguments is written out where it is used.
    Let(Arc<Let<Data>>),
    /// `if C then X else Y`.
    If(Box<Cond>, Box<Data>, Box<Data>),
    /// A function of its arguments, which are all worked out first, from left to right.
    Call(Box<Call>),
    /// `sum(item for … if …)` and its like. `sum(a)` is `sum(x for x in a)`.
    Fold(Fold, Box<Data>, Vec<Clause>, At),
    /// What only solving the game can tell: of this case, or of the start that some other inputs mean. The rules of play
    /// have none.
    Ask(Question, Option<Vec<Data>>, At),
}

/// A function and its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    /// What is worked out.
    pub function: Function,
    /// As [`Function`] lists them.
    pub arguments: Vec<Data>,
    /// The type of its value.
    pub result: Type,
    /// Where it is written.
    pub at: At,
}

/// From where a place in a list is counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// k means place k. It is an error where k is negative.
    Start,
    /// k means place `len - k`, and is a natural literal: `a[-1]` has 1, and the missing end of `a[i:]` has 0.
    End,
}

/// A function of values. Below, `a` is a list or a text. The checker turns a set into a list first, unless a set is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    /// `[x, y, …]`.
    List,
    /// `(x, y, …)`.
    Tuple,
    /// `(a, i)`: `a[i]`, of a tuple too.
    Member(Origin),
    /// `(a, from, to, step)`: `a[from:to:step]`.
    Slice(Origin, Origin),
    /// `(a, b)`: `a + b`.
    Concat,
    /// `(a, n)`: `a * n`, which is empty where n is negative.
    Repeat,
    /// `(x, y)`: how two values of one type compare.
    Compare(CmpOp),
    /// `(a, x)`: `x in a`; in a text, x is a substring.
    Contains,
    /// `(a)`: the length, of a set or a tuple too.
    Len,
    /// `(a)`: the list of the members of a set, a text or a tuple.
    Members,
    /// `(a, x)`.
    Count,
    /// `(a, x)`.
    Index,
    /// `(a)`.
    Sorted,
    /// `(a)`.
    Reversed,
    /// `(a)`.
    Distinct,
    /// `(a)`.
    Runs,
    /// `(a, i, x)`.
    Put(Origin),
    /// `(a, i)`.
    Drop(Origin),
    /// `(character)`.
    Ord,
    /// `(n)`.
    Chr,
    /// `(n)`.
    Str,
    /// `(text)`.
    Int,
    /// `(texts)`.
    Join,
    /// `{x, y, …}`: the set of some characters, and of the members of some lists of them.
    Letters,
    /// `(first, last)`: `"a".."z"`.
    LetterRange,
    /// `(k)`: k itself, where it is positive, as the step of `a..b by k` must be.
    Step,
    /// `(plies)`: those of a move in `options`, where they are defined.
    Defined,
    /// `(list)` or `(list, k)`.
    Subsets,
    /// `(n)`.
    Partitions,
    /// `(choices)`: a list of sets, lists or texts.
    Product,
    /// `(edges, v)`.
    Reach,
    /// `(edges)`.
    Both,
    /// `(edges, n)`.
    Tree,
    /// `(edges)`.
    Acyclic,
}

/// What is made of the items that a run of clauses gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    /// Their list: a comprehension.
    List,
    /// Their total.
    Sum,
    /// The least, of any one type. It is an error where there is none.
    Min,
    /// The greatest, likewise.
    Max,
    /// Their xor.
    Nimsum,
    /// The least natural number that is not among them.
    Mex,
    /// Whether one holds. It stops at the first that does.
    Any,
    /// Whether all hold. It stops at the first that does not.
    All,
    /// How many hold.
    Count,
}

/// What `print` may ask about a start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Question {
    Case,
    Outcome,
    Score,
    Plies,
    Grundy,
    Best,
    Options,
}

/// What a `for` clause binds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Pattern {
    /// A variable, by its slot.
    Slot(usize),
    /// The members of a tuple; or of a list, and then it is an error where the lengths differ.
    Members(Vec<Pattern>, At),
}

impl Pattern {
    /// The slots that it binds.
    pub fn slots(&self) -> Vec<usize> {
        match self {
            Pattern::Slot(slot) => vec![*slot],
            Pattern::Members(members, _) => members.iter().flat_map(Pattern::slots).collect(),
        }
    }
}

impl Function {
    /// Those that the rules call by name. One that takes a place is listed as counting from the start.
    pub(crate) const NAMED: [(&str, Function); 21] = [
        ("len", Function::Len),
        ("count", Function::Count),
        ("index", Function::Index),
        ("sorted", Function::Sorted),
        ("reversed", Function::Reversed),
        ("distinct", Function::Distinct),
        ("runs", Function::Runs),
        ("put", Function::Put(Origin::Start)),
        ("drop", Function::Drop(Origin::Start)),
        ("ord", Function::Ord),
        ("chr", Function::Chr),
        ("str", Function::Str),
        ("int", Function::Int),
        ("join", Function::Join),
        ("subsets", Function::Subsets),
        ("partitions", Function::Partitions),
        ("product", Function::Product),
        ("reach", Function::Reach),
        ("both", Function::Both),
        ("tree", Function::Tree),
        ("acyclic", Function::Acyclic),
    ];

    /// Its name, where the rules call it by one.
    pub fn name(self) -> Option<&'static str> {
        let is_it = |named: &Function| std::mem::discriminant(named) == std::mem::discriminant(&self);
        Function::NAMED.iter().find(|(_, named)| is_it(named)).map(|&(name, _)| name)
    }

    /// False only where no arguments of the right types make it an error, the limit on a value's size apart.
    pub fn can_fail(self) -> bool {
        use Function::*;
        matches!(
            self,
            Member(_)
                | Slice(..)
                | Put(_)
                | Drop(_)
                | Ord
                | Chr
                | Int
                | Letters
                | LetterRange
                | Step
                | Defined
                | Reach
                | Both
                | Tree
                | Acyclic
        )
    }
}

impl Fold {
    /// Those that the rules call by name.
    pub(crate) const NAMED: [(&str, Fold); 8] = [
        ("sum", Fold::Sum),
        ("min", Fold::Min),
        ("max", Fold::Max),
        ("nimsum", Fold::Nimsum),
        ("mex", Fold::Mex),
        ("any", Fold::Any),
        ("all", Fold::All),
        ("count", Fold::Count),
    ];

    /// Its name; a comprehension has none.
    pub fn name(self) -> Option<&'static str> {
        Fold::NAMED.iter().find(|(_, named)| *named == self).map(|&(name, _)| name)
    }
}

impl Question {
    /// Every question.
    pub const ALL: [Question; 7] = [
        Question::Case,
        Question::Outcome,
        Question::Score,
        Question::Plies,
        Question::Grundy,
        Question::Best,
        Question::Options,
    ];

    /// Its name in the rules.
    pub fn name(self) -> &'static str {
        ["case", "outcome", "score", "plies", "grundy", "best", "options"][self as usize]
    }
}

impl Data {
    /// What it is behind any `let`s.
    pub fn plain(&self) -> &Data {
        if let Data::Let(named) = self { named.body.plain() } else { self }
    }

    /// Its value, where that is known already.
    pub fn constant(&self) -> Option<Datum> {
        match self.plain() {
            Data::Const(value) => Some(value.clone()),
            Data::Num(num) => num.constant().cloned().map(Datum::Number),
            Data::Cond(Cond::Const(value)) => Some(Datum::Truth(*value)),
            Data::Set(Set::Const(set)) => Some(Datum::Set(set.clone())),
            _ => None,
        }
    }
}

/// The ways between [`Data`] and another sort, which never wrap an expression twice.
macro_rules! conversions {
    ($sort:ident, $value:ident, $into:ident) => {
        impl From<$sort> for Data {
            fn from(expression: $sort) -> Data {
                if let $sort::Of(data) = expression { *data } else { Data::$sort(expression) }
            }
        }

        impl Data {
            #[doc = concat!("The same as a [`", stringify!($sort), "`].")]
            pub fn $into(self) -> $sort {
                match self {
                    Data::$sort(expression) => expression,
                    Data::Const(Datum::$value(value)) => $sort::Const(value),
                    other => $sort::Of(Box::new(other)),
                }
            }
        }
    };
}
conversions!(Num, Number, into_num);
conversions!(Cond, Truth, into_cond);
conversions!(Set, Set, into_set);
