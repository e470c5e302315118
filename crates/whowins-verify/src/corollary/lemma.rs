//! Small statements about positions and their moves, decided like the theorem itself: the steps of a written proof.
//!
//! Each gives `true` only where the statement was shown. `false` may also mean that it was too hard.

use whowins_budget::Budget;
use whowins_logic::{Dfa, Form, Formula};
use whowins_rules::{Cond, Node, Num, Outcome};

use crate::Theorem;
use crate::error::{Error, Result};
use crate::obligations::relation;
use crate::translation::{Model, Scope, Translator, tracks};

/// What one statement may spend.
const STEPS: u64 = 5_000_000;

/// Where `cond` holds and is no error.
fn holds(translator: &mut Translator, cond: &Cond, scope: &Scope) -> Result<Formula> {
    Ok(Formula::all([translator.cond(cond, scope)?, !translator.fault(Node::Cond(cond), scope)?]))
}

/// The positions with a move for which `then` is as `wanted`.
fn moving(model: &Model, translator: &mut Translator, then: &Cond, wanted: bool) -> Result<Formula> {
    if model.instance.rules().has_splits() {
        return Err(Error::outside("a move that leaves several positions"));
    }
    let here = tracks(model.instance.width());
    let mut moves = Vec::new();
    for piece in &model.pieces {
        let test = holds(translator, then, &Scope::of(&[&here[..], &piece.parts[0].tracks].concat()))?;
        moves.push(piece.some(if wanted { test } else { !test }));
    }
    Ok(Formula::any(moves))
}

impl Theorem {
    /// Whether no legal position with `when` is one of the `bad`.
    fn nowhere(
        &self,
        when: &Cond,
        budget: &Budget,
        bad: impl FnOnce(&Model, &mut Translator) -> Result<Formula>,
    ) -> bool {
        let (Ok(known), Ok(model)) = (self.positions(budget), self.model(budget)) else { return false };
        let decide = |budget: &Budget| -> Result<bool> {
            let mut translator = Translator::new(budget);
            let applies = translator.cond(when, &Scope::of(known.tracks()))?;
            let counterexample = Formula::all([model.legal.clone(), applies, bad(model, &mut translator)?]);
            Ok(known.compile(&counterexample, budget)?.is_empty())
        };
        decide(&budget.with_steps(STEPS)) == Ok(true)
    }

    /// The positions from which `target` is a legal move to a loss, in a game without splits.
    pub fn wins_by(&self, target: &[Num], budget: &Budget) -> Result<Dfa> {
        let known = self.positions(budget)?;
        let scope = Scope::of(known.tracks());
        let mut translator = Translator::new(budget);
        let loses = relation(known.set(Outcome::Lose, budget)?);
        let mut moves = Vec::new();
        for piece in &self.model(budget)?.pieces {
            let there = &piece.parts[0].tracks;
            let mut tests = vec![loses(there)];
            for (coordinate, &track) in target.iter().zip(there) {
                tests.push(translator.equals(coordinate, &Form::track(track), &scope)?);
            }
            moves.push(piece.some(Formula::all(tests)));
        }
        let faults = target.iter().map(|num| translator.fault(Node::Num(num), &scope)).collect::<Result<Vec<_>>>()?;
        known.compile(&Formula::all([Formula::any(moves), !Formula::any(faults)]), budget)
    }

    /// Whether every legal position with `when` has `then` too.
    pub fn implies(&self, when: &Cond, then: &Cond, budget: &Budget) -> bool {
        let scope = Scope::of(&tracks(self.instance().width()));
        self.nowhere(when, budget, |_, translator| Ok(!holds(translator, then, &scope)?))
    }

    /// Whether every move from a position with `when` has `then`, which is over the position and then the target.
    pub fn every_move(&self, when: &Cond, then: &Cond, budget: &Budget) -> bool {
        self.nowhere(when, budget, |model, translator| moving(model, translator, then, false))
    }

    /// Whether every legal position with `when` has a move.
    pub fn in_play(&self, when: &Cond, budget: &Budget) -> bool {
        self.nowhere(when, budget, |model, _| Ok(!model.has_move.clone()))
    }

    /// Whether every position in play with `when` has a move with `then`, which is as for [`Theorem::every_move`].
    pub fn some_move(&self, when: &Cond, then: &Cond, budget: &Budget) -> bool {
        self.nowhere(when, budget, |model, translator| {
            Ok(Formula::all([model.has_move.clone(), !moving(model, translator, then, true)?]))
        })
    }
}
