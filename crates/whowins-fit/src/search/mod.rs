//! The search for the shortest rule that survives.
//!
//! It solves some starts, finds the cheapest formula that fits them, and has that attacked. What refutes a formula
//! joins the samples. Formulas are made in layers, each term as its text and its values at once:
//!
//! | layer | file | example |
//! | --- | --- | --- |
//! | a view of the inputs | `inputs`, `steps`, `shapes`, `cuts`, `per_member`, `member` | `[x % 3 for x in a[1::2]]` |
//! | a term | `folds`, `terms`, `words` | `max(a) - len(a)` |
//! | an atom | `atoms`, `linear` | `2 * max(a) <= sum(a)` |
//! | a formula | `join`, `numeric` | `nimsum(a) != 0 and len(a) % 2 == 1` |

mod atoms;
mod candidate;
mod column;
mod cuts;
mod folds;
mod function;
mod guess;
mod inputs;
mod join;
mod joined;
mod linear;
mod map;
mod member;
mod names;
mod nearby;
mod needed;
mod numeric;
mod op;
mod per_member;
mod phrase;
mod plan;
mod pool;
mod rows;
mod sequence;
mod shapes;
mod steps;
mod terms;
#[cfg(test)]
mod twin;
mod view;
mod words;

use whowins_budget::Budget;
use whowins_rules::{Cond, Error};

use self::candidate::Candidate;
use self::column::Cost;
pub use self::names::free_name;

use self::plan::{Pass, Reach};
use self::pool::Pool;
use self::words::Words;
use crate::{Attacked, Evidence, Formula, Rule, Sample, Subject, Written, attack, automaton, premises};

/// No further formula is sought once this is spent.
const MOST_STEPS: u64 = 420_000_000;
/// How many formulas one pass may have refuted.
const MOST_GUESSES: usize = 10;
/// How much more a formula may cost, if it holds wherever play leads.
const WORTH_OF_LASTING: Cost = 8;

/// A rule that has survived its attack.
#[derive(Clone, Debug)]
pub struct Fitted {
    /// With only the premises that it needs.
    pub rule: Rule,
    /// What it was held against.
    pub evidence: Evidence,
}

/// What is done next. A stop loses no more than the work on one of these.
#[derive(Clone)]
enum Job {
    /// The present pass.
    Pass,
    /// Hold it against the samples.
    Check(Candidate<Formula>),
    /// It is refuted: gather what does so.
    Mend(Formula),
    /// Try it without each of the premises before this place, from the last.
    Widen(Rule, Cost, usize),
    /// Seek another that needs no premise which a move can break, since only such a one can guide play or be proved.
    Outlast(Rule, Cost),
    Attack(Rule),
    Show(Fitted),
}

/// A search that goes on from where it was stopped.
pub struct Fitter {
    subject: Subject,
    premises: Vec<Written<Cond>>,
    words: Words,
    pool: Option<Pool>,
    /// The passes that are left, with the present one last.
    passes: Vec<Pass>,
    job: Job,
    /// The search of [`Job::Outlast`].
    wider: Option<Box<Fitter>>,
    /// How many formulas the present pass has made.
    guesses: usize,
    /// All that have been made.
    tried: Vec<Formula>,
    /// The steps of the jobs that are finished.
    spent: u64,
}

impl Fitter {
    /// It has done no work yet.
    pub fn new(subject: &Subject) -> Fitter {
        Fitter::planned(subject, premises(subject), Words::of(subject), plan::whole())
    }

    fn planned(subject: &Subject, premises: Vec<Written<Cond>>, words: Words, mut passes: Vec<Pass>) -> Fitter {
        passes.reverse();
        let (subject, job, tried) = (subject.clone(), Job::Pass, Vec::new());
        Fitter { subject, premises, words, pool: None, passes, job, wider: None, guesses: 0, tried, spent: 0 }
    }

    /// The next rule that survives, shortest first; `None` once the grammar is spent. After a stop it can be called
    /// again. An input error is one of the game's own rules.
    pub fn next_rule(&mut self, budget: &Budget) -> Result<Option<Fitted>, Error> {
        while !self.passes.is_empty() {
            if let Job::Show(fitted) = self.job.clone() {
                self.job = self.next_pass();
                return Ok(Some(fitted));
            }
            let counted = budget.with_steps(u64::MAX);
            let mut pool = self.pool.take().map_or_else(|| Pool::new(&self.subject, &self.premises, &counted), Ok)?;
            let next = self.work(&mut pool, &counted);
            self.pool = Some(pool);
            self.job = next?;
            self.spent += counted.steps_spent();
        }
        Ok(None)
    }

    /// What has been solved so far.
    pub fn evidence(&self) -> Evidence {
        let mut evidence = Evidence::default();
        for sample in self.pool.iter().flat_map(|pool| &pool.samples) {
            let (longest, largest) = crate::attack::extent(&sample.inputs);
            evidence.solved += 1;
            evidence.longest_solved = longest.max(evidence.longest_solved);
            evidence.largest_solved = largest.max(evidence.largest_solved);
        }
        evidence
    }

