//! Writes a contest's program: by a theorem where there is one, else by a table.
//!
//! A [`contest::Plan`] says how to answer, [`contest`] wraps it in the judge format, [`lower`] turns the rules'
//! expressions into [`code`] that [`analysis`] shows to be safe, and that is printed in each language.
//!
//! This crate is private to whowins and promises nothing: use the `whowins` crate.

mod analysis;
mod attempts;
mod code;
mod contest;
mod dynamic;
mod listing;
mod lower;
mod problem;
mod stored;
mod theorem;
mod varied;

use whowins_rules::{Diagnostic, Int, Node};

use attempts::Attempts;
use dynamic::Shape;
use problem::Problem;
use whowins_budget::Budget;
use whowins_contest::domain::Domain;
use whowins_engine::Error;
use whowins_engine::ErrorKind;
use whowins_engine::Session;
use whowins_rules::Setup;

/// Rules with more terms than this, `let`s written out, are not turned into code.
const MOST_TERMS: usize = 5000;

/// A language that programs are written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Language {
    /// C++11.
    #[default]
    Cpp,
    /// Java 6, as class `Main`.
    Java,
    /// Python 3.8.
    Python,
    /// Rust, any edition.
    Rust,
}

/// How to write a program.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Its language.
    pub language: Language,
    /// How large a number may be that is read and has no limit; by default 10¹⁸.
    pub to: Option<Int>,
    /// Whether it may rest on a pattern that is not proved, if nothing else fits.
    pub allow_conjecture: bool,
}

/// How a program answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Approach {
    /// By a proved formula.
    Formula,
    /// By a proved period.
    Period,
    /// By a proved automaton over the digits.
    Automaton,
    /// By working the rules out when it runs.
    DynamicProgram,
    /// By a list of all the answers within the limits.
    Stored,
    /// By a formula that is not proved.
    Conjecture,
}

/// One source file that reads and writes the judge format.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Program {
    /// Its text.
    pub source: String,
    /// How it answers.
    pub approach: Approach,
}

impl Language {
    /// Its name on the command line and in Markdown.
    pub fn name(self) -> &'static str {
        ["cpp", "java", "python", "rust"][self as usize]
    }
}

impl Approach {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        ["formula", "period", "automaton", "dynamic_program", "stored", "conjecture"][self as usize]
    }
}

/// Why a method gives no program.
enum Unfit {
    Because(String),
    Failed(whowins_rules::Error),
}

type Fit<T> = Result<T, Unfit>;

impl From<whowins_rules::Error> for Unfit {
    fn from(error: whowins_rules::Error) -> Unfit {
        Unfit::Failed(error)
    }
}

/// Writes a program that is correct for all that the game's `limits` allow, and that should stay within 3 s, 256 MB
/// and 64 KB. Where there is none, the error has the kind [`ErrorKind::NoProgram`] and says why.
///
/// `session` is about the instance of `setup`, and may know its theorem already.
pub fn emit(setup: &Setup, session: &mut Session, options: &Options, budget: &Budget) -> Result<Program, Error> {
    let domain = Domain::new(setup, options.to.as_ref(), budget)?;
    let instance = session.instance().clone();
    let refuse = |cause: String, hint: &str| Error::new(ErrorKind::NoProgram, Diagnostic::new(cause).hint(hint));
    let (rules, limits) = (&setup.game.rules, &setup.game.format.limits);
    let others = rules
        .start
        .iter()
        .flat_map(|part| part.nodes())
        .chain(limits.iter().flat_map(|limit| [&limit.low, &limit.high]).map(Node::Num));
    if rules.nodes().chain(others).flat_map(Node::walk).nth(MOST_TERMS).is_some() {
        return Err(refuse("the rules are too long to turn into a program".to_owned(), "shorten them"));
    }
    let problem = Problem::new(&domain, instance);
    if problem.facts.is_impossible() {
        return Err(Error::input(
            "the limits allow no input at all",
            "check that each range's first end is the smaller",
        ));
    }
    if problem.needs_grundy() {
        problem.instance.sum_convention()?;
    }
    let shape = Shape::of(&problem);
    let mut attempts = Attempts::new(&problem, options.language, budget);
    if let Some(program) = attempts.best(session, &shape, options.allow_conjecture)? {
        return Ok(program);
    }
    let unlimited = domain.entries.iter().find(|entry| !entry.declared && !entry.counts);
    let hint = match unlimited.map(|entry| setup.game.slot_name(entry.slot)) {
        Some(name) => format!("`{name}` has no limit: state one, as in `limits {name} in 0..1000`, or give `--to`"),
        None if options.language == Language::Python => "try a faster language, or narrow the limits".to_owned(),
        None => "narrow the limits".to_owned(),
    };
    Err(refuse(format!("no correct program fits the limits\n- {}", attempts.reasons.join("\n- ")), &hint))
}
