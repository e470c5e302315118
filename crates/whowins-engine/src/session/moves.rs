//! The moves that keep a win, a draw or the score.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use whowins_budget::{Budget, Stop};
use whowins_prove::fit::{self, Rule};
use whowins_prove::laws::solve_for_moves;
use whowins_rules::{Bonus, Error, Instance, Int, Outcome, Position, Sum};
use whowins_table::{Solver, Value, Wanted};

use super::racing::is_vast;
use super::scheduler::goal_for;
use super::{Decision, Ground, Session, optional};
use crate::{Authority, Fallible};

/// What `sum` becomes when one copy of its part `index` is replaced by `left`.
pub fn after(sum: &Sum, index: usize, left: &Sum) -> Sum {
    let mut next = Sum::default();
    for (at, (position, copies)) in sum.parts().enumerate() {
        next.push(position, copies - i64::from(at == index));
        if at == index {
            next.extend(left);
        }
    }
    next
}

/// A move in a sum.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Move {
    /// The index of the part in which it is made.
    pub part: usize,
    /// What replaces one copy of that part.
    pub left: Sum,
    /// What the mover scores, and whether the turn stays.
    pub bonus: Bonus,
}

impl Move {
    /// A move that gains nothing and ends the turn.
    pub fn plain(part: usize, left: Sum) -> Move {
        Move { part, left, bonus: Bonus::default() }
    }

    /// What it makes of `sum`.
    pub fn after(&self, sum: &Sum) -> Sum {
        after(sum, self.part, &self.left)
    }

    /// The position in `sum` that it moves from.
    pub fn origin<'a>(&self, sum: &'a Sum) -> Position<'a> {
        sum.parts().nth(self.part).map_or(Position::new(&[]), |(position, _)| position)
    }
}

/// What a move is worth to the mover, given the value of its target.
pub struct Worth {
    /// Under best play from there.
    pub outcome: Outcome,
    /// In a scoring game, the lead from the move on.
    pub score: Option<Int>,
}

impl Worth {
    /// That of a move with this bonus.
    pub fn of(bonus: &Bonus, target: Value) -> Worth {
        let lead = |there: Int| if bonus.again { &bonus.gain + &there } else { &bonus.gain - &there };
        match target.score.map(Int::from).map(lead) {
            Some(score) => Worth { outcome: Outcome::of_lead(score.cmp(&Int::ZERO)), score: Some(score) },
            None => {
                Worth { outcome: if bonus.again { target.outcome } else { target.outcome.opposite() }, score: None }
            }
        }
    }

    /// Whether the mover loses nothing by it, where the position has that outcome and that score.
    pub fn keeps(&self, outcome: Outcome, score: Option<i128>) -> bool {
        self.outcome == outcome && self.score == score.map(Int::from)
    }
}

/// The first moves in the order of plies where known, then part, then target.
type Best = BTreeSet<(Option<u64>, Move)>;

/// More moves than any list of them may hold.
const TOO_MANY_MOVES: usize = 1 << 26;
/// What a table may spend on listing moves before the prover gets a turn.
const LISTING_LEAD: u64 = 10_000_000;
/// What a law may spend on trying the moves one by one: before they are solved for, and where they cannot be.
const TRYING_STEPS: (u64, u64) = (100_000, 10_000_000);
/// What it may spend on solving for them, and how many it finds so.
const SOLVING_STEPS: u64 = 20_000_000;
const MOST_SOLVED: usize = 64;

/// Values the targets of moves: by a law where it can, and else by the table.
struct Valuer<'a> {
    solver: &'a mut Solver,
    authority: Option<&'a Authority>,
    instance: &'a Instance,
    budget: &'a Budget,
}

impl Valuer<'_> {
    /// The Grundy value. A law that does not know it may still know the outcome, so the table is not asked.
    fn nimber(&mut self, sum: &Sum) -> Fallible<Option<Int>> {
        match self.authority {
            Some(law) => Ok(law.value(self.instance.params(), sum, self.budget)?.and_then(|value| value.grundy)),
            None => Ok(self.solver.value(sum, Wanted::GRUNDY, self.budget)?.grundy.map(Int::from)),
        }
    }

    fn value(&mut self, sum: &Sum, wanted: Wanted) -> Fallible<Value> {
        match self.authority.map(|law| law.value(self.instance.params(), sum, self.budget)).transpose()?.flatten() {
            Some(known) => Ok(Value { outcome: known.outcome, plies: None, grundy: None, score: None }),
            None => self.solver.value(sum, wanted, self.budget),
        }
    }
}

fn without_bonus(moves: Vec<(usize, Sum)>) -> Vec<Move> {
    moves.into_iter().map(|(part, left)| Move::plain(part, left)).collect()
}

impl Decision {
    /// In a scoring game even the loser has something to keep.
    fn has_good_moves(&self) -> bool {
        self.outcome != Outcome::Lose || self.score.is_some()
    }
}

