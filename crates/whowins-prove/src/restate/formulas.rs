//! A theorem in the rule language. The verifier finds each formula equal to the theorem before it is returned; one
//! over the inputs may also be one over the position, with the start put in.

use whowins_budget::Budget;
use whowins_logic::{Compiler, Form, Numeration};
use whowins_rules::{BinOp, CmpOp, Cond, Names, Node, Num, Outcome, PartRule};
use whowins_verify::laws::Formula;
use whowins_verify::laws::recurrence::{ClosedForm, RecurrenceLaw};
use whowins_verify::translation::{Scope, Translator, tracks, value_track};
use whowins_verify::{Cyclic, Expression, Goal, LegalValues, Period, Periodic, Values, remembered};

use super::Proved;
use super::residues::{by_residues, difficulty, length};
use super::series::periodic_formula;
use crate::obstacle::{Attempt, Obstacle, bounded};
use crate::synthesis::{self, Evidence, Question, Vocabulary, declared_names, hides, proved_evidence};

/// What the search for one formula may spend.
const FORMULA_STEPS: u64 = 20_000_000;
/// A list of remainders that is longer, in characters, is no better than a table; and one that is this short needs no
/// bettering.
const LONGEST_TEXT: usize = 200;
const SHORT_TEXT: usize = 40;
/// Another formula must be shorter by more than this to replace it.
const CLEARLY: usize = 3;
/// No formula is sought for a period that ends later.
const LONGEST_PERIOD: usize = 1 << 20;

/// Each is `None` where no short formula was found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Formulas {
    /// Where the player to move loses.
    pub lose: Option<Cond>,
    /// Where it is a draw.
    pub draw: Option<Cond>,
    /// The Grundy value, where that was asked for.
    pub grundy: Option<Num>,
}

/// The values of `periodic`, which are those of `goal`, as answers to `question`.
fn cyclic(periodic: &Periodic, goal: Goal, question: Question) -> Cyclic {
    let label = |&value: &u32| (value != Periodic::ILLEGAL).then(|| question.label(goal, value.into()));
    let period = Period { preperiod: periodic.preperiod, period: periodic.period };
    Cyclic { values: periodic.values.iter().map(label).collect(), period }
}

/// The plainer of the list of remainders and a fitted condition.
fn periodic_condition(values: &Cyclic, vocabulary: &Vocabulary, budget: &Budget) -> Attempt<Option<Cond>> {
    budget.spend(20 * values.values.len() as u64)?;
    let listed = Some(by_residues(values)).filter(|listed| length(listed) <= LONGEST_TEXT);
    let fitted = match &listed {
        Some(listed) if length(listed) <= SHORT_TEXT => None,
        _ => bounded(FORMULA_STEPS / 8, budget, |budget| synthesis::condition(vocabulary, values, budget))?,
    };
    let is_better = |fitted: &Cond| listed.as_ref().is_none_or(|listed| difficulty(fitted) + CLEARLY < length(listed));
    let Some(best) = fitted.filter(is_better).or(listed) else { return Ok(None) };
    Ok(values.is_given_by(&Expression::Cond(best.clone()), budget)?.then_some(best))
}

impl Formulas {
    /// Whether they include the one that `goal` asks for.
    pub fn answers(&self, goal: Goal) -> bool {
        match goal {
            Goal::Outcome => self.lose.is_some(),
            Goal::Grundy => self.grundy.is_some(),
        }
    }

    /// What the formula of a law or a conjecture says of `goal`, over its own variables.
    pub fn of_law(formula: &Formula, goal: Goal) -> Formulas {
        let unless = |exception: &Cond, cond: Cond| Some(Cond::all([exception.clone().negated(), cond]));
        match formula {
            Formula::Outcome { lose, draw } => {
                let draw = if *draw == Cond::Const(false) { Some(draw.clone()) } else { unless(lose, draw.clone()) };
                Formulas { lose: Some(lose.clone()), draw, grundy: None }
            }
            Formula::Grundy { value, vague } => Formulas {
                lose: unless(vague, is_zero(value)),
                draw: Some(Cond::Const(false)),
                grundy: (goal == Goal::Grundy && *vague == Cond::Const(false)).then(|| value.clone()),
            },
        }
    }

