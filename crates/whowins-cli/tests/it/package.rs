//! `package`, and what it does with the files that it finds; `judge --strict`.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::run::{Ran, feed, whowins, whowins_with};

const STONES: &str = "rules:state n; move n - k for k in 1..2; limits t in 1..5, n in 1..40; read t; cases t: n";
const STATEMENT: &str = "problem_statement/problem.en.tex";

fn package(rules: &str, folder: &Path, flags: &[&str]) -> Ran {
    whowins(&[&["package", rules, "--out", folder.to_str().unwrap()], flags].concat())
}

fn read(folder: &Path, path: &str) -> String {
    fs::read_to_string(folder.join(path)).unwrap()
}

#[test]
fn strict_judging_answers_only_a_valid_input() {
    assert_eq!(whowins_with(&["judge", STONES, "--strict"], b"2\n3\n4\n").ok(), "Bob\nAlice\n");
    let ran = whowins_with(&["judge", STONES, "--strict", "--json"], b"2\n3\n41\n");
    assert!(ran.code == 2 && ran.err.contains("input:3:1") && ran.err.contains("`n in 1..40`"), "{ran:?}");
    assert_eq!(ran.json()["error"]["message"], "`n` of case 2 is 41, outside 1..40");
}

#[test]
fn a_package_has_every_part_and_its_answers_are_those_of_judge() {
    let temporary = tempfile::tempdir().unwrap();
    let (folder, own) = (temporary.path().join("stones"), temporary.path().join("own.in"));
    fs::write(&own, "3\n7\n7\n7\n").unwrap();
    let ran =
        package(STONES, &folder, &["--json", "--exact", "--memory-limit", "512", "--input", own.to_str().unwrap()]);
    assert_eq!((ran.code, &ran.err[..]), (0, ""));
    assert_eq!(ran.json()["solutions"].as_array().unwrap().len(), 4);
    let files: Vec<String> = serde_json::from_value(ran.json()["files"].clone()).unwrap();
    for part in [STATEMENT, "validate.py", "solution.cpp", "Main.java", "editorial.md", "sample/1.in", "-own.in"] {
        assert!(files.iter().any(|file| file.ends_with(part) && Path::new(file).is_file()), "{part}");
    }
    for test in files.iter().filter_map(|file| file.strip_suffix(".in")) {
        let answer = whowins(&["judge", STONES, "--strict", &format!("{test}.in")]).ok();
        assert_eq!(answer, fs::read_to_string(format!("{test}.ans")).unwrap());
    }
    assert!(read(&folder, "problem.yaml").ends_with("space_change_sensitive\nlimits:\n  memory: 512\n"));
    assert!(read(&folder, STATEMENT).contains(r"\item $1 \le n \le 40$"));

    fs::write(&own, "1\n41\n").unwrap();
    let refused = package(STONES, &temporary.path().join("other"), &["--input", own.to_str().unwrap()]);
    assert!(refused.code == 2 && refused.err.contains("in your test 1"), "{refused:?}");
}

#[test]
fn nothing_that_a_person_wrote_is_lost() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = &temporary.path().join("stones");
    fs::create_dir(folder).unwrap();
    fs::write(folder.join("problem.yaml"), "mine").unwrap();
    assert_eq!(package(STONES, folder, &[]).code, 2);
    assert_eq!(fs::read_dir(folder).unwrap().count(), 1);
    package(STONES, folder, &["--force"]).ok();
    assert_eq!(read(folder, "backup-1/problem.yaml"), "mine");

    // Other rules replace what is unedited, and leave the statement and a test of the person's own.
    fs::write(folder.join(STATEMENT), "my story").unwrap();
    fs::write(folder.join("data/secret/mine.in"), "1\n1\n").unwrap();
    package(STONES, folder, &["--time-limit", "1"]).ok();
    let again = package(&STONES.replace("1..40", "1..9"), folder, &[]);
    assert!(again.code == 0 && again.err.contains("may no longer fit"), "{again:?}");
    assert_eq!([read(folder, STATEMENT), read(folder, "data/secret/mine.in")], ["my story", "1\n1\n"]);
    assert!(read(folder, "input_validators/validate.py").contains("n in 1..9") && !folder.join(".timelimit").exists());

    fs::write(folder.join("data/sample/1.in"), "edited").unwrap();
    assert_eq!(package(STONES, folder, &[]).code, 2);
    package(STONES, folder, &["--force"]).ok();
    assert_eq!(
        [read(folder, "backup-2/data/sample/1.in"), read(&folder.join("backup-2"), STATEMENT)],
        ["edited", "my story"]
    );

    // A manifest reaches nothing outside its folder.
    fs::write(temporary.path().join("outside"), "").unwrap();
    fs::write(folder.join("whowins-files.txt"), read(folder, "whowins-files.txt") + "00000000-0 ../outside\n").unwrap();
    package(STONES, folder, &[]).ok();
    assert!(temporary.path().join("outside").exists());
}

