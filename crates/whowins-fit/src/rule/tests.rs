use fastrand::Rng;
use whowins_rules::{Calculator, Datum, Int, Outcome, Sum};
use whowins_testkit::{LETS, Writer, budget};

use super::*;
use crate::fixtures::{NIM, claim, list, problem, promised_claim, start, subject};

#[test]
fn hoisting_keeps_values_and_errors() {
    let mut rng = Rng::with_seed(1);
    let mut changed = 0;
    for _ in 0..1_500 {
        let mut writer = Writer::new(&mut rng);
        (writer.lists, writer.texts) = (vec!["a".into()], vec!["s".into()]);
        let text = format!("sum(x + {} for x in a)", writer.number(3));
        // The `let`s of the game are in the tree too.
        let game = format!("state a: list, s: text\n{LETS}move (a, s) if {text} > 0");
        let subject = subject(&game, Quantity::Outcome);
        let Some(whowins_rules::Clause::If(plain)) = subject.instance.game().rules.moves[0].clauses.first() else {
            panic!("{game}")
        };
        let Cond::Compare(_, plain, _) = plain else { panic!("{game}") };
        let hoisted = Hoist::default().num(plain);
        changed += usize::from(hoisted != *plain);
        let mut calculators = [(); 2].map(|()| Calculator::new(&[], &budget()));
        for length in [0, 3, 5] {
            let letters: String = (0..length).map(|_| rng.char('a'..='c')).collect();
            let inputs = [list((0..length).map(|_| rng.i64(0..6))), Datum::text(&letters)];
            let [first, second] = calculators.each_mut().map(|own| own.at_values(inputs.clone()));
            assert_eq!(first.num(&hoisted).ok(), second.num(plain).ok(), "{text} at {inputs:?}");
        }
    }
    assert!(changed > 700, "{changed}");
}

#[test]
fn formulas_take_n_log_n_steps() {
    const LENGTH: i64 = 200_000;
    let mut rng = Rng::with_seed(2);
    let mut members: Vec<i64> = (0..LENGTH / 2).map(|_| rng.i64(..1_000_000_000).abs()).flat_map(|x| [x, x]).collect();
    rng.shuffle(&mut members);
    let letters: String = members.iter().map(|member| char::from(b'a' + (member % 26) as u8)).collect();
    let inputs = [list(members), Datum::text(&letters)];
    for formula in [
        "lose sum(1 for x in a if x == max(a)) % 2 == 0",
        "lose all(count(a, x) % 2 == 0 for x in a)",
        "lose all(count(s, c) % 2 == 0 for c in s)",
        "lose all(x in a[1:] and index(a, x) < len(a) - 1 for x in a)",
        "lose all(sorted(a)[i] == sorted(a)[i + 1] for i in 0..len(a) - 2 by 2)",
        "lose nimsum(x - min(a) for x in a) == 0",
    ] {
        let (subject, rule) = claim("state a: list, s: text\nmove (a[1:], s) if a != []", formula);
        let verdict = rule.at(&subject.instance, &inputs, &budget().with_steps(5 * 18 * LENGTH as u64));
        assert_eq!(verdict.ok().flatten(), Some(Verdict::of_outcome(Outcome::Lose)), "{formula}");
    }
}

#[test]
fn a_rule_says_nothing_outside_its_premises_or_where_it_is_an_error() {
    let (subject, rule) = promised_claim(problem("take-from-the-first-heap"), "lose a[1] == 1");
    let at = |members: &[i64]| rule.at(&subject.instance, &[list(members.iter().copied())], &budget()).unwrap();
    assert_eq!(at(&[3, 1]), Some(Verdict::of_outcome(Outcome::Lose)));
    assert_eq!(at(&[3, 2]), Some(Verdict::of_outcome(Outcome::Win)));
    assert_eq!(at(&[0, 1]), None);
    assert_eq!(at(&[3]), None);
}

#[test]
fn a_rule_reads_a_bag_in_order() {
    let (subject, rule) = claim(NIM, "grundy a[0]");
    let verdict = rule.at(&subject.instance, &[list([7, 2, 5])], &budget()).unwrap();
    assert_eq!(verdict, Some(Verdict::of_grundy(2.into())));
}

#[test]
fn premises_are_the_promises_without_the_large_limits() {
    let texts = |name| {
        let all = premises(&subject(problem(name), Quantity::Outcome));
        all.into_iter().map(|premise| premise.text).collect::<Vec<_>>().join("; ")
    };
    assert_eq!(texts("balls-down-the-stairs"), "len(p) >= 1");
    let two_lists = "len(a) >= 1; all(x >= 1 for x in a); all(x >= 1 for x in b); len(b) == len(a)";
    assert_eq!(texts("claim-items-with-two-values"), two_lists);
    let rising = "len(numbers) >= 2; all(numbers[i] < numbers[i + 1] for i in 0..len(numbers) - 2)";
    assert_eq!(texts("lower-largest-keep-distinct"), rising);
}

#[test]
fn inputs_are_read_only_off_a_start() {
    let read = |game: &str, sum: &dyn Fn(&crate::Subject) -> Sum| {
        let subject = subject(game, Quantity::Outcome);
        inputs_of(&subject.instance, &sum(&subject), &budget()).unwrap()
    };
    let inputs = vec![list([1, 4, 6])];
    for name in ["nim-count-winning-moves", "nim-with-one-pass-per-heap", "one-stone-not-from-last-heap"] {
        assert_eq!(read(problem(name), &|subject| start(subject, &inputs)), Some(inputs.clone()), "{name}");
    }
    let passed = [Int::from(4), Int::ONE];
    assert_eq!(read(problem("nim-with-one-pass-per-heap"), &|_| Sum::of(whowins_rules::Position::new(&passed))), None);
}
