//! A rule that a pass answers by, and the params under which it is a theorem.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use whowins_budget::Budget;
use whowins_prove::fit::{Rule, Subject};
use whowins_prove::prove_rule;
use whowins_rules::{Instance, ParamValue};

/// The theorem under some params, once a proof has been tried.
type Trial = Arc<OnceLock<Option<Arc<Rule>>>>;

pub(crate) struct Known {
    subject: Subject,
    guess: Arc<Rule>,
    /// Under the subject's own params.
    theorem: Option<Arc<Rule>>,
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
        guess: &Arc<Rule>,
        theorem: Option<Arc<Rule>>,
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
    pub(crate) fn ready_theorem(&self, instance: &Instance) -> Option<Arc<Rule>> {
        self.theorem.clone().filter(|_| instance.params() == self.subject.instance.params())
    }

    /// The conjecture, where it is allowed and speaks of these params.
    pub(crate) fn conjecture(&self, instance: &Instance) -> Option<Arc<Rule>> {
        (self.allows_conjecture && self.covers(instance)).then(|| Arc::clone(&self.guess))
    }

    /// Whether a proof under these params is the only way left to use the rule.
    pub(crate) fn needs_proof(&self, instance: &Instance) -> bool {
        !self.allows_conjecture && self.covers(instance) && instance.params() != self.subject.instance.params()
    }

    /// The theorem under other params than the subject's. Each proof is tried once.
    pub(crate) fn prove(&self, instance: &Instance) -> Option<Arc<Rule>> {
        let mut trials = self.trials.lock().unwrap_or_else(PoisonError::into_inner);
        let trial = Arc::clone(trials.entry(instance.params().to_vec()).or_default());
        drop(trials);
        let prove = || prove_rule(instance, &self.guess, &self.budget).ok().map(|(theorem, _)| Arc::new(theorem));
        trial.get_or_init(prove).clone()
    }

    pub(crate) fn note_missed_premise(&self) {
        self.has_missed_premise.store(true, Relaxed);
    }

    /// Whether some start that was asked about lies outside the rule.
    pub(super) fn has_missed_premise(&self) -> bool {
        self.has_missed_premise.load(Relaxed)
    }
}
