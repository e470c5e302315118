//! Working a recurrence out at one position.

use whowins_budget::{Budget, Meter};
use whowins_rules::{Calculator, Cond, Error, Int, Num, ParamValue};

use super::RecurrenceLaw;

/// A position, under given params.
pub(super) struct Site<'a> {
    pub law: &'a RecurrenceLaw,
    pub budget: &'a Budget,
    pub meter: Meter,
    params: &'a [ParamValue],
    calculator: Calculator,
    position: Vec<Int>,
}

/// A function of one argument, with the params and the position worked in.
pub(super) struct Curve {
    /// Over `Num::Var(0)`.
    pub term: Num,
    calculator: Calculator,
    meter: Meter,
}

/// A move that was made.
pub(super) struct Played {
    pub rule: usize,
    /// Those of the rule's loop variables.
    pub values: Vec<Int>,
    pub target: Vec<Int>,
}

impl<'a> Site<'a> {
    pub fn new(law: &'a RecurrenceLaw, params: &'a [ParamValue], budget: &'a Budget) -> Site<'a> {
        let calculator = Calculator::new(params, budget);
        Site { law, budget, meter: budget.meter(), params, calculator, position: Vec::new() }
    }

    /// Whether the law is about these params.
    pub fn is_member(&mut self) -> Result<bool, Error> {
        Ok(self.law.family().has(self.params, &mut self.calculator)? && self.all_hold(&self.law.claim().given)?)
    }

    /// Stands at `position`, and returns where it stood.
    pub fn go_to(&mut self, position: Vec<Int>) -> Vec<Int> {
        std::mem::replace(&mut self.position, position)
    }

    pub fn num(&mut self, term: &Num) -> Result<Int, Error> {
        self.apply(term, &[])
    }

    pub fn apply(&mut self, function: &Num, arguments: &[Int]) -> Result<Int, Error> {
        self.with(arguments)?.num(function)
    }

    fn with(&mut self, arguments: &[Int]) -> Result<&mut Calculator, Error> {
        self.meter.tick(4)?;
        Ok(self.calculator.at_values(self.position.iter().chain(arguments).cloned().map(Into::into)))
    }

    pub fn sorted(&mut self, [a, b]: &[Num; 2]) -> Result<[Int; 2], Error> {
        let mut pair = [self.num(a)?, self.num(b)?];
        pair.sort();
        Ok(pair)
    }

    pub fn holds(&mut self, test: &Cond, arguments: &[Int]) -> Result<bool, Error> {
        self.with(arguments)?.cond(test)
    }

    pub fn all_hold(&mut self, tests: &[Cond]) -> Result<bool, Error> {
        tests.iter().try_fold(true, |so_far, test| Ok(so_far && self.holds(test, &[])?))
    }

    pub fn curve(&self, function: &Num) -> Curve {
        let term = function.substitute(&|leaf| match leaf {
            Num::Var(index) => Some(self.position.get(*index).cloned().map_or(Num::Var(0), Num::Const)),
            Num::Param(index) if let ParamValue::Number(value) = self.params.get(*index)? => Some(value.clone().into()),
            _ => None,
        });
        Curve { term, calculator: Calculator::new(&[], self.budget), meter: self.budget.meter() }
    }

    /// The move that meets the demand of that number for these values of its unknowns, if they are within its premises.
    pub fn play(&mut self, demand: usize, unknowns: &[Int]) -> Result<Option<Played>, Error> {
        let arguments = [&self.position[..], unknowns].concat();
        let met = &self.law.0.demands[demand];
        if !self.holds(&met.given, &arguments)? {
            return Ok(None);
        }
        for case in &met.cases {
            if self.holds(&case.holds, &arguments)? {
                let mut all = |terms: &[Num]| terms.iter().map(|term| self.calculator.num(term)).collect();
                let values: Result<_, _> = all(&case.choice.terms);
                return Ok(Some(Played { rule: case.choice.rule, values: values?, target: all(&case.target)? }));
            }
        }
        Ok(None)
    }

    /// Where that move leads.
    pub fn target(&mut self, demand: usize, unknowns: &[Int]) -> Result<Option<Vec<Int>>, Error> {
        Ok(self.play(demand, unknowns)?.map(|played| played.target))
    }
}

impl Curve {
    pub fn at(&mut self, argument: &Int) -> Result<Int, Error> {
        self.meter.tick(4 + argument.cost())?;
        self.calculator.at(std::slice::from_ref(argument)).num(&self.term)
    }
}

/// The greatest number at which `test` holds, or 0. It must fail from some number on, and hold below that.
pub(super) fn last_where(mut test: impl FnMut(&Int) -> Result<bool, Error>) -> Result<Int, Error> {
    let mut bits = 0;
    while test(&Int::ONE.shifted_left(bits))? {
        bits += 1;
    }
    let mut last = Int::ONE.shifted_left(bits).shifted_right(1);
    for bit in (0..bits.saturating_sub(1)).rev() {
        let more = &last + &Int::ONE.shifted_left(bit);
        if test(&more)? {
            last = more;
        }
    }
    Ok(last)
}
