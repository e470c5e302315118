//! The one search for a rule that a request makes.

use std::sync::Arc;

use whowins_budget::{Budget, Stop};
use whowins_prove::RuleSearch;
use whowins_prove::fit::{Rule, Subject};
use whowins_rules::Error;

use super::{Entry, Known, Ready};
use crate::{Basis, Fallible};

/// The search's first turn. Each later one doubles what it has had, up to `MOST_STEPS`.
pub(super) const FIRST_TURN: u64 = 64_000_000;
const MOST_STEPS: u64 = 16 * FIRST_TURN;
/// What a proof may cost where a conjecture will do.
const BRIEF_PROOF: u64 = 100_000_000;

enum Stage {
    /// With the steps that it has been given.
    Searching(Box<RuleSearch>, u64),
    /// With the theorem that it gives under the first case's params.
    Found {
        guess: Arc<Ready>,
        theorem: Option<Arc<Ready>>,
    },
    Spent,
    Refuted,
}

pub(super) struct Seeker {
    subject: Subject,
    entry: Entry,
    /// The request's own, so that it makes no difference which session is waiting.
    budget: Budget,
    /// `None` until the search begins.
    stage: Option<Stage>,
}

impl Seeker {
    pub(super) fn new(subject: Subject, entry: &Entry, budget: &Budget) -> Seeker {
        Seeker { subject, entry: entry.clone(), budget: budget.clone(), stage: None }
    }

    /// Takes every turn that fits in `allowance`. The turns are the same however they are asked for.
    pub(super) fn catch_up(&mut self, allowance: u64) -> Fallible<()> {
        let subject = &self.subject;
        self.stage.get_or_insert_with(|| Stage::Searching(Box::new(RuleSearch::new(subject)), 0));
        while let Some(Stage::Searching(search, given)) = &mut self.stage {
            let steps = if self.entry.allows_conjecture { MOST_STEPS } else { FIRST_TURN.max(*given) };
            if *given + steps > allowance {
                break;
            }
            *given += steps;
            let guess = match search.guess(&self.budget.with_steps(steps)) {
                Ok(fitted) => fitted.map(|fitted| fitted.rule),
                Err(Error::Stop(stop)) => {
                    self.budget.check()?;
                    if stop == Stop::Steps && *given < MOST_STEPS {
                        continue;
                    }
                    None
                }
                // The rules fail at some sample, which the starts that are asked about may never reach.
                Err(Error::Input(_)) => None,
            };
            self.budget.note(|| if guess.is_some() { "a rule fits" } else { "no rule was found" }.to_owned());
            self.stage = Some(guess.map_or(Stage::Spent, |guess| self.found(guess)));
        }
        Ok(())
    }

    fn found(&self, guess: Rule) -> Stage {
        let budget = match self.entry {
            Entry { allows_conjecture: false, .. } => Some(self.budget.clone()),
            Entry { has_other_params: false, .. } => Some(self.budget.with_steps(BRIEF_PROOF)),
            _ => None,
        };
        let guess = Ready::new(guess, Basis::Conjecture);
        Stage::Found { theorem: budget.and_then(|budget| guess.proved(&self.subject.instance, &budget)), guess }
    }

    /// The rule, if there is one that the request may use.
    pub(super) fn usable(&self) -> Option<Known> {
        let Some(Stage::Found { guess, theorem }) = &self.stage else { return None };
        let allows_conjecture = self.entry.allows_conjecture;
        (allows_conjecture || theorem.is_some())
            .then(|| Known::new(&self.subject, guess, theorem.clone(), allows_conjecture, &self.budget))
    }

    pub(super) fn guess(&self) -> Option<&Rule> {
        if let Some(Stage::Found { guess, .. }) = &self.stage { Some(&guess.rule) } else { None }
    }

    /// Whether the guess would answer nothing that the theorem does not.
    pub(super) fn is_proved_for_all(&self) -> bool {
        let is_same = |guess: &Rule, theorem: &Rule| theorem.given.iter().all(|premise| guess.given.contains(premise));
        !self.entry.has_other_params
            && matches!(&self.stage, Some(Stage::Found { guess, theorem: Some(theorem) }) if is_same(&guess.rule, &theorem.rule))
    }

    pub(super) fn refute(&mut self) {
        self.stage = Some(Stage::Refuted);
    }

    pub(super) fn is_refuted(&self) -> bool {
        matches!(self.stage, Some(Stage::Refuted))
    }

    pub(super) fn is_over(&self) -> bool {
        !matches!(self.stage, None | Some(Stage::Searching(..)))
    }
}
