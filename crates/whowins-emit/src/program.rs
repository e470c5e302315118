//! Turns a plan into a source file, unless a judge would not take it.

use whowins_rules::Game;

use crate::code::Code;
use crate::lower::Writer;
use crate::plan::{Heading, Plan};
use crate::problem::Problem;

use crate::{Approach, Fit, Language, Program, Unfit, judge_format};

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
    problem.resources.admit(code.operations(&code.main, language) * language.pace(), code.bytes(language))?;
    printed(problem.game, &code, language, &heading)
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
    Unfit::too_large("it is longer than 64 KB")
}

/// A conjecture's warning comes first.
fn heading_lines(game: &Game, heading: &Heading, language: Language) -> [String; 2] {
    let Heading { approach, result, evidence } = heading;
    let title = game.title.as_ref().filter(|title| language != Language::Java || title.is_ascii());
    let claim = match title {
        Some(title) => format!("{title}: {result}"),
        None => result[..1].to_uppercase() + &result[1..],
    };
    if *approach == Approach::Conjecture { [evidence.clone(), claim] } else { [claim, evidence.clone()] }
}
