//! A checked expression with its type.

use crate::{At, Call, Cond, Data, Datum, Function, Node, Num, Set, Span, Type};

/// Values that are numbers inside but can only be told apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Symbolic {
    Player,
    Outcome,
}

/// An expression in the sort that its type has.
#[derive(Clone)]
pub(crate) enum Typed {
    Num(Num),
    Cond(Cond),
    Set(Set),
    Symbol(Symbolic, Num),
    /// A text, a tuple, a list or a set of characters.
    Data(Type, Data),
}

impl Typed {
    /// `data`, which has that type.
    pub(crate) fn of(kind: Type, data: Data) -> Typed {
        Typed::at(kind, data, Span::default())
    }

    /// The same, where plies that are undefined are blamed on `span`.
    pub(super) fn at(kind: Type, data: Data, span: Span) -> Typed {
        let number = |data: Data| match data {
            Data::Var(index) => Num::Var(index),
            Data::Local(slot) => Num::Local(slot),
            Data::Param(index) => Num::Param(index),
            other => other.into_num(),
        };
        match (kind, data) {
            (Type::Number | Type::Any, data) => Typed::Num(number(data)),
            (Type::Player, data) => Typed::Symbol(Symbolic::Player, number(data)),
            (Type::Outcome, data) => Typed::Symbol(Symbolic::Outcome, number(data)),
            (Type::Plies, data) => Typed::call(Function::Defined, [number(data).into()], Type::Number, span),
            (Type::Truth, data) => Typed::Cond(data.into_cond()),
            (Type::Set, Data::Param(index)) => Typed::Set(Set::Param(index)),
            (Type::Set, data) => Typed::Set(data.into_set()),
            (kind, data) => Typed::Data(kind, data),
        }
    }

    /// `function` of `arguments`, written at `span`.
    pub(super) fn call(function: Function, arguments: impl Into<Vec<Data>>, result: Type, span: Span) -> Typed {
        let call = Call { function, arguments: arguments.into(), result: result.clone(), at: At(span) };
        Typed::at(result, Data::Call(Box::new(call)), span)
    }

    pub(super) fn text(text: &str) -> Typed {
        Typed::Data(Type::Text, Data::Const(Datum::text(text)))
    }

    pub(crate) fn kind(&self) -> Type {
        match self {
            Typed::Num(_) => Type::Number,
            Typed::Cond(_) => Type::Truth,
            Typed::Set(_) => Type::Set,
            Typed::Symbol(Symbolic::Player, _) => Type::Player,
            Typed::Symbol(Symbolic::Outcome, _) => Type::Outcome,
            Typed::Data(kind, _) => kind.clone(),
        }
    }

    /// The caller has seen to it that a set is finite.
    pub(crate) fn into_data(self) -> Data {
        match self {
            Typed::Num(num) | Typed::Symbol(_, num) => num.into(),
            Typed::Cond(cond) => cond.into(),
            Typed::Set(set) => set.into(),
            Typed::Data(_, data) => data,
        }
    }

    pub(super) fn node(&self) -> Node<'_> {
        match self {
            Typed::Num(num) | Typed::Symbol(_, num) => Node::Num(num),
            Typed::Cond(cond) => Node::Cond(cond),
            Typed::Set(set) => Node::Set(set),
            Typed::Data(_, data) => Node::Data(data),
        }
    }
}
