//! The user's own losing condition: proved, or refuted by the least counterexample.

use whowins_budget::{Budget, Stop};
use whowins_logic::{Formula, Numeration};
use whowins_rules::{Calculator, Cond, Error, Evaluator, Instance, Int, Node, Num, Outcome};

use crate::answers::Formulas;
use crate::failure::{Attempt, Failure};
use crate::finding::{DEFAULT_TIME, SURVEY_STEPS, check_goal, part_of};
use crate::guess::{Prover, find_theorem, rankings};
use crate::logic::{Scope, Translator, ints, tracks};
use crate::survey::Survey;
use crate::synthesis::Candidate;
use crate::values::Goal;
use crate::verify::{Ranking, Theorem, Verdict, Verifier};

/// What each quick try may spend before a table is searched for a counterexample.
const QUICK_STEPS: u64 = 20_000_000;

/// What became of a claim.
#[derive(Clone, Debug)]
pub enum Ruling {
    /// It holds at exactly the losing inputs of this theorem.
    Proved(Theorem),
    /// It is wrong at these inputs.
    Refuted {
        /// The counterexample.
        inputs: Vec<Int>,
        /// Whether it is known to be the first in the order of a table.
        least: bool,
        /// Whether the claim holds there, so that the position is not lost; `None` where that takes too long to tell.
        claimed: Option<bool>,
    },
    /// It fits the table, and there is no proof.
    Open {
        /// What it fits.
        survey: Survey,
        /// Why there is no proof.
        reason: Failure,
    },
}

/// Whether a position can be a draw although all play ends.
pub(crate) fn has_drawn_endings(instance: &Instance) -> bool {
    instance.rules().endings.iter().chain(&instance.rules().stuck).any(|line| line.outcome == Outcome::Draw)
}

/// The numeration that a claim needs, if it needs one.
pub(crate) fn numeration_of(claim: &Cond, inputs: usize, budget: &Budget) -> Attempt<Option<Numeration>> {
    let mut needs = Vec::new();
    let formula =
        Translator::new(budget).cond(claim, &Scope::of(&tracks(inputs))).map_err(|failure| match failure {
            Failure::Outside(what) => Failure::Claim(what),
            other => other,
        })?;
    formula.needs(&mut needs);
    Ok(needs.into_iter().flatten().next())
}

/// Judges `claim`, a condition over the inputs and params. Where it is an error at some legal inputs, that error is
/// returned for the caller to place in the claim's text.
pub fn judge_claim(instance: &Instance, claim: &Cond, budget: &Budget) -> Result<Ruling, ClaimError> {
    check_goal(instance, Goal::Outcome).map_err(|cause| ClaimError::Game(cause.into()))?;
    let budget = &budget.or_timeout(DEFAULT_TIME);
    let claim = &claim.with_params(instance.params(), budget);
    let needed = numeration_of(claim, instance.game().inputs.len(), budget);
    let mut prover = Prover::new(instance, Goal::Outcome, budget).preferring(needed.clone().ok().flatten());
    let found = match settle(instance, claim, &needed, &mut prover, budget) {
        Ok(Ok(found)) => found,
        Ok(Err(open)) => return Ok(open),
        Err(error) => return Err(ClaimError::Game(error)),
    };
    let (inputs, least) = match found {
        Ok(theorem) => return Ok(Ruling::Proved(theorem)),
        Err(mistake) => mistake,
    };
    match Calculator::new(&[], &budget.with_steps(QUICK_STEPS / 10)).at(&inputs).cond(claim) {
        Err(error @ Error::Input(_)) => Err(ClaimError::Claim(inputs, error)),
        claimed => Ok(Ruling::Refuted { inputs, least, claimed: claimed.ok() }),
    }
}

/// Why a claim could not be judged.
#[derive(Clone, Debug)]
pub enum ClaimError {
    /// The game is at fault.
    Game(Error),
    /// The claim is an error at these inputs.
    Claim(Vec<Int>, Error),
}

/// A theorem that agrees with the claim, or inputs at which the claim is wrong or an error, and whether they are the
/// least.
type Found = Result<Theorem, (Vec<Int>, bool)>;

/// The quick ways first, then a table, then the slow way.
fn settle(
    instance: &Instance,
    claim: &Cond,
    needed: &Attempt<Option<Numeration>>,
    prover: &mut Prover,
    budget: &Budget,
) -> Result<Result<Found, Ruling>, Error> {
    let quick = || part_of(budget, 0.3).with_steps(QUICK_STEPS);
    if let Ok(Some(found)) = directly(instance, claim, &quick()) {
        return Ok(Ok(found));
    }
    // A claim in the wrong numeration is nearly always false, and the game's own theorem shows where.
    let theorem = prover.run(&quick()).or_else(|failure| {
        if matches!(needed, Ok(Some(_))) { find_theorem(instance, Goal::Outcome, &quick()) } else { Err(failure) }
    });
    let reason = match theorem.clone().and_then(|theorem| compare(&theorem, claim, needed.clone()?, &quick())) {
        Ok(found) => return Ok(Ok(found)),
        Err(reason) => reason,
    };
    let survey = Survey::new(instance, Goal::Outcome, &part_of(budget, 0.4).with_steps(SURVEY_STEPS))?;
    let tabled = survey
        .rows
        .iter()
        .map(|row| (row.point.iter().map(|&value| value.into()).collect(), row.value == Outcome::Lose as i64));
    let probed = theorem.iter().flat_map(|theorem| probes(theorem, &quick()));
    Ok(match first_mistake(tabled.chain(probed), claim, budget) {
        Ok(Some(inputs)) => {
            // All that comes before is in the table only where every input but the last is 0.
            let least = inputs.split_last().is_some_and(|(last, others)| {
                others.iter().all(Int::is_zero) && survey.checked().is_some_and(|checked| *last <= checked.into())
            });
            Ok(Err((inputs, least)))
        }
        Ok(None) if matches!(reason, Failure::Stop(_)) => {
            let last_try = theorem
                .or_else(|_| prover.run(budget))
                .and_then(|theorem| compare(&theorem, claim, needed.clone()?, budget));
            last_try.map_err(|reason| Ruling::Open { survey, reason })
        }
        Ok(None) => Err(Ruling::Open { survey, reason }),
        Err(stop) => Err(Ruling::Open { survey: survey.forgotten(), reason: stop.into() }),
    })
}

