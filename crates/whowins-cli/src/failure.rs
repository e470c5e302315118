//! How a command ends: exit codes, and errors as text and as JSON.

use std::io::{self, Write};

use console::Term;
use whowins::{ErrorKind, Setting};
use whowins_json::reply::{ErrorReply, Trouble};

use crate::context::{colours, tell};

const BAD_INPUT: u8 = 2;
const OUT_OF_BUDGET: u8 = 3;

/// How a command ends that has done its work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Answered = 0,
    /// A negative finding: no proof, a refuted claim, a failing solution, no program.
    Negative = 1,
}

pub type Done = Result<Exit, Failure>;

/// Why a command has not done its work.
pub enum Failure {
    /// Its hint already names the flag.
    Library(whowins::Error),
    Usage(clap::Error),
    /// What the command line itself found.
    Own {
        kind: ErrorKind,
        message: String,
        hint: String,
    },
    /// Standard output cannot be written.
    Output(io::Error),
}

impl From<whowins::Error> for Failure {
    fn from(error: whowins::Error) -> Failure {
        let Some(flag) = error.setting().and_then(where_to_set) else { return Failure::Library(error) };
        let hint = error.hint().map_or_else(|| format!("see {flag}"), |hint| format!("{hint} ({flag})"));
        Failure::Library(error.with_hint(hint))
    }
}

/// The command line's own term for a choice. The library names no flag.
fn where_to_set(setting: Setting) -> Option<&'static str> {
    Some(match setting {
        Setting::Game => "`whowins games`",
        Setting::Param => "`--set`",
        Setting::Time => "`--timeout`",
        Setting::Memory => "`--max-memory`",
        Setting::From => "`--from`",
        Setting::To => "`--to`",
        Setting::Length => "`--length`",
        Setting::Conjecture => "`--allow-conjecture`",
        Setting::Grundy => "`--grundy`",
        Setting::Vary => "`--vary`",
        Setting::Checker => "`--export`",
        Setting::JudgeInput => "`whowins judge GAME FILE`, or on standard input",
        _ => return None,
    })
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::Output(error)
    }
}

fn exit_code(kind: ErrorKind) -> u8 {
    match kind {
        ErrorKind::Time | ErrorKind::Memory | ErrorKind::Interrupted => OUT_OF_BUDGET,
        ErrorKind::NoProgram | ErrorKind::NoProof => Exit::Negative as u8,
        _ => BAD_INPUT,
    }
}

/// The first paragraph of clap's message, on one line.
fn cause_of(usage: &clap::Error) -> String {
    let text = usage.to_string();
    let paragraph = text.split("\n\n").next().unwrap_or_default();
    paragraph.trim_start_matches("error: ").split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Failure {
    pub fn input(message: impl Into<String>, hint: impl Into<String>) -> Failure {
        Failure::Own { kind: ErrorKind::Input, message: message.into(), hint: hint.into() }
    }

    /// An argument is missing that only the game could show to be needed.
    pub fn missing(what: &str) -> Failure {
        let message = format!("the game needs {what}\n\nFor more information, try '--help'.\n");
        Failure::Usage(clap::Error::raw(clap::error::ErrorKind::MissingRequiredArgument, message))
    }

    /// Prints it, and gives the exit code.
    pub fn report(self, json: bool) -> u8 {
        let (code, trouble) = match self {
            Failure::Output(cause) if cause.kind() == io::ErrorKind::BrokenPipe => return Exit::Answered as u8,
            Failure::Output(cause) => {
                let message = format!("cannot write the output: {cause}");
                return Failure::input(message, "check where standard output goes").report(false);
            }
            Failure::Usage(usage) => {
                let _ = usage.print();
                if !usage.use_stderr() {
                    return Exit::Answered as u8;
                }
                (BAD_INPUT, Trouble::new("usage", cause_of(&usage), "see `whowins --help`"))
            }
            Failure::Own { kind, message, hint } => {
                tell(&format!("error: {message}\n  |\n  = hint: {hint}"));
                (exit_code(kind), Trouble::new(kind.name(), message, hint))
            }
            Failure::Library(error) => {
                tell(&error.render(colours(&Term::stderr())));
                (exit_code(error.kind()), Trouble::of(&error))
            }
        };
        if json {
            let _ = writeln!(io::stdout(), "{}", whowins_json::to_text(&ErrorReply { error: trouble }));
        }
        code
    }
}
