//! Each term and each atom is made as a text and as values. The plain evaluator must give those values for that text.

use whowins_rules::{Calculator, Datum, Int};

use super::atoms::Atoms;
use super::column::Kind;
use super::member;
use super::op::UNDEFINED;
use super::phrase::Phrase;
use super::plan::{Reach, WIDE};
use super::pool::Pool;
use super::rows::Mask;
use super::terms::Terms;
use super::words::Words;
use crate::{Formula, Quantity, Rule, Sample, Written, fixtures};

const ROWS: usize = 24;
const TRIED: usize = 200;
const REACH: Reach = Reach { view_cost: 5, views: 1_500, combined: 60, compared: 200, ..WIDE };
/// Inputs of each type, with names that the grammar would like for its loops.
const GAMES: [&str; 8] = [
    "state n; start x: list -> each x; move v for v in divisors(n) if v < n",
    "param k = 2; state a: bag in -9..9; move drop(a, i) for i in indices(a) if a[i] % 5 < k; win if sum(a) == 7; read k, a[]",
    r#"state c: text; move drop(c, i) for i in indices(c) if c[i] in "ae\"" or c[i:i + 2] == "bb""#,
    r#"state s: text; move s[1:] if s != "" and s[0] != "?"; limits s in "0123456789?""#,
    "state a: list, i: list, n; move (a[1:], i, n) if len(a) > n",
    "state p: list of (number, number); move drop(p, i) for i in indices(p) if p[i][0] < p[i][1]",
    "state g: list of list; move g[1:] if g != []",
    "state g: list of text; move g[1:] if g != []",
];

fn value_of(phrase: &Phrase, kind: Kind, rows: &[&Sample]) -> Vec<i64> {
    let game = rows[0].instance.game();
    let text = phrase.finished(game);
    let as_number = match kind {
        Kind::Number => text.clone(),
        Kind::Letter => format!("ord({text})"),
        Kind::Truth => format!("if ({text}) then 1 else 0"),
    };
    let tree =
        Written::num(game, "a term", &as_number).unwrap_or_else(|error| panic!("{text}: {}", error.message())).tree;
    let value = |sample: &&Sample| {
        let mut calculator = Calculator::new(sample.instance.params(), &whowins_testkit::budget());
        let inputs: Vec<Datum> = sample.inputs.clone();
        calculator.at_values(inputs).num(&tree).map_or(UNDEFINED, |value| value.to_i64().unwrap())
    };
    rows.iter().map(value).collect()
}

#[test]
fn texts_have_the_values_that_were_fitted() {
    for (seed, text) in (0..).zip(GAMES) {
        let budget = whowins_testkit::budget();
        let subject = fixtures::subject(text, Quantity::Outcome);
        let mut given = crate::premises(&subject);
        given.extend(Written::cond(subject.instance.game(), "a premise", "len(a) == len(i)"));
        let mut pool = Pool::new(&subject, &given, &budget).unwrap();
        pool.grow(300_000, &budget).unwrap();
        let mut words = Words::of(&subject);
        words.maps = member::maps(&subject, &words, &pool.samples, &budget).unwrap();
        let rows: Vec<&Sample> = pool.rows().into_iter().take(ROWS).collect();
        let terms = Terms::new(&subject, &words, &rows, REACH, &budget).unwrap();
        assert!(terms.columns.len() > 200, "{text}");
        let mut rng = fastrand::Rng::with_seed(seed);
        for column in (0..TRIED).map(|_| &terms.columns[rng.usize(..terms.columns.len())]) {
            let name = column.phrase.finished(subject.instance.game());
            let holds = column.guard.as_ref().map_or(vec![1; rows.len()], |guard| value_of(guard, Kind::Truth, &rows));
            for ((fitted, plain), holds) in
                column.values.iter().zip(value_of(&column.phrase, column.kind, &rows)).zip(holds)
            {
                assert!(*fitted == UNDEFINED || *fitted == plain && holds == 1, "{name}: {fitted}, not {plain}");
            }
        }
        let classes = [Mask::of(&rows, |sample| sample.verdict.outcome as usize == 0)];
        let atoms = Atoms::new(&terms, &words, &classes, REACH, &budget).unwrap();
        for atom in (0..TRIED).map(|_| rng.usize(..atoms.all.len())) {
            let (phrase, wanted) = (atoms.phrase(atom), atom % 2 == 0);
            let plain = value_of(&if wanted { phrase.clone() } else { phrase.not() }, Kind::Truth, &rows);
            let fitted: Vec<i64> =
                (0..rows.len()).map(|row| (atoms.all[atom].holds.has(row) == wanted).into()).collect();
            assert_eq!(fitted, plain, "{}", phrase.finished(subject.instance.game()));
        }
    }
}

#[test]
fn terms_take_a_few_steps_for_each_member_of_a_long_list() {
    const LENGTH: u64 = 3_000;
    let budget = whowins_testkit::budget();
    let subject =
        fixtures::subject("state a: list; move a[1:] if a != [] and count(x < max(a) for x in a) < 9", Quantity::Score);
    let mut pool = Pool::new(&crate::Subject { quantity: Quantity::Outcome, ..subject.clone() }, &[], &budget).unwrap();
    pool.grow(300_000, &budget).unwrap();
    let terms = Terms::new(&subject, &Words::of(&subject), &pool.rows()[..ROWS], REACH, &budget).unwrap();
    let mut rng = fastrand::Rng::with_seed(0);
    let long = [Datum::list((0..LENGTH).map(|_| Int::from(rng.u32(1..1_000_000_000)).into()))];
    let numbers: Vec<_> = terms.columns.iter().filter(|column| column.kind == Kind::Number).collect();
    for column in numbers.iter().step_by(numbers.len() / TRIED) {
        let text = column.phrase.finished(subject.instance.game());
        let formula = Formula::Score(Written::num(subject.instance.game(), "a term", &text).unwrap());
        let value = Rule { formula, given: Vec::new() }.at(&subject.instance, &long, &budget.with_steps(400 * LENGTH));
        assert!(value.is_ok(), "{text}");
    }
}
