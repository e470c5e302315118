//! Laws and conjectures about a family as a pattern, and the rows for varied params.

use whowins_budget::Budget;
use whowins_engine::Discovery;
use whowins_prove::laws::Law;
use whowins_prove::{Finding, Formulas, Goal, Knowledge, Series, Variation, Varied};
use whowins_rules::{Instance, Int, Num, ParamValue};
use whowins_words::{Words, words};

use super::series::first_losses;
use super::{Pattern, Status, of_finding, worded};
use crate::Locale;
use crate::laws::recurrence::gloss;
use crate::laws::{Wording, changing, surmised, wording};

/// What the period and the formula of one row may cost.
const ROW_STEPS: u64 = 5_000_000;
/// A recurrence that sets in later is left to the words of its law.
const MOST_LISTED: usize = 60;

impl Pattern {
    /// Takes over what `wording` says, for every value of the `free` params.
    fn word(&mut self, instance: &Instance, free: &[usize], wording: Wording) {
        let game = instance.game();
        self.state(instance, &wording.formulas);
        self.free_params = free.iter().map(|&param| game.params[param].name.clone()).collect();
        self.given = wording.given;
        self.statement = worded(wording.statement);
        self.misere = wording.misere;
    }
}

/// `law`, for every value of the `free` params.
pub(super) fn of_law(
    instance: &Instance,
    law: &Law,
    free: &[usize],
    goal: Goal,
    locale: Locale,
    budget: &Budget,
) -> Pattern {
    let mut wording = wording(law, goal, locale, budget);
    let mut pattern =
        Pattern { evidence: worded(std::mem::take(&mut wording.argument)), ..Pattern::new(Status::Proved) };
    let is_told = wording.formulas.answers(goal);
    pattern.word(instance, free, wording);
    if let Law::Recurrence(law) = law {
        let series = if free.is_empty() { law.series(instance.params(), budget).ok().flatten() } else { None };
        let series = series.filter(|series| !matches!(series, Series::Linear(own) if own.first().len() > MOST_LISTED));
        if is_told || series.is_some() {
            pattern.statement.clear();
            series.iter().for_each(|series| pattern.add_series(instance, series));
            pattern.statement.extend(worded(gloss(law, series.is_some(), locale, budget)));
        }
        if pattern.lose.is_none() {
            pattern.first_losing = series.iter().flat_map(first_losses).collect();
        }
    }
    pattern
}

pub(super) fn of_discovery(
    instance: &Instance,
    discovery: &Discovery,
    goal: Goal,
    locale: Locale,
    budget: &Budget,
) -> Pattern {
    let mut pattern = without_runs(instance, discovery, goal, locale, budget);
    // They hold for the present params alone.
    if let Discovery::Finding { runs: Some(runs), .. } = discovery
        && pattern.free_params.is_empty()
    {
        pattern.statement.extend(worded(crate::runs::lines(instance.game(), runs, goal, locale)));
    }
    pattern
}

fn without_runs(instance: &Instance, discovery: &Discovery, goal: Goal, locale: Locale, budget: &Budget) -> Pattern {
    let (finding, surmise, partial) = match discovery {
        Discovery::Finding { finding, surmise, partial, .. } => (finding, surmise, partial),
        Discovery::Law(law, free) => {
            return of_law(instance, law, free, goal, locale, budget)
                .with_params(instance, &changing(law.family(), free));
        }
    };
    let mut pattern = of_finding(instance, finding, locale, budget);
    if let Some(law) = partial {
        let Wording { statement, argument, misere, .. } = wording(law, goal, locale, budget);
        (pattern.statement, pattern.misere) = (worded(statement), misere);
        pattern.evidence.extend(worded(argument));
    }
    let Some((surmise, free)) = surmise else { return pattern.with_params(instance, &[]) };
    let mut guess = surmised(surmise, goal, locale);
    if matches!(finding, Finding::Proved(_)) || pattern.outcomes_proved {
        pattern.evidence.extend(for_other_params(instance, &guess).filter(|_| !free.is_empty()));
        return pattern.with_params(instance, &[]);
    }
    // What was seen under one value of the params says nothing of the others.
    if !free.is_empty() {
        pattern = Pattern { evidence: pattern.evidence, ..Pattern::new(Status::Conjecture) };
    }
    pattern.status = Status::Conjecture;
    pattern.first_losing.clear();
    pattern.evidence.splice(0..0, worded(std::mem::take(&mut guess.argument)));
    pattern.word(instance, free, guess);
    pattern.with_params(instance, &changing(surmise.family(), free))
}

fn for_other_params(instance: &Instance, guess: &Wording) -> Option<Words> {
    let names = instance.game().input_names();
    let claim = match &guess.formulas {
        Formulas { grundy: Some(value), .. } => words!("the Grundy value is `{}`", "SG 值为 `{}`", names.num(value)),
        Formulas { lose, .. } => {
            words!("the first player loses exactly when `{}`", "先手必败当且仅当 `{}`", names.cond(lose.as_ref()?))
        }
    };
    Some(words!(
        "For other params it is a conjecture, not proved, that {claim}.",
        "对于其他参数，有一个未经证明的猜想：{claim}。"
    ))
}

/// One pattern for each variation. `is_lawful` says that `formulas` are proved for all of them.
pub(super) fn rows(
    varied: &Varied,
    formulas: &Formulas,
    is_lawful: bool,
    goal: Goal,
    budget: &Budget,
) -> Vec<(Vec<Int>, Pattern)> {
    let row = |(Variation { values, instance }, known): &(Variation, Knowledge)| {
        let budget = &budget.with_steps(ROW_STEPS);
        let mut row = Pattern::new(if is_lawful { Status::Proved } else { Status::Unknown });
        let mut own = Formulas::default();
        if let Knowledge::Theorem(theorem) = known {
            row = Pattern::proved(theorem, budget);
            own = theorem.formulas(budget);
        } else if let Some((periodic, guessed)) = known.guess(instance, goal, budget).filter(|_| !is_lawful) {
            row.status = Status::Conjecture;
            (row.period, row.preperiod) = (Some(periodic.period.into()), Some(periodic.preperiod.into()));
            own = guessed;
        }
        if !own.answers(goal) && formulas.answers(goal) && (is_lawful || !matches!(known, Knowledge::Nothing)) {
            own = formulas.substitute(&|leaf| match leaf {
                Num::Param(index) if let ParamValue::Number(value) = &instance.params()[*index] => {
                    Some(value.clone().into())
                }
                _ => None,
            });
            row.status = if row.status == Status::Unknown { Status::Conjecture } else { row.status };
        }
        row.state(instance, &own);
        (values.clone(), row)
    };
    varied.each.iter().map(row).collect()
}

/// `law`, which covers all the values of the varied `params`.
pub(super) fn of_varied_law(
    first: &Instance,
    params: &[usize],
    varied: &Varied,
    law: &Law,
    goal: Goal,
    locale: Locale,
    budget: &Budget,
) -> Pattern {
    let mut pattern = of_law(first, law, params, goal, locale, budget);
    let mut formulas = wording(law, goal, locale, budget).formulas;
    formulas.lose = varied.formulas.lose.clone().or(formulas.lose);
    formulas.grundy = varied.formulas.grundy.clone().or(formulas.grundy);
    pattern.state(first, &formulas);
    pattern.proved_for = varied.each.iter().map(|(variation, _)| variation.values.clone()).collect();
    pattern.rows = rows(varied, &formulas, true, goal, budget);
    pattern
}
