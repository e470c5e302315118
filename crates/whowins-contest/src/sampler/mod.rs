//! Chooses the cases on which a solution is most likely to be wrong, with their right answers.
//!
//! | module | its cases |
//! | --- | --- |
//! | `scales` | the least ones; random and special ones of every size; the edges of the limits |
//! | `near` | losses and draws, which chance seldom meets, and their near misses |
//! | `sums` | sums in which each part decides |
//! | `automaton`, `walker` | those that take each loop and each transition of a theorem's automaton |
//! | `branches` | those on and beside the borders of a formula |

mod automaton;
mod branches;
mod near;
mod scales;
mod sums;
mod walker;

use std::cell::Cell;
use std::rc::Rc;

use fastrand::Rng;
use rustc_hash::FxHashMap;
use whowins_budget::{Budget, Reservation, Stop};
use whowins_engine::{Error, Fallible};
use whowins_rules::{Datum, Outcome};
use whowins_words::words;

use crate::answer_key::{Answer, AnswerKey, Truth};
use crate::space::{Case, Digest, Scale, Space};
use branches::Borders;
pub(crate) use scales::{Quota, STAGES, Small};
use sums::Sums;

/// Why a case was chosen. Where there is no room for all, the kinds up to `Rare` get more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Small,
    /// A loop of the automaton, taken many times.
    Loop,
    Edge,
    /// On or beside a border of the formula, or between two outcomes.
    Border,
    /// A loss or a draw.
    Rare,
    /// A path through the automaton, or a case beside a power, a Fibonacci number or a number with many divisors.
    Special,
    Neighbour,
    Random,
}

/// A kind, and a rank within it. The lower ranks go first.
type Merit = (Kind, usize);

/// A case with its answer.
pub(crate) struct Trial {
    pub(crate) case: Case,
    pub(crate) digest: Digest,
    pub(crate) truth: Rc<Truth>,
    merit: Cell<Merit>,
    _room: Reservation,
}

impl Trial {
    pub(crate) fn new(case: Case, digest: Digest, truth: Rc<Truth>, budget: &Budget) -> Result<Rc<Trial>, Stop> {
        // A header is shared, and a character takes far less than a number.
        let own = digest.bulks.iter().rev().find(|&&bulk| bulk > 0).unwrap_or(&0);
        let _room =
            budget.reserve((size_of::<Trial>() + truth.bytes() + size_of::<Datum>() * (own + case.0.len())) as u64)?;
        Ok(Rc::new(Trial { case, digest, truth, merit: Cell::new((Kind::Random, 0)), _room }))
    }

    pub(crate) fn kind(&self) -> Kind {
        self.merit.get().0
    }

    pub(crate) fn rank(&self) -> usize {
        self.merit.get().1
    }
}

/// What became of a case.
#[derive(Clone, Copy)]
enum Fate {
    Unanswered,
    /// With its outcome, and its place in the pool while it is there.
    Answered(Option<Outcome>, u32),
}

/// Where the cases fell short of the limits.
#[derive(Default)]
pub(crate) struct Shortfall {
    /// The least case whose answer was out of reach.
    pub(crate) beyond: Option<Digest>,
    /// Why some case had no right answer.
    fault: Option<whowins_rules::Error>,
}

pub(crate) struct Sampler<'a> {
    space: &'a Space,
    pub(crate) key: AnswerKey<'a>,
    pub(crate) rng: Rng,
    pub(crate) shortfall: Shortfall,
    /// By the mark of each case that was tried.
    fates: FxHashMap<u64, Fate>,
    /// The cases that are yet to be taken.
    pool: Vec<Rc<Trial>>,
    /// Cases from the theorem that wait for the stage of their size.
    held: Vec<(Case, Merit)>,
    top: Scale,
    borders: Borders,
    sums: Sums,
    /// What the search for winning moves has cost.
    steps_on_moves: u64,
    room: Reservation,
}

