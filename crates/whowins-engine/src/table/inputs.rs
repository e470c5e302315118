//! All the values of an input, in the order of a table: numbers upwards, and lists and texts shortest first and then in
//! dictionary order.

use std::collections::BTreeSet;

use whowins_budget::{Budget, Meter};
use whowins_rules::format::{Allowed, Slot};
use whowins_rules::{Calculator, Collector, Data, Datum, Instance, Int, Member, Node, Setting, Span, Type};
use whowins_words::words;

use crate::{Error, Fallible};

/// The letters of a text about which the rules say nothing.
const USUAL_LETTERS: [char; 2] = ['a', 'b'];

/// The values of one input.
pub(super) struct Values {
    kind: Type,
    low: Int,
    high: Int,
    /// Ascending, and never empty.
    letters: Vec<char>,
    longest: usize,
}

/// Every character of the texts in `value`.
fn add_letters(value: &Datum, letters: &mut BTreeSet<char>) {
    letters.extend(value.as_text().into_iter().flat_map(|text| text.iter()));
    value.as_list().into_iter().flat_map(|members| members.iter()).for_each(|member| add_letters(member, letters));
}

/// The characters of the texts in input `index`: those that `limits` allows, or else those that the rules of play mention.
fn letters(instance: &Instance, index: usize, budget: &Budget) -> Fallible<Vec<char>> {
    let game = instance.game();
    let mut letters = BTreeSet::new();
    let limits = game.format.further_limits.iter().filter(|limit| limit.slot == Slot::Input(index));
    let mut allowed: Vec<&Allowed> = limits.map(|limit| &limit.allowed).collect();
    while let Some(next) = allowed.pop() {
        match next {
            Allowed::Characters(characters) if !Node::Data(characters).uses_variables() => {
                let characters = Calculator::new(instance.params(), budget).data(characters);
                add_letters(
                    &characters.map_err(|error| error.map_input(|cause| cause.within(&game.source)))?,
                    &mut letters,
                );
            }
            Allowed::Columns(columns) => allowed.extend(columns),
            _ => {}
        }
    }
    if letters.is_empty() {
        for node in instance.rules().nodes().flat_map(Node::walk) {
            if let Node::Data(Data::Const(value)) = node {
                budget.spend(value.size())?;
                add_letters(value, &mut letters);
            }
        }
    }
    Ok(if letters.is_empty() { USUAL_LETTERS.to_vec() } else { letters.into_iter().collect() })
}

impl Values {
    /// Those of input `index`, whose numbers are in `low..high`.
    pub fn of(
        instance: &Instance,
        index: usize,
        (low, high): (Int, Int),
        length: Option<usize>,
        budget: &Budget,
    ) -> Result<Values, Error> {
        let game = instance.game();
        // Where the inputs are the state itself, a bag's order means nothing, so each is listed once.
        let kind = if game.has_start_line { &game.input_types[index] } else { &game.state[index].kind }.clone();
        let has_length = kind.holds(&|part| matches!(part, Type::Text | Type::List(_) | Type::Bag(_)));
        if has_length && length.is_none() {
            let message = words!(
                "the table has no end, as `{}` is {}",
                "`{}` 是{}，所以表没有尽头",
                game.inputs[index],
                kind.in_words()
            );
            return Err(Error::input(message, words!("say how many members it may have", "请说明它最多有多少个元素"))
                .about(Setting::Length));
        }
        Ok(Values { kind, low, high, letters: letters(instance, index, budget)?, longest: length.unwrap_or(0) })
    }

    pub fn first(&self) -> Datum {
        self.first_of(&self.kind)
    }

    /// The one after `value`, unless that is the last.
    pub fn after(&self, value: &Datum, meter: &mut Meter) -> Fallible<Option<Datum>> {
        self.next_of(&self.kind, value, meter)
    }

    fn first_of(&self, kind: &Type) -> Datum {
        match kind {
            Type::Text => Datum::text(""),
            Type::Tuple(members) => Datum::tuple(members.iter().map(|member| self.first_of(member))),
            Type::List(_) | Type::Bag(_) => Datum::list([]),
            _ => self.low.clone().into(),
        }
    }

    fn next_of(&self, kind: &Type, value: &Datum, meter: &mut Meter) -> Fallible<Option<Datum>> {
        match (kind, value) {
            (_, Datum::Number(number)) => Ok((*number < self.high).then(|| (number + 1).into())),
            (_, Datum::Text(text)) => {
                let next =
                    |letter: &char, _: &mut Meter| Ok(self.letters.iter().find(|&later| later > letter).copied());
                self.next_sequence(text, self.letters[0], false, next, meter)
            }
            (Type::Tuple(kinds), Datum::Tuple(members)) => {
                for place in (0..kinds.len()).rev() {
                    if let Some(next) = self.next_of(&kinds[place], &members[place], meter)? {
                        let later = kinds[place + 1..].iter().map(|kind| self.first_of(kind));
                        return Ok(Some(Datum::tuple(members.values().take(place).chain([next]).chain(later))));
                    }
                }
                Ok(None)
            }
            (Type::List(each) | Type::Bag(each), Datum::List(members)) => {
                let next = |member: &Datum, meter: &mut Meter| self.next_of(each, member, meter);
                self.next_sequence(members, self.first_of(each), matches!(kind, Type::Bag(_)), next, meter)
            }
            _ => Ok(None),
        }
    }

    /// The last member that has a `next` steps on, and those after it start again: at `first`, or in a bag at its value.
    fn next_sequence<T: Member>(
        &self,
        members: &[T],
        first: T,
        is_bag: bool,
        next: impl Fn(&T, &mut Meter) -> Fallible<Option<T>>,
        meter: &mut Meter,
    ) -> Fallible<Option<Datum>> {
        let mut sequence = Collector::new(Span::default());
        let mut filler = first;
        let mut missing = members.len() + 1;
        for (place, member) in members.iter().enumerate().rev() {
            if let Some(stepped) = next(member, meter)? {
                sequence.extend(&members[..place], meter)?;
                sequence.push(stepped.clone(), meter)?;
                missing = members.len() - place - 1;
                filler = if is_bag { stepped } else { filler };
                break;
            }
        }
        if missing > self.longest {
            return Ok(None);
        }
        (0..missing).try_for_each(|_| sequence.push(filler.clone(), meter))?;
        Ok(Some(T::whole(sequence.finish())))
    }
}

/// Steps to the next row, the last input fastest. It is `false` after the last.
pub(super) fn advance(inputs: &mut [Datum], values: &[Values], meter: &mut Meter) -> Fallible<bool> {
    meter.tick(20)?;
    for (input, values) in inputs.iter_mut().zip(values).rev() {
        let next = values.after(input, meter)?;
        let is_last = next.is_none();
        *input = next.unwrap_or_else(|| values.first());
        if !is_last {
            return Ok(true);
        }
    }
    Ok(false)
}
