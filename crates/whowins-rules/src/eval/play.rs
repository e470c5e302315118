//! Starts, endings and moves.

use std::ops::ControlFlow;

use whowins_budget::{Budget, Stop};

use super::Calculator;
use super::arithmetic::{guard, too_large};
use super::foresight::Targets;
use crate::limits::MAX_BITS;
use crate::sort::sort;
use crate::{Diagnostic, Ending, Error, Instance, Int, MoveRule, Outcome, PartRule, Position, Rules, Span, Sum};

/// Plays by the rules of one instance. Errors name the line and the position.
pub struct Evaluator {
    instance: Instance,
    calculator: Calculator,
    target: Vec<Int>,
    left: Sum,
}

/// Makes `sum` what `parts` leave; `target` is scratch space.
fn build(
    calculator: &mut Calculator,
    parts: &[PartRule],
    span: Span,
    target: &mut Vec<Int>,
    sum: &mut Sum,
) -> Result<(), Error> {
    sum.clear();
    for part in parts {
        let copies = part.copies.as_ref().map_or(Ok(Int::ONE), |copies| calculator.num(copies))?;
        if copies.is_negative() {
            return Err(guard(span, format!("the number of copies, {}, is negative", copies.brief())).into());
        }
        if !copies.is_zero() {
            target.clear();
            for coordinate in &part.target {
                target.push(calculator.num(coordinate)?);
            }
            sum.push(Position::new(target), copies);
        }
    }
    Ok(calculator.meter.tick(2 + parts.len() as u64)?)
}