/// Inputs at which a false claim is likely to show, with whether they lose: the first losing ones, larger ones of
/// every outcome, and their neighbours.
fn probes(theorem: &Theorem, budget: &Budget) -> Vec<(Vec<Int>, bool)> {
    let width = theorem.instance().game().inputs.len();
    let mut evaluator = Evaluator::new(theorem.instance(), budget);
    let ranges = vec![(Int::ZERO, Int::from(10).pow(18)); width];
    let large = Outcome::ALL.into_iter().flat_map(|outcome| theorem.sample(outcome, &ranges, 1, 1000, budget));
    let around = |inputs: Vec<Int>| {
        let moved = |by: i64, only: Option<usize>| {
            Vec::from_iter(
                inputs
                    .iter()
                    .enumerate()
                    .map(|(index, value)| value + if only.is_none_or(|only| only == index) { by } else { 0 }),
            )
        };
        Vec::from_iter(
            [-1, 0, 1].into_iter().flat_map(|by| (0..width).map(Some).chain([None]).map(move |only| moved(by, only))),
        )
    };
    let mut loses =
        |inputs: &[Int]| Some(theorem.outcome(&evaluator.try_start(inputs).ok()??, budget).ok()?? == Outcome::Lose);
    let all = theorem.first_inputs(Outcome::Lose, 2000, budget).into_iter().chain(large).flat_map(around);
    all.filter_map(|inputs| loses(&inputs).map(|loses| (inputs, loses))).collect()
}

fn compare(theorem: &Theorem, claim: &Cond, needed: Option<Numeration>, budget: &Budget) -> Attempt<Found> {
    let evidence = theorem.inputs_in(needed, budget)?.separated(Outcome::Lose, budget)?;
    let wrong = evidence.wrong(&Candidate::Cond(claim.clone()), budget)?;
    let wrong = wrong.ok_or_else(|| Failure::Claim("the digits of another numeration than the game's".to_owned()))?;
    Ok(wrong
        .yes
        .or(&wrong.no, budget)?
        .least(budget)?
        .map_or_else(|| Ok(theorem.clone()), |least| Err((ints(least), true))))
}

/// Hands the claim itself to the verifier, which needs no table and so reaches exceptions of any size.
fn directly(instance: &Instance, claim: &Cond, budget: &Budget) -> Attempt<Option<Found>> {
    let rules = instance.rules();
    if !rules.starts_at_inputs(instance.game().inputs.len()) || rules.has_splits() || has_drawn_endings(instance) {
        return Ok(None);
    }
    let mut verifier = Verifier::new(instance, budget)?;
    let fault = Formula::all([
        verifier.model.legal.clone(),
        Translator::new(budget).fault(Node::Cond(claim), &Scope::of(&tracks(instance.width())))?,
    ]);
    let formulas = Formulas { lose: Some(claim.clone()), draw: Some(Cond::Const(false)), grundy: None };
    let Some(values) = formulas.to_values(Goal::Outcome, instance.width(), verifier.model.numeration, budget)? else {
        return Ok(None);
    };
    if !verifier.compile(&fault, values.dfa().numeration(), budget)?.is_empty() {
        return Ok(None);
    }
    let in_table_order = verifier.accept_ranking(&Ranking((0..instance.width()).map(Num::Var).collect()), budget)?;
    rankings::find(&mut verifier, budget)?;
    Ok(match verifier.induction(&values, &[], budget)? {
        Verdict::Proved(theorem) => Some(Ok(theorem)),
        // The verifier's position may only lead to the misjudged one. But where every move goes up the table, all that
        // the first violation leads to is judged rightly, so it is wrong itself.
        Verdict::Violated(_) if in_table_order => {
            verifier.violations(&values, budget)?.least(budget)?.map(|least| Err((ints(least), true)))
        }
        _ => None,
    })
}

/// The least of some inputs, each with whether it loses, at which the claim is wrong or an error.
fn first_mistake(
    known: impl Iterator<Item = (Vec<Int>, bool)>,
    claim: &Cond,
    budget: &Budget,
) -> Result<Option<Vec<Int>>, Stop> {
    let mut calculator = Calculator::new(&[], budget);
    let mut first = None::<Vec<Int>>;
    for (inputs, loses) in known {
        match calculator.at(&inputs).cond(claim) {
            Err(Error::Stop(stop)) => return first.map(Some).ok_or(stop),
            Ok(claimed) if claimed == loses => {}
            _ => first = first.into_iter().chain([inputs]).min(),
        }
    }
    Ok(first)
}
