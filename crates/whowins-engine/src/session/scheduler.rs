//! Table against theorem. Neither's cost is known beforehand, so they take turns of growing length, and both resume.

use std::sync::Arc;

use whowins_budget::{Account, Budget, SHORTEST_TURN, Schedule, Stop, Turn};
use whowins_prove::{Goal, Proved};
use whowins_rules::{Error, Int, Outcome, Sum};
use whowins_table::{Solver, Value, Wanted};

use super::Session;
use crate::race::Ready;
use crate::{Basis, Fallible};

/// The table's first turn under a budget. It ends before a dense table would be planned.
const FIRST_TABLE_TURN: u64 = 15_000;
/// The prover's lead. Most proofs take less.
const HEAD_START: u64 = 2_500_000;
/// Where a table is known to fit, the prover gets one step for every so many that the table will cost.
const TABLE_STEPS_PER_STEP: u64 = 4;
/// A search that holds this many bytes waits until the prover is `LONG_LEAD` steps ahead.
const HEAVY: u64 = 96 << 20;
const LONG_LEAD: u64 = 300_000_000;

/// Where an answer may come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Source {
    /// Applies until it runs out of memory, or into its own limit on a search without bound.
    Table,
    /// Applies to a question that such a theorem would answer, until the search for it is given up.
    Proof(Goal),
}

/// The value of a sum, and what it rests on.
pub(super) struct Decision {
    pub(super) outcome: Outcome,
    /// Always there if it was asked for and is defined.
    pub(super) grundy: Option<Int>,
    /// Always there if it was asked for and the game has scores.
    pub(super) score: Option<i128>,
    pub(super) ground: Ground,
}

impl Decision {
    pub(super) fn of_table(Value { outcome, grundy, score, .. }: Value) -> Decision {
        Decision { outcome, grundy: grundy.map(Int::from), score, ground: Ground::Table }
    }
}

/// What gave an answer.
pub(super) enum Ground {
    Table,
    /// One about the positions of a game on numbers.
    Theorem(Proved),
    /// One over lists, proved or not.
    Rule(Arc<Ready>),
}

impl Ground {
    pub(super) fn basis(&self) -> Basis {
        match self {
            Ground::Table => Basis::Table,
            Ground::Theorem(_) => Basis::Theorem,
            Ground::Rule(ready) => ready.basis,
        }
    }
}

/// How one question stands.
#[derive(Clone, Copy)]
struct Question {
    wanted: Wanted,
    /// The kind of theorem that would answer it, while there is hope of one.
    proof: Option<Goal>,
    /// Why the table gave up, if it did.
    table_stop: Option<Stop>,
}

/// What the sources have had, over all the questions of a session.
pub(super) struct Scheduler {
    schedule: Schedule<Source>,
    /// The table's turn runs on from one question to the next.
    table_turn: Option<Turn<Source>>,
    /// Whether that turn has no end, as no theorem could have answered the question that began it.
    is_endless: bool,
    /// Whether the table has had no turn under the present budget.
    is_fresh: bool,
    memory_at_start: u64,
}

impl Scheduler {
    pub(super) fn new(budget: &Budget) -> Scheduler {
        Scheduler {
            schedule: Schedule::new([Source::Table, Source::Proof(Goal::Outcome), Source::Proof(Goal::Grundy)]),
            table_turn: None,
            is_endless: false,
            is_fresh: true,
            memory_at_start: budget.memory_left(),
        }
    }

    /// Ends the running turn, so that the next draws on another budget.
    pub(super) fn restart(&mut self) {
        if let Some(turn) = self.table_turn.take() {
            self.schedule.interrupt(turn);
        }
        self.is_fresh = true;
    }

    /// What the table has cost so far.
    pub(super) fn table_steps(&self) -> u64 {
        let waiting = || self.schedule.spent(|&source| source == Source::Table);
        self.table_turn.as_ref().map(Turn::spent).or_else(waiting).unwrap_or(0)
    }

