//! `check` and `tests` with real processes and files.

use std::fs;
use std::process::Command;

use serde_json::json;
use whowins::Language;

use crate::run::{BINARY, Ran, feed, whowins};
use crate::toolchain::build;

fn check_python(game: &str, flags: &[&str], source: &str) -> Ran {
    let program = build(
        Language::Python,
        &format!("import sys\nnumbers = list(map(int, sys.stdin.read().split()))\n{source}"),
        false,
    );
    let command: Vec<&str> = program.command.iter().map(String::as_str).collect();
    whowins(&[&["check", game, "--json"], flags, &["--"], &command].concat())
}

#[test]
fn the_judge_passes_its_own_check_and_fails_the_misere_one() {
    let passed = whowins(&["check", "last-ball", "--runs", "9", "--json", "--", BINARY, "judge", "last-ball"]);
    assert_eq!((passed.code, &passed.json()["verdict"]), (0, &json!("ok")), "{passed:?}");
    let failed = whowins(&["check", "last-ball", "--", BINARY, "judge", "last-ball", "--misere"]);
    assert_eq!(
        (failed.code, &failed.out[..]),
        (
            1,
            "Wrong answer.\nInput:\n  1\n  1\nExpected:\n  0\nGot:\n  1\nThe first player has no move that avoids a loss.\n"
        )
    );
}

#[test]
fn a_crash_is_a_finding_and_a_missing_program_is_bad_input() {
    let crashed = whowins(&["check", "box", "--json", "--", BINARY, "judge", "no-such-game"]);
    assert_eq!(
        (crashed.code, &crashed.json()["verdict"], &crashed.json()["input"]),
        (1, &json!("crash"), &json!("2\n0\n"))
    );
    let missing = whowins(&["check", "box", "--", "./no-such-program"]);
    assert!(missing.code == 2 && missing.err.contains("cannot run `./no-such-program`"), "{missing:?}");
}

#[test]
fn tests_say_which_file_kills_which_wrong_solution() {
    let folder = tempfile::tempdir().unwrap();
    let [right, wrong] =
        ["", " --misere"].map(|flag| format!("{} judge last-ball{flag}", shlex::try_quote(BINARY).unwrap()));
    let tests = |more: &[&str]| {
        whowins(&[&["tests", "last-ball", "--force", "--out", folder.path().to_str().unwrap()], more].concat())
    };
    let killed = tests(&["--wrong", &wrong]).ok();
    assert!(killed.contains("--misere` is killed by:") && killed.contains("01-small.in (wrong)"), "{killed}");
    let survived = tests(&["--wrong", &wrong, "--wrong", &right, "--json"]);
    let reply = survived.json();
    assert_eq!(
        (survived.code, &reply["wrong"][0]["kills"][0]["verdict"], &reply["wrong"][1]["kills"]),
        (1, &json!("wrong"), &json!([]))
    );
    let missing = tests(&["--wrong", "./no-such-program"]);
    assert!(missing.code == 2 && missing.err.contains("cannot run `./no-such-program`"), "{missing:?}");
}

#[test]
fn tests_overwrite_nothing_unless_told_to() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().to_str().unwrap();
    let answer = folder.path().join("sample/1.ans");
    fs::create_dir(folder.path().join("sample")).unwrap();
    fs::write(&answer, "mine").unwrap();
    assert_eq!(whowins(&["tests", "box", "--out", out]).code, 2);
    assert_eq!(
        (fs::read_to_string(&answer).unwrap(), fs::read_dir(folder.path().join("sample")).unwrap().count()),
        ("mine".into(), 1)
    );
    whowins(&["tests", "box", "--out", out, "--force"]).ok();
    assert!(fs::read_to_string(&answer).unwrap().contains("Bob") && folder.path().join("secret/01-small.in").exists());
}

#[cfg(unix)]
#[test]
fn no_solution_outlives_a_fatal_signal() {
    use std::io::{BufRead, BufReader, Read};

    use rustix::process::{Pid, Signal, kill_process};

    for signal in [Signal::QUIT, Signal::USR1, Signal::KILL] {
        // The solution and its own child hold our pipe as descriptor 3, so it closes only when both are gone.
        let solution = "(sleep 20; echo outlived >&3) & read -r input; echo started >&3; wait";
        let script = "ulimit -c 0; exec \"$0\" check box --threads 1 --case-timeout 60 -- sh -c \"$1\" 3>&1";
        let mut command = Command::new("sh");
        let mut check =
            command.args(["-c", script, BINARY, solution]).stdout(std::process::Stdio::piped()).spawn().unwrap();
        let mut pipe = BufReader::new(check.stdout.take().unwrap());
        let mut heard = String::new();
        pipe.read_line(&mut heard).unwrap();
        kill_process(Pid::from_child(&check), signal).unwrap();
        pipe.read_to_string(&mut heard).unwrap();
        assert_eq!(heard, "started\n", "{signal:?}");
        assert!(!check.wait().unwrap().success());
    }
}

