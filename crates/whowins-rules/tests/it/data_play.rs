//! What the statements on lists, scores and extra turns mean.

use whowins_rules::{Datum, Evaluator, Instance, Sum, parse_value};
use whowins_testkit::budget;

fn shown(instance: &Instance, sum: &Sum) -> String {
    let parts = sum.parts().map(|(position, _)| instance.game().describe(position));
    parts.map(|part| part.to_string()).collect::<Vec<_>>().join(" + ")
}

fn inputs(instance: &Instance, typed: &[&str]) -> Vec<Datum> {
    let kinds = &instance.game().input_types;
    typed.iter().zip(kinds).map(|(text, kind)| parse_value("input", text, kind, &budget()).unwrap()).collect()
}

/// The start, and then its end or its moves. The rules as they are written give the same.
fn played(rules: &str, typed: &[&str]) -> Vec<String> {
    let instance = Instance::parse(rules, &budget()).unwrap_or_else(|error| panic!("{error}"));
    let [quick, literal] = [Evaluator::new, Evaluator::literal].map(|make| {
        let mut evaluator = make(&instance, &budget());
        let start = evaluator.start(&inputs(&instance, typed)).unwrap();
        let mut lines = vec![shown(&instance, &start)];
        let Some(position) = start.single() else { return lines };
        for (left, bonus) in evaluator.options(position).unwrap() {
            let gain = if bonus.gain.is_zero() { String::new() } else { format!(" gains {}", bonus.gain) };
            lines.push(shown(&instance, &left) + &gain + if bonus.again { " again" } else { "" });
        }
        if lines.len() == 1 {
            let end = evaluator.end(position).unwrap().unwrap_or_else(|| evaluator.end_when_stuck(position).unwrap());
            lines.push(format!("{} {}", end.outcome, end.payoff));
        }
        lines
    });
    assert_eq!(quick, literal, "{rules}");
    quick
}

#[test]
fn equal_bags_are_one_position() {
    let rules = "state a: bag; move put(a, i, a[i] - 2) for i in indices(a)";
    assert_eq!(played(rules, &["3,1,3,2"]), ["a = [1, 2, 3, 3]", "a = [0, 1, 3, 3]", "a = [1, 1, 2, 3]"]);
    assert_eq!(played("state a: bag of bag", &["[2,1],[0,3]"])[0], "a = [[0, 3], [1, 2]]");
    // An input that reuses the name keeps its order.
    assert_eq!(played("state a: bag, n; start a -> (a, a[0])", &["3,1"])[0], "a = [1, 3], n = 3");
}

#[test]
fn a_range_may_be_negative_and_bounds_the_numbers_of_a_list() {
    assert_eq!(played("state d in -3..3; move d - k for k in 1..99", &["-1"]), ["d = -1", "d = -3", "d = -2"]);
    assert_eq!(played("state d in -9..9; move d - 2**k for k in 0..d", &["2"]), ["d = 2", "d = -2", "d = 0", "d = 1"]);
    assert_eq!(played("state x in integers; move -x * 10**20", &["1"])[1], "x = -100000000000000000000");
    assert_eq!(played("state a: list in 1..3; move a + [k] for k in {0, 3, 4}", &["1"]), ["a = [1]", "a = [1, 3]"]);
    let pairs = "state a: list of (number, text); move [(n - 1, s) for (n, s) in a]";
    assert_eq!(played(pairs, &["(0, \"x\")"])[1], "lose 0");
}

#[test]
fn each_stands_for_parts() {
    assert_eq!(played("state n; start heaps: list -> each heaps, 9", &["3,3"]), ["n = 3 + n = 3 + n = 9"]);
    assert_eq!(
        played("state n, p; start a: list -> each [(x, 0) for x in a]", &["1,2"]),
        ["n = 1, p = 0 + n = 2, p = 0"]
    );
    let rules = "state n; split each p for p in partitions(n) if len(p) > 1";
    assert_eq!(played(rules, &["3"]), ["n = 3", "n = 1 + n = 1 + n = 1", "n = 1 + n = 2"]);
}

#[test]
fn a_target_may_be_any_tuple() {
    assert_eq!(played("state a, b; move if a > b then (a - 1, b) else (a, b - 1)", &["2", "1"])[1], "a = 1, b = 1");
    assert_eq!(played("param edges = [(1, 2)]; state a, b; move e for e in edges", &["0", "0"])[1], "a = 1, b = 2");
    assert_eq!(played("state p: (number, text); move (p[0] - 1, p[1])", &["1,\"x\""])[1], "p = (0, \"x\")");
}

