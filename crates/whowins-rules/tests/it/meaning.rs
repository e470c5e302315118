use std::sync::Arc;

use whowins_rules::{
    Calculator, Evaluator, Game, Instance, Int, Outcome, Position, QueryScope, Source, parse_number, shorthand,
};
use whowins_testkit::{Rng, budget, wild_game};

pub fn moves(instance: &Instance, position: &[i64]) -> String {
    let position: Vec<Int> = position.iter().map(|&value| value.into()).collect();
    let moves = Evaluator::new(instance, &budget()).moves(Position::new(&position)).unwrap();
    let parts =
        |left: &whowins_rules::Sum| left.parts().map(|part| format!("{:?}", part.0.numbers())).collect::<String>();
    moves.iter().map(parts).collect::<Vec<_>>().join(" ")
}

#[test]
fn expressions_mean_what_the_manual_says() {
    let game = Game::parse("rules", "state n").unwrap();
    for fact in [
        "-7 // 2 == -4 and -7 / 2 == -4 and -7 % 2 == 1 and 7 % -2 == -1",
        "-2 ** 2 == -4 and 2 ** 3 ** 2 == 512 and 0 ** 0 == 1 and (-1) ** (10 ** 30 + 1) == -1",
        "1 | 6 xor 3 & 2 << 0 + 0 == 5 and -5 >> 1 == -3 and -5 >> 10 ** 30 == -1 and -6 & 7 == 2",
        "(-2 ** 63) // -1 == 2 ** 63 and abs(-2 ** 63) == 2 ** 63 and gcd(-2 ** 63, 0) == 2 ** 63",
        "1 < 2 <= 2 != 3 and not 1 < 3 < 2 and 1e3 == 1_000 and ((1 < 2) == (3 < 4))",
        "max(digits(1907)) == 9 and min(digits(0)) == 0 and max(digits(5, 2)) == 1",
        "max(divisors(2 ** 70 * 9)) == 2 ** 70 * 9 and 1 not in divisors(0) and -2 not in divisors(4)",
        "0 not in squares and 1 in fibonacci and 0 not in powers(2) and 2 ** 61 - 1 in primes",
        "max(primes upto 100) == 97 and max(squares upto 99) == 81 and max(fibonacci upto 54) == 34",
        "max({d * d for d in 1..9 if d % 2 == 0}) == 64 and 8 in {1, 7..9} and 3 not in 5..1",
        "isqrt(10 ** 40 - 1) == 10 ** 20 - 1 and popcount(2 ** 100 - 1) == 100",
        "(true or 1 // 0 == 0) and (if false then 1 // 0 else 2) == 2",
    ] {
        let cond = QueryScope::new(&game, &[]).cond(&Source::new("fact", fact)).unwrap();
        assert_eq!(Calculator::new(&[], &budget()).cond(&cond), Ok(true), "{fact}");
    }
}

#[test]
fn folding_and_tightening_keep_every_move_and_error() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..1500 {
        let rules = wild_game(&mut rng);
        let instance = Instance::parse(&rules, &budget()).unwrap();
        let mut quick = Evaluator::new(&instance, &budget());
        let mut literal = Evaluator::literal(&instance, &budget());
        for _ in 0..6 {
            let position: Vec<Int> = instance
                .bounds()
                .iter()
                .map(|b| rng.u64(..=b.high.as_ref().unwrap().to_u64().unwrap()).into())
                .collect();
            assert_eq!(quick.moves(Position::new(&position)), literal.moves(Position::new(&position)), "{rules}");
            assert_eq!(quick.stuck(Position::new(&position)), literal.stuck(Position::new(&position)), "{rules}");
        }
    }
}

#[test]
fn printed_expressions_read_back_the_same() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..1000 {
        let game = Game::parse("rules", &wild_game(&mut rng)).unwrap();
        for ending in game.rules.endings.iter().chain(&game.rules.stuck) {
            let cond = ending.condition.substitute(&|_| None);
            let text = game.state_names().cond(&cond);
            let again = QueryScope::new(&game, &[]).cond(&Source::new("printed", text.as_str())).unwrap();
            let instance = Instance::new(&Arc::new(game.clone()), &[], &budget()).unwrap();
            let mut calculator = Calculator::new(instance.params(), &budget());
            let point = [rng.u8(..9).into(), rng.u8(..9).into()];
            assert_eq!(
                calculator.at(&point).cond(&again).ok(),
                calculator.at(&point).cond(&ending.condition).ok(),
                "{text}"
            );
        }
    }
}

#[test]
fn a_long_loop_stops_where_targets_turn_negative() {
    assert_eq!(
        moves(&Instance::parse("state n; move n - 2 * k for k in 1..10**30", &budget()).unwrap(), &[5]),
        "[1] [3]"
    );
}

#[test]
fn turn_is_a_last_coordinate_that_every_move_flips() {
    let instance = Instance::parse("state n\nmove n - 1\nmove n - 2\n  if turn == Bob", &budget()).unwrap();
    assert_eq!((moves(&instance, &[5, 0]), moves(&instance, &[5, 1])), ("[4, 1]".into(), "[3, 0] [4, 0]".into()));
}

#[test]
fn a_default_follows_an_override_and_a_declared_name_hides_a_built_in() {
    let game = Arc::new(
        Game::parse("rules", "param m = 2; param primes = {1, m}; state max; move max - k for k in primes").unwrap(),
    );
    let instance = Instance::new(&game, &[Some(game.parse_param(0, "2^2", &budget()).unwrap())], &budget()).unwrap();
    assert_eq!(moves(&instance, &[9]), "[5] [8]");
    assert_eq!(
        ["1,4", "{4, 1}", "", "1..3"].map(|text| game.parse_param(1, text, &budget()).unwrap().to_string()),
        ["{1, 4}", "{1, 4}", "{}", "{1..3}"]
    );
}

#[test]
fn misere_swaps_the_default_too() {
    let game = Game::parse("rules", "state n; lose if n == 1; stuck draw if n == 2").unwrap().misere();
    let outcomes: Vec<_> = game.rules.endings.iter().chain(&game.rules.stuck).map(|line| line.outcome).collect();
    assert_eq!(outcomes, [Outcome::Win, Outcome::Draw, Outcome::Win]);
}

#[test]
fn shorthands_are_ordinary_rules() {
    let instance = |rules: String| Instance::parse(&rules, &budget()).unwrap();
    assert_eq!(moves(&instance(shorthand::octal(".137").unwrap()), &[5]), "[1][1] [2] [3]");
    assert_eq!(moves(&instance(shorthand::octal("4.2").unwrap()), &[2]), "[1] [1][1]");
    assert_eq!(moves(&instance(shorthand::take("1，3..4", &budget()).unwrap()), &[4]), "[0] [1] [3]");
    assert!(shorthand::take("1,,2", &budget()).is_err());
}

#[test]
fn numbers_on_the_command_line() {
    for text in ["1000000", "1_000_000", "1e6", "10^6", "2^20-48576", "１０００×１０００"] {
        assert_eq!(parse_number("n", text, &budget()), Ok(1_000_000.into()));
    }
    for text in ["", "1,00", "1.5", "x", "9^9^9^9", "1e999999999999", "1 2"] {
        assert!(parse_number("n", text, &budget()).is_err(), "{text}");
    }
}
