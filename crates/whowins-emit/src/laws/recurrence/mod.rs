//! Programs that follow a recurrence. Each has one function that gives the value of a position.

mod heaps;
mod pairs;

use whowins_analysis::{Cuboid, End, Interval, start_cuboid};
use whowins_budget::Budget;
use whowins_prove::laws::recurrence::terms::holds_at;
use whowins_prove::laws::recurrence::{RecurrenceLaw, Shape};
use whowins_prove::{Formulas, Goal};
use whowins_rules::{Node, Num};
use whowins_words::words;

use crate::code::{Block, Expr, Func, Term, Type, Var, when};
use crate::lower::{Scope, Writer};
use crate::plan::{Answer, Heading, Plan};
use crate::problem::Problem;
use crate::theorem::{Applied, Statement, Subject};
use crate::{Approach, Fit, Program, Unfit, program};

struct Recurring<'a> {
    problem: &'a Problem<'a>,
    law: &'a RecurrenceLaw,
}

/// The function for a position, while it is written.
struct Draft<'a, 'w> {
    writer: &'a mut Writer<'w>,
    /// Over the coordinates, which are its parameters.
    scope: Scope,
    coordinates: Vec<Var>,
    is_misere: bool,
}

/// What that function is.
struct Body {
    /// Whether it gives a number that is 0 for a loss, or else says whether the position is won.
    is_number: bool,
    about: &'static str,
    block: Block,
}

/// A function of the shape, with the coordinates that it needs beside its argument.
struct Ingredient(Func, Vec<Var>);

/// By the closed form where there is one that fits, else by the recurrence. Each attempt takes a new `writer`.
pub(super) fn proved<'w>(
    problem: &Problem<'_>,
    writer: &dyn Fn() -> Writer<'w>,
    law: &RecurrenceLaw,
    budget: &Budget,
) -> Fit<Program> {
    let is_misere_sum = law.knows_misere_sums() && problem.rules.starts_single();
    if problem.needs_grundy() && law.knows() != Goal::Grundy && !is_misere_sum {
        return Err(Unfit::because(words!("a sum needs Grundy values", "游戏之和需要 SG 值")));
    }
    for (part, bound) in problem.rules.start.iter().flat_map(|part| law.claim().within.iter().map(move |it| (part, it)))
    {
        let bound = holds_at(bound, &part.target);
        if !problem.facts.with_part(problem.game, part).given(&bound, false).is_impossible() {
            let bound = problem.game.input_names().cond(&bound);
            return Err(Unfit::unpromised(&bound));
        }
    }
    let evidence = "whowins proved that the rules have the shape of moves that this theorem is about.";
    if let Some(statement) =
        Statement::of_formulas(Formulas::of_recurrence(law, problem.goal(), budget), problem.goal())
    {
        let mut plan = Applied::new(problem, statement, Subject::Inputs);
        let heading = Heading::new(Approach::Formula, plan.in_words(), evidence);
        if let Ok(program) = program::write(problem, writer(), &mut plan, heading) {
            return Ok(program);
        }
    }
    let result = match law.claim().shape {
        Shape::Share(_) => "the recurrence of maximum Nim gives the value of a heap.",
        Shape::Dwindling(_) => "the Grundy value is the distance to the last lost position.",
        Shape::LastTake(_) => "the least winning take is the least term of the heap, written as a sum of bases.",
        Shape::Euclid(_) | Shape::Lines(_) => "the quotients of Euclid's algorithm give the value of a pair.",
        Shape::Wythoff(_) => "the lost pairs are those of Wythoff's game, in Fraenkel's general form.",
        Shape::Halving(_) => "the Grundy value counts the halvings that lead to a lost position.",
    };
    program::write(
        problem,
        writer(),
        &mut Recurring { problem, law },
        Heading::new(Approach::Recurrence, result, evidence),
    )
}

