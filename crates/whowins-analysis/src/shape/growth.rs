//! Which expressions are monotone in the heap of a one-heap game, by their form alone.
//!
//! Each test also requires that the heap has no say in whether the expression fails.

use whowins_rules::{BinOp, Clause, CmpOp, Cond, Int, Linear, Node, Num, Set, UnOp};

pub(super) const HEAP: Num = Num::Var(0);

/// What a number must never do as the heap grows.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Never {
    Falls,
    Rises,
}

/// Whether each binding that passes the clause at one heap passes it at all larger ones.
pub(super) fn clause_grows(clause: &Clause) -> bool {
    match clause {
        Clause::For(_, set) => set_grows(set),
        Clause::If(test) => cond_grows(test),
        Clause::Each(..) => false,
    }
}

fn is_monotone(num: &Num, never: Never) -> bool {
    let reversed = if never == Never::Falls { Never::Rises } else { Never::Falls };
    let term_is_monotone = |(atom, coefficient): &(Num, Int)| {
        atom_is_monotone(atom, if coefficient.is_negative() { reversed } else { never })
    };
    fails_alike(num) && Linear::of(num).terms.iter().all(term_is_monotone)
}

fn atom_is_monotone(atom: &Num, never: Never) -> bool {
    match atom {
        _ if !Node::Num(atom).uses_variables() => true,
        _ if *atom == HEAP => never == Never::Falls,
        Num::Unary(UnOp::Isqrt, of, _) => **of == HEAP && never == Never::Falls,
        Num::Binary(BinOp::Min | BinOp::Max, a, b, _) => is_monotone(a, never) && is_monotone(b, never),
        Num::Binary(BinOp::Div | BinOp::Shr, a, by, _) => {
            by.constant().is_some_and(|by| *by > Int::ZERO) && is_monotone(a, never)
        }
        _ => false,
    }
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
        Set::Range(low, high) => is_monotone(low, Never::Rises) && is_monotone(high, Never::Falls),
        Set::Upto(inner, cap) => set_grows(inner) && is_monotone(cap, Never::Falls),
        _ => false,
    }
}

fn cond_grows(cond: &Cond) -> bool {
    let difference = |a: &Num, b: &Num| a.clone().op(BinOp::Sub, b.clone());
    let is_fixed = |num: &Num| is_monotone(num, Never::Falls) && is_monotone(num, Never::Rises);
    match cond.plain() {
        other if !Node::Cond(other).uses_variables() => true,
        Cond::And(items) => items.iter().all(cond_grows),
        // A later alternative is tried only at some heaps.
        Cond::Or(items) => items.iter().all(cond_grows) && !Node::Cond(cond).can_fail(),
        Cond::Compare(CmpOp::Ge | CmpOp::Gt, a, b) | Cond::Compare(CmpOp::Le | CmpOp::Lt, b, a) => {
            is_monotone(&difference(a, b), Never::Falls)
        }
        Cond::Compare(_, a, b) => is_fixed(&difference(a, b)),
        Cond::In(value, set) => is_fixed(value) && set_grows(set),
        Cond::Not(inner) => {
            matches!(inner.plain(), Cond::In(value, set) if is_fixed(value) && !Node::Set(set).uses_variables())
        }
        _ => false,
    }
}
