//! Sets of numbers: to walk, to test, or as a value, which is the rising list of its members.

use whowins_machine::Label;
use whowins_rules::{At, CmpOp, Cond, Data, Datum, Function, IntSet, Node, Num, Set, Type};

use super::clauses::Source;
use super::{Lowered, Lowerer, Sequence, Value};
use crate::Refusal;
use crate::builder::{Claim, Word};
use crate::runtime::{Kind, word_of};

/// A known set of up to so many runs is tested run by run.
const FEW_RUNS: usize = 4;

fn is_range(set: &Set) -> bool {
    matches!(set.plain(), Set::Range(..)) || matches!(set.plain(), Set::Const(known) if known.runs().len() == 1)
}

impl Lowerer<'_> {
    /// What there is to walk. Unless it `is_exact`, members may come in any order and more than once.
    pub(super) fn set_source(&mut self, set: &Set, is_exact: bool) -> Lowered<Source> {
        Ok(match set.plain() {
            Set::Range(low, high) => Source::Range(self.number(low)?, self.number(high)?),
            Set::Const(known) if let [(low, high)] = known.runs() => {
                Source::Range(word_of(low)?.into(), word_of(high)?.into())
            }
            Set::Upto(inner, cap)
                if is_range(inner)
                    && let Source::Range(low, high) = self.set_source(inner, true)? =>
            {
                let cap = self.number(cap)?;
                Source::Range(low, self.code.min(high, cap))
            }
            Set::List(items) if !is_exact && items.iter().all(|(_, high)| high.is_none()) => {
                let items = items.iter().map(|(member, _)| self.num(member)).collect::<Lowered<_>>()?;
                Source::Members(Sequence::of_items(Kind::List, items))
            }
            _ => {
                let members = self.set(set)?;
                Source::Members(self.as_sequence(&members)?)
            }
        })
    }

    /// A finite set as a value.
    pub(super) fn set(&mut self, set: &Set) -> Lowered<Value> {
        self.nested(|this| match set {
            _ if !this.code.is_reached() => Ok(Value::unreached()),
            Set::Const(known) => Value::known(&Datum::Set(known.clone())),
            Set::Let(named) => this.named(Node::Set(&named.body)),
            Set::Of(data) => this.data(data),
            Set::If(test, yes, no) => this.choice(test, Node::Set(yes), Node::Set(no)),
            _ if let Some(known) = this.shop.closed(Node::Set(set))? => Value::known(&known),
            Set::Range(low, high) => {
                let (low, high) = (this.number(low)?, this.number(high)?);
                let span = this.code.minus(high, low);
                let span = this.code.max(span, -1);
                let len = this.code.plus(span, 1);
                let member = |this: &mut Self, index| {
                    let member = this.code.plus(low, index);
                    this.code.assume_at_most(member, high);
                    Ok(member.into())
                };
                this.tabulate(Kind::Set, len, member).map(Value::Sequence)
            }
            Set::Upto(inner, cap) if inner.is_finite() => {
                let (cap, source) = (this.number(cap)?, this.set_source(inner, true)?);
                let kept = this.collect(Kind::Set, |this, push| {
                    this.walk(&source, &mut |this, member| {
                        let (is_kept, next) = (this.code.at_most(this.as_word(&member)?, cap), this.code.label());
                        this.code.jump_unless(is_kept, next);
                        push(this, member)?;
                        this.code.bind(next);
                        Ok(())
                    })
                });
                kept.map(Value::Sequence)
            }
            Set::List(_) | Set::Comprehension(..) => this.listed_set(set),
            _ => {
                let mut arguments = Vec::new();
                let template = this.template(set, &mut arguments)?;
                this.escape_to(Data::Set(template), &arguments, &Type::Set)
            }
        })
    }

    fn listed_set(&mut self, set: &Set) -> Lowered<Value> {
        let all = self.collect(Kind::Set, |this, push| match set {
            Set::Comprehension(item, clauses) => this.each_binding(clauses, false, &mut |this, ()| {
                let member = this.num(item)?;
                push(this, member)
            }),
            Set::List(items) => items.iter().try_for_each(|(low, high)| match (this.number(low)?, high) {
                (member, None) => push(this, member.into()),
                (low, Some(high)) => {
                    let high = this.number(high)?;
                    this.walk(&Source::Range(low, high), push)
                }
            }),
            _ => Err(Refusal::Unsure),
        })?;
        self.sorted_on_heap(&all, false).map(Value::Sequence)
    }

    /// A set that the plain calculator must work out, with a variable for each of its numbers.
    fn template(&mut self, set: &Set, arguments: &mut Vec<Word>) -> Lowered<Set> {
        let mut variable = |this: &mut Self, num: &Num| -> Lowered<Num> {
            arguments.push(this.number(num)?);
            Ok(Num::Var(arguments.len() - 1))
        };
        let at = At::default();
        Ok(match set.plain() {
            Set::Divisors(of, _) => Set::Divisors(variable(self, of)?, at),
            Set::Digits(of, base, _) => Set::Digits(variable(self, of)?, variable(self, base)?, at),
            Set::Powers(base, _) => Set::Powers(variable(self, base)?, at),
            Set::Upto(inner, cap) => {
                let cap = variable(self, cap)?;
                Set::Upto(Box::new(self.template(inner, arguments)?), cap)
            }
            endless @ (Set::Squares | Set::Primes(_) | Set::Fibonacci) => endless.clone(),
            _ => return Err(Refusal::Unsure),
        })
    }

    fn jump_unless_between(&mut self, member: Word, low: Word, high: Word, outside: Label) {
        if low == high {
            let is_it = self.code.equal(member, low);
            return self.code.jump_unless(is_it, outside);
        }
        for claim in [self.code.at_most(low, member), self.code.at_most(member, high)] {
            self.code.jump_unless(claim, outside);
        }
    }

    fn jump_unless_in_runs(&mut self, member: Word, runs: &[(Word, Word)], outside: Label) {
        let inside = self.code.label();
        for &(low, high) in runs {
            let next = self.code.label();
            self.jump_unless_between(member, low, high, next);
            self.code.jump(inside);
            self.code.bind(next);
        }
        self.code.jump(outside);
        self.code.bind(inside);
    }

    fn runs_of(known: &IntSet) -> Lowered<Vec<(Word, Word)>> {
        known.runs().iter().map(|(low, high)| Ok((word_of(low)?.into(), word_of(high)?.into()))).collect()
    }

    /// Jumps unless a set, finite or not, holds `member`.
    pub(super) fn jump_unless_in(&mut self, member: Word, set: &Set, outside: Label) -> Lowered<()> {
        match set.plain() {
            Set::Const(known) if known.runs().len() <= FEW_RUNS => {
                self.jump_unless_in_runs(member, &Self::runs_of(known)?, outside)
            }
            Set::Range(low, high) => {
                let (low, high) = (self.number(low)?, self.number(high)?);
                self.jump_unless_between(member, low, high, outside);
            }
            Set::List(items) => {
                let run = |(low, high): &(Num, Option<Num>)| {
                    let low = self.number(low)?;
                    Ok((low, high.as_ref().map_or(Ok(low), |high| self.number(high))?))
                };
                let runs = items.iter().map(run).collect::<Lowered<Vec<_>>>()?;
                self.jump_unless_in_runs(member, &runs, outside);
            }
            Set::Upto(inner, cap) => {
                let cap = self.number(cap)?;
                self.nested(|this| this.jump_unless_in(member, inner, outside))?;
                let is_below = self.code.compare(CmpOp::Le, member, cap);
                self.code.jump_unless(is_below, outside);
            }
            Set::If(test, yes, no) => {
                let (otherwise, inside) = (self.code.label(), self.code.label());
                self.jump_where(test, false, otherwise)?;
                self.nested(|this| this.jump_unless_in(member, yes, outside))?;
                self.code.jump(inside);
                self.code.bind(otherwise);
                self.nested(|this| this.jump_unless_in(member, no, outside))?;
                self.code.bind(inside);
            }
            Set::Const(_) | Set::Of(_) | Set::Comprehension(..) => {
                let members = self.set(set)?;
                let members = self.as_sequence(&members)?;
                let holds = self.occurrences(Function::Contains, &members, &member.into())?;
                self.code.jump_if(Claim::Zero(holds), outside);
            }
            _ => {
                let mut arguments = vec![member];
                let test = Cond::In(Num::Var(0), self.template(set, &mut arguments)?);
                let holds = self.escape_to(Data::Cond(test), &arguments, &Type::Truth)?;
                self.code.jump_if(Claim::Zero(self.as_word(&holds)?), outside);
            }
        }
        Ok(())
    }
}
