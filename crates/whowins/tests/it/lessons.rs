//! Editorials that teach why. Where it can, a test reads the text as a person would, and holds it against a table.

use whowins::{Game, Locale};
use whowins_prove::laws::recurrence::terms::Terms;
use whowins_prove::{Goal, Lemma};
use whowins_rules::{Instance, Int, Num, Outcome, ParamValue, Position, Sum};
use whowins_table::{Solver, Wanted};

use crate::editorials::{english, explain, says};

const MARK: &str = "state n; move n - 1; move n // 2 if n > 0";
const NIM: &str = "state x, y; move (x - k, y) for k in 1..x; move (x, y - k) for k in 1..y";

/// Whether the player to move loses, by a table.
fn losing(rules: &str) -> impl FnMut(&[i64]) -> bool + use<> {
    let budget = whowins_testkit::budget();
    let mut solver = Solver::new(&Instance::parse(rules, &budget).unwrap(), &budget);
    move |position| {
        let sum = Sum::of(Position::new(&Vec::from_iter(position.iter().map(|&number| Int::from(number)))));
        solver.value(&sum, Wanted::GRUNDY, &budget).unwrap().outcome == Outcome::Lose
    }
}

#[track_caller]
fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start)
        .and_then(|(_, rest)| rest.split_once(end))
        .unwrap_or_else(|| panic!("no `{start}` in:\n{text}"))
        .0
}

