//! Who wins one position or sum, and how.

use whowins_rules::{self as rules, Sum};

use crate::error::Inner;
use crate::oracle::Oracle;
use crate::{Budget, Error, Game, Integer, Outcome};

/// How many moves a [`Solution`] lists.
const LISTED_MOVES: usize = 20;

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
    pub(crate) fn list(game: &rules::Game, sum: &Sum) -> Vec<Part> {
        let part = |(position, copies): (&[rules::Int], &rules::Int)| Part {
            position: Integer::wrap(&position[..game.state.len()]),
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
        let mut oracle = Oracle::new(&self.instance(budget)?, &budget.0);
        let terms: Vec<_> = terms.iter().map(|inputs| Integer::peel(inputs.as_ref())).collect();
        Solution::find(self, &mut oracle, &terms).map_err(|cause| oracle.failure(cause))
    }
}

impl Solution {
    pub(crate) fn find(game: &Game, oracle: &mut Oracle, terms: &[Vec<rules::Int>]) -> Inner<Solution> {
        let start = oracle.start(terms)?;
        let analysis = oracle.analyse(&start, LISTED_MOVES)?;
        let listed = |(component, to): &(usize, Sum)| Move { component: *component, to: Part::list(&game.rules, to) };
        Ok(Solution {
            start: Part::list(&game.rules, &start),
            outcome: Outcome::of(analysis.outcome),
            winner: game.rules.winner(analysis.outcome).map(str::to_owned),
            grundy: analysis.grundy.map(Integer),
            plies: analysis.plies.map(Integer::from),
            method: analysis.method,
            best_moves: analysis.moves.iter().map(listed).collect(),
            more_moves: analysis.more_moves,
        })
    }
}
