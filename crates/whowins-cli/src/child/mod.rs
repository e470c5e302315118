//! Runs someone's program on one input, and leaves nothing of it behind.

#[cfg(unix)]
pub mod reaper;
mod tree;

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use tree::Tree;
use whowins::Run;

/// A program that prints more than this is stopped, and judged on what was kept.
const KEPT_OUTPUT: usize = 64 << 20;
const KEPT_ERRORS: usize = 2000;
/// How long to wait for the pipes to close. A process that left the group may hold them for ever.
const DRAIN: Duration = Duration::from_secs(1);

/// Our ends of a program's standard streams.
struct Pipes {
    input: Option<ChildStdin>,
    output: Option<ChildStdout>,
    errors: Option<ChildStderr>,
}

/// The start of what comes out of a pipe. The rest is read and dropped, so that the program never blocks.
struct Capture {
    kept: Arc<Mutex<Vec<u8>>>,
    closed: mpsc::Receiver<()>,
}

impl Capture {
    fn start(pipe: Option<impl Read + Send + 'static>, most: usize) -> io::Result<Capture> {
        let kept = Arc::new(Mutex::new(Vec::new()));
        let (open, closed) = mpsc::channel();
        let shared = Arc::clone(&kept);
        let mut pipe = pipe.ok_or(io::ErrorKind::BrokenPipe)?;
        thread::Builder::new().spawn(move || {
            let _open = open;
            let mut chunk = [0; 1 << 14];
            while let Ok(count @ 1..) = pipe.read(&mut chunk) {
                let mut kept = shared.lock().unwrap_or_else(PoisonError::into_inner);
                let room = most - kept.len();
                kept.extend_from_slice(&chunk[..count.min(room)]);
            }
        })?;
        Ok(Capture { kept, closed })
    }

    fn len(&self) -> usize {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner).len()
    }

    fn finish(self) -> Vec<u8> {
        let _ = self.closed.recv_timeout(DRAIN);
        self.kept.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

/// Fails only where the program cannot be started. It is killed after `limit`, or as soon as `abandon` holds.
pub fn run(words: &[OsString], input: &str, limit: Duration, abandon: impl Fn() -> bool) -> io::Result<Run> {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let (mut tree, pipes) = Tree::start(command)?;
    let start = Instant::now();
    let input = input.to_owned();
    // A program may stop reading early.
    thread::Builder::new().spawn(move || pipes.input.map(|mut stdin| stdin.write_all(input.as_bytes())))?;
    let output = Capture::start(pipes.output, KEPT_OUTPUT)?;
    let errors = Capture::start(pipes.errors, KEPT_ERRORS)?;
    let status = loop {
        match tree.status()? {
            None if start.elapsed() >= limit || abandon() => return Ok(Run::TimedOut),
            None if output.len() < KEPT_OUTPUT => {
                thread::sleep((start.elapsed() / 8).clamp(Duration::from_micros(100), Duration::from_millis(10)))
            }
            status => break status,
        }
    };
    drop(tree);
    Ok(match status.filter(|status| !status.success()) {
        Some(status) => Run::Crashed(format!("{status}\n{}", String::from_utf8_lossy(&errors.finish()))),
        None => Run::Printed(output.finish()),
    })
}
