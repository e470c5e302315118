//! Small statements about positions and their moves, decided like the theorem itself: the steps of a written proof.
//!
//! Each gives `true` only where the statement was shown. `false` may also mean that it was too hard.

use whowins_budget::Budget;
use whowins_logic::Formula;
use whowins_rules::{Cond, Node};

use super::bounded;
use crate::failure::{Attempt, Failure};
use crate::logic::{Model, Scope, Translator, tracks};
use crate::verify::Theorem;

/// What one statement may spend.
const STEPS: u64 = 5_000_000;

/// Where `cond` holds and is no error.
fn holds(translator: &mut Translator, cond: &Cond, scope: &Scope) -> Attempt<Formula> {
    Ok(Formula::all([translator.cond(cond, scope)?, !translator.fault(Node::Cond(cond), scope)?]))
}

/// The positions with a move for which `then` has that truth.
fn moving(model: &Model, translator: &mut Translator, then: &Cond, truth: bool) -> Attempt<Formula> {
    if model.instance.rules().has_splits() {
        return Err(Failure::outside("a move that leaves several positions"));
    }
    let here = tracks(model.instance.width());
    let mut ways = Vec::new();
    for piece in &model.pieces {
        let test = holds(translator, then, &Scope::of(&[&here[..], &piece.parts[0].tracks].concat()))?;
        ways.push(piece.some(if truth { test } else { !test }));
    }
    Ok(Formula::any(ways))
}

impl Theorem {
    /// Whether no legal position with `when` is one of the `bad`.
    fn nowhere(
        &self,
        when: &Cond,
        budget: &Budget,
        bad: impl FnOnce(&Model, &mut Translator) -> Attempt<Formula>,
    ) -> bool {
        let decide = |budget: &Budget, chart: &super::Chart, model: &Model| {
            let mut translator = Translator::new(budget);
            let scope = Scope::of(chart.tracks());
            let counter = [model.legal.clone(), translator.cond(when, &scope)?, bad(model, &mut translator)?];
            Ok(Some(chart.compile(&Formula::all(counter), budget)?.is_empty()))
        };
        let (Ok(chart), Ok(model)) = (self.positions(budget), self.model(budget)) else { return false };
        matches!(bounded(STEPS, budget, |budget| decide(budget, chart, model)), Ok(Some(true)))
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

#[cfg(test)]
mod tests {
    use whowins_rules::{BinOp, CmpOp, Instance, Num};

    use crate::{Goal, find_theorem};

    #[test]
    fn true_statements_are_shown_and_false_ones_are_not() {
        let instance = Instance::parse("state n; move n - k for k in 1..3", &whowins_testkit::budget()).unwrap();
        let budget = whowins_testkit::budget();
        let theorem = find_theorem(&instance, Goal::Outcome, &budget).unwrap();
        let class = |variable, residue| Num::Var(variable).op(BinOp::Mod, 4).compare(CmpOp::Eq, residue);
        assert!(theorem.every_move(&class(0, 0), &class(1, 0).negated(), &budget));
        assert!(!theorem.every_move(&class(0, 1), &class(1, 0).negated(), &budget));
        assert!(theorem.some_move(&class(0, 3), &class(1, 0), &budget));
        // The heap 1 is too small for that move, and the heap 0 has none at all.
        assert!(!theorem.some_move(&class(0, 1), &class(1, 3), &budget));
        assert!(theorem.in_play(&class(0, 1), &budget) && !theorem.in_play(&class(0, 0), &budget));
        assert!(theorem.implies(&class(0, 2), &Num::Var(0).compare(CmpOp::Ge, 2), &budget));
        assert!(!theorem.implies(&class(0, 2), &Num::Var(0).compare(CmpOp::Ge, 3), &budget));
    }
}
