//! A table that is filled in an order in which every move leads to an earlier position.

use std::collections::BTreeSet;

use whowins_rules::{BinOp, Int};

use super::shape::Key;
use super::window::{self, Window};
use super::{Play, Shape, Values, sizes};
use crate::analysis::{End, Interval};
use crate::code::{Block, Expr, Func, Loop, Op, Stmt, Term, Type, Var, when};
use crate::contest::{Answer, Plan};
use crate::lower::{Scope, Writer};
use crate::problem::Problem;
use crate::{Fit, Unfit};

pub(crate) struct Sweep<'a> {
    play: Play<'a>,
    order: &'a [Key],
    ranges: &'a [Interval],
    table: Var,
    /// Tests the endings before it reads the table, where that leaves them out.
    front: Option<Func>,
}

fn end(end: &End) -> Expr {
    end.finite().cloned().unwrap_or(Int::ZERO).into()
}

impl<'a> Sweep<'a> {
    pub(crate) fn new(problem: &'a Problem<'a>, shape: &'a Shape, writer: &mut Writer<'_>) -> Fit<Sweep<'a>> {
        let mut play = Play::new(problem, shape)?;
        let ranges = play.stored();
        let kind = Type::Table { flags: play.values == Values::Wins, sizes: sizes(problem, ranges)? };
        let order = shape
            .order
            .as_deref()
            .ok_or_else(|| Unfit::Because("no order was found in which every move leads backwards".to_owned()))?;
        let table = writer.code.global(play.values.name(), kind, play.values.about());
        let facts = super::shape::inside(&Scope::over_inputs(problem.facts.clone()).over_state().facts, ranges);
        let windows = problem.rules.moves.iter().filter_map(|rule| Window::of(rule, &facts));
        for index in windows
            .filter(|_| play.values == Values::Wins && ranges == shape.reach)
            .map(|window| window.coordinate)
            .collect::<BTreeSet<_>>()
        {
            let Some(down) = window::runs_down(order, index) else { continue };
            let name = &problem.game.state_names().variables[index];
            let side = if down { "least" } else { "greatest" };
            let about = format!("The {side} losing {name} {} to this one.", if down { "down" } else { "up" });
            let kind = Type::Table { flags: false, sizes: sizes(problem, ranges)? };
            play.nearest.insert(index, (writer.code.global(&format!("losing_{name}"), kind, &about), down));
        }
        Ok(Sweep { play, order, ranges, table, front: None })
    }

    fn lookup(&self, position: Vec<Expr>) -> Expr {
        match self.front {
            Some(front) => Expr::Call(front, position),
            None => Expr::Index(self.table, position),
        }
    }

    fn write_evaluate(&self, writer: &mut Writer<'_>, outer: &Scope) -> Fit<Func> {
        let (play, values) = (&self.play, self.play.values);
        let (vars, mut scope) = play.position(writer, outer, self.ranges)?;
        let mut body = play
            .endings(writer, &mut scope, &play.problem.rules.endings, &|outcome| vec![values.of(outcome).returned()])?;
        body.extend(
            play.evaluate(writer, &mut scope, &|position| self.lookup(position), &|value| vec![value.returned()])?,
        );
        Ok(writer.code.define(
            "evaluate",
            "Every move leads to a position that is already known.",
            &vars,
            Some(values.kind()),
            body,
        ))
    }

    /// The loops around `body`, which run to `tops`.
    fn loops(&self, writer: &mut Writer<'_>, vars: &[Var], tops: &[Expr], mut body: Block) -> Block {
        let heaps = &self.play.shape.heaps;
        let total = writer.code.int("total");
        // Inside a loop over the total, the last heap follows from the others.
        let mut derived = self.order.contains(&Key::Total);
        for &key in self.order.iter().rev() {
            let (Key::Up(index) | Key::Down(index)) = key else {
                let range =
                    heaps.iter().fold(Interval::new(0, 0), |sum, &index| sum.binary(BinOp::Add, &self.ranges[index]));
                body = vec![total.count(end(&range.low), end(&range.high), range.size(), body)];
                continue;
            };
            let var = vars[index];
            let low = end(&self.ranges[index].low);
            let high = tops[index].clone();
            body = if heaps.contains(&index) && std::mem::take(&mut derived) {
                let rest = heaps
                    .iter()
                    .filter(|&&other| other != index)
                    .fold(Expr::from(total), |rest, &other| rest - vars[other]);
                vec![var.be(rest), when(var.at_least(low).and(var.at_most(high)), body)]
            } else {
                vec![Stmt::Loop(
                    Loop::Range { var, low, high, down: key == Key::Down(index) },
                    self.ranges[index].size(),
                    body,
                )]
            };
        }
        body
    }
}

impl Plan for Sweep<'_> {
    fn prepare(&mut self, writer: &mut Writer<'_>, scope: &Scope, one_start: bool) -> Fit<Block> {
        let problem = self.play.problem;
        let shape = self.play.shape;
        let values = self.play.values;
        let table = self.table;
        self.front = self
            .play
            .front(writer, scope, "value", &|outcome| values.of(outcome), &|position| Expr::Index(table, position))?;
        let evaluate = self.write_evaluate(writer, scope)?;
        let (vars, _) = self.play.position(writer, scope, self.ranges)?;
        let mut tops = Vec::new();
        let mut params = Vec::new();
        let mut arguments = Vec::new();
        for (index, (range, name)) in self.ranges.iter().zip(problem.game.state_names().variables).enumerate() {
            tops.push(end(&range.high));
            if one_start && shape.shrinks[index] && range.size() > 2.0 {
                let start = &problem.rules.start[0].target[index];
                let top = writer.code.int(&format!("max_{name}"));
                let value = writer.num(scope, start)?;
                arguments.push(if scope.facts.range(start).high <= range.high {
                    value
                } else {
                    value.op(Op::Min, end(&range.high))
                });
                params.push(top);
                tops[index] = top.into();
            }
        }
        let position: Vec<Expr> = vars.iter().map(|&var| var.into()).collect();
        let mut step = vec![Stmt::Set(table, position.clone(), evaluate.call(position.clone()))];
        for (&index, &(nearest, down)) in &self.play.nearest {
            let range = &self.ranges[index];
            let (first, none) =
                if down { (tops[index].clone(), end(&range.high) + 1) } else { (end(&range.low), (-1).into()) };
            step.push(window::record(
                nearest,
                Expr::Index(table, position.clone()),
                &position,
                index,
                down,
                first,
                none,
            ));
        }
        let body = self.loops(writer, &vars, &tops, step);
        Ok(vec![Stmt::Call(writer.code.define("fill_table", "", &params, None, body), arguments)])
    }

    fn answer(&mut self, writer: &mut Writer<'_>, scope: &Scope, _: &mut Block) -> Fit<Answer> {
        self.play.answer(writer, scope, &|position| self.lookup(position))
    }
}