impl<'a> Sampler<'a> {
    pub(crate) fn new(space: &'a Space, key: AnswerKey<'a>, seed: u64) -> Sampler<'a> {
        Sampler {
            space,
            key,
            rng: Rng::with_seed(seed),
            shortfall: Shortfall::default(),
            fates: FxHashMap::default(),
            pool: Vec::new(),
            held: Vec::new(),
            top: space.top_scale(),
            borders: Borders::default(),
            sums: Sums::new(space),
            steps_on_moves: 0,
            room: space.budget().reservation(),
        }
    }

    /// The scale of the largest cases.
    pub(crate) fn top(&self) -> Scale {
        self.top
    }

    /// The steps that have gone into cases with answers.
    pub(crate) fn steps(&self) -> u64 {
        self.space.budget().steps_spent().saturating_sub(self.key.overhead)
    }

    /// The cases since the last call.
    pub(crate) fn take(&mut self) -> Vec<Rc<Trial>> {
        std::mem::take(&mut self.pool)
    }

    /// Lets cases that were never used be chosen again.
    pub(crate) fn forget(&mut self, trials: &[Rc<Trial>]) {
        for trial in trials {
            self.fates.remove(&trial.digest.mark());
        }
    }

    /// The error for a game of which no case has an answer.
    pub(crate) fn why_none(&self) -> Error {
        match &self.shortfall {
            Shortfall { beyond: Some(_), .. } => Error::from(Stop::Steps)
                .reached(|| words!("no case within the limits could be answered", "数据范围内没有一组数据能算出答案")),
            Shortfall { fault: Some(fault), .. } => fault.clone().into(),
            _ if let Some(refusal) = self
                .space
                .about_promises(words!("no input was found that keeps the promises", "没有找到满足各项保证的输入")) =>
            {
                refusal.into()
            }
            _ => Error::input(
                words!("the limits allow no input at all", "数据范围不允许任何输入"),
                words!("check that each range's first end is the smaller", "请检查每个范围是否从小写到大"),
            ),
        }
    }

    /// `case` with its answer, if it is legal and has one. It is not kept.
    pub(crate) fn answered(&mut self, case: &Case, digest: Digest) -> Fallible<Option<Rc<Trial>>> {
        if !self.space.admits(case) {
            return Ok(self.space.check_budget().map(|()| None)?);
        }
        match self.key.of(case, &digest)? {
            Answer::Known(truth) => return Ok(Some(Trial::new(case.clone(), digest, truth, self.space.budget())?)),
            Answer::Illegal(fault) => drop(self.shortfall.fault.get_or_insert(fault)),
            Answer::OutOfReach => {
                let both = self.shortfall.beyond.take().into_iter().chain([digest]);
                self.shortfall.beyond = both.min_by_key(|own| {
                    (u64::from(own.size.bulk.max(1).ilog2()) + own.size.height.bits(), own.size.clone())
                });
            }
        }
        Ok(None)
    }

    /// The outcome of `case`, which is not kept.
    fn outcome(&mut self, case: &Case) -> Fallible<Option<Outcome>> {
        let digest = self.space.digest(case);
        Ok(match self.fates.get(&digest.mark()) {
            Some(Fate::Answered(outcome, _)) => *outcome,
            Some(Fate::Unanswered) => None,
            None => self.answered(case, digest)?.and_then(|trial| trial.truth.outcome),
        })
    }

    /// Adds `case` if it is new and has an answer, or else raises its merit. Gives its outcome.
    fn add(&mut self, case: &Case, merit: Merit) -> Fallible<Option<Outcome>> {
        let digest = self.space.digest(case);
        let mark = digest.mark();
        let fate = match self.fates.get(&mark) {
            Some(&fate) => fate,
            None => {
                let trial = self.answered(case, digest)?;
                let fate = trial.as_ref().map(|trial| Fate::Answered(trial.truth.outcome, self.pool.len() as u32));
                self.room.grow(48)?;
                self.pool.extend(trial.inspect(|trial| trial.merit.set(merit)));
                *self.fates.entry(mark).or_insert(fate.unwrap_or(Fate::Unanswered))
            }
        };
        let Fate::Answered(outcome, place) = fate else { return Ok(None) };
        if let Some(trial) = self.pool.get(place as usize).filter(|trial| trial.digest.mark() == mark) {
            trial.merit.set(merit.min(trial.merit.get()));
        }
        Ok(outcome)
    }
}
