//! What must hold for a proof by induction, as formulas written from the rules. The verifier decides them, and the
//! exports print them.

use whowins_budget::Budget;
use whowins_logic::{Dfa, Form, Formula, Track};
use whowins_rules::Outcome;

use crate::error::Result;
use crate::translation::{Model, Piece, tracks, value_track};
use crate::values::Values;
use crate::{Ranking, Side};

/// It holds when nothing satisfies `violation`.
pub struct Obligation {
    /// What it says, for people.
    pub text: &'static str,
    /// Where it fails.
    pub violation: Formula,
}

/// A relation that can be stated on any ascending tracks.
pub type Relation = Box<dyn Fn(&[Track]) -> Formula>;

/// The relation that `dfa` accepts.
pub fn relation(dfa: Dfa) -> Relation {
    Box::new(move |tracks| if dfa.is_empty() { Formula::Const(false) } else { Formula::Accepts(dfa.on(tracks)) })
}

/// What is claimed of every position.
pub enum Statement {
    /// By outcome, the positions that have it. Each position is in exactly one.
    Outcomes([Relation; 3]),
    /// A position followed by its Grundy value.
    Grundy(Relation),
}

impl Statement {
    /// What `values` claim.
    pub fn of(values: &Values, budget: &Budget) -> Result<Statement> {
        let set = |outcome| values.with_outcome(outcome, budget).map(relation);
        Ok(match values {
            Values::Outcomes(_) => Statement::Outcomes([set(Outcome::Win)?, set(Outcome::Lose)?, set(Outcome::Draw)?]),
            _ => Statement::Grundy(relation(values.graph(budget)?)),
        })
    }
}

fn never(text: &'static str, conjuncts: impl IntoIterator<Item = Formula>) -> Obligation {
    Obligation { text, violation: Formula::all(conjuncts) }
}

/// The parts of `piece` have Grundy values that xor to the number on `value_track(0)`.
pub fn leaves_value(piece: &Piece, graph: &Relation) -> Formula {
    let value_of = |tracks: &[Track], value: Track| graph(&[tracks, &[value]].concat());
    let odd: Vec<_> = piece.parts.iter().filter(|part| part.odd).collect();
    let Some((last, others)) = odd.split_last() else {
        return Formula::equal(&Form::track(value_track(0)), &Form::default());
    };
    // Track 2i holds the xor of the parts from i on, and track 2i + 1 the value of part i.
    others.iter().enumerate().rev().fold(
        value_of(&last.tracks, value_track(2 * others.len())),
        |rest, (index, part)| {
            let [total, own, later] = [0, 1, 2].map(|offset| value_track(2 * index + offset));
            let xor = Formula::Bitwise([false, true, true, false], [own, later, total]);
            Formula::exists(&[own, later], Formula::all([value_of(&part.tracks, own), rest, xor]))
        },
    )
}

/// The statement follows the rules at every legal position. The cheap checks, which need no projection, come first.
pub fn recurrence(model: &Model, statement: &Statement) -> Vec<Obligation> {
    let here = tracks(model.instance.width());
    match statement {
        Statement::Outcomes(sets) => outcome_recurrence(model, &here, sets),
        Statement::Grundy(graph) => grundy_recurrence(model, &here, graph),
    }
}

fn outcome_recurrence(model: &Model, here: &[Track], sets: &[Relation; 3]) -> Vec<Obligation> {
    let [win, lose, draw] = sets;
    let mut all = Vec::new();
    for piece in &model.pieces {
        let moves = piece.relation.clone();
        let there = &piece.parts[0].tracks;
        all.push(never(
            "only a win has a move to a loss",
            [moves.clone(), lose(there), Formula::any([lose(here), draw(here)])],
        ));
        all.push(never("a loss has no move to a draw", [moves, draw(there), lose(here)]));
    }
    all.extend(model.over.iter().zip(sets).map(|(over, claimed)| {
        never("where play is over, the result is that of the rules", [over.clone(), !claimed(here)])
    }));
    for (text, from, to) in [("a win has a move to a loss", win, lose), ("a draw has a move to a draw", draw, draw)] {
        let missing = model.pieces.iter().map(|piece| !piece.some(to(&piece.parts[0].tracks)));
        all.push(never(text, [from(here), model.has_move.clone()].into_iter().chain(missing)));
    }
    all
}

/// Together these make every value that the graph gives the least one that no move leaves.
fn grundy_recurrence(model: &Model, here: &[Track], graph: &Relation) -> Vec<Obligation> {
    let value = value_track(0);
    let larger = value_track(1);
    let own = |value: Track| graph(&[here, &[value]].concat());
    let options: Vec<Formula> =
        model.pieces.iter().map(|piece| piece.some(leaves_value(piece, graph)).shared()).collect();
    let mut all =
        vec![never("every position has a value", [model.legal.clone(), !Formula::exists(&[value], own(value))])];
    all.extend(options.iter().map(|option| never("no move keeps the value", [option.clone(), own(value)])));
    let smaller = Formula::exists(
        &[larger],
        Formula::all([own(larger), Formula::less(&Form::track(value), &Form::track(larger))]),
    );
    all.push(never(
        "every smaller value is left by some move",
        [smaller, model.legal.clone()].into_iter().chain(options.into_iter().map(|option| !option)),
    ));
    all
}

/// Every part of every move is lower than the position.
pub fn termination(model: &Model, ranking: &Ranking, budget: &Budget) -> Result<Vec<Obligation>> {
    let here = tracks(model.instance.width());
    let parts = model.pieces.iter().flat_map(|piece| piece.parts.iter().map(move |part| (piece, part)));
    parts
        .map(|(piece, part)| {
            Ok(never(
                "every move lowers the ranking",
                [piece.relation.clone(), !ranking.lowered(&here, &part.tracks, true, budget)?],
            ))
        })
        .collect()
}

/// For games with loops: while the winner picks suitable moves, each pair of moves lowers the ranking, so the claimed
/// wins and losses are real. The side that is `idle` need only not raise it. The claimed draws are then real too,
/// since whatever is won or lost in finitely many moves is so in every solution of the recurrence.
pub fn progress(
    model: &Model,
    statement: &Statement,
    ranking: &Ranking,
    idle: Side,
    budget: &Budget,
) -> Result<Vec<Obligation>> {
    let Statement::Outcomes([win, lose, _]) = statement else { return termination(model, ranking, budget) };
    let here = tracks(model.instance.width());
    let mut all = Vec::new();
    let mut missing = Vec::new();
    for piece in &model.pieces {
        let there = &piece.parts[0].tracks;
        let lowered = |side| ranking.lowered(&here, there, side != idle, budget);
        all.push(never(
            "the loser cannot escape the ranking",
            [piece.relation.clone(), lose(&here), !lowered(Side::Loser)?],
        ));
        missing.push(!piece.some(Formula::all([lose(there), lowered(Side::Winner)?])));
    }
    all.push(never(
        "the winner can win within the ranking",
        [win(&here), model.has_move.clone()].into_iter().chain(missing),
    ));
    Ok(all)
}
