//! Endings and moves.

use std::ops::ControlFlow;

use whowins_budget::{Budget, Stop};
use whowins_words::words;

use super::Calculator;
use super::arithmetic::too_large;
use super::foresight::Targets;
use super::parts::Builder;
use crate::limits::MAX_BITS;
use crate::sort::sort;
use crate::{Clause, Datum, Diagnostic, Ending, Error, Instance, Int, MoveRule, Outcome, Position, Rules, Span, Sum};

/// How play ends, for the player to move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct End {
    /// In a scoring game, that of the payoff alone.
    pub outcome: Outcome,
    /// What that player scores; 0 in a game without scores.
    pub payoff: Int,
}

/// What a move does beside leading somewhere.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bonus {
    /// What the mover scores.
    pub gain: Int,
    /// Whether the same player moves again.
    pub again: bool,
}

/// Plays by the rules of one instance. Errors name the line and the position.
pub struct Evaluator {
    pub(super) instance: Instance,
    pub(super) calculator: Calculator,
    pub(super) builder: Builder,
    left: Sum,
}

/// Sets the calculator's variables to those of `position`.
#[inline]
fn enter(calculator: &mut Calculator, instance: &Instance, position: Position<'_>) -> Result<(), Stop> {
    if instance.plays_on_numbers() {
        calculator.at(position.numbers());
        return Ok(());
    }
    let game = instance.game();
    calculator.at_values(game.values(position).into_iter().chain(game.turn(position).map(Into::into)));
    calculator.meter.tick(position.numbers().len() as u64)
}

/// Makes `left` what `rule` leaves under the present `for` variables. Only a legal target has a bonus.
#[inline]
fn make_move(
    calculator: &mut Calculator,
    builder: &mut Builder,
    instance: &Instance,
    rule: &MoveRule,
    left: &mut Sum,
) -> Result<Option<Bonus>, Error> {
    builder.build(calculator, instance.game(), &rule.parts, rule.span, left)?;
    let is_legal = left.parts().all(|(part, _)| instance.is_legal(part));
    let bonus = if is_legal { Some(calculator.bonus(rule)?) } else { None };
    if bonus.as_ref().is_some_and(|bonus| bonus.again) && instance.game().has_turn {
        left.flip_turn();
    }
    Ok(bonus)
}

impl Evaluator {
    /// An evaluator that spends `budget`.
    pub fn new(instance: &Instance, budget: &Budget) -> Evaluator {
        let calculator = Calculator::new(instance.params(), budget);
        Evaluator { instance: instance.clone(), calculator, builder: Builder::new(budget), left: Sum::default() }
    }

    /// The plain twin of [`Evaluator::new`]: it runs the rules exactly as they are written.
    pub fn literal(instance: &Instance, budget: &Budget) -> Evaluator {
        let mut evaluator = Evaluator::new(instance, budget);
        evaluator.calculator.is_literal = true;
        evaluator
    }

    /// The game that it plays.
    pub fn instance(&self) -> &Instance {
        &self.instance
    }

    /// Spends `budget` from now on.
    pub fn set_budget(&mut self, budget: &Budget) {
        self.calculator.meter = budget.meter();
    }

    pub(super) fn rules(instance: &Instance, literal: bool) -> &Rules {
        if literal { &instance.game().rules } else { instance.rules() }
    }

    fn placed(&self, error: Error, position: Position<'_>) -> Error {
        // Heaps that grow until they no longer fit are endless work, not a slip in the rules.
        let outgrown = |cause: &Diagnostic| cause.message() == too_large(Span::default()).message();
        if matches!(&error, Error::Input(cause) if outgrown(cause))
            && position.numbers().iter().any(|value| value.bits() > MAX_BITS / 64)
        {
            return Stop::Memory.into();
        }
        let game = self.instance.game();
        error.map_input(|cause| {
            cause.followed_by(words!(", at {}", "，此时局面为 {}", game.describe(position))).within(&game.source)
        })
    }

    fn first(&mut self, lines: fn(&Rules) -> &[Ending], position: Position<'_>) -> Result<Option<End>, Error> {
        let lines = lines(Evaluator::rules(&self.instance, self.calculator.is_literal));
        if lines.is_empty() {
            return Ok(None);
        }
        enter(&mut self.calculator, &self.instance, position)?;
        let end = lines.iter().find_map(|line| self.calculator.end(line).transpose()).transpose();
        end.map_err(|error| self.placed(error, position))
    }

    /// How play ends, where an ending stops it at `position`. Ask this before the moves.
    pub fn end(&mut self, position: Position<'_>) -> Result<Option<End>, Error> {
        self.first(|rules| &rules.endings, position)
    }

    /// How play ends for a player who has no move at `position`.
    pub fn end_when_stuck(&mut self, position: Position<'_>) -> Result<End, Error> {
        Ok(self.first(|rules| &rules.stuck, position)?.unwrap_or(End::of(Outcome::Lose)))
    }

    /// The outcome of [`Evaluator::end`].
    pub fn ending(&mut self, position: Position<'_>) -> Result<Option<Outcome>, Error> {
        Ok(self.end(position)?.map(|end| end.outcome))
    }

    /// The outcome of [`Evaluator::end_when_stuck`].
    pub fn stuck(&mut self, position: Position<'_>) -> Result<Outcome, Error> {
        Ok(self.end_when_stuck(position)?.outcome)
    }

