//! Formulas over the params that the input gives, and formulas that are only conjectured.

use whowins_budget::Budget;
use whowins_prove::{Finding, Varied, prove, prove_varied, variations};
use whowins_rules::format::Slot;
use whowins_rules::{BinOp, Int, Node, Num, Set};

use super::attempts::Planned;
use super::problem::Problem;
use super::theorem::Apply;
use super::{Fit, Unfit};
use whowins_contest::domain::{Entry, mentions};

/// The most values of the params that are each proved, and about how many a conjecture is tried on.
const MOST_PROVED: f64 = 2000.0;
const TRIED: f64 = 60.0;

/// Proves the game for the values of the params that are read, each within `width` of its lower limit.
fn across(problem: &Problem<'_>, width: Option<u64>, budget: &Budget) -> Fit<Varied> {
    let mut ranges = Vec::new();
    let mut count = 1.0;
    for entry in &problem.domain.entries {
        let Slot::Param(index) = entry.slot else { continue };
        if entry.is_set() {
            return Err(Unfit::Because("the input gives a set".to_owned()));
        }
        let range = problem.facts.range(&Num::Param(index));
        let ends = range
            .low
            .finite()
            .zip(range.high.finite())
            .ok_or_else(|| Unfit::Because("a param has no bound".to_owned()))?;
        // A limit that uses more than the params before it is replaced by all that it can be.
        let end = |written: &Num, widest: &Int| {
            let unknown = |other: &Entry| !ranges.iter().any(|range: &(usize, Set)| other.slot == Slot::Param(range.0));
            let open = problem
                .domain
                .entries
                .iter()
                .any(|other| unknown(other) && mentions(problem.game, Node::Num(written), other.slot));
            if open { widest.clone().into() } else { written.clone() }
        };
        let low = end(&entry.low, ends.0);
        let high = end(&entry.high, ends.1);
        let high = width.map_or(high.clone(), |width| high.op(BinOp::Min, low.clone().op(BinOp::Add, width)));
        count *= width.map_or(range.size(), |width| range.size().min(width as f64 + 1.0));
        ranges.push((index, Set::Range(low, high)));
    }
    if count > MOST_PROVED {
        return Err(Unfit::Because(format!("the params have up to {count:.1e} values")));
    }
    let setup = &problem.domain.setup;
    let params: Vec<usize> = ranges.iter().map(|range| range.0).collect();
    Ok(prove_varied(&variations(setup, &ranges, budget)?, &params, problem.goal(), budget)?)
}

fn no_formula() -> Unfit {
    Unfit::Because("no one formula was found".to_owned())
}

/// One formula that is proved for every value that the limits allow.
pub(super) fn proved<'a>(problem: &'a Problem<'a>, budget: &Budget) -> Fit<Planned<'a>> {
    let varied = across(problem, None, budget)?;
    let proved = varied.proved.len();
    let open = varied.checked.len() + varied.unreached.len();
    if open > 0 {
        return Err(Unfit::Because(format!("only {proved} of {} values were proved", proved + open)));
    }
    let apply = Apply::formulas(problem, varied.formulas, problem.goal(), true).ok_or_else(no_formula)?;
    Ok(apply.planned(format!(
        "whowins proved this from the rules, for each of the {proved} values of the params that the limits allow."
    )))
}

pub(super) fn conjectured<'a>(problem: &'a Problem<'a>, budget: &Budget) -> Fit<Planned<'a>> {
    let params = problem.domain.entries.iter().filter(|entry| matches!(entry.slot, Slot::Param(_))).count();
    let (apply, support) = if params > 0 {
        let varied = across(problem, Some(TRIED.powf(1.0 / params as f64).ceil() as u64), budget)?;
        let support = format!("{} small values of the params", varied.proved.len() + varied.checked.len());
        (Apply::formulas(problem, varied.formulas, problem.goal(), true), support)
    } else {
        let Finding::Conjecture(guess) = prove(&problem.instance, problem.goal(), budget)? else {
            return Err(no_formula());
        };
        let formulas = Apply::formulas(problem, guess.formulas, problem.goal(), true);
        (
            formulas.or(guess.period.map(|periodic| Apply::period(problem, periodic))),
            format!("the inputs up to {}", guess.unproved.table.checked().unwrap_or(0)),
        )
    };
    Ok(apply.ok_or_else(no_formula)?.planned(format!(
        "CONJECTURE, not proved: this program may be wrong. Its pattern was checked only for {support}."
    )))
}
