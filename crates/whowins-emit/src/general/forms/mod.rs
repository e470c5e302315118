//! Forms of a state: a list that moves change in only one way is held as numbers, which can index an array.
//!
//! | form | the moves | the numbers |
//! | --- | --- | --- |
//! | `window` | cut the list at its ends | two places in the list at the start |
//! | `cells` | replace members | one, whose digits are the members |
//! | `chosen` | add numbers to a bag, each once | a mask of those that it holds |
//! | `subset` | drop members | a mask of those that are left |

mod cells;
mod chosen;
mod subset;
mod window;

use whowins_rules::{Data, Node, Num};

use super::givens::Givens;
use super::play::{Play, changed_endings, changed_rule};
use super::questions::{Report, solved};

/// Puts `play` into every form that fits it, and the one start of `report` with it.
pub(super) fn apply(givens: &mut Givens, play: &mut Play, report: &mut Report) {
    let is_the_only_start = report.nodes().flat_map(Node::walk).filter(|node| node.is_question()).count() == 1;
    let Some(Data::Ask(question, Some(start), _)) = report.answer.clone().filter(|_| is_the_only_start).map(Data::from)
    else {
        return;
    };
    let mut start = Vec::from_iter(start.into_iter().map(Data::into_num));
    for axis in 0..start.len() {
        let formed = window::of(givens, play, &start, axis).or_else(|| cells::of(givens, play, &start, axis));
        if let Some(formed) = formed.or_else(|| chosen::of(givens, play, &start, axis)) {
            (*play, start) = formed;
        }
    }
    if let Some(formed) = subset::of(givens, play, &start) {
        (*play, start) = formed;
    }
    report.answer = Some(solved(question, &start));
}

/// The same play, with `change` made to all that it works out.
fn changed_play(play: &Play, change: &mut dyn FnMut(Node<'_>) -> Data) -> Play {
    Play {
        endings: changed_endings(&play.endings, change),
        stuck: changed_endings(&play.stuck, change),
        moves: play.moves.iter().map(|rule| changed_rule(rule, change)).collect(),
        ..play.clone()
    }
}

/// The list at the start, as the heading names it.
fn name_of(givens: &Givens, row: &Num) -> String {
    givens.game.input_names().num(row)
}
