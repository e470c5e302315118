//! A search with a memo, for large numbers from which play reaches few positions.
//!
//! It is recursive where play is known to be short, and else keeps a stack of its own. A position on that stack is
//! evaluated once to push the options that are missing, and again when they are all there.
//!
//! That it ends and never overflows is proved for all inputs. Its time is estimated from [`sample`](super::sample) starts.

use whowins_analysis::start_cuboid;
use whowins_budget::Budget;
use whowins_rules::Int;
use whowins_words::words;

use super::Quantity;
use super::depth::is_shallow;
use super::position::{PositionCode, values_of};
use super::sample::{Work, estimate_work, share_of_divisors};
use crate::code::{Block, Expr, Func, Stmt, Term, Type, Var, when};
use crate::divisibility::Symmetry;
use crate::lower::{Repeats, Scope, Writer};
use crate::plan::{Answer, Plan, Starts};
use crate::problem::Problem;
use crate::{Fit, Unfit};

pub(crate) struct Memo<'a> {
    position: PositionCode<'a>,
    work: Work,
    memo: Var,
    /// The stack, with the coordinates of one position after another.
    pending: Var,
    /// Where starts with the same exponents have the same value.
    alike: Option<Alike>,
    /// The function that gives any start's value, once it is written.
    search: Option<Func>,
}

/// The coordinate of a start that is replaced by the least number with the same exponents.
struct Alike {
    axis: usize,
    most: f64,
    /// What the searches from all those starts come to, as a multiple of the longest.
    searches: f64,
}

impl Alike {
    fn of(problem: &Problem<'_>, budget: &Budget) -> Fit<Option<Alike>> {
        let Some(Symmetry { axis, .. }) = Symmetry::of(problem.game, &problem.rules) else { return Ok(None) };
        let starts = &start_cuboid(problem.game, &problem.rules, &problem.facts)[axis];
        // Only within the starts is anything proved about play. The least number that is like one above 1 is above 1.
        let most = starts.high.finite().and_then(Int::to_i64).filter(|_| !starts.at_least(3));
        let Some(most) = most else { return Ok(None) };
        let searches = share_of_divisors(most, budget)?;
        Ok(Some(Alike { axis, most: most as f64, searches }))
    }
}

