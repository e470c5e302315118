//! Programs that state a theorem: as a formula, a period or an automaton.

mod automaton;

use whowins_analysis::start_cuboid;
use whowins_budget::Budget;
use whowins_prove::{Argument, Automaton, Formulas, Goal, Period, Periodic, Proved};
use whowins_rules::{BinOp, CmpOp, Cond, Names, Num};
use whowins_words::words;

use crate::code::{Block, Expr, Func};
use crate::lower::{Scope, Writer};
use crate::plan::{Answer, Heading, Plan};
use crate::problem::Problem;
use crate::value_list::{self, Meaning};
use crate::{Approach, Fit, Unfit};

/// A longer formula stands only in the code.
pub(crate) const LONGEST_SENTENCE: usize = 180;

/// A statement about a tuple of numbers.
#[expect(clippy::large_enum_variant, reason = "a program has one")]
pub(crate) enum Statement {
    Outcomes { lose: Cond, draw: Cond },
    Nimbers(Num),
    Period(Periodic),
    Automaton(Automaton),
}

/// What those numbers are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subject {
    Inputs,
    /// Each position that the inputs mean.
    Positions,
}

/// The plan that applies a statement.
pub(crate) struct Applied<'a> {
    problem: &'a Problem<'a>,
    statement: Statement,
    subject: Subject,
    meaning: Meaning,
    /// The function that runs an automaton, once it is written.
    runner: Option<Func>,
}

/// The theorem in the form that `approach` names: about the inputs if it can be, else about the positions.
pub(crate) fn state<'a>(
    problem: &'a Problem<'a>,
    theorem: &Proved,
    approach: Approach,
    budget: &Budget,
) -> Fit<(Applied<'a>, Heading)> {
    let mut subjects = [Subject::Inputs, Subject::Positions].into_iter();
    let found = subjects.find_map(|subject| Some((statement(problem, theorem, approach, subject, budget)?, subject)));
    let (statement, subject) = found.ok_or_else(|| Unfit::because(words!("none was found", "没有找到")))?;
    let applied = Applied::new(problem, statement, subject);
    let how = match theorem.argument() {
        Argument::Induction { .. } => "by an induction over all positions",
        Argument::Window { .. } => "by showing that values and moves repeat together",
        Argument::GuySmith { .. } => "by the periodicity theorem of Guy and Smith",
        Argument::Exhaustion { .. } => "by solving all its positions",
    };
    let heading = Heading::new(approach, applied.in_words(), format!("whowins proved this from the rules, {how}."));
    Ok((applied, heading))
}

fn statement(
    problem: &Problem<'_>,
    theorem: &Proved,
    approach: Approach,
    subject: Subject,
    budget: &Budget,
) -> Option<Statement> {
    let needed = Subject::Positions.goal(problem);
    if theorem.asking(needed).goal() != needed {
        return None;
    }
    let goal = subject.goal(problem);
    let theorem = theorem.asking(goal);
    let positions_are_inputs = problem.rules.starts_at_inputs(problem.game.inputs.len());
    match (approach, subject) {
        (Approach::Formula, Subject::Inputs) => Statement::of_formulas(theorem.formulas(budget), goal),
        (Approach::Formula, Subject::Positions) if !positions_are_inputs => {
            Statement::of_formulas(theorem.position_formulas(budget), goal)
        }
        (Approach::Period, Subject::Inputs) => theorem.period(budget).map(Statement::Period),
        (Approach::Automaton, Subject::Inputs) => theorem.automaton(budget).map(Statement::Automaton),
        (Approach::Automaton, Subject::Positions) => theorem.position_automaton(budget).map(Statement::Automaton),
        _ => None,
    }
}

impl Subject {
    /// What a statement about it must give.
    fn goal(self, problem: &Problem<'_>) -> Goal {
        match self {
            Subject::Positions if problem.needs_grundy() => Goal::Grundy,
            _ => problem.goal(),
        }
    }
}

impl Statement {
    /// `None` unless the formulas say all that `goal` asks.
    pub fn of_formulas(formulas: Formulas, goal: Goal) -> Option<Statement> {
        Some(match goal {
            Goal::Grundy => Statement::Nimbers(formulas.grundy?),
            Goal::Outcome => Statement::Outcomes { lose: formulas.lose?, draw: formulas.draw? },
        })
    }
}

