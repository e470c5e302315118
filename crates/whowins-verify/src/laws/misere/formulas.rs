//! Tameness for every value of some params, from two laws about one part, in a game without splits.
//!
//! Let the positions of value 0 or 1 be the fickle ones. Then only the third condition can fail: that a 0 with a move has
//! one to a 1. And it holds if, under misère play, a part by itself is lost exactly when its value is 1.

use whowins_budget::Budget;
use whowins_rules::{Calculator, CmpOp, Cond, Convention, Error, Instance, Num, ParamValue, Sum};

use super::{Genus, MisereLaw, Reach};
use crate::laws::{Formula, FormulaLaw, Obligation, Statement};

/// The genus of a position in the rule language, over its coordinates and the free params.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GenusFormulas {
    /// Its Grundy value under normal play.
    pub nimber: Num,
    /// Where it is fickle.
    pub fickle: Cond,
}

impl GenusFormulas {
    /// Those of a game whose fickle positions are all that have the value 0 or 1.
    pub fn below_two(nimber: &Num) -> GenusFormulas {
        GenusFormulas { nimber: nimber.clone(), fickle: nimber.clone().compare(CmpOp::Le, 1) }
    }

    pub(super) fn genus(&self, sum: &Sum, calculator: &mut Calculator) -> Result<Genus, Error> {
        let mut total = Genus { nimber: 0.into(), is_fickle: true };
        for (position, copies) in sum.parts() {
            calculator.at(position.numbers());
            total.is_fickle = total.is_fickle && calculator.cond(&self.fickle)?;
            if copies.is_odd() {
                total.nimber = &total.nimber ^ &calculator.num(&self.nimber)?;
            }
        }
        Ok(total)
    }
}

/// The two laws that make a family tame.
#[derive(Debug)]
pub struct Lawful {
    /// The Grundy values under normal play.
    pub normal: FormulaLaw,
    /// Who wins one part under misère play.
    pub alone: FormulaLaw,
    /// What follows.
    pub formulas: GenusFormulas,
    /// Those of both laws.
    pub(super) obligations: Vec<Obligation>,
}

fn nimber(normal: &FormulaLaw) -> Option<&Num> {
    let Formula::Grundy { value, vague: Cond::Const(false) } = &normal.statement().formula else { return None };
    Some(value)
}

impl Lawful {
    /// What must be shown of misère play, given this law about normal play.
    pub fn statement(normal: &FormulaLaw) -> Option<Statement> {
        let lose = nimber(normal)?.clone().compare(CmpOp::Eq, 1).substitute(&|_| None);
        let formula = Formula::Outcome { lose, draw: Cond::Const(false) };
        Some(Statement { given: normal.statement().given.clone(), formula })
    }

    /// The genus of a sum of legal positions; `None` where the params are no member's, or break a premise.
    pub(super) fn genus(&self, params: &[ParamValue], sum: &Sum, budget: &Budget) -> Result<Option<Genus>, Error> {
        let calculator = &mut Calculator::new(params, budget);
        let mut is_covered = self.alone.family().has(params, calculator)?;
        for premise in &self.alone.statement().given {
            is_covered = is_covered && calculator.cond(premise)?;
        }
        is_covered.then(|| self.formulas.genus(sum, calculator)).transpose()
    }

    /// Moves of the two strategies, among which one wins: that of normal play, or one that leaves a 0 or a 1.
    pub(super) fn good_moves(
        &self,
        instance: &Instance,
        sum: &Sum,
        budget: &Budget,
    ) -> Result<Vec<(usize, Sum)>, Error> {
        let mut firm = Vec::new();
        for (index, (position, copies)) in sum.parts().enumerate() {
            let is_firm = self.genus(instance.params(), &Sum::of(position), budget)?.is_some_and(|own| !own.is_fickle);
            firm.extend(is_firm.then_some((index, copies)));
        }
        let chosen = match firm[..] {
            [] => None,
            [(only, copies)] if *copies == 1.into() => Some(only),
            _ => return self.normal.good_moves(instance, sum, budget),
        };
        // All other parts are fickle, so it is enough to leave a 0 or a 1, whichever makes the xor 1.
        let Some(total) = self.genus(instance.params(), sum, budget)? else { return Ok(Vec::new()) };
        for (index, (position, _)) in
            sum.parts().enumerate().filter(|(index, _)| chosen.is_none_or(|own| own == *index))
        {
            let part = Sum::of(position);
            let Some(own) = self.genus(instance.params(), &part, budget)? else { continue };
            let law = if (&total.nimber ^ &own.nimber).is_zero() { &self.alone } else { &self.normal };
            let moves = law.good_moves(instance, &part, budget)?;
            if !moves.is_empty() {
                return Ok(moves.into_iter().map(|(_, left)| (index, left)).collect());
            }
        }
        Ok(Vec::new())
    }
}

impl MisereLaw {
    /// The law of misère Nim for all sums, where `alone` is [`Lawful::statement`] for the same moves as `normal`.
    pub fn of_formulas(normal: &FormulaLaw, alone: &FormulaLaw) -> Option<MisereLaw> {
        let (own, other) = (alone.family(), normal.family());
        let rules = own.rules();
        let is_plain_misere = own.game().is_plain() && rules.convention() == Convention::Misere && !rules.has_splits();
        let has_same_moves =
            rules.moves == other.rules().moves && own.ranges() == other.ranges() && own.free() == other.free();
        let is_needed_statement = Lawful::statement(normal)? == *alone.statement();
        let formulas = GenusFormulas::below_two(nimber(normal)?);
        let obligations = [normal.obligations(), alone.obligations()].concat();
        let lawful = Lawful { normal: normal.clone(), alone: alone.clone(), formulas, obligations };
        (is_plain_misere && has_same_moves && is_needed_statement).then(|| MisereLaw::new(own, Reach::Lawful(lawful)))
    }
}
