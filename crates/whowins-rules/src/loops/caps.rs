//! Cuts a loop off where every further target would be negative, so that `move n - k for k in 1..10**9` costs n steps,
//! or where the square of its variable outgrows a heap. Nothing after the loop may be able to fail, so the rounds that
//! are left out could only give illegal targets or fail a guard.

use super::floors::Floors;
use super::{Room, guard_forms, is_small};
use crate::{BinOp, Clause, Int, IntSet, Linear, MoveRule, Num, Set, UnOp};

/// A known set of up to this many members is quicker to walk than to cut.
const FEW_MEMBERS: usize = 8;
/// Each cap is one more level of nesting, so a split into very many parts gets only this many.
const MOST_CAPS: usize = 16;

pub(crate) fn tightened(rule: &MoveRule) -> MoveRule {
    let mut tightened = rule.clone();
    let is_short = |clause: &Clause| match clause {
        Clause::For(_, set) => matches!(set, Set::Const(known) if is_few(known)),
        _ => true,
    };
    if rule.clauses.iter().all(is_short) {
        return tightened;
    }
    let floors = Floors::of(rule.clauses.iter(), rule.nodes());
    let last_failing = rule.target_nodes().enumerate().filter(|(_, node)| !floors.is_safe(*node)).last();
    let safe_after = last_failing.map_or(0, |(index, _)| index);
    let always_left = rule.parts.iter().filter(|part| part.copies.is_none());
    let targets: Vec<Linear> = always_left.flat_map(|part| &part.target).map(Linear::of).collect();
    let reads_guards = is_small(rule.nodes());
    for (index, clause) in tightened.clauses.iter_mut().enumerate().skip(safe_after) {
        let Clause::For(slot, set) = clause else { continue };
        if matches!(set, Set::Const(known) if is_few(known)) {
            continue;
        }
        let inner = &rule.clauses[index + 1..];
        let guards: Vec<Linear> = if reads_guards { guard_forms(inner).collect() } else { Vec::new() };
        let roots = guards.iter().chain(&targets).filter_map(|form| root(form, *slot));
        let lowered = targets.iter().filter(|form| form.coefficient(&Num::Local(*slot)).is_negative());
        let quotients = lowered.take(MOST_CAPS).filter_map(|form| Room::of(form.clone(), *slot, inner)).map(greatest);
        for cap in quotients.chain(roots.take(MOST_CAPS)) {
            if !matches!(set.plain(), Set::Range(_, high) | Set::Upto(_, high) if within(high, &cap)) {
                *set = Set::Upto(Box::new(set.clone()), cap);
            }
        }
    }
    tightened
}

/// `isqrt(n)`, where `form` is at most `n − k²` for every positive `k`. A legal `n` is natural, so the root cannot fail.
fn root(form: &Linear, slot: usize) -> Option<Num> {
    let ([(heap @ Num::Var(_), once), (power, by)] | [(power, by), (heap @ Num::Var(_), once)]) = &form.terms[..]
    else {
        return None;
    };
    let is_bounded =
        *once == Int::ONE && by.is_negative() && form.constant <= Int::ZERO && least_degree(power, slot)? >= 2;
    is_bounded.then(|| heap.clone().apply(UnOp::Isqrt))
}

/// A d such that `num >= k**d` for every positive `k`, where `num` is made of `k` alone.
fn least_degree(num: &Num, slot: usize) -> Option<u64> {
    let variable = Num::Local(slot);
    match num {
        _ if *num == variable => Some(1),
        Num::Binary(BinOp::Mul, a, b, _) => Some(least_degree(a, slot)?.saturating_add(least_degree(b, slot)?)),
        Num::Binary(BinOp::Pow, base, exponent, _) if **base == variable => {
            if **exponent == variable {
                Some(2)
            } else {
                exponent.constant()?.to_u64()
            }
        }
        _ => None,
    }
}

fn is_few(set: &IntSet) -> bool {
    set.iter().nth(FEW_MEMBERS).is_none()
}

/// The greatest value that has room.
fn greatest(room: Room) -> Num {
    let rest = room.rest.to_num();
    if room.step == Int::ONE { rest } else { rest.op(BinOp::Div, room.step) }
}

/// Whether `high <= cap` shows in their forms.
fn within(high: &Num, cap: &Num) -> bool {
    let slack = Linear::of(cap).minus(&Linear::of(high));
    (slack.terms.is_empty() && !slack.constant.is_negative())
        || matches!(high.plain(), Num::Binary(BinOp::Min, a, b, _) if within(a, cap) || within(b, cap))
}
