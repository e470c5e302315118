//! When a table of runs works, and when the engines that go position by position do.
//!
//! Those go first, for a moment. Their steps then earn the runs credit, at a rate that follows how the runs have done.

use whowins_budget::{Budget, Stop};
use whowins_rules::{Error, Instance, Sum};

use super::course::scales;
use super::{Runs, Verdict};
use crate::Value;
use crate::kernel::Kind;
use crate::search::OPEN_ENDED;

const FIRST_TURN: u64 = 4000;
/// The shortest turn of the runs.
const RUNS_TURN: u64 = 30_000;
/// In a game that only adds, the runs wait for this many steps, in which a theorem or a kernel mostly answers.
const LONG_WAIT: u64 = 3_000_000;
/// Short runs get one step for every so many of the others.
const SLOW_SHARE: u64 = 32;
/// Long runs get so many steps for each of the others, and more once they have given an answer.
const PROMISING_SHARE: u64 = 3;
const PROVEN_SHARE: u64 = 16;
/// Short runs are given up after this much effort.
const MOST_VAIN_EFFORT: u64 = 4_000_000;

/// Whose turn it is, and for how many steps.
pub(crate) enum Runner {
    Runs(u64),
    Others(u64),
    /// For good.
    OthersAlone,
}

/// The race for one kind of value.
#[derive(Default)]
pub(crate) struct Race {
    pub runs: Option<Box<Runs>>,
    is_over: bool,
    has_answered: bool,
    /// Whether the rules multiply or divide; it is looked up after the first turn.
    scales: Option<bool>,
    /// What the runs may spend, and what each side has spent.
    credit: i64,
    runs_steps: u64,
    others_steps: u64,
}

impl Race {
    /// Whether the runs are likely to give the next answer.
    pub fn is_promising(&self) -> bool {
        let is_slow = self.runs.as_ref().and_then(|runs| runs.is_slow);
        !self.is_over && is_slow.map_or(self.scales == Some(true), |is_slow| !is_slow)
    }

    /// What the runs have cost.
    pub fn steps(&self) -> u64 {
        self.runs_steps
    }

    /// The others' turns are as long as all that they have `spent` on the present question.
    pub fn next(&self, spent: u64) -> Runner {
        match self.credit {
            _ if self.is_over => Runner::OthersAlone,
            credit @ 1.. => Runner::Runs((credit as u64).max(RUNS_TURN)),
            _ if self.scales == Some(false) && self.others_steps < LONG_WAIT => Runner::Others(LONG_WAIT),
            // A turn that earns less than the debt would only be cut short for nothing.
            debt if !self.is_promising() => Runner::Others(spent.max(FIRST_TURN).max(debt.unsigned_abs() * SLOW_SHARE)),
            _ => Runner::Others(spent.max(FIRST_TURN)),
        }
    }

    /// Counts a turn of the others.
    pub fn count_others(&mut self, instance: &Instance, steps: u64) {
        self.others_steps = self.others_steps.saturating_add(steps);
        if self.others_steps < FIRST_TURN {
            return;
        }
        if !*self.scales.get_or_insert_with(|| scales(instance)) && self.others_steps < LONG_WAIT {
            return;
        }
        let earned = match (self.is_promising(), self.has_answered) {
            (true, true) => steps.saturating_mul(PROVEN_SHARE),
            (true, false) => steps.saturating_mul(PROMISING_SHARE),
            (false, _) => steps.div_ceil(SLOW_SHARE),
        };
        self.credit = self.credit.saturating_add_unsigned(earned);
    }

    /// One turn of the runs. They give the value, or nothing for now.
    pub fn run(
        &mut self,
        instance: &Instance,
        kind: Kind,
        sum: &Sum,
        steps: u64,
        budget: &Budget,
    ) -> Result<Option<Value>, Error> {
        if self.runs.is_none() {
            let largest = sum.parts().map(|(position, _)| position).max();
            self.runs = largest.and_then(|start| Runs::of_kind(instance, kind, start)).map(Box::new);
        }
        let turn = budget.with_steps(steps);
        let verdict = self.runs.as_mut().map_or(Ok(Verdict::Unfit), |runs| runs.value(sum, &turn));
        self.runs_steps += turn.steps_spent();
        self.credit = self.credit.saturating_sub_unsigned(turn.steps_spent());
        match (verdict, &self.runs) {
            (Ok(Verdict::Known(value)), Some(runs)) => {
                if !std::mem::replace(&mut self.has_answered, true) {
                    budget.note(|| runs.describe());
                }
                return Ok(Some(value));
            }
            (Ok(Verdict::Slow), Some(runs)) if runs.vain_effort < MOST_VAIN_EFFORT => {
                self.credit = self.credit.min(0);
            }
            (Ok(_), _) => *self = Race { is_over: true, ..Race::default() },
            (Err(Error::Stop(Stop::Steps)), _) => budget.check()?,
            (Err(error), _) => return Err(error),
        }
        Ok(None)
    }

    /// Lets the runs go on by themselves for as long as they are long, once the others have given up.
    pub fn run_alone(
        &mut self,
        instance: &Instance,
        kind: Kind,
        sum: &Sum,
        budget: &Budget,
    ) -> Result<Option<Value>, Error> {
        if self.is_over {
            return Ok(None);
        }
        self.run(instance, kind, sum, u64::MAX, &budget.or_timeout(OPEN_ENDED))
    }
}
