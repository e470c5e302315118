//! Cuts a loop off where every further target would be negative, so that `move n - k for k in 1..10**9` costs
//! n steps. Nothing after the loop may be able to fail, so the rounds that are left out could only give illegal targets.

use super::Room;
use crate::{BinOp, Clause, Int, IntSet, Linear, MoveRule, Num, Set};

/// A known set of up to this many members is quicker to walk than to cut.
const FEW_MEMBERS: usize = 8;
/// Each cap is one more level of nesting, so a split into very many parts gets only this many.
const MOST_CAPS: usize = 16;

pub(crate) fn tightened(rule: &MoveRule) -> MoveRule {
    let mut tightened = rule.clone();
    let last_failing = rule.nodes().enumerate().filter(|(_, node)| node.can_fail()).last();
    let safe_after = last_failing.map_or(0, |(index, _)| index);
    let always_left = rule.parts.iter().filter(|part| part.copies.is_none());
    let forms: Vec<Linear> = always_left.flat_map(|part| &part.target).map(Linear::of).collect();
    for (index, clause) in tightened.clauses.iter_mut().enumerate().skip(safe_after) {
        let Clause::For(slot, set) = clause else { continue };
        if matches!(set, Set::Const(known) if is_few(known)) {
            continue;
        }
        let lowered = forms.iter().filter(|form| form.coefficient(&Num::Local(*slot)).is_negative());
        for form in lowered.take(MOST_CAPS) {
            let Some(cap) = Room::of(form.clone(), *slot, &rule.clauses[index + 1..]).map(greatest) else { continue };
            if !matches!(set.plain(), Set::Range(_, high) | Set::Upto(_, high) if within(high, &cap)) {
                *set = Set::Upto(Box::new(set.clone()), cap);
            }
        }
    }
    tightened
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
