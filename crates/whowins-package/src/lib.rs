//! Makes a whole problem in the Kattis package format, in its `legacy` version, which every judge that knows the format
//! reads. It only gives the files; a door writes them.
//!
//! This crate is private to whowins and promises nothing: use the `whowins` crate.

mod config;
mod data;
mod quoting;
mod solutions;
mod statement;
mod unlimited;
pub mod validator;
mod wrong;

use std::time::Duration;

use whowins_budget::Budget;
use whowins_contest::compare::Comparison;
use whowins_emit::{Approach, Language, Resources};
use whowins_engine::Error;
use whowins_present::{Locale, explain, notation};
use whowins_rules::{Diagnostic, Int, Setup};

pub use wrong::{Fate, WrongSolution};

/// How to make a package.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The same seed gives the same tests.
    pub seed: u64,
    /// How large a number may be that is read and has no limit; by default 10¹⁸.
    pub to: Option<Int>,
    /// Whether answers and solutions may rest on a pattern that is not proved.
    pub allows_conjecture: bool,
    /// How outputs are compared.
    pub comparison: Comparison,
    /// The language of the statement and the editorial.
    pub locale: Locale,
    /// What a solution may take.
    pub time_limit: Option<Duration>,
    /// Likewise, in bytes.
    pub memory_limit: Option<u64>,
    /// The setter's own inputs, which become further tests.
    pub own_inputs: Vec<String>,
}

/// One file of a package.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PackageFile {
    /// Within the package, with `/` between its parts.
    pub path: String,
    /// What it holds.
    pub contents: Vec<u8>,
    /// Whether it is meant to be edited, as the statement is.
    pub is_draft: bool,
}

/// A whole problem.
#[derive(Clone, Debug, Default)]
pub struct Package {
    /// All its files.
    pub files: Vec<PackageFile>,
    /// How many tests it has, with the samples.
    pub tests: usize,
    /// Its accepted solutions.
    pub solutions: Vec<(Language, Approach)>,
    /// Whether an answer or a solution rests on a conjecture.
    pub has_conjecture: bool,
    /// For each wrong solution, what became of it.
    pub wrong: Vec<Fate>,
    /// What it lacks.
    pub warnings: Vec<Diagnostic>,
}

impl Package {
    fn add(&mut self, path: impl Into<String>, contents: impl Into<Vec<u8>>) {
        self.files.push(PackageFile { path: path.into(), contents: contents.into(), is_draft: false });
    }

    fn add_draft(&mut self, path: impl Into<String>, contents: String) {
        self.files.push(PackageFile { path: path.into(), contents: contents.into(), is_draft: true });
    }
}

impl Options {
    fn for_program(&self, language: Language) -> whowins_emit::Options {
        whowins_emit::Options {
            language,
            to: self.to.clone(),
            allow_conjecture: self.allows_conjecture,
            resources: Resources::new(self.time_limit, self.memory_limit),
        }
    }
}

/// Makes the package. A solution that cannot be written is a warning.
pub fn make(setup: &Setup, options: &Options, wrong: &[WrongSolution<'_>], budget: &Budget) -> Result<Package, Error> {
    let game = &*setup.game;
    let mut package = Package::default();
    package.warnings.extend(unlimited::warning(game));
    let tests = data::add(&mut package, setup, options, wrong, budget)?;
    package.add("input_validators/validate.py", validator::write(setup, budget));
    solutions::add(&mut package, setup, options, budget)?;

    let title = quoting::one_line(&notation::title(game, options.locale));
    let language = if options.locale == Locale::Chinese { "zh" } else { "en" };
    let statement = statement::write(setup, &title, options.locale, tests.has_draws, budget)?;
    package.add_draft(format!("problem_statement/problem.{language}.tex"), statement);
    package.add_draft("problem.yaml", config::write(setup, &title, options, &tests));
    if let Some(limit) = options.time_limit {
        package.add(".timelimit", format!("{}\n", limit.as_secs_f64()));
    }

    let editorial = explain::write(setup, options.locale, &options.for_program(Language::Cpp), budget)?;
    let (markdown, figures) = editorial.to_markdown_with_figures("figure");
    package.add_draft("editorial/editorial.md", markdown);
    figures.into_iter().for_each(|(name, svg)| package.add(format!("editorial/{name}"), svg));
    package.files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(package)
}