#[test]
fn a_bonus_is_worked_out_only_for_a_legal_target() {
    let rules = "param a = [5, -7]; state n; move n - k gains a[n - k] again when a[n - k] < 0 for k in 1..3";
    assert_eq!(played(rules, &["2"]), ["n = 2", "n = 0 gains 5", "n = 1 gains -7 again"]);
    assert_eq!(played(rules, &["0"]), ["n = 0", "draw 0"]);
}

#[test]
fn an_extra_turn_keeps_the_player() {
    let rules = "state n; move n - 1 again if turn == Alice; move n - 2";
    assert_eq!(played(rules, &["2"])[1..], ["n = 0, Bob to move", "n = 1, Alice to move again"]);
}

#[test]
fn endings_may_name_a_player() {
    let rules = "state n; first Bob if n > 4; winner Bob if n % 2 == 1; stuck winner \"Alice\"";
    let ends = ["1", "2", "5", "6"].map(|input| played(rules, &[input]).join(": "));
    let expected = [
        "n = 1, Alice to move: lose 0",
        "n = 2, Alice to move: win 0",
        "n = 5, Bob to move: win 0",
        "n = 6, Bob to move: lose 0",
    ];
    assert_eq!(ends, expected);
    let scoring = "state n; payoff n to Bob if n > 5; stuck payoff 2 * n if n > 0";
    assert_eq!(["6", "1", "0"].map(|input| played(scoring, &[input]).remove(1)), ["lose -6", "win 2", "draw 0"]);
}

#[test]
fn a_let_with_arguments_sees_its_own_scope() {
    let rules = "state n; let less(k) = n - k; let twice(n) = less(n) - n; move twice(k) for k in 1..2";
    assert_eq!(played(rules, &["9"]), ["n = 9", "n = 5", "n = 7"]);
    let loops = "state n; let total(x) = sum(k * x for k in 1..2); move total(total(k)) for k in 1..1";
    assert_eq!(played(loops, &["0"])[1], "n = 9");
    assert_eq!(played("let size(a) = len(a); state n; start -> size([1]) + size(\"ab\")", &[])[0], "n = 3");
}

#[test]
fn new_words_are_still_names() {
    let rules = "param len = 1; param by = 2; state each, gains
        start first, score -> (first, score)
        let again = each - len; let list = {by, len}; let integers = gains; let print = max(list)
        move (again, integers) for sum in list if sum == print";
    assert_eq!(played(rules, &["3", "4"]), ["each = 3, gains = 4", "each = 2, gains = 4"]);
    assert_eq!(played("state each; split each - 1, each of 0 if each > 0", &["1"])[1], "each = 0 + each = 0");
}

#[test]
fn new_ways_to_write_a_game_on_numbers_keep_it_on_numbers() {
    let is_on_numbers = |rules: &str| Instance::parse(rules, &budget()).unwrap().is_on_numbers();
    let plain = [
        "param takes = [1, 4, 1]; state n; move n - k for k in takes",
        "param bad = [2]; state n; move n - k for k in 1..len(bad) + 2 if k not in bad",
        "state n; let square(k) = k * k; move n - square(k) for k in 1..n by 2",
        "state n; first Bob; move n - 1; stuck winner Alice",
        "state n; let me = if n > 0 then \"Alice\" else \"Bob\"; move n - 1 if turn == me",
    ];
    assert_eq!(plain.map(is_on_numbers), [true; 5]);
    let wider = [
        "state n; move n - 1 gains 0",
        "state n; move n - 1 again",
        "state n in -1..1",
        "state n; first Bob if n > 0",
        "state n; start -> 3",
        "param a = [1]; state n; move a[n]",
    ];
    assert_eq!(wider.map(is_on_numbers), [false; 6]);
}

#[test]
fn a_long_constant_is_worked_out_once() {
    let rules = "let next = [u + 1 for u in 0..199_999]; let top = max(next); state v; move next[v] if v < top";
    let instance = Instance::parse(rules, &budget()).unwrap();
    // It costs about a million steps.
    let mut evaluator = Evaluator::new(&instance, &budget().with_steps(5_000_000));
    let mut now = evaluator.start(&[Datum::from(0)]).unwrap();
    for _ in 0..1000 {
        now = evaluator.moves(now.single().unwrap()).unwrap().remove(0);
    }
    assert_eq!(shown(&instance, &now), "v = 1000");
}
