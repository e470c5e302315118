//! Guessing a formula for a family: solve samples, fit the shortest formula, attack it, and have it proved.
//!
//! | module | its job |
//! | --- | --- |
//! | `space`, `samples` | draw members and positions, and solve them |
//! | `shifts` | finds the differences that alone matter |
//! | `fitter`, `draft` | fit the parts of a formula, by `synthesis` |
//! | `far` | the one-move test |
//! | `trial` | the loop, for one kind of formula |
//! | `surmise`, `starts`, `primes` | a conjecture, and how it values a start |

mod draft;
mod far;
mod fitter;
mod primes;
mod samples;
mod shifts;
mod space;
mod starts;
mod surmise;
mod trial;

use draft::Kind;
use samples::{Samples, Scope};
use space::Space;
use starts::Starts;
pub use surmise::{Checked, Surmise};
use trial::{Event, Trial};
use whowins_budget::{Budget, Stop};
use whowins_rules::{Cond, Convention, Family};
use whowins_verify::Goal;
use whowins_verify::laws::FormulaLaw;

use crate::Obstacle;

/// No formula is sought over more coordinates and free params.
const MOST_NUMBERS: usize = 10;

/// A search for a formula that gives the value of every position of a family. It goes on where it was stopped.
pub struct FormulaSearch {
    family: Family,
    given: Vec<Cond>,
    /// What the samples hold.
    goal: Goal,
    /// What is left to try. The last is being tried.
    plans: Vec<(Kind, Scope)>,
    samples: Option<Samples>,
    trial: Option<Trial>,
    surmise: Option<Surmise>,
    /// How many plans were left when the surmise was made.
    surmised_at: usize,
    /// Whether the samples are known to hide a part of the game.
    is_misled: bool,
    obstacle: Obstacle,
}

/// The kinds of formula that may serve `goal`, the first one first.
fn plans(family: &Family, goal: Goal) -> Vec<(Kind, Scope)> {
    let (game, rules) = (family.game(), family.rules());
    let has_values = game.is_plain() && rules.convention() == Convention::Normal;
    let has_splits = rules.has_splits();
    if (goal == Goal::Grundy || has_splits) && !has_values || family.width() + family.free().len() > MOST_NUMBERS {
        return Vec::new();
    }
    let starts_are_few = Starts::of(family).is_some() && !rules.starts_at_inputs(game.inputs.len());
    let starts_with_copies = rules.start.len() == 1 && !rules.starts_single() && !game.format.reads_parts();
    let own = if goal == Goal::Outcome { Kind::Outcome } else { Kind::Grundy };
    let plans = [
        (own, Scope::Positions, true),
        (Kind::Grundy, Scope::Positions, has_splits && goal == Goal::Outcome),
        (Kind::Vague, Scope::Positions, has_splits && starts_are_few),
        (Kind::Zeros, Scope::Positions, starts_with_copies && rules.starts_on_numbers()),
        (own, Scope::Starts, starts_are_few),
    ];
    plans.into_iter().filter(|&(.., applies)| applies).map(|(kind, scope, _)| (kind, scope)).collect()
}

impl FormulaSearch {
    /// For the members of `family` whose free params keep the premises `given`. A param that they let be negative gets
    /// the further premise that it is positive.
    pub fn new(family: &Family, given: &[Cond], goal: Goal) -> FormulaSearch {
        let goal = if family.rules().starts_single() { goal } else { Goal::Grundy };
        FormulaSearch {
            family: family.clone(),
            given: given.to_vec(),
            goal: if family.rules().has_splits() { Goal::Grundy } else { goal },
            plans: plans(family, goal).into_iter().rev().collect(),
            samples: None,
            trial: None,
            surmise: None,
            surmised_at: 0,
            is_misled: false,
            obstacle: Obstacle::NoPattern,
        }
    }

    /// Goes on until there is a law, or a reason to give up. After a [`Stop`] it may be called again. A piece of work
    /// that was cut off is begun afresh, so turns must grow.
    pub fn advance(&mut self, budget: &Budget) -> Result<Result<FormulaLaw, Obstacle>, Stop> {
        // Work is shared out by its steps, which only a budget with a limit counts.
        let budget = &budget.with_steps(u64::MAX);
        while let Some(&(kind, scope)) = self.plans.last() {
            if scope == Scope::Starts && (self.surmise.is_some() || self.is_misled) {
                break;
            }
            let samples = match &mut self.samples {
                Some(samples) if samples.scope == scope => samples,
                other => {
                    let space = Space::new(&self.family, &self.given, budget)?;
                    if scope == Scope::Starts && !space.is_within_reach() {
                        break;
                    }
                    other.insert(Samples::new(&space, scope, self.goal, budget))
                }
            };
            let trial = match &mut self.trial {
                Some(trial) => trial,
                none => none.insert(Trial::new(kind, samples, budget)?),
            };
            match trial.advance(samples, budget)? {
                Event::Proved(law) => return Ok(Ok(law)),
                Event::Survived(statement, far) if self.surmise.is_none() && !self.is_misled => {
                    let starts = Starts::of(&self.family).filter(|_| scope == Scope::Starts);
                    self.surmise =
                        Some(Surmise::new(&self.family, *statement, starts, Checked { far, ..samples.checked() }));
                    self.surmised_at = self.plans.len();
                }
                Event::Withdrawn if self.surmised_at == self.plans.len() => self.surmise = None,
                Event::Survived(..) | Event::Withdrawn => {}
                Event::Misled => (self.surmise, self.is_misled) = (None, true),
                Event::Ended(obstacle) => {
                    if self.obstacle == Obstacle::NoPattern {
                        self.obstacle = obstacle;
                    }
                    self.plans.pop();
                    self.trial = None;
                }
            }
        }
        (self.plans, self.samples) = (Vec::new(), None);
        Ok(Err(self.obstacle.clone()))
    }

    /// The best conjecture so far.
    pub fn surmise(&self) -> Option<&Surmise> {
        self.surmise.as_ref()
    }
}
