//! The obligations of a tame game: its Grundy values under normal play, and the conditions for the rule of misère Nim.

use whowins_budget::Budget;
use whowins_logic::Formula;
use whowins_rules::{Family, Instance};
use whowins_verify::Verifier;
use whowins_verify::laws::misere::{Reach, tameness};
use whowins_verify::obligations::{self, Obligation, Statement};
use whowins_verify::translation::{Scope, Translator, tracks};

use super::{Checker, statement};
use crate::guess::rankings;
use crate::laws::misere::tame_by_automata;
use crate::obstacle::{Attempt, Obstacle};

/// All that an outside checker must show; `None` where automata do not show that the game is tame.
pub(super) fn obligations(instance: &Instance, checker: Checker, budget: &Budget) -> Attempt<Option<Vec<Obligation>>> {
    let Some(family) = Family::of(instance, budget)? else { return Ok(None) };
    let (normal, law) = match tame_by_automata(&family, budget) {
        Err(Obstacle::NoPattern) => return Ok(None),
        found => found?,
    };
    let (Reach::Automatic(automatic), Statement::Grundy(graph)) =
        (law.reach(), statement::of_theorem(&normal, checker, budget)?)
    else {
        return Ok(None);
    };
    let here = tracks(instance.width());
    let fickle = match &automatic.formulas {
        Some(formulas) => Translator::new(budget).cond(&formulas.fickle, &Scope::of(&here))?,
        None => Formula::Accepts(automatic.fickle.clone()),
    };
    let mut verifier = Verifier::new(normal.instance(), budget)?;
    rankings::find(&mut verifier, budget)?;
    let model = verifier.model();
    let mut all =
        vec![Obligation { text: "the rules are an error at no legal position", violation: model.fault.clone() }];
    all.extend(tameness(model, &graph, &statement::named("fickle", here, fickle)));
    all.extend(obligations::recurrence(model, &Statement::Grundy(graph)));
    all.extend(obligations::termination(model, verifier.ranking().ok_or(Obstacle::NoRanking)?, budget)?);
    all.retain(|obligation| !matches!(obligation.violation, Formula::Const(false)));
    Ok(Some(all))
}
