//! Finds members of a long list or text in log n steps, once it has been searched often. So a loop over n members that
//! asks `x in a` or `count(a, x)` takes n log n steps, and not n².

use whowins_budget::{Meter, Reservation, Stop};

use crate::sort::sort;
use crate::{Datum, Function, Member};

/// A shorter sequence is always searched from its start.
const LONG: usize = 256;
/// So is any other, this many times.
const PLAIN_SEARCHES: u32 = 24;
const MOST_SEQUENCES: usize = 4;

/// The long sequences that were searched last, the latest at the end.
#[derive(Default)]
pub(super) struct Directory(Vec<Entry>);

struct Entry {
    /// While it is held, no other sequence has its address.
    sequence: Datum,
    searches: u32,
    /// Its places, by their members and then in order.
    order: Option<(Vec<u32>, Reservation)>,
}

impl Directory {
    /// The value of a function that searches, where the sequence has been put in order.
    #[inline]
    pub fn look_up(
        &mut self,
        function: Function,
        arguments: &[Datum],
        meter: &mut Meter,
    ) -> Result<Option<Datum>, Stop> {
        if !matches!(function, Function::Contains | Function::Count | Function::Index) {
            return Ok(None);
        }
        match arguments {
            [whole @ Datum::List(members), wanted] if members.len() >= LONG => {
                self.entry(whole).look_up(function, members, wanted, meter)
            }
            [whole @ Datum::Text(text), Datum::Text(piece)] if text.len() >= LONG && piece.len() == 1 => {
                self.entry(whole).look_up(function, text, &piece[0], meter)
            }
            _ => Ok(None),
        }
    }

    fn entry(&mut self, sequence: &Datum) -> &mut Entry {
        let is_same = |entry: &Entry| match (&entry.sequence, sequence) {
            (Datum::List(a), Datum::List(b)) => std::ptr::eq(&a[..], &b[..]),
            (Datum::Text(a), Datum::Text(b)) => std::ptr::eq(&a[..], &b[..]),
            _ => false,
        };
        let known = self.0.iter().position(is_same).map(|index| self.0.remove(index));
        if self.0.len() == MOST_SEQUENCES {
            self.0.remove(0);
        }
        let latest = self.0.len();
        self.0.push(known.unwrap_or_else(|| Entry { sequence: sequence.clone(), searches: 0, order: None }));
        &mut self.0[latest]
    }
}

impl Entry {
    fn look_up<T: Member>(
        &mut self,
        function: Function,
        members: &[T],
        wanted: &T,
        meter: &mut Meter,
    ) -> Result<Option<Datum>, Stop> {
        self.searches = self.searches.saturating_add(1);
        // Without room for the order, the plain search goes on.
        if self.searches == PLAIN_SEARCHES
            && let Ok(room) = meter.budget().reserve(24 * members.len() as u64)
        {
            meter.tick(members.iter().map(Member::size).sum())?;
            let mut placed: Vec<(&T, u32)> = members.iter().zip(0..).collect();
            sort(&mut placed, meter)?;
            self.order = Some((placed.into_iter().map(|(_, place)| place).collect(), room));
        }
        let Some((order, _)) = &self.order else { return Ok(None) };
        meter.tick(u64::from(order.len().ilog2()) * (1 + wanted.size() / 16))?;
        let first = order.partition_point(|&place| members[place as usize] < *wanted);
        let count = order[first..].partition_point(|&place| members[place as usize] == *wanted);
        Ok(Some(match function {
            Function::Contains => Datum::Truth(count > 0),
            Function::Count => count.into(),
            _ if count > 0 => (order[first] as usize).into(),
            _ => members.len().into(),
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Calculator, Span};

    #[test]
    fn it_finds_what_the_plain_search_finds() {
        let mut rng = fastrand::Rng::with_seed(1);
        let budget = whowins_testkit::budget();
        let (mut quick, mut plain) = (Calculator::new(&[], &budget), Calculator::new(&[], &budget));
        plain.is_literal = true;
        let list: crate::List = (0..2 * LONG).map(|_| rng.usize(..200).into()).collect();
        let text: crate::Text = (0..2 * LONG).map(|_| rng.char('b'..='y')).collect();
        let mut ends = [0, LONG];
        for round in 0..5_000 {
            if round % 200 == 0 {
                ends = [rng.usize(..3), 2 * LONG - rng.usize(..3)];
            }
            let arguments = match rng.bool() {
                true => [Datum::List(list.slice(ends[0]..ends[1])), rng.usize(..210).into()],
                false => [Datum::Text(text.slice(ends[0]..ends[1])), Datum::text(&rng.lowercase().to_string())],
            };
            let function = [Function::Contains, Function::Count, Function::Index][rng.usize(..3)];
            let [found, expected] =
                [&mut quick, &mut plain].map(|own| own.apply(function, &arguments, Span::default()).unwrap());
            assert_eq!(found, expected, "{function:?} {}", arguments[1]);
        }
        assert!(quick.directory.0.iter().any(|entry| entry.order.is_some()));
        assert!(plain.directory.0.is_empty());
    }
}
