//! The search for the shortest rule that survives.
//!
//! It solves some starts, finds the cheapest formula that fits them, and has that attacked. What refutes a formula
//! joins the samples. Formulas are made in layers, each term as its text and its values at once:
//!
//! | layer | file | example |
//! | --- | --- | --- |
//! | a view of the inputs | `inputs`, `steps`, `shapes` | `[x % 3 for x in a[1::2]]` |
//! | a term | `folds`, `terms`, `words` | `max(a) - len(a)` |
//! | an atom | `atoms`, `linear` | `2 * max(a) <= sum(a)` |
//! | a formula | `join`, `numeric` | `nimsum(a) != 0 and len(a) % 2 == 1` |

mod atoms;
mod column;
mod folds;
mod guess;
mod inputs;
mod join;
mod linear;
mod map;
mod needed;
mod numeric;
mod op;
mod phrase;
mod pool;
mod rows;
mod shapes;
mod steps;
mod terms;
mod view;
mod words;

use whowins_budget::Budget;
use whowins_rules::{Cond, Error};

use self::pool::Pool;
use self::terms::Reach;
use self::words::Words;
use crate::{Attacked, Evidence, Formula, Rule, Sample, Subject, Written, attack, premises};

/// The passes through the grammar, each with the steps for further samples before it.
const PASSES: [(u64, Reach); 3] = [
    (3_000_000, Reach { view_cost: 2, views: 200, combined: 40, compared: 300, tests: 40, formula_cost: 10 }),
    (8_000_000, Reach { view_cost: 4, views: 1_500, combined: 150, compared: 2_000, tests: 200, formula_cost: 22 }),
    (25_000_000, Reach { view_cost: 6, views: 8_000, combined: 400, compared: 6_000, tests: 800, formula_cost: 36 }),
];
/// No further formula is sought once this is spent.
const MOST_STEPS: u64 = 500_000_000;
/// How many formulas one pass may have refuted.
const MOST_GUESSES: usize = 12;
/// Fewer samples bear out no rule.
const FEWEST_SAMPLES: usize = 8;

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
    Sample,
    Guess,
    /// Hold it against the samples.
    Check(Formula),
    /// Try it without each of the premises before this place, from the last.
    Widen(Rule, usize),
    Attack(Rule),
    Done,
}

/// A search that goes on from where it was stopped.
pub struct Fitter {
    subject: Subject,
    premises: Vec<Written<Cond>>,
    words: Words,
    pool: Option<Pool>,
    job: Job,
    pass: usize,
    /// How many formulas this pass has made.
    guesses: usize,
    /// All that have been made.
    tried: Vec<Formula>,
    /// The steps of the jobs that are finished.
    spent: u64,
}

impl Fitter {
    /// It has done no work yet.
    pub fn new(subject: &Subject) -> Fitter {
        Fitter {
            subject: subject.clone(),
            premises: premises(subject),
            words: Words::of(subject),
            pool: None,
            job: Job::Sample,
            pass: 0,
            guesses: 0,
            tried: Vec::new(),
            spent: 0,
        }
    }

