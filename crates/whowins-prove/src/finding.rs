//! The whole of `prove`: a theorem, or else a conjecture, or else what was seen.
//!
//! The search for a proof leads. What would stand in for one is worked out beside it, for a share of its steps, so
//! that a deadline at any moment finds something to report.

use std::time::Duration;

use whowins_budget::{Account, Budget, Schedule, Stop, Turn};
use whowins_rules::{Diagnostic, Error, Instance, Setting};
use whowins_verify::{Goal, Periodic};
use whowins_words::words;

use crate::conjecture::{Conjecturer, Fit};
use crate::{Diagnosis, Formulas, InputTable, Obstacle, Proved, Prover};

/// How long a search for a proof goes on, unless the budget has a deadline.
pub const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// The steps that the proof has to itself. Most take fewer.
const HEAD_START: u64 = 5_000_000;
/// Each other task gets one step for every so many of the proof's.
const PROOF_STEPS_PER_STEP: u64 = 6;

/// What is known where there is no proof.
#[derive(Clone, Debug)]
pub struct Unproved {
    /// What was computed.
    pub table: InputTable,
    /// Why there is no theorem.
    pub reason: Obstacle,
    /// What the search noticed, where it ran out of tables or of time.
    pub diagnosis: Option<Diagnosis>,
    /// The budget that ended the work on the table and its formulas, if one did.
    pub cut_short: Option<Stop>,
    /// Where Grundy values were asked for: the theorem about outcomes alone, with its formulas worked out.
    pub outcomes: Option<Proved>,
}

/// A pattern that fits all that was computed. It may be false.
#[derive(Clone, Debug)]
pub struct Conjecture {
    /// Over the inputs.
    pub formulas: Formulas,
    /// For one input.
    pub period: Option<Periodic>,
    /// What it fits, and why it is not proved.
    pub unproved: Unproved,
}

/// What a search for the pattern ends with.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Finding {
    Proved(Proved),
    Conjecture(Box<Conjecture>),
    Unknown(Unproved),
}

impl Finding {
    /// What was seen, where there is no proof.
    pub fn unproved(&self) -> Option<&Unproved> {
        match self {
            Finding::Proved(_) => None,
            Finding::Conjecture(conjecture) => Some(&conjecture.unproved),
            Finding::Unknown(unproved) => Some(unproved),
        }
    }
}

/// Refuses a game with no position, Grundy values for a game that has none, and sums that the language does not allow.
pub fn check_goal(instance: &Instance, goal: Goal) -> Result<(), Diagnostic> {
    instance.require_numbers(&words!("a proof", "证明"))?;
    let game = instance.game();
    let mut ranges = game.state.iter().zip(instance.bounds());
    if let Some((variable, _)) = ranges.find(|(_, bounds)| !bounds.contains(&bounds.low)) {
        let message = words!(
            "no position is legal, as the range of `{}` is empty",
            "`{}` 的范围是空的，所以没有合法的局面",
            variable.name
        );
        return Err(Diagnostic::at(variable.span, message)
            .hint(words!("a range is written from low to high", "范围要从小写到大"))
            .within(&game.source));
    }
    if goal == Goal::Grundy && !instance.has_grundy_values() {
        let hint = words!(
            "they need normal play, with no `turn` and no `win if`, `lose if` or `draw if`; do not ask for them",
            "SG 值需要正常规则，不能用 `turn`，也不能有 `win if`、`lose if` 或 `draw if`；请不要求 SG 值"
        );
        return Err(Diagnostic::new(words!("this game has no Grundy values", "这个游戏没有 SG 值"))
            .hint(hint)
            .about(Setting::Grundy));
    }
    if !instance.rules().starts_single() {
        instance.sum_convention()?;
    }
    Ok(())
}

