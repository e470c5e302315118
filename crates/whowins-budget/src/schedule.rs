//! The one scheduler. Where nobody knows which of several tasks will pay off, they take turns.
//!
//! Turns are measured in steps, so the same rules give the same result on a slow machine. Part of a turn's work is
//! lost when it ends, so turns grow geometrically: then all the lost work is a fixed share of the whole.

use std::collections::VecDeque;

use crate::{Budget, Stop};

/// No shorter turn is worth starting: about a millisecond.
pub const SHORTEST_TURN: u64 = 100_000;

/// What a task has had so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Account {
    /// How many turns it has used up.
    pub turns: u32,
    /// The steps that it has spent.
    pub spent: u64,
}

impl Account {
    /// The next turn, for a task whose turns triple from `first`.
    pub fn tripling(self, first: u64) -> u64 {
        first.saturating_mul(3u64.saturating_pow(self.turns))
    }

    /// The next turn, for a task that should have had `allowance` in all by now. It is 0 until that is worth a turn.
    pub fn catching_up(self, allowance: u64) -> u64 {
        let owed = allowance.saturating_sub(self.spent);
        if owed >= SHORTEST_TURN.max(self.spent / 2) { owed } else { 0 }
    }
}

/// Tasks that wait for their turns, in a ring.
#[derive(Debug)]
pub struct Schedule<Task> {
    waiting: VecDeque<(Task, Account)>,
}

/// One task's turn. Hand it back to its schedule, or drop it to be done with the task.
#[derive(Debug)]
pub struct Turn<Task> {
    /// The task, which may note in itself how far it has come.
    pub task: Task,
    /// What it may spend.
    pub budget: Budget,
    before: Account,
}

impl<Task> Turn<Task> {
    /// What the task has spent, this turn included.
    pub fn spent(&self) -> u64 {
        self.before.spent.saturating_add(self.budget.steps_spent())
    }
}

impl<Task> Schedule<Task> {
    /// The tasks get their turns in this order.
    pub fn new(tasks: impl IntoIterator<Item = Task>) -> Schedule<Task> {
        Schedule { waiting: tasks.into_iter().map(|task| (task, Account::default())).collect() }
    }

    /// Keeps only the waiting tasks that are `wanted`.
    pub fn retain(&mut self, wanted: impl Fn(&Task) -> bool) {
        self.waiting.retain(|(task, _)| wanted(task));
    }

    /// What the waiting task that `is_it` has spent; `None` where there is no such task.
    pub fn spent(&self, is_it: impl Fn(&Task) -> bool) -> Option<u64> {
        self.waiting.iter().find(|(task, _)| is_it(task)).map(|(_, account)| account.spent)
    }

    /// The turn of the next task to which `steps` gives any; `None` where it gives none to all.
    pub fn next_turn(
        &mut self,
        budget: &Budget,
        mut steps: impl FnMut(&Task, Account) -> u64,
    ) -> Result<Option<Turn<Task>>, Stop> {
        budget.check()?;
        for _ in 0..self.waiting.len() {
            let Some((task, before)) = self.waiting.pop_front() else { break };
            match steps(&task, before) {
                0 => self.waiting.push_back((task, before)),
                steps => return Ok(Some(Turn { task, budget: budget.with_steps(steps), before })),
            }
        }
        Ok(None)
    }

    /// Ends a turn. The task waits until all others have had theirs.
    pub fn pass(&mut self, turn: Turn<Task>) {
        let account = Account { turns: turn.before.turns + 1, spent: turn.spent() };
        self.waiting.push_back((turn.task, account));
    }

    /// Ends a turn that was cut short from outside. The task is the first to go on.
    pub fn interrupt(&mut self, turn: Turn<Task>) {
        let account = Account { turns: turn.before.turns, spent: turn.spent() };
        self.waiting.push_front((turn.task, account));
    }
}

#[cfg(test)]
#[expect(clippy::disallowed_methods, reason = "a test is a door")]
mod tests {
    use super::*;

    #[test]
    fn a_task_that_never_ends_cannot_starve_one_that_would() {
        let budget = Budget::root().with_steps(10_000);
        let mut schedule = Schedule::new([u64::MAX, 1000]);
        let finished = loop {
            let turn = schedule.next_turn(&budget, |_, account| account.tripling(10)).unwrap().unwrap();
            if (0..turn.task).all(|_| turn.budget.spend(1).is_ok()) {
                break turn;
            }
            schedule.pass(turn);
        };
        // Five turns of 10 to 810 steps were lost, each one step over.
        assert_eq!((finished.task, finished.spent()), (1000, 1215 + 1000));
    }

    #[test]
    fn a_task_without_steps_is_passed_over_and_an_interrupted_one_goes_on() {
        let budget = Budget::root();
        let mut schedule = Schedule::new([0, 1, 2]);
        let turn = schedule.next_turn(&budget, |&task, _| task).unwrap().unwrap();
        assert_eq!(turn.task, 1);
        schedule.interrupt(turn);
        assert_eq!(schedule.next_turn(&budget, |&task, _| task).unwrap().unwrap().task, 1);
        assert!(schedule.next_turn(&budget, |_, _| 0).unwrap().is_none());
    }
}