impl Session {
    /// Some move that keeps a win, a draw or the score.
    pub fn good_move(&mut self, sum: &Sum) -> Fallible<Option<(usize, Sum)>> {
        let decision = self.decide(sum, Wanted::SCORE)?;
        let (mut moves, _) = self.good_moves(sum, &decision, false, 1)?;
        Ok(moves.pop().map(|good| (good.part, good.left)))
    }

    /// Every such move, by part and then by target.
    pub fn all_good_moves(&mut self, sum: &Sum) -> Fallible<Vec<Move>> {
        let mut has_asked_law = false;
        let moves = loop {
            let decision = self.decide(sum, Wanted::SCORE)?;
            match &decision.ground {
                _ if !decision.has_good_moves() => break Vec::new(),
                Ground::Theorem(theorem)
                    if let Some(moves) = theorem.good_moves(sum, TOO_MANY_MOVES, &self.budget)? =>
                {
                    break without_bonus(moves);
                }
                Ground::Rule(ready) => match self.moves_by_rule(&ready.rule, sum, TOO_MANY_MOVES)? {
                    (moves, true) => break moves,
                    _ => break self.list_moves(sum, &decision, &self.last_hope(sum))?,
                },
                Ground::Law(law)
                    if !std::mem::replace(&mut has_asked_law, true)
                        && let (moves, true) = self.moves_by_law(law, sum, &decision, TOO_MANY_MOVES)? =>
                {
                    break moves;
                }
                _ if let Some(moves) = self.list_moves_beside_proof(sum, &decision)? => break moves,
                _ => {}
            }
        };
        if moves.len() < TOO_MANY_MOVES { Ok(moves) } else { Err(Stop::Memory.into()) }
    }

    fn list_moves(&mut self, sum: &Sum, decision: &Decision, budget: &Budget) -> Fallible<Vec<Move>> {
        let mut best = Best::new();
        let tried = self.try_every_move(sum, decision, false, TOO_MANY_MOVES, &mut best, budget);
        tried.map(|()| best.into_iter().map(|(_, good)| good).collect())
    }

    /// A table that is cheap to fill may be dear to list moves by, so the prover keeps pace with the listing. `None`
    /// where it was the prover's turn.
    fn list_moves_beside_proof(&mut self, sum: &Sum, decision: &Decision) -> Fallible<Option<Vec<Move>>> {
        let goal = goal_for(sum, Wanted::SCORE);
        if !self.proofs.is_hopeful(goal) {
            return self.listing(sum, |session, turn| session.list_moves(sum, decision, turn)).map(Some);
        }
        let due = self.matched_steps.saturating_mul(2).max(LISTING_LEAD);
        let turn = self.budget.with_steps(due.saturating_sub(self.listing_steps));
        let listed = self.list_moves(sum, decision, &turn);
        self.listing_steps += turn.steps_spent();
        if !matches!(listed, Err(Error::Stop(Stop::Steps))) {
            return listed.map(Some);
        }
        self.budget.check()?;
        self.matched_steps = due;
        self.proofs.pursue(goal, &self.budget.with_steps(due / 4));
        Ok(None)
    }

    /// Up to `limit` good moves, and whether there are no others: by trying each, by solving for them, or the law's own.
    fn moves_by_law(
        &mut self,
        law: &Authority,
        sum: &Sum,
        decision: &Decision,
        limit: usize,
    ) -> Fallible<(Vec<Move>, bool)> {
        let mut best = Best::new();
        // A misère law finds its own moves, and a vast part mostly has too many to try.
        let is_futile = self.is_misere_sum(sum) && is_vast(self.instance.game(), sum);
        let brief = self.budget.with_steps(if law.statement().is_some() || is_futile {
            TRYING_STEPS.0
        } else {
            TRYING_STEPS.1
        });
        let mut is_complete = optional(self.try_every_move(sum, decision, false, limit, &mut best, &brief))?.is_some();
        let mut found = Vec::new();
        if !is_complete && let Some(statement) = law.statement() {
            let (params, brief) = (self.instance.params(), self.budget.with_steps(SOLVING_STEPS));
            let solved = solve_for_moves(law.family(), statement, params, sum, limit.min(MOST_SOLVED), &brief);
            (found, is_complete) = optional(solved)?.unwrap_or_default();
        }
        if !is_complete && let Authority::Law(law) = law {
            found.extend(optional(law.good_moves(&self.instance, sum, &self.budget))?.unwrap_or_default());
        }
        if !is_complete && law.statement().is_some() {
            let longer = self.budget.with_steps(TRYING_STEPS.1);
            is_complete = optional(self.try_every_move(sum, decision, false, limit, &mut best, &longer))?.is_some();
        }
        best.extend(without_bonus(found).into_iter().map(|good| (None, good)));
        Ok((best.into_iter().map(|(_, good)| good).collect(), is_complete))
    }

