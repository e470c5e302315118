//! What expressions on lists and texts mean.

use whowins_budget::Stop;
use whowins_rules::{Calculator, Error, Game, Type, parse_value};
use whowins_testkit::budget;

/// The value of an expression, which is the same when it is folded, and when it is printed and read again.
fn value(expression: &str) -> Result<String, Error> {
    let read = |text: &str| Game::parse("rules", &format!("state n; print {text}"));
    let item = |game: &Game| game.format.prints[0].items[0].1.clone();
    let game = read(expression)?;
    let mut calculator = Calculator::new(&[], &budget());
    let value = calculator.data(&item(&game))?;
    assert_eq!(calculator.data(&item(&game).with_params(&[], &budget()))?, value, "{expression}");
    let printed = game.input_names().data(&item(&game));
    assert_eq!(calculator.data(&item(&read(&printed)?))?, value, "{expression} as {printed}");
    Ok(value.to_string())
}

/// Each line is `EXPRESSION => VALUE`.
fn all_hold(lines: &str) {
    for line in lines.trim().lines() {
        let (expression, expected) = line.trim().split_once(" => ").unwrap();
        assert_eq!(value(expression).unwrap_or_else(|error| error.to_string()), expected, "{expression}");
    }
}

#[test]
fn members_and_slices_are_those_of_python() {
    all_hold(
        r#"
        [4, 5, 6][0] => 4
        [4, 5, 6][-1] => 6
        [4, 5, 6][-3] => 4
        [4, 5, 6][-0] => 4
        "石子"[1] => "子"
        [[1], [2, 3]][1][0] => 2
        (1, "a")[1] => "a"
        (1, "a")[-2] => 1
        (7, 8)[2 - 1] => 8
        -[4, 5][1] ** 2 => -25
        [4, 5, 6][1:] => [5, 6]
        [4, 5, 6][:-1] => [4, 5]
        [4, 5, 6][-9:2] => [4, 5]
        [4, 5, 6][2:1] => []
        [4, 5, 6][1:10**30] => [5, 6]
        [4, 5, 6][:0] => []
        [4, 5, 6][:] => [4, 5, 6]
        "abcdef"[1::2] => "bdf"
        "abcdef"[1:][1:-1][::3] => "c"
        put([1, 2], 0, 9) => [9, 2]
        put("abc", -1, "x") => "abx"
        put([[]], 0, ["a"]) => [["a"]]
        drop([1, 2, 3], 1) => [1, 3]
        drop("abc", -3) => "bc"
        [1] + [] + [2] => [1, 2]
        "a" + "b" * 2 + 0 * "c" => "abb"
        [0] * -1 => []
        [] * 10**30 => []
        [x - 1 for x in [3, 1, 3] if x > 1] => [2, 2]
        [(v, u) for (u, v) in [(1, "a")]] => [("a", 1)]
        [u + v for u, v in [[1, 2], [3, 4]]] => [3, 7]
        [c for (_, (c, _)) in [(1, ("x", 2))]] => ["x"]
        [c for c in "aba"] => ["a", "b", "a"]
        [x for x in {3, 1, 3}] => [1, 3]
        "#,
    );
}

#[test]
fn values_compare_in_dictionary_order() {
    all_hold(
        r#"
        [1, 2] < [1, 2, 0] < [2] => true
        "ab" < "b" and "" < "a" => true
        (1, "b") > (1, "a") => true
        [] == [1][1:] => true
        {1, 2} == 1..2 => true
        2 in [1, 2] and 3 not in (1, 2) => true
        "bc" in "abc" and "ac" not in "abc" and "" in "" => true
        (1, 2) in [(1, 2)] => true
        "ab" in {"ab", "c"} => true
        "c" in "a".."z" and "bc" not in "a".."z" => true
        "y" in {"a", "x".."z"} => true
        min("b", "ab") => "ab"
        max([(1, 9), (2, 0)]) => (2, 0)
        "#,
    );
}

