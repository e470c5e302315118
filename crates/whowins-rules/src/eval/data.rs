//! Values of expressions of any type.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use whowins_words::words;

use super::arithmetic::{binary, guard};
use super::calculator::{Calculator, unbound};
use super::functions::{Work, mistyped};
use crate::{
    BinOp, Clause, Collector, Data, Datum, Diagnostic, Error, Fold, Function, Int, Member, Node, ParamValue, Pattern,
    Question, Span,
};

/// Answers what only solving the game can tell.
pub trait Oracle: Send {
    /// The answer for the start that `inputs` mean, or else for the present case. It has the type that the rule
    /// language gives the question. An error that has no place gets that of the question.
    fn answer(&mut self, question: Question, inputs: Option<&[Datum]>) -> Result<Datum, Error>;
}

/// An oracle that its owner can still reach while a calculator holds it.
pub type SharedOracle = Arc<Mutex<dyn Oracle>>;

impl Calculator {
    /// The value of an expression of any type.
    pub fn data(&mut self, data: &Data) -> Result<Datum, Error> {
        match data {
            Data::Const(value) => Ok(value.clone()),
            Data::Num(num) => self.num(num).map(Datum::Number),
            Data::Cond(cond) => self.cond(cond).map(Datum::Truth),
            Data::Set(set) => self.set(set).map(Datum::Set),
            Data::Var(index) => self.variables.get(*index).cloned().ok_or_else(unbound),
            Data::Local(slot) => self.locals.get(*slot).cloned().ok_or_else(unbound),
            Data::Param(index) => self.params.get(*index).map(ParamValue::datum).ok_or_else(unbound),
            Data::Let(named) => {
                if let Some(value) = self.recall(named.index) {
                    return Ok(value.clone());
                }
                let value = self.data(&named.body)?;
                self.remember(named.index, Node::Data(&named.body), value.clone());
                Ok(value)
            }
            Data::If(test, yes, no) => {
                let chosen = if self.cond(test)? { yes } else { no };
                self.data(chosen)
            }
            Data::Call(call) => {
                self.with_values(&call.arguments, |this, values| this.apply(call.function, values, call.at.0))
            }
            Data::Fold(fold, item, clauses, at) => self.fold(*fold, item, clauses, at.0),
            Data::Ask(question, None, at) => self.ask(*question, None, at.0),
            Data::Ask(question, Some(inputs), at) => {
                self.with_values(inputs, |this, values| this.ask(*question, Some(values), at.0))
            }
        }
    }

    /// The value of a function that is written at `span`.
    pub fn apply(&mut self, function: Function, arguments: &[Datum], span: Span) -> Result<Datum, Error> {
        if !self.is_literal
            && let Some(value) = self.directory.look_up(function, arguments, &mut self.meter)?
        {
            return Ok(value);
        }
        Work { meter: &mut self.meter, span }.apply(function, arguments)
    }

    /// Gives `work` the values of `items`. Nearly all calls have one or two, and a list for those would be half their cost.
    #[inline]
    fn with_values(
        &mut self,
        items: &[Data],
        work: impl FnOnce(&mut Calculator, &[Datum]) -> Result<Datum, Error>,
    ) -> Result<Datum, Error> {
        let values: &[Datum] = match items {
            [a] => &[self.data(a)?],
            [a, b] => &[self.data(a)?, self.data(b)?],
            _ => &items.iter().map(|item| self.data(item)).collect::<Result<Vec<_>, _>>()?,
        };
        work(self, values)
    }

    pub(super) fn number_of(&mut self, data: &Data) -> Result<Int, Error> {
        if let Datum::Number(value) = self.data(data)? { Ok(value) } else { Err(mistyped()) }
    }

    pub(super) fn truth_of(&mut self, data: &Data) -> Result<bool, Error> {
        if let Datum::Truth(value) = self.data(data)? { Ok(value) } else { Err(mistyped()) }
    }

    fn ask(&mut self, question: Question, inputs: Option<&[Datum]>, span: Span) -> Result<Datum, Error> {
        self.meter.tick(10)?;
        let mut oracle = self.oracle.as_ref().and_then(|oracle| oracle.lock().ok()).ok_or_else(unbound)?;
        oracle.answer(question, inputs).map_err(|error| error.map_input(|cause| cause.or_at(span)))
    }

