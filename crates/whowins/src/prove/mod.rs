//! Finding the pattern and proving it.

mod evidence;
mod options;

use std::sync::Arc;

pub use options::{Checker, ProveOptions};
use whowins_budget::Budget as Allowance;
use whowins_proof::{self as proof, ClaimError, Failure, Finding, Formulas, Periodicity, Ruling, Survey, Theorem};
use whowins_rules::{self as rules, Cond, Diagnostic, Instance, Int, QueryScope, Source};

use crate::{Budget, Error, ErrorKind, Game, Integer, Status};

/// How many losing inputs stand in for a missing formula.
const SHOWN: usize = 12;

/// What [`Game::prove`] found. Read `status` first: the formulas of a conjecture are not proved.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pattern {
    /// How far the rest can be trusted.
    pub status: Status,
    /// When the first player loses: a condition in the rule language, over the inputs and any varied params.
    pub lose: Option<String>,
    /// When it is a draw.
    pub draw: Option<String>,
    /// The Grundy value, where that was asked for.
    pub grundy: Option<String>,
    /// The name and the value of each param that was not varied.
    pub params: Vec<(String, String)>,
    /// For one input: the least p with value(n + p) = value(n) for all n from `preperiod` on.
    pub period: Option<Integer>,
    /// The least input from which the period holds.
    pub preperiod: Option<Integer>,
    /// For one input: whether it is proved that no period exists. Without a period, `false` means none found yet.
    pub aperiodic: bool,
    /// Without a proof: every legal input with no number above this was computed.
    pub checked: Option<Integer>,
    /// With varied params: their values, in the order varied, for which the formulas are proved for all inputs.
    pub proved_for: Vec<Vec<Integer>>,
    /// Inputs at which a refuted claim is wrong.
    pub counterexample: Option<Vec<Integer>>,
    /// Whether the counterexample is known to be the first in the order of a table, as it is within the prover's logic.
    pub least: bool,
    /// Where there is no formula for losing: the first losing inputs.
    pub first_losing: Vec<Vec<Integer>>,
    /// What the status rests on, in sentences for people. Their wording may change.
    pub evidence: Vec<String>,
}

/// A pattern under construction.
struct Report<'a> {
    game: &'a rules::Game,
    pattern: Pattern,
}

