//! Who wins, and how.

use serde::Serialize;
use whowins::{Move, Part, Solution};

use crate::Decimal;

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
}

#[derive(Serialize)]
pub struct BestMove<'a> {
    pub component: usize,
    pub to: Vec<Vec<Decimal<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copies: Option<Vec<Decimal<'a>>>,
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
        }
    }
}

impl<'a> BestMove<'a> {
    pub fn of(best: &'a Move) -> BestMove<'a> {
        let position = |part: &'a Part| Decimal::each(&part.position);
        let written_out = |part: &'a Part| {
            let copies = part.copies.to_u64().filter(|&copies| copies <= WRITTEN_COPIES)?;
            Some(vec![position(part); copies as usize])
        };
        let component = best.component;
        match best.to.iter().map(written_out).collect::<Option<Vec<_>>>() {
            Some(to) => BestMove { component, to: to.concat(), copies: None },
            None => BestMove {
                component,
                to: best.to.iter().map(position).collect(),
                copies: Some(best.to.iter().map(|part| Decimal(&part.copies)).collect()),
            },
        }
    }
}