#[test]
#[ignore = "needs g++"]
fn the_greedy_for_odd_balls_is_caught() {
    let greedy = r#"#include <algorithm>
#include <iostream>
int main() {
    int takes[3], balls;
    std::cin >> takes[0] >> takes[1] >> takes[2];
    std::sort(takes, takes + 3);
    while (std::cin >> balls) {
        int odd[2] = {0, 0};
        for (int who = 0; balls >= takes[0]; who ^= 1) {
            int largest = 0, good = 0;
            for (int take : takes) {
                if (take <= balls) largest = take;
                if (take <= balls && (odd[who] + take) % 2 == 1) good = take;
            }
            odd[who] ^= (good ? good : largest) % 2;
            balls -= good ? good : largest;
        }
        std::cout << "-0+"[1 + odd[0] - odd[1]] << ' ';
    }
}"#;
    let program = build(Language::Cpp, greedy, false);
    let report = whowins(&["check", "odd-balls", "--json", "--", &program.command[0]]).json();
    let largest = report["input"].as_str().unwrap().split_whitespace().map(|word| word.parse::<u32>().unwrap()).max();
    assert!(report["verdict"] == "wrong" && largest <= Some(7), "{report}");
}

#[test]
#[ignore = "needs Python"]
fn the_published_wrong_ideas_are_caught() {
    let wythoff = |ratio| {
        format!(
            "for a, b in zip(numbers[::2], numbers[1::2]): print('Bob' if int(abs(a - b) * {ratio}) == min(a, b) else 'Alice')"
        )
    };
    let ideas = [
        ("squares", "for n in numbers: print('Alice' if round(n ** 0.5) ** 2 == n else 'Bob')".to_owned(), "3\n"),
        ("wythoff", wythoff("1.618"), "376 609\n"),
        ("wythoff", wythoff("((1 + 5 ** 0.5) / 2)"), "165580140 267914295\n"),
    ];
    for (game, source, least) in ideas {
        assert_eq!(check_python(game, &[], &source).json()["input"], least);
    }
    let with_crlf = "for n in numbers[:-1]: sys.stdout.buffer.write(b'Alice\\r\\n' if n & (n + 1) else b'Bob\\r\\n')";
    assert_eq!(check_python("box", &[], with_crlf).json()["verdict"], "ok");
}

#[cfg(unix)]
#[test]
#[ignore = "needs Python"]
fn a_time_out_kills_the_whole_group_and_a_flood_is_cut_short() {
    let folder = tempfile::tempdir().unwrap();
    let lock = folder.path().join("lock");
    // The lock is free only once every process that inherited it is gone.
    let source = format!(
        "import fcntl, os, time\nheld = open({lock:?}, 'w')\nfcntl.flock(held, fcntl.LOCK_SH)\nos.fork()\ntime.sleep(60)"
    );
    assert_eq!(check_python("box", &["--case-timeout", "1"], &source).json()["verdict"], "timeout");
    let lock = fs::File::open(lock).unwrap();
    assert!(
        (0..100)
            .any(|_| lock.try_lock().inspect_err(|_| std::thread::sleep(std::time::Duration::from_millis(50))).is_ok())
    );
    let flood = check_python("box", &["--case-timeout", "60"], "while True: print('Alice ' * 100000)").json();
    assert!(flood["verdict"] == "wrong" && flood["got"].as_str().unwrap().len() < 10_000);
}

#[test]
#[ignore = "needs g++ and online-judge-tools"]
fn oj_accepts_an_emitted_program_on_the_written_tests() {
    for game in ["wythoff", "odd-balls"] {
        let folder = tempfile::tempdir().unwrap();
        let program = build(Language::Cpp, &whowins(&["emit", game]).ok(), false);
        whowins(&["tests", game, "--style", "oj", "--out", folder.path().join("test").to_str().unwrap()]).ok();
        // A fresh answer in its cache keeps oj from looking for updates on the network.
        let cache = folder.path().join("online-judge-tools");
        let known = json!({"time": 1u64 << 40, "version": "0.0.0"});
        fs::create_dir(&cache).unwrap();
        fs::write(
            cache.join("pypi.json"),
            json!({"online-judge-tools": known, "online-judge-api-client": known}).to_string(),
        )
        .unwrap();
        let ran = feed(
            Command::new("oj")
                .env("XDG_CACHE_HOME", folder.path())
                .args(["test", "--command", &program.command[0]])
                .current_dir(folder.path()),
            b"",
        );
        assert!(ran.code == 0 && (ran.out + &ran.err).contains("test success"), "{game}");
    }
}

#[test]
#[ignore = "needs g++"]
fn the_program_of_the_tutorial_passes_its_check() {
    let page = fs::read_to_string(crate::run::root().join("docs/tutorial.md")).unwrap();
    let (_, last) = page.rsplit_once("```game marbles.game").unwrap();
    let (rules, _) = last.split_once("```").unwrap();
    let game = format!("rules:{rules}");
    let program = build(Language::Cpp, &whowins(&["emit", &game]).ok(), false);
    assert!(whowins(&["check", &game, "--", &program.command[0]]).ok().starts_with("Passed"));
}
