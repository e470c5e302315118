//! Writes the rules for one position: its endings, its moves, and its value from those of their targets.

use whowins_analysis::{Comparison, Cuboid, legality};
use whowins_rules::{CmpOp, Ending, MoveRule, Node, Num, Outcome, PartRule};
use whowins_words::words;

use super::mex::Seen;
use super::window::{NearestLosses, Window};
use super::{Fit, Quantity, Unfit};
use crate::code::{Block, Expr, Func, Op, Term, Type, Unary, Var, when};
use crate::lower::{Scope, Writer};
use crate::plan::Answer;
use crate::problem::Problem;

/// A table leaves out the positions where the game is over only if that saves more than half and this many.
const WORTH_SAVING: f64 = 1e5;
/// Below the sign of every result.
const NO_MOVE_YET: i32 = -2;

/// The code for the value of the position with these coordinates.
pub(super) type Lookup<'l> = &'l dyn Fn(Vec<Expr>) -> Expr;
/// What is done with the value of an option.
pub(super) type Visit<'v> = &'v dyn Fn(Expr) -> Block;

pub(super) struct PositionCode<'a> {
    pub problem: &'a Problem<'a>,
    pub quantity: Quantity,
    /// Where a table of these replaces a loop.
    pub nearest_losses: Vec<NearestLosses>,
    /// Whether a look-up may work out another position.
    pub is_recursive: bool,
}

pub(super) fn values_of(vars: &[Var]) -> Vec<Expr> {
    vars.iter().map(|&var| var.into()).collect()
}