    /// The same over the inputs, for a formula over positions.
    pub fn at_start(formula: &Formula, start: &[PartRule], goal: Goal) -> Formulas {
        match start {
            [only @ PartRule { copies: None, .. }] => {
                let coordinate = coordinate_of(only);
                let mut formulas = Formulas::of_law(formula, goal).substitute(&coordinate);
                // The positions whose value is left untold may be no starts.
                if let (Formula::Grundy { value, vague }, Goal::Grundy) = (formula, goal)
                    && vague.substitute(&coordinate) == Cond::Const(false)
                {
                    formulas.grundy = Some(value.substitute(&coordinate));
                }
                formulas
            }
            _ if start.iter().any(|part| part.each.is_some()) => Formulas::default(),
            _ => Formulas::of_sum(start, Formulas::of_law(formula, Goal::Grundy).grundy, goal),
        }
    }

    /// What the closed form of a recurrence says of the inputs; nothing, where it has none.
    pub fn of_recurrence(law: &RecurrenceLaw, goal: Goal, budget: &Budget) -> Formulas {
        let Ok(Some(ClosedForm { lose, grundy })) = law.closed_form(budget) else { return Formulas::default() };
        let (game, rules) = (law.family().game(), law.family().rules());
        let declared = declared_names(game);
        if hides(&declared, Node::Cond(&lose))
            || grundy.as_ref().is_some_and(|value| hides(&declared, Node::Num(value)))
        {
            return Formulas::default();
        }
        match grundy {
            _ if rules.starts_single() => {
                let grundy = grundy.filter(|_| goal == Goal::Grundy);
                Formulas { lose: Some(lose), draw: Some(Cond::Const(false)), grundy }
                    .substitute(&coordinate_of(&rules.start[0]))
            }
            Some(value) => {
                Formulas::at_start(&Formula::Grundy { value, vague: Cond::Const(false) }, &rules.start, goal)
            }
            None => Formulas::default(),
        }
    }

    /// Those of a sum, given the Grundy value of a position.
    fn of_sum(parts: &[PartRule], of_position: Option<Num>, goal: Goal) -> Formulas {
        let total = of_position.and_then(|grundy| xor_of_parts(parts, &grundy));
        let lose = total.clone().map(|total| total.compare(CmpOp::Eq, 0));
        Formulas { lose, draw: Some(Cond::Const(false)), grundy: total.filter(|_| goal == Goal::Grundy) }
    }

    /// Each with the leaves replaced; see [`Num::substitute`].
    #[must_use]
    pub fn substitute(&self, leaf: &dyn Fn(&Num) -> Option<Num>) -> Formulas {
        Formulas {
            lose: self.lose.as_ref().map(|lose| lose.substitute(leaf)),
            draw: self.draw.as_ref().map(|draw| draw.substitute(leaf)),
            grundy: self.grundy.as_ref().map(|grundy| grundy.substitute(leaf)),
        }
    }

    /// Fits each formula that `goal` calls for to the evidence for it, with `effort` times the usual allowance.
    pub(crate) fn fit(
        goal: Goal,
        vocabulary: &Vocabulary,
        evidence: &dyn Fn(Question) -> Attempt<Box<dyn Evidence>>,
        effort: u64,
        budget: &Budget,
    ) -> Attempt<Formulas> {
        let steps = effort * FORMULA_STEPS;
        let condition = |outcome| {
            bounded(steps, budget, |budget| {
                synthesis::condition(vocabulary, &*evidence(Question::Is(outcome))?, budget)
            })
        };
        if goal == Goal::Outcome {
            return Ok(Formulas { lose: condition(Outcome::Lose)?, draw: condition(Outcome::Draw)?, grundy: None });
        }
        let grundy =
            bounded(steps, budget, |budget| synthesis::number(vocabulary, &*evidence(Question::Grundy)?, budget))?;
        let lose = condition(Outcome::Lose)?.or_else(|| grundy.clone().map(|grundy| grundy.compare(CmpOp::Eq, 0)));
        Ok(Formulas { lose, draw: Some(Cond::Const(false)), grundy })
    }