/// Finds the pattern and proves it if it can. A spent budget is no error.
pub fn prove(instance: &Instance, goal: Goal, budget: &Budget) -> Result<Finding, Error> {
    Prover::new(instance, goal, budget).find(budget)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Task {
    /// Always applies.
    Proof,
    /// Always applies.
    Conjecture,
    /// Where Grundy values are asked for, and outcomes can be proved without them.
    OutcomesAlone,
}

impl Task {
    /// The length of its next turn, given what the proof has spent, if that is still being looked for.
    fn steps(self, account: Account, proof_steps: Option<u64>) -> u64 {
        match (self, proof_steps) {
            // One turn of one guesser, whose length the prover sets.
            (Task::Proof, _) => u64::MAX,
            (_, Some(spent)) => account.catching_up(spent.saturating_sub(HEAD_START) / PROOF_STEPS_PER_STEP),
            (_, None) => account.spent.max(HEAD_START).saturating_mul(2),
        }
    }
}

/// The state of the tasks beside the proof.
struct StandIns {
    conjecturer: Conjecturer,
    outcome_prover: Prover,
    outcomes: Option<Proved>,
}

impl StandIns {
    /// Lets a task use its turn, and says whether it has no more to do.
    fn advance(&mut self, turn: &Turn<Task>) -> bool {
        if turn.task == Task::Conjecture {
            // A lack of memory would only come again.
            return matches!(self.conjecturer.advance(&turn.budget), Ok(true) | Err(Stop::Memory));
        }
        if self.outcomes.is_none() {
            match self.outcome_prover.run(&turn.budget) {
                Ok(proved) => self.outcomes = Some(proved),
                Err(_) => return turn.budget.check().is_ok(),
            }
        }
        // The theorem remembers them for when no budget is left.
        if let Some(proved) = &self.outcomes {
            proved.formulas(&turn.budget);
        }
        turn.budget.check().is_ok()
    }
}

impl Prover {
    /// Goes on with the search, and says what is known when it ends. A spent budget is no error.
    pub fn find(&mut self, budget: &Budget) -> Result<Finding, Error> {
        let instance = self.instance().clone();
        let goal = self.asked();
        check_goal(&instance, goal)?;
        let budget = &budget.or_timeout(DEFAULT_TIME);
        let has_sums = instance.rules().has_splits() || !instance.rules().starts_single();
        let outcomes_alone = (goal == Goal::Grundy && !has_sums).then_some(Task::OutcomesAlone);
        let mut schedule = Schedule::new([Task::Proof, Task::Conjecture].into_iter().chain(outcomes_alone));
        let mut stand_ins = StandIns {
            conjecturer: Conjecturer::new(&instance, goal, budget),
            outcome_prover: Prover::new(&instance, Goal::Outcome, budget),
            outcomes: None,
        };

        let mut obstacle = None;
        let stop = loop {
            let proof_steps = schedule.spent(|&task| task == Task::Proof);
            let turn = match schedule.next_turn(budget, |task, account| task.steps(account, proof_steps)) {
                Ok(Some(turn)) => turn,
                ended => break ended.err(),
            };
            if turn.task != Task::Proof {
                if !stand_ins.advance(&turn) {
                    schedule.pass(turn);
                }
                continue;
            }
            match self.take_turn(&turn.budget) {
                Ok(Some(proved)) => return Ok(Finding::Proved(proved)),
                Ok(None) => schedule.pass(turn),
                Err(Obstacle::Checkpoint(cause)) => return Err(cause.into()),
                Err(reason) => obstacle = Some(reason),
            }
        };
        let reason = obstacle.or(stop.map(Obstacle::Stop)).unwrap_or(Obstacle::NoPattern);
        self.without_proof(stand_ins, reason, stop)
    }

    fn without_proof(&self, stand_ins: StandIns, reason: Obstacle, cut_short: Option<Stop>) -> Result<Finding, Error> {
        let StandIns { mut conjecturer, outcomes, .. } = stand_ins;
        let diagnosis = self.diagnosis().filter(|_| matches!(reason, Obstacle::NoPattern | Obstacle::Stop(_)));
        let unproved = |table| Unproved { table, reason, diagnosis, cut_short, outcomes };
        let instance = self.instance();
        if !self.octal_values().is_empty() && instance.rules().starts_at_inputs(instance.game().inputs.len()) {
            // The Guy–Smith criterion was tried on all of these, so any shorter evidence for a period would be weak.
            return Ok(Finding::Unknown(unproved(InputTable::of_nimbers(self.asked(), self.octal_values()))));
        }
        if let Some(fault) = conjecturer.fault.take() {
            return Err(fault.into());
        }
        Ok(match conjecturer.best.take().filter(|fit| fit.period.is_none() || !self.has_refuted_a_period()) {
            Some(Fit { formulas, period, table }) => {
                Finding::Conjecture(Box::new(Conjecture { formulas, period, unproved: unproved(table) }))
            }
            None => Finding::Unknown(unproved(conjecturer.into_table())),
        })
    }
}
