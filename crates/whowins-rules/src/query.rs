//! Expressions typed outside a file: numbers, the values of params, and conditions over a game's inputs.

use std::sync::Arc;

use whowins_budget::{Budget, Stop};

use crate::check::{Checked, Checker, Symbolic, Typed};
use crate::syntax::ast::{Expr, Kind};
use crate::syntax::{Dialect, Parser};
use crate::{
    Calculator, Cond, Diagnostic, Error, Game, Int, Num, Outcome, ParamDefault, ParamValue, Set, Source, Span,
};

/// Ample for any number within the limits, and short enough to refuse a huge set quickly.
const STEPS: u64 = 50_000_000;

fn parse<'a>(source: &'a Source, dialect: Dialect, rule: fn(&mut Parser<'a>) -> Checked<Expr>) -> Checked<Expr> {
    let mut parser = Parser::new(&source.text, dialect)?;
    let expr = rule(&mut parser)?;
    parser.finish().map(|()| expr)
}

/// Works out a value that depends on nothing. Only the end of the caller's own budget is a stop.
fn constant<T>(
    source: &Arc<Source>,
    budget: &Budget,
    work: impl FnOnce(&mut Calculator) -> Result<T, Error>,
) -> Result<T, Error> {
    let cause = match work(&mut Calculator::new(&[], &budget.with_steps(STEPS))) {
        Err(Error::Input(cause)) => cause,
        Err(Error::Stop(Stop::Steps)) => {
            budget.check()?;
            let whole = Span { start: 0, end: source.text.len() };
            Diagnostic::at(whole, "this takes too long to work out").hint("write something smaller")
        }
        other => return other,
    };
    Err(cause.within(source).into())
}

/// A number as typed on the command line: `1000000`, `1,000,000`, `1e6`, `10^6` or `2^64-1`. It may be negative.
pub fn parse_number(origin: &str, text: &str, budget: &Budget) -> Result<Int, Error> {
    let source = Source::new(origin, text);
    constant(&source, budget, |calculator| {
        let hint = "write a number like `1000000`, `1,000,000`, `1e6`, `10^6` or `2^64-1`";
        let expr = parse(&source, Dialect::Number, Parser::expression)
            .map_err(|cause| if text.contains(',') { cause.hint(hint) } else { cause })?;
        if let Kind::Name(_) = expr.kind {
            return Err(Diagnostic::at(expr.span, format!("`{text}` is not a number")).hint(hint).into());
        }
        calculator.num(&Checker::new(&source).num(&expr)?)
    })
}

impl Game {
    /// The value of a param as a user types it: a number; or for a set `1,4`, `1..5`, `{1, 4}` or nothing.
    pub fn parse_param(&self, index: usize, text: &str, budget: &Budget) -> Result<ParamValue, Error> {
        let param = &self.params[index];
        let origin = format!("the value of {}", param.name);
        if let ParamDefault::Number(_) = param.default {
            return parse_number(&origin, text, budget).map(ParamValue::Number);
        }
        let source = Source::new(origin, text);
        constant(&source, budget, |calculator| {
            let list = parse(&source, Dialect::Number, Parser::list)?;
            let mut checker = Checker::new(&source);
            let set = match &list.kind {
                Kind::List(items)
                    if let [only] = &items[..]
                        && let Typed::Set(set) = checker.typed(only)? =>
                {
                    set
                }
                _ => checker.set(&list)?,
            };
            calculator.set(&checker.finite(set, list.span)?).map(ParamValue::Set)
        })
    }
}

/// What a variable of a query holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    /// Any integer.
    Number,
    /// A natural number, or -1 where it is undefined; then no comparison with it holds.
    Optional,
    /// `Outcome as usize`; it can be compared with `win`, `lose` and `draw`.
    Outcome,
}

/// The names that a typed expression may use: a game's params and inputs, and any further variables.
/// `Num::Var` counts the inputs first. An input or a param hides a further variable of its name.
pub struct QueryScope<'a> {
    game: &'a Game,
    more: Vec<(&'a str, Variable)>,
}

impl<'a> QueryScope<'a> {
    /// The params and inputs of `game`, then `more`.
    pub fn new(game: &'a Game, more: &[(&'a str, Variable)]) -> QueryScope<'a> {
        QueryScope { game, more: more.to_vec() }
    }

    /// Checks a condition.
    pub fn cond(&self, source: &Arc<Source>) -> Result<Cond, Diagnostic> {
        self.check(source, |checker, expr| checker.cond(expr))
    }

    /// Checks a number.
    pub fn num(&self, source: &Arc<Source>) -> Result<Num, Diagnostic> {
        self.check(source, |checker, expr| checker.num(expr))
    }

    /// Checks a finite set.
    pub fn set(&self, source: &Arc<Source>) -> Result<Set, Diagnostic> {
        self.check(source, |checker, expr| checker.set(expr).and_then(|set| checker.finite(set, expr.span)))
    }

    fn check<T>(&self, source: &Arc<Source>, rule: fn(&mut Checker<'_>, &Expr) -> Checked<T>) -> Checked<T> {
        let mut checker = Checker::new(source);
        checker.locals.clone_from(&self.game.locals);
        for (index, &(name, kind)) in (self.game.inputs.len()..).zip(&self.more) {
            checker.optional.extend((kind == Variable::Optional).then_some(index));
            if kind == Variable::Outcome {
                checker.assume(name, Typed::Symbol(Symbolic::Outcome, Num::Var(index)));
                for outcome in Outcome::ALL {
                    checker.provide(outcome.word(), Typed::Symbol(Symbolic::Outcome, Num::from(outcome as usize)));
                }
            } else {
                checker.assume(name, Typed::Num(Num::Var(index)));
            }
        }
        for (index, param) in self.game.params.iter().enumerate() {
            let is_set = matches!(param.default, ParamDefault::Set(_));
            checker.assume(
                &param.name,
                if is_set { Typed::Set(Set::Param(index)) } else { Typed::Num(Num::Param(index)) },
            );
        }
        for (index, name) in self.game.inputs.iter().enumerate() {
            checker.assume(name, Typed::Num(Num::Var(index)));
        }
        let checked = parse(source, Dialect::Rules, Parser::expression).and_then(|expr| rule(&mut checker, &expr));
        checked.map_err(|cause| cause.within(source))
    }
}
