//! Moves whose targets fill a stretch of one coordinate, such as `n - k for k in 1..m`.
//!
//! Such a move wins when the stretch holds a loss. A second table keeps the nearest loss at or before each position
//! along that coordinate, so one look at the stretch's last entry replaces the loop.

use std::collections::BTreeMap;

use whowins_rules::{BinOp, Clause, CmpOp, Int, Linear, MoveRule, Node, Num, PartRule, Set};

use super::Play;
use super::shape::Key;
use crate::Fit;
use crate::analysis::{End, Facts};
use crate::code::{Block, Expr, Op, Stmt, Term, Var, choice, when};
use crate::lower::{Scope, Writer};

/// A shorter loop is clearer than a second table.
const SHORT_LOOP: f64 = 30.0;

/// For some coordinates: the table of nearest losses, and whether the sweep runs down that coordinate.
pub(super) type Nearest = BTreeMap<usize, (Var, bool)>;

pub(super) struct Window<'a> {
    /// The clauses other than the innermost loop. None uses its variable.
    outer: Vec<Clause>,
    target: &'a [Num],
    pub(super) coordinate: usize,
    /// The least and the greatest value of that coordinate, legal or not.
    ends: [Num; 2],
}

fn stretch(facts: &Facts, set: &Set) -> Option<[Num; 2]> {
    match facts.resolve(set) {
        Set::Range(low, high) => Some([low, high]),
        Set::Const(ref known) if let [(low, high)] = known.runs() => Some([low.clone().into(), high.clone().into()]),
        Set::Upto(inner, cap) => stretch(facts, &inner).map(|[low, high]| [low, high.op(BinOp::Min, cap)]),
        _ => None,
    }
}

impl<'a> Window<'a> {
    /// `facts` are those at the position.
    pub(super) fn of(rule: &'a MoveRule, facts: &Facts) -> Option<Window<'a>> {
        let target = rule.single()?;
        let mut outer = rule.clauses.clone();
        let last = outer.iter().rposition(|clause| matches!(clause, Clause::For(..)))?;
        let Clause::For(slot, set) = &outer.remove(last) else { return None };
        let local = Num::Local(*slot);
        if outer[last..].iter().any(|clause| Node::from(clause).mentions(&local)) {
            return None;
        }
        let facts = facts.after(&outer);
        let moving: Vec<usize> =
            (0..target.len()).filter(|&index| Node::Num(&target[index]).mentions(&local)).collect();
        let &[coordinate] = &moving[..] else { return None };
        let mut rest = Linear::of(&target[coordinate]);
        let step = rest.coefficient(&local);
        rest.terms.retain(|term| term.0 != local);
        let suits = step.abs() == Int::ONE
            && !Node::Num(&rest.to_num()).mentions(&local)
            && facts.rounds(set, &End::Above) > SHORT_LOOP;
        let mut ends =
            stretch(&facts, set).filter(|_| suits)?.map(|end| rest.clone().plus(&Linear::of(&end), &step).to_num());
        if step.is_negative() {
            ends.reverse();
        }
        Some(Window { outer, target, coordinate, ends })
    }

    /// Runs `visit` on whether all the stretch is won, if it holds a legal position.
    pub(super) fn write(
        &self,
        play: &Play<'_>,
        writer: &mut Writer<'_>,
        scope: &Scope,
        (table, down): (Var, bool),
        visit: &dyn Fn(Expr) -> Block,
    ) -> Fit<Block> {
        let [mut low, mut high] = self.ends.clone();
        let declared = play.problem.game.state.get(self.coordinate).and_then(|variable| variable.range.clone());
        let reach = &play.shape.reach[self.coordinate];
        let boxed = reach
            .low
            .finite()
            .zip(reach.high.finite())
            .map(|(low, high)| (Num::from(low.clone()), Num::from(high.clone())));
        for (least, most) in declared.into_iter().chain(boxed) {
            low = low.op(BinOp::Max, least);
            high = high.op(BinOp::Min, most);
        }
        let (near, far, misses) = if down { (&low, &high, CmpOp::Gt) } else { (&high, &low, CmpOp::Lt) };
        let mut last = PartRule { copies: None, target: self.target.to_vec() };
        last.target[self.coordinate] = near.clone();
        writer.clauses(scope, &self.outer, &mut |writer, inner| {
            let mut inner = inner.clone();
            let legal = writer.guard(&mut inner, &low, CmpOp::Le, &high)?.and(play.allows(writer, &mut inner, &last)?);
            if inner.facts.is_impossible() {
                return Ok(Vec::new());
            }
            let loss =
                play.value(writer, &inner, std::slice::from_ref(&last), &|position| Expr::Index(table, position))?;
            Ok(vec![when(legal, visit(loss.op(Op::Compare(misses), writer.num(&inner, far)?)))])
        })
    }
}

/// The direction of the sweep along `coordinate`, where each position comes after its neighbour on that line.
pub(super) fn runs_down(order: &[Key], coordinate: usize) -> Option<bool> {
    (!order.contains(&Key::Total)).then(|| order.contains(&Key::Down(coordinate)))
}

/// Brings a table of nearest losses up to `position`, whose coordinate starts from `first` and is never `none`.
pub(super) fn record(
    table: Var,
    wins: Expr,
    position: &[Expr],
    coordinate: usize,
    down: bool,
    first: Expr,
    none: Expr,
) -> Stmt {
    let own = position[coordinate].clone();
    let mut before = position.to_vec();
    before[coordinate] = if down { own.clone() + 1 } else { own.clone() - 1 };
    let inherited = choice(own.clone().equals(first), none, Expr::Index(table, before));
    Stmt::Set(table, position.to_vec(), choice(wins, inherited, own))
}
