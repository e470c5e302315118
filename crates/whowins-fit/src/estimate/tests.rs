use fastrand::Rng;
use whowins_rules::Clause;
use whowins_testkit::{LETS, Writer, budget};

use super::*;
use crate::Quantity;
use crate::fixtures::{list, subject};
use crate::rule::Hoist;

/// Folds that tables serve, over the list `b`.
const FOLDS: [&str; 14] = [
    "nimsum(b[1::2])",
    "sum(reversed(b)[::3])",
    "nimsum(i for i in indices(b) if b[i] % 2 == 1)",
    "nimsum(b[i] - b[i - 1] for i in 1..len(b) - 1 by 2)",
    "sum(b[i] * b[len(b) - 1 - i] for i in 0..len(b) / 2 - 1)",
    "sum(b[2 * i + 1] + k for i in 0..len(b) / 2 - 1)",
    "count(x == max(b) for x in b)",
    "sum(sum((x >> j) & 1 for x in b) % 3 for j in 0..6)",
    "count(b, 3) + 7 * count(b[2:], k)",
    "min(x + k for x in b if x > 8)",
    "sum(count(b[i] < y for y in b[:7]) for i in indices(b))",
    "b[0] + 3 * b[-1] - 5 * b[len(b) / 2]",
    "sum(b) - sum(a)",
    "sum(x * y for x in b for y in b[3:] if x != y)",
];

/// Lists that a move may make of `a`, where `k` is not known exactly.
const EDITS: [&str; 9] = [
    "a",
    "put(a, at, k)",
    "put(put(a, at, a[at] - k), at + 1, a[at + 1] + k)",
    "drop(a, at)",
    "a[:at] + [k, 2 * k] + a[at + 1:]",
    "sorted(put(a, at, k))",
    "sorted(a[:-1] + [a[-1] - k, k])",
    "[x + k for x in a if x != at]",
    "reversed(a[1:]) + [k xor 5]",
];

fn holds(span: Span, value: &Int) -> bool {
    span.compare(CmpOp::Eq, value.to_i128().unwrap().into()) != Some(false)
}

#[test]
fn an_estimate_holds_every_value() {
    let mut rng = Rng::with_seed(1);
    let (mut told, mut exact) = (0, 0);
    for _ in 0..2_500 {
        let mut writer = Writer::new(&mut rng);
        (writer.numbers, writer.lists) = (vec!["k".into(), "k".into(), "at".into()], vec!["b".into(); 3]);
        let text = if writer.seldom(2) { writer.number(2) } else { writer.pick(&FOLDS).to_owned() };
        let edit = writer.pick(&EDITS);
        let game = format!("state a: list, at, k\n{LETS}let b = {edit}\nmove (a, at, k) if {text} == k + sum(b)");
        let subject = subject(&game, Quantity::Outcome);
        let Clause::If(Cond::Compare(_, plain, _)) = &subject.instance.game().rules.moves[0].clauses[0] else {
            panic!("{game}")
        };
        let hoisted = Hoist::default().num(plain);
        let mut members: Vec<i64> = (0..rng.usize(8..30)).map(|_| rng.i64(0..20)).collect();
        if edit.contains("sorted") {
            members.sort_unstable();
        }
        let base = list(members);
        let rope = Vague::List(Rope::whole(base.as_list().unwrap().clone()));
        // One estimator serves several moves, as its tables must.
        let mut estimator = Estimator::new(&[], &budget());
        for _ in 0..4 {
            let (at, low) = (rng.i128(0..7), rng.i128(-2..20));
            let high = low + [0, 0, 1, 3, 9][rng.usize(..5)];
            estimator.at(vec![rope.clone(), Vague::Number(at.into()), Vague::Number(Span::linear(low, high))]);
            let Ok(span) = estimator.num(&hoisted) else { continue };
            told += 1;
            exact += usize::from(span.exact().is_some());
            for k in low..=high {
                let mut calculator = Calculator::new(&[], &budget());
                let value = calculator.at_values([base.clone(), Int::from(at).into(), Int::from(k).into()]).num(plain);
                assert!(value.is_ok_and(|value| holds(span, &value)), "{game}\n{base} at={at} k={k}: {span:?}");
            }
        }
    }
    assert!(told > 6_000 && exact > 4_000, "{told} {exact}");
}

#[test]
fn spans_hold_the_results_of_their_numbers() {
    use BinOp::*;
    let mut rng = Rng::with_seed(2);
    let mut calculator = Calculator::new(&[], &budget());
    for _ in 0..20_000 {
        let low = rng.i128(-8..40);
        let high = low + rng.i128(0..12);
        let k = rng.i128(low..=high);
        let mut known: Vec<(Span, i128)> =
            vec![(Span::linear(low, high), k), (Span::new(low, high), rng.i128(low..=high))];
        known.extend([rng.i128(-3..9), rng.i128(0..40)].map(|value| (value.into(), value)));
        for _ in 0..6 {
            let [(a, x), (b, y)] = [(); 2].map(|()| known[rng.usize(..known.len())]);
            for op in CmpOp::ALL {
                assert_ne!(a.compare(op, b), Some(!op.holds(&x, &y)), "{a:?} {op:?} {b:?}");
            }
            assert!(a.abs().is_none_or(|span| holds(span, &Int::from(x).abs())), "{a:?}");
            let op = [Add, Sub, Mul, Div, Mod, Shl, Shr, And, Or, Xor, Xor, Min, Max][rng.usize(..13)];
            if let Some(span) = a.op(op, b) {
                let value = calculator.num(&Num::from(x).op(op, y)).unwrap();
                assert!(holds(span, &value), "{a:?} {op:?} {b:?} at {x}, {y}: {span:?}");
                known.push((span, value.to_i128().unwrap()));
            }
        }
    }
}
