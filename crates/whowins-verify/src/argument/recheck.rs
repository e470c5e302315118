//! A table reaches the verifier as a claim, which the plain evaluator checks position by position.
//!
//! Only where that would cost too much is the kernel that made the table trusted, and the theorem then names it.
//! This file has what the checks share. Each is beside its argument: `follows_rules`, `is_right` and `has_values`.

use std::ops::ControlFlow;

use whowins_budget::{Budget, Stop};
use whowins_rules::{Evaluator, Instance, Int, Outcome, Position, Sum};
use whowins_words::Words;

use crate::error::{Error, Result};
use crate::{Goal, Layout};

/// The most that a check may cost, by estimate: about a fifth of a second.
pub(super) const MOST_STEPS: u64 = 20_000_000;
/// How many positions that estimate rests on.
const SAMPLES: u64 = 16;

/// Values that someone has computed.
#[derive(Clone, Copy, Debug)]
pub struct ClaimedTable<'a> {
    /// The order of the values.
    pub layout: &'a Layout,
    /// What they are.
    pub goal: Goal,
    /// `Outcome as u32` or the Grundy value, for each cell; anything for a position that is not legal.
    pub values: &'a [u32],
    /// What computed them, in words.
    pub kernel: &'a Words,
}

/// Whether it is affordable to list the moves of `cells` positions, judged by some that are spread among them.
pub(super) fn is_affordable(
    instance: &Instance,
    cells: usize,
    position: impl Fn(usize) -> Vec<Int>,
    budget: &Budget,
) -> Result<bool> {
    // Each position costs something, even without a move.
    let allowance = (MOST_STEPS / cells.max(1) as u64).saturating_sub(10) * SAMPLES;
    let sampling = budget.with_steps(allowance);
    let mut evaluator = Evaluator::new(instance, &sampling);
    let mut list_moves = |sample: u64| {
        let middle = (2 * sample + 1) * cells as u64 / (2 * SAMPLES);
        let numbers = position(middle as usize);
        let position = Position::new(&numbers);
        if instance.is_legal(position) && evaluator.ending(position)?.is_none() {
            evaluator.each_move(position, |_| Ok(ControlFlow::Continue(())))?;
        }
        Ok(())
    };
    match (0..SAMPLES).try_for_each(&mut list_moves) {
        Ok(()) | Err(Error::Stop(Stop::Steps)) => {}
        Err(error) => return Err(error),
    }
    // This settles the evaluator's last steps.
    drop(evaluator);
    budget.check()?;
    Ok(sampling.steps_spent() < allowance)
}

/// Works out what a position's value must be, given values for the positions that it leads to.
pub struct Recurrence {
    evaluator: Evaluator,
    goal: Goal,
    stops_at_a_win: bool,
    /// Which values some move leaves. A value above the number of moves cannot matter.
    is_left: Vec<bool>,
    options: Vec<u32>,
}

impl Recurrence {
    /// For a game whose positions can be valued by `goal`.
    pub fn new(instance: &Instance, goal: Goal, budget: &Budget) -> Recurrence {
        let evaluator = Evaluator::new(instance, budget);
        Recurrence { evaluator, goal, stops_at_a_win: false, is_left: Vec::new(), options: Vec::new() }
    }

    /// Looks at no move after one that settles the outcome, so an error of the rules there goes unseen.
    pub(super) fn stopping_at_a_win(self) -> Recurrence {
        Recurrence { stops_at_a_win: self.goal == Goal::Outcome, ..self }
    }

    /// The value that the rules give a legal position. `value_of` is asked about each part of each move.
    pub fn value(
        &mut self,
        position: Position<'_>,
        mut value_of: impl FnMut(Position<'_>) -> Result<u32, Stop>,
    ) -> Result<u32> {
        if let Some(outcome) = self.evaluator.ending(position)? {
            return Ok(outcome as u32);
        }
        self.options.clear();
        self.evaluator.each_move(position, |left: &Sum| {
            // A game that is valued by outcomes has no splits, so the xor is of one part.
            let mut total = 0;
            for (part, copies) in left.parts() {
                let value = value_of(part)?;
                total ^= if copies.is_odd() { value } else { 0 };
            }
            self.options.push(total);
            let is_settled = self.stops_at_a_win && total == Outcome::Lose as u32;
            Ok(if is_settled { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        let reaches = |outcome: Outcome| self.options.contains(&(outcome as u32));
        Ok(match self.goal {
            Goal::Grundy => self.mex(),
            Goal::Outcome if self.options.is_empty() => self.evaluator.stuck(position)? as u32,
            Goal::Outcome if reaches(Outcome::Lose) => Outcome::Win as u32,
            Goal::Outcome if reaches(Outcome::Draw) => Outcome::Draw as u32,
            Goal::Outcome => Outcome::Lose as u32,
        })
    }

    /// The least value that no move leaves.
    fn mex(&mut self) -> u32 {
        self.is_left.clear();
        self.is_left.resize(self.options.len(), false);
        for &value in &self.options {
            if let Some(is_left) = self.is_left.get_mut(value as usize) {
                *is_left = true;
            }
        }
        self.is_left.iter().take_while(|&&is_left| is_left).count() as u32
    }
}
