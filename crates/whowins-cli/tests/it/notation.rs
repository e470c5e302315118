//! Games, names and numbers as people type them.

use std::collections::HashSet;

use serde_json::json;

use crate::run::{root, whowins, whowins_with};

#[test]
fn a_comma_groups_thousands_where_one_number_is_meant() {
    let solved = whowins(&["solve", "bash", "1,000,000", "--set", "m=1,000"]).ok();
    assert!(solved.starts_with("Bash game, m = 1000, n = 1000000\n"), "{solved}");
    let rows = |game, to| whowins(&["table", game, "--to", to, "--summary", "--json"]).json()["rows"].clone();
    assert_eq!([rows("nim", "1,100"), rows("wythoff", "1,100")], ["1101", "202"]);
    assert_eq!(rows("rules:state a, b in 0..1; move (a - 1, b)", "1,000,000"), "2000002");
    assert_eq!(whowins(&["table", "wythoff", "--to", "1,000"]).code, 2);
}

#[test]
fn a_plus_within_a_number_gets_a_warning() {
    let ran = whowins(&["solve", "nim", "2^3+2^3"]);
    assert!(ran.err.contains("`2^3+2^3` is read as the one number 16") && ran.out.contains("n = 16"), "{ran:?}");
    assert_eq!(whowins(&["solve", "nim", "2^64+1"]).err, "");
}

#[test]
fn a_players_name_is_text_everywhere() {
    let rules = "rules:players \"1\", \"<b> *Anne* \\\"M\\\"\"; state n; move n - 1; move n - 2 if turn == \"1\"; limits n in 0..9";
    let name = "<b> *Anne* \"M\"";
    assert_eq!(whowins(&["solve", rules, "2", "--json"]).json()["winner"], json!("1"));
    assert_eq!(whowins(&["solve", rules, "1", "--first", name, "--json"]).json()["winner"], name);
    assert_eq!(whowins_with(&["judge", rules], b"0 1").ok(), format!("{name}\n1\n"));
    assert!(whowins(&["emit", rules, "--lang", "python"]).ok().contains(r#""<b> *Anne* \"M\"""#));
    assert!(!whowins(&["tree", rules, "3"]).ok().contains("<b>"));
    assert!(whowins_with(&["play", rules, "1", "--as", name], b"").ok().contains(&format!("You are {name}")));
}

/// The Grundy values of a take-and-break game, straight from the definition of its digits.
fn plain_values(digit: impl Fn(usize) -> u32, count: usize) -> Vec<usize> {
    let mut values = vec![0];
    for heap in 1..count {
        let mut seen = HashSet::new();
        for take in 0..=heap {
            let rest = heap - take;
            for (a, b) in (0..=rest).flat_map(|a| (0..=rest - a).map(move |b| (a, b))) {
                let heaps = [a, b, rest - a - b];
                if digit(take) >> heaps.iter().filter(|&&size| size > 0).count() & 1 == 1 {
                    seen.insert(heaps.iter().fold(0, |total, &size| total ^ values[size]));
                }
            }
        }
        values.push((0..).find(|value| !seen.contains(value)).unwrap());
    }
    values
}

#[test]
fn hexadecimal_and_repeating_codes_have_the_values_of_their_definition() {
    let codes: [(&str, &[u32], &[u32]); 8] = [
        ("0·77", &[0, 7, 7], &[0]),
        ("0.2048", &[0, 2, 0, 4, 8], &[0]),
        ("0.3F", &[0, 3, 15], &[0]),
        ("C.1b", &[12, 1, 11], &[0]),
        ("0.[3]", &[0], &[3]),
        ("4.[3]", &[4], &[3]),
        ("0.0[37]", &[0, 0], &[3, 7]),
        ("0.1[A06]", &[0, 1], &[10, 0, 6]),
    ];
    for (code, fixed, repeating) in codes {
        let digit = |take| *fixed.iter().chain(repeating.iter().cycle()).nth(take).unwrap();
        let lines = plain_values(digit, 60).into_iter().enumerate().map(|(heap, value)| format!("{heap} {value}\n"));
        let table = whowins(&["table", code, "--to", "59", "--columns", "grundy", "--format", "bfile"]);
        assert_eq!((table.err.as_str(), table.out), ("", lines.collect()), "{code}");
    }
}

#[test]
fn a_loop_over_exponents_is_proved() {
    for (rule, lose) in [
        ("move n - 2**k for k in 0..n", "n % 3 == 0"),
        ("move n - (1 << k) for k in 0..n if 1 << k <= n", "n % 3 == 0"),
        ("move n - t for t in {3**k for k in 0..n}", "n % 2 == 0"),
        ("move n - 4**k for k in 0..n", "n % 5 in {0, 2}"),
    ] {
        let found = whowins(&["prove", &format!("rules:state n; {rule}"), "--json"]).json();
        assert_eq!((&found["status"], &found["lose"]), (&json!("proved"), &json!(lose)), "{rule}");
    }
}

#[test]
fn a_loop_with_a_steep_guard_is_solved_like_the_list_of_its_takes() {
    let listed = whowins(&["solve", "take:1,4,27,256,3125,46656", "100000", "--json"]).json();
    for rule in ["move n - k**k for k in 1..n if k**k <= n", "move n - k**k for k in 1..n"] {
        let solved = whowins(&["solve", &format!("rules:state n; {rule}"), "100000", "--json"]).json();
        assert_eq!((&solved["outcome"], &solved["grundy"]), (&listed["outcome"], &listed["grundy"]), "{rule}");
    }
}

#[test]
#[ignore = "needs the real problems"]
fn no_real_problem_gets_a_warning() {
    let entries = |folder: std::path::PathBuf| std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let shared = root().join("../shared");
    let problems = ["games", "numbers"].into_iter().flat_map(|name| entries(shared.join(name)));
    let files = problems.map(|folder| folder.join("rules.game")).chain(entries(shared.join("papers")));
    let games: Vec<_> = files.filter(|path| path.is_file()).map(|path| whowins::Game::open(path).unwrap()).collect();
    assert!(games.len() > 70);
    assert_eq!(
        games.iter().flat_map(whowins::Game::warnings).map(|warning| warning.to_string()).collect::<String>(),
        ""
    );
}
