//! One step of each guesser for several heaps, whose tables have few digits.

use whowins_budget::Budget;
use whowins_logic::{Dfa, Form, Formula, Numeration, Track};
use whowins_rules::Num;
use whowins_verify::translation::{Scope, Translator, tracks};
use whowins_verify::{Theorem, Values};

use super::guessers::ready;
use super::numerations::recurrent_numerations;
use super::{Guess, Prover};
use crate::guess::folding::{Folding, Frame};
use crate::guess::learner::{self, Lesson};
use crate::guess::orders::next_order;
use crate::guess::tables::Table;
use crate::guess::tree::Tree;
use crate::obstacle::{Attempt, Obstacle};
use crate::rays::{Points, Rays, radicands};

/// No guess is in a numeration with more digits.
const LARGEST_RADIX: usize = 13;
/// A table with fewer digits teaches no automaton.
const FEWEST_DIGITS: usize = 5;

/// `is_lost` holds of the heaps; or of the sorted heaps, where they may be `in_any_order`.
fn of_heaps(
    heaps: &[Track],
    in_any_order: bool,
    mut is_lost: impl FnMut(&[Track]) -> Attempt<Formula>,
) -> Attempt<Formula> {
    let mut heaps = heaps.to_vec();
    if !in_any_order {
        return is_lost(&heaps);
    }
    let mut cases = Vec::new();
    loop {
        let rising = heaps.windows(2).map(|pair| Formula::at_most(&Form::track(pair[0]), &Form::track(pair[1])));
        cases.push(Formula::all(rising.chain([is_lost(&heaps)?])));
        if !next_order(&mut heaps) {
            return Ok(Formula::any(cases));
        }
    }
}

impl Prover {
    /// The theorem that `lose` gives the lost positions and that all others are won, if induction shows it.
    pub(super) fn by_losing(
        &mut self,
        lose: &Formula,
        numeration: Numeration,
        budget: &Budget,
    ) -> Attempt<Option<Theorem>> {
        let lose =
            ready(&mut self.verifier)?.compile(lose, numeration, budget)?.over(&tracks(self.layout.width), budget)?;
        self.by_induction(&Values::of_sets(&lose, &Dfa::constant(numeration, 0), budget)?, budget)
    }

    /// Checks a guess that the whole of a table bears out, unless it has proved false before.
    fn confirm(
        &mut self,
        guess: Guess,
        budget: &Budget,
        check: impl FnOnce(&mut Prover, &Budget) -> Attempt<Option<Theorem>>,
    ) -> Attempt<Option<Theorem>> {
        if self.refuted.contains(&guess) {
            return Ok(None);
        }
        budget.note(|| format!("the table suggests {}", guess.kind()));
        self.clues.is_checking = true;
        let checked = check(self, budget);
        self.clues.is_checking = matches!(checked, Err(Obstacle::Stop(_)));
        if let Ok(None) | Err(Obstacle::Outside(_)) = checked {
            self.refuted.push(guess);
            return Ok(None);
        }
        checked
    }

    /// The rays of `points`, in a numeration that the rules allow.
    pub(super) fn rays_of(&mut self, points: &Points, budget: &Budget) -> Attempt<Option<Rays>> {
        let needed = ready(&mut self.verifier)?.model().numeration;
        let is_possible = |own: Numeration| own.radix() <= LARGEST_RADIX && needed.is_none_or(|needed| needed == own);
        Ok(points.rays(&radicands(is_possible), budget)?)
    }

    /// Lets `check` judge the guess that the `heaps` on these tracks are lost exactly on `rays`.
    pub(super) fn by_rays(
        &mut self,
        rays: Rays,
        heaps: &[Track],
        budget: &Budget,
        overtime: &Budget,
        check: impl FnOnce(&mut Prover, &Formula, Numeration, &Budget) -> Attempt<Option<Theorem>>,
    ) -> Attempt<Option<Theorem>> {
        // A short table allows many slopes, and a wrong one in a numeration with many digits is dear to refute.
        let is_steady = self.last_rays.replace(rays.clone()).as_ref() == Some(&rays);
        let is_cheap = rays.rays.len() <= 2 && rays.numeration().is_none_or(|numeration| numeration.radix() == 2);
        if !is_steady && !is_cheap {
            return Ok(None);
        }
        let numeration = rays.numeration().unwrap_or(ready(&mut self.verifier)?.numeration());
        let condition = rays.condition(&Vec::from_iter((0..heaps.len()).map(Num::Var)));
        let mut translator = Translator::new(budget);
        let lose = of_heaps(heaps, rays.in_any_order, |heaps| Ok(translator.cond(&condition, &Scope::of(heaps))?))?;
        self.confirm(Guess::Rays(rays), overtime, |this, budget| check(this, &lose, numeration, budget))
    }

