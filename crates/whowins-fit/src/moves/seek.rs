//! The search for moves that meet a goal, among more than can be listed.
//!
//! It runs the clauses of each move itself, and every loop tries only so many values, the promising ones first. That
//! width grows from round to round. A round that left nothing out has found all the moves.

use std::collections::BTreeSet;
use std::ops::ControlFlow::{self, Break, Continue};
use std::rc::Rc;

use fastrand::Rng;
use rustc_hash::FxHashSet;
use whowins_budget::{Budget, Reservation, Stop};
use whowins_rules::{Bonus, Clause, Datum, Error, Evaluator, Int, IntSet, MoveRule, Pattern, Position, Sum};

use super::domain::Domain;
use super::hints::Hints;
use super::sieve::{Sieve, halvable_loop};
use super::{Goal, Referee, after_move};
use crate::inputs_of;
use crate::rule::{unless_faulty, within_steps};

const FIRST_WIDTH: u64 = 4;
const WIDENING: u64 = 4;
/// How many values a loop tries for each one that may lead to a move.
const PATIENCE: u64 = 4;
/// How many estimates may narrow a range, for each unit of the width. A 60-bit range needs about 120.
const HALVINGS: u64 = 40;
/// A search is given up after so many moves whose worth cannot be told, if no other has been met.
const MOST_DOUBTS: u64 = 16;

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
    sieve: Option<Sieve<'a>>,
    /// The slots of the loops that it may narrow.
    halvable: Vec<usize>,
    rng: Rng,
    room: Reservation,
    width: u64,
    /// The part and the line of the present move, and the values of its loops so far, of which the part's is the first.
    part: usize,
    line: usize,
    chosen: Vec<Datum>,
    /// The moves that have been made, in that form.
    made: FxHashSet<(usize, usize, Vec<Datum>)>,
    /// How many times a move has been reached, in all rounds.
    reached: u64,
    /// Whether this round has left out a move.
    has_skipped: bool,
    /// How often the worth of a move could not be told.
    doubts: u64,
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
            // It may have only some of the steps, as there are formulas that it is slow on.
            sieve: Sieve::new(quest, &inputs, &budget.with_steps(quest.effort / 3 * 2))?,
            halvable: instance.rules().moves.iter().filter_map(halvable_loop).collect(),
            rng: Rng::with_seed(quest.sum.bytes()),
            room,
            width: FIRST_WIDTH,
            part: 0,
            line: 0,
            chosen: Vec::new(),
            made: FxHashSet::default(),
            reached: 0,
            has_skipped: false,
            doubts: 0,
        })
    }

    fn run(&mut self) -> Result<(), Error> {
        let parts: Vec<Position<'_>> = self.quest.sum.parts().map(|(part, _)| part).collect();
        let indices = Domain::Numbers(IntSet::from_runs(vec![(Int::ZERO, &Int::from(parts.len()) - 1)]));
        loop {
            self.has_skipped = false;
            let flow = self.try_some(&indices, Vec::new(), &mut |seeker, index| {
                seeker.part = index.as_number().and_then(Int::to_usize).unwrap_or_default();
                seeker.move_in(parts[seeker.part])
            })?;
            if flow.is_break() || !self.has_skipped {
                self.found.is_complete = flow.is_continue() && self.doubts == 0;
                return Ok(());
            }
            self.width = self.width.saturating_mul(WIDENING);
        }
    }

    /// The rules are at fault only where play gets there, which a solver would say. Here the move is just in doubt.
    fn unless_faulty<T>(&mut self, result: Result<T, Error>) -> Result<Option<T>, Error> {
        let value = unless_faulty(result)?;
        self.doubts += u64::from(value.is_none());
        Ok(value)
    }

    /// What the sieve says, given the values of the move's loops, while it has steps left.
    fn sift<T>(&mut self, ask: impl FnOnce(&mut Sieve<'a>, &[Datum]) -> Result<T, Stop>) -> Result<Option<T>, Error> {
        let Some(sieve) = &mut self.sieve else { return Ok(None) };
        let answer = ask(sieve, &self.chosen[1..]).ok();
        self.found.has_judged |= sieve.has_judged;
        if answer.is_none() {
            self.sieve = None;
            self.budget.check()?;
        }
        Ok(answer)
    }

    fn move_in(&mut self, position: Position<'_>) -> Flow {
        let end = self.evaluator.end(position);
        if self.unless_faulty(end)? != Some(None) {
            return Ok(Continue(()));
        }
        self.evaluator.stand_at(position)?;
        if let Some(sieve) = &mut self.sieve {
            sieve.stand_at(self.part, position);
        }
        for (line, rule) in self.quest.referee.instance.rules().moves.iter().enumerate() {
            self.line = line;
            if self.walk(rule, &rule.clauses)?.is_break() {
                return Ok(Break(()));
            }
        }
        Ok(Continue(()))
    }

    fn walk(&mut self, rule: &'a MoveRule, clauses: &'a [Clause]) -> Flow {
        let Some((clause, inner)) = clauses.split_first() else { return self.make(rule) };
        if let Clause::If(test) = clause {
            let holds = self.evaluator.calculator().cond(test);
            return if self.unless_faulty(holds)? == Some(true) { self.walk(rule, inner) } else { Ok(Continue(())) };
        }
        let domain = Domain::of(clause, PATIENCE.saturating_mul(self.width), self.evaluator.calculator());
        let Some(mut domain) = self.unless_faulty(domain)? else { return Ok(Continue(())) };
        let mut likely = Vec::new();
        if domain.count() > FIRST_WIDTH && clause.slots().iter().any(|slot| self.halvable.contains(slot)) {
            let effort = self.width.saturating_mul(HALVINGS);
            let narrowed = self.sift(|sieve, chosen| sieve.narrowed(rule, chosen, clauses, &domain, effort))?;
            if let Some(narrowed) = narrowed.flatten() {
                (likely, domain) = (narrowed.likely, narrowed.all.unwrap_or(domain));
            }
        }
        self.try_some(&domain, likely, &mut |seeker, value| {
            let calculator = seeker.evaluator.calculator();
            let bound = match clause {
                Clause::Each(pattern, _) => calculator.bind_pattern(pattern, value),
                Clause::For(slot, _) => calculator.bind_pattern(&Pattern::Slot(*slot), value),
                Clause::If(_) => Ok(()),
            };
            if seeker.unless_faulty(bound)?.is_some() { seeker.walk(rule, inner) } else { Ok(Continue(())) }
        })
    }

    /// Runs `body` for the values of a loop, `likely` first, until as many as the width have led to a move.
    fn try_some(
        &mut self,
        domain: &Domain,
        mut likely: Vec<Datum>,
        body: &mut dyn FnMut(&mut Self, Datum) -> Flow,
    ) -> Flow {
        let hints = Rc::clone(&self.hints);
        let count = domain.count();
        // One loop through all the places is cheap, but not two within each other.
        let is_outermost = self.chosen.len() <= usize::from(self.quest.sum.parts().len() == 1);
        let spare = if is_outermost { 2 * hints.places.len() as u64 + 2 } else { 0 };
        let patience = self.width.saturating_mul(PATIENCE).saturating_add(spare);
        let mut rng = self.rng.fork();
        let others: Box<dyn Iterator<Item = Datum>> = match domain {
            Domain::Numbers(set) if count <= self.width => Box::new(set.iter().map(Datum::Number)),
            Domain::Listed(values) if count <= patience => Box::new(values.iter().cloned()),
            Domain::Numbers(set) => {
                self.budget.spend(150)?;
                likely
                    .extend(hints.values(set, self.chosen.get(1..).unwrap_or_default()).into_iter().map(Datum::Number));
                if count <= patience {
                    Box::new(by_class(set, &hints).map(Datum::Number))
                } else {
                    Box::new((0..).map(|number| domain.guess(number, &hints, &mut rng)))
                }
            }
            _ => Box::new((0..).map(|number| domain.guess(number, &hints, &mut rng))),
        };
        let is_whole = count <= self.width && matches!(domain, Domain::Numbers(_) | Domain::Listed(_));
        let (mut tried, mut fruitful) = (0, 0);
        let hints_given = likely.len() as u64;
        for value in likely.into_iter().chain(others) {
            if !is_whole && (fruitful >= self.width || tried >= patience.saturating_add(hints_given)) {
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
    fn make(&mut self, rule: &'a MoveRule) -> Flow {
        if self.sift(|sieve, chosen| sieve.rules_out(rule, chosen))? == Some(true) {
            return Ok(Continue(()));
        }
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
        self.doubts += u64::from(worth.is_none());
        self.found.has_judged |= worth.is_some();
        if worth.is_some_and(|worth| self.quest.goal.is_met(&worth)) {
            self.room.grow(chosen.1.bytes())?;
            self.found.moves.insert(chosen);
        }
        let is_hopeless = self.doubts >= MOST_DOUBTS && !self.found.has_judged;
        Ok(if is_hopeless || self.found.moves.len() >= self.quest.limit { Break(()) } else { Continue(()) })
    }
}

/// All the members of `set`. If many of them are places, those come first, in the order of the hints.
fn by_class<'a>(set: &'a IntSet, hints: &'a Hints) -> impl Iterator<Item = Int> + 'a {
    let is_dense = set.count() >= (hints.places.len() / 8).into();
    let places = if is_dense { &hints.places[..] } else { &[] };
    let others = set.iter().filter(|member| member.to_usize().is_none_or(|place| place >= places.len()));
    places.iter().map(|&place| Int::from(place)).filter(|place| set.contains(place)).chain(others)
}
