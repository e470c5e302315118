//! Values of numbers and conditions.

use std::ops::ControlFlow;

use whowins_budget::{Budget, Meter};

use super::arithmetic::{binary, guard, unary};
use crate::{Clause, Cond, Diagnostic, Error, Int, IntSet, Num, ParamValue};

#[derive(Clone)]
pub(super) enum Remembered {
    Number(Int),
    Truth(bool),
    Members(IntSet),
}

/// Evaluates expressions of one game, or ones without `let`s, under given params and variables.
///
/// Its errors carry a span; the caller says of which text, with [`Diagnostic::within`].
pub struct Calculator {
    pub(super) params: Vec<ParamValue>,
    variables: Vec<Int>,
    locals: Vec<Int>,
    /// The values of the `let`s that were used since the variables were set.
    lets: Vec<Option<Remembered>>,
    pub(super) meter: Meter,
}

pub(super) fn unbound() -> Error {
    Diagnostic::new("an expression uses a name that has no value here").into()
}

impl Calculator {
    /// A calculator with no variables yet.
    pub fn new(params: &[ParamValue], budget: &Budget) -> Calculator {
        Calculator {
            params: params.to_vec(),
            variables: Vec::new(),
            locals: Vec::new(),
            lets: Vec::new(),
            meter: budget.meter(),
        }
    }

    /// Sets the values of `Num::Var`.
    pub fn at(&mut self, variables: &[Int]) -> &mut Calculator {
        self.variables.clear();
        self.variables.extend_from_slice(variables);
        self.lets.clear();
        self
    }

    /// Sets the value of `Num::Local(slot)`.
    pub fn bind(&mut self, slot: usize, value: Int) {
        if self.locals.len() <= slot {
            self.locals.resize(slot + 1, Int::ZERO);
        }
        self.locals[slot] = value;
    }

    pub(super) fn recall(&self, index: usize) -> Option<&Remembered> {
        self.lets.get(index)?.as_ref()
    }

    pub(super) fn remember(&mut self, index: usize, value: Remembered) {
        if self.lets.len() <= index {
            self.lets.resize(index + 1, None);
        }
        self.lets[index] = Some(value);
    }

    /// Pays for arithmetic on a big number, at the quadratic cost of the slowest operations.
    #[inline]
    pub(super) fn charge(&mut self, value: &Int) -> Result<(), Error> {
        if value.to_i64().is_none() {
            let words = value.bits() / 64;
            self.meter.tick(8 + words + words * words / 256)?;
        }
        Ok(())
    }

    /// The value of a number.
    pub fn num(&mut self, num: &Num) -> Result<Int, Error> {
        Ok(match num {
            Num::Const(value) => value.clone(),
            Num::Var(index) => self.variables.get(*index).ok_or_else(unbound)?.clone(),
            Num::Local(slot) => self.locals.get(*slot).ok_or_else(unbound)?.clone(),
            Num::Param(index) => match self.params.get(*index) {
                Some(ParamValue::Number(value)) => value.clone(),
                _ => return Err(unbound()),
            },
            Num::Let(named) => {
                if let Some(Remembered::Number(value)) = self.recall(named.index) {
                    return Ok(value.clone());
                }
                let value = self.num(&named.body)?;
                self.remember(named.index, Remembered::Number(value.clone()));
                value
            }
            Num::Unary(op, a, at) => {
                let a = self.num(a)?;
                self.charge(&a)?;
                unary(*op, &a, at.0)?
            }
            Num::Binary(op, a, b, at) => {
                let a = self.num(a)?;
                let b = self.num(b)?;
                let value = binary(*op, &a, &b, at.0)?;
                self.meter.tick(1)?;
                self.charge(&a)?;
                self.charge(&value)?;
                value
            }
            Num::If(test, yes, no) => {
                let chosen = if self.cond(test)? { yes } else { no };
                self.num(chosen)?
            }
            Num::Least(set, at) => {
                self.members(set, None)?.next().ok_or_else(|| guard(at.0, "`min` of an empty set"))?
            }
            Num::Greatest(set, at) => self.greatest(set)?.ok_or_else(|| guard(at.0, "`max` of an empty set"))?,
        })
    }

    /// Whether a condition holds.
    pub fn cond(&mut self, cond: &Cond) -> Result<bool, Error> {
        Ok(match cond {
            Cond::Const(value) => *value,
            Cond::Let(named) => {
                if let Some(Remembered::Truth(value)) = self.recall(named.index) {
                    return Ok(*value);
                }
                let value = self.cond(&named.body)?;
                self.remember(named.index, Remembered::Truth(value));
                value
            }
            Cond::Not(inner) => !self.cond(inner)?,
            Cond::And(items) | Cond::Or(items) => {
                let decider = matches!(cond, Cond::Or(_));
                for item in items {
                    if self.cond(item)? == decider {
                        return Ok(decider);
                    }
                }
                !decider
            }
            Cond::Compare(op, a, b) => {
                self.meter.tick(1)?;
                op.holds(&self.num(a)?, &self.num(b)?)
            }
            Cond::In(a, set) => {
                let value = self.num(a)?;
                self.contains(set, &value)?
            }
            Cond::If(test, yes, no) => {
                let chosen = if self.cond(test)? { yes } else { no };
                self.cond(chosen)?
            }
        })
    }

    /// Runs `body` for each binding of the clauses' variables, until it breaks.
    pub fn run(
        &mut self,
        clauses: &[Clause],
        body: &mut dyn FnMut(&mut Calculator) -> Result<ControlFlow<()>, Error>,
    ) -> Result<ControlFlow<()>, Error> {
        match clauses.split_first() {
            None => return body(self),
            Some((Clause::If(test), rest)) => {
                if self.cond(test)? {
                    return self.run(rest, body);
                }
            }
            Some((Clause::For(slot, set), rest)) => {
                let members = self.members(set, None)?;
                let cost = members.cost();
                for member in members {
                    self.meter.tick(cost)?;
                    self.charge(&member)?;
                    self.bind(*slot, member);
                    if self.run(rest, body)?.is_break() {
                        return Ok(ControlFlow::Break(()));
                    }
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}
