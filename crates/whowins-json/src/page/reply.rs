//! What the page is told. The page's `types.js` states the same types.

use serde::Serialize;
use whowins::{Error, Pattern, Place, Setting, Warning};
use whowins_present::play::board;

use crate::Decimal;

/// An error or a warning.
#[derive(Serialize)]
pub struct Remark {
    pub message: String,
    pub hint: Option<String>,
    pub place: Option<PlaceInText>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<&'static str>,
    /// What the hint is about. The page has words of its own for where that is set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setting: Option<&'static str>,
}

#[derive(Serialize)]
pub struct PlaceInText {
    /// `rules`, or `input` for the judge's.
    pub origin: String,
    pub line: usize,
    pub column: usize,
}

impl Remark {
    fn new(message: &str, hint: Option<&str>, place: Option<Place>) -> Remark {
        // The page has no lines but those.
        let place = place.filter(|place| matches!(place.origin.as_str(), "rules" | "input"));
        Remark {
            message: message.to_owned(),
            hint: hint.map(str::to_owned),
            place: place.map(|place| PlaceInText { origin: place.origin, line: place.line, column: place.column }),
            kind: None,
            setting: None,
        }
    }

    /// A request that is turned away before it is looked at.
    pub fn refusal(kind: &'static str, message: &str) -> Remark {
        Remark { kind: Some(kind), ..Remark::new(message, None, None) }
    }

    pub fn warning(warning: &Warning) -> Remark {
        Remark::new(warning.message(), warning.hint(), warning.place())
    }

    pub fn error(error: &Error) -> Remark {
        let setting = match error.setting() {
            Some(Setting::Grundy) => Some("grundy"),
            Some(Setting::Conjecture) => Some("conjecture"),
            _ => None,
        };
        Remark { kind: Some(error.kind().name()), setting, ..Remark::new(error.message(), error.hint(), error.place()) }
    }
}

#[derive(Serialize)]
pub struct Example {
    pub name: &'static str,
    pub title: String,
    pub rules: &'static str,
}

#[derive(Serialize)]
pub struct Rules<'a> {
    pub title: Option<&'a str>,
    /// Each name, with its type.
    pub inputs: Vec<(&'a String, String)>,
    /// Each name, with its default.
    pub params: Vec<(String, String)>,
    pub takes_numbers: bool,
    pub on_numbers: bool,
    pub scoring: bool,
    pub warnings: Vec<Remark>,
    /// What is wrong with the values that were typed for the params.
    pub param_error: Option<Remark>,
}

#[derive(Serialize)]
pub struct Theorem<'a> {
    pub status: &'static str,
    pub first: &'a str,
    pub lose: Option<&'a str>,
    pub draw: Option<&'a str>,
    pub grundy: Option<&'a str>,
    pub score: Option<&'a str>,
    pub given: &'a [String],
    pub free_params: &'a [String],
    pub statement: &'a [String],
    pub automaton: Option<crate::reply::Automaton<'a>>,
    pub params: &'a [(String, String)],
    pub period: Option<Decimal<'a>>,
    pub preperiod: Option<Decimal<'a>>,
    pub checked: Option<Decimal<'a>>,
    pub losing: Vec<Vec<Decimal<'a>>>,
    pub evidence: String,
    pub outcomes_proved: bool,
    /// Whether more time might give more.
    pub may_wait: bool,
}

impl<'a> Theorem<'a> {
    pub fn of(pattern: &'a Pattern, first: &'a str, may_wait: bool) -> Theorem<'a> {
        let promised = crate::reply::Prove::of(pattern, &[]);
        Theorem {
            status: promised.status,
            first,
            lose: promised.lose,
            draw: promised.draw,
            grundy: promised.grundy,
            score: promised.score,
            given: promised.given,
            free_params: promised.free_params,
            statement: promised.statement,
            automaton: promised.automaton.filter(|automaton| automaton.numeration.is_none()),
            params: &pattern.params,
            period: promised.period,
            preperiod: promised.preperiod,
            checked: promised.checked,
            losing: promised.first_losing,
            evidence: promised.evidence,
            outcomes_proved: promised.outcomes_proved,
            may_wait,
        }
    }
}

#[derive(Serialize)]
pub struct Picture {
    pub svg: String,
}

#[derive(Serialize)]
pub struct Move {
    pub player: usize,
    /// In full, as a request gives it back.
    pub text: String,
    pub short: String,
}

#[derive(Serialize)]
pub struct Board {
    pub name: String,
    pub rows: Vec<Vec<Cell>>,
    /// In a graph, the first row holds the vertices and the second the edges. These are the ends of each edge.
    pub ends: Option<Vec<[usize; 2]>>,
    pub directed: bool,
}

#[derive(Serialize)]
pub struct Cell {
    pub label: String,
    pub marks: Vec<String>,
    pub spent: bool,
}

#[derive(Serialize)]
pub struct Gesture {
    pub text: String,
    pub saying: String,
    /// The board, the row and the place of each.
    pub cells: Vec<[usize; 3]>,
}

impl From<board::Board> for Board {
    fn from(board::Board { name, rows, ends, is_directed }: board::Board) -> Board {
        let cell = |board::Cell { label, marks, is_spent }| Cell { label, marks, spent: is_spent };
        let rows = rows.into_iter().map(|row| row.into_iter().map(cell).collect()).collect();
        Board { name, rows, ends, directed: is_directed }
    }
}

impl From<board::Gesture> for Gesture {
    fn from(board::Gesture { text, saying, cells }: board::Gesture) -> Gesture {
        Gesture { text, saying, cells }
    }
}

#[derive(Serialize)]
pub struct Position<'a> {
    pub position: String,
    /// How each term of the start was understood.
    pub reading: Vec<String>,
    pub grid: Option<Vec<String>>,
    pub param_grids: Vec<(String, Vec<String>)>,
    pub players: [&'a str; 2],
    pub mover: usize,
    pub moves: Vec<Move>,
    pub points: Option<[String; 2]>,
    /// This, the score and the outcome are for the player to move.
    pub payoff: Option<String>,
    pub score: Option<String>,
    pub outcome: &'static str,
    pub winner: Option<&'a str>,
    pub over: bool,
    pub best: Option<Move>,
    pub legal: Vec<Move>,
    pub more: bool,
    /// How perfect play goes on. A game on numbers has none.
    pub line: Vec<Move>,
    pub line_goes_on: bool,
    /// Ways to type one legal move.
    pub forms: Vec<String>,
    pub boards: Vec<Board>,
    pub gestures: Vec<Gesture>,
    /// Whether no gesture was left out for their number.
    pub gestures_complete: bool,
}

#[derive(Serialize)]
pub struct Editorial {
    /// In Markdown.
    pub text: String,
    pub html: String,
}

#[derive(Serialize)]
pub struct Program {
    pub text: String,
    pub conjecture: bool,
}

#[derive(Serialize)]
pub struct Judged {
    pub text: String,
    pub warnings: Vec<Remark>,
    pub conjecture: bool,
}
