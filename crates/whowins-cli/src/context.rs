//! What every command runs with: its budget and its two outputs.

use std::fmt::Display;
use std::io::{self, BufWriter, Stdout, Write};
use std::sync::Arc;
use std::time::Duration;

use console::Term;
use whowins::{Budget, Cancel, Warning};
use whowins_json::Serialize;
use whowins_words::{Words, words};

use crate::failure::Failure;
use crate::flags::Common;
use crate::language::Choice;
use crate::progress::{self, Reporter};

/// How long interrupted work has to end tidily.
const GRACE: Duration = Duration::from_secs(10);
/// What a shell expects of a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

pub struct Context {
    /// The flags that all commands share.
    pub flags: Common,
    pub language: Choice,
    pub budget: Budget,
    /// Standard output. It is flushed when the command ends.
    pub out: BufWriter<Stdout>,
    untimed: Budget,
    cancel: Cancel,
}

/// A terminal's styles, by their SGR codes.
#[derive(Clone, Copy)]
pub enum Paint {
    Bold = 1,
    Red = 31,
    Green = 32,
    Yellow = 33,
}

/// Whether `stream` is a terminal that wants colour.
pub fn colours(stream: &Term) -> bool {
    let set = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    let is_wanted = stream.is_term() && set("NO_COLOR").is_none() && set("TERM").is_none_or(|term| term != "dumb");
    // On Windows, asking turns the console's escape codes on.
    is_wanted && (!cfg!(windows) || stream.features().colors_supported())
}

/// Writes a line to standard error. Where that is closed, there is nobody left to tell.
pub fn tell(line: &str) {
    progress::clear();
    let _ = writeln!(io::stderr(), "{line}");
}

impl Context {
    pub fn new(flags: Common, language: Choice) -> Context {
        let cancel = Cancel::default();
        let mut budget = Budget::default().with_cancel(&cancel);
        if let Some(bytes) = flags.max_memory {
            budget = budget.with_memory(bytes);
        }
        if let Some(threads) = flags.threads {
            budget = budget.with_threads(threads.get());
        }
        let untimed = budget.with_observer(Arc::new(Reporter { verbose: flags.verbose }));
        let budget = flags.timeout.map_or_else(|| untimed.clone(), |time| untimed.with_timeout(time));
        Context { flags, language, budget, out: BufWriter::with_capacity(1 << 16, io::stdout()), untimed, cancel }
    }

    /// The budget with all of `--timeout` still ahead.
    pub fn fresh_budget(&self) -> Budget {
        self.flags.timeout.map_or_else(|| self.untimed.clone(), |time| self.untimed.with_timeout(time))
    }

    /// Whether `--timeout` has passed.
    pub fn is_out_of_time(&self) -> bool {
        self.budget.is_spent() && !self.cancel.is_cancelled()
    }

    /// From now on Ctrl-C cancels the budget, so the work ends tidily; a second one ends the program at once.
    /// Call it after any wait for the keyboard.
    pub fn catch_interrupt(&self) {
        let cancel = self.cancel.clone();
        // Without a handler, Ctrl-C still ends the program.
        let _ = ctrlc::set_handler(move || {
            if cancel.is_cancelled() {
                std::process::exit(INTERRUPTED);
            }
            cancel.cancel();
            // Work that is blocked, say on a full pipe, never looks at its budget.
            let _ = std::thread::Builder::new().spawn(|| {
                std::thread::sleep(GRACE);
                std::process::exit(INTERRUPTED)
            });
        });
    }

    /// `words` in the user's language.
    pub fn said(&self, words: &Words) -> String {
        whowins_json::said(words, self.language.locale).to_owned()
    }

    /// Writes them as a line of standard output.
    pub fn say(&mut self, words: &Words) -> io::Result<()> {
        let line = self.said(words);
        writeln!(self.out, "{line}")
    }

    /// `text` in bold and in that colour, where standard output has colour.
    pub fn paint(&self, paint: Paint, text: impl Display) -> Words {
        if colours(&Term::stdout()) {
            words!("\x1b[1;{}m{text}\x1b[0m", "\x1b[1;{}m{text}\x1b[0m", paint as u8)
        } else {
            Words::verbatim(text)
        }
    }

    pub fn print_json(&mut self, reply: &impl Serialize) -> io::Result<()> {
        progress::hide();
        writeln!(self.out, "{}", whowins_json::to_text(reply))
    }

    pub fn warn(&self, warning: &Warning) {
        tell(&warning.clone().in_locale(self.language.locale).render(colours(&Term::stderr())));
    }

    /// A warning of the command line's own.
    pub fn caution(&self, text: &Words) {
        tell(&self.said(&words!("warning: {text}", "警告: {text}")));
    }

    pub fn finish(mut self) -> Result<(), Failure> {
        progress::hide();
        Ok(self.out.flush()?)
    }
}
