//! Writes cases as a judge's input, in the strict [`layout`].

use std::fmt::Write;

use whowins_rules::format::{Cases, Field, Length, Repeat};
use whowins_rules::{Datum, Int, Type};

use super::{Case, Entry, Level, Plan, Space, value};
use crate::judge::layout::{self, Shape};

/// Adds a word to the open line.
fn word(text: &mut String, word: impl std::fmt::Display) {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push(' ');
    }
    let _ = write!(text, "{word}");
}

/// Adds all of `value` to the open line, with the lengths that lead its lists.
fn flat(text: &mut String, value: &Datum, lengths: &[Length]) {
    if let (Datum::List(_) | Datum::Text(_), Some(Length::Leading)) = (value, lengths.first()) {
        word(text, value::length(value).unwrap_or(0));
    }
    match value {
        Datum::Text(letters) if letters.is_empty() => {}
        Datum::Text(letters) => word(text, String::from_iter(letters.iter())),
        Datum::List(members) => members.iter().for_each(|own| flat(text, own, lengths.get(1..).unwrap_or_default())),
        Datum::Tuple(members) => {
            members.iter().for_each(|own| flat(text, own, if own.as_text().is_some() { &[] } else { lengths }));
        }
        number => word(text, number),
    }
}

/// How many words a value of that type has where every number is 0. A length is `None` where it leads its list.
fn zeros(kind: &Type, lengths: &[Option<usize>]) -> usize {
    match (kind, lengths.first()) {
        (Type::Tuple(types), _) => {
            types.iter().map(|own| if *own == Type::Text { 1 } else { zeros(own, lengths) }).sum()
        }
        (Type::Text | Type::Letters, Some(Some(length))) => usize::from(*length > 0),
        (Type::Set, Some(Some(length))) => *length,
        (Type::List(member) | Type::Bag(member), Some(Some(length))) => {
            length.saturating_mul(zeros(member, &lengths[1..]))
        }
        _ => 1,
    }
}

impl Space {
    fn fields_at(&self, level: Level) -> &[Field] {
        self.cases_at(level).map_or(&self.game().format.header, |cases| &cases.fields)
    }

    /// `count` is the number of the cases that follow, and `skipped` stands for `_`.
    fn field(&self, text: &mut String, field: &Field, case: &Case, count: &Datum, skipped: &Datum) {
        let column = |slot: &Option<_>| slot.map(|slot| self.find(slot).map_or(count, |index| &case.0[index]));
        let columns: Vec<Option<&Datum>> = field.columns.iter().map(column).collect();
        let shape = layout::shape(self.game(), field);
        if shape != Shape::Rows && (columns[0].is_some() || field.lengths.is_empty()) {
            return flat(text, columns[0].unwrap_or(skipped), &field.lengths);
        }
        let stated = || match &field.lengths[0] {
            Length::Given(amount) => self.scope(&case.0).num(&amount.value)?.to_usize(),
            Length::Leading => None,
        };
        let rows = columns.iter().flatten().next().and_then(|own| value::length(own)).or_else(stated).unwrap_or(0);
        let end = if shape == Shape::Rows { "\n" } else { "" };
        if let Length::Leading = field.lengths[0] {
            word(text, rows);
            *text += end;
        }
        for row in 0..rows {
            let members = columns.iter().map(|own| own.and_then(|own| own.as_list()?.get(row)).unwrap_or(skipped));
            members.for_each(|member| flat(text, member, &field.lengths[1..]));
            *text += end;
        }
    }

    fn write_level(&self, text: &mut String, level: Level, case: &Case, count: usize) {
        let is_mark =
            self.cases_at(level).is_some_and(|cases| matches!(&cases.repeat, Repeat::Until(mark) if *mark == Int::ONE));
        let skipped = Datum::from(1 + usize::from(is_mark));
        for line in layout::lines(self.game(), self.fields_at(level)) {
            line.iter().for_each(|field| self.field(text, field, case, &count.into(), &skipped));
            if layout::shape(self.game(), &line[0]) != Shape::Rows {
                text.push('\n');
            }
        }
    }

