//! Numbers: one term, or an `if` among a few.

use whowins_budget::Budget;
use whowins_rules::Num;

use super::atoms::Atoms;
use super::bits::Bits;
use super::{Example, Sort, Term, Vocabulary, enumerate};
use crate::obstacle::Attempt;

const MAX_BRANCHES: usize = 4;
const MAX_COST: u32 = 420;

/// A term, and the examples that it gets right.
struct Branch {
    num: Num,
    cost: u32,
    right: Bits,
}

/// Each of `values` that is right on a fair share of the examples, as it is or with a small constant added.
fn branches(values: &[Term], examples: &[Example], budget: &Budget) -> Attempt<Vec<Branch>> {
    let wanted: Vec<i64> = examples.iter().map(|example| example.value).collect();
    let mut found = Vec::new();
    for term in values {
        budget.spend(wanted.len() as u64 / 2)?;
        let gaps: Vec<i64> =
            wanted.iter().zip(&term.values).map(|(wanted, value)| wanted.saturating_sub(*value)).collect();
        let offsets: &[i64] = if term.cost <= 55 { &[0, 1, -1, 2, -2] } else { &[0] };
        for &offset in offsets {
            let right = Bits::of(&gaps, |&gap| gap == offset);
            if right.count() as usize * 16 >= wanted.len() {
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

pub(super) fn fit(vocabulary: &Vocabulary, examples: &[Example], budget: &Budget) -> Attempt<Option<Num>> {
    let [terms, values] = enumerate([Sort::Term, Sort::Value], vocabulary, examples, budget)?;
    let all = Bits::of(examples, |_| true);
    let branches = branches(&values, examples, budget)?;
    if let Some(whole) = branches.iter().find(|branch| branch.right == all) {
        return Ok(Some(whole.num.clone()));
    }
    let atoms = Atoms::new(vocabulary, terms, examples, budget)?;
    let mut best = None::<(u32, Num)>;
    // One cover by the widest terms, and one that leans to the plainest.
    for thrift in [800.0, 120.0] {
        let mut left = all.clone();
        let mut cover = Vec::new();
        while !left.is_empty() && cover.len() < MAX_BRANCHES {
            let merit = |branch: &&Branch| {
                f64::from(branch.right.shared(&left)) / f64::from(left.count()) - f64::from(branch.cost) / thrift
            };
            let Some(next) =
                branches.iter().filter(|branch| branch.right.meets(&left)).max_by(|a, b| merit(a).total_cmp(&merit(b)))
            else {
                break;
            };
            left = left.without(&next.right);
            cover.push(next);
        }
        if left.is_empty() {
            best = best.into_iter().chain(chain(&atoms, &cover, &all, budget)?).min_by_key(|found| found.0);
        }
    }
    Ok(best.filter(|found| found.0 <= MAX_COST).map(|found| found.1))
}

/// Tests for the last branch of `cover` first, and leaves the widest as the `else`.
fn chain(atoms: &Atoms<'_>, cover: &[&Branch], among: &Bits, budget: &Budget) -> Attempt<Option<(u32, Num)>> {
    let Some((own, others)) = cover.split_last() else { return Ok(None) };
    if others.is_empty() {
        return Ok(Some((own.cost, own.num.clone())));
    }
    let needed = others.iter().fold(among.clone(), |needed, other| needed.without(&other.right));
    let Some(test) = atoms.separate(&needed, &among.without(&own.right), budget)? else { return Ok(None) };
    let rest = chain(atoms, others, &among.without(&needed), budget)?;
    Ok(rest.map(|(cost, rest)| match test.cond {
        whowins_rules::Cond::Const(false) => (cost, rest),
        cond => (cost + own.cost + test.cost + 30, Num::choice(cond, own.num.clone(), rest)),
    }))
}
