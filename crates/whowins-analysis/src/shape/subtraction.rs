//! Recognises games whose takes do not depend on the heap, once it is large enough.
//!
//! If a larger heap only ever allows more bindings of a rule's loops, and the take depends on the binding alone, then
//! the largest heap shows every take. It remains to see from which heap on each binding is allowed.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;
use whowins_budget::{Budget, Stop};
use whowins_rules::{BinOp, Calculator, Clause, Cond, Convention, Error, Instance, Int, MoveRule, Node, Num, Set};

use super::formula::Formula;
use super::growth::{HEAP, clause_grows};
use super::{ALLOWANCE, counters, rewriting_steps, terms};
use crate::effort::Effort;
use crate::linear::difference;

/// The most heaps that may be exceptions, through endings or takes that start late.
const EXCEPTIONS: usize = 4096;

/// A subtraction game, but for some small heaps.
pub struct Subtraction {
    rules: Vec<TakeRule>,
    /// No ending holds from this heap on.
    endings_below: usize,
    is_normal: bool,
}

/// A rule whose bindings only grow with the heap, and whose take does not depend on it.
struct TakeRule {
    clauses: Vec<Clause>,
    take: Num,
}

/// The takes within a heap.
pub struct Takes {
    /// Positive and sorted.
    pub takes: Vec<usize>,
    /// From this heap on, the moves are all the takes that fit, no ending holds and a stuck player loses.
    pub regular_from: usize,
}

impl Subtraction {
    /// The subtraction game that the rules describe, if they do.
    pub fn of(instance: &Instance, budget: &Budget) -> Result<Option<Subtraction>, Stop> {
        let effort = Effort::new(ALLOWANCE, budget);
        let found = Subtraction::recognise(instance, &effort);
        effort.check()?;
        Ok(found)
    }

    /// Whether the rules describe one, or are too long to tell.
    pub fn is_possible(instance: &Instance, budget: &Budget) -> Result<bool, Stop> {
        let is_too_long = instance.rules().moves.iter().any(|rule| terms(rule.nodes()).is_none());
        Ok(is_too_long || Subtraction::of(instance, budget)?.is_some())
    }

    fn recognise(instance: &Instance, effort: &Effort) -> Option<Subtraction> {
        if instance.width() != 1 || !instance.bounds()[0].low.is_zero() {
            return None;
        }
        let mut endings_below = 0;
        for ending in &instance.rules().endings {
            endings_below = endings_below.max(holds_only_below(&ending.condition, effort)?);
        }
        let mut rules = Vec::new();
        for (rule, tightened) in instance.rules().moves.iter().zip(instance.tightened_moves()) {
            effort.spend(rewriting_steps(rule)?)?;
            let as_written = TakeRule::of(tightened).or_else(|| TakeRule::of(rule));
            rules.push(as_written.or_else(|| TakeRule::of(&counting_takes(rule)?))?);
        }
        Some(Subtraction { rules, endings_below, is_normal: instance.rules().convention() == Convention::Normal })
    }

    /// The takes up to `top`, or `None` where one adds nothing, starts too late or fails.
    pub fn takes(&self, top: usize, budget: &Budget) -> Result<Option<Takes>, Stop> {
        let mut takes = FxHashSet::default();
        let mut regular_from = self.endings_below;
        let mut memory = budget.reservation();
        let mut at_top = Calculator::new(&[], budget);
        let mut at_smaller = Calculator::new(&[], budget);
        for rule in &self.rules {
            let flow = at_top.at(&[top.into()]).run(&rule.clauses, &mut |bound| {
                let take = bound.num(&rule.take)?;
                if take > top.into() {
                    return Ok(ControlFlow::Continue(()));
                }
                let Some(take) = take.to_usize().filter(|&take| take > 0) else { return Ok(ControlFlow::Break(())) };
                if !takes.insert(take) {
                    return Ok(ControlFlow::Continue(()));
                }
                memory.grow(40)?;
                let mut heap = take;
                while !allows(bound, &rule.clauses, at_smaller.at(&[heap.into()]))? {
                    if heap > EXCEPTIONS {
                        return Ok(ControlFlow::Break(()));
                    }
                    heap *= 2;
                    regular_from = regular_from.max(heap);
                }
                Ok(ControlFlow::Continue(()))
            });
            match flow {
                Ok(ControlFlow::Continue(())) => {}
                Ok(ControlFlow::Break(())) | Err(Error::Input(_)) => return Ok(None),
                Err(Error::Stop(stop)) => return Err(stop),
            }
        }
        let mut takes: Vec<usize> = takes.into_iter().collect();
        takes.sort_unstable();
        if !self.is_normal {
            // A player is stuck exactly below the least take.
            regular_from = regular_from.max(takes.first().copied().unwrap_or(usize::MAX));
        }
        Ok(Some(Takes { takes, regular_from: regular_from.min(top + 1) }))
    }
}

