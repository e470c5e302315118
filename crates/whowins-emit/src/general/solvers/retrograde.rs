//! Numbers the positions that play reaches from a start, and then passes wins and losses back along the moves. What they
//! never come to is a draw. A later start adds only the positions that are new.

use whowins_analysis::Interval;
use whowins_rules::Question;

use super::position::{by_lines, returning, value_left};
use super::store::{Store, value_bytes};
use super::{Preparation, Solver, packed, unpacked};
use crate::code::{Block, Builtin, Cell, Expr, Func, Op, Stmt, Term, Type, Unary, Var, choice, when};
use crate::lower::{Scope, Writer};
use crate::{Fit, Language};

/// Of the 64 bits of a word, as many as every language shifts alike.
const BITS: i32 = 32;

/// The program's lists, each with an entry for every position that has a number.
struct Graph {
    numbers: Store,
    positions: Var,
    /// 1 for a win, -1 for a loss, and 0 until it is either.
    result: Var,
    /// How many of its moves have no result yet.
    open: Var,
    /// The moves into it, each as its source; twice that and 1 for `again` where the game has any. In a dense graph it is
    /// a matrix of bits.
    sources: Var,
    is_dense: bool,
    has_again: bool,
    /// Where they are wanted: the plies, and `(plies, number)` for the positions that results are passed back from.
    plies: Option<(Var, Var)>,
    /// The positions whose result is still to be passed back.
    queue: Var,
}

/// A position whose moves are being linked.
struct Origin {
    number: Var,
    /// How many have been.
    count: Var,
    /// In a dense graph: where its row of words starts, and its bit in each.
    row: Var,
    bit: Var,
}

impl Graph {
    /// Notes a move to `to`.
    fn link(&self, from: &Origin, to: Var, again: Expr) -> Block {
        let Origin { number, count, row, bit } = *from;
        let counted = count.set(count + 1);
        if !self.is_dense {
            let source = if self.has_again { number * 2 + again.counted() } else { number.into() };
            return vec![Stmt::PushAt(self.sources, to.into(), source), counted];
        }
        let word = self.sources.at(row + to);
        vec![when((word.clone() & bit).equals(0), [self.sources.set_at(row + to, word + bit), counted])]
    }

    /// Passes the result of `to` back along all the moves into it.
    fn pass_back(&self, writer: &mut Writer<'_>, to: Var) -> Block {
        let [source, from, worth] = ["source", "from", "worth"].map(|name| writer.code.int(name));
        let Graph { result, open, .. } = *self;
        let mut settle = vec![result.set_at(from, worth), self.queue.push(from)];
        settle.extend(self.plies.map(|(plies, _)| plies.set_at(from, plies.at(to) + 1)));
        let is_again = if self.has_again { (source % 2).equals(1) } else { false.into() };
        let along_a_move = vec![
            worth.be(choice(is_again, result.at(to), result.at(to).apply(Unary::Neg))),
            open.set_at(from, open.at(from) - 1),
            when(result.at(from).equals(0).and(worth.above(0).or(open.at(from).equals(0))), settle),
        ];
        if self.is_dense {
            let [row, bits] = ["row", "bits"].map(|name| writer.code.int(name));
            let each_bit =
                [when((bits & 1).equals(1), along_a_move), bits.set(bits.op(Op::Shr, 1)), from.set(from + 1)];
            let each_word = [
                bits.be(self.sources.at(row * self.numbers.size() + to)),
                from.be(row * BITS),
                bits.above(0).repeat(1.0, each_bit),
            ];
            return vec![row.count(0, (result.length() - 1) / BITS, 1.0, each_word)];
        }
        let mut block = vec![match self.has_again {
            true => source.each(self.sources.at(to), 1.0, [vec![from.be(source / 2)], along_a_move].concat()),
            false => from.each(self.sources.at(to), 1.0, along_a_move),
        }];
        // With plies, a later start passes the same result back again, along its own moves alone.
        block.extend(self.plies.map(|_| self.sources.set_at(to, Type::ints().empty())));
        block
    }