    /// Up to `limit` good moves, and whether there are no others.
    fn moves_by_rule(&self, rule: &Rule, sum: &Sum, limit: usize) -> Fallible<(Vec<Move>, bool)> {
        let found = fit::good_moves(rule, &self.instance, sum, limit, &self.budget)?;
        Ok((found.moves.into_iter().map(|(part, left, bonus)| Move { part, left, bonus }).collect(), found.is_complete))
    }

    /// The first `limit` moves that keep the value, in the order of their `plies` if a table has those; and whether there
    /// are, or may be, more.
    pub(super) fn good_moves(
        &mut self,
        sum: &Sum,
        decision: &Decision,
        plies: bool,
        limit: usize,
    ) -> Fallible<(Vec<Move>, bool)> {
        let (mut moves, complete) = match &decision.ground {
            _ if !decision.has_good_moves() => (Vec::new(), true),
            Ground::Rule(ready) => optional(self.moves_by_rule(&ready.rule, sum, limit))?.unwrap_or_default(),
            Ground::Theorem(theorem) if !plies => {
                let found = optional(theorem.good_moves(sum, limit + 1, &self.budget))?.flatten();
                found.map_or((Vec::new(), false), |moves| (without_bonus(moves), true))
            }
            Ground::Law(authority) if !plies => self.moves_by_law(authority, sum, decision, limit + 1)?,
            _ => {
                let mut best = Best::new();
                let tried = self.listing(sum, |session, turn| {
                    session.try_every_move(sum, decision, plies, limit + 1, &mut best, turn)
                });
                let complete = optional(tried)?.is_some();
                (best.into_iter().map(|(_, good)| good).collect(), complete)
            }
        };
        let more = !complete || moves.len() > limit;
        moves.truncate(limit);
        Ok((moves, more))
    }

    /// Starts `best` afresh, and spends nothing but `budget`.
    fn try_every_move(
        &mut self,
        sum: &Sum,
        decision: &Decision,
        plies: bool,
        most: usize,
        best: &mut Best,
        budget: &Budget,
    ) -> Fallible<()> {
        best.clear();
        self.evaluator.set_budget(budget);
        let tried = self.add_good_moves(sum, decision, plies, most, best, budget);
        self.evaluator.set_budget(&self.budget);
        tried
    }

    fn add_good_moves(
        &mut self,
        sum: &Sum,
        decision: &Decision,
        plies: bool,
        most: usize,
        best: &mut Best,
        budget: &Budget,
    ) -> Fallible<()> {
        let Session { evaluator, solver, instance, .. } = self;
        let wanted = Wanted { plies, ..Wanted::SCORE };
        let authority = if let Ground::Law(law) = &decision.ground { Some(law).filter(|_| !plies) } else { None };
        let mut valuer = Valuer { solver, authority, instance, budget };
        let mut room = budget.reservation();
        // With Grundy values, a move can be judged without the other parts.
        let by_parts = !plies && sum.single().is_none() && instance.has_grundy_values();
        let total = if by_parts { valuer.nimber(sum)? } else { None };
        for (part, (position, _)) in sum.parts().enumerate() {
            if (!plies && best.len() == most) || evaluator.ending(position)?.is_some() {
                break;
            }
            let aim = match &total {
                Some(total) => valuer.nimber(&Sum::of(position))?.map(|own| total ^ &own),
                None => None,
            };
            let asked = if aim.is_some() { Wanted::GRUNDY } else { wanted };
            let keeps = |value: Value| match aim {
                Some(_) => value.grundy.map(Int::from) == aim,
                None => value.outcome.opposite() == decision.outcome,
            };
            if (aim.is_some() || sum.single().is_some())
                && let Some(options) = valuer.solver.options_by_runs(position, asked, &keeps, most, budget)?
            {
                best.extend(options.into_iter().map(|(value, left)| (value.plies, Move::plain(part, left))));
                while best.len() > most {
                    best.pop_last();
                }
                continue;
            }
            evaluator.each_option(position, |left, bonus| {
                let reached = if aim.is_some() { valuer.nimber(left)? } else { None };
                let rank = if reached.is_some() {
                    (reached == aim).then_some(None)
                } else {
                    let value = valuer.value(&after(sum, part, left), wanted)?;
                    Worth::of(&bonus, value)
                        .keeps(decision.outcome, decision.score)
                        .then_some(value.plies.filter(|_| plies))
                };
                best.extend(rank.map(|rank| (rank, Move { part, left: left.clone(), bonus })));
                if best.len() > most {
                    best.pop_last();
                } else {
                    room.resize(room.bytes().max(best.len() as u64 * 2 * left.bytes()))?;
                }
                Ok(ControlFlow::Continue(()))
            })?;
        }
        Ok(())
    }
}
