//! Whole turns in a sum: which are legal, which are good, and when the game is over.

use std::ops::ControlFlow;

use whowins_budget::{Budget, Reservation, Stop};
use whowins_engine::{Error, Fallible, Move, Session};
use whowins_rules::{self as rules, Datum, End, Evaluator, Instance, Int, Outcome, Sum};
use whowins_table::{Solver, Wanted};

use super::Stage;
use super::way::{Choice, Way, Ways};
use crate::notation;

/// The steps that the search for the longest defence may cost.
const DEFENCE_STEPS: u64 = 5_000_000;
/// How many moves that search compares.
const DEFENCES: usize = 2000;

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

    /// In a scoring game, what the rest of play is worth to the player to move.
    pub fn score(&mut self, sum: &Sum) -> Fallible<Option<Int>> {
        if !self.instance.rules().is_scoring() {
            return Ok(None);
        }
        Ok(self.session.value(sum, Wanted::SCORE)?.score.map(Int::from))
    }

    /// How play stands at first in a sum of games, each given by its inputs.
    pub fn start<T: Clone + Into<Datum>>(&mut self, terms: &[Vec<T>]) -> Fallible<Stage> {
        Ok(Stage::start(self.session.start(terms)?, self.session.starter(terms)?))
    }

    /// How play stands after a legal move. The empty heaps that splits leave are dropped.
    pub fn advance(&mut self, stage: &Stage, step: &Move) -> Fallible<Stage> {
        let mut next = stage.after(step);
        if self.instance.rules().has_splits() {
            next.sum = self.without_empty(&next.sum)?;
        }
        Ok(next)
    }

    pub fn failure(&self, cause: rules::Error) -> Error {
        self.session.failure(cause)
    }

    /// Up to `limit` different legal turns, in the order of the rules, and whether there are more.
    pub fn steps(&mut self, sum: &Sum, limit: usize) -> Fallible<(Vec<Move>, bool)> {
        let mut steps = Vec::new();
        let mut seen = rustc_hash::FxHashSet::default();
        let mut room = self.budget.reservation();
        for (part, (position, _)) in sum.parts().enumerate() {
            if steps.len() > limit || self.evaluator.ending(position)?.is_some() {
                break;
            }
            self.evaluator.each_option(position, |left, bonus| {
                if seen.insert((position, notation::sorted(left), bonus.clone())) {
                    room.grow(3 * left.bytes())?;
                    steps.push(Move { part, left: left.clone(), bonus });
                }
                Ok(if steps.len() > limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            })?;
        }
        let more = steps.len() > limit;
        steps.truncate(limit);
        Ok((steps, more))
    }

    /// The ways in which the rules give a legal turn, up to `limit` in each part.
    pub(crate) fn ways(&mut self, sum: &Sum, limit: usize) -> Fallible<Ways> {
        let lines = &self.instance.game().rules.moves;
        let mut ways = Ways { all: Vec::new(), is_complete: true, room: self.budget.reservation() };
        for (part, (position, _)) in sum.parts().enumerate() {
            if self.evaluator.ending(position)?.is_some() {
                continue;
            }
            let most = ways.all.len().saturating_add(limit);
            self.evaluator.each_choice(position, |left, bonus, span, bound| {
                if ways.all.len() == most {
                    ways.is_complete = false;
                    return Ok(ControlFlow::Break(()));
                }
                ways.room.grow(left.bytes() + bound.len() as u64 * 64)?;
                let way = Way {
                    step: Move { part, left: left.clone(), bonus },
                    line: lines.iter().position(|line| line.span == span),
                    bound: bound.iter().map(|&(slot, value)| (slot, value.clone())).collect(),
                };
                ways.room.push(&mut ways.all, way)?;
                Ok(ControlFlow::Continue(()))
            })?;
        }
        Ok(ways)
    }

    /// All of those, each with its choice; and the memory that they hold.
    pub(super) fn choices(&mut self, sum: &Sum) -> Fallible<(Vec<(Move, Choice)>, Reservation)> {
        let Ways { all, room, .. } = self.ways(sum, usize::MAX)?;
        let with_choice = |way: Way| {
            let choice = way.choice(self.instance.game());
            (way.step, choice)
        };
        Ok((all.into_iter().map(with_choice).collect(), room))
    }

    /// How play has ended for the player to move, where the game is over.
    pub fn end(&mut self, sum: &Sum) -> Fallible<Option<End>> {
        if self.steps(sum, 0)?.1 {
            return Ok(None);
        }
        let Some(position) = sum.single() else { return Ok(Some(End::of(self.instance.rules().stuck[0].outcome))) };
        Ok(Some(self.evaluator.end(position)?.map_or_else(|| self.evaluator.end_when_stuck(position), Ok)?))
    }

    /// The outcome of [`Referee::end`].
    pub fn result(&mut self, sum: &Sum) -> Fallible<Option<Outcome>> {
        Ok(self.end(sum)?.map(|end| end.outcome))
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

    /// A turn in `sum` as `7 -> 2 + 3`, or `(0, 4) -> (1, 4), gains 4`.
    pub fn text(&mut self, step: &Move, sum: &Sum) -> Fallible<String> {
        let left = self.without_empty(&step.left)?;
        let game = self.instance.game();
        let from = notation::position(game, step.origin(sum));
        Ok(format!("{from} -> {}{}", notation::sum(game, &left), notation::bonus(&step.bonus)))
    }

    /// One form for all the sums that differ only in order and in empty heaps.
    pub fn tidy(&mut self, sum: &Sum) -> Fallible<Sum> {
        Ok(notation::sorted(&self.without_empty(sum)?))
    }

    /// The best known turn that keeps a win, a draw or the score.
    pub fn good_step(&mut self, sum: &Sum) -> Fallible<Option<Move>> {
        Ok(self.session.solve(sum, 1)?.moves.into_iter().next())
    }

    /// Whether the player to move has nothing to keep, as every move loses and there is no score.
    pub fn is_lost(&mut self, sum: &Sum) -> Fallible<bool> {
        Ok(!self.instance.rules().is_scoring() && self.outcome(sum)? == Outcome::Lose)
    }

    /// What perfect play does; `None` once the game is over.
    pub fn best_step(&mut self, sum: &Sum) -> Fallible<Option<Move>> {
        match self.is_lost(sum)? {
            _ if self.end(sum)?.is_some() => Ok(None),
            true => self.defence(sum),
            false => self.good_step(sum)?.map(Some).ok_or(Stop::Time.into()),
        }
    }

    /// A turn from a lost sum: the one that delays longest where that is cheap to know, else the rules' first.
    pub fn defence(&mut self, sum: &Sum) -> Fallible<Option<Move>> {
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
