//! What `prove` concluded, as text in the rule language and sentences for people.

mod evidence;
mod laws;
pub mod lists;
pub(crate) mod rays;
mod series;

use whowins_budget::Budget;
use whowins_engine::Session;
use whowins_engine::study::{Conclusion, assignments};
use whowins_prove::fit::{Evidence, MemberAutomaton};
use whowins_prove::{
    ArithmeticPeriod, Expression, Finding, Formulas, Goal, Periodicity, Proved, Ruling, Unproved, Varied,
};
use whowins_rules::{Datum, Instance, Int, Outcome};
use whowins_words::Words;

use crate::Locale;
pub use crate::laws::MisereSums;

/// How many losing inputs stand in for a missing formula.
const SHOWN: usize = 12;

/// How far a pattern can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// It holds for all legal inputs.
    Proved,
    /// It fits all that was computed, and may be false.
    Conjecture,
    /// No pattern was found.
    Unknown,
    /// The claim is false.
    Refuted,
}

impl Status {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Status::Proved => "proved",
            Status::Conjecture => "conjecture",
            Status::Unknown => "unknown",
            Status::Refuted => "refuted",
        }
    }
}

/// The fields of the promised `Pattern`, which says what each means.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Pattern {
    pub status: Status,
    pub lose: Option<String>,
    pub draw: Option<String>,
    pub grundy: Option<String>,
    pub outcomes_proved: bool,
    pub params: Vec<(String, String)>,
    pub period: Option<Int>,
    pub preperiod: Option<Int>,
    pub aperiodic: bool,
    pub arithmetic_period: Option<ArithmeticPeriod>,
    pub recurrences: Vec<String>,
    pub checked: Option<u64>,
    pub proved_for: Vec<Vec<Int>>,
    pub counterexample: Option<Vec<Datum>>,
    pub least: bool,
    pub first_losing: Vec<Vec<Int>>,
    pub evidence: Vec<Words>,
    pub score: Option<String>,
    pub given: Vec<String>,
    pub automaton: Option<MemberAutomaton>,
    pub proved_up_to_length: Option<usize>,
    pub trials: Option<Evidence>,
    pub true_value: Option<String>,
    pub free_params: Vec<String>,
    pub statement: Vec<Words>,
    pub misere: Option<MisereSums>,
    pub rows: Vec<(Vec<Int>, Pattern)>,
}

/// Puts `conclusion` about `goal` into words, which are to be read in `locale`.
/// A theorem's formulas and period are searched for within `budget`.
pub fn describe(conclusion: &Conclusion, goal: Goal, locale: Locale, budget: &Budget) -> Pattern {
    match conclusion {
        Conclusion::NotBegun(stop) => {
            Pattern { evidence: vec![evidence::not_begun(*stop)], ..Pattern::new(Status::Unknown) }
        }
        Conclusion::Pattern(instance, discovery) => laws::of_discovery(instance, discovery, goal, locale, budget),
        Conclusion::LawfulClaim(instance, claim, law) => {
            laws::of_law(instance, law, &[], goal, locale, budget).claiming(instance, claim).with_params(instance, &[])
        }
        Conclusion::Claim(instance, claim, ruling) => {
            of_ruling(instance, claim, ruling, budget).with_params(instance, &[])
        }
        Conclusion::Series(instance, series, ruling) => {
            series::of_claim(instance, series, ruling, locale, budget).with_params(instance, &[])
        }
        Conclusion::Lists(study) => lists::describe(study),
        Conclusion::Varied { first, params, changing, varied, law: Some(law) } => {
            laws::of_varied_law(first, params, varied, law, goal, locale, budget).with_params(first, changing)
        }
        Conclusion::Varied { first, params, changing, varied, law: None } => {
            let rows = laws::rows(varied, &varied.formulas, false, goal, budget);
            Pattern { rows, ..of_varied(first, params, varied, goal) }.with_params(first, changing)
        }
    }
}

/// Sentences that are in the reader's language already.
fn worded(sentences: impl IntoIterator<Item = String>) -> Vec<Words> {
    sentences.into_iter().map(Words::verbatim).collect()
}

fn of_finding(instance: &Instance, finding: &Finding, locale: Locale, budget: &Budget) -> Pattern {
    match finding {
        Finding::Proved(theorem) => {
            let mut pattern = Pattern::proved(theorem, budget);
            pattern.state(instance, &theorem.formulas(budget));
            if pattern.lose.is_none() {
                pattern.first_losing = theorem.first_inputs(Outcome::Lose, SHOWN, budget);
            }
            let rays = theorem.rays(budget).filter(|rays| rays.has_floors());
            pattern.statement.extend(worded(
                rays.map(|rays| rays::sentence(rays, &instance.game().input_names().variables, locale)),
            ));
            let all_series = theorem.series(budget);
            all_series.iter().for_each(|series| pattern.add_series(instance, series));
            let is_listed = matches!(theorem.periodicity(budget), Periodicity::Periodic(_))
                || all_series.iter().any(|series| series.goal() == theorem.goal());
            if !is_listed && !theorem.formulas(budget).answers(theorem.goal()) {
                pattern.evidence.extend(evidence::no_formula(theorem, budget));
            }
            pattern
        }
        Finding::Conjecture(guess) => {
            let mut pattern = Pattern::new(Status::Conjecture);
            pattern.state(instance, &guess.formulas);
            pattern.period = guess.period.as_ref().map(|periodic| periodic.period.into());
            pattern.preperiod = guess.period.as_ref().map(|periodic| periodic.preperiod.into());
            pattern.without_proof(instance, &guess.unproved, budget)
        }
        Finding::Unknown(unproved) => Pattern::new(Status::Unknown).without_proof(instance, unproved, budget),
    }
}

