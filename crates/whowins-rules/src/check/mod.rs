//! Names and types: the syntax tree becomes a [`Game`].
//!
//! Statements may stand in any order, so each kind is checked in its turn: players, params, state, `let`s, play, the
//! start, and the judge format. Each may use the names of those before it.

mod builtin;
mod expression;
mod fields;
mod format;
mod players;
mod scope;

use std::sync::Arc;

pub(crate) use scope::{Checker, Meaning, Symbolic, Typed, too_deep};

use crate::limits::MAX_VARIABLES;
use crate::rules::{live, other_turn};
use crate::syntax::ast::{Clause, Expr, Kind, Line, Part, Statement, Word};
use crate::syntax::{Dialect, Parser};
use crate::{
    Cond, Diagnostic, Ending, Game, MoveRule, Num, Outcome, Param, ParamDefault, PartRule, Rules, Set, Source, Span,
    StateVar,
};

pub(crate) type Checked<T> = Result<T, Diagnostic>;

/// How many slips in one text are reported.
const MOST_SLIPS: usize = 8;

/// The game that `source` states. `assumed` is its encoding, where that is an unsure guess.
pub(crate) fn game(source: &Arc<Source>, assumed: Option<&str>) -> Checked<Game> {
    let mut parser = Parser::new(&source.text, Dialect::Rules)?;
    let has_turn = parser.mentions_turn();
    let lines = parser.lines()?;
    let mut checker = Checker::new(source);
    let players = checker.players(&lines)?;
    checker.announce(&lines);
    let params = checker.params(&lines)?;
    let (state, state_span) = checker.state(&lines)?;
    checker.turn = has_turn.then_some(state.len());
    checker.define_lets(&lines)?;
    let mut rules = checker.play(&lines, &state)?;
    let Start { inputs, parts, span } = checker.start(&lines, &state, state_span)?;
    rules.start = parts;
    rules.start_span = span;
    for part in &mut rules.start {
        part.target.extend(has_turn.then(|| Num::from(0)));
    }
    let format = checker.format(&lines, &params, &inputs)?;
    let slips = doubtful_encoding(&parser, assumed).into_iter().chain(parser.slips).chain(checker.slips);
    Ok(Game {
        source: Arc::clone(source),
        title: title(&lines),
        players,
        first: 0,
        swapped: false,
        params,
        state,
        has_turn,
        inputs,
        locals: checker.locals,
        lets: checker.lets,
        rules,
        format,
        slips: slips.take(MOST_SLIPS).map(|slip| slip.within(source)).collect(),
    })
}

/// A guess about comments alone can do no harm, and gets no warning.
fn doubtful_encoding(parser: &Parser<'_>, assumed: Option<&str>) -> Option<Diagnostic> {
    let message = format!("the rules are not in UTF-8, and {} was assumed", assumed?);
    let hint = "if these letters are wrong, save the file in UTF-8";
    Some(Diagnostic::at(parser.first_foreign_word()?, message).hint(hint))
}

fn title(lines: &[Line]) -> Option<String> {
    lines.iter().find_map(|line| if let Statement::Name(text) = &line.statement { Some(text.clone()) } else { None })
}

/// The `start` line, or its default.
struct Start {
    inputs: Vec<String>,
    parts: Vec<PartRule>,
    span: Span,
}

fn at_most_max_variables(count: usize, span: Span) -> Checked<()> {
    let refusal = || {
        Diagnostic::at(span, format!("too many variables: the limit is {MAX_VARIABLES}"))
            .hint("give many heaps as a sum: `3 + 4 + 5`")
    };
    if count > MAX_VARIABLES { Err(refusal()) } else { Ok(()) }
}

