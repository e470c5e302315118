//! Names and types: the syntax tree becomes a [`Game`].
//!
//! Statements may stand in any order, so each kind is checked in its turn: players, params, state, `let`s, play, the
//! start, the judge format, and what is said about a case. Each may use the names of those before it.

mod builtin;
mod clauses;
mod collections;
mod counts;
mod expression;
mod fields;
mod format;
mod functions;
mod lets;
mod limits;
mod play;
mod players;
mod relations;
mod report;
mod scope;
mod start;
mod typed;

use std::sync::Arc;

use whowins_words::{Words, words};

pub(crate) use report::Case;
pub(crate) use scope::{Checker, Meaning, too_deep, type_too_large};
use start::Start;
pub(crate) use typed::{Symbolic, Typed};

use crate::limits::MAX_VARIABLES;
use crate::syntax::ast::{Declaration, Expr, Kind, Line, Statement, Word};
use crate::syntax::{Dialect, Parser};
use crate::{Data, Diagnostic, Game, Num, Param, ParamDefault, Source, Span, StateVar, Type};

pub(crate) type Checked<T> = Result<T, Diagnostic>;

/// How many slips in one text are reported.
const MOST_SLIPS: usize = 8;

/// The game that `source` states. `assumed` is its encoding, where that is an unsure guess.
pub(crate) fn game(source: &Arc<Source>, assumed: Option<&str>) -> Checked<Game> {
    let mut parser = Parser::new(&source.text, Dialect::Rules)?;
    let lines = parser.lines()?;
    let has_turn = parser.mentions_turn() || play::names_a_player(&lines);
    let mut checker = Checker::new(source);
    let players = checker.players(&lines)?;
    checker.announce(&lines);
    let params = checker.params(&lines)?;
    let (state, state_span) = checker.state(&lines)?;
    checker.turn = has_turn.then_some(state.len());
    checker.distinct_lets(&lines)?;
    checker.define_lets(&lines);
    let unfit_for_play = checker.unfit_lets(&lines)?;
    let mut rules = checker.play(&lines, &state)?;
    let Start { inputs, input_types, parts, span } = checker.start(&lines, &state, state_span, has_turn)?;
    rules.start = parts;
    rules.start_span = span;
    rules.set_starter(checker.starter(&lines)?, has_turn);
    let case = Case { inputs: &inputs, input_types: &input_types, counts: &[], state: &state, rules: &rules };
    let format = checker.format(&lines, &params, &case, &unfit_for_play)?;
    let slips = doubtful_encoding(&parser, assumed).into_iter().chain(parser.slips).chain(checker.slips);
    Ok(Game {
        source: Arc::clone(source),
        title: title(&lines).map(Words::verbatim),
        players,
        first: rules.starter.constant().map_or(0, |starter| usize::from(!starter.is_zero())),
        swapped: false,
        params,
        state,
        has_turn,
        has_start_line: span != state_span,
        inputs,
        input_types,
        locals: checker.locals,
        lets: checker.lets,
        rules,
        format,
        slips: slips.take(MOST_SLIPS).map(|slip| slip.within(source)).collect(),
    })
}

/// A guess about comments alone can do no harm, and gets no warning.
fn doubtful_encoding(parser: &Parser<'_>, assumed: Option<&str>) -> Option<Diagnostic> {
    let message =
        words!("the rules are not in UTF-8, and {} was assumed", "规则不是 UTF-8 编码，已按 {} 读取", assumed?);
    let hint = words!("if these letters are wrong, save the file in UTF-8", "如果这些字不对，请把文件保存为 UTF-8");
    Some(Diagnostic::at(parser.first_foreign_word()?, message).hint(hint))
}

fn title(lines: &[Line]) -> Option<String> {
    lines.iter().find_map(|line| if let Statement::Name(text) = &line.statement { Some(text.clone()) } else { None })
}

fn at_most_max_variables(count: usize, span: Span) -> Checked<()> {
    let refusal = || {
        Diagnostic::at(
            span,
            words!("too many variables: the limit is {MAX_VARIABLES}", "变量太多：最多 {MAX_VARIABLES} 个"),
        )
        .hint(words!("give many heaps as a sum: `3 + 4 + 5`", "很多堆请写成游戏之和：`3 + 4 + 5`"))
    };
    if count > MAX_VARIABLES { Err(refusal()) } else { Ok(()) }
}

