//! Single positions of single members, at which a ranking and good moves are tried out.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use fastrand::Rng;
use whowins_budget::{Budget, Stop};
use whowins_fit::unless_faulty;
use whowins_rules::{Calculator, CmpOp, Cond, Error, Int, Node, Num, ParamValue, Sum};
use whowins_verify::Ranking;
use whowins_verify::laws::{Aim, Entailment, Formula, Induction, Move, Point, entails};
use whowins_words::words;

use super::{Judgement, Step};
use crate::Obstacle;

/// How many are drawn, out of so many tries; and how many around a position that the verifier points at.
const DRAWN: usize = 160;
const TRIES: usize = 4000;
const NEIGHBOURS: usize = 12;
/// The steps for listing the moves of one, or for asking the verifier for a single move instead.
const LISTING_STEPS: u64 = 60_000;
const ASKING_STEPS: u64 = 20_000_000;

/// A rule's index, and the values of its loops.
pub(super) type Round = (usize, Vec<Int>);

/// Values for all params, for the coordinates, and for some slots.
#[derive(Clone, Debug)]
pub(super) struct Situation {
    params: Vec<ParamValue>,
    position: Vec<Int>,
    locals: BTreeMap<usize, Int>,
}

impl Situation {
    pub(super) fn calculator(&self, budget: &Budget) -> Calculator {
        let mut calculator = Calculator::new(&self.params, budget);
        calculator.at(&self.position);
        self.locals.iter().for_each(|(&slot, value)| calculator.bind(slot, value.clone()));
        calculator
    }

    /// Whether `cond` holds, and is no error.
    pub(super) fn holds(&self, cond: &Cond, budget: &Budget) -> Result<bool, Stop> {
        Ok(unless_faulty(self.calculator(budget).cond(cond))? == Some(true))
    }
}

/// A position that calls for a move, and the rounds that serve.
pub(super) struct Need {
    pub(super) situation: Situation,
    pub(super) rounds: Vec<Round>,
}

struct Listed {
    situation: Situation,
    /// Its legal moves, unless they are too many.
    rounds: Option<Vec<Round>>,
}

/// Positions in play, at each of which the statement was seen to have a good move.
pub(super) struct Situations<'a> {
    induction: &'a Induction,
    /// Any round of each rule.
    steps: Vec<Move>,
    is_in_play: Cond,
    listed: Vec<Listed>,
    rng: Rng,
    budget: &'a Budget,
}

