//! Implications of arithmetic, against the evaluator.

use fastrand::Rng;
use whowins_rules::{Calculator, CmpOp, Cond, Game, Int, Node, Num, QueryScope, Source};
use whowins_testkit::budget;
use whowins_verify::laws::{Entailment, defined, entails};

fn parsed(text: &str) -> Cond {
    let game = Game::parse("rules", "state x, y, z; move (x, y, z - 1)").unwrap();
    QueryScope::new(&game, &[]).cond(&Source::new("test", text)).unwrap()
}

/// `N` stands for a number, `C` for a condition, `S` for a finite set and `V` for a new variable.
const NUMBERS: &[&str] = &[
    "(N + N)",
    "(N - N)",
    "(N * N)",
    "(N / N)",
    "(N % N)",
    "(N % 6)",
    "(N / 4)",
    "(N % -3)",
    "min(N, N)",
    "abs(N)",
    "isqrt(N)",
    "gcd(N, N)",
    "(N xor N)",
    "(N & 7)",
    "(N | N)",
    "popcount(N)",
    "(N ** 2)",
    "(2 ** (N % 9))",
    "(N ** (N % 4))",
    "(N >> 1)",
    "(N << (N % 3))",
    "(if C then N else N)",
    "min(S)",
    "max(S)",
    "min({V for V in divisors(N) if V > 1})",
    "max({V for V in divisors(N) if V % 2 != 0})",
    "max({V for V in divisors(N) if V % 4 != 0})",
    "min({V for V in divisors(N) if V % 4 != 1})",
];
const CONDITIONS: &[&str] = &[
    "N < N",
    "N == N",
    "N in primes",
    "N in powers(2)",
    "N in powers(4)",
    "N in powers(6)",
    "N in powers(N)",
    "N in squares",
    "N in fibonacci",
    "N in S",
    "N in divisors(N)",
    "(C or C)",
    "(not C and C)",
];
const SETS: &[&str] = &[
    "(N..N)",
    "{N, 3..N}",
    "divisors(N)",
    "digits(N, 3)",
    "(primes upto N)",
    "(powers(2) upto N)",
    "{V for V in S if V % 2 == 1}",
    "{2 * V + N for V in S}",
];

fn random(sort: char, depth: u8, rng: &mut Rng) -> String {
    let forms: &[&str] = match sort {
        'N' if depth == 0 || rng.u8(..3) == 0 => &["x", "y", "z", "x", "y", "1", "2", "3", "(x - 1)", "(2 * y)"],
        'N' => NUMBERS,
        'C' if depth == 0 => &CONDITIONS[..4],
        'C' => CONDITIONS,
        _ if depth == 0 => &SETS[..3],
        _ => SETS,
    };
    let form = forms[rng.usize(..forms.len())];
    let variable = format!("v{}", rng.u32(..));
    let filled = |c: char| match c {
        'N' | 'C' | 'S' => random(c, depth.saturating_sub(1), rng),
        'V' => variable.clone(),
        _ => c.to_string(),
    };
    form.chars().map(filled).collect()
}

/// A false fact would rule out what is so at some point.
#[test]
fn what_is_so_at_a_point_is_never_ruled_out() {
    let (mut tried, mut settled) = (0, 0);
    for seed in 0..1200 {
        let rng = &mut Rng::with_seed(seed);
        let conds = [(); 3].map(|()| parsed(&random('C', 2, rng)));
        let special = [-4, 0, 1, 2, 4, 8, 9, 36, 37, 49, 64, 256];
        let point = [(); 3].map(|()| Int::from(if rng.bool() { rng.i64(-2..13) } else { special[rng.usize(..12)] }));
        let pinned: Vec<Cond> = (0..3).map(|index| Num::Var(index).compare(CmpOp::Eq, point[index].clone())).collect();
        let follows = |goal: &Cond| entails(&pinned, goal, &budget().with_steps(300_000)) == Ok(Entailment::Holds);
        let mut truths = Vec::new();
        for cond in conds {
            match Calculator::new(&[], &budget()).at(&point).cond(&cond) {
                Ok(true) => truths.push(cond),
                Ok(false) => truths.push(cond.negated()),
                Err(_) => {
                    assert!(!follows(&defined(Node::Cond(&cond))), "seed {seed}: an error is called defined");
                    // An error must not make the facts contradict each other.
                    truths.push(Cond::Or(vec![cond.clone(), cond.negated()]));
                }
            }
        }
        let all = Cond::And(truths);
        assert!(!follows(&all.clone().negated()), "seed {seed}");
        tried += 1;
        settled += usize::from(follows(&all));
    }
    assert!(2 * settled > tried, "only {settled} of {tried} follow");
}

#[test]
fn facts_combine() {
    for (given, goal) in [
        ("y >= 1", "(x + 1) / y - x / y in 0..1"),
        ("y >= 1", "(x * y) % y == 0"),
        ("y >= 1", "(z * y <= x) == (z <= x / y)"),
        ("x >= 0 and y >= 0", "(y * y <= x) == (y <= isqrt(x))"),
        ("x >= 0", "isqrt(x + 1) - isqrt(x) in 0..1"),
        ("y <= x", "z * min(x, y) == z * y"),
        ("x <= y and z >= 0", "z * x <= z * y"),
        ("x % 2 == 1 and y in divisors(x)", "y % 2 == 1"),
        ("y in divisors(x) and y < x", "2 * y <= x"),
        ("y in primes and x in powers(y)", "x % 6 != 0"),
        ("x >= 2 and y >= 1", "x ** y % x == 0"),
        ("x >= 1", "gcd(x, x + 1) == 1"),
    ] {
        assert_eq!(entails(&[parsed(given)], &parsed(goal), &budget()), Ok(Entailment::Holds), "{goal}");
        assert_ne!(entails(&[], &parsed(goal).negated(), &budget()), Ok(Entailment::Holds), "{goal}");
    }
}
