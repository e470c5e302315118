//! Compiles a program with warnings as errors, and runs it.

use std::fs;
use std::process::Command;

use tempfile::TempDir;
use whowins::Language;

use crate::run::{Ran, feed};

pub struct Built {
    /// The words that run it.
    pub command: Vec<String>,
    _folder: TempDir,
}

/// With `checked`, overflow and stray indices end the program; else it is optimised as a judge would.
pub fn build(language: Language, source: &str, checked: bool) -> Built {
    let folder = tempfile::tempdir().unwrap();
    let (file, compile, run) = match language {
        Language::Cpp if checked => (
            "main.cpp",
            "g++ -std=c++11 -pedantic -Wall -Wextra -Werror -fsanitize=undefined -fno-sanitize-recover -D_GLIBCXX_ASSERTIONS main.cpp -o main",
            "@/main",
        ),
        Language::Cpp => ("main.cpp", "g++ -std=c++11 -pedantic -Wall -Wextra -Werror -O2 main.cpp -o main", "@/main"),
        Language::Java => (
            "Main.java",
            "javac -encoding ascii --release 7 -Xlint:all,-options -Werror Main.java",
            "java -Xmx256m -cp @ Main",
        ),
        Language::Python => ("main.py", "python3 -W error -m py_compile main.py", "python3 @/main.py"),
        _ if checked => ("main.rs", "rustc --edition 2015 -D warnings main.rs", "@/main"),
        _ => ("main.rs", "rustc --edition 2021 -D warnings -O main.rs", "@/main"),
    };
    fs::write(folder.path().join(file), source).unwrap();
    let words: Vec<&str> = compile.split(' ').collect();
    let compiled = feed(Command::new(words[0]).args(&words[1..]).current_dir(folder.path()), b"");
    assert!(compiled.code == 0, "{source}\n{}{}", compiled.out, compiled.err);
    let place = folder.path().to_string_lossy().into_owned();
    Built { command: run.split(' ').map(|word| word.replace('@', &place)).collect(), _folder: folder }
}

impl Built {
    pub fn run(&self, input: &[u8]) -> Ran {
        feed(Command::new(&self.command[0]).args(&self.command[1..]), input)
    }
}
