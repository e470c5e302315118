//! Loops over sets, and `min` and `max` of a set.

use whowins_analysis::End;
use whowins_rules::{At, BinOp, Calculator, Clause, CmpOp, Int, IntSet, Num, Set};
use whowins_words::words;

use super::divisors::most_primes;
use super::{Scope, Visits, Writer};
use crate::code::{Block, Expr, Op, Stmt, Term, Type, Var, when};
use crate::divisibility::{lemmas, over_primes};
use crate::{Fit, Unfit};

/// Up to this many members are written into the loop, and more into a constant.
pub(super) const INLINE_MEMBERS: usize = 12;
/// The most members of a constant. A larger set is written as its runs, of which there may be as many.
pub(super) const STORED_MEMBERS: usize = 4000;

/// What stands in the innermost of some clauses.
pub(crate) type Body<'b> = &'b mut dyn FnMut(&mut Writer<'_>, &Scope) -> Fit<Block>;

/// A loop that is being written.
struct Walk<'a> {
    scope: &'a Scope,
    /// The greatest member that counts, where some member may be greater.
    cap: Option<&'a Num>,
    /// The greatest that the cap can be.
    top: End,
    rounds: f64,
    var: Var,
    body: Block,
}

fn capped(high: &Num, cap: Option<&Num>) -> Num {
    cap.map_or(high.clone(), |cap| high.clone().op(BinOp::Min, cap.clone()))
}

fn endless() -> Unfit {
    Unfit::because(words!("a set has no end", "有一个集合是无限的"))
}

/// The set as a list of its runs.
pub(super) fn runs_of(known: &IntSet) -> Fit<Set> {
    if known.runs().len() > STORED_MEMBERS {
        return Err(Unfit::because(words!("a set has too many members to write out", "集合的元素太多，无法写出")));
    }
    Ok(Set::List(known.runs().iter().map(|(low, high)| (low.clone().into(), Some(high.clone().into()))).collect()))
}

