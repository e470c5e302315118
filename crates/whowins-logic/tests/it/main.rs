//! Automata against plain arithmetic.

use fastrand::Rng;
use num_bigint::{BigInt, BigUint};
use whowins_logic::{Compiler, Dfa, Form, Formula, Numeration, Pattern};

fn numerations() -> Vec<Numeration> {
    let recurrences: [&[i64]; 5] = [&[1, 1], &[2, 1], &[4, -1], &[2, 2], &[1, 1, 1]];
    let recurrent = recurrences.map(|factors| Numeration::with_recurrence(factors).unwrap());
    [2, 3, 10].map(Numeration::Base).into_iter().chain(recurrent).collect()
}

/// Every quantifier in a random formula is cut off here, so that a loop can check it.
const BOUND: i64 = 12;

fn compile(numeration: Numeration, formula: &Formula, tracks: &[u32]) -> Dfa {
    let budget = whowins_testkit::budget();
    Compiler::new(numeration).compile(formula, &budget).unwrap().over(tracks, &budget).unwrap()
}

fn holds(dfa: &Dfa, values: &[u64]) -> bool {
    dfa.run(&values.iter().map(|&value| dfa.numeration().word_digits(value)).collect::<Vec<_>>()) != 0
}

type Twin = Box<dyn Fn(&mut [i64; 4]) -> bool>;

fn random(rng: &mut Rng, known: u32, depth: u8) -> (Formula, Twin) {
    if depth == 0 {
        let by: Vec<i64> = (0..known).map(|_| rng.i64(-2..=2)).collect();
        let constant = rng.i64(-30..30);
        let form =
            (0..).zip(&by).fold(Form::of(constant), |form, (track, &by)| &form + &(&Form::track(track) * &by.into()));
        let value = move |x: &[i64; 4]| constant + by.iter().zip(x).map(|(by, x)| by * x).sum::<i64>();
        return match rng.i64(0..5) {
            0 | 1 => (Formula::at_most(&form, &Form::of(0)), Box::new(move |x| value(x) <= 0)),
            2 | 3 => (Formula::equal(&form, &Form::of(0)), Box::new(move |x| value(x) == 0)),
            _ => (Formula::multiple(form, &3.into()), Box::new(move |x| value(x) % 3 == 0)),
        };
    }
    if known < 3 && rng.bool() {
        let (body, twin) = random(rng, known + 1, depth - 1);
        let formula =
            Formula::exists(&[known], Formula::all([Formula::at_most(&Form::track(known), &Form::of(BOUND)), body]));
        let some = move |x: &mut [i64; 4]| {
            (0..=BOUND).any(|value| {
                x[known as usize] = value;
                twin(x)
            })
        };
        return (formula, Box::new(some));
    }
    let (a, p) = random(rng, known, depth - 1);
    let (b, q) = random(rng, known, depth - 1);
    match rng.u8(..3) {
        0 => (Formula::all([a, b]), Box::new(move |x| p(x) && q(x))),
        1 => (Formula::any([a, !b]), Box::new(move |x| p(x) || !q(x))),
        _ => (!Formula::any([a, b]), Box::new(move |x| !(p(x) || q(x)))),
    }
}

#[test]
fn random_formulas_agree_with_arithmetic() {
    let mut rng = Rng::with_seed(1);
    for round in 0..400 {
        let known = rng.u32(1..=2);
        let (formula, twin) = random(&mut rng, known, 2);
        let dfa = compile(numerations()[round % 8], &formula, &[0, 1]);
        let members = (0..40).flat_map(|x| (0..40).map(move |y| [x, y])).filter(|&[x, y]| {
            assert_eq!(holds(&dfa, &[x, y]), twin(&mut [x as i64, y as i64, 0, 0]), "{formula:?} at {x}, {y}");
            holds(&dfa, &[x, y])
        });
        let members: Vec<Vec<BigUint>> = members.map(|pair| pair.map(BigUint::from).to_vec()).collect();
        let least = dfa.least(&whowins_testkit::budget()).unwrap();
        assert!(members.first().is_none_or(|first| least.as_ref().is_some_and(|least| least <= first)));
        assert!(
            least.iter().chain(&dfa.shortest()).all(|member| dfa.output(member, &whowins_testkit::budget()) == Ok(1))
        );
    }
}

#[test]
fn a_constant_costs_its_digits() {
    for numeration in numerations() {
        let bound = 10u64.pow(18);
        let dfa = compile(numeration, &Formula::at_most(&Form::track(0), &Form::of(bound)), &[0]);
        assert!(dfa.outputs().len() < 700 && holds(&dfa, &[bound]) && !holds(&dfa, &[bound + 1]));
    }
}

#[test]
fn a_witness_may_be_longer_than_the_free_numbers() {
    for numeration in numerations() {
        let far_above = Formula::less(&(&Form::track(0) * &BigInt::from(9)), &(&Form::track(1) + -1000));
        assert!(compile(numeration, &!Formula::exists(&[1], far_above), &[0]).is_empty());
    }
}

#[test]
fn a_guessed_machine_cannot_see_leading_zeros() {
    let even_length = Dfa::from_machine(
        Numeration::Base(2),
        &[0],
        1,
        |_, even: &u32, _| 1 - even,
        |&even| even,
        &whowins_testkit::budget(),
    )
    .unwrap();
    assert_eq!([vec![1, 0], vec![0, 1, 0], vec![0, 0, 1]].map(|digits| even_length.run(&[digits])), [1, 1, 0]);
}

