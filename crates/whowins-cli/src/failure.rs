//! How a command ends: exit codes, and errors as text and as JSON.

use std::io::{self, Write};

use console::Term;
use whowins::{ErrorKind, Locale, Setting};
use whowins_json::reply::{ErrorReply, Trouble};
use whowins_json::said;
use whowins_words::{Words, words};

use crate::context::{colours, tell};
use crate::usage;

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
    Library(whowins::Error),
    Usage(clap::Error),
    /// An argument is missing that only the game could show to be needed.
    Missing(Words),
    /// What the command line itself found.
    Own {
        kind: ErrorKind,
        message: Words,
        hint: Words,
    },
    /// Standard output cannot be written.
    Output(io::Error),
}

impl From<whowins::Error> for Failure {
    fn from(error: whowins::Error) -> Failure {
        Failure::Library(error)
    }
}

/// The error in that language, with a hint that names the flag.
pub fn worded(error: whowins::Error, locale: Locale) -> whowins::Error {
    let error = error.in_locale(locale);
    let Some(flag) = error.setting().and_then(where_to_set) else { return error };
    let hint = error
        .hint()
        .map_or_else(|| words!("see {flag}", "见 {flag}"), |hint| words!("{hint} ({flag})", "{hint}（{flag}）"));
    error.with_hint(said(&hint, locale))
}

/// The command line's own term for a choice. The library names no flag.
fn where_to_set(setting: Setting) -> Option<Words> {
    Some(Words::verbatim(match setting {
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
        Setting::JudgeInput => {
            return Some(words!(
                "`whowins judge GAME FILE`, or on standard input",
                "`whowins judge GAME FILE`，或者用标准输入"
            ));
        }
        _ => return None,
    }))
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

/// Prints an error of the command line's own, as the library's are laid out.
fn told(kind: &'static str, message: &Words, hint: &Words, locale: Locale) -> Trouble {
    tell(said(&words!("error: {message}\n  |\n  = hint: {hint}", "错误: {message}\n  |\n  = 提示: {hint}"), locale));
    Trouble::new(kind, said(message, locale), said(hint, locale))
}

impl Failure {
    pub fn input(message: Words, hint: Words) -> Failure {
        Failure::Own { kind: ErrorKind::Input, message, hint }
    }

    /// Prints it, and gives the exit code.
    pub fn report(self, json: bool, locale: Locale) -> u8 {
        let (code, trouble) = match self {
            Failure::Output(cause) if cause.kind() == io::ErrorKind::BrokenPipe => return Exit::Answered as u8,
            Failure::Output(cause) => {
                let message = words!("cannot write the output: {cause}", "无法写出结果：{cause}");
                return Failure::input(message, words!("check where standard output goes", "请检查标准输出的去向"))
                    .report(false, locale);
            }
            Failure::Usage(usage)
                if locale == Locale::Chinese
                    && let Some((message, hint)) = usage::in_chinese(&usage) =>
            {
                (BAD_INPUT, told("usage", &Words::verbatim(message), &Words::verbatim(hint), locale))
            }
            Failure::Missing(what) => {
                let message = words!("the game needs {what}", "这个游戏需要{what}");
                (BAD_INPUT, told("usage", &message, &words!("see `whowins --help`", "用 `--help` 查看用法"), locale))
            }
            Failure::Usage(usage) => {
                let _ = usage.print();
                if !usage.use_stderr() {
                    return Exit::Answered as u8;
                }
                (BAD_INPUT, Trouble::new("usage", cause_of(&usage), "see `whowins --help`"))
            }
            Failure::Own { kind, message, hint } => (exit_code(kind), told(kind.name(), &message, &hint, locale)),
            Failure::Library(error) => {
                let error = worded(error, locale);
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
