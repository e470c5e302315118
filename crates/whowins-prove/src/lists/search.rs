//! Puts fitted rules on trial.

use whowins_budget::Budget;
use whowins_fit::{Evidence, Fitted, Fitter, Rule, Subject};
use whowins_rules::{Datum, Error, Instance};

use super::induction::{Trial, try_rule};
use super::{RuleFinding, RuleProof, Standing, parts};
use crate::DEFAULT_TIME;
use crate::obstacle::Obstacle;

/// The search for a rule and its proof, which goes on from where it was stopped.
pub struct RuleSearch {
    subject: Subject,
    fitter: Fitter,
    /// The rule that has survived so far.
    fitted: Option<Fitted>,
}

pub(super) fn proved((rule, proof): (Rule, RuleProof), evidence: Evidence) -> RuleFinding {
    RuleFinding::Found { rule, evidence, standing: Standing::Proved(proof) }
}

/// How a rule that has survived its attack stands; or the inputs at which the verifier finds it inconsistent.
pub(super) fn standing(
    subject: &Subject,
    Fitted { rule, evidence }: Fitted,
    budget: &Budget,
) -> Result<RuleFinding, Vec<Datum>> {
    let (proved_up_to, reason) = match try_rule(&subject.instance, &rule, true, budget) {
        Ok(Trial::Proved(rule, proof)) => return Ok(proved((rule, proof), evidence)),
        Ok(Trial::Wrong(inputs)) => return Err(inputs),
        Ok(Trial::Open(length, reason)) => (length, reason),
        Err(reason) => (None, reason),
    };
    Ok(RuleFinding::Found { rule, evidence, standing: Standing::Conjecture { proved_up_to, reason } })
}

impl RuleSearch {
    /// It has done no work yet.
    pub fn new(subject: &Subject) -> RuleSearch {
        RuleSearch { subject: subject.clone(), fitter: Fitter::new(subject), fitted: None }
    }

    /// The rule, as soon as one has survived its attack; `None` where the grammar is spent. No proof is tried.
    pub fn guess(&mut self, budget: &Budget) -> Result<Option<Fitted>, Error> {
        if self.fitted.is_none() {
            self.fitted = self.fitter.next_rule(budget)?;
        }
        Ok(self.fitted.clone())
    }

    /// Gives up the last guess, which has proved false, so that the next is another.
    pub fn discard(&mut self) {
        self.fitted = None;
    }

    /// The rule and its standing under the subject's own params. A spent budget is no error.
    pub fn find(&mut self, budget: &Budget) -> Result<RuleFinding, Error> {
        let budget = &budget.or_timeout(DEFAULT_TIME);
        if let Some(found) = parts::find(&self.subject, budget) {
            return Ok(proved(found, Evidence::default()));
        }
        let reason = loop {
            match self.guess(budget) {
                Ok(Some(fitted)) if let Ok(finding) = standing(&self.subject, fitted.clone(), budget) => {
                    return Ok(finding);
                }
                Ok(Some(_)) => self.fitted = None,
                Ok(None) => break Obstacle::NoRule,
                Err(Error::Stop(stop)) => break Obstacle::Stop(stop),
                Err(error) => return Err(error),
            }
        };
        Ok(RuleFinding::Unknown { evidence: self.fitter.evidence(), reason })
    }
}

/// Tries to prove `rule` for every length, within a fixed number of steps. The rule that comes back has the same
/// formula, and the premises that the proof needs.
pub fn prove_rule(instance: &Instance, rule: &Rule, budget: &Budget) -> Result<(Rule, RuleProof), Obstacle> {
    match try_rule(instance, rule, false, budget)? {
        Trial::Proved(rule, proof) => Ok((rule, proof)),
        Trial::Wrong(_) => Err(Obstacle::Inconsistent),
        Trial::Open(_, reason) => Err(reason),
    }
}
