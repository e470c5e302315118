//! Other people's solutions: the flags that say how they are run and judged, and running them for the library.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use clap::Args;
use whowins::{Budget, Cancel, Comparison, Run};
use whowins_words::{Words, words};

use crate::child;
use crate::failure::Failure;
use crate::numbers::seconds;

/// How a solution is run and judged.
#[derive(Args)]
pub struct Judging {
    /// The time for one run of a solution
    #[arg(long, default_value = "3", value_name = "SECONDS", value_parser = seconds)]
    pub case_timeout: Duration,
    /// Compare outputs byte for byte, and not word by word, ignoring case
    #[arg(long)]
    exact: bool,
}

impl Judging {
    pub fn comparison(&self) -> Comparison {
        if self.exact { Comparison::Exact } else { Comparison::Words }
    }
}

/// A program and its arguments.
#[derive(Clone)]
pub struct CommandLine {
    /// As it was typed.
    pub text: String,
    pub words: Vec<OsString>,
}

/// Splits a command as a shell would, but expands nothing. The path of a file is one word as it stands.
pub fn command_line(text: &str) -> Result<CommandLine, Words> {
    let words = if Path::new(text).is_file() { Some(vec![text.to_owned()]) } else { shlex::split(text) };
    let words = words
        .filter(|words| !words.is_empty())
        .ok_or(words!("give a program and its arguments, with matched quotes", "请给出程序和它的参数，引号要配对"))?;
    Ok(CommandLine { text: text.to_owned(), words: words.into_iter().map(OsString::from).collect() })
}

/// Runs programs within a budget, which it ends where one cannot be started.
pub struct Launcher {
    pub budget: Budget,
    limit: Duration,
    cancel: Cancel,
    cannot_start: OnceLock<(OsString, io::Error)>,
}

impl Launcher {
    pub fn new(budget: &Budget, limit: Duration) -> Launcher {
        let cancel = Cancel::default();
        Launcher { budget: budget.with_cancel(&cancel), limit, cancel, cannot_start: OnceLock::new() }
    }

    pub fn run(&self, words: &[OsString], input: &str) -> Run {
        child::run(words, input, self.limit, || self.budget.is_spent()).unwrap_or_else(|cause| {
            self.cannot_start.get_or_init(|| (words[0].clone(), cause));
            self.cancel.cancel();
            Run::TimedOut
        })
    }

    /// Fails, with `hint`, where some program could not be started.
    pub fn require_started(&self, hint: Words) -> Result<(), Failure> {
        let Some((program, cause)) = self.cannot_start.get() else { return Ok(()) };
        Err(Failure::input(words!("cannot run `{}`: {cause}", "无法运行 `{}`：{cause}", program.display()), hint))
    }
}
