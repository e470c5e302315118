//! Retrograde analysis, for play that may loop: results spread backwards from the ends, and what is left is drawn.
//!
//! The program numbers the positions, lists the moves into each, and then works through a queue of decided positions.

use whowins_rules::Outcome;
use whowins_words::words;

use super::position::{PositionCode, endings, values_of};
use super::{Quantity, table_sizes};
use crate::code::{Block, Expr, Func, Stmt, Term, Type, Unary, Var, when};
use crate::lower::{Repeats, Scope, Writer};
use crate::plan::{Answer, Plan, Starts};
use crate::problem::Problem;
use crate::unfit::roughly;
use crate::{Fit, Unfit};

/// What following one move backwards costs, in simple operations: it misses the cache.
const BACKWARD_STEP: f64 = 4.0;

pub(crate) struct Retrograde<'a> {
    position: PositionCode<'a>,
    sizes: Vec<u64>,
    /// After the positions it has one entry for each outcome, which stands for all that the table leaves out.
    result: Var,
    /// Gives a position's number, where the table leaves positions out.
    guarded_place: Option<Func>,
}

/// The program's tables and counters.
struct Graph {
    /// How many entries the tables by position have, and the most moves from one position.
    positions: u64,
    degree: f64,
    result: Var,
    undecided: Var,
    head: Var,
    following: Var,
    origin: Var,
    queue: Var,
    queue_len: Var,
    edges: Var,
    /// The position at hand.
    here: Var,
}

fn table(writer: &mut Writer<'_>, name: &str, size: u64, about: &str) -> Var {
    writer.code.global(name, Type::Table { flags: false, sizes: vec![size] }, about)
}

impl<'a> Retrograde<'a> {
    pub fn new(problem: &'a Problem<'a>, writer: &mut Writer<'_>) -> Fit<Retrograde<'a>> {
        let mut position = PositionCode::new(problem)?;
        if position.quantity == Quantity::Grundy {
            return Err(Unfit::because(words!(
                "sums and splits need play that is shown to end",
                "求和与拆分需要证明对局一定结束"
            )));
        }
        position.quantity = Quantity::Sign;
        let sizes = table_sizes(problem, position.tabled())?;
        let entries = sizes.iter().product::<u64>() + Outcome::ALL.len() as u64;
        let result = table(writer, "result", entries, Quantity::Sign.about());
        Ok(Retrograde { position, sizes, result, guarded_place: None })
    }

    /// The number of a position in the table.
    fn place(&self, position: Vec<Expr>) -> Expr {
        position
            .into_iter()
            .zip(&self.sizes)
            .fold(0.into(), |place: Expr, (coordinate, &size)| place * size + coordinate)
    }

    /// The number that stands for the positions that are left out and have this outcome.
    fn place_of_ended(&self, outcome: Outcome) -> Expr {
        (self.sizes.iter().product::<u64>() + outcome as u64).into()
    }

    /// The number of any position that play reaches.
    fn place_of_any(&self, position: Vec<Expr>) -> Expr {
        match self.guarded_place {
            Some(guarded) => Expr::Call(guarded, position),
            None => self.place(position),
        }
    }

    fn declare_graph(&self, writer: &mut Writer<'_>, at_position: &Scope) -> Fit<Graph> {
        let positions = self.sizes.iter().product::<u64>() + Outcome::ALL.len() as u64;
        let rules = &self.position.problem.rules.moves;
        let degree: f64 = rules.iter().map(|rule| at_position.facts.bindings(&rule.clauses)).sum();
        let moves = positions as f64 * degree;
        if moves > self.position.problem.resources.bytes {
            return Err(Unfit::too_large(words!("it would keep {} moves", "它要保存 {} 种走法", roughly(moves))));
        }
        let about_queue = "The positions that are won or lost, in the order of their discovery.";
        Ok(Graph {
            positions,
            degree,
            result: self.result,
            undecided: table(writer, "undecided", positions, "How many moves of a position are not yet known to lose."),
            head: table(writer, "head", positions, "The moves into each position, as linked lists; 0 ends one."),
            following: table(writer, "following", moves as u64 + 1, ""),
            origin: table(writer, "origin", moves as u64 + 1, ""),
            queue: table(writer, "decided", positions, about_queue),
            queue_len: writer.code.int("size"),
            edges: writer.code.int("edges"),
            here: writer.code.int("here"),
        })
    }

    /// The loops that list every move, and decide the positions where play is over.
    fn list_moves(&self, writer: &mut Writer<'_>, graph: &Graph, vars: &[Var], mut scope: Scope) -> Fit<Block> {
        let Graph { here, undecided, .. } = *graph;
        let rules = &self.position.problem.rules;
        let there = writer.code.int("there");
        let finish = |outcome| [graph.decide_as(here.into(), outcome), vec![Stmt::Continue]].concat();
        let add_move = |target: Expr| [vec![there.be(target)], graph.add_move(there)].concat();
        let mut body = vec![here.be(self.place(values_of(vars)))];
        body.extend(endings(writer, &mut scope, &rules.endings, &finish)?);
        body.extend(self.position.moves(writer, &mut scope, &|target| self.place_of_any(target), &add_move)?);
        body.push(when(undecided.at(here).above(0), [Stmt::Continue]));
        body.extend(endings(writer, &mut scope, &rules.stuck, &finish)?);
        for (var, side) in vars.iter().zip(self.position.tabled().iter()).rev() {
            body = vec![var.count(side.low.to_f64() as u64, side.high.to_f64() as u64, side.size(), body)];
        }
        Ok(body)
    }
}

impl Graph {
    fn clear(&self) -> Block {
        let Graph { here, positions, .. } = *self;
        let zeros = [self.result, self.undecided, self.head].map(|table| table.set_at(here, 0));
        vec![here.count(0, positions - 1, positions as f64, zeros), self.edges.be(0), self.queue_len.be(0)]
    }

