//! The code for one position: its endings, its moves, and what a player who is stuck gets.

use whowins_rules::{Clause, Cond, Ending, MoveRule, Node, Num, Outcome, Question};

use super::Solver;
use crate::Fit;
use crate::code::{Block, Expr, Op, Term, Type, Unary, when};
use crate::general::play::{over_parts, worth};
use crate::general::questions::{Quantity, solved};
use crate::lower::{Scope, Visits, Writer};

/// Writes what ends the work on a position with a value.
pub(super) type Finish<'f> = &'f dyn Fn(&mut Writer<'_>, Expr) -> Block;
/// Writes what is done for one legal move, given a number that is worked out for it.
pub(super) type Step<'s> = &'s mut dyn FnMut(&mut Writer<'_>, &Scope, &MoveRule, Expr) -> Fit<Block>;

pub(super) fn returning(_: &mut Writer<'_>, value: Expr) -> Block {
    vec![value.returned()]
}

/// What a solver says about all that a move leaves.
pub(super) fn value_left(rule: &MoveRule) -> Num {
    over_parts(&rule.parts, &|position| solved(Question::Score, position))
}

/// Finishes by the first of `lines` that holds. `scope` goes on where none does.
pub(super) fn by_lines(writer: &mut Writer<'_>, scope: &mut Scope, lines: &[Ending], finish: Finish<'_>) -> Fit<Block> {
    let mut block = Vec::new();
    for line in lines {
        let value = match (&line.payoff, line.outcome) {
            (Some(payoff), _) => writer.num(&scope.given(&line.condition, true), payoff)?,
            (None, Outcome::Win) => 1.into(),
            (None, Outcome::Draw) => 0.into(),
            (None, Outcome::Lose) => (-1).into(),
        };
        block.push(when(writer.cond(scope, &line.condition)?, finish(writer, value)));
        *scope = scope.given(&line.condition, false);
    }
    Ok(block)
}

impl Solver<'_> {
    /// Runs `step` for each legal move whose target meets `further`.
    pub(super) fn each_move(
        &self,
        writer: &mut Writer<'_>,
        scope: &Scope,
        further: &[Cond],
        number: &dyn Fn(&MoveRule) -> Num,
        step: Step<'_>,
    ) -> Fit<Block> {
        let (mut block, share) = (Vec::new(), self.share_of_moves());
        for rule in &self.play.moves {
            let is_legal = self.play.is_legal(self.givens, &scope.facts.after(&rule.clauses), &rule.parts, further);
            let clauses = [&rule.clauses[..], &[Clause::If(is_legal)]].concat();
            let number = number(rule);
            block.extend(writer.bindings(
                scope,
                &clauses,
                &[Node::Num(&number)],
                Visits::AtLeastOnce,
                &mut |writer, inside| {
                    let value = writer.num(inside, &number)?;
                    let work = step(writer, &inside.clone().repeated(share), rule, value)?;
                    Ok(writer.seldom(work, share))
                },
            )?);
        }
        Ok(block)
    }

    /// Works out the value of the position in `scope` from those of its targets.
    pub(super) fn value(
        &self,
        writer: &mut Writer<'_>,
        scope: &Scope,
        further: &[Cond],
        finish: Finish<'_>,
    ) -> Fit<Block> {
        let mut scope = scope.clone();
        let mut block = by_lines(writer, &mut scope, &self.play.endings, finish)?;
        let to_the_mover = |rule: &MoveRule| worth(rule, value_left(rule));
        if self.quantity == Quantity::Grundy {
            let options = writer.code.variable("options", Type::ints());
            block.push(options.be(Type::ints().empty()));
            block.extend(self.each_move(writer, &scope, further, &value_left, &mut |_, _, _, value| {
                Ok(vec![options.push(value)])
            })?);
            let mex = writer.mex().call([options]);
            block.extend(finish(writer, mex));
        } else if self.can_draw() {
            let none = Expr::from(self.values().low.finite().map_or(0.into(), |least| least - 1));
            let best = writer.code.int("best");
            block.push(best.be(none.clone()));
            block.extend(self.each_move(writer, &scope, further, &to_the_mover, &mut |writer, _, _, value| {
                let is_won = when(best.equals(1).and(self.quantity == Quantity::Sign), finish(writer, 1.into()));
                Ok(vec![best.set(best.op(Op::Max, value)), is_won])
            })?);
            block.push(when(best.equals(none), by_lines(writer, &mut scope, &self.play.stuck, finish)?));
            block.extend(finish(writer, best.into()));
        } else {
            let has_move = writer.code.variable("has_move", Type::Bool);
            block.push(has_move.be(false));
            block.extend(self.each_move(writer, &scope, further, &to_the_mover, &mut |writer, _, _, value| {
                let wins = if let Expr::Unary(Unary::Neg, there) = value { (*there).below(0) } else { value.above(0) };
                Ok(vec![when(wins, finish(writer, 1.into())), has_move.set(true)])
            })?);
            if self.play.stuck.iter().any(|line| line.outcome != Outcome::Lose) {
                block.push(when(has_move.negated(), by_lines(writer, &mut scope, &self.play.stuck, finish)?));
            }
            block.extend(finish(writer, (-1).into()));
        }
        Ok(block)
    }
}