impl<'a> Memo<'a> {
    /// All play is known to end.
    pub fn new(problem: &'a Problem<'a>, writer: &mut Writer<'_>, budget: &Budget) -> Fit<Memo<'a>> {
        let mut position = PositionCode::new(problem)?;
        // Overflow is the cheaper obstacle to find.
        let (_, scope) = position.variables(writer, &writer.scope(), position.reached())?;
        position.is_recursive = is_shallow(problem, &scope.facts);
        let work = estimate_work(problem, budget)?;
        let memo = writer.code.global("memo", position.memo_type(), position.quantity.about());
        let pending = writer.code.variable("pending", Type::ints());
        Ok(Memo { position, work, memo, pending, alike: Alike::of(problem, budget)?, search: None })
    }

    fn coordinates(&self, writer: &mut Writer<'_>, prefix: &str) -> Vec<Var> {
        let names = self.position.problem.game.state_names().variables;
        names.iter().map(|name| writer.code.int(&format!("{prefix}{name}"))).collect()
    }

    fn write_recursion(&self, writer: &mut Writer<'_>, outer: &Scope) -> Fit<Func> {
        let (memo, kind) = (self.memo, self.position.quantity.kind());
        let (vars, mut scope) = self.position.variables(writer, outer, self.position.reached())?;
        let key = values_of(&vars);
        let solve = writer.code.define("solve", "", &vars, Some(kind.clone()), Vec::new());
        let mut body = self.position.endings(writer, &mut scope)?;
        // The look-ups are paid for by the count of moves, not by the bounds of the loops.
        writer.code[solve].cost = Some(writer.code.operations(&body, writer.language));
        let play = self.position.play(writer, scope, &|position| Expr::Call(solve, position))?;
        let once = self.operations(writer, &play);
        body.push(when(Expr::Has(memo, key.clone()), [Expr::Index(memo, key.clone()).returned()]));
        body.extend(replacing_returns(play, &mut |value| {
            let found = writer.code.variable("found", kind.clone());
            let (mut block, value) =
                if value.is_leaf() { (Vec::new(), value) } else { (vec![found.be(value)], found.into()) };
            block.extend([Stmt::Set(memo, key.clone(), value.clone()), value.returned()]);
            block
        }));
        writer.code[solve].body = body;

        let start = self.coordinates(writer, "");
        let body = vec![Stmt::Clear(memo), solve.call(start.clone()).returned()];
        let search = writer.code.define("search", "", &start, Some(kind), body);
        writer.code[search].cost = Some(once);
        Ok(search)
    }

    /// The positions where the game is over are not kept.
    fn write_option(&self, writer: &mut Writer<'_>, outer: &Scope) -> Fit<Func> {
        let Memo { memo, pending, .. } = *self;
        let quantity = self.position.quantity;
        let (vars, mut scope) = self.position.variables(writer, outer, self.position.reached())?;
        let key = values_of(&vars);
        let mut body = self.position.endings(writer, &mut scope)?;
        // The look-ups are paid for by the count of moves, not by the bounds of the loops.
        let cost = writer.code.operations(&body, writer.language);
        body.push(when(Expr::Has(memo, key.clone()), [Expr::Index(memo, key).returned()]));
        body.extend(vars.iter().map(|&var| pending.push(var)));
        // An option that is won ends no loop over the moves, so all that are missing get pushed.
        body.push(if quantity == Quantity::Wins { true.returned() } else { 0.returned() });
        let about = "A position that is not known yet goes on the stack, and its value here means nothing.";
        let option = writer.code.define("option", about, &vars, Some(quantity.kind()), body);
        writer.code[option].cost = Some(cost);
        Ok(option)
    }

    fn write_evaluate(&self, writer: &mut Writer<'_>, outer: &Scope, option: Func) -> Fit<Func> {
        let (vars, mut scope) = self.position.variables(writer, outer, self.position.reached())?;
        for line in &self.position.problem.rules.endings {
            scope.facts.assume(&line.condition, false);
        }
        let body = self.position.play(writer, scope, &|position| Expr::Call(option, position))?;
        let about = "It is right only if it has put nothing on the stack.";
        Ok(writer.code.define("evaluate", about, &vars, Some(self.position.quantity.kind()), body))
    }

    fn write_search(&self, writer: &mut Writer<'_>, option: Func, evaluate: Func) -> Func {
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

        let body = vec![
            Stmt::Clear(memo),
            pending.be(Type::ints().empty()),
            Stmt::Call(option, values_of(&start)),
            pending.length().above(0).repeat(self.work.positions as f64, step),
            option.call(start.clone()).returned(),
        ];
        let about = "Depth first, on a stack of its own, since play may be too long for recursion.";
        let search = writer.code.define("search", about, &start, Some(quantity.kind()), body);
        writer.code[search].cost = Some(2.0 * self.operations(writer, &writer.code[evaluate].body));
        search
    }

    /// For running `evaluation` once at each position, and looking up each move.
    fn operations(&self, writer: &Writer<'_>, evaluation: &[Stmt]) -> f64 {
        let access = writer.language.memo_access();
        let own = writer.code.operations(evaluation, writer.language);
        self.work.positions as f64 * (own + access) + self.work.moves as f64 * access
    }

    /// How many of the longest searches one run comes to.
    fn searches(&self, writer: &Writer<'_>) -> f64 {
        let questions = writer.load.questions;
        self.alike.as_ref().map_or(questions, |alike| questions.min(alike.searches * writer.load.preparations))
    }

    /// The function that searches each of the starts with the same exponents only once, and what makes it forget.
    fn write_sharing(&self, writer: &mut Writer<'_>, alike: &Alike, search: Func) -> Fit<(Func, Stmt)> {
        let known = writer.code.global("known", self.position.memo_type(), "The starts that were searched.");
        let start = self.coordinates(writer, "");
        let (heap, key) = (start[alike.axis], values_of(&start));
        let mut body = vec![when(heap.above(0), [heap.set(writer.least_alike(alike.most)?.call([heap]))])];
        let own = writer.code.operations(&body, writer.language) + 2.0 * writer.language.memo_access();
        let found = writer.code.variable("found", self.position.quantity.kind());
        let remember = [found.be(search.call(start.clone())), Stmt::Set(known, key.clone(), found.into())];
        body.extend([when(Expr::Has(known, key.clone()).negated(), remember), Expr::Index(known, key).returned()]);
        let about = "The rules cannot tell one prime from another, so only the exponents matter.";
        let solve = writer.code.define("value", about, &start, Some(self.position.quantity.kind()), body);
        let share = self.searches(writer) / writer.load.questions;
        writer.code[solve].cost = writer.code[search].cost.map(|longest| own + share * longest);
        Ok((solve, Stmt::Clear(known)))
    }
}

/// `block`, with what `replace` makes of each value that it returns.
fn replacing_returns(block: Block, replace: &mut dyn FnMut(Expr) -> Block) -> Block {
    let each = |stmt| match stmt {
        Stmt::Return(value) => replace(value),
        Stmt::If(test, yes, no) => {
            vec![Stmt::If(test, replacing_returns(yes, replace), replacing_returns(no, replace))]
        }
        Stmt::Loop(kind, rounds, body) => vec![Stmt::Loop(kind, rounds, replacing_returns(body, replace))],
        other => vec![other],
    };
    block.into_iter().flat_map(each).collect()
}

impl Plan for Memo<'_> {
    fn prepare(&mut self, writer: &mut Writer<'_>, scope: &Scope, _: Starts) -> Fit<Block> {
        let hardness = if self.alike.is_some() { 0.0 } else { self.work.hardness };
        let repeats = Repeats { times: 2.0 * self.work.positions as f64 * self.searches(writer), hardness };
        let search = writer.repeating(repeats, |writer| -> Fit<Func> {
            if self.position.is_recursive {
                return self.write_recursion(writer, scope);
            }
            let option = self.write_option(writer, scope)?;
            let evaluate = self.write_evaluate(writer, scope, option)?;
            Ok(self.write_search(writer, option, evaluate))
        })?;
        let Some(alike) = &self.alike else {
            self.search = Some(search);
            return Ok(Vec::new());
        };
        let (solve, forget) = self.write_sharing(writer, alike, search)?;
        self.search = Some(solve);
        Ok(if self.position.problem.reads_params() { vec![forget] } else { Vec::new() })
    }

    fn answer(&mut self, writer: &mut Writer<'_>, scope: &Scope, _: &mut Block) -> Fit<Answer> {
        let search = self.search.ok_or_else(|| Unfit::because(words!("the params come too late", "参数读入得太晚")))?;
        self.position.answer(writer, scope, &|position| Expr::Call(search, position))
    }
}