    /// Where few positions are lost: rays, or else an automaton in the numeration of some recurrence.
    pub(super) fn by_thin_set(&mut self, side: u64, budget: &Budget, overtime: &Budget) -> Attempt<Option<Theorem>> {
        let table = self.tables.below(side, budget)?;
        let lost = table.lost(&self.instance, Points::most(side), budget)?.ok_or(Obstacle::NoPattern)?;
        let needed = ready(&mut self.verifier)?.model().numeration;
        let points = Points::new(lost.clone(), side);
        let is_possible = |numeration: Numeration| needed.is_none_or(|needed| needed == numeration);
        if let Some(rays) = self.rays_of(&points, budget)? {
            let heaps = tracks(table.heaps);
            return self.by_rays(rays, &heaps, budget, overtime, Prover::by_losing);
        }
        self.clues.note_thin_set(&points);
        for numeration in recurrent_numerations().into_iter().filter(|&numeration| is_possible(numeration)) {
            let Some(guess) = self.learned(numeration, &table, &lost, budget)? else { continue };
            let check = |this: &mut Prover, budget: &Budget| this.by_induction(&guess, budget);
            if let Some(theorem) = self.confirm(Guess::Automaton(numeration, guess.dfa().size()), overtime, check)? {
                return Ok(Some(theorem));
            }
        }
        Ok(None)
    }

    /// An automaton in `numeration` that gives all the `lost` positions of `table` and no others.
    fn learned(
        &mut self,
        numeration: Numeration,
        table: &Table,
        lost: &[Vec<i64>],
        budget: &Budget,
    ) -> Attempt<Option<Values>> {
        let digits = numeration.word_digits(table.side as u64).len() - 1;
        if digits < FEWEST_DIGITS {
            return Ok(None);
        }
        let part = self.tables.below(numeration.count(digits), budget)?;
        let lesson =
            Lesson { layout: &self.layout, goal: self.goal, numeration, digits, table: &part.values, as_graph: false };
        for guess in learner::learn(&lesson, budget)? {
            budget.spend(100 * lost.len() as u64)?;
            let claims = |heaps: &Vec<i64>| {
                guess.dfa().run(&Vec::from_iter(heaps.iter().map(|&size| numeration.word_digits(size as u64))))
            };
            let lost_within = part.values.iter().filter(|&&value| value != 0).count();
            if lost.iter().all(|heaps| claims(heaps) != 0)
                && guess.dfa().paths(&[], digits, budget)?.first(lost_within + 1).len() <= lost_within
            {
                return Ok(Some(guess));
            }
        }
        Ok(None)
    }

    /// Where the values repeat in each heap, or in each gap between them.
    pub(super) fn by_folding(&mut self, side: u64, budget: &Budget, overtime: &Budget) -> Attempt<Option<Theorem>> {
        let table = self.tables.below(side, budget)?;
        for frame in [Frame::Heaps, Frame::Gaps] {
            let Some(folding) = Folding::of(&table, frame, budget)? else { continue };
            let base = match ready(&mut self.verifier)?.model().numeration.or(self.preferred) {
                None => folding.base(),
                Some(Numeration::Base(base)) => base,
                Some(_) => return Err(Obstacle::NoPattern),
            };
            let found = self.confirm(Guess::Folding(folding.clone()), overtime, |this, budget| {
                this.by_induction(&folding.values(&table, &this.layout, this.goal, base, budget)?, budget)
            })?;
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// Where hyperplanes cut the positions into regions, and remainders decide in each.
    pub(super) fn by_tree(&mut self, side: u64, budget: &Budget, overtime: &Budget) -> Attempt<Option<Theorem>> {
        let in_any_order = self.tables.below(side.min(8), budget)?.is_symmetric();
        if !Tree::has_room_for(side, self.layout.width, in_any_order) {
            return Err(Obstacle::NoPattern);
        }
        let table = self.tables.below(side, budget)?;
        let Some(tree) = Tree::of(&table, in_any_order, budget)? else { return Ok(None) };
        if !tree.agrees_with(&*self.tables.below(side + side / 3, budget)?, in_any_order, budget)? {
            return Ok(None);
        }
        let numeration = ready(&mut self.verifier)?.numeration();
        self.confirm(Guess::Tree(tree.clone()), overtime, |this, budget| {
            this.by_losing(
                &of_heaps(&tracks(table.heaps), in_any_order, |heaps| Ok(tree.formula(heaps)))?,
                numeration,
                budget,
            )
        })
    }
}