impl Writer<'_> {
    /// Runs `body` for each binding of the clauses' variables, perhaps more than once.
    pub(crate) fn clauses(&mut self, scope: &Scope, clauses: &[Clause], body: Body<'_>) -> Fit<Block> {
        let Some((first, rest)) = clauses.split_first() else { return body(self, scope) };
        let mut inner = scope.clone();
        inner.facts.enter(first);
        lemmas(first).iter().for_each(|lemma| inner.facts.assume(lemma, true));
        match first {
            _ if inner.facts.is_impossible() => Ok(Vec::new()),
            Clause::Each(..) => self.bindings(scope, clauses, &[], Visits::AtLeastOnce, body),
            Clause::If(test) => Ok(vec![when(self.cond(scope, test)?, self.clauses(&inner, rest, body)?)]),
            Clause::For(slot, set) => {
                let var = self.code.int(self.game.locals.get(*slot).map_or("k", String::as_str));
                inner.bind_local(*slot, var.into());
                if let Some((of, rest)) = over_primes(*slot, set, rest) {
                    inner.facts.include(&Num::Local(*slot), &Set::Primes(At::default()));
                    let most = scope.facts.range(of).high.to_f64();
                    let primes = self.prime_divisors(most)?.call([self.num(scope, of)?]);
                    return Ok(vec![var.each(primes, most_primes(most), self.clauses(&inner, &rest, body)?)]);
                }
                let body = self.clauses(&inner, rest, body)?;
                self.walk(scope, set, None, var, body)
            }
        }
    }

    /// Runs `body` with `var` as each member of `set` up to `cap`. Ranges, constants and infinite sets ascend.
    pub(crate) fn walk(&mut self, scope: &Scope, set: &Set, cap: Option<&Num>, var: Var, body: Block) -> Fit<Block> {
        self.count_parts(1)?;
        let members = scope.facts.members(set);
        if scope.facts.is_impossible() || members.is_empty() {
            return Ok(Vec::new());
        }
        let top = cap.map_or(End::Above, |cap| scope.facts.range(cap).high);
        let rounds = scope.facts.rounds(set, &top);
        let cap = cap.filter(|cap| members.high > scope.facts.range(cap).low);
        let walk = Walk { scope, cap, top, rounds, var, body };
        match scope.facts.resolve(set) {
            Set::Upto(inner, bound) => self.walk(scope, &inner, Some(&capped(&bound, cap)), var, walk.body),
            Set::If(test, yes, no) => {
                let copy = self.copy(&walk.body)?;
                let yes = self.walk(&scope.given(&test, true), &yes, cap, var, copy)?;
                let no = self.walk(&scope.given(&test, false), &no, cap, var, walk.body)?;
                Ok(vec![Stmt::If(self.cond(scope, &test)?, yes, no)])
            }
            Set::Range(low, high) => self.walk_range(walk, &low, &high),
            Set::Const(known) if known.runs().len() == 1 || known.count() > STORED_MEMBERS.into() => {
                self.walk(scope, &runs_of(&known)?, cap, var, walk.body)
            }
            Set::Const(known) => {
                let list = self.constants("MEMBERS", &known)?;
                self.walk_list(walk, list)
            }
            Set::Param(index) if let Some(&list) = scope.lists.get(&index) => self.walk_list(walk, list.into()),
            Set::List(items) => self.walk_items(walk, items),
            Set::Comprehension(item, clauses) => {
                let body = self.up_to_cap(walk)?;
                self.clauses(scope, &clauses, &mut |this, inner| {
                    Ok([vec![var.be(this.num(inner, &item)?)], this.copy(&body)?].concat())
                })
            }
            Set::Divisors(of, _) => {
                let most = scope.facts.range(&of).high.to_f64().max(2.0);
                let divisors = self.divisors(most)?.call([self.num(scope, &of)?]);
                // On average a number has ln n divisors.
                self.walk_list(Walk { rounds: 2.0 * most.ln(), ..walk }, divisors)
            }
            Set::Digits(of, base, _) => self.walk_digits(walk, &of, &base),
            Set::Squares => self.walk_squares(walk),
            Set::Primes(_) => {
                let primes = self.sieve(walk.top.to_f64())?.primes;
                self.walk_ascending(walk, primes.into())
            }
            Set::Fibonacci => {
                let top = walk.top.finite().ok_or_else(endless)?.clone().max(Int::ONE);
                let known =
                    Calculator::new(&[], self.budget()).set(&Set::Upto(Box::new(Set::Fibonacci), top.into()))?;
                let list = self.constants("FIBONACCI", &known)?;
                self.walk_ascending(walk, list)
            }
            Set::Powers(base, _) => self.walk_powers(walk, &base),
            Set::Of(data) => {
                let list = self.typed(scope, &data, &Type::ints())?;
                let mut block = Vec::new();
                let list = self.held("members", list, &mut block);
                Ok([block, self.walk_list(walk, list)?].concat())
            }
            Set::Param(_) | Set::Let(_) => {
                Err(Unfit::because(words!("a set is used before it is read", "集合在读入之前就被用到了")))
            }
        }
    }

    /// The body, for just the members up to the cap.
    fn up_to_cap(&mut self, walk: Walk<'_>) -> Fit<Block> {
        let Some(cap) = walk.cap else { return Ok(walk.body) };
        Ok(vec![when(walk.var.at_most(self.num(walk.scope, cap)?), walk.body)])
    }

    /// The cap of an infinite set, worked out once in `block`.
    fn last(&mut self, walk: &Walk<'_>, block: &mut Block) -> Fit<Expr> {
        let value = self.num(walk.scope, walk.cap.ok_or_else(endless)?)?;
        Ok(self.named("last", value, block))
    }

    fn walk_range(&mut self, walk: Walk<'_>, low: &Num, high: &Num) -> Fit<Block> {
        let Walk { scope, cap, rounds, var, body, .. } = walk;
        // The exponents in a number are small on average.
        let rounds = if matches!(high.plain(), Num::Binary(BinOp::Zeros, ..)) { rounds.min(4.0) } else { rounds };
        let high = capped(high, cap);
        // The counter steps one past its end.
        self.require_word(scope, &high.clone().op(BinOp::Add, 1))?;
        Ok(vec![var.count(self.num(scope, low)?, self.num(scope, &high)?, rounds, body)])
    }

    /// A list in any order.
    fn walk_list(&mut self, walk: Walk<'_>, list: Expr) -> Fit<Block> {
        let Walk { var, rounds, .. } = walk;
        Ok(vec![var.each(list, rounds, self.up_to_cap(walk)?)])
    }

    /// The start of an infinite set, which reaches at least to the cap.
    fn walk_ascending(&mut self, walk: Walk<'_>, list: Expr) -> Fit<Block> {
        let mut block = Vec::new();
        let stop = when(walk.var.above(self.last(&walk, &mut block)?), [Stmt::Break]);
        block.push(walk.var.each(list, walk.rounds, [vec![stop], walk.body].concat()));
        Ok(block)
    }

    /// A loop for each range, and one for all the single members.
    fn walk_items(&mut self, walk: Walk<'_>, items: Vec<(Num, Option<Num>)>) -> Fit<Block> {
        let mut block = Vec::new();
        let mut singles = Vec::new();
        for (low, high) in items {
            match high {
                Some(high) => {
                    let body = self.copy(&walk.body)?;
                    block.extend(self.walk(walk.scope, &Set::Range(low, high), walk.cap, walk.var, body)?);
                }
                None => singles.push(self.num(walk.scope, &low)?),
            }
        }
        if !singles.is_empty() {
            block.extend(self.walk_list(Walk { rounds: singles.len() as f64, ..walk }, Expr::Items(singles))?);
        }
        Ok(block)
    }

    fn walk_digits(&mut self, walk: Walk<'_>, of: &Num, base: &Num) -> Fit<Block> {
        let Walk { scope, var, rounds, .. } = walk;
        let rest = self.code.int("rest");
        let more = self.code.variable("more", Type::Bool);
        let mut block = Vec::new();
        let radix = self.raised(scope, base, 2)?;
        let radix = self.named("base", radix, &mut block);
        block.extend([rest.be(self.raised(scope, of, 0)?), more.be(true)]);
        let mut round = vec![var.be(rest % radix.clone())];
        round.extend(self.up_to_cap(walk)?);
        round.extend([rest.set(rest / radix), more.set(rest.above(0))]);
        let bits_a_digit = scope.facts.range(base).raised(2).low.to_f64().log2();
        block.push(Expr::from(more).repeat(rounds / bits_a_digit, round));
        Ok(block)
    }

    fn walk_squares(&mut self, walk: Walk<'_>) -> Fit<Block> {
        let root = self.code.int("root");
        let mut block = Vec::new();
        let last = self.last(&walk, &mut block)?;
        let is_natural = walk.cap.is_some_and(|cap| walk.scope.facts.range(cap).at_least(0));
        let last_root = self.isqrt(if is_natural { last } else { last.op(Op::Max, 0) });
        block.push(root.count(1, last_root, walk.rounds, [vec![walk.var.be(root * root)], walk.body].concat()));
        Ok(block)
    }

    fn walk_powers(&mut self, walk: Walk<'_>, base: &Num) -> Fit<Block> {
        let mut block = Vec::new();
        let last = self.last(&walk, &mut block)?;
        let base = self.raised(walk.scope, base, 2)?;
        let base = self.named("base", base, &mut block);
        let power = self.code.int("power");
        // The next power is not made where it might overflow.
        let step = vec![when(power.above(last.clone() / base.clone()), [Stmt::Break]), power.set(power * base)];
        block.push(power.be(1));
        block.push(power.at_most(last).repeat(walk.rounds, [vec![walk.var.be(power)], walk.body, step].concat()));
        Ok(block)
    }

    /// The members of a set of at most [`STORED_MEMBERS`], if each fits a word.
    pub(super) fn word_members(&mut self, known: &IntSet) -> Fit<Vec<Int>> {
        let members: Vec<Int> = known.iter().collect();
        self.count_parts(members.len())?;
        if members.iter().any(|member| member.bits() > self.bits()) {
            return Err(Unfit::because(words!("a set has a member of more than 64 bits", "集合中有超过 64 位的数")));
        }
        Ok(members)
    }

    fn constants(&mut self, name: &str, known: &IntSet) -> Fit<Expr> {
        let members = self.word_members(known)?;
        Ok(match members.len() {
            ..=INLINE_MEMBERS => Expr::Items(members.into_iter().map(Expr::Int).collect()),
            _ => self.code.global(name, Type::Data(members), "").into(),
        })
    }

    /// The least member of `set`, where it holds the divisors above 1 of a number that the sieve has taken apart.
    pub(super) fn least_prime(&mut self, scope: &Scope, set: &Set) -> Fit<Option<Expr>> {
        let Set::Comprehension(item, clauses) = set else { return Ok(None) };
        let [Clause::For(slot, Set::Divisors(of, _)), Clause::If(test)] = &clauses[..] else { return Ok(None) };
        let range = scope.facts.range(of);
        if *item != Num::Local(*slot) || *test != item.clone().compare(CmpOp::Gt, 1) || !range.at_least(2) {
            return Ok(None);
        }
        let value = self.num(scope, of)?;
        Ok(self.sieved_factor(value, range.high.to_f64()))
    }

    /// The member that is `better` than all the others, or 0 if there is none.
    pub(super) fn extreme(&mut self, scope: &Scope, set: &Set, better: CmpOp) -> Fit<Expr> {
        let best = self.code.int("best");
        let member = self.code.int("member");
        let found = self.code.variable("found", Type::Bool);
        let is_best_yet = found.negated().or(member.op(Op::Compare(better), best));
        let mut body = vec![best.be(0), found.be(false)];
        body.extend(self.walk(
            scope,
            set,
            None,
            member,
            vec![when(is_best_yet, [best.set(member), found.set(true)])],
        )?);
        body.push(best.returned());
        let name = if better == CmpOp::Lt { "least" } else { "greatest" };
        Ok(Expr::Call(self.code.define(name, "", &[], Some(Type::Int), body), Vec::new()))
    }
}
