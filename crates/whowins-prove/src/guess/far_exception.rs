//! Carries a guess for one heap past an exception that no table reaches, such as a move that exists only at 10¹².
//!
//! The verifier says where the guess first fails. A small table is made from there on, and its period is joined to
//! the guess.
use whowins_rules::Position;

use std::collections::BTreeSet;

use whowins_budget::Budget;
use whowins_logic::{Form, Formula, Numeration};
use whowins_rules::Int;
use whowins_verify::translation::{ints, shifted, track};
use whowins_verify::{Layout, PeriodicTable, Recurrence, Values, Verifier};

use super::periodic::period_of;
use crate::obstacle::Attempt;

/// The values of `sizes` heaps from `first` on, taking `guess` as right below; `None` where a move does not go down.
fn table_from(
    verifier: &Verifier,
    layout: &Layout,
    guess: &Values,
    first: u64,
    sizes: usize,
    budget: &Budget,
) -> Attempt<Option<Vec<u32>>> {
    let mut recurrence = Recurrence::new(&verifier.model().instance, guess.goal(), budget);
    let mut values = Vec::new();
    for cell in 0..sizes * layout.colours {
        let known_value = |part: Position<'_>| match (&part.numbers()[layout.heaps[0]] - &Int::from(first)).to_usize() {
            None => u32::try_from(guess.at(part.numbers(), budget).ok()??.to_u64()?).ok(),
            Some(row) => values.get(row.checked_mul(layout.colours)? + layout.colour(part)?).copied(),
        };
        let mut all_are_known = true;
        let position = layout.position(&[first + (cell / layout.colours) as u64], cell % layout.colours);
        let value = recurrence.value(Position::new(&position), |part| {
            budget.spend(50)?;
            let value = known_value(part);
            all_are_known &= value.is_some();
            Ok(value.unwrap_or_default())
        })?;
        if !all_are_known {
            budget.check()?;
            return Ok(None);
        }
        values.push(value);
    }
    Ok(Some(values))
}

/// The least heap at which `guess` contradicts the rules, in some colour.
fn first_violation(verifier: &mut Verifier, layout: &Layout, guess: &Values, budget: &Budget) -> Attempt<Option<i64>> {
    let heap = track(layout.heaps[0], 0);
    let colours: Vec<_> = guess.dfa().tracks().iter().copied().filter(|&other| other != heap).collect();
    let least = verifier.violations(guess, budget)?.project(&colours, budget)?.least(budget)?;
    Ok(least.and_then(|least| ints(least).pop()?.to_i64()))
}

/// `guess` up to its first violation, and from there the period that the next `sizes` heaps show.
pub(crate) fn mended(
    verifier: &mut Verifier,
    layout: &Layout,
    guess: &Values,
    sizes: usize,
    budget: &Budget,
) -> Attempt<Option<Values>> {
    let numeration = guess.dfa().numeration();
    let Numeration::Base(base) = numeration else { return Ok(None) };
    let Some(first) = first_violation(verifier, layout, guess, budget)? else { return Ok(None) };
    let Some(mut values) = table_from(verifier, layout, guess, first as u64, sizes, budget)? else { return Ok(None) };
    let Some(period) = period_of(&Vec::from_iter(values.chunks(layout.colours))) else { return Ok(None) };
    values.truncate(period.end() * layout.colours);
    let tail = PeriodicTable { layout: layout.clone(), goal: guess.goal(), period, values }.to_values(base, budget)?;

    let heap = track(layout.heaps[0], 0);
    let is_early = verifier.compile(&Formula::less(&Form::track(heap), &Form::of(first)), numeration, budget)?;
    let mut joined = guess.dfa().zip(&is_early, |value, is_early| value * is_early, budget)?;
    for value in BTreeSet::from_iter(tail.dfa().outputs().iter().copied()) {
        let has_it = shifted(&tail.dfa().select(|output| output == value, budget)?, heap, -first);
        let has_it = verifier.compile(&has_it, numeration, budget)?;
        joined = joined.zip(&has_it, |old, has_it| if has_it != 0 { value } else { old }, budget)?;
    }
    Ok(Some(Values::of_outputs(guess.goal(), joined)))
}
