//! Recognising games whose takes do not depend on the heap, once it is large enough.
//!
//! If a larger heap only ever allows more bindings of a rule's loops, and the take depends on the binding alone, then
//! the largest heap shows every take. It remains to see from which heap on each binding is allowed.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;
use whowins_budget::Budget;
use whowins_rules::{
    BinOp, Calculator, Clause, CmpOp, Cond, Convention, Error, Instance, Int, Linear, MoveRule, Node, Num, Set, UnOp,
};

use super::formula::{Formula, constant, minus, variable};
use super::{locals, substituted};

const HEAP: Num = Num::Var(0);
/// The most heaps that may be exceptions, through endings or takes that start late.
const EXCEPTIONS: usize = 4096;

/// Rules of that form.
pub(crate) struct Subtraction {
    /// Each rule's clauses and take.
    rules: Vec<(Vec<Clause>, Num)>,
    /// No ending holds from this heap on.
    endings_below: usize,
    is_normal: bool,
}

/// The takes within a heap.
pub(crate) struct Takes {
    /// Positive and sorted.
    pub takes: Vec<usize>,
    /// From this heap on, the moves are all the takes that fit, no ending holds and a stuck player loses.
    pub regular_from: usize,
}

impl Subtraction {
    pub fn of(instance: &Instance) -> Option<Subtraction> {
        if instance.width() != 1 || !instance.bounds()[0].low.is_zero() {
            return None;
        }
        let mut endings_below = 0;
        for ending in &instance.rules().endings {
            let holds = Formula::of(&[Clause::If(ending.condition.clone())])
                .filter(|_| !Node::Cond(&ending.condition).can_fail())?;
            let never_from = |&first: &usize| {
                holds.with(&HEAP, &constant(first).plus(&variable(HEAP), &Int::ONE)).over_naturals() == Some(false)
            };
            endings_below = endings_below.max((0..=EXCEPTIONS.ilog2()).map(|bit| 1 << bit).find(never_from)?);
        }
        let rules = instance.rules().moves.iter().zip(instance.tightened_moves());
        let rules = rules.map(|(rule, tightened)| {
            by_take(tightened).or_else(|| by_take(rule)).or_else(|| by_take(&counting_takes(rule)?))
        });
        Some(Subtraction {
            rules: rules.collect::<Option<_>>()?,
            endings_below,
            is_normal: instance.rules().convention() == Convention::Normal,
        })
    }

    /// The takes up to `top`, or `None` where one adds nothing, starts too late or fails.
    pub fn takes(&self, top: usize, budget: &Budget) -> Result<Option<Takes>, Error> {
        let mut takes = FxHashSet::default();
        let mut regular_from = self.endings_below;
        let mut memory = budget.reservation();
        let mut calculator = Calculator::new(&[], budget);
        let mut probe = Calculator::new(&[], budget);
        for (clauses, take) in &self.rules {
            let flow = calculator.at(&[top.into()]).run(clauses, &mut |calculator| {
                let take = calculator.num(take)?;
                if take > top.into() {
                    return Ok(ControlFlow::Continue(()));
                }
                let Some(take) = take.to_usize().filter(|&take| take > 0) else { return Ok(ControlFlow::Break(())) };
                if !takes.insert(take) {
                    return Ok(ControlFlow::Continue(()));
                }
                let mut heap = take;
                while !allows(calculator, clauses, probe.at(&[heap.into()]))? {
                    if heap > EXCEPTIONS {
                        return Ok(ControlFlow::Break(()));
                    }
                    heap *= 2;
                    regular_from = regular_from.max(heap);
                }
                memory.grow(40)?;
                Ok(ControlFlow::Continue(()))
            });
            match flow {
                Ok(ControlFlow::Continue(())) => {}
                Ok(ControlFlow::Break(())) | Err(Error::Input(_)) => return Ok(None),
                Err(stop) => return Err(stop),
            }
        }
        let mut takes: Vec<usize> = takes.into_iter().collect();
        takes.sort_unstable();
        if !self.is_normal {
            regular_from = regular_from.max(takes.first().copied().unwrap_or(usize::MAX));
        }
        Ok(Some(Takes { takes, regular_from: regular_from.min(top + 1) }))
    }
}

