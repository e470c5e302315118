//! A contest's program.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use whowins_engine::Session;
use whowins_rules::Diagnostic;
use whowins_words::words;

use crate::{Budget, Error, Game, Integer, Program, call};

/// A language that programs are written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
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
#[non_exhaustive]
pub struct EmitOptions {
    /// Its language.
    pub language: Language,
    /// How large a number may be that is read and has no limit; by default 10¹⁸.
    pub to: Option<Integer>,
    /// Whether it may rest on a pattern that is not proved, if nothing else fits.
    pub allow_conjecture: bool,
    /// The judge's time limit, which the program's estimate must fit; by default 2 s.
    pub time_limit: Option<Duration>,
    /// The judge's memory limit in bytes, of which the program's tables may take three quarters; by default 256 MiB.
    pub memory_limit: Option<u64>,
}

impl Language {
    /// Every language.
    pub fn all() -> &'static [Language] {
        &[Language::Cpp, Language::Java, Language::Python, Language::Rust]
    }

    /// Its name on the command line and in Markdown.
    pub fn name(self) -> &'static str {
        self.inner().name()
    }

    pub(crate) fn inner(self) -> whowins_emit::Language {
        match self {
            Language::Cpp => whowins_emit::Language::Cpp,
            Language::Java => whowins_emit::Language::Java,
            Language::Python => whowins_emit::Language::Python,
            Language::Rust => whowins_emit::Language::Rust,
        }
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Language {
    type Err = Error;

    fn from_str(text: &str) -> Result<Language, Error> {
        Ok(match text.to_ascii_lowercase().as_str() {
            "cpp" | "c++" => Language::Cpp,
            "java" => Language::Java,
            "python" | "python3" | "py" => Language::Python,
            "rust" | "rs" => Language::Rust,
            _ => {
                let unknown = Diagnostic::new(words!("no language is called `{text}`", "没有叫 `{text}` 的编程语言"));
                return Err(Error::of(
                    unknown.hint(words!("choose cpp, java, python or rust", "请选择 cpp、java、python 或 rust")),
                ));
            }
        })
    }
}

impl EmitOptions {
    /// The defaults for `language`.
    pub fn new(language: Language) -> EmitOptions {
        EmitOptions { language, ..EmitOptions::default() }
    }
}

impl Game {
    /// Writes a program that is correct for all that the game's `limits` allow, and that should stay within the judge's limits
    /// and 64 KB. Where there is none, the error has the kind [`NoProgram`](crate::ErrorKind::NoProgram) and says why.
    pub fn emit(&self, options: &EmitOptions, budget: &Budget) -> Result<Program, Error> {
        let options = whowins_emit::Options {
            language: options.language.inner(),
            to: options.to.clone().map(|to| to.0),
            allow_conjecture: options.allow_conjecture,
            resources: whowins_emit::Resources::new(options.time_limit, options.memory_limit),
        };
        call(|| {
            let mut session = Session::new(&self.setup.instance(&budget.0)?, &budget.0);
            whowins_emit::emit(&self.setup, &mut session, &options, &budget.0)
        })
    }
}
