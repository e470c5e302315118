//! Outcomes by a sieve: each lost position marks all that can move to it as won. Where losses are rare, that is far less
//! work than looking at the options of every position.
//!
//! It needs moves that can be taken back: each coordinate of a target is the position's own, or its negative, plus a
//! term that does not depend on the position.

use whowins_analysis::{Comparison, Cuboid, Facts, Interval, legality};
use whowins_budget::Budget;
use whowins_engine::Session;
use whowins_rules::{BinOp, Clause, CmpOp, Cond, Instance, Int, Linear, MoveRule, Node, Num, Outcome, PartRule, Set};
use whowins_words::words;

use super::Quantity;
use super::position::{PositionCode, values_of, within};
use super::sample::{positions_in, sample_games};
use super::shelves::Table;
use crate::code::{Block, Expr, Func, Stmt, Term, Type, when};
use crate::lower::{Scope, Writer};
use crate::{Fit, Unfit};

/// The losses are counted among about so many positions, in so many games, and among fewer to see how they grow.
const SAMPLED_POSITIONS: f64 = 65536.0;
const FEWER: f64 = 16.0;
const SAMPLED_GAMES: usize = 8;
/// The count may be too low by this factor.
const MARGIN: f64 = 1.25;

pub(super) struct Marking {
    retractions: Vec<Retraction>,
    /// An estimate of the share of the positions that are lost.
    lost_share: f64,
}

/// A move taken back. Its terms are over the target.
struct Retraction {
    /// They give all the move's own bindings, and perhaps more.
    clauses: Vec<Clause>,
    source: Vec<Num>,
    /// Whether the source has that binding.
    tests: Vec<Cond>,
}

fn is_free(node: Node<'_>) -> bool {
    !node.uses_variables()
}

/// A set that does not depend on the position and holds `set`. It adds the `tests` that a `member` must pass as well.
fn widened(set: &Set, member: &Num, facts: &Facts, tests: &mut Vec<Cond>) -> Option<Set> {
    let end = |end: &Num, op: CmpOp, tests: &mut Vec<Cond>| {
        if is_free(Node::Num(end)) {
            return Some(end.clone());
        }
        tests.push(member.clone().compare(op, end.clone()));
        let Interval { low, high } = facts.range(end);
        if op == CmpOp::Ge { low } else { high }.finite().cloned().map(Num::from)
    };
    Some(match set.plain() {
        _ if is_free(Node::Set(set)) => set.clone(),
        Set::Range(low, high) => Set::Range(end(low, CmpOp::Ge, tests)?, end(high, CmpOp::Le, tests)?),
        Set::Upto(inner, cap) => {
            Set::Upto(Box::new(widened(inner, member, facts, tests)?), end(cap, CmpOp::Le, tests)?)
        }
        _ => return None,
    })
}

impl Retraction {
    /// `facts` hold at each position of `cuboid`.
    fn of(rule: &MoveRule, facts: &Facts, cuboid: &Cuboid) -> Option<Retraction> {
        let undo = |(axis, target): (usize, &Num)| {
            let (own, form) = (Linear::of(&Num::Var(axis)), Linear::of(target));
            let sign = form.coefficient(&Num::Var(axis));
            let rest = form.plus(&own, &-&sign);
            let can_be_undone = sign.abs() == Int::ONE && is_free(Node::Num(&rest.to_num()));
            can_be_undone.then(|| Linear::default().plus(&own.minus(&rest), &sign).to_num())
        };
        let source: Vec<Num> = rule.single()?.iter().enumerate().map(undo).collect::<Option<_>>()?;
        let mut facts = facts.clone();
        let (mut clauses, mut tests) = (Vec::new(), Vec::new());
        for clause in &rule.clauses {
            match clause {
                Clause::For(slot, set) => {
                    clauses.push(Clause::For(*slot, widened(set, &Num::Local(*slot), &facts, &mut tests)?));
                }
                Clause::If(test) if !is_free(Node::Cond(test)) => tests.push(test.clone()),
                _ => clauses.push(clause.clone()),
            }
            facts.enter(clause);
        }
        let at_source = |leaf: &Num| if let Num::Var(axis) = leaf { source.get(*axis).cloned() } else { None };
        let tests = tests.iter().map(|test| test.substitute(&at_source)).collect();
        // The loops stop where the source has no room left in the table.
        let room =
            |(term, side): (&Num, &Interval)| Some(Num::from(side.high.finite()?.clone()).op(BinOp::Sub, term.clone()));
        let parts = vec![PartRule::one(source.iter().zip(cuboid.iter()).map(room).collect::<Option<_>>()?)];
        let clauses = MoveRule { clauses, parts, ..rule.clone() }.tightened().clauses;
        Some(Retraction { clauses, source, tests })
    }
}