    fn decide(&self, position: Expr, sign: Expr) -> Block {
        let Graph { result, queue, queue_len, .. } = *self;
        vec![result.set_at(position.clone(), sign), queue.set_at(queue_len, position), queue_len.set(queue_len + 1)]
    }

    /// A draw is what a position is until it is decided.
    fn decide_as(&self, position: Expr, outcome: Outcome) -> Block {
        if outcome == Outcome::Draw { Vec::new() } else { self.decide(position, Quantity::Sign.of(outcome)) }
    }

    /// From the position at hand.
    fn add_move(&self, there: Var) -> Block {
        let Graph { here, undecided, head, following, origin, edges, .. } = *self;
        vec![
            edges.set(edges + 1),
            undecided.set_at(here, undecided.at(here) + 1),
            origin.set_at(edges, here),
            following.set_at(edges, head.at(there)),
            head.set_at(there, edges),
        ]
    }

    /// Works through the queue.
    fn spread(&self, writer: &mut Writer<'_>) -> Block {
        let Graph { here, result, undecided, head, following, origin, queue, queue_len, .. } = *self;
        let [edge, done, before] = ["edge", "done", "before"].map(|name| writer.code.int(name));
        let is_forced = result.at(here).below(0).or(undecided.at(before).equals(0));
        let is_news = result.at(before).equals(0).and(is_forced);
        let follow_back = vec![
            before.be(origin.at(edge)),
            undecided.set_at(before, undecided.at(before) - 1),
            when(is_news, self.decide(before.into(), result.at(here).apply(Unary::Neg))),
            edge.set(following.at(edge)),
        ];
        let take_next = [
            here.be(queue.at(done)),
            edge.be(head.at(here)),
            edge.differs(0).repeat(self.degree * BACKWARD_STEP, follow_back),
            done.set(done + 1),
        ];
        vec![done.be(0), done.below(queue_len).repeat(self.positions as f64, take_next)]
    }
}

impl Plan for Retrograde<'_> {
    fn prepare(&mut self, writer: &mut Writer<'_>, outer: &Scope, _: Starts) -> Fit<Block> {
        let ended = |outcome| self.place_of_ended(outcome);
        self.guarded_place =
            self.position.guarded_lookup(writer, outer, "place", &ended, &|inside| self.place(inside))?;
        let (vars, scope) = self.position.variables(writer, outer, self.position.tabled())?;
        let graph = self.declare_graph(writer, &scope)?;
        let mut body = graph.clear();
        if self.guarded_place.is_some() {
            for outcome in Outcome::ALL {
                body.extend(graph.decide_as(self.place_of_ended(outcome), outcome));
            }
        }
        let repeats = Repeats { times: writer.load.preparations * graph.positions as f64, hardness: 1.0 };
        body.extend(writer.repeating(repeats, |writer| self.list_moves(writer, &graph, &vars, scope))?);
        body.extend(graph.spread(writer));
        let about = "Wins and losses spread backwards along the moves. What they never reach is a draw.";
        Ok(vec![Stmt::Call(writer.code.define("fill_table", about, &[], None, body), Vec::new())])
    }

    fn answer(&mut self, writer: &mut Writer<'_>, scope: &Scope, _: &mut Block) -> Fit<Answer> {
        self.position.answer(writer, scope, &|position| self.result.at(self.place_of_any(position)))
    }
}
