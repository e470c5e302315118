//! How play goes: the start, the endings and the moves.

use whowins_budget::Budget;

use crate::expr::Rewriter;
use crate::{BinOp, Clause, Cond, Node, Num, Outcome, ParamValue, Span};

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

impl MoveRule {
    /// Its one target, unless it leaves a sum.
    pub fn single(&self) -> Option<&[Num]> {
        if let [PartRule { copies: None, target }] = &self.parts[..] { Some(target) } else { None }
    }

    /// The same moves, with long loops cut off where every further target would be negative.
    #[must_use]
    pub fn tightened(&self) -> MoveRule {
        crate::loops::tightened(self)
    }

    /// Its expressions: the clauses, then the parts.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.clauses.iter().map(Node::from).chain(self.parts.iter().flat_map(PartRule::nodes))
    }

    pub(crate) fn rewritten(&self, rewriter: &mut Rewriter<'_>) -> MoveRule {
        let clauses = rewriter.clauses(&self.clauses);
        let parts = self.parts.iter().map(|part| part.rewritten(rewriter)).collect();
        MoveRule { clauses, parts, span: self.span }
    }
}

impl PartRule {
    /// Its expressions.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.copies.iter().chain(&self.target).map(Node::Num)
    }

    fn rewritten(&self, rewriter: &mut Rewriter<'_>) -> PartRule {
        let copies = self.copies.as_ref().map(|copies| rewriter.num(copies));
        let target = self.target.iter().map(|coordinate| rewriter.num(coordinate)).collect();
        PartRule { copies: copies.filter(|copies| *copies != Num::from(1)), target }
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

    /// The rules with the params replaced by their values, and constants folded.
    pub(crate) fn with_params(&self, params: &[ParamValue], budget: &Budget) -> Rules {
        let rewriter = &mut Rewriter::binding(params, budget);
        let mut moves: Vec<MoveRule> = self.moves.iter().map(|rule| rule.rewritten(rewriter)).collect();
        moves.retain(|rule| rule.clauses.first() != Some(&Clause::If(Cond::Const(false))));
        let start = self.start.iter().map(|part| part.rewritten(rewriter)).collect();
        let mut rewritten = |lines: &[Ending]| {
            let line = |line: &Ending| Ending { condition: rewriter.cond(&line.condition), ..*line };
            live(lines.iter().map(line).collect())
        };
        Rules {
            start,
            start_span: self.start_span,
            endings: rewritten(&self.endings),
            moves,
            stuck: rewritten(&self.stuck),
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

/// The coordinate that hands the move to the other player.
pub(crate) fn other_turn(turn: usize) -> Num {
    Num::from(1).op(BinOp::Sub, Num::Var(turn))
}
