//! The user's own losing condition or Grundy value: proved, or refuted by the least counterexample.
//!
//! In turn: the claim itself goes to the verifier; it is compared with a quickly found theorem; it is held against a
//! table; and it is compared with a theorem that may take all the time that is left.

use whowins_budget::{Budget, Stop};
use whowins_logic::{Formula, Numeration};
use whowins_rules::{Calculator, CmpOp, Cond, Error, Evaluator, Instance, Int, Node, Num, Outcome};
use whowins_verify::translation::{Scope, Translator, ints, tracks};
use whowins_verify::{Expression, Goal, Ranking, Verdict, Verifier};
use whowins_words::words;

use crate::conjecture::TABLE_STEPS;
use crate::finding::{DEFAULT_TIME, check_goal};
use crate::guess::rankings;
use crate::input_table::Tabulator;
use crate::obstacle::{Attempt, Obstacle};
use crate::{Formulas, InputTable, Proved, Prover, Unproved, find_theorem};

/// What each quick try may spend.
const QUICK_STEPS: u64 = 20_000_000;

/// What became of a claim.
#[derive(Clone, Debug)]
pub enum Ruling {
    /// It says what this theorem does.
    Proved(Proved),
    /// It is wrong at these inputs.
    Refuted {
        /// The counterexample.
        inputs: Vec<Int>,
        /// Whether it is known to be the first in the order of a table.
        least: bool,
        /// Whether a condition holds there, so that the position is not lost; `None` where that takes too long to tell.
        claimed: Option<bool>,
    },
    /// It fits the table, and there is no proof.
    Open(Unproved),
}

/// Why a claim could not be judged.
#[derive(Clone, Debug)]
pub enum ClaimError {
    /// The game is at fault.
    Game(Error),
    /// The claim is an error at these inputs.
    Claim(Vec<Int>, Error),
}

/// Whether a position can be a draw although all play ends.
fn has_drawn_endings(instance: &Instance) -> bool {
    instance.rules().endings.iter().chain(&instance.rules().stuck).any(|line| line.outcome == Outcome::Draw)
}

/// Whether a losing condition over the inputs says all about every position, provided that all play ends.
pub(crate) fn claim_says_all(instance: &Instance) -> bool {
    let rules = instance.rules();
    rules.starts_at_inputs(instance.game().inputs.len()) && !rules.has_splits() && !has_drawn_endings(instance)
}

/// The numeration that a claim needs, if it needs one.
pub(crate) fn numeration_of(claim: &Cond, inputs: usize, budget: &Budget) -> Attempt<Option<Numeration>> {
    let formula = Translator::new(budget).cond(claim, &Scope::of(&tracks(inputs))).map_err(|error| match error {
        whowins_verify::Error::Outside(what) => Obstacle::Claim(what),
        other => other.into(),
    })?;
    let mut needs = Vec::new();
    formula.needs(&mut needs);
    Ok(needs.into_iter().flatten().next())
}

/// Judges `claim`: a losing condition, or a Grundy value, over the inputs and params. Where it is an error at some legal
/// inputs, that error is returned for the caller to place in the claim's text.
pub fn judge_claim(instance: &Instance, claim: &Expression, budget: &Budget) -> Result<Ruling, ClaimError> {
    let budget = &budget.or_timeout(DEFAULT_TIME);
    let (claim, goal) = match claim {
        Expression::Cond(lose) => (Expression::Cond(lose.with_params(instance.params(), budget)), Goal::Outcome),
        Expression::Num(grundy) => (Expression::Num(grundy.with_params(instance.params(), budget)), Goal::Grundy),
    };
    check_goal(instance, goal).map_err(|cause| ClaimError::Game(cause.into()))?;
    let width = instance.game().inputs.len();
    let numeration = match &claim {
        Expression::Cond(lose) => numeration_of(lose, width, budget),
        // One more variable stands for the true value.
        Expression::Num(grundy) => {
            numeration_of(&grundy.clone().compare(CmpOp::Eq, Num::Var(width)), width + 1, budget)
        }
    };
    let trial = Trial { instance, claim: &claim, goal, numeration, budget };
    let (inputs, least) = match trial.run().map_err(ClaimError::Game)? {
        Ruling::Refuted { inputs, least, .. } => (inputs, least),
        ruling => return Ok(ruling),
    };
    let mut calculator = Calculator::new(&[], &budget.with_steps(QUICK_STEPS / 10));
    let claimed = match &claim {
        Expression::Cond(lose) => calculator.at(&inputs).cond(lose).map(Some),
        Expression::Num(grundy) => calculator.at(&inputs).num(grundy).map(|_| None),
    };
    match claimed {
        Err(error @ Error::Input(_)) => Err(ClaimError::Claim(inputs, error)),
        claimed => Ok(Ruling::Refuted { inputs, least, claimed: claimed.ok().flatten() }),
    }
}

