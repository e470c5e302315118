//! Retrograde analysis, for play that may loop: results spread backwards from the ends, and what is left is drawn.

use whowins_rules::Outcome;

use super::{MOST_ENTRIES, Play, Shape, Values, sizes};
use crate::code::{Block, Expr, Func, Stmt, Term, Type, Unary, Var, when};
use crate::contest::{Answer, Plan};
use crate::lower::{Scope, Writer};
use crate::problem::Problem;
use crate::{Fit, Unfit};

/// What following one move backwards costs, in simple operations: it misses the cache.
const BACKWARD_STEP: f64 = 4.0;

/// One entry for each result.
const SPARE: u64 = 3;

pub(crate) struct Retrograde<'a> {
    play: Play<'a>,
    sizes: Vec<u64>,
    result: Var,
    /// Gives a position's index, where the table leaves positions out. Three entries at its end stand for those.
    front: Option<Func>,
}

fn table(writer: &mut Writer<'_>, name: &str, size: u64, about: &str) -> Var {
    writer.code.global(name, Type::Table { flags: false, sizes: vec![size] }, about)
}

impl<'a> Retrograde<'a> {
    pub(crate) fn new(problem: &'a Problem<'a>, shape: &'a Shape, writer: &mut Writer<'_>) -> Fit<Retrograde<'a>> {
        let play = Play::new(problem, shape)?;
        let sizes = sizes(problem, play.stored())?;
        if play.values == Values::Grundy {
            return Err(Unfit::Because("sums and splits need play that is shown to end".to_owned()));
        }
        let result = table(writer, "result", sizes.iter().product::<u64>() + SPARE, Values::Scores.about());
        Ok(Retrograde { play: Play { values: Values::Scores, ..play }, sizes, result, front: None })
    }

    fn index(&self, position: Vec<Expr>) -> Expr {
        match self.front {
            Some(front) => Expr::Call(front, position),
            None => self.place(position),
        }
    }

    fn place(&self, position: Vec<Expr>) -> Expr {
        position
            .into_iter()
            .zip(&self.sizes)
            .fold(0.into(), |index: Expr, (coordinate, &size)| index * size + coordinate)
    }
}

impl Plan for Retrograde<'_> {
    fn prepare(&mut self, writer: &mut Writer<'_>, outer: &Scope, _: bool) -> Fit<Block> {
        let stored: u64 = self.sizes.iter().product();
        self.front =
            self.play.front(writer, outer, "place", &|outcome| (stored + outcome as u64).into(), &|position| {
                self.place(position)
            })?;
        let (play, result, rules) = (&self.play, self.result, &self.play.problem.rules);
        let (vars, mut scope) = play.position(writer, outer, play.stored())?;
        let count = stored + SPARE;
        let degree: f64 = rules.moves.iter().map(|rule| scope.facts.bindings(&rule.clauses)).sum();
        let most = count as f64 * degree;
        if most > MOST_ENTRIES {
            return Err(Unfit::Because(format!("it would keep {most:.1e} moves")));
        }
        let open = table(writer, "undecided", count, "How many moves of a position are not yet known to lose.");
        let head = table(writer, "head", count, "The moves into each position, as linked lists; 0 ends one.");
        let link = table(writer, "following", most as u64 + 1, "");
        let source = table(writer, "origin", most as u64 + 1, "");
        let queue =
            table(writer, "decided", count, "The positions that are won or lost, in the order of their discovery.");
        let [here, there, edge, edges, size, done, before] =
            ["here", "there", "edge", "edges", "size", "done", "before"].map(|name| writer.code.int(name));
        let decide = |position: Expr, score: Expr| {
            vec![result.set_at(position.clone(), score), queue.set_at(size, position), size.set(size + 1)]
        };
        let finish = |outcome| {
            let decided =
                if outcome == Outcome::Draw { Vec::new() } else { decide(here.into(), Values::Scores.of(outcome)) };
            [decided, vec![Stmt::Continue]].concat()
        };
        let record = |target: Expr| {
            let linked = [source.set_at(edges, here), link.set_at(edges, head.at(there)), head.set_at(there, edges)];
            [vec![there.be(target), edges.set(edges + 1), open.set_at(here, open.at(here) + 1)], linked.to_vec()]
                .concat()
        };
        let mut body = vec![here.be(self.place(vars.iter().map(|&var| var.into()).collect()))];
        body.extend(play.endings(writer, &mut scope, &rules.endings, &finish)?);
        body.extend(play.moves(writer, &mut scope, &|target| self.index(target), &record)?);
        body.push(when(open.at(here).above(0), [Stmt::Continue]));
        body.extend(play.endings(writer, &mut scope, &rules.stuck, &finish)?);
        for (var, range) in vars.iter().zip(play.stored()).rev() {
            let [low, high] = [&range.low, &range.high].map(|end| end.to_f64() as u64);
            body = vec![var.count(low, high, range.size(), body)];
        }
        let settles = result.at(before).equals(0).and(result.at(here).below(0).or(open.at(before).equals(0)));
        let backwards = vec![
            before.be(source.at(edge)),
            open.set_at(before, open.at(before) - 1),
            when(settles, decide(before.into(), result.at(here).apply(Unary::Neg))),
            edge.set(link.at(edge)),
        ];
        let spread = [
            here.be(queue.at(done)),
            edge.be(head.at(here)),
            edge.differs(0).repeat(degree * BACKWARD_STEP, backwards),
            done.set(done + 1),
        ];
        let clear = here.count(0, count - 1, count as f64, [result, open, head].map(|table| table.set_at(here, 0)));
        let ended = |outcome: Outcome| decide((stored + outcome as u64).into(), Values::Scores.of(outcome));
        let ends: Block = self.front.iter().flat_map(|_| [Outcome::Win, Outcome::Lose]).flat_map(ended).collect();
        let body = [
            vec![clear, edges.be(0), size.be(0)],
            ends,
            body,
            vec![done.be(0), done.below(size).repeat(count as f64, spread)],
        ]
        .concat();
        let about = "Wins and losses spread backwards along the moves. What they never reach is a draw.";
        Ok(vec![Stmt::Call(writer.code.define("fill_table", about, &[], None, body), Vec::new())])
    }

    fn answer(&mut self, writer: &mut Writer<'_>, scope: &Scope, _: &mut Block) -> Fit<Answer> {
        self.play.answer(writer, scope, &|position| self.result.at(self.index(position)))
    }
}
