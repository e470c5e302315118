//! Programs for any game and any judge format: lists, text, graphs, scores, `print` and nested cases.
//!
//! | module | what it does |
//! | --- | --- |
//! | `givens` | makes a param of all that the input gives |
//! | `limits`, `narrowing`, `load` | what each of those can be, and how many cases there are |
//! | `formulas`, `automaton` | the value of a start by a pattern, a theorem or a law |
//! | `questions` | turns `say` and `print` into expressions over that value |
//! | `play`, `forms` | the moves, perhaps with a list as two ends or as a mask |
//! | `reach`, `descent` | what holds at every position, and why play ends |
//! | `census`, `sample` | how many positions there are: by the form of the rules, or from some starts |
//! | `solvers` | the dynamic programs |
//! | `main` | reads the input and prints the answers |

mod automaton;
mod census;
mod descent;
mod forms;
mod formulas;
mod givens;
mod limits;
mod load;
mod main;
mod narrowing;
mod play;
mod questions;
mod reach;
mod sample;
mod solvers;

use whowins_budget::{Budget, Stop};
use whowins_engine::{Error, Session};
use whowins_rules::{Node, Setup};
use whowins_words::{Words, words};

use crate::code::Code;
use crate::plan::{FEW_ON_SAMPLES, FOLLOWS_THE_RULES, Heading};
use crate::unfit::{Barrier, Refusal};
use crate::{Approach, Fit, Options, Program, Unfit, program};
use formulas::Formulas;
use givens::Givens;
use play::Play;
use questions::{Quantity, Report, Source, asks};
use reach::Reach;
use sample::Sample;
use solvers::{Method, Solver};

/// What the first search for a formula may take, and the second where the caller sets no deadline. A step is about 10 ns.
const QUICK_STEPS: u64 = 50_000_000;
const PATIENT_STEPS: u64 = 1_500_000_000;

/// A problem as the solvers see it.
struct Plan {
    givens: Givens,
    quantity: Quantity,
    play: Play,
    report: Report,
    /// The same for a game that turns out to have no draws.
    decisive: Report,
}

impl Plan {
    fn new(givens: &Givens) -> Fit<Plan> {
        let mut givens = givens.clone();
        let source = Source::of_solver(&givens)?;
        let mut report = Report::new(&mut givens, &source)?;
        let lines = Report::new(&mut givens, &Source { can_draw: false, ..source.clone() })?.lines;
        let mut play = Play::new(&mut givens);
        forms::apply(&mut givens, &mut play, &mut report);
        let decisive = Report { answer: report.answer.clone(), lines, automaton: None };
        Ok(Plan { givens, quantity: source.quantity, play, report, decisive })
    }

    /// With `is_shared`, for all the cases that have the same rules at once.
    fn reach(&self, is_shared: bool) -> Fit<Reach<'_>> {
        let (of_rules, of_cases) = (self.givens.stage(self.play.nodes()), self.givens.case_stage());
        if is_shared && self.givens.cases_within(of_rules) <= 1.0 {
            return Err(Unfit::moot());
        }
        Reach::new(&self.givens, &self.play, &self.report, if is_shared { of_rules } else { of_cases })
    }
}

/// A program before it is printed, with its estimates.
struct Draft {
    code: Code,
    /// For the worst input.
    seconds: f64,
    bytes: f64,
    /// What a solver does, as the end of a sentence.
    result: String,
    /// Whether the estimates rest on sample starts.
    is_sampled: bool,
    /// How many cases the time is for, where their number has no limit.
    guessed_cases: Option<f64>,
}

struct Request<'a> {
    givens: Givens,
    /// The same where there are as many cases as may be, so that the totals keep each small.
    crowded: Option<Givens>,
    options: &'a Options,
    budget: &'a Budget,
    refusal: Refusal,
    /// The quickest program that is too slow only for the usual number of cases.
    reserve: Option<Draft>,
}

