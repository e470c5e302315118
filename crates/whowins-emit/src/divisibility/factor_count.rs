//! Games in which only the number of prime factors matters. The powers of 2 then stand for all numbers.

use whowins_analysis::start_cuboid;
use whowins_budget::Budget;
use whowins_engine::Session;
use whowins_rules::{Int, Num, Position, Sum};
use whowins_words::words;

use crate::code::{Block, Expr, Term, choice};
use crate::lower::{Scope, Writer};
use crate::plan::{Answer, Plan};
use crate::problem::Problem;
use crate::value_list::{self, Meaning};
use crate::{Fit, Unfit};

pub(crate) struct ByFactorCount<'a> {
    problem: &'a Problem<'a>,
    meaning: Meaning,
    /// By the count.
    values: Vec<u64>,
    /// The value of 0, if that may be a start.
    at_zero: Option<u64>,
}

impl<'a> ByFactorCount<'a> {
    /// The game has one coordinate, of which only that count matters, and reads no params.
    pub fn new(problem: &'a Problem<'a>, budget: &Budget) -> Fit<ByFactorCount<'a>> {
        let meaning = if problem.needs_grundy() { Meaning::Grundy } else { Meaning::Outcome };
        if meaning == Meaning::Grundy {
            problem.require_grundy_values()?;
        }
        let starts = &start_cuboid(problem.game, &problem.rules, &problem.facts)[0];
        let most = starts.high.finite().filter(|_| starts.fits(63));
        let bits = most
            .ok_or_else(|| Unfit::too_large(words!("the start may exceed 64 bits", "初始局面可能超过 64 位")))?
            .bits();
        let mut session = Session::new(&problem.instance, budget);
        let mut value = |heap: Int| meaning.of(&mut session, &Sum::of(Position::new(&[heap])));
        let values = (0..bits.max(1)).map(|count| value(Int::ONE.shifted_left(count))).collect::<Fit<_>>()?;
        let at_zero = if starts.at_least(1) { None } else { Some(value(Int::ZERO)?) };
        Ok(ByFactorCount { problem, meaning, values, at_zero })
    }

    fn value(&self, writer: &mut Writer<'_>, scope: &Scope, heap: &Num, block: &mut Block) -> Fit<Expr> {
        let most = scope.facts.range(heap).high.to_f64();
        let heap = writer.num(scope, heap)?;
        let count = writer.count_factors(most)?.call([heap.clone()]);
        let is_the_count = self.values.iter().copied().eq(0..self.values.len() as u64);
        let value =
            if is_the_count { count } else { value_list::entry(writer, &self.values, self.meaning, count, block)? };
        Ok(match self.at_zero {
            Some(at_zero) if at_zero != self.values[0] => choice(heap.equals(0), at_zero, value),
            _ => value,
        })
    }
}

impl Plan for ByFactorCount<'_> {
    fn answer(&mut self, writer: &mut Writer<'_>, scope: &Scope, block: &mut Block) -> Fit<Answer> {
        let start = &self.problem.rules.start;
        let value =
            writer.nim_sum(scope, start, &mut |writer, scope, heap| self.value(writer, scope, &heap[0], block))?;
        let all: Vec<u64> = self.values.iter().copied().chain(self.at_zero).collect();
        Ok(self.meaning.answer(writer, &all, value, block))
    }
}
