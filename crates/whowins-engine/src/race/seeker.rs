//! The one search for a rule that a request makes.

use std::sync::Arc;

use whowins_budget::{Budget, Stop};
use whowins_prove::fit::{Rule, Subject};
use whowins_prove::{Obstacle, RuleSearch};
use whowins_rules::Error;

use super::{Entry, Known, Ready};
use crate::{Basis, Fallible};

/// The search's first turn. Each later one doubles what it has had, up to `MOST_STEPS`.
pub(crate) const FIRST_TURN: u64 = 40_000_000;
const MOST_STEPS: u64 = 32 * FIRST_TURN;
/// What a proof may cost where a conjecture will do.
const BRIEF_PROOF: u64 = 20_000_000;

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

/// The next guess that is fitted within `fitting`, and that the verifier does not refute within `proving`.
fn next_rule(
    search: &mut RuleSearch,
    subject: &Subject,
    fitting: &Budget,
    proving: &Budget,
) -> Fallible<Option<Stage>> {
    while let Some(fitted) = search.guess(fitting)? {
        let guess = Ready::new(fitted.rule, Basis::Conjecture);
        match guess.proved(&subject.instance, proving) {
            Err(Obstacle::Inconsistent) => search.discard(),
            theorem => return Ok(Some(Stage::Found { guess, theorem: theorem.ok() })),
        }
    }
    Ok(None)
}

impl Seeker {
    pub(super) fn new(subject: Subject, entry: &Entry, budget: &Budget) -> Seeker {
        Seeker { subject, entry: entry.clone(), budget: budget.clone(), stage: None }
    }

    /// Takes every turn that fits in `allowance`. The turns are the same however they are asked for.
    pub(super) fn catch_up(&mut self, allowance: u64) -> Fallible<()> {
        let subject = &self.subject;
        let proving = &self.budget.with_steps(if self.entry.allows_conjecture { BRIEF_PROOF } else { u64::MAX });
        self.stage.get_or_insert_with(|| Stage::Searching(Box::new(RuleSearch::new(subject)), 0));
        while let Some(Stage::Searching(search, given)) = &mut self.stage {
            let steps = if self.entry.allows_conjecture { MOST_STEPS } else { FIRST_TURN.max(*given) };
            if *given + steps > allowance {
                break;
            }
            *given += steps;
            let turn = self.budget.with_steps(steps);
            let found = match next_rule(search, subject, &turn, proving) {
                // Tables may hold the memory for now, so the rest of the turn is kept for later.
                Err(Error::Stop(Stop::Memory)) => {
                    *given -= steps.saturating_sub(turn.steps_spent());
                    break;
                }
                Err(Error::Stop(stop)) => {
                    self.budget.check()?;
                    if stop == Stop::Steps && *given < MOST_STEPS {
                        continue;
                    }
                    None
                }
                // The rules may fail at some sample, which the starts that are asked about never reach.
                found => found.ok().flatten(),
            };
            self.budget.note(|| if found.is_some() { "a rule fits" } else { "no rule was found" }.to_owned());
            self.stage = Some(found.unwrap_or(Stage::Spent));
        }
        Ok(())
    }

    /// The rule, if there is one that the request may use.
    pub(super) fn usable(&self, allows_conjecture: bool) -> Option<Known> {
        let Some(Stage::Found { guess, theorem }) = &self.stage else { return None };
        (allows_conjecture || theorem.is_some())
            .then(|| Known::new(&self.subject, guess, theorem.clone(), allows_conjecture, &self.budget))
    }

    pub(super) fn guess(&self) -> Option<&Rule> {
        if let Some(Stage::Found { guess, .. }) = &self.stage { Some(&guess.rule) } else { None }
    }

    /// Whether the guess would answer nothing that the theorem does not.
    pub(super) fn is_proved_for_all(&self) -> bool {
        let is_same = |guess: &Rule, theorem: &Rule| theorem.given.iter().all(|premise| guess.given.contains(premise));
        self.entry.param_sets == 1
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
