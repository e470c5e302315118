//! What is said about one case: `assume`, `print`, and the questions that `print` may ask.

use whowins_words::words;

use super::builtin::wrong_arguments;
use super::lets::definitions;
use super::{Checked, Checker, Symbolic, Typed};
use crate::format::{Assumption, Print};
use crate::syntax::ast::{Expr, Line, Statement};
use crate::{At, Data, Diagnostic, Function, Node, Num, Outcome, Question, Rules, Span, StateVar, Type};

/// What a case has, beside the params.
pub(crate) struct Case<'a> {
    pub inputs: &'a [String],
    pub input_types: &'a [Type],
    pub counts: &'a [String],
    pub state: &'a [StateVar],
    pub rules: &'a Rules,
}

/// What the types of questions depend on.
#[derive(Clone)]
pub(super) struct Questions {
    inputs: Vec<(String, Type)>,
    /// What a move leaves: a position, or in a game with `split` a list of them.
    target: Type,
    is_scoring: bool,
}

impl Questions {
    fn answer(&self, question: Question) -> Type {
        match question {
            Question::Case | Question::Score | Question::Plies | Question::Grundy => Type::Number,
            Question::Outcome => Type::Outcome,
            Question::Best => Type::list(Type::Tuple(vec![Type::Number, self.target.clone()])),
            Question::Options => Type::list(Type::Tuple(vec![self.target.clone(), Type::Outcome, Type::Plies])),
        }
    }
}

/// Plies that are undefined are printed alike, by themselves and within their tuple.
fn printed(item: Data) -> Data {
    match item {
        Data::Call(mut call) if call.function == Function::Defined => call.arguments.remove(0),
        other => other,
    }
}

impl<'a> Checker<'a> {
    /// The names of the `let`s that play cannot use. Without a `print` or an `assume` to use it, such a `let` is an error.
    pub(super) fn unfit_lets(&self, lines: &[Line]) -> Checked<Vec<String>> {
        let names = definitions(lines).map(|definition| &definition.name.text);
        let unfit: Vec<String> = names.filter(|name| self.unfit.contains_key(*name)).cloned().collect();
        let has_reports =
            lines.iter().any(|line| matches!(line.statement, Statement::Print { .. } | Statement::Assume(_)));
        match unfit.first() {
            Some(name) if !has_reports => Err(self.unfit[name].clone()),
            _ => Ok(unfit),
        }
    }

    /// Puts in scope all that `print` may use: the inputs, the counts, the questions, and the `let`s over those.
    pub(crate) fn enter_case(&mut self, lines: &'a [Line], case: &Case<'_>) {
        let inputs: Vec<(String, Type)> =
            case.inputs.iter().cloned().zip(case.input_types.iter().map(Type::settled)).collect();
        let counts = case.counts.iter().map(|name| (name.clone(), Type::Number));
        for (index, (name, kind)) in inputs.iter().cloned().chain(counts).enumerate() {
            self.assume(&name, Typed::of(kind, Data::Var(index)));
        }
        for outcome in Outcome::ALL {
            self.provide(outcome.word(), Typed::Symbol(Symbolic::Outcome, Num::from(outcome as usize)));
        }
        let position = Type::together(case.state.iter().map(|variable| variable.kind.settled()).collect());
        let target = if case.rules.has_splits() { Type::list(position) } else { position };
        self.questions = Some(Questions { inputs, target, is_scoring: case.rules.is_scoring() });
        self.define_lets(lines);
    }