    /// Gives the pattern's variables their values.
    pub fn bind_pattern(&mut self, pattern: &Pattern, value: Datum) -> Result<(), Error> {
        let (patterns, at) = match pattern {
            Pattern::Slot(slot) => {
                self.bind(*slot, value);
                return Ok(());
            }
            Pattern::Members(patterns, at) => (patterns, at),
        };
        let members = value.as_list().ok_or_else(mistyped)?;
        if members.len() != patterns.len() {
            let message = words!(
                "{} names cannot stand for the members of {}",
                "{} 个名字不能表示 {} 的元素",
                patterns.len(),
                value.brief()
            );
            return Err(Diagnostic::at(at.0, message)
                .hint(words!("give it one name, and take its members by index", "只用一个名字，再按下标取它的元素"))
                .into());
        }
        patterns.iter().zip(members.values()).try_for_each(|(pattern, member)| self.bind_pattern(pattern, member))
    }

    /// Shows `visit` each item, until it breaks; and says whether it did.
    fn each_item(
        &mut self,
        item: &Data,
        clauses: &[Clause],
        mut visit: impl FnMut(&mut Calculator, Datum) -> Result<ControlFlow<()>, Error>,
    ) -> Result<bool, Error> {
        let flow = self.run(clauses, &mut |this| {
            let value = this.data(item)?;
            visit(this, value)
        });
        flow.map(|flow| flow.is_break())
    }

    fn fold(&mut self, fold: Fold, item: &Data, clauses: &[Clause], span: Span) -> Result<Datum, Error> {
        match fold {
            Fold::List => {
                let mut list = Collector::new(span);
                self.each_item(item, clauses, |this, value| {
                    list.push(value, &mut this.meter).map(ControlFlow::Continue)
                })?;
                Ok(Datum::List(list.finish()))
            }
            Fold::Sum | Fold::Count => self.total(BinOp::Add, item, clauses, span).map(Datum::Number),
            Fold::Nimsum => self.total(BinOp::Xor, item, clauses, span).map(Datum::Number),
            Fold::Min | Fold::Max => self.extreme(fold, item, clauses, span),
            Fold::Mex => self.mex(item, clauses).map(Datum::Number),
            Fold::Any | Fold::All => {
                let decider = fold == Fold::Any;
                let is_decided = self.each_item(item, clauses, |_, value| {
                    Ok(if value == Datum::Truth(decider) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
                })?;
                Ok(Datum::Truth(is_decided == decider))
            }
        }
    }

    /// A condition that holds counts as 1.
    fn total(&mut self, op: BinOp, item: &Data, clauses: &[Clause], span: Span) -> Result<Int, Error> {
        let mut total = Int::ZERO;
        self.each_item(item, clauses, |this, value| {
            let number = match value {
                Datum::Number(number) => number,
                other => Int::from(u8::from(other == Datum::Truth(true))),
            };
            total = binary(op, &total, &number, span)?;
            this.charge(&total).map(ControlFlow::Continue)
        })?;
        Ok(total)
    }

    fn extreme(&mut self, fold: Fold, item: &Data, clauses: &[Clause], span: Span) -> Result<Datum, Error> {
        let mut best: Option<Datum> = None;
        self.each_item(item, clauses, |this, value| {
            this.meter.tick(value.size() / 4)?;
            let both = best.take().into_iter().chain([value]);
            best = if fold == Fold::Min { both.min() } else { both.max() };
            Ok(ControlFlow::Continue(()))
        })?;
        best.ok_or_else(|| {
            guard(span, words!("`{}` of nothing", "求 `{}` 时没有任何元素", fold.name().unwrap_or_default())).into()
        })
    }

    fn mex(&mut self, item: &Data, clauses: &[Clause]) -> Result<Int, Error> {
        let seen = self.comprehension(&item.clone().into_num(), clauses)?;
        let from_zero = seen.runs().iter().find(|(low, high)| (low..=high).contains(&&Int::ZERO));
        Ok(from_zero.map_or(Int::ZERO, |(_, high)| high + 1))
    }
}