    /// Passes back all results. Plies need the nearest first, so the sorted seeds are merged with the queue.
    fn spread(&self, writer: &mut Writer<'_>) -> Block {
        let [head, to] = ["head", "to"].map(|name| writer.code.int(name));
        let (queue, back) = (self.queue, self.pass_back(writer, to));
        let Some((plies, seeds)) = self.plies else {
            let round = [vec![to.be(queue.at(head)), head.set(head + 1)], back].concat();
            return vec![head.be(0), head.below(queue.length()).repeat(1.0, round)];
        };
        let next = writer.code.int("next_seed");
        let (has_seed, is_queued) = (next.below(seeds.length()), head.below(queue.length()));
        let is_nearer = is_queued.clone().negated().or(seeds.at(next).field(0).at_most(plies.at(queue.at(head))));
        let takes_seed = writer.code.variable("takes_seed", Type::Bool);
        let take = vec![
            takes_seed.be(has_seed.clone().and(is_nearer)),
            to.be(choice(takes_seed.into(), seeds.at(next).field(1), queue.at(head))),
            Stmt::If(takes_seed.into(), vec![next.set(next + 1)], vec![head.set(head + 1)]),
        ];
        let round = [take, back].concat();
        vec![
            seeds.set(Builtin::Sorted.of([seeds.into()])),
            head.be(0),
            next.be(0),
            has_seed.or(is_queued).repeat(1.0, round),
        ]
    }

    fn seed(&self, at: Var) -> Stmt {
        match self.plies {
            Some((plies, seeds)) => {
                seeds.push(Expr::Make(Type::Tuple(vec![Type::Int; 2]), vec![plies.at(at), at.into()]))
            }
            None => self.queue.push(at),
        }
    }
}

