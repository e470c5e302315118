//! Works out the bounds of an entry from the values before it.

use whowins_rules::format::{Measure, Slot};
use whowins_rules::{Calculator, Data, Datum, Int, Node, Num, Text, Type};

use super::entries::{Bound, Side};
use super::mould::ListMould;
use super::{Entry, Mould, Role, Space, value};

/// The values that are chosen so far, for the expressions of the judge format.
pub(super) struct Scope<'a> {
    pub(super) space: &'a Space,
    pub(super) chosen: &'a [Datum],
    /// Which part of a sum is meant.
    pub(super) part: usize,
    /// Most bounds need none.
    pub(super) calculator: Option<Calculator>,
}

/// Where in an entry's value a mould lies.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) depth: usize,
    pub(super) columns: &'a [usize],
    /// Whether it is itself a member of a tuple.
    pub(super) is_column: bool,
}

impl Scope<'_> {
    fn calculator(&mut self) -> Option<&mut Calculator> {
        if self.calculator.is_none() {
            self.calculator = self.space.calculator(self.chosen, self.part, &self.space.budget);
        }
        self.calculator.as_mut()
    }

    pub(super) fn num(&mut self, num: &Num) -> Option<Int> {
        let space = self.space;
        let slot = Slot::of(Node::Num(num), space.game().inputs.len());
        let read = slot.and_then(|slot| self.chosen.get(space.find(slot)?)?.as_number());
        num.constant().or(read).cloned().or_else(|| space.unless_failed(self.calculator()?.num(num)))
    }

    /// The bounds of `entry` on `measure` at `place` whose values are known by now.
    fn bounds<'e>(&self, entry: &'e Entry, measure: Measure, place: Place<'_>) -> Vec<&'e Bound> {
        let applies = |bound: &&Bound| {
            bound.measure == measure
                && bound.columns.iter().enumerate().all(|(at, own)| place.columns.get(at) == Some(own))
        };
        let is_known = |bound: &&Bound| bound.uses.iter().all(|&used| used < self.chosen.len());
        entry.bounds.iter().filter(applies).filter(is_known).collect()
    }

    /// The tightest ends that they give, if any.
    pub(super) fn ends<'b>(&mut self, bounds: impl IntoIterator<Item = &'b Bound>) -> Option<[Option<Int>; 2]> {
        let (mut low, mut high) = (None, None::<Int>);
        for bound in bounds {
            match &bound.side {
                Side::AtLeast(end) => low = low.max(Some(self.num(end)?)),
                Side::AtMost(end) => high = high.into_iter().chain([self.num(end)?]).min(),
                Side::Letters(_) => {}
            }
        }
        Some([low, high])
    }

    fn letters(&mut self, entry: &Entry, place: Place<'_>) -> Option<Text> {
        let space = self.space;
        let mut allowed: Option<Text> = None;
        for bound in self.bounds(entry, Measure::Contents, place) {
            let own: Text = match &bound.side {
                Side::Letters(Data::Const(Datum::Text(known))) => known.clone(),
                Side::Letters(letters) => {
                    value::letters_in(&space.unless_failed(self.calculator()?.data(letters))?).into_iter().collect()
                }
                _ => continue,
            };
            let common = |all: Text| all.iter().copied().filter(|letter| own.contains(letter)).collect();
            allowed = Some(allowed.map_or(own.clone(), common));
        }
        Some(allowed.unwrap_or_else(|| {
            space.note_cut(true);
            match space.named_letters.len() {
                0 => ('a'..='z').collect(),
                // A game that names one letter needs another beside it.
                1 => value::letters_in(&Datum::text(&format!("{}ab", space.named_letters[0]))).into_iter().collect(),
                _ => space.named_letters.iter().copied().collect(),
            }
        }))
    }

    fn number(&mut self, entry: &Entry, place: Place<'_>) -> Option<Mould> {
        let space = self.space;
        let [low, high] = self.ends(self.bounds(entry, Measure::Contents, place))?;
        let is_size = entry.role == Role::Size;
        space.note_cut(is_size && high.is_none());
        let high = high.unwrap_or_else(|| if is_size { space.open_length.into() } else { space.to.clone() });
        Some(Mould::Number(low.unwrap_or_default(), high))
    }

    fn list(&mut self, entry: &Entry, place: Place<'_>, members: Vec<Mould>, is_set: bool) -> Option<Mould> {
        let is_word = matches!(members[0], Mould::Letter(_));
        let takes_bounds = !(is_word && !is_set && place.is_column);
        let bounds = if takes_bounds { self.bounds(entry, Measure::Length(place.depth), place) } else { Vec::new() };
        let [low, high] = self.ends(bounds)?;
        // Only its length can show that a word is empty.
        let shortest = usize::from(is_word && (!takes_bounds || place.depth >= entry.brackets));
        let index = |end: Int| if end.is_negative() { 0 } else { end.to_usize().unwrap_or(usize::MAX) };
        let least = low.map_or(0, index).max(shortest);
        let is_open = high.is_none();
        let most = match high {
            Some(high) if high.is_negative() => return None,
            Some(high) => index(high),
            None => {
                self.space.note_cut(!is_set);
                // A list of vertices is seldom longer than there are vertices.
                let is_capped = (0..self.chosen.len()).any(|other| entry.is_capped_by(other));
                let choices = members[0].choices().filter(|_| is_capped || is_set).map(index);
                choices.unwrap_or(self.space.open_length).max(least)
            }
        };
        Some(Mould::list(ListMould { least, most, members, is_set, is_open }))
    }

    pub(super) fn mould(&mut self, entry: &Entry, kind: &Type, place: Place<'_>) -> Option<Mould> {
        let below = Place { depth: place.depth + 1, is_column: false, ..place };
        match kind {
            Type::Tuple(types) => {
                let column = |(index, own): (usize, &Type)| {
                    let columns = &[place.columns, &[index]].concat();
                    self.mould(entry, own, Place { depth: place.depth, columns, is_column: true })
                };
                types.iter().enumerate().map(column).collect::<Option<_>>().map(Mould::Tuple)
            }
            Type::List(member) | Type::Bag(member) => {
                let member = self.mould(entry, member, below)?;
                self.list(entry, place, vec![member], false)
            }
            Type::Set => {
                let member = self.number(entry, below)?;
                self.list(entry, place, vec![member], true)
            }
            Type::Text | Type::Letters => {
                let member = Mould::Letter(self.letters(entry, below)?);
                self.list(entry, place, vec![member], *kind == Type::Letters)
            }
            _ => self.number(entry, place),
        }
    }
}
