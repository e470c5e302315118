//! What all commands share: exit codes, JSON errors and pipes.

use std::process::{Command, Stdio};

use serde_json::json;

use crate::run::{BINARY, whowins, whowins_with};

#[test]
fn solve_gives_the_promised_object() {
    let expected = json!({"outcome": "win", "winner": "Alice", "grundy": "1", "plies": "3", "method": "table",
        "best_moves": [{"component": 0, "to": [["3"]]}], "more_moves": false, "score": null});
    assert_eq!(whowins(&["solve", "take:1,2", "4", "--json"]).json(), expected);
}

#[test]
fn very_many_copies_are_counted() {
    let ran = whowins(&["solve", "rules:state n; split 10**9 of n - 1", "1", "--json"]);
    assert_eq!(ran.json()["best_moves"], json!([{"component": 0, "to": [["0"]], "copies": ["1000000000"]}]));
}

#[test]
fn bad_input_exits_2_with_an_object_and_a_message() {
    let faults: [(&[&str], &str, &str); 9] = [
        (&["solve", "bxo", "1"], "input", "did you mean `box`?"),
        (&["solve", "box", "-1"], "input", "natural numbers"),
        (&["solve", "box", "1", "2"], "input", "takes 1 number"),
        (&["solve", "nim", "1", "+"], "input", "lacks numbers"),
        (&["solve", "bash", "1", "--set", "m=1", "--set", "m=2"], "input", "set twice"),
        (&["solve", "missing.game", "1"], "input", "cannot read missing.game"),
        (&["solve", "box", "9^9^9^9"], "input", "too large"),
        (&["solve", "box"], "usage", "INPUTS"),
        (&["solve", "box", "1", "--max-memory", "lots"], "usage", "512M"),
    ];
    for (arguments, kind, said) in faults {
        let ran = whowins(&[arguments, &["--json"]].concat());
        assert_eq!((ran.code, &ran.json()["error"]["kind"]), (2, &json!(kind)), "{ran:?}");
        assert!(ran.err.contains(said) && !ran.err.contains('\x1b'), "{ran:?}");
    }
}

#[test]
fn endless_work_exits_3() {
    let endless = "rules:state n; move n + 1 + popcount(n * n)";
    for (flag, value, kind) in [("--timeout", "0.2", "time"), ("--max-memory", "4M", "memory")] {
        let ran = whowins(&["solve", endless, "1", flag, value, "--json"]);
        assert_eq!((ran.code, &ran.json()["error"]["kind"]), (3, &json!(kind)), "{ran:?}");
    }
}

#[test]
fn a_hint_names_the_flag_in_text_and_in_json() {
    let endless = "rules:state n; move n + 1 + popcount(n * n)";
    let faults: [(&[&str], &str); 6] = [
        (&["solve", endless, "1", "--timeout", "0"], "allow more time (`--timeout`)"),
        (&["solve", endless, "1", "--max-memory", "1M"], "allow more memory (`--max-memory`)"),
        (&["solve", "zzzzzz", "1"], "(`whowins games`)"),
        (&["table", "nim", "--from", "2", "--to", "1"], "(`--from`)"),
        (&["plot", "last-ball", "--grundy"], "(`--grundy`)"),
        (&["judge", "last-ball"], "(`whowins judge GAME FILE`, or on standard input)"),
    ];
    for (arguments, ending) in faults {
        let ran = whowins(&[arguments, &["--json"]].concat());
        assert!(ran.json()["error"]["hint"].as_str().unwrap().ends_with(ending) && ran.err.contains(ending), "{ran:?}");
    }
}

#[test]
fn what_is_typed_is_worked_out_within_the_budget() {
    let costly = "max({k * k % 7 for k in 1..10^7})";
    let set = format!("m={costly}");
    for arguments in
        [&["solve", "nim", costly][..], &["solve", "bash", "1", "--set", &set], &["table", "nim", "--to", costly]]
    {
        let ran = whowins(&[arguments, &["--max-memory", "1M", "--json"]].concat());
        assert_eq!((ran.code, &ran.json()["error"]["kind"]), (3, &json!("memory")), "{ran:?}");
    }
}

#[test]
fn warnings_stay_off_standard_output() {
    let ran = whowins_with(&["judge", "box"], b"2 3 0 7");
    assert!(ran.err.starts_with("warning:"), "{ran:?}");
    assert_eq!(ran.ok(), "Alice\nBob\n");
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let done = Command::new(BINARY).arg("games").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((done.status.code(), &done.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn completions_know_the_commands() {
    assert!(whowins(&["completions", "bash"]).ok().contains("--max-memory"));
}