/// A heap from which on `condition` never holds, if there is a small one.
fn holds_only_below(condition: &Cond, effort: &Effort) -> Option<usize> {
    terms([Node::Cond(condition)])?;
    if Node::Cond(condition).can_fail() {
        return None;
    }
    let holds = Formula::of(&[Clause::If(condition.clone())], effort)?;
    let never_from = |&heap: &usize| holds.upwards_from(&HEAP, heap, effort).is_some_and(|on| on.never_holds());
    (0..=EXCEPTIONS.ilog2()).map(|bit| 1 << bit).find(never_from)
}

/// Whether the binding that `bound` holds also passes the clauses at the heap that `at_heap` holds.
fn allows(bound: &mut Calculator, clauses: &[Clause], at_heap: &mut Calculator) -> Result<bool, Error> {
    for clause in clauses {
        let passes = match clause {
            Clause::If(test) => at_heap.cond(test)?,
            Clause::Each(..) => false,
            Clause::For(slot, set) => {
                let member = bound.num(&Num::Local(*slot))?;
                at_heap.bind(*slot, member.clone());
                still_holds(set, &member, at_heap)?
            }
        };
        if !passes {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether a member of a growing set is one at the heap that `at_heap` holds.
fn still_holds(set: &Set, member: &Int, at_heap: &mut Calculator) -> Result<bool, Error> {
    Ok(match set.plain() {
        Set::Upto(inner, cap) => *member <= at_heap.num(cap)? && still_holds(inner, member, at_heap)?,
        Set::Range(..) => at_heap.contains(set, member)?,
        _ => true,
    })
}

/// A rule like `move m for m in 0..n - 1 if n - m in squares`, made to count the take.
fn counting_takes(rule: &MoveRule) -> Option<MoveRule> {
    let ([Clause::For(slot, Set::Range(low, high)), ..], [left]) = (&rule.clauses[..], rule.single()?) else {
        return None;
    };
    let counter = Num::Local(*slot);
    if *left != counter || counters(rule).len() != 1 || rule.nodes().any(Node::can_fail) {
        return None;
    }
    let from_heap = |num: &Num| difference(&HEAP, num).to_num();
    let mut turned = rule.substitute(&|leaf| (*leaf == counter).then(|| from_heap(&counter)));
    turned.clauses[0] = Clause::For(*slot, Set::Range(from_heap(high), from_heap(low)));
    Some(turned)
}

impl TakeRule {
    fn of(rule: &MoveRule) -> Option<TakeRule> {
        let target = &rule.single()?[0];
        let form = difference(&HEAP, target);
        // What can fail must not have cancelled.
        let is_heap_less_atom = match (target.plain(), &form.terms[..]) {
            (Num::Binary(BinOp::Sub, heap, taken, _), [(atom, _)]) => **heap == HEAP && **taken == *atom,
            _ => false,
        };
        let keeps_failures = is_heap_less_atom || !Node::Num(target).can_fail();
        let take = form.to_num();
        let suits = keeps_failures && !Node::Num(&take).uses_variables() && rule.clauses.iter().all(clause_grows);
        suits.then(|| TakeRule { clauses: rule.clauses.clone(), take })
    }
}