/// Whether the binding that `bound` holds also passes the clauses at the heap that `probe` holds.
fn allows(bound: &mut Calculator, clauses: &[Clause], probe: &mut Calculator) -> Result<bool, Error> {
    for clause in clauses {
        let passes = match clause {
            Clause::If(test) => probe.cond(test)?,
            Clause::For(slot, set) => {
                let member = bound.num(&Num::Local(*slot))?;
                probe.bind(*slot, member.clone());
                still_holds(set, &member, probe)?
            }
        };
        if !passes {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether a member of a growing set is one at the heap that `probe` holds.
fn still_holds(set: &Set, member: &Int, probe: &mut Calculator) -> Result<bool, Error> {
    Ok(match set.plain() {
        Set::Upto(inner, cap) => *member <= probe.num(cap)? && still_holds(inner, member, probe)?,
        Set::Range(..) => probe.contains(set, member)?,
        _ => true,
    })
}

/// A rule like `move m for m in 0..n - 1 if n - m in squares`, made to count the take.
fn counting_takes(rule: &MoveRule) -> Option<MoveRule> {
    let ([Clause::For(slot, Set::Range(low, high)), ..], [left]) = (&rule.clauses[..], rule.single()?) else {
        return None;
    };
    let local = Num::Local(*slot);
    if *left != local || locals(rule).count() != 1 || rule.nodes().any(Node::can_fail) {
        return None;
    }
    let from_heap = |num: &Num| minus(variable(HEAP), &Linear::of(num));
    let left = from_heap(&local).to_num();
    let mut turned = substituted(rule, &|leaf| (*leaf == local).then(|| left.clone()));
    turned.clauses[0] = Clause::For(*slot, Set::Range(from_heap(high).to_num(), from_heap(low).to_num()));
    Some(turned)
}

/// The clauses and the take of a rule whose bindings only grow with the heap.
fn by_take(rule: &MoveRule) -> Option<(Vec<Clause>, Num)> {
    let target = &rule.single()?[0];
    let take = minus(variable(HEAP), &Linear::of(target));
    // What can fail must not have cancelled.
    let keeps_failures = !Node::Num(target).can_fail()
        || matches!(target.plain(), Num::Binary(BinOp::Sub, heap, rest, _) if **heap == HEAP && take.terms.len() == 1 && take.terms[0].0 == **rest);
    let take = Some(take.to_num()).filter(|take| keeps_failures && !Node::Num(take).uses_variables())?;
    let grows = |clause: &Clause| match clause {
        Clause::For(_, set) => set_grows(set),
        Clause::If(test) => cond_grows(test),
    };
    rule.clauses.iter().all(grows).then(|| (rule.clauses.clone(), take))
}

/// Whether `sign` times the number never falls as the heap grows, and fails at all heaps or at none.
fn num_grows(num: &Num, sign: bool) -> bool {
    let is_root = |node: Node| matches!(node, Node::Num(Num::Unary(UnOp::Isqrt, heap, _)) if **heap == HEAP);
    let atom_grows = |atom: &Num, sign: bool| match atom {
        _ if !Node::Num(atom).uses_variables() => true,
        _ if *atom == HEAP || is_root(Node::Num(atom)) => sign,
        Num::Binary(BinOp::Min | BinOp::Max, a, b, _) => num_grows(a, sign) && num_grows(b, sign),
        Num::Binary(BinOp::Div | BinOp::Shr, a, by, _) => {
            by.constant().is_some_and(|by| *by > Int::ZERO) && num_grows(a, sign)
        }
        _ => false,
    };
    let form = Linear::of(num);
    let keeps_failures = !Node::Num(num).can_fail() || !Node::Num(num).uses_variables() || fails_alike(num);
    keeps_failures && form.terms.iter().all(|(atom, by)| atom_grows(atom, sign != by.is_negative()))
}

/// Whether the heap has no say in whether the number fails.
fn fails_alike(num: &Num) -> bool {
    match num.plain() {
        other if !Node::Num(other).uses_variables() || !Node::Num(other).can_fail() => true,
        Num::Unary(UnOp::Isqrt, heap, _) => **heap == HEAP,
        Num::Binary(BinOp::Add | BinOp::Sub | BinOp::Min | BinOp::Max, a, b, _) => fails_alike(a) && fails_alike(b),
        _ => false,
    }
}

fn set_grows(set: &Set) -> bool {
    match set.plain() {
        other if !Node::Set(other).uses_variables() => true,
        Set::Range(low, high) => num_grows(low, false) && num_grows(high, true),
        Set::Upto(inner, cap) => set_grows(inner) && num_grows(cap, true),
        _ => false,
    }
}

fn cond_grows(cond: &Cond) -> bool {
    let difference = |a: &Num, b: &Num| a.clone().op(BinOp::Sub, b.clone());
    let is_fixed = |num: &Num| num_grows(num, true) && num_grows(num, false);
    match cond.plain() {
        other if !Node::Cond(other).uses_variables() => true,
        Cond::And(items) => items.iter().all(cond_grows),
        // A later alternative is tried only at some heaps.
        Cond::Or(items) => items.iter().all(cond_grows) && !Node::Cond(cond).can_fail(),
        Cond::Compare(CmpOp::Ge | CmpOp::Gt, a, b) | Cond::Compare(CmpOp::Le | CmpOp::Lt, b, a) => {
            num_grows(&difference(a, b), true)
        }
        Cond::Compare(_, a, b) => is_fixed(&difference(a, b)),
        Cond::In(value, set) => is_fixed(value) && set_grows(set),
        Cond::Not(inner) => {
            matches!(inner.plain(), Cond::In(value, set) if is_fixed(value) && !Node::Set(set).uses_variables())
        }
        _ => false,
    }
}
