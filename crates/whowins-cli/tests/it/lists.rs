//! Lists, text and scores on the command line.

use serde_json::json;

use crate::run::whowins;

const WORDS: &str = "rules:state s: text, a: list; move (s[1:], a + [len(s)]) gains 2 again if s != \"\"";

#[test]
fn json_has_arrays_texts_and_the_score() {
    let solved = whowins(&["solve", WORDS, "7", "1,2", "--json"]).json();
    let only = json!([{"component": 0, "to": [[{"text": ""}, ["1", "2", "1"]]], "gain": "2", "again": true}]);
    assert_eq!((&solved["score"], &solved["best_moves"], &solved["line"]), (&json!("2"), &only, &only));
    assert_eq!(solved["line_complete"], true);
    let listed = whowins(&["table", WORDS, "--to", "0", "--length", "0", "--json"]).json();
    assert_eq!(listed, json!({"table": [{"s": {"text": ""}, "a": [], "outcome": "draw", "score": "0"}]}));
}

#[test]
fn a_text_stays_text_in_a_csv() {
    let rules = r#"rules:state s: text; limits s in "=,\"a""#;
    let ran = whowins(&["table", rules, "--length", "1", "--format", "csv"]);
    let fields: Vec<&str> = ran.out.lines().skip(1).map(|line| line.strip_suffix(",lose").unwrap()).collect();
    assert_eq!(fields, [r#""""#, r#""""\""""""#, r#"",""#, r#""""=""""#, r#""a""#]);
}

#[test]
fn a_game_needs_just_the_inputs_that_it_has() {
    let fixed = "rules:param a = [1]; state n; start -> sum(a); move n - 1";
    assert_eq!(whowins(&["solve", fixed, "--set", "a=1,-2,3", "--json"]).json()["plies"], "2");
    assert_eq!(whowins(&["solve", fixed, "4", "--json"]).json()["error"]["message"], "the game takes 0 inputs, not 1");
    assert_eq!(whowins(&["solve", "nim", "--json"]).json()["error"]["kind"], "usage");
}
