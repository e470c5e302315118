//! Laws for a claim, and for varied params.

use whowins_budget::Budget;
use whowins_prove::laws::{
    Agreement, Judgement, Law, LawSearch, Subject, claimed_statement, compare, prove_statement, recurrence,
};
use whowins_prove::{DEFAULT_TIME, Expression, Goal, Variation};
use whowins_rules::{Calculator, CmpOp, Cond, Family, Instance, Num, Set, Setup};

use crate::laws::{Need, Scope};
use crate::session::discovery::tells;

/// What a law may cost, and what a claim may as one, as each value of the params is still to be studied.
const LAW_STEPS: u64 = 300_000_000;
const CLAIM_STEPS: u64 = 100_000_000;

/// Whether each of `variations` is a member of `family` that keeps the premises.
fn hold_for_all(family: &Family, given: &[Cond], variations: &[Variation], budget: &Budget) -> bool {
    variations.iter().all(|variation| {
        let params = variation.instance.params();
        let calculator = &mut Calculator::new(params, budget);
        family.has(params, calculator) == Ok(true) && given.iter().all(|premise| calculator.cond(premise) == Ok(true))
    })
}

/// The subjects whose premises all `variations` keep: under those of the judge format, and from the least values on.
pub(super) fn subjects(
    setup: &Setup,
    variations: &[Variation],
    varied: &[(usize, Set)],
    goal: Goal,
    budget: &Budget,
) -> Vec<Subject> {
    let first: &Instance = &variations[0].instance;
    let mut free: Vec<usize> = varied.iter().map(|(param, _)| *param).collect();
    free.sort_unstable();
    let scope = if free.is_empty() { Scope::InstanceAlone } else { Scope::Free(free, setup.overrides.clone()) };
    let need = Need::new(first, goal, !first.rules().starts_single());
    let Some(usual) = need.and_then(|need| scope.subjects(first, need, budget).pop()) else { return Vec::new() };
    let from_least = |(place, (param, values)): (usize, &(usize, Set))| {
        let least = match values {
            Set::Range(low, _) => Some(low.clone()),
            _ => variations.iter().map(|variation| variation.values[place].clone()).min().map(Num::Const),
        };
        least.map(|least| usual.family.cond(&Num::Param(*param).compare(CmpOp::Ge, least), budget))
    };
    let own = Subject { given: varied.iter().enumerate().filter_map(from_least).collect(), ..usual.clone() };
    let mut subjects = vec![usual, own];
    subjects.retain(|subject| hold_for_all(&subject.family, &subject.given, variations, budget));
    subjects.dedup_by(|one, other| one.given.iter().all(|premise| other.given.contains(premise)));
    subjects
}

/// The first law about one of `subjects` that covers all `variations`.
pub(super) fn find(subjects: &[Subject], variations: &[Variation], goal: Goal, budget: &Budget) -> Option<Law> {
    let budget =
        &budget.with_timeout(budget.time_left().unwrap_or(DEFAULT_TIME) / 2).sparing_a_quarter().with_steps(LAW_STEPS);
    let mut searches: Vec<LawSearch> = subjects.iter().map(|subject| LawSearch::new(subject.clone(), budget)).collect();
    while let Some(search) = searches.iter_mut().filter(|search| !search.is_over()).min_by_key(|search| search.spent())
    {
        match search.take_turn(budget) {
            Ok(Some(law)) if tells(&law, goal) && hold_for_all(law.family(), law.given(), variations, budget) => {
                return Some(law);
            }
            _ => budget.check().ok()?,
        }
    }
    None
}

/// A law, and how `claim` stands to it. It is the claim itself if that can be proved, and else one that is found.
pub(super) fn judge_claim(
    subjects: &[Subject],
    variations: &[Variation],
    claim: &Expression,
    goal: Goal,
    budget: &Budget,
) -> Option<(Law, Agreement)> {
    // A recurrence is quick to find or to miss, and no induction on its closed form would succeed.
    for subject in subjects {
        if let Ok(Some(law)) = recurrence::find(subject, &budget.sparing_a_quarter().with_steps(CLAIM_STEPS / 4))
            && hold_for_all(law.family(), &law.claim().given, variations, budget)
            && let law = Law::Recurrence(law)
            && compare(&law, claim, &budget.sparing_a_quarter().with_steps(CLAIM_STEPS / 4)) == Agreement::Full
        {
            return Some((law, Agreement::Full));
        }
    }
    for subject in subjects {
        let Some(statement) = claimed_statement(subject, claim, budget) else { continue };
        let brief = budget.sparing_a_quarter().with_steps(CLAIM_STEPS);
        if let Ok(Judgement::Proved(law)) = prove_statement(&subject.family, &statement, &brief) {
            return Some((Law::Formula(law), Agreement::Full));
        }
    }
    let law = find(subjects, variations, goal, &budget.with_steps(CLAIM_STEPS))?;
    let agreement = compare(&law, claim, &budget.with_steps(CLAIM_STEPS));
    Some((law, agreement))
}
