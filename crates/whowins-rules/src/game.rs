//! A checked game, before its params have values.

use std::fmt;
use std::sync::Arc;

use whowins_words::{Words, words};

use crate::format::Format;
use crate::limits::MAX_SOURCE_BYTES;
use crate::text::{self, Decoded, plainly};
use crate::{Data, Datum, Diagnostic, Int, Names, Num, Position, Rules, Set, Source, Span, Type, check, did_you_mean};

/// A constant with a default.
#[derive(Clone, Debug)]
pub struct Param {
    /// The user's name for it.
    pub name: String,
    /// Its default, over earlier params.
    pub default: ParamDefault,
    /// Where it is declared.
    pub span: Span,
}

/// A param's default, which also gives its type.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum ParamDefault {
    Number(Num),
    Set(Set),
    Data(Type, Data),
}

impl ParamDefault {
    /// Its expression.
    pub fn node(&self) -> crate::Node<'_> {
        match self {
            ParamDefault::Number(num) => crate::Node::Num(num),
            ParamDefault::Set(set) => crate::Node::Set(set),
            ParamDefault::Data(_, data) => crate::Node::Data(data),
        }
    }
}

impl Param {
    /// The type of its values.
    pub fn kind(&self) -> Type {
        match &self.default {
            ParamDefault::Number(_) => Type::Number,
            ParamDefault::Set(_) => Type::Set,
            ParamDefault::Data(kind, _) => kind.clone(),
        }
    }
}

/// One coordinate of a position.
#[derive(Clone, Debug)]
pub struct StateVar {
    /// The user's name for it.
    pub name: String,
    /// What it holds.
    pub kind: Type,
    /// The declared range of the numbers in it, over params. Without one they are natural.
    pub range: Option<(Num, Num)>,
    /// Whether it is declared `in integers`.
    pub is_unbounded_below: bool,
    /// Where it is declared.
    pub span: Span,
}

/// A game as its text states it.
#[derive(Clone)]
pub struct Game {
    /// Its text.
    pub source: Arc<Source>,
    /// Its `name`. Only a built-in game has another in Chinese.
    pub title: Option<Words>,
    /// The first and the second player.
    pub players: [String; 2],
    /// Which of the players starts, unless that depends on the case: see [`Rules::starter`].
    pub first: usize,
    /// Whether [`Game::misere`] has swapped the results that the text states.
    pub swapped: bool,
    /// Its params.
    pub params: Vec<Param>,
    /// Its declared state, without `turn`.
    pub state: Vec<StateVar>,
    /// Whether it uses `turn`.
    pub has_turn: bool,
    /// Whether it has a `start` line. Without one the inputs are the state.
    pub has_start_line: bool,
    /// The names of what a user gives.
    pub inputs: Vec<String>,
    /// The type of each input.
    pub input_types: Vec<Type>,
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
            let message = words!(
                "{origin} is too large: rules may have up to {} MiB",
                "{origin} 太大：规则最多 {} MiB",
                MAX_SOURCE_BYTES >> 20
            );
            return Err(Diagnostic::new(message).hint(words!(
                "check that this is the file of rules, not the judge's input",
                "请确认这是规则文件，而不是评测输入"
            )));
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

    /// Swaps win and lose in every ending, the default included, and the sign of every score.
    #[must_use]
    pub fn misere(mut self) -> Game {
        self.rules.swap_results();
        self.swapped = !self.swapped;
        self
    }

    /// Lets the player of that name start.
    pub fn with_first(mut self, name: &str) -> Result<Game, Diagnostic> {
        let exact = self.players.iter().position(|player| player == name);
        let as_typed = self.players.iter().position(|player| plainly(player) == plainly(name).trim_matches('"'));
        self.first = exact.or(as_typed).ok_or_else(|| {
            let [a, b] = &self.players;
            let hint = did_you_mean(name, [a.as_str(), b])
                .unwrap_or_else(|| words!("the players are {a} and {b}", "玩家是 {a} 和 {b}"));
            Diagnostic::new(words!("no player is called `{name}`", "没有叫 `{name}` 的玩家")).hint(hint)
        })?;
        self.rules.set_starter(Num::from(self.first), self.has_turn);
        Ok(self)
    }

    /// The coordinates of a position: the state, then `turn` where it is used.
    pub fn width(&self) -> usize {
        self.state.len() + usize::from(self.has_turn)
    }

    /// Whether it has no `turn`, no `win if`, `lose if` or `draw if`, no scores and no `again`.
    pub fn is_plain(&self) -> bool {
        !self.has_turn && self.rules.endings.is_empty() && !self.rules.is_scoring() && !self.rules.has_again()
    }

    /// Whether every state variable is a number, so that a position is just its values.
    pub fn has_numeric_state(&self) -> bool {
        self.state.iter().all(|variable| variable.kind == Type::Number)
    }

    /// Whether the same player always starts: the one of [`Game::first`].
    pub fn has_fixed_starter(&self) -> bool {
        self.rules.starter.constant().is_some()
    }

    /// Whether it has inputs, and all are numbers.
    pub fn has_numeric_inputs(&self) -> bool {
        !self.inputs.is_empty() && self.input_types.iter().all(|kind| *kind == Type::Number)
    }

    /// The value of each state variable at `position`, without `turn`.
    pub fn values(&self, position: Position<'_>) -> Vec<Datum> {
        let mut flat = position.numbers();
        self.state.iter().map(|variable| variable.kind.unflatten(&mut flat)).collect()
    }

    /// The player to move at `position`, in a game with `turn`.
    pub fn turn(&self, position: Position<'_>) -> Option<usize> {
        position.numbers().last().filter(|_| self.has_turn).map(|turn| usize::from(!turn.is_zero()))
    }

    /// The numbers of the position where the state variables have `values`, which are of their types. Bags are sorted.
    pub fn flattened(&self, values: &[Datum], turn: usize) -> Vec<Int> {
        let mut flat = Vec::new();
        for (variable, value) in self.state.iter().zip(values) {
            variable.kind.arranged(value.clone()).flatten(&mut flat);
        }
        flat.extend(self.has_turn.then(|| turn.into()));
        flat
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
                words!("this game has no params", "这个游戏没有参数")
            } else {
                words!("its params are {}", "它的参数有 {}", names.join(", "))
            };
            Diagnostic::new(words!("the game has no param `{name}`", "这个游戏没有参数 `{name}`"))
                .hint(did_you_mean(name, names).unwrap_or(all))
        })
    }

    /// Inputs as messages name them: `n = 5, a = [1, 2]`.
    pub fn describe_inputs(&self, inputs: &[Datum]) -> Words {
        let named = self.inputs.iter().zip(inputs).map(|(name, value)| format!("{name} = {}", value.brief()));
        if inputs.is_empty() { words!("the start", "初始局面") } else { Words::verbatim(", ").between(named) }
    }

    /// A position as messages name it: `n = 5, cap = 4, Bob to move`.
    pub fn describe(&self, position: Position<'_>) -> Words {
        let named = self.state.iter().zip(self.values(position));
        let values = named.map(|(variable, value)| format!("{} = {}", variable.name, value.brief()));
        let turn = self.turn(position).map(|turn| words!("{} to move", "轮到 {}", self.players[turn]));
        Words::verbatim(", ").between(values.map(Words::verbatim).chain(turn))
    }
}
