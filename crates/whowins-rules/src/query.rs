//! Expressions over a game's inputs that are typed outside its file, such as the condition that keeps a table's rows.

use std::sync::Arc;

use crate::check::{Case, Checked, Checker, Symbolic, Typed};
use crate::syntax::ast::{Expr, Line};
use crate::syntax::{Dialect, Parser};
use crate::typed_in::parse;
use crate::{Cond, Data, Diagnostic, Game, Num, Outcome, Set, Source};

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
    may_ask: bool,
}

impl<'a> QueryScope<'a> {
    /// The params and inputs of `game`, then `more`.
    pub fn new(game: &'a Game, more: &[(&'a str, Variable)]) -> QueryScope<'a> {
        QueryScope { game, more: more.to_vec(), may_ask: false }
    }

    /// With the names that `print` may use too, but for the counts: the questions, and the game's `let`s.
    #[must_use]
    pub fn asking(self) -> QueryScope<'a> {
        QueryScope { may_ask: true, ..self }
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
        let checked = parse(source, Dialect::Rules, Parser::expression).and_then(|expr| {
            // The further names never change the meaning of an expression that does without them.
            match rule(&mut self.checker(source), &expr) {
                Err(_) if self.may_ask => self.check_asking(source, |checker| rule(checker, &expr)),
                checked => checked,
            }
        });
        checked.map_err(|cause| cause.within(source))
    }

    /// The rules are read as if they stood after the query, so no span in a `let` can point into the query.
    fn check_asking<T>(&self, source: &Source, rule: impl FnOnce(&mut Checker<'_>) -> Checked<T>) -> Checked<T> {
        let Game { inputs, input_types, state, rules, players, .. } = self.game;
        let text = &self.game.source.text;
        let shifted = format!("{}\n{text}", " ".repeat(source.text.len()));
        let lines: Vec<Line> = Parser::new(&shifted, Dialect::Rules)?.lines()?;
        let both = Source::new(source.origin.clone(), format!("{}\n{text}", source.text));
        let mut checker = self.checker(&both);
        checker.know_players(players);
        checker.enter_case(&lines, &Case { inputs, input_types, counts: &[], state, rules });
        rule(&mut checker)
    }

    fn checker<'s>(&self, source: &'s Source) -> Checker<'s> {
        let mut checker = Checker::new(source);
        checker.locals.clone_from(&self.game.locals);
        for (index, &(name, kind)) in (self.game.inputs.len()..).zip(&self.more) {
            checker.optional.extend((kind == Variable::Optional).then_some(index));
            if kind == Variable::Outcome {
                checker.provide(name, Typed::Symbol(Symbolic::Outcome, Num::Var(index)));
                for outcome in Outcome::ALL {
                    checker.provide(outcome.word(), Typed::Symbol(Symbolic::Outcome, Num::from(outcome as usize)));
                }
            } else {
                checker.provide(name, Typed::Num(Num::Var(index)));
            }
        }
        for (index, param) in self.game.params.iter().enumerate() {
            checker.assume(&param.name, Typed::of(param.kind(), Data::Param(index)));
        }
        for (index, (name, kind)) in self.game.inputs.iter().zip(&self.game.input_types).enumerate() {
            checker.assume(name, Typed::of(kind.settled(), Data::Var(index)));
        }
        checker
    }
}
