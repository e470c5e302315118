//! Recognising games whose moves take any positive multiple of a direction.

use whowins_rules::{Convention, Instance, Int, Linear, MoveRule, Node, Num};

use super::formula::{Formula, affine, constant, minus, replaced, solved, variable};
use super::{locals, unrolled};

/// The directions, if the moves are exactly their positive multiples, under normal play and with no endings.
pub(crate) fn directions(instance: &Instance) -> Option<Vec<Vec<usize>>> {
    let rules = instance.rules();
    let is_simple = rules.endings.is_empty() && rules.convention() == Convention::Normal && !rules.has_splits();
    if !is_simple || rules.nodes().any(Node::can_fail) || instance.bounds().iter().any(|bounds| !bounds.low.is_zero()) {
        return None;
    }
    let mut directions = Vec::new();
    for rule in rules.moves.iter().flat_map(|rule| unrolled(rule, 256)) {
        let formula = Formula::of(&rule.clauses)?;
        if !formula.is_false() {
            directions.push(direction(&rule, formula)?);
        }
    }
    directions.sort_unstable();
    directions.dedup();
    Some(directions)
}

fn direction(rule: &MoveRule, mut formula: Formula) -> Option<Vec<usize>> {
    let [times] = &locals(rule).collect::<Vec<_>>()[..] else { return None };
    let taken = |(axis, target): (usize, &Num)| Some(minus(variable(Num::Var(axis)), &affine(target)?));
    let mut taken = rule.single()?.iter().enumerate().map(taken).collect::<Option<Vec<Linear>>>()?;
    // Where the loop counts something else, such as what is left, it is made to count what is taken.
    let fresh = Num::Var(taken.len());
    let count = taken.iter().find_map(|form| solved(&minus(form.clone(), &variable(fresh.clone())), times));
    let count = count.unwrap_or_else(|| variable(fresh.clone()));
    formula = formula.with(times, &count);
    taken.iter_mut().for_each(|form| *form = replaced(form, times, &count));
    let step = |form: &Linear| {
        form.coefficient(&fresh).to_usize().filter(|_| replaced(form, &fresh, &constant(0)) == constant(0))
    };
    let direction = taken.iter().map(step).collect::<Option<Vec<usize>>>()?;

    // No count below 1 may be allowed, and every other one must be, whatever natural numbers it leaves.
    let below = Formula::Any(
        [constant(0), minus(constant(-1), &variable(fresh.clone()))].map(|count| formula.with(&fresh, &count)).into(),
    );
    for (axis, form) in taken.iter().enumerate() {
        formula = formula.with(&Num::Var(axis), &variable(Num::Var(axis)).plus(form, &Int::ONE));
    }
    let above = formula.with(&fresh, &constant(1).plus(&variable(fresh.clone()), &Int::ONE));
    let moves = direction.iter().any(|&step| step > 0);
    (moves && below.over_naturals() == Some(false) && above.over_naturals() == Some(true)).then_some(direction)
}
