//! Files that are read and written by name.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::run::{BINARY, Ran, feed, whowins};

fn run_in(folder: &Path, line: &str) -> Ran {
    feed(Command::new(BINARY).args(shlex::split(line).unwrap()).current_dir(folder), b"")
}

/// Every file below `folder`, with its text. An empty folder is listed too.
fn contents(folder: &Path) -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            found.insert(format!("{name}/"), String::new());
            found.extend(contents(&entry.path()).into_iter().map(|(inner, text)| (format!("{name}/{inner}"), text)));
        } else {
            found.insert(name, fs::read_to_string(entry.path()).unwrap());
        }
    }
    found
}

#[test]
fn out_holds_what_standard_output_would() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("1.in"), "2 3 4 0").unwrap();
    for (line, file, same) in [
        ("emit box", "box.cpp", "emit box"),
        ("emit box", "box.py", "emit box --lang python"),
        ("emit box --lang rust", "box.py", "emit box --lang rust"),
        ("judge box 1.in", "1.out", "judge box 1.in"),
        ("table nim --to 9", "rows.csv", "table nim --to 9 --format csv"),
        ("table nim --to 9 --format bfile", "b1.txt", "table nim --to 9 --format bfile"),
        ("prove bash --export smtlib", "bash.smt2", "prove bash --export smtlib"),
        ("games 0.77", "kayles.game", "games 0.77"),
        ("completions powershell", "whowins.ps1", "completions powershell"),
    ] {
        assert_eq!(run_in(folder.path(), &format!("{line} --out {file}")).ok(), "");
        assert_eq!(contents(folder.path())[file], run_in(folder.path(), same).ok(), "{line}");
    }
    let saved = run_in(folder.path(), "judge box 1.in --out 1.out --json").json();
    assert_eq!(saved, json!({"output": "Alice\nBob\nAlice\n", "method": "table", "file": "1.out"}));
    assert!(run_in(folder.path(), "judge box 2.in").err.contains("cannot read 2.in"));
}

#[cfg(unix)]
#[test]
fn a_failed_write_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    run_in(folder.path(), "tests bash --to 99 --out data").ok();
    run_in(folder.path(), "explain bash --out old.md").ok();
    fs::write(folder.path().join("old.svg"), "old").unwrap();
    let before = contents(folder.path());
    for line in [
        "plot nim --out old.svg",
        "tree nim 9 --out old.svg",
        "table nim --to 9999 --out old.svg",
        "completions bash --out old.svg",
        "explain last-ball --out old.md",
        "tests wythoff --out data --force",
        "tests wythoff --out new/data",
    ] {
        // The limit on a file's size stands in for a full disk.
        let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {line}");
        let ran = feed(Command::new("sh").args(["-c", &script, BINARY]).current_dir(folder.path()), b"");
        assert!(ran.code == 2 && ran.err.contains("File too large"), "{line}: {ran:?}");
        assert_eq!(contents(folder.path()), before, "{line}");
    }
    assert_eq!(run_in(folder.path(), "table nim --to 9 --where '1 // (5 - n) > 0' --out old.svg").code, 2);
    assert_eq!(contents(folder.path()), before);
}

#[test]
fn force_removes_the_stale_tests_of_an_earlier_run_and_nothing_else() {
    const ONE_CASE_A_FILE: &str = "rules:'state n; move n - k for k in 1..2; limits n in 1..999; cases 1: n'";
    for (earlier, own_sample) in [(ONE_CASE_A_FILE, 3), ("box", 2)] {
        for (style, other_style) in [("kattis", "kattis"), ("oj", "oj"), ("kattis", "oj")] {
            let [used, fresh] = [(); 2].map(|()| tempfile::tempdir().unwrap());
            run_in(used.path(), &format!("tests {earlier} --style {other_style} --out .")).ok();
            for folder in [&used, &fresh] {
                run_in(folder.path(), "games box --out secret-99-mine.in").ok();
                run_in(folder.path(), &format!("games box --out sample-{own_sample}.in")).ok();
                run_in(folder.path(), &format!("tests last-ball --style {style} --out . --force")).ok();
            }
            let kept = contents(used.path());
            assert!(kept == contents(fresh.path()), "{earlier} {style}: {:?}", kept.keys());
            assert!(kept.contains_key(&format!("sample-{own_sample}.in")) && kept.contains_key("secret-99-mine.in"));
        }
    }
}

#[test]
fn the_input_counts_towards_the_memory() {
    let word = vec![b'9'; 3 << 20];
    let judged = |memory| crate::run::whowins_with(&["judge", "nim", "--max-memory", memory, "--json"], &word);
    assert_eq!((judged("2M").code, &judged("2M").json()["error"]["kind"]), (3, &json!("memory")));
    let refused = judged("4M");
    assert!(refused.code == 2 && refused.err.contains("too large") && refused.err.len() < 1000, "{refused:?}");
}

#[test]
fn rules_in_a_code_page_are_read_and_the_guess_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ege.game");
    fs::write(&path, b"players \xcf\xe5\xf2\xff, \xc2\xe0\xed\xff\r\nstate n\r\nmove n - 1\r\n").unwrap();
    let ran = whowins(&["solve", path.to_str().unwrap(), "2", "--json"]);
    assert_eq!(ran.json()["winner"], "Ваня");
    assert!(ran.err.contains("windows-1251 was assumed"), "{ran:?}");
}
