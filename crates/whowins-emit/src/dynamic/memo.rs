//! A search with a memo, for large numbers from which play reaches few positions.
//!
//! It keeps a stack of its own, since no bound on the length of play is known. A position on the stack is evaluated
//! once to push the options that are missing, and again when they are all there.
//!
//! That it ends and never overflows is proved for all inputs. Its time is estimated from [`sample`](super::sample) starts.

use whowins_budget::Budget;

use super::Quantity;
use super::position::{PositionCode, values_of};
use super::sample::{Work, estimate_work};
use crate::code::{Block, Expr, Func, Stmt, Term, Type, Var, when};
use crate::lower::{Scope, Writer};
use crate::plan::{Answer, Plan, Starts};
use crate::problem::Problem;
use crate::{Fit, Unfit};

pub(crate) struct Memo<'a> {
    position: PositionCode<'a>,
    work: Work,
    memo: Var,
    /// The stack, with the coordinates of one position after another.
    pending: Var,
    /// The function that gives any position's value, once it is written.
    search: Option<Func>,
}

impl<'a> Memo<'a> {
    /// All play is known to end.
    pub fn new(problem: &'a Problem<'a>, writer: &mut Writer<'_>, budget: &Budget) -> Fit<Memo<'a>> {
        let position = PositionCode::new(problem)?;
        // Overflow is the cheaper obstacle to find.
        position.variables(writer, &writer.scope(), position.reached())?;
        let work = estimate_work(problem, budget)?;
        let kind = Type::Memo { flags: position.quantity == Quantity::Wins, width: problem.game.width() };
        let memo = writer.code.global("memo", kind, position.quantity.about());
        Ok(Memo { position, work, memo, pending: writer.code.variable("pending", Type::ints()), search: None })
    }

    fn coordinates(&self, writer: &mut Writer<'_>, prefix: &str) -> Vec<Var> {
        let names = self.position.problem.game.state_names().variables;
        names.iter().map(|name| writer.code.int(&format!("{prefix}{name}"))).collect()
    }

    fn write_option(&self, writer: &mut Writer<'_>) -> Func {
        let Memo { memo, pending, .. } = *self;
        let quantity = self.position.quantity;
        let vars = self.coordinates(writer, "");
        let key = values_of(&vars);
        let mut body = vec![when(Expr::Has(memo, key.clone()), [Expr::Index(memo, key).returned()])];
        body.extend(vars.iter().map(|&var| pending.push(var)));
        // An option that is won ends no loop over the moves, so all that are missing get pushed.
        body.push(if quantity == Quantity::Wins { true.returned() } else { 0.returned() });
        let about = "A position that is not known yet goes on the stack, and its value here means nothing.";
        writer.code.define("option", about, &vars, Some(quantity.kind()), body)
    }

    fn write_search(&self, writer: &mut Writer<'_>, evaluate: Func) -> Func {
        let Memo { memo, pending, .. } = *self;
        let quantity = self.position.quantity;
        let start = self.coordinates(writer, "start_");
        let top = self.coordinates(writer, "");
        let size = writer.code.int("size");
        let found = writer.code.variable("found", quantity.kind());
        let nothing_was_pushed = || pending.length().equals(size);

        let mut step = vec![size.be(pending.length())];
        step.extend(top.iter().enumerate().map(|(axis, var)| var.be(pending.at(size - (top.len() - axis)))));
        let remember = when(nothing_was_pushed(), [Stmt::Set(memo, values_of(&top), found.into())]);
        step.push(when(Expr::Has(memo, values_of(&top)).negated(), [found.be(evaluate.call(top.clone())), remember]));
        step.push(when(nothing_was_pushed(), vec![Stmt::Pop(pending); top.len()]));

        let mut body = vec![pending.be(Type::ints().empty())];
        body.extend(start.iter().map(|&var| pending.push(var)));
        body.push(pending.length().above(0).repeat(self.work.positions as f64, step));
        body.push(Expr::Index(memo, values_of(&start)).returned());
        let about = "Depth first, on a stack of its own, since play may be too long for recursion.";
        writer.code.define("search", about, &start, Some(quantity.kind()), body)
    }

    /// Each position is evaluated twice and stored once. Each move is looked up in both evaluations.
    fn operations(&self, writer: &Writer<'_>, evaluate: Func) -> f64 {
        let access = writer.language.memo_access();
        let own = writer.code.operations(&writer.code[evaluate].body, writer.language);
        self.work.positions as f64 * 2.0 * (own + access) + self.work.moves as f64 * 2.0 * access
    }
}

impl Plan for Memo<'_> {
    fn prepare(&mut self, writer: &mut Writer<'_>, scope: &Scope, _: Starts) -> Fit<Block> {
        let option = self.write_option(writer);
        // The options are paid for by the count of moves, not by the bounds of the loops.
        writer.code[option].cost = Some(0.0);
        let about = "It is right only if it has put nothing on the stack.";
        let lookup = |position| Expr::Call(option, position);
        let evaluate = self.position.evaluate(writer, scope, self.position.reached(), &lookup, about)?;
        let search = self.write_search(writer, evaluate);
        writer.code[search].cost = Some(self.operations(writer, evaluate));
        self.search = Some(search);
        Ok(Vec::new())
    }

    fn answer(&mut self, writer: &mut Writer<'_>, scope: &Scope, block: &mut Block) -> Fit<Answer> {
        let search = self.search.ok_or_else(|| Unfit::because("the params come too late"))?;
        block.push(Stmt::Clear(self.memo));
        self.position.answer(writer, scope, &|position| Expr::Call(search, position))
    }
}
