//! Whole turns in a sum: which are legal, which are good, and when the game is over.

use std::ops::ControlFlow;

use whowins_budget::Budget;
use whowins_rules::{self as rules, Evaluator, Instance, Int, Outcome, Position, Sum};
use whowins_table::{Solver, Wanted};

use crate::notation;
use whowins_engine::Error;
use whowins_engine::Fallible;
use whowins_engine::Session;
use whowins_engine::after;

/// The steps that the search for the longest defence may cost.
const DEFENCE_STEPS: u64 = 5_000_000;
/// How many moves that search compares.
const DEFENCES: usize = 2000;

/// One turn: a part's index, and what replaces one copy of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub part: usize,
    pub left: Sum,
}

impl Step {
    /// What the turn makes of `sum`.
    pub fn after(&self, sum: &Sum) -> Sum {
        after(sum, self.part, &self.left)
    }

    /// The position in `sum` that it moves from.
    pub fn origin<'a>(&self, sum: &'a Sum) -> Position<'a> {
        sum.parts().nth(self.part).map_or(Position::new(&[]), |(position, _)| position)
    }
}

pub(crate) struct Referee {
    pub instance: Instance,
    pub budget: Budget,
    pub session: Session,
    evaluator: Evaluator,
}

impl Referee {
    pub fn new(instance: &Instance, budget: &Budget) -> Referee {
        let session = Session::new(instance, budget);
        let evaluator = Evaluator::new(instance, budget);
        Referee { instance: instance.clone(), budget: budget.clone(), session, evaluator }
    }

    /// Spends `budget` from now on.
    pub fn set_budget(&mut self, budget: &Budget) {
        self.budget = budget.clone();
        self.evaluator.set_budget(budget);
        self.session.set_budget(budget);
    }

    pub fn outcome(&mut self, sum: &Sum) -> Fallible<Outcome> {
        self.session.outcome(sum)
    }

    pub fn failure(&self, cause: rules::Error) -> Error {
        self.session.failure(cause)
    }

    /// Up to `limit` different legal turns, in the order of the rules, and whether there are more.
    pub fn steps(&mut self, sum: &Sum, limit: usize) -> Fallible<(Vec<Step>, bool)> {
        let mut steps = Vec::new();
        let mut seen = rustc_hash::FxHashSet::default();
        for (part, (position, _)) in sum.parts().enumerate() {
            if steps.len() > limit || self.evaluator.ending(position)?.is_some() {
                break;
            }
            self.evaluator.each_move(position, |left| {
                if seen.insert((position, notation::sorted(left))) {
                    steps.push(Step { part, left: left.clone() });
                }
                Ok(if steps.len() > limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            })?;
        }
        let more = steps.len() > limit;
        steps.truncate(limit);
        Ok((steps, more))
    }

    /// The result for the player to move, where the game is over.
    pub fn result(&mut self, sum: &Sum) -> Fallible<Option<Outcome>> {
        if self.steps(sum, 0)?.1 {
            return Ok(None);
        }
        let Some(position) = sum.single() else { return Ok(Some(self.instance.rules().stuck[0].outcome)) };
        Ok(Some(self.evaluator.ending(position)?.map_or_else(|| self.evaluator.stuck(position), Ok)?))
    }

    /// The sum without its empty heaps, unless it has nothing else.
    pub fn without_empty(&mut self, sum: &Sum) -> Fallible<Sum> {
        let mut kept = Sum::default();
        for (position, copies) in sum.parts() {
            if !position.numbers().iter().all(Int::is_zero) || self.steps(&Sum::of(position), 0)?.1 {
                kept.push(position, copies.clone());
            }
        }
        Ok(match sum.parts().next() {
            Some((empty, _)) if kept.parts().len() == 0 => Sum::of(empty),
            _ => kept,
        })
    }

    /// A turn in `sum` as `7 -> 2 + 3`.
    pub fn text(&mut self, step: &Step, sum: &Sum) -> Fallible<String> {
        let left = self.without_empty(&step.left)?;
        let game = self.instance.game();
        Ok(format!("{} -> {}", notation::position(game, step.origin(sum)), notation::sum(game, &left)))
    }

    /// One form for all the sums that differ only in order and in empty heaps.
    pub fn tidy(&mut self, sum: &Sum) -> Fallible<Sum> {
        Ok(notation::sorted(&self.without_empty(sum)?))
    }

    /// The best known turn that keeps a win or a draw.
    pub fn good_step(&mut self, sum: &Sum) -> Fallible<Option<Step>> {
        Ok(self.session.solve(sum, 1)?.moves.into_iter().next().map(|(part, left)| Step { part, left }))
    }

    /// A turn from a lost sum: the one that delays longest where that is cheap to know, else the rules' first.
    pub fn defence(&mut self, sum: &Sum) -> Fallible<Option<Step>> {
        let (steps, more) = self.steps(sum, DEFENCES)?;
        let brief = self.budget.with_steps(DEFENCE_STEPS);
        let mut longest = (None, 0);
        let mut solver = Solver::new(&self.instance, &brief);
        for (index, step) in steps.iter().enumerate().filter(|_| !more) {
            match solver.value(&step.after(sum), Wanted::PLIES, &brief) {
                Ok(value) if value.plies > longest.0 => longest = (value.plies, index),
                Ok(_) => {}
                Err(rules::Error::Stop(_)) => break,
                Err(fault) => return Err(fault),
            }
        }
        Ok(steps.into_iter().nth(longest.1))
    }
}
