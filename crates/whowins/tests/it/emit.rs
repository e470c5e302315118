//! Which method writes a program, and when none does. The command's tests compile and run the programs.

use std::time::Duration;

use whowins::{Approach, Budget, EmitOptions, Error, ErrorKind, Game, Language, Program};

fn emitted(game: &str, language: Language) -> Result<Program, Error> {
    Game::load(game)?.emit(&EmitOptions::new(language), &Budget::default())
}

#[test]
fn the_best_sound_method_is_chosen() {
    let expected = [
        ("box", Approach::Formula),
        ("nim", Approach::Formula),
        ("kayles", Approach::Period),
        ("wythoff", Approach::Formula),
        (
            "rules:state a, b; move (a - k, b - l) for k in 0..a for l in 0..b if k + l > 0 and (k == 0 or l == 0 or abs(k - l) < 2); \
             limits a in 0..10**18, b in 0..10**18; cases until eof: a, b",
            Approach::Formula,
        ),
        ("rules:state n; move n / 2 if n > 0; move n - 3; move (n - 1) / 4 if n > 0", Approach::Automaton),
        ("odd-balls", Approach::DynamicProgram),
        (
            "rules:param m = 2; state n; move n - k for k in 1..m; limits m in 1..12; cases until eof: n, m",
            Approach::Formula,
        ),
    ];
    for (game, approach) in expected {
        assert_eq!(emitted(game, Language::Cpp).unwrap().approach, approach, "{game}");
    }
    let mut hurried = EmitOptions::new(Language::Python);
    hurried.time_limit = Some(Duration::from_millis(30));
    assert_eq!(Game::load("squares").unwrap().emit(&hurried, &Budget::default()).unwrap().approach, Approach::Stored);
}

#[test]
fn a_conjecture_needs_leave_and_says_so() {
    let game =
        Game::parse("param m = 2; state n; move n - k for k in 1..m if max(digits(k)) > 0; limits m in 1..10**9; cases until eof: n, m").unwrap();
    let mut options = EmitOptions::new(Language::Rust);
    assert_eq!(game.emit(&options, &Budget::default()).unwrap_err().kind(), ErrorKind::NoProgram);
    options.allow_conjecture = true;
    let program = game.emit(&options, &Budget::default()).unwrap();
    assert!(
        program.approach == Approach::Conjecture && program.source.starts_with("// CONJECTURE, not proved"),
        "{}",
        program.source
    );
}

#[test]
fn numbers_beyond_a_word_need_python() {
    let game = "rules:state n; move n - k for k in 1..3; limits n in 1..10**100";
    assert!(emitted(game, Language::Python).unwrap().source.contains("n % 4 == 0"));
    assert_eq!(emitted(game, Language::Java).unwrap_err().kind(), ErrorKind::NoProgram);
}

#[test]
fn a_refusal_names_what_has_no_limit() {
    let error = emitted("rules:state n; move n - k for k in squares upto n", Language::Cpp).unwrap_err();
    assert!(error.hint().unwrap().starts_with("`n` has no limit"), "{error}");
}

#[test]
fn heaps_that_may_loop_get_no_program() {
    let game = "rules:state n; move n - 1; move n if n == 5; limits k in 1..3, n in 0..9; read k, n[k]";
    assert_eq!(emitted(game, Language::Cpp).unwrap_err().kind(), ErrorKind::NoProgram);
}