    /// For values that repeat with a known period.
    pub(crate) fn of_period(
        periodic: &Periodic,
        goal: Goal,
        mut vocabulary: Vocabulary,
        budget: &Budget,
    ) -> Attempt<Formulas> {
        if periodic.values.len() > LONGEST_PERIOD {
            return Ok(Formulas { draw: (goal == Goal::Grundy).then_some(Cond::Const(false)), ..Formulas::default() });
        }
        vocabulary.keep_periodic(periodic.period);
        let values = |question| cyclic(periodic, goal, question);
        let condition = |outcome| periodic_condition(&values(Question::Is(outcome)), &vocabulary, budget);
        let number = |budget: &Budget| synthesis::number(&vocabulary, &values(Question::Grundy), budget);
        let grundy = if goal == Goal::Grundy { bounded(FORMULA_STEPS / 4, budget, number)? } else { None };
        Ok(Formulas { lose: condition(Outcome::Lose)?, draw: condition(Outcome::Draw)?, grundy })
    }

    /// The formulas as a guess for the verifier, in the numeration that they or the rules need.
    pub(crate) fn to_values(
        &self,
        goal: Goal,
        width: usize,
        needed: Option<Numeration>,
        budget: &Budget,
    ) -> Attempt<Option<Values>> {
        let here = tracks(width);
        let mut translator = Translator::new(budget);
        let scope = Scope::of(&here);
        let parts = match (goal, self) {
            (Goal::Outcome, Formulas { lose: Some(lose), draw: Some(draw), .. }) => {
                vec![translator.cond(lose, &scope)?, translator.cond(draw, &scope)?]
            }
            (Goal::Grundy, Formulas { grundy: Some(grundy), .. }) => {
                vec![translator.equals(grundy, &Form::track(value_track(0)), &scope)?]
            }
            _ => return Ok(None),
        };
        let mut needs = vec![needed];
        parts.iter().for_each(|part| part.needs(&mut needs));
        let mut compiler = Compiler::new(needs.into_iter().flatten().next().unwrap_or(Numeration::Base(2)));
        let first = compiler.compile(&parts[0], budget)?.over(&here, budget)?;
        Ok(Some(match parts.get(1) {
            Some(draw) => Values::of_sets(&first, &compiler.compile(draw, budget)?, budget)?,
            None => Values::Graph(first.over(&[value_track(0)], budget)?),
        }))
    }

    /// Fills what is missing from `other`.
    fn or(self, other: Formulas) -> Formulas {
        Formulas {
            lose: self.lose.or(other.lose),
            draw: self.draw.or(other.draw),
            grundy: self.grundy.or(other.grundy),
        }
    }

    fn is_complete(&self, goal: Goal) -> bool {
        self.lose.is_some() && self.draw.is_some() && self.answers(goal)
    }
}

/// For a substitution that turns an expression over a position into one about `part` of the start.
pub(crate) fn coordinate_of(part: &PartRule) -> impl Fn(&Num) -> Option<Num> {
    |leaf| match leaf {
        // Its `let`s are written out.
        Num::Var(index) => Some(part.target[*index].substitute(&|_| None)),
        _ => None,
    }
}

impl Proved {
    /// Formulas over the inputs. Without a budget to search, there are none.
    pub fn formulas(&self, budget: &Budget) -> Formulas {
        remembered(&self.found.formulas, || self.input_formulas(budget)).cloned().unwrap_or_default()
    }

    /// Formulas over the coordinates of one position.
    pub fn position_formulas(&self, budget: &Budget) -> Formulas {
        if self.starts_at_inputs() {
            return self.formulas(budget);
        }
        let search = || {
            let known = self.positions(budget)?;
            self.fitted(known, &Vocabulary::of_positions(self.instance(), Some(known.legal.numeration())), budget)
        };
        remembered(&self.found.position_formulas, search).cloned().unwrap_or_default()
    }

