//! Every operation has the evaluator's value in the validator, and fails where that fails.

use fastrand::Rng;
use whowins_contest::judge;
use whowins_testkit::budget;

use crate::{assert_agreement, setup};

/// `h` is a number that tells lists apart, `ht` texts, and `hh` lists of lists.
const SHARED: &str = r#"
param a = [1]; param s = "a"; param e = [(1, 2)]; param x = 1; param y = 1; state z; start -> 0
let h(l) = len(l) + sum((i + 2) ** 3 * (l[i] + 9) for i in indices(l))
let ht(t) = h([ord(c) for c in t])
let hh(ll) = h([h(l) for l in ll])
let bit(test) = if test then 1 else 0
let gap = x - y
let near = {x, y, 2..3}
cases until eof: x, y, a[], s, e[], which, wanted
"#;

const NUMBERS: &str = r#"
x + y * gap - -x; x / y; x % y; x ** y; x << y; x >> y; (x & y) + 9 * (x | y) + 99 * (x xor y)
min(x, y) + 9 * max(x, y) + 99 * gcd(x, y) + abs(gap); isqrt(x); popcount(x); zeros(x * 12, y)
bit(x < y <= 3 or not x != 2 and 6 / y > 1); bit((x > 0) == (y > 0)); bit(if x > 0 then y >= 1 else 1 / y == 0)
h(sorted(x..y)); h(sorted(near)); min(x..y); max({k * k for k in near if k < y}); len(x..10**18); h(sorted(0..9 by y))
h(sorted(divisors(x * 360 + y))); len(divisors(x * 1000003 * 999983 + y * 10**15)); h(sorted(divisors(x * 12) upto y))
bit(y in divisors(x)) + 2 * bit(x in squares) + 4 * bit(x in fibonacci) + 8 * bit(x in near) + 16 * bit(x in y..4)
bit(x in powers(y)); bit(10**18 + x in primes); h(sorted(primes upto x * 9)); h(sorted(squares upto x * 9))
h(sorted(fibonacci upto x * 9)); h(sorted(powers(y) upto x * 9)); h(sorted(near upto x)); h(sorted(digits(x * 77, y)))
bit(x in (if y > 0 then primes else squares) upto 4); bit(near == {2, 3}); len(if x > 0 then near else 1..y)
a[x]; a[-2]; a[1]; h(a[x:y]); h(a[-2:]); h(a[x:-1]); h(a[::y]); ht(s[x:]); ht(s[-1]); h(a + [x] * y); ht(s * x + "b")
bit(a < [x, y]) + 2 * bit(s >= "ab") + 4 * bit((x, s) < (y, "b")) + 8 * bit((x, y) in e) + 16 * bit(x in a)
count(k for k in 0..9 if k in long) + sum(count(long, k) * k + index(long, k) for k in -2..5)
count(a, x) + 9 * index(a, y); count(s, "aa") + 9 * index(s, "ab") + 99 * count(s, s[:x]); bit(s[:x] + "a" in s)
h(sorted(a)) + 7 * h(reversed(a)); ht(sorted(s)) + 7 * ht(reversed(s)); bit(distinct(a)) + 2 * bit(distinct(s))
h([m * k for (m, k) in runs(a)]); h([ord(c) * k for (c, k) in runs(s)]); h(put(a, x, y)); h(put(a, -1, y))
ht(put(s, x, s[:y])); h(drop(a, x)); ht(drop(s, -2)); ord(s); ht(chr(x * 14000)); ht(str(x * 111)); int(s); int(str(x))
ht(join([c + c for c in s])); ht(join(sorted({"b", s[:x]}))); len("a"..s[:x]); bit(s[0] in {"a", "1"})
sum(a) + 99 * nimsum(a); min(a); max(a); mex(a); ht(max(s)); h(min([a, [x]])); bit(any(6 / k > 2 for k in a))
bit(all(6 / k > 2 for k in a)); count(k > x for k in a); sum(u * w for (u, w) in e if u < w for _ in 1..x)
sum(p - q for (p, q) in [a]); e[0][1]; len(e[0]); h([k for k in a if gap > 0])
hh(subsets(a)); hh(subsets(a, x)); hh(partitions(x + 2)); hh(product([a, [x, y]])); hh(product([near, 1..x]))
h(sorted(reach(e, x))); h([9 * u + w for (u, w) in both(e)]); bit(tree(e, x)); bit(acyclic(e)); bit(acyclic([a]))
"#;

fn random_case(rng: &mut Rng) -> String {
    let list = |rng: &mut Rng, between: &str, item: fn(&mut Rng) -> String| {
        let length = rng.usize(..4);
        (0..length).fold(length.to_string(), |all, _| all + between + &item(rng))
    };
    let a = list(rng, " ", |rng| rng.i32(-1..4).to_string());
    let e = list(rng, "\n", |rng| format!("{} {}", rng.u8(1..4), rng.u8(1..4)));
    let s: String = (0..rng.usize(1..4)).map(|_| rng.choice(['a', 'a', 'b', '1']).unwrap()).collect();
    format!("{} {}\n{a}\n{s}\n{e}\n", rng.i32(-1..5), rng.i32(-1..5))
}

#[test]
#[ignore = "needs python3"]
fn every_operation_agrees_with_the_evaluator() {
    let mut numbers: Vec<String> = NUMBERS.trim().split([';', '\n']).map(str::to_owned).collect();
    // Deeper than Python's parser allows.
    numbers.push(format!("sum({} for k in a)", ["k", "x"].repeat(120).join(" - ")));
    let mut rng = Rng::with_seed(2);
    for group in numbers.chunks(10) {
        let choices =
            group.iter().enumerate().map(|(index, number)| format!("if which == {index} then ({number}) else "));
        let rules = format!("{SHARED}let long = a * 30\nlet value = {} 0\nprint value\n", choices.collect::<String>());
        // The second condition lets an input pass unless the first fails.
        let setup = setup(&format!("{rules}assume value == wanted or wanted == -77"));
        let mut inputs = Vec::new();
        let mut values = 0;
        for which in (0..group.len()).cycle().take(30 * group.len()) {
            let case = format!("{}{which} ", random_case(&mut rng));
            let value =
                judge::judge(&setup, format!("{case}0").as_bytes(), false, &budget()).map(|judged| judged.output);
            values += usize::from(value.is_ok());
            inputs.push((case + &value.unwrap_or("-77\n".to_owned())).into_bytes());
        }
        assert_eq!(assert_agreement(&setup, &inputs), values, "{group:?}");
        assert!(values > inputs.len() / 4, "{group:?}");
    }
}
