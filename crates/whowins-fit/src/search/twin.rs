//! Each term and each atom is made as a text and as values. The plain evaluator must give those values for that text.

use whowins_rules::{Calculator, Datum, Instance, Type};

use super::atoms::Atoms;
use super::column::Kind;
use super::op::UNDEFINED;
use super::phrase::Phrase;
use super::plan::{Reach, WIDE};
use super::pool::Pool;
use super::rows::Mask;
use super::terms::Terms;
use super::words::Words;
use super::member;
use crate::{Quantity, Sample, Subject, Written};

/// Inputs of each type, with names that the grammar would like for its loops.
const GAMES: [&str; 8] = [
    "state x: list; move put(x, i, v) for i in indices(x) for v in divisors(x[i]) if v < x[i]",
    "param k = 2; state a: bag in -9..9; move drop(a, i) for i in indices(a) if a[i] % 5 < k; win if sum(a) == 7",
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
    let tree = Written::num(game, "a term", &as_number).unwrap_or_else(|error| panic!("{text}: {}", error.message())).tree;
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
        let instance = Instance::parse(text, &budget).unwrap();
        let params = &instance.game().params;
        let free_params = (0..params.len()).filter(|&param| params[param].kind() == Type::Number).collect();
        let subject = Subject { instance, quantity: Quantity::Outcome, free_params };
        let mut given = crate::premises(&subject);
        given.extend(Written::cond(subject.instance.game(), "a premise", "len(a) == len(i)"));
        let mut pool = Pool::new(&subject, &given, &budget).unwrap();
        pool.grow(300_000, &budget).unwrap();
        let mut words = Words::of(&subject);
        words.maps = member::maps(&subject, &words, &pool.samples, &budget).unwrap();
        let rows: Vec<&Sample> = pool.rows().into_iter().take(ROWS).collect();
        let reach = Reach { view_cost: 5, views: 2_500, combined: 60, compared: 200, ..WIDE };
        let terms = Terms::new(&subject, &words, &rows, reach, &budget).unwrap();
        assert!(terms.columns.len() > 200, "{text}");
        let mut rng = fastrand::Rng::with_seed(seed);
        for column in (0..TRIED).map(|_| &terms.columns[rng.usize(..terms.columns.len())]) {
            let name = column.phrase.finished(subject.instance.game());
            let holds = column.guard.as_ref().map_or(vec![1; rows.len()], |guard| value_of(guard, Kind::Truth, &rows));
            for ((fitted, plain), holds) in column.values.iter().zip(value_of(&column.phrase, column.kind, &rows)).zip(holds) {
                assert!(*fitted == UNDEFINED || *fitted == plain && holds == 1, "{name}: {fitted}, not {plain}");
            }
        }
        let classes = [Mask::of(&rows, |sample| sample.verdict.outcome as usize == 0)];
        let atoms = Atoms::new(&terms, &words, &classes, reach, &budget).unwrap();
        for atom in (0..TRIED).map(|_| rng.usize(..atoms.all.len())) {
            let (phrase, wanted) = (atoms.phrase(atom), atom % 2 == 0);
            let plain = value_of(&if wanted { phrase.clone() } else { phrase.not() }, Kind::Truth, &rows);
            let fitted: Vec<i64> = (0..rows.len()).map(|row| (atoms.all[atom].holds.has(row) == wanted).into()).collect();
            assert_eq!(fitted, plain, "{}", phrase.finished(subject.instance.game()));
        }
    }
}

const ROWS: usize = 40;
const TRIED: usize = 600;
