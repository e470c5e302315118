//! The loops and guards of a run of clauses, over sets, lists and texts.

use whowins_analysis::{End, Extent};
use whowins_rules::{BinOp, Clause, CmpOp, Cond, Data, Linear, Node, Num, Pattern, Set};

use super::searches::is_walked_in_order;
use super::{Scope, Writer, kind_for, number};
use crate::Fit;
use crate::code::{Block, Expr, Stmt, Term, Type, Var, when};
use crate::lower::sets::Body;
use crate::terms::{SLICE, arguments_of, minus};

/// How often a body must run for one binding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Visits {
    /// And in any order, as for the moves.
    AtLeastOnce,
    /// Once, as for a comprehension.
    InOrder,
}

/// A loop that is being written.
pub(super) struct Round<'r> {
    pub clause: &'r Clause,
    pub rest: &'r [Clause],
    /// What the body works out.
    pub within: &'r [Node<'r>],
    pub visits: Visits,
}

impl Writer<'_> {
    /// Runs `body` for the bindings of the clauses' variables. `within` is what it works out: the parts of that which
    /// no round changes come before the loop.
    pub(crate) fn bindings(
        &mut self,
        scope: &Scope,
        clauses: &[Clause],
        within: &[Node<'_>],
        visits: Visits,
        body: Body<'_>,
    ) -> Fit<Block> {
        let Some((clause, rest)) = clauses.split_first() else { return body(self, scope) };
        if scope.facts.after(std::slice::from_ref(clause)).is_impossible() {
            return Ok(Vec::new());
        }
        let round = Round { clause, rest, within, visits };
        let (mut scope, mut block) = (scope.clone(), Vec::new());
        if let Clause::If(test) = clause {
            let share = share_passing(test);
            let inside = self.bindings(&scope.given(test, true).repeated(share), rest, within, visits, body)?;
            return Ok(vec![when(self.cond(&scope, test)?, self.seldom(inside, share))]);
        }
        self.before_the_loop(&mut scope, &round, &mut block);
        block.extend(match self.shortcut(&scope, &round, body)? {
            Some(short) => short,
            None => self.plain_loop(&scope, &round, body)?,
        });
        Ok(block)
    }

    fn plain_loop(&mut self, scope: &Scope, round: &Round<'_>, body: Body<'_>) -> Fit<Block> {
        let members = match round.clause {
            Clause::For(slot, set) if round.visits == Visits::AtLeastOnce || is_walked_in_order(set) => {
                let var = self.local(&Pattern::Slot(*slot), Type::Int);
                let rounds = scope.facts.rounds(set, &End::Above);
                // A range that grows with an outer loop has half its greatest size on average.
                let is_triangular = matches!(set, Set::Range(low, high) if Linear::of(&minus(high, low.clone())).terms.iter().any(|(atom, _)| matches!(atom, Num::Local(_))));
                let share = if is_triangular { 0.5 } else { 1.0 };
                let inside = self.round(scope, round, var.into(), share * rounds, body)?;
                let inside = self.seldom(inside, share);
                return self.walk(scope, set, None, var, inside);
            }
            other => walked(other),
        };
        let extent = scope.facts.extent(&members);
        self.require_characters(&extent)?;
        if let Some(arguments) = arguments_of(&members, SLICE).filter(|_| scope.bound(&number(&members)).is_none()) {
            let (rounds, mut block) = (extent.length().mean, Vec::new());
            let kind = kind_for(&extent)?;
            let places = self.places(scope, arguments, &kind, &mut block)?;
            let inside = self.round(scope, round, places.member(), rounds, body)?;
            block.extend(places.each(rounds, inside));
            return Ok(block);
        }
        let mut block = Vec::new();
        let list = match &extent {
            Extent::Tuple(_) => self.listed(scope, &members, &Type::list(kind_for(&extent.member())?))?,
            _ => self.whole(scope, &members)?,
        };
        let list = self.held("items", list, &mut block);
        let var = self.local(&pattern_of(round.clause), self.code.kind_of(&list).member());
        let rounds = extent.length().mean;
        block.push(var.each(list, rounds, self.round(scope, round, var.into(), rounds, body)?));
        Ok(block)
    }

    /// The same block, for an estimate by which it runs only that share of the times.
    pub(crate) fn seldom(&self, mut block: Block, share: f64) -> Block {
        if share < 1.0 && !block.is_empty() {
            block.insert(0, Stmt::Charge((share - 1.0) * self.code.operations(&block, self.language)));
        }
        block
    }

    /// A variable for what `pattern` stands for.
    pub(super) fn local(&mut self, pattern: &Pattern, kind: Type) -> Var {
        let name = if let Pattern::Slot(slot) = pattern { self.game.locals.get(*slot) } else { None };
        self.code.variable(name.map_or("item", String::as_str), kind)
    }

    /// One of about `rounds` rounds of a loop, in which it has come to `member`.
    pub(super) fn round(
        &mut self,
        scope: &Scope,
        round: &Round<'_>,
        member: Expr,
        rounds: f64,
        body: Body<'_>,
    ) -> Fit<Block> {
        let mut block = Vec::new();
        let inside = self.entered(scope, round.clause, member, &mut block)?.repeated(rounds);
        block.extend(self.bindings(&inside, round.rest, round.within, round.visits, body)?);
        Ok(block)
    }

    /// The scope in which the loop of `clause` has come to `member`.
    pub(super) fn entered(&mut self, scope: &Scope, clause: &Clause, member: Expr, block: &mut Block) -> Fit<Scope> {
        let mut inside = scope.clone();
        inside.facts.enter(clause);
        let extent =
            if let Clause::Each(_, members) = clause { scope.facts.extent(members).member() } else { Extent::Nothing };
        self.unpack(&mut inside, &pattern_of(clause), member, &extent, block)?;
        Ok(inside)
    }

    fn unpack(
        &mut self,
        scope: &mut Scope,
        pattern: &Pattern,
        value: Expr,
        extent: &Extent,
        block: &mut Block,
    ) -> Fit<()> {
        match pattern {
            Pattern::Slot(slot) => {
                let value = self.held(self.game.locals.get(*slot).map_or("k", String::as_str), value, block);
                scope.bind_local(*slot, value);
            }
            Pattern::Members(patterns, _) => {
                scope.require_safe(|| extent.length().bound.range.at_least(patterns.len() as i64))?;
                for (place, own) in patterns.iter().enumerate() {
                    let whole = value.clone();
                    let member = if let Extent::Tuple(_) = extent { whole.field(place) } else { whole.member(place) };
                    self.unpack(scope, own, member, &extent.member_at(Some(place)), block)?;
                }
            }
        }
        Ok(())
    }
}

/// What a loop walks.
pub(super) fn walked(clause: &Clause) -> Data {
    match clause {
        Clause::For(_, set) => set.clone().into(),
        Clause::Each(_, members) => members.clone(),
        Clause::If(test) => test.clone().into(),
    }
}

fn pattern_of(clause: &Clause) -> Pattern {
    match clause {
        Clause::For(slot, _) => Pattern::Slot(*slot),
        Clause::Each(pattern, _) => pattern.clone(),
        Clause::If(_) => Pattern::Members(Vec::new(), Default::default()),
    }
}

/// About what share of all positions pass `test`: half have a given bit.
fn share_passing(test: &Cond) -> f64 {
    let is_bit = |num: &Num| {
        matches!(num, Num::Binary(BinOp::And, shifted, one, _)
            if **one == 1.into() && matches!(&**shifted, Num::Binary(BinOp::Shr, mask, ..) if matches!(**mask, Num::Var(_))))
    };
    match test {
        Cond::And(all) => all.iter().map(share_passing).product(),
        Cond::Compare(CmpOp::Eq | CmpOp::Ne, bit, Num::Const(_)) if is_bit(bit) => 0.5,
        _ => 1.0,
    }
}
