//! The stated limits hold exactly, and costly work ends with its budget.

use whowins_budget::{Stop, with_deep_stack};
use whowins_rules::limits::MAX_DEPTH;
use whowins_rules::{Diagnostic, Error, Evaluator, Game, Instance, Int, Linear, Position, Source, Span, parse_number};
use whowins_testkit::budget;

/// Rules in which one kind of thing nests `levels` deep, and in which 1 moves to 0.
fn nested_rules(levels: usize) -> Vec<String> {
    let nest = |open: &str, core: &str, close: &str| format!("{}{core}{}", open.repeat(levels), close.repeat(levels));
    let numbers = [
        ("(", ")"),
        ("abs(", ")"),
        ("max(0, ", ")"),
        ("min(", ", 1)"),
        ("-(", ")"),
        ("0 + (", ")"),
        ("", " * 1"),
        ("if true then ", " else 1"),
        ("(if false then 1 else ", ")"),
    ];
    let conditions = [("not (", ")"), ("true and (", ")"), ("(", ") or true")];
    let lets: String = (1..=levels).map(|level| format!("let v{level} = v{} * n\n", level - 1)).collect();
    let mut all = Vec::from(numbers.map(|(open, close)| format!("state n; move {}", nest(open, "0", close))));
    all.extend(conditions.map(|(open, close)| format!("state n; move 0 if {}", nest(open, "true", close))));
    all.push(format!("param s = {{0}}; state n; move k for k in {}", nest("{x for x in ", "s", "}")));
    all.push(format!("param v0 = 0; state n\n{lets}move {}", nest("abs(", &format!("v{levels}"), ")")));
    all
}

#[test]
fn every_kind_of_nesting_goes_as_deep_as_stated_and_no_deeper() {
    with_deep_stack(|| {
        for rules in nested_rules(MAX_DEPTH) {
            let instance = Instance::parse(&rules, &budget()).unwrap_or_else(|error| panic!("{error}"));
            assert_eq!(crate::meaning::moves(&instance, &[1]), "[0]");
        }
        for rules in nested_rules(MAX_DEPTH + 1) {
            assert!(Game::parse("rules", &rules).unwrap_err().message().contains("too deeply"));
        }
    });
}

#[test]
#[expect(clippy::disallowed_methods, reason = "only a thread has a stack of a known size")]
fn the_deepest_games_can_be_handled_on_a_small_stack() {
    let handle = || {
        for rules in nested_rules(MAX_DEPTH) {
            let [instance, twin] = [(); 2].map(|()| with_deep_stack(|| Instance::parse(&rules, &budget()).unwrap()));
            let copy = Game::clone(instance.game()).misere().misere();
            assert!(copy.rules == twin.game().rules && instance.rules() == twin.rules());
            assert!(format!("{instance:#?}").contains("state n"));
        }
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(handle).unwrap().join().unwrap();
}

#[test]
fn a_huge_number_is_named_by_its_ends() {
    let mut rng = fastrand::Rng::with_seed(8);
    for length in (121..160).chain([999, 1000, 5000]) {
        let random: String = (0..length).map(|at| rng.char(if at == 0 { '1'..='9' } else { '0'..='9' })).collect();
        for digits in [random, "9".repeat(length), format!("1{}", "0".repeat(length - 1))] {
            let expected = format!("{}…{} ({length} digits)", &digits[..20], &digits[length - 20..]);
            let number: Int = digits.parse().unwrap();
            assert_eq!(number.brief(), expected);
            assert_eq!((-&number).brief(), format!("-{expected}"));
        }
    }
}

#[test]
fn a_params_set_holds_its_memory_until_it_is_dropped() {
    let budget = budget().with_memory(8 << 20);
    let instance = Instance::parse("param s = {2 * k for k in 1..10**5}; state n", &budget).unwrap();
    assert_eq!(budget.memory_left(), (8 << 20) - 100_000 * size_of::<(Int, Int)>() as u64);
    drop(instance);
    assert_eq!(budget.memory_left(), 8 << 20);
    let copies: String = (0..9).map(|copy| format!("param s{copy} = {{2 * k for k in 1..10**5}}\n")).collect();
    assert_eq!(Instance::parse(&(copies + "state n"), &budget).err(), Some(Error::Stop(Stop::Memory)));
}

#[test]
fn asking_a_large_set_does_not_copy_it() {
    let rules = "param s = {2 * k for k in 1..10**5}; state n; move max(s upto k) for k in 2..n if k in s";
    let instance = Instance::parse(rules, &budget()).unwrap();
    let little = budget().with_memory(1 << 20).with_steps(100_000);
    assert_eq!(Evaluator::literal(&instance, &little).moves(Position::new(&[4000.into()])).unwrap().len(), 2000);
}

#[test]
fn costly_arithmetic_stops_with_its_budget() {
    let little = || budget().with_steps(100_000);
    assert_eq!(parse_number("n", "gcd(3^20000, 5^13000 + 2)", &little()), Err(Error::Stop(Stop::Steps)));
    assert_eq!(parse_number("n", "gcd(6^3000, -(10^2000))", &budget()), Ok(Int::from(2).pow(2000)));
    assert_eq!(parse_number("n", "max(divisors(1009^3000))", &little()), Err(Error::Stop(Stop::Steps)));
}

#[test]
fn a_short_text_cannot_ask_for_endless_numbers() {
    let squared: String = (0..15).map(|level| format!("let v{} = v{level} * v{level}\n", level + 1)).collect();
    let game = Game::parse("rules", &format!("state n; let v0 = 1e3000\n{squared}move v15")).unwrap();
    assert!(Linear::of(&game.rules.moves[0].parts[0].target[0]).constant.is_zero());
    let error = Game::parse("rules", &"1e300000 ".repeat(100_000)).unwrap_err();
    assert!(error.message().contains("too many huge numbers"), "{error}");
}

#[test]
fn a_long_line_is_shown_around_its_mark() {
    let word = "9".repeat(1_000_000);
    let source = Source::new("input", format!("1\n{} {word} 5\n", "7".repeat(5000)));
    let span = Span { start: 5003, end: 5003 + word.len() };
    let shown =
        Diagnostic::at(span, whowins_words::Words::verbatim(format!("too large: {word}"))).within(&source).to_string();
    let line = format!("2 | ...{} {}... 5\n", "7".repeat(29), "9".repeat(30));
    assert!(shown.len() < 5000 && shown.contains("--> input:2:5002") && shown.contains(&line), "{shown}");
}
