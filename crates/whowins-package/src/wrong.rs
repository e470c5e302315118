//! Where the wrong solutions go.

use whowins_contest::check::{Solver, Verdict};

use crate::Package;

/// A solution that some test must kill.
#[derive(Clone, Copy)]
pub struct WrongSolution<'a> {
    /// The name of its file, and what that holds. Without them it is killed, but is no part of the package.
    pub source: Option<(&'a str, &'a [u8])>,
    /// Runs it.
    pub run: &'a Solver<'a>,
}

/// What became of a wrong solution.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fate {
    /// Its path in the package; `None` where it has no source, or survives.
    pub path: Option<String>,
    /// The path of each input that it fails, and how, in the order in which a judge runs them.
    pub kills: Vec<(String, Verdict)>,
}

/// A name that the format allows.
fn plain(name: &str) -> String {
    let keep = |letter: char| if letter.is_ascii_alphanumeric() || "._-".contains(letter) { letter } else { '_' };
    let name: String = name.chars().map(keep).collect();
    if name.is_empty() || name.starts_with(['.', '-']) { format!("wrong{name}") } else { name }
}

/// A judge stops at the first test that a solution fails, so that one decides its folder.
pub(crate) fn add(package: &mut Package, solution: &WrongSolution<'_>, kills: Vec<(String, Verdict)>) {
    let mut fate = Fate { path: None, kills };
    if let (Some((name, source)), Some((_, verdict))) = (solution.source, fate.kills.first()) {
        let folder = match verdict {
            Verdict::Timeout => "time_limit_exceeded",
            Verdict::Crash => "run_time_error",
            _ => "wrong_answer",
        };
        // A second file of one name keeps it, as Java needs, in a folder of its own.
        let mut path = format!("submissions/{folder}/{}", plain(name));
        if package.files.iter().any(|file| file.path.eq_ignore_ascii_case(&path)) {
            path = format!("submissions/{folder}/number{}/{}", package.wrong.len() + 1, plain(name));
        }
        package.add(&path, source);
        fate.path = Some(path);
    }
    package.wrong.push(fate);
}
