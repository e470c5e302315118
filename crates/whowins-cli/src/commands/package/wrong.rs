//! The wrong solutions of a package. Each needs a source for the package, and a command for the tests.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use whowins_words::{Words, words};

use tempfile::TempDir;

use crate::failure::Failure;
use crate::solutions::CommandLine;

/// The endings of the sources that are built here.
const ENDINGS: [&str; 7] = ["c", "cc", "cpp", "cxx", "java", "py", "rs"];
/// Far above what a judge takes.
const MOST_SOURCE_BYTES: u64 = 1 << 20;

/// A wrong solution that is ready to run.
pub struct Wrong {
    /// As it was typed.
    pub text: String,
    pub words: Vec<OsString>,
    /// The name of its file, and what that holds.
    pub source: Option<(String, Vec<u8>)>,
    _built_in: Option<TempDir>,
}

/// The command that builds `source` in `folder`, which may be empty, and the one that then runs it.
fn commands(source: &Path, ending: &str, folder: &Path) -> [Vec<OsString>; 2] {
    let binary = folder.join(format!("wrong{}", std::env::consts::EXE_SUFFIX));
    let words = |start: &str, rest: &[&Path]| {
        start.split(' ').map(OsString::from).chain(rest.iter().map(OsString::from)).collect()
    };
    let compiler = match ending {
        "py" => return [Vec::new(), words("python3", &[source])],
        "java" => {
            let class = Path::new(source.file_stem().unwrap_or_default());
            return [words("javac -encoding UTF-8 -d", &[folder, source]), words("java -Xss64m -cp", &[folder, class])];
        }
        "rs" => "rustc -O --edition 2021 --crate-name wrong -o",
        "c" => return [words("gcc -O2 -o", &[&binary, source, Path::new("-lm")]), vec![binary.into()]],
        _ => "g++ -O2 -o",
    };
    [words(compiler, &[&binary, source]), vec![binary.into()]]
}

/// Builds a source file, and gives the command that runs it.
fn build(source: &Path, ending: &str) -> Result<(Vec<OsString>, TempDir), Failure> {
    let fail = |cause: Words| {
        let hint = words!(
            "mend it, or build it yourself and give a command that names its source, as in `--wrong './a.out a.cpp'`",
            "请改正它，或者自己编译，再给出带源文件名的命令，如 `--wrong './a.out a.cpp'`"
        );
        Failure::input(words!("cannot build {}: {cause}", "无法编译 {}：{cause}", source.display()), hint)
    };
    let folder = tempfile::tempdir().map_err(|cause| fail(Words::verbatim(cause)))?;
    // No compiler takes an absolute path for a flag.
    let source = std::path::absolute(source).map_err(|cause| fail(Words::verbatim(cause)))?;
    let [compile, run] = commands(&source, ending, folder.path());
    if let [compiler, arguments @ ..] = &compile[..] {
        let ran = Command::new(compiler).args(arguments).stdin(Stdio::null()).output();
        let ran = ran
            .map_err(|cause| fail(words!("cannot run `{}`: {cause}", "无法运行 `{}`：{cause}", compiler.display())))?;
        if !ran.status.success() {
            let said = String::from_utf8_lossy(&ran.stderr);
            return Err(fail(
                said.lines()
                    .find(|line| line.contains("error"))
                    .map_or(words!("the compiler failed", "编译失败"), Words::verbatim),
            ));
        }
    }
    Ok((run, folder))
}

fn read(source: &Path) -> Result<(String, Vec<u8>), Failure> {
    let fail = |cause: Words| {
        Failure::input(
            words!("cannot read {}: {cause}", "无法读取 {}：{cause}", source.display()),
            words!("give a source file", "请给出源文件"),
        )
    };
    let bytes = whowins_budget::file::read_start(source, MOST_SOURCE_BYTES + 1)
        .map_err(|cause| fail(Words::verbatim(cause)))?;
    if bytes.len() as u64 > MOST_SOURCE_BYTES {
        return Err(fail(words!("it is longer than 1 MiB", "它超过了 1 MiB")));
    }
    Ok((source.file_name().unwrap_or_default().to_string_lossy().into_owned(), bytes))
}

/// Builds it, where it is a source file alone.
pub fn prepare(command: &CommandLine) -> Result<Wrong, Failure> {
    let (text, first) = (command.text.clone(), Path::new(&command.words[0]));
    let ending = first.extension().and_then(|ending| ENDINGS.into_iter().find(|known| ending == *known));
    if let (Some(ending), 1) = (ending, command.words.len()) {
        let source = Some(read(first)?);
        let (words, folder) = build(first, ending)?;
        return Ok(Wrong { text, words, source, _built_in: Some(folder) });
    }
    // The first word is a program, which no judge could build. Rules are no solution either.
    let is_source = |path: &&Path| {
        path.extension().is_some_and(|ending| ending != "game") && fs::metadata(path).is_ok_and(|found| found.is_file())
    };
    let source = command.words[1..].iter().map(Path::new).rfind(is_source).map(read).transpose()?;
    Ok(Wrong { text, words: command.words.clone(), source, _built_in: None })
}
