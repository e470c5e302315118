//! Works out the sum that the parts of a move, or of the start, stand for.

use std::ops::ControlFlow;

use whowins_budget::{Budget, Reservation};
use whowins_words::words;

use super::Calculator;
use super::arithmetic::guard;
use crate::{Error, Game, Int, Member, Num, PartRule, Position, Span, Sum, Type};

/// A member is at most two numbers of the flat form, and those stand in the target and in the sum, with room to grow.
const BYTES_A_MEMBER: u64 = 8 * size_of::<Int>() as u64;

/// Room for the target that is being put together.
pub(super) struct Builder {
    target: Vec<Int>,
    /// The bytes that the lists, the texts and the `each`s of the present sum need.
    bytes: u64,
    room: Reservation,
}

impl Builder {
    pub fn new(budget: &Budget) -> Builder {
        Builder { target: Vec::new(), bytes: 0, room: budget.reservation() }
    }

    /// Makes `sum` what `parts` leave.
    #[inline]
    pub fn build(
        &mut self,
        calculator: &mut Calculator,
        game: &Game,
        parts: &[PartRule],
        span: Span,
        sum: &mut Sum,
    ) -> Result<(), Error> {
        sum.clear();
        self.bytes = 0;
        for part in parts {
            if part.each.is_none() {
                self.add(calculator, game, part, span, sum)?;
                continue;
            }
            let _ = calculator.run(part.each.as_slice(), &mut |calculator| {
                self.make_room(part.target.len() as u64)?;
                self.add(calculator, game, part, span, sum).map(ControlFlow::Continue)
            })?;
        }
        Ok(calculator.meter.tick(2 + parts.len() as u64)?)
    }

    fn make_room(&mut self, members: u64) -> Result<(), Error> {
        self.bytes += members * BYTES_A_MEMBER;
        if self.bytes > self.room.bytes() {
            self.room.resize(self.bytes)?;
        }
        Ok(())
    }

    #[inline]
    fn add(
        &mut self,
        calculator: &mut Calculator,
        game: &Game,
        part: &PartRule,
        span: Span,
        sum: &mut Sum,
    ) -> Result<(), Error> {
        let copies = part.copies.as_ref().map_or(Ok(Int::ONE), |copies| calculator.num(copies))?;
        if copies.is_negative() {
            return Err(
                guard(span, words!("the number of copies, {}, is negative", "份数 {} 是负数", copies.brief())).into()
            );
        }
        if copies.is_zero() {
            return Ok(());
        }
        self.target.clear();
        for (index, coordinate) in part.target.iter().enumerate() {
            match (coordinate, game.state.get(index)) {
                (Num::Of(data), Some(variable)) if variable.kind != Type::Number => {
                    let value = calculator.data(data)?;
                    let size = value.size();
                    // Sorting a bag that a move has hardly changed takes a pass or two.
                    calculator.meter.tick(if variable.kind.has_bags() { 4 * size } else { size })?;
                    self.make_room(size)?;
                    variable.kind.arranged(value).flatten(&mut self.target);
                }
                _ => self.target.push(calculator.num(coordinate)?),
            }
        }
        sum.push(Position::new(&self.target), copies);
        Ok(())
    }
}
