//! What `emit` writes or refuses, and at what cost. The command's tests compile and run the programs.

use std::time::Duration;

use whowins_budget::Budget;
use whowins_emit::{Approach, Language, Options, Program, Resources, emit};
use whowins_engine::{Error, ErrorKind, Session};
use whowins_rules::{Game, Setting, Setup};

fn emitted_within(rules: &str, language: Language, budget: &Budget) -> Result<Program, Error> {
    let setup = Setup::new(Game::parse("rules", rules).unwrap());
    let mut session = Session::new(&setup.instance(budget)?, budget);
    emit(&setup, &mut session, &Options { language, ..Options::default() }, budget)
}

fn emitted(rules: &str, language: Language) -> Result<Program, Error> {
    emitted_within(rules, language, &whowins_testkit::budget())
}

/// `wrapper` around `n`, with `@` for what is inside, that many times.
fn nested(wrapper: &str, levels: usize) -> String {
    (0..levels).fold("n".to_owned(), |inner, _| wrapper.replace('@', &inner))
}

#[test]
fn nested_powers_get_a_short_program_cheaply() {
    let rules = format!("state n; move n - 1 - {}; limits n in 1..1000", nested("(@ ** 4 % 7)", 16));
    let budget = whowins_testkit::budget().with_memory(64 << 20).with_steps(100_000_000);
    let program = emitted_within(&rules, Language::Cpp, &budget).unwrap();
    assert_eq!(program.approach, Approach::DynamicProgram);
    assert!(program.source.len() < 3000, "{}", program.source);
}

#[test]
fn rules_that_double_at_each_level_end_within_the_budget() {
    let two_ranges: String = (0..40).map(|level| format!(" for k{level} in {{n..n, n + 2..n + 1}}")).collect();
    for moves in [
        format!("n - 1 - {}", nested("(if @ in n % 3..n % 5 then 1 else n % 2)", 40)),
        format!("n - 1 - {}", nested("max(digits(@))", 40)),
        format!("n - 1 - isqrt(k39) % 2{two_ranges}"),
    ] {
        let rules = format!("param q = 0; state n; move {moves}; limits q in 0..1, n in 1..100; read q");
        let budget = whowins_testkit::budget().with_memory(64 << 20).with_steps(3_000_000);
        let kind = emitted_within(&rules, Language::Cpp, &budget).map(drop).map_err(|error| error.kind);
        assert!(matches!(kind, Ok(()) | Err(ErrorKind::Time)), "{kind:?} for {moves}");
        assert!(budget.steps_spent() < 4_000_000, "{} steps for {moves}", budget.steps_spent());
    }
}

#[test]
fn a_search_with_a_memo_says_what_was_only_sampled() {
    let program =
        emitted("state n; move n // 2 if n > 0; move isqrt(n) if n > 1; limits n in 1..10**18", Language::Cpp);
    let source = program.unwrap().source;
    assert!(source.contains("seen on sample starts, not proved") && !source.contains("exact"), "{source}");
}

#[test]
fn a_long_stretch_below_a_constant_is_sampled() {
    let rules = "state n; move n // 2 if n > 0; move n - 1 if 3 * 10**9 < n < 9 * 10**9 and isqrt(n) > 0";
    let error = emitted(&format!("{rules}; limits n in 1..10**18"), Language::Cpp).unwrap_err();
    assert!(error.diagnostic.message().contains("memo: play reaches too many positions"), "{}", error.diagnostic);
}

#[test]
fn too_many_loops_for_python_give_way_to_another_technique() {
    let loops: String = (1..=20).map(|level| format!(" for k{level} in {{k{} // 1}}", level - 1)).collect();
    let rules = format!("state n; move n - 1 - popcount(k20 * k20) % 2 for k0 in n..n{loops}; limits n in 1..100");
    assert_eq!(emitted(&rules, Language::Cpp).unwrap().approach, Approach::DynamicProgram);
    assert_eq!(emitted(&rules, Language::Python).unwrap().approach, Approach::Stored);
}

#[test]
fn a_name_that_may_be_a_macro_changes_only_in_cpp() {
    let rules = "state math_errhandling; move math_errhandling - 1 - isqrt(math_errhandling)
        limits math_errhandling in 1..30";
    assert!(emitted(rules, Language::Cpp).unwrap().source.contains("long long my_math_errhandling = 0"));
    assert!(emitted(rules, Language::Java).unwrap().source.contains("long math_errhandling = "));
}

