use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::json;

use crate::run::{BINARY, Ran, whowins};

fn table(line: &str) -> Ran {
    let words = shlex::split(line).unwrap();
    whowins(&["table"].into_iter().chain(words.iter().map(String::as_str)).collect::<Vec<_>>())
}

const DRAWING: &str = "rules:'state n; move n - 2; stuck draw if n == 1'";

#[test]
fn each_format() {
    let rows = |flags: &str| table(&format!("{DRAWING} --from 1 --to 2 --columns plies,outcome {flags}")).ok();
    assert_eq!(rows(""), "n  plies  outcome\n1      -     draw\n2      1      win\n");
    assert_eq!(rows("--format csv"), "n,plies,outcome\n1,,draw\n2,1,win\n");
    let objects =
        [json!({"n": "1", "plies": null, "outcome": "draw"}), json!({"n": "2", "plies": "1", "outcome": "win"})];
    assert_eq!(rows("--format jsonl"), format!("{}\n{}\n", objects[0], objects[1]));
    assert_eq!(rows("--json"), format!("{}\n", json!({"table": objects})));
    assert_eq!(rows("--format csv --where false"), "n,plies,outcome\n");
    assert_eq!(table("kayles --to 4 --columns grundy --format bfile").ok(), "0 0\n1 1\n2 2\n3 3\n4 1\n");
    assert_eq!(table("squares --to 5 --where 'outcome == lose' --format bfile").ok(), "1 0\n2 2\n3 5\n");
}

#[test]
fn each_input_has_its_own_bounds_and_illegal_ones_are_left_out() {
    let game = "rules:'param m = 1; state a, b in 1..2; move (a - m, b)'";
    assert_eq!(
        table(&format!("{game} --from 3,0 --to 4,9 --where 'b > m' --format csv")).ok(),
        "a,b,outcome\n3,2,win\n4,2,lose\n"
    );
}

/// Project Euler 260 states this sum.
#[test]
fn a_sum_over_the_losing_rows() {
    let game = "rules:'state x, y, z; move (x - i * n, y - j * n, z - k * n) for n in 1..max(x, y, z) \
        for i in 0..1 for j in 0..1 for k in 0..1 if i + j + k > 0'";
    let ran = table(&format!(
        "{game} --to 100 --where 'outcome == lose and x <= y <= z' --sum 'x + y + z' --summary --json -v"
    ));
    assert_eq!(ran.json()["sum"], "173895");
    assert!(ran.err.contains("per-line kernel"), "{ran:?}");
}

#[test]
fn a_proved_period_counts_more_rows_than_any_table() {
    let summary = table("take:1,2 --from 1e30 --to 10^30+3*10^17 --summary --json").json();
    assert_eq!(
        summary,
        json!({"rows": "300000000000000001", "win": "200000000000000001", "lose": "100000000000000000", "draw": "0"})
    );
}

/// Each total has a closed form, or is published.
#[test]
fn a_theorem_or_a_law_counts_vast_boxes() {
    let mark = "rules:'state n; move n - 1; move n // 2 if n > 0'";
    let three_heaps = "rules:'state heap; start n -> n, 2 * n, 3 * n; move heap - k for k in 1..heap'";
    let divisors = "rules:'state n; move n - d for d in divisors(n) if d < n'";
    for (line, key, total) in [
        (format!("{mark} --from 1 --to 4^40"), "lose", ((1u128 << 80) - 1) / 3),
        (format!("{three_heaps} --from 1 --to 2^30"), "lose", 2_178_309),
        (format!("{divisors} --from 1 --to 1e20"), "lose", 5 * 10u128.pow(19)),
        ("wythoff --to 1e18,1e19".to_owned(), "lose", 10u128.pow(18) + 1),
        ("wythoff --to 1e18 --where 'outcome == lose and a < b'".to_owned(), "rows", 381_966_011_250_105_152),
        ("nim --to 2^63 --columns grundy".to_owned(), "grundy_sum", (1 << 125) + (1 << 62)),
        ("nim --to 1e30 --columns grundy".to_owned(), "grundy_max", 10u128.pow(30)),
        ("box --to 2^100 --where 'outcome == lose' --sum 'n + 1'".to_owned(), "sum", (1 << 101) - 1),
        ("take:1 --to 1e30 --where 'n in powers(3)'".to_owned(), "win", 63),
        ("take:1 --to 1e18 --where 'n in fibonacci'".to_owned(), "lose", 29),
        ("kayles --to 1e25 --where 'grundy in primes and grundy > 7'".to_owned(), "rows", 0),
    ] {
        let ran = table(&format!("{line} --summary --json --timeout 600"));
        assert_eq!(ran.json()[key], total.to_string(), "{line}: {ran:?}");
    }
}