#[test]
fn complements_and_unions_admit_no_word_outside_zeckendorf() {
    // 011 would be a second way to write 3.
    let x = Form::track(0);
    let three = Form::of(3);
    let others = Formula::any([!Formula::equal(&x, &three), Formula::equal(&Form::track(1), &three)]);
    let both = Formula::all([
        others,
        !Formula::less(&x, &three),
        !Formula::less(&three, &x),
        Formula::equal(&Form::track(1), &Form::of(0)),
    ]);
    assert!(compile(Numeration::FIBONACCI, &both, &[0]).is_empty());
    assert_eq!(compile(Numeration::FIBONACCI, &!Formula::equal(&x, &three), &[0]).run(&[vec![1, 1]]), 0);
}

#[test]
fn patterns_and_bits() {
    let members = |pattern: Pattern| {
        let dfa = compile(pattern.numeration().unwrap(), &Formula::Has(0, pattern), &[0]);
        (0..22).filter(|&n| holds(&dfa, &[n])).collect::<Vec<_>>()
    };
    assert_eq!(members(Pattern::Power(4)), [1, 4, 16]);
    assert_eq!(members(Pattern::Fibonacci), [1, 2, 3, 5, 8, 13, 21]);
    assert_eq!(members(Pattern::HasDigit { digit: 0, base: 10 }), [0, 10, 20]);
    assert_eq!(members(Pattern::Ones { count: 3, modulus: None }), [7, 11, 13, 14, 19, 21]);
    let and_not = compile(Numeration::Base(2), &Formula::Bitwise([false, false, true, false], [2, 0, 1]), &[0, 1, 2]);
    let found = and_not.solutions(&[(2, 12u8.into()), (0, 10u8.into())], 9, &whowins_testkit::budget()).unwrap();
    assert_eq!(found, [[10u8, 4, 12].map(BigUint::from)]);
}

#[test]
fn digits_read_back() {
    for (numeration, value) in
        numerations().into_iter().flat_map(|n| [0u32, 1, 40, 41, 200].map(|e| (n, BigUint::from(3u8).pow(e) - 1u8)))
    {
        assert_eq!(numeration.value(&numeration.digits(&value, &whowins_testkit::budget()).unwrap()), value);
    }
}

#[test]
fn the_words_of_a_numeration_count_in_order() {
    let budget = whowins_testkit::budget();
    let mut rng = Rng::with_seed(1);
    let longer: [&[i64]; 3] = [&[1, 0, 1], &[1, 0, 0, 1], &[3, 2, 2]];
    for numeration in
        numerations().into_iter().chain(longer.map(|factors| Numeration::with_recurrence(factors).unwrap()))
    {
        let everything = Dfa::constant(numeration, 1).over(&[0], &budget).unwrap();
        let first = everything.paths(&[], 16, &budget).unwrap().first(100).concat();
        assert_eq!(first, Vec::from_iter((0..100u8).map(BigUint::from)), "{numeration}");
        let words = [u64::MAX, u64::MAX - 1, numeration.count(12), numeration.count(12) - 1].map(BigUint::from);
        let random = (0..40).map(|length| BigUint::from_bytes_be(&Vec::from_iter((0..length).map(|_| rng.u8(..)))));
        for number in words.into_iter().chain(random) {
            let digits = numeration.digits(&number, &budget).unwrap();
            assert_eq!((numeration.value(&digits), everything.run(&[digits])), (number, 1), "{numeration}");
        }
    }
}

#[test]
fn recurrences_give_their_weights() {
    let name = |factors: &[i64]| Numeration::with_recurrence(factors).map(|numeration| numeration.to_string());
    assert_eq!(name(&[1, 1, 1]).unwrap(), "the numeration 1, 2, 4, 7, 13, 24, …");
    assert_eq!(name(&[4, -1]).unwrap(), "the numeration 1, 4, 15, 56, 209, …");
    assert_eq!([name(&[1, 2]), name(&[2, -1]), name(&[2, 0]), name(&[3]), name(&[1, 0, 1, 1])], [const { None }; 5]);
    let recurrence = |radicand| Numeration::of_root(radicand).map(Numeration::recurrence);
    assert_eq!(
        [5, 20, 2, 3, 13].map(recurrence),
        [[1, 1], [1, 1], [2, 1], [4, -1], [3, 1]].map(|pair| Some(pair.to_vec()))
    );
    assert_eq!([0, 1, 9, 19].map(recurrence), [const { None }; 4]);
}

#[test]
fn only_a_true_adder_passes_the_induction() {
    let budget = whowins_testkit::budget();
    let [x, y, z] = [0, 1, 2].map(Form::track);
    let is_sum = Formula::equal(&(&x + &y), &z);
    let is_far = Formula::equal(&y, &Form::of(1_000_000));
    for numeration in numerations() {
        assert_eq!(numeration.adder(&budget).unwrap().adds(&budget), Ok(true), "{numeration}");
    }
    for wrong in [
        Formula::equal(&(&(&x + &y) + 1), &z),
        Formula::at_most(&(&x + &y), &z),
        Formula::all([is_sum.clone(), !is_far.clone()]),
        Formula::any([is_sum.clone(), Formula::all([is_far, Formula::equal(&x, &z)])]),
        Formula::any([is_sum, Formula::equal(&y, &(&z + 7))]),
    ] {
        assert_eq!(compile(Numeration::FIBONACCI, &wrong, &[0, 1, 2]).adds(&budget), Ok(false), "{wrong:?}");
    }
}
