//! How a command ends: exit codes, and errors as text and as JSON.

use std::io::{self, Write};

use serde_json::{Value, json};
use whowins::ErrorKind;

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

#[derive(Debug)]
pub enum Failure {
    Library(whowins::Error),
    Usage(clap::Error),
    /// Bad input that the command line itself found.
    Input {
        message: String,
        hint: String,
    },
    /// Standard output cannot be written.
    Output(io::Error),
}

impl From<whowins::Error> for Failure {
    fn from(error: whowins::Error) -> Failure {
        Failure::Library(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::Output(error)
    }
}

fn object(kind: &str, message: &str, hint: Option<&str>, place: Option<whowins::Place>) -> Value {
    let place = place.map(|place| json!({"origin": place.origin, "line": place.line, "column": place.column}));
    json!({"error": {"kind": kind, "message": message, "hint": hint, "place": place}})
}

impl Failure {
    pub fn input(message: impl Into<String>, hint: impl Into<String>) -> Failure {
        Failure::Input { message: message.into(), hint: hint.into() }
    }

    /// Prints it, and gives the exit code.
    pub fn report(self, json: bool) -> u8 {
        let (code, object) = match self {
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
                let text = usage.to_string();
                let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
                let cause = cause.split_whitespace().collect::<Vec<_>>().join(" ");
                (BAD_INPUT, object("usage", &cause, Some("see `whowins --help`"), None))
            }
            Failure::Input { message, hint } => {
                tell(&format!("error: {message}\n  |\n  = hint: {hint}"));
                (BAD_INPUT, object(ErrorKind::Input.name(), &message, Some(&hint), None))
            }
            Failure::Library(error) => {
                tell(&error.render(colours(&io::stderr())));
                let code = match error.kind() {
                    ErrorKind::Time | ErrorKind::Memory | ErrorKind::Interrupted => OUT_OF_BUDGET,
                    ErrorKind::NoProgram | ErrorKind::NoProof => Exit::Negative as u8,
                    _ => BAD_INPUT,
                };
                (code, object(error.kind().name(), error.message(), error.hint(), error.place()))
            }
        };
        if json {
            let _ = writeln!(io::stdout(), "{object}");
        }
        code
    }
}
