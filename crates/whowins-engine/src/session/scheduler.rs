//! Table against theorem. Neither's cost is known beforehand, so they take turns of growing length, and both resume.
//! What they spend in vain earns the search for a law its turns.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use whowins_budget::{Account, Budget, SHORTEST_TURN, Schedule, Stop, Turn};
use whowins_prove::{Goal, Proved};
use whowins_rules::{Error, Int, Outcome, Sum};
use whowins_table::{Solver, Value, Wanted};

use super::Session;
use super::racing::is_vast;
use crate::laws::{Authority, Need};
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
/// The search for a law gets so many steps for each of a table that is hopeless, and one for so many of any other.
const LAW_SHARE: u64 = 4;
/// Where a conjecture will do, a table that has hope gets so many steps first.
const PATIENT_STEPS: u64 = 100_000_000;
/// It then waits for the search once a turn of so many steps was in vain, or of a sixteenth if it is hopeless.
const HASTY_STEPS: u64 = 4_000_000;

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
    /// A law, or a conjecture about numbers.
    Law(Authority),
    /// One over lists, proved or not.
    Rule(Arc<Ready>),
}

impl Ground {
    pub(super) fn basis(&self) -> Basis {
        match self {
            Ground::Table => Basis::Table,
            Ground::Theorem(_) => Basis::Theorem,
            Ground::Law(authority) if authority.is_bounded() => Basis::Table,
            Ground::Law(authority) => authority.basis(),
            Ground::Rule(ready) => ready.basis,
        }
    }
}

/// Whether a table is likely to answer.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Prospect {
    Fair,
    /// It will, but only after seconds.
    Long,
    /// Only if few of the smaller positions matter.
    Vast,
}

/// How the table has fared on one question.
#[derive(Clone, Copy, Default)]
struct Standing {
    /// `None` until it has had a turn in vain.
    prospect: Option<Prospect>,
    /// Why it gave up, if it did.
    stop: Option<Stop>,
}

impl Standing {
    fn has_stalled(self) -> bool {
        self.prospect.is_some()
    }

    fn is_hopeless(self) -> bool {
        self.stop.is_some() || self.prospect.is_some_and(|prospect| prospect != Prospect::Fair)
    }
}

/// How one question stands.
#[derive(Clone, Copy)]
struct Question {
    wanted: Wanted,
    /// What a law would have to tell, if any could.
    need: Option<Need>,
    /// The kind of theorem that would answer it, while there is hope of one.
    proof: Option<Goal>,
    /// Whether anything could take over from the table.
    has_rival: bool,
    table: Standing,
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

    fn memory_held(&self, budget: &Budget) -> u64 {
        self.memory_at_start.saturating_sub(budget.memory_left())
    }

