//! Loops over sets, and membership.

use whowins_rules::{BinOp, Calculator, Clause, CmpOp, Cond, Int, IntSet, Num, Set};

use super::{Scope, Writer};
use crate::analysis::End;
use crate::code::{Block, Expr, Op, Stmt, Term, Type, Var, choice, when};
use crate::{Fit, Unfit};

/// Up to this many members are written into the loop, and more into a constant.
const INLINE_MEMBERS: usize = 12;
/// The most members of a constant.
const STORED_MEMBERS: usize = 4000;

/// What stands in the innermost of some clauses.
pub(crate) type Body<'b> = &'b mut dyn FnMut(&mut Writer<'_>, &Scope) -> Fit<Block>;

fn capped(high: &Num, cap: Option<&Num>) -> Num {
    cap.map_or(high.clone(), |cap| high.clone().op(BinOp::Min, cap.clone()))
}

impl Writer<'_> {
    /// Runs `body` for each binding of the clauses' variables, perhaps more than once.
    pub(crate) fn clauses(&mut self, scope: &Scope, clauses: &[Clause], body: Body<'_>) -> Fit<Block> {
        let Some((first, rest)) = clauses.split_first() else { return body(self, scope) };
        let mut inner = scope.clone();
        inner.facts.enter(first);
        match first {
            _ if inner.facts.is_impossible() => Ok(Vec::new()),
            Clause::If(test) => Ok(vec![when(self.cond(scope, test)?, self.clauses(&inner, rest, body)?)]),
            Clause::For(slot, set) => {
                let var = self.code.int(self.game.locals.get(*slot).map_or("k", String::as_str));
                inner.bind(Num::Local(*slot), var);
                let body = self.clauses(&inner, rest, body)?;
                self.walk(scope, set, None, var, body)
            }
        }
    }

    /// Runs `body` with `var` as each member of `set` up to `cap`. Ranges, constants and infinite sets ascend.
    pub(crate) fn walk(&mut self, scope: &Scope, set: &Set, cap: Option<&Num>, var: Var, body: Block) -> Fit<Block> {
        let top = cap.map_or(End::Above, |cap| scope.facts.range(cap).high);
        let rounds = scope.facts.rounds(set, &top);
        let uncapped = cap.is_none_or(|cap| scope.facts.members(set).high <= scope.facts.range(cap).low);
        let cap = cap.filter(|_| !uncapped);
        let mut block = Vec::new();
        let last = |this: &mut Self, block: &mut Block| -> Fit<Expr> {
            let value = this.num(scope, cap.ok_or_else(|| Unfit::Because("a set has no end".to_owned()))?)?;
            Ok(this.named("last", value, block))
        };
        let filtered = |this: &mut Self, body: Block| -> Fit<Block> {
            Ok(if let Some(cap) = cap { vec![when(var.at_most(this.num(scope, cap)?), body)] } else { body })
        };
        let until = |last: Expr, body: Block| [vec![when(var.above(last), [Stmt::Break])], body].concat();
        let walked = match scope.facts.resolve(set) {
            _ if scope.facts.is_impossible() || scope.facts.members(set).is_empty() => return Ok(block),
            Set::Upto(inner, bound) => return self.walk(scope, &inner, Some(&capped(&bound, cap)), var, body),
            Set::If(test, yes, no) => {
                let yes = self.walk(&scope.given(&test, true), &yes, cap, var, body.clone())?;
                Stmt::If(self.cond(scope, &test)?, yes, self.walk(&scope.given(&test, false), &no, cap, var, body)?)
            }
            Set::Range(low, high) => {
                let high = capped(&high, cap);
                // The counter steps one past its end.
                self.num(scope, &high.clone().op(BinOp::Add, 1))?;
                var.count(self.num(scope, &low)?, self.num(scope, &high)?, rounds, body)
            }
            Set::Const(known) if known.runs().len() == 1 || known.count() > STORED_MEMBERS.into() => {
                let runs = known.runs().iter().map(|(low, high)| (low.clone().into(), Some(high.clone().into())));
                return self.walk(scope, &Set::List(runs.collect()), cap, var, body);
            }
            Set::Const(known) => var.each(self.constants("MEMBERS", &known)?, rounds, filtered(self, body)?),
            Set::Param(index) if let Some(&list) = scope.lists.get(&index) => {
                var.each(list, rounds, filtered(self, body)?)
            }
            Set::List(items) => {
                let mut singles = Vec::new();
                for (low, high) in items {
                    match high {
                        Some(high) => block.extend(self.walk(scope, &Set::Range(low, high), cap, var, body.clone())?),
                        None => singles.push(self.num(scope, &low)?),
                    }
                }
                if singles.is_empty() {
                    return Ok(block);
                }
                let rounds = singles.len() as f64;
                var.each(Expr::Items(singles), rounds, filtered(self, body)?)
            }
            Set::Comprehension(item, clauses) => {
                let body = filtered(self, body)?;
                return self.clauses(scope, &clauses, &mut |this, inner| {
                    Ok([vec![var.be(this.num(inner, &item)?)], body.clone()].concat())
                });
            }
            Set::Divisors(of, _) => {
                let most = scope.facts.range(&of).high.to_f64().max(2.0);
                // On average a number has ln n divisors.
                var.each(self.divisors(most).call([self.num(scope, &of)?]), 2.0 * most.ln(), filtered(self, body)?)
            }
            Set::Digits(of, base, _) => {
                let rest = self.code.int("rest");
                let more = self.code.variable("more", Type::Bool);
                let radix = self.raised(scope, &base, 2)?;
                let radix = self.named("base", radix, &mut block);
                block.extend([rest.be(self.raised(scope, &of, 0)?), more.be(true)]);
                let step = vec![rest.set(rest / radix.clone()), more.set(rest.above(0))];
                let rounds = rounds / scope.facts.range(&base).raised(2).low.to_f64().log2();
                Expr::from(more).repeat(rounds, [vec![var.be(rest % radix)], filtered(self, body)?, step].concat())
            }
            Set::Squares => {
                let root = self.code.int("root");
                let last = last(self, &mut block)?;
                let natural = cap.is_some_and(|cap| scope.facts.range(cap).at_least(0));
                root.count(
                    1,
                    self.isqrt(if natural { last } else { last.op(Op::Max, 0) }),
                    rounds,
                    [vec![var.be(root * root)], body].concat(),
                )
            }
            Set::Primes(_) => var.each(self.sieve(top.to_f64())?.1, rounds, until(last(self, &mut block)?, body)),
            Set::Fibonacci => {
                let known = self.known(&Set::Fibonacci, &top)?;
                var.each(self.constants("FIBONACCI", &known)?, rounds, until(last(self, &mut block)?, body))
            }
            Set::Powers(base, _) => {
                let last = last(self, &mut block)?;
                let base = self.raised(scope, &base, 2)?;
                let base = self.named("base", base, &mut block);
                let power = self.code.int("power");
                block.push(power.be(1));
                let step = vec![when(power.above(last.clone() / base.clone()), [Stmt::Break]), power.set(power * base)];
                power.at_most(last).repeat(rounds, [vec![var.be(power)], body, step].concat())
            }
            Set::Param(_) | Set::Let(_) => return Err(Unfit::Because("a set is used before it is read".to_owned())),
        };
        block.push(walked);
        Ok(block)
    }

    /// The members of a set that depends on nothing, up to `top`; at least those up to 1.
    fn known(&self, set: &Set, top: &End) -> Fit<IntSet> {
        let top = top.finite().ok_or_else(|| Unfit::Because("a set has no end".to_owned()))?;
        let bounded = Set::Upto(Box::new(set.clone()), top.clone().max(Int::ONE).into());
        Ok(Calculator::new(&[], self.budget).set(&bounded)?)
    }

    fn constants(&mut self, name: &str, known: &IntSet) -> Fit<Expr> {
        let members: Vec<Int> = known.iter().collect();
        if members.iter().any(|member| member.bits() > self.bits()) {
            return Err(Unfit::Because("a set has a member of more than 64 bits".to_owned()));
        }
        Ok(match members.len() {
            ..=INLINE_MEMBERS => Expr::Items(members.into_iter().map(Expr::Int).collect()),
            _ => self.code.global(name, Type::Data(members), "").into(),
        })
    }

    pub(super) fn contains(&mut self, scope: &Scope, set: &Set, member: &Num) -> Fit<Expr> {
        let is = |op, other: &Num| member.clone().compare(op, other.clone());
        let between = |low: &Num, high: &Num| match low == high {
            true => is(CmpOp::Eq, low),
            false => Cond::all([low.clone().compare(CmpOp::Le, member.clone()), is(CmpOp::Le, high)]),
        };
        let range = scope.facts.range(member);
        let positive = if range.at_least(1) { Cond::Const(true) } else { is(CmpOp::Gt, &0.into()) };
        let test = match scope.facts.resolve(set) {
            Set::Range(low, high) => between(&low, &high),
            Set::List(items) => Cond::any(items.iter().map(|(low, high)| between(low, high.as_ref().unwrap_or(low)))),
            Set::Const(known) if known.runs().len() <= INLINE_MEMBERS || known.count() > STORED_MEMBERS.into() => {
                Cond::any(known.runs().iter().map(|(low, high)| between(&low.clone().into(), &high.clone().into())))
            }
            Set::Const(known) => {
                let list = self.code.global("MEMBERS", Type::Data(known.iter().collect()), "");
                self.constants("", &known)?;
                return Ok(self.is_listed(list).call([self.num(scope, member)?]));
            }
            Set::Upto(inner, cap) => Cond::all([is(CmpOp::Le, &cap), Cond::In(member.clone(), *inner)]),
            Set::If(test, yes, no) => {
                let yes = self.contains(&scope.given(&test, true), &yes, member)?;
                return Ok(choice(
                    self.cond(scope, &test)?,
                    yes,
                    self.contains(&scope.given(&test, false), &no, member)?,
                ));
            }
            Set::Divisors(of, _) => Cond::all([
                positive,
                of.clone().compare(CmpOp::Gt, 0),
                of.op(BinOp::Mod, member.clone()).compare(CmpOp::Eq, 0),
            ]),
            Set::Powers(base, _) if base.constant() == Some(&2.into()) => {
                let mut before = whowins_rules::Linear::of(member);
                before.constant = &before.constant - 1;
                Cond::all([positive, member.clone().op(BinOp::And, before.to_num()).compare(CmpOp::Eq, 0)])
            }
            Set::Powers(base, _) => {
                return Ok(self.is_power().call([self.num(scope, member)?, self.raised(scope, &base, 2)?]));
            }
            Set::Squares => return Ok(self.is_square().call([self.num(scope, member)?])),
            Set::Fibonacci => return Ok(self.is_fibonacci().call([self.num(scope, member)?])),
            Set::Primes(_) => {
                let value = self.num(scope, member)?;
                return Ok(self.is_prime(value, range.high.to_f64()));
            }
            other => {
                let wanted = self.code.int("wanted");
                let var = self.code.int("member");
                let search = self.walk(scope, &other, None, var, vec![when(var.equals(wanted), [true.returned()])])?;
                let func = self.code.define(
                    "contains",
                    "",
                    &[wanted],
                    Some(Type::Bool),
                    [search, vec![false.returned()]].concat(),
                );
                return Ok(func.call([self.num(scope, member)?]));
            }
        };
        self.cond(scope, &test)
    }

    /// The member that is `better` than all the others, or 0 if there is none.
    pub(super) fn extreme(&mut self, scope: &Scope, set: &Set, better: CmpOp) -> Fit<Expr> {
        let best = self.code.int("best");
        let var = self.code.int("member");
        let found = self.code.variable("found", Type::Bool);
        let keep = vec![when(found.negated().or(var.op(Op::Compare(better), best)), [best.set(var), found.set(true)])];
        let body = [vec![best.be(0), found.be(false)], self.walk(scope, set, None, var, keep)?, vec![best.returned()]]
            .concat();
        let name = if better == CmpOp::Lt { "least" } else { "greatest" };
        Ok(Expr::Call(self.code.define(name, "", &[], Some(Type::Int), body), Vec::new()))
    }
}
