//! What a request will ask, and the passes in which it is answered.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use whowins_budget::{Budget, Cancel, Stop, Stopwatch};
use whowins_prove::fit::{Quantity, Subject};
use whowins_prove::{Goal, has_list_inputs};
use whowins_rules::{Instance, Overrides};

use super::{Race, Seeker, read_number_params};
use crate::laws::{Authority, Inquiry, Need, Scope, Shortcut};
use crate::{Basis, Error, Fallible};

/// What a session costs at the least. A law saves that for each set of params, and is sought for as long beforehand.
const STEPS_OF_A_SESSION: u64 = 1000;

/// What a request will ask.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The game with the params of the first case.
    pub instance: Instance,
    /// The params that are set or read in that case.
    pub overrides: Overrides,
    /// How many sets of params the cases have.
    pub param_sets: usize,
    /// How many cases there are.
    pub cases: usize,
    /// Whether several starts are played as a sum.
    pub has_sums: bool,
    /// Whether Grundy values are asked for.
    pub asks_grundy: bool,
    /// Whether good moves are.
    pub asks_moves: bool,
    /// Whether an answer may rest on a rule that is not proved.
    pub allows_conjecture: bool,
}

/// One go at all the questions of a request, as its sessions share it. Cloning is cheap.
#[derive(Clone)]
pub struct Pass {
    /// `None` where no rule over lists could answer.
    pub(crate) race: Option<Arc<Race>>,
    /// `None` where no law could.
    pub(crate) inquiry: Option<Arc<Inquiry>>,
    pub(crate) allows_conjecture: bool,
    /// Whether a table has contradicted a conjecture about numbers, in any pass.
    is_refuted: Arc<AtomicBool>,
    pub(crate) cases: usize,
    pub(crate) asks_moves: bool,
    /// Ends this pass for the next.
    switch: Cancel,
}

impl Entry {
    /// `None` where no rule over lists could answer.
    pub(super) fn subject(&self) -> Option<Subject> {
        let instance = &self.instance;
        let quantity = match self.has_sums || self.asks_grundy {
            true => instance.has_grundy_values().then_some(Quantity::Grundy)?,
            false if instance.rules().is_scoring() => Quantity::Score,
            false => Quantity::Outcome,
        };
        let mut free_params: Vec<usize> = read_number_params(instance.game()).collect();
        free_params.sort_unstable();
        free_params.dedup();
        has_list_inputs(instance).then(|| Subject { instance: instance.clone(), quantity, free_params })
    }

    /// The search for a law that all cases share, which has had what their number is worth.
    fn inquiry(&self, budget: &Budget) -> Option<Arc<Inquiry>> {
        let instance = Some(&self.instance).filter(|instance| instance.plays_on_numbers())?;
        let has_sums = self.has_sums || !instance.rules().starts_single();
        let need = Need::new(instance, if self.asks_grundy { Goal::Grundy } else { Goal::Outcome }, has_sums)?;
        let scope =
            if self.param_sets > 1 { Scope::of_cases(instance.game(), &self.overrides) } else { Scope::Instance };
        let inquiry = Inquiry::new(instance, scope, need, self.allows_conjecture);
        if !self.asks_moves {
            inquiry.waive_lead();
        }
        inquiry.grant(self.param_sets as u64 * STEPS_OF_A_SESSION);
        // A spent budget is for the first case to report.
        while inquiry.is_due() && inquiry.authorities().is_empty() && inquiry.take_turn(|_| true, budget).is_ok() {}
        Some(inquiry)
    }

    /// A pass that never ends, whose sessions share only the search for a law. It uses no conjecture.
    pub fn lawful_pass(&self, budget: &Budget) -> Pass {
        Pass {
            race: None,
            inquiry: self.inquiry(budget),
            allows_conjecture: false,
            is_refuted: Arc::default(),
            cases: self.cases,
            asks_moves: self.asks_moves,
            switch: Cancel::default(),
        }
    }

    /// Does `work`, as often as it takes. Each time it must spend the budget that it is given, and let
    /// its sessions [join](crate::Session::joining) the pass.
    pub fn run<T>(
        &self,
        budget: &Budget,
        mut work: impl FnMut(&Pass, &Budget) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let seeker = self.subject().map(|subject| Arc::new(Mutex::new(Seeker::new(subject, self, budget))));
        let stopwatch = Stopwatch::start();
        let mut pass = Pass { allows_conjecture: self.allows_conjecture, ..self.lawful_pass(budget) };
        loop {
            pass.switch = Cancel::default();
            pass.race = seeker.as_ref().map(|seeker| Arc::new(Race::new(self, seeker, stopwatch, &pass.switch)));
            let result = work(&pass, &budget.with_cancel(&pass.switch));
            if !pass.switch.is_cancelled() {
                return result.map_err(|error| pass.race.iter().fold(error, |error, race| race.explained(error)));
            }
            if pass.is_refuted() {
                pass.inquiry.iter().for_each(|inquiry| inquiry.drop_conjectures());
            }
        }
    }
}

impl Pass {
    /// The means to answer under these params without a session, if a law for all cases is known by now. A conjecture
    /// is offered only where it is `unchecked`, since a session would hold it against small tables.
    pub fn shortcut(&self, overrides: &Overrides, unchecked: bool, budget: &Budget) -> Option<Shortcut> {
        let authorities = self.inquiry.as_ref().filter(|inquiry| inquiry.scope.is_wide())?.authorities();
        let is_offered = |authority: &&Authority| unchecked || authority.basis() != Basis::Conjecture;
        Shortcut::new(authorities.first().filter(is_offered)?, overrides, budget).ok()
    }

    /// One that shares its search for a law, and answers by a conjecture too.
    pub(super) fn with_conjectures(&self) -> Pass {
        Pass { allows_conjecture: true, is_refuted: Arc::default(), switch: Cancel::default(), ..self.clone() }
    }

    /// Whether a table has contradicted a conjecture about numbers.
    pub(crate) fn is_refuted(&self) -> bool {
        self.is_refuted.load(Relaxed)
    }

    /// A table has, so all is done again without any.
    pub(crate) fn refute(&self) -> Fallible<()> {
        self.is_refuted.store(true, Relaxed);
        self.end()
    }

    /// Has all questions answered again.
    pub(crate) fn end(&self) -> Fallible<()> {
        self.switch.cancel();
        Err(Stop::Cancelled.into())
    }
}