    /// The next rule that survives, shortest first; `None` once the grammar is spent. After a stop it can be called
    /// again. An input error is one of the game's own rules.
    pub fn next_rule(&mut self, budget: &Budget) -> Result<Option<Fitted>, Error> {
        while !matches!(self.job, Job::Done) {
            let counted = budget.with_steps(u64::MAX);
            let mut survivor = None;
            let _t = std::env::var("FIT_TRACE").is_ok().then(|| (self.job.clone(), whowins_budget::Stopwatch::start())); // TRACE
            self.job = self.work(&mut survivor, &counted)?;
            if let Some((job, t)) = _t { eprintln!("  pass {} {} {}k steps {:?} pool {}", self.pass, match job { Job::Sample => "sample".into(), Job::Guess => "guess".into(), Job::Check(Formula::Outcome{lose,..}) => lose.text, Job::Check(Formula::Score(v) | Formula::Grundy(v)) => v.text, Job::Widen(..) => "widen".into(), Job::Attack(_) => "attack".into(), _ => "other".to_string() }, counted.steps_spent() / 1000, t.elapsed(), self.pool.as_ref().map_or(0, |p| p.samples.len())); } // TRACE
            self.spent += counted.steps_spent();
            if survivor.is_some() {
                return Ok(survivor);
            }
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
    fn work(&mut self, survivor: &mut Option<Fitted>, budget: &Budget) -> Result<Job, Error> {
        let pool = match &mut self.pool {
            Some(pool) => pool,
            none => none.insert(Pool::new(&self.subject, &self.premises, budget)?),
        };
        Ok(match self.job.clone() {
            Job::Sample => {
                pool.grow(PASSES[self.pass].0, budget)?;
                Job::Guess
            }
            Job::Guess if pool.samples.len() < FEWEST_SAMPLES => self.next_pass(),
            Job::Guess if self.guesses >= MOST_GUESSES || self.spent >= MOST_STEPS => self.next_pass(),
            Job::Guess => {
                let reach = PASSES[self.pass].1;
                let reach = Reach { formula_cost: reach.formula_cost.min(pool.affords()), ..reach };
                let guess = guess::guess(&self.subject, &self.words, &pool.rows(), reach, budget)?;
                self.take_up(guess)
            }
            Job::Check(formula) if pool.refutes(&formula, budget)? => Job::Guess,
            Job::Check(formula) => Job::Widen(Rule { formula, given: self.premises.clone() }, self.premises.len()),
            Job::Widen(rule, 0) => Job::Attack(rule),
            Job::Widen(rule, place) => {
                Job::Widen(needed::without(&self.subject, &rule, place - 1, budget)?.unwrap_or(rule), place - 1)
            }
            Job::Attack(rule) => match attack(&self.subject, &rule, budget)? {
                Attacked::Survived(evidence) => {
                    *survivor = Some(Fitted { rule, evidence });
                    self.next_pass()
                }
                Attacked::Wrong(samples) => self.after_refutation(rule, samples, budget)?,
                Attacked::Inconsistent(..) if rule.given.len() == self.premises.len() => self.next_pass(),
                Attacked::Inconsistent(..) => Job::Attack(Rule { given: self.premises.clone(), ..rule }),
            },
            Job::Done => Job::Done,
        })
    }

    fn take_up(&mut self, guess: Option<Formula>) -> Job {
        let Some(formula) = guess.filter(|formula| !self.tried.contains(formula)) else { return self.next_pass() };
        self.guesses += 1;
        self.tried.push(formula.clone());
        Job::Check(formula)
    }

    fn next_pass(&mut self) -> Job {
        (self.pass, self.guesses) = (self.pass + 1, 0);
        if self.pass < PASSES.len() && self.spent < MOST_STEPS { Job::Sample } else { Job::Done }
    }

    /// Samples that keep all premises refute the formula. Others show only that a premise was needed after all.
    fn after_refutation(&mut self, rule: Rule, samples: Vec<Sample>, budget: &Budget) -> Result<Job, Error> {
        let (mut refuting, mut needed) = (Vec::new(), None);
        for sample in samples {
            let mut broken = None;
            for premise in self.premises.iter().filter(|premise| !rule.given.contains(premise)) {
                broken = broken.or((!needed::keeps(&sample, premise, budget)?).then_some(premise));
            }
            needed = needed.or(broken);
            refuting.extend(broken.is_none().then_some(sample));
        }
        if let Some(pool) = self.pool.as_mut().filter(|_| !refuting.is_empty() || needed.is_none()) {
            pool.add_refuting(refuting)?;
            return Ok(Job::Guess);
        }
        let given = self.premises.iter().filter(|&premise| rule.given.contains(premise) || Some(premise) == needed);
        Ok(Job::Attack(Rule { given: given.cloned().collect(), formula: rule.formula }))
    }
}
