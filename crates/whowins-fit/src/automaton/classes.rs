//! Ways to sort the members of a list or a text into a few classes.

use std::collections::BTreeSet;

use whowins_rules::{Datum, Int};

/// With no more letters than this, each has a class of its own.
const FEW_LETTERS: usize = 10;
/// How many of the least numbers may have classes of their own, and by what the others may be divided.
const MOST_SINGLES: i64 = 3;
const GREATEST_MODULUS: i64 = 4;

/// The members of a list of numbers, or the codes of the letters of a text.
pub(super) fn codes(input: &Datum) -> Option<Vec<i64>> {
    match input {
        Datum::Text(text) => Some(text.iter().map(|&letter| letter as i64).collect()),
        other => other.as_list()?.iter().map(|member| member.as_number()?.to_i64()).collect(),
    }
}

/// A way to put each member into one class.
#[derive(Clone, Debug)]
pub(super) enum Classes {
    /// The letters of each. The last also has all letters that are not listed.
    Letters(Vec<Vec<char>>),
    /// One for each of the `singles` numbers from `least`, and then one for each remainder. Numbers below `least` go
    /// with it.
    Numbers { least: i64, singles: i64, modulus: i64 },
}

impl Classes {
    /// The ways for a text of these letters, where the rules name `texts`.
    pub fn of_letters(seen: &BTreeSet<i64>, texts: &[String]) -> Vec<Classes> {
        let mut groups: Vec<Vec<char>> = Vec::new();
        for letter in seen.iter().filter_map(|&code| char::from_u32(code as u32)) {
            let is_like = |other: char| texts.iter().all(|text| text.contains(letter) == text.contains(other));
            match groups.iter_mut().find(|group| seen.len() > FEW_LETTERS && is_like(group[0])) {
                Some(group) => group.push(letter),
                None => groups.push(vec![letter]),
            }
        }
        groups.sort_by_key(Vec::len);
        if (1..=FEW_LETTERS).contains(&groups.len()) { vec![Classes::Letters(groups)] } else { Vec::new() }
    }

    /// The ways for a list of these numbers, with the fewest classes first.
    pub fn of_numbers(seen: &BTreeSet<i64>) -> Vec<Classes> {
        let least = seen.first().map_or(0, |&least| least.clamp(0, 1));
        let ways = (0..=MOST_SINGLES).flat_map(|singles| (1..=GREATEST_MODULUS).map(move |modulus| (singles, modulus)));
        let mut ways: Vec<Classes> =
            ways.map(|(singles, modulus)| Classes::Numbers { least, singles, modulus }).collect();
        ways.sort_by_key(Classes::len);
        ways
    }

    pub fn len(&self) -> usize {
        match self {
            Classes::Letters(groups) => groups.len(),
            Classes::Numbers { singles, modulus, .. } => (singles + modulus) as usize,
        }
    }

    pub fn class_of(&self, code: i64) -> usize {
        match *self {
            Classes::Letters(ref groups) => {
                let has = |group: &Vec<char>| group.iter().any(|&letter| letter as i64 == code);
                groups.iter().position(has).unwrap_or(groups.len() - 1)
            }
            Classes::Numbers { least, singles, .. } if singles > 0 && code < least + singles => {
                (code.max(least) - least) as usize
            }
            Classes::Numbers { singles, modulus, .. } => (singles + code.rem_euclid(modulus)) as usize,
        }
    }

    /// An input whose members are of these classes, and small.
    pub fn example(&self, word: &[usize]) -> Datum {
        match self {
            Classes::Letters(groups) => Datum::Text(word.iter().map(|&class| groups[class][0]).collect()),
            Classes::Numbers { least, .. } => {
                let member =
                    |&class: &usize| (*least..).find(|&number| self.class_of(number) == class).unwrap_or(*least);
                Datum::list(word.iter().map(|class| Int::from(member(class)).into()))
            }
        }
    }

    /// That `member` is in one of `classes`, in the rule language.
    pub fn condition(&self, classes: &[usize], member: &str) -> String {
        let groups = match self {
            _ if classes.len() == self.len() => return "true".to_owned(),
            Classes::Letters(groups) => groups,
            &Classes::Numbers { least, singles, modulus } => {
                let one = |&class: &usize| {
                    let (class, above) = (class as i64, format!("{member} >= {}", least + singles));
                    match class - singles {
                        ..0 => format!("{member} {} {}", if class == 0 { "<=" } else { "==" }, least + class),
                        _ if modulus == 1 => above,
                        remainder if singles == 0 => format!("{member} % {modulus} == {remainder}"),
                        remainder => format!("{above} and {member} % {modulus} == {remainder}"),
                    }
                };
                return classes.iter().map(one).collect::<Vec<_>>().join(" or ");
            }
        };
        let has_rest = classes.contains(&(groups.len() - 1));
        let listed = (0..groups.len()).filter(|class| classes.contains(class) != has_rest);
        let listed: String = listed.flat_map(|class| &groups[class]).collect();
        let signs = if listed.chars().count() == 1 { ["==", "!="] } else { ["in", "not in"] };
        format!("{member} {} {}", signs[usize::from(has_rest)], Datum::text(&listed))
    }
}
