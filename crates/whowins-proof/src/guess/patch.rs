//! Carries a guess for one heap past an exception that no table reaches, such as a move that exists only at 10¹².

use whowins_budget::Budget;
use whowins_logic::{Dfa, Form, Formula, Numeration};
use whowins_rules::{Evaluator, Int, Outcome};

use super::periodic::period_of;
use crate::failure::Attempt;
use crate::layout::{Layout, Repeating};
use crate::logic::{ints, track};
use crate::values::{Goal, Values};
use crate::verify::Verifier;

/// The values of `size` heaps from `first` on, taking `guess` as right below; `None` where a move does not go down.
fn window(
    verifier: &Verifier,
    layout: &Layout,
    guess: &Values,
    (first, size): (u64, u64),
    budget: &Budget,
) -> Attempt<Option<Vec<u32>>> {
    let mut evaluator = Evaluator::new(&verifier.model.instance, budget);
    let mut values = Vec::new();
    for (heap, colour) in (first..first + size).flat_map(|heap| (0..layout.colours).map(move |colour| (heap, colour))) {
        let position = layout.position(&[heap], colour);
        let mut options = Vec::new();
        for left in evaluator.moves(&position)? {
            budget.spend(50)?;
            let mut total = 0;
            for (part, _) in left.parts().filter(|part| part.1.is_odd()) {
                let value = match (&part[layout.heaps[0]] - &Int::from(first)).to_usize() {
                    None => guess.at(part, budget)?.and_then(|value| u32::try_from(value.to_u64()?).ok()),
                    Some(past) => layout
                        .colour(part)
                        .and_then(|colour| values.get(past.checked_mul(layout.colours)? + colour).copied()),
                };
                let Some(value) = value else { return Ok(None) };
                total ^= value;
            }
            options.push(total);
        }
        let offers = |outcome: Outcome| options.contains(&(outcome as u32));
        values.push(match (guess.goal(), evaluator.ending(&position)?) {
            (Goal::Grundy, _) => (0..).find(|nimber| !options.contains(nimber)).unwrap_or(0),
            (_, Some(outcome)) => outcome as u32,
            _ if options.is_empty() => evaluator.stuck(&position)? as u32,
            _ => [Outcome::Lose, Outcome::Draw]
                .into_iter()
                .find(|&outcome| offers(outcome))
                .unwrap_or(Outcome::Win)
                .opposite() as u32,
        });
    }
    Ok(Some(values))
}

/// `guess` up to its first violation, and from there the period that the next `size` heaps show.
pub(super) fn patched(
    verifier: &mut Verifier,
    layout: &Layout,
    guess: &Values,
    size: usize,
    budget: &Budget,
) -> Attempt<Option<Values>> {
    let numeration = guess.dfa().numeration();
    let heap = track(layout.heaps[0], 0);
    let old = guess.dfa();
    let colours: Vec<_> = old.tracks().iter().copied().filter(|&other| other != heap).collect();
    let first = verifier
        .violations(guess, budget)?
        .project(&colours, budget)?
        .least(budget)?
        .and_then(|least| ints(least).pop()?.to_i64());
    let (Some(first), Numeration::Base(base)) = (first, numeration) else { return Ok(None) };
    let Some(mut values) = window(verifier, layout, guess, (first as u64, size as u64), budget)? else {
        return Ok(None);
    };
    let Some((preperiod, period)) = period_of(&Vec::from_iter(values.chunks(layout.colours))) else { return Ok(None) };
    values.truncate((preperiod + period) * layout.colours);
    let tail =
        Repeating { layout: layout.clone(), goal: guess.goal(), preperiod, period, values }.to_values(base, budget)?;
    let before = verifier.compile(&Formula::less(&Form::track(heap), &Form::of(first)), numeration, budget)?;
    let mut joined: Dfa = old.zip(&before, |value, before| value * before, budget)?;
    for value in std::collections::BTreeSet::from_iter(tail.dfa().outputs().iter().copied()) {
        let having = Verifier::shifted(&tail.dfa().select(|output| output == value, budget)?, heap, -first);
        joined = joined.zip(
            &verifier.compile(&having, numeration, budget)?,
            |known, has| if has != 0 { value } else { known },
            budget,
        )?;
    }
    Ok(Some(if guess.goal() == Goal::Grundy { Values::Nimbers(joined) } else { Values::Outcomes(joined) }))
}
