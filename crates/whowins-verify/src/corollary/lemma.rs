//! Small statements about positions and their moves, decided like the theorem itself: the steps of a written proof.
//!
//! Each gives `true` only where the statement was shown. `false` may also mean that it was too hard.

use whowins_budget::Budget;
use whowins_logic::{Compiler, Dfa, Form, Formula, Track};
use whowins_rules::{Cond, Node, Num, Outcome};
use whowins_words::words;

use crate::Theorem;
use crate::error::{Error, Result};
use crate::obligations::relation;
use crate::translation::{Model, Piece, Scope, Translator, track, tracks};

/// What one statement may spend.
const STEPS: u64 = 5_000_000;
/// How many positions a [`Lemma`] may speak of.
const POSITIONS: usize = 3;

/// A statement about the positions 0, 1 and 2 of a game without splits. They range over all tuples of natural numbers.
#[derive(Clone, Debug)]
pub enum Lemma {
    /// A condition that is never an error. Its variables are the coordinates of those positions, in turn.
    Holds(Cond),
    /// That position is legal, and has this outcome.
    Is(usize, Outcome),
    /// It is false.
    Not(Box<Lemma>),
    /// All are true.
    All(Vec<Lemma>),
    /// It is true for some choice of that position.
    Exists(usize, Box<Lemma>),
    /// It is true for some position 1 to which position 0 has a move.
    Move(Box<Lemma>),
}

/// Where `cond` holds and is no error.
fn holds(translator: &mut Translator, cond: &Cond, scope: &Scope) -> Result<Formula> {
    Ok(Formula::all([translator.cond(cond, scope)?, !translator.fault(Node::Cond(cond), scope)?]))
}

/// The positions with a move for which `then` is as `wanted`.
fn moving(model: &Model, translator: &mut Translator, then: &Cond, wanted: bool) -> Result<Formula> {
    if model.instance.rules().has_splits() {
        return Err(Error::Outside(words!("a move that leaves several positions", "分成几个局面的走法")));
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
    /// The tracks of a lemma's position. Those of position 1 are the ones that a move leads to.
    fn tracks_of(&self, position: usize) -> Vec<Track> {
        assert!(position < POSITIONS, "a lemma has no such position");
        (0..self.instance().width()).map(|coordinate| track(coordinate, position)).collect()
    }

    fn formula(&self, lemma: &Lemma, translator: &mut Translator, budget: &Budget) -> Result<Formula> {
        let mut inner = |lemma| self.formula(lemma, translator, budget);
        Ok(match lemma {
            Lemma::Holds(cond) if Node::Cond(cond).can_fail() => {
                return Err(Error::Outside(words!("a test that can fail", "可能出错的判断")));
            }
            Lemma::Holds(cond) => {
                let all = Vec::from_iter((0..POSITIONS).flat_map(|position| self.tracks_of(position)));
                translator.cond(cond, &Scope::of(&all))?
            }
            Lemma::Is(position, outcome) => {
                relation(self.positions(budget)?.set(*outcome, budget)?)(&self.tracks_of(*position))
            }
            Lemma::Not(lemma) => !inner(lemma)?,
            Lemma::All(lemmas) => Formula::all(lemmas.iter().map(inner).collect::<Result<Vec<_>>>()?),
            Lemma::Exists(position, lemma) => Formula::exists(&self.tracks_of(*position), inner(lemma)?),
            Lemma::Move(lemma) => {
                let (there, test) = (self.tracks_of(1), inner(lemma)?.shared());
                let by = |piece: &Piece| {
                    // A coordinate that the move leaves alone is still on the track of position 0.
                    let same = |(&own, &new)| Formula::equal(&Form::track(own), &Form::track(new));
                    let copied = piece.parts[0].tracks.iter().zip(&there).map(same);
                    Formula::exists(&there, Formula::all(copied.chain([piece.relation.clone(), test.clone()])))
                };
                Formula::any(self.model(budget)?.pieces.iter().map(by))
            }
        })
    }

    /// Whether `then` is true for all positions for which `given` is.
    pub fn shows(&self, given: Lemma, then: Lemma, budget: &Budget) -> bool {
        let counterexample = Lemma::All(vec![given, Lemma::Not(Box::new(then))]);
        let decide = |budget: &Budget| -> Result<bool> {
            let formula = self.formula(&counterexample, &mut Translator::new(budget), budget)?;
            Ok(Compiler::new(self.positions(budget)?.legal.numeration()).compile(&formula, budget)?.is_empty())
        };
        !self.instance().rules().has_splits() && decide(&budget.with_steps(4 * STEPS)) == Ok(true)
    }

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
