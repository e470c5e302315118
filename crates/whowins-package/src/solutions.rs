//! The accepted solutions: one in each language for which `emit` finds one.

use whowins_budget::Budget;
use whowins_emit::{Approach, Language};
use whowins_engine::{Error, ErrorKind, Session};
use whowins_rules::{Diagnostic, Setup};
use whowins_words::words;

use crate::{Options, Package};

/// Each with what follows the name of its solution. A Java file is named for its class, so it gets a folder.
const LANGUAGES: [(Language, &str); 4] =
    [(Language::Cpp, ".cpp"), (Language::Java, "_java/Main.java"), (Language::Python, ".py"), (Language::Rust, ".rs")];

/// One of that many equal shares of the time that is left, as a search may use up all that it gets.
fn share(budget: &Budget, shares: usize) -> Budget {
    budget.time_left().map_or_else(|| budget.clone(), |time| budget.with_timeout(time / shares as u32))
}

pub(crate) fn add(package: &mut Package, setup: &Setup, options: &Options, budget: &Budget) -> Result<(), Error> {
    let mut session = Session::new(&setup.instance(budget)?, budget);
    let mut missing = Vec::new();
    for (done, (language, ending)) in LANGUAGES.into_iter().enumerate() {
        budget.progress("writing solutions", done as u64, Some(LANGUAGES.len() as u64));
        // The editorial comes after them.
        let own = share(budget, LANGUAGES.len() - done + 1);
        match whowins_emit::emit(setup, &mut session, &options.for_program(language), &own) {
            Ok(program) => {
                let is_conjecture = program.approach == Approach::Conjecture;
                let name = if is_conjecture { "conjecture" } else { "solution" };
                package.add(format!("submissions/accepted/{name}{ending}"), program.source);
                package.solutions.push((language, program.approach));
                package.has_conjecture |= is_conjecture;
            }
            Err(error) if error.kind == ErrorKind::Interrupted => return Err(error),
            Err(error) => missing.push((language.name(), error.diagnostic)),
        }
    }
    if let Some((first, cause)) = missing.first() {
        let all = Vec::from_iter(missing.iter().map(|(language, _)| *language)).join(", ");
        let lack = Diagnostic::new(words!(
            "there is no accepted solution in {all}. For {first}: {}",
            "没有 {all} 的正确程序。{first} 的原因是：{}",
            cause.cause()
        ));
        let lack = lack.hint(cause.advice().cloned().unwrap_or(words!("add one of your own", "请自己添加一个")));
        package.warnings.push(cause.setting().into_iter().fold(lack, Diagnostic::about));
    }
    Ok(())
}
