//! Which move is meant in a game that is not on numbers. What is typed is looked for among all the legal moves.

use std::collections::BTreeMap;

use whowins_budget::Budget;
use whowins_engine::{Error, ErrorKind, Fallible, Move};
use whowins_rules::{Datum, Int, Sum, text};
use whowins_words::words;

use super::typed_data::{self, Written};
use super::way::{Choice, written};
use super::{Play, Referee};
use crate::notation::{self, shortened};

/// No list of moves that a person reads is longer.
const HIGHEST_NUMBER: usize = 10_000;

/// The words of `r = 1, c = 2` or `(1, 2)`, in the keyboard's plain characters.
fn plain_words(typed: &str) -> Vec<String> {
    let plain: String = typed.chars().filter_map(text::plain).collect();
    let tight = plain.split('=').map(str::trim).collect::<Vec<_>>().join("=");
    tight.split([' ', ',', '(', ')']).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// Whether `words` give each of the variables, by name in any order, or, if they may be `bare`, in order.
fn is_given(choice: &Choice, words: &[String], bare: bool) -> bool {
    let is_named = |(name, value): &(String, Int)| words.contains(&format!("{name}={value}"));
    let in_order = || choice.iter().zip(words).all(|((_, value), word)| value.to_string() == *word);
    !words.is_empty() && choice.len() == words.len() && (choice.iter().all(is_named) || (bare && in_order()))
}

impl Referee {
    /// One form for the sums that differ only in order, in empty parts and in `turn`.
    fn values(&mut self, sum: &Sum) -> Fallible<Vec<(Vec<Datum>, Int)>> {
        let sum = if sum.single().is_some() { sum.clone() } else { self.tidy(sum)? };
        Ok(sum.parts().map(|(position, copies)| (self.instance.game().values(position), copies.clone())).collect())
    }

    /// The legal moves that pass `test`, each result once.
    fn select(
        &mut self,
        sum: &Sum,
        mut test: impl FnMut(&mut Referee, &Move, &Choice) -> Fallible<bool>,
    ) -> Fallible<Vec<Move>> {
        let mut found = BTreeMap::new();
        let (choices, _room) = self.choices(sum)?;
        for (step, choice) in choices {
            self.budget.spend(step.left.bytes())?;
            if test(self, &step, &choice)? {
                found.entry((self.tidy(&step.after(sum))?, step.bonus.clone())).or_insert(step);
            }
        }
        Ok(found.into_values().collect())
    }

    fn as_written(&mut self, written: &Written, sum: &Sum) -> Fallible<Vec<Move>> {
        let target = self.values(&written.to)?;
        let may_be_whole = written.from.is_none() && sum.single().is_none();
        self.select(sum, |referee, step, _| {
            let is_origin = |from: &Vec<Datum>| *from == referee.instance.game().values(step.origin(sum));
            if !written.allows(&step.bonus) || !written.from.as_ref().is_none_or(is_origin) {
                return Ok(false);
            }
            Ok(referee.values(&step.left)? == target || (may_be_whole && referee.values(&step.after(sum))? == target))
        })
    }

    fn has_grid(&self, sum: &Sum) -> bool {
        notation::drawn(self.instance.game(), sum, notation::small_grid).is_some()
    }

    /// A legal move by its choice, where the position has a grid and no other move has that choice. Else in full.
    pub(crate) fn short_form(&mut self, step: &Move, sum: &Sum) -> Fallible<String> {
        if self.has_grid(sum) {
            let (choices, _room) = self.choices(sum)?;
            let is_alone = |own: &Choice| choices.iter().all(|(other, choice)| other == step || choice != own);
            let own = choices.iter().find(|(other, _)| other == step).map(|(_, choice)| choice);
            if let Some(choice) = own.filter(|own| !own.is_empty() && is_alone(own)) {
                return Ok(written(choice) + &notation::bonus(&step.bonus));
            }
        }
        self.text(step, sum)
    }
}

impl Play {
    /// The move that has this number in the list of legal moves, from 1.
    pub(super) fn numbered(&mut self, typed: &str, budget: &Budget) -> Result<Move, Error> {
        let number = plain_words(typed).join(" ").parse().ok().filter(|number| (1..=HIGHEST_NUMBER).contains(number));
        let (mut steps, _) = self.ask(budget, |referee, sum| referee.steps(sum, number.unwrap_or(0)))?;
        match steps.pop().filter(|_| Some(steps.len() + 1) == number) {
            Some(step) => Ok(step),
            None => Err(Error::input(
                words!("no move has the number `{}`", "没有编号为 `{}` 的走法", typed.trim()),
                self.offer(budget)?,
            )),
        }
    }

    /// The legal moves that `typed` may mean: at least one.
    pub(super) fn listed_moves(&mut self, typed: &str, budget: &Budget) -> Result<Vec<Move>, Error> {
        let typed = typed.trim();
        // A move as it is listed means itself, whatever characters its texts hold.
        let listed = self.ask(budget, |referee, sum| {
            referee.select(sum, |referee, step, choice| {
                let is_short = !choice.is_empty() && written(choice) + &notation::bonus(&step.bonus) == typed;
                Ok(is_short || referee.text(step, sum)? == typed)
            })
        })?;
        if !listed.is_empty() {
            return Ok(listed);
        }
        let written = typed_data::read(self.game(), typed, budget);
        if let Ok(written) = &written {
            let meant = self.ask(budget, |referee, sum| referee.as_written(written, sum))?;
            if !meant.is_empty() {
                return Ok(meant);
            }
        }

        // Bare numbers choose a move only where they cannot be a slip in typing a position.
        let words = plain_words(typed);
        let width = self.game().state.len();
        let has_grid = self.referee.has_grid(&self.now.sum);
        let is_chosen = |_: &mut Referee, _: &Move, choice: &Choice| Ok(is_given(choice, &words, has_grid));
        let mut chosen = self.ask(budget, |referee, sum| referee.select(sum, is_chosen))?;
        if matches!(&words[..], [only] if only.parse::<usize>().is_ok()) && (has_grid || width > 1) {
            match self.numbered(typed, budget) {
                Ok(step) if chosen.contains(&step) => {}
                Ok(step) => chosen.push(step),
                Err(cause) if chosen.is_empty() || cause.kind != ErrorKind::Input => return Err(cause),
                Err(_) => {}
            }
        }
        if !chosen.is_empty() {
            return Ok(chosen);
        }
        match written {
            Err(cause) if !has_grid && !typed.contains('=') => Err(cause),
            _ => Err(Error::input(
                words!("`{}` is not a legal move", "`{}` 不是合法的走法", shortened(typed, 70)),
                self.offer(budget)?,
            )),
        }
    }
}