impl Marking {
    pub fn new(position: &PositionCode<'_>, budget: &Budget) -> Fit<Marking> {
        let (problem, cuboid) = (position.problem, position.reached());
        if position.quantity != Quantity::Wins || position.tabled() != cuboid {
            return Err(Unfit::because(words!(
                "it gives only wins and losses, in a box that holds all play",
                "它只能给出胜负，而且需要一个包含全部对局的范围"
            )));
        }
        let facts = problem.facts.drawing_on(budget).about_params().inside(cuboid);
        let retractions = problem.rules.moves.iter().map(|rule| Retraction::of(rule, &facts, cuboid));
        let retractions = retractions
            .collect::<Option<_>>()
            .ok_or_else(|| Unfit::because(words!("a move cannot be taken back", "有的走法无法倒推")))?;
        let mut lost_share: f64 = 0.0;
        for instance in sample_games(problem, SAMPLED_GAMES, budget)? {
            lost_share = lost_share.max(share_of_losses(&instance, cuboid, budget)?);
        }
        Ok(Marking { retractions, lost_share: (MARGIN * lost_share).min(1.0) })
    }

    /// What is done at the position `at`, once all that it can move to are done.
    pub fn step(
        &self,
        position: &PositionCode<'_>,
        writer: &mut Writer<'_>,
        outer: &Scope,
        table: &Table,
        at: &[Expr],
    ) -> Fit<Block> {
        let mark = self.write_mark(position, writer, outer, table)?;
        let mut step = Vec::new();
        let rules = &position.problem.rules;
        if !rules.endings.is_empty() || rules.stuck.iter().any(|line| line.outcome != Outcome::Lose) {
            let (vars, mut scope) = position.variables(writer, outer, position.reached())?;
            let mut body = position.endings(writer, &mut scope)?;
            body.push(when(table.at(values_of(&vars)), [true.returned()]));
            let unmarked = position.play(writer, scope, &|_| true.into())?;
            let [always, seldom] = [&body, &unmarked].map(|block| writer.code.operations(block, writer.language));
            let about = "A position that is not marked has no move to a loss.";
            let evaluate = writer.code.define("evaluate", about, &vars, Some(Type::Bool), [body, unmarked].concat());
            writer.code[evaluate].cost = Some(always + self.lost_share * seldom);
            step.push(table.set(at.to_vec(), evaluate.call(at.to_vec())));
        }
        step.push(when(table.at(at.to_vec()).negated(), [Stmt::Call(mark, at.to_vec())]));
        Ok(step)
    }

    fn write_mark(
        &self,
        position: &PositionCode<'_>,
        writer: &mut Writer<'_>,
        outer: &Scope,
        table: &Table,
    ) -> Fit<Func> {
        let (vars, mut scope) = position.variables(writer, outer, position.reached())?;
        let mut is_legal = Expr::from(true);
        for Comparison { left, op, right } in
            legality(position.problem.game, &Vec::from_iter((0..vars.len()).map(Num::Var)))
        {
            is_legal = is_legal.and(writer.guard(&mut scope, &left, op, &right)?);
        }
        let mut marks = Vec::new();
        for Retraction { clauses, source, tests } in &self.retractions {
            marks.extend(writer.clauses(&scope, clauses, &mut |writer, bound| {
                let mut scope = bound.clone();
                let mut has_move = within(writer, &mut scope, source, position.reached())?;
                for test in tests {
                    has_move = has_move.and(match test {
                        Cond::Compare(op, a, b) => writer.guard(&mut scope, a, *op, b)?,
                        _ => writer.cond(&scope, test)?,
                    });
                    scope.facts.assume(test, true);
                }
                let source = source.iter().map(|coordinate| writer.num(&scope, coordinate)).collect::<Fit<_>>()?;
                Ok(vec![when(has_move, [table.set(source, true)])])
            })?);
        }
        let cost = self.lost_share * writer.code.operations(&marks, writer.language);
        let about = "Every position with a move to this lost one is won.";
        let mark = writer.code.define("mark", about, &vars, None, vec![when(is_legal, marks)]);
        writer.code[mark].cost = Some(cost);
        Ok(mark)
    }
}

/// Counts the losses in two corners of `cuboid`, and supposes that they go on growing as a power of the volume.
fn share_of_losses(instance: &Instance, cuboid: &Cuboid, budget: &Budget) -> Fit<f64> {
    let mut session = Session::new(instance, budget);
    let mut count = |volume: f64| -> Fit<(f64, f64)> {
        let mut sides: Vec<Interval<i64>> = cuboid.iter().map(Interval::clamped).collect();
        let volume_of = |sides: &[Interval<i64>]| sides.iter().map(|side| side.count() as f64).product::<f64>();
        while volume_of(&sides) > volume
            && let Some(longest) = sides.iter_mut().max_by_key(|side| side.count())
        {
            longest.high -= (longest.count() + 3) / 4;
        }
        let mut losses = 1.0;
        for sum in positions_in(instance, &sides).flatten() {
            budget.spend(10)?;
            losses += f64::from(session.outcome(&sum)? == Outcome::Lose);
        }
        Ok((losses, volume_of(&sides)))
    };
    let (losses, volume) = count(SAMPLED_POSITIONS)?;
    let (fewer_losses, smaller) = count(volume / FEWER + 1.0)?;
    let power = ((losses / fewer_losses).ln() / (volume / smaller).ln()).clamp(0.0, 1.0);
    let share = losses / volume * (cuboid.volume() / volume).powf(power - 1.0);
    Ok(if share.is_nan() { 1.0 } else { share })
}
