//! Typed expressions: numbers, conditions, sets and data.

mod data;
mod linear;
mod print;
mod print_data;
mod replace;
mod rewrite;
mod visit;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub use data::{Call, Data, Fold, Function, Origin, Pattern, Question};
pub use linear::Linear;
pub use print::Names;
pub(crate) use print::{Level, written_player};
pub use replace::Rewrite;
pub(crate) use rewrite::{Edit, Rewriter};
pub use visit::Node;

use crate::{Int, IntSet, Span};

/// Where an expression that can fail was written. Comparisons ignore it, so equal expressions are equal anywhere.
#[derive(Clone, Copy, Debug, Default, Eq)]
pub struct At(pub Span);

impl PartialEq for At {
    fn eq(&self, _: &At) -> bool {
        true
    }
}

impl Hash for At {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// A named expression over params and state, evaluated only where it is used.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Let<T> {
    /// The user's name for it.
    pub name: String,
    /// Its place among the game's `let`s; it uses only earlier ones.
    pub index: usize,
    /// What it stands for.
    pub body: T,
}

/// An operation on one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum UnOp {
    Neg,
    Abs,
    Isqrt,
    Popcount,
}

/// An operation on two numbers. `Div` rounds down, and `Mod` has the divisor's sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum BinOp {
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Pow,
    Shl,
    Shr,
    And,
    Or,
    Xor,
    Min,
    Max,
    Gcd,
    /// How many zeros end a natural number in a base; none end 0.
    Zeros,
}

/// A comparison of two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum CmpOp {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

/// An integer expression.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Num {
    /// A literal.
    Const(Int),
    /// A variable of the scope: a coordinate of the position in moves and endings, an input in `start`.
    Var(usize),
    /// A `for` variable, by its slot.
    Local(usize),
    /// A number param. The rules of an [`Instance`](crate::Instance) have none.
    Param(usize),
    /// A `let`.
    Let(Arc<Let<Num>>),
    /// An operation on one number.
    Unary(UnOp, Box<Num>, At),
    /// An operation on two numbers.
    Binary(BinOp, Box<Num>, Box<Num>, At),
    /// `if C then X else Y`.
    If(Box<Cond>, Box<Num>, Box<Num>),
    /// `min` of a finite set.
    Least(Box<Set>, At),
    /// `max` of a finite set.
    Greatest(Box<Set>, At),
    /// A number that is worked out from data. As a coordinate of a target, it may have any type.
    Of(Box<Data>),
}

/// A condition. `And`, `Or` and `If` evaluate left to right, and only what they need.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cond {
    /// `true` or `false`.
    Const(bool),
    /// A `let`.
    Let(Arc<Let<Cond>>),
    /// `not C`.
    Not(Box<Cond>),
    /// All hold.
    And(Vec<Cond>),
    /// One holds.
    Or(Vec<Cond>),
    /// A comparison; a chain is an `And` of these.
    Compare(CmpOp, Num, Num),
    /// Membership, in an infinite set too.
    In(Num, Set),
    /// `if C then X else Y`.
    If(Box<Cond>, Box<Cond>, Box<Cond>),
    /// A condition on data.
    Of(Box<Data>),
}

/// A set of integers. It is walked in ascending order, each member once.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Set {
    /// Members that are known already.
    Const(IntSet),
    /// A set param. The rules of an [`Instance`](crate::Instance) have none.
    Param(usize),
    /// A `let`.
    Let(Arc<Let<Set>>),
    /// `a..b`.
    Range(Num, Num),
    /// `{1, 7..9}`: each item is a member, or the two ends of a range.
    List(Vec<(Num, Option<Num>)>),
    /// `{item for … if …}`.
    Comprehension(Num, Vec<Clause>),
    /// `divisors(x)`.
    Divisors(Num, At),
    /// `digits(x, base)`.
    Digits(Num, Num, At),
    /// 1, 4, 9, …
    Squares,
    /// 2, 3, 5, …
    Primes(At),
    /// 1, 2, 3, 5, 8, …
    Fibonacci,
    /// 1, b, b², …
    Powers(Num, At),
    /// `S upto x`.
    Upto(Box<Set>, Num),
    /// `if C then X else Y`.
    If(Box<Cond>, Box<Set>, Box<Set>),
    /// A finite set that is worked out from data.
    Of(Box<Data>),
}

/// One step of a run of clauses.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Clause {
    /// Binds `Num::Local(slot)` to each member of a finite set. No two loops of a game share a slot.
    For(usize, Set),
    /// Binds the pattern to each member of a list, or each character of a text, in order.
    Each(Pattern, Data),
    /// Goes on only where the condition holds.
    If(Cond),
}

impl Clause {
    /// The slots that it binds.
    pub fn slots(&self) -> Vec<usize> {
        match self {
            Clause::For(slot, _) => vec![*slot],
            Clause::Each(pattern, _) => pattern.slots(),
            Clause::If(_) => Vec::new(),
        }
    }
}

