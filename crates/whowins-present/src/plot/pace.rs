//! How soon a position is won or lost, as a classroom counts it: a win in one, a loss in one, a win in two.

use std::collections::BTreeSet;

use whowins_engine::{Fallible, Session};
use whowins_rules::{Instance, Outcome, Sum};
use whowins_table::Wanted;

use super::Cell;
use crate::Locale;
use crate::locale::say;
use crate::picture::{Colour, Key};
use crate::play::Referee;

/// The legend names the wins and the losses in up to so many moves, and the longest.
const NAMED: u32 = 3;
/// Okabe and Ito's bluish green.
const WIN: Colour = Colour([0x00, 0x9e, 0x73]);

/// A win or a loss for the player to move, or a finished draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pace {
    /// How many moves that player still makes; 0 where the game is over.
    pub moves: u32,
    pub outcome: Outcome,
}

pub(super) fn cell(session: &mut Session, referee: &mut Referee, sum: &Sum) -> Fallible<Cell> {
    let value = session.value(sum, Wanted::PLIES)?;
    if value.outcome == Outcome::Draw && referee.end(sum)?.is_some() {
        return Ok(Cell::Paced(Pace { moves: 0, outcome: Outcome::Draw }));
    }
    let Some(plies) = value.plies else { return Ok(Cell::Outcome(value.outcome)) };
    // With extra turns, the plies do not say how many are whose.
    let moves = if session.instance().rules().has_again() { plies } else { plies.div_ceil(2) };
    Ok(u32::try_from(moves)
        .map_or(Cell::Outcome(value.outcome), |moves| Cell::Paced(Pace { moves, outcome: value.outcome })))
}

/// What is counted.
pub(super) fn note(instance: &Instance, locale: Locale) -> String {
    if instance.rules().has_again() {
        say!(
            locale,
            "Both players' moves count. The winner hurries, and the loser delays.",
            "双方的走法都计入步数；胜方尽快取胜，败方尽量拖延。"
        )
    } else {
        say!(
            locale,
            "Only the moves of the player to move count. The winner hurries, and the loser delays.",
            "只计轮到的一方自己的步数；胜方尽快取胜，败方尽量拖延。"
        )
    }
}

pub(super) fn legend(cells: &[Cell], locale: Locale) -> Vec<Key> {
    let paces: BTreeSet<Pace> =
        cells.iter().filter_map(|cell| if let Cell::Paced(pace) = cell { Some(*pace) } else { None }).collect();
    let is_longest = |pace: &Pace| paces.iter().rfind(|other| other.outcome == pace.outcome) == Some(pace);
    let named = paces.iter().filter(|pace| pace.moves <= NAMED || is_longest(pace));
    let key = |pace: &Pace| {
        let gap = if pace.moves > NAMED + 1 { "… " } else { "" };
        Key::Swatch(pace.colour(), format!("{gap}{}: {}", pace.short(locale), pace.meaning(locale)))
    };
    named.map(key).collect()
}

impl Pace {
    /// Finished positions are black or grey. The others pale as the end recedes, and a loss stays darker than a late win.
    pub fn colour(self) -> Colour {
        let pallor = 1.0 - 2.0 / (f64::from(self.moves) + 1.0);
        match (self.moves, self.outcome) {
            (0, Outcome::Lose) => Colour::INK,
            (0, Outcome::Win) => Colour::RULE,
            (_, Outcome::Draw) => Colour::of(Outcome::Draw).towards(Colour::INK, 0.45),
            (_, Outcome::Lose) => Colour::of(Outcome::Lose).towards(Colour::PAPER, 0.35 * pallor),
            _ => WIN.towards(Colour::PAPER, 0.3 + 0.6 * pallor.sqrt()),
        }
    }

    /// `W1` or `L2`. A finished position has `#` in place of the number.
    pub fn short(self, locale: Locale) -> String {
        let letter = match self.outcome {
            Outcome::Win => locale.pick("W", "胜"),
            Outcome::Lose => locale.pick("L", "败"),
            Outcome::Draw => locale.pick("D", "和"),
        };
        if self.moves == 0 { format!("{letter}#") } else { format!("{letter}{}", self.moves) }
    }

    pub fn meaning(self, locale: Locale) -> String {
        match (self.moves, self.outcome) {
            (0, Outcome::Lose) => say!(locale, "finished, and lost", "已结束，轮到的一方输"),
            (0, Outcome::Win) => say!(locale, "finished, and won", "已结束，轮到的一方赢"),
            (_, Outcome::Draw) => say!(locale, "finished, and drawn", "已结束，和局"),
            (moves, Outcome::Lose) => say!(locale, "loss in {moves}", "{moves} 步后必败"),
            (moves, _) => say!(locale, "win in {moves}", "{moves} 步必胜"),
        }
    }
}
