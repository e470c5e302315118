//! That a formula in the rule language says exactly what a theorem does, and is an error nowhere.
//!
//! Automata decide it; or, for a formula whose form repeats with the theorem's period, one whole period does.

use whowins_budget::Budget;
use whowins_logic::{Compiler, Dfa, Form};
use whowins_rules::{self as rules, BinOp, Calculator, Cond, Int, Linear, Node, Num, Outcome, Set};

use crate::error::{Error, Result};
use crate::translation::{Scope, Translator, value_track};
use crate::{LegalValues, Period};

/// A formula whose form repeats only after this is not checked on a period.
const LATEST_START: usize = 1 << 22;

/// A formula under test.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Expression {
    Cond(Cond),
    Num(Num),
}

/// An expression as automata.
struct Compiled {
    /// Where a condition holds, or the tuples followed by a number's value.
    meaning: Dfa,
    fault: Dfa,
}

impl Expression {
    fn node(&self) -> Node<'_> {
        match self {
            Expression::Cond(cond) => Node::Cond(cond),
            Expression::Num(num) => Node::Num(num),
        }
    }

    /// Whether it is no error at `point` and has that `value`, which is 1 or 0 for a condition.
    pub fn gives(&self, point: &[i64], value: i64, calculator: &mut Calculator) -> Result<bool> {
        calculator.at(&Vec::from_iter(point.iter().map(|&number| Int::from(number))));
        let found = match self {
            Expression::Cond(cond) => calculator.cond(cond).map(|holds| u8::from(holds).into()),
            Expression::Num(num) => calculator.num(num),
        };
        match found {
            Err(rules::Error::Stop(stop)) => Err(stop.into()),
            found => Ok(found == Ok(value.into())),
        }
    }

    /// Over the tracks and in the numeration of `like`; `None` where that cannot express it.
    fn compiled(&self, like: &Dfa, budget: &Budget) -> Result<Option<Compiled>> {
        let mut translator = Translator::new(budget);
        let scope = Scope::of(like.tracks());
        let mut compiler = Compiler::new(like.numeration());
        let mut compile = || {
            let meaning = match self {
                Expression::Cond(cond) => translator.cond(cond, &scope)?,
                Expression::Num(num) => translator.equals(num, &Form::track(value_track(0)), &scope)?,
            };
            let fault = translator.fault(self.node(), &scope)?;
            Ok(Compiled { meaning: compiler.compile(&meaning, budget)?, fault: compiler.compile(&fault, budget)? })
        };
        match compile() {
            Err(Error::Outside(_)) => Ok(None),
            other => other.map(Some),
        }
    }
}

/// A condition must hold on one set and not on another; both read the same tracks.
#[allow(missing_docs)]
pub struct Separated {
    pub yes: Dfa,
    pub no: Dfa,
}

impl Separated {
    /// The members of each set that `condition` gets wrong; `None` where this numeration cannot say.
    pub fn wrong(&self, condition: &Expression, budget: &Budget) -> Result<Option<Separated>> {
        let Some(Compiled { meaning, fault }) = condition.compiled(&self.yes, budget)? else { return Ok(None) };
        let not_true = meaning.complement(budget)?.or(&fault, budget)?;
        let not_false = meaning.or(&fault, budget)?;
        Ok(Some(Separated { yes: self.yes.and(&not_true, budget)?, no: self.no.and(&not_false, budget)? }))
    }

    /// Whether both sets are empty.
    pub fn is_empty(&self) -> bool {
        self.yes.is_empty() && self.no.is_empty()
    }
}

impl LegalValues {
    /// The legal tuples with this outcome, and the other legal ones.
    pub fn separated(&self, outcome: Outcome, budget: &Budget) -> Result<Separated> {
        let yes = self.set(outcome, budget)?;
        Ok(Separated { no: yes.complement(budget)?.and(&self.legal, budget)?, yes })
    }

    /// The legal tuples at which `number` is not the value; `None` where this numeration cannot say.
    pub fn wrong(&self, number: &Expression, budget: &Budget) -> Result<Option<Dfa>> {
        let Some(Compiled { meaning, fault }) = number.compiled(&self.legal, budget)? else { return Ok(None) };
        let agrees = meaning.and(&self.values.graph(budget)?, budget)?.project(&[value_track(0)], budget)?;
        Ok(Some(agrees.complement(budget)?.or(&fault, budget)?.and(&self.legal, budget)?))
    }
}

/// Values of one variable that repeat for ever.
pub struct Cyclic {
    /// Those up to the end of the first period; `None` marks an input that is not legal.
    pub values: Vec<Option<i64>>,
    /// How they repeat.
    pub period: Period,
}

impl Cyclic {
    /// The value of `n`.
    pub fn at(&self, n: usize) -> Option<i64> {
        self.values[self.period.reduce(n)]
    }

    /// Whether `expression` is shown to give every value.
    pub fn is_given_by(&self, expression: &Expression, budget: &Budget) -> Result<bool> {
        let Some(start) = self.repeats_from(expression.node()) else { return Ok(false) };
        let mut calculator = Calculator::new(&[], budget);
        for n in 0..start.max(self.period.preperiod) + self.period.period {
            if let Some(value) = self.at(n)
                && !expression.gives(&[n as i64], value, &mut calculator)?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// From where on `node` repeats with the period, where its form shows that.
    fn repeats_from(&self, node: Node<'_>) -> Option<usize> {
        let past = |bound: &Int| Some(bound.max(&Int::ZERO).to_usize().filter(|&bound| bound < LATEST_START)? + 1);
        let is_linear = |num: &Num| {
            Linear::of(num).terms.iter().all(|(atom, _)| *atom == Num::Var(0)) && !Node::Num(num).can_fail()
        };
        match node {
            Node::Num(Num::Binary(BinOp::Mod, dividend, modulus, _)) if is_linear(dividend) => {
                let modulus = modulus.constant()?.to_usize()?;
                self.period.period.is_multiple_of(modulus).then_some(0)
            }
            Node::Cond(Cond::Compare(_, Num::Var(_), Num::Const(bound))) => past(bound),
            Node::Cond(Cond::In(Num::Var(_), Set::Const(known))) => known.max().map_or(Some(0), past),
            Node::Num(Num::Var(_)) => None,
            _ => node.children().into_iter().try_fold(0, |start, child| Some(self.repeats_from(child)?.max(start))),
        }
    }
}
