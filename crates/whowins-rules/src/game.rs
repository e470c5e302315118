//! A checked game, before its params have values.

use std::fmt;
use std::sync::Arc;

use crate::format::Format;
use crate::limits::MAX_SOURCE_BYTES;
use crate::text::{self, Decoded, plainly};
use crate::{Diagnostic, Names, Num, Position, Rules, Set, Source, Span, check, did_you_mean};

/// A constant with a default.
#[derive(Clone, Debug)]
pub struct Param {
    /// The user's name for it.
    pub name: String,
    /// Its default, over earlier params.
    pub default: ParamDefault,
}

/// A param's default, which also gives its type.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum ParamDefault {
    Number(Num),
    Set(Set),
}

/// One coordinate of a position.
#[derive(Clone, Debug)]
pub struct StateVar {
    /// The user's name for it.
    pub name: String,
    /// Its declared range, over params.
    pub range: Option<(Num, Num)>,
    /// Where it is declared.
    pub span: Span,
}

/// A game as its text states it.
#[derive(Clone)]
pub struct Game {
    /// Its text.
    pub source: Arc<Source>,
    /// Its `name`.
    pub title: Option<String>,
    /// The first and the second player.
    pub players: [String; 2],
    /// Which of the players starts.
    pub first: usize,
    /// Whether [`Game::misere`] has swapped the results that the text states.
    pub swapped: bool,
    /// Its params.
    pub params: Vec<Param>,
    /// Its declared state, without `turn`.
    pub state: Vec<StateVar>,
    /// Whether it uses `turn`.
    pub has_turn: bool,
    /// The numbers that a user gives.
    pub inputs: Vec<String>,
    /// The name of each `for` variable, by slot.
    pub locals: Vec<String>,
    /// How many `let`s it has.
    pub lets: usize,
    /// Its rules, over params.
    pub rules: Rules,
    /// How a contest's input and output look.
    pub format: Format,
    /// What is legal in its text but looks like a slip.
    pub slips: Vec<Diagnostic>,
}

/// The text says the same as the trees, in far less room and with no recursion.
impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game")
            .field("source", &self.source)
            .field("first", &self.first)
            .field("swapped", &self.swapped)
            .finish_non_exhaustive()
    }
}

impl Game {
    /// Checks the text of a game. `origin` names it in messages.
    pub fn parse(origin: &str, text: &str) -> Result<Game, Diagnostic> {
        Game::from_bytes(origin, text.as_bytes())
    }

    /// Decodes and checks a saved file.
    pub fn from_bytes(origin: &str, bytes: &[u8]) -> Result<Game, Diagnostic> {
        if bytes.len() > MAX_SOURCE_BYTES {
            let message = format!("{origin} is too large: rules may have up to {} MiB", MAX_SOURCE_BYTES >> 20);
            return Err(Diagnostic::new(message).hint("check that this is the file of rules, not the judge's input"));
        }
        let checked = |decoded: Decoded<'_>| {
            let source = Source::new(origin, decoded.text);
            check::game(&source, decoded.assumed).map_err(|error| error.within(&source))
        };
        // Where the encoding is a guess, a reading that makes legal rules is better than one that does not.
        checked(text::decode_and_doubt(bytes, origin)?).or_else(|error| {
            let second = text::second_reading(bytes, origin).and_then(|decoded| checked(decoded).ok());
            second.ok_or(error)
        })
    }

    /// Swaps win and lose in every ending, the default included.
    #[must_use]
    pub fn misere(mut self) -> Game {
        for ending in self.rules.endings.iter_mut().chain(&mut self.rules.stuck) {
            ending.outcome = ending.outcome.opposite();
        }
        self.swapped = !self.swapped;
        self
    }

    /// Lets the player of that name start.
    pub fn with_first(mut self, name: &str) -> Result<Game, Diagnostic> {
        let exact = self.players.iter().position(|player| player == name);
        let as_typed = self.players.iter().position(|player| plainly(player) == plainly(name).trim_matches('"'));
        self.first = exact.or(as_typed).ok_or_else(|| {
            let [a, b] = &self.players;
            let hint = did_you_mean(name, [a.as_str(), b]).unwrap_or_else(|| format!("the players are {a} and {b}"));
            Diagnostic::new(format!("no player is called `{name}`")).hint(hint)
        })?;
        if self.has_turn {
            for turn in self.rules.start.iter_mut().filter_map(|part| part.target.last_mut()) {
                *turn = Num::from(self.first);
            }
        }
        Ok(self)
    }

    /// The coordinates of a position: the state, then `turn` where it is used.
    pub fn width(&self) -> usize {
        self.state.len() + usize::from(self.has_turn)
    }

    /// Whether it has no `turn` and no `win if`, `lose if` or `draw if`.
    pub fn is_plain(&self) -> bool {
        !self.has_turn && self.rules.endings.is_empty()
    }

    /// Names for expressions over a position.
    pub fn state_names(&self) -> Names {
        let state = self.state.iter().map(|variable| variable.name.clone());
        Names {
            variables: state.chain(self.has_turn.then(|| "turn".to_owned())).collect(),
            turn: self.has_turn.then(|| (self.state.len(), self.players.clone())),
            ..self.input_names()
        }
    }

    /// Names for expressions over the inputs, and after them the counts of the judge format.
    pub fn input_names(&self) -> Names {
        Names {
            variables: self.inputs.iter().chain(&self.format.counts).cloned().collect(),
            params: self.params.iter().map(|param| param.name.clone()).collect(),
            locals: self.locals.clone(),
            turn: None,
        }
    }

    /// The index of the param of that name.
    pub fn param(&self, name: &str) -> Result<usize, Diagnostic> {
        let names: Vec<&str> = self.params.iter().map(|param| param.name.as_str()).collect();
        names.iter().position(|known| *known == name).ok_or_else(|| {
            let all = if names.is_empty() {
                "this game has no params".to_owned()
            } else {
                format!("its params are {}", names.join(", "))
            };
            Diagnostic::new(format!("the game has no param `{name}`")).hint(did_you_mean(name, names).unwrap_or(all))
        })
    }

    /// A position as messages name it: `n = 5, cap = 4, Bob to move`.
    pub fn describe(&self, position: Position<'_>) -> String {
        let named = self.state.iter().zip(position.numbers());
        let values = named.map(|(variable, value)| format!("{} = {}", variable.name, value.brief()));
        let turn = position
            .numbers()
            .get(self.state.len())
            .map(|turn| format!("{} to move", self.players[usize::from(!turn.is_zero())]));
        values.chain(turn).collect::<Vec<_>>().join(", ")
    }
}