    /// The lines that `case` has at `level`, above so many cases.
    pub(super) fn text_at(&self, level: Level, case: &Case, count: usize) -> String {
        let mut text = String::new();
        self.write_level(&mut text, level, case, count);
        text
    }

    /// How many words a case at `level` has where all its numbers are 0.
    fn case_of_zeros(&self, level: Level, cases: &Cases, above: &Case) -> usize {
        let cleared = |(entry, own): (&Entry, &Datum)| match own {
            _ if entry.level < level => own.clone(),
            Datum::Number(_) => Int::ZERO.into(),
            _ => value::rejoined(own, Vec::new()),
        };
        let chosen: Vec<Datum> = self.entries.iter().zip(&above.0).map(cleared).collect();
        let words = |field: &Field| {
            let length = |length: &Length| match length {
                Length::Given(amount) => {
                    Some(self.scope(&chosen).num(&amount.value).and_then(|own| own.to_usize()).unwrap_or(0))
                }
                Length::Leading => None,
            };
            let stated = field.stated_length.map(|slot| chosen[self.find(slot)?].as_number()?.to_usize());
            let lengths: Vec<Option<usize>> = field.lengths.iter().map(length).chain(stated).collect();
            let own = |slot: &Option<_>| match slot.and_then(|slot| self.find(slot)) {
                Some(index) => zeros(&self.entries[index].kind, &lengths),
                None => zeros(&Type::Set, &lengths),
            };
            if lengths.first() == Some(&None) { 1 } else { field.columns.iter().map(own).sum::<usize>() }
        };
        cases.fields.iter().map(words).sum()
    }

    /// Adds the line that ends the cases at `level`, if there is one.
    fn write_end(&self, text: &mut String, level: Level, above: &Case) {
        let Some(cases) = self.cases_at(level) else { return };
        let (mark, count) = match &cases.repeat {
            Repeat::Until(mark) => (mark, layout::marks(self.game(), &cases.fields)),
            Repeat::UntilZero if level == Level::Outer && layout::ends_with_lone_zero(self.game(), &cases.fields) => {
                (&Int::ZERO, 1)
            }
            Repeat::UntilZero => (&Int::ZERO, self.case_of_zeros(level, cases, above)),
            _ => return,
        };
        (0..count).for_each(|_| word(text, mark));
        text.push('\n');
    }

    /// `case` in the same outer round as `round`.
    fn in_round_of(&self, case: &Case, round: &Case) -> Option<Case> {
        let own =
            |index: usize| Some(if self.entries[index].level < Level::Inner { round } else { case }.0[index].clone());
        self.build((Some(case), 1), own, |_, _, _| Int::ZERO.into())
    }

    /// The input that holds `cases` as `plan` says.
    pub(crate) fn input(&self, cases: &[&Case], plan: &Plan) -> Option<String> {
        let mut text = self.text_at(Level::Header, cases[0], plan.len());
        let reads_nothing = |level| self.cases_at(level).is_none_or(|cases| cases.fields.is_empty());
        for outer in plan.iter().filter(|_| !reads_nothing(Level::Outer) || !reads_nothing(Level::Inner)) {
            self.each_round(Level::Outer, cases[Plan::leader(outer)], |round| {
                self.write_level(&mut text, Level::Outer, round, outer.len());
                for &index in outer.iter().filter(|_| !reads_nothing(Level::Inner)) {
                    self.each_round(Level::Inner, &self.in_round_of(cases[index], round)?, |inner| {
                        self.write_level(&mut text, Level::Inner, inner, 0);
                        Some(())
                    })?;
                }
                self.write_end(&mut text, Level::Inner, round);
                Some(())
            })?;
        }
        self.write_end(&mut text, Level::Outer, cases[0]);
        self.spend(text.len()).map(|()| text)
    }
}
