//! Cuts a loop off where every further target would be negative, so that `move n - k for k in 1..10**9` costs
//! n steps. The moves and the errors stay the same.

use crate::{BinOp, Clause, Int, Linear, MoveRule, Node, Num, Set};

pub(crate) fn rule(rule: &MoveRule) -> MoveRule {
    let mut tightened = rule.clone();
    for (index, clause) in tightened.clauses.iter_mut().enumerate() {
        if let Clause::For(slot, set) = clause
            && !matches!(set, Set::Const(known) if known.count() <= Int::from(8))
            && !rule.nodes().skip(index + 1).any(Node::can_fail)
        {
            let coordinates = rule.parts.iter().filter(|part| part.copies.is_none()).flat_map(|part| &part.target);
            for cap in coordinates.filter_map(|coordinate| cap(coordinate, *slot, &rule.clauses[index + 1..])) {
                if !matches!(set.plain(), Set::Range(_, high) | Set::Upto(_, high) if within(high, &cap)) {
                    *set = Set::Upto(Box::new(set.clone()), cap);
                }
            }
        }
    }
    tightened
}

/// Whether `high <= cap` shows in their forms.
fn within(high: &Num, cap: &Num) -> bool {
    let slack = Linear::of(cap).plus(&Linear::of(high), &Int::from(-1));
    (slack.terms.is_empty() && !slack.constant.is_negative())
        || matches!(high.plain(), Num::Binary(BinOp::Min, a, b, _) if within(a, cap) || within(b, cap))
}

/// The greatest value of the loop's variable that can leave `coordinate` natural.
fn cap(coordinate: &Num, slot: usize, inner: &[Clause]) -> Option<Num> {
    let mut rest = Linear::of(coordinate);
    let step = -&rest.coefficient(&Num::Local(slot));
    if step <= Int::ZERO {
        return None;
    }
    rest.terms.retain(|term| term.0 != Num::Local(slot));
    let mut unknown = vec![slot];
    for clause in inner {
        let Clause::For(later, set) = clause else { continue };
        unknown.push(*later);
        let least = match set.plain() {
            Set::Const(known) => known.min(),
            Set::Range(low, _) => low.constant(),
            _ => None,
        };
        // A natural number that is subtracted only lowers the target further.
        if least.is_some_and(|least| !least.is_negative()) {
            rest.terms.retain(|(atom, by)| *atom != Num::Local(*later) || !by.is_negative());
        }
    }
    let rest = rest.to_num();
    let known = !unknown.iter().any(|&slot| Node::Num(&rest).mentions(&Num::Local(slot)));
    known.then(|| if step == Int::ONE { rest } else { rest.op(BinOp::Div, step) })
}
