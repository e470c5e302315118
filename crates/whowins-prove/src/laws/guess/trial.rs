//! One kind of formula on trial: it is fitted, put before the prover, attacked, and fitted again.

use whowins_budget::{Budget, Stop};
use whowins_rules::{Cond, Int, Node};
use whowins_verify::laws::{Formula, FormulaLaw, Statement};

use super::draft::{Draft, Kind};
use super::far::{self, Far};
use super::samples::{Samples, Scope, capped};
use super::shifts;
use crate::Obstacle;
use crate::laws::{Judgement, prove_statement};
use crate::synthesis::{Frame, Vocabulary};

/// The levels of samples that a formula agrees with before the prover sees it, and at least before it is a conjecture.
const LEVELS_FOR_A_PROOF: usize = 2;
const LEVELS_FOR_A_CONJECTURE: usize = 4;
/// What the prover may spend before a conjecture is made ready, and after.
const FIRST_PROOF_STEPS: u64 = 40_000_000;
const LAST_PROOF_STEPS: u64 = 1_000_000_000;
const MOST_REFUTATIONS: usize = 40;
/// How many tiers are tried with the differences that alone seem to matter, before all the coordinates.
const NARROWED_TIERS: usize = 4;
/// A conjecture has foretold so many samples, times the square of the number of its tests: the more it has, the smaller
/// the corners in which it may be wrong.
const FORETOLD: usize = 100;
/// One about starts alone, which no one-move test can check, has no more tests than this.
const MOST_TESTS_OF_STARTS: usize = 8;

/// What is next for a formula that agrees with all samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    FirstProof,
    Attack,
    LastProof,
    /// It contradicts the rules, but at no position that could be solved.
    Refuted,
}

struct Candidate {
    statement: Statement,
    /// How many levels and samples there were when it was fitted.
    levels: usize,
    rows: usize,
    stage: Stage,
    /// Whether more steps might give a proof.
    is_promising: bool,
}

/// What a trial has to report.
pub(super) enum Event {
    Proved(FormulaLaw),
    /// It has stood the attack, and the one-move test at so many positions.
    Survived(Box<Statement>, usize),
    /// What had stood the attack is wrong.
    Withdrawn,
    /// A formula that the samples cannot fault is wrong, so they do not show the whole game.
    Misled,
    Ended(Obstacle),
}

pub(super) struct Trial {
    draft: Draft,
    levels: usize,
    candidate: Option<Candidate>,
    refutations: usize,
    obstacle: Obstacle,
    is_over: bool,
}

impl Candidate {
    fn nodes(&self) -> [Node<'_>; 2] {
        match &self.statement.formula {
            Formula::Outcome { lose, draw } => [Node::Cond(lose), Node::Cond(draw)],
            Formula::Grundy { value, vague } => [Node::Num(value), Node::Cond(vague)],
        }
    }

    /// How many comparisons and memberships it has, outside the loops of its terms.
    fn tests(&self) -> usize {
        let is_test = |node: &Node<'_>| matches!(node, Node::Cond(Cond::Compare(..) | Cond::In(..)));
        self.nodes().into_iter().flat_map(Node::walk).filter(is_test).filter(|test| !test.uses_outer_loops()).count()
    }

    /// Whether it has agreed with enough that it was not fitted to: a whole level at least.
    fn has_foretold_enough(&self, samples: &Samples) -> bool {
        samples.levels() >= LEVELS_FOR_A_CONJECTURE.max(self.levels + 1)
            && samples.rows.len() - self.rows >= FORETOLD * self.tests().max(1).pow(2)
    }

    fn is_convincing(&self, samples: &Samples) -> bool {
        // With numbers near the end of the samples, it may only list them.
        let limit = Int::from(samples.reach() / 3);
        let is_well_inside = self.nodes().into_iter().flat_map(Node::constants).all(|number| number.abs() <= limit);
        let is_checkable = samples.scope == Scope::Positions || self.tests() <= MOST_TESTS_OF_STARTS;
        self.has_foretold_enough(samples) && is_well_inside && is_checkable && samples.pass_all_constants()
    }
}

impl Trial {
    pub fn new(kind: Kind, samples: &mut Samples, budget: &Budget) -> Result<Trial, Stop> {
        samples.grow_to(LEVELS_FOR_A_PROOF, budget)?;
        let family = &samples.space.family;
        let frame = if samples.scope == Scope::Starts { Frame::of_starts(family) } else { Frame::of(family) };
        let narrowed =
            if frame.heaps.len() > 2 { shifts::narrowed(&frame, samples, budget)? } else { frame.by_distances() };
        let first = narrowed.iter().flat_map(|narrowed| Vocabulary::tiers(family, narrowed).take(NARROWED_TIERS));
        Ok(Trial {
            draft: Draft::new(kind, first.chain(Vocabulary::tiers(family, &frame)).collect()),
            levels: LEVELS_FOR_A_PROOF,
            candidate: None,
            refutations: 0,
            obstacle: Obstacle::NoPattern,
            is_over: false,
        })
    }

