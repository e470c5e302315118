//! What the page is told. `page/src/api.js` states the same types.

use serde::Serialize;
use whowins::{Error, Pattern, Place, Setting, Warning};

use crate::Decimal;

/// An error or a warning.
#[derive(Serialize)]
pub struct Remark {
    pub message: String,
    pub hint: Option<String>,
    pub place: Option<PlaceInRules>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<&'static str>,
    /// What the hint is about. The page has words of its own for where that is set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setting: Option<&'static str>,
}

#[derive(Serialize)]
pub struct PlaceInRules {
    pub line: usize,
    pub column: usize,
}

impl Remark {
    fn new(message: &str, hint: Option<&str>, place: Option<Place>) -> Remark {
        // Only a place in the rules is one that the page can mark.
        let place = place.filter(|place| place.origin == "rules");
        Remark {
            message: message.to_owned(),
            hint: hint.map(str::to_owned),
            place: place.map(|place| PlaceInRules { line: place.line, column: place.column }),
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
            Some(Setting::Param) => Some("param"),
            Some(Setting::Grundy) => Some("grundy"),
            Some(Setting::From | Setting::To) => Some("bounds"),
            Some(Setting::Time | Setting::Memory) => Some("budget"),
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
    /// Each name, with its value.
    pub params: Vec<(String, String)>,
    pub takes_numbers: bool,
    pub on_numbers: bool,
    pub warnings: Vec<Remark>,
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
}

impl<'a> Theorem<'a> {
    pub fn of(pattern: &'a Pattern, first: &'a str) -> Theorem<'a> {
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
pub struct Position<'a> {
    pub position: String,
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
}

#[derive(Serialize)]
pub struct Editorial {
    pub markdown: String,
    pub html: String,
}

#[derive(Serialize)]
pub struct Program {
    pub source: String,
}
