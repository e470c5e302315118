//! A small imperative language that all four target languages can say, and its printers.

mod build;
mod cost;
mod data;
mod expression;
mod file;
mod input;
mod kinds;
mod limits;
mod names;
mod statement;
mod support;
mod text;
mod tidy;
mod uses;

use whowins_rules::{CmpOp, Int};

pub(super) use build::{Term, choice, when};
pub(super) use uses::size;

/// A variable, by its index in [`Code::variables`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Var(usize);

/// A function, by its index in [`Code::functions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Func(usize);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Type {
    /// 64 bits, or any size in Python.
    Int,
    Bool,
    /// One character of a text.
    Char,
    /// Bytes of UTF-8 in C++ and Rust. It never changes.
    Text,
    /// It may change only until it is used as a value, since Java and Python share it where the others copy.
    List(Box<Type>),
    Tuple(Vec<Type>),
    /// Integers, as many as it was made with.
    Array(Cell),
    /// A hash map from keys of this type to integers.
    Map(Box<Type>),
    /// An array of fixed sizes that starts as zeros. Its integers fit 32 bits.
    Table {
        flags: bool,
        sizes: Vec<u64>,
    },
    /// A map from `width` integers to a flag or an integer.
    Memo {
        flags: bool,
        width: usize,
    },
    /// Constant integers; at least one.
    Data(Vec<Int>),
    /// Constant ASCII text, indexed as character codes.
    Letters(String),
}

/// How wide the integers of an array are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cell {
    Byte,
    Half,
    Word,
}

pub(super) struct Variable {
    /// The name that it would like.
    name: String,
    pub(super) kind: Type,
    /// What it holds.
    pub(super) about: Option<String>,
    /// An estimate of the memory that it takes, unless it is a table.
    pub(super) bytes: f64,
}

/// `Div` and `Mod` round down in Python. The other languages get them only where truncation agrees, and never `Pow`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Pow,
    Shl,
    Shr,
    BitAnd,
    BitOr,
    BitXor,
    Min,
    Max,
    Compare(CmpOp),
    And,
    Or,
    /// Python's own.
    Gcd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unary {
    Neg,
    Not,
    Abs,
    Popcount,
    /// The square root, within a few units; exact in Python.
    Root,
    /// To at least 128 bits. Arithmetic has two wide operands or none.
    Widen,
    /// Back to 64 bits, where the value fits.
    Narrow,
}

/// What each language has built in, or gets a few lines for. Below, `a` is a list or a text, and places count from 0.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Builtin {
    /// `(a)`.
    Len,
    /// `(a, i)`; of a text, a character.
    Member,
    /// `(tuple)`.
    Field(usize),
    /// `(a, from, to)`, whose ends are natural, and are cut to the length.
    Slice,
    /// `(a, b)`.
    Concat,
    /// `(a, times)`.
    Repeat,
    /// `(a)`.
    Sorted,
    /// `(a)`.
    Reversed,
    /// `(a, i, member)`.
    Put,
    /// `(a, i)`.
    Drop,
    /// `(texts)`.
    Join,
    /// `(integer)`: its decimal digits.
    Str,
    /// `(text)`: the integer that it spells.
    Parse,
    /// `(character)`.
    Ord,
    /// `(code)`.
    Chr,
    /// `(character)`: the text of it alone.
    Spell,
    /// `(size, integer)`: an array.
    Filled(Cell),
    /// `(value)`: the same, in a form that a map takes as a key.
    Key,
    /// `(map, key, default)`.
    Lookup,
    /// `()`: whether a word of the input is left.
    HasInput,
}

