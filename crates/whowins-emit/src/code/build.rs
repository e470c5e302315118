//! Short forms for writing code. They fold what a person would not write, such as `x + 0`.

use whowins_rules::{CmpOp, Int};

use super::{Block, Builtin, Expr, Func, Loop, Op, Stmt, Unary, Var};

macro_rules! conversions {
    ($($type:ty => $make:expr),*) => {$(
        impl From<$type> for Expr {
            fn from(value: $type) -> Expr {
                $make(value.into())
            }
        }
    )*};
}
conversions!(i32 => Expr::Int, u64 => Expr::Int, usize => Expr::Int, Int => Expr::Int);
conversions!(bool => Expr::Bool, Var => Expr::Var, &str => Expr::Text);

/// Anything that stands for an expression.
pub(crate) trait Term: Into<Expr> {
    fn op(self, op: Op, other: impl Into<Expr>) -> Expr {
        let a: Expr = self.into();
        let b: Expr = other.into();
        let is = |expr: &Expr, value: i64| *expr == Expr::Int(value.into());
        match (op, &a, &b) {
            (Op::Add, Expr::Int(x), Expr::Int(y)) => Expr::Int(x + y),
            (Op::Sub, Expr::Int(x), Expr::Int(y)) => Expr::Int(x - y),
            (Op::Compare(test), Expr::Int(x), Expr::Int(y)) => Expr::Bool(test.holds(x, y)),
            (Op::Compare(test), Expr::Text(x), Expr::Text(y)) => Expr::Bool(test.holds(x, y)),
            (Op::Compare(test), ..) if a == b => Expr::Bool(test.holds(&0, &0)),
            (Op::Add | Op::Sub | Op::BitXor | Op::Shl | Op::Shr, ..) if is(&b, 0) => a,
            (Op::Mul | Op::Div, ..) if is(&b, 1) => a,
            (Op::Add | Op::BitXor, ..) if is(&a, 0) => b,
            (Op::Mul, ..) if is(&a, 1) => b,
            (Op::Mul, ..) if is(&a, 0) => a,
            (Op::And | Op::Or, Expr::Bool(known), other) | (Op::And | Op::Or, other, Expr::Bool(known)) => {
                if *known == (op == Op::And) { other.clone() } else { Expr::Bool(*known) }
            }
            _ => Expr::Binary(op, Box::new(a), Box::new(b)),
        }
    }

    fn apply(self, op: Unary) -> Expr {
        match (op, self.into()) {
            (Unary::Not, Expr::Bool(known)) => Expr::Bool(!known),
            (Unary::Not, Expr::Unary(Unary::Not, inner)) => *inner,
            (Unary::Not, Expr::Binary(Op::Compare(test), a, b)) => Expr::Binary(Op::Compare(test.negated()), a, b),
            (Unary::Neg, Expr::Int(value)) => Expr::Int(-&value),
            (Unary::Widen, wide) if wide.is_wide() => wide,
            (_, other) => Expr::Unary(op, Box::new(other)),
        }
    }

    fn negated(self) -> Expr {
        self.apply(Unary::Not)
    }

    fn and(self, other: impl Into<Expr>) -> Expr {
        self.op(Op::And, other)
    }

    fn or(self, other: impl Into<Expr>) -> Expr {
        self.op(Op::Or, other)
    }

    fn equals(self, other: impl Into<Expr>) -> Expr {
        self.op(Op::Compare(CmpOp::Eq), other)
    }

    fn differs(self, other: impl Into<Expr>) -> Expr {
        self.op(Op::Compare(CmpOp::Ne), other)
    }

    fn below(self, other: impl Into<Expr>) -> Expr {
        self.op(Op::Compare(CmpOp::Lt), other)
    }

    fn at_most(self, other: impl Into<Expr>) -> Expr {
        self.op(Op::Compare(CmpOp::Le), other)
    }

    fn above(self, other: impl Into<Expr>) -> Expr {
        self.op(Op::Compare(CmpOp::Gt), other)
    }

    fn at_least(self, other: impl Into<Expr>) -> Expr {
        self.op(Op::Compare(CmpOp::Ge), other)
    }

    /// 1 where it holds, and else 0.
    fn counted(self) -> Expr {
        choice(self.into(), 1, 0)
    }

    /// Of a list or a text.
    fn length(self) -> Expr {
        Builtin::Len.of([self.into()])
    }

    fn member(self, place: impl Into<Expr>) -> Expr {
        Builtin::Member.of([self.into(), place.into()])
    }

    /// Of a tuple.
    fn field(self, place: usize) -> Expr {
        match self.into() {
            Expr::Make(_, mut members) => members.swap_remove(place),
            tuple => Builtin::Field(place).of([tuple]),
        }
    }

