//! A theorem in the rule language. Every formula is verified equal to the theorem before it is returned.

use whowins_budget::{Budget, Stop};
use whowins_rules::{BinOp, CmpOp, Cond, Int, IntSet, Names, Num, Outcome, Set};

use super::{Chart, Periodic, remembered};
use crate::failure::{Attempt, Failure};
use crate::logic::{Scope, Translator, tracks, value_track};
use crate::synthesis::{self, Candidate, Cyclic, Evidence, Nimbers, Separated, Vocabulary};
use crate::values::{Goal, Values};
use crate::verify::Theorem;
use whowins_logic::{Compiler, Form, Formula, Numeration};

/// What the search for one formula may spend.
pub(crate) const FORMULA_STEPS: u64 = 20_000_000;
/// A formula that is longer, in characters, is no better than a table.
const MAX_LENGTH: usize = 200;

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

/// What a formula is to say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Question {
    Is(Outcome),
    Grundy,
}

impl Question {
    /// The value of an example, from an outcome's number or a Grundy value as `goal` says.
    pub fn label(self, goal: Goal, value: i64) -> i64 {
        match (self, goal) {
            (Question::Grundy, _) => value,
            (Question::Is(outcome), Goal::Outcome) => i64::from(value == outcome as i64),
            (Question::Is(outcome), Goal::Grundy) => i64::from(crate::values::outcome_of(value == 0) == outcome),
        }
    }
}

/// Runs a search under its own allowance; spending that is no failure.
pub(crate) fn bounded<T>(
    steps: u64,
    budget: &Budget,
    search: impl FnOnce(&Budget) -> Attempt<Option<T>>,
) -> Attempt<Option<T>> {
    match search(&budget.with_steps(steps)) {
        Err(Failure::Stop(Stop::Steps | Stop::Memory)) => budget.check().map(|()| None).map_err(Failure::from),
        Err(Failure::Outside(_)) => Ok(None),
        other => other,
    }
}

impl Formulas {
    /// Fits each formula that `goal` calls for to the evidence for it, with `effort` times the usual allowance.
    pub(crate) fn fit(
        goal: Goal,
        vocabulary: &Vocabulary,
        evidence: &dyn Fn(Question) -> Attempt<Box<dyn Evidence>>,
        effort: u64,
        budget: &Budget,
    ) -> Attempt<Formulas> {
        let condition = |outcome| {
            bounded(effort * FORMULA_STEPS, budget, |budget| {
                synthesis::condition(vocabulary, &*evidence(Question::Is(outcome))?, budget)
            })
        };
        if goal == Goal::Outcome {
            return Ok(Formulas { lose: condition(Outcome::Lose)?, draw: condition(Outcome::Draw)?, grundy: None });
        }
        let grundy = bounded(effort * FORMULA_STEPS, budget, |budget| {
            synthesis::number(vocabulary, &*evidence(Question::Grundy)?, budget)
        })?;
        let lose = condition(Outcome::Lose)?.or_else(|| grundy.clone().map(|grundy| grundy.compare(CmpOp::Eq, 0)));
        Ok(Formulas { lose, draw: Some(Cond::Const(false)), grundy })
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
                vec![
                    translator
                        .with(grundy, &scope, |_, value| Ok(Formula::equal(&Form::track(value_track(0)), value)))?,
                ]
            }
            _ => return Ok(None),
        };
        let mut needs = Vec::from_iter(needed.map(Some));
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
        self.lose.is_some() && self.draw.is_some() && (goal == Goal::Outcome || self.grundy.is_some())
    }
}

impl Chart {
    pub fn evidence(&self, question: Question, budget: &Budget) -> Attempt<Box<dyn Evidence>> {
        Ok(match question {
            Question::Is(outcome) => Box::new(self.separated(outcome, budget)?),
            Question::Grundy => Box::new(Nimbers(self.clone())),
        })
    }

    pub fn separated(&self, outcome: Outcome, budget: &Budget) -> Attempt<Separated> {
        let yes = self.set(outcome, budget)?;
        Ok(Separated { no: yes.complement(budget)?.and(&self.legal, budget)?, yes })
    }
}

