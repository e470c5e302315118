//! Comparisons and membership.

use whowins_words::words;

use super::{Checked, Checker, Symbolic, Typed};
use crate::syntax::ast::{Expr, Kind, Relation};
use crate::{BinOp, CmpOp, Cond, Data, Diagnostic, Function, Node, Num, Set, Span, Type};

/// An operand, and where it is written.
type Side = (Typed, Span);

fn test(function: Function, arguments: [Data; 2], span: Span) -> Cond {
    Typed::call(function, arguments, Type::Truth, span).into_data().into_cond()
}

/// No comparison holds where the plies that `side` is worked out from are undefined.
fn add_tests_of_plies(side: &Num, tests: &mut Vec<Cond>) {
    match side.plain() {
        Num::Unary(_, a, _) => add_tests_of_plies(a, tests),
        Num::Binary(_, a, b, _) => [a, b].into_iter().for_each(|side| add_tests_of_plies(side, tests)),
        Num::Of(data)
            if let Data::Call(call) = &**data
                && call.function == Function::Defined =>
        {
            tests.extend(call.arguments.iter().map(|plies| plies.clone().into_num().compare(CmpOp::Ge, 0)));
        }
        _ => {}
    }
}

impl Checker<'_> {
    pub(super) fn chain(&mut self, first: &Expr, links: &[(Relation, Expr)]) -> Checked<Cond> {
        let mut left = (self.typed(first)?, first.span);
        let mut tests = Vec::new();
        for (index, (relation, expr)) in links.iter().enumerate() {
            if index > 0 {
                self.count_again(&left)?;
            }
            let (test, right) = match relation {
                Relation::Compare(op) => {
                    let right = self.typed(expr)?;
                    (self.compare(*op, left, (right.clone(), expr.span))?, right)
                }
                Relation::In | Relation::NotIn => {
                    let (test, right) = self.membership(left, expr)?;
                    (if *relation == Relation::In { test } else { Cond::Not(Box::new(test)) }, right)
                }
            };
            for optional in self.optional.iter().map(|&index| Num::Var(index)) {
                if Node::Cond(&test).mentions(&optional) {
                    tests.push(optional.compare(CmpOp::Ge, 0));
                }
            }
            if let Cond::Compare(_, a, b) = &test {
                [a, b].into_iter().for_each(|side| add_tests_of_plies(side, &mut tests));
            }
            tests.push(test);
            left = (right, expr.span);
        }
        Ok(Cond::all(tests))
    }

    /// For an operand that is written out once more.
    fn count_again(&mut self, (operand, span): &Side) -> Checked<()> {
        self.count_terms(operand.node().walk().count(), *span)
    }

    fn membership(&mut self, left: Side, right: &Expr) -> Checked<(Cond, Typed)> {
        let no_set = Typed::Set(Set::List(Vec::new()));
        let is_range = |item: &Expr| matches!(item.kind, Kind::Range(..));
        match (&left.0, &right.kind) {
            // Values of any type may be listed.
            (Typed::Symbol(..) | Typed::Data(..), Kind::Set(items)) if !items.iter().any(is_range) => {
                let mut tests = Vec::new();
                for item in items {
                    self.count_again(&left)?;
                    let value = self.typed(item)?;
                    tests.push(self.compare(CmpOp::Eq, left.clone(), (value, item.span))?);
                }
                return Ok((Cond::any(tests), no_set));
            }
            (Typed::Num(value), Kind::Stepped(parts)) => {
                self.count_again(&left)?;
                let members = self.progression(parts)?;
                let is_on_step = value.clone().op(BinOp::Sub, members.low.clone()).op(BinOp::Mod, members.step);
                let is_within = Cond::In(value.clone(), Set::Range(members.low, members.high));
                return Ok((Cond::And(vec![is_on_step.compare(CmpOp::Eq, 0), is_within]), no_set));
            }
            _ => {}
        }
        let (value, span) = left;
        let members = self.typed(right)?;
        let test = match members.clone() {
            Typed::Set(set) => Cond::In(self.to_num(value, span)?, set),
            other => {
                let wanted = self.member_type(&other, right.span)?;
                let (_, sequence) = self.as_sequence(other, right.span)?;
                test(Function::Contains, [sequence, self.fitted(value, &wanted, span)?.1], span.to(right.span))
            }
        };
        Ok((test, members))
    }

    fn compare(&mut self, op: CmpOp, (a, a_span): Side, (b, b_span): Side) -> Checked<Cond> {
        let equality = matches!(op, CmpOp::Eq | CmpOp::Ne);
        let span = a_span.to(b_span);
        let names_player = |side: &Typed| matches!(side, Typed::Data(_, text) if self.named_player(text).is_some());
        match (a, b) {
            (Typed::Symbol(kind, a), Typed::Symbol(other, b)) if equality && kind == other => Ok(a.compare(op, b)),
            (Typed::Cond(a), Typed::Cond(b)) if equality => {
                let differ = self.differ(a, b, span)?;
                Ok(if op == CmpOp::Ne { differ } else { differ.negated() })
            }
            (a @ Typed::Symbol(Symbolic::Player, _), b @ Typed::Data(Type::Text, _))
            | (a @ Typed::Data(Type::Text, _), b @ Typed::Symbol(Symbolic::Player, _))
                if equality =>
            {
                Ok(self.to_player(a, a_span)?.compare(op, self.to_player(b, b_span)?))
            }
            (a, b) if equality && names_player(&a) && names_player(&b) => {
                Ok(self.to_player(a, a_span)?.compare(op, self.to_player(b, b_span)?))
            }
            (Typed::Set(a), Typed::Set(b)) if equality => {
                Ok(test(Function::Compare(op), [self.finite(a, a_span)?.into(), self.finite(b, b_span)?.into()], span))
            }
            (Typed::Data(Type::Letters, _), _) | (Typed::Set(_), Typed::Set(_)) if !equality => {
                Err(Diagnostic::at(span, words!("sets have no order", "集合之间不能比较大小")).hint(words!(
                    "compare their sizes with `len`, or test each member with `in`",
                    "用 `len` 比较它们的元素个数，或者用 `in` 逐个判断"
                )))
            }
            (Typed::Data(kind, a), b @ Typed::Data(..)) => {
                Ok(test(Function::Compare(op), [a, self.fitted(b, &kind, b_span)?.1], span))
            }
            (Typed::Set(_), b @ Typed::Data(Type::List(_), _)) => {
                Err(self.mismatch(words!("a set", "集合"), &b, b_span))
            }
            (Typed::Symbol(Symbolic::Outcome, _), Typed::Data(Type::Text, _)) => {
                Err(Diagnostic::at(b_span, words!("an outcome is not a text", "胜负不是字符串"))
                    .hint(words!("leave out the quotes: `outcome == win`", "去掉引号：`outcome == win`")))
            }
            (Typed::Data(Type::Text, _), b @ Typed::Num(_)) => {
                Err(self.mismatch(words!("a text", "字符串"), &b, b_span))
            }
            (a, b) => Ok(self.to_num(a, a_span)?.compare(op, self.to_num(b, b_span)?)),
        }
    }
}
