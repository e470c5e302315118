//! Tameness at every position, decided by automata from a theorem about the Grundy values under normal play.

use std::sync::OnceLock;

use whowins_budget::Budget;
use whowins_logic::{Compiler, Dfa, Form, Formula};
use whowins_rules::{self as rules, Family, Sum};

use super::{Genus, GenusFormulas, MisereLaw, Reach, is_one_misere_game};
use crate::error::Result;
use crate::obligations::{Obligation, Relation, leaves_value, relation};
use crate::translation::{Model, Piece, naturals, tracks, value_track};
use crate::{Expression, Goal, Separated, Theorem};

/// A tame game's genera, as automata.
#[derive(Debug)]
pub struct Automatic {
    /// The Grundy values under normal play.
    pub normal: Theorem,
    /// The fickle positions.
    pub fickle: Dfa,
    /// The same in the rule language.
    pub formulas: Option<GenusFormulas>,
    /// For firm sums and then for fickle ones, the moves of each piece that leave one, with its Grundy value.
    pub(super) moves: [OnceLock<Vec<Dfa>>; 2],
}

/// The parts of `piece` make a sum of that kind, whose Grundy value is on `value_track(0)`.
pub(super) fn leaves_genus(piece: &Piece, graph: &Relation, fickle: &Relation, is_fickle: bool) -> Formula {
    let all_fickle = Formula::all(piece.parts.iter().map(|part| fickle(&part.tracks)));
    Formula::all([if is_fickle { all_fickle } else { !all_fickle }, leaves_value(piece, graph)])
}

/// The four conditions of a tame game, for the Grundy values in `graph` and these `fickle` positions.
pub fn tameness(model: &Model, graph: &Relation, fickle: &Relation) -> Vec<Obligation> {
    let here = tracks(model.instance.width());
    let value = value_track(0);
    let with_value = |nimber: u8, formula| {
        Formula::exists(&[value], Formula::all([Formula::equal(&Form::track(value), &Form::of(nimber)), formula]))
    };
    let [zero, one] = [0, 1].map(|nimber| with_value(nimber, graph(&[&here[..], &[value]].concat())).shared());
    let larger = Formula::all([!zero.clone(), !one.clone()]);
    let (is_fickle, is_firm) = (fickle(&here), !fickle(&here));
    let [[to_firm_zero, to_firm_one], [to_fickle_zero, to_fickle_one]] = [false, true].map(|kind| {
        [0, 1].map(|nimber| {
            let offered = |piece: &Piece| piece.some(with_value(nimber, leaves_genus(piece, graph, fickle, kind)));
            Formula::any(model.pieces.iter().map(offered)).shared()
        })
    });
    let never = |text, conjuncts: &[&Formula]| {
        let violation = Formula::all([&model.legal].iter().chain(conjuncts).map(|&conjunct| conjunct.clone()));
        Obligation { text, violation }
    };
    let keeps_kind = "a move between the values 0 and 1 keeps the kind";
    vec![
        never("a position without a move is fickle", &[&!model.has_move.clone(), &is_firm]),
        never("a fickle position has the value 0 or 1", &[&is_fickle, &larger]),
        never(keeps_kind, &[&is_fickle, &zero, &to_firm_one]),
        never(keeps_kind, &[&is_fickle, &one, &to_firm_zero]),
        never(keeps_kind, &[&is_firm, &zero, &to_fickle_one]),
        never(keeps_kind, &[&is_firm, &one, &to_fickle_zero]),
        never(
            "a fickle 0 that has a move has one to a 1",
            &[&is_fickle, &zero, &model.has_move, &!to_fickle_one.clone()],
        ),
        never(
            "a larger value has moves to a 0 and a 1 of the same kind",
            &[&larger, &!Formula::all([to_fickle_zero, to_fickle_one]), &!Formula::all([to_firm_zero, to_firm_one])],
        ),
    ]
}

impl MisereLaw {
    /// The law of misère Nim for all sums, where `normal` has the Grundy values of the same moves and the game is tame
    /// with these `fickle` positions; else `None`.
    pub fn tame(family: &Family, normal: &Theorem, fickle: &Dfa, budget: &Budget) -> Result<Option<MisereLaw>> {
        let (own, other) = (family.first(), normal.instance());
        let has_same_moves = own.rules().moves == other.rules().moves && own.bounds() == other.bounds();
        let reads_positions = fickle.tracks() == tracks(own.width());
        if !is_one_misere_game(family) || normal.knows() != Goal::Grundy || !has_same_moves || !reads_positions {
            return Ok(None);
        }
        let normal = normal.asking(Goal::Grundy);
        let graph = normal.positions(budget)?.values.graph(budget)?;
        let mut compiler = Compiler::new(graph.numeration());
        for obligation in tameness(normal.model(budget)?, &relation(graph), &relation(fickle.clone())) {
            if !compiler.compile(&obligation.violation, budget)?.is_empty() {
                return Ok(None);
            }
        }
        let automatic = Automatic { normal, fickle: fickle.clone(), formulas: None, moves: Default::default() };
        Ok(Some(MisereLaw::new(family, Reach::Automatic(automatic))))
    }

    /// The same law, answering by `formulas`; `None` unless they say what its automata do.
    pub fn with_formulas(&self, formulas: GenusFormulas, budget: &Budget) -> Result<Option<MisereLaw>> {
        let Reach::Automatic(automatic) = self.reach() else { return Ok(None) };
        let wrong_nimbers =
            automatic.normal.positions(budget)?.wrong(&Expression::Num(formulas.nimber.clone()), budget)?;
        let wrong_kinds = automatic.kinds(budget)?.wrong(&Expression::Cond(formulas.fickle.clone()), budget)?;
        let are_right =
            wrong_nimbers.zip(wrong_kinds).is_some_and(|(nimbers, kinds)| nimbers.is_empty() && kinds.is_empty());
        let (normal, fickle) = (automatic.normal.clone(), automatic.fickle.clone());
        let automatic = Automatic { normal, fickle, formulas: Some(formulas), moves: Default::default() };
        Ok(are_right.then(|| MisereLaw::new(self.family(), Reach::Automatic(automatic))))
    }
}

impl Automatic {
    /// The legal positions that are fickle, and those that are firm.
    pub fn kinds(&self, budget: &Budget) -> Result<Separated> {
        let legal = &self.normal.positions(budget)?.legal;
        Ok(Separated { yes: self.fickle.and(legal, budget)?, no: self.fickle.complement(budget)?.and(legal, budget)? })
    }

    /// The genus of a sum of legal positions, by the automata.
    pub(super) fn genus(&self, sum: &Sum, budget: &Budget) -> Result<Option<Genus>, rules::Error> {
        let mut is_fickle = true;
        for (position, _) in sum.parts() {
            is_fickle = is_fickle && self.fickle.output(&naturals(position.numbers()), budget)? != 0;
        }
        Ok(self.normal.grundy(sum, budget)?.map(|nimber| Genus { nimber, is_fickle }))
    }
}