#[test]
fn a_title_and_a_word_stay_text() {
    let temporary = tempfile::tempdir().unwrap();
    let rules = format!(r#"{STONES}; name "取 \"a\": $1\n\\input{{x}} #%"; say win "\\end{{x}}_&", lose "a--b""#);
    package(&rules, temporary.path(), &[]).ok();
    assert!(read(temporary.path(), "problem.yaml").contains(r#"name: "取 \"a\": $1 \\input{x} #%""#));
    let statement = read(temporary.path(), STATEMENT);
    for piece in [r#"{取 "a": \$1 \textbackslash{}input\{x\} \#\%}"#, r"{\textbackslash{}end\{x\}\_\&}", "{a-{}-b}"] {
        assert!(statement.contains(piece), "{piece} in {statement}");
    }
}

#[test]
#[ignore = "needs g++ and python3"]
fn wrong_solutions_are_killed_and_filed_by_their_verdicts() {
    let temporary = tempfile::tempdir().unwrap();
    let in_python = |body: &str| format!("for _ in range(int(input())):\n    n = int(input())\n    {body}\n");
    let sources = [
        ("贪心 1.py", in_python("print('Alice' if n % 3 or n == 39 else 'Bob')")),
        ("crash.cpp", "int main() { return 1; }".to_owned()),
        ("right.py", in_python("print('ALICE' if n % 3 else 'bob')")),
    ];
    let mut flags = vec!["--json".to_owned()];
    for (name, source) in &sources {
        fs::write(temporary.path().join(name), source).unwrap();
        flags.extend(["--wrong".to_owned(), temporary.path().join(name).to_str().unwrap().to_owned()]);
    }
    let folder = temporary.path().join("stones");
    let ran = package(STONES, &folder, &Vec::from_iter(flags.iter().map(String::as_str)));
    assert_eq!(ran.code, 1, "{ran:?}");
    assert_eq!(read(&folder, "submissions/wrong_answer/___1.py"), sources[0].1);
    assert_eq!(read(&folder, "submissions/run_time_error/crash.cpp"), sources[1].1);
    let wrong = &ran.json()["wrong"];
    assert!(fs::read_to_string(wrong[0]["kills"][0]["file"].as_str().unwrap()).unwrap().contains("\n39\n"));
    assert!(wrong[2]["file"].is_null() && wrong[2]["kills"][0].is_null());
}

#[test]
#[ignore = "needs python3"]
fn the_output_validator_accepts_any_winning_move_and_no_other() {
    let rules = "rules:state n; move k for k in 0..n - 1; limits n in 1..9; cases 1: n[3]
        print if outcome == win then \"Yes\" else \"No\"; print one of i + 1, left for (i, left) in best";
    let temporary = tempfile::tempdir().unwrap();
    let (folder, own) = (temporary.path().join("nim"), temporary.path().join("own.in"));
    fs::write(&own, "3 5 7\n").unwrap();
    package(rules, &folder, &["--input", own.to_str().unwrap()]).ok();
    let answer = temporary.path().join("own.ans");
    fs::write(&answer, "Yes\n1 2\n").unwrap();
    let verdict = |output: &str, flags: &[&str]| {
        let mut python = Command::new("python3");
        python
            .arg(folder.join("output_validators/choices/main.py"))
            .args([&own, &answer, temporary.path()])
            .args(flags);
        feed(&mut python, output.as_bytes()).code
    };
    let outputs = ["Yes\n1 2\n", "Yes\n3 6\n", " YES 2\t4", "Yes\n2 3\n", "Yes\n24\n", "Yes\n", "Yes\n1 2\n2 4\n", ""];
    assert_eq!(outputs.map(|output| verdict(output, &[])), [42, 42, 42, 43, 43, 43, 43, 43]);
    assert_eq!(outputs.map(|output| verdict(output, &["space_change_sensitive"])), [42, 42, 43, 43, 43, 43, 43, 43]);
    fs::write(&own, "an input that the package does not have\n").unwrap();
    assert_eq!(verdict("Yes\n1 2\n", &[]), 1);
}