    fn returned(self) -> Stmt {
        Stmt::Return(self.into())
    }
}

impl<T: Into<Expr>> Term for T {}

macro_rules! operators {
    ($($trait:ident $method:ident $op:ident),*) => {$(
        impl<T: Into<Expr>> std::ops::$trait<T> for Expr {
            type Output = Expr;
            fn $method(self, other: T) -> Expr {
                self.op(Op::$op, other)
            }
        }

        impl<T: Into<Expr>> std::ops::$trait<T> for Var {
            type Output = Expr;
            fn $method(self, other: T) -> Expr {
                self.op(Op::$op, other)
            }
        }
    )*};
}
operators!(Add add Add, Sub sub Sub, Mul mul Mul, Div div Div, Rem rem Mod, BitXor bitxor BitXor, BitAnd bitand BitAnd);

pub(crate) fn choice(test: Expr, yes: impl Into<Expr>, no: impl Into<Expr>) -> Expr {
    match (test, yes.into(), no.into()) {
        (Expr::Bool(true), chosen, _) | (Expr::Bool(false), _, chosen) => chosen,
        (_, yes, no) if yes == no => yes,
        (test, Expr::Bool(yes), Expr::Bool(_)) => {
            if yes {
                test
            } else {
                test.negated()
            }
        }
        (Expr::Unary(Unary::Not, test), yes, no) => Expr::Choice(test, Box::new(no), Box::new(yes)),
        (test, yes, no) => Expr::Choice(Box::new(test), Box::new(yes), Box::new(no)),
    }
}

/// `if test { body }`
pub(crate) fn when(test: impl Into<Expr>, body: impl Into<Block>) -> Stmt {
    Stmt::If(test.into(), body.into(), Vec::new())
}

impl Expr {
    pub(crate) fn is_wide(&self) -> bool {
        match self {
            Expr::Unary(op, _) => *op == Unary::Widen,
            Expr::Binary(op, a, _) => !matches!(op, Op::Compare(_) | Op::And | Op::Or) && a.is_wide(),
            _ => false,
        }
    }

    /// Whether it is as short and as cheap as a name for it would be.
    pub(crate) fn is_leaf(&self) -> bool {
        matches!(self, Expr::Int(_) | Expr::Bool(_) | Expr::Var(_))
    }

    /// Whether it reads well inside another expression.
    pub(crate) fn is_short(&self) -> bool {
        match self {
            Expr::Unary(Unary::Not, inner) => inner.is_short(),
            _ => self.operands().into_iter().all(Expr::is_leaf),
        }
    }

    /// `while self { body }`, which runs about `rounds` times.
    pub(crate) fn repeat(self, rounds: f64, body: impl Into<Block>) -> Stmt {
        Stmt::Loop(Loop::While(self), rounds, body.into())
    }
}

impl Var {
    pub(crate) fn be(self, value: impl Into<Expr>) -> Stmt {
        Stmt::Let(self, value.into())
    }

    pub(crate) fn set(self, value: impl Into<Expr>) -> Stmt {
        Stmt::Set(self, Vec::new(), value.into())
    }

    pub(crate) fn at(self, index: impl Into<Expr>) -> Expr {
        Expr::Index(self, vec![index.into()])
    }

    pub(crate) fn set_at(self, index: impl Into<Expr>, value: impl Into<Expr>) -> Stmt {
        Stmt::Set(self, vec![index.into()], value.into())
    }

    pub(crate) fn push(self, value: impl Into<Expr>) -> Stmt {
        Stmt::Push(self, value.into())
    }

    /// A loop from `low` up to `high`.
    pub(crate) fn count(
        self,
        low: impl Into<Expr>,
        high: impl Into<Expr>,
        rounds: f64,
        body: impl Into<Block>,
    ) -> Stmt {
        Stmt::Loop(Loop::Range { var: self, low: low.into(), high: high.into(), down: false }, rounds, body.into())
    }

    /// A loop over a list.
    pub(crate) fn each(self, list: impl Into<Expr>, rounds: f64, body: impl Into<Block>) -> Stmt {
        Stmt::Loop(Loop::Each(self, list.into()), rounds, body.into())
    }
}

impl Func {
    pub(crate) fn call(self, arguments: impl IntoIterator<Item = impl Into<Expr>>) -> Expr {
        Expr::Call(self, arguments.into_iter().map(Into::into).collect())
    }
}

impl Builtin {
    /// Where it takes one simple operation.
    pub(crate) fn of(self, operands: impl Into<Vec<Expr>>) -> Expr {
        self.costing(1.0, operands)
    }

    pub(crate) fn costing(self, operations: f64, operands: impl Into<Vec<Expr>>) -> Expr {
        Expr::Builtin(self, operands.into(), operations)
    }
}
