//! Inputs and positions that are not just numbers.

use std::fmt;

use whowins_rules::limits::MAX_MEMBERS;
use whowins_rules::{Datum, Diagnostic, Type, parse_value};
use whowins_words::words;

use crate::{Budget, Error, Game, Integer, call};

/// The value of an input or of a state variable. It displays as the rule language writes it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Value {
    /// An integer.
    Number(Integer),
    /// A text.
    Text(String),
    /// A tuple.
    Tuple(Vec<Value>),
    /// A list or a bag.
    List(Vec<Value>),
}

impl Value {
    /// The list of `members`: `Value::list([3, 3, 5])`.
    pub fn list(members: impl IntoIterator<Item = impl Into<Value>>) -> Value {
        Value::List(members.into_iter().map(Into::into).collect())
    }

    /// Its rows as people draw them, where it is a grid: a list of two or more texts, or lists, of one length.
    pub fn grid(&self) -> Option<Vec<String>> {
        whowins_present::notation::grid(&self.datum().ok()?)
    }

    /// A set is the list of its members, and a condition is 0 or 1.
    pub(crate) fn of(datum: &Datum) -> Value {
        match datum {
            Datum::Number(number) => Value::Number(Integer(number.clone())),
            Datum::Truth(holds) => u32::from(*holds).into(),
            Datum::Text(text) => Value::Text(text.iter().collect()),
            Datum::Tuple(members) => Value::Tuple(Value::wrap(members)),
            Datum::List(members) => Value::List(Value::wrap(members)),
            Datum::Set(members) => Value::list(members.iter().map(Integer)),
        }
    }

    pub(crate) fn wrap(values: &[Datum]) -> Vec<Value> {
        values.iter().map(Value::of).collect()
    }

    /// The numbers, where all the values are numbers; else none.
    pub(crate) fn numbers(values: &[Datum]) -> Vec<Integer> {
        values.iter().map(|value| value.as_number().cloned().map(Integer)).collect::<Option<_>>().unwrap_or_default()
    }

    fn size(&self) -> u64 {
        match self {
            Value::Number(_) => 0,
            Value::Text(text) => text.chars().count() as u64,
            Value::Tuple(members) | Value::List(members) => members.iter().map(|member| 1 + member.size()).sum(),
        }
    }

    pub(crate) fn datum(&self) -> Result<Datum, Diagnostic> {
        if self.size() > MAX_MEMBERS {
            let hint = words!("one value may hold {MAX_MEMBERS} members", "一个值最多包含 {MAX_MEMBERS} 个元素");
            return Err(Diagnostic::new(words!("an input is too large", "输入太大")).hint(hint));
        }
        Ok(self.converted())
    }

    fn converted(&self) -> Datum {
        match self {
            Value::Number(number) => Datum::Number(number.0.clone()),
            Value::Text(text) => Datum::text(text),
            Value::Tuple(members) => Datum::tuple(members.iter().map(Value::converted)),
            Value::List(members) => Datum::list(members.iter().map(Value::converted)),
        }
    }

    pub(crate) fn peel_terms(terms: &[impl AsRef<[Value]>]) -> Result<Vec<Vec<Datum>>, Diagnostic> {
        terms.iter().map(|inputs| inputs.as_ref().iter().map(Value::datum).collect()).collect()
    }
}

impl<T: Into<Integer>> From<T> for Value {
    fn from(number: T) -> Value {
        Value::Number(number.into())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value::Text(text.to_owned())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.datum() {
            Ok(Datum::Number(number)) => number.fmt(f),
            Ok(datum) => f.pad(&datum.to_string()),
            Err(_) => f.pad("…"),
        }
    }
}

impl Game {
    /// The value that `text` gives input `index` of [`Game::inputs`]. It is written as in the rules; a list may drop its
    /// brackets, as in `3,3,5`, and a text its quotes. Past the last input it is read as a number.
    pub fn parse_input(&self, index: usize, text: &str, budget: &Budget) -> Result<Value, Error> {
        let game = &self.setup.game;
        let Some(kind) = game.input_types.get(index).filter(|kind| **kind != Type::Number) else {
            return Integer::parse_within(text, budget).map(Value::Number);
        };
        call(|| Ok(Value::of(&parse_value(&format!("the input {}", game.inputs[index]), text, kind, &budget.0)?)))
    }
}
