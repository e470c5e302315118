//! A checked game, before its params have values.

use std::fmt;
use std::sync::Arc;

use whowins_budget::Budget;

use crate::expr::Rewriter;
use crate::format::Format;
use crate::limits::MAX_SOURCE_BYTES;
use crate::{
    BinOp, Clause, Cond, Diagnostic, Names, Node, Num, ParamValue, Set, Source, Span, check, did_you_mean, text,
};

/// A result, always for the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Outcome {
    Win,
    Lose,
    Draw,
}

impl Outcome {
    /// Every result, in the order of `outcome as usize`.
    pub const ALL: [Outcome; 3] = [Outcome::Win, Outcome::Lose, Outcome::Draw];

    /// `win`, `lose` or `draw`.
    pub fn word(self) -> &'static str {
        ["win", "lose", "draw"][self as usize]
    }

    /// The same result, seen by the other player.
    #[must_use]
    pub fn opposite(self) -> Outcome {
        [Outcome::Lose, Outcome::Win, Outcome::Draw][self as usize]
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.word())
    }
}

/// What happens to a player with no move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    /// That player always loses.
    Normal,
    /// That player always wins.
    Misere,
    /// It is a draw, or it depends on the position.
    Other,
}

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

/// `copies of target`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PartRule {
    /// How many copies, where that is written. With none, the target is not evaluated.
    pub copies: Option<Num>,
    /// One expression for each coordinate, `turn` included.
    pub target: Vec<Num>,
}

/// A `move` or `split` line; a `move` has one part.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MoveRule {
    /// Its loops and guards, outermost first.
    pub clauses: Vec<Clause>,
    /// What it leaves.
    pub parts: Vec<PartRule>,
    /// The whole line.
    pub span: Span,
}

/// An ending, or a `stuck` line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    /// The result for the player to move.
    pub outcome: Outcome,
    /// When it applies.
    pub condition: Cond,
    /// The whole line; empty for the default.
    pub span: Span,
}

/// How play goes.
///
/// In a game with `turn`, a position has one more coordinate, the last: 0 for the first player and 1 for the second.
/// Every target already flips it, so solvers need not know of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rules {
    /// The sum that the inputs mean; here `Num::Var` is an input.
    pub start: Vec<PartRule>,
    /// The `start` line, or the `state` line where there is none.
    pub start_span: Span,
    /// Tested in order, before moves.
    pub endings: Vec<Ending>,
    /// The moves and splits.
    pub moves: Vec<MoveRule>,
    /// Tested in order where there is no move. The last, and only the last, has the condition `true`.
    pub stuck: Vec<Ending>,
}

/// A game as its text states it.
#[derive(Clone, Debug)]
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
    /// Its rules, over params.
    pub rules: Rules,
    /// How a contest's input and output look.
    pub format: Format,
}

impl MoveRule {
    /// Its one target, unless it leaves a sum.
    pub fn single(&self) -> Option<&[Num]> {
        if let [PartRule { copies: None, target }] = &self.parts[..] { Some(target) } else { None }
    }

    /// The same moves, with long loops cut off where every further target would be negative.
    #[must_use]
    pub fn tightened(&self) -> MoveRule {
        crate::tighten::rule(self)
    }

    /// Its expressions: the clauses, then the parts.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.clauses.iter().map(Node::from).chain(self.parts.iter().flat_map(PartRule::nodes))
    }
}

impl PartRule {
    /// Its expressions.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.copies.iter().chain(&self.target).map(Node::Num)
    }
}

impl Rules {
    /// Whether some move leaves a sum.
    pub fn has_splits(&self) -> bool {
        self.moves.iter().any(|rule| rule.single().is_none())
    }

    /// Whether the inputs mean one position, not a sum.
    pub fn starts_single(&self) -> bool {
        matches!(self.start[..], [PartRule { copies: None, .. }])
    }

    /// Whether the `inputs` inputs are the position itself.
    pub fn starts_at_inputs(&self, inputs: usize) -> bool {
        self.starts_single() && self.start[0].target.iter().cloned().eq((0..inputs).map(Num::Var))
    }

    /// What happens to a player with no move.
    pub fn convention(&self) -> Convention {
        // A condition that can be an error must still be evaluated, whatever its result.
        let always =
            |outcome| self.stuck.iter().all(|line| line.outcome == outcome && !Node::Cond(&line.condition).can_fail());
        match (always(Outcome::Lose), always(Outcome::Win)) {
            (true, _) => Convention::Normal,
            (_, true) => Convention::Misere,
            _ => Convention::Other,
        }
    }

    /// Every expression over the position: those of endings, moves and `stuck` lines.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        let conditions = self.endings.iter().chain(&self.stuck).map(|ending| Node::Cond(&ending.condition));
        conditions.chain(self.moves.iter().flat_map(MoveRule::nodes))
    }

    pub(crate) fn with_params(&self, params: &[ParamValue], budget: &Budget) -> Rules {
        fn parts(rewriter: &mut Rewriter<'_>, parts: &[PartRule]) -> Vec<PartRule> {
            let part = |part: &PartRule| PartRule {
                copies: part
                    .copies
                    .as_ref()
                    .map(|copies| rewriter.num(copies))
                    .filter(|copies| *copies != Num::from(1)),
                target: part.target.iter().map(|coordinate| rewriter.num(coordinate)).collect(),
            };
            parts.iter().map(part).collect()
        }
        fn endings(rewriter: &mut Rewriter<'_>, lines: &[Ending]) -> Vec<Ending> {
            let folded = lines.iter().map(|line| Ending { condition: rewriter.cond(&line.condition), ..*line });
            live(folded.collect())
        }
        let rewriter = &mut Rewriter::binding(params, budget);
        let rule = |rule: &MoveRule| MoveRule {
            clauses: rewriter.clauses(&rule.clauses),
            parts: parts(rewriter, &rule.parts),
            span: rule.span,
        };
        let moves = self
            .moves
            .iter()
            .map(rule)
            .filter(|rule| rule.clauses.first() != Some(&Clause::If(Cond::Const(false))))
            .collect();
        Rules {
            start: parts(rewriter, &self.start),
            start_span: self.start_span,
            endings: endings(rewriter, &self.endings),
            moves,
            stuck: endings(rewriter, &self.stuck),
        }
    }
}

/// The lines that can count: none that is `false`, and none after one that is `true`.
pub(crate) fn live(mut lines: Vec<Ending>) -> Vec<Ending> {
    lines.retain(|line| line.condition != Cond::Const(false));
    let last = lines.iter().position(|line| line.condition == Cond::Const(true));
    lines.truncate(last.map_or(lines.len(), |last| last + 1));
    lines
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
        let source = Source::new(origin, text::decode(bytes, origin)?);
        check::game(&source).map_err(|error| error.within(&source))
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
        self.first = self.players.iter().position(|player| player == name).ok_or_else(|| {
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
    pub fn describe(&self, position: &[crate::Int]) -> String {
        let values =
            self.state.iter().zip(position).map(|(variable, value)| format!("{} = {}", variable.name, value.brief()));
        let turn = position
            .get(self.state.len())
            .map(|turn| format!("{} to move", self.players[usize::from(!turn.is_zero())]));
        values.chain(turn).collect::<Vec<_>>().join(", ")
    }
}

/// The coordinate that hands the move to the other player.
pub(crate) fn other_turn(turn: usize) -> Num {
    Num::from(1).op(BinOp::Sub, Num::Var(turn))
}