impl Periodic {
    pub(crate) fn evidence(&self, goal: Goal, question: Question) -> Cyclic {
        let label = |&value: &u32| (value != Periodic::ILLEGAL).then(|| question.label(goal, value.into()));
        Cyclic { values: self.values.iter().map(label).collect(), period: self.period }
    }
}

fn length(cond: &Cond) -> usize {
    Names::default().cond(cond).len()
}

/// `num` is one of `values`, out of `0..count`, in the shortest of the usual ways.
fn among(num: Num, values: &[usize], count: usize) -> Cond {
    let set = IntSet::from_iter(values.iter().map(|&value| value.into()));
    let others = IntSet::from_iter((0..count).map(Int::from).filter(|value| !set.contains(value)));
    let plainly = |set: IntSet| match set.runs() {
        [] => Cond::Const(false),
        [(low, high)] if low == high => num.clone().compare(CmpOp::Eq, low.clone()),
        [(low, high)] if low.is_zero() => num.clone().compare(CmpOp::Lt, high + 1),
        _ => Cond::In(num.clone(), Set::Const(set)),
    };
    let direct = plainly(set);
    let negated = plainly(others).negated();
    if count > 0 && length(&negated) < length(&direct) { negated } else { direct }
}

/// The residues, and then the exceptions before the period sets in.
pub(crate) fn by_residues(cyclic: &Cyclic) -> Cond {
    let (values, preperiod) = (&cyclic.values, cyclic.values.len() - cyclic.period);
    let cycle = |period: usize| {
        (0..period).map(move |residue| values[preperiod + (residue + period - preperiod % period) % period])
    };
    let period = (1..cyclic.period)
        .find(|&part| {
            cyclic.period.is_multiple_of(part) && cycle(part).cycle().zip(cycle(cyclic.period)).all(|(a, b)| a == b)
        })
        .unwrap_or(cyclic.period);
    let holds: Vec<bool> = cycle(period).map(|value| value == Some(1)).collect();
    let residues: Vec<usize> = (0..period).filter(|&residue| holds[residue]).collect();
    let tail = among(Num::Var(0).op(BinOp::Mod, period), &residues, period);
    let early = |test: &dyn Fn(usize, bool) -> bool| {
        Vec::from_iter((0..preperiod).filter(|&n| values[n].is_some_and(|value| test(n, value == 1))))
    };
    let extra = early(&|n, is| is && !holds[n % period]);
    let missing = early(&|n, is| !is && holds[n % period]);
    let patched = Cond::any([
        Cond::all([tail.clone(), among(Num::Var(0), &missing, 0).negated()]),
        among(Num::Var(0), &extra, 0),
    ]);
    let settled = extra.iter().chain(&missing).max().map_or(0, |last| last + 1);
    let start = among(Num::Var(0), &early(&|n, is| is && n < settled), 0);
    let split = Cond::any([Cond::all([tail, Num::Var(0).compare(CmpOp::Ge, settled)]), start]);
    if length(&split) < length(&patched) { split } else { patched }
}

/// For evidence that repeats with a known period.
pub(crate) fn of_period(
    periodic: &Periodic,
    goal: Goal,
    mut vocabulary: Vocabulary,
    budget: &Budget,
) -> Attempt<Formulas> {
    if periodic.values.len() > 1 << 20 {
        return Ok(Formulas { draw: (goal == Goal::Grundy).then_some(Cond::Const(false)), ..Formulas::default() });
    }
    vocabulary.moduli =
        (2..=periodic.period).filter(|&part| periodic.period.is_multiple_of(part)).map(|part| part as i64).collect();
    vocabulary.sets.clear();
    vocabulary.bitwise = false;
    vocabulary.nonlinear = false;
    let condition = |outcome| {
        let evidence = periodic.evidence(goal, Question::Is(outcome));
        let direct = Some(by_residues(&evidence)).filter(|direct| length(direct) <= MAX_LENGTH);
        let fitted = match &direct {
            Some(direct) if length(direct) <= 40 => None,
            _ => bounded(FORMULA_STEPS / 8, budget, |budget| synthesis::condition(&vocabulary, &evidence, budget))?,
        };
        let Some(best) = direct.into_iter().chain(fitted).min_by_key(length) else { return Ok::<_, Failure>(None) };
        Ok(evidence.mistakes(&Candidate::Cond(best.clone()), budget)?.is_none().then_some(best))
    };
    let number = |budget: &Budget| synthesis::number(&vocabulary, &periodic.evidence(goal, Question::Grundy), budget);
    let grundy = if goal == Goal::Grundy { bounded(FORMULA_STEPS / 4, budget, number)? } else { None };
    Ok(Formulas { lose: condition(Outcome::Lose)?, draw: condition(Outcome::Draw)?, grundy })
}