#[test]
fn a_period_and_an_automaton_count_alike() {
    for game in ["take:2,5,7", "0.07", "last-ball", DRAWING, "rules:'state h; start n -> n - 3, 2; move h - 2'"] {
        for (filter, sum) in [("true", "1"), ("outcome != win or grundy > 1", "if outcome == lose then 3 else -1")] {
            let count = |filter: &str| {
                let flags = "--from 2 --to 10^25+7 --columns grundy --summary -v --timeout 600";
                table(&format!("{game} {flags} --where '{filter}' --sum '{sum}'"))
            };
            let (by_period, by_automaton) = (count(filter), count(&format!("n > 1 and ({filter})")));
            assert!(by_period.err.contains("one period") && by_automaton.err.contains("automaton of"), "{by_period:?}");
            assert_eq!(by_period.ok(), by_automaton.ok(), "{game}");
        }
    }
}

#[test]
fn a_count_names_the_first_faulty_row_and_says_why_no_theorem_serves() {
    let ran = table("wythoff --to 1e18 --summary --sum '1 // 0' --where 'a > 10**17 and b > 5' --timeout 600");
    assert!(ran.code == 2 && ran.err.contains("zero, for a = 100000000000000001, b = 6"), "{ran:?}");
    let ran = table("squares --to 1e12 --summary --max-memory 1M");
    assert!(ran.code == 3 && ran.err.contains("reached n = ") && ran.err.contains("use `squares`"), "{ran:?}");
}

#[test]
fn bad_flags_are_refused_with_no_output() {
    for (line, cause) in [
        ("wythoff --to 1,000", "not a list of bounds"),
        ("take:1", "give an upper bound (`--to`)"),
        ("squares --to 9 --columns grundy --where 'n > 3' --format bfile", "no gaps"),
        ("nim --to 3,4", "has 2 numbers"),
        ("nim --to -1", "negative"),
        ("nim --from 5 --to 4", "down to"),
        ("nim --to 4 --where 'outcom == lose'", "outcome"),
        ("nim --to 4 --where '1 // n > 0'", "division by zero, for n = 0"),
        ("nim --to 4 --sum n", "--summary"),
        ("wythoff --to 4 --format bfile", "one input"),
        ("wythoff --to 4 --checkpoint unused", "more than one input"),
        ("nim --to 4 --checkpoint no/such/folder", "cannot use the checkpoint"),
    ] {
        let ran = table(line);
        assert!(ran.code == 2 && ran.out.is_empty() && ran.err.contains(cause), "{line}: {ran:?}");
    }
}

#[test]
fn without_to_the_limits_give_the_bounds() {
    let game = "rules:'state n; move n - 2; limits n in 3..5'";
    assert_eq!(table(&format!("{game} --format csv")).ok(), "n,outcome\n3,win\n4,lose\n5,lose\n");
    assert_eq!(table(&format!("{game} --to 1 --format csv")).ok(), "n,outcome\n0,lose\n1,lose\n");
}

#[test]
fn a_b_file_ends_before_a_gap() {
    let ran = table("rules:'state h; start n -> (n - 2) * (n - 4); move h - 1' --to 6 --format bfile");
    assert_eq!((ran.code, ran.out.as_str()), (2, "0 0\n1 1\n2 0\n"));
    assert!(ran.err.contains("between n = 2 and n = 4"), "{ran:?}");
    assert_eq!(table("take:1 --from 2^64-1 --to 2^64+1 --format bfile").ok().lines().count(), 3);
}

#[test]
fn a_spent_budget_says_what_was_reached() {
    let ran = table("0.6 --to 1e12 --summary --max-memory 1M --json");
    assert_eq!((ran.code, &ran.json()["error"]["kind"]), (3, &json!("memory")));
    assert!(ran.json()["error"]["message"].as_str().unwrap().contains("reached n = "), "{ran:?}");
}

#[test]
fn rows_stream_and_a_closed_pipe_ends_quietly() {
    let mut command = Command::new(BINARY);
    command.args(["table", "squares", "--to", "1e15", "--format", "csv"]).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let first: Vec<String> = BufReader::new(child.stdout.take().unwrap()).lines().take(3).map(Result::unwrap).collect();
    assert_eq!(first, ["n,outcome", "0,lose", "1,win"]);
    let ended = child.wait_with_output().unwrap();
    assert!(ended.status.success() && ended.stderr.is_empty(), "{ended:?}");
}

#[test]
fn a_killed_run_resumes_from_its_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("values");
    let mut child = Command::new(BINARY)
        .args(["table", "0.6", "--to", "1e9", "--summary", "--checkpoint"])
        .arg(&path)
        .spawn()
        .unwrap();
    while path.metadata().map_or(0, |file| file.len()) < 1000 {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let question = "0.6 --to 30000 --columns grundy --summary";
    let resumed = table(&format!("{question} -v --checkpoint {}", shlex::try_quote(path.to_str().unwrap()).unwrap()));
    assert!(resumed.err.contains("resuming after"), "{resumed:?}");
    assert_eq!(resumed.ok(), table(question).ok());
}
