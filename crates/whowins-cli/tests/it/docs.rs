//! Runs the `console` examples of README*.md and docs/*.md.
//!
//! A line is `$ whowins …` or `$ echo … | whowins …`, perhaps with `> FILE`. What follows it is its standard error and
//! then its standard output; a line of `...` stands for any lines. A file's examples share one scratch folder, in which
//! a block that opens with three backticks and `game NAME` is saved as NAME.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::run::{BINARY, feed, root};

fn matches(expected: &[&str], got: &[&str]) -> bool {
    match expected.split_first() {
        None => got.is_empty(),
        Some((line, rest)) if line.trim() == "..." => (0..=got.len()).any(|skip| matches(rest, &got[skip..])),
        Some((line, rest)) => {
            got.first().is_some_and(|first| first.trim_end() == line.trim_end()) && matches(rest, &got[1..])
        }
    }
}

fn execute(line: &str, folder: &Path) -> String {
    let mut words = shlex::split(line).unwrap_or_else(|| panic!("bad quotes in `{line}`"));
    let mut input = String::new();
    if let Some(pipe) = words.iter().position(|word| word == "|").filter(|_| words[0] == "echo") {
        input = words.drain(..=pipe).take(pipe).skip(1).collect::<Vec<_>>().join(" ") + "\n";
    }
    let file = words.iter().position(|word| word == ">").map(|at| words.split_off(at).remove(1));
    assert_eq!(words[0], "whowins", "`{line}` cannot be run: put it in an `sh` block");
    // After `--`, whowins is the solution that is checked.
    let arguments = words[1..].iter().map(|word| if word == "whowins" { BINARY } else { word });
    let mut ran = feed(Command::new(BINARY).args(arguments).current_dir(folder), input.as_bytes());
    if let Some(file) = file {
        fs::write(folder.join(file), std::mem::take(&mut ran.out)).unwrap();
    }
    ran.err + &ran.out
}

fn pages() -> Vec<PathBuf> {
    let listed = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let readmes = listed(root()).filter(|path| path.file_name().unwrap().to_string_lossy().starts_with("README"));
    readmes.chain(listed(&root().join("docs"))).filter(|path| path.extension().is_some_and(|end| end == "md")).collect()
}

#[test]
fn the_examples_print_what_the_docs_say() {
    let mut count = 0;
    let mut faults = Vec::new();
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap().replace('\r', "");
        let folder = tempfile::tempdir().unwrap();
        for block in text.split("\n```").skip(1).step_by(2) {
            let (kind, body) = block.split_once('\n').unwrap_or((block, ""));
            if let Some(name) = kind.strip_prefix("game ") {
                fs::write(folder.path().join(name), body).unwrap();
            }
            for example in format!("\n{body}").split("\n$ ").skip(1).filter(|_| kind == "console") {
                let (line, expected) = example.split_once('\n').unwrap_or((example, ""));
                let got = execute(line, folder.path());
                count += 1;
                if !matches(
                    &expected.trim_end().lines().collect::<Vec<_>>(),
                    &got.trim_end().lines().collect::<Vec<_>>(),
                ) {
                    faults.push(format!(
                        "{}: $ {line}\n--- the page says\n{expected}\n--- it prints\n{got}",
                        page.display()
                    ));
                }
            }
        }
    }
    assert!(count > 0, "no example was found");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn lines_under(path: &Path) -> usize {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| lines_under(&entry.unwrap().path())).sum(),
        Err(_) => fs::read_to_string(path).unwrap().lines().count(),
    }
}

#[test]
fn the_trusted_crates_are_as_long_as_the_docs_say() {
    let page = fs::read_to_string(root().join("docs/proofs.md")).unwrap();
    let number_after = |words: &str| -> usize {
        let number = page.split_once(words).unwrap().1.split(' ').next().unwrap();
        number.replace(',', "").parse().unwrap()
    };
    let mut total = 0;
    for name in ["whowins-rules", "whowins-logic", "whowins-arith", "whowins-verify"] {
        let stated = number_after(&format!("| `{name}` | "));
        let counted = lines_under(&root().join("crates").join(name).join("src"));
        assert!(stated.abs_diff(counted) <= counted / 20, "{name} has {counted} lines");
        total += stated;
    }
    assert_eq!(number_after("A theorem rests on about "), total);
}

#[test]
fn an_ellipsis_stands_for_any_lines_and_nothing_else_does() {
    assert!(matches(&["a", "...", "d"], &["a", "b", "c", "d"]));
    assert!(!matches(&["a", "...", "d"], &["a", "b"]));
    assert!(!matches(&["a"], &["a", "b"]));
}
