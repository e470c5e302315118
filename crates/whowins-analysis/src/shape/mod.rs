//! What kind of game or move some rules describe, in whatever words.
//!
//! Each test is sound: it reasons about the rules for all positions, and says no where it cannot tell.

mod breaking;
mod formula;
mod growth;
mod lines;
mod segment;
mod subtraction;

use whowins_rules::{Clause, Int, MoveRule, Node, Num, Set};

use crate::effort::Effort;
pub use breaking::{TakeAndBreak, take_and_break, take_and_break_along};
pub use lines::directions;
pub use segment::Segment;
pub use subtraction::{Subtraction, Takes};

/// The steps for one test.
const ALLOWANCE: u64 = 200_000_000;
/// A rule or an ending with more terms has no shape. Linear forms take quadratic time, and cannot be interrupted.
const MOST_TERMS: usize = 2000;

/// How many terms the expressions have, unless they are too many.
fn terms<'a>(nodes: impl IntoIterator<Item = Node<'a>>) -> Option<usize> {
    let count = nodes.into_iter().flat_map(Node::walk).take(MOST_TERMS + 1).count();
    (count <= MOST_TERMS).then_some(count)
}

/// About the steps that it takes to rewrite a rule, unless it has too many terms.
fn rewriting_steps(rule: &MoveRule) -> Option<u64> {
    Some(10 * terms(rule.nodes())? as u64)
}

/// The same moves, with loops over known sets written out as far as `most` copies of a rule allow.
/// The rules must be unable to fail, since a loop may move outwards.
fn unrolled(rule: &MoveRule, most: usize, effort: &Effort) -> Option<Vec<MoveRule>> {
    effort.spend(rewriting_steps(rule)?)?;
    for (index, clause) in rule.clauses.iter().enumerate() {
        let Clause::For(slot, Set::Const(members)) = clause else { continue };
        let Some(count) = members.count().to_usize().filter(|&count| count <= most) else { continue };
        let mut body = rule.clone();
        body.clauses.remove(index);
        let at = |member: Int| body.substitute(&|leaf| (*leaf == Num::Local(*slot)).then(|| member.clone().into()));
        let mut copies = Vec::new();
        for member in members.iter() {
            copies.extend(unrolled(&at(member), most / count, effort)?);
        }
        return Some(copies);
    }
    Some(vec![rule.clone()])
}

/// The variables of a rule's loops.
fn counters(rule: &MoveRule) -> Vec<Num> {
    let counter = |clause: &Clause| if let Clause::For(slot, _) = clause { Some(Num::Local(*slot)) } else { None };
    rule.clauses.iter().filter_map(counter).collect()
}
