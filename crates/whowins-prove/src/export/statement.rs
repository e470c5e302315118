//! What is claimed of every position, in a form that the checker can read.

use std::sync::Arc;

use whowins_budget::Budget;
use whowins_logic::{Form, Formula, Numeration, Predicate, Track};
use whowins_rules::{CmpOp, Cond, Num, Outcome};
use whowins_verify::obligations::{Relation, Statement, relation};
use whowins_verify::translation::{Scope, Translator, tracks, value_track};
use whowins_verify::{Cyclic, Expression, Goal, Layout, LegalValues, Separated, Values};

use super::Checker;
use crate::obstacle::{Attempt, Obstacle};
use crate::prover::MAX_COLOURS;
use crate::restate::by_residues;
use crate::synthesis::Evidence;
use crate::{Formulas, Proved, period_of};

pub(super) fn named(name: &'static str, tracks: Vec<Track>, body: Formula) -> Relation {
    if let Formula::Const(value) = body {
        return Box::new(move |_| Formula::Const(value));
    }
    let predicate = Arc::new(Predicate { name, tracks, body });
    Box::new(move |arguments| Formula::Call(Arc::clone(&predicate), arguments.to_vec()))
}

/// The three sets are made disjoint here, so the checker need not be asked.
fn of_sets(lose: Formula, draw: Formula, width: usize) -> Statement {
    let here = tracks(width);
    let lose = named("lose", here.clone(), lose);
    let draw = named("draw", here.clone(), Formula::all([draw, !lose(&here)]));
    Statement::Outcomes([named("win", here.clone(), Formula::all([!lose(&here), !draw(&here)])), lose, draw])
}

fn of_graph(graph: Formula, width: usize) -> Statement {
    Statement::Grundy(named("grundy", [tracks(width), vec![value_track(0)]].concat(), graph))
}

pub(super) fn of_conditions(lose: &Cond, draw: &Cond, width: usize, budget: &Budget) -> Attempt<Statement> {
    let mut translator = Translator::new(budget);
    let scope = Scope::of(&tracks(width));
    Ok(of_sets(translator.cond(lose, &scope)?, translator.cond(draw, &scope)?, width))
}

/// Those of `formulas`, over `width` variables, that `checker` can read beside a theorem in `numeration`.
pub(super) fn readable(
    formulas: Formulas,
    width: usize,
    checker: Checker,
    numeration: Numeration,
    budget: &Budget,
) -> Formulas {
    let digits = match checker {
        Checker::SmtLib => None,
        Checker::Mona => Some(Numeration::Base(2)),
        Checker::Walnut => Some(numeration),
    };
    let is_readable = |cond: &Cond| {
        let Ok(formula) = Translator::new(budget).cond(cond, &Scope::of(&tracks(width + 1))) else { return false };
        let mut needs = Vec::new();
        formula.needs(&mut needs);
        needs.iter().all(|&need| need.is_some() && need == digits)
    };
    let mut kept = formulas;
    kept.lose.take_if(|lose| !is_readable(lose));
    kept.draw.take_if(|draw| !is_readable(draw));
    kept.grundy.take_if(|grundy| !is_readable(&grundy.clone().compare(CmpOp::Eq, Num::Var(width))));
    kept
}

/// The theorem's own automaton.
fn of_automaton(values: &Values, width: usize, budget: &Budget) -> Attempt<Statement> {
    if values.goal() == Goal::Grundy {
        return Ok(of_graph(Formula::Accepts(values.graph(budget)?), width));
    }
    let set = |outcome| values.with_outcome(outcome, budget).map(|set| relation(set)(&tracks(width)));
    Ok(of_sets(set(Outcome::Lose)?, set(Outcome::Draw)?, width))
}

/// For Walnut the automaton. For the others a short formula if they can read it, else a table of residues, else the
/// automaton.
pub(super) fn of_theorem(theorem: &Proved, checker: Checker, budget: &Budget) -> Attempt<Statement> {
    let width = theorem.instance().width();
    let known = theorem.positions(budget)?;
    if checker == Checker::Walnut {
        return of_automaton(&known.values, width, budget);
    }
    let formulas = readable(theorem.position_formulas(budget), width, checker, known.legal.numeration(), budget);
    let mut translator = Translator::new(budget);
    let scope = Scope::of(&tracks(width));
    let value = Form::track(value_track(0));

    let mut set = |short: Option<&Cond>, output: u32| -> Attempt<Formula> {
        if let Some(short) = short {
            return Ok(translator.cond(short, &scope)?);
        }
        match residues(theorem, known, output, budget)? {
            Some(cond) => Ok(translator.cond(&cond, &scope)?),
            None => Ok(Formula::Accepts(known.values.dfa().select(|other| other == output, budget)?)),
        }
    };
    if theorem.goal() == Goal::Outcome {
        return Ok(of_sets(
            set(formulas.lose.as_ref(), Outcome::Lose as u32)?,
            set(formulas.draw.as_ref(), Outcome::Draw as u32)?,
            width,
        ));
    }
    let short = formulas.grundy.map(|grundy| Translator::new(budget).equals(&grundy, &value, &scope));
    let graph = match (short.transpose()?, &known.values) {
        (Some(formula), _) => formula,
        (None, Values::Graph(graph)) => Formula::Accepts(graph.clone()),
        (None, values) => {
            let nimbers = std::collections::BTreeSet::from_iter(values.dfa().outputs().iter().copied());
            let each = nimbers.into_iter().map(|nimber| {
                Ok::<_, Obstacle>(Formula::all([Formula::equal(&value, &Form::of(nimber)), set(None, nimber)?]))
            });
            Formula::any(each.collect::<Attempt<Vec<_>>>()?)
        }
    };
    Ok(of_graph(graph, width))
}

/// For one heap whose values repeat in every colour: where the automaton gives `output`.
fn residues(theorem: &Proved, known: &LegalValues, output: u32, budget: &Budget) -> Attempt<Option<Cond>> {
    let layout = Layout::new(theorem.instance(), MAX_COLOURS);
    let dfa = known.values.dfa();
    let [heap] = layout.heaps[..] else { return Ok(None) };
    let mut colours = Vec::new();
    for colour in 0..layout.colours {
        let value = |size: u64| {
            Ok(known
                .values
                .at(&layout.position(&[size], colour), budget)?
                .map(|value| i64::from(value == output.into())))
        };
        let mut values = (0..8 * dfa.outputs().len() as u64 + 64).map(value).collect::<Attempt<Vec<_>>>()?;
        let Some(period) = period_of(&values) else { return Ok(None) };
        values.truncate(period.end());
        let own = layout.position(&[0], colour).into_iter().enumerate().filter(|(index, _)| *index != heap);
        let sizes = by_residues(&Cyclic { values, period }).substitute(&|_| Some(Num::Var(heap)));
        colours.push(Cond::all(own.map(|(index, value)| Num::Var(index).compare(CmpOp::Eq, value)).chain([sizes])));
    }
    let cond = Cond::any(colours);
    let having = |has: bool| dfa.select(|other| (other == output) == has, budget)?.and(&known.legal, budget);
    let exact = Separated { yes: having(true)?, no: having(false)? }
        .mistakes(&Expression::Cond(cond.clone()), budget)?
        .is_none();
    Ok(exact.then_some(cond))
}