    /// The next turn for `question`; `None` where no source applies any more.
    fn next_turn(
        &mut self,
        question: Question,
        solver: &mut Solver,
        budget: &Budget,
    ) -> Result<Option<Turn<Source>>, Stop> {
        // A turn with an end is only of use where a theorem can take over from it.
        let must_be_endless = question.proof.is_none();
        if self.is_endless != must_be_endless {
            self.restart();
        }
        if let Some(turn) = self.table_turn.take() {
            return Ok(Some(turn));
        }
        let table_steps = self.table_steps();
        let memory_held = self.memory_at_start.saturating_sub(budget.memory_left());
        let is_fresh = self.is_fresh;
        let steps = |&source: &Source, account: Account| match source {
            Source::Table if question.table_stop.is_some() => 0,
            Source::Table if question.proof.is_none() => u64::MAX,
            Source::Table if is_fresh => FIRST_TABLE_TURN,
            Source::Table => account.spent.max(SHORTEST_TURN),
            Source::Proof(goal) if question.proof != Some(goal) => 0,
            Source::Proof(_) if question.table_stop.is_some() => u64::MAX,
            Source::Proof(_) if is_fresh => 0,
            Source::Proof(_) => {
                account.catching_up(proof_allowance(table_steps, solver.estimate(question.wanted, budget), memory_held))
            }
        };
        let turn = self.schedule.next_turn(budget, steps)?;
        self.is_endless = must_be_endless;
        self.is_fresh = false;
        Ok(turn)
    }
}

/// How many steps the prover should have had, once the table has had `table_steps` of an estimated whole.
fn proof_allowance(table_steps: u64, estimate: Option<u64>, memory_held: u64) -> u64 {
    match estimate {
        // A table that has taken far more than its estimate is no longer trusted to fit.
        Some(estimate) if table_steps / 2 <= estimate.saturating_add(HEAD_START) => {
            let so_far = table_steps.saturating_mul(TABLE_STEPS_PER_STEP).saturating_add(HEAD_START);
            so_far.min(estimate / TABLE_STEPS_PER_STEP)
        }
        _ if memory_held > HEAVY => table_steps.saturating_add(LONG_LEAD),
        _ => table_steps.saturating_add(HEAD_START),
    }
}

/// The kind of theorem that gives the `wanted` values. It decides a sum through the Grundy values of its parts.
pub(super) fn goal_for(sum: &Sum, wanted: Wanted) -> Goal {
    if wanted.grundy || sum.single().is_none() { Goal::Grundy } else { Goal::Outcome }
}

impl Session {
    /// The outcome of `sum`, and its Grundy value or its score if that is `wanted`, from whichever source has them first.
    pub(super) fn decide(&mut self, sum: &Sum, wanted: Wanted) -> Fallible<Decision> {
        let decision = self.take_turns(sum, wanted)?;
        self.basis = self.basis.max(decision.ground.basis());
        Ok(decision)
    }

    pub(super) fn by_table(&mut self, sum: &Sum, wanted: Wanted, budget: &Budget) -> Fallible<Decision> {
        self.solver.value(sum, wanted, budget).map(Decision::of_table)
    }

    fn take_turns(&mut self, sum: &Sum, wanted: Wanted) -> Fallible<Decision> {
        let goal = goal_for(sum, wanted);
        // A rule over lists is only ever sought once the search for a theorem about the parts has failed.
        let has_rule = self.keeps_inputs();
        let mut table_stop = None;
        loop {
            if let Some(decision) = self.by_theorem(sum, goal)? {
                return Ok(decision);
            }
            let proof = (!has_rule && self.proofs.is_hopeful(goal)).then_some(goal);
            let question = Question { wanted, proof, table_stop };
            if question.proof.is_none()
                && let Some(race) = self.race()
            {
                if table_stop.is_some() {
                    race.seek_to_the_end()?;
                }
                return self.decide_in(&race, sum, wanted);
            }
            let Some(turn) = self.scheduler.next_turn(question, &mut self.solver, &self.budget)? else {
                return Err(table_stop.unwrap_or(Stop::Steps).into());
            };
            if turn.task != Source::Table {
                self.proofs.pursue(goal, &turn.budget);
                self.scheduler.schedule.pass(turn);
                continue;
            }
            let stop = match self.by_table(sum, wanted, &turn.budget) {
                Err(Error::Stop(stop)) => stop,
                answer => {
                    self.scheduler.table_turn = Some(turn);
                    return answer;
                }
            };
            self.scheduler.schedule.pass(turn);
            self.budget.check()?;
            if question.proof.is_none() {
                return Err(stop.into());
            }
            if stop == Stop::Steps {
                self.solver.expect(sum);
            } else {
                table_stop = Some(stop);
                // Its memory is of more use to the prover.
                self.solver = Solver::new(&self.instance, &self.budget);
            }
        }
    }
}
