//! One pass through the grammar: the cheapest formula that fits some rows.

use whowins_budget::{Budget, Stop};
use whowins_rules::{Error, Game, Outcome};

use super::atoms::Atoms;
use super::column::{Column, Cost, Kind};
use super::join::{Joiner, Task};
use super::numeric::Numeric;
use super::op::{Op, UNDEFINED};
use super::phrase::Phrase;
use super::rows::Mask;
use super::terms::{Reach, Terms};
use super::words::Words;
use crate::{Formula, Quantity, Sample, Subject, Written};

/// A number that costs no more than this is taken without a look at conditions.
const SHORT: Cost = 9;

enum Said {
    Number(Phrase),
    Outcome { lose: Phrase, draw: Option<Phrase> },
}

/// The cheapest formula for `subject` that `reach` leads to. Where an outcome is wanted of a game for scores, the rows
/// should have their scores, whose sign it is.
pub(super) fn guess(subject: &Subject, words: &Words, rows: &[&Sample], reach: Reach, budget: &Budget) -> Result<Option<Formula>, Error> {
    let terms = Terms::new(subject, words, rows, reach, budget)?;
    let number = |sample: &&Sample| sample.verdict.number.as_ref().and_then(|number| number.to_i64()).unwrap_or(UNDEFINED);
    let wanted = Column::new(Phrase::tight(""), Kind::Number, 0, rows.iter().map(number).collect());
    let numeric = wanted.values.iter().any(|&value| value != UNDEFINED).then(|| Numeric::new(&wanted, &terms, budget));
    let mut bound = reach.formula_cost + 1;
    let mut best = None;
    let mut offer = |found: Option<(Cost, Said)>, bound: &mut Cost| {
        if let Some((cost, said)) = found.filter(|(cost, _)| cost < bound) {
            (*bound, best) = (cost, Some(said));
        }
    };
    let as_number = |found: Option<(Cost, Phrase)>| found.map(|(cost, phrase)| (cost, Said::Number(phrase)));
    if let Some(numeric) = &numeric {
        offer(as_number(numeric.plain()?), &mut bound);
    }
    if bound > SHORT || subject.quantity == Quantity::Outcome {
        let of = |outcome| Mask::of(rows, |sample| sample.verdict.outcome == outcome);
        let classes = [of(Outcome::Lose), of(Outcome::Draw), of(Outcome::Win)];
        let is_outcome = subject.quantity == Quantity::Outcome;
        let atoms = Atoms::new(&terms, words, if is_outcome { &classes } else { &[] }, reach, budget)?;
        if let Some(numeric) = numeric.as_ref().filter(|_| bound > SHORT) {
            offer(as_number(numeric.by_cases(&atoms, reach, bound)?), &mut bound);
        }
        if is_outcome {
            offer(outcomes(&atoms, classes, reach, bound, budget)?, &mut bound);
        }
    }
    Ok(best.and_then(|said| said.checked(subject)))
}

fn outcomes(atoms: &Atoms<'_>, [lose, draw, win]: [Mask; 3], reach: Reach, bound: Cost, budget: &Budget) -> Result<Option<(Cost, Said)>, Stop> {
    let mut joiner = Joiner::new(atoms, budget);
    let mut solve = |yes, no, bound| {
        let found = joiner.solve(Task { yes, no, atoms: usize::MAX, bound }, &[reach.tests, reach.tests / 40])?;
        Ok(found.map(|(cost, joined)| (cost, joined.phrase(atoms))))
    };
    let Some((cost, losses)) = solve(lose, draw | win, bound)? else { return Ok(None) };
    if draw.is_empty() {
        return Ok(Some((cost, Said::Outcome { lose: losses, draw: None })));
    }
    // The two are apt to share their terms, so the second counts half.
    let draws = solve(draw, win, (2 * (bound - cost)).min(bound))?;
    Ok(draws.map(|(more, draws)| (cost + more / 2, Said::Outcome { lose: losses, draw: Some(draws) })))
}

impl Said {
    /// `None` where the text is beyond a limit of the language.
    fn checked(self, subject: &Subject) -> Option<Formula> {
        let game: &Game = subject.instance.game();
        let cond = |phrase: &Phrase| Written::cond(game, "a formula", &phrase.finished(game)).ok();
        let num = |phrase: &Phrase| Written::num(game, "a formula", &phrase.finished(game)).ok();
        match (self, subject.quantity) {
            (Said::Outcome { lose, draw: None }, _) => Some(Formula::Outcome { lose: cond(&lose)?, draw: None }),
            (Said::Outcome { lose, draw: Some(draw) }, _) => Some(Formula::Outcome { lose: cond(&lose)?, draw: Some(cond(&draw)?) }),
            (Said::Number(value), Quantity::Grundy) => num(&value).map(Formula::Grundy),
            (Said::Number(value), Quantity::Score) => num(&value).map(Formula::Score),
            (Said::Number(score), Quantity::Outcome) => {
                let [lose, draw] = [Op::Lt, Op::Eq].map(|op| op.phrase(&score, &Phrase::number(0)));
                Said::Outcome { lose, draw: Some(draw) }.checked(subject)
            }
        }
    }
}
