//! One condition or number, which is fitted to examples and mended until it agrees with all the samples.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;
use whowins_budget::{Budget, Stop};
use whowins_fit::unless_faulty;
use whowins_rules::{Calculator, Family, Int, Num};
use whowins_verify::{Expression, Goal};

use super::primes::Primes;
use super::samples::Samples;
use super::space::ints;
use crate::Obstacle;
use crate::obstacle::bounded;
use crate::synthesis::{self, Example, Vocabulary};

/// How many mistakes are looked for, and how many are kept from one tier for the next.
const KEPT: usize = 200;
const SOUGHT: usize = 400;
/// What one fit may spend, and all those of one tier.
const FIT_STEPS: u64 = 40_000_000;
const TIER_STEPS: u64 = 100_000_000;

/// What a formula is to give at a sample, or `None` where that does not matter.
pub(super) type Label<'a> = &'a dyn Fn(usize, &Example) -> Option<i64>;

/// Works an expression out at samples.
pub(super) struct Reader {
    expression: Expression,
    calculator: Calculator,
    primes: Primes,
}

impl Reader {
    pub fn new(expression: &Expression, family: &Family, budget: &Budget) -> Reader {
        let as_variable = |leaf: &Num| {
            let place = family.free().iter().position(|&index| *leaf == Num::Param(index))?;
            Some(Num::Var(family.width() + place))
        };
        let expression = match expression {
            Expression::Cond(cond) => Expression::Cond(cond.substitute(&as_variable)),
            Expression::Num(num) => Expression::Num(num.substitute(&as_variable)),
        };
        Reader { expression, calculator: Calculator::new(&[], budget), primes: Primes::default() }
    }

    /// `None` where it is an error.
    pub fn at(&mut self, row: &Example, budget: &Budget) -> Result<Option<i64>, Stop> {
        let calculator = self.calculator.at(&ints(&row.point));
        let value = match &self.expression {
            Expression::Cond(cond) => calculator.cond(cond).map(|holds| Some(holds.into())),
            Expression::Num(num) => {
                self.primes.num(num, calculator, budget).map(|value| value.as_ref().and_then(Int::to_i64))
            }
        };
        Ok(unless_faulty(value)?.flatten())
    }
}

pub(super) struct Fitter {
    /// Whether it fits a condition or a number.
    goal: Goal,
    /// What it may use, and which of those it is trying.
    tiers: Arc<[Vocabulary]>,
    tier: usize,
    /// The fits that were made in it, and their steps.
    rounds: usize,
    steps: u64,
    /// The samples at which some fit was wrong, by index.
    hard: Vec<usize>,
    /// The last fit, and how many of the samples it is known to agree with.
    fit: Option<(Expression, usize)>,
}

/// About `count` of the samples that matter, as many with each of the commonest labels as can be.
fn balanced(rows: &[Example], label: Label<'_>, count: usize) -> Vec<usize> {
    let mut classes: BTreeMap<i64, Vec<usize>> = BTreeMap::new();
    for (index, row) in rows.iter().enumerate() {
        if let Some(value) = label(index, row) {
            classes.entry(value.min(3)).or_default().push(index);
        }
    }
    let each = count / classes.len().max(1);
    let rng = &mut Rng::with_seed(0);
    classes.into_values().flat_map(|class| rng.choose_multiple(class, each)).collect()
}

impl Fitter {
    pub fn new(goal: Goal, tiers: &Arc<[Vocabulary]>) -> Fitter {
        Fitter { goal, tiers: Arc::clone(tiers), tier: 0, rounds: 0, steps: 0, hard: Vec::new(), fit: None }
    }

    /// Holds the last fit against all the samples again, as their labels have changed.
    pub fn doubt(&mut self) {
        if let Some((_, agreed)) = &mut self.fit {
            *agreed = 0;
        }
    }

    /// A formula that gives every sample its label, unless the grammar has none.
    pub fn fit(&mut self, samples: &Samples, label: Label<'_>, budget: &Budget) -> Result<Option<Expression>, Stop> {
        loop {
            if self.agrees(samples, label, budget)? {
                return Ok(self.fit.as_ref().map(|(fit, _)| fit.clone()));
            }
            let Some(vocabulary) = self.tiers.get(self.tier) else { return Ok(None) };
            let before = budget.steps_spent();
            let is_worth_it = self.rounds < vocabulary.tier.rounds && self.steps < TIER_STEPS;
            self.fit =
                if is_worth_it { self.refit(vocabulary, samples, label, budget)?.map(|fit| (fit, 0)) } else { None };
            self.rounds += 1;
            self.steps += budget.steps_spent() - before;
            if self.fit.is_none() {
                (self.tier, self.rounds, self.steps) = (self.tier + 1, 0, 0);
                // The latest mistakes are the subtlest.
                self.hard.drain(..self.hard.len().saturating_sub(KEPT));
            }
        }
    }

    fn refit(
        &self,
        vocabulary: &Vocabulary,
        samples: &Samples,
        label: Label<'_>,
        budget: &Budget,
    ) -> Result<Option<Expression>, Stop> {
        let rows = &samples.rows;
        let tier = vocabulary.tier;
        budget.spend(rows.len() as u64)?;
        let chosen = balanced(rows, label, tier.examples).into_iter().chain(self.hard.iter().copied());
        let example =
            |index: usize| Some(Example { point: rows[index].point.clone(), value: label(index, &rows[index])? });
        let mut examples: Vec<Example> = chosen.filter_map(example).collect();
        // Like examples then share words, and sets of them have fewer.
        examples.sort_by_key(|example| example.value);
        let _room = budget.reserve(tier.bytes(examples.len()))?;

        match bounded(FIT_STEPS, budget, |budget| synthesis::fit(self.goal, vocabulary, &examples, budget)) {
            Err(Obstacle::Stop(stop)) => Err(stop),
            fit => Ok(fit.ok().flatten()),
        }
    }

    /// Whether there is a fit, and it has no mistake. Otherwise it is dropped, and some of its mistakes are kept.
    fn agrees(&mut self, samples: &Samples, label: Label<'_>, budget: &Budget) -> Result<bool, Stop> {
        let Some((fit, agreed)) = &mut self.fit else { return Ok(false) };
        let rows = &samples.rows;
        let mut reader = Reader::new(fit, &samples.space.family, budget);
        let mut meter = budget.meter();
        let mut unread: Vec<usize> = (*agreed..rows.len()).collect();
        let rng = &mut Rng::with_seed(self.hard.len() as u64);
        rng.shuffle(&mut unread);
        let mut wrong = Vec::new();
        for index in unread {
            meter.tick(6)?;
            let Some(value) = label(index, &rows[index]) else { continue };
            if reader.at(&rows[index], budget)? != Some(value) {
                wrong.push(index);
                if wrong.len() == SOUGHT {
                    break;
                }
            }
        }
        *agreed = rows.len();
        if wrong.is_empty() {
            return Ok(true);
        }
        // Some at random, and the smallest of the others, where the exceptions are.
        let lessons = self.tiers[self.tier].tier.lessons;
        let mut others = wrong.split_off(wrong.len().min(lessons / 2));
        others.sort_by_key(|&index| rows[index].point.iter().max());
        self.hard.extend(wrong.into_iter().chain(others).take(lessons));
        self.fit = None;
        Ok(false)
    }
}
