//! What follows from where each loop starts: that its variable is natural, and that dividing by it cannot fail.

use std::collections::HashMap;

use crate::{BinOp, Clause, Int, Linear, Node, Num, Set};

/// By slot, a number that the loop's variable is not below.
pub(super) struct Floors(HashMap<usize, Int>);

impl Floors {
    /// Of the loops among `clauses`, and of those in the comprehensions within `nodes`.
    pub fn of<'a>(clauses: impl Iterator<Item = &'a Clause>, nodes: impl Iterator<Item = Node<'a>>) -> Floors {
        let in_comprehensions = nodes.flat_map(Node::walk).flat_map(Node::own_clauses);
        let floors = clauses.chain(in_comprehensions).filter_map(|clause| match clause {
            Clause::For(slot, set) => Some((*slot, least_member(set)?)),
            Clause::Each(..) | Clause::If(_) => None,
        });
        Floors(floors.collect())
    }

    /// Whether `num` is a loop's variable plus a constant, and never below `least`.
    fn is_at_least(&self, num: &Num, least: i64) -> bool {
        let Floors(floors) = self;
        let Some((slot, offset)) = shifted_local(num) else { return false };
        floors.get(&slot).is_some_and(|floor| floor + &offset >= least.into())
    }

    /// Whether an atom is never negative at a legal position.
    pub fn is_natural(&self, atom: &Num) -> bool {
        matches!(atom, Num::Var(_)) || self.is_at_least(atom, 0)
    }

    /// Whether it cannot fail, given that `2**(k - 1)` and `n // k` cannot where `k` starts at 1.
    pub fn is_safe(&self, node: Node<'_>) -> bool {
        node.walk().filter(|node| node.fails_itself()).all(|node| match node {
            Node::Num(Num::Binary(BinOp::Pow | BinOp::Shl | BinOp::Shr, _, by, _)) => self.is_at_least(by, 0),
            Node::Num(Num::Binary(BinOp::Div | BinOp::Mod, _, by, _)) => self.is_at_least(by, 1),
            _ => false,
        })
    }
}

/// A number that no member is below, where the form of the set shows one.
pub(super) fn least_member(set: &Set) -> Option<Int> {
    match set.plain() {
        Set::Const(known) => known.min().cloned(),
        Set::Range(low, _) => low.constant().cloned(),
        Set::Upto(inner, _) => least_member(inner),
        Set::Squares | Set::Primes(_) | Set::Fibonacci | Set::Powers(..) | Set::Divisors(..) => Some(Int::ONE),
        _ => None,
    }
}

/// The slot of `k` and the number `c`, where `num` is `k + c`.
pub(super) fn shifted_local(num: &Num) -> Option<(usize, Int)> {
    let form = Linear::of(num);
    match &form.terms[..] {
        [(Num::Local(slot), by)] if *by == Int::ONE => Some((*slot, form.constant)),
        _ => None,
    }
}
