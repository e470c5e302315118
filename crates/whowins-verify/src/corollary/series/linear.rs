//! Losing inputs of which each is a linear form in those before it.

use whowins_budget::Budget;
use whowins_logic::{Form, Formula, Track};
use whowins_rules::{Int, Outcome};

use super::{Mistake, constant, holds, illegal_terms, set_of};
use crate::LegalValues;
use crate::error::Result;
use crate::translation::{big, ints, naturals};

const LOW: Track = 0;
const MIDDLE: Track = 1;
const HIGH: Track = 2;
/// The tracks of the earlier terms follow.
const EARLIER: Track = 3;

/// The losing inputs are some first terms, and then a(k) = Σ factor · a(k − lag) + constant, for as long as that rises.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LinearSeries {
    first: Vec<Int>,
    factors: Vec<Int>,
    constant: Int,
}

impl LinearSeries {
    /// `factors` are those of a(k − 1), a(k − 2), … There must be a first term for each, and at least one; and the first
    /// terms must be natural and rise.
    pub fn new(first: Vec<Int>, factors: Vec<Int>, constant: Int) -> Option<LinearSeries> {
        let rises = first.first().is_some_and(|least| !least.is_negative()) && first.is_sorted_by(|a, b| a < b);
        (rises && factors.len() <= first.len()).then_some(LinearSeries { first, factors, constant })
    }

    /// The terms that are listed.
    pub fn first(&self) -> &[Int] {
        &self.first
    }

    /// Each lag that counts, with its factor.
    pub fn summands(&self) -> impl Iterator<Item = (usize, &Int)> {
        (1..).zip(&self.factors).filter(|(_, factor)| !factor.is_zero())
    }

    /// What is added.
    pub fn constant(&self) -> &Int {
        &self.constant
    }

    fn after(&self, terms: &[Int]) -> Int {
        self.summands().fold(self.constant.clone(), |sum, (lag, factor)| &sum + &(factor * &terms[terms.len() - lag]))
    }

    /// All its terms.
    pub fn terms(&self) -> impl Iterator<Item = Int> {
        let mut known = self.first.clone();
        let later = std::iter::from_fn(move || {
            let next = Some(self.after(&known)).filter(|next| Some(next) > known.last())?;
            known.push(next.clone());
            Some(next)
        });
        self.first.iter().cloned().chain(later)
    }

    /// The same, with no term listed that the recurrence gives.
    #[must_use]
    pub fn trimmed(mut self) -> LinearSeries {
        while let [before @ .., last] = &self.first[..]
            && before.len() >= self.factors.len().max(1)
            && self.after(before) == *last
        {
            self.first.pop();
        }
        self
    }

    /// The least number that is a term of only one of the two, where `self` never ends. The difference of the two follows
    /// a recurrence too, whose order is at most the sum of theirs, and one more for the constants.
    pub fn difference(&self, other: &LinearSeries, budget: &Budget) -> Result<Option<Int>> {
        let count = self.first.len().max(other.first.len()) + self.factors.len() + other.factors.len() + 1;
        let mut others = other.terms();
        for own in self.terms().take(count) {
            budget.spend((self.factors.len() + other.factors.len()) as u64 * own.cost())?;
            match others.next() {
                Some(other) if other == own => {}
                Some(other) => return Ok(Some(other.min(own))),
                None => return Ok(Some(own)),
            }
        }
        Ok(None)
    }

    pub(super) fn mistake(&self, known: &LegalValues, budget: &Budget) -> Result<Option<Mistake>> {
        let set = |tracks: &[Track], formula| set_of(known, tracks, formula, budget);
        let [low, middle, high] = [LOW, MIDDLE, HIGH].map(Form::track);
        let lost = known.set(Outcome::Lose, budget)?;
        let is_lost = |track| Formula::Accepts(lost.on(&[track]));
        let between = Formula::all([is_lost(MIDDLE), Formula::less(&low, &middle), Formula::less(&middle, &high)]);
        let are_neighbours =
            [is_lost(LOW), is_lost(HIGH), Formula::less(&low, &high), !Formula::exists(&[MIDDLE], between)];
        let neighbours = set(&[LOW, HIGH], Formula::all(are_neighbours))?;

        // Each term on the middle track, with those before it, gives the one on the high track.
        let last = constant(&self.first[self.first.len() - 1]);
        let mut parts = vec![is_lost(MIDDLE), Formula::at_most(&last, &middle), Formula::less(&middle, &high)];
        let mut sum = constant(&self.constant);
        let mut hidden = vec![MIDDLE];
        let mut apart = set(&[LOW, HIGH], Formula::all([is_lost(LOW), Formula::equal(&low, &high)]))?;
        for (track, factor) in (EARLIER..).zip(&self.factors) {
            if !factor.is_zero() {
                parts.push(Formula::Accepts(set(&[MIDDLE, track], holds(&apart, &[&Form::track(track), &middle]))?));
                sum = &sum + &(&Form::track(track) * &big(factor));
                hidden.push(track);
            }
            let one_more =
                [Formula::Accepts(neighbours.on(&[LOW, MIDDLE])), Formula::Accepts(apart.on(&[MIDDLE, HIGH]))];
            apart = set(&[LOW, HIGH], Formula::exists(&[MIDDLE], Formula::all(one_more)))?;
        }
        parts.push(Formula::equal(&high, &sum));
        let listed = self.first.iter().map(|term| Formula::equal(&high, &constant(term)));
        let claimed = set(&[HIGH], Formula::any(listed.chain([Formula::exists(&hidden, Formula::all(parts))])))?;

        let wrong = claimed.zip(&lost.on(&[HIGH]), |claimed, lost| u32::from((claimed != 0) != (lost != 0)), budget)?;
        let Some(inputs) = wrong.least(budget)?.map(ints) else { return Ok(None) };
        if known.legal.output(&naturals(&inputs), budget)? != 0 {
            return Ok(Some(Mistake { inputs, is_least: true }));
        }
        let legal_beyond = Formula::all([holds(&known.legal, &[&high]), Formula::less(&constant(&inputs[0]), &high)]);
        if set(&[HIGH], legal_beyond)?.is_empty() { Ok(None) } else { Err(illegal_terms()) }
    }
}