impl<'a> Report<'a> {
    fn new(status: Status, instance: &'a Instance, varied: &[usize]) -> Report<'a> {
        let named = instance
            .game()
            .params
            .iter()
            .zip(instance.params())
            .enumerate()
            .filter(|(index, _)| !varied.contains(index));
        let pattern = Pattern {
            status,
            lose: None,
            draw: None,
            grundy: None,
            params: named.map(|(_, (param, value))| (param.name.clone(), value.to_string())).collect(),
            period: None,
            preperiod: None,
            aperiodic: false,
            checked: None,
            proved_for: Vec::new(),
            counterexample: None,
            least: false,
            first_losing: Vec::new(),
            evidence: Vec::new(),
        };
        Report { game: instance.game(), pattern }
    }

    fn formulas(mut self, formulas: &Formulas) -> Self {
        let names = self.game.input_names();
        self.pattern.lose = formulas.lose.as_ref().map(|lose| names.cond(lose));
        self.pattern.draw = formulas.draw.as_ref().map(|draw| names.cond(draw));
        self.pattern.grundy = formulas.grundy.as_ref().map(|grundy| names.num(grundy));
        self
    }

    fn period(mut self, preperiod: impl Into<Int>, period: impl Into<Int>) -> Self {
        self.pattern.preperiod = Some(Integer(preperiod.into()));
        self.pattern.period = Some(Integer(period.into()));
        self
    }

    fn saying(mut self, sentence: String) -> Self {
        self.pattern.evidence.push(sentence);
        self
    }

    fn first_losing(mut self, first: impl FnOnce() -> Vec<Vec<Int>>) -> Self {
        if self.pattern.lose.is_none() {
            self.pattern.first_losing = first().iter().map(|inputs| Integer::wrap(inputs)).collect();
        }
        self
    }

    fn theorem(self, theorem: &Theorem, budget: &Allowance) -> Self {
        let mut report = self
            .formulas(&theorem.formulas(budget))
            .first_losing(|| theorem.first_inputs(rules::Outcome::Lose, SHOWN, budget));
        report = report.saying(evidence::method(theorem));
        match theorem.periodicity(budget) {
            Periodicity::Periodic(periodic) => return report.period(periodic.preperiod, periodic.period),
            Periodicity::Late { preperiod, period } => report = report.period(preperiod.clone(), period.clone()),
            Periodicity::Never => report.pattern.aperiodic = true,
            Periodicity::Unknown => {}
        }
        let wanted = if theorem.goal() == proof::Goal::Grundy { &report.pattern.grundy } else { &report.pattern.lose };
        match theorem.states(budget).filter(|_| wanted.is_none()) {
            Some((states, numeration)) => report.saying(evidence::automaton(states, numeration)),
            None => report,
        }
    }

    fn survey(mut self, survey: &Survey, reason: &Failure) -> Self {
        self.pattern.checked = survey.checked().map(Integer::from);
        self.first_losing(|| survey.first_inputs(rules::Outcome::Lose, SHOWN))
            .saying(format!("There is no proof: {reason}."))
    }
}

impl Game {
    /// Finds the pattern of the game and proves it for all legal inputs, or judges a claim.
    ///
    /// A spent budget is no error: the status is then `Conjecture` or `Unknown`. Without a deadline it has 10 seconds.
    ///
    /// ```
    /// use whowins::{Budget, Game, ProveOptions, Status};
    ///
    /// let pattern = Game::builtin("box")?.prove(&ProveOptions::default(), &whowins_budget::Budget::root())?;
    /// assert_eq!(pattern.status, Status::Proved);
    /// assert_eq!(pattern.lose.as_deref(), Some("n + 1 in powers(2)"));
    /// # Ok::<(), whowins::Error>(())
    /// ```
    pub fn prove(&self, options: &ProveOptions, budget: &Budget) -> Result<Pattern, Error> {
        // Setting up is quick, and must work even when the time is up.
        let setup = budget.0.clone();
        let search = budget.0.or_timeout(proof::DEFAULT_TIME);
        let claim = self.claim(options)?;
        let varied = options.varied(self)?;
        let variations =
            proof::variations(&self.setup.game, &self.setup.overrides, &varied, &setup).map_err(Error::of)?;
        let params = Vec::from_iter(varied.iter().map(|varied| varied.0));
        let instance = &variations[0].1;
        let report = |status| Report::new(status, instance, &changing(&variations, &params));
        let report = match claim {
            Some(claim) => judge_each(&variations, &params, &claim, &search)?,
            None if !params.is_empty() => {
                let varied = proof::prove_varied(&variations, &params, options.goal(), &search).map_err(Error::of)?;
                let found =
                    if options.grundy { varied.formulas.grundy.is_some() } else { varied.formulas.lose.is_some() };
                let mut report =
                    report(if found { Status::Conjecture } else { Status::Unknown }).formulas(&varied.formulas);
                report.pattern.checked = varied.checked.iter().map(|checked| Integer::from(checked.1)).min();
                report.pattern.proved_for =
                    varied.proved.iter().filter(|_| found).map(|values| Integer::wrap(values)).collect();
                report.pattern.evidence = evidence::varied(&self.setup.game, &params, &varied, found);
                report
            }
            None => match proof::prove_resuming(instance, options.goal(), options.checkpoint.as_deref(), &search)
                .map_err(Error::of)?
            {
                Finding::Proved(theorem) => report(Status::Proved).theorem(&theorem, &search),
                Finding::Unknown(unknown) => report(Status::Unknown).survey(&unknown.survey, &unknown.reason),
                Finding::Conjecture(guess) => {
                    let report =
                        report(Status::Conjecture).formulas(&guess.formulas).survey(&guess.survey, &guess.reason);
                    guess
                        .period
                        .iter()
                        .fold(report, |report, periodic| report.period(periodic.preperiod, periodic.period))
                }
            },
        };
        Ok(report.pattern)
    }

    /// The obligations of the proof, or of the claim, for an outside checker. It is an [`ErrorKind::NoProof`] where
    /// there is no proof, or the checker's language cannot state it.
    pub fn export(&self, options: &ProveOptions, checker: Checker, budget: &Budget) -> Result<String, Error> {
        if !options.vary.is_empty() {
            return Err(input("a formula over varied params has no proof to export", "fix each param with `--set`"));
        }
        let claim = self.claim(options)?;
        let instance = self.setup.instance(&budget.0).map_err(Error::of)?;
        proof::export(&instance, options.goal(), claim.as_ref().map(|claim| &claim.0), checker.inner(), &budget.0)
            .map_err(|failure| match failure {
                Failure::Rules(cause) => Error::of(cause),
                failure => Error::of(whowins_engine::Error::new(
                    ErrorKind::NoProof,
                    Diagnostic::new(format!("nothing to export: {failure}")),
                )),
            })
    }

