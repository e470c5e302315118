//! What inputs mean: the sum that play starts from, and who starts.

use whowins_words::{Words, words};

use super::Evaluator;
use crate::{Datum, Diagnostic, Error, Game, Int, Position, Sum, Type};

/// That the inputs are as many as the game takes, and of its types.
fn check_form(game: &Game, inputs: &[Datum]) -> Result<(), Diagnostic> {
    if inputs.len() != game.inputs.len() {
        let noun = if game.has_numeric_inputs() { words!("number", "数") } else { words!("input", "输入") };
        let [wanted, given] = [game.inputs.len(), inputs.len()];
        let plural = if wanted == 1 { "" } else { "s" };
        let message = words!(
            "the game takes {wanted} {noun}{plural}, not {given}",
            "这个游戏需要 {wanted} 个{noun}，而不是 {given} 个"
        );
        let hint = match &game.inputs[..] {
            [] => words!(
                "its start is fixed by its params, so set those instead",
                "它的初始局面由参数决定，请改为设置参数"
            ),
            names => words!("give {}", "请给出 {}", names.join(", ")),
        };
        return Err(Diagnostic::new(message).hint(hint));
    }
    for ((name, kind), input) in game.inputs.iter().zip(&game.input_types).zip(inputs) {
        if !input.is(kind) {
            let message = words!(
                "the input `{name}` is {}, and {} is not one",
                "输入 `{name}` 应该是{}，而 {} 不是",
                kind.in_words(),
                input.brief()
            );
            return Err(Diagnostic::new(message)
                .hint(words!("give each input a value of its own type", "每个输入的值都要符合它的类型")));
        }
    }
    Ok(())
}

impl Evaluator {
    /// Sets the calculator's variables to `inputs`.
    fn take_inputs<T: Clone + Into<Datum>>(&mut self, inputs: &[T]) -> Result<(), Error> {
        let game = self.instance.game();
        self.calculator.at_values(inputs.iter().cloned().map(Into::into));
        check_form(game, &self.calculator.variables)?;
        for (input, kind) in self.calculator.variables.iter_mut().zip(&game.input_types) {
            if kind.has_bags() {
                *input = kind.arranged(input.clone());
            }
        }
        Ok(())
    }

    fn has_negative_input(&self) -> bool {
        let is_negative = |input: &Datum| input.as_number().is_some_and(Int::is_negative);
        self.calculator.variables.iter().any(is_negative) && self.instance.is_on_numbers()
    }

    fn placed_at_inputs(&self, error: Error) -> Error {
        let game = self.instance.game();
        let inputs = || words!(", for {}", "，此时输入为 {}", game.describe_inputs(&self.calculator.variables));
        error.map_input(|cause| cause.followed_by(inputs()).within(&game.source))
    }

    /// The sum that the inputs mean, legal or not.
    fn raw_start(&mut self) -> Result<Sum, Error> {
        let rules = Evaluator::rules(&self.instance, self.calculator.is_literal);
        let mut sum = Sum::default();
        let built =
            self.builder.build(&mut self.calculator, self.instance.game(), &rules.start, rules.start_span, &mut sum);
        built.map(|()| sum).map_err(|error| self.placed_at_inputs(error))
    }

    /// The sum that `inputs` mean, or `None` where they are not legal.
    pub fn try_start<T: Clone + Into<Datum>>(&mut self, inputs: &[T]) -> Result<Option<Sum>, Error> {
        self.take_inputs(inputs)?;
        if self.has_negative_input() {
            return Ok(None);
        }
        let sum = self.raw_start()?;
        let legal = sum.parts().all(|(position, _)| self.instance.is_legal(position));
        Ok(legal.then_some(sum))
    }

    /// The sum that `inputs` mean; inputs that are not legal are an error.
    pub fn start<T: Clone + Into<Datum>>(&mut self, inputs: &[T]) -> Result<Sum, Error> {
        if let Some(sum) = self.try_start(inputs)? {
            return Ok(sum);
        }
        let named = self.instance.game().describe_inputs(&self.calculator.variables);
        let message = if self.calculator.variables.is_empty() {
            words!("the start is not legal", "初始局面不合法")
        } else {
            words!("{named} is not a legal start", "{named} 不是合法的初始局面")
        };
        if self.has_negative_input() {
            return Err(Diagnostic::new(message)
                .hint(words!("inputs are natural numbers: 0, 1, 2, …", "输入必须是自然数：0、1、2……"))
                .into());
        }
        let sum = self.raw_start()?;
        let game = self.instance.game();
        let hint = sum.parts().find_map(|(position, _)| self.why_illegal(position)).unwrap_or_default();
        Err(Diagnostic::at(game.rules.start_span, message).hint(hint).within(&game.source).into())
    }

    /// The index of the player who starts, given `inputs`.
    pub fn starter<T: Clone + Into<Datum>>(&mut self, inputs: &[T]) -> Result<usize, Error> {
        self.take_inputs(inputs)?;
        let starter = self.calculator.num(&Evaluator::rules(&self.instance, self.calculator.is_literal).starter);
        starter.map(|starter| usize::from(!starter.is_zero())).map_err(|error| self.placed_at_inputs(error))
    }

    /// What is wrong with the first number that is not legal.
    fn why_illegal(&self, position: Position<'_>) -> Option<Words> {
        let (index, number) = self.instance.out_of_range(position)?;
        let bounds = &self.instance.bounds()[index];
        let range = match &bounds.high {
            Some(high) => words!("in {}..{}", "在 {}..{} 之内", bounds.low.brief(), high.brief()),
            None => words!("0 or more", "不小于 0"),
        };
        let variable = &self.instance.game().state[index];
        let name = &variable.name;
        let number = number.brief();
        Some(if variable.kind == Type::Number {
            words!("`{name}` would be {number}, and it must be {range}", "`{name}` 会是 {number}，而它必须{range}")
        } else {
            words!(
                "`{name}` would hold {number}, and its numbers must be {range}; `in integers` after its type allows any",
                "`{name}` 会含有 {number}，而其中的数必须{range}；在类型后面写 `in integers` 可以允许任何整数"
            )
        })
    }
}