    /// Shows `visit` what the rules offer from `position`, until it breaks. Only a literal evaluator is sure to show
    /// the targets that are not legal too. Those come without a bonus. Last come the `for` variables, by slot.
    pub(crate) fn each_target(
        &mut self,
        position: Position<'_>,
        visit: &mut impl FnMut(&MoveRule, &Sum, Option<Bonus>, &[Datum]) -> Result<ControlFlow<()>, Error>,
    ) -> Result<(), Error> {
        let Evaluator { instance, calculator, builder, left } = self;
        enter(calculator, instance, position)?;
        let moves = if calculator.is_literal { &instance.game().rules.moves } else { instance.hoisted_moves() };
        for rule in moves {
            let mut refused = None;
            let targets = Targets { parts: &rule.parts, bounds: instance.bounds() };
            let flow = calculator.run_towards(targets, &rule.clauses, &mut |calculator| {
                let bonus = make_move(calculator, builder, instance, rule, left)?;
                // The visitor's own errors are passed on as they are.
                Ok(visit(rule, left, bonus, &calculator.locals).unwrap_or_else(|error| {
                    refused = Some(error);
                    ControlFlow::Break(())
                }))
            });
            match flow {
                Ok(ControlFlow::Continue(())) => {}
                Ok(ControlFlow::Break(())) => return refused.map_or(Ok(()), Err),
                Err(error) => return Err(self.placed(error, position)),
            }
        }
        Ok(())
    }

    /// Shows `visit` what each legal move from `position` leaves, and its bonus, until it breaks. One move may come
    /// more than once. Endings are not tested.
    pub fn each_option(
        &mut self,
        position: Position<'_>,
        mut visit: impl FnMut(&Sum, Bonus) -> Result<ControlFlow<()>, Error>,
    ) -> Result<(), Error> {
        self.each_target(position, &mut |_, left, bonus, _| {
            bonus.map_or(Ok(ControlFlow::Continue(())), |bonus| visit(left, bonus))
        })
    }

    /// Like [`Evaluator::each_option`], with the line that gives the move, and the slot and the value of each of its `for`
    /// variables.
    pub fn each_choice(
        &mut self,
        position: Position<'_>,
        mut visit: impl FnMut(&Sum, Bonus, Span, &[(usize, &Datum)]) -> Result<ControlFlow<()>, Error>,
    ) -> Result<(), Error> {
        self.each_target(position, &mut |rule, left, bonus, locals| {
            let slots = rule.clauses.iter().flat_map(Clause::slots);
            let bound: Vec<_> = slots.filter_map(|slot| Some((slot, locals.get(slot)?))).collect();
            bonus.map_or(Ok(ControlFlow::Continue(())), |bonus| visit(left, bonus, rule.span, &bound))
        })
    }

    /// Like [`Evaluator::each_option`], for a caller to whom bonuses mean nothing.
    pub fn each_move(
        &mut self,
        position: Position<'_>,
        mut visit: impl FnMut(&Sum) -> Result<ControlFlow<()>, Error>,
    ) -> Result<(), Error> {
        self.each_option(position, |left, _| visit(left))
    }

    /// Stands at `position`, for a caller that runs the clauses of a move by itself, with [`Evaluator::calculator`].
    pub fn stand_at(&mut self, position: Position<'_>) -> Result<(), Stop> {
        enter(&mut self.calculator, &self.instance, position)
    }

    /// What holds the position's variables, and those of the loops.
    pub fn calculator(&mut self) -> &mut Calculator {
        &mut self.calculator
    }

    /// What `rule` leaves under the calculator's variables, if that is legal. Its clauses are not tested.
    pub fn chosen_option(&mut self, rule: &MoveRule) -> Result<Option<(Sum, Bonus)>, Error> {
        let mut left = Sum::default();
        let bonus = make_move(&mut self.calculator, &mut self.builder, &self.instance, rule, &mut left)?;
        Ok(bonus.map(|bonus| (left, bonus)))
    }

    /// What the legal moves from `position` leave, with their bonuses, sorted and each once; nothing where an ending
    /// holds.
    pub fn options(&mut self, position: Position<'_>) -> Result<Vec<(Sum, Bonus)>, Error> {
        let mut options = Vec::new();
        let mut room = self.calculator.meter.budget().reservation();
        if self.ending(position)?.is_none() {
            self.each_option(position, |left, bonus| {
                let numbers = left.parts().flat_map(|(part, _)| part.numbers());
                room.grow(numbers.map(|value| 48 + value.heap_bytes()).sum::<u64>() + bonus.gain.heap_bytes())?;
                room.push(&mut options, (left.clone(), bonus))?;
                Ok(ControlFlow::Continue(()))
            })?;
        }
        sort(&mut options, &mut self.calculator.meter)?;
        options.dedup();
        Ok(options)
    }

    /// The same without the bonuses.
    pub fn moves(&mut self, position: Position<'_>) -> Result<Vec<Sum>, Error> {
        let mut moves: Vec<Sum> = self.options(position)?.into_iter().map(|(left, _)| left).collect();
        moves.dedup();
        Ok(moves)
    }
}

impl End {
    /// An end without a score.
    pub fn of(outcome: Outcome) -> End {
        End { outcome, payoff: Int::ZERO }
    }
}

impl Calculator {
    /// How play ends by `line`, if that holds.
    fn end(&mut self, line: &Ending) -> Result<Option<End>, Error> {
        if !self.cond(&line.condition)? {
            return Ok(None);
        }
        let Some(payoff) = &line.payoff else { return Ok(Some(End::of(line.outcome))) };
        let payoff = self.num(payoff)?;
        Ok(Some(End { outcome: Outcome::of_lead(payoff.cmp(&Int::ZERO)), payoff }))
    }

    #[inline]
    fn bonus(&mut self, rule: &MoveRule) -> Result<Bonus, Error> {
        let gain = rule.gains.as_ref().map_or(Ok(Int::ZERO), |gains| self.num(gains))?;
        let again = rule.again.as_ref().map_or(Ok(false), |again| self.cond(again))?;
        Ok(Bonus { gain, again })
    }
}
