//! Names, numbers and codes as people write them.

use whowins_rules::{Game, Instance, Position, parse_number, shorthand};
use whowins_testkit::budget;

use crate::meaning::moves;

fn instance(rules: &str) -> Instance {
    Instance::parse(rules, &budget()).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn players_may_have_spaces_and_hyphens() {
    let game = instance(
        "players \"Player 1\", Anne-Marie; state n
        move n - 1 if turn == \"Player 1\"; move n - 2 if turn == Anne-Marie and n > 2; move n - 3 if turn in {(Anne-Marie)}",
    );
    assert_eq!(game.game().players, ["Player 1", "Anne-Marie"]);
    assert_eq!([moves(&game, &[5, 0]), moves(&game, &[5, 1])], ["[4, 1]", "[2, 0] [3, 0]"]);
    assert_eq!(Game::clone(game.game()).with_first("Anne-Marie").unwrap().first, 1);
}

#[test]
fn a_printed_player_reads_back() {
    for (declared, name) in [
        ("players Ann, Bo", "Bo"),
        ("players A, Jean-Paul-2", "Jean-Paul-2"),
        (r#"players A, "say \"hi\" \\ “x”""#, r#""say \"hi\" \\ “x”""#),
        ("players A, \"if\"", "\"if\""),
        ("players A, \"2\"", "\"2\""),
        ("players A, \"Ｂ\"", "\"Ｂ\""),
        ("param Bob = 1", "\"Bob\""),
    ] {
        let ending =
            |condition: &str| Game::parse("rules", &format!("{declared}; state n; lose if {condition}")).unwrap();
        let game = ending(&format!("turn == {name}"));
        let printed = game.state_names().cond(&game.rules.endings[0].condition);
        assert_eq!(ending(&printed).rules.endings[0].condition, game.rules.endings[0].condition, "{printed}");
    }
}

#[test]
fn commas_group_thousands_where_no_list_can_stand() {
    let grouped = "param m = 1,000,000; state n in 0..2,000,000, c in 0..1; let top = 1,500
        move (n - k, c) for k in {d for d in 1..1,000 if d > 998} if n < 1,234,567; lose if n == 12,345
        limits n in 1..1,000,000, c in 0..1";
    let plain = instance(&grouped.replace(",0", "0").replace(",2", "2").replace(",3", "3").replace(",5", "5"));
    let grouped = instance(grouped);
    assert_eq!(grouped.params()[0].to_string(), "1000000");
    assert_eq!(grouped.bounds(), plain.bounds());
    assert_eq!(grouped.game().format.limits[0].high, 1_000_000.into());
    assert_eq!(moves(&grouped, &[2000, 0]), "[1000, 0] [1001, 0]");
    assert_eq!(grouped.rules().endings[0].condition, plain.rules().endings[0].condition);
    assert_eq!(moves(&instance("state n; move n - 1,000"), &[1001]), "[1]");
    assert_eq!(parse_number("n", "-1,000,000 + １，０００", &budget()), Ok((-999_000).into()));
    for text in ["1,00", "1,0000", "1000,000", "0,100", "1, 000", "1,000,", "1,000,5", "1,00,000", "1,000e3"] {
        assert!(parse_number("n", text, &budget()).is_err(), "{text}");
    }
}

#[test]
fn commas_separate_wherever_a_list_can_stand() {
    assert_eq!(moves(&instance("state n; move n - k for k in {1,100}"), &[200]), "[100] [199]");
    assert_eq!(moves(&instance("state n; move max(1,100)"), &[0]), "[100]");
    assert_eq!(moves(&instance("state n; split 1,100"), &[0]), "[1][100]");
    assert_eq!(moves(&instance("state a, b; move (1,100)"), &[0, 0]), "[1, 100]");
    assert!(Game::parse("rules", "state n; move n - 1,100").is_err());
    let game = Game::parse("rules", "param s = {1}; param m = 1; state n").unwrap();
    assert_eq!(
        [0, 1].map(|param| game.parse_param(param, "1,100", &budget()).unwrap().to_string()),
        ["{1, 100}", "1100"]
    );
}

/// What a move in a take-and-break game can leave of `heap`, straight from the definition of the digits.
fn leavings(digit: impl Fn(i64) -> u32, heap: i64) -> Vec<Vec<i64>> {
    let mut all = Vec::new();
    for take in 0..=heap {
        let rest = heap - take;
        for a in 0..=rest {
            for b in 0..=rest - a {
                let mut heaps: Vec<i64> = [a, b, rest - a - b].into_iter().filter(|&size| size > 0).collect();
                heaps.sort();
                if digit(take) >> heaps.len() & 1 == 1 {
                    all.push(heaps);
                }
            }
        }
    }
    all.sort();
    all.dedup();
    all
}

#[test]
fn a_code_has_the_moves_that_its_digits_define() {
    let mut rng = fastrand::Rng::with_seed(9);
    for _ in 0..300 {
        let mut fixed = vec![4 * rng.u32(..4)];
        fixed.extend((0..rng.u8(..4)).map(|_| rng.u32(..16)));
        let repeating: Vec<u32> = (0..rng.u8(..4)).map(|_| rng.u32(..16)).collect();
        let written = |digits: &[u32]| digits.iter().map(|digit| format!("{digit:x}")).collect::<String>();
        let tail = if repeating.is_empty() { String::new() } else { format!("[{}]", written(&repeating)) };
        let code = format!("{}·{}{tail}", written(&fixed[..1]), written(&fixed[1..]));
        assert!(shorthand::looks_octal(&code), "{code}");
        let game = instance(&shorthand::octal(&code).unwrap());
        let digit = |take: i64| fixed.iter().chain(repeating.iter().cycle()).nth(take as usize).copied().unwrap_or(0);
        for heap in 0..13 {
            let sizes = |left: &whowins_rules::Sum| {
                let mut sizes: Vec<i64> =
                    left.parts().filter_map(|(part, _)| part.numbers()[0].to_i64()).filter(|&size| size > 0).collect();
                sizes.sort();
                sizes
            };
            let moves = whowins_rules::Evaluator::new(&game, &budget()).moves(Position::new(&[heap.into()])).unwrap();
            let got: std::collections::BTreeSet<Vec<i64>> = moves.iter().map(sizes).collect();
            assert_eq!(Vec::from_iter(got), leavings(digit, heap), "{code} at {heap}");
        }
    }
}

#[test]
fn a_wrong_code_is_refused_and_a_name_is_no_code() {
    for code in ["1.7", "0.7G", "0.[]", "0.[3", "0.[3]7", "0.[3][7]", ".", "0.7.7"] {
        assert!(shorthand::looks_octal(code) && shorthand::octal(code).is_err(), "{code}");
    }
    assert!(!["nim", "face.dec", "1.in", "77"].into_iter().any(shorthand::looks_octal));
    assert_eq!(shorthand::octal("0.(3)"), shorthand::octal(".[3]"));
    assert_eq!(shorthand::octal("0·77"), shorthand::octal("0.77"));
}
