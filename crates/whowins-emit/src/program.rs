//! Turns a plan into a source file, unless a judge would not take it.

use whowins_contest::domain::USUAL_CASES;
use whowins_rules::Game;
use whowins_words::{Words, words};

use crate::code::{Code, Stmt};
use crate::lower::Writer;
use crate::plan::{Heading, Plan};
use crate::problem::Problem;
use crate::unfit::Makeshift;

use crate::{Approach, Fit, Language, Program, Unfit, judge_format};

/// A program for fewer cases is of no use where their number has no limit.
const FEWEST_CASES: f64 = 5.0;
/// What judges allow of source code.
pub(crate) const MOST_BYTES: usize = 64_000;

/// `writer` holds what the plan has declared so far.
pub(crate) fn write(
    problem: &Problem<'_>,
    mut writer: Writer<'_>,
    plan: &mut dyn Plan,
    heading: Heading,
) -> Fit<Program> {
    judge_format::write_main(problem, &mut writer, plan)?;
    let language = writer.language;
    let code = writer.finish()?;
    let seconds = code.operations(&code.main, language) * language.pace();
    let Err(mut unfit) = problem.resources.admit(seconds, code.bytes(language)) else {
        return printed(problem.game, &code, language, &heading);
    };
    if let Some(cases) = cases_that_fit(problem, &code, language) {
        let limit = problem.resources.seconds;
        let caveat =
            format!("The limits do not say how many cases there are. About {cases} of the largest fit in {limit} s.");
        let heading = Heading { evidence: format!("{} {caveat}", heading.evidence), ..heading };
        unfit.makeshift =
            printed(problem.game, &code, language, &heading).ok().map(|program| Box::new(Makeshift { cases, program }));
    }
    Err(unfit)
}

/// Where the number of cases has no limit: how many of the largest fit, unless they are very few.
fn cases_that_fit(problem: &Problem<'_>, code: &Code, language: Language) -> Option<usize> {
    let all_cases = code.main.iter().rfind(|stmt| matches!(stmt, Stmt::Loop(..)));
    let all_cases = std::slice::from_ref(all_cases.filter(|_| judge_format::has_unlimited_cases(problem))?);
    let [whole, cases] = [&code.main[..], all_cases].map(|block| code.operations(block, language) * language.pace());
    let count = (problem.resources.seconds - (whole - cases)) / cases * USUAL_CASES as f64;
    (count >= FEWEST_CASES && problem.resources.admit(0.0, code.bytes(language)).is_ok()).then_some(count as usize)
}

/// The source file of tidy `code`.
pub(crate) fn printed(game: &Game, code: &Code, language: Language, heading: &Heading) -> Fit<Program> {
    // Each part takes at least a byte.
    if code.size() > MOST_BYTES {
        return Err(too_long());
    }
    code.check_limits(language).map_err(Unfit::because)?;
    let source = code.print(language, &heading_lines(game, heading, language)).map_err(Unfit::because)?;
    if source.len() > MOST_BYTES {
        return Err(too_long());
    }
    Ok(Program { source, approach: heading.approach })
}

fn too_long() -> Unfit {
    Unfit::too_large(words!("it is longer than 64 KB", "它超过了 64 KB"))
}

/// A conjecture's warning comes first.
fn heading_lines(game: &Game, heading: &Heading, language: Language) -> [String; 2] {
    let Heading { approach, result, evidence } = heading;
    let title = game.title.as_ref().map(Words::english).filter(|title| language != Language::Java || title.is_ascii());
    let claim = match title {
        Some(title) => format!("{title}: {result}"),
        None => result[..1].to_uppercase() + &result[1..],
    };
    if *approach == Approach::Conjecture { [evidence.clone(), claim] } else { [claim, evidence.clone()] }
}
