//! The values that many replies hold.

use serde::{Serialize, Serializer};
use whowins::{Integer, Value};

/// An integer that can grow with the input. It is written as a string, since many readers round large numbers.
#[derive(Clone, Copy)]
pub struct Decimal<'a>(pub &'a Integer);

impl<'a> Decimal<'a> {
    pub fn each(values: &'a [Integer]) -> Vec<Decimal<'a>> {
        values.iter().map(Decimal).collect()
    }

    pub fn maybe(value: &'a Option<Integer>) -> Option<Decimal<'a>> {
        value.as_ref().map(Decimal)
    }
}

impl Serialize for Decimal<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Decimal(value) = self;
        match value.to_u64() {
            // A table has millions of these.
            Some(word) => serializer.serialize_str(itoa::Buffer::new().format(word)),
            None => serializer.collect_str(value),
        }
    }
}

/// A value of any type: a number is a decimal string, a list or a tuple an array, and a text `{"text": "…"}`.
#[derive(Clone, Copy)]
pub struct Typed<'a>(pub &'a Value);

impl<'a> Typed<'a> {
    pub fn each(values: &'a [Value]) -> Vec<Typed<'a>> {
        values.iter().map(Typed).collect()
    }
}

impl Serialize for Typed<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Number(number) => Decimal(number).serialize(serializer),
            Value::Text(text) => serializer.collect_map([("text", text)]),
            Value::Tuple(members) | Value::List(members) => serializer.collect_seq(members.iter().map(Typed)),
            other => serializer.collect_str(other),
        }
    }
}

/// An object whose keys are the user's own names, in the user's order.
pub struct Named<'a, T>(pub Vec<(&'a str, T)>);

impl<T: Serialize> Serialize for Named<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Named(entries) = self;
        serializer.collect_map(entries.iter().map(|(name, value)| (name, value)))
    }
}
