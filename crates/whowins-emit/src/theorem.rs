//! Programs that state a theorem: as a formula, a period or an automaton.

use whowins_budget::Budget;
use whowins_prove::{Argument, Automaton, Formulas, Goal, Numeration, Periodic, Proved};
use whowins_rules::{BinOp, CmpOp, Cond, Int, Names, Num};

use super::attempts::Planned;
use super::code::{Block, Expr, Func, Term, Type};
use super::contest::{Answer, Plan};
use super::listing::{self, Meaning, data};
use super::lower::{Scope, Writer};
use super::problem::Problem;
use super::{Approach, Fit, Unfit};

/// A longer formula stands only in the code.
const QUOTED_LENGTH: usize = 120;
/// The most entries of an automaton's table: Java's limit on a method's size allows little more.
const MOST_TRANSITIONS: usize = 6000;

/// A statement about a tuple of numbers.
enum Statement {
    Outcomes { lose: Cond, draw: Cond },
    Nimbers(Num),
    Period(Periodic),
    Automaton(Automaton, Option<Func>),
}

/// Applies a statement to the inputs, or to each position that they mean.
pub(super) struct Apply<'a> {
    problem: &'a Problem<'a>,
    statement: Statement,
    meaning: Meaning,
    over_inputs: bool,
}

impl<'a> Apply<'a> {
    /// `None` unless the formulas say all that `goal` asks.
    pub(super) fn formulas(
        problem: &'a Problem<'a>,
        formulas: Formulas,
        goal: Goal,
        over_inputs: bool,
    ) -> Option<Apply<'a>> {
        let statement = match goal {
            Goal::Grundy => Statement::Nimbers(formulas.grundy?),
            Goal::Outcome => Statement::Outcomes { lose: formulas.lose?, draw: formulas.draw? },
        };
        Some(Apply::new(problem, statement, goal, over_inputs))
    }

    pub(super) fn period(problem: &'a Problem<'a>, periodic: Periodic) -> Apply<'a> {
        Apply::new(problem, Statement::Period(periodic), problem.goal(), true)
    }

    fn new(problem: &'a Problem<'a>, statement: Statement, goal: Goal, over_inputs: bool) -> Apply<'a> {
        Apply {
            problem,
            statement,
            meaning: if goal == Goal::Grundy { Meaning::Grundy } else { Meaning::Outcome },
            over_inputs,
        }
    }

    fn names(&self) -> Names {
        if self.over_inputs { self.problem.game.input_names() } else { self.problem.game.state_names() }
    }

    /// The plan, with its statement in words.
    pub(super) fn planned(self, evidence: String) -> Planned<'a> {
        let names = self.names();
        let what = if self.meaning == Meaning::Grundy { "Grundy value" } else { "result" };
        let who = if self.over_inputs { "the first player" } else { "the player to move" };
        let result = match &self.statement {
            Statement::Outcomes { lose: Cond::Const(lost), draw: Cond::Const(false) } => {
                format!("{who} always {}.", if *lost { "loses" } else { "wins" })
            }
            Statement::Outcomes { lose, draw: Cond::Const(false) } => {
                format!("{who} loses exactly when {}.", names.cond(lose))
            }
            Statement::Outcomes { lose, draw } => {
                format!("{who} loses when {}, and draws when {}.", names.cond(lose), names.cond(draw))
            }
            Statement::Nimbers(value) => {
                format!("the Grundy value is {}, and a sum is lost when the xor is 0.", names.num(value))
            }
            Statement::Period(Periodic { preperiod, period, .. }) => {
                format!("the {what} has period {period} from {} = {preperiod} on.", names.variables[0])
            }
            Statement::Automaton(automaton, _) => {
                format!(
                    "an automaton of {} states reads the digits in {} and gives the {what}.",
                    automaton.next.len(),
                    automaton.numeration
                )
            }
        };
        let result = if result.len() > QUOTED_LENGTH + 60 { format!("a formula gives the {what}.") } else { result };
        (Box::new(self), result, evidence)
    }

    /// A function that runs `automaton` on numbers up to `most`.
    fn runner(&self, writer: &mut Writer<'_>, automaton: &Automaton, most: &Int) -> Fit<Func> {
        let radix = automaton.numeration.radix();
        let letters = automaton.next[0].len();
        if automaton.next.len() * letters > MOST_TRANSITIONS || most.bits() > writer.bits().min(1000) {
            return Err(Unfit::Because("its table is too large".to_owned()));
        }
        let mut weights = vec![Int::ONE];
        let mut before = Int::ONE;
        while let Some(last) = weights.last().filter(|&last| last <= most).cloned() {
            weights.push(if automaton.numeration == Numeration::Fibonacci {
                &last + &before
            } else {
                &last * &Int::from(radix)
            });
            before = last;
        }
        weights.truncate(weights.len().max(2) - 1);
        let rounds = weights.len() as f64;
        let code = &mut writer.code;
        let weights = code.global(
            "WEIGHTS",
            data(weights.into_iter().rev()),
            "What each digit is worth, the most significant first.",
        );
        let about = format!("The next state, at {letters} * state + letter. A letter is one digit of each number.");
        let next = code.global("NEXT", data(automaton.next.iter().flatten().map(|state| state.unwrap_or(0))), &about);
        let outputs: Vec<u64> = automaton.output.iter().map(|&value| value.into()).collect();
        let output = code.global(
            "OUTPUT",
            data(outputs.iter().copied()),
            &format!("By state. {}", self.meaning.about(&outputs)),
        );
        let vars: Vec<_> = self.names().variables[..automaton.tracks].iter().map(|name| code.int(name)).collect();
        let [state, weight, letter] = ["state", "weight", "letter"].map(|name| code.int(name));
        let mut step =
            vec![letter.be(vars.iter().fold(Expr::from(0), |digits, &var| digits * Int::from(radix) + var / weight))];
        step.push(state.set(next.at(state * letters + letter)));
        step.extend(vars.iter().map(|&var| var.set(var % weight)));
        let body = vec![state.be(0), weight.each(weights, rounds, step), output.at(state).returned()];
        Ok(code.define("run_automaton", "", &vars, Some(Type::Int), body))
    }

    /// The statement's answer for these natural numbers.
    fn at(&mut self, writer: &mut Writer<'_>, scope: &Scope, tuple: &[Num], block: &mut Block) -> Fit<Answer> {
        let given = |leaf: &Num| if let Num::Var(index) = leaf { tuple.get(*index).cloned() } else { None };
        if let Statement::Automaton(automaton, None) = &self.statement {
            let ranges = if self.over_inputs {
                tuple.iter().map(|input| scope.facts.range(input)).collect()
            } else {
                self.problem.start_box()
            };
            let most = ranges.into_iter().map(|range| range.high).max().and_then(|most| most.finite().cloned());
            let func = self.runner(
                writer,
                automaton,
                &most.ok_or_else(|| Unfit::Because("the start has no bound".to_owned()))?,
            )?;
            self.statement = Statement::Automaton(automaton.clone(), Some(func));
        }
        Ok(match &self.statement {
            Statement::Outcomes { lose, draw } => Answer::Tests {
                lose: writer.cond(scope, &lose.substitute(&given))?,
                draw: writer.cond(scope, &draw.substitute(&given))?,
            },
            Statement::Nimbers(value) => Answer::Grundy(writer.num(scope, &value.substitute(&given))?),
            Statement::Period(Periodic { preperiod, period, values }) => {
                let mut last = values.iter().copied().find(|&value| value != Periodic::ILLEGAL).unwrap_or(0);
                let legal = |&value: &u32| {
                    last = if value == Periodic::ILLEGAL { last } else { value };
                    u64::from(last)
                };
                let values: Vec<u64> = values.iter().map(legal).collect();
                let n = || tuple[0].clone();
                let repeated =
                    Num::from(*preperiod).op(BinOp::Add, n().op(BinOp::Sub, *preperiod).op(BinOp::Mod, *period));
                let index = if *preperiod == 0 {
                    repeated
                } else {
                    Num::choice(n().compare(CmpOp::Lt, *preperiod), n(), repeated)
                };
                let index = writer.num(scope, &index)?;
                let index = writer.named("place", index, block);
                let value = listing::entry(writer, &values, self.meaning, index, block)?;
                self.meaning.answer(writer, &values, value, block)
            }
            Statement::Automaton(automaton, func) => {
                let arguments = tuple.iter().map(|number| writer.num(scope, number)).collect::<Fit<Vec<_>>>()?;
                let outputs: Vec<u64> = automaton.output.iter().map(|&value| value.into()).collect();
                self.meaning.answer(writer, &outputs, func.map_or(0.into(), |func| func.call(arguments)), block)
            }
        })
    }
}