    fn fitted(&self, known: &LegalValues, vocabulary: &Vocabulary, budget: &Budget) -> Attempt<Formulas> {
        let mut formulas =
            Formulas::fit(self.goal(), vocabulary, &|question| proved_evidence(known, question, budget), 1, budget)?;
        // A list of values says less than a short formula, and more than a long one.
        let length = |value: &Num| Names::default().num(value).len();
        if self.goal() == Goal::Grundy && formulas.grundy.as_ref().is_none_or(|value| length(value) > 2 * SHORT_TEXT) {
            let listed = bounded(FORMULA_STEPS, budget, |budget| periodic_formula(known, budget))?;
            formulas.grundy = formulas.grundy.into_iter().chain(listed).min_by_key(length);
        }
        Ok(formulas)
    }

    fn input_formulas(&self, budget: &Budget) -> Attempt<Formulas> {
        let vocabulary = |numeration| Vocabulary::new(self.instance(), self.instance().game().inputs.len(), numeration);
        if let Some(periodic) = self.period(budget) {
            return Formulas::of_period(&periodic, self.goal(), vocabulary(None), budget);
        }
        let on_rays = self.on_rays(&vocabulary(None), budget);
        let mut direct = match self.inputs(budget).map_err(Obstacle::from) {
            // The grammar has no roots, so its search would be in vain.
            Ok(known) if on_rays.is_some() && self.is_told_by_roots(known, budget)? => {
                Formulas { draw: Some(Cond::Const(false)), ..Formulas::default() }
            }
            Ok(known) => self.fitted(known, &vocabulary(Some(known.legal.numeration())), budget)?,
            Err(stop @ Obstacle::Stop(_)) => return Err(stop),
            Err(_) => Formulas::default(),
        };
        direct.lose = direct.lose.into_iter().chain(on_rays).min_by_key(length);
        let outcomes = self.asking(Goal::Outcome);
        if self.goal() == Goal::Grundy && outcomes.period(budget).is_some() {
            direct.lose = outcomes.formulas(budget).lose.or(direct.lose);
        }
        // What is missing for want of budget must not be remembered as missing.
        budget.check()?;
        if direct.is_complete(self.goal()) || self.starts_at_inputs() {
            return Ok(direct);
        }
        let through_start = self.formulas_through_start(budget);
        budget.check()?;
        Ok(direct.or(through_start))
    }

    /// The formulas for a position, with the start put in.
    fn formulas_through_start(&self, budget: &Budget) -> Formulas {
        let rules = self.instance().rules();
        if rules.starts_single() {
            return self.position_formulas(budget).substitute(&coordinate_of(&rules.start[0]));
        }
        Formulas::of_sum(&rules.start, self.asking(Goal::Grundy).position_formulas(budget).grundy, self.goal())
    }
}

/// `value == 0`, case by case where the value is a choice of constants.
fn is_zero(value: &Num) -> Cond {
    let Num::If(test, yes, no) = value else { return value.clone().compare(CmpOp::Eq, 0).substitute(&|_| None) };
    let test = Cond::clone(test);
    match (is_zero(yes), is_zero(no)) {
        (Cond::Const(true), no) => Cond::any([test, no]),
        (Cond::Const(false), no) => Cond::all([test.negated(), no]),
        (yes, Cond::Const(true)) => Cond::any([test.negated(), yes]),
        (yes, Cond::Const(false)) => Cond::all([test, yes]),
        (yes, no) => Cond::If(Box::new(test), Box::new(yes), Box::new(no)),
    }
}

/// The Grundy value of a sum, given that of a position.
fn xor_of_parts(parts: &[PartRule], grundy: &Num) -> Option<Num> {
    let value = |part: &PartRule| {
        let value = grundy.substitute(&coordinate_of(part));
        let Some(copies) = &part.copies else { return value };
        let is_odd = copies.clone().op(BinOp::Mod, 2).compare(CmpOp::Eq, 1);
        Num::choice(is_odd, value, 0.into()).substitute(&|_| None)
    };
    parts.iter().map(value).reduce(|total, value| total.op(BinOp::Xor, value))
}
