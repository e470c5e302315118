//! Answers by a law alone. Binding the params into the rules would cost far more than the answer.

use std::ops::ControlFlow;

use whowins_budget::Budget;
use whowins_prove::laws::Valuation;
use whowins_rules::{
    Calculator, Datum, Instance, Int, Oracle, Overrides, ParamValue, PartRule, Position, Question, Sum,
};

use super::Authority;
use crate::{Basis, Fallible};

/// A law under one set of params. It gives no errors: whatever it leaves open is for a session to answer or to refuse.
pub struct Shortcut {
    authority: Authority,
    params: Vec<ParamValue>,
    /// The least and the greatest legal value of each coordinate.
    ranges: Vec<(Int, Option<Int>)>,
    calculator: Calculator,
    budget: Budget,
    case: usize,
    start: Option<Sum>,
}

impl Shortcut {
    pub(crate) fn new(authority: &Authority, overrides: &Overrides, budget: &Budget) -> Fallible<Shortcut> {
        let family = authority.family();
        let params = Instance::param_values(family.game(), overrides, budget)?;
        let mut calculator = Calculator::new(&params, budget);
        let mut ranges = Vec::new();
        for range in family.ranges() {
            ranges
                .push((calculator.num(&range.low)?, range.high.as_ref().map(|high| calculator.num(high)).transpose()?));
        }
        let (authority, budget) = (authority.clone(), budget.clone());
        Ok(Shortcut { authority, params, ranges, calculator, budget, case: 0, start: None })
    }

    /// The value of each param.
    pub fn params(&self) -> &[ParamValue] {
        &self.params
    }

    /// What its answers rest on.
    pub fn basis(&self) -> Basis {
        if self.authority.is_bounded() { Basis::Table } else { self.authority.basis() }
    }

    /// The sum that several lists of inputs mean together, where that is plainly legal.
    pub fn start(&mut self, terms: impl IntoIterator<Item = impl AsRef<[Datum]>>) -> Option<Sum> {
        let Shortcut { authority, ranges, calculator, .. } = self;
        let mut sum = Sum::default();
        for inputs in terms {
            let inputs = inputs.as_ref();
            if inputs.iter().any(|input| input.as_number().is_some_and(Int::is_negative)) {
                return None;
            }
            calculator.at_values(inputs.iter().cloned());
            for part in &authority.family().rules().start {
                let add = &mut |calculator: &mut Calculator| add_part(part, calculator, &mut sum);
                calculator.run(part.each.as_slice(), add).ok()?.continue_value()?;
            }
        }
        let is_in = |(value, (low, high)): (&Int, &(Int, Option<Int>))| {
            value >= low && high.as_ref().is_none_or(|high| value <= high)
        };
        let is_legal = sum.parts().all(|(position, _)| position.numbers().iter().zip(&*ranges).all(is_in));
        is_legal.then_some(sum)
    }

    /// The index of the player who starts from `inputs`.
    pub fn starter(&mut self, inputs: &[Datum]) -> Option<usize> {
        let starter = self.calculator.at_values(inputs.iter().cloned()).num(&self.authority.family().rules().starter);
        Some(usize::from(!starter.ok()?.is_zero()))
    }

    /// The value of a sum of legal positions.
    pub fn value(&self, sum: &Sum) -> Option<Valuation> {
        // Not every game may be played as a sum.
        if sum.single().is_none() && self.authority.family().first().sum_convention().is_err() {
            return None;
        }
        self.authority.value(&self.params, sum, &self.budget).ok()?
    }

    /// The questions are about this case from now on; see [`crate::Answers::enter_case`].
    pub fn enter_case(&mut self, case: usize, start: Option<Sum>) {
        self.case = case;
        self.start = start;
    }

    fn number(&mut self, question: Question, inputs: Option<&[Datum]>) -> Option<Int> {
        let mut value = || match inputs {
            Some(inputs) => self.start([inputs]).and_then(|sum| self.value(&sum)),
            None => self.value(self.start.as_ref()?),
        };
        match question {
            Question::Outcome => Some((value()?.outcome as usize).into()),
            Question::Grundy => value()?.grundy,
            Question::Case => Some(self.case.into()),
            Question::Score | Question::Plies | Question::Best | Question::Options => None,
        }
    }
}

/// Adds what `part` stands for to `sum`, or breaks off at a negative number of copies.
fn add_part(part: &PartRule, calculator: &mut Calculator, sum: &mut Sum) -> Fallible<ControlFlow<()>> {
    let copies = part.copies.as_ref().map_or(Ok(Int::ONE), |copies| calculator.num(copies))?;
    if copies.is_negative() {
        return Ok(ControlFlow::Break(()));
    }
    if !copies.is_zero() {
        let target = part.target.iter().map(|coordinate| calculator.num(coordinate)).collect::<Fallible<Vec<_>>>()?;
        sum.push(Position::new(&target), copies);
    }
    Ok(ControlFlow::Continue(()))
}

impl Oracle for Shortcut {
    fn answer(&mut self, question: Question, inputs: Option<&[Datum]>) -> Fallible<Datum> {
        self.number(question, inputs).map(Datum::Number).ok_or(whowins_budget::Stop::Steps.into())
    }
}
