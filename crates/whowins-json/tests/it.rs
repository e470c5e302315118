//! The text of the replies: scripts rely on the keys, and on their order.

use std::ops::ControlFlow;

use whowins::{Budget, Game, Integer, ProveOptions, Status, TableOptions};
use whowins_json::page::{self, Request, Route};
use whowins_json::{reply, to_text};

#[test]
fn a_number_of_any_size_is_a_string() {
    let solution = Game::builtin("nim").unwrap().solve(&["2^70".parse().unwrap()], &Budget::default()).unwrap();
    let text = to_text(&reply::Solve::of(&solution));
    assert!(text.starts_with(r#"{"outcome":"win","winner":"Alice","grundy":"#), "{text}");
    assert!(
        text.ends_with(r#""best_moves":[{"component":0,"to":[["0"]]}],"more_moves":false,"score":null}"#),
        "{text}"
    );
    assert_eq!(to_text(&whowins_json::Decimal(&Integer::from(-1_i128 << 70))), r#""-1180591620717411303424""#);
}

#[test]
fn names_keep_the_order_in_which_they_were_given() {
    let game = Game::parse("param z = 2; param b = 1; param a = 1; state n; move n - k for k in a..z + b").unwrap();
    let pattern = game.prove(&ProveOptions::default().varying("z", "2..3"), &Budget::default()).unwrap();
    let text = to_text(&reply::Prove::of(&pattern, &["z"]));
    assert!(text.contains(r#""params":{"b":"1","a":"1"},"period":null"#), "{text}");
    assert!(text.contains(r#""proved_for":[{"z":"2"},{"z":"3"}],"counterexample":null,"least":null"#), "{text}");
}

#[test]
fn rows_have_a_key_for_each_input_and_column() {
    let game = Game::parse("state 石; move 石 - 2; stuck draw if 石 == 1").unwrap();
    let mut options = TableOptions::new(1);
    options.plies = true;
    let mut rows = reply::Rows::default();
    let columns = [reply::Column::Plies, reply::Column::Outcome];
    let summary = game.table(&options, &Budget::default(), |row| {
        rows.push(&reply::TableRow { inputs: game.inputs(), columns: &columns, row });
        ControlFlow::Continue(())
    });
    let expected = r#"{"table":[{"石":"0","plies":"0","outcome":"lose"},{"石":"1","plies":null,"outcome":"draw"}]}"#;
    assert_eq!(rows.text().concat(), expected.as_bytes());
    let totals = r#"{"rows":"2","win":"0","lose":"1","draw":"1","grundy_max":null,"grundy_sum":null}"#;
    assert_eq!(to_text(&reply::summary(&summary.unwrap(), true)), totals);
}

fn ask(route: Route, body: &str) -> String {
    let request = Request::read(body.as_bytes()).unwrap();
    page::answer(route, &request, &Budget::default()).unwrap_or_else(|remark| to_text(&remark))
}

#[test]
fn the_page_reads_a_start_in_one_way() {
    let reading = |rules: &str, inputs: &str| {
        let reply = ask(Route::Play, &format!(r#"{{"rules": "{rules}", "inputs": "{inputs}"}}"#));
        let reply: serde_json::Value = serde_json::from_str(&reply).unwrap();
        reply["reading"]
            .as_array()
            .map(|terms| Vec::from_iter(terms.iter().filter_map(|term| term.as_str())).join("; "))
    };
    for (inputs, expected) in [
        ("1,100", Some("n = 1100")),
        ("2 ^ 4 - 1", Some("n = 15")),
        ("(2^4)-(1)", Some("n = 15")),
        ("(1+2)*(3+4)", Some("n = 21")),
        ("2^3+1", Some("n = 8; n = 1")),
        ("（1＋2）＋ 3", Some("n = 3; n = 3")),
        ("3 4", None),
        ("3 +", None),
        ("1,00", None),
        ("(3", None),
        ("3)+(4", None),
    ] {
        assert_eq!(reading("state n; move n - 1", inputs).as_deref(), expected, "{inputs}");
    }
    for (inputs, expected) in [
        ("1,100", Some("a = 1, b = 100")),
        ("1,100 2", Some("a = 1100, b = 2")),
        ("1,000,2", Some("a = 1000, b = 2")),
        ("2^4 - 1 5", Some("a = 15, b = 5")),
        ("( 1 + 2 , 3 )", Some("a = 3, b = 3")),
        ("(1) (2)", Some("a = 1, b = 2")),
        ("(1,2)+3 4", Some("a = 1, b = 2; a = 3, b = 4")),
        ("1,000", None),
        ("1 2 3", None),
        ("1 -2", None),
    ] {
        assert_eq!(reading("state a, b; move (a - 1, b)", inputs).as_deref(), expected, "{inputs}");
    }
}

#[test]
fn the_page_is_never_told_proved_and_nothing_else() {
    let within = |steps| Budget::default().with_steps(steps).with_threads(1);
    let told = |rules: &str| {
        let prove = |steps| Game::parse(rules).unwrap().prove(&ProveOptions::default(), &within(steps)).unwrap();
        // The fewest steps that give the proof leave none for its formula.
        let (mut too_few, mut enough) = (0, 20_000_000);
        while enough - too_few > 1 {
            let middle = (too_few + enough) / 2;
            *if prove(middle).status == Status::Proved { &mut enough } else { &mut too_few } = middle;
        }
        let request = Request { rules: rules.to_owned(), ..Request::default() };
        page::answer(Route::Theorem, &request, &within(enough)).unwrap_or_else(|remark| to_text(&remark))
    };
    let listed = told("state n; move n - k for k in 1..n // 2");
    assert!(listed.contains(r#""losing":[["0"],["1"],["3"]"#) && listed.ends_with(r#""may_wait":true}"#), "{listed}");
    let bare = told("state n; start k -> 2 * k + 2; move n - k for k in 1..n // 2; draw if n == 4");
    assert!(bare.ends_with(r#""kind":"unstated"}"#), "{bare}");
}

#[test]
fn the_page_is_told_which_setting_is_at_fault_and_no_flag() {
    let text = ask(Route::Picture, r#"{"rules": "state n; move n - 1; stuck win", "grundy": true}"#);
    assert!(text.ends_with(r#""kind":"input","setting":"grundy"}"#) && !text.contains("--"), "{text}");
    assert!(Request::read(br#"{"rules": 5}"#).is_err());
}

#[test]
fn the_page_plays_with_typed_inputs_params_scores_and_extra_turns() {
    let rules = r#""rules": "param bonus = [0]; state a: list; move a[1:] gains a[0] + bonus[0] again when a[0] > 4 if a != []""#;
    let text = ask(Route::Rules, &format!("{{{rules}}}"));
    assert!(
        text.contains(r#"[["a","list"]],"params":[["bonus","[0]"]],"takes_numbers":false,"on_numbers":false"#),
        "{text}"
    );
    let start = format!(r#"{rules}, "params": [["bonus", "10"]], "values": ["1,5,2,3"]"#);
    let text = ask(Route::Play, &format!(r#"{{{start}, "moves": ["5,2,3"], "computer": 1}}"#));
    assert!(text.starts_with(r#"{"position":"[3]","#) && text.contains(r#""mover":0"#), "{text}");
    assert!(
        text.contains(r#""points":["11","27"],"payoff":null,"score":"-3","outcome":"lose","winner":"Bob""#),
        "{text}"
    );
    assert!(text.contains(r#""line":[{"player":0,"text":"[3] -> [], gains 13""#), "{text}");
    assert!(ask(Route::Picture, &format!("{{{start}}}")).contains("+15 again"));
}
