//! Solving and listing games with lists, text and scores.

use std::ops::ControlFlow;

use whowins::{Budget, ErrorKind, Game, Integer, Method, Move, Outcome, Setting, Solution, TableOptions, Value};

const ROW: &str = "state a: list in integers; move a[1:] gains a[0] if a != []; move a[:-1] gains a[-1] if a != []";
const ERASE: &str = "state s: text; move s[:i] + s[i + 2:] for i in 0..len(s) - 2 if s[i] != s[i + 1]";

fn solved(game: &Game, inputs: &[&str]) -> Result<Solution, whowins::Error> {
    let budget = Budget::default();
    let input = |(index, text): (usize, &&str)| game.parse_input(index, text, &budget);
    game.solve_values(&[inputs.iter().enumerate().map(input).collect::<Result<Vec<_>, _>>()?], &budget)
}

fn solve(rules: &str, inputs: &[&str]) -> Solution {
    solved(&Game::parse(rules).unwrap(), inputs).unwrap()
}

fn targets(moves: &[Move]) -> Vec<String> {
    moves.iter().map(|played| played.to[0].values[0].to_string()).collect()
}

/// Each row's inputs, between spaces.
fn rows(rules: &str, change: impl FnOnce(&mut TableOptions)) -> Result<Vec<String>, whowins::Error> {
    let mut options = TableOptions::default();
    change(&mut options);
    let mut rows = Vec::new();
    Game::parse(rules)?.table(&options, &Budget::default(), |row| {
        rows.push(row.values.iter().map(Value::to_string).collect::<Vec<_>>().join(" "));
        ControlFlow::Continue(())
    })?;
    Ok(rows)
}

#[test]
fn a_score_comes_with_its_best_moves_and_line() {
    let solution = solve(ROW, &["1,9,2"]);
    assert_eq!((solution.outcome, solution.winner.as_deref()), (Outcome::Lose, Some("Bob")));
    assert_eq!((solution.score, solution.plies, solution.grundy), (Some((-6).into()), None, None));
    assert_eq!(targets(&solution.best_moves), ["[1, 9]", "[9, 2]"]);
    assert_eq!(targets(&solution.line), ["[1, 9]", "[1]", "[]"]);
    assert!(solution.is_line_complete && solution.start[0].position.is_empty());
    assert_eq!(solve(ROW, &["-4,-4"]).outcome, Outcome::Draw);
    assert_eq!(solved(&Game::parse(ROW).unwrap().misere(), &["1,9,2"]).unwrap().score, Some((-8).into()));
}

#[test]
fn scores_are_exact_past_a_machine_word() {
    let rules = "state n; move n - 1 gains 10**18 again";
    assert_eq!(solve(rules, &["100"]).score, Some("10^20".parse().unwrap()));
    let refusal = solved(&Game::parse("state n; move n - 1 gains 2**126 again").unwrap(), &["2"]).unwrap_err();
    assert_eq!(refusal.message(), "a score is too large");
}

#[test]
fn a_scoring_game_that_loops_is_an_error() {
    let game = Game::parse("state n in 0..2; move (n + 1) % 3 gains 1").unwrap();
    let refusal = solved(&game, &["0"]).unwrap_err();
    assert!(refusal.message().starts_with("a scoring game needs all play to end, and from n = "), "{refusal}");
}

#[test]
fn scores_and_extra_turns_have_no_sums() {
    for rules in ["state n; move n - 1 gains 1", "state n; move n - 1 again"] {
        let terms = [[Integer::from(1)], [Integer::from(2)]];
        let refusal = Game::parse(rules).unwrap().solve_sum(&terms, &Budget::default()).unwrap_err();
        assert!(refusal.message().ends_with("has scores or extra turns"), "{refusal}");
    }
}

#[test]
fn an_extra_turn_is_a_ply_in_a_loop_too() {
    // From 3 the mover must run on to 1, and then hands over the last position. From 4 a loop is open too.
    let rules = "state n; move n - 1 again if n > 1; move 0 if n == 1; move 5 if n == 4; move 4 if n == 5";
    for (input, plies) in [("3", 3), ("4", 4), ("5", 5)] {
        let solution = solve(rules, &[input]);
        assert_eq!((solution.outcome, solution.plies), (Outcome::Win, Some(plies.into())));
        assert_eq!(solution.line.len(), plies as usize);
    }
}

#[test]
fn play_may_be_very_deep() {
    let solution = solve("state i; move i + 1 gains i % 2 if i < 200_000", &["0"]);
    assert_eq!(solution.score, Some((-100_000).into()));
    assert_eq!((solution.line.len(), solution.is_line_complete), (1000, false));
}

