//! The search for moves that meet a goal, among more than can be listed.
//!
//! It runs the clauses of each move itself, and every loop tries only so many values, the promising ones first. That
//! width grows from round to round. A round that left nothing out has found all the moves.

use std::collections::BTreeSet;
use std::ops::ControlFlow::{self, Break, Continue};
use std::rc::Rc;

use fastrand::Rng;
use rustc_hash::FxHashSet;
use whowins_budget::{Budget, Reservation};
use whowins_rules::{Bonus, Clause, Datum, Error, Evaluator, Int, IntSet, MoveRule, Position, Sum};

use super::domain::Domain;
use super::hints::Hints;
use super::{Goal, Referee, after_move};
use crate::inputs_of;
use crate::rule::{unless_faulty, within_steps};

const FIRST_WIDTH: u64 = 4;
const WIDENING: u64 = 4;
/// How many values a loop tries for each one that may lead to a move.
const PATIENCE: u64 = 4;

type Flow = Result<ControlFlow<()>, Error>;

/// What a search found.
#[derive(Default)]
pub(crate) struct Found {
    /// The part that each is made in, what it leaves of that, and its bonus.
    pub moves: BTreeSet<(usize, Sum, Bonus)>,
    /// Whether no other move meets the goal.
    pub is_complete: bool,
    /// Whether the rule told the worth of some move.
    pub has_judged: bool,
}

/// What a search is for.
pub(crate) struct Quest<'a> {
    pub referee: Referee<'a>,
    pub sum: &'a Sum,
    pub goal: Goal,
    /// It stops once it has so many moves.
    pub limit: usize,
    /// It stops after so many steps.
    pub effort: u64,
}

struct Seeker<'a> {
    quest: &'a Quest<'a>,
    budget: &'a Budget,
    found: &'a mut Found,
    evaluator: Evaluator,
    hints: Rc<Hints>,
    rng: Rng,
    room: Reservation,
    width: u64,
    /// The part and the line of the present move, and the values of its loops so far.
    part: usize,
    line: usize,
    chosen: Vec<Datum>,
    /// The moves that have been made, in that form.
    made: FxHashSet<(usize, usize, Vec<Datum>)>,
    /// How many times a move has been reached, in all rounds.
    reached: u64,
    /// Whether this round has left out a move.
    has_skipped: bool,
    /// Whether there is a move whose worth cannot be told.
    has_doubt: bool,
}

impl Quest<'_> {
    pub fn seek(&self, budget: &Budget) -> Result<Found, Error> {
        let mut found = Found::default();
        within_steps(self.effort, budget, |budget| Seeker::new(self, &mut found, budget)?.run())?;
        Ok(found)
    }
}

