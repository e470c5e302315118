use whowins_analysis::{Facts, Interval};
use whowins_budget::Stop;
use whowins_rules::{At, BinOp, Calculator, CmpOp, Int, Num, Set, UnOp};
use whowins_testkit::Rng;

const BINARY: [BinOp; 15] = {
    use BinOp::*;
    [Add, Sub, Mul, Div, Mod, Pow, Shl, Shr, And, Or, Xor, Min, Max, Gcd, Zeros]
};

fn comparison(rng: &mut Rng) -> CmpOp {
    CmpOp::ALL[rng.usize(..CmpOp::ALL.len())]
}

/// Over two variables.
fn expression(rng: &mut Rng, depth: u32) -> Num {
    if depth == 0 {
        return if rng.u8(..3) == 0 { rng.i64(-3..9).into() } else { Num::Var(rng.usize(..2)) };
    }
    let operand = expression(rng, depth - 1);
    match rng.u8(..8) {
        0 => operand.apply([UnOp::Neg, UnOp::Abs, UnOp::Isqrt, UnOp::Popcount][rng.usize(..4)]),
        1 => Num::choice(operand.compare(comparison(rng), expression(rng, 0)), expression(rng, 1), expression(rng, 0)),
        2 | 3 => operand.op(BINARY[rng.usize(..2)], expression(rng, depth - 1)),
        _ => operand.op(BINARY[rng.usize(..BINARY.len())], expression(rng, 0)),
    }
}

#[test]
fn ranges_and_comparisons_hold_at_every_point() {
    let mut rng = Rng::with_seed(1);
    let budget = whowins_testkit::budget();
    let mut calculator = Calculator::new(&[], &budget);
    let mut proved = 0;
    for _ in 0..3400 {
        let lows = [rng.i64(-7..5), rng.i64(-2..5)];
        let cuboid = lows.iter().map(|&low| Interval::new(low, low + 6)).collect();
        let guard = expression(&mut rng, 1).compare(comparison(&mut rng), expression(&mut rng, 1));
        let facts = Facts::new(0, &budget).inside(&cuboid).given(&guard, true);
        let num = expression(&mut rng, 2);
        let other = expression(&mut rng, 1);
        let op = comparison(&mut rng);
        let range = facts.range(&num);
        let is_proved = facts.proves(&num, op, &other);
        for point in 0..49 {
            let position = [Int::from(lows[0] + point / 7), Int::from(lows[1] + point % 7)];
            calculator.at(&position);
            if let (Ok(true), Ok(a), Ok(b)) = (calculator.cond(&guard), calculator.num(&num), calculator.num(&other)) {
                assert!(range.contains(&a.clone().into()), "{num:?} given {guard:?} at {position:?}");
                assert!(!is_proved || op.holds(&a, &b), "{num:?} {op:?} {other:?} given {guard:?} at {position:?}");
                proved += usize::from(is_proved);
            }
        }
    }
    assert!(proved > 9000, "only {proved} points tested a proved comparison");
}

#[test]
fn reasoning_that_would_never_end_stops_with_its_budget() {
    let greatest_digit = |of: Num| Num::Greatest(Box::new(Set::Digits(of, 10.into(), At::default())), At::default());
    let nested = (0..40).fold(Num::Var(0), |inner, _| greatest_digit(inner));
    let facts = Facts::new(0, &whowins_testkit::budget().with_steps(100_000));
    assert!(facts.range(&nested).contains(&7.into()));
    assert_eq!(facts.check(), Err(Stop::Steps));
}