/// The program by the first technique that fits.
pub(crate) fn best_program(
    setup: &Setup,
    session: &mut Session,
    options: &Options,
    budget: &Budget,
) -> Result<Program, Error> {
    let givens = Givens::new(setup, session.instance(), options.to.as_ref(), budget)?;
    if givens.facts.is_impossible() {
        return Err(crate::no_input());
    }
    let game = &setup.game;
    if game.format.reads_parts() || !game.rules.starts_single() || game.rules.has_splits() {
        session.instance().sum_convention()?;
    }
    let crowded = givens.crowded();
    let mut formulas = Formulas::new(setup, session, &givens);
    let mut request = Request { givens, crowded, options, budget, refusal: Refusal::default(), reserve: None };

    if !game.format.plays_each_case() && !asks(game, |_, is_other_start| is_other_start) {
        let written = request.without_play();
        if let Some(program) = request.settle(words!("printing alone", "直接输出"), written)? {
            return Ok(program);
        }
    }
    let quick = budget.with_steps(QUICK_STEPS);
    if let Some(program) = request.by_formula(&mut formulas, &quick, false)? {
        return Ok(program);
    }
    if let Some(program) = request.by_solvers(None)? {
        return Ok(program);
    }
    if request.reserve.is_none()
        && request.refusal.has(Barrier::Speed)
        && let Some(sample) = sample::of(setup, &request.givens, budget)
        && let Some(program) = request.by_solvers(Some(sample))?
    {
        return Ok(program);
    }
    let patient =
        if budget.time_left().is_some() { budget.sparing_a_quarter() } else { budget.with_steps(PATIENT_STEPS) };
    if let Some(program) = request.by_formula(&mut formulas, &patient, options.allow_conjecture)? {
        return Ok(program);
    }
    if let Some(Ok(program)) = request.reserve.take().map(|draft| request.for_few_cases(draft)) {
        return Ok(program);
    }
    let unlimited = request.givens.unlimited.as_deref();
    Err(request.refusal.into_error(unlimited, options.language))
}

impl Draft {
    /// For a solver. `caveat` ends it.
    fn heading(&self, caveat: &str) -> Heading {
        let evidence = if self.is_sampled { FEW_ON_SAMPLES } else { FOLLOWS_THE_RULES };
        Heading::new(Approach::DynamicProgram, &self.result, format!("{evidence}{caveat}"))
    }
}

