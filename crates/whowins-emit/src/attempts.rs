//! Tries the methods from the best to the last resort.

use whowins_budget::{Budget, Stop};
use whowins_engine::Session;
use whowins_prove::{DEFAULT_TIME, Obstacle, Proved};

use super::contest::{self, Plan};
use super::dynamic::{Memo, Retrograde, Shape, Sweep};
use super::lower::Writer;
use super::problem::Problem;
use super::stored::Stored;
use super::{Approach, Fit, Language, Program, Unfit, theorem, varied};
use whowins_engine::Error;

/// What judges allow is 3 s, 256 MB and 64 KB. Estimates keep a margin.
const MOST_SECONDS: f64 = 2.0;
const MOST_MEMORY: f64 = 200e6;
pub(super) const MOST_BYTES: usize = 64_000;
/// About half a second.
const QUICK_PROOF_STEPS: u64 = 50_000_000;

/// Tries methods in turn, and keeps why each did not fit.
pub(super) struct Attempts<'a> {
    problem: &'a Problem<'a>,
    language: Language,
    budget: &'a Budget,
    pub(super) reasons: Vec<String>,
}

/// A plan, the result that it rests on, and the evidence for that.
pub(super) type Planned<'a> = (Box<dyn Plan + 'a>, String, String);

impl<'a> Attempts<'a> {
    pub(super) fn new(problem: &'a Problem<'a>, language: Language, budget: &'a Budget) -> Attempts<'a> {
        Attempts { problem, language, budget, reasons: Vec::new() }
    }

    /// The program by the best method that fits. A long search for a proof waits until nothing quicker is left.
    pub(super) fn best(
        &mut self,
        session: &mut Session,
        shape: &'a Shape,
        allow_conjecture: bool,
    ) -> Result<Option<Program>, Error> {
        let problem = self.problem;
        let budget = self.budget;

        let quick =
            (!problem.reads_params()).then(|| session.theorem(problem.goal(), &budget.with_steps(QUICK_PROOF_STEPS)));
        let unfinished = matches!(quick, Some(Err(Obstacle::Stop(Stop::Steps))));
        let mut program = quick.filter(|_| !unfinished).map_or(Ok(None), |proof| self.by_theorem(proof))?;
        if program.is_none() {
            program = self.by_dynamic_program(shape)?;
        }
        if program.is_none() && problem.reads_params() {
            program = self.attempt("a theorem for each value of the params", Approach::Formula, |_| {
                varied::proved(problem, budget)
            })?;
        }
        if program.is_none() {
            program = self.by_storing()?;
        }
        if program.is_none() && unfinished {
            program = self.by_theorem(session.theorem(problem.goal(), &budget.or_timeout(DEFAULT_TIME)))?;
        }
        if program.is_none() && allow_conjecture {
            program = self.attempt("a conjecture", Approach::Conjecture, |_| varied::conjectured(problem, budget))?;
        }
        Ok(program)
    }

    fn by_theorem(&mut self, proof: Result<Proved, Obstacle>) -> Result<Option<Program>, Error> {
        let theorem = match proof {
            Ok(theorem) => theorem,
            Err(failure) => {
                return self.attempt("a theorem", Approach::Formula, |_| Err(Unfit::Because(failure.to_string())));
            }
        };
        let problem = self.problem;
        let budget = self.budget.or_timeout(DEFAULT_TIME);
        for approach in [Approach::Formula, Approach::Period, Approach::Automaton] {
            let name = format!("the theorem's {}", approach.name());
            if let Some(program) =
                self.attempt(&name, approach, |_| theorem::plan(problem, &theorem, approach, &budget))?
            {
                return Ok(Some(program));
            }
        }
        Ok(None)
    }

    fn write(&self, approach: Approach, plan: impl FnOnce(&mut Writer<'_>) -> Fit<Planned<'a>>) -> Fit<Program> {
        let game = self.problem.game;
        let language = self.language;
        let mut writer = Writer::new(game, language, self.budget);
        let (mut plan, result, evidence) = plan(&mut writer)?;
        contest::write(self.problem, &mut writer, &mut *plan)?;
        let mut code = writer.code;
        code.tidy();
        let seconds = code.operations(&code.main, language) * language.pace();
        let bytes = code.bytes(language);
        let title = game.title.as_ref().filter(|title| language != Language::Java || title.is_ascii());
        let result = title.map_or(result[..1].to_uppercase() + &result[1..], |title| format!("{title}: {result}"));
        let heading = if approach == Approach::Conjecture { [evidence, result] } else { [result, evidence] };
        let source = code.print(language, &heading);
        Err(Unfit::Because(match () {
            () if seconds.is_nan() || seconds > MOST_SECONDS => format!("it may take {seconds:.1e} s"),
            () if bytes > MOST_MEMORY => format!("it needs {:.0} MB", bytes / 1e6),
            () if source.len() > MOST_BYTES => "it is longer than 64 KB".to_owned(),
            () => return Ok(Program { source, approach }),
        }))
    }

    /// The program by this method, or `None` if it does not fit.
    fn attempt(
        &mut self,
        name: &str,
        approach: Approach,
        plan: impl FnOnce(&mut Writer<'_>) -> Fit<Planned<'a>>,
    ) -> Result<Option<Program>, Error> {
        let reason = match self.write(approach, plan) {
            Ok(program) => return Ok(Some(program)),
            Err(Unfit::Because(reason)) => reason,
            Err(Unfit::Failed(whowins_rules::Error::Input(cause))) => cause.message().to_owned(),
            Err(Unfit::Failed(stop)) => format!("working it out ran {stop}"),
        };
        self.budget.check()?;
        self.budget.note(|| format!("{name}: {reason}"));
        self.reasons.push(format!("{name}: {reason}"));
        Ok(None)
    }

    fn by_dynamic_program(&mut self, shape: &'a Shape) -> Result<Option<Program>, Error> {
        let problem = self.problem;
        let budget = self.budget;
        let exact = |plan: Box<dyn Plan + 'a>, result: &str| {
            (plan, result.to_owned(), "It follows the rules step by step, so it is exact within the limits.".to_owned())
        };
        let table = self.attempt("a table", Approach::DynamicProgram, |writer| {
            Ok(match Sweep::new(problem, shape, writer) {
                Err(_) if !shape.ends() => {
                    exact(Box::new(Retrograde::new(problem, shape, writer)?), "retrograde analysis of all positions.")
                }
                sweep => exact(Box::new(sweep?), "a table of all positions, each worked out from its moves."),
            })
        })?;
        if table.is_some() {
            return Ok(table);
        }
        self.attempt("recursion with a memo", Approach::DynamicProgram, |writer| {
            Ok(exact(
                Box::new(Memo::new(problem, shape, writer, budget)?),
                "a search of the few positions that play can reach.",
            ))
        })
    }

    fn by_storing(&mut self) -> Result<Option<Program>, Error> {
        let problem = self.problem;
        let budget = self.budget;
        self.attempt("a list of all answers", Approach::Stored, |_| {
            let evidence = "whowins computed each of them exactly from the rules.";
            Ok((
                Box::new(Stored::new(problem, budget)?),
                "a list of all the answers within the limits.".to_owned(),
                evidence.to_owned(),
            ))
        })
    }
}
