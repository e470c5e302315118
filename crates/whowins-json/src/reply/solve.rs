//! Who wins, and how.

use serde::Serialize;
use whowins::{Move, Part, Solution};

use crate::{Decimal, Typed};

/// Past this many copies of one position, a move counts them in place of writing them out.
const WRITTEN_COPIES: u64 = 1000;

#[derive(Serialize)]
pub struct Solve<'a> {
    pub outcome: &'static str,
    pub winner: Option<&'a str>,
    pub grundy: Option<Decimal<'a>>,
    pub plies: Option<Decimal<'a>>,
    pub method: &'static str,
    pub best_moves: Vec<BestMove<'a>>,
    pub more_moves: bool,
    pub score: Option<Decimal<'a>>,
    #[serde(flatten)]
    pub line: Option<Line<'a>>,
}

/// The moves of both players under best play.
#[derive(Serialize)]
pub struct Line<'a> {
    pub line: Vec<BestMove<'a>>,
    pub line_complete: bool,
}

#[derive(Serialize)]
pub struct BestMove<'a> {
    pub component: usize,
    pub to: Vec<Vec<Typed<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copies: Option<Vec<Decimal<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gain: Option<Decimal<'a>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub again: bool,
}

impl<'a> Solve<'a> {
    pub fn of(solution: &'a Solution) -> Solve<'a> {
        Solve {
            outcome: solution.outcome.name(),
            winner: solution.winner.as_deref(),
            grundy: Decimal::maybe(&solution.grundy),
            plies: Decimal::maybe(&solution.plies),
            method: solution.method.name(),
            best_moves: solution.best_moves.iter().map(BestMove::of).collect(),
            more_moves: solution.more_moves,
            score: Decimal::maybe(&solution.score),
            line: (solution.is_line_complete || !solution.line.is_empty()).then(|| Line {
                line: solution.line.iter().map(BestMove::of).collect(),
                line_complete: solution.is_line_complete,
            }),
        }
    }
}

impl<'a> BestMove<'a> {
    pub fn of(best: &'a Move) -> BestMove<'a> {
        let position = |part: &'a Part| Typed::each(&part.values);
        let written_out = |part: &'a Part| {
            let copies = part.copies.to_u64().filter(|&copies| copies <= WRITTEN_COPIES)?;
            Some(vec![position(part); copies as usize])
        };
        let (to, copies) = match best.to.iter().map(written_out).collect::<Option<Vec<_>>>() {
            Some(to) => (to.concat(), None),
            None => (
                best.to.iter().map(position).collect(),
                Some(best.to.iter().map(|part| Decimal(&part.copies)).collect()),
            ),
        };
        BestMove { component: best.component, to, copies, gain: Decimal::maybe(&best.gain), again: best.again }
    }
}
