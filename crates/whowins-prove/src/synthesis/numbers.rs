//! Numbers: one term, or an `if` among a few. The terms are a greedy cover of the examples, and conditions are then
//! fitted to tell them apart.

use whowins_budget::Budget;
use whowins_rules::{Cond, Node, Num};

use super::atoms::Atoms;
use super::bits::Bits;
use super::conditions::Split;
use super::term::LONG;
use super::{Example, Term, Vocabulary, enumerate};
use crate::obstacle::Attempt;

const MAX_BRANCHES: usize = 4;
/// A term about digits must be right on so many examples.
const FEW: u32 = 6;
/// How much more a number may cost than a condition.
const EXTRA_COST: u32 = 120;
/// And how much more still where it is about the digits of one number: the alternative is an automaton.
const DIGITS_COST: u32 = 200;
/// What `if`, `then` and `else` cost.
const CHOICE: u32 = 30;

/// A term, and the examples that it gets right.
struct Branch {
    num: Num,
    cost: u32,
    right: Bits,
}

/// Each of `values` that is right on a fair share of the examples, as it is or with a small constant added.
fn branches(values: &[Term], examples: &[Example], reads_digits: bool, budget: &Budget) -> Attempt<Vec<Branch>> {
    let wanted: Vec<i64> = examples.iter().map(|example| example.value).collect();
    let mut found = Vec::new();
    for term in values {
        budget.spend(wanted.len() as u64 / 2)?;
        let gaps: Vec<i64> =
            wanted.iter().zip(&term.values).map(|(wanted, value)| wanted.saturating_sub(*value)).collect();
        let offsets: &[i64] = if term.cost <= LONG { &[0, 1, -1, 2, -2] } else { &[0] };
        for &offset in offsets {
            let right = Bits::of(&gaps, |&gap| gap == offset);
            // The numbers that have some pattern of digits may be few, and yet without end.
            let is_about_digits = term.cost <= LONG && Node::Num(&term.num).can_fail() && right.count() >= FEW;
            if right.count() as usize * 16 >= wanted.len() || (is_about_digits && reads_digits) {
                found.extend(term.plus(offset).map(|Term { num, cost, .. }| Branch { num, cost, right }));
            }
        }
    }
    let constants = (0..10).map(|value| Branch {
        num: value.into(),
        cost: 10,
        right: Bits::of(&wanted, |&wanted| wanted == value),
    });
    found.extend(constants.filter(|branch| !branch.right.is_empty()));

    found.sort_by_key(|branch| branch.cost);
    Ok(found)
}

/// A number and what it costs.
struct Found {
    num: Num,
    cost: u32,
}

/// A short number that has the value of each example.
pub(super) fn fit(vocabulary: &Vocabulary, examples: &[Example], budget: &Budget) -> Attempt<Option<Num>> {
    let [terms, values] = enumerate([vocabulary.tier.terms, vocabulary.tier.values], vocabulary, examples, budget)?;
    let all = Bits::of(examples, |_| true);
    let reads_digits = vocabulary.variables == 1 && !vocabulary.bases.is_empty() && !vocabulary.nonlinear;
    let branches = branches(&values, examples, reads_digits, budget)?;
    if let Some(whole) = branches.iter().find(|branch| branch.right == all) {
        return Ok(Some(whole.num.clone()));
    }
    let atoms = Atoms::new(vocabulary, terms, examples, budget)?;
    let mut found = Vec::new();
    // One cover by the widest terms, and one that leans to the plainest.
    for cost_of_all in [800.0, 120.0] {
        if let Some(cover) = cover(&branches, &all, cost_of_all) {
            found.extend(chain(&atoms, &cover, &all, budget)?);
        }
    }

    // And one that sets the losses apart first, as the other values may follow the digits in another way.
    if let Some(zero) = branches.iter().find(|branch| reads_digits && branch.num == Num::from(0))
        && let Some(others) = cover(&branches, &all.without(&zero.right), 800.0)
    {
        found.extend(chain(&atoms, &[&others[..], &[zero]].concat(), &all, budget)?);
    }
    let longest = vocabulary.tier.longest + EXTRA_COST + if reads_digits { DIGITS_COST } else { 0 };
    let best = found.into_iter().filter(|found| found.cost <= longest).min_by_key(|found| found.cost);
    Ok(best.map(|found| found.num))
}

/// A few branches of which one is right on each example. Settling all that are left is worth `cost_of_all`.
fn cover<'a>(branches: &'a [Branch], examples: &Bits, cost_of_all: f64) -> Option<Vec<&'a Branch>> {
    let mut left = examples.clone();
    let mut cover = Vec::new();
    while !left.is_empty() && cover.len() < MAX_BRANCHES {
        let count = f64::from(left.count());
        let merit =
            |branch: &Branch| f64::from(branch.right.shared(&left)) / count - f64::from(branch.cost) / cost_of_all;
        let useful = branches.iter().filter(|branch| branch.right.meets(&left));
        let next = useful.max_by(|a, b| merit(a).total_cmp(&merit(b)))?;
        left = left.without(&next.right);
        cover.push(next);
    }
    // The widest came first, and the later ones may have made it needless.
    if let [_, others @ ..] = &cover[..]
        && others.iter().fold(examples.clone(), |left, branch| left.without(&branch.right)).is_empty()
    {
        cover.remove(0);
    }
    left.is_empty().then_some(cover)
}

/// Tests for the last branch of `cover` first, and leaves the widest as the `else`.
fn chain(atoms: &Atoms<'_>, cover: &[&Branch], examples: &Bits, budget: &Budget) -> Attempt<Option<Found>> {
    let Some((own, others)) = cover.split_last() else { return Ok(None) };
    if others.is_empty() {
        return Ok(Some(Found { num: own.num.clone(), cost: own.cost }));
    }
    let needs_own = others.iter().fold(examples.clone(), |needed, other| needed.without(&other.right));
    let split = Split { yes: needs_own, no: examples.without(&own.right) };
    let Some(test) = atoms.separate(&split, budget)? else { return Ok(None) };
    let Some(rest) = chain(atoms, others, &examples.without(&split.yes), budget)? else { return Ok(None) };
    Ok(Some(match test.cond {
        Cond::Const(false) => rest,
        cond => {
            Found { num: Num::choice(cond, own.num.clone(), rest.num), cost: CHOICE + test.cost + own.cost + rest.cost }
        }
    }))
}
