//! Runs the binary as a user does.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

pub const BINARY: &str = env!("CARGO_BIN_EXE_whowins");

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("not one JSON object: {self:?}"))
    }

    /// Standard output, of a run that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, 0, "{self:?}");
        self.out
    }
}

/// The root of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

pub fn feed(command: &mut Command, input: &[u8]) -> Ran {
    // The tests expect English, whatever the language of the system that runs them.
    if command.get_envs().all(|(name, _)| name != "LANGUAGE") {
        command.env("LANGUAGE", "en");
    }
    let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = started.unwrap_or_else(|cause| panic!("cannot start {command:?}: {cause}"));
    let mut stdin = child.stdin.take().unwrap();
    let done = std::thread::scope(|scope| {
        // A program may stop reading early.
        scope.spawn(move || drop(stdin.write_all(input)));
        child.wait_with_output().unwrap()
    });
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ran { code: done.status.code().unwrap_or(-1), out: text(&done.stdout), err: text(&done.stderr) }
}

pub fn whowins_with(arguments: &[&str], input: &[u8]) -> Ran {
    feed(Command::new(BINARY).args(arguments), input)
}

pub fn whowins(arguments: &[&str]) -> Ran {
    whowins_with(arguments, b"")
}
