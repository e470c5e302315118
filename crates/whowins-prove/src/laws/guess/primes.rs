//! Counting primes by a sieve, where the evaluator would list them anew for every number.

use std::sync::{Arc, Mutex, PoisonError};

use whowins_budget::{Budget, Reservation, Stop};
use whowins_rules::{BinOp, Calculator, Error, Int, Node, Num, Position, Sum};
use whowins_verify::laws::{Formula, Statement, Valuation};

use crate::synthesis::primes_counted_to;

/// No sieve goes further.
const LARGEST: usize = 1 << 28;

/// Works out formulas that may count primes. Its clones share one sieve.
#[derive(Clone, Debug, Default)]
pub(super) struct Primes(Arc<Mutex<Option<Sieved>>>);

#[derive(Debug)]
struct Sieved {
    /// All the primes below `end`.
    primes: Vec<u32>,
    end: usize,
    _room: Reservation,
}

impl Sieved {
    fn below(end: usize, budget: &Budget) -> Result<Sieved, Stop> {
        let mut meter = budget.meter();
        let mut scratch = budget.reservation();
        // The entry i is for 2i + 1.
        let mut is_composite = scratch.filled(false, end / 2)?;
        let mut room = budget.reservation();
        let mut primes = vec![2];
        for half in 1..is_composite.len() {
            if !is_composite[half] {
                let prime = 2 * half + 1;
                room.push(&mut primes, prime as u32)?;
                let first = prime.saturating_mul(prime) / 2;
                meter.tick(4 + (is_composite.len().saturating_sub(first) / prime / 4) as u64)?;
                is_composite.iter_mut().skip(first).step_by(prime).for_each(|entry| *entry = true);
            }
        }
        Ok(Sieved { primes, end, _room: room })
    }
}

fn counts_primes(num: &Num) -> bool {
    Node::Num(num).walk().any(|node| matches!(node, Node::Num(part) if primes_counted_to(part).is_some()))
}

impl Primes {
    /// How many there are up to `last`, unless that is too large.
    fn count(&self, last: &Int, budget: &Budget) -> Result<Option<Int>, Stop> {
        let Some(last) = last.max(&Int::ZERO).to_usize().filter(|&last| last < LARGEST) else { return Ok(None) };
        let mut sieved = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if sieved.as_ref().is_none_or(|sieved| sieved.end <= last) {
            *sieved = Some(Sieved::below((last + 1).next_power_of_two().max(1 << 10), budget)?);
        }
        Ok(sieved.as_ref().map(|sieved| sieved.primes.partition_point(|&prime| prime as usize <= last).into()))
    }

    /// The value of `num`, in which a count of primes is a branch, perhaps with a constant added.
    pub fn num(&self, num: &Num, calculator: &mut Calculator, budget: &Budget) -> Result<Option<Int>, Error> {
        Ok(match num {
            _ if let Some(last) = primes_counted_to(num) => self.count(&calculator.num(last)?, budget)?,
            Num::If(test, yes, no) => {
                let chosen = if calculator.cond(test)? { yes } else { no };
                self.num(chosen, calculator, budget)?
            }
            Num::Binary(op @ (BinOp::Add | BinOp::Sub), a, b, _) if primes_counted_to(a).is_some() => {
                let Some(a) = self.num(a, calculator, budget)? else { return Ok(None) };
                Some(calculator.num(&Num::from(a).op(*op, Num::clone(b)))?)
            }
            _ => Some(calculator.num(num)?),
        })
    }

    /// The same as [`Statement::value`], but that it gives `None` where too many primes would have to be counted.
    pub fn value(
        &self,
        statement: &Statement,
        sum: &Sum,
        calculator: &mut Calculator,
        budget: &Budget,
    ) -> Result<Option<Valuation>, Error> {
        let (value, vague) = match &statement.formula {
            Formula::Grundy { value, vague } if counts_primes(value) => (value, vague),
            _ => return statement.value(sum, calculator),
        };
        // Each part gets its value as one more coordinate.
        let mut valued = Sum::default();
        let mut width = 0;
        for (position, copies) in sum.parts() {
            let Some(own) = self.num(value, calculator.at(position.numbers()), budget)? else { return Ok(None) };
            width = position.numbers().len();
            valued.push(Position::new(&[position.numbers(), &[own]].concat()), copies.clone());
        }
        let formula = Formula::Grundy { value: Num::Var(width), vague: vague.clone() };
        Statement { given: statement.given.clone(), formula }.value(&valued, calculator)
    }
}
