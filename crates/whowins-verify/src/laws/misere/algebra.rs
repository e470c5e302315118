//! How the values in a table make up the value of a sum, and whether they follow the rules.

use std::ops::ControlFlow;

use whowins_budget::Budget;
use whowins_rules::{Error, Evaluator, Instance, Int, Outcome, Position, Sum};

use super::nim::{self, Genus};
use super::quotient::{Quotient, Sums};
use crate::outcome_of;

/// What the values of parts are. In both, the empty sum has the value 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Algebra {
    /// The codes of a [`Genus`].
    Nim,
    /// The elements of this monoid.
    Quotient(Quotient),
}

impl Algebra {
    /// The value of two sums side by side.
    #[inline]
    pub fn times(&self, a: u32, b: u32) -> u32 {
        match self {
            Algebra::Nim => nim::plus(a, b),
            Algebra::Quotient(quotient) => quotient.times(a, b),
        }
    }

    /// The value of so many `copies` of a part.
    #[inline]
    pub fn power(&self, value: u32, copies: &Int) -> u32 {
        if *copies == Int::ONE {
            return value;
        }
        let copies = copies.to_big();
        let step = |power, bit| self.times(self.times(power, power), if copies.bit(bit) { value } else { 0 });
        (0..copies.bits()).rev().fold(0, step)
    }

    /// The value of `sum`, if each of its parts has one.
    #[inline]
    pub fn product(&self, sum: &Sum, mut value_of: impl FnMut(Position<'_>) -> Option<u32>) -> Option<u32> {
        sum.parts().try_fold(0, |total, (part, copies)| Some(self.times(total, self.power(value_of(part)?, copies))))
    }

    /// Who wins a sum of this value.
    pub fn outcome(&self, value: u32) -> Outcome {
        match self {
            Algebra::Nim => Genus::of_code(value).outcome(),
            Algebra::Quotient(quotient) => outcome_of(quotient.is_losing(value)),
        }
    }

    /// The values that the moves from `position` leave, ascending and each once; `None` where some part has no value.
    pub(super) fn options(
        &self,
        evaluator: &mut Evaluator,
        position: Position<'_>,
        mut value_of: impl FnMut(Position<'_>) -> Option<u32>,
        budget: &Budget,
    ) -> Result<Option<Vec<u32>>, Error> {
        let mut options = Vec::new();
        let mut are_valued = true;
        let (mut meter, mut room) = (budget.meter(), budget.reservation());
        evaluator.each_move(position, |left| {
            meter.tick(1 + left.parts().map(|(_, copies)| copies.bits()).sum::<u64>())?;
            match self.product(left, &mut value_of) {
                Some(value) => room.push(&mut options, value)?,
                None => are_valued = false,
            }
            Ok(if are_valued { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        options.sort_unstable();
        options.dedup();
        Ok(are_valued.then_some(options))
    }

    /// Whether the conditions on tame games, or on quotients, hold for the parts at `positions`.
    pub(super) fn follows_rules(
        &self,
        instance: &Instance,
        positions: impl Iterator<Item = impl AsRef<[Int]>>,
        value_of: impl Fn(Position<'_>) -> Option<u32>,
        budget: &Budget,
    ) -> Result<bool, Error> {
        let mut evaluator = Evaluator::new(instance, budget);
        let mut meter = budget.meter();
        let mut quotient_sums = match self {
            Algebra::Nim => None,
            Algebra::Quotient(quotient) if quotient.is_monoid(budget)? => Some((quotient, Sums::new(quotient, budget))),
            Algebra::Quotient(_) => return Ok(false),
        };
        let order = quotient_sums.as_ref().map_or(u32::MAX, |(quotient, _)| quotient.elements().end);
        let value_of = |position: Position<'_>| value_of(position).filter(|&value| value < order);
        for (part, numbers) in positions.enumerate() {
            meter.tick(20)?;
            let position = Position::new(numbers.as_ref());
            let options = self.options(&mut evaluator, position, value_of, budget)?;
            let Some((value, options)) = value_of(position).zip(options) else { return Ok(false) };
            let holds = match &mut quotient_sums {
                None => nim::code(&options) == Some(value),
                Some(_) if options.is_empty() => value == 0,
                Some((quotient, sums)) => {
                    let winning = quotient.winning(&options, &mut meter)?;
                    quotient.clash(value, &winning).is_none()
                        && sums.add(quotient, part, value, &winning, &mut meter)?.is_none()
                }
            };
            if !holds {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
