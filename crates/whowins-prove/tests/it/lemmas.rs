//! The small statements that the steps of a written proof rest on.

use whowins_prove::Goal;
use whowins_rules::{BinOp, CmpOp, Num};

use crate::{budget, theorem};

#[test]
fn true_statements_are_shown_and_false_ones_are_not() {
    let budget = budget();
    let theorem = theorem("state n; move n - k for k in 1..3", Goal::Outcome).unwrap();
    let class = |variable, residue| Num::Var(variable).op(BinOp::Mod, 4).compare(CmpOp::Eq, residue);
    assert!(theorem.every_move(&class(0, 0), &class(1, 0).negated(), &budget));
    assert!(!theorem.every_move(&class(0, 1), &class(1, 0).negated(), &budget));
    assert!(theorem.some_move(&class(0, 3), &class(1, 0), &budget));
    // The heap 1 is too small for that move, and the heap 0 has none at all.
    assert!(!theorem.some_move(&class(0, 1), &class(1, 3), &budget));
    assert!(theorem.in_play(&class(0, 1), &budget) && !theorem.in_play(&class(0, 0), &budget));
    assert!(theorem.implies(&class(0, 2), &Num::Var(0).compare(CmpOp::Ge, 2), &budget));
    assert!(!theorem.implies(&class(0, 2), &Num::Var(0).compare(CmpOp::Ge, 3), &budget));
}