impl Plan for Apply<'_> {
    fn answer(&mut self, writer: &mut Writer<'_>, scope: &Scope, block: &mut Block) -> Fit<Answer> {
        let problem = self.problem;
        if self.over_inputs {
            return self.at(writer, scope, &(0..problem.game.inputs.len()).map(Num::Var).collect::<Vec<_>>(), block);
        }
        if self.meaning == Meaning::Outcome {
            let mut legal = scope.clone();
            legal.facts = problem.with_part(&scope.facts, &problem.rules.start[0]);
            return self.at(writer, &legal, &problem.rules.start[0].target, block);
        }
        let total = problem.combined(writer, scope, &problem.rules.start, &mut |writer, scope, target| {
            let Answer::Grundy(value) = self.at(writer, scope, target, block)? else {
                unreachable!("the meaning is Grundy values")
            };
            Ok(value)
        });
        total.map(Answer::Grundy)
    }
}

pub(super) fn plan<'a>(
    problem: &'a Problem<'a>,
    theorem: &Proved,
    approach: Approach,
    budget: &Budget,
) -> Fit<Planned<'a>> {
    let position_goal = if problem.needs_grundy() { Goal::Grundy } else { Goal::Outcome };
    let of_inputs = theorem.asking(problem.goal());
    let of_positions = theorem.asking(position_goal);
    let differ = !problem.rules.starts_at_inputs(problem.game.inputs.len());
    let apply = match approach {
        _ if of_positions.goal() != position_goal => None,
        Approach::Formula => Apply::formulas(problem, of_inputs.formulas(budget), problem.goal(), true).or_else(|| {
            differ.then(|| Apply::formulas(problem, of_positions.position_formulas(budget), position_goal, false))?
        }),
        Approach::Period => of_inputs.period(budget).map(|periodic| Apply::period(problem, periodic)),
        _ => {
            let apply = |automaton, goal, over_inputs| {
                Apply::new(problem, Statement::Automaton(automaton, None), goal, over_inputs)
            };
            let direct = of_inputs.automaton(budget).map(|automaton| apply(automaton, problem.goal(), true));
            direct.or_else(|| Some(apply(of_positions.position_automaton(budget)?, position_goal, false)))
        }
    };
    let how = match theorem.argument() {
        Argument::Induction { .. } => "by an induction over all positions",
        Argument::Window { .. } => "by showing that values and moves repeat together",
        Argument::GuySmith { .. } => "by the periodicity theorem of Guy and Smith",
        Argument::Exhaustion { .. } => "by solving all its positions",
    };
    let apply = apply.ok_or_else(|| Unfit::Because("none was found".to_owned()))?;
    Ok(apply.planned(format!("whowins proved this from the rules, {how}.")))
}
