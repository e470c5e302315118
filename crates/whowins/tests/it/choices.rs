//! Which outputs are right: by words or exactly, and with any line of a `print one of`.

use whowins::{Budget, Comparison, Game};

const NIM: &str = "state n; move k for k in 0..n - 1; cases until 0: m, n[m]
    print if outcome == win then \"Yes\" else \"No\"
    print one of i + 1, left for (i, left) in best";

fn accepts(rules: &str, input: &str, output: &str, comparison: Comparison) -> bool {
    let game = Game::parse(rules).unwrap();
    game.accepts(input.as_bytes(), output.as_bytes(), comparison, &Budget::default()).unwrap()
}

#[test]
fn words_are_compared_whatever_their_case_and_spacing() {
    let rules = r#"state n; move n - 1; say win "Yes", lose "No""#;
    for (output, by_words, exactly) in [
        ("Yes\nNo\n", true, true),
        ("YES no", true, false),
        ("\u{feff} Yes\r\n\r\n\tNo \r\n", true, false),
        ("Yes\nNo", true, false),
        ("YesNo\n", false, false),
        ("Y es\nNo\n", false, false),
        ("Yes\nNo\nNo\n", false, false),
        ("Yes\nNone\n", false, false),
        ("Yes\n", false, false),
        ("", false, false),
    ] {
        let found = [Comparison::Words, Comparison::Exact].map(|comparison| accepts(rules, "1 2", output, comparison));
        assert_eq!(found, [by_words, exactly], "{output:?}");
    }
}

#[test]
fn exactly_the_winning_moves_of_nim_are_accepted() {
    let game = Game::parse(NIM).unwrap();
    assert_eq!(game.judge(b"3 3 5 7 2 4 4 0", &Budget::default()).unwrap().output, "Yes\n1 2\nNo\n");
    for (heap, size) in [(1, 3), (2, 5), (3, 7)] {
        for left in 0..size {
            let output = format!("No\nYes\n{heap} {left}\nNo\n");
            for comparison in [Comparison::Words, Comparison::Exact] {
                assert_eq!(accepts(NIM, "2 1 1 3 3 5 7 2 4 4", &output, comparison), left == size - 1, "{output}");
            }
        }
    }
    assert!(!accepts(NIM, "3 3 5 7", "Yes 1 2 2 4", Comparison::Words));
    assert!(!accepts(NIM, "3 3 5 7", "Yes", Comparison::Words));
    let vast = "3 1000000000000000001 1000000000000000003 1000000000000000005";
    assert!(accepts(NIM, vast, "yes 3 2", Comparison::Words));
}

/// Lines of unequal lengths, empty ones too, run together where the separator is empty.
#[test]
fn every_way_to_choose_is_accepted_and_no_other() {
    let lines = ["a", "ab", "a b", "", "B"];
    let mut rng = fastrand::Rng::with_seed(1);
    for separator in ["", " ", "b"] {
        let rules = format!("state n; separator {separator:?}; print one of line for line in {lines:?}[n:]");
        let mut right = Vec::new();
        for first in &lines[1..] {
            for second in lines {
                right.extend(lines[3..].iter().map(|third| [first, second, third].join(separator) + "\n"));
            }
        }
        let words = |text: &str| Vec::from_iter(text.split_whitespace().map(str::to_lowercase));
        for _ in 0..300 {
            let output: String =
                (0..rng.usize(..6)).map(|_| rng.choice(['a', 'b', 'B', ' ']).unwrap()).chain(['\n']).collect();
            let by_words = right.iter().any(|own| words(own) == words(&output));
            assert_eq!(accepts(&rules, "1 0 3", &output, Comparison::Words), by_words, "{output:?}");
            assert_eq!(accepts(&rules, "1 0 3", &output, Comparison::Exact), right.contains(&output), "{output:?}");
        }
    }
}
