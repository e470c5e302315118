//! What inputs mean: the sum that play starts from, and who starts.

use super::Evaluator;
use crate::{Datum, Diagnostic, Error, Game, Int, Position, Sum, Type};

/// That the inputs are as many as the game takes, and of its types.
fn check_form(game: &Game, inputs: &[Datum]) -> Result<(), Diagnostic> {
    if inputs.len() != game.inputs.len() {
        let noun = if game.has_numeric_inputs() { "number" } else { "input" };
        let plural = if game.inputs.len() == 1 { "" } else { "s" };
        let message = format!("the game takes {} {noun}{plural}, not {}", game.inputs.len(), inputs.len());
        let hint = match &game.inputs[..] {
            [] => "its start is fixed by its params, so set those instead".to_owned(),
            names => format!("give {}", names.join(", ")),
        };
        return Err(Diagnostic::new(message).hint(hint));
    }
    for ((name, kind), input) in game.inputs.iter().zip(&game.input_types).zip(inputs) {
        if !input.is(kind) {
            let message = format!("the input `{name}` is {}, and {} is not one", kind.in_words(), input.brief());
            return Err(Diagnostic::new(message).hint("give each input a value of its own type"));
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
        let inputs = || format!(", for {}", game.describe_inputs(&self.calculator.variables));
        error.map_input(|cause| cause.followed_by(&inputs()).within(&game.source))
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
            "the start is not legal".to_owned()
        } else {
            format!("{named} is not a legal start")
        };
        if self.has_negative_input() {
            return Err(Diagnostic::new(message).hint("inputs are natural numbers: 0, 1, 2, …").into());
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
    fn why_illegal(&self, position: Position<'_>) -> Option<String> {
        let (index, number) = self.instance.out_of_range(position)?;
        let bounds = &self.instance.bounds()[index];
        let range = match &bounds.high {
            Some(high) => format!("in {}..{}", bounds.low.brief(), high.brief()),
            None => "0 or more".to_owned(),
        };
        let variable = &self.instance.game().state[index];
        let name = &variable.name;
        let number = number.brief();
        Some(if variable.kind == Type::Number {
            format!("`{name}` would be {number}, and it must be {range}")
        } else {
            format!(
                "`{name}` would hold {number}, and its numbers must be {range}; `in integers` after its type allows any"
            )
        })
    }
}
