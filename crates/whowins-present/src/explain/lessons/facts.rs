//! Asking a theorem small questions: values at single positions, and lemmas about all.

use whowins_budget::Budget;
use whowins_prove::laws::recurrence::terms::{Terms, at};
use whowins_prove::{Lemma, Proved};
use whowins_rules::{Cond, Int, Num, Outcome, Position, Sum};

/// A theorem about a game on unbounded heaps, without draws.
pub(super) struct Facts<'a> {
    pub theorem: &'a Proved,
    pub budget: Budget,
}

pub(super) fn holds(cond: Cond) -> Lemma {
    Lemma::Holds(cond)
}

pub(super) fn loses(position: usize) -> Lemma {
    Lemma::Is(position, Outcome::Lose)
}

pub(super) fn wins(position: usize) -> Lemma {
    Lemma::Is(position, Outcome::Win)
}

pub(super) fn not(lemma: Lemma) -> Lemma {
    Lemma::Not(Box::new(lemma))
}

pub(super) fn all(lemmas: impl IntoIterator<Item = Lemma>) -> Lemma {
    Lemma::All(lemmas.into_iter().collect())
}

pub(super) fn any(lemmas: impl IntoIterator<Item = Lemma>) -> Lemma {
    not(all(lemmas.into_iter().map(not)))
}

pub(super) fn exists(position: usize, lemmas: impl IntoIterator<Item = Lemma>) -> Lemma {
    Lemma::Exists(position, Box::new(all(lemmas)))
}

/// Position 0 has a move to a position 1 with all these.
pub(super) fn some_move(lemmas: impl IntoIterator<Item = Lemma>) -> Lemma {
    Lemma::Move(Box::new(all(lemmas)))
}

pub(super) fn every_move(lemma: Lemma) -> Lemma {
    not(some_move([not(lemma)]))
}

/// The least number up to `most` at which `test` holds. It must hold from there on.
pub(super) fn least_with(most: i64, test: impl Fn(i64) -> bool) -> Option<i64> {
    let below = Vec::from_iter(0..most);
    test(most).then(|| below.partition_point(|&number| !test(number)) as i64)
}

impl<'a> Facts<'a> {
    pub fn of(theorem: &'a Proved, budget: Budget) -> Option<Facts<'a>> {
        let is_unbounded = theorem.instance().bounds().iter().all(|bounds| bounds.high.is_none());
        let facts = Facts { theorem, budget };
        (is_unbounded && facts.shows([], not(Lemma::Is(0, Outcome::Draw)))).then_some(facts)
    }

    /// Whether `then` is shown wherever all of `given` hold.
    pub fn shows(&self, given: impl IntoIterator<Item = Lemma>, then: Lemma) -> bool {
        self.theorem.shows(all(given), then, &self.budget)
    }

    /// Whether that is a legal position, and losing.
    pub fn is_lost(&self, position: &[i64]) -> Option<bool> {
        let numbers = Vec::from_iter(position.iter().map(|&number| Int::from(number)));
        let outcome = self.theorem.outcome(&Sum::of(Position::new(&numbers)), &self.budget).ok()?;
        Some(outcome == Some(Outcome::Lose))
    }

    /// The losing sizes of one heap below `end`.
    pub fn lost_below(&self, end: i64) -> Option<Vec<i64>> {
        let lost = (0..end).map(|size| Some(self.is_lost(&[size])?.then_some(size)));
        Some(lost.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
    }
}

/// A few heaps and differences of heaps, such that no two losing positions agree in any of them, while every move from
/// a losing position keeps one.
pub(in crate::explain) fn kept_quantities(theorem: &Proved, budget: Budget) -> Option<Vec<Num>> {
    let width = theorem.instance().width();
    let facts = Facts::of(theorem, budget).filter(|_| (2..=3).contains(&width))?;
    let quantities = |first: usize| {
        let heap = |at: usize| Num::Var(first + at);
        let gaps = (0..width).flat_map(|high| (0..high).map(move |low| heap(low).minus(heap(high))));
        Vec::from_iter((0..width).map(heap).chain(gaps))
    };
    let is_same = Cond::all((0..width).map(|at| Num::Var(at).is(Num::Var(width + at))));
    let mut kept: Vec<(Num, Num)> = quantities(0).into_iter().zip(quantities(width)).collect();
    kept.retain(|(old, new)| facts.shows([loses(0), loses(1), holds(old.is(new))], holds(is_same.clone())));
    let suffice = |kept: &[(Num, Num)]| {
        let keeps_one = Cond::any(kept.iter().map(|(old, new)| old.is(new)));
        facts.shows([loses(0)], every_move(holds(Cond::all([keeps_one, is_same.clone().negated()]))))
    };
    let needed = (1..=kept.len()).find(|&count| suffice(&kept[..count]))?;
    Some(kept.into_iter().take(needed).map(|(old, _)| old).collect())
}

/// Whether one heap that wins may be lowered to any size at which `key` keeps more than a `base`th of its value.
pub(in crate::explain) fn may_keep_a_share(theorem: &Proved, key: &Num, base: &Num, budget: Budget) -> bool {
    let Some(facts) = Facts::of(theorem, budget).filter(|_| theorem.instance().width() == 1) else { return false };
    let kept = at(key, &[Num::Var(2)]);
    let is_within = Cond::all([kept.lt(key), key.lt(kept.times(base))]);
    facts.shows([wins(0), holds(is_within)], some_move([holds(Num::Var(1).is(Num::Var(2)))]))
}
