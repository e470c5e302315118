use std::fs;
use std::path::{Path, PathBuf};

use whowins_budget::{Budget, Stop};
use whowins_rules::{Instance, shorthand};
use whowins_table::{Listing, TakeAndBreak, Wanted, octal_period};

use crate::support::{Listed, list, observed, up_to};

const SQUARES: &str = "state n; move n - k for k in squares upto n";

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
    let plies = Wanted { plies: true, grundy: false };
    let cases = [
        (SQUARES, Wanted::OUTCOME),
        (SQUARES, Wanted::GRUNDY),
        (&officers, Wanted::GRUNDY),
        (digits, Wanted::OUTCOME),
        (digits, Wanted::GRUNDY),
        (partisan, plies),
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

/// Files like this one must open in every later release.
#[test]
fn a_file_of_version_1_opens() {
    let path = fresh("version-1");
    let key = b"Grundy values of 0.77";
    let mut bytes =
        [&b"whowins values\n\0\x01\0\0\0\x15\0\0\0"[..], key, b"\x10\0\0\0\x03\0\0\0\0\0\0\0\0\0\x01\0\x02\0"].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    fs::write(&path, bytes).unwrap();
    let resumed = run(&shorthand::octal("0.77").unwrap(), 5, Wanted::GRUNDY, Some(&path), &whowins_testkit::budget());
    assert!(resumed.notes.contains("resuming after 3 values"));
    assert_eq!(resumed.summary.grundy_sum, 1 + 2 + 3 + 1 + 4);
}
