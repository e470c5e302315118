//! The types of expressions.

use super::{Checked, Checker, Symbolic, Typed};
use crate::syntax::ast::{Expr, Kind, Relation};
use crate::{At, BinOp, CmpOp, Cond, Diagnostic, Node, Num, Set, Span, UnOp};

impl Checker<'_> {
    /// The text of `span` for a hint, where it is short enough to repeat.
    pub(super) fn quoted(&self, span: Span) -> &str {
        Some(self.source.slice(span)).filter(|text| text.len() <= 60 && !text.contains('\n')).unwrap_or("…")
    }

    fn mismatch(&self, wanted: &str, found: &Typed, span: Span) -> Diagnostic {
        let text = self.quoted(span);
        let hint = match (wanted, found) {
            (_, Typed::Symbol(Symbolic::Player, _)) => {
                "a player can only be compared, as in `turn == Alice`".to_owned()
            }
            (_, Typed::Symbol(Symbolic::Outcome, _)) => {
                "an outcome can only be compared, as in `outcome == lose`".to_owned()
            }
            ("a condition", Typed::Num(_)) => format!("did you mean `{text} != 0`?"),
            ("a condition", _) => format!("to test membership, write `x in {text}`"),
            ("a number", Typed::Cond(_)) => format!("to count it, write `(if {text} then 1 else 0)`"),
            ("a number", _) => format!("walk its members with `for k in {text}`, or test one with `in`"),
            (_, Typed::Num(_)) => format!("did you mean `1..{text}` or `{{{text}}}`?"),
            _ => "a set is written like `1..5` or `{1, 3, 7}`".to_owned(),
        };
        Diagnostic::at(span, format!("expected {wanted}, and this is {}", found.kind())).hint(hint)
    }

    fn to_num(&self, typed: Typed, span: Span) -> Checked<Num> {
        if let Typed::Num(num) = typed { Ok(num) } else { Err(self.mismatch("a number", &typed, span)) }
    }

    pub(crate) fn num(&mut self, expr: &Expr) -> Checked<Num> {
        let typed = self.typed(expr)?;
        self.to_num(typed, expr.span)
    }

    pub(crate) fn cond(&mut self, expr: &Expr) -> Checked<Cond> {
        match self.typed(expr)? {
            Typed::Cond(cond) => Ok(cond),
            other => Err(self.mismatch("a condition", &other, expr.span)),
        }
    }

    pub(crate) fn set(&mut self, expr: &Expr) -> Checked<Set> {
        match self.typed(expr)? {
            Typed::Set(set) => Ok(set),
            other => Err(self.mismatch("a set", &other, expr.span)),
        }
    }

    pub(crate) fn finite(&self, set: Set, span: Span) -> Checked<Set> {
        let hint = || format!("say where to stop: `{} upto n`", self.quoted(span));
        if set.is_finite() {
            Ok(set)
        } else {
            Err(Diagnostic::at(span, "this set is infinite, so it cannot be walked").hint(hint()))
        }
    }

    pub(crate) fn typed(&mut self, expr: &Expr) -> Checked<Typed> {
        self.count_terms(1, expr.span)?;
        match &expr.kind {
            Kind::Number(value) => Ok(Typed::Num(Num::Const(value.clone()))),
            Kind::Truth(value) => Ok(Typed::Cond(Cond::Const(*value))),
            Kind::Text(text) => self.quoted_player(text, expr.span),
            Kind::Name(name) => self.lookup(name, expr.span),
            Kind::Turn => self.turn.map(|turn| Typed::Symbol(Symbolic::Player, Num::Var(turn))).ok_or_else(|| {
                Diagnostic::at(expr.span, "`turn` cannot be used here")
                    .hint("the player to move is known only in `let`s, moves and endings")
            }),
            Kind::Call(name, arguments) => self.call(name, arguments, expr.span),
            Kind::Tuple(_) => Err(Diagnostic::at(expr.span, "a tuple can only be a whole target")
                .hint("treat each number by itself, as in `(if c then a else b, n)` or `a == 0 and b == 0`")),
            Kind::Negate(inner) => self.num(inner).map(|inner| Typed::Num(inner.apply(UnOp::Neg))),
            Kind::Not(inner) => self.cond(inner).map(|inner| Typed::Cond(Cond::Not(Box::new(inner)))),
            Kind::Binary(BinOp::Sub, a, b) if let Some(player) = self.hyphenated_player(a.span.to(b.span)) => {
                Ok(player)
            }
            Kind::Binary(op, a, b) => self.binary(*op, a, b, expr.span),
            Kind::And(items) => self.conds(items).map(|items| Typed::Cond(Cond::And(items))),
            Kind::Or(items) => self.conds(items).map(|items| Typed::Cond(Cond::Or(items))),
            Kind::Chain(first, links) => self.chain(first, links).map(Typed::Cond),
            Kind::If(parts) => self.choice(parts),
            Kind::Range(..) | Kind::Upto(..) | Kind::List(_) | Kind::Comprehension(..) => {
                self.written_set(expr).map(Typed::Set)
            }
        }
    }

    fn conds(&mut self, items: &[Expr]) -> Checked<Vec<Cond>> {
        items.iter().map(|item| self.cond(item)).collect()
    }

    fn written_set(&mut self, expr: &Expr) -> Checked<Set> {
        Ok(match &expr.kind {
            Kind::Upto(set, cap) => Set::Upto(Box::new(self.set(set)?), self.num(cap)?),
            Kind::List(items) => {
                let mut member = |item: &Expr| match &item.kind {
                    Kind::Range(low, high) => Ok((self.num(low)?, Some(self.num(high)?))),
                    _ => Ok((self.num(item)?, None)),
                };
                Set::List(items.iter().map(&mut member).collect::<Checked<_>>()?)
            }
            Kind::Comprehension(item, clauses) => {
                let (clauses, item) = self.under(clauses, |this| this.num(item))?;
                Set::Comprehension(item, clauses)
            }
            _ => self.range(expr).map(|(low, high)| Set::Range(low, high))?,
        })
    }

    fn binary(&mut self, op: BinOp, a: &Expr, b: &Expr, span: Span) -> Checked<Typed> {
        match (self.typed(a)?, self.typed(b)?) {
            (Typed::Cond(a), Typed::Cond(b)) if op == BinOp::Xor => self.differ(a, b, span).map(Typed::Cond),
            (Typed::Cond(_), Typed::Cond(_)) if matches!(op, BinOp::And | BinOp::Or) => {
                Err(Diagnostic::at(span, format!("`{}` works on the bits of numbers", op.sign()))
                    .hint("join conditions with `and` or `or`"))
            }
            (x, y) => Ok(Typed::Num(Num::Binary(
                op,
                Box::new(self.to_num(x, a.span)?),
                Box::new(self.to_num(y, b.span)?),
                At(span),
            ))),
        }
    }

    /// Exactly one of two conditions holds.
    fn differ(&mut self, a: Cond, b: Cond, span: Span) -> Checked<Cond> {
        self.count_terms(Node::Cond(&b).walk().count(), span)?;
        Ok(Cond::If(Box::new(a), Box::new(Cond::Not(Box::new(b.clone()))), Box::new(b)))
    }

    fn choice(&mut self, [test, yes, no]: &[Expr; 3]) -> Checked<Typed> {
        let test = Box::new(self.cond(test)?);
        Ok(match (self.typed(yes)?, self.typed(no)?) {
            (Typed::Num(a), Typed::Num(b)) => Typed::Num(Num::choice(*test, a, b)),
            (Typed::Symbol(kind, a), Typed::Symbol(other, b)) if kind == other => {
                Typed::Symbol(kind, Num::choice(*test, a, b))
            }
            (Typed::Cond(a), Typed::Cond(b)) => Typed::Cond(Cond::If(test, Box::new(a), Box::new(b))),
            (Typed::Set(a), Typed::Set(b)) => Typed::Set(Set::If(test, Box::new(a), Box::new(b))),
            (a, b) => {
                let message = format!("`then` gives {}, and `else` gives {}", a.kind(), b.kind());
                return Err(Diagnostic::at(no.span, message).hint("both must be of one kind"));
            }
        })
    }

    fn chain(&mut self, first: &Expr, links: &[(Relation, Expr)]) -> Checked<Cond> {
        let mut left = self.typed(first)?;
        let mut left_span = first.span;
        let mut tests = Vec::new();
        for (index, (relation, expr)) in links.iter().enumerate() {
            if index > 0 {
                self.count_terms(left.node().walk().count(), left_span)?;
            }
            let (test, right) = match relation {
                Relation::Compare(op) => {
                    let right = self.typed(expr)?;
                    (self.compare(*op, (left, left_span), (right.clone(), expr.span))?, right)
                }
                Relation::In | Relation::NotIn => {
                    let (test, right) = self.membership((left, left_span), expr)?;
                    (if *relation == Relation::In { test } else { Cond::Not(Box::new(test)) }, right)
                }
            };
            for optional in self.optional.iter().map(|&index| Num::Var(index)) {
                if Node::Cond(&test).mentions(&optional) {
                    tests.push(optional.compare(CmpOp::Ge, 0));
                }
            }
            tests.push(test);
            left = right;
            left_span = expr.span;
        }
        Ok(Cond::all(tests))
    }

    fn membership(&mut self, (left, span): (Typed, Span), right: &Expr) -> Checked<(Cond, Typed)> {
        if let (Typed::Symbol(..), Kind::List(items)) = (&left, &right.kind) {
            let mut tests = Vec::new();
            for item in items {
                self.count_terms(left.node().walk().count(), span)?;
                let value = self.typed(item)?;
                tests.push(self.compare(CmpOp::Eq, (left.clone(), span), (value, item.span))?);
            }
            return Ok((Cond::any(tests), Typed::Set(Set::List(Vec::new()))));
        }
        let value = self.to_num(left, span)?;
        let set = self.set(right)?;
        Ok((Cond::In(value, set.clone()), Typed::Set(set)))
    }

    fn compare(&mut self, op: CmpOp, (a, a_span): (Typed, Span), (b, b_span): (Typed, Span)) -> Checked<Cond> {
        let equality = matches!(op, CmpOp::Eq | CmpOp::Ne);
        match (a, b) {
            (Typed::Symbol(kind, a), Typed::Symbol(other, b)) if equality && kind == other => Ok(a.compare(op, b)),
            (Typed::Cond(a), Typed::Cond(b)) if equality => {
                let differ = self.differ(a, b, a_span.to(b_span))?;
                Ok(if op == CmpOp::Ne { differ } else { differ.negated() })
            }
            (a, b) => Ok(self.to_num(a, a_span)?.compare(op, self.to_num(b, b_span)?)),
        }
    }
}