impl Checker<'_> {
    /// Notes every declared name, so that one used out of its scope gets the reason and never means a built-in.
    fn announce(&mut self, lines: &[Line]) {
        for line in lines {
            let (names, reason): (Vec<&Word>, _) = match &line.statement {
                Statement::Param(name, _) => (
                    vec![name],
                    words!("a param's default may use only earlier params", "参数的默认值只能用它前面的参数"),
                ),
                Statement::Let(definition) => (vec![&definition.name], lets::SCOPE_OF_A_LET),
                Statement::State(variables) => {
                    let names = variables.iter().map(|variable| &variable.name).collect();
                    (
                        names,
                        words!(
                            "the state is known only in `let`s, moves and endings",
                            "只有在 `let`、走法和终局条件里才知道局面"
                        ),
                    )
                }
                _ => continue,
            };
            self.elsewhere.extend(names.into_iter().map(|name| (name.text.clone(), reason.clone())));
        }
    }

    fn params(&mut self, lines: &[Line]) -> Checked<Vec<Param>> {
        let mut params = Vec::new();
        for line in lines {
            let Statement::Param(name, value) = &line.statement else { continue };
            let is_data = |kind: &Type| !kind.holds(&|part| matches!(part, Type::Truth | Type::Player | Type::Outcome));
            let default = match self.value(value)? {
                Typed::Num(num) => ParamDefault::Number(num),
                Typed::Set(set) => ParamDefault::Set(set),
                Typed::Data(kind, data) if is_data(&kind) => ParamDefault::Data(kind.settled(), data),
                other => {
                    let found = other.kind().in_words();
                    let message = words!(
                        "a param is a number, a finite set, a text or a list, and this is {found}",
                        "参数只能是数、有限集合、字符串或列表，而这是{found}"
                    );
                    return Err(
                        Diagnostic::at(value.span, message).hint(words!("use 0 and 1 for a switch", "开关请用 0 和 1"))
                    );
                }
            };
            let param = Param { name: name.text.clone(), default, span: line.span };
            self.declare(name, Meaning::of(Typed::of(param.kind(), Data::Param(params.len()))))?;
            params.push(param);
        }
        Ok(params)
    }

    fn range(&mut self, range: &Expr) -> Checked<(Num, Num)> {
        match &range.kind {
            Kind::Range(low, high) => Ok((self.num(low)?, self.num(high)?)),
            _ => Err(Diagnostic::at(range.span, words!("expected a range", "这里应该是范围"))
                .hint(words!("write it like `0..9`", "可以这样写：`0..9`"))),
        }
    }

    fn state(&mut self, lines: &[Line]) -> Checked<(Vec<StateVar>, Span)> {
        let found = lines.iter().find_map(|line| {
            if let Statement::State(variables) = &line.statement { Some((variables, line.span)) } else { None }
        });
        let (variables, span) = found.ok_or_else(|| {
            let hint = words!(
                "say what a position is, then how to move: `state n; move n - k for k in 1..3`",
                "先说明局面是什么，再说明怎么走：`state n; move n - k for k in 1..3`"
            );
            Diagnostic::at(
                lines.first().map_or(Span::default(), |line| line.span),
                words!("the rules have no `state` line", "规则中没有 `state` 行"),
            )
            .hint(hint)
        })?;
        at_most_max_variables(variables.len(), span)?;
        let state = variables.iter().map(|variable| self.state_variable(variable)).collect::<Checked<Vec<_>>>()?;
        for (index, (declared, variable)) in variables.iter().zip(&state).enumerate() {
            self.declare(&declared.name, Meaning::of(Typed::of(variable.kind.settled(), Data::Var(index))))?;
        }
        Ok((state, span))
    }

    fn state_variable(&mut self, Declaration { name, kind, range }: &Declaration) -> Checked<StateVar> {
        let kind = kind.clone().unwrap_or(Type::Number);
        let span = range.as_ref().map_or(name.span, |range| name.span.to(range.span));
        if range.is_some() && !kind.holds(&|part| *part == Type::Number) {
            let message =
                words!("a range bounds numbers, and `{}` holds none", "范围只能限制数，而 `{}` 不含数", name.text);
            return Err(Diagnostic::at(span, message).hint(words!(
                "say what the input may hold in `limits {} in …`",
                "输入的内容请在 `limits {} in …` 里说明",
                name.text
            )));
        }
        let is_unbounded_below = matches!(range, Some(Expr { kind: Kind::Name(word), .. }) if word == "integers");
        let range = range.as_ref().filter(|_| !is_unbounded_below).map(|range| self.range(range)).transpose()?;
        Ok(StateVar { name: name.text.clone(), kind, range, is_unbounded_below, span })
    }
}