impl<'a> Situations<'a> {
    pub(super) fn new(induction: &'a Induction, budget: &'a Budget) -> Situations<'a> {
        let steps = (0..induction.play().rules().len()).map(|rule| induction.any_move(rule)).collect();
        let is_in_play = Cond::all(induction.domain().into_iter().chain([induction.play().goes_on()]));
        Situations { induction, steps, is_in_play, listed: Vec::new(), rng: Rng::with_seed(1), budget }
    }

    /// The situation at a point of the verifier's.
    pub(super) fn at(&self, point: &Point) -> Situation {
        let family = self.induction.play().family();
        let mut params = family.first().params().to_vec();
        point.params.iter().for_each(|(&index, value)| params[index] = ParamValue::Number(value.clone()));
        let position = (0..family.width()).map(|index| point.variables.get(&index).cloned().unwrap_or_default());
        Situation { params, position: position.collect(), locals: point.locals.clone() }
    }

    /// Adds random ones of several sizes, up to a few times the constants in the rules.
    pub(super) fn draw(&mut self) -> Step<()> {
        let family = self.induction.play().family();
        let constants = family.rules().nodes().flat_map(Node::constants).filter_map(Int::to_i64);
        let largest = constants.filter(|&constant| constant <= 1000).fold(40, i64::max);
        for _ in 0..TRIES {
            let mut situation = self.at(&Point::default());
            let size = [4, 10, 25, 3 * largest][self.rng.usize(..4)];
            for &index in family.free() {
                situation.params[index] = ParamValue::Number(self.rng.i64(0..=size.min(12)).into());
            }
            let mut calculator = situation.calculator(self.budget);
            for (coordinate, range) in situation.position.iter_mut().zip(family.ranges()) {
                let mut end = |num| Ok::<_, Stop>(unless_faulty(calculator.num(num))?.and_then(|end| end.to_i64()));
                let low = end(&range.low)?.unwrap_or(0);
                let high = range.high.as_ref().map(end).transpose()?.flatten().unwrap_or(i64::MAX);
                *coordinate = self.rng.i64(low..=high.clamp(low, low.saturating_add(size))).into();
            }
            self.add(situation, false)?;
            if self.listed.len() >= DRAWN {
                break;
            }
        }
        Ok(())
    }

    /// Adds `situation`, and some near it, so that what is fitted to it is no accident.
    pub(super) fn add_around(&mut self, situation: &Situation) -> Step<()> {
        self.add(situation.clone(), true)?;
        for _ in 0..NEIGHBOURS {
            let mut near = situation.clone();
            let params = near.params.iter_mut().enumerate().filter_map(|(index, param)| match param {
                ParamValue::Number(value) if self.induction.play().family().free().contains(&index) => Some(value),
                _ => None,
            });
            for value in params.chain(&mut near.position) {
                *value = &*value + &Int::from(if self.rng.bool() { 0 } else { self.rng.i64(-2..9) });
            }
            self.add(near, false)?;
        }
        Ok(())
    }

    /// Adds a position that is in play. One with too many moves to list is left out unless it `is_pointed_at`.
    fn add(&mut self, mut situation: Situation, is_pointed_at: bool) -> Step<()> {
        if !situation.holds(&self.is_in_play, self.budget)? {
            return Ok(());
        }
        if let Formula::Grundy { value, .. } = &self.induction.reading().formula
            && !is_pointed_at
        {
            let value = unless_faulty(situation.calculator(self.budget).num(value))?.and_then(|value| value.to_u64());
            situation.locals.insert(self.induction.wanted(), self.rng.u64(..value.unwrap_or(0).max(1)).into());
        }
        let rounds = match self.list(&situation, &self.budget.with_steps(LISTING_STEPS)) {
            Err(Error::Stop(Stop::Steps)) => self.budget.check().map(|()| None)?,
            rounds => Some(rounds?),
        };
        if rounds.is_none() && !is_pointed_at {
            return Ok(());
        }
        let listed = Listed { situation, rounds };
        for aim in Aim::ALL {
            let tests = self.for_each_rule(|step| self.induction.achieves(aim, step));
            if self.is_in_need(&listed, aim, &self.induction.calls_for(aim))?
                && self.passing(&listed, &tests, 1)?.is_empty()
            {
                return Err(self.refuted_for_want_of_a_move(&listed)?);
            }
        }
        self.listed.push(listed);
        Ok(())
    }

    fn list(&self, situation: &Situation, budget: &Budget) -> Result<Vec<Round>, Error> {
        let play = self.induction.play();
        let mut calculator = situation.calculator(budget);
        let mut rounds = Vec::new();
        for (index, rule) in play.rules().iter().enumerate() {
            let (slots, is_legal) = (play.slots(index), play.any_move(index).is_legal);
            let _ = calculator.run(&rule.clauses, &mut |calculator| {
                if calculator.cond(&is_legal)? {
                    let values = slots.iter().map(|&slot| calculator.num(&Num::Local(slot)));
                    rounds.push((index, values.collect::<Result<_, _>>()?));
                }
                Ok(ControlFlow::Continue(()))
            })?;
        }
        Ok(rounds)
    }

    fn for_each_rule(&self, test: impl Fn(&Move) -> Cond) -> Vec<Cond> {
        self.steps.iter().map(test).collect()
    }

    /// The slots of the loops of [`Induction::any_move`].
    fn slots(&self, rule: usize) -> std::ops::Range<usize> {
        let first = self.induction.wanted() + 1;
        first..first + self.induction.play().slots(rule).len()
    }

    fn enter(&self, (rule, values): &Round, calculator: &mut Calculator) {
        self.slots(*rule).zip(values).for_each(|(slot, value)| calculator.bind(slot, value.clone()));
    }

    /// Up to `most` legal rounds that pass their rule's test. Where the moves are not listed, it is one for each rule.
    fn passing(&self, listed: &Listed, tests: &[Cond], most: usize) -> Step<Vec<Round>> {
        let mut calculator = listed.situation.calculator(self.budget);
        let mut passing = Vec::new();
        let asked = if listed.rounds.is_none() { self.ask(&listed.situation, tests)? } else { Vec::new() };
        for round in listed.rounds.as_ref().unwrap_or(&asked) {
            self.enter(round, &mut calculator);
            if passing.len() < most && unless_faulty(calculator.cond(&tests[round.0]))? == Some(true) {
                passing.push(round.clone());
            }
        }
        if passing.is_empty() && !asked.is_empty() {
            return Err(Obstacle::Undecided(words!(
                "a position with very many moves has a good one",
                "走法极多的局面中总有一步好棋"
            ))
            .into());
        }
        Ok(passing)
    }

    /// For each rule, a round that may pass its test, unless the verifier shows that none does.
    fn ask(&self, situation: &Situation, tests: &[Cond]) -> Step<Vec<Round>> {
        let known = |leaf: &Num| match leaf {
            Num::Var(index) => Some(situation.position[*index].clone().into()),
            Num::Param(index) if let ParamValue::Number(value) = &situation.params[*index] => {
                Some(value.clone().into())
            }
            Num::Local(slot) if *slot == self.induction.wanted() => situation.locals.get(slot).cloned().map(Num::Const),
            _ => None,
        };
        let mut rounds = Vec::new();
        for (rule, (step, test)) in self.steps.iter().zip(tests).enumerate() {
            let given = [step.is_legal.substitute(&known), test.substitute(&known)];
            let point = match entails(&given, &Cond::Const(false), &self.budget.with_steps(ASKING_STEPS)) {
                Ok(Entailment::Holds) => continue,
                Ok(Entailment::Doubt(point)) => point,
                _ => self.budget.check().map(|()| Point::default())?,
            };
            rounds.push((
                rule,
                self.slots(rule).map(|slot| point.locals.get(&slot).cloned().unwrap_or_default()).collect(),
            ));
        }
        Ok(rounds)
    }

    /// Whether the position calls for a move, and being stuck does not stand in for it.
    fn is_in_need(&self, listed: &Listed, aim: Aim, calls_for: &Cond) -> Step<bool> {
        if !listed.situation.holds(calls_for, self.budget)? {
            return Ok(false);
        }
        let is_excused = listed.situation.holds(&self.induction.is_excused(aim), self.budget)?;
        Ok(!is_excused || !self.passing(listed, &self.for_each_rule(|step| step.is_legal.clone()), 1)?.is_empty())
    }

    /// The positions that call for a move with this aim; `None` where the ranking leaves one without.
    pub(super) fn needs(&self, aim: Aim, ranking: &Ranking) -> Step<Option<Vec<Need>>> {
        let calls_for = self.induction.calls_for(aim);
        let tests = self.for_each_rule(|step| self.induction.serves(aim, step, ranking));
        let mut needs = Vec::new();
        for listed in &self.listed {
            if self.is_in_need(listed, aim, &calls_for)? {
                let rounds = self.passing(listed, &tests, usize::MAX)?;
                if rounds.is_empty() {
                    return Ok(None);
                }
                needs.push(Need { situation: listed.situation.clone(), rounds });
            }
        }
        Ok(Some(needs))
    }

    /// Whether the ranking does its job at all of them.
    pub(super) fn suit(&self, ranking: &Ranking) -> Step<bool> {
        let faults = self.for_each_rule(|step| self.induction.descends(step, ranking).negated());
        for listed in self.listed.iter().rev().filter(|listed| listed.rounds.is_some()) {
            if !self.passing(listed, &faults, 1)?.is_empty() {
                return Ok(false);
            }
        }
        Ok(self.needs(Aim::Win, ranking)?.is_some())
    }

    pub(super) fn refuted_at(&self, situation: &Situation, next: Option<Sum>) -> Judgement {
        let free = self.induction.play().family().free().iter();
        let params = free.filter_map(|&index| situation.params[index].datum().as_number().cloned()).collect();
        let next = next.iter().flat_map(Sum::parts).map(|(part, _)| part.numbers().to_vec()).collect();
        Judgement::Refuted { params, position: situation.position.clone(), next }
    }

    /// Whether the statement tells the Grundy value of `left`, where that matters.
    fn is_told(&self, situation: &Situation, left: &Sum) -> Result<bool, Error> {
        let valuation = self.induction.reading().value(left, &mut situation.calculator(self.budget))?;
        Ok(!self.induction.is_about_values() || valuation.is_some_and(|valuation| valuation.grundy.is_some()))
    }

    /// The verdict on a move that the formula does not allow. One that leaves an untold value refutes nothing.
    pub(super) fn refuted_by_move(&self, situation: &Situation, rule: usize) -> Step<Option<Judgement>> {
        let left = self.steps[rule].left(&mut situation.calculator(self.budget))?;
        Ok(self.is_told(situation, &left)?.then(|| self.refuted_at(situation, Some(left))))
    }

    /// Likewise on a position without a good move.
    fn refuted_for_want_of_a_move(&self, listed: &Listed) -> Step<Judgement> {
        let Formula::Grundy { vague, .. } = &self.induction.reading().formula else {
            return Ok(self.refuted_at(&listed.situation, None));
        };
        let is_untold = |step: &Move| {
            let parts = step.parts.iter().map(|part| {
                let there =
                    |leaf: &Num| if let Num::Var(index) = leaf { part.target.get(*index).cloned() } else { None };
                Cond::all([part.copies.clone().compare(CmpOp::Gt, 0), vague.substitute(&there)])
            });
            Cond::any(parts)
        };
        Ok(match self.passing(listed, &self.for_each_rule(is_untold), 1)?[..] {
            [] => self.refuted_at(&listed.situation, None),
            _ => {
                Obstacle::Undecided(words!("some move is as good as the formula says", "总有走法能达到公式所说的结果"))
                    .into()
            }
        })
    }
}