    /// The next turn for `question`; `None` where no source applies any more.
    fn next_turn(
        &mut self,
        question: Question,
        solver: &mut Solver,
        budget: &Budget,
    ) -> Result<Option<Turn<Source>>, Stop> {
        // A turn with an end is only of use where a theorem can take over from it.
        let must_be_endless = !question.has_rival;
        if self.is_endless != must_be_endless {
            self.restart();
        }
        if let Some(turn) = self.table_turn.take() {
            return Ok(Some(turn));
        }
        let table_steps = self.table_steps();
        let memory_held = self.memory_held(budget);
        let is_fresh = self.is_fresh;
        let steps = |&source: &Source, account: Account| match source {
            Source::Table if question.table.stop.is_some() => 0,
            Source::Table if !question.has_rival => u64::MAX,
            Source::Table if is_fresh => FIRST_TABLE_TURN,
            Source::Table => account.spent.max(SHORTEST_TURN),
            Source::Proof(goal) if question.proof != Some(goal) => 0,
            Source::Proof(_) if question.table.stop.is_some() => u64::MAX,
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

    /// The answer of what is known by now, with no search.
    fn by_knowledge(&mut self, sum: &Sum, wanted: Wanted) -> Fallible<Option<Decision>> {
        if let Some(decision) = self.by_theorem(sum, goal_for(sum, wanted))? {
            return Ok(Some(decision));
        }
        match self.by_law(sum, wanted, Basis::Theorem)? {
            None => self.by_conjecture(sum, wanted),
            decision => Ok(decision),
        }
    }

    fn take_turns(&mut self, sum: &Sum, wanted: Wanted) -> Fallible<Decision> {
        let mut table = Standing::default();
        let need = self.need(sum, wanted);
        self.extend_bounded_law(sum, wanted, need)?;
        loop {
            if let Some(decision) = self.by_knowledge(sum, wanted)? {
                return Ok(decision);
            }
            let Some(question) = self.after_laws(sum, wanted, need, table)? else { continue };
            if !question.has_rival
                && let Some(race) = self.race()
            {
                if table.stop.is_some() {
                    race.seek_to_the_end()?;
                }
                return self.decide_in(&race, sum, wanted);
            }
            let Some(turn) = self.scheduler.next_turn(question, &mut self.solver, &self.budget)? else {
                return Err(table.stop.unwrap_or(Stop::Steps).into());
            };
            if turn.task == Source::Table {
                match self.turn_of_table(sum, question, turn)? {
                    Break(decision) => return Ok(decision),
                    Continue(standing) => table = standing,
                }
            } else {
                let pursued = self.pursue_beside_laws(sum, wanted, &turn, table.is_hopeless());
                self.scheduler.schedule.pass(turn);
                pursued?;
            }
        }
    }

    /// Gives the search for a law what a stalled table owes it. How the question then stands; `None` where the search
    /// went on, and so may know the answer.
    fn after_laws(
        &mut self,
        sum: &Sum,
        wanted: Wanted,
        need: Option<Need>,
        table: Standing,
    ) -> Fallible<Option<Question>> {
        let goal = goal_for(sum, wanted);
        // A rule over lists is only ever sought once the search for a theorem about the parts has failed.
        let proof = (!self.keeps_inputs() && self.proofs.is_hopeful(goal)).then_some(goal);
        // Whether the table could still open a search for a law, or give way to a conjecture.
        let may_pause = if table.has_stalled() {
            let has_waited =
                table.is_hopeless() || self.scheduler.table_steps() >= PATIENT_STEPS || self.laws.is_overdue();
            let is_alone = table.stop.is_some() && proof.is_none();
            if (has_waited && self.adopt_conjecture(sum, wanted, need)?) || self.pursue_laws(need, is_alone)? {
                return Ok(None);
            }
            !has_waited && self.laws.allows_conjecture() && self.laws.has_news(need)
        } else {
            self.laws.has_news(need) || (need.is_some() && self.has_bounded_laws())
        };
        let has_rival = proof.is_some() || may_pause || self.laws.is_hopeful(need);
        Ok(Some(Question { wanted, need, proof, has_rival, table }))
    }

    /// Uses a turn of the table. It answers, or else pays the search for a law and says how it stands.
    fn turn_of_table(
        &mut self,
        sum: &Sum,
        question: Question,
        turn: Turn<Source>,
    ) -> Fallible<ControlFlow<Decision, Standing>> {
        let Question { wanted, need, proof, has_rival, table } = question;
        let earlier = turn.budget.steps_spent();
        let is_last_hope = !has_rival && table.prospect == Some(Prospect::Vast);
        let patience = if is_last_hope { self.patience(sum, wanted, need) } else { None };
        let limited = patience.map(|patience| turn.budget.or_timeout(patience));
        let stop = match self.by_table(sum, wanted, limited.as_ref().unwrap_or(&turn.budget)) {
            Err(Error::Stop(stop)) => stop,
            answer => {
                self.scheduler.table_turn = Some(turn);
                return answer.map(Break);
            }
        };
        let in_vain = turn.budget.steps_spent() - earlier;
        self.scheduler.schedule.pass(turn);
        self.budget.check()?;
        if !has_rival {
            return Err(stop.into());
        }
        let has_given_up = stop != Stop::Steps;
        if has_given_up {
            // Its memory is of more use to the prover.
            self.solver = Solver::new(&self.instance, &self.budget);
        } else {
            self.solver.expect(sum);
        }
        self.open_inquiries(sum, need);
        let prospect = if need.is_some() { self.prospect(sum, wanted) } else { Prospect::Fair };
        // A search over whole sums is exponential, so it is as if their parts were vast.
        let rate = if self.is_misere_sum(sum) { Prospect::Vast } else { prospect };
        self.pay_for_table(need, rate, earlier, in_vain, proof.is_some());
        Ok(Continue(Standing { prospect: Some(prospect), stop: has_given_up.then_some(stop).or(table.stop) }))
    }

    fn prospect(&mut self, sum: &Sum, wanted: Wanted) -> Prospect {
        match self.solver.estimate(wanted, &self.budget) {
            Some(steps) if steps > LONG_LEAD => Prospect::Long,
            None if is_vast(self.instance.game(), sum) => Prospect::Vast,
            _ => Prospect::Fair,
        }
    }

    /// Pays the search for a law for a turn in which the table answered `earlier` questions, and then worked `in_vain`.
    fn pay_for_table(
        &self,
        need: Option<Need>,
        prospect: Prospect,
        earlier: u64,
        in_vain: u64,
        is_beside_prover: bool,
    ) {
        let is_heavy = self.scheduler.memory_held(&self.budget) > HEAVY;
        let for_this = match prospect {
            Prospect::Fair => in_vain / LAW_SHARE,
            _ if is_beside_prover => in_vain,
            _ => in_vain.saturating_mul(LAW_SHARE),
        };
        self.laws.earn(need, for_this.saturating_add(earlier / LAW_SHARE), is_beside_prover);
        let has_stalled = in_vain >= if prospect == Prospect::Fair { HASTY_STEPS } else { HASTY_STEPS / 16 };
        if self.laws.allows_conjecture() && (has_stalled || self.laws.is_overdue()) {
            self.laws.grant(need, PATIENT_STEPS);
        }
        // A long table takes all its memory at once, and a vast one soon has too much.
        if !is_beside_prover && (prospect == Prospect::Long || (prospect == Prospect::Vast && is_heavy)) {
            self.laws.grant(need, if is_heavy { LONG_LEAD } else { LONG_LEAD / 2 });
        }
    }

    /// Uses a turn of the prover, which may be long, in growing slices, between which the search for a law catches up.
    fn pursue_beside_laws(
        &mut self,
        sum: &Sum,
        wanted: Wanted,
        turn: &Turn<Source>,
        is_hopeless: bool,
    ) -> Fallible<()> {
        let (goal, need) = (goal_for(sum, wanted), self.need(sum, wanted));
        while self.proofs.is_hopeful(goal) && turn.budget.check().is_ok() {
            let steps = if self.laws.is_hopeful(need) { turn.spent().max(HEAD_START) } else { u64::MAX };
            let slice = turn.budget.with_steps(steps);
            self.proofs.pursue(goal, &slice);
            self.laws.earn(need, if is_hopeless { slice.steps_spent() } else { slice.steps_spent() / LAW_SHARE }, true);
            loop {
                let has_guess =
                    is_hopeless && self.proofs.is_hopeful(goal) && self.adopt_conjecture(sum, wanted, need)?;
                if has_guess || self.by_knowledge(sum, wanted)?.is_some() {
                    return Ok(());
                }
                if !self.pursue_laws(need, false)? {
                    break;
                }
            }
        }
        Ok(())
    }
}
