#![expect(clippy::disallowed_methods, reason = "the tests look at the files themselves")]

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use whowins_budget::{Budget, Stop};
use whowins_rules::{Evaluator, Game, Instance, ParamValue, shorthand};
use whowins_table::{Listing, Period, Search, TakeAndBreak, Wanted, octal_period};
use whowins_testkit::Rng;

use crate::support::{Listed, list, observed, only, up_to};

const SQUARES: &str = "state n; move n - k for k in squares upto n";
const PLIES: Wanted = Wanted { plies: true, grundy: false, score: false };

fn fresh(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = fs::remove_file(&path);
    path
}

fn run(rules: &str, top: usize, wanted: Wanted, checkpoint: Option<&Path>, budget: &Budget) -> Listed {
    let instance = Instance::parse(rules, &whowins_testkit::budget()).unwrap();
    list(&Listing { wanted, checkpoint, ..up_to(&instance, &[top]) }, false, budget)
}

#[test]
fn every_one_heap_kernel_resumes() {
    let officers = shorthand::octal("0.6").unwrap();
    let digits = "state n; move n - max(digits(n)) if n > 0; move n - 1";
    let partisan = "state n; move n - 1; move n - 3 if turn == Bob";
    let cases = [
        (SQUARES, Wanted::OUTCOME),
        (SQUARES, Wanted::GRUNDY),
        (&officers, Wanted::GRUNDY),
        (digits, Wanted::OUTCOME),
        (digits, Wanted::GRUNDY),
        (partisan, PLIES),
    ];
    for (rules, wanted) in cases {
        let path = fresh("resumes");
        let budget = whowins_testkit::budget();
        assert_eq!(run(rules, 101, wanted, Some(&path), &budget).flow, Ok(()), "{rules}");
        let stopped = run(rules, 10_000_000, wanted, Some(&path), &budget.with_steps(40_000));
        assert_eq!(stopped.flow, Err(Stop::Steps.into()), "{rules}");
        for top in [stopped.summary.rows() as usize + 5000, 50] {
            let resumed = run(rules, top, wanted, Some(&path), &budget);
            assert!(resumed.notes.contains("resuming after"), "{rules}: {}", resumed.notes);
            assert_eq!(resumed.summary, run(rules, top, wanted, None, &budget).summary, "{rules}");
        }
    }
}

#[test]
fn a_search_for_a_period_resumes() {
    let game = TakeAndBreak { digits: vec![0, 3, 5, 6], unequal: false };
    let path = fresh("period");
    let stopped = octal_period(&game, Some(&path), &whowins_testkit::budget().with_steps(4000)).unwrap();
    assert_eq!(stopped.found, Err(Stop::Steps));
    let (budget, notes) = observed(&whowins_testkit::budget());
    assert_eq!(octal_period(&game, Some(&path), &budget).unwrap().found.map(|found| found.preperiod), Ok(7315));
    assert!(notes().contains(&format!("resuming after {} values", stopped.values.len())));
}

#[test]
fn a_damaged_or_foreign_file_is_refused_and_left_alone() {
    let path = fresh("damaged");
    let budget = whowins_testkit::budget();
    run(SQUARES, 200, Wanted::OUTCOME, Some(&path), &budget).flow.unwrap();
    let whole = fs::read(&path).unwrap();
    let refusal = |bytes: &[u8], rules: &str, wanted| {
        fs::write(&path, bytes).unwrap();
        let error = run(rules, 400, wanted, Some(&path), &budget).flow.unwrap_err().to_string();
        assert_eq!(fs::read(&path).unwrap(), bytes);
        error
    };
    for index in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[index] ^= 4;
        assert!(refusal(&flipped, SQUARES, Wanted::OUTCOME).contains("damaged"));
        assert!(refusal(&whole[..index], SQUARES, Wanted::OUTCOME).contains("damaged"));
    }
    assert!(refusal(&whole, "state n; move n - 1", Wanted::OUTCOME).contains("other rules"));
    assert!(refusal(&whole, SQUARES, Wanted::GRUNDY).contains("other rules"));
}

/// Lists the rows `from..=to` with a checkpoint, checks each against the plain search, and returns the notes.
fn assert_right(instance: &Instance, wanted: Wanted, from: usize, to: usize, path: &Path) -> String {
    let budget = whowins_testkit::budget();
    let rows = Listing::new(instance, vec![(from.into(), to.into())]);
    let listed = list(&Listing { wanted, checkpoint: Some(path), ..rows }, true, &budget);
    let context = format!("{path:?}, {from}..{to} of {}", instance.game().source.text);
    assert_eq!((listed.flow, listed.rows.len()), (Ok(()), to - from + 1), "{context}");
    let mut search = Search::new(instance, &budget);
    let mut evaluator = Evaluator::new(instance, &budget);
    for (inputs, value) in listed.rows {
        let expected = search.value(&evaluator.start(&inputs).unwrap(), wanted, &budget).unwrap();
        assert_eq!(only(value, wanted), only(expected, wanted), "at {inputs:?} in {context}");
    }
    listed.notes
}

fn released(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released").join(name)
}

/// A copy, for the test `owner`, of a file that the first release wrote.
fn released_copy(name: &str, owner: &str) -> PathBuf {
    let path = fresh(&format!("{owner}-{name}"));
    fs::copy(released(&format!("{name}.values")), &path).unwrap();
    path
}

