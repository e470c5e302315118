//! Dynamic programs. They differ in the order of the positions, and share the code for one position.

mod memo;
mod retrograde;
mod shape;
mod sweep;
mod window;

use whowins_rules::{CmpOp, Ending, Node, Num, Outcome, PartRule};

use super::analysis::Interval;
use super::code::{Block, Expr, Func, Op, Term, Type, Unary, Var, when};
use super::contest::Answer;
use super::lower::{Scope, Writer};
use super::problem::Problem;
use super::{Fit, Unfit};
pub(super) use memo::Memo;
pub(super) use retrograde::Retrograde;
pub(super) use shape::Shape;
pub(super) use sweep::Sweep;
use window::{Nearest, Window};

/// The most entries of one table, in any language.
const MOST_ENTRIES: f64 = 2.4e8;

/// What is kept for each position.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Values {
    Wins,
    Scores,
    Grundy,
}

/// The code for the value of the position with these coordinates.
type Lookup<'l> = &'l dyn Fn(Vec<Expr>) -> Expr;

/// Writes the rules for one position.
struct Play<'a> {
    problem: &'a Problem<'a>,
    shape: &'a Shape,
    values: Values,
    nearest: Nearest,
}

impl Values {
    fn of(self, outcome: Outcome) -> Expr {
        if self == Values::Wins { (outcome == Outcome::Win).into() } else { [1, -1, 0][outcome as usize].into() }
    }

    fn kind(self) -> Type {
        if self == Values::Wins { Type::Bool } else { Type::Int }
    }

    fn name(self) -> &'static str {
        ["win", "result", "grundy"][self as usize]
    }

    fn about(self) -> &'static str {
        [
            "Whether the player to move wins.",
            "For the player to move: 1 is a win, 0 a draw, -1 a loss.",
            "Grundy values.",
        ][self as usize]
    }
}

/// The sizes of a table that holds the box `ranges`.
fn sizes(problem: &Problem<'_>, ranges: &[Interval]) -> Fit<Vec<u64>> {
    let lengths: Vec<f64> = ranges.iter().map(|range| range.high.to_f64().max(0.0) + 1.0).collect();
    if let Some(index) = lengths.iter().position(|length| length.is_infinite()) {
        return Err(Unfit::Because(format!("no bound on `{}` was found", problem.game.state_names().variables[index])));
    }
    match lengths.iter().product::<f64>() {
        entries if entries > MOST_ENTRIES => Err(Unfit::Because(format!("it would have {entries:.1e} entries"))),
        _ => Ok(lengths.iter().map(|&length| length as u64).collect()),
    }
}

impl<'a> Play<'a> {
    fn new(problem: &'a Problem<'a>, shape: &'a Shape) -> Fit<Play<'a>> {
        let rules = &problem.rules;
        if shape.reach.iter().any(Interval::is_empty) {
            return Err(Unfit::Because("no input within the limits is a legal start".to_owned()));
        }
        let values = if problem.needs_grundy() || rules.has_splits() {
            problem.require_grundy_values().map(|()| Values::Grundy)?
        } else if rules.endings.iter().chain(&rules.stuck).any(|line| line.outcome == Outcome::Draw) {
            Values::Scores
        } else {
            Values::Wins
        };
        Ok(Play { problem, shape, values, nearest: Nearest::new() })
    }

    /// Variables for a position in `ranges`, and the scope in which they are one.
    fn position(&self, writer: &mut Writer<'_>, outer: &Scope, ranges: &[Interval]) -> Fit<(Vec<Var>, Scope)> {
        let mut scope = outer.over_state();
        let names = self.problem.game.state_names().variables;
        scope.facts = shape::inside(&scope.facts, ranges);
        let vars: Vec<Var> = names.iter().map(|name| writer.code.int(name)).collect();
        for (index, &var) in vars.iter().enumerate() {
            scope.bind(Num::Var(index), var);
            writer.num(&scope, &Num::Var(index))?;
        }
        Ok((vars, scope))
    }

    /// The box that a table holds: all that play reaches, or only where it goes on if that is much less.
    fn stored(&self) -> &'a [Interval] {
        let [live, reach] =
            [&self.shape.live, &self.shape.reach].map(|ranges| ranges.iter().map(Interval::size).product::<f64>());
        if !self.problem.rules.endings.is_empty() && live > 0.0 && reach > 2.0 * live + 1e5 {
            &self.shape.live
        } else {
            &self.shape.reach
        }
    }

    /// Where the table leaves positions out, a function that tests the endings before it looks there.
    fn front(
        &self,
        writer: &mut Writer<'_>,
        outer: &Scope,
        name: &str,
        ended: &dyn Fn(Outcome) -> Expr,
        lookup: Lookup<'_>,
    ) -> Fit<Option<Func>> {
        if self.stored() == self.shape.reach {
            return Ok(None);
        }
        let (vars, mut scope) = self.position(writer, outer, &self.shape.reach)?;
        let mut body =
            self.endings(writer, &mut scope, &self.problem.rules.endings, &|outcome| vec![ended(outcome).returned()])?;
        let inside =
            Play::within(writer, &mut scope, &(0..vars.len()).map(Num::Var).collect::<Vec<_>>(), self.stored())?;
        body.push(when(inside.negated(), [ended(Outcome::Lose).returned()]));
        body.push(lookup(vars.iter().map(|&var| var.into()).collect()).returned());
        let about = "The table holds only the positions where the game is not over.";
        Ok(Some(writer.code.define(name, about, &vars, Some(self.values.kind()), body)))
    }

