//! Takes the building of a set out of the loops, and the positions, over which it does not change.
//!
//! A costly set that uses no loop's variable becomes a `let`. That changes no meaning, since a `let` too is worked out
//! only where it is used. The calculator then keeps its members for as long as the variables that it reads stay the same.

use std::cell::Cell;
use std::sync::Arc;

use crate::expr::{Edit, Rewriter};
use crate::{Clause, Let, MoveRule, Node, Num, Set};

/// The same moves. The game has `lets` `let`s of its own.
pub(crate) fn hoisted(moves: &[MoveRule], lets: usize) -> Vec<MoveRule> {
    if !super::is_small(moves.iter().flat_map(MoveRule::nodes)) {
        return moves.to_vec();
    }
    let hoist = Hoist { next_index: Cell::new(lets) };
    let mut rewriter = Rewriter::editing(&hoist);
    moves.iter().map(|rule| with_filters_in_sets(rule).rewritten(&mut rewriter)).collect()
}

struct Hoist {
    next_index: Cell<usize>,
}

impl Edit for Hoist {
    fn set(&self, set: Set) -> Set {
        if !is_worth_keeping(&set) {
            return set;
        }
        let index = self.next_index.replace(self.next_index.get() + 1);
        Set::Let(Arc::new(Let { name: String::new(), index, body: set }))
    }
}

/// Whether all its members are worked out before the first is used, and from no loop's variable.
fn is_worth_keeping(set: &Set) -> bool {
    matches!(set.plain(), Set::Divisors(..) | Set::Comprehension(..)) && !Node::Set(set).uses_outer_loops()
}

/// `for p in divisors(x) if p in primes` becomes `for p in {p for p in divisors(x) if p in primes}`, so that the test is
/// kept with the set. It cannot fail, so it does not matter that it now runs sooner.
fn with_filters_in_sets(rule: &MoveRule) -> MoveRule {
    let mut clauses: Vec<Clause> = Vec::new();
    for clause in &rule.clauses {
        if let Clause::If(test) = clause
            && let Some(Clause::For(slot, set)) = clauses.last_mut()
            && is_worth_keeping(set)
            && is_filter(Node::Cond(test), *slot, set)
        {
            *set = Set::Comprehension(Num::Local(*slot), vec![Clause::For(*slot, set.clone()), clause.clone()]);
        } else {
            clauses.push(clause.clone());
        }
    }
    MoveRule { clauses, ..rule.clone() }
}

/// Whether `test` cannot fail, and reads only the loop's own variable and what its set reads anyway.
fn is_filter(test: Node<'_>, slot: usize, set: &Set) -> bool {
    let is_read = |index| Node::Set(set).walk().any(|node| node.variable() == Some(index));
    let is_at_hand =
        |node: Node<'_>| node.local().is_none_or(|other| other == slot) && node.variable().is_none_or(is_read);
    !test.can_fail() && test.walk().all(is_at_hand)
}
