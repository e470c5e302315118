//! Numbers that may fall during play, over the coordinates and the free params.

use whowins_rules::{BinOp, Family, Linear, Num};
use whowins_verify::Ranking;

/// So many coordinates are tried in both directions.
const MOST_DIRECTIONS: usize = 6;

/// The likeliest first.
pub(super) fn candidates(family: &Family) -> Vec<Ranking> {
    let sum = |terms: &[Num]| terms.iter().cloned().reduce(|a, b| a.op(BinOp::Add, b)).unwrap_or(0.into());
    let variables: Vec<Num> = (0..family.game().state.len()).map(Num::Var).collect();
    let mut ceilings: Vec<Num> = family.free().iter().map(|&index| Num::Param(index)).collect();
    ceilings.extend(family.ranges().iter().filter_map(|range| range.high.clone()));
    let far = sum(&ceilings);
    ceilings.extend([far.clone()].into_iter().chain(variables.iter().cloned()));
    // What grows must stop somewhere: at a param, at the end of a range, or at a coordinate that stays.
    let mut nums = vec![sum(&variables)];
    nums.extend(variables.iter().cloned());
    for (ceiling, times) in [1, 2, 3].into_iter().flat_map(|times| ceilings.iter().map(move |ceiling| (ceiling, times)))
    {
        let grown = variables.iter().cloned().chain([sum(&variables)]);
        nums.extend(
            grown.map(|grown| Linear::of(&ceiling.clone().op(BinOp::Mul, times).op(BinOp::Sub, grown)).to_num()),
        );
    }
    // On a board, each coordinate is counted from the end that it moves to.
    for rising in 1..1_usize << variables.len().min(MOST_DIRECTIONS) {
        let distance = |(index, variable): (usize, &Num)| match &family.ranges()[index].high {
            _ if index >= MOST_DIRECTIONS || rising >> index & 1 == 0 => variable.clone(),
            high => high.as_ref().unwrap_or(&far).clone().op(BinOp::Sub, variable.clone()),
        };
        nums.push(sum(&Vec::from_iter(variables.iter().enumerate().map(distance))));
    }
    nums.extend(crate::guess::rankings::candidates(family.first()));
    let mut seen = rustc_hash::FxHashSet::default();
    nums.retain(|num| seen.insert(num.clone()));
    let leading = &nums[..=variables.len().min(nums.len() - 1)];
    let pairs = leading.iter().flat_map(|first| leading.iter().map(move |second| vec![first.clone(), second.clone()]));
    let orders = [variables.clone(), variables.iter().rev().cloned().collect()];
    nums.iter().map(|num| vec![num.clone()]).chain(pairs).chain(orders).map(Ranking).collect()
}
