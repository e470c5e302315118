//! How play goes: the start, the endings and the moves.

use whowins_budget::Budget;

use crate::expr::Rewriter;
use crate::{BinOp, Clause, Cond, Node, Num, Outcome, ParamValue, Span, UnOp};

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

/// `copies of target`, or `each members`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PartRule {
    /// How many copies, unless it is always one part. With none, the target is not evaluated.
    pub copies: Option<Num>,
    /// One expression for each coordinate, `turn` included. One that is no number is a `Num::Of`.
    pub target: Vec<Num>,
    /// For `each`: the loop that gives one part in every round. `copies` is then `Some(1)`.
    pub each: Option<Clause>,
}

/// A `move` or `split` line; a `move` has one part.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MoveRule {
    /// Its loops and guards, outermost first.
    pub clauses: Vec<Clause>,
    /// What it leaves.
    pub parts: Vec<PartRule>,
    /// What the mover scores. It is worked out only for a legal target.
    pub gains: Option<Num>,
    /// When the same player moves again. It too is worked out only for a legal target, after the gain.
    pub again: Option<Cond>,
    /// The whole line.
    pub span: Span,
}

/// An ending, or a `stuck` line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    /// The result for the player to move. It means nothing where there is a payoff.
    pub outcome: Outcome,
    /// What the player to move scores. In a scoring game every line has one, and in any other none has.
    pub payoff: Option<Num>,
    /// When it applies.
    pub condition: Cond,
    /// The whole line; empty for the default.
    pub span: Span,
}

/// How play goes.
///
/// In a game with `turn`, a position has one more coordinate, the last: 0 for the first player and 1 for the second.
/// Every target already flips it, so solvers need not know of it. A move that is made `again` flips it back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rules {
    /// The sum that the inputs mean; here `Num::Var` is an input.
    pub start: Vec<PartRule>,
    /// The `start` line, or the `state` line where there is none.
    pub start_span: Span,
    /// Which player starts, over the inputs: 0 or 1.
    pub starter: Num,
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
        if let [PartRule { copies: None, target, .. }] = &self.parts[..] { Some(target) } else { None }
    }

    /// The same moves, with long loops cut off where every further target would be negative.
    #[must_use]
    pub fn tightened(&self) -> MoveRule {
        crate::loops::tightened(self)
    }

    /// The same with each leaf replaced for which `leaf` gives an expression; see [`Num::substitute`].
    #[must_use]
    pub fn substitute(&self, leaf: &dyn Fn(&Num) -> Option<Num>) -> MoveRule {
        self.rewritten(&mut Rewriter::substituting(leaf))
    }

    /// Whether it has `gains` or `again`.
    pub fn has_bonus(&self) -> bool {
        self.gains.is_some() || self.again.is_some()
    }

    /// The expressions that decide its targets: the clauses, then the parts.
    pub fn target_nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.clauses.iter().map(Node::from).chain(self.parts.iter().flat_map(PartRule::nodes))
    }

    /// All its expressions, in the order in which they are worked out.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.target_nodes().chain(self.gains.iter().map(Node::Num)).chain(self.again.iter().map(Node::Cond))
    }

    pub(crate) fn rewritten(&self, rewriter: &mut Rewriter<'_>) -> MoveRule {
        MoveRule {
            clauses: rewriter.clauses_of_move(&self.clauses),
            parts: self.parts.iter().map(|part| part.rewritten(rewriter)).collect(),
            gains: self.gains.as_ref().map(|gains| rewriter.num(gains)),
            again: self.again.as_ref().map(|again| rewriter.cond(again)),
            span: self.span,
        }
    }
}

impl PartRule {
    /// Always exactly one part.
    pub fn one(target: Vec<Num>) -> PartRule {
        PartRule { copies: None, target, each: None }
    }

