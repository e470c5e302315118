//! The values that one entry may have, once those before it are chosen.

use whowins_rules::{Datum, Int, Text};

use super::value;

#[derive(Clone)]
pub(crate) enum Mould {
    /// From the first to the second.
    Number(Int, Int),
    /// One of these, which are sorted. Its value is its code.
    Letter(Text),
    Tuple(Vec<Mould>),
    /// A list or a set; of letters, a text.
    List(Box<ListMould>),
}

#[derive(Clone)]
pub(crate) struct ListMould {
    pub(crate) least: usize,
    pub(crate) most: usize,
    /// One for all members, or one for each.
    pub(crate) members: Vec<Mould>,
    /// Whether its members rise.
    pub(crate) is_set: bool,
    /// Whether `most` is our choice, and no limit of the problem's.
    pub(crate) is_open: bool,
}

impl ListMould {
    pub(crate) fn member(&self, place: usize) -> &Mould {
        self.members.get(place).unwrap_or(&self.members[0])
    }

    /// The value with these members.
    pub(crate) fn joined(&self, members: Vec<Datum>) -> Datum {
        match self.member(0) {
            Mould::Letter(_) => Datum::Text(members.iter().map(value::letter).collect()),
            _ => Datum::list(members),
        }
    }

    fn holds(&self, list: &Datum) -> bool {
        let is_right_length = value::length(list).is_some_and(|length| (self.least..=self.most).contains(&length));
        is_right_length
            && match (self.member(0), list) {
                (Mould::Letter(letters), Datum::Text(text)) => {
                    text.iter().all(|letter| letters.binary_search(letter).is_ok())
                        && (!self.is_set || text.is_sorted_by(|a, b| a < b))
                }
                (Mould::Letter(_), _) => false,
                (_, Datum::List(members)) => {
                    members.iter().enumerate().all(|(place, member)| self.member(place).holds(member))
                        && (!self.is_set || members.is_sorted_by(|a, b| a < b))
                }
                _ => false,
            }
    }

    fn conformed(&self, list: &Datum) -> Option<Datum> {
        let given = value::members(list);
        let length = (self.least <= self.most).then(|| given.len().clamp(self.least, self.most))?;
        let nothing = Datum::Number(Int::ZERO);
        let member =
            |place: usize| self.member(place).conformed(given.get(place % given.len().max(1)).unwrap_or(&nothing));
        let mut members = (0..length).map(member).collect::<Option<Vec<_>>>()?;
        if self.is_set {
            members.sort();
            self.member(0).spread(&mut members)?;
        }
        Some(self.joined(members))
    }
}

impl Mould {
    /// A list that is no longer than its members allow.
    pub(super) fn list(list: ListMould) -> Mould {
        let most = match list.members[0].choices() {
            Some(choices) if list.is_set || choices.is_zero() => list.most.min(choices.to_usize().unwrap_or(list.most)),
            _ => list.most,
        };
        Mould::List(Box::new(ListMould { most, ..list }))
    }

    pub(crate) fn as_list(&self) -> Option<&ListMould> {
        if let Mould::List(list) = self { Some(list) } else { None }
    }

    /// The ends of a number, or of the places of a letter in its alphabet.
    pub(crate) fn ends(&self) -> Option<(Int, Int)> {
        match self {
            Mould::Number(low, high) => Some((low.clone(), high.clone())),
            Mould::Letter(letters) => Some((Int::ZERO, &Int::from(letters.len()) - 1)),
            _ => None,
        }
    }

    /// How many values a number or a letter has, and 0 for anything else that has none.
    pub(super) fn choices(&self) -> Option<Int> {
        let is_empty = |mould: &Mould| mould.choices() == Some(Int::ZERO);
        match self {
            Mould::Tuple(columns) => columns.iter().any(is_empty).then_some(Int::ZERO),
            Mould::List(list) => (list.least > list.most).then_some(Int::ZERO),
            leaf => leaf.ends().map(|(low, high)| (&(&high - &low) + 1).max(Int::ZERO)),
        }
    }

    /// Where a number or a letter lies between its ends.
    pub(super) fn place(&self, leaf: &Datum) -> Int {
        match self {
            Mould::Letter(letters) => letters.partition_point(|&own| own < value::letter(leaf)).into(),
            _ => leaf.as_number().cloned().unwrap_or_default(),
        }
    }

    /// The number or the letter that lies there. Letters go round in a circle.
    pub(super) fn at(&self, place: Int) -> Datum {
        match self {
            Mould::Letter(letters) if !letters.is_empty() => {
                value::code(letters[place.to_usize().unwrap_or(0) % letters.len()])
            }
            _ => place.into(),
        }
    }

    /// The fewest numbers and characters that a value has.
    pub(super) fn least_bulk(&self) -> usize {
        match self {
            Mould::Tuple(columns) => columns.iter().map(Mould::least_bulk).fold(0, usize::saturating_add),
            Mould::List(list) => list.least.saturating_mul(list.member(0).least_bulk().max(1)),
            _ => 1,
        }
    }

    pub(super) fn holds(&self, value: &Datum) -> bool {
        match (self, value) {
            (Mould::Number(low, high), Datum::Number(number)) => low <= number && number <= high,
            (Mould::Letter(letters), Datum::Number(_)) => letters.binary_search(&value::letter(value)).is_ok(),
            (Mould::Tuple(columns), Datum::Tuple(members)) => {
                columns.len() == members.len() && columns.iter().zip(members.iter()).all(|(own, one)| own.holds(one))
            }
            (Mould::List(list), _) => list.holds(value),
            _ => false,
        }
    }

    /// The value in it that is nearest to `value`. A list is cut short, or its members are repeated.
    pub(super) fn conformed(&self, value: &Datum) -> Option<Datum> {
        match self {
            _ if self.holds(value) => Some(value.clone()),
            Mould::Number(low, high) => {
                (low <= high).then(|| self.place(value).clamp(low.clone(), high.clone()).into())
            }
            Mould::Letter(letters) => (!letters.is_empty()).then(|| self.at(self.place(value))),
            Mould::Tuple(columns) => {
                let given = value::members(value).into_iter().chain(std::iter::repeat(Int::ZERO.into()));
                let members = columns.iter().zip(given).map(|(own, member)| own.conformed(&member));
                members.collect::<Option<Vec<_>>>().map(Datum::tuple)
            }
            Mould::List(list) => list.conformed(value),
        }
    }

    /// Pushes equal ones among these sorted numbers or letters apart, if there is room.
    pub(super) fn spread(&self, sorted: &mut [Datum]) -> Option<()> {
        let (low, mut most) = self.ends()?;
        let mut places: Vec<Int> = sorted.iter().map(|leaf| self.place(leaf)).collect();
        for index in 1..places.len() {
            places[index] = places[index].clone().max(&places[index - 1] + 1);
        }
        for place in places.iter_mut().rev() {
            *place = place.clone().min(most);
            most = &*place - 1;
        }
        if places.first().is_some_and(|first| *first < low) {
            return None;
        }
        sorted.iter_mut().zip(places).for_each(|(leaf, place)| *leaf = self.at(place));
        Some(())
    }
}