impl Checker<'_> {
    /// Notes every declared name, so that one used out of its scope gets the reason and never means a built-in.
    fn announce(&mut self, lines: &[Line]) {
        for line in lines {
            let (names, reason): (Vec<&Word>, _) = match &line.statement {
                Statement::Param(name, _) => (vec![name], "a param's default may use only earlier params"),
                Statement::Let(name, _) => (vec![name], "a `let` may be used in moves, endings and later `let`s"),
                Statement::State(variables) => {
                    let names = variables.iter().map(|(name, _)| name).collect();
                    (names, "the state is known only in `let`s, moves and endings")
                }
                _ => continue,
            };
            self.elsewhere.extend(names.into_iter().map(|name| (name.text.clone(), reason)));
        }
    }

    fn params(&mut self, lines: &[Line]) -> Checked<Vec<Param>> {
        let mut params = Vec::new();
        for line in lines {
            let Statement::Param(name, value) = &line.statement else { continue };
            let (default, meaning) = match self.typed(value)? {
                Typed::Num(num) => (ParamDefault::Number(num), Typed::Num(Num::Param(params.len()))),
                Typed::Set(set) => {
                    (ParamDefault::Set(self.finite(set, value.span)?), Typed::Set(Set::Param(params.len())))
                }
                other => {
                    let message = format!("a param is a number or a finite set, and this is {}", other.kind());
                    return Err(Diagnostic::at(value.span, message).hint("use 0 and 1 for a switch"));
                }
            };
            self.declare(name, Meaning::of(meaning))?;
            params.push(Param { name: name.text.clone(), default });
        }
        Ok(params)
    }

    fn range(&mut self, range: &Expr) -> Checked<(Num, Num)> {
        match &range.kind {
            Kind::Range(low, high) => Ok((self.num(low)?, self.num(high)?)),
            _ => Err(Diagnostic::at(range.span, "expected a range").hint("write it like `0..9`")),
        }
    }

    fn state(&mut self, lines: &[Line]) -> Checked<(Vec<StateVar>, Span)> {
        let found = lines.iter().find_map(|line| {
            if let Statement::State(variables) = &line.statement { Some((variables, line.span)) } else { None }
        });
        let (variables, span) = found.ok_or_else(|| {
            let hint = "say what a position is, then how to move: `state n; move n - k for k in 1..3`";
            Diagnostic::at(lines.first().map_or(Span::default(), |line| line.span), "the rules have no `state` line")
                .hint(hint)
        })?;
        at_most_max_variables(variables.len(), span)?;
        let mut state = Vec::new();
        for (name, range) in variables {
            let span = range.as_ref().map_or(name.span, |range| name.span.to(range.span));
            state.push(StateVar {
                name: name.text.clone(),
                range: range.as_ref().map(|range| self.range(range)).transpose()?,
                span,
            });
        }
        for (index, (name, _)) in variables.iter().enumerate() {
            self.declare(name, Meaning::of(Typed::Num(Num::Var(index))))?;
        }
        Ok((state, span))
    }

    fn define_lets(&mut self, lines: &[Line]) -> Checked<()> {
        for line in lines {
            if let Statement::Let(name, body) = &line.statement {
                self.define(name, body)?;
            }
        }
        Ok(())
    }

    /// The moves and the endings, with no start yet.
    fn play(&mut self, lines: &[Line], state: &[StateVar]) -> Checked<Rules> {
        let mut moves = Vec::new();
        let mut endings = Vec::new();
        let mut stuck = Vec::new();
        for &Line { ref statement, span } in lines {
            match statement {
                Statement::Move { split, parts, clauses } => {
                    moves.push(self.move_rule(*split, parts, clauses, span, state)?)
                }
                Statement::Ending { stuck: is_stuck, outcome, condition } => {
                    let condition = match condition {
                        Some(condition) => self.cond(condition)?,
                        None => Cond::Const(true),
                    };
                    let list = if *is_stuck { &mut stuck } else { &mut endings };
                    list.push(Ending { outcome: *outcome, condition, span });
                }
                _ => {}
            }
        }
        stuck.push(Ending { outcome: Outcome::Lose, condition: Cond::Const(true), span: Span::default() });
        Ok(Rules { start: Vec::new(), start_span: Span::default(), endings, moves, stuck: live(stuck) })
    }

    fn part(&mut self, part: &Part, state: &[StateVar]) -> Checked<PartRule> {
        let copies = part.copies.as_ref().map(|copies| self.num(copies)).transpose()?;
        let coordinates =
            if let Kind::Tuple(items) = &part.target.kind { &items[..] } else { std::slice::from_ref(&part.target) };
        if coordinates.len() != state.len() {
            let names: Vec<&str> = state.iter().map(|variable| variable.name.as_str()).collect();
            let hint = match names[..] {
                [_] => "to leave several heaps, write `split a, b` with no brackets round them".to_owned(),
                _ => format!("give the whole position in brackets: `({})`", names.join(", ")),
            };
            let plural = if state.len() == 1 { "" } else { "s" };
            let message =
                format!("a position has {} number{plural}, and this target has {}", state.len(), coordinates.len());
            return Err(Diagnostic::at(part.target.span, message).hint(hint));
        }
        Ok(PartRule {
            copies,
            target: coordinates.iter().map(|coordinate| self.num(coordinate)).collect::<Checked<_>>()?,
        })
    }

    fn move_rule(
        &mut self,
        split: bool,
        parts: &[Part],
        clauses: &[Clause],
        span: Span,
        state: &[StateVar],
    ) -> Checked<MoveRule> {
        if !split && !matches!(parts, [Part { copies: None, .. }]) {
            let hint = match state.len() {
                1 => "use `split` to leave several heaps, or one `move` line for each choice",
                _ => "put the position in brackets, like `move (a - 1, b)`, or use `split` to leave several",
            };
            return Err(Diagnostic::at(span, "a `move` has one target").hint(hint));
        }
        let (clauses, mut parts) =
            self.under(clauses, |this| parts.iter().map(|part| this.part(part, state)).collect::<Checked<Vec<_>>>())?;
        for part in &mut parts {
            part.target.extend(self.turn.map(other_turn));
        }
        Ok(MoveRule { clauses, parts, span })
    }

    /// Leaves the inputs in scope in place of the state.
    fn start(&mut self, lines: &[Line], state: &[StateVar], state_span: Span) -> Checked<Start> {
        self.forget_state();
        for line in lines {
            let Statement::Start(inputs, parts) = &line.statement else { continue };
            at_most_max_variables(inputs.len(), line.span)?;
            for (index, name) in inputs.iter().enumerate() {
                self.declare_input(name, index, state)?;
            }
            let parts = parts.iter().map(|part| self.part(part, state)).collect::<Checked<_>>()?;
            let inputs = inputs.iter().map(|name| name.text.clone()).collect();
            return Ok(Start { inputs, parts, span: line.span });
        }
        let whole = PartRule { copies: None, target: (0..state.len()).map(Num::Var).collect() };
        let inputs = state.iter().map(|variable| variable.name.clone()).collect();
        Ok(Start { inputs, parts: vec![whole], span: state_span })
    }
}