#[test]
fn a_refusal_advises_only_what_can_help() {
    let squares = "state n; move n - k for k in squares upto n";
    let refusal = |rules: &str, language| emitted(rules, language).unwrap_err().diagnostic;

    let unlimited = refusal(squares, Language::Cpp);
    assert!(unlimited.help().unwrap().starts_with("`n` has no limit") && !unlimited.to_string().contains("--to"));
    assert_eq!(unlimited.setting(), Some(Setting::To));

    let slow = refusal(&format!("{squares}; limits n in 1..5 * 10**6"), Language::Python);
    assert_eq!(slow.help(), Some("try a faster language, or narrow the limits"));
    let seconds = slow.message().split("it may take ").nth(1).unwrap().split(' ').next().unwrap();
    assert!(seconds.parse::<u32>().is_ok(), "{slow}");

    let misere_sums = "param takes = {1}; state n; move n - k for k in takes; stuck win
        limits size in 1..2, takes in 1..3, k in 1..2, n in 0..5; read size, takes[size], k, n[k]";
    assert!(refusal(misere_sums, Language::Cpp).help().unwrap().contains("the form of the rules"));
}

#[test]
fn a_search_that_the_budget_ends_says_so() {
    let rules = "state n; move n - k for k in squares upto n; limits n in 1..10**5";
    let error = emitted_within(rules, Language::Python, &whowins_testkit::budget().with_steps(100_000)).unwrap_err();
    assert_eq!((error.kind, error.diagnostic.setting()), (ErrorKind::Time, Some(Setting::Time)));
    assert!(error.diagnostic.message().starts_with("out of time"), "{}", error.diagnostic);
}

#[test]
fn the_runs_of_one_input_are_stored() {
    let roots = "state x; move y for y in 0..isqrt(x) if y < x and y ** 4 >= x
        limits count in 1..77777, x in 1..777777777777; read count, x[count]; cases 1";
    let program = emitted(roots, Language::Python).unwrap();
    assert_eq!(program.approach, Approach::Stored);
    assert!(program.source.contains("4, 16, 82, 6724, 50626, 2562991876"), "{}", program.source);
}

/// The first line of the program in C++.
fn claim(rules: &str) -> String {
    let program = emitted(rules, Language::Cpp).unwrap_or_else(|error| panic!("{rules}\n{}", error.diagnostic));
    program.source.lines().next().unwrap().to_owned()
}

#[test]
fn the_judges_limits_decide_what_fits() {
    let rules = "param takes = {1}; state n; move n - k for k in takes
        limits n in 1..10**7, size in 1..50, takes in 1..10**7; cases 1: n, size, takes[size]";
    let setup = Setup::new(Game::parse("rules", rules).unwrap());
    let refusal = |seconds: u64, megabytes: u64| {
        let budget = whowins_testkit::budget();
        let resources = Resources::new(Some(Duration::from_secs(seconds)), Some(megabytes << 20));
        let mut session = Session::new(&setup.instance(&budget).unwrap(), &budget);
        let result = emit(&setup, &mut session, &Options { resources, ..Options::default() }, &budget);
        result.err().map(|error| error.diagnostic.message().to_owned())
    };
    assert_eq!(refusal(3, 16), None);
    assert!(refusal(1, 16).unwrap().contains("a table: it may take"));
    assert!(refusal(3, 8).unwrap().contains("a table: it would have 1.0e7 entries"));
}

#[test]
fn cases_without_a_limit_get_a_program_that_says_how_many_fit() {
    let rules =
        "param takes = {1}; state n; move n - k for k in takes; limits n in 1..10**6, m in 1..10, takes in 1..10**6";
    let source = emitted(&format!("{rules}; cases until eof: m, takes[m], n[2]"), Language::Cpp).unwrap().source;
    assert!(source.contains("The limits do not say how many cases there are. About "), "{source}");
    let counted = format!("{rules}, t in 1..100; read t; cases t: m, takes[m], n[2]");
    assert_eq!(emitted(&counted, Language::Cpp).unwrap_err().kind, ErrorKind::NoProgram);
}

#[test]
fn theorems_on_digits_and_lists_and_recurrences_are_written_as_formulas() {
    for (rules, formula) in [
        ("state n; move n // 2 if n > 0", "len(powers(2) upto n) % 2 == 0"),
        ("state n; move n - k for k in 1..n if k not in {2, 3, 5}; cases 1: n[3]", "[n % 18]"),
        (
            "state a, b; move (a - k, b) for k in 1..a; move (a, b - k) for k in 1..b; move (a - k, b - k) for k in 1..a",
            "isqrt",
        ),
        (
            "state a, b; move (a - k * b, b) for k in 1..(a - 1) / b; move (a, b - k * a) for k in 1..(b - 1) / a
            limits a in 1..10**9, b in 1..10**9; cases 1: (a, b)[3]",
            "abs(a * a - b * b) // (a * b)",
        ),
    ] {
        assert!(claim(rules).contains(formula), "{}", claim(rules));
    }
}

#[test]
fn a_loop_that_looks_for_divisors_is_one_over_them_in_any_wording() {
    for moves in [
        "d for d in divisors(n) if 1 < d < n",
        "n // d for d in 2..n - 1 if n % d == 0",
        "d for d in 2..n // 2 if d in divisors(n)",
    ] {
        let rules = format!("state n; move {moves}; stuck win; limits n in 1..10**15");
        assert_eq!(claim(&rules), "// Only the number of prime factors matters.");
    }
}
