//! The text of the replies: scripts rely on the keys, and on their order.

use std::ops::ControlFlow;

use whowins::{Budget, Game, Integer, ProveOptions, TableOptions};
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
fn the_page_reads_a_comma_by_the_number_of_inputs() {
    let start = |rules: &str| ask(Route::Play, &format!(r#"{{"rules": "{rules}", "inputs": "1,100"}}"#));
    assert!(start("state n; move n - 1").starts_with(r#"{"position":"1100","#));
    assert!(start("state a, b; move (a - 1, b)").starts_with(r#"{"position":"(1, 100)","#));
}

#[test]
fn the_page_is_told_which_setting_is_at_fault_and_no_flag() {
    let text = ask(Route::Picture, r#"{"rules": "state n; move n - 1; stuck win", "grundy": true}"#);
    assert!(text.ends_with(r#""kind":"input","setting":"grundy"}"#) && !text.contains("--"), "{text}");
    assert!(Request::read(br#"{"rules": 5}"#).is_err());
}
