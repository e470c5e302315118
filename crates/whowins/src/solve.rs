//! Who wins one position or sum, and how.

use whowins_rules::{self as rules, Position, Sum};

use whowins_engine::{self as engine, Basis, Session};

use crate::{Budget, Error, Game, Integer, Outcome, call};

/// What an answer rests on. It is never a guess.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// The positions that matter were all computed.
    Table,
    /// A statement about all positions was proved.
    Theorem,
}

/// A position that stands in a sum.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// One number for each name of [`Game::state`].
    pub position: Vec<Integer>,
    /// How many times it stands there; at least 1.
    pub copies: Integer,
}

/// A move that keeps a win or a draw.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// The index in [`Solution::start`] of the part in which it is made.
    pub component: usize,
    /// What replaces one copy of that part.
    pub to: Vec<Part>,
}

/// Who wins and how. What is undefined or was not computed is `None`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The sum that the inputs mean.
    pub start: Vec<Part>,
    /// The result for the player who starts.
    pub outcome: Outcome,
    /// The winner's name.
    pub winner: Option<String>,
    /// The Grundy value.
    pub grundy: Option<Integer>,
    /// Both players' moves to the end, when the winner hurries and the loser delays.
    pub plies: Option<Integer>,
    /// What the outcome rests on.
    pub method: Method,
    /// Up to 20 moves that keep a win or a draw: by plies where known, then by component, then by target.
    pub best_moves: Vec<Move>,
    /// Whether there are, or may be, further such moves.
    pub more_moves: bool,
}

impl Method {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Method::Table => "table",
            Method::Theorem => "theorem",
        }
    }
}

impl Part {
    /// The parts of `sum`, without `turn`.
    fn list(game: &rules::Game, sum: &Sum) -> Vec<Part> {
        let part = |(position, copies): (Position<'_>, &rules::Int)| Part {
            position: Integer::wrap(&position.numbers()[..game.state.len()]),
            copies: Integer(copies.clone()),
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
        call(|| {
            let mut session = Session::new(&self.setup.instance(&budget.0)?, &budget.0);
            let start = session.start(Integer::peel_terms(terms)).map_err(|cause| session.failure(cause))?;
            let found =
                session.solve(&start, engine::Solution::LISTED_MOVES).map_err(|cause| session.failure(cause))?;
            Ok(Solution::of(&self.setup.game, found))
        })
    }
}

impl Solution {
    pub(crate) fn of(game: &rules::Game, found: engine::Solution) -> Solution {
        let listed = |(component, to): &(usize, Sum)| Move { component: *component, to: Part::list(game, to) };
        Solution {
            start: Part::list(game, &found.start),
            outcome: Outcome::of(found.outcome),
            winner: game.winner(found.outcome).map(str::to_owned),
            grundy: found.grundy.map(Integer),
            plies: found.plies.map(Integer::from),
            method: match found.basis {
                Basis::Table => Method::Table,
                Basis::Theorem => Method::Theorem,
            },
            best_moves: found.moves.iter().map(listed).collect(),
            more_moves: found.more_moves,
        }
    }
}