impl CmpOp {
    /// Every comparison.
    pub const ALL: [CmpOp; 6] = [CmpOp::Eq, CmpOp::Ne, CmpOp::Lt, CmpOp::Le, CmpOp::Gt, CmpOp::Ge];

    /// Whether `a` and `b` compare so.
    #[inline]
    pub fn holds<T: Ord>(self, a: &T, b: &T) -> bool {
        match self {
            CmpOp::Eq => a == b,
            CmpOp::Ne => a != b,
            CmpOp::Lt => a < b,
            CmpOp::Le => a <= b,
            CmpOp::Gt => a > b,
            CmpOp::Ge => a >= b,
        }
    }

    /// The comparison that holds exactly when this one does not.
    #[must_use]
    pub fn negated(self) -> CmpOp {
        match self {
            CmpOp::Eq => CmpOp::Ne,
            CmpOp::Ne => CmpOp::Eq,
            CmpOp::Lt => CmpOp::Ge,
            CmpOp::Le => CmpOp::Gt,
            CmpOp::Gt => CmpOp::Le,
            CmpOp::Ge => CmpOp::Lt,
        }
    }
}

impl<T: Into<Int>> From<T> for Num {
    fn from(value: T) -> Num {
        Num::Const(value.into())
    }
}

impl Num {
    /// `self OP other`, written nowhere.
    #[must_use]
    pub fn op(self, op: BinOp, other: impl Into<Num>) -> Num {
        Num::Binary(op, Box::new(self), Box::new(other.into()), At::default())
    }

    /// `OP(self)`, written nowhere.
    #[must_use]
    pub fn apply(self, op: UnOp) -> Num {
        Num::Unary(op, Box::new(self), At::default())
    }

    /// `self OP other` as a condition.
    pub fn compare(self, op: CmpOp, other: impl Into<Num>) -> Cond {
        Cond::Compare(op, self, other.into())
    }

    /// `if test then yes else no`.
    pub fn choice(test: Cond, yes: Num, no: Num) -> Num {
        Num::If(Box::new(test), Box::new(yes), Box::new(no))
    }

    /// What it is behind any `let`s.
    pub fn plain(&self) -> &Num {
        if let Num::Let(named) = self { named.body.plain() } else { self }
    }

    /// Its value, where it is a literal.
    pub fn constant(&self) -> Option<&Int> {
        if let Num::Const(value) = self.plain() { Some(value) } else { None }
    }
}

impl Cond {
    /// The conjunction, flattened and without constants.
    pub fn all(items: impl IntoIterator<Item = Cond>) -> Cond {
        Cond::join(items, true)
    }

    /// The disjunction, flattened and without constants.
    pub fn any(items: impl IntoIterator<Item = Cond>) -> Cond {
        Cond::join(items, false)
    }

    fn join(items: impl IntoIterator<Item = Cond>, all: bool) -> Cond {
        let mut kept = Vec::new();
        for item in items {
            match item {
                Cond::Const(value) if value == all => {}
                // What stands before a deciding constant still runs, and may fail.
                Cond::Const(_) if kept.iter().any(|earlier| Node::Cond(earlier).can_fail()) => {
                    kept.push(item);
                    break;
                }
                Cond::Const(_) => return item,
                Cond::And(inner) if all => kept.extend(inner),
                Cond::Or(inner) if !all => kept.extend(inner),
                other => kept.push(other),
            }
        }
        match kept.len() {
            0 => Cond::Const(all),
            1 => kept.remove(0),
            _ if all => Cond::And(kept),
            _ => Cond::Or(kept),
        }
    }

    /// Its negation, pushed inwards as a person would write it.
    #[must_use]
    pub fn negated(self) -> Cond {
        match self {
            Cond::Const(value) => Cond::Const(!value),
            Cond::Not(inner) => *inner,
            Cond::Compare(op, a, b) => Cond::Compare(op.negated(), a, b),
            Cond::And(items) => Cond::any(items.into_iter().map(Cond::negated)),
            Cond::Or(items) => Cond::all(items.into_iter().map(Cond::negated)),
            other => Cond::Not(Box::new(other)),
        }
    }

    /// What it is behind any `let`s.
    pub fn plain(&self) -> &Cond {
        if let Cond::Let(named) = self { named.body.plain() } else { self }
    }
}

impl Set {
    /// What it is behind any `let`s.
    pub fn plain(&self) -> &Set {
        if let Set::Let(named) = self { named.body.plain() } else { self }
    }

    /// Whether it can be walked without `upto`.
    pub fn is_finite(&self) -> bool {
        match self.plain() {
            Set::Squares | Set::Primes(_) | Set::Fibonacci | Set::Powers(..) => false,
            Set::If(_, yes, no) => yes.is_finite() && no.is_finite(),
            _ => true,
        }
    }
}
