//! The best that can be said of a whole game: a law for all params, a theorem, a law for these params, or a conjecture.

use std::sync::Arc;

use whowins_budget::{Budget, Stop};
use whowins_prove::laws::{Law, Surmise};
use whowins_prove::{DEFAULT_TIME, Finding, Formulas, Goal, Obstacle, check_goal};
use whowins_rules::{Calculator, Setup};

use super::Session;
use crate::Fallible;
use crate::input_runs::{InputRun, runs_to_show};
use crate::laws::{Authority, Inquiry, Need, Scope, free_params};
use crate::race::read_number_params;

/// What the search for a law over all params may spend, as a theorem for one value of them is waiting.
const FAMILY_STEPS: u64 = 300_000_000;
/// The prover's first turn, and the most that a search for a law spends beside it while it has hope.
const FIRST_TURN: u64 = 30_000_000;
const STEPS_BESIDE_PROVER: u64 = 200_000_000;

/// What a law about misère sums may cost, where only a theorem about one heap was asked for.
const STEPS_BESIDE_THEOREM: u64 = 20_000_000;

/// What is known of a whole game.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "a request has one")]
pub enum Discovery {
    /// A law, and those of its free params that it is to be stated for. The others keep their values.
    Law(Law, Vec<usize>),
    /// No law, but perhaps a theorem for the present params.
    Finding {
        /// The theorem, or what stands in for it.
        finding: Finding,
        /// A conjecture, with the params that it is to be stated for.
        surmise: Option<(Surmise, Vec<usize>)>,
        /// A law about misère sums, which may cover only the parts up to some bound.
        partial: Option<Law>,
        /// Where there is no theorem: the values of the game's one input up to its limit, if they form few runs.
        runs: Option<Vec<InputRun>>,
    },
}

/// What the search for a law has come to.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct LawFinding {
    pub law: Option<Law>,
    pub surmise: Option<Surmise>,
    /// Whether more steps could still give a law.
    pub is_unfinished: bool,
}

/// Whether `law` gives `goal` at every position, or at least at every start.
pub(crate) fn tells(law: &Law, goal: Goal) -> bool {
    let answers = |formula| {
        let at_start = || Formulas::at_start(formula, &law.family().rules().start, goal);
        Formulas::of_law(formula, goal).answers(goal) || at_start().answers(goal)
    };
    let is_vague = matches!(law, Law::Formula(law) if !answers(&law.statement().formula));
    let is_bounded = matches!(law, Law::Misere(law) if law.is_bounded());
    !is_bounded && (goal == Goal::Outcome || (law.knows() == Goal::Grundy && !is_vague))
}

impl Inquiry {
    fn law(&self) -> Option<Law> {
        self.authorities().iter().find_map(|authority| match authority {
            Authority::Law(law) if tells(law, self.need.goal) => Some(law.clone()),
            _ => None,
        })
    }

    /// Searches on until there is a law, or it has spent `steps` in all.
    fn seek(&self, steps: u64, budget: &Budget) -> Option<Law> {
        let budget = budget.with_steps(steps.saturating_sub(self.spent()));
        while self.law().is_none() && self.is_hopeful() && self.take_turn(|_| true, &budget).is_ok() {}
        self.law()
    }

    fn surmise(&self) -> Option<Surmise> {
        let goal = self.need.goal;
        self.surmises().into_iter().find(|surmise| Formulas::of_law(&surmise.statement().formula, goal).answers(goal))
    }
}

impl Session {
    /// The search for a law about `goal`. It is about sums too, where the judge's input has those and xor does not do.
    fn inquiry(&mut self, scope: Scope, goal: Goal) -> Option<Arc<Inquiry>> {
        let instance = &self.instance;
        let reads_misere_sums = instance.game().format.reads_parts() && self.has_bounded_laws();
        let need = Need::new(instance, goal, reads_misere_sums || !instance.rules().starts_single())?;
        Some(self.laws.inquiry(instance, scope, need))
    }

    /// A law about `goal` for all that the judge's input can give. The search goes on from where it was, within `budget`.
    pub fn law_for_cases(&mut self, setup: &Setup, goal: Goal, budget: &Budget) -> LawFinding {
        let reads_numbers = read_number_params(&setup.game).next().is_some();
        let scope = reads_numbers.then(|| Scope::of_cases(&setup.game, &setup.overrides));
        let inquiry = self.inquiry(scope.unwrap_or(Scope::Instance), goal);
        LawFinding {
            law: inquiry.as_ref().and_then(|inquiry| inquiry.seek(u64::MAX, budget)),
            surmise: inquiry.as_ref().and_then(|inquiry| inquiry.surmise()),
            is_unfinished: inquiry.is_some_and(|inquiry| inquiry.is_hopeful()),
        }
    }

