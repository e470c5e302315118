//! What kind of game some rules describe, in whatever words.
//!
//! Each test is sound: it reasons about the rules for all positions, and says no where it cannot tell.

mod breaking;
mod formula;
mod lines;
mod subtraction;

use whowins_rules::{Clause, Int, MoveRule, Num, PartRule, Set};

pub use breaking::take_and_break;
pub(crate) use breaking::take_and_break_along;
pub(crate) use lines::directions;
pub(crate) use subtraction::{Subtraction, Takes};

/// The rule with each leaf replaced for which `leaf` gives an expression.
fn substituted(rule: &MoveRule, leaf: &dyn Fn(&Num) -> Option<Num>) -> MoveRule {
    let clause = |clause: &Clause| match clause {
        Clause::For(slot, set) => Clause::For(*slot, set.substitute(leaf)),
        Clause::If(test) => Clause::If(test.substitute(leaf)),
    };
    let part = |part: &PartRule| PartRule {
        copies: part.copies.as_ref().map(|copies| copies.substitute(leaf)),
        target: part.target.iter().map(|coordinate| coordinate.substitute(leaf)).collect(),
    };
    MoveRule {
        clauses: rule.clauses.iter().map(clause).collect(),
        parts: rule.parts.iter().map(part).collect(),
        span: rule.span,
    }
}

/// The same moves, with loops over known sets written out as far as `most` copies of a rule allow.
/// The rules must be unable to fail, since a loop may move outwards.
fn unrolled(rule: &MoveRule, most: usize) -> Vec<MoveRule> {
    let known = rule.clauses.iter().enumerate().find_map(|(index, clause)| match clause {
        Clause::For(slot, Set::Const(set)) => {
            Some((index, *slot, set, set.count().to_usize().filter(|&count| count <= most)?))
        }
        _ => None,
    });
    let Some((index, slot, set, count)) = known else { return vec![rule.clone()] };
    let mut rest = rule.clone();
    rest.clauses.remove(index);
    let with = |value: Int| substituted(&rest, &|leaf| (*leaf == Num::Local(slot)).then(|| value.clone().into()));
    set.iter().flat_map(|value| unrolled(&with(value), most / count)).collect()
}

/// The variables of a rule's loops.
fn locals(rule: &MoveRule) -> impl Iterator<Item = Num> {
    rule.clauses
        .iter()
        .filter_map(|clause| if let Clause::For(slot, _) = clause { Some(Num::Local(*slot)) } else { None })
}
