//! Whether a number is in a set: by comparisons where they can say it, else by a helper, else by a loop.

use whowins_rules::{BinOp, CmpOp, Cond, Linear, Num, Set};

use super::sets::{INLINE_MEMBERS, STORED_MEMBERS, runs_of};
use super::{Scope, Writer};
use crate::Fit;
use crate::code::{Expr, Term, Type, choice, when};

impl Writer<'_> {
    pub(super) fn contains(&mut self, scope: &Scope, set: &Set, member: &Num) -> Fit<Expr> {
        let set = scope.facts.resolve(set);
        if let Some(test) = as_comparisons(scope, &set, member) {
            return self.cond(scope, &test);
        }
        Ok(match set {
            Set::Const(known) if known.runs().len() <= INLINE_MEMBERS || known.count() > STORED_MEMBERS.into() => {
                self.contains(scope, &runs_of(&known)?, member)?
            }
            Set::Const(known) => {
                let members = self.word_members(&known)?;
                let list = self.code.global("MEMBERS", Type::Data(members), "");
                self.is_listed(list).call([self.num(scope, member)?])
            }
            Set::If(test, yes, no) => choice(
                self.cond(scope, &test)?,
                self.contains(&scope.given(&test, true), &yes, member)?,
                self.contains(&scope.given(&test, false), &no, member)?,
            ),
            Set::Powers(base, _) => self.is_power().call([self.num(scope, member)?, self.raised(scope, &base, 2)?]),
            Set::Squares => self.is_square().call([self.num(scope, member)?]),
            Set::Fibonacci => self.is_fibonacci().call([self.num(scope, member)?]),
            Set::Primes(_) => {
                let value = self.num(scope, member)?;
                self.is_prime(value, scope.facts.range(member).high.to_f64())?
            }
            other => self.look_through(scope, &other, member)?,
        })
    }

    fn look_through(&mut self, scope: &Scope, set: &Set, member: &Num) -> Fit<Expr> {
        let wanted = self.code.int("wanted");
        let var = self.code.int("member");
        let mut body = self.walk(scope, set, None, var, vec![when(var.equals(wanted), [true.returned()])])?;
        body.push(false.returned());
        let func = self.code.define("contains", "", &[wanted], Some(Type::Bool), body);
        Ok(func.call([self.num(scope, member)?]))
    }
}

/// `member in set` as a condition of the rule language that needs no loop.
fn as_comparisons(scope: &Scope, set: &Set, member: &Num) -> Option<Cond> {
    let is = |op, other: &Num| member.clone().compare(op, other.clone());
    let between = |low: &Num, high: &Num| match low == high {
        true => is(CmpOp::Eq, low),
        false => Cond::all([low.clone().compare(CmpOp::Le, member.clone()), is(CmpOp::Le, high)]),
    };
    let is_positive =
        || if scope.facts.range(member).at_least(1) { Cond::Const(true) } else { is(CmpOp::Gt, &0.into()) };
    Some(match set {
        Set::Range(low, high) => between(low, high),
        Set::List(items) => Cond::any(items.iter().map(|(low, high)| between(low, high.as_ref().unwrap_or(low)))),
        Set::Upto(inner, cap) => Cond::all([is(CmpOp::Le, cap), Cond::In(member.clone(), (**inner).clone())]),
        Set::Divisors(of, _) => {
            let divides = of.clone().op(BinOp::Mod, member.clone()).compare(CmpOp::Eq, 0);
            Cond::all([is_positive(), of.clone().compare(CmpOp::Gt, 0), divides])
        }
        Set::Powers(base, _) if base.constant() == Some(&2.into()) => {
            let mut one_less = Linear::of(member);
            one_less.constant = &one_less.constant - 1;
            Cond::all([is_positive(), member.clone().op(BinOp::And, one_less.to_num()).compare(CmpOp::Eq, 0)])
        }
        _ => return None,
    })
}
