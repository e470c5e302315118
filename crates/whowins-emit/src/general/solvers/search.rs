//! Searches from the start, with a memo. They visit only what play reaches, and stop at the first winning move.

use whowins_rules::Question;

use super::position::returning;
use super::store::value_bytes;
use super::{Preparation, Solver, packed, unpacked};
use crate::Fit;
use crate::code::{Expr, Stmt, Term, Type, when};
use crate::lower::{Scope, Writer};

const LOOPS: &str = "play can go on for ever, so the game has no value";

impl Solver<'_> {
    pub(super) fn recursion(&self, writer: &mut Writer<'_>, scope: &Scope) -> Fit<Preparation> {
        let memo = self.store(writer, scope, "memo", &self.values())?;
        let own = self.parameters(writer, scope, memo.positions)?;
        let solve = writer.code.define("solve", self.about(), &own.vars, Some(Type::Int), Vec::new());
        writer.code[solve].cost = Some(self.access(writer, &memo));
        writer.answer_by(Question::Score, solve);

        let mut body = Vec::new();
        let place = writer.held("place", memo.place(&own.values()), &mut body);
        let known = writer.code.int("known");
        body.extend([
            known.be(memo.get(writer, place.clone())),
            when(known.differs(memo.missing.clone()), [known.returned()]),
        ]);
        body.extend(self.value(writer, &own.scope, &[], &|writer, value| {
            let mut block = Vec::new();
            let value = writer.named("value", value, &mut block);
            block.extend([memo.set(place.clone(), value.clone()), value.returned()]);
            block
        })?);
        let work = memo.positions * writer.code.operations(&body, writer.language);
        writer.code[solve].body = body;
        Ok(Preparation { stage: memo.stage, block: memo.made(writer, work) })
    }

    /// A position is tried once to push the targets that have no value yet, and once more when they all have one.
    pub(super) fn stack(&self, writer: &mut Writer<'_>, scope: &Scope) -> Fit<Preparation> {
        let memo = self.store(writer, scope, "memo", &self.values())?;
        let (missing, is_open) = (Expr::from(memo.missing.clone()), Expr::from(&memo.missing + 1));
        let kinds = self.kinds()?;
        let waiting = writer.code.variable("waiting", Type::list(Type::together(kinds.clone())));
        let bytes: f64 = self.reach.extents.iter().map(|extent| value_bytes(extent, writer.language)).sum();
        writer.code[waiting].bytes = bytes * memo.positions.min(self.reach.depth.unwrap_or(f64::INFINITY) * 10.0);
        let access = self.access(writer, &memo);

        let target = self.parameters(writer, scope, 1.0)?;
        let known = writer.code.int("known");
        let body = vec![
            known.be(memo.get(writer, memo.place(&target.values()))),
            when(known.equals(is_open.clone()).and(!self.all_play_ends()), [Stmt::Abort(LOOPS.to_owned())]),
            when(known.below(missing.clone()), [known.returned()]),
            waiting.push(packed(&kinds, target.values())),
            0.returned(),
        ];
        let about = "The value if it is known. Otherwise the position goes on the stack.";
        let peek = writer.code.define("peek", about, &target.vars, Some(Type::Int), body);
        writer.code[peek].cost = Some(access + 2.0);
        writer.answer_by(Question::Score, peek);

        let own = self.parameters(writer, scope, memo.positions)?;
        let body = self.value(writer, &own.scope, &[], &returning)?;
        let work = 2.0 * memo.positions * (writer.code.operations(&body, writer.language) + 3.0 * access);
        let about = "The value, unless this puts a position on the stack.";
        let attempt = writer.code.define("attempt", about, &own.vars, Some(Type::Int), body);

        let start = self.parameters(writer, scope, 1.0)?;
        let top = writer.code.variable("top", Type::together(kinds.clone()));
        let [height, value] = ["height", "value"].map(|name| writer.code.int(name));
        let mut round = vec![height.be(waiting.length()), top.be(waiting.at(height - 1))];
        let place = writer.held("place", memo.place(&unpacked(top, kinds.len())), &mut round);
        let try_it = vec![
            memo.set(place.clone(), is_open),
            value.be(attempt.call(unpacked(top, kinds.len()))),
            when(waiting.length().equals(height), [memo.set(place.clone(), value)]),
        ];
        round.push(Stmt::If(memo.get(writer, place).below(missing), vec![Stmt::Pop(waiting)], try_it));
        let body = vec![
            waiting.be(Expr::Make(writer.code[waiting].kind.clone(), vec![packed(&kinds, start.values())])),
            waiting.length().above(0).repeat(1.0, round),
            memo.get(writer, memo.place(&start.values())).returned(),
        ];
        let solve = writer.code.define("solve", self.about(), &start.vars, Some(Type::Int), body);
        writer.code[solve].cost = Some(2.0 * access + writer.language.allocation());
        writer.answer_by(Question::Score, solve);
        Ok(Preparation { stage: memo.stage, block: memo.made(writer, work) })
    }
}
