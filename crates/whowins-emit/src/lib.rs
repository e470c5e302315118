//! Writes a contest's program: by a theorem where there is one, else by a table.
//!
//! One request takes this way:
//!
//! 1. `problem` learns what the limits say about every number, and proves where play can go.
//! 2. `techniques` tries each technique, the best first. Each gives a `plan`, by `theorem`, `laws`, `varied`,
//!    `classes`, `divisibility`, `dynamic` or `stored`.
//! 3. `judge_format` writes the `main` that reads each case, asks the plan and prints the word.
//! 4. Both use `lower`, which turns the rules' expressions into `code` that cannot overflow.
//! 5. `program` prints that in the language, unless a judge would not take it. Then the next technique is tried, and
//!    after the last, `unfit` words the refusal.
//!
//! That is the way for a game on natural numbers in a plain format. All else takes that of `general`, which shares `lower`,
//! `code` and `program`.
//!
//! This crate is private to whowins and promises nothing: use the `whowins` crate.

mod classes;
mod code;
mod divisibility;
mod dynamic;
mod general;
mod judge_format;
mod laws;
mod lower;
mod plan;
mod problem;
mod program;
mod resources;
mod runs;
mod stored;
mod techniques;
mod terms;
mod theorem;
mod unfit;
mod value_list;
mod varied;

use whowins_budget::Budget;
use whowins_contest::domain::Domain;
use whowins_engine::{Error, ErrorKind, Session};
use whowins_rules::{Diagnostic, Game, Int, Node, Setup};
use whowins_words::words;

use problem::Problem;
pub use resources::Resources;
use unfit::{Fit, Unfit};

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
    /// What its estimates must fit.
    pub resources: Resources,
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
    /// By a proved recurrence.
    Recurrence,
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
        ["formula", "period", "automaton", "dynamic_program", "stored", "conjecture", "recurrence"][self as usize]
    }
}

/// Writes a program that is correct for all that the game's `limits` allow, and that should stay within the [`Resources`]
/// and 64 KB. Where there is none, the error has the kind [`ErrorKind::NoProgram`] and says why.
///
/// `session` is about the instance of `setup`, and may know its theorem already.
pub fn emit(setup: &Setup, session: &mut Session, options: &Options, budget: &Budget) -> Result<Program, Error> {
    if is_too_long(&setup.game) {
        let cause = Diagnostic::new(words!("the rules are too long to turn into a program", "规则太长，无法写成程序"))
            .hint(words!("shorten them", "请把规则写短一些"));
        return Err(Error::new(ErrorKind::NoProgram, cause));
    }
    let Some(domain) = Domain::new(setup, options.to.as_ref(), budget)? else {
        return general::best_program(setup, session, options, budget);
    };
    let problem = Problem::new(&domain, session.instance(), options.resources, budget)?;
    if problem.facts.is_impossible() {
        return Err(no_input());
    }
    if problem.needs_grundy() {
        problem.instance.sum_convention()?;
    }
    techniques::best_program(&problem, session, options, budget)
}

fn no_input() -> Error {
    Error::input(
        words!("the limits allow no input at all", "数据范围不允许任何输入"),
        words!("check that each range's first end is the smaller", "请检查每个范围是否从小写到大"),
    )
}

fn is_too_long(game: &Game) -> bool {
    let start = game.rules.start.iter().flat_map(|part| part.nodes());
    let limits = game.format.limits.iter().flat_map(|limit| [&limit.low, &limit.high]).map(Node::Num);
    let prints = game.format.prints.iter().flat_map(|print| print.nodes());
    let mut terms = game.rules.nodes().chain(start).chain(limits).chain(prints).flat_map(Node::walk);
    terms.nth(MOST_TERMS).is_some()
}
