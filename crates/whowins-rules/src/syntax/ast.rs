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
    /// The levels above its deepest leaf, once it is checked.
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
    Text(String),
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

impl Kind {
    /// The levels of an expression of this kind.
    pub fn depth(&self) -> usize {
        let deepest = |items: &[Expr]| items.iter().map(|item| item.depth).max().unwrap_or(0);
        match self {
            Kind::Number(_) | Kind::Truth(_) | Kind::Text(_) | Kind::Turn | Kind::Name(_) => 0,
            // `max(a, b, c)` becomes `max(max(a, b), c)`.
            Kind::Call(_, arguments) => {
                let first = arguments.first().map_or(0, |first| first.depth);
                let paired = |earlier: usize, next: &Expr| 1 + earlier.max(next.depth);
                arguments.iter().skip(1).fold(first, paired).max(first + 1)
            }
            Kind::Tuple(items) => deepest(items),
            Kind::And(items) | Kind::Or(items) | Kind::List(items) => 1 + deepest(items),
            Kind::Negate(inner) | Kind::Not(inner) => 1 + inner.depth,
            Kind::Binary(_, a, b) | Kind::Range(a, b) | Kind::Upto(a, b) => 1 + a.depth.max(b.depth),
            Kind::Chain(first, links) => 1 + links.iter().map(|(_, next)| next.depth).fold(first.depth, usize::max),
            Kind::If(items) => 1 + deepest(&items[..]),
            // Each clause holds those after it, and the item.
            Kind::Comprehension(item, clauses) => {
                let holding = |inner: usize, (Clause::For(_, own) | Clause::If(own)): &Clause| 1 + inner.max(own.depth);
                clauses.iter().rev().fold(item.depth, holding)
            }
        }
    }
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
    Say(Vec<(Outcome, Word)>),
    Separator(String),
}

#[derive(Debug)]
pub struct Line {
    pub statement: Statement,
    pub span: Span,
}