    /// All that `prove` finds for `goal`, where `setup` gives the session's instance. A spent budget is no error.
    pub fn discover(&mut self, setup: &Setup, goal: Goal, budget: &Budget) -> Fallible<Discovery> {
        check_goal(&self.instance, goal)?;
        let budget = &budget.or_timeout(DEFAULT_TIME);
        let free = free_params(setup, &[]);
        let wide = self.inquiry(Scope::Free(free.clone(), setup.overrides.clone()), goal);
        let half = budget.with_timeout(budget.time_left().unwrap_or(DEFAULT_TIME) / 2).sparing_a_quarter();
        if let Some(law) = wide.as_ref().and_then(|wide| wide.seek(FAMILY_STEPS, &half)) {
            return Ok(Discovery::Law(law, free));
        }
        let own = self.inquiry(Scope::Instance, goal);
        if let Some(law) = own.as_ref().and_then(|own| self.seek_beside_prover(own, goal, &budget.sparing_a_quarter()))
        {
            return Ok(Discovery::Law(law, Vec::new()));
        }
        // The search for a theorem may use all the time that is left.
        let runs = self.proofs.theorem(goal).is_none().then(|| runs_to_show(&self.instance, goal, budget)).flatten();
        let finding = self.proofs.find(goal, budget)?;
        let runs = runs.filter(|_| !matches!(finding, Finding::Proved(_)));
        let mut calculator = Calculator::new(self.instance.params(), &self.budget);
        let mut covers =
            |surmise: &Surmise| surmise.statement().given.iter().all(|premise| calculator.cond(premise) == Ok(true));
        let for_all = wide.and_then(|wide| wide.surmise()).filter(&mut covers).map(|surmise| (surmise, free));
        let for_these =
            || Some((own.as_ref()?.surmise()?, Vec::new())).filter(|_| !matches!(finding, Finding::Proved(_)));
        let surmise = for_all.or_else(for_these);
        let is_proved = matches!(finding, Finding::Proved(_));
        let partial =
            own.and_then(|own| own.partial()).or_else(|| self.misere_sums_beside(is_proved.then_some(budget)?));
        Ok(Discovery::Finding { finding, surmise, runs, partial })
    }

    /// A law about `goal` for the session's instance, where one is found sooner than a theorem.
    pub(crate) fn law_before_theorem(&mut self, goal: Goal, budget: &Budget) -> Option<Law> {
        let own = self.inquiry(Scope::Instance, goal)?;
        self.seek_beside_prover(&own, goal, budget)
    }

    /// The law about the sums of a misère game on one heap, where it comes cheaply and no judge format asks for less.
    fn misere_sums_beside(&mut self, budget: &Budget) -> Option<Law> {
        let rules = self.instance.rules();
        let has_own_cases = self.instance.game().format.cases.span != rules.start_span;
        if has_own_cases || self.instance.width() != 1 || !rules.starts_at_inputs(1) || !self.has_bounded_laws() {
            return None;
        }
        let need = Need::new(&self.instance, Goal::Outcome, true)?;
        self.laws
            .inquiry(&self.instance, Scope::InstanceAlone, need)
            .seek(STEPS_BESIDE_THEOREM, &budget.sparing_a_quarter())
    }

    /// Lets the search for a law and the prover take turns, until one of them succeeds or the search ends.
    fn seek_beside_prover(&mut self, inquiry: &Inquiry, goal: Goal, budget: &Budget) -> Option<Law> {
        // A theorem about single positions says nothing of misère sums.
        let is_law_better = inquiry.need.has_sums && self.has_bounded_laws();
        // On many heaps even the first useful table is large.
        let least_turn = if self.instance.width() > 3 { 4 * FIRST_TURN } else { FIRST_TURN };
        let mut steps = FIRST_TURN;
        while budget.check().is_ok() && inquiry.is_hopeful() && inquiry.spent() < STEPS_BESIDE_PROVER {
            let turn = budget.with_steps(steps.max(least_turn));
            match self.proofs.attempt(goal, &turn) {
                Ok(_) if is_law_better => return inquiry.seek(STEPS_BESIDE_PROVER, budget),
                Ok(_) => return None,
                Err(Obstacle::Stop(Stop::Steps)) if turn.check().is_err() => {}
                Err(_) => return inquiry.seek(u64::MAX, budget),
            }
            if let Some(law) = inquiry.seek(steps.min(STEPS_BESIDE_PROVER), budget) {
                return Some(law);
            }
            steps = steps.saturating_mul(2);
        }
        None
    }
}
