//! A small imperative language that all four target languages can say, and its printers.

mod build;
mod cost;
mod expression;
mod file;
mod limits;
mod names;
mod statement;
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
    /// A list of integers that can grow.
    List,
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

pub(super) struct Variable {
    /// The name that it would like.
    name: String,
    pub(super) kind: Type,
    /// What a global holds.
    about: Option<String>,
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

/// An expression. Only the calls of a search with a memo have an effect.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Expr {
    Int(Int),
    Bool(bool),
    Text(String),
    Var(Var),
    Unary(Unary, Box<Expr>),
    Binary(Op, Box<Expr>, Box<Expr>),
    Choice(Box<Expr>, Box<Expr>, Box<Expr>),
    Index(Var, Vec<Expr>),
    /// Whether a memo has that key.
    Has(Var, Vec<Expr>),
    Len(Var),
    Call(Func, Vec<Expr>),
    /// Integers for a loop to walk; at least one.
    Items(Vec<Expr>),
    EmptyList,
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
    /// Drops a list's last item.
    Pop(Var),
    /// Empties a memo.
    Clear(Var),
    If(Expr, Block, Block),
    /// With an estimate of its rounds.
    Loop(Loop, f64, Block),
    Break,
    Continue,
    Return(Expr),
    Call(Func, Vec<Expr>),
    /// Declares integers and reads them; past the end of the input they are 0.
    Read(Vec<Var>),
    /// Prints texts and integers.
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

/// A whole program. A function calls only functions that were defined before it, so none is recursive.
#[derive(Default)]
pub(super) struct Code {
    variables: Vec<Variable>,
    functions: Vec<Function>,
    pub(super) main: Block,
}

impl Code {
    pub(super) fn variable(&mut self, name: &str, kind: Type) -> Var {
        self.variables.push(Variable { name: name.to_owned(), kind, about: None });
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

impl Type {
    fn is_constant(&self) -> bool {
        matches!(self, Type::Data(_) | Type::Letters(_))
    }

    fn is_global(&self) -> bool {
        self.is_constant() || matches!(self, Type::Table { .. } | Type::Memo { .. })
    }
}