impl<'a> Applied<'a> {
    pub fn new(problem: &'a Problem<'a>, statement: Statement, subject: Subject) -> Applied<'a> {
        let meaning = if subject.goal(problem) == Goal::Grundy { Meaning::Grundy } else { Meaning::Outcome };
        Applied { problem, statement, subject, meaning, runner: None }
    }

    fn names(&self) -> Names {
        match self.subject {
            Subject::Inputs => self.problem.game.input_names(),
            Subject::Positions => self.problem.game.state_names(),
        }
    }

    /// The statement, as the end of a sentence.
    pub fn in_words(&self) -> String {
        let names = self.names();
        let what = if self.meaning == Meaning::Grundy { "Grundy value" } else { "result" };
        let who = if self.subject == Subject::Inputs { "the first player" } else { "the player to move" };
        let words = match &self.statement {
            Statement::Outcomes { lose: Cond::Const(lost), draw: Cond::Const(false) } => {
                format!("{who} always {}.", if *lost { "loses" } else { "wins" })
            }
            Statement::Outcomes { lose, draw: Cond::Const(false) } => {
                format!("{who} loses exactly when {}.", after_when(&names, lose))
            }
            Statement::Outcomes { lose, draw } => {
                format!("{who} loses when {}, and draws when {}.", after_when(&names, lose), after_when(&names, draw))
            }
            Statement::Nimbers(value) => {
                format!("the Grundy value is {}, and a sum is lost when the xor is 0.", names.num(value))
            }
            Statement::Period(Periodic { preperiod, period, .. }) => {
                format!("the {what} has period {period} from {} = {preperiod} on.", names.variables[0])
            }
            Statement::Automaton(Automaton { next, numeration, .. }) => {
                let numeration = numeration.to_string().replace('…', "...");
                format!("an automaton of {} states reads the digits in {numeration} and gives the {what}.", next.len())
            }
        };
        if words.len() > LONGEST_SENTENCE { format!("a formula gives the {what}.") } else { words }
    }

    /// The statement's answer for these natural numbers.
    fn at(&mut self, writer: &mut Writer<'_>, scope: &Scope, tuple: &[Num], block: &mut Block) -> Fit<Answer> {
        let given = |leaf: &Num| if let Num::Var(index) = leaf { tuple.get(*index).cloned() } else { None };
        Ok(match &self.statement {
            Statement::Outcomes { lose, draw } => Answer::Tests {
                lose: writer.cond(scope, &lose.substitute(&given))?,
                draw: writer.cond(scope, &draw.substitute(&given))?,
            },
            Statement::Nimbers(value) => Answer::Grundy(writer.num(scope, &value.substitute(&given))?),
            Statement::Period(periodic) => {
                let legal = |&value: &u32| (value != Periodic::ILLEGAL).then_some(u64::from(value));
                let values: Vec<Option<u64>> = periodic.values.iter().map(legal).collect();
                let values = value_list::without_gaps(&values).unwrap_or_default();
                let period = Period { preperiod: periodic.preperiod, period: periodic.period };
                let place = writer.num(scope, &place_in(period, &tuple[0]))?;
                let place = writer.named("place", place, block);
                let value = value_list::entry(writer, &values, self.meaning, place, block)?;
                self.meaning.answer(writer, &values, value, block)
            }
            Statement::Automaton(automaton) => {
                let runner = match self.runner {
                    Some(runner) => runner,
                    None => self.write_runner(writer, scope, automaton, tuple)?,
                };
                self.runner = Some(runner);
                let arguments: Vec<Expr> = tuple.iter().map(|number| writer.num(scope, number)).collect::<Fit<_>>()?;
                self.meaning.answer(writer, &automaton::outputs(automaton), runner.call(arguments), block)
            }
        })
    }

    fn write_runner(&self, writer: &mut Writer<'_>, scope: &Scope, automaton: &Automaton, tuple: &[Num]) -> Fit<Func> {
        let Problem { game, rules, facts, .. } = self.problem;
        let arguments = match self.subject {
            Subject::Inputs => tuple.iter().map(|input| scope.facts.range(input)).collect(),
            Subject::Positions => start_cuboid(game, rules, facts),
        };
        let greatest = arguments.iter().map(|range| &range.high).max().and_then(|end| end.finite());
        let greatest =
            greatest.ok_or_else(|| Unfit::too_large(words!("the start has no bound", "初始局面没有上界")))?;
        automaton::write_runner(writer, automaton, &self.names().variables, greatest, self.meaning)
    }
}

/// A condition as it can follow the word "when", which `if` cannot.
fn after_when(names: &Names, cond: &Cond) -> String {
    let text = names.cond(cond);
    if text.starts_with("if ") { format!("this holds: {text}") } else { text }
}

/// The place among the first values of a period that has the value of `n`.
pub(crate) fn place_in(Period { preperiod, period }: Period, n: &Num) -> Num {
    let within_period = n.clone().op(BinOp::Sub, preperiod).op(BinOp::Mod, period);
    let repeated = Num::from(preperiod).op(BinOp::Add, within_period);
    if preperiod == 0 { repeated } else { Num::choice(n.clone().compare(CmpOp::Lt, preperiod), n.clone(), repeated) }
}

impl Plan for Applied<'_> {
    fn answer(&mut self, writer: &mut Writer<'_>, scope: &Scope, block: &mut Block) -> Fit<Answer> {
        let Problem { game, rules, .. } = self.problem;
        if self.subject == Subject::Inputs {
            let inputs: Vec<Num> = (0..game.inputs.len()).map(Num::Var).collect();
            return self.at(writer, scope, &inputs, block);
        }
        if self.meaning == Meaning::Outcome {
            let start = &rules.start[0];
            return self.at(writer, &scope.with_part(game, start), &start.target, block);
        }
        let total = writer.nim_sum(scope, &rules.start, &mut |writer, scope, position| match self
            .at(writer, scope, position, block)?
        {
            Answer::Grundy(value) => Ok(value),
            _ => Err(Unfit::because(words!("a sum needs Grundy values", "游戏之和需要 SG 值"))),
        });
        total.map(Answer::Grundy)
    }
}
