//! The engine for games with lists, text, data, negative numbers, scores or extra turns. It runs compiled rules.
//!
//! | module | values |
//! | --- | --- |
//! | the sweep of `whowins-compile` | scores, outcomes and Grundy values, where the moves go one way through a box |
//! | `leads` | scores and outcomes |
//! | `nimbers` | Grundy values, and so sums and splits |
//! | `graph` | outcomes where play loops, and plies |
//!
//! Wherever it is not sure it gives no answer, and the plain search has the answer or the message.

mod bounds;
mod fitted;
mod graph;
mod leads;
mod limits;
mod memo;
mod nimbers;
mod pages;

use whowins_budget::{Budget, Stop};
use whowins_compile::{Compiled, Mode, Preferences, Refusal};
use whowins_rules::{Instance, Position, Sum};

use crate::value::NimSum;
use crate::{Value, Wanted};
use fitted::Fitted;
use limits::Limits;
pub use limits::Thresholds;

/// After so many questions that it could not answer, it tries no more.
const MOST_REFUSALS: usize = 3;

/// Why a search has no result.
#[derive(Clone, Copy, Debug)]
enum Halt {
    Refusal(Refusal),
    /// Play can come back to a position.
    Loops,
    SeemsEndless,
    /// It has met as many positions as it may.
    TooMany,
}

impl<T: Into<Refusal>> From<T> for Halt {
    fn from(refusal: T) -> Halt {
        Halt::Refusal(refusal.into())
    }
}

/// Computes values of one instance with compiled rules, and keeps them for later questions.
pub struct CompiledSolver {
    instance: Instance,
    preferences: Preferences,
    thresholds: Thresholds,
    fitted: Option<Fitted>,
    refusals: usize,
}

impl CompiledSolver {
    /// A solver that has compiled nothing.
    pub fn new(instance: &Instance, mode: Mode, thresholds: Thresholds) -> CompiledSolver {
        CompiledSolver {
            instance: instance.clone(),
            preferences: Preferences::new(instance, mode),
            thresholds,
            fitted: None,
            refusals: 0,
        }
    }

    /// Whether it may answer this kind of question.
    pub(crate) fn applies(&self, sum: &Sum, wanted: Wanted) -> bool {
        let is_single = sum.single().is_some() && !self.instance.rules().has_splits();
        self.refusals < MOST_REFUSALS && (is_single || (self.instance.has_grundy_values() && !wanted.plies))
    }

    /// The value of a sum of legal positions, or `None` where it is not sure. Unless it `may_compile`, it answers only
    /// with rules that are compiled already.
    pub fn value(
        &mut self,
        sum: &Sum,
        wanted: Wanted,
        may_compile: bool,
        budget: &Budget,
    ) -> Result<Option<Value>, Stop> {
        if !self.applies(sum, wanted) {
            return Ok(None);
        }
        match self.try_value(sum, wanted, may_compile, budget) {
            Ok(value) => Ok(value),
            Err(Halt::Refusal(Refusal::Stop(Stop::Memory))) => {
                // The plain search needs more memory for each position, but may find a near end to endless play.
                let is_bounded = self.fitted.take().is_some_and(|fitted| !fitted.compiled.may_be_endless());
                self.refusals += usize::from(!is_bounded);
                if is_bounded { Err(Stop::Memory) } else { Ok(None) }
            }
            Err(Halt::Refusal(Refusal::Stop(stop))) => Err(stop),
            Err(_) => {
                budget.note(|| "the compiled rules give way to the plain search".to_owned());
                self.fitted = None;
                self.refusals += 1;
                Ok(None)
            }
        }
    }

    fn try_value(
        &mut self,
        sum: &Sum,
        wanted: Wanted,
        may_compile: bool,
        budget: &Budget,
    ) -> Result<Option<Value>, Halt> {
        if let Some(position) = sum.single().filter(|_| !self.instance.rules().has_splits()) {
            let wanted = Wanted { grundy: wanted.grundy && self.instance.has_grundy_values(), ..wanted };
            return self
                .fitted_to(position, may_compile, budget)?
                .map(|fitted| fitted.answer(budget, |fitted| fitted.value(wanted, budget)))
                .transpose();
        }
        let mut total = NimSum::default();
        for (index, (position, copies)) in sum.parts().enumerate() {
            if index > 0 && may_compile && self.fitted_to(position, false, budget)?.is_none() {
                // The parts of a sum are asked about in turn, again and again, so one form must hold them all.
                self.preferences.suit_all_starts();
            }
            let Some(fitted) = self.fitted_to(position, may_compile, budget)? else { return Ok(None) };
            total.add(fitted.answer(budget, |fitted| fitted.grundy(budget))?, copies.is_odd());
        }
        Ok(Some(total.value()))
    }

    /// The compiled rules, turned to a position.
    fn fitted_to(
        &mut self,
        position: Position<'_>,
        may_compile: bool,
        budget: &Budget,
    ) -> Result<Option<&mut Fitted>, Halt> {
        if let Some(fitted) = &mut self.fitted {
            if fitted.turn_to(position, budget)? {
                return Ok(self.fitted.as_mut());
            }
        }
        if !may_compile {
            return Ok(None);
        }
        self.fitted = None;
        let compiled = Compiled::new(&self.instance, position, &mut self.preferences, budget)?;
        let fitted = self.fitted.insert(Fitted::new(compiled, &self.instance, self.thresholds));
        if fitted.turn_to(position, budget)? { Ok(Some(fitted)) } else { Err(Refusal::Unsure.into()) }
    }
}