/// An expression. Only the calls of a search with a memo have an effect.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Expr {
    Int(Int),
    Bool(bool),
    Char(char),
    Text(String),
    Var(Var),
    Unary(Unary, Box<Expr>),
    Binary(Op, Box<Expr>, Box<Expr>),
    Choice(Box<Expr>, Box<Expr>, Box<Expr>),
    Index(Var, Vec<Expr>),
    /// Whether a memo has that key.
    Has(Var, Vec<Expr>),
    /// With an estimate of the simple operations that it takes.
    Builtin(Builtin, Vec<Expr>, f64),
    Call(Func, Vec<Expr>),
    /// Integers for a loop to walk; at least one.
    Items(Vec<Expr>),
    /// A list or a tuple of these members, or an empty map.
    Make(Type, Vec<Expr>),
    /// A list of that many zeros.
    Zeros(Box<Expr>),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Loop {
    /// Both ends are included, and are evaluated once.
    Range {
        var: Var,
        low: Expr,
        high: Expr,
        down: bool,
    },
    Each(Var, Expr),
    While(Expr),
    /// For as long as a number can be read into the variable.
    Input(Var),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Stmt {
    Let(Var, Expr),
    /// Assigns to a variable, or to its entry at these indices.
    Set(Var, Vec<Expr>, Expr),
    Push(Var, Expr),
    /// Adds to the list at that place of a list.
    PushAt(Var, Expr, Expr),
    /// Drops a list's last item.
    Pop(Var),
    /// Empties a memo or a list.
    Clear(Var),
    If(Expr, Block, Block),
    /// With an estimate of its rounds.
    Loop(Loop, f64, Block),
    Break,
    Continue,
    Return(Expr),
    Call(Func, Vec<Expr>),
    /// No code, but that many simple operations more for the estimate, or fewer.
    Charge(f64),
    /// Ends the program with an error, and says why.
    Abort(String),
    /// Declares integers or texts and reads them; past the end of the input they are 0 or empty.
    Read(Vec<Var>),
    /// Prints texts, characters and integers.
    Print(Vec<Expr>),
}

pub(super) type Block = Vec<Stmt>;

/// Its body may use variables of `main`; those become further parameters.
pub(super) struct Function {
    name: String,
    about: Option<String>,
    pub(super) params: Vec<Var>,
    returns: Option<Type>,
    pub(super) body: Block,
    /// The operations that one call takes, where its loops do not say.
    pub(super) cost: Option<f64>,
    /// Filled in by [`Code::tidy`].
    captures: Vec<Var>,
}

/// A whole program. A function may call itself, or others that never call it. One without a `cost` calls only those
/// that were defined before it.
#[derive(Default)]
pub(super) struct Code {
    variables: Vec<Variable>,
    functions: Vec<Function>,
    pub(super) main: Block,
}

impl Code {
    pub(super) fn variable(&mut self, name: &str, kind: Type) -> Var {
        self.variables.push(Variable { name: name.to_owned(), kind, about: None, bytes: 0.0 });
        Var(self.variables.len() - 1)
    }

    pub(super) fn int(&mut self, name: &str) -> Var {
        self.variable(name, Type::Int)
    }

    /// A table, a memo or a constant, which needs no `Let`.
    pub(super) fn global(&mut self, name: &str, kind: Type, about: &str) -> Var {
        let var = self.variable(name, kind);
        self.variables[var.0].about = Some(about.to_owned()).filter(|about| !about.is_empty());
        var
    }

    pub(super) fn define(
        &mut self,
        name: &str,
        about: &str,
        params: &[Var],
        returns: Option<Type>,
        body: Block,
    ) -> Func {
        self.functions.push(Function {
            name: name.to_owned(),
            about: Some(about.to_owned()).filter(|about| !about.is_empty()),
            params: params.to_vec(),
            returns,
            body,
            cost: None,
            captures: Vec::new(),
        });
        Func(self.functions.len() - 1)
    }
}

macro_rules! indexed {
    ($handle:ty, $item:ty, $field:ident) => {
        impl std::ops::Index<$handle> for Code {
            type Output = $item;
            fn index(&self, handle: $handle) -> &$item {
                &self.$field[handle.0]
            }
        }

        impl std::ops::IndexMut<$handle> for Code {
            fn index_mut(&mut self, handle: $handle) -> &mut $item {
                &mut self.$field[handle.0]
            }
        }
    };
}
indexed!(Var, Variable, variables);
indexed!(Func, Function, functions);