impl Theorem {
    /// Formulas over the inputs. Without a budget to search, there are none.
    pub fn formulas(&self, budget: &Budget) -> Formulas {
        remembered(&self.memo.formulas, || self.input_formulas(budget)).cloned().unwrap_or_default()
    }

    /// Formulas over the coordinates of one position.
    pub fn position_formulas(&self, budget: &Budget) -> Formulas {
        if self.starts_at_inputs() {
            return self.formulas(budget);
        }
        let fit = || {
            let chart = self.positions(budget)?;
            Formulas::fit(
                self.asked,
                &Vocabulary::of_positions(self.instance(), Some(chart.legal.numeration())),
                &|question| chart.evidence(question, budget),
                1,
                budget,
            )
        };
        remembered(&self.memo.position_formulas, fit).cloned().unwrap_or_default()
    }

    fn input_formulas(&self, budget: &Budget) -> Attempt<Formulas> {
        let vocabulary = |numeration| Vocabulary::new(self.instance(), self.instance().game().inputs.len(), numeration);
        if let Some(periodic) = self.period(budget) {
            return of_period(&periodic, self.asked, vocabulary(None), budget);
        }
        let direct = match self.inputs(budget) {
            Ok(chart) => Formulas::fit(
                self.asked,
                &vocabulary(Some(chart.legal.numeration())),
                &|question| chart.evidence(question, budget),
                1,
                budget,
            )?,
            Err(Failure::Stop(stop)) => return Err(stop.into()),
            Err(_) => Formulas::default(),
        };
        Ok(if direct.is_complete(self.asked) || self.starts_at_inputs() {
            direct
        } else {
            direct.or(self.through_start(budget))
        })
    }

    /// The formulas for a position, with the start put in.
    fn through_start(&self, budget: &Budget) -> Formulas {
        let start = &self.instance().rules().start;
        let put = |target: &[Num], leaf: &Num| {
            if let Num::Var(index) = leaf { Some(target[*index].substitute(&|_| None)) } else { None }
        };
        if self.instance().rules().starts_single() {
            let Formulas { lose, draw, grundy } = self.position_formulas(budget);
            let leaf = |leaf: &Num| put(&start[0].target, leaf);
            return Formulas {
                lose: lose.map(|lose| lose.substitute(&leaf)),
                draw: draw.map(|draw| draw.substitute(&leaf)),
                grundy: grundy.map(|grundy| grundy.substitute(&leaf)),
            };
        }
        let total = self.asking(Goal::Grundy).position_formulas(budget).grundy.and_then(|grundy| {
            let values = start.iter().map(|part| {
                let value = grundy.substitute(&|leaf| put(&part.target, leaf));
                let odd = part.copies.as_ref().map(|copies| copies.clone().op(BinOp::Mod, 2).compare(CmpOp::Eq, 1));
                odd.map_or(value.clone(), |odd| Num::choice(odd, value, 0.into()).substitute(&|_| None))
            });
            values.reduce(|total, value| total.op(BinOp::Xor, value))
        });
        let lose = total.clone().map(|total| total.compare(CmpOp::Eq, 0));
        Formulas { lose, draw: Some(Cond::Const(false)), grundy: total.filter(|_| self.asked == Goal::Grundy) }
    }
}