fn of_ruling(instance: &Instance, claim: &Expression, ruling: &Ruling, budget: &Budget) -> Pattern {
    let claiming = |pattern: Pattern| pattern.claiming(instance, claim);
    match ruling {
        Ruling::Proved(theorem) => {
            let mut pattern = Pattern::proved(theorem, budget);
            pattern.state(instance, &theorem.formulas(budget));
            claiming(pattern)
        }
        Ruling::Open(open) if open.table.checked().is_some() => {
            claiming(Pattern::new(Status::Conjecture)).without_proof(instance, open, budget)
        }
        Ruling::Open(open) => Pattern::new(Status::Unknown).without_proof(instance, open, budget),
        Ruling::Refuted { inputs, least, claimed } => {
            let grundy = if let Expression::Num(_) = claim { grundy_at(instance, inputs, budget) } else { None };
            let place = assignments(&instance.game().inputs, inputs);
            Pattern {
                counterexample: Some(inputs.iter().cloned().map(Datum::Number).collect()),
                least: *least,
                evidence: evidence::refutation(&place, *claimed, grundy.as_ref(), *least),
                true_value: grundy.map(|value| value.to_string()),
                ..Pattern::new(Status::Refuted)
            }
        }
    }
}

/// The Grundy value at `inputs`, where `budget` reaches it.
fn grundy_at(instance: &Instance, inputs: &[Int], budget: &Budget) -> Option<Int> {
    let mut session = Session::new(instance, budget);
    session.start([inputs]).and_then(|start| session.grundy(&start)).ok()?
}

fn of_varied(first: &Instance, params: &[usize], varied: &Varied, goal: Goal) -> Pattern {
    let found = varied.formulas.answers(goal);
    let mut pattern = Pattern::new(if found { Status::Conjecture } else { Status::Unknown });
    pattern.state(first, &varied.formulas);
    pattern.checked = varied.checked.iter().map(|(_, checked)| *checked).min();
    if found {
        pattern.proved_for = varied.proved.clone();
    }
    pattern.evidence = evidence::varied(first.game(), params, varied, found);
    pattern
}

impl Pattern {
    fn new(status: Status) -> Pattern {
        Pattern {
            status,
            lose: None,
            draw: None,
            grundy: None,
            outcomes_proved: status == Status::Proved,
            params: Vec::new(),
            period: None,
            preperiod: None,
            aperiodic: false,
            arithmetic_period: None,
            recurrences: Vec::new(),
            checked: None,
            proved_for: Vec::new(),
            counterexample: None,
            least: false,
            first_losing: Vec::new(),
            evidence: Vec::new(),
            score: None,
            given: Vec::new(),
            automaton: None,
            proved_up_to_length: None,
            trials: None,
            true_value: None,
            free_params: Vec::new(),
            statement: Vec::new(),
            misere: None,
            rows: Vec::new(),
        }
    }

    /// What a theorem rests on, and its period.
    fn proved(theorem: &Proved, budget: &Budget) -> Pattern {
        let periodicity = theorem.periodicity(budget);
        let (preperiod, period) = match periodicity {
            Periodicity::Periodic(periodic) => Some((periodic.preperiod.into(), periodic.period.into())),
            Periodicity::Late { preperiod, period } => Some((preperiod.clone(), period.clone())),
            Periodicity::Never | Periodicity::Unknown => None,
        }
        .unzip();
        let aperiodic = *periodicity == Periodicity::Never;
        Pattern {
            preperiod,
            period,
            aperiodic,
            evidence: vec![evidence::argument(theorem)],
            ..Pattern::new(Status::Proved)
        }
    }

    /// The same with the user's own wording of a formula.
    fn claiming(self, instance: &Instance, claim: &Expression) -> Pattern {
        let names = instance.game().input_names();
        match claim {
            Expression::Cond(lose) => Pattern { lose: Some(names.cond(lose)), ..self },
            Expression::Num(grundy) => Pattern { grundy: Some(names.num(grundy)), ..self },
        }
    }

    /// Lists the params of `instance`, apart from the `changing` ones.
    fn with_params(mut self, instance: &Instance, changing: &[usize]) -> Pattern {
        for (index, (param, value)) in instance.game().params.iter().zip(instance.params()).enumerate() {
            if !changing.contains(&index) {
                self.params.push((param.name.clone(), value.to_string()));
            }
        }
        self
    }

    fn state(&mut self, instance: &Instance, formulas: &Formulas) {
        let names = instance.game().input_names();
        self.lose = formulas.lose.as_ref().map(|lose| names.cond(lose));
        self.draw = formulas.draw.as_ref().map(|draw| names.cond(draw));
        self.grundy = formulas.grundy.as_ref().map(|grundy| names.num(grundy));
    }

    /// Adds what was checked, why there is no proof, and any theorem about outcomes alone.
    fn without_proof(mut self, instance: &Instance, unproved: &Unproved, budget: &Budget) -> Pattern {
        if let Some(outcomes) = &unproved.outcomes {
            let guessed_values = self.grundy.take();
            self.state(instance, &outcomes.formulas(budget));
            self.grundy = guessed_values;
            self.outcomes_proved = true;
        }
        self.checked = unproved.table.checked();
        if self.lose.is_none() {
            self.first_losing = unproved.table.first_inputs(Outcome::Lose, SHOWN);
        }
        self.evidence = evidence::unproved(unproved, self.status == Status::Conjecture);
        self
    }
}
