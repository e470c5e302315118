//! The syntax tree, before names and types are checked.

use crate::{BinOp, CmpOp, Int, Outcome, Span, Type};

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
    /// `low..high by step`.
    Stepped(Box<[Expr; 3]>),
    /// `{a, b}`.
    Set(Vec<Expr>),
    /// `{item for …}`.
    SetComprehension(Box<Expr>, Vec<Clause>),
    /// `[a, b]`.
    List(Vec<Expr>),
    /// `[item for …]`, or the same without brackets as the only argument of a call.
    ListComprehension(Box<Expr>, Vec<Clause>),
    Index(Box<Expr>, Box<Expr>),
    /// `a[from:to:step]`.
    Slice(Box<Expr>, Box<[Option<Expr>; 3]>),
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
            // The brackets round a target are no level, but tuples within tuples are bounded like all brackets.
            Kind::Tuple(items) => deepest(items),
            Kind::And(items) | Kind::Or(items) | Kind::Set(items) | Kind::List(items) => 1 + deepest(items),
            Kind::Negate(inner) | Kind::Not(inner) => 1 + inner.depth,
            Kind::Binary(_, a, b) | Kind::Range(a, b) | Kind::Upto(a, b) | Kind::Index(a, b) => {
                1 + a.depth.max(b.depth)
            }
            Kind::Slice(a, ends) => 1 + ends.iter().flatten().map(|end| end.depth).fold(a.depth, usize::max),
            Kind::Chain(first, links) => 1 + links.iter().map(|(_, next)| next.depth).fold(first.depth, usize::max),
            Kind::If(items) => 1 + deepest(&items[..]),
            // It is checked as a comprehension with some arithmetic.
            Kind::Stepped(items) => 4 + deepest(&items[..]),
            // Each clause holds those after it, and the item.
            Kind::SetComprehension(item, clauses) | Kind::ListComprehension(item, clauses) => {
                let holding = |inner: usize, (Clause::For(_, own) | Clause::If(own)): &Clause| 1 + inner.max(own.depth);
                clauses.iter().rev().fold(item.depth, holding)
            }
        }
    }
}

#[derive(Debug)]
pub enum Pattern {
    Name(Word),
    Members(Vec<Pattern>, Span),
}

/// `a`, `a: list` or `a: list in 1..9`.
#[derive(Debug)]
pub struct Declaration {
    pub name: Word,
    pub kind: Option<Type>,
    pub range: Option<Expr>,
}

/// `let name(parameters) = body`; most have no parameters.
#[derive(Debug)]
pub struct Definition {
    pub name: Word,
    pub parameters: Vec<Word>,
    pub body: Expr,
}

#[derive(Debug)]
pub struct Move {
    pub split: bool,
    pub parts: Vec<Part>,
    pub gains: Option<Expr>,
    /// When the same player moves again: `true` for a plain `again`.
    pub again: Option<Expr>,
    pub clauses: Vec<Clause>,
}

/// What an ending gives.
#[derive(Debug)]
pub enum Verdict {
    Outcome(Outcome),
    Winner(Expr),
    Payoff { amount: Expr, to: Option<Expr> },
}

#[derive(Debug)]
pub enum Clause {
    For(Pattern, Expr),
    If(Expr),
}

#[derive(Debug)]
pub struct Part {
    pub copies: Option<Expr>,
    /// Whether `target` is a list, whose members are the parts.
    pub each: bool,
    pub target: Expr,
}

/// `a`, `a[k]`, `a[k][]` or `(a, b)[k]`.
#[derive(Debug)]
pub struct Field {
    pub names: Vec<Word>,
    /// What stands in each pair of square brackets.
    pub lengths: Vec<Option<Expr>>,
    pub span: Span,
}

#[derive(Debug)]
pub enum Cases {
    Counted(Expr),
    /// `until 0` or `until -1`.
    Until(Int),
    UntilEof,
    Each(Word, Expr),
}

/// `a in …`, `len(each a) in …` or `total(len(a)) in …`.
#[derive(Debug)]
pub struct Limit {
    pub name: Word,
    /// For a length: how many times `each` stands before the name.
    pub length_depth: Option<usize>,
    pub is_total: bool,
    pub allowed: Expr,
    pub span: Span,
}

#[derive(Debug)]
pub enum Statement {
    Name(String),
    Players([Word; 2]),
    Param(Word, Expr),
    State(Vec<Declaration>),
    Start(Vec<Declaration>, Vec<Part>),
    Let(Definition),
    Move(Move),
    Ending { stuck: bool, verdict: Verdict, condition: Option<Expr> },
    First { player: Expr, condition: Option<Expr> },
    Assume(Expr),
    Print { is_choice: bool, items: Vec<Expr>, clauses: Vec<Clause> },
    Limits(Vec<Limit>),
    Read(Vec<Field>),
    Cases(Cases, Vec<Field>),
    Say(Vec<(Outcome, Word)>),
    Separator(Word, Option<Word>),
}

#[derive(Debug)]
pub struct Line {
    pub statement: Statement,
    pub span: Span,
}
