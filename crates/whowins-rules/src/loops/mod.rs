//! Rewrites loops as people write them into loops that cost what their moves cost.
//!
//! Theorems rest on these rewrites. Each keeps the legal moves and the errors of every legal position, and is tested
//! against [`Evaluator::literal`](crate::Evaluator::literal). The one exception is an error about the size of a number
//! that leads to no move: `n - 2**k for k in 0..n` has its moves even where `2**n` is past the limit.
//!
//! Where a loop ends that no rewrite can bound is found during play: see `eval/foresight.rs`.

mod caps;
mod divisors;
mod floors;
mod hoist;
mod powers;

pub(crate) use caps::tightened;
pub(crate) use divisors::over_divisors;
pub(crate) use hoist::hoisted;
pub(crate) use powers::over_powers;

use crate::{BinOp, Clause, Data, Int, Linear, Node, Num, Set, Type};
use floors::least_member;

/// Rules of more terms than this keep their exponents and their sets as they are written, since rewriting is not metered.
const MOST_TERMS: usize = 10_000;

fn is_small<'a>(nodes: impl Iterator<Item = Node<'a>>) -> bool {
    nodes.flat_map(Node::walk).nth(MOST_TERMS).is_none()
}

/// A loop's variable `k` leads to nothing unless `step · k <= rest`.
struct Room {
    /// It is known before the loop starts.
    rest: Linear,
    /// At least 1.
    step: Int,
}

impl Room {
    /// The room that `form >= 0` leaves the variable of `slot`, whatever the `inner` clauses bind.
    fn of(mut form: Linear, slot: usize, inner: &[Clause]) -> Option<Room> {
        let step = -&form.coefficient(&Num::Local(slot));
        if step <= Int::ZERO {
            return None;
        }
        form.terms.retain(|(atom, _)| *atom != Num::Local(slot));
        let mut unknown = vec![slot];
        for clause in inner {
            unknown.extend(clause.slots());
            let Clause::For(later, set) = clause else { continue };
            // A natural number that is subtracted only lowers the form further.
            if least_member(set).is_some_and(|least| !least.is_negative()) {
                form.terms.retain(|(atom, by)| *atom != Num::Local(*later) || !by.is_negative());
            }
        }
        let is_unknown = |node: Node<'_>| node.local().is_some_and(|slot| unknown.contains(&slot));
        // It is worked out ahead of the inner guards, which may be there to keep a number small.
        let must_wait = |node| is_unknown(node) || may_be_too_large(node);
        let is_known = !form.terms.iter().any(|(atom, _)| Node::Num(atom).walk().any(must_wait));
        is_known.then_some(Room { rest: form, step })
    }
}

/// Whether it can meet a limit on the size of numbers though its operands are of an everyday size.
fn may_be_too_large(node: Node<'_>) -> bool {
    match node {
        Node::Num(Num::Binary(BinOp::Pow | BinOp::Shl, _, by, _)) => by.constant().is_none_or(|by| *by > Int::from(64)),
        Node::Set(Set::Primes(_)) => true,
        Node::Data(Data::Call(call)) => matches!(call.result, Type::List(_) | Type::Text),
        _ => false,
    }
}

/// Linear forms that are natural for every binding that passes the clauses.
fn guard_forms(clauses: &[Clause]) -> impl Iterator<Item = Linear> {
    clauses.iter().flat_map(|clause| match clause {
        Clause::If(test) => Linear::natural_where(test),
        Clause::For(..) | Clause::Each(..) => Vec::new(),
    })
}
