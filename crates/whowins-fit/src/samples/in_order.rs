//! All inputs of one length, in dictionary order.

use std::ops::ControlFlow;

use whowins_budget::Budget;
use whowins_rules::{Datum, Error, Int, Type};

use super::Space;
use super::fence::Choice;
use super::space::{Range, blank};

/// The most values that one member runs through.
const MOST_VALUES: usize = 1 << 12;

type Flow = Result<ControlFlow<()>, Error>;

/// A walk through the inputs of one total length.
struct Walk<'a> {
    space: &'a Space,
    spread: i128,
    inputs: Vec<Datum>,
    /// Whether nothing that comes before the present inputs has been left out for its size.
    is_exhaustive: bool,
    visit: &'a mut dyn FnMut(&[Datum]) -> Flow,
    budget: &'a Budget,
}

impl Space {
    /// Shows `visit` the inputs that keep the premises, whose lengths add up to `length`, and whose members are among
    /// the `spread + 1` or so least, until it breaks. Says whether `spread` left out none before the last one shown.
    pub fn in_order(
        &self,
        length: usize,
        spread: i128,
        budget: &Budget,
        visit: &mut dyn FnMut(&[Datum]) -> Flow,
    ) -> Result<bool, Error> {
        let inputs = vec![Datum::Number(Int::ZERO); self.kinds.len()];
        let mut walk = Walk { space: self, spread, inputs, is_exhaustive: true, visit, budget };
        let _ = walk.lengths(0, length)?;
        Ok(walk.is_exhaustive)
    }
}

impl Walk<'_> {
    /// Shares `left` members among the inputs from `input` on.
    fn lengths(&mut self, input: usize, left: usize) -> Flow {
        if input == self.inputs.len() {
            let fits = left == 0 && self.space.allows_lengths(&self.inputs, self.budget)?;
            return if fits { self.contents(0) } else { Ok(ControlFlow::Continue(())) };
        }
        if !self.space.has_length(input) {
            return self.lengths(input + 1, left);
        }
        for length in 0..=left {
            self.budget.spend(10 + length as u64 / 8)?;
            self.inputs[input] = blank(length);
            if self.lengths(input + 1, left - length)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn contents(&mut self, input: usize) -> Flow {
        let Some(unchosen) = self.inputs.get(input).cloned() else {
            let is_kept = self.space.keeps(&self.inputs, self.budget)?;
            return if is_kept { (self.visit)(&self.inputs) } else { Ok(ControlFlow::Continue(())) };
        };
        let length = unchosen.as_text().map_or(1, |blank| blank.len());
        let range = self.space.range(Choice::Contents(input), &self.inputs, self.budget)?;
        let kind = self.space.member_kind(input);
        let values = self.values(input, kind, range);
        self.budget.spend(5 * values.len() as u64)?;
        let (misses_lesser, misses_greater) = self.misses(input, kind, range, values.len());
        self.is_exhaustive &= length == 0 || !misses_lesser;
        let is_bag = matches!(self.space.kinds[input], Type::Bag(_));
        let mut places = vec![0; length];
        while length == 0 || !values.is_empty() {
            self.budget.spend(20 + 5 * length as u64)?;
            self.inputs[input] = self.space.assembled(input, places.iter().map(|&at| values[at].clone()).collect());
            if self.contents(input + 1)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            self.is_exhaustive &= !misses_greater || places.last().is_none_or(|last| last + 1 < values.len());
            let Some(raised) = places.iter().rposition(|at| at + 1 < values.len()) else { break };
            places[raised] += 1;
            let least = if is_bag { places[raised] } else { 0 };
            places[raised + 1..].fill(least);
        }
        self.inputs[input] = unchosen;
        Ok(ControlFlow::Continue(()))
    }

    /// Whether a member may be less than the `count` values that it runs through, and whether it may be greater.
    fn misses(&self, input: usize, kind: Option<&Type>, range: Range, count: usize) -> (bool, bool) {
        let least = range.near_zero(self.spread).low;
        match kind {
            Some(Type::Number) => (least > range.low, least + (count as i128) <= range.high),
            None if self.space.fenced_letters(input).is_some() => (false, count < self.space.alphabets[input].len()),
            _ => (true, true),
        }
    }

    /// What one member of that type runs through, or else one letter, in order.
    fn values(&self, input: usize, kind: Option<&Type>, range: Range) -> Vec<Datum> {
        let rows = |columns: Vec<Vec<Datum>>| {
            columns.iter().fold(vec![Vec::new()], |rows: Vec<Vec<Datum>>, column| {
                let longer =
                    rows.iter().flat_map(|row| column.iter().map(|last| [row, std::slice::from_ref(last)].concat()));
                longer.take(MOST_VALUES).collect()
            })
        };
        let short_rows = |member| (1..=2).flat_map(move |length| rows(vec![self.values(input, member, range); length]));
        let mut values: Vec<Datum> = match kind {
            None => {
                let count = usize::try_from(self.spread + 1).unwrap_or(usize::MAX);
                self.space.alphabets[input]
                    .iter()
                    .take(count)
                    .map(|&letter| Datum::Text([letter].into_iter().collect()))
                    .collect()
            }
            Some(Type::Text) => short_rows(None)
                .map(|row| Datum::Text(row.iter().flat_map(super::fence::letters_in).collect()))
                .collect(),
            Some(Type::List(member) | Type::Bag(member)) => short_rows(Some(member)).map(Datum::list).collect(),
            Some(Type::Tuple(columns)) => {
                let columns = columns.iter().map(|column| self.values(input, Some(column), range)).collect();
                rows(columns).into_iter().map(Datum::tuple).collect()
            }
            Some(_) => {
                let Range { low, high } = range.near_zero(self.spread);
                (low..=high).take(MOST_VALUES).map(|number| Int::from(number).into()).collect()
            }
        };
        values.sort();
        values
    }
}