#[test]
fn a_range_may_have_a_step() {
    all_hold(
        r#"
        1..10 by 3 => {1, 4, 7, 10}
        -5..4 by 1 + 3 => {-5, -1, 3}
        3..2 by 5 => {}
        [k * k for k in 0..5 by 2] => [0, 4, 16]
        10**18 - 1 in 1..10**18 by 2 => true
        0 in 2..8 by 2 or 3 in 2..8 by 2 => false
        "#,
    );
}

#[test]
fn the_functions_of_lists_and_texts() {
    all_hold(
        r#"
        [len([]), len("石子"), len(1..10**12), len((1, "a")), len("a".."z")] => [0, 2, 1000000000000, 2, 26]
        indices("abc") => {0..2}
        [sum([]), sum(1..4), sum(x % 2 for x in [1, 2, 3]), nimsum([3, 5])] => [0, 10, 2, 6]
        [mex([]), mex([0, 2, 1, 1, -1]), mex({1}), mex(x / 2 for x in 0..5)] => [0, 3, 0, 3]
        [min([3, 1]), max(x * x for x in -3..2)] => [1, 9]
        [any(x > 1 for x in []), all(x > 1 for x in []), any([false, true])] => [false, true, true]
        any(6 / x == 6 for x in [1, 0]) => true
        [count([0, 5]), count(x for x in [0, 1, 2] if x < 2), count(x > 1 for x in [0, 1, 2])] => [2, 2, 1]
        [count([1, 2, 1], 1), count("aaa", "aa"), count(1..3, 2)] => [2, 2, 1]
        [index([1, 2, 1], 1), index([1], 7), index("abcb", "cb"), index("ab", "abc")] => [0, 1, 2, 2]
        (sorted("cab"), sorted([2, 1, 2]), sorted({3, 1}), sorted({"b", "a", "b"})) => ("abc", [1, 2, 2], [1, 3], ["a", "b"])
        (reversed("ab"), reversed(1..3)) => ("ba", [3, 2, 1])
        [distinct([]), distinct("aba"), distinct([[1], [2]])] => [true, false, true]
        (runs("aab"), runs([5, 5, 5]), runs([])) => ([("a", 2), ("b", 1)], [(5, 3)], [])
        (ord("a"), chr(30707), str(-12), int("-007"), str(Bob), str(win)) => (97, "石", "-12", -7, "Bob", "win")
        (join(["a", "", "bc"]), join(str(x) for x in 1..3), join([])) => ("abc", "123", "")
        sorted({c for c in "banana"}) => ["a", "b", "n"]
        "#,
    );
}

#[test]
fn the_ways_to_choose() {
    all_hold(
        r#"
        subsets([7, 7, 8]) => [[], [7], [7], [8], [7, 7], [7, 8], [7, 8], [7, 7, 8]]
        subsets(1..4, 3) => [[1, 2, 3], [1, 2, 4], [1, 3, 4], [2, 3, 4]]
        (subsets([1], 2), subsets([1], -1), subsets([], 0)) => ([], [], [[]])
        len(subsets(1..300, 299)) => 300
        partitions(5) => [[1, 1, 1, 1, 1], [1, 1, 1, 2], [1, 1, 3], [1, 2, 2], [1, 4], [2, 3], [5]]
        (partitions(0), partitions(-1), len(partitions(20))) => ([[]], [], 627)
        product([0..1, {5, 7}]) => [[0, 5], [0, 7], [1, 5], [1, 7]]
        product(["ab", "c"]) => [["a", "c"], ["b", "c"]]
        (product([]), product([1..10**30, {}])) => ([[]], [])
        "#,
    );
}