    /// Goes on until there is something to report.
    pub fn advance(&mut self, samples: &mut Samples, budget: &Budget) -> Result<Event, Stop> {
        while !self.is_over {
            samples.grow_to(self.levels, budget)?;
            let formula = if samples.rows.is_empty() { None } else { self.draft.formula(samples, budget)? };
            let Some(formula) = formula.filter(|_| self.refutations <= MOST_REFUTATIONS) else {
                return Ok(Event::Ended(Obstacle::NoPattern));
            };
            let statement = Statement { given: samples.space.given.clone(), formula };
            let mut candidate = match self.candidate.take() {
                Some(known) if known.statement == statement => known,
                _ => {
                    let stage = if samples.scope == Scope::Starts { Stage::Attack } else { Stage::FirstProof };
                    Candidate {
                        statement,
                        levels: samples.levels(),
                        rows: samples.rows.len(),
                        stage,
                        is_promising: false,
                    }
                }
            };
            let event = self.examine(&mut candidate, samples, budget);
            self.candidate = Some(candidate);
            if let Some(event) = event? {
                return Ok(event);
            }
        }
        Ok(Event::Ended(self.obstacle.clone()))
    }

    fn examine(
        &mut self,
        candidate: &mut Candidate,
        samples: &mut Samples,
        budget: &Budget,
    ) -> Result<Option<Event>, Stop> {
        match candidate.stage {
            Stage::FirstProof | Stage::LastProof => self.prove(candidate, samples, budget),
            Stage::Attack if samples.space.is_within_reach() => self.attack(candidate, samples, budget),
            Stage::Attack => {
                (candidate.stage, self.is_over) = (Stage::LastProof, !candidate.is_promising);
                Ok(None)
            }
            Stage::Refuted if samples.levels() < LEVELS_FOR_A_CONJECTURE && samples.space.is_within_reach() => {
                self.levels = samples.levels() + 1;
                Ok(None)
            }
            Stage::Refuted => {
                (self.obstacle, self.is_over) = (Obstacle::NoPattern, true);
                Ok(Some(Event::Misled))
            }
        }
    }

    fn prove(
        &mut self,
        candidate: &mut Candidate,
        samples: &mut Samples,
        budget: &Budget,
    ) -> Result<Option<Event>, Stop> {
        let is_last = candidate.stage == Stage::LastProof;
        let steps = if is_last { LAST_PROOF_STEPS } else { FIRST_PROOF_STEPS };
        let prove = |budget: &Budget| prove_statement(&samples.space.family, &candidate.statement, budget);
        let judgement = capped(steps, budget, prove)?;
        match judgement {
            Some(Judgement::Proved(law)) => return Ok(Some(Event::Proved(law))),
            Some(Judgement::Refuted { params, position, next }) => {
                samples.add_around(&params, &position, &next, budget)?;
                (candidate.stage, self.refutations) = (Stage::Refuted, self.refutations + 1);
                return Ok(is_last.then_some(Event::Withdrawn));
            }
            Some(Judgement::Open(obstacle)) => self.obstacle = obstacle,
            None => (self.obstacle, candidate.is_promising) = (Obstacle::TooHard, true),
        }
        (candidate.stage, self.is_over) = (Stage::Attack, is_last);
        Ok(None)
    }

    fn attack(
        &mut self,
        candidate: &mut Candidate,
        samples: &mut Samples,
        budget: &Budget,
    ) -> Result<Option<Event>, Stop> {
        if !candidate.has_foretold_enough(samples) && samples.levels() < Samples::MOST_LEVELS {
            self.levels = samples.levels() + 1;
            return Ok(None);
        }
        let far = match samples.scope {
            Scope::Positions => far::attack(&candidate.statement, &samples.space, budget)?,
            Scope::Starts => Far::Passed(0),
        };
        let far = match far {
            Far::Passed(count) => count,
            Far::Failed { params, position } => {
                samples.add_around(&params, &position, &[], budget)?;
                (candidate.stage, self.refutations) = (Stage::Refuted, self.refutations + 1);
                return Ok(None);
            }
        };
        (candidate.stage, self.is_over) = (Stage::LastProof, !candidate.is_promising);
        Ok(candidate.is_convincing(samples).then(|| Event::Survived(candidate.statement.clone().into(), far)))
    }
}
