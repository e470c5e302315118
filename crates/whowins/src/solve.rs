//! Who wins one position or sum, and how.

use whowins_rules::{self as rules, Datum, Position, Sum};

use whowins_engine::{self as engine, Basis, Entry, Session};

use crate::{Budget, Error, Game, Integer, Outcome, Value, call};

/// What an answer rests on. It is a guess only after [`Game::allowing_conjecture`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// The positions that matter were all computed.
    Table,
    /// A statement about all positions was proved.
    Theorem,
    /// A rule fits all that was tried, but is not proved. The answer may be wrong.
    Conjecture,
}

/// A position that stands in a sum.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// One number for each name of [`Game::state`]; none where the state is not just numbers.
    pub position: Vec<Integer>,
    /// One value for each name of [`Game::state`], in any game.
    pub values: Vec<Value>,
    /// How many times it stands there; at least 1.
    pub copies: Integer,
}

/// A move that keeps a win, a draw or the score.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// The index in [`Solution::start`] of the part in which it is made.
    pub component: usize,
    /// What replaces one copy of that part.
    pub to: Vec<Part>,
    /// In a scoring game, what the mover scores by it.
    pub gain: Option<Integer>,
    /// Whether the same player moves again.
    pub again: bool,
}

/// Who wins and how. What is undefined or was not computed is `None`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The sum that the inputs mean.
    pub start: Vec<Part>,
    /// The name of the player who starts.
    pub starter: String,
    /// The result for the player who starts.
    pub outcome: Outcome,
    /// The winner's name.
    pub winner: Option<String>,
    /// The Grundy value.
    pub grundy: Option<Integer>,
    /// Both players' moves to the end, when the winner hurries and the loser delays.
    pub plies: Option<Integer>,
    /// In a scoring game, the final lead of the player who starts.
    pub score: Option<Integer>,
    /// What the outcome rests on.
    pub method: Method,
    /// Up to 20 moves that keep a win, a draw or the score: by plies where known, then by component, then by target.
    pub best_moves: Vec<Move>,
    /// Whether there are, or may be, further such moves.
    pub more_moves: bool,
    /// Up to 1,000 moves of both players under best play, each made in the position that the one before it leaves. There
    /// may be fewer, or none, where they would cost far more than the answer did.
    pub line: Vec<Move>,
    /// Whether play is over after those.
    pub is_line_complete: bool,
}

impl Method {
    pub(crate) fn of(basis: Basis) -> Method {
        match basis {
            Basis::Table => Method::Table,
            Basis::Theorem => Method::Theorem,
            Basis::Conjecture => Method::Conjecture,
        }
    }

    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Method::Table => "table",
            Method::Theorem => "theorem",
            Method::Conjecture => "conjecture",
        }
    }
}

impl Part {
    /// The parts of `sum`, without `turn`.
    fn list(game: &rules::Game, sum: &Sum) -> Vec<Part> {
        let part = |(position, copies): (Position<'_>, &rules::Int)| {
            let values = game.values(position);
            Part { position: Value::numbers(&values), values: Value::wrap(&values), copies: Integer(copies.clone()) }
        };
        sum.parts().map(part).collect()
    }
}

impl Game {
    /// Says who wins from `inputs`, one number for each name of [`Game::inputs`].
    pub fn solve(&self, inputs: &[Integer], budget: &Budget) -> Result<Solution, Error> {
        self.solve_sum(&[inputs], budget)
    }

    /// Says who wins several games played side by side, each given by its inputs.
    pub fn solve_sum(&self, terms: &[impl AsRef<[Integer]>], budget: &Budget) -> Result<Solution, Error> {
        call(|| self.solve_terms(&Integer::peel_terms(terms), budget))
    }

    /// Like [`Game::solve_sum`], for inputs of any type. A game without inputs has one term, which is empty.
    ///
    /// ```
    /// use whowins::{Budget, Game, Value};
    ///
    /// let game = Game::parse("state a: list; move a[1:] gains a[0] if a != []; move a[:-1] gains a[-1] if a != []")?;
    /// let solution = game.solve_values(&[[Value::list([4, 5, 1, 3])]], &Budget::default())?;
    /// assert_eq!(solution.score, Some(3.into()));
    /// assert_eq!(solution.line[0].to[0].values[0].to_string(), "[4, 5, 1]");
    /// # Ok::<(), whowins::Error>(())
    /// ```
    pub fn solve_values(&self, terms: &[impl AsRef<[Value]>], budget: &Budget) -> Result<Solution, Error> {
        call(|| self.solve_terms(&Value::peel_terms(terms)?, budget))
    }

    fn solve_terms<T: Clone + Into<Datum>>(
        &self,
        terms: &[Vec<T>],
        budget: &Budget,
    ) -> Result<Solution, engine::Error> {
        let entry = Entry {
            instance: self.setup.instance(&budget.0)?,
            overrides: self.setup.overrides.clone(),
            param_sets: 1,
            cases: 1,
            has_sums: terms.len() > 1,
            asks_grundy: false,
            asks_moves: true,
            allows_conjecture: self.allows_conjecture,
        };
        let (starter, found) = entry.run(&budget.0, |pass, budget| {
            let mut session = Session::new(&entry.instance, budget).joining(pass);
            let mut solve = || {
                let start = session.start(terms)?;
                Ok((session.starter(terms)?, session.solve_with_line(&start, engine::Solution::LISTED_MOVES)?))
            };
            solve().map_err(|cause| session.failure(cause))
        })?;
        Ok(Solution::of(&self.setup.game, starter, found))
    }
}

impl Solution {
    pub(crate) fn of(game: &rules::Game, starter: usize, found: engine::Solution) -> Solution {
        let listed = |engine::Move { part, left, bonus }: &engine::Move| Move {
            component: *part,
            to: Part::list(game, left),
            gain: found.score.map(|_| Integer(bonus.gain.clone())),
            again: bonus.again,
        };
        Solution {
            start: Part::list(game, &found.start),
            outcome: Outcome::of(found.outcome),
            starter: game.players[starter].clone(),
            score: found.score.map(Integer::from),
            winner: game.winner_after(starter, found.outcome).map(str::to_owned),
            grundy: found.grundy.map(Integer),
            plies: found.plies.map(Integer::from),
            method: Method::of(found.basis),
            best_moves: found.moves.iter().map(listed).collect(),
            more_moves: found.more_moves,
            line: found.line.iter().map(listed).collect(),
            is_line_complete: found.is_line_complete,
        }
    }
}
