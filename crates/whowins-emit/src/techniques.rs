//! The techniques that can give a program, as one list from the best to the last resort.
//!
//! Each says when it applies and how many steps it may search, so the same rules give the same program on a slow machine.

use whowins_budget::{Budget, Stop};
use whowins_engine::{Error, Session};
use whowins_words::{Words, words};

use crate::classes::Theorems;
use crate::divisibility::{ByFactorCount, Symmetry, Trait};
use crate::dynamic::{Cycle, Memo, Retrograde, Sweep};
use crate::lower::Writer;
use crate::plan::{FEW_ON_SAMPLES, FOLLOWS_THE_RULES, Heading, Plan};
use crate::problem::Problem;
use crate::runs::StoredRuns;
use crate::stored::Stored;
use crate::unfit::{Barrier, Makeshift, Refusal};
use crate::{Approach, Fit, Options, Program, Unfit, laws, program, theorem, varied};

/// A step is about 10 ns.
const STEPS_A_SECOND: u64 = 100_000_000;
/// For stating a theorem as a formula, a period or an automaton.
const STATING_STEPS: u64 = 10 * STEPS_A_SECOND;

/// The forms of a theorem, the best first.
const FORMS: [Approach; 3] = [Approach::Formula, Approach::Period, Approach::Automaton];

struct Technique {
    name: Words,
    applies: fn(&Request) -> bool,
    /// For the search that `write` makes, if any. Writing the code has limits of its own.
    allowance: Allowance,
    write: fn(&mut Request, &Budget) -> Fit<Program>,
}

#[derive(Clone, Copy)]
enum Allowance {
    NoSearch,
    Steps(u64),
    /// For a search with no known end: the caller's deadline, where there is one, stands in for these steps.
    OpenEnded(u64),
}

const TECHNIQUES: [Technique; 18] = [
    Technique {
        name: Words::fixed("a theorem", "定理"),
        applies: |request| !request.problem.reads_params(),
        allowance: Allowance::Steps(STEPS_A_SECOND / 2),
        write: by_theorem,
    },
    Technique {
        name: Words::fixed("a law", "通用定理"),
        applies: |_| true,
        allowance: Allowance::Steps(STEPS_A_SECOND / 2),
        write: by_law,
    },
    Technique {
        name: Words::fixed("the number of prime factors", "质因子个数"),
        applies: |request| {
            let Problem { game, rules, .. } = request.problem;
            let counts = Symmetry::of(game, rules).is_some_and(|symmetry| symmetry.matters == Trait::FactorCount);
            counts && game.width() == 1 && !request.problem.reads_params()
        },
        allowance: Allowance::Steps(STEPS_A_SECOND),
        write: by_factor_count,
    },
    Technique {
        name: Words::fixed("a table", "打表"),
        applies: |request| request.problem.reach.order.is_some(),
        allowance: Allowance::NoSearch,
        write: by_sweep,
    },
    Technique {
        name: Words::fixed("a sieve of the losses", "筛出必败态"),
        applies: |request| request.problem.reach.order.is_some() && !request.problem.needs_grundy(),
        allowance: Allowance::Steps(3 * STEPS_A_SECOND),
        write: by_marking,
    },
    Technique {
        name: Words::fixed("retrograde analysis", "逆推"),
        applies: |request| request.problem.reach.order.is_none(),
        allowance: Allowance::NoSearch,
        write: by_retrograde_analysis,
    },
    Technique {
        name: Words::fixed("a search with a memo", "记忆化搜索"),
        applies: |request| request.problem.reach.order.is_some(),
        allowance: Allowance::Steps(2 * STEPS_A_SECOND),
        write: by_memo,
    },
    Technique {
        name: Words::fixed("the misère values of all parts", "各部分的反常值"),
        applies: |request| request.problem.has_misere_sums() && !request.problem.reads_params(),
        allowance: Allowance::Steps(10 * STEPS_A_SECOND),
        write: |request, search| laws::misere_sums(request.problem, request.writer(), search),
    },
    Technique {
        name: Words::fixed("a list of runs", "分段表"),
        applies: |request| request.problem.game.inputs.len() == 1 && !request.problem.reads_params(),
        allowance: Allowance::Steps(5 * STEPS_A_SECOND),
        write: by_runs,
    },
    Technique {
        name: Words::fixed("a law", "通用定理"),
        applies: |request| request.law_is_unfinished,
        allowance: Allowance::Steps(4 * STEPS_A_SECOND),
        write: by_law,
    },
    Technique {
        name: Words::fixed("one formula over the params", "关于参数的统一公式"),
        applies: |request| request.problem.reads_params(),
        allowance: Allowance::OpenEnded(180 * STEPS_A_SECOND),
        write: by_theorems,
    },
    Technique {
        name: Words::fixed("a theorem for each class of the params", "按参数分类的定理"),
        applies: |request| request.problem.reads_params(),
        allowance: Allowance::OpenEnded(10 * STEPS_A_SECOND),
        write: by_classes,
    },
    Technique {
        name: Words::fixed("a table until it repeats", "打表找循环节"),
        applies: |request| request.problem.reads_params(),
        allowance: Allowance::Steps(5 * STEPS_A_SECOND),
        write: by_cycle,
    },
    Technique {
        name: Words::fixed("a list of all answers", "全部答案的表"),
        applies: |_| true,
        allowance: Allowance::Steps(20 * STEPS_A_SECOND),
        write: by_storing,
    },
    Technique {
        name: Words::fixed("a theorem", "定理"),
        applies: |request| request.proof_is_unfinished,
        allowance: Allowance::OpenEnded(10 * STEPS_A_SECOND),
        write: by_theorem,
    },
    Technique {
        name: Words::fixed("a program for fewer cases", "适用于较少组数据的程序"),
        applies: |request| request.makeshift.is_some(),
        allowance: Allowance::NoSearch,
        write: |request, _| {
            request
                .makeshift
                .take()
                .map(|it| it.program)
                .ok_or_else(|| Unfit::because(words!("none was found", "没有找到")))
        },
    },
    Technique {
        name: Words::fixed("a conjecture", "猜想"),
        applies: |request| request.options.allow_conjecture,
        allowance: Allowance::Steps(0),
        write: by_surmise,
    },
    Technique {
        name: Words::fixed("a conjecture", "猜想"),
        applies: |request| request.options.allow_conjecture,
        allowance: Allowance::OpenEnded(10 * STEPS_A_SECOND),
        write: by_conjecture,
    },
];