impl Request<'_> {
    /// The program, or `None` once the reason is noted.
    fn settle(&mut self, technique: Words, written: Fit<Program>) -> Result<Option<Program>, Error> {
        let unfit = match written {
            Ok(program) => return Ok(Some(program)),
            Err(unfit) => unfit,
        };
        let reached = |stop: Stop| {
            Error::from(stop).reached(|| {
                words!("no program was found while trying {technique}", "尝试“{technique}”时还没有得到程序")
            })
        };
        self.budget.check().map_err(reached)?;
        self.budget.note(|| format!("{technique}: {}", unfit.reason));
        if unfit.barrier != Barrier::Moot {
            self.refusal.add(technique, unfit);
        }
        Ok(None)
    }

    fn by_formula(
        &mut self,
        formulas: &mut Formulas<'_>,
        search: &Budget,
        allows_conjecture: bool,
    ) -> Result<Option<Program>, Error> {
        let written = formulas.find(&self.givens, search, allows_conjecture).and_then(|(source, heading)| {
            let draft_for = |givens: &Givens| {
                let mut givens = givens.clone();
                source
                    .of_inputs
                    .iter()
                    .chain(&source.of_position)
                    .for_each(|formula| givens.make_way_for(Node::Num(formula)));
                let report = Report::new(&mut givens, &source)?;
                self.draft(&givens, &report, None)
            };
            let draft = self.at_its_worst(draft_for(&self.givens)?, || draft_for(self.crowded.as_ref()?).ok());
            self.options.resources.admit(draft.seconds, draft.bytes)?;
            self.printed(&draft, &heading)
        });
        self.settle(words!("a formula", "公式"), written)
    }

    /// Where nothing that is printed depends on play.
    fn without_play(&self) -> Fit<Program> {
        let mut givens = self.givens.clone();
        let report = Report::new(&mut givens, &Source::of_solver(&self.givens)?)?;
        let draft = self.draft(&givens, &report, None)?;
        self.options.resources.admit(draft.seconds, draft.bytes)?;
        self.printed(
            &draft,
            &Heading::new(Approach::Formula, "nothing that is printed depends on play.", FOLLOWS_THE_RULES),
        )
    }

    /// With a `sample`, the estimates rest on that.
    fn by_solvers(&mut self, sample: Option<Sample>) -> Result<Option<Program>, Error> {
        const ANY: Words = Words::fixed("a dynamic program", "动态规划");
        let plan = match Plan::new(&self.givens) {
            Ok(plan) => plan,
            Err(unfit) => return self.settle(ANY, Err(unfit)),
        };
        let crowded = self.crowded.as_ref().and_then(|crowded| Plan::new(crowded).ok());
        for is_shared in [false, true] {
            let real = match plan.reach(is_shared) {
                Ok(reach) => reach,
                Err(unfit) => return self.settle(ANY, Err(unfit)),
            };
            let small = crowded.as_ref().and_then(|plan| Some((plan, plan.reach(is_shared).ok()?)));
            let small = small.filter(|(_, reach)| reach.extents.len() == real.extents.len());
            let as_sampled = sample.map(|sample| real.with_lengths_up_to(sample.longest));
            for method in Method::ALL {
                let draft_for = |plan: &Plan, reach: &Reach<'_>| {
                    let Plan { givens, quantity, play, report, decisive } = plan;
                    let resources = self.options.resources;
                    let solver = Solver {
                        method,
                        quantity: *quantity,
                        givens,
                        play,
                        report,
                        reach,
                        real: &real,
                        is_shared,
                        sample,
                        resources,
                    };
                    self.draft(givens, if solver.can_draw() { report } else { decisive }, Some(&solver))
                };
                let many_small = || small.as_ref().and_then(|(plan, reach)| draft_for(plan, reach).ok());
                let drafted = draft_for(&plan, &real).and_then(|draft| match &as_sampled {
                    Some(reach) => Ok(Draft { code: draft.code, ..draft_for(&plan, reach)? }),
                    None => Ok(self.at_its_worst(draft, many_small)),
                });
                let written = drafted.and_then(|draft| self.by_solver(draft));
                if let Some(program) = self.settle(method.name(), written)? {
                    return Ok(Some(program));
                }
            }
        }
        Ok(None)
    }

    fn by_solver(&mut self, draft: Draft) -> Fit<Program> {
        let resources = self.options.resources;
        let Err(unfit) = resources.admit(draft.seconds, draft.bytes) else {
            return self.printed(&draft, &draft.heading(""));
        };
        let fits_once =
            draft.guessed_cases.is_some_and(|cases| resources.admit(draft.seconds / cases, draft.bytes).is_ok());
        if fits_once && self.reserve.as_ref().is_none_or(|kept| 2.0 * draft.seconds < kept.seconds) {
            self.reserve = Some(draft);
        }
        Err(unfit)
    }

    /// The heading says how many of the largest cases are in time.
    fn for_few_cases(&self, draft: Draft) -> Fit<Program> {
        let cases = (self.options.resources.seconds / draft.seconds * draft.guessed_cases.unwrap_or(1.0)).floor();
        let caveat = format!(" The cases have no limit, and only about {cases} of the largest are sure to be in time.");
        self.printed(&draft, &draft.heading(&caveat))
    }

    fn printed(&self, draft: &Draft, heading: &Heading) -> Fit<Program> {
        program::printed(&self.givens.game, &draft.code, self.options.language, heading)
    }

    /// With the time for many small cases, where that is longer than for a few large ones.
    fn at_its_worst(&self, mut draft: Draft, many_small: impl FnOnce() -> Option<Draft>) -> Draft {
        if draft.seconds <= self.options.resources.seconds * draft.guessed_cases.unwrap_or(1.0) {
            draft.seconds = draft.seconds.max(many_small().map_or(0.0, |small| small.seconds));
        }
        draft
    }

    fn draft(&self, givens: &Givens, report: &Report, solver: Option<&Solver<'_>>) -> Fit<Draft> {
        let language = self.options.language;
        let code = main::write(givens, report, solver, language, self.budget)?;
        let (seconds, bytes) = (code.operations(&code.main, language) * language.pace(), code.bytes(language));
        let result = solver.map_or(String::new(), Solver::in_words);
        Ok(Draft {
            code,
            seconds,
            bytes,
            result,
            is_sampled: solver.is_some_and(|solver| solver.sample.is_some()),
            guessed_cases: givens.guessed_cases(),
        })
    }
}