    /// The `assume` lines and the `print` lines. A `let` that is `unfit_for_play` must make sense for them.
    pub(super) fn reports(
        &mut self,
        lines: &'a [Line],
        case: &Case<'_>,
        unfit_for_play: &[String],
    ) -> Checked<(Vec<Assumption>, Vec<Print>)> {
        let mut assumptions = Vec::new();
        let mut prints = Vec::new();
        let reports: Vec<&Line> = lines
            .iter()
            .filter(|line| matches!(line.statement, Statement::Print { .. } | Statement::Assume(_)))
            .collect();
        if !reports.is_empty() {
            self.forget_state();
            self.enter_case(lines, case);
        }
        if let Some(cause) = unfit_for_play.iter().find_map(|name| self.unfit.get(name)) {
            return Err(cause.clone());
        }
        for &Line { ref statement, span } in reports {
            match statement {
                Statement::Assume(condition) => assumptions.push(self.assumption(condition, span)?),
                Statement::Print { is_choice, items, clauses } => {
                    let item = |this: &mut Self, item| {
                        this.value(item).map(|value| (value.kind(), printed(value.into_data())))
                    };
                    let (clauses, items) =
                        self.under(clauses, |this| items.iter().map(|own| item(this, own)).collect())?;
                    prints.push(Print { items, clauses, is_choice: *is_choice, span });
                }
                _ => {}
            }
        }
        match lines.iter().find(|line| matches!(line.statement, Statement::Say(_))) {
            Some(say) if !prints.is_empty() => Err(Diagnostic::at(
                say.span,
                words!("`print` stands in place of `say`", "`print` 和 `say` 不能同时使用"),
            )
            .hint(words!(
                "keep one: `print if outcome == win then \"Yes\" else \"No\"` does what `say` does",
                "只保留一个：`print if outcome == win then \"Yes\" else \"No\"` 与 `say` 的作用相同"
            ))),
            _ => Ok((assumptions, prints)),
        }
    }

    fn assumption(&mut self, condition: &Expr, span: Span) -> Checked<Assumption> {
        let condition = self.cond(condition)?;
        if Node::Cond(&condition).walk().any(Node::is_question) {
            let hint = words!(
                "it may use params, inputs and counts, but not what comes of play",
                "它可以用参数、输入和数量，但不能用对局的结果"
            );
            return Err(Diagnostic::at(
                span,
                words!("an `assume` is a promise about the input", "`assume` 是对输入的保证"),
            )
            .hint(hint));
        }
        Ok(Assumption { condition, span })
    }

    /// The question of that name, about the start that `inputs` mean or about this case; `None` where there is no such.
    pub(super) fn question(&mut self, name: &str, inputs: Option<&[Expr]>, span: Span) -> Option<Checked<Typed>> {
        let question = Question::ALL.into_iter().find(|question| question.name() == name)?;
        let questions = self.questions.clone().filter(|_| inputs.is_none() || question != Question::Case)?;
        if question == Question::Score && !questions.is_scoring {
            let hint = words!(
                "a move scores with `gains`, and an ending with `payoff`",
                "走法用 `gains` 得分，终局用 `payoff` 得分"
            );
            return Some(Err(Diagnostic::at(span, words!("this game has no scores", "这个游戏不计分")).hint(hint)));
        }
        if matches!(question, Question::Plies | Question::Grundy) && questions.is_scoring {
            return Some(Err(Diagnostic::at(span, words!("a scoring game has no `{name}`", "计分游戏没有 `{name}`"))
                .hint(words!("ask for `score`", "请改用 `score`"))));
        }
        let inputs = inputs.map(|inputs| self.other_start(name, inputs, &questions, span)).transpose();
        Some(inputs.map(|inputs| Typed::of(questions.answer(question), Data::Ask(question, inputs, At(span)))))
    }

    fn other_start(&mut self, name: &str, given: &[Expr], questions: &Questions, span: Span) -> Checked<Vec<Data>> {
        if given.len() != questions.inputs.len() {
            let names: Vec<&str> = questions.inputs.iter().map(|(name, _)| name.as_str()).collect();
            return Err(wrong_arguments(
                name,
                words!("the inputs of a start: `{name}({})`", "一个初始局面的输入：`{name}({})`", names.join(", ")),
                span,
            ));
        }
        let fitted = |(input, (_, kind)): (&Expr, &(String, Type))| {
            let value = self.typed(input)?;
            Ok(self.fitted(value, kind, input.span)?.1)
        };
        given.iter().zip(&questions.inputs).map(fitted).collect()
    }
}