    /// Tests `lines` in order; `finish` must leave the block.
    fn endings(
        &self,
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

    /// Tests that `target` lies in `ranges`.
    fn within(writer: &mut Writer<'_>, scope: &mut Scope, target: &[Num], ranges: &[Interval]) -> Fit<Expr> {
        let mut all = Expr::from(true);
        for (coordinate, range) in target.iter().zip(ranges) {
            for (op, end) in [(CmpOp::Ge, &range.low), (CmpOp::Le, &range.high)] {
                if let Some(end) = end.finite() {
                    all = all.and(writer.guard(scope, coordinate, op, &end.clone().into())?);
                }
            }
        }
        Ok(all)
    }

    /// Tests that a move may leave `part`. Only moves from positions that play never reaches leave the box.
    fn allows(&self, writer: &mut Writer<'_>, scope: &mut Scope, part: &PartRule) -> Fit<Expr> {
        let mut inner = scope.clone();
        let present = part
            .copies
            .as_ref()
            .map_or(Ok(true.into()), |copies| writer.guard(&mut inner, copies, CmpOp::Gt, &0.into()))?;
        let mut legal = Expr::from(true);
        for (a, op, b) in self.problem.legality(&part.target) {
            legal = legal.and(writer.guard(&mut inner, &a, op, &b)?);
        }
        legal = legal.and(Play::within(writer, &mut inner, &part.target, &self.shape.reach)?);
        if part.copies.is_none() {
            *scope = inner;
        }
        Ok(present.negated().or(legal))
    }

    /// The value of legal `parts`, which lie in the box.
    fn value(&self, writer: &mut Writer<'_>, scope: &Scope, parts: &[PartRule], lookup: Lookup<'_>) -> Fit<Expr> {
        self.problem.combined(writer, scope, parts, &mut |writer, scope, target| {
            let mut scope = scope.clone();
            Play::within(writer, &mut scope, target, &self.shape.reach)?;
            Ok(lookup(target.iter().map(|coordinate| writer.num(&scope, coordinate)).collect::<Fit<_>>()?))
        })
    }

    /// Runs `visit` on the value of what each legal move leaves.
    fn moves(
        &self,
        writer: &mut Writer<'_>,
        scope: &mut Scope,
        lookup: Lookup<'_>,
        visit: &dyn Fn(Expr) -> Block,
    ) -> Fit<Block> {
        let mut block = writer.lets(scope, self.problem.rules.moves.iter().flat_map(|rule| rule.nodes()));
        for rule in &self.problem.rules.moves {
            if let Some(window) = Window::of(rule, &scope.facts)
                && let Some(&nearest) = self.nearest.get(&window.coordinate)
            {
                block.extend(window.write(self, writer, scope, nearest, visit)?);
                continue;
            }
            block.extend(writer.clauses(scope, &rule.clauses, &mut |writer, inner| {
                let mut inner = inner.clone();
                let mut legal = Expr::from(true);
                for part in &rule.parts {
                    legal = legal.and(self.allows(writer, &mut inner, part)?);
                }
                Ok(match legal {
                    _ if inner.facts.is_impossible() => Vec::new(),
                    legal => vec![when(legal, visit(self.value(writer, &inner, &rule.parts, lookup)?))],
                })
            })?);
        }
        Ok(block)
    }

    /// Works out a position at which no ending applies, from its moves; `finish` must leave the function.
    fn evaluate(
        &self,
        writer: &mut Writer<'_>,
        scope: &mut Scope,
        lookup: Lookup<'_>,
        finish: &dyn Fn(Expr) -> Block,
    ) -> Fit<Block> {
        let stuck = &self.problem.rules.stuck;
        let lost = self.values.of(Outcome::Lose);
        let always_lost = stuck.iter().all(|line| line.outcome == Outcome::Lose);
        let mut block = match self.values {
            Values::Grundy => {
                let options = writer.code.variable("options", Type::List);
                let moves = self.moves(writer, scope, lookup, &|value| vec![options.push(value)])?;
                return Ok([vec![options.be(Expr::EmptyList)], moves, finish(writer.mex().call([options]))].concat());
            }
            Values::Wins if always_lost => {
                let moves =
                    self.moves(writer, scope, lookup, &|wins| vec![when(wins.negated(), finish(true.into()))])?;
                return Ok([moves, finish(lost)].concat());
            }
            Values::Wins => {
                let count = writer.code.int("moves");
                let visit = |wins: Expr| vec![when(wins.negated(), finish(true.into())), count.set(count + 1)];
                [
                    vec![count.be(0)],
                    self.moves(writer, scope, lookup, &visit)?,
                    vec![when(count.above(0), finish(lost))],
                ]
                .concat()
            }
            Values::Scores => {
                let best = writer.code.int("best");
                let moves = self
                    .moves(writer, scope, lookup, &|score| vec![best.set(best.op(Op::Max, score.apply(Unary::Neg)))])?;
                [vec![best.be(-2)], moves, vec![when(best.differs(-2), finish(best.into()))]].concat()
            }
        };
        block.extend(self.endings(writer, scope, stuck, &|outcome| finish(self.values.of(outcome)))?);
        Ok(block)
    }

    fn answer(&self, writer: &mut Writer<'_>, scope: &Scope, lookup: Lookup<'_>) -> Fit<Answer> {
        let value = self.value(writer, scope, &self.problem.rules.start, lookup)?;
        Ok(match self.values {
            Values::Wins => Answer::wins(value),
            Values::Scores => Answer::Score(value),
            Values::Grundy => Answer::Grundy(value),
        })
    }
}
