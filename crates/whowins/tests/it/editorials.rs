//! Editorials.

use std::time::Duration;

use whowins::{Budget, Editorial, EmitOptions, ExplainOptions, Game, Locale, Status};

pub fn explain(game: &Game, locale: Locale) -> Editorial {
    let mut options = ExplainOptions::default();
    options.locale = locale;
    // So long that a slow machine writes the same text.
    game.explain(&options, &Budget::default().with_timeout(Duration::from_secs(600))).unwrap()
}

pub fn english(rules: &str) -> String {
    explain(&Game::parse(rules).unwrap(), Locale::English).to_markdown()
}

#[track_caller]
pub fn says(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in:\n{text}"));
}

#[test]
fn four_contest_problems_in_both_languages() {
    for name in ["box", "odd-balls", "last-ball", "sweet"] {
        let game = Game::builtin(name).unwrap();
        let program = game.emit(&EmitOptions::default(), &Budget::default()).unwrap().source;
        for (locale, tag) in [(Locale::English, "en"), (Locale::Chinese, "zh")] {
            let text = explain(&game, locale).to_markdown();
            says(&text, &[program.trim_end()]);
            insta::assert_snapshot!(format!("{name}-{tag}"), text.replace(program.trim_end(), "// the program"));
        }
    }
}

#[test]
fn a_conjecture_says_so_at_the_top_and_has_no_proof() {
    let game =
        Game::parse("state n; move n - d for d in divisors(n) if d < n and max(digits(n)) > 0; limits n in 1..100")
            .unwrap();
    for (locale, top, proof) in [
        (Locale::English, "> **Conjecture, not proved.**", "## Proof"),
        (Locale::Chinese, "> **猜想（未证明）**", "## 证明"),
    ] {
        let editorial = explain(&game, locale);
        let text = editorial.to_markdown();
        assert_eq!(editorial.status(), Status::Conjecture);
        assert!(
            text.lines().nth(2).unwrap().starts_with(top) && !text.contains(proof) && !text.contains('∎'),
            "{text}"
        );
    }
}

#[test]
fn without_a_pattern_it_says_what_is_known() {
    let text = english("state n; move n - k for k in squares upto n; limits n in 1..100");
    says(&text, &["**No pattern was found.**", "are 2, 5, 7, 10, 12, 15, 17, 20, 22", "the rules use `squares`"]);
}

#[test]
fn sums_are_explained_by_grundy_values() {
    let text = english("state n; move n - k for k in 1..3; limits k in 1..9, n in 0..10**9; cases 1: k, n[k]");
    says(&text, &["Sprague–Grundy", "`G(n) = n % 4`", "| 1 | 0 | 3 | 2 | {0, 2, 3} | 1 |", "`g xor X < g`"]);
    let kayles = explain(&Game::builtin("kayles").unwrap(), Locale::English).to_markdown();
    says(&kayles, &["period 12 once `n` is at least 71", "Guy and Smith"]);
}

#[test]
fn a_theorem_without_a_formula_is_drawn_as_its_automaton() {
    let editorial = explain(&Game::parse("state n; move n - 2; move n // 2 if n > 0").unwrap(), Locale::English);
    says(&editorial.to_markdown(), &["in base 2", "```mermaid", "S0 -- \"0\" --> S0", "No short reason"]);
    let (text, figures) = editorial.to_markdown_with_figures("f");
    assert!(text.contains("](f-automaton.svg)") && figures.iter().any(|figure| figure.0 == "f-automaton.svg"));
}

#[test]
fn each_player_gets_their_own_moves() {
    let text = english("state a, b; move (a - 1, b) if turn == Alice; move (a, b - 1) if turn == Bob");
    says(&text, &["(only Alice) take `1` from `a`", "(only Bob) take `1` from `b`", "Every move lowers `a + b`"]);
}

#[test]
fn a_reason_is_given_only_where_it_holds() {
    // Both games lose at the multiples of 3, but only the first takes less than 3.
    says(&english("state n; move n - k for k in 1..2"), &["by less than 3"]);
    let longer = english("state n; move n - k for k in {1, 2, 4}");
    assert!(!longer.contains("by less than 3"));
    says(&longer, &["No move changes `n` by a multiple of 3"]);
    says(&english("state n; move n - k for k in 1..n if k not in {2, 3, 5}"), &["The only ones are 0, 2 and 5"]);
}

#[test]
fn a_textbook_strategy_is_given_only_where_it_wins() {
    says(&english("state n; move n - k for k in 1..1000"), &["take `n % 1001`"]);
    let nim = "state a, b, c; move (k, b, c) for k in 0..a - 1; move (a, k, c) for k in 0..b - 1; move (a, b, k) for k in 0..c - 1";
    says(&english(nim), &["| `b xor c` is less than `a` | set `a` to `b xor c` |"]);
    // It loses at the multiples of 3 too, but only the heap 2 may take 2.
    assert!(!english("state n; move n - 1; move n - 2 if n < 3; move n - 5").contains("take `n % 3`"));
}

