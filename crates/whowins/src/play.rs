//! A game in progress.

use std::fmt;

use whowins_present::play;

use crate::{Budget, Error, Game, Integer, Outcome, call};

/// A game in progress. Moves are text, `FROM -> TO`: `7 -> 4`, `(3, 5) -> (1, 2)`, `9 -> 3 + 4`.
///
/// Each call spends its own budget, and an error leaves the game as it was.
pub struct Play(play::Play);

impl fmt::Debug for Play {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Play({})", self.position())
    }
}

impl Game {
    /// Starts to play a sum of games, each given by its inputs.
    pub fn play(&self, terms: &[impl AsRef<[Integer]>], budget: &Budget) -> Result<Play, Error> {
        call(|| play::Play::new(&self.setup.instance(&budget.0)?, &Integer::peel_terms(terms), &budget.0)).map(Play)
    }
}

impl Play {
    /// The position as text: `7`, `(3, 5)` or `3 + 4 + 5`.
    pub fn position(&self) -> String {
        self.0.position()
    }

    /// How many moves have been made. When it is even, the first of [`Game::players`] is to move.
    pub fn plies(&self) -> usize {
        self.0.plies()
    }

    /// The result for the player to move, once the game is over.
    pub fn result(&mut self, budget: &Budget) -> Result<Option<Outcome>, Error> {
        Ok(call(|| self.0.result(&budget.0))?.map(Outcome::of))
    }

    /// The result for the player to move, if both play perfectly from here.
    pub fn outcome(&mut self, budget: &Budget) -> Result<Outcome, Error> {
        call(|| self.0.outcome(&budget.0)).map(Outcome::of)
    }

    /// The first `limit` legal moves.
    pub fn moves(&mut self, limit: usize, budget: &Budget) -> Result<Vec<String>, Error> {
        call(|| self.0.moves(limit, &budget.0))
    }

    /// A perfect move: one that keeps a win or a draw, or else a defence. `None` once the game is over.
    pub fn best_move(&mut self, budget: &Budget) -> Result<Option<String>, Error> {
        call(|| self.0.best_move(&budget.0))
    }

    /// Makes a move, and gives it back in full. `FROM ->` may be left out where it is clear; so the text may also be
    /// the whole new sum, or `take 3` in a game of one number. An illegal move is an error that says why.
    pub fn make_move(&mut self, text: &str, budget: &Budget) -> Result<String, Error> {
        call(|| self.0.make_move(text, &budget.0))
    }

    /// Takes the last move back, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        self.0.undo()
    }
}
