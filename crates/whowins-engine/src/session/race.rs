//! Table against theorem. Neither's cost is known beforehand, so they take turns of growing length, and both resume.

use std::time::Duration;

use whowins_budget::{Budget, Stop};
use whowins_proof::{DEFAULT_TIME, Failure, Goal, Prover, Theorem};
use whowins_rules::{Calculator, Error, Int, Num, Outcome, Sum};
use whowins_table::Wanted;

use super::{Session, optional};
use crate::Fallible;

/// The table's first turn, in steps. It ends before a dense table would be planned.
const FIRST_TABLE_TURN: u64 = 15_000;
/// No shorter turn is worth starting.
const SHORTEST_TURN: u64 = 100_000;
/// The prover's lead. Most proofs take less.
const HEAD_START: u64 = 2_500_000;
/// Where a table is known to fit, the prover gets this fraction of its cost.
const PROOF_FRACTION: u64 = 4;
/// A search that holds this many bytes waits until the prover has had `FAIR_CHANCE` steps.
const HEAVY: u64 = 96 << 20;
const FAIR_CHANCE: u64 = 300_000_000;
/// After this many positions, a formula is worth these steps.
const MANY_LOOKUPS: usize = 20_000;
const FORMULA_STEPS: u64 = 10_000_000;

pub(super) enum Source {
    Table,
    Theorem(Theorem),
}

pub(super) struct Decision {
    pub(super) outcome: Outcome,
    /// Always there if it was asked for and is defined.
    pub(super) grundy: Option<Int>,
    pub(super) source: Source,
}

#[derive(Default)]
enum Progress {
    #[default]
    Unstarted,
    Searching(Box<Prover>),
    Proved(Theorem),
    Abandoned(Failure),
}

/// The search for one kind of theorem.
#[derive(Default)]
struct Proof {
    progress: Progress,
    steps: u64,
    time: Duration,
}

pub(super) struct Race {
    /// For outcomes, and for Grundy values.
    proofs: [Proof; 2],
    /// The table's present turn. It runs on over many questions.
    turn: Budget,
    /// What its earlier turns spent.
    earlier: u64,
    free_memory: u64,
    /// How many positions a theorem was asked about, and its formula for Grundy values once they are many.
    lookups: usize,
    formula: Option<Num>,
}

impl Race {
    pub(super) fn new(budget: &Budget) -> Race {
        Race {
            proofs: Default::default(),
            turn: budget.with_steps(FIRST_TABLE_TURN),
            earlier: 0,
            lookups: 0,
            formula: None,
            free_memory: budget.memory_left(),
        }
    }

    /// Starts the table's next turn, under `budget`.
    pub(super) fn set_budget(&mut self, budget: &Budget) {
        self.next_turn(budget, FIRST_TABLE_TURN);
    }

    fn next_turn(&mut self, budget: &Budget, steps: u64) {
        self.earlier = self.table_steps();
        self.turn = budget.with_steps(steps);
    }

    pub(super) fn table_steps(&self) -> u64 {
        self.earlier.saturating_add(self.turn.steps_spent())
    }

    fn proof(&mut self, goal: Goal) -> &mut Proof {
        &mut self.proofs[usize::from(goal == Goal::Grundy)]
    }

    pub(super) fn theorem(&self, goal: Goal) -> Option<&Theorem> {
        self.proofs.iter().find_map(|proof| match &proof.progress {
            Progress::Proved(theorem) if goal == Goal::Outcome || theorem.knows() == Goal::Grundy => Some(theorem),
            _ => None,
        })
    }

    /// Why there is no theorem, where the search has ended.
    pub(super) fn obstacle(&self) -> Option<&Failure> {
        self.proofs
            .iter()
            .find_map(|proof| if let Progress::Abandoned(failure) = &proof.progress { Some(failure) } else { None })
    }
}

impl Session {
    /// The theorem for `goal`. The search for it goes on from where it was, within `budget`.
    pub fn theorem(&mut self, goal: Goal, budget: &Budget) -> Result<Theorem, Failure> {
        if let Some(theorem) = self.race.theorem(goal) {
            return Ok(theorem.asking(goal));
        }
        let proof = self.race.proof(goal);
        if matches!(proof.progress, Progress::Unstarted) {
            proof.progress = Progress::Searching(Box::new(Prover::new(&self.instance, goal, budget)));
        }
        let result = match &mut proof.progress {
            Progress::Searching(prover) => prover.run(budget),
            Progress::Abandoned(failure) => Err(failure.clone()),
            _ => Err(Failure::NoPattern),
        };
        if let Ok(theorem) = &result {
            proof.progress = Progress::Proved(theorem.clone());
        }
        result
    }