fn released_rules(name: &str) -> String {
    fs::read_to_string(released(&format!("{name}.game"))).unwrap()
}

fn parsed(rules: &str) -> Instance {
    Instance::parse(rules, &whowins_testkit::budget()).unwrap()
}

#[test]
fn every_released_file_opens_and_gives_right_values() {
    let budget = whowins_testkit::budget();
    let game = |name| parsed(&released_rules(name));
    let misere = Arc::new(Game::parse("rules", &released_rules("partisan")).unwrap().misere());
    let misere = Instance::new(&misere, &[Some(ParamValue::Number(4.into()))], &budget).unwrap();
    // The last number is how many of the file's values are kept.
    let files = [
        ("squares-outcomes", game("squares"), Wanted::OUTCOME, 4000, 3001),
        ("squares-grundy", game("squares"), Wanted::GRUNDY, 2000, 1024),
        ("squares-wrong-end", game("squares"), Wanted::GRUNDY, 2000, 169),
        ("squares-wrong-middle", game("squares"), Wanted::GRUNDY, 2000, 169),
        ("takes-wrong-middle", parsed(&shorthand::take("2,1000", &budget).unwrap()), Wanted::GRUNDY, 2000, 1000),
        ("late-take-grundy", game("late-take"), Wanted::GRUNDY, 2000, 0),
        ("digits-outcomes", game("digits"), Wanted::OUTCOME, 4000, 3001),
        ("digits-plies", game("digits"), PLIES, 900, 301),
        ("digits-grundy", game("digits"), Wanted::GRUNDY, 900, 301),
        ("no-repeat-outcomes", game("no-repeat"), Wanted::OUTCOME, 900, 505),
        ("hundreds-outcomes", game("hundreds"), Wanted::OUTCOME, 2000, 0),
        ("partisan-plies", game("partisan"), PLIES, 900, 302),
        ("partisan-misere", misere, Wanted::OUTCOME, 900, 1002),
        ("officers-table", parsed(&shorthand::octal("0.6").unwrap()), Wanted::GRUNDY, 800, 701),
        ("unequal-table", game("unequal"), Wanted::GRUNDY, 400, 301),
        ("kayles-prove", parsed(&shorthand::octal("0.77").unwrap()), Wanted::GRUNDY, 400, 169),
    ];
    for (name, instance, wanted, to, kept) in files {
        for (from, to) in [(0, 0), (0, 3), (0, 100), (169, 169), (250, 260)] {
            assert_right(&instance, wanted, from, to, &released_copy(name, "opens"));
        }
        let path = released_copy(name, "opens");
        let notes = assert_right(&instance, wanted, 0, to, &path);
        let expected = if kept > 0 { format!("resuming after {kept} values") } else { "resuming".to_owned() };
        assert_eq!(notes.contains(&expected), kept > 0, "{name}: {notes}");
        assert!(assert_right(&instance, wanted, 0, to, &path).contains("resuming"), "{name}");
    }
}

#[test]
fn a_search_for_a_period_resumes_from_a_released_file() {
    let kayles = TakeAndBreak { digits: vec![0, 7, 7], unequal: false };
    let (budget, notes) = observed(&whowins_testkit::budget());
    let search = octal_period(&kayles, Some(&released_copy("kayles-prove", "period")), &budget).unwrap();
    assert_eq!(search.found, Ok(Period { period: 12, preperiod: 71 }));
    assert!(notes().contains("resuming after 169 values"));
}

#[test]
fn a_short_run_leaves_a_longer_file_as_it_is() {
    let path = released_copy("no-repeat-outcomes", "short");
    let notes = assert_right(&parsed(&released_rules("no-repeat")), Wanted::OUTCOME, 0, 3, &path);
    assert!(notes.contains("resuming"), "{notes}");
    assert_eq!(fs::read(path).unwrap(), fs::read(released("no-repeat-outcomes.values")).unwrap());
}

#[test]
fn rows_without_a_legal_start_get_no_file_refused() {
    let instance = parsed("state n; start m -> m - 10; move n - 1");
    let path = fresh("no-starts");
    assert_right(&instance, Wanted::OUTCOME, 10, 100, &path);
    let listed = list(&Listing { checkpoint: Some(&path), ..up_to(&instance, &[3]) }, true, &whowins_testkit::budget());
    assert_eq!((listed.flow, listed.rows.len()), (Ok(()), 0));
}

#[test]
fn any_rows_may_follow_any_others() {
    let mut rng = Rng::with_seed(11);
    let others = [
        "state n; move n - k for k in primes upto n",
        "state n; move n - k for k in {2, 70, 200, 1000}",
        "state n; move n - k for k in 1..n // 3",
        "state n; move n - 1 if n % 50 == 0",
        "state n, f in 0..9; start n -> (n, n % 7); move (n, f + 1) if n > 40; move (n - 1 - f, n // 9 % 10)",
    ];
    let named = ["squares", "late-take", "digits", "no-repeat", "hundreds", "partisan"].map(released_rules);
    for rules in named.iter().map(String::as_str).chain(others) {
        let instance = parsed(rules);
        for wanted in [Wanted::OUTCOME, Wanted::GRUNDY, PLIES] {
            let path = fresh("any-rows");
            for _ in 0..12 {
                let to = rng.usize(..1500) >> rng.u32(..10);
                let from = if rng.bool() { 0 } else { rng.usize(..=to) };
                assert_right(&instance, wanted, from, to, &path);
            }
        }
    }
}
