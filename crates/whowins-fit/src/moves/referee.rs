//! What a rule makes of a position, and of a move.

use std::ops::ControlFlow;

use whowins_budget::Budget;
use whowins_rules::{Bonus, Calculator, Clause, CmpOp, Convention, End, Error, Evaluator, Instance, Int, Outcome, Sum};

use super::domain::Domain;
use crate::rule::{unless_faulty, within_steps};
use crate::{Prepared, Quantity, Verdict};

/// The steps, beside some for each byte, within which a position must show that it has no move.
const STUCK_STEPS: u64 = 20_000;

/// The moves whose worth compares so with a number.
///
/// The worth of a move is what the mover gets by it: -1, 0 or 1 for an outcome, or the score. Under a Grundy rule it is
/// the value of what the move leaves.
#[derive(Clone, Debug)]
pub(crate) struct Goal(pub CmpOp, pub Int);

impl Goal {
    pub fn is_met(&self, worth: &Int) -> bool {
        self.0.holds(worth, &self.1)
    }
}

impl Verdict {
    /// Its number, or else -1, 0 or 1.
    pub(crate) fn worth(&self) -> Int {
        self.number.clone().unwrap_or_else(|| match self.outcome {
            Outcome::Lose => (-1).into(),
            Outcome::Draw => Int::ZERO,
            Outcome::Win => Int::ONE,
        })
    }
}

/// A rule, under one setting of the params.
#[derive(Clone, Copy)]
pub(crate) struct Referee<'a> {
    pub rule: &'a Prepared,
    pub instance: &'a Instance,
}

impl Referee<'_> {
    /// Whether the value of a position follows from those of its options. Who wins on points does not.
    pub fn can_judge_moves(&self) -> bool {
        self.instance.rules().is_scoring() == (self.rule.quantity() == Quantity::Score)
    }

    /// By the rule, or else by the game's own ending, or else by the Grundy values of its parts.
    pub fn value(&self, sum: &Sum, budget: &Budget) -> Result<Option<Verdict>, Error> {
        if let Some(verdict) = self.rule.at_sum(self.instance, sum, budget)? {
            return Ok(Some(verdict));
        }
        if sum.single().is_some() || self.rule.quantity() != Quantity::Grundy {
            return self.final_value(sum, budget);
        }
        let mut total = Int::ZERO;
        for (part, _) in sum.parts().filter(|(_, copies)| copies.is_odd()) {
            let Some(own) = self.value(&Sum::of(part), budget)? else { return Ok(None) };
            total = &total ^ &own.worth();
        }
        Ok(Some(Verdict::of_grundy(total)))
    }

    /// The true value of `sum`, where play is seen to be over.
    pub fn final_value(&self, sum: &Sum, budget: &Budget) -> Result<Option<Verdict>, Error> {
        let end =
            within_steps(STUCK_STEPS + 2 * sum.bytes(), budget, |budget| Ok(unless_faulty(self.end(sum, budget))?))?;
        Ok(end.flatten().flatten().and_then(|end| match self.rule.quantity() {
            Quantity::Outcome => Some(Verdict::of_outcome(end.outcome)),
            Quantity::Grundy => self.instance.has_grundy_values().then_some(Verdict::of_grundy(Int::ZERO)),
            Quantity::Score => Some(Verdict::of_score(end.payoff)),
        }))
    }

    fn end(&self, sum: &Sum, budget: &Budget) -> Result<Option<End>, Error> {
        let mut evaluator = Evaluator::new(self.instance, budget);
        let mut has_move = false;
        for (part, _) in sum.parts() {
            if let Some(end) = evaluator.end(part)? {
                return Ok(sum.single().map(|_| end));
            }
            evaluator.stand_at(part)?;
            if self.has_vast_choice(evaluator.calculator())? {
                return Ok(None);
            }
            evaluator.each_move(part, |_| {
                has_move = true;
                Ok(ControlFlow::Break(()))
            })?;
            if has_move {
                return Ok(None);
            }
        }
        Ok(match (sum.single(), self.instance.sum_convention()) {
            (Some(position), _) => Some(evaluator.end_when_stuck(position)?),
            (None, Ok(Convention::Normal)) => Some(End::of(Outcome::Lose)),
            (None, Ok(Convention::Misere)) => Some(End::of(Outcome::Win)),
            (None, _) => None,
        })
    }

    /// Whether a move begins with more choices than can be written out. Even to try that takes many steps.
    fn has_vast_choice(&self, calculator: &mut Calculator) -> Result<bool, Error> {
        for rule in &self.instance.rules().moves {
            if let Some(first @ Clause::Each(..)) = rule.clauses.iter().find(|clause| !matches!(clause, Clause::If(_)))
                && let Some(domain) = unless_faulty(Domain::of(first, STUCK_STEPS / 16, calculator))?
                && !matches!(domain, Domain::Listed(_))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The worth of a move that leaves `option`; see [`Goal`].
    pub fn worth(&self, option: &Sum, bonus: &Bonus, budget: &Budget) -> Result<Option<Int>, Error> {
        let is_flipped = !bonus.again && self.rule.quantity() != Quantity::Grundy;
        let worth = self.value(option, budget)?.map(|verdict| verdict.worth());
        Ok(worth.map(|worth| if is_flipped { &bonus.gain - &worth } else { &bonus.gain + &worth }))
    }
}

/// `sum` after a move in one copy of the part of that index, which leaves `left` of it.
pub(crate) fn after_move(sum: &Sum, moved: usize, left: &Sum) -> Sum {
    let mut after = Sum::default();
    for (index, (part, copies)) in sum.parts().enumerate() {
        after.push(part, copies - i64::from(index == moved));
        if index == moved {
            after.extend(left);
        }
    }
    after
}
