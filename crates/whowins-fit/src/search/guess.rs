//! One pass through the grammar: the cheapest formula that fits some rows.

use whowins_budget::{Budget, Stop};
use whowins_rules::{Error, Outcome};

use super::atoms::Atoms;
use super::candidate::Candidate;
use super::column::{Column, Cost, Kind};
use super::join::{Joiner, Task};
use super::numeric::Numeric;
use super::op::{Op, UNDEFINED};
use super::phrase::Phrase;
use super::plan::Reach;
use super::rows::Mask;
use super::terms::Terms;
use super::words::Words;
use crate::{Formula, Quantity, Sample, Subject, Written};

/// No number by cases is shorter than this.
const SHORT: Cost = 8;

/// A formula before it is checked.
enum Said {
    Number(Phrase),
    Outcome { lose: Phrase, draw: Option<Phrase> },
}

/// The cheapest formula so far.
struct Best {
    candidate: Option<Candidate<Said>>,
    /// A better one costs less than this.
    bound: Cost,
}

impl Best {
    fn offer(&mut self, candidate: Option<Candidate<Said>>) {
        if let Some(candidate) = candidate.filter(|candidate| candidate.cost < self.bound) {
            *self = Best { bound: candidate.cost, candidate: Some(candidate) };
        }
    }

    fn offer_number(&mut self, candidate: Option<Candidate<Phrase>>) {
        self.offer(candidate.and_then(|candidate| candidate.map(|number| Some(Said::Number(number)))));
    }
}

/// The cheapest formula for `subject` that `reach` leads to. Where an outcome is wanted of a game for scores, the rows
/// should have their scores, whose sign it is.
pub(super) fn guess(
    subject: &Subject,
    words: &Words,
    rows: &[&Sample],
    reach: Reach,
    budget: &Budget,
) -> Result<Option<Candidate<Formula>>, Error> {
    let terms = Terms::new(subject, words, rows, reach, budget)?;
    let number =
        |sample: &&Sample| sample.verdict.number.as_ref().and_then(|number| number.to_i64()).unwrap_or(UNDEFINED);
    let wanted = Column::new(Phrase::tight(""), Kind::Number, 0, rows.iter().map(number).collect());
    let numeric = wanted.values.iter().any(|&value| value != UNDEFINED).then(|| Numeric::new(&wanted, &terms, budget));
    let mut best = Best { candidate: None, bound: reach.formula_cost + 1 };
    if let Some(numeric) = &numeric {
        best.offer_number(numeric.plain()?);
    }
    let is_outcome = subject.quantity == Quantity::Outcome;
    if best.bound > SHORT || is_outcome {
        let classes = [Outcome::Lose, Outcome::Draw, Outcome::Win]
            .map(|own| Mask::of(rows, |sample| sample.verdict.outcome == own));
        let atoms = Atoms::new(&terms, words, if is_outcome { &classes } else { &[] }, reach, budget)?;
        if let Some(numeric) = numeric.as_ref().filter(|_| best.bound > SHORT) {
            best.offer_number(numeric.by_cases(&atoms, reach, best.bound)?);
        }
        if is_outcome {
            best.offer(outcomes(&atoms, classes, reach, best.bound, budget)?);
        }
    }
    Ok(best.candidate.and_then(|candidate| candidate.map(|said| said.checked(subject))))
}

fn outcomes(
    atoms: &Atoms<'_>,
    [lose, draw, win]: [Mask; 3],
    reach: Reach,
    bound: Cost,
    budget: &Budget,
) -> Result<Option<Candidate<Said>>, Stop> {
    let mut joiner = Joiner::new(atoms, budget);
    let mut solve = |yes, no, bound| {
        let found = joiner.solve(Task { yes, no, atoms: usize::MAX, bound }, &[reach.tests, reach.tests / 40])?;
        Ok(found.map(|(cost, joined)| joined.candidate(cost, atoms)))
    };
    let Some(losses) = solve(lose, draw | win, bound)? else { return Ok(None) };
    if draw.is_empty() {
        return Ok(losses.map(|lose| Some(Said::Outcome { lose, draw: None })));
    }
    // The two are apt to share their terms, so the second counts half.
    let Some(draws) = solve(draw, win, (2 * (bound - losses.cost)).min(bound))? else { return Ok(None) };
    let both = |lose: &Phrase, draw: &Phrase| Said::Outcome { lose: lose.clone(), draw: Some(draw.clone()) };
    let of_losses = losses.shortenings.iter().map(|(saved, lose)| (*saved, both(lose, &draws.formula)));
    let of_draws = draws.shortenings.iter().map(|(saved, draw)| (*saved, both(&losses.formula, draw)));
    let (formula, cost) = (both(&losses.formula, &draws.formula), losses.cost + draws.cost / 2);
    Ok(Some(Candidate { formula, cost, shortenings: of_losses.chain(of_draws).collect() }))
}

impl Said {
    /// `None` where the text is beyond a limit of the language.
    fn checked(self, subject: &Subject) -> Option<Formula> {
        let game = &**subject.instance.game();
        let cond = |phrase: &Phrase| Written::cond(game, "a formula", &phrase.finished(game)).ok();
        let num = |phrase: &Phrase| Written::num(game, "a formula", &phrase.finished(game)).ok();
        match (self, subject.quantity) {
            (Said::Outcome { lose, draw: None }, _) => Some(Formula::Outcome { lose: cond(&lose)?, draw: None }),
            (Said::Outcome { lose, draw: Some(draw) }, _) => {
                Some(Formula::Outcome { lose: cond(&lose)?, draw: Some(cond(&draw)?) })
            }
            (Said::Number(value), Quantity::Grundy) => num(&value).map(Formula::Grundy),
            (Said::Number(value), Quantity::Score) => num(&value).map(Formula::Score),
            (Said::Number(score), Quantity::Outcome) => {
                let [lose, draw] = [Op::Lt, Op::Eq].map(|op| score.compared(op, 0));
                Said::Outcome { lose, draw: Some(draw) }.checked(subject)
            }
        }
    }
}