impl Evaluator {
    /// An evaluator that spends `budget`.
    pub fn new(instance: &Instance, budget: &Budget) -> Evaluator {
        let calculator = Calculator::new(instance.params(), budget);
        Evaluator { instance: instance.clone(), calculator, target: Vec::new(), left: Sum::default() }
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

    fn rules(instance: &Instance, literal: bool) -> &Rules {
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
        error.map_input(|cause| cause.followed_by(&format!(", at {}", game.describe(position))).within(&game.source))
    }

    fn raw_start(&mut self, inputs: &[Int]) -> Result<Sum, Error> {
        let game = self.instance.game();
        let rules = Evaluator::rules(&self.instance, self.calculator.is_literal);
        if inputs.len() != game.inputs.len() {
            let wanted =
                if game.inputs.len() == 1 { "1 number".to_owned() } else { format!("{} numbers", game.inputs.len()) };
            let message = format!("the game takes {wanted}, not {}", inputs.len());
            return Err(Diagnostic::new(message).hint(format!("give {}", game.inputs.join(", "))).into());
        }
        let mut sum = Sum::default();
        let built = build(self.calculator.at(inputs), &rules.start, rules.start_span, &mut self.target, &mut sum);
        let placed = |cause: Diagnostic| {
            cause.followed_by(&format!(", for {}", self.describe_inputs(inputs))).within(&game.source)
        };
        built.map_err(|error| error.map_input(placed))?;
        Ok(sum)
    }

    fn describe_inputs(&self, inputs: &[Int]) -> String {
        let named =
            self.instance.game().inputs.iter().zip(inputs).map(|(name, value)| format!("{name} = {}", value.brief()));
        named.collect::<Vec<_>>().join(", ")
    }

    /// The sum that `inputs` mean, or `None` where they are not legal.
    pub fn try_start(&mut self, inputs: &[Int]) -> Result<Option<Sum>, Error> {
        if inputs.iter().any(Int::is_negative) {
            return Ok(None);
        }
        let sum = self.raw_start(inputs)?;
        let legal = sum.parts().all(|(position, _)| self.instance.is_legal(position));
        Ok(legal.then_some(sum))
    }

    /// The sum that `inputs` mean; inputs that are not legal are an error.
    pub fn start(&mut self, inputs: &[Int]) -> Result<Sum, Error> {
        if let Some(sum) = self.try_start(inputs)? {
            return Ok(sum);
        }
        let message = format!("{} is not a legal start", self.describe_inputs(inputs));
        if inputs.iter().any(Int::is_negative) {
            return Err(Diagnostic::new(message).hint("inputs are natural numbers: 0, 1, 2, …").into());
        }
        let sum = self.raw_start(inputs)?;
        let game = self.instance.game();
        let hint = sum.parts().find_map(|(position, _)| self.out_of_range(position)).unwrap_or_default();
        Err(Diagnostic::at(game.rules.start_span, message).hint(hint).within(&game.source).into())
    }

    /// What is wrong with the first coordinate that is not legal.
    fn out_of_range(&self, position: Position<'_>) -> Option<String> {
        let numbers = position.numbers();
        let (index, bounds) =
            self.instance.bounds().iter().enumerate().find(|(index, bounds)| !bounds.contains(&numbers[*index]))?;
        let range = match &bounds.high {
            Some(high) => format!("in {}..{}", bounds.low.brief(), high.brief()),
            None => "0 or more".to_owned(),
        };
        let name = &self.instance.game().state.get(index)?.name;
        Some(format!("`{name}` would be {}, and it must be {range}", numbers[index].brief()))
    }

    fn first(&mut self, lines: fn(&Rules) -> &[Ending], position: Position<'_>) -> Result<Option<Outcome>, Error> {
        for (index, line) in lines(Evaluator::rules(&self.instance, self.calculator.is_literal)).iter().enumerate() {
            if index == 0 {
                self.calculator.at(position.numbers());
            }
            match self.calculator.cond(&line.condition) {
                Ok(false) => {}
                Ok(true) => return Ok(Some(line.outcome)),
                Err(error) => return Err(self.placed(error, position)),
            }
        }
        Ok(None)
    }

    /// The result, where an ending stops play at `position`. Ask this before the moves.
    pub fn ending(&mut self, position: Position<'_>) -> Result<Option<Outcome>, Error> {
        self.first(|rules| &rules.endings, position)
    }

    /// The result for a player who has no move at `position`.
    pub fn stuck(&mut self, position: Position<'_>) -> Result<Outcome, Error> {
        Ok(self.first(|rules| &rules.stuck, position)?.unwrap_or(Outcome::Lose))
    }

    /// Shows `visit` what the rules offer from `position`, until it breaks. Only a literal evaluator is sure to show
    /// the targets that are not legal too.
    pub(crate) fn each_target(
        &mut self,
        position: Position<'_>,
        visit: &mut impl FnMut(&Instance, &MoveRule, &Sum) -> Result<ControlFlow<()>, Error>,
    ) -> Result<(), Error> {
        let Evaluator { instance, calculator, target, left } = self;
        calculator.at(position.numbers());
        let moves = if calculator.is_literal { &instance.game().rules.moves } else { instance.hoisted_moves() };
        for rule in moves {
            let mut refused = None;
            let targets = Targets { parts: &rule.parts, bounds: instance.bounds() };
            let flow = calculator.run_towards(targets, &rule.clauses, &mut |calculator| {
                build(calculator, &rule.parts, rule.span, target, left)?;
                // The visitor's own errors are passed on as they are.
                Ok(visit(instance, rule, left).unwrap_or_else(|error| {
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

    /// Shows `visit` what each legal move from `position` leaves, until it breaks. One result may come more than
    /// once. Endings are not tested.
    pub fn each_move(
        &mut self,
        position: Position<'_>,
        mut visit: impl FnMut(&Sum) -> Result<ControlFlow<()>, Error>,
    ) -> Result<(), Error> {
        self.each_target(position, &mut |instance, _, left| {
            if left.parts().all(|(part, _)| instance.is_legal(part)) {
                visit(left)
            } else {
                Ok(ControlFlow::Continue(()))
            }
        })
    }

    /// What the legal moves from `position` leave, sorted and each once; nothing where an ending holds.
    pub fn moves(&mut self, position: Position<'_>) -> Result<Vec<Sum>, Error> {
        let mut moves = Vec::new();
        let mut room = self.calculator.meter.budget().reservation();
        if self.ending(position)?.is_none() {
            self.each_move(position, |left| {
                let numbers = left.parts().flat_map(|(part, _)| part.numbers());
                room.grow(numbers.map(|value| 48 + value.heap_bytes()).sum())?;
                room.push(&mut moves, left.clone())?;
                Ok(ControlFlow::Continue(()))
            })?;
        }
        sort(&mut moves, &mut self.calculator.meter)?;
        moves.dedup();
        Ok(moves)
    }
}