    fn claim(&self, options: &ProveOptions) -> Result<Option<(Cond, Arc<Source>)>, Error> {
        let Some(text) = &options.claim else { return Ok(None) };
        if options.grundy {
            return Err(input(
                "a claim says when the first player loses, not what the Grundy value is",
                "leave out `--grundy`",
            ));
        }
        let source = Source::new("--claim", text.as_str());
        Ok(Some((QueryScope::new(&self.setup.game, &[]).cond(&source).map_err(Error::of)?, source)))
    }
}

/// The varied params, and those whose defaults follow them.
fn changing(variations: &[(Vec<Int>, Instance)], varied: &[usize]) -> Vec<usize> {
    let first = variations[0].1.params();
    (0..first.len())
        .filter(|&index| {
            varied.contains(&index) || variations.iter().any(|other| other.1.params()[index] != first[index])
        })
        .collect()
}

/// Judges a claim under each variation; with no varied param there is one.
fn judge_each<'a>(
    variations: &'a [(Vec<Int>, Instance)],
    params: &[usize],
    (claim, source): &(Cond, Arc<Source>),
    budget: &Allowance,
) -> Result<Report<'a>, Error> {
    let game = variations[0].1.game();
    let mut all = proof::Varied::default();
    let stating = |status| {
        Report::new(status, &variations[0].1, &changing(variations, params))
            .formulas(&Formulas { lose: Some(claim.clone()), ..Formulas::default() })
    };
    let describe = |inputs: &[Int]| evidence::assignments(game.inputs.iter(), inputs);
    for (chosen, instance) in variations {
        let ruling = proof::judge_claim(instance, claim, budget).map_err(|error| match error {
            ClaimError::Game(error) => Error::of(error),
            ClaimError::Claim(inputs, error) => Error::of(
                error.map_input(|cause| cause.followed_by(&format!(", at {}", describe(&inputs))).within(source)),
            ),
        })?;
        match ruling {
            Ruling::Refuted { inputs, least, claimed } => {
                let truth = match claimed {
                    Some(true) => "the claim holds, but the first player does not lose",
                    Some(false) => "the first player loses, but the claim does not hold",
                    None => "the claim is wrong",
                };
                let mut report =
                    Report::new(Status::Refuted, instance, &[]).saying(format!("At {}, {truth}.", describe(&inputs)));
                report.pattern.counterexample = Some(Integer::wrap(&inputs));
                report.pattern.least = least;
                report.pattern.evidence.extend((!least).then(|| {
                    "That is the least of the inputs that were tried; there may be an earlier one.".to_owned()
                }));
                return Ok(report);
            }
            Ruling::Proved(theorem) if params.is_empty() => {
                let mut report = Report::new(Status::Proved, instance, params).theorem(&theorem, budget);
                report.pattern.lose = stating(Status::Proved).pattern.lose;
                report.pattern.first_losing = Vec::new();
                report.pattern.evidence.truncate(1);
                return Ok(report);
            }
            Ruling::Open { survey, reason } if params.is_empty() => {
                let report = if survey.checked().is_some() {
                    stating(Status::Conjecture)
                } else {
                    Report::new(Status::Unknown, instance, params)
                };
                return Ok(report.survey(&survey, &reason));
            }
            Ruling::Proved(_) => all.proved.push(chosen.clone()),
            Ruling::Open { survey, .. } => match survey.checked() {
                Some(checked) => all.checked.push((chosen.clone(), checked)),
                None => all.unreached.push(chosen.clone()),
            },
        }
    }
    let mut report = stating(if all.unreached.len() < variations.len() { Status::Conjecture } else { Status::Unknown });
    report.pattern.checked = all.checked.iter().map(|checked| Integer::from(checked.1)).min();
    report.pattern.proved_for = all.proved.iter().map(|values| Integer::wrap(values)).collect();
    report.pattern.evidence = evidence::varied(game, params, &all, true);
    Ok(report)
}
fn input(message: impl Into<String>, hint: &str) -> Error {
    Error::of(whowins_engine::Error::input(message, hint))
}