#[test]
fn first_decides_who_starts_unless_the_caller_does() {
    let game = Game::parse("param m = 1; state n; first Bob if n > m; move n - 1").unwrap();
    let names =
        |game: &Game, input| solved(game, &[input]).map(|found| (found.starter, found.winner.unwrap())).unwrap();
    assert_eq!(names(&game, "1"), ("Alice".to_owned(), "Alice".to_owned()));
    assert_eq!(names(&game, "3"), ("Bob".to_owned(), "Bob".to_owned()));
    assert_eq!(names(&game.with_first("Alice").unwrap(), "3").0, "Alice");
}

#[test]
fn a_theorem_serves_heaps_that_come_as_a_list() {
    let solution = solve("state n; start heaps: list -> each heaps; move n - k for k in 1..n", &["10^18,10^18,5"]);
    assert_eq!((solution.method, solution.grundy), (Method::Theorem, Some(5.into())));
}

#[test]
fn inputs_of_the_wrong_type_are_refused() {
    let game = Game::parse(ROW).unwrap();
    for input in [Value::from(3), Value::from("3"), Value::list(["a"])] {
        assert_eq!(game.solve_values(&[[input]], &Budget::default()).unwrap_err().kind(), ErrorKind::Input);
    }
    assert_eq!(game.solve(&[3.into()], &Budget::default()).unwrap_err().kind(), ErrorKind::Input);
}

#[test]
fn a_table_lists_the_shortest_first() {
    let up_to = |to: i32, length| {
        move |options: &mut TableOptions| {
            options.to = vec![to.into()];
            options.length = Some(length);
        }
    };
    let lists = rows("state a: list", up_to(1, 2)).unwrap();
    assert_eq!(lists, ["[]", "[0]", "[1]", "[0, 0]", "[0, 1]", "[1, 0]", "[1, 1]"]);
    assert_eq!(rows("state a: bag", up_to(3, 4)).unwrap().len(), 70);
    assert_eq!(rows("state a: list of (number, text)", up_to(1, 1)).unwrap().len(), 7);
    assert_eq!(
        rows("state s: text; move s[1:] if s[:1] in {\"x\", \"#\"}", up_to(0, 1)).unwrap(),
        ["\"\"", "\"#\"", "\"x\""]
    );
    assert_eq!(rows("state s: text; limits s in \"10\"", up_to(0, 1)).unwrap(), ["\"\"", "\"0\"", "\"1\""]);
    assert_eq!(
        rows("state a: list", |options| options.to = vec![1.into()]).unwrap_err().setting(),
        Some(Setting::Length)
    );
    assert_eq!(rows("state d in -1..9; limits d in -5..1", |_| {}).unwrap(), ["-1", "0", "1"]);
}

#[test]
fn a_table_may_ask_what_print_may() {
    let kept = |rules, filter: &str| {
        rows(rules, |options| {
            options.to = vec![12.into()];
            options.length = Some(3);
            options.filter = Some(filter.to_owned());
        })
    };
    let growing = "state n; let goal = 12; move n + 1; move 2 * n; lose if n >= goal; let near(k) = n + k >= goal";
    let blunders = "outcome == win and any(o == win and p == 1 for (t, o, p) in options)";
    assert_eq!(kept(growing, blunders).unwrap(), ["4", "6", "7", "8", "9", "10"]);
    assert_eq!(kept(growing, "near(2) and len(best) == 2").unwrap(), ["11"]);
    assert_eq!(kept(growing, "n > 0 and outcome(n - 1) == lose").unwrap(), ["2", "4", "6"]);
    assert_eq!(kept(ERASE, "len(s) == 3 and outcome == lose").unwrap(), ["\"aaa\"", "\"bbb\""]);
    assert_eq!(kept("state n; move n - k gains k for k in 1..2", "score == 0").unwrap(), ["0", "4", "8", "12"]);

    let drawn = "state n in 0..4; move n - 1; draw if n == 2";
    assert_eq!(kept(drawn, "any(p + 1 < 2 for (t, o, p) in options)").unwrap(), ["1"]);
    let undefined = kept(drawn, "sum(p for (t, o, p) in options) > 0").unwrap_err();
    assert!(undefined.message().starts_with("these plies are undefined"), "{undefined}");

    let mut options = TableOptions::new(4);
    options.sum = Some("score".to_owned());
    let summary = Game::parse("state n; move n - 1 gains n").unwrap().table_summary(&options, &Budget::default());
    assert_eq!(summary.unwrap().sum, Some(6.into()));
}

#[test]
fn a_grid_has_rows() {
    assert_eq!(Value::list(["x.", ".o"]).grid().unwrap(), ["x.", ".o"]);
    assert_eq!(Value::list([Value::list([1, -20]), Value::list([300, 4])]).grid().unwrap(), ["  1 -20", "300   4"]);
    assert_eq!([Value::list(["ab", "c"]).grid(), Value::list([1, 2]).grid()], [None, None]);
}
