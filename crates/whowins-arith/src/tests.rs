use fastrand::Rng;
use num_bigint::BigInt;
use whowins_testkit::budget;

use crate::{Answer, Node, Poly, Problem, Prop};

/// The plain twin: whether every assertion holds at `point`.
fn holds(problem: &Problem, point: &[i64]) -> bool {
    let mut values: Vec<bool> = Vec::new();
    let value = |values: &[bool], prop: Prop| values[prop.node()] != prop.is_negated();
    for node in problem.nodes() {
        values.push(match node {
            Node::Free => unreachable!(),
            Node::All(items) => items.iter().all(|&item| value(&values, item)),
            Node::AtMost(form, bound) => {
                let small = |number: &BigInt| i64::try_from(number).unwrap();
                let terms = form.terms().map(|(of, by)| small(by) * of.iter().map(|var| point[var.0]).product::<i64>());
                terms.sum::<i64>() <= small(bound)
            }
        });
    }
    problem.assertions().iter().all(|&(prop, _)| value(&values, prop))
}

fn random_prop(problem: &mut Problem, unknowns: &[Poly], depth: u8, rng: &mut Rng) -> Prop {
    if depth > 0 {
        let items: Vec<Prop> = (0..rng.u8(2..4)).map(|_| random_prop(problem, unknowns, depth - 1, rng)).collect();
        return problem.all(items).is(rng.bool());
    }
    let mut poly = Poly::of(rng.i32(-9..10));
    for _ in 0..rng.u8(1..4) {
        let factors = [1, 1, 1, 1, 2, 2, 3][rng.usize(..7)];
        let term =
            (0..factors).fold(Poly::of(rng.i32(-5..6)), |term, _| &term * &unknowns[rng.usize(..unknowns.len())]);
        poly = &poly + &term;
    }
    if rng.bool() { problem.is(&poly, 0) } else { problem.at_least(&poly, 0) }.is(rng.u8(..4) > 0)
}

#[test]
fn answers_agree_with_trying_every_point_of_a_box() {
    let (mut refuted, mut solved) = (0, 0);
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let mut problem = Problem::default();
        let unknowns = [(); 3].map(|()| problem.number());
        // Without the box, a refutation must still agree with it.
        let is_boxed = rng.u8(..4) > 0;
        for unknown in unknowns.iter().filter(|_| is_boxed) {
            let inside = problem.between(&Poly::of(-4), unknown, &Poly::of(4));
            problem.assert(&[], &[inside], "box");
        }
        for _ in 0..rng.u8(2..6) {
            let prop = random_prop(&mut problem, &unknowns, rng.u8(..3), &mut rng);
            problem.assert(&[], &[prop], "test");
        }
        let stated = problem.clone();
        match problem.solve(&budget().with_steps(2_000_000)).unwrap_or(Answer::Unknown) {
            Answer::Refuted => {
                let mut points = (0..729).map(|code| [code % 9 - 4, code / 9 % 9 - 4, code / 81 - 4]);
                assert_eq!(points.find(|point| holds(&stated, point)), None, "seed {seed}");
                refuted += 1;
            }
            Answer::Solved(model) => {
                let point = unknowns.each_ref().map(|unknown| i64::try_from(model.value(unknown)).unwrap());
                assert!(holds(&stated, &point), "seed {seed}");
                solved += 1;
            }
            Answer::Near(_) | Answer::Unknown => {}
        }
    }
    assert!(refuted > 100 && solved > 100 && refuted + solved > 380, "{refuted} refuted, {solved} solved");
}

#[test]
fn remainders_are_refuted_without_bounds() {
    let mut problem = Problem::default();
    let [n, k] = [(); 2].map(|()| problem.number());
    let facts = [problem.has_residue(&n, 6, 5), problem.has_residue(&k, 4, 2), problem.has_residue(&(&n - &k), 10, 4)];
    problem.assert(&[], &facts, "test");
    assert!(matches!(problem.solve(&budget()), Ok(Answer::Refuted)));
}

#[test]
fn two_multiples_are_equal_or_far_apart() {
    let apart = |gap: i32| {
        let mut problem = Problem::default();
        let [p, q, m] = [(); 3].map(|()| problem.number());
        let close = problem.between(&Poly::of(1), &(&(&p * &m) - &(&q * &m)), &(&m - &Poly::of(gap)));
        problem.assert(&[], &[close], "test");
        problem.solve(&budget()).unwrap()
    };
    assert!(matches!(apart(1), Answer::Refuted));
    assert!(matches!(apart(0), Answer::Solved(_)));
}

#[test]
fn a_number_beyond_128_bits_is_no_refutation() {
    let mut problem = Problem::default();
    let n = problem.number();
    let large = problem.at_least(&n, BigInt::from(1) << 127);
    problem.assert(&[], &[large], "test");
    assert!(matches!(problem.solve(&budget()), Ok(Answer::Unknown)));
}