#[test]
fn a_users_text_stays_text() {
    let text =
        english("name \"<b>&</svg> *x* [a](b)\"\nplayers _a_, __b__\nstate n; move n - (1 | n & 2); limits n in 0..9");
    assert!(text.starts_with("# &lt;b&gt;&amp;&lt;/svg&gt; \\*x\\* \\[a\\](b)\n"), "{text}");
    says(&text, &["\\_a\\_ and \\_\\_b\\_\\_ take turns"]);
}

#[test]
fn a_recurrence_is_stated_and_proved_in_both_languages() {
    let rules = "param k = 2; state n; move n - d for d in 1..n / k; limits n in 1..10**9, k in 1..99; cases 1: n, k";
    let game = Game::parse(rules).unwrap();
    for (locale, proof) in [(Locale::English, "## Proof"), (Locale::Chinese, "## 证明")] {
        let editorial = explain(&game, locale);
        assert_eq!(editorial.status(), Status::Proved);
        says(&editorial.to_markdown(), &["`n - f(n) > z`", "`n // k`", "`k >= 1`", proof, "most("]);
    }
}

#[test]
fn the_rules_are_sentences_without_the_files_comments() {
    let rules = "# secret one\nstate a, b # secret two\nmove (a // 2, b) if a > 0 and a % 2 == 0\n\
        move (a - k, b - k) for k in 1..min(a, # secret three\n b)\nmove (a, k) for k in 0..b - 1\nlose if a + b == 0\n\
        limits a in 0..9, b in 0..9";
    let game = Game::parse(rules).unwrap();
    let [english, chinese] = [Locale::English, Locale::Chinese].map(|locale| explain(&game, locale).to_markdown());
    assert!([&english, &chinese].iter().all(|text| !text.contains("secret") && !text.contains("state a")));
    says(
        &english,
        &[
            "- halve `a`, provided that `a` is positive and `a` is even\n",
            "- take the same positive number from each of `a` and `b`\n",
            "- lower `b` to any smaller number\n",
            "Once `a + b` is `0`, the game is over",
        ],
    );
    says(&chinese, &["- 把 `a` 减半，要求 `a` 是正数，且 `a` 是偶数\n"]);
}

#[test]
fn a_coordinate_is_set_in_words_only_where_that_cannot_be_misread() {
    let text = english("state a in 0..5, b in 0..5; move (a - 1, a); move (a - 2, 3); limits a in 0..5, b in 0..5");
    says(&text, &["- move to `(a - 1, a)`\n", "- take `2` from `a` and set `b` to `3`\n"]);
}

#[test]
fn the_answer_and_the_small_cases_keep_within_the_limits() {
    let rules = "state n; move n - 1; move n // 2 if n > 0";
    let answer = |text: &str| text.lines().nth(2).unwrap().to_owned();
    says(&answer(&english(rules)), &["loses if `n` is 0, or", "n == 0"]);
    let text = english(&format!("{rules}; limits n in 3..10**9"));
    says(&answer(&text), &["loses if `n` ends in", "have `zeros(n) % 2 == 1`.", "`3 <= n <= 10 ** 9`"]);
    // The theorem is still about all positions.
    says(&text, &["loses if `n` is 0, or", "| --- |\n| 3 | win |"]);
    let few = english("state n; move n - 2; move n // 2 if n > 0; limits n in 4..12");
    says(&answer(&few), &["loses exactly when `n` is 4, 10 or 11."]);
    // Where no input is within the limits, they settle nothing.
    let none = english(&format!("param m = 1; {rules}; limits n in 3..m"));
    says(&answer(&none), &["n == 0"]);
}

#[test]
fn only_a_proved_period_is_a_caption() {
    // The first 120 cells of this game repeat every 20, and the next one does not.
    let breaks = Game::parse("state n; move n - k for k in {2, 3}; move n // 2 if n > 0 and n % 2 == 0").unwrap();
    let repeats = Game::parse("state n; move n - k for k in {2, 3}").unwrap();
    for (locale, caption) in [(Locale::English, "repeat every"), (Locale::Chinese, "个重复一次")] {
        for (game, is_periodic) in [(&breaks, false), (&repeats, true)] {
            let editorial = explain(game, locale);
            let (_, figures) = editorial.to_markdown_with_figures("f");
            let picture = &figures.iter().find(|figure| figure.0 == "f-table.svg").unwrap().1;
            assert_eq!([editorial.to_markdown().contains(caption), picture.contains(caption)], [is_periodic; 2]);
        }
    }
}

#[test]
fn the_answer_for_a_sum_says_that_values_are_joined_by_xor() {
    let parts = "limits c in 1..9, n in 1..1000; cases 1: c, n[c]";
    for rules in [
        format!("state n; move n - 1; move n // 2 if n > 0; {parts}"),
        "param k = 3; state n; move n - d for d in 1..n // k; limits c in 1..9, k in 1..9, n in 1..99; cases 1: c, k, n[c]".to_owned(),
        "state n; split a, n - 2 - a for a in 0..n - 2; limits n in 1..1000".to_owned(),
    ] {
        for (locale, xor) in [(Locale::English, "xor"), (Locale::Chinese, "异或")] {
            says(explain(&Game::parse(&rules).unwrap(), locale).to_markdown().lines().nth(2).unwrap(), &[xor]);
        }
    }
}