impl Solver<'_> {
    fn graph(&self, writer: &mut Writer<'_>, scope: &Scope) -> Fit<Graph> {
        let numbers = self.store(writer, scope, "numbers", &Interval::new(0, i32::MAX - 2))?;
        let has_again = self.play.moves.iter().any(|rule| rule.again.is_some());
        let moves: f64 = self.reach.arrivals().iter().map(|arrival| arrival.count).sum();
        let is_dense = !self.method.is_hashed
            && !has_again
            && !self.needs_plies()
            && moves * f64::from(BITS) > numbers.cells
            && 16.0 * moves * numbers.positions > self.resources.bytes / 2.0;
        let mut list = |name: &str, member: Type, about: &str| {
            let var = writer.code.variable(name, Type::list(member));
            writer.code[var].about = Some(about.to_owned()).filter(|about| !about.is_empty());
            var
        };
        let graph = Graph {
            positions: list("positions", Type::together(self.kinds()?), ""),
            result: list("result", Type::Int, self.about()),
            open: list("open", Type::Int, "How many of a position's moves have no result yet."),
            sources: list("sources", Type::ints(), "The moves into a position."),
            plies: self
                .needs_plies()
                .then(|| (list("plies", Type::Int, ""), list("seeds", Type::Tuple(vec![Type::Int; 2]), ""))),
            queue: list("queue", Type::Int, ""),
            numbers,
            is_dense,
            has_again,
        };
        if is_dense {
            writer.code[graph.sources].kind = Type::Array(Cell::Word);
        }
        Ok(graph)
    }

    /// The function that gives a position its number.
    fn numbering(&self, writer: &mut Writer<'_>, scope: &Scope, graph: &Graph) -> Fit<Func> {
        let own = self.parameters(writer, scope, 1.0)?;
        let known = writer.code.int("known");
        let mut body = Vec::new();
        let place = writer.held("place", graph.numbers.place(&own.values()), &mut body);
        body.extend([
            known.be(graph.numbers.get(writer, place.clone())),
            when(known.differs(graph.numbers.missing.clone()), [known.returned()]),
            graph.numbers.set(place, graph.result.length()),
            graph.positions.push(packed(&self.kinds()?, own.values())),
            graph.result.push(0),
            graph.open.push(0),
        ]);
        body.extend((!graph.is_dense).then(|| graph.sources.push(Type::ints().empty())));
        body.extend(graph.plies.map(|(plies, _)| plies.push(-1)));
        body.push((graph.result.length() - 1).returned());
        let func = writer.code.define("number_of", "", &own.vars, Some(Type::Int), body);
        writer.code[func].cost = Some(self.access(writer, &graph.numbers));
        Ok(func)
    }

    /// The function that links a position to its targets, with about how many moves there are in all.
    fn expansion(&self, writer: &mut Writer<'_>, scope: &Scope, graph: &Graph) -> Fit<(Func, f64)> {
        let mut own = self.parameters(writer, scope, graph.numbers.positions)?;
        own.scope.facts.learn_answers(Question::Score, Interval::new(0, i32::MAX));
        let (at, has_move) = (writer.code.int("at"), writer.code.variable("has_move", Type::Bool));
        let mut moves = 0.0;
        let mut body = by_lines(writer, &mut own.scope, &self.play.endings, &returning)?;
        let [count, row, bit] = ["count", "row", "bit"].map(|name| writer.code.int(name));
        let from = Origin { number: at, count, row, bit };
        body.extend([
            has_move.be(false),
            count.be(0),
            row.be(at / BITS * graph.numbers.size()),
            bit.be(1.op(Op::Shl, at % BITS)),
        ]);
        body.extend(self.each_move(writer, &own.scope, &[], &value_left, &mut |writer, inside, rule, number| {
            moves += inside.rounds;
            let to = writer.code.int("to");
            let mut block = vec![to.be(number), has_move.set(true)];
            let again = rule.again.as_ref().map_or(Ok(false.into()), |again| writer.cond(inside, again))?;
            let again = writer.held("again", again, &mut block);
            let (there, link) = (graph.result.at(to), graph.link(&from, to, again.clone()));
            if graph.plies.is_some() {
                block.push(when(there.differs(0).and(graph.sources.at(to).length().equals(0)), [graph.seed(to)]));
                block.extend(link);
            } else {
                let wins = when(there.clone().equals(choice(again, 1, -1)), [1.returned()]);
                block.push(Stmt::If(there.equals(0), link, vec![wins]));
            }
            Ok(block)
        })?);
        body.push(when(has_move.negated(), by_lines(writer, &mut own.scope, &self.play.stuck, &returning)?));
        body.extend([graph.open.set_at(at, count), choice(count.equals(0), -1, 0).returned()]);
        let about = "Links a position to its targets, and gives its result if that is plain already.";
        Ok((writer.code.define("expand", about, &[vec![at], own.vars].concat(), Some(Type::Int), body), moves))
    }

    pub(super) fn retrograde(&self, writer: &mut Writer<'_>, scope: &Scope) -> Fit<Preparation> {
        let graph = self.graph(writer, scope)?;
        let number_of = self.numbering(writer, scope, &graph)?;
        writer.answer_by(Question::Score, number_of);
        let (expand, moves) = self.expansion(writer, scope, &graph)?;

        let start = self.parameters(writer, scope, 1.0)?;
        let [at, number, sign] = ["at", "number", "sign"].map(|name| writer.code.int(name));
        let position = writer.code.variable("position", Type::together(self.kinds()?));
        let mut settle = vec![graph.result.set_at(at, sign)];
        settle.extend(graph.plies.map(|(plies, _)| plies.set_at(at, 0)).into_iter().chain([graph.seed(at)]));
        let round = [
            position.be(graph.positions.at(at)),
            sign.be(expand.call([vec![at.into()], unpacked(position, start.vars.len())].concat())),
            when(sign.differs(0), settle),
            at.set(at + 1),
        ];
        let language = writer.language;
        let expanding = writer.code.operations(&round, language);
        let empty = |writer: &Writer<'_>, list: Var| list.be(writer.code[list].kind.empty());
        let mut body =
            vec![at.be(graph.result.length()), number.be(number_of.call(start.values())), empty(writer, graph.queue)];
        body.extend(graph.plies.map(|(_, seeds)| empty(writer, seeds)));
        body.push(at.below(graph.result.length()).repeat(1.0, round));
        body.extend(graph.spread(writer));
        body.push(number.returned());
        let solve = writer.code.define(
            "solve",
            "The number of a position, once it is solved.",
            &start.vars,
            Some(Type::Int),
            body,
        );
        writer.code[solve].cost = Some(self.access(writer, &graph.numbers) + 10.0);

        let answers = [(Question::Score, "result_of", graph.result)].into_iter();
        for (question, name, list) in answers.chain(graph.plies.map(|(plies, _)| (Question::Plies, "plies_of", plies)))
        {
            let (own, number) = (self.parameters(writer, scope, 1.0)?, writer.code.int("number"));
            let body = vec![number.be(solve.call(own.values())), list.at(number).returned()];
            let func = writer.code.define(name, "", &own.vars, Some(Type::Int), body);
            writer.answer_by(question, func);
        }

        let Store { positions, cells, stage, .. } = graph.numbers;
        let work =
            positions * (expanding + 2.0 * language.allocation()) + moves * if graph.is_dense { 6.0 } else { 12.0 };
        let mut block = graph.numbers.made(writer, work);
        let lists = [graph.positions, graph.result, graph.open].into_iter().chain(graph.plies.map(|(plies, _)| plies));
        block.extend(lists.map(|list| empty(writer, list)));
        let a_move = if language == Language::Java { 24.0 } else { 12.0 };
        let (sources, bytes) = match graph.is_dense {
            true => {
                let words = (graph.numbers.size() / BITS + 1) * graph.numbers.size();
                (
                    graph.sources.be(Builtin::Filled(Cell::Word).costing(cells * cells / 16.0, [words, 0.into()])),
                    cells * cells / 4.0,
                )
            }
            false => (empty(writer, graph.sources), moves * a_move),
        };
        block.push(sources);
        let position_bytes: f64 = self.reach.extents.iter().map(|extent| value_bytes(extent, language)).sum();
        writer.code[graph.sources].bytes = bytes + positions * (100.0 + position_bytes);
        Ok(Preparation { stage, block })
    }
}