/// The claim is wrong, or an error, at `inputs`.
fn refuted(inputs: Vec<Int>, least: bool) -> Ruling {
    Ruling::Refuted { inputs, least, claimed: None }
}

/// One claim about one instance.
struct Trial<'a> {
    instance: &'a Instance,
    claim: &'a Expression,
    goal: Goal,
    /// That which the claim needs, or why it is outside the logic.
    numeration: Attempt<Option<Numeration>>,
    budget: &'a Budget,
}

impl Trial<'_> {
    fn quick(&self) -> Budget {
        self.budget.with_steps(QUICK_STEPS)
    }

    fn run(&self) -> Result<Ruling, Error> {
        if let Ok(Some(ruling)) = self.by_itself(&self.quick()) {
            return Ok(ruling);
        }

        let preferred = self.numeration.clone().ok().flatten();
        let mut prover = Prover::new(self.instance, self.goal, self.budget).preferring(preferred);
        let mut theorem = prover.run(&self.quick());
        if theorem.is_err() && preferred.is_some() {
            // A claim in the wrong numeration is nearly always false, and the game's own theorem shows where.
            theorem = find_theorem(self.instance, self.goal, &self.quick());
        }
        let mut reason = match theorem.clone().and_then(|theorem| self.by_theorem(theorem, &self.quick())) {
            Ok(ruling) => return Ok(ruling),
            Err(reason) => reason,
        };

        let (table, mistake) = self.by_table(theorem.as_ref().ok())?;
        if let Some(inputs) = mistake {
            let least = is_all_before_checked(&inputs, &table);
            return Ok(refuted(inputs, least));
        }
        let cut_short = self.budget.check().err();

        if let (Obstacle::Stop(_), Err(unread @ Obstacle::Claim(_))) = (&reason, &self.numeration) {
            // No theorem could be compared with it, and a law may want the time.
            reason = unread.clone();
        }
        if matches!(reason, Obstacle::Stop(_)) {
            let theorem = theorem.or_else(|_| prover.run(self.budget));
            match theorem.and_then(|theorem| self.by_theorem(theorem, self.budget)) {
                Ok(ruling) => return Ok(ruling),
                Err(last_reason) => reason = last_reason,
            }
        }
        Ok(Ruling::Open(Unproved { table, reason, diagnosis: None, cut_short, outcomes: None }))
    }

    /// Hands the claim itself to the verifier, which needs no table and so reaches exceptions of any size.
    fn by_itself(&self, budget: &Budget) -> Attempt<Option<Ruling>> {
        let width = self.instance.width();
        let (Expression::Cond(claim), true) = (self.claim, claim_says_all(self.instance)) else { return Ok(None) };
        let mut verifier = Verifier::new(self.instance, budget)?;
        let formulas = Formulas { lose: Some(claim.clone()), draw: Some(Cond::Const(false)), grundy: None };
        let Some(guess) = formulas.to_values(Goal::Outcome, width, verifier.model().numeration, budget)? else {
            return Ok(None);
        };
        let fault = Translator::new(budget).fault(Node::Cond(claim), &Scope::of(&tracks(width)))?;
        let legal_fault = Formula::all([verifier.model().legal.clone(), fault]);
        if !verifier.compile(&legal_fault, guess.dfa().numeration(), budget)?.is_empty() {
            return Ok(None);
        }
        let moves_go_up_the_table = verifier.accept_ranking(&Ranking((0..width).map(Num::Var).collect()), budget)?;
        rankings::find(&mut verifier, budget)?;
        Ok(match verifier.induction(&guess, &[], budget)? {
            Verdict::Proved(theorem) => Some(Ruling::Proved(Proved::new(theorem))),
            // The verifier's position may only lead to the misjudged one. But where every move goes up the table, all
            // that the first violation leads to is judged rightly, so it is wrong itself.
            Verdict::Violated(_) if moves_go_up_the_table => {
                verifier.violations(&guess, budget)?.least(budget)?.map(|least| refuted(ints(least), true))
            }
            _ => None,
        })
    }

    fn by_theorem(&self, theorem: Proved, budget: &Budget) -> Attempt<Ruling> {
        let values = theorem.inputs_in(self.numeration.clone()?, budget)?;
        let wrong = match self.goal {
            Goal::Grundy => values.wrong(self.claim, budget)?,
            Goal::Outcome => {
                let wrong = values.separated(Outcome::Lose, budget)?.wrong(self.claim, budget)?;
                wrong.map(|wrong| wrong.yes.or(&wrong.no, budget)).transpose()?
            }
        };
        let Some(wrong) = wrong else {
            return Err(Obstacle::Claim(words!(
                "the digits of another numeration than the game's",
                "与游戏不同的进制下的数位"
            )));
        };
        Ok(match wrong.least(budget)? {
            Some(least) => refuted(ints(least), true),
            None => Ruling::Proved(theorem),
        })
    }

    /// A table that the claim was held against, and the least mistake in it or among inputs that `theorem` suggests.
    fn by_table(&self, theorem: Option<&Proved>) -> Result<(InputTable, Option<Vec<Int>>), Error> {
        let mut calculator = Calculator::new(&[], self.budget);
        let mut least: Option<Vec<Int>> = None;
        let mut hold_against = |inputs: Vec<Int>, value: Int| -> Result<(), Stop> {
            let calculator = calculator.at(&inputs);
            let is_right = match self.claim {
                Expression::Cond(lose) => calculator.cond(lose).map(|holds| holds == (value == code(Outcome::Lose))),
                Expression::Num(grundy) => calculator.num(grundy).map(|claimed| claimed == value),
            };
            let is_right = match is_right {
                Err(Error::Stop(stop)) => return Err(stop),
                is_right => is_right == Ok(true),
            };
            if !is_right && least.as_ref().is_none_or(|least| inputs < *least) {
                least = Some(inputs);
            }
            Ok(())
        };
        for (inputs, value) in theorem.map(|theorem| probes(theorem, self.goal, &self.quick())).unwrap_or_default() {
            if hold_against(inputs, value).is_err() {
                break;
            }
        }
        let mut tabulator = Tabulator::new(self.instance, self.goal, TABLE_STEPS, self.budget);
        tabulator.grow(self.budget, |row| hold_against(row.numbers(), row.value.into()))?;
        Ok((tabulator.table, least))
    }
}