    /// Its expressions.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.each.iter().map(Node::from).chain(self.copies.iter().chain(&self.target).map(Node::Num))
    }

    fn rewritten(&self, rewriter: &mut Rewriter<'_>) -> PartRule {
        let each = rewriter.clauses(self.each.as_slice()).pop();
        let copies = self.copies.as_ref().map(|copies| rewriter.num(copies));
        let target = self.target.iter().map(|coordinate| rewriter.num(coordinate)).collect();
        PartRule { copies: copies.filter(|copies| each.is_some() || *copies != Num::from(1)), target, each }
    }
}

impl Ending {
    /// Its expressions.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        [Node::Cond(&self.condition)].into_iter().chain(self.payoff.iter().map(Node::Num))
    }

    fn rewritten(&self, rewriter: &mut Rewriter<'_>) -> Ending {
        let condition = rewriter.cond(&self.condition);
        Ending { condition, payoff: self.payoff.as_ref().map(|payoff| rewriter.num(payoff)), ..*self }
    }
}

impl Rules {
    /// Whether some move leaves a sum.
    pub fn has_splits(&self) -> bool {
        self.moves.iter().any(|rule| rule.single().is_none())
    }

    /// Whether it is played for a score.
    pub fn is_scoring(&self) -> bool {
        self.stuck.iter().any(|line| line.payoff.is_some())
    }

    /// Whether a player may move twice running.
    pub fn has_again(&self) -> bool {
        self.moves.iter().any(|rule| rule.again.is_some())
    }

    /// Whether players take turns for an outcome, by moves and endings that use no data.
    pub fn plays_on_numbers(&self) -> bool {
        // The members of an `each` are a list of parts, even where they are written as a set.
        let has_each = self.moves.iter().flat_map(|rule| &rule.parts).any(|part| part.each.is_some());
        !has_each && !self.is_scoring() && !self.has_again() && !self.nodes().any(Node::uses_data)
    }

    /// Whether the start uses no data.
    pub fn starts_on_numbers(&self) -> bool {
        let is_plain = |part: &PartRule| part.each.is_none() && !part.nodes().any(Node::uses_data);
        self.start.iter().all(is_plain)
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
        let endings = self.endings.iter().chain(&self.stuck).flat_map(Ending::nodes);
        endings.chain(self.moves.iter().flat_map(MoveRule::nodes))
    }

    /// Swaps win and lose in every ending, and the sign of every score.
    pub(crate) fn swap_results(&mut self) {
        let negate = |score: &mut Option<Num>| *score = score.take().map(|score| score.apply(UnOp::Neg));
        for ending in self.endings.iter_mut().chain(&mut self.stuck) {
            ending.outcome = ending.outcome.opposite();
            negate(&mut ending.payoff);
        }
        self.moves.iter_mut().for_each(|rule| negate(&mut rule.gains));
    }

    /// Lets `starter` start, which is also the last coordinate of the start in a game that `has_turn`.
    pub(crate) fn set_starter(&mut self, starter: Num, has_turn: bool) {
        for turn in self.start.iter_mut().filter_map(|part| part.target.last_mut().filter(|_| has_turn)) {
            turn.clone_from(&starter);
        }
        self.starter = starter;
    }

    /// The rules with the params replaced by their values, and constants folded.
    pub(crate) fn with_params(&self, params: &[ParamValue], budget: &Budget) -> Rules {
        self.rewritten(&mut Rewriter::binding(params, budget))
    }

    /// The rewritten rules, without the lines that can no longer count.
    pub(crate) fn rewritten(&self, rewriter: &mut Rewriter<'_>) -> Rules {
        let mut moves: Vec<MoveRule> = self.moves.iter().map(|rule| rule.rewritten(rewriter)).collect();
        moves.retain(|rule| rule.clauses.first() != Some(&Clause::If(Cond::Const(false))));
        let start = self.start.iter().map(|part| part.rewritten(rewriter)).collect();
        let starter = rewriter.num(&self.starter);
        let mut rewritten = |lines: &[Ending]| live(lines.iter().map(|line| line.rewritten(rewriter)).collect());
        Rules {
            starter,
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
