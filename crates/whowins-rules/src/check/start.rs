//! The inputs, the start that they mean, and who starts.

use whowins_words::words;

use super::{Checked, Checker, Typed, at_most_max_variables, too_deep};
use crate::limits::MAX_DEPTH;
use crate::syntax::ast::{Declaration, Line, Statement};
use crate::{Cond, Data, Diagnostic, Num, PartRule, Span, StateVar, Type};

/// The `start` line, or its default.
pub(super) struct Start {
    pub inputs: Vec<String>,
    pub input_types: Vec<Type>,
    pub parts: Vec<PartRule>,
    pub span: Span,
}

/// An input that reuses a state name has its type, but keeps the order in which it is given.
fn input_type(input: &Declaration, state: &[StateVar]) -> Checked<Type> {
    if let Some(range) = &input.range {
        let hint = words!(
            "bound it in `limits {} in …`, or give the range to a state variable",
            "请在 `limits {} in …` 里限制它，或者把范围写在状态变量上",
            input.name.text
        );
        return Err(Diagnostic::at(range.span, words!("an input has no range", "输入不能带范围")).hint(hint));
    }
    let reused = state.iter().find(|variable| variable.name == input.name.text);
    Ok(input.kind.clone().or(reused.map(|variable| variable.kind.settled())).unwrap_or(Type::Number))
}

impl Checker<'_> {
    /// Leaves the inputs in scope in place of the state. Where the game `has_turn`, the first player starts.
    pub(super) fn start(
        &mut self,
        lines: &[Line],
        state: &[StateVar],
        state_span: Span,
        has_turn: bool,
    ) -> Checked<Start> {
        self.forget_state();
        let mut start = self.written_start(lines, state)?.unwrap_or_else(|| self.default_start(state, state_span));
        for part in &mut start.parts {
            part.target.extend(has_turn.then(|| Num::from(0)));
        }
        Ok(start)
    }

    fn written_start(&mut self, lines: &[Line], state: &[StateVar]) -> Checked<Option<Start>> {
        for line in lines {
            let Statement::Start(inputs, parts) = &line.statement else { continue };
            at_most_max_variables(inputs.len(), line.span)?;
            let input_types = inputs.iter().map(|input| input_type(input, state)).collect::<Checked<Vec<_>>>()?;
            for (index, (input, kind)) in inputs.iter().zip(&input_types).enumerate() {
                self.declare_input(&input.name, index, kind, state)?;
            }
            let parts = parts.iter().map(|part| self.part(part, state)).collect::<Checked<_>>()?;
            let inputs = inputs.iter().map(|input| input.name.text.clone()).collect();
            return Ok(Some(Start { inputs, input_types, parts, span: line.span }));
        }
        Ok(None)
    }

    fn default_start(&mut self, state: &[StateVar], span: Span) -> Start {
        let mut target = Vec::new();
        for (index, variable) in state.iter().enumerate() {
            let input = Typed::of(variable.kind.settled(), Data::Var(index));
            self.assume(&variable.name, input.clone());
            target.push(input.into_data().into_num());
        }
        let inputs = state.iter().map(|variable| variable.name.clone()).collect();
        let input_types = state.iter().map(|variable| variable.kind.settled()).collect();
        Start { inputs, input_types, parts: vec![PartRule::one(target)], span }
    }

    /// Who starts by the `first` lines, over the inputs.
    pub(super) fn starter(&mut self, lines: &[Line]) -> Checked<Num> {
        let mut choices = Vec::new();
        for line in lines {
            let Statement::First { player, condition } = &line.statement else { continue };
            if choices.len() == MAX_DEPTH {
                return Err(too_deep(line.span));
            }
            let condition = condition.as_ref().map_or(Ok(Cond::Const(true)), |condition| self.cond(condition))?;
            choices.push((condition, self.player(player)?));
        }
        let chosen = |otherwise, (condition, player)| match condition {
            Cond::Const(true) => player,
            condition => Num::choice(condition, player, otherwise),
        };
        Ok(choices.into_iter().rev().fold(Num::from(0), chosen))
    }
}