    /// Lets the prover go on until it has had `allowance` steps in all. Says whether it could use more.
    fn prove(&mut self, goal: Goal, allowance: u64) -> Fallible<bool> {
        let proof = self.race.proof(goal);
        let budget = &self.budget;
        let steps = allowance.saturating_sub(proof.steps);
        // Part of a turn's work is lost when it ends, so turns must grow.
        if steps >= SHORTEST_TURN.max(proof.steps / 2) {
            if matches!(proof.progress, Progress::Unstarted) {
                proof.progress = Progress::Searching(Box::new(Prover::new(&self.instance, goal, budget)));
            }
            if let Progress::Searching(prover) = &mut proof.progress {
                let turn = budget.with_steps(steps).or_timeout(DEFAULT_TIME.saturating_sub(proof.time));
                let start = whowins_budget::Stopwatch::start();
                let result = prover.run(&turn);
                proof.steps = proof.steps.saturating_add(turn.steps_spent());
                proof.time += start.elapsed();
                match result {
                    Ok(theorem) => proof.progress = Progress::Proved(theorem),
                    Err(Failure::Stop(stop)) if stop == Stop::Steps || budget.check().is_err() => budget.check()?,
                    Err(failure) => {
                        budget.note(|| format!("no theorem: {failure}"));
                        proof.progress = Progress::Abandoned(failure);
                    }
                }
            }
        }
        Ok(matches!(proof.progress, Progress::Unstarted | Progress::Searching(_)))
    }

    /// The Grundy value, where the theorem knows those. Its formula is quicker than its automaton, but must be found.
    fn nimber(&mut self, theorem: &Theorem, sum: &Sum) -> Fallible<Option<Int>> {
        let before = self.race.lookups;
        self.race.lookups += sum.parts().len();
        if (before..self.race.lookups).contains(&MANY_LOOKUPS) && theorem.knows() == Goal::Grundy {
            let formulas = theorem.asking(Goal::Grundy).position_formulas(&self.budget.with_steps(FORMULA_STEPS));
            self.race.formula = formulas.grundy;
        }
        let Some(formula) = &self.race.formula else { return theorem.grundy(sum, &self.budget) };
        let mut calculator = Calculator::new(&[], &self.budget);
        let mut total = Int::ZERO;
        for (position, _) in sum.parts().filter(|part| part.1.is_odd()) {
            total = &total ^ &calculator.at(position).num(formula)?;
        }
        Ok(Some(total))
    }

    fn by_theorem(&mut self, sum: &Sum, goal: Goal) -> Fallible<Option<Decision>> {
        let Some(theorem) = self.race.theorem(goal).cloned() else { return Ok(None) };
        let grundy = self.nimber(&theorem, sum)?;
        let outcome = match &grundy {
            Some(value) => Some(if value.is_zero() { Outcome::Lose } else { Outcome::Win }),
            None => theorem.outcome(sum, &self.budget)?,
        };
        Ok(outcome.map(|outcome| Decision { outcome, grundy, source: Source::Theorem(theorem) }))
    }

    /// The Grundy value by a theorem that takes at most `steps` to find.
    pub(super) fn grundy_by_theorem(&mut self, sum: &Sum, steps: u64) -> Fallible<Option<Int>> {
        let decision = optional(self.prove(Goal::Grundy, steps).and_then(|_| self.by_theorem(sum, Goal::Grundy)))?;
        Ok(decision.flatten().and_then(|decision| decision.grundy))
    }

    /// How many steps the prover should have had by now.
    fn allowance(&mut self, wanted: Wanted) -> u64 {
        let spent = self.race.table_steps();
        let held = self.race.free_memory.saturating_sub(self.budget.memory_left());
        match self.solver.estimate(wanted, &self.budget) {
            // A table that has taken far more than its estimate is no longer trusted to fit.
            Some(estimate) if spent / 2 <= estimate.saturating_add(HEAD_START) => {
                (estimate / PROOF_FRACTION).min(spent.saturating_mul(4).saturating_add(HEAD_START))
            }
            _ => spent.saturating_add(if held > HEAVY { FAIR_CHANCE } else { HEAD_START }),
        }
    }

    pub(super) fn decide(&mut self, sum: &Sum, asked: Goal) -> Fallible<Decision> {
        let wanted = if asked == Goal::Grundy { Wanted::GRUNDY } else { Wanted::OUTCOME };
        let goal = if sum.single().is_some() { asked } else { Goal::Grundy };
        let mut hopeful = goal == Goal::Outcome || self.instance.has_grundy_values();
        // Why the table gave up.
        let mut stopped = None;
        loop {
            if let Some(decision) = self.by_theorem(sum, goal)? {
                return Ok(decision);
            }
            if let Some(stop) = stopped {
                return Err(Error::Stop(stop));
            }
            match self.solver.value(sum, wanted, if hopeful { &self.race.turn } else { &self.budget }) {
                Ok(value) => {
                    return Ok(Decision {
                        outcome: value.outcome,
                        grundy: value.grundy.map(Int::from),
                        source: Source::Table,
                    });
                }
                Err(Error::Stop(stop)) if hopeful => {
                    self.budget.check()?;
                    self.solver.expect(sum);
                    let allowance = if stop == Stop::Steps {
                        self.allowance(wanted)
                    } else {
                        // Its memory is of more use to the prover.
                        self.solver = whowins_table::Solver::new(&self.instance, &self.budget);
                        stopped = Some(stop);
                        u64::MAX
                    };
                    hopeful = self.prove(goal, allowance)?;
                    self.race.next_turn(&self.budget, self.race.table_steps().max(SHORTEST_TURN));
                }
                Err(error) => return Err(error),
            }
        }
    }
}
