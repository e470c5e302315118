//! Theorems as data: the automaton of `prove --json`, and the files for Walnut.

use serde_json::{Value, json};

use crate::run::whowins;

const WYTHOFF: &str = "rules:state x, y; move (x - k, y) for k in 1..x; move (x, y - k) for k in 1..y";

/// Runs the automaton as the manual says, from its JSON alone.
fn decide<'a>(automaton: &'a Value, numbers: &[i64]) -> &'a Value {
    let numeration = &automaton["numeration"];
    let list = |key: &str| Vec::from_iter(numeration[key].as_array().unwrap().iter().map(|it| it.as_i64().unwrap()));
    let mut weights = list("weights");
    while weights.last() <= numbers.iter().max() {
        weights.push(list("recurrence").iter().zip(weights.iter().rev()).map(|(factor, weight)| factor * weight).sum());
    }
    let mut rests = numbers.to_vec();
    let mut state = automaton["start"].as_u64().unwrap() as usize;
    for weight in weights.iter().rev() {
        let digits = Vec::from_iter(rests.iter().map(|rest| rest / weight));
        let class =
            digits.iter().fold(0, |class, digit| class * numeration["radix"].as_i64().unwrap() + digit) as usize;
        assert_eq!(automaton["classes"][class], format!("column == {digits:?}"));
        rests.iter_mut().for_each(|rest| *rest %= weight);
        state = automaton["next"][state][class].as_u64().unwrap() as usize;
    }
    &automaton["values"][state]
}

#[test]
fn the_automaton_gives_the_table() {
    for (game, tells, recurrence, to) in [
        ("box", "outcome", json!([2]), 600),
        ("last-ball", "outcome", json!([2]), 200),
        ("kayles", "grundy", json!([2]), 300),
        ("nim", "grundy_graph", json!([2]), 100),
        ("rules:state n; move n - 1; move n // 3 if n > 0", "outcome", json!([3]), 800),
        ("rules:state n; start a, b -> a - b; move n - 2; stuck draw if n == 1", "outcome", json!([2]), 20),
        (&format!("{WYTHOFF}; move (x - k, y - k) for k in 1..x"), "outcome", json!([1, 1]), 60),
        (
            &format!("{WYTHOFF}; move (x - k, y - l) for k in 1..x for l in max(1, k - 1)..k + 1"),
            "outcome",
            json!([2, 1]),
            60,
        ),
    ] {
        let column = if tells == "outcome" { "outcome" } else { "grundy" };
        let flags = ["prove", game, "--json", "--timeout", "600", "--grundy"];
        let automaton = &whowins(&flags[..5 + usize::from(column == "grundy")]).json()["automaton"];
        assert_eq!(
            [&automaton["tells"], &automaton["numeration"]["recurrence"]],
            [&json!(tells), &recurrence],
            "{game}"
        );
        let tracks = automaton["tracks"].as_array().unwrap();
        let inputs = &tracks[..tracks.len() - usize::from(tells == "grundy_graph")];
        let table = whowins(&["table", game, "--to", &to.to_string(), "--columns", column, "--json"]).json();
        let number = |cell: &Value| cell.as_str().unwrap().parse::<i64>().unwrap();
        let mut rows = table["table"].as_array().unwrap().iter().peekable();
        for cell in 0..(to + 1i64).pow(inputs.len() as u32) {
            let numbers =
                Vec::from_iter((0..inputs.len() as u32).rev().map(|place| cell / (to + 1).pow(place) % (to + 1)));
            let row =
                rows.next_if(|row| inputs.iter().map(|name| number(&row[name.as_str().unwrap()])).eq(numbers.clone()));
            let value = row.map_or(&Value::Null, |row| &row[column]);
            if tells != "grundy_graph" {
                assert_eq!(decide(automaton, &numbers), value, "{game} at {numbers:?}");
                continue;
            }
            for guess in 0..to {
                let holds = (guess == number(value)).to_string();
                assert_eq!(decide(automaton, &[&numbers[..], &[guess]].concat()), &holds, "{game} at {numbers:?}");
            }
        }
    }
}

#[test]
fn only_a_theorem_has_an_automaton_and_only_json_shows_it() {
    for arguments in [&["box", "--claim", "n == 0"][..], &["bash", "--vary", "m=1..3"], &["0.16", "--grundy"]] {
        let result = whowins(&[&["prove", "--json", "--timeout", "600"], arguments].concat()).json();
        assert!(result["status"].is_string() && result["automaton"].is_null(), "{arguments:?}");
    }
    assert!(whowins(&["prove", "box", "--claim", "n & (n + 1) == 0", "--json"]).json()["automaton"].is_object());
    assert!(!whowins(&["prove", "box"]).ok().contains("column"));
}

#[test]
fn the_files_for_walnut_go_into_a_folder_or_one_after_another() {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path().join("Walnut");
    let flags = ["prove", "wythoff", "--timeout", "600", "--export", "walnut"];
    let result = whowins(&[&flags[..], &["--json", "--out", home.to_str().unwrap()]].concat()).json();
    let paths = Vec::from_iter(result["files"].as_array().unwrap().iter().map(|path| path.as_str().unwrap()));
    assert!(paths[1] == "Command Files/whowins.txt" && paths[2].starts_with("Automata Library/"), "{paths:?}");
    let named = |path: &&str| format!("# FILE {path}\n{}", std::fs::read_to_string(home.join(path)).unwrap());
    let text = Vec::from_iter(paths.iter().map(named)).join("\n");
    assert_eq!((&result["export"], whowins(&flags).ok()), (&json!(text), text));

    let refused = whowins(&[&flags[..], &["--out", home.join(paths[0]).to_str().unwrap()]].concat());
    assert!(refused.code == 2 && refused.err.contains("cannot write"), "{refused:?}");
}
