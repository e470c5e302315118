//! Compiled rules beside the block evaluator, on games on numbers that both can run:
//! `cargo bench -p whowins-table --bench evaluators`. Each side answers one question on one thread.

use whowins_budget::Stopwatch;
use whowins_rules::{Evaluator, Instance, Int};
use whowins_table::{CompiledSolver, Mode, Solver, Thresholds, Value, Wanted};

const DIGITS: &str =
    "state n; move n - max(digits(n)) if n > 0; move n - min({d for d in digits(n) if d > 0}) if n > 0";
const BITS: &str = "state n; move n - 1 - popcount(n) % 3; move n - 1 - n % 7; move n / 2 if n > 0";
const DIVISORS: &str = "state n; move n - d for d in divisors(n) if 1 < d < n";
const RANGE: &str = "state n; move n - k for k in 3..n / 3";
const LIMITED: &str = "state n, cap; move (n - k, k + 1) for k in 1..cap if k % 3 != n % 3";
const CIRCLE: &str = "state n in 0..999999; move n * k % 999983 for k in 2..9; lose if n % 100 == 1";

const CASES: [(&str, &str, &[i64], Wanted); 7] = [
    ("three moves by arithmetic, outcome", BITS, &[10_000_000], Wanted::OUTCOME),
    ("three moves by arithmetic, Grundy value", BITS, &[10_000_000], Wanted::GRUNDY),
    ("a take that caps the next, outcome", LIMITED, &[5000, 100], Wanted::OUTCOME),
    ("a circle with 8 moves, plies", CIRCLE, &[2], Wanted::PLIES),
    ("take 3 to a third, Grundy value", RANGE, &[10_000], Wanted::GRUNDY),
    ("extreme digit, outcome", DIGITS, &[500_000], Wanted::OUTCOME),
    ("subtract a divisor, Grundy value", DIVISORS, &[720_720], Wanted::GRUNDY),
];

/// The value, and the least seconds of three runs.
fn timed(solve: impl Fn() -> Value) -> (Value, f64) {
    let runs = (0..3).map(|_| {
        let watch = Stopwatch::start();
        (solve(), watch.elapsed().as_secs_f64())
    });
    runs.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there is a run")
}

fn main() {
    let budget = whowins_testkit::budget().with_threads(1);
    println!("| game | block evaluator | JIT | interpreter |\n|{}", " --- |".repeat(4));
    for (name, rules, inputs, wanted) in CASES {
        let instance = Instance::parse(rules, &budget).expect("the rules are right");
        let inputs: Vec<Int> = inputs.iter().map(|&input| input.into()).collect();
        let start = Evaluator::new(&instance, &budget).start(&inputs).expect("the start is legal");
        let (expected, seconds) =
            timed(|| Solver::new(&instance, &budget).value(&start, wanted, &budget).expect("it fits"));
        print!("| {name} | {seconds:.3} s ");
        for mode in [Mode::CompileWhenHot, Mode::Interpret] {
            let solver = || CompiledSolver::new(&instance, mode, Thresholds::USUAL);
            let (value, seconds) =
                timed(|| solver().value(&start, wanted, true, &budget).expect("it fits").expect("it is sure"));
            assert_eq!(value.outcome, expected.outcome, "{name}");
            print!("| {seconds:.3} s ");
        }
        println!("|");
    }
}