impl<'a> PositionCode<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Fit<PositionCode<'a>> {
        if problem.reach.positions.is_empty() {
            return Err(Unfit::because(words!(
                "no input within the limits is a legal start",
                "数据范围内没有合法的初始局面"
            )));
        }
        Ok(PositionCode {
            problem,
            quantity: Quantity::needed_by(problem)?,
            nearest_losses: Vec::new(),
            is_recursive: false,
        })
    }

    /// That of a map from positions to their values.
    pub fn memo_type(&self) -> Type {
        Type::Memo { flags: self.quantity == Quantity::Wins, width: self.problem.game.width() }
    }

    /// The box that play stays in.
    pub fn reached(&self) -> &'a Cuboid {
        &self.problem.reach.positions
    }

    /// The box that a table holds: all that play reaches, or only where it goes on if that is much less.
    pub fn tabled(&self) -> &'a Cuboid {
        let live = &self.problem.reach.live;
        let saves_much = self.reached().volume() > 2.0 * live.volume() + WORTH_SAVING;
        if saves_much && !live.is_empty() && !self.problem.rules.endings.is_empty() { live } else { self.reached() }
    }

    /// Variables for a position in `cuboid`, and the scope in which they are one.
    pub fn variables(&self, writer: &mut Writer<'_>, outer: &Scope, cuboid: &Cuboid) -> Fit<(Vec<Var>, Scope)> {
        let mut scope = outer.over_state();
        scope.facts = scope.facts.inside(cuboid);
        let names = self.problem.game.state_names().variables;
        let vars: Vec<Var> = names.iter().map(|name| writer.code.int(name)).collect();
        for (axis, &var) in vars.iter().enumerate() {
            scope.bind(Num::Var(axis), var);
            writer.require_word(&scope, &Num::Var(axis))?;
        }
        Ok((vars, scope))
    }

    /// Where the table leaves positions out, a function that tests the endings before it looks there.
    pub fn guarded_lookup(
        &self,
        writer: &mut Writer<'_>,
        outer: &Scope,
        name: &str,
        ended: &dyn Fn(Outcome) -> Expr,
        lookup: Lookup<'_>,
    ) -> Fit<Option<Func>> {
        if self.tabled() == self.reached() {
            return Ok(None);
        }
        let (vars, mut scope) = self.variables(writer, outer, self.reached())?;
        let finish = |outcome| vec![ended(outcome).returned()];
        let mut body = endings(writer, &mut scope, &self.problem.rules.endings, &finish)?;
        let position: Vec<Num> = (0..vars.len()).map(Num::Var).collect();
        let is_tabled = within(writer, &mut scope, &position, self.tabled())?;
        body.push(when(is_tabled.negated(), finish(Outcome::Lose)));
        body.push(lookup(values_of(&vars)).returned());
        let about = "The table holds only the positions where the game is not over.";
        Ok(Some(writer.code.define(name, about, &vars, Some(self.quantity.kind()), body)))
    }

    /// The function that works out a position in `cuboid`, with `lookup` for its options.
    pub fn evaluate(
        &self,
        writer: &mut Writer<'_>,
        outer: &Scope,
        cuboid: &Cuboid,
        lookup: Lookup<'_>,
        about: &str,
    ) -> Fit<Func> {
        let (vars, mut scope) = self.variables(writer, outer, cuboid)?;
        let body = [self.endings(writer, &mut scope)?, self.play(writer, scope, lookup)?].concat();
        Ok(writer.code.define("evaluate", about, &vars, Some(self.quantity.kind()), body))
    }

    /// Returns the value where an ending applies.
    pub fn endings(&self, writer: &mut Writer<'_>, scope: &mut Scope) -> Fit<Block> {
        endings(writer, scope, &self.problem.rules.endings, &|outcome| vec![self.quantity.of(outcome).returned()])
    }

    /// Returns the value where none does.
    pub fn play(&self, writer: &mut Writer<'_>, mut scope: Scope, lookup: Lookup<'_>) -> Fit<Block> {
        let rules = &self.problem.rules;
        let finish = |outcome| vec![self.quantity.of(outcome).returned()];
        let mut body = Vec::new();
        let stuck_player_loses = rules.stuck.iter().all(|line| line.outcome == Outcome::Lose);
        match self.quantity {
            Quantity::Grundy => body.extend(self.mex_of_options(writer, &mut scope, lookup)?),
            Quantity::Wins if stuck_player_loses => {
                body.extend(
                    self.moves(writer, &mut scope, lookup, &|wins| vec![when(wins.negated(), finish(Outcome::Win))])?,
                );
                body.extend(finish(Outcome::Lose));
            }
            Quantity::Wins => {
                body.extend(self.wins_if_it_has_moves(writer, &mut scope, lookup)?);
                body.extend(endings(writer, &mut scope, &rules.stuck, &finish)?);
            }
            Quantity::Sign => {
                body.extend(self.sign_if_it_has_moves(writer, &mut scope, lookup)?);
                body.extend(endings(writer, &mut scope, &rules.stuck, &finish)?);
            }
        }
        Ok(body)
    }

    fn mex_of_options(&self, writer: &mut Writer<'_>, scope: &mut Scope, lookup: Lookup<'_>) -> Fit<Block> {
        let seen = Seen::new(writer, scope, &self.problem.rules, self.is_recursive);
        let clear = vec![seen.clear(writer)];
        let moves = self.moves(writer, scope, lookup, &|value| vec![seen.add(value)])?;
        Ok([clear, moves, seen.return_mex(writer)].concat())
    }

    fn wins_if_it_has_moves(&self, writer: &mut Writer<'_>, scope: &mut Scope, lookup: Lookup<'_>) -> Fit<Block> {
        let count = writer.code.int("moves");
        let visit = |wins: Expr| vec![when(wins.negated(), [true.returned()]), count.set(count + 1)];
        let mut block = vec![count.be(0)];
        block.extend(self.moves(writer, scope, lookup, &visit)?);
        block.push(when(count.above(0), [false.returned()]));
        Ok(block)
    }

    fn sign_if_it_has_moves(&self, writer: &mut Writer<'_>, scope: &mut Scope, lookup: Lookup<'_>) -> Fit<Block> {
        let best = writer.code.int("best");
        let visit = |sign: Expr| vec![best.set(best.op(Op::Max, sign.apply(Unary::Neg)))];
        let mut block = vec![best.be(NO_MOVE_YET)];
        block.extend(self.moves(writer, scope, lookup, &visit)?);
        block.push(when(best.differs(NO_MOVE_YET), [best.returned()]));
        Ok(block)
    }

    /// Runs `visit` on the value of what each legal move leaves.
    pub fn moves(
        &self,
        writer: &mut Writer<'_>,
        scope: &mut Scope,
        lookup: Lookup<'_>,
        visit: Visit<'_>,
    ) -> Fit<Block> {
        let rules = &self.problem.rules.moves;
        let mut block = writer.lets(scope, rules.iter().flat_map(MoveRule::nodes));
        for rule in rules {
            let window = if self.nearest_losses.is_empty() { None } else { Window::of(rule, &scope.facts) };
            let table = |window: &Window| self.nearest_losses.iter().find(|table| table.axis == window.axis);
            block.extend(match &window {
                Some(window) if let Some(table) = table(window) => window.write(self, writer, scope, table, visit)?,
                _ => self.each_move(writer, scope, rule, lookup, visit)?,
            });
        }
        Ok(block)
    }

    fn each_move(
        &self,
        writer: &mut Writer<'_>,
        scope: &Scope,
        rule: &MoveRule,
        lookup: Lookup<'_>,
        visit: Visit<'_>,
    ) -> Fit<Block> {
        writer.clauses(scope, &rule.clauses, &mut |writer, bound| {
            let mut scope = bound.clone();
            let mut legal = Expr::from(true);
            for part in &rule.parts {
                legal = legal.and(self.allows(writer, &mut scope, part)?);
            }
            if scope.facts.is_impossible() {
                return Ok(Vec::new());
            }
            Ok(vec![when(legal, visit(self.value(writer, &scope, &rule.parts, lookup)?))])
        })
    }

    /// Tests that a move may leave `part`. Only moves from positions that play never reaches leave the box.
    pub fn allows(&self, writer: &mut Writer<'_>, scope: &mut Scope, part: &PartRule) -> Fit<Expr> {
        let mut inner = scope.clone();
        let is_present = match &part.copies {
            Some(copies) => writer.guard(&mut inner, copies, CmpOp::Gt, &0.into())?,
            None => true.into(),
        };
        let mut legal = Expr::from(true);
        for Comparison { left, op, right } in legality(self.problem.game, &part.target) {
            legal = legal.and(writer.guard(&mut inner, &left, op, &right)?);
        }
        legal = legal.and(within(writer, &mut inner, &part.target, self.reached())?);
        if part.copies.is_none() {
            *scope = inner;
        }
        Ok(is_present.negated().or(legal))
    }

    /// The value of legal `parts`, which lie in the box.
    pub fn value(&self, writer: &mut Writer<'_>, scope: &Scope, parts: &[PartRule], lookup: Lookup<'_>) -> Fit<Expr> {
        writer.nim_sum(scope, parts, &mut |writer, scope, position| {
            let mut scope = scope.clone();
            within(writer, &mut scope, position, self.reached())?;
            Ok(lookup(position.iter().map(|coordinate| writer.num(&scope, coordinate)).collect::<Fit<_>>()?))
        })
    }

    /// The answer for the inputs in `scope`.
    pub fn answer(&self, writer: &mut Writer<'_>, scope: &Scope, lookup: Lookup<'_>) -> Fit<Answer> {
        Ok(self.quantity.answer(self.value(writer, scope, &self.problem.rules.start, lookup)?))
    }
}

/// Tests `lines` in order; `finish` must leave the block.
pub(super) fn endings(
    writer: &mut Writer<'_>,
    scope: &mut Scope,
    lines: &[Ending],
    finish: &dyn Fn(Outcome) -> Block,
) -> Fit<Block> {
    let mut block = Vec::new();
    for line in lines {
        block.extend(writer.lets(scope, [Node::Cond(&line.condition)]));
        let test = writer.cond(scope, &line.condition)?;
        scope.facts.assume(&line.condition, false);
        block.push(when(if scope.facts.is_impossible() { true.into() } else { test }, finish(line.outcome)));
    }
    Ok(block)
}

/// Tests that `position` lies in `cuboid`, and goes on with that as a fact.
pub(super) fn within(writer: &mut Writer<'_>, scope: &mut Scope, position: &[Num], cuboid: &Cuboid) -> Fit<Expr> {
    let mut all = Expr::from(true);
    for (coordinate, side) in position.iter().zip(cuboid.iter()) {
        for (op, end) in [(CmpOp::Ge, &side.low), (CmpOp::Le, &side.high)] {
            if let Some(end) = end.finite() {
                all = all.and(writer.guard(scope, coordinate, op, &end.clone().into())?);
            }
        }
    }
    Ok(all)
}
