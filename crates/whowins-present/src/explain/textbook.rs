//! The two strategies that textbooks give: take the remainder, and cancel the xor. They are guesses until shown.

use whowins_budget::Budget;
use whowins_prove::{Advice, Formulas, Proved};
use whowins_rules::{BinOp, CmpOp, Cond, Linear, Num};

/// The operands of a run of `xor`s.
fn operands(num: &Num) -> Vec<&Num> {
    if let Num::Binary(BinOp::Xor, a, b, _) = num { [operands(a), operands(b)].concat() } else { vec![num] }
}

fn guess(lose: &Cond, width: usize) -> Option<Vec<Advice>> {
    let Cond::Compare(CmpOp::Eq, key, Num::Const(value)) = lose else { return None };
    let setting = |heap: &Num, to: &Num| {
        Vec::from_iter((0..width).map(Num::Var).map(|old| if old == *heap { to.clone() } else { old }))
    };
    if let Num::Binary(BinOp::Mod, heap, modulus, _) = key {
        let surplus =
            Linear::of(&(**heap).clone().op(BinOp::Sub, value.clone())).to_num().op(BinOp::Mod, (**modulus).clone());
        return Some(vec![Advice {
            when: Cond::Const(true),
            target: setting(heap, &(**heap).clone().op(BinOp::Sub, surplus)),
        }]);
    }
    let heaps = operands(key);
    let cancel = |heap: &&Num| {
        let others = heaps.iter().filter(|other| *other != heap).map(|other| (*other).clone());
        let rest = others.reduce(|a, b| a.op(BinOp::Xor, b))?;
        Some(Advice { target: setting(heap, &rest), when: rest.compare(CmpOp::Lt, (*heap).clone()) })
    };
    heaps.iter().map(cancel).collect()
}

/// One of them, if it covers every winning position in play with a legal move to a loss.
pub(super) fn strategy(theorem: &Proved, formulas: &Formulas, budget: &Budget) -> Option<Vec<Advice>> {
    let lose = formulas.lose.as_ref().filter(|_| formulas.draw == Some(Cond::Const(false)))?;
    let width = theorem.instance().width();
    let advice = guess(lose, width)?;
    let wins = lose.clone().negated();
    let left_lost = lose.substitute(&|leaf| if let Num::Var(at) = leaf { Some(Num::Var(width + at)) } else { None });
    let works = |line: &Advice| {
        let arrives =
            line.target.iter().enumerate().map(|(at, num)| Num::Var(width + at).compare(CmpOp::Eq, num.clone()));
        theorem.some_move(
            &Cond::all([wins.clone(), line.when.clone()]),
            &Cond::all(arrives.chain([left_lost.clone()])),
            budget,
        )
    };
    let covers = theorem.implies(&wins, &Cond::any(advice.iter().map(|line| line.when.clone())), budget);
    (covers && advice.iter().all(works)).then_some(advice)
}