impl<'a> Seeker<'a> {
    fn new(quest: &'a Quest<'a>, found: &'a mut Found, budget: &'a Budget) -> Result<Seeker<'a>, Error> {
        let instance = quest.referee.instance;
        let room = budget.reserve(8 * quest.sum.bytes())?;
        let inputs = inputs_of(instance, quest.sum, budget)?.unwrap_or_default();
        Ok(Seeker {
            quest,
            budget,
            found,
            evaluator: Evaluator::new(instance, budget),
            hints: Rc::new(Hints::new(quest.referee, &inputs, budget)?),
            rng: Rng::with_seed(quest.sum.bytes()),
            room,
            width: FIRST_WIDTH,
            part: 0,
            line: 0,
            chosen: Vec::new(),
            made: FxHashSet::default(),
            reached: 0,
            has_skipped: false,
            has_doubt: false,
        })
    }

    fn run(&mut self) -> Result<(), Error> {
        let parts: Vec<Position<'_>> = self.quest.sum.parts().map(|(part, _)| part).collect();
        let indices = Domain::Numbers(IntSet::from_runs(vec![(Int::ZERO, &Int::from(parts.len()) - 1)]));
        loop {
            self.has_skipped = false;
            let flow = self.try_some(&indices, &mut |seeker, index| {
                seeker.part = index.as_number().and_then(Int::to_usize).unwrap_or_default();
                seeker.move_in(parts[seeker.part])
            })?;
            if flow.is_break() || !self.has_skipped {
                self.found.is_complete = flow.is_continue() && !self.has_doubt;
                return Ok(());
            }
            self.width = self.width.saturating_mul(WIDENING);
        }
    }

    /// The rules are at fault only where play gets there, which a solver would say. Here the move is just in doubt.
    fn unless_faulty<T>(&mut self, result: Result<T, Error>) -> Result<Option<T>, Error> {
        let value = unless_faulty(result)?;
        self.has_doubt |= value.is_none();
        Ok(value)
    }

    fn move_in(&mut self, position: Position<'_>) -> Flow {
        let end = self.evaluator.end(position);
        if self.unless_faulty(end)? != Some(None) {
            return Ok(Continue(()));
        }
        self.evaluator.stand_at(position)?;
        for (line, rule) in self.quest.referee.instance.rules().moves.iter().enumerate() {
            self.line = line;
            if self.walk(rule, &rule.clauses)?.is_break() {
                return Ok(Break(()));
            }
        }
        Ok(Continue(()))
    }

    fn walk(&mut self, rule: &MoveRule, clauses: &[Clause]) -> Flow {
        let Some((clause, inner)) = clauses.split_first() else { return self.make(rule) };
        if let Clause::If(test) = clause {
            let holds = self.evaluator.calculator().cond(test);
            return if self.unless_faulty(holds)? == Some(true) { self.walk(rule, inner) } else { Ok(Continue(())) };
        }
        let domain = Domain::of(clause, PATIENCE.saturating_mul(self.width), self.evaluator.calculator());
        let Some(domain) = self.unless_faulty(domain)? else { return Ok(Continue(())) };
        self.try_some(&domain, &mut |seeker, value| {
            let calculator = seeker.evaluator.calculator();
            let bound = match clause {
                Clause::Each(pattern, _) => calculator.bind_pattern(pattern, value),
                _ => Ok(clause.slots().into_iter().for_each(|slot| calculator.bind(slot, value.clone()))),
            };
            if seeker.unless_faulty(bound)?.is_some() { seeker.walk(rule, inner) } else { Ok(Continue(())) }
        })
    }

    /// Runs `body` for the values of a loop, until as many as the width have led to a move.
    fn try_some(&mut self, domain: &Domain, body: &mut dyn FnMut(&mut Self, Datum) -> Flow) -> Flow {
        let hints = Rc::clone(&self.hints);
        let count = domain.count();
        // One loop through all the places is cheap, but not two within each other.
        let is_outermost = self.chosen.len() <= usize::from(self.quest.sum.parts().len() == 1);
        let spare = if is_outermost { 2 * hints.places.len() as u64 + 2 } else { 0 };
        let patience = self.width.saturating_mul(PATIENCE).saturating_add(spare);
        let mut rng = self.rng.fork();
        let mut hinted = Vec::new();
        let others: Box<dyn Iterator<Item = Datum>> = match domain {
            Domain::Numbers(set) if count <= self.width => Box::new(set.iter().map(Datum::Number)),
            Domain::Listed(values) if count <= patience => Box::new(values.iter().cloned()),
            Domain::Numbers(set) => {
                self.budget.spend(150)?;
                hinted = hints.values(set, &self.chosen[self.chosen.len().min(usize::from(is_outermost))..]);
                if count <= patience {
                    Box::new(by_class(set, &hints).map(Datum::Number))
                } else {
                    Box::new((0..).map(|number| domain.guess(number, &hints, &mut rng)))
                }
            }
            _ => Box::new((0..).map(|number| domain.guess(number, &hints, &mut rng))),
        };
        let (mut tried, mut fruitful) = (0, 0);
        let hints_given = hinted.len() as u64;
        for value in hinted.into_iter().map(Datum::Number).chain(others) {
            if count > self.width && (fruitful >= self.width || tried >= patience.saturating_add(hints_given)) {
                self.has_skipped = true;
                break;
            }
            self.budget.spend(domain.guess_steps())?;
            let before = self.reached;
            self.chosen.push(value.clone());
            let flow = body(self, value)?;
            self.chosen.pop();
            if flow.is_break() {
                return Ok(flow);
            }
            tried += 1;
            fruitful += u64::from(self.reached > before);
        }
        Ok(Continue(()))
    }

    /// Makes the move that is chosen, and keeps it if it is legal and meets the goal.
    fn make(&mut self, rule: &MoveRule) -> Flow {
        self.reached += 1;
        if !self.made.insert((self.part, self.line, self.chosen.clone())) {
            return Ok(Continue(()));
        }
        self.room.grow(self.chosen.iter().map(|value| 96 + 48 * crate::samples::length(value) as u64).sum())?;
        let option = self.evaluator.chosen_option(rule);
        let Some((left, bonus)) = self.unless_faulty(option)?.flatten() else { return Ok(Continue(())) };
        let chosen = (self.part, left, bonus);
        if self.found.moves.contains(&chosen) {
            return Ok(Continue(()));
        }
        let after = after_move(self.quest.sum, self.part, &chosen.1);
        let worth = self.quest.referee.worth(&after, &chosen.2, self.budget)?;
        self.has_doubt |= worth.is_none();
        self.found.has_judged |= worth.is_some();
        if worth.is_some_and(|worth| self.quest.goal.is_met(&worth)) {
            self.room.grow(chosen.1.bytes())?;
            self.found.moves.insert(chosen);
        }
        Ok(if self.found.moves.len() >= self.quest.limit { Break(()) } else { Continue(()) })
    }
}

/// All the members of `set`. If many of them are places, those come first, in the order of the hints.
fn by_class<'a>(set: &'a IntSet, hints: &'a Hints) -> impl Iterator<Item = Int> + 'a {
    let is_dense = set.count() >= (hints.places.len() / 8).into();
    let places = if is_dense { &hints.places[..] } else { &[] };
    let others = set.iter().filter(|member| member.to_usize().is_none_or(|place| place >= places.len()));
    places.iter().map(|&place| Int::from(place)).filter(|place| set.contains(place)).chain(others)
}
