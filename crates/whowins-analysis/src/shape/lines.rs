//! Recognises games whose moves take any positive multiple of a direction, such as Wythoff's.

use whowins_budget::{Budget, Stop};
use whowins_rules::{Convention, Instance, Linear, MoveRule, Node, Num};

use super::formula::Formula;
use super::{ALLOWANCE, counters, unrolled};
use crate::effort::Effort;
use crate::linear::{Algebra, constant, difference};

/// How many copies of one rule its loops over known sets may be written out to.
const MOST_COPIES: usize = 256;

/// The directions, if the moves are exactly their positive multiples, under normal play and with no endings.
pub fn directions(instance: &Instance, budget: &Budget) -> Result<Option<Vec<Vec<usize>>>, Stop> {
    let effort = Effort::new(ALLOWANCE, budget);
    let found = all_directions(instance, &effort);
    effort.check()?;
    Ok(found)
}

fn all_directions(instance: &Instance, effort: &Effort) -> Option<Vec<Vec<usize>>> {
    let rules = instance.rules();
    let is_simple = rules.endings.is_empty() && rules.convention() == Convention::Normal && !rules.has_splits();
    let starts_at_zero = instance.bounds().iter().all(|bounds| bounds.low.is_zero());
    if !is_simple || !starts_at_zero || rules.nodes().any(Node::can_fail) {
        return None;
    }
    let mut directions = Vec::new();
    for rule in &rules.moves {
        for copy in unrolled(rule, MOST_COPIES, effort)? {
            let allowed = Formula::of(&copy.clauses, effort)?;
            if !allowed.is_false() {
                directions.push(direction(&copy, &allowed, effort)?);
            }
        }
    }
    directions.sort_unstable();
    directions.dedup();
    Some(directions)
}

/// The direction of a rule with one loop, whose clauses are the formula `allowed`.
fn direction(rule: &MoveRule, allowed: &Formula, effort: &Effort) -> Option<Vec<usize>> {
    let [counter] = &counters(rule)[..] else { return None };
    let target = rule.single()?;
    let taken: Vec<Linear> = (0..target.len()).map(|axis| difference(&Num::Var(axis), &target[axis])).collect();

    // Where the loop counts something else, such as what is left, it is made to count the multiples.
    let multiple = Num::Var(target.len());
    let if_multiple = |form: &Linear| form.clone().subtract(&Linear::of(&multiple)).solve_for(counter);
    let counter_value = taken.iter().find_map(if_multiple).unwrap_or_else(|| Linear::of(&multiple));
    if !taken.iter().all(Linear::is_over_variables) {
        return None;
    }
    let allowed = allowed.assign(counter, &counter_value, effort)?;
    let taken: Vec<Linear> = taken.iter().map(|form| form.assign(counter, &counter_value)).collect();
    let step = |form: &Linear| form.coefficient(&multiple).to_usize().filter(|_| form.omit(&multiple) == constant(0));
    let direction: Vec<usize> = taken.iter().map(step).collect::<Option<_>>()?;

    let forbids_zero = allowed.assign(&multiple, &constant(0), effort)?.never_holds();
    let forbids_negative = allowed.below_zero(&multiple, effort)?.never_holds();
    // From here on each coordinate stands for what is left of it, which may be any natural number.
    let mut by_what_is_left = allowed;
    for (axis, taken) in taken.iter().enumerate() {
        let before = Linear::of(&Num::Var(axis)).add(taken);
        by_what_is_left = by_what_is_left.assign(&Num::Var(axis), &before, effort)?;
    }
    let allows_positive = by_what_is_left.upwards_from(&multiple, 1, effort)?.always_holds();
    let moves = direction.iter().any(|&step| step > 0);
    (moves && forbids_zero && forbids_negative && allows_positive).then_some(direction)
}
