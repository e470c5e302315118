//! A game in progress.

use std::fmt;

use whowins_present::play;

use crate::{Budget, Error, Game, Integer, Locale, Outcome, Value, call};

/// A game in progress. Moves are text, `FROM -> TO`: `7 -> 4`, `(3, 5) -> (1, 2)`, `9 -> 3 + 4`. Where they gain
/// something or keep the turn, they say so: `[2, 5] -> [5], gains 2, again`.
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

    /// Like [`Game::play`], for inputs of any type. A game without inputs has one term, which is empty.
    ///
    /// ```
    /// use whowins::{Budget, Game};
    ///
    /// let budget = Budget::default();
    /// let mut play = Game::builtin("ends")?.play_values(&[[]], &budget)?;
    /// assert_eq!(play.make_move("(1, 4)", &budget)?, "(0, 4) -> (1, 4), gains 4");
    /// assert_eq!((play.mover(), play.points()), (1, Some([4.into(), 0.into()])));
    /// assert_eq!(play.score(&budget)?, Some((-1).into()));
    /// # Ok::<(), whowins::Error>(())
    /// ```
    pub fn play_values(&self, terms: &[impl AsRef<[Value]>], budget: &Budget) -> Result<Play, Error> {
        call(|| play::Play::new(&self.setup.instance(&budget.0)?, &Value::peel_terms(terms)?, &budget.0)).map(Play)
    }
}

impl Play {
    /// The position as text: `7`, `(3, 5)` or `3 + 4 + 5`.
    pub fn position(&self) -> String {
        self.0.position()
    }

    /// The position as lines for a font of fixed width, where it has a [grid](Value::grid).
    pub fn grid(&self) -> Option<Vec<String>> {
        self.0.grid()
    }

    /// How many moves have been made. Without extra turns or a `first` line with a condition, the first of
    /// [`Game::players`] is to move when it is even.
    pub fn plies(&self) -> usize {
        self.0.plies()
    }

    /// The index in [`Game::players`] of the player to move.
    pub fn mover(&self) -> usize {
        self.0.mover() ^ self.0.game().first
    }

    /// In a scoring game, what each of [`Game::players`] has gained by moves so far.
    pub fn points(&self) -> Option<[Integer; 2]> {
        let points = self.0.points()?;
        Some([0, 1].map(|player| Integer(points[player ^ self.0.game().first].clone())))
    }

    /// Once a scoring game is over, what its ending adds to the lead of the player to move.
    pub fn payoff(&mut self, budget: &Budget) -> Result<Option<Integer>, Error> {
        Ok(call(|| self.0.payoff(&budget.0))?.map(Integer))
    }

    /// In a scoring game, the final lead of the player to move if both play perfectly from here. The points so far count
    /// in it, as they do in [`Play::result`] and [`Play::outcome`].
    pub fn score(&mut self, budget: &Budget) -> Result<Option<Integer>, Error> {
        Ok(call(|| self.0.score(&budget.0))?.map(Integer))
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

    /// A perfect move: one that keeps a win, a draw or the score, or else a defence. `None` once the game is over.
    pub fn best_move(&mut self, budget: &Budget) -> Result<Option<String>, Error> {
        call(|| self.0.best_move(&budget.0))
    }

    /// Makes a move, and gives it back in full. `FROM ->` may be left out where it is clear; so the text may also be
    /// the whole new sum, or `take 3` in a game of one number. `#2` is the second of [`Play::moves`]. An illegal move
    /// is an error that says why.
    pub fn make_move(&mut self, text: &str, budget: &Budget) -> Result<String, Error> {
        call(|| self.0.make_move(text, &budget.0))
    }

    /// A legal move as people would name it, without making it. Where the position has a grid, that is by the values of
    /// its `for` variables, as in `r=1 c=2`, and elsewhere in full. [`Play::make_move`] takes either.
    pub fn short_form(&mut self, text: &str, budget: &Budget) -> Result<String, Error> {
        call(|| self.0.short_form(text, &budget.0))
    }

    /// The position as boards to click on. It is for the page, and is not promised.
    #[doc(hidden)]
    pub fn boards(&mut self, locale: Locale, budget: &Budget) -> Result<play::board::Boards, Error> {
        call(|| self.0.boards(locale, &budget.0))
    }

    /// Takes the last move back, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        self.0.undo()
    }
}