fn numbers(text: &str) -> Vec<i64> {
    text.split(|letter: char| !letter.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

/// An expression of the text, where `name` has that value.
fn evaluate(expression: &str, name: &str, value: i64) -> i64 {
    let rules = format!("param {name} = {value}; param it = {expression}; state heap; move heap - 1");
    let instance = Instance::parse(&rules, &whowins_testkit::budget()).unwrap();
    let ParamValue::Number(it) = &instance.params()[1] else { unreachable!() };
    it.to_i64().unwrap()
}

fn in_both_languages(rules: &str, english: &[&str], chinese: &[&str]) {
    let game = Game::builtin(rules).or_else(|_| Game::parse(rules)).unwrap();
    for (locale, parts, no_reason) in
        [(Locale::English, english, "No short r"), (Locale::Chinese, chinese, "没有找到简短的理由")]
    {
        let text = explain(&game, locale).to_markdown();
        says(&text, parts);
        assert!(!text.contains(no_reason) && !text.contains("mermaid"), "{text}");
    }
}

#[test]
fn three_games_of_the_literature_have_their_reasons() {
    in_both_languages(
        "wythoff",
        &["⌊nφ⌋ and ⌊nφ²⌋", "golden ratio", "only pair `n` has the difference `n`", "lower 170 to 162"],
        &["黄金分割比", "每个数恰好属于一个数对"],
    );
    in_both_languages(
        "fibonacci-nim",
        &["loses if `stones` is a Fibonacci number,", "`2 * p < q`", "`100 = 89 + 8 + 3`"],
        &["Zeckendorf", "取走最小的一项"],
    );
    in_both_languages(
        MARK,
        &[
            "`n` is 0, or `n` ends in an odd number of zeros in binary",
            "and in at least two, halve `n`",
            "removes that 0",
        ],
        &["`n` 的二进制表示末尾有奇数个 0", "正好去掉这个 0"],
    );
}

#[test]
fn the_zeros_are_told_as_they_are_in_each_game() {
    let theorem = |rules: &str| between(&english(rules), "**Theorem.**", "\n").to_owned();
    says(&theorem(&format!("{MARK}; stuck win")), &["where `n` is a power of 2", "Where `n` is 0, it is a win"]);
    says(&theorem("state n; move k for k in {n - 1, n - 2, n // 3} if n > 0"), &["odd number of zeros in base 3"]);
    says(&theorem("state n; move n - 1 if n > 1; move (n + 1) // 2 if n > 1"), &["`n - 1` ends in an odd number"]);
    // One more move at one far heap changes that heap's result; one fewer leaves the results, and breaks the proof.
    for rules in
        [format!("{MARK}; move 0 if n == 1030"), "state n; move n - 1 if n != 1029; move n // 2 if n > 0".to_owned()]
    {
        assert!(!english(&rules).contains("removes that 0"), "{rules}");
    }
}

#[test]
fn a_reader_of_the_table_by_remainders_plays_perfectly() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut tables = 0;
    for _ in 0..10 {
        let (first, second, by) = (random.i64(1..=2), random.i64(2..=4), random.i64(2..=3));
        let stuck = ["lose", "win"][random.usize(..2)];
        let rules = format!(
            "state n; move n - {first}; move n - {second}; move n // {by} if n > 0 and n % {by} == 0; stuck {stuck}; limits n in 0..99"
        );
        let text = english(&rules);
        let Some((_, theorem)) = text.split_once("**Theorem.** For `n >= ") else { continue };
        let [from, modulus, ..] = numbers(theorem)[..] else { unreachable!() };
        let rows =
            Vec::from_iter(between(theorem, "| --- |\n", "\n\n").lines().map(|row| Vec::from_iter(row.split('|'))));
        let mut loses = losing(&rules);
        for n in from..1500 {
            let row = rows.iter().find(|row| numbers(row[1]).contains(&(n % modulus))).unwrap();
            let target = |order: &str| if order.contains("take") { n - numbers(order)[0] } else { n / by };
            let advice = row[3].split(", or ").filter(|order| !order.trim().is_empty());
            assert_eq!(advice.map(target).any(|left| loses(&[left])), !loses(&[n]), "{rules} at {n}");
            match row[2].trim() {
                "win" => assert!(!loses(&[n]), "{rules} at {n}"),
                "**lose**" => assert!(loses(&[n]), "{rules} at {n}"),
                _ => {}
            }
        }
        tables += 1;
    }
    assert!(tables >= 6, "{tables}");
}

#[test]
fn the_pairs_and_formulas_of_wythoff_like_games_are_right() {
    for (s, t) in [(1, 1), (1, 2), (1, 3), (2, 2)] {
        let rules =
            format!("{NIM}; move (x - k, y - l) for k in 1..x for l in 1..y if max(k, l) < {s} * min(k, l) + {t}");
        let text = english(&format!("{rules}; limits x in 0..9, y in 0..9"));
        let [low, high] = ["| `A(n)` |", "| `B(n)` |"].map(|row| numbers(between(&text, row, "\n")));
        let mut loses = losing(&rules);
        assert!(low.len() > 12 && low.iter().zip(&high).all(|(&a, &b)| loses(&[a, b])), "{text}");
        let [u, v, 7, 7, a, b] = numbers(between(&text, "The heaps (", "move there"))[..] else { panic!("{text}") };
        assert!(loses(&[a, b]) && a < u && (u - a..s * (u - a) + t).contains(&(v - b)), "{text}");
        if s == 1 {
            let (exact, count) = (between(&text, "exact integers, `A(n) = ", "`"), between(&text, "or exactly `", "`"));
            assert!((0..).zip(&low).all(|(n, &a)| evaluate(exact, "n", n) == a), "{exact}");
            let up_to = |u: i64| low.iter().filter(|&&a| 0 < a && a <= u).count() as i64;
            assert!((0..low[12]).all(|u| evaluate(count, "u", u) == up_to(u)), "{count}");
        }
    }
}

#[test]
fn two_heaps_get_partners_only_where_every_step_holds() {
    let near = "move (x - k, y - l) for k in 1..x for l in 1..y if abs(k - l) <";
    let limits = "limits x in 0..9, y in 0..9";
    let mouse = format!("{NIM}; {near} (if (y - x) % 3 == 0 then 2 else 1); {limits}");
    in_both_languages(
        &mouse,
        &["1, 2, 4, 5, 7, 8, …", "is not a multiple of `3`", "differ by at most 1", "⌊"],
        &["搭档"],
    );
    let wythoff = format!("{NIM}; move (x - k, y - k) for k in 1..min(x, y); {limits}");
    in_both_languages(&format!("{wythoff}; stuck win"), &["starts with (0, 1) and (2, 2)"], &["搭档"]);
    // A further move from a far pair to a winning position keeps the pairs, but no heap and no difference.
    let text = english(&format!("{wythoff}; move (1, 1) if x == 100 and y == 162"));
    assert!(!text.contains("No move leads from one pair to another"), "{text}");
}

#[test]
fn bounded_takes_get_their_own_bases_and_sizes() {
    let after = |cap: &str, format: &str| {
        let moves = format!("move (n - k, {cap}) for k in 1..min(n, cap)");
        english(&format!("param c = 3; state n, cap; start s -> (s, s - 1); {moves}; limits s in 1..99{format}"))
    };
    says(&after("k", ""), &["loses if `s` is a power of 2,"]);
    says(&after("max(k + k, 1)", ""), &["loses if `s` is a Fibonacci number,"]);
    let any_factor = after("c * k", ", c in 1..9; cases 1: c, s");
    says(&any_factor, &["`c * p < q`", "They are 1, 2, 3, 4, 6, 8, 11, 15, 21, 29, 40,", "`100 = 76 + 21 + 3`"]);
    for stuck in ["lose", "win"] {
        let rules = format!(
            "param c = 3; state n; move n - k for k in 1..n // c; stuck {stuck}; limits n in 0..99, c in 2..9; cases 1: c, n"
        );
        let listed = numbers(between(&english(&rules), "The first are", "."));
        let mut loses = losing(&rules);
        assert_eq!(Vec::from_iter((0..=listed[listed.len() - 1]).filter(|&n| loses(&[n]))), listed);
    }
}

#[test]
fn a_lemma_is_shown_only_where_it_is_true() {
    let budget = whowins_testkit::budget();
    let instance = Instance::parse(&format!("{NIM}; move (x - k, y - k) for k in 1..min(x, y)"), &budget).unwrap();
    let theorem = whowins_prove::find_theorem(&instance, Goal::Outcome, &budget).unwrap();
    let shows = |given: Vec<Lemma>, then: Lemma| theorem.shows(Lemma::All(given), then, &budget);
    let [x, y, next_x, next_y, other_x] = [0, 1, 2, 3, 4].map(Num::Var);
    let loses = |position| Lemma::Is(position, Outcome::Lose);
    let moves = |lemmas: Vec<Lemma>| Lemma::Move(Box::new(Lemma::All(lemmas)));
    let wins = || vec![Lemma::Is(0, Outcome::Win)];
    assert!(shows(wins(), moves(vec![loses(1)])));
    assert!(!shows(wins(), moves(vec![loses(1), Lemma::Holds(next_x.is(&x))])));
    assert!(!shows(vec![loses(0)], moves(vec![loses(1)])));
    // A heap that a move leaves alone keeps its size.
    let stays = |size: Num| moves(vec![Lemma::Holds(next_y.is(y.minus(1))), Lemma::Holds(next_x.is(size))]);
    assert!(shows(vec![Lemma::Holds(y.ge(1))], stays(x.clone())));
    assert!(!shows(vec![Lemma::Holds(y.ge(1))], stays(x.plus(1))));
    let has_partner = |test| Lemma::Exists(2, Box::new(Lemma::All(vec![loses(2), Lemma::Holds(test)])));
    assert!(shows(Vec::new(), has_partner(other_x.is(&x))));
    assert!(!shows(Vec::new(), has_partner(other_x.lt(&x))));
    // It fails at one far position, and a test that may be an error shows nothing.
    assert!(!shows(vec![loses(0)], Lemma::Holds(x.is(10_000_000).negated())));
    assert!(!shows(Vec::new(), Lemma::Holds(x.over(&y).ge(0))));
}

#[test]
fn a_bound_with_cases_stands_in_brackets() {
    let text = english("state n, cap; start s -> (s, s - 1); move (n - t, if t < 5 then t else 3 * t) for t in 1..cap");
    says(&text, &["`(if m < 5 then m else 3 * m) >= b`"]);
}

#[test]
fn no_example_is_worked_by_a_law_that_its_params_break() {
    let text = english(
        "param k = 3; limits k in 4..100; cases until eof: s, k; state n, cap; start s -> (s, s - 1); \
         move (n - t, k * t) for t in 1..cap if k != 3 or t != 1",
    );
    says(&text, &["`k >= 4`"]);
    assert!(!text.contains("1, 2, 3, 4, 6"), "{text}");
}
