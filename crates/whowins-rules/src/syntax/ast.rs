//! The syntax tree, before names and types are checked.

use crate::{BinOp, CmpOp, Int, Outcome, Span};

#[derive(Clone, Debug)]
pub struct Word {
    pub text: String,
    pub span: Span,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: Kind,
    pub span: Span,
    /// The height of this tree; it bounds every recursion over it.
    pub depth: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Compare(CmpOp),
    In,
    NotIn,
}

#[derive(Debug)]
pub enum Kind {
    Number(Int),
    Truth(bool),
    Turn,
    Name(String),
    Call(Word, Vec<Expr>),
    Tuple(Vec<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Binary(BinOp, Box<Expr>, Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    Chain(Box<Expr>, Vec<(Relation, Expr)>),
    If(Box<[Expr; 3]>),
    Range(Box<Expr>, Box<Expr>),
    Upto(Box<Expr>, Box<Expr>),
    List(Vec<Expr>),
    Comprehension(Box<Expr>, Vec<Clause>),
}

#[derive(Debug)]
pub enum Clause {
    For(Word, Expr),
    If(Expr),
}

#[derive(Debug)]
pub struct Part {
    pub copies: Option<Expr>,
    pub target: Expr,
}

/// `a`, `a[k]` or `(a, b)[k]`.
#[derive(Debug)]
pub struct Field {
    pub names: Vec<Word>,
    pub amount: Option<Expr>,
}

#[derive(Debug)]
pub enum Cases {
    Counted(Expr),
    UntilZero,
    UntilEof,
    Each(Word, Expr),
}

#[derive(Debug)]
pub enum Statement {
    Name(String),
    Players([Word; 2]),
    Param(Word, Expr),
    State(Vec<(Word, Option<Expr>)>),
    Start(Vec<Word>, Vec<Part>),
    Let(Word, Expr),
    Move { split: bool, parts: Vec<Part>, clauses: Vec<Clause> },
    Ending { stuck: bool, outcome: Outcome, condition: Option<Expr> },
    Limits(Vec<(Word, Expr)>),
    Read(Vec<Field>),
    Cases(Cases, Vec<Field>),
    Say(Vec<(Outcome, String)>),
    Separator(String),
}

#[derive(Debug)]
pub struct Line {
    pub statement: Statement,
    pub span: Span,
}