    /// Does the present job, and tells the next.
    fn work(&mut self, pool: &mut Pool, budget: &Budget) -> Result<Job, Error> {
        Ok(match self.job.clone() {
            Job::Pass => self.pass(pool, budget)?,
            Job::Check(candidate) if !pool.against(&candidate.formula, budget)?.is_empty() => {
                Job::Mend(candidate.formula)
            }
            Job::Mend(formula) => {
                pool.learn_from(&formula, budget)?;
                Job::Pass
            }
            Job::Check(candidate) if !pool.needs_all_of(&candidate, budget)? => self.next_pass(),
            Job::Check(Candidate { formula, cost, .. }) => {
                Job::Widen(Rule { formula, given: self.premises.clone() }, cost, self.premises.len())
            }
            Job::Widen(rule, cost, 0) => Job::Outlast(rule, cost),
            Job::Widen(rule, cost, place) => {
                Job::Widen(needed::without(&self.subject, &rule, place - 1, budget)?.unwrap_or(rule), cost, place - 1)
            }
            Job::Outlast(rule, cost) => self.outlast(&rule, cost, pool, budget)?.map_or(Job::Attack(rule), Job::Show),
            Job::Attack(rule) => match attack(&self.subject, &rule, budget)? {
                Attacked::Survived(evidence) => Job::Show(Fitted { rule, evidence }),
                Attacked::Wrong(samples) => self.after_refutation(rule, samples, pool, budget)?,
                Attacked::Inconsistent(..) if rule.given.len() == self.premises.len() => self.next_pass(),
                Attacked::Inconsistent(..) => Job::Attack(Rule { given: self.premises.clone(), ..rule }),
            },
            shown @ Job::Show(_) => shown,
        })
    }

    fn pass(&mut self, pool: &mut Pool, budget: &Budget) -> Result<Job, Error> {
        let affords = pool.affords().filter(|_| self.guesses < MOST_GUESSES);
        let mut guess = None;
        match (self.passes.last().copied(), affords) {
            (Some(Pass::Sample(allowance)), _) => pool.grow(allowance, budget)?,
            (Some(Pass::SampleIfPoor(allowance)), _) if pool.is_poor() => pool.grow(allowance, budget)?,
            (Some(Pass::Members), Some(_)) => {
                self.words.maps = member::maps(&self.subject, &self.words, &pool.samples, budget)?
            }
            (Some(Pass::Formulas(reach)), Some(affords)) if self.spent < MOST_STEPS => {
                let reach = Reach { formula_cost: reach.formula_cost.min(affords), ..reach };
                guess = guess::guess(&self.subject, &self.words, &pool.rows(), reach, budget)?;
            }
            (Some(Pass::Automaton), Some(affords)) => {
                let learned = automaton::learn(&self.subject, &self.words.texts, &pool.samples, budget)?;
                let priced = learned.map(|learned| ((learned.next.len() * learned.classes.len()) as Cost, learned));
                guess = priced.filter(|(cost, _)| *cost <= affords).map(|(cost, learned)| Candidate {
                    formula: Formula::Automaton(learned),
                    cost,
                    shortenings: Vec::new(),
                });
            }
            _ => {}
        }
        let Some(guess) = guess.filter(|guess| !self.tried.contains(&guess.formula)) else {
            return Ok(self.next_pass());
        };
        self.guesses += 1;
        self.tried.push(guess.formula.clone());
        Ok(Job::Check(guess))
    }

    fn next_pass(&mut self) -> Job {
        self.passes.pop();
        self.guesses = 0;
        Job::Pass
    }

    fn outlast(&mut self, rule: &Rule, cost: Cost, pool: &Pool, budget: &Budget) -> Result<Option<Fitted>, Error> {
        if self.wider.is_none() {
            let lasting = needed::lasting(&self.premises, &pool.samples, budget)?;
            if rule.given.iter().all(|premise| lasting.contains(premise))
                || matches!(rule.formula, Formula::Automaton(_))
            {
                return Ok(None);
            }
            let passes = plan::brief(cost + WORTH_OF_LASTING);
            self.wider = Some(Box::new(Fitter::planned(&self.subject, lasting, self.words.clone(), passes)));
        }
        let found = self.wider.as_mut().map(|wider| wider.next_rule(budget)).transpose()?.flatten();
        self.wider = None;
        Ok(match found {
            Some(found) if pool.against(&found.rule.formula, budget)?.is_empty() => Some(found),
            _ => None,
        })
    }

    /// Samples that keep all premises refute the formula. Others show only that a premise was needed after all.
    fn after_refutation(
        &self,
        rule: Rule,
        samples: Vec<Sample>,
        pool: &mut Pool,
        budget: &Budget,
    ) -> Result<Job, Error> {
        let (mut refuting, mut needed) = (Vec::new(), None);
        for sample in samples {
            let mut broken = None;
            for premise in self.premises.iter().filter(|premise| !rule.given.contains(premise)) {
                broken = broken.or((!needed::keeps(&sample, premise, budget)?).then_some(premise));
            }
            needed = needed.or(broken);
            refuting.extend(broken.is_none().then_some(sample));
        }
        if !refuting.is_empty() || needed.is_none() {
            pool.add(refuting)?;
            return Ok(Job::Mend(rule.formula));
        }
        let given = self.premises.iter().filter(|&premise| rule.given.contains(premise) || Some(premise) == needed);
        Ok(Job::Attack(Rule { given: given.cloned().collect(), formula: rule.formula }))
    }
}
