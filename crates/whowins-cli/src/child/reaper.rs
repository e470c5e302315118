//! Ends the running solutions when whowins dies without a chance to do so, as by SIGQUIT or SIGKILL.
//!
//! A second copy of this program is told of each process group as it starts and ends, through a pipe. However the
//! first dies, the pipe closes, and the second kills the groups that are left.

use std::collections::HashSet;
use std::ffi::OsString;
use std::io::{self, BufRead, Write};
use std::os::unix::process::CommandExt;
use std::process::{ChildStdin, Command, Stdio};
use std::sync::OnceLock;

use rustix::process::{Pid, Signal, kill_process_group};

/// The one argument that makes this program the reaper. It is no part of the command line.
const ARGUMENT: &str = "--internal-reaper";

/// `None` where no reaper could be started; solutions are then still ended on every ordinary way out.
static PIPE: OnceLock<Option<ChildStdin>> = OnceLock::new();

/// How to start this program again.
static AGAIN: OnceLock<Vec<OsString>> = OnceLock::new();

/// Starts the reaper, unless it runs.
pub fn start() {
    PIPE.get_or_init(|| {
        let (program, arguments) = AGAIN.get()?.split_first()?;
        let mut command = Command::new(program);
        command.args(arguments).arg(ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        // In a group of its own, it does not get the signals that a terminal sends to ours.
        command.process_group(0).spawn().ok()?.stdin.take()
    });
}

pub fn watch(group: u32) {
    tell(&format!("+{group}\n"));
}

pub fn forget(group: u32) {
    tell(&format!("-{group}\n"));
}

/// A short write to a pipe is atomic, so threads need no lock.
fn tell(line: &str) {
    if let Some(mut pipe) = PIPE.get().and_then(Option::as_ref) {
        let _ = pipe.write_all(line.as_bytes());
    }
}

/// Does the reaper's work if this process is one, and says whether it is. Any other notes how to start one.
pub fn run_if_asked(again: &[OsString], arguments: &[OsString]) -> bool {
    if arguments != [ARGUMENT] {
        AGAIN.get_or_init(|| again.to_vec());
        return false;
    }
    let mut running = HashSet::new();
    for line in io::stdin().lock().lines().map_while(Result::ok) {
        match line.parse::<i32>() {
            // Group 1 would mean every process.
            Ok(started @ 2..) => running.insert(started),
            Ok(ended) => running.remove(&ended.saturating_neg()),
            Err(_) => break,
        };
    }
    for group in running.into_iter().filter_map(Pid::from_raw) {
        let _ = kill_process_group(group, Signal::KILL);
    }
    true
}
