//! A contest's input in, its output out.

use crate::{Budget, Comparison, Error, Game, Method, Warning, call};

/// What a correct solution prints.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Judgement {
    /// Exactly the contest's output.
    pub output: String,
    /// What was odd about the input, such as numbers left over.
    pub warnings: Vec<Warning>,
    /// `Conjecture` if any answer rests on one, or else `Theorem` if any does.
    pub method: Method,
}

impl Game {
    /// Reads a contest's input by the game's judge format, and gives the contest's output.
    pub fn judge(&self, input: &[u8], budget: &Budget) -> Result<Judgement, Error> {
        let judged = call(|| whowins_contest::judge::judge(&self.setup, input, self.allows_conjecture, &budget.0))?;
        Ok(Judgement {
            output: judged.output,
            warnings: judged.warnings.into_iter().map(Warning::of).collect(),
            method: Method::of(judged.basis),
        })
    }

    /// Refuses a contest's input that breaks the game's `limits`, its `assume` lines or the strict layout, with the
    /// place of the first fault. Nothing is solved.
    pub fn validate(&self, input: &[u8], budget: &Budget) -> Result<(), Error> {
        call(|| whowins_contest::judge::validate(&self.setup, input, &budget.0))
    }

    /// Whether `output` is right for `input`. Any line of a `print one of` is.
    pub fn accepts(&self, input: &[u8], output: &[u8], comparison: Comparison, budget: &Budget) -> Result<bool, Error> {
        call(|| {
            let (expected, _) =
                whowins_contest::judge::expected(&self.setup, input, self.allows_conjecture, &budget.0)?;
            Ok(expected.accepts(output, comparison, &budget.0)?)
        })
    }
}