#[test]
fn the_functions_of_graphs() {
    all_hold(
        r#"
        reach([(1, 2, "x"), (2, 4, "y"), (3, 1, "z")], 1) => {1, 2, 4}
        reach([], 9) => {9}
        both([(1, 2, "x")]) => [(1, 2, "x"), (2, 1, "x")]
        reach(both([[1, 2], [3, 2]]), 1) => {1..3}
        [tree([], 1), tree([(2, 1), (2, 3)], 3)] => [true, true]
        [tree([(1, 2), (2, 1)], 3), tree([(1, 2), (2, 4)], 3), tree([], 0)] => [false, false, false]
        [acyclic([]), acyclic([(1, 2), (1, 3), (2, 3)])] => [true, true]
        [acyclic([(1, 1)]), acyclic([(0, 1), (1, 2), (2, 1)])] => [false, false]
        "#,
    );
}

#[test]
fn a_value_past_the_limit_is_refused_before_any_work() {
    let huge = [
        "[0] * 10**9",
        "\"ab\" * 10**30",
        "[[0] * 10**4] * 10**4",
        "subsets(1..40)",
        "subsets(1..1000, 500)",
        "product([1..10**5, 1..10**5])",
        "partitions(90)",
        "partitions(10**40)",
        "sorted(1..10**12)",
    ];
    for expression in huge {
        let game = Game::parse("rules", &format!("state n; print {expression}")).unwrap();
        let small = budget().with_memory(1 << 20).with_steps(100_000);
        let refusal = Calculator::new(&[], &small).data(&game.format.prints[0].items[0].1);
        assert!(
            matches!(refusal, Err(Error::Input(cause)) if cause.message() == "this value is too large"),
            "{expression}"
        );
    }
}

#[test]
fn a_long_value_is_paid_for_until_it_is_dropped() {
    let long =
        ["[0] * 10**5", "[[x] for x in 1..10**4]", "subsets(1..12)", "product([1..100, 1..100])", "\"a\" * 10**6"];
    for expression in long {
        let game = Game::parse("rules", &format!("state n; print {expression}")).unwrap();
        let item = &game.format.prints[0].items[0].1;
        let small = budget().with_memory(200_000);
        assert_eq!(Calculator::new(&[], &small).data(item), Err(Stop::Memory.into()), "{expression}");
        let ample = budget().with_memory(1 << 26);
        let value = Calculator::new(&[], &ample).data(item).unwrap();
        assert!(ample.memory_left() < (1 << 26) - 200_000, "{expression}");
        drop(value);
        assert_eq!(ample.memory_left(), 1 << 26, "{expression}");
    }
}

#[test]
fn a_typed_value_may_drop_its_brackets_and_quotes() {
    let numbers = Type::list(Type::Number);
    let pair = Type::Tuple(vec![Type::Number, Type::Number]);
    let cases = [
        (numbers.clone(), &["4,5,6", "[4, 5, 6]", "4..6", "2^2,5,6", "４，５，６"][..], "[4, 5, 6]"),
        (numbers.clone(), &["-7", "[-7]"], "[-7]"),
        (numbers.clone(), &["", "[]"], "[]"),
        (numbers.clone(), &["1,100"], "[1, 100]"),
        (Type::Text, &["0110", "\"0110\""], "\"0110\""),
        (Type::Text, &["#.+"], "\"#.+\""),
        (Type::list(Type::Text), &["ab,#.", "[ab,#.]", "\"ab\",\"#.\"", "[\"ab\", \"#.\"]"], "[\"ab\", \"#.\"]"),
        (Type::list(numbers), &["[1,2]", "[[1,2]]"], "[[1, 2]]"),
        (Type::list(pair.clone()), &["(1,2),(3,4)", "[(1,2),(3,4)]"], "[(1, 2), (3, 4)]"),
        (pair, &["1,2", "(1,2)"], "(1, 2)"),
        (Type::Letters, &["ba", "a,b", "a..b", "\"a\"..\"b\""], "[\"a\", \"b\"]"),
    ];
    for (kind, texts, expected) in cases {
        for text in texts {
            assert_eq!(parse_value("input", text, &kind, &budget()).unwrap().to_string(), expected, "{text}");
        }
    }
    for text in ["a,b", "1,000", "[[1]]", "1;2", "1 2", "\"12\""] {
        assert!(parse_value("input", text, &Type::list(Type::Number), &budget()).is_err(), "{text}");
    }
}
