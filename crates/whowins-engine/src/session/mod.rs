//! The one source of answers about an instance, for sums of any size.

pub mod moves;
mod race;

use whowins_budget::{Budget, Stop};
use whowins_proof::Goal;
use whowins_rules::{Error as Cause, Evaluator, Instance, Int, Outcome, Sum};
use whowins_table::{Solver, Value, Wanted};

use crate::Error;
use crate::Fallible;

use race::{Race, Source};

/// The steps that an extra, such as plies, may cost once the outcome is known; and where a theorem was needed for that.
const EXTRA_STEPS: u64 = 20_000_000;
const LONG_SHOT_STEPS: u64 = 300_000;
const PLIES: Wanted = Wanted { plies: true, grundy: false };

/// What an answer rests on. It is never a guess.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// The positions that matter were all computed.
    Table,
    /// A statement about all positions was proved.
    Theorem,
}

/// All that is known about a sum. What is undefined or was not computed is `None`.
#[derive(Clone, Debug)]
pub struct Solution {
    /// The sum itself.
    pub start: Sum,
    /// The result for the player to move.
    pub outcome: Outcome,
    /// The Grundy value.
    pub grundy: Option<Int>,
    /// Both players' moves to the end, when the winner hurries and the loser delays.
    pub plies: Option<u64>,
    /// What the outcome rests on.
    pub basis: Basis,
    /// The moves that keep a win or a draw, best first: a part's index, and what replaces one copy of it.
    pub moves: Vec<(usize, Sum)>,
    /// Whether there are, or may be, further such moves.
    pub more_moves: bool,
}

impl Solution {
    /// How many moves a user is shown.
    pub const LISTED_MOVES: usize = 20;
}

/// Answers questions about one instance, and keeps its work for later ones. It stays usable after an error.
pub struct Session {
    instance: Instance,
    budget: Budget,
    evaluator: Evaluator,
    solver: Solver,
    race: Race,
}

/// For what an answer can do without: only an interruption is an error.
fn optional<T>(result: Fallible<T>) -> Fallible<Option<T>> {
    match result {
        Err(Cause::Stop(stop)) if stop != Stop::Cancelled => Ok(None),
        other => other.map(Some),
    }
}

impl Session {
    /// A session that spends `budget` on all its questions together.
    pub fn new(instance: &Instance, budget: &Budget) -> Session {
        Session {
            instance: instance.clone(),
            budget: budget.clone(),
            evaluator: Evaluator::new(instance, budget),
            solver: Solver::new(instance, budget),
            race: Race::new(budget),
        }
    }

    /// The game, with its params.
    pub fn instance(&self) -> &Instance {
        &self.instance
    }

    /// Spends `budget` from now on.
    pub fn set_budget(&mut self, budget: &Budget) {
        self.budget = budget.clone();
        self.evaluator.set_budget(budget);
        self.race.set_budget(budget);
    }

    /// The sum that several lists of inputs mean together.
    pub fn start(&mut self, terms: impl IntoIterator<Item = impl AsRef<[Int]>>) -> Fallible<Sum> {
        let mut terms = terms.into_iter();
        let mut sum =
            terms.next().map_or_else(|| Ok(Sum::default()), |inputs| self.evaluator.start(inputs.as_ref()))?;
        for inputs in terms {
            sum.extend(&self.evaluator.start(inputs.as_ref())?);
        }
        Ok(sum)
    }

    /// The sum that `inputs` mean, or `None` where they are not legal.
    pub fn legal_start(&mut self, inputs: &[Int]) -> Fallible<Option<Sum>> {
        self.evaluator.try_start(inputs)
    }

    /// Announces a later question, so that one table serves a whole batch.
    pub fn expect(&mut self, sum: &Sum) {
        self.solver.expect(sum);
    }

    /// Who wins a sum of legal positions.
    pub fn outcome(&mut self, sum: &Sum) -> Fallible<Outcome> {
        Ok(self.decide(sum, Goal::Outcome)?.outcome)
    }

    /// The Grundy value of a sum of legal positions, where it has one.
    pub fn grundy(&mut self, sum: &Sum) -> Fallible<Option<Int>> {
        Ok(self.decide(sum, Goal::Grundy)?.grundy)
    }

    /// The value by a table, if that comes cheaply.
    fn extra(&mut self, sum: &Sum, wanted: Wanted, source: &Source) -> Fallible<Option<Value>> {
        let steps = match source {
            // The plies of sums need a search over whole sums, which is exponential.
            Source::Table if wanted.plies && (sum.single().is_none() || self.instance.rules().has_splits()) => {
                EXTRA_STEPS / 8
            }
            Source::Table => EXTRA_STEPS.max(self.race.table_steps()),
            Source::Theorem(_) => match self.solver.estimate(wanted, &self.budget) {
                Some(estimate) if estimate <= EXTRA_STEPS => 2 * EXTRA_STEPS,
                Some(_) => return Ok(None),
                None => LONG_SHOT_STEPS,
            },
        };
        optional(self.solver.value(sum, wanted, &self.budget.with_steps(steps)))
    }

    /// The outcome, up to `limit` good moves, and the Grundy value and the plies where they come cheaply.
    pub fn solve(&mut self, sum: &Sum, limit: usize) -> Fallible<Solution> {
        let race::Decision { outcome, mut grundy, source } = self.decide(sum, Goal::Outcome)?;
        self.solver.expect(sum);
        let plies = self.extra(sum, PLIES, &source)?;
        if grundy.is_none() && self.instance.has_grundy_values() {
            grundy = match self.extra(sum, Wanted::GRUNDY, &source)? {
                Some(value) => value.grundy.map(Int::from),
                None => self.grundy_by_theorem(sum, 4 * LONG_SHOT_STEPS)?,
            };
        }
        let basis = if plies.is_some() || matches!(source, Source::Table) { Basis::Table } else { Basis::Theorem };
        let plies = plies.and_then(|value| value.plies);
        let (moves, more_moves) = self.moves(sum, outcome, &source, plies.is_some(), limit)?;
        Ok(Solution { start: sum.clone(), outcome, grundy, plies, basis, moves, more_moves })
    }

    /// Some move that keeps a win or a draw.
    pub fn good_move(&mut self, sum: &Sum) -> Fallible<Option<(usize, Sum)>> {
        let race::Decision { outcome, source, .. } = self.decide(sum, Goal::Outcome)?;
        Ok(self.moves(sum, outcome, &source, false, 1)?.0.pop())
    }

    /// Up to `count` inputs within `ranges` that have this outcome, if a theorem is known by now.
    pub fn examples(&mut self, outcome: Outcome, ranges: &[(Int, Int)], seed: u64, count: usize) -> Vec<Vec<Int>> {
        self.race
            .theorem(Goal::Outcome)
            .map(|theorem| theorem.sample(outcome, ranges, seed, count, &self.budget))
            .unwrap_or_default()
    }

    /// The public form of an error of this session, with what was reached.
    pub fn failure(&self, cause: Cause) -> Error {
        let why = self.race.obstacle().map(|failure| format!(" ({failure})")).unwrap_or_default();
        Error::from(cause).reached(|| {
            format!("the result is unknown, as no table reached the position and no theorem was found{why}")
        })
    }
}