impl Recurring<'_> {
    /// The xor over the start of what the function for that convention gives, and whether that is a number.
    fn value(&self, writer: &mut Writer<'_>, scope: &Scope, is_misere: bool) -> Fit<(Expr, bool)> {
        let (func, is_number) = self.write(writer, scope, is_misere)?;
        let value = writer.nim_sum(scope, &self.problem.rules.start, &mut |writer, scope, position| {
            Ok(func.call(position.iter().map(|coordinate| writer.num(scope, coordinate)).collect::<Fit<Vec<_>>>()?))
        })?;
        Ok((value, is_number))
    }

    fn write(&self, writer: &mut Writer<'_>, outer: &Scope, is_misere: bool) -> Fit<(Func, bool)> {
        let Problem { game, rules, facts, .. } = self.problem;
        let claim = self.law.claim();
        let mut cuboid: Cuboid = start_cuboid(game, rules, facts);
        if matches!(claim.shape, Shape::Halving(_)) {
            cuboid = cuboid.iter().map(|range| range.hull(&Interval::new(0, 1))).collect();
        }
        let mut scope = outer.over_state();
        scope.facts = scope.facts.inside(&cuboid);
        claim.within.iter().for_each(|bound| scope.facts.assume(bound, true));
        let coordinates: Vec<Var> = game.state_names().variables.iter().map(|name| writer.code.int(name)).collect();
        for (axis, &var) in coordinates.iter().enumerate() {
            scope.bind(Num::Var(axis), var);
            writer.require_word(&scope, &Num::Var(axis))?;
        }
        let mut draft = Draft { writer, scope, coordinates, is_misere };
        let Body { is_number, about, block } = match &claim.shape {
            Shape::Share(shape) => draft.share(shape),
            Shape::Dwindling(shape) => draft.dwindling(shape),
            Shape::LastTake(shape) => draft.last_take(shape),
            Shape::Halving(shape) => draft.halving(shape, &cuboid),
            Shape::Euclid(shape) => draft.euclid(shape),
            Shape::Lines(shape) => draft.lines(shape),
            Shape::Wythoff(shape) => draft.wythoff(shape),
        }?;
        let (name, kind) = match (is_number, is_misere) {
            (true, false) => ("grundy", Type::Int),
            (true, true) => ("misere_grundy", Type::Int),
            (false, _) => ("wins", Type::Bool),
        };
        Ok((draft.writer.code.define(name, about, &draft.coordinates, Some(kind), block), is_number))
    }
}

impl Plan for Recurring<'_> {
    fn answer(&mut self, writer: &mut Writer<'_>, scope: &Scope, _: &mut Block) -> Fit<Answer> {
        let (value, is_number) = self.value(writer, scope, self.law.claim().is_misere)?;
        Ok(match is_number {
            true if self.problem.needs_grundy() => Answer::Grundy(value),
            true => Answer::wins(value.differs(0)),
            false => Answer::wins(value),
        })
    }

    fn sum(&mut self, writer: &mut Writer<'_>, scope: &Scope, body: &mut Block) -> Fit<(Block, Answer)> {
        let [total, value, firm] = ["nim_sum", "value", "any_firm"].map(|name| writer.code.int(name));
        body.extend([value.be(self.value(writer, scope, false)?.0), total.set(total ^ value)]);
        if !self.law.claim().is_misere {
            return Ok((vec![total.be(0)], Answer::Grundy(total.into())));
        }
        body.push(when(value.above(1).or(value.equals(self.value(writer, scope, true)?.0)), [firm.set(1)]));
        Ok((vec![total.be(0), firm.be(0)], Answer::wins(total.differs(Expr::from(1) - firm))))
    }
}

impl Draft<'_, '_> {
    fn num(&mut self, term: &Num) -> Fit<Expr> {
        self.writer.num(&self.scope, term)
    }

    fn variables<const N: usize>(&mut self, names: [&str; N]) -> [Var; N] {
        names.map(|name| self.writer.code.int(name))
    }

    /// The greatest value of `term`, which must fit a word.
    fn top(&mut self, term: &Num) -> Fit<End> {
        self.writer.require_word(&self.scope, term)?;
        Ok(self.scope.facts.range(term).high)
    }

    /// The argument of that number, in a function of the shape.
    fn argument(&self, index: usize) -> Num {
        Num::Var(self.coordinates.len() + index)
    }

    /// The scope in which those arguments are these variables, with values in `range`.
    fn with_arguments(&self, arguments: &[Var], range: &Interval) -> Scope {
        let mut scope = self.scope.clone();
        for (index, &var) in arguments.iter().enumerate() {
            scope.bind(self.argument(index), var);
            scope.facts.confine(&self.argument(index), range);
        }
        scope
    }

    /// What a function of the shape can be where its argument is `at`.
    fn range_at(&self, function: &Num, at: &End) -> Interval {
        let mut facts = self.scope.facts.clone();
        facts.confine(&self.argument(0), &Interval { low: at.clone(), high: at.clone() });
        facts.range(function)
    }

    /// Writes `function` for the arguments in `range`.
    fn ingredient(&mut self, [name, argument, about]: [&str; 3], function: &Num, range: &Interval) -> Fit<Ingredient> {
        let mut parameters = vec![self.writer.code.int(argument)];
        let mut scope = self.with_arguments(&parameters, range);
        let mut needed = Vec::new();
        for (axis, name) in self.writer.game.state_names().variables.iter().enumerate() {
            if Node::Num(function).mentions(&Num::Var(axis)) {
                let var = self.writer.code.int(name);
                scope.bind(Num::Var(axis), var);
                parameters.push(var);
                needed.push(self.coordinates[axis]);
            }
        }
        let body = vec![self.writer.num(&scope, function)?.returned()];
        Ok(Ingredient(self.writer.code.define(name, about, &parameters, Some(Type::Int), body), needed))
    }
}

impl Ingredient {
    fn at(&self, argument: impl Into<Expr>) -> Expr {
        self.0.call([argument.into()].into_iter().chain(self.1.iter().map(|&var| var.into())))
    }
}

/// For estimates of time.
fn roughly(end: &End) -> f64 {
    Interval::new(1, end.clone()).size().max(1.0)
}
