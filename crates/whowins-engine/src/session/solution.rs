//! All that `solve` says about a sum: the outcome at any cost, and the rest where it comes cheaply.

use whowins_prove::Goal;
use whowins_rules::{Int, Outcome, Sum};
use whowins_table::{Value, Wanted};

use super::moves::Move;
use super::{Decision, Ground, Runner, Session, optional};
use crate::Fallible;

/// What an extra, such as the plies, may cost once the outcome is known.
const EXTRA_STEPS: u64 = 20_000_000;
/// The same where a theorem was needed for the outcome, and nothing suggests that a search will end.
const LONG_SHOT_STEPS: u64 = 300_000;

/// What an answer rests on. Several answers together rest on the greatest of theirs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    /// The positions that matter were all computed.
    Table,
    /// A statement about all positions was proved.
    Theorem,
    /// A formula or a rule fits all that was tried, and may be false. The caller has allowed that.
    Conjecture,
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
    /// In a scoring game, the final lead of the player to move.
    pub score: Option<i128>,
    /// What the outcome rests on.
    pub basis: Basis,
    /// The moves that keep a win, a draw or the score, best first.
    pub moves: Vec<Move>,
    /// Whether there are, or may be, further such moves.
    pub more_moves: bool,
    /// The moves of both players under best play, as far as they came cheaply; see [`Session::solve_with_line`].
    pub line: Vec<Move>,
    /// Whether play is over after those.
    pub is_line_complete: bool,
}

impl Solution {
    /// How many moves a user is shown.
    pub const LISTED_MOVES: usize = 20;
    /// How many moves a line has at most.
    pub const LONGEST_LINE: usize = 1000;
}

impl Session {
    /// The outcome, up to `limit` good moves, and the Grundy value and the plies where they come cheaply.
    pub fn solve(&mut self, sum: &Sum, limit: usize) -> Fallible<Solution> {
        let decision = self.decide(sum, Wanted::SCORE)?;
        self.solver.expect(sum);
        let with_plies = if decision.score.is_some() { None } else { self.extra(sum, Wanted::PLIES, &decision)? };
        let grundy = match &decision.grundy {
            None if self.instance.has_grundy_values() => self.cheap_grundy(sum, &decision)?,
            known => known.clone(),
        };
        let (moves, more_moves) = self.good_moves(sum, &decision, with_plies.is_some(), limit)?;
        Ok(Solution {
            start: sum.clone(),
            outcome: decision.outcome,
            grundy,
            plies: with_plies.and_then(|value| value.plies),
            basis: if with_plies.is_some() { Basis::Table } else { decision.ground.basis() },
            score: decision.score,
            moves,
            more_moves,
            line: Vec::new(),
            is_line_complete: false,
        })
    }

    /// The same with the best line, for one position that has a score or known plies. A game on numbers gets none, as
    /// its answers are meant to come at once.
    pub fn solve_with_line(&mut self, sum: &Sum, limit: usize) -> Fallible<Solution> {
        let mut solution = self.solve(sum, limit)?;
        let has_measure = solution.score.is_some() || solution.plies.is_some();
        if !self.instance.is_on_numbers() && has_measure && solution.basis == Basis::Table {
            let budget = self.budget.with_steps(EXTRA_STEPS.saturating_add(self.table_steps().saturating_mul(4)));
            let is_over = optional(self.follow(sum, Solution::LONGEST_LINE, &mut solution.line, &budget))?;
            solution.is_line_complete = is_over == Some(true);
        }
        Ok(solution)
    }

    /// What the table has cost so far.
    fn table_steps(&self) -> u64 {
        self.scheduler.table_steps().saturating_add(self.runner.as_ref().map_or(0, Runner::table_steps))
    }

    /// The `wanted` value by a table, if that comes cheaply.
    fn extra(&mut self, sum: &Sum, wanted: Wanted, decision: &Decision) -> Fallible<Option<Value>> {
        let has_sums = sum.single().is_none() || self.instance.rules().has_splits();
        let steps = match &decision.ground {
            // The plies of sums need a search over whole sums, which is exponential.
            Ground::Table if wanted.plies && has_sums => EXTRA_STEPS / 8,
            Ground::Table => EXTRA_STEPS.max(self.table_steps()),
            // A rule is only sought once a table has failed.
            Ground::Rule(..) => return Ok(None),
            Ground::Theorem(_) | Ground::Law(_) => match self.solver.estimate(wanted, &self.budget) {
                Some(estimate) if estimate <= EXTRA_STEPS => 2 * EXTRA_STEPS,
                Some(_) => return Ok(None),
                None => LONG_SHOT_STEPS,
            },
        };
        optional(self.solver.value(sum, wanted, &self.budget.with_steps(steps)))
    }

    /// The Grundy value, if a table or a theorem gives it cheaply.
    fn cheap_grundy(&mut self, sum: &Sum, decision: &Decision) -> Fallible<Option<Int>> {
        if let Some(value) = self.extra(sum, Wanted::GRUNDY, decision)? {
            return Ok(value.grundy.map(Int::from));
        }
        if let Some(by_law) = optional(self.by_law(sum, Wanted::GRUNDY, Basis::Theorem))?.flatten() {
            return Ok(by_law.grundy);
        }
        if self.proofs.is_untried(Goal::Grundy) {
            self.proofs.pursue(Goal::Grundy, &self.budget.with_steps(4 * LONG_SHOT_STEPS));
        }
        let by_theorem = optional(self.by_theorem(sum, Goal::Grundy))?.flatten();
        Ok(by_theorem.and_then(|decision| decision.grundy))
    }
}