struct Request<'a> {
    problem: &'a Problem<'a>,
    session: &'a mut Session,
    options: &'a Options,
    budget: &'a Budget,
    /// Whether the search for a theorem has run out of steps, and so could go on.
    proof_is_unfinished: bool,
    /// Likewise the search for a law.
    law_is_unfinished: bool,
    /// The quickest so far.
    makeshift: Option<Box<Makeshift>>,
}

/// The program by the first technique that fits.
pub(crate) fn best_program(
    problem: &Problem<'_>,
    session: &mut Session,
    options: &Options,
    budget: &Budget,
) -> Result<Program, Error> {
    let mut request = Request {
        problem,
        session,
        options,
        budget,
        proof_is_unfinished: false,
        law_is_unfinished: false,
        makeshift: None,
    };
    let mut refusal = Refusal::default();
    for Technique { name, applies, allowance, write } in TECHNIQUES {
        if !applies(&request) {
            continue;
        }
        let mut unfit = match write(&mut request, &allowance.drawn_from(budget)) {
            Ok(program) => return Ok(program),
            Err(unfit) => allowance.explain(unfit),
        };
        budget.check().map_err(|stop| {
            Error::from(stop)
                .reached(|| words!("no program was found while trying {name}", "尝试“{name}”时还没有得到程序"))
        })?;
        budget.note(|| format!("{name}: {}", unfit.reason));
        request.makeshift =
            unfit.makeshift.take().into_iter().chain(request.makeshift.take()).max_by_key(|it| it.cases);
        refusal.add(name, unfit);
    }
    Err(refusal.into_error(problem.unlimited_name(), options.language))
}

impl Allowance {
    fn drawn_from(self, budget: &Budget) -> Budget {
        match self {
            Allowance::NoSearch => budget.clone(),
            Allowance::OpenEnded(_) if budget.time_left().is_some() => budget.clone(),
            Allowance::Steps(steps) | Allowance::OpenEnded(steps) => budget.with_steps(steps),
        }
    }

    /// More time does nothing for a search whose steps are fixed, but less work does.
    fn explain(self, unfit: Unfit) -> Unfit {
        match (self, unfit.barrier) {
            (Allowance::Steps(_), Barrier::Stop(Stop::Steps)) => {
                Unfit::too_large(words!("it takes too long to work out", "计算所需的时间太长"))
            }
            _ => unfit,
        }
    }
}

impl<'a> Request<'a> {
    fn writer(&self) -> Writer<'a> {
        Writer::new(self.problem.game, &self.problem.facts, self.options.language, self.budget)
    }

    fn write(&self, writer: Writer<'_>, mut plan: impl Plan, heading: Heading) -> Fit<Program> {
        program::write(self.problem, writer, &mut plan, heading)
    }
}

/// The first form of the theorem that fits.
fn by_theorem(request: &mut Request, search: &Budget) -> Fit<Program> {
    let problem = request.problem;
    let proved = request.session.theorem(problem.goal(), search).map_err(Unfit::from);
    request.proof_is_unfinished = matches!(proved, Err(Unfit { barrier: Barrier::Stop(Stop::Steps), .. }));
    let proved = proved?;
    let mut reasons = Vec::new();
    let mut barrier = Barrier::Form;
    for approach in FORMS {
        let stated = theorem::state(problem, &proved, approach, &request.budget.with_steps(STATING_STEPS));
        let unfit = match stated.and_then(|(plan, heading)| request.write(request.writer(), plan, heading)) {
            Ok(program) => return Ok(program),
            Err(unfit) => unfit,
        };
        reasons.push(words!("{}: {}", "{}：{}", approach.name(), unfit.reason));
        if barrier == Barrier::Form {
            barrier = unfit.barrier;
        }
    }
    Err(Unfit::new(
        words!(
            "it is proved, but no form of it fits ({})",
            "已经证明，但没有合适的形式（{}）",
            words!("; ", "；").between(&reasons)
        ),
        barrier,
    ))
}

