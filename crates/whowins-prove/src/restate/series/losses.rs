//! Guesses at a recurrence for the losing inputs, or the losing pairs.

use whowins_budget::Budget;
use whowins_logic::{Compiler, Dfa, Form, Formula};
use whowins_rules::Int;
use whowins_verify::translation::ints;
use whowins_verify::{LinearSeries, MexPairs, Series};

use crate::obstacle::Attempt;

/// How many losing inputs are looked at, and how many digits they may have.
const TERMS: usize = 48;
const DIGITS: usize = 200;
/// How many of the last of them a recurrence is fitted to. Its order may be a third of that.
const FITTED: usize = 30;
/// A recurrence with more summands, or more terms before it sets in, tells a reader little.
const MOST_SUMMANDS: usize = 4;
const MOST_LISTED: usize = 16;
/// The factors are worked out modulo this prime.
const PRIME: i128 = (1 << 61) - 1;

/// How large the pairs are that are looked at, and the factor of a(k) in b(k).
const REACH: u64 = 1000;
const GREATEST_FACTOR: i64 = 8;

/// The factors of the shortest linear recurrence of `terms` modulo the prime, by the method of Berlekamp and Massey.
fn shortest_recurrence(terms: &[i128]) -> Vec<i128> {
    let inverse = |of: i128| {
        (0..61)
            .rev()
            .fold(1, |power, bit| power * power % PRIME * if (PRIME - 2) >> bit & 1 == 1 { of } else { 1 } % PRIME)
    };
    // A polynomial gives 0 where it is laid backwards along the terms. The spare one last failed so, by `missed`.
    let (mut polynomial, mut spare, mut missed) = (vec![1], vec![1], 1);
    for end in 0..terms.len() {
        spare.insert(0, 0);
        let laid = polynomial.iter().zip(terms[..=end].iter().rev());
        let error = laid.fold(0, |sum, (factor, term)| (sum + factor * term) % PRIME);
        if error == 0 {
            continue;
        }
        let (scale, before) = (error * inverse(missed) % PRIME, polynomial.clone());
        polynomial.resize(polynomial.len().max(spare.len()), 0);
        polynomial.iter_mut().zip(&spare).for_each(|(own, spare)| *own = (*own - scale * spare).rem_euclid(PRIME));
        if polynomial.len() > before.len() {
            (spare, missed) = (before, error);
        }
    }
    polynomial[1..].iter().map(|&factor| if factor > PRIME / 2 { PRIME - factor } else { -factor }).collect()
}

/// A recurrence that fits the first members of `lost`. That of their differences gives it, but for its constant.
pub(super) fn linear(lost: &Dfa, budget: &Budget) -> Attempt<Option<Series>> {
    let terms = Vec::from_iter(lost.paths(&[], DIGITS, budget)?.first(TERMS).into_iter().flat_map(ints));
    budget.spend((TERMS * DIGITS) as u64)?;
    let Some(late) = terms.len().checked_sub(FITTED) else { return Ok(None) };
    let residue = |pair: &[Int]| (&pair[1] - &pair[0]).div_mod(&PRIME.into())?.1.to_i128();
    let factors = shortest_recurrence(&Vec::from_iter(terms[late..].windows(2).filter_map(residue)));
    if 3 * factors.len() > FITTED || factors.iter().filter(|factor| **factor != 0).count() > MOST_SUMMANDS {
        return Ok(None);
    }
    let factors = Vec::from_iter(factors.into_iter().map(Int::from));
    let summands = factors.iter().zip(terms.iter().rev().skip(1));
    let constant = summands.fold(terms[terms.len() - 1].clone(), |rest, (factor, term)| &rest - &(factor * term));
    let series = LinearSeries::new(terms, factors, constant).map(LinearSeries::trimmed);
    Ok(series.filter(|series| series.first().len() <= MOST_LISTED).map(Series::Linear))
}

/// A recurrence that fits the first pairs of `lost`.
pub(super) fn mex(lost: &Dfa, budget: &Budget) -> Attempt<Option<Series>> {
    let [a, b] = [0, 1].map(|place| Form::track(lost.tracks()[place]));
    let numeration = lost.numeration();
    let is_early = Formula::all([Formula::at_most(&a, &b), Formula::less(&a, &Form::of(TERMS))]);
    let early = lost.and(&Compiler::new(numeration).compile(&is_early, budget)?, budget)?;
    let length = numeration.word_digits(REACH).len();
    let found = early.paths(&[], length, budget)?.first(2 * TERMS).into_iter().map(ints);
    let mut pairs: Vec<[Int; 2]> = found.filter_map(|pair| pair.try_into().ok()).collect();
    pairs.sort();
    let fitting = |(listed, factor): (usize, i64)| {
        let (first, later) = pairs.split_at_checked(listed).filter(|(_, later)| later.len() >= MOST_LISTED / 2)?;
        let [excess, next] = [0, 1].map(|at| &later[at][1] - &(&later[at][0] * factor));
        let gap = &next - &excess;
        let constant = &excess - &(&gap * &listed.into());
        MexPairs::new(first.to_vec(), [factor.into(), gap, constant])
            .filter(|guess| guess.later().take(later.len()).eq(later.iter().cloned()))
    };
    let factors = || (1..=GREATEST_FACTOR).chain([0]);
    let mut choices = (0..=MOST_LISTED / 2).flat_map(|listed| factors().map(move |factor| (listed, factor)));
    Ok(choices.find_map(fitting).map(Series::Mex))
}
