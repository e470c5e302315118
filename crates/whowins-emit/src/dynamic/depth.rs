//! Whether all play is short enough for recursion.

use whowins_analysis::Facts;
use whowins_rules::{BinOp, CmpOp, Num};

use crate::divisibility::{divisions, with_lemmas};
use crate::problem::Problem;

/// Play then has about so many moves, which every stack has room for.
const MOST_BITS: u64 = 200;

/// Whether there is a coordinate that every move about halves, or one that every move doubles. `facts` are those at a
/// position.
pub(super) fn is_shallow(problem: &Problem<'_>, facts: &Facts) -> bool {
    let all_moves = |axis: usize, holds: &dyn Fn(&Facts, &Num, bool) -> bool| {
        problem.rules.moves.iter().all(|rule| {
            let inside = facts.after(&with_lemmas(rule).clauses);
            let known: Vec<(Num, Num)> = rule.clauses.iter().flat_map(divisions).collect();
            rule.parts.iter().all(|part| {
                let target = &part.target[axis];
                let is_divisor = known.contains(&(target.clone(), Num::Var(axis)));
                holds(&inside.with_part(problem.game, part), target, is_divisor)
            })
        })
    };
    let twice = |num: &Num| num.clone().op(BinOp::Mul, 2);
    problem.reach.positions.iter().enumerate().filter(|(_, side)| side.fits(MOST_BITS)).any(|(axis, _)| {
        let own = Num::Var(axis);
        let halves = |facts: &Facts, target: &Num, is_divisor: bool| {
            let is_half = facts.proves(&twice(target), CmpOp::Le, &own.clone().op(BinOp::Add, 1));
            facts.proves(target, CmpOp::Lt, &own) && (is_divisor || is_half)
        };
        let doubles = |facts: &Facts, target: &Num, _| {
            facts.proves(target, CmpOp::Gt, &own) && facts.proves(target, CmpOp::Ge, &twice(&own))
        };
        all_moves(axis, &halves) || all_moves(axis, &doubles)
    })
}
