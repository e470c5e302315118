//! What the test files are called, and which files in a folder an earlier run wrote.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use whowins::Test;

const SAMPLE: &str = "sample";
const SECRET: &str = "secret";
const SECRET_GROUPS: [&str; 6] = ["small", "edge", "hard", "large", "full", "kill"];
/// Ends the name of a test whose answers are not proved.
const CONJECTURE: &str = "-conjecture";
/// Where an input holds many cases, a run writes one sample and up to this many files of each of these groups. Else it
/// writes two samples, and more files.
const TELLING_GROUPS: [&str; 3] = ["small", "edge", "large"];
const FILES_A_FULL_GROUP: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Style {
    /// sample/ and secret/, with .in and .ans
    Kattis,
    /// One folder, with .in and .out
    Oj,
}

impl Style {
    /// The paths of a test's input and answer.
    fn paths(self, out: &Path, section: &str, name: &str) -> [PathBuf; 2] {
        match self {
            Style::Kattis => ["in", "ans"].map(|ending| out.join(section).join(format!("{name}.{ending}"))),
            Style::Oj => ["in", "out"].map(|ending| out.join(format!("{section}-{name}.{ending}"))),
        }
    }

    /// The names of the secret tests that seem to be in `out`.
    fn secret_names(self, out: &Path) -> Vec<String> {
        let (folder, prefix) = match self {
            Style::Kattis => (out.join(SECRET), String::new()),
            Style::Oj => (out.to_owned(), format!("{SECRET}-")),
        };
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let name = |path: PathBuf| Some(path.file_stem()?.to_str()?.strip_prefix(&prefix)?.to_owned());
        let mut names: Vec<String> = entries.filter_map(|entry| name(entry.path())).collect();
        names.sort();
        names.dedup();
        names
    }
}

/// Judges run the secret tests in the order of their names.
fn secret_name(number: usize, group: &str) -> String {
    format!("{number:02}-{group}")
}

/// The group of a secret test, if its name is one that we give.
fn group_of(name: &str) -> Option<&'static str> {
    let name = name.strip_suffix(CONJECTURE).unwrap_or(name);
    let (number, _) = name.split_once('-')?;
    let number = number.parse().ok()?;
    SECRET_GROUPS.into_iter().find(|group| secret_name(number, group) == name)
}

/// Each file's path and contents.
pub fn files<'a>(tests: &'a [Test], style: Style, out: &Path) -> Vec<(PathBuf, &'a [u8])> {
    let mut samples = 0;
    let mut secrets = 0;
    let mut files = Vec::new();
    for test in tests {
        let mark = if test.is_conjecture { CONJECTURE } else { "" };
        let [input, answer] = if test.group == SAMPLE {
            samples += 1;
            style.paths(out, SAMPLE, &format!("{samples}{mark}"))
        } else {
            secrets += 1;
            style.paths(out, SECRET, &(secret_name(secrets, test.group) + mark))
        };
        files.extend([(input, test.input.as_bytes()), (answer, test.output.as_bytes())]);
    }
    files
}

/// The files that an earlier run wrote, in either style. People name their own samples as we do, so a sample counts
/// only where the secret tests show that a run wrote it.
pub fn earlier_files(out: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for style in Style::value_variants() {
        let mut group_sizes: BTreeMap<&str, usize> = BTreeMap::new();
        for name in style.secret_names(out) {
            let Some(group) = group_of(&name) else { continue };
            *group_sizes.entry(group).or_default() += usize::from(TELLING_GROUPS.contains(&group));
            files.extend(style.paths(out, SECRET, &name));
        }
        let samples = match group_sizes.into_values().max() {
            None => 0,
            Some(..=FILES_A_FULL_GROUP) => 1,
            Some(_) => 2,
        };
        let names = (1..=samples).flat_map(|number| ["", CONJECTURE].map(|mark| format!("{number}{mark}")));
        files.extend(names.flat_map(|name| style.paths(out, SAMPLE, &name)));
    }
    files.retain(|path| path.is_file());
    files
}