fn by_law(request: &mut Request, search: &Budget) -> Fit<Program> {
    request.problem.require_no_set_input()?;
    let found = request.session.law_for_cases(
        &request.problem.domain.setup,
        request.problem.law_goal(),
        &search.sparing_a_quarter(),
    );
    request.law_is_unfinished = found.law.is_none() && found.is_unfinished;
    let law = found.law.ok_or_else(|| Unfit::because(words!("none was found", "没有找到")))?;
    laws::write(request.problem, &|| request.writer(), &law, request.budget)
}

/// By the conjecture that the search for a law has left.
fn by_surmise(request: &mut Request, search: &Budget) -> Fit<Program> {
    request.problem.require_no_set_input()?;
    let found =
        request.session.law_for_cases(&request.problem.domain.setup, request.problem.law_goal(), search).surmise;
    laws::conjectured(
        request.problem,
        request.writer(),
        &found.ok_or_else(|| Unfit::because(words!("none was found", "没有找到")))?,
    )
}

fn by_sweep(request: &mut Request, _: &Budget) -> Fit<Program> {
    let result = "a table of all positions, each worked out from its moves.";
    let heading = Heading::new(Approach::DynamicProgram, result, FOLLOWS_THE_RULES);
    request.write(request.writer(), Sweep::new(request.problem)?, heading)
}

fn by_marking(request: &mut Request, search: &Budget) -> Fit<Program> {
    let plan = Sweep::marking(request.problem, search)?;
    let result = "a table in which each lost position marks those that can move to it.";
    let evidence = "Its answers follow from the rules. How few positions are lost was seen on samples, not proved.";
    request.write(request.writer(), plan, Heading::new(Approach::DynamicProgram, result, evidence))
}

fn by_cycle(request: &mut Request, search: &Budget) -> Fit<Program> {
    let plan = Cycle::new(request.problem, search)?;
    let result = "a table that is filled until its values repeat.";
    let evidence = "Its answers follow from the rules. That they soon repeat was seen on sample params, not proved.";
    request.write(request.writer(), plan, Heading::new(Approach::DynamicProgram, result, evidence))
}

fn by_factor_count(request: &mut Request, search: &Budget) -> Fit<Program> {
    let plan = ByFactorCount::new(request.problem, search)?;
    let result = "only the number of prime factors matters.";
    let evidence = "whowins showed that from the form of the rules, and solved one number for each count.";
    request.write(request.writer(), plan, Heading::new(Approach::Stored, result, evidence))
}

fn by_classes(request: &mut Request, search: &Budget) -> Fit<Program> {
    let theorems = Theorems::prove(request.problem, search)?;
    let result = "the params fall into a few classes, each with a theorem of its own.";
    let evidence = "whowins proved each from the rules, which cannot tell the params of one class apart.";
    let write = |forms: &[Approach]| {
        let (plan, approach) = theorems.state(request.problem, forms, &request.budget.with_steps(STATING_STEPS))?;
        request.write(request.writer(), plan, Heading::new(approach, result, evidence))
    };
    write(&FORMS).or_else(|_| write(&FORMS[1..]))
}

fn by_retrograde_analysis(request: &mut Request, _: &Budget) -> Fit<Program> {
    let mut writer = request.writer();
    let plan = Retrograde::new(request.problem, &mut writer)?;
    let result = "retrograde analysis of all positions.";
    request.write(writer, plan, Heading::new(Approach::DynamicProgram, result, FOLLOWS_THE_RULES))
}

fn by_memo(request: &mut Request, search: &Budget) -> Fit<Program> {
    let mut writer = request.writer();
    let plan = Memo::new(request.problem, &mut writer, search)?;
    let result = "a search of the positions that play can reach.";
    request.write(writer, plan, Heading::new(Approach::DynamicProgram, result, FEW_ON_SAMPLES))
}

fn by_theorems(request: &mut Request, search: &Budget) -> Fit<Program> {
    let (plan, heading) = varied::proved(request.problem, search)?;
    request.write(request.writer(), plan, heading)
}

fn by_runs(request: &mut Request, search: &Budget) -> Fit<Program> {
    let plan = StoredRuns::new(request.problem, search)?;
    let result = "a list of the runs of inputs that have the same answer.";
    let evidence = "whowins computed them exactly from the rules, as far as the limits go.";
    request.write(request.writer(), plan, Heading::new(Approach::Stored, result, evidence))
}

fn by_storing(request: &mut Request, search: &Budget) -> Fit<Program> {
    let plan = Stored::new(request.problem, search)?;
    let result = "a list of all the answers within the limits.";
    let evidence = "whowins computed each of them exactly from the rules.";
    request.write(request.writer(), plan, Heading::new(Approach::Stored, result, evidence))
}

fn by_conjecture(request: &mut Request, search: &Budget) -> Fit<Program> {
    let (plan, heading) = varied::conjectured(request.problem, search)?;
    request.write(request.writer(), plan, heading)
}
