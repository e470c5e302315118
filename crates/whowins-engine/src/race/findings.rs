//! Laws and rules for a caller that asks case by case, each on a small budget, and says when to search.

use std::sync::{Arc, Mutex};

use whowins_budget::{Budget, Cancel, Stop, Stopwatch};
use whowins_prove::fit::Rule;

use super::{Entry, Pass, Race, Seeker};
use crate::{Authority, Basis};

/// What is known beyond tables. Its passes never end, and a session must join one again after a search.
pub struct Findings {
    entry: Entry,
    exact: Pass,
    guessing: Option<Pass>,
    rule: Option<Rule>,
}

impl Findings {
    /// Nothing yet. Its sessions seek a law as they do in any pass.
    pub fn new(entry: Entry, budget: &Budget) -> Findings {
        let entry = Entry { allows_conjecture: false, ..entry };
        Findings { exact: entry.lawful_pass(budget), guessing: None, rule: None, entry }
    }

    /// The pass that uses no conjecture.
    pub fn exact(&self) -> &Pass {
        &self.exact
    }

    /// The pass that uses one, while there is one that no table has contradicted.
    pub fn guessing(&self) -> Option<&Pass> {
        let is_refuted = |race: &Arc<Race>| race.seeker().is_refuted();
        self.guessing.as_ref().filter(|pass| !pass.is_refuted() && !pass.race.as_ref().is_some_and(is_refuted))
    }

    /// The law for all cases, or else the best conjecture about numbers so far.
    pub fn authority(&self) -> Option<Authority> {
        let inquiry = self.exact.inquiry.as_ref()?;
        let surmise = || inquiry.surmises().into_iter().next().map(|surmise| Authority::Surmise(Arc::new(surmise)));
        inquiry.authorities().first().cloned().or_else(surmise)
    }

    /// The rule over lists, proved or not.
    pub fn rule(&self) -> Option<&Rule> {
        self.rule.as_ref()
    }

    /// Searches on until there is a law, or `budget` is spent.
    pub fn seek_law(&self, budget: &Budget) {
        let Some(inquiry) = &self.exact.inquiry else { return };
        while inquiry.authorities().is_empty() && inquiry.is_hopeful() && inquiry.take_turn(|_| true, budget).is_ok() {}
    }

    /// Lets the guessing pass answer by the conjectures about numbers that there are, if no law is known.
    pub fn adopt_conjectures(&mut self) {
        let is_unproved = self.authority().is_some_and(|authority| authority.basis() == Basis::Conjecture);
        if let Some(inquiry) = self.exact.inquiry.as_ref().filter(|_| is_unproved) {
            inquiry.surmises().into_iter().for_each(|surmise| inquiry.adopt(surmise));
            self.guessing = Some(self.exact.with_conjectures());
        }
    }

    /// Fits a rule over lists within `steps`, and tries to prove it. All proofs, later ones under other params too,
    /// spend `budget`.
    pub fn seek_rule(&mut self, steps: u64, budget: &Budget) -> Result<(), Stop> {
        let Some(subject) = self.entry.subject() else { return Ok(()) };
        let mut seeker = Seeker::new(subject, &self.entry, budget);
        if let Err(whowins_rules::Error::Stop(stop @ (Stop::Time | Stop::Cancelled))) = seeker.catch_up(steps) {
            return Err(stop);
        }
        self.rule = seeker.guess().cloned();
        let is_proved = seeker.usable(false).is_some();
        let needs_guess = self.rule.is_some() && !seeker.is_proved_for_all();
        let seeker = Arc::new(Mutex::new(seeker));
        let race = |allows_conjecture| {
            let entry = Entry { allows_conjecture, ..self.entry.clone() };
            Arc::new(Race::new(&entry, &seeker, Stopwatch::start(), &Cancel::default()))
        };
        if needs_guess {
            self.guessing.get_or_insert_with(|| self.exact.with_conjectures()).race = Some(race(true));
        }
        self.exact.race = is_proved.then(|| race(false));
        Ok(())
    }
}
