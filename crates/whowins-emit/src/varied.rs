//! Formulas over the params that the input gives, and formulas that are only conjectured.

use std::time::Duration;

use whowins_budget::{Budget, Stop};
use whowins_contest::domain::{Entry, mentions};
use whowins_prove::{Finding, Variation, Varied, prove, prove_varied, variations};
use whowins_rules::format::Slot;
use whowins_rules::{BinOp, Int, Node, Num, Set};
use whowins_words::words;

use crate::plan::Heading;
use crate::problem::Problem;
use crate::theorem::{Applied, Statement, Subject};
use crate::unfit::{Barrier, roughly};
use crate::{Approach, Fit, Unfit};

/// The most values of the params that are each proved, and about how many a conjecture is tried on.
const MOST_PROVED: f64 = 2000.0;
const TRIED: f64 = 60.0;
/// For finding out whether that many have a formula.
const TRIAL_STEPS: u64 = 500_000_000;
/// The steps of a search end it long before this. It only replaces the prover's own deadline.
const LONGEST_SEARCH: Duration = Duration::from_secs(600);

/// One formula that is proved for every value that the limits allow.
pub(crate) fn proved<'a>(problem: &'a Problem<'a>, budget: &Budget) -> Fit<(Applied<'a>, Heading)> {
    let all = games_for_each_value(problem, None, budget)?;
    // Where a few values have no formula, the proofs for all the others are not worth their time.
    if all.games.len() as f64 > 2.0 * TRIED {
        let trial = budget.with_steps(TRIAL_STEPS);
        let few = games_for_each_value(problem, Some(few_values(problem)), budget)?.prove(problem, &trial)?;
        if !few.formulas.answers(problem.goal()) {
            return Err(no_formula(budget));
        }
    }
    let varied = all.prove(problem, &budget.or_timeout(LONGEST_SEARCH))?;
    let proved = varied.proved.len();
    let open = varied.checked.len() + varied.unreached.len();
    if open > 0 {
        let count = words!("only {proved} of {} values were proved", "{} 种取值中只证明了 {proved} 种", proved + open);
        return Err(if varied.unreached.is_empty() && budget.check().is_ok() {
            Unfit::too_large(count)
        } else {
            Unfit::new(words!("{count} before the time ran out", "到时间用完为止，{count}"), Barrier::Stop(Stop::Time))
        });
    }
    let statement = Statement::of_formulas(varied.formulas, problem.goal()).ok_or_else(|| no_formula(budget))?;
    let applied = Applied::new(problem, statement, Subject::Inputs);
    let evidence = format!(
        "whowins proved this from the rules, for each of the {proved} values of the params that the limits allow."
    );
    let heading = Heading::new(Approach::Formula, applied.in_words(), evidence);
    Ok((applied, heading))
}

pub(crate) fn conjectured<'a>(problem: &'a Problem<'a>, budget: &Budget) -> Fit<(Applied<'a>, Heading)> {
    let (statement, support) = if problem.reads_params() {
        let varied = games_for_each_value(problem, Some(few_values(problem)), budget)?.prove(problem, budget)?;
        let support = format!("{} small values of the params", varied.proved.len() + varied.checked.len());
        (Statement::of_formulas(varied.formulas, problem.goal()), support)
    } else {
        let Finding::Conjecture(guess) = prove(&problem.instance, problem.goal(), budget)? else {
            return Err(no_formula(budget));
        };
        let support = format!("the inputs up to {}", guess.unproved.table.checked().unwrap_or(0));
        (Statement::of_formulas(guess.formulas, problem.goal()).or(guess.period.map(Statement::Period)), support)
    };
    let applied = Applied::new(problem, statement.ok_or_else(|| no_formula(budget))?, Subject::Inputs);
    let evidence =
        format!("CONJECTURE, not proved: this program may be wrong. Its pattern was checked only for {support}.");
    let heading = Heading::new(Approach::Conjecture, applied.in_words(), evidence);
    Ok((applied, heading))
}

fn no_formula(budget: &Budget) -> Unfit {
    budget
        .check()
        .map_or_else(Unfit::from, |()| Unfit::because(words!("no one formula was found", "没有找到统一的公式")))
}

/// How far each param may go from its lower limit, for about [`TRIED`] games in all.
fn few_values(problem: &Problem<'_>) -> u64 {
    let params = problem.domain.entries.iter().filter(|entry| matches!(entry.slot, Slot::Param(_))).count();
    TRIED.powf(1.0 / params as f64).ceil() as u64
}

/// A game for each of some values of the `params`.
struct Games {
    games: Vec<Variation>,
    params: Vec<usize>,
}

impl Games {
    fn prove(&self, problem: &Problem<'_>, budget: &Budget) -> Fit<Varied> {
        Ok(prove_varied(&self.games, &self.params, problem.goal(), budget)?)
    }
}

/// Those for the values of the params that are read, each within `width` of its lower limit.
fn games_for_each_value(problem: &Problem<'_>, width: Option<u64>, budget: &Budget) -> Fit<Games> {
    problem.require_no_set_input()?;
    let mut params = Vec::new();
    let mut ranges = Vec::new();
    let mut count = 1.0;
    for entry in &problem.domain.entries {
        let Slot::Param(index) = entry.slot else { continue };
        let widest = problem.facts.range(&Num::Param(index));
        let (Some(least), Some(greatest)) = (widest.low.finite(), widest.high.finite()) else {
            return Err(Unfit::too_large(words!("a param has no bound", "有的参数没有上界")));
        };
        let low = end_over(problem, &params, &entry.low, least);
        let mut high = end_over(problem, &params, &entry.high, greatest);
        let mut values = widest.size();
        if let Some(width) = width {
            high = high.op(BinOp::Min, low.clone().op(BinOp::Add, width));
            values = values.min(width as f64 + 1.0);
        }
        count *= values;
        params.push(index);
        ranges.push((index, Set::Range(low, high)));
    }
    if count > MOST_PROVED {
        return Err(Unfit::too_large(words!("the params have up to {} values", "参数多达 {} 种取值", roughly(count))));
    }
    Ok(Games { games: variations(&problem.domain.setup, &ranges, budget)?, params })
}

/// The end of a limit as it is `written`, if it uses only the params `earlier`; else the `widest` that it can be.
fn end_over(problem: &Problem<'_>, earlier: &[usize], written: &Num, widest: &Int) -> Num {
    let is_earlier = |entry: &Entry| matches!(entry.slot, Slot::Param(index) if earlier.contains(&index));
    let mut others = problem.domain.entries.iter().filter(|entry| !is_earlier(entry));
    let uses_others = others.any(|entry| mentions(problem.game, Node::Num(written), entry.slot));
    if uses_others { widest.clone().into() } else { written.clone() }
}
