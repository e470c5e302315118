//! A rule that a pass answers by, and the params under which it is a theorem.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use whowins_budget::Budget;
use whowins_prove::fit::{Prepared, Rule, Subject};
use whowins_prove::{Obstacle, prove_rule};
use whowins_rules::{Instance, ParamValue};

use crate::Basis;

/// A rule that is ready for many starts, and how far it can be trusted.
pub(crate) struct Ready {
    pub(crate) rule: Rule,
    pub(crate) prepared: Prepared,
    pub(crate) basis: Basis,
}

impl Ready {
    pub(super) fn new(rule: Rule, basis: Basis) -> Arc<Ready> {
        Arc::new(Ready { prepared: Prepared::new(&rule), rule, basis })
    }

    /// The same as a theorem under the params of `instance`.
    pub(super) fn proved(&self, instance: &Instance, budget: &Budget) -> Result<Arc<Ready>, Obstacle> {
        let proof = prove_rule(instance, &self.rule, budget);
        let (rule, _) = proof.inspect_err(|why| budget.note(|| format!("the rule is not proved: {why}")))?;
        Ok(Ready::new(rule, Basis::Theorem))
    }
}

/// The theorem under some params, once a proof has been tried.
type Trial = Arc<OnceLock<Option<Arc<Ready>>>>;

pub(crate) struct Known {
    subject: Subject,
    guess: Arc<Ready>,
    /// Under the subject's own params.
    theorem: Option<Arc<Ready>>,
    allows_conjecture: bool,
    /// By the values of all params.
    trials: Mutex<HashMap<Vec<ParamValue>, Trial>>,
    /// The request's own, so that it makes no difference which session asks first.
    budget: Budget,
    has_missed_premise: AtomicBool,
}

impl Known {
    pub(super) fn new(
        subject: &Subject,
        guess: &Arc<Ready>,
        theorem: Option<Arc<Ready>>,
        allows_conjecture: bool,
        budget: &Budget,
    ) -> Known {
        Known {
            subject: subject.clone(),
            guess: Arc::clone(guess),
            theorem,
            allows_conjecture,
            trials: Mutex::default(),
            budget: budget.clone(),
            has_missed_premise: AtomicBool::new(false),
        }
    }

    /// Whether only free params differ from those that the rule was fitted under.
    fn covers(&self, instance: &Instance) -> bool {
        let mut pairs = instance.params().iter().zip(self.subject.instance.params()).enumerate();
        pairs.all(|(param, (own, fitted))| self.subject.free_params.contains(&param) || own == fitted)
    }

    /// The theorem under these params, if it takes no further proof.
    pub(crate) fn ready_theorem(&self, instance: &Instance) -> Option<Arc<Ready>> {
        self.theorem.clone().filter(|_| instance.params() == self.subject.instance.params())
    }

    /// The conjecture, where it is allowed and speaks of these params.
    pub(crate) fn conjecture(&self, instance: &Instance) -> Option<Arc<Ready>> {
        (self.allows_conjecture && self.covers(instance)).then(|| Arc::clone(&self.guess))
    }

    /// Whether a proof under these params is the only way left to use the rule.
    pub(crate) fn needs_proof(&self, instance: &Instance) -> bool {
        !self.allows_conjecture && self.covers(instance) && instance.params() != self.subject.instance.params()
    }

    /// The theorem under other params than the subject's. Each proof is tried once.
    pub(crate) fn prove(&self, instance: &Instance) -> Option<Arc<Ready>> {
        let mut trials = self.trials.lock().unwrap_or_else(PoisonError::into_inner);
        let trial = Arc::clone(trials.entry(instance.params().to_vec()).or_default());
        drop(trials);
        trial.get_or_init(|| self.guess.proved(instance, &self.budget).ok()).clone()
    }

    pub(crate) fn note_missed_premise(&self) {
        self.has_missed_premise.store(true, Relaxed);
    }

    /// Whether some start that was asked about lies outside the rule.
    pub(super) fn has_missed_premise(&self) -> bool {
        self.has_missed_premise.load(Relaxed)
    }
}
