//! A theorem as a recurrence: an arithmetic period, or a rule for the next losing input or pair. Each is guessed from the
//! first values, and confirmed by the verifier.

mod claim;
mod losses;
mod notation;
mod period;
mod reader;

pub use claim::{SeriesRuling, judge_series};
pub use notation::written;
pub(super) use period::formula as periodic_formula;
pub use reader::{goal_of, read};
use whowins_budget::Budget;
use whowins_rules::Outcome;
use whowins_verify::{Goal, Periodicity, Series, remembered};

use super::Proved;
use crate::obstacle::{Attempt, bounded};

/// What the search for one recurrence may spend.
const STEPS: u64 = 15_000_000;

impl Proved {
    /// The recurrences that say the same of the inputs. Without a budget to search, there are none.
    pub fn series(&self, budget: &Budget) -> Vec<Series> {
        let search = || -> Attempt<Vec<Series>> {
            let of_values = bounded(STEPS, budget, |budget| self.arithmetic_period(budget))?;
            let of_losses = bounded(STEPS, budget, |budget| self.series_of_losses(budget))?;
            Ok(of_values.into_iter().chain(of_losses).collect())
        };
        remembered(&self.found.series, search).cloned().unwrap_or_default()
    }

    fn arithmetic_period(&self, budget: &Budget) -> Attempt<Option<Series>> {
        if self.goal() != Goal::Grundy || *self.periodicity(budget) != Periodicity::Never {
            return Ok(None);
        }
        Ok(period::find(self.inputs(budget)?, budget)?.map(Series::Period))
    }

    fn series_of_losses(&self, budget: &Budget) -> Attempt<Option<Series>> {
        let guess = match self.instance().game().inputs.len() {
            1 if *self.asking(Goal::Outcome).periodicity(budget) == Periodicity::Never => losses::linear,
            2 => losses::mex,
            _ => return Ok(None),
        };
        let known = self.inputs(budget)?;
        let Some(series) = guess(&known.set(Outcome::Lose, budget)?, budget)? else { return Ok(None) };
        Ok(series.mistake(known, budget)?.is_none().then_some(series))
    }
}
