//! What every command runs with: its budget and its two outputs.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::sync::Arc;

use whowins::{Budget, Cancel, Warning};

use crate::failure::Failure;
use crate::flags::Common;
use crate::progress::{self, Reporter};

/// How long interrupted work has to end tidily.
const GRACE: std::time::Duration = std::time::Duration::from_secs(10);

pub struct Context {
    /// Whether to print one JSON object in place of text.
    pub json: bool,
    pub budget: Budget,
    /// Standard output. It is flushed when the command ends.
    pub out: BufWriter<Stdout>,
    /// The budget without its deadline, and `--timeout`, for commands that time each step on its own.
    pub untimed: (Budget, Option<std::time::Duration>),
    /// `--max-memory` and `--threads`, for a command that makes budgets of its own.
    pub asked: (Option<u64>, Option<usize>),
    cancel: Cancel,
}

/// Whether `stream` is a terminal that wants colour.
pub fn colours(stream: &impl IsTerminal) -> bool {
    let set = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    stream.is_terminal() && set("NO_COLOR").is_none() && set("TERM").is_none_or(|term| term != "dumb")
}

/// Writes a line to standard error. Where that is closed, there is nobody left to tell.
pub fn tell(line: &str) {
    progress::clear();
    let _ = writeln!(io::stderr(), "{line}");
}

impl Context {
    pub fn new(flags: &Common) -> Context {
        let cancel = Cancel::default();
        let mut budget = Budget::default().with_cancel(&cancel);
        if let Some(bytes) = flags.max_memory {
            budget = budget.with_memory(bytes);
        }
        if let Some(threads) = flags.threads {
            budget = budget.with_threads(threads.get());
        }
        budget = budget.with_observer(Arc::new(Reporter { verbose: flags.verbose }));
        let untimed = (budget.clone(), flags.timeout);
        if let Some(time) = flags.timeout {
            budget = budget.with_timeout(time);
        }
        let asked = (flags.max_memory, flags.threads.map(usize::from));
        Context {
            json: flags.json,
            budget,
            untimed,
            asked,
            out: BufWriter::with_capacity(1 << 16, io::stdout()),
            cancel,
        }
    }

    /// From now on Ctrl-C cancels the budget, so the work ends tidily; a second one ends the program at once.
    /// Call it after any wait for the keyboard.
    pub fn catch_interrupt(&self) {
        let cancel = self.cancel.clone();
        // Without a handler, Ctrl-C still ends the program.
        let _ = ctrlc::set_handler(move || {
            if cancel.is_cancelled() {
                std::process::exit(130);
            }
            cancel.cancel();
            // Work that is blocked, say on a full pipe, never looks at its budget.
            let _ = std::thread::Builder::new().spawn(|| {
                std::thread::sleep(GRACE);
                std::process::exit(130)
            });
        });
    }

    /// `text` in the terminal style with that SGR code, where standard output has colour.
    pub fn paint(&self, style: &str, text: &str) -> String {
        if colours(self.out.get_ref()) { format!("\x1b[{style}m{text}\x1b[0m") } else { text.to_owned() }
    }

    pub fn print_json(&mut self, value: &serde_json::Value) -> io::Result<()> {
        progress::hide();
        writeln!(self.out, "{value}")
    }

    pub fn warn(&self, warning: &Warning) {
        tell(&warning.render(colours(&io::stderr())));
    }

    /// A warning of the command line's own.
    pub fn caution(&self, text: &str) {
        tell(&format!("warning: {text}"));
    }

    pub fn finish(mut self) -> Result<(), Failure> {
        progress::hide();
        Ok(self.out.flush()?)
    }
}