/// Whether `table` has all inputs that come before these, which it can only where every input but the last is 0.
fn is_all_before_checked(inputs: &[Int], table: &InputTable) -> bool {
    let (Some((last, others)), Some(checked)) = (inputs.split_last(), table.checked()) else { return false };
    others.iter().all(Int::is_zero) && *last <= checked.into()
}

/// An outcome as a table of inputs holds it.
fn code(outcome: Outcome) -> Int {
    (outcome as usize).into()
}

/// Inputs at which a false claim is likely to show, with their values: the first losing ones, larger ones of every
/// outcome, and their neighbours.
fn probes(theorem: &Proved, goal: Goal, budget: &Budget) -> Vec<(Vec<Int>, Int)> {
    let width = theorem.instance().game().inputs.len();
    let ranges = vec![(Int::ZERO, Int::from(10).pow(18)); width];
    let mut centres = theorem.first_inputs(Outcome::Lose, 2000, budget);
    centres.extend(Outcome::ALL.into_iter().flat_map(|outcome| theorem.sample(outcome, &ranges, 1, 1000, budget)));

    let mut evaluator = Evaluator::new(theorem.instance(), budget);
    let with_result = |inputs: Vec<Int>| {
        budget.spend(50).ok()?;
        let start = evaluator.try_start(&inputs).ok()??;
        let value = match goal {
            Goal::Outcome => code(theorem.outcome(&start, budget).ok()??),
            Goal::Grundy => theorem.grundy(&start, budget).ok()??,
        };
        Some((inputs, value))
    };
    centres.into_iter().flat_map(neighbourhood).filter_map(with_result).collect()
}

/// `inputs`, and those that are one more or one less in one place, or in all.
fn neighbourhood(inputs: Vec<Int>) -> Vec<Vec<Int>> {
    let mut near = Vec::new();
    for step in [-1, 1] {
        for place in 0..inputs.len() {
            let mut moved = inputs.clone();
            moved[place] = &inputs[place] + step;
            near.push(moved);
        }
        near.push(inputs.iter().map(|input| input + step).collect());
    }
    near.push(inputs);
    near
}
