//! Recurrences, held against values that follow them but for one far exception.

use whowins_logic::{Compiler, Dfa, Form, Formula, Numeration};
use whowins_rules::{Game, Int, QueryScope, Source};
use whowins_testkit::budget;
use whowins_verify::translation::{Scope, Translator, tracks, value_track};
use whowins_verify::{ArithmeticPeriod, LegalValues, LinearSeries, MexPairs, Series, Values};

const FAR: i64 = 10_000_000;

fn compiled(formula: &Formula, width: usize) -> Dfa {
    Compiler::new(Numeration::Base(2)).compile(formula, &budget()).unwrap().over(&tracks(width), &budget()).unwrap()
}

/// The values that `text` gives x, or x and y: a condition for a loss, or else a Grundy value.
fn known(text: &str, width: usize) -> LegalValues {
    let game = Game::parse("rules", "state x, y; move (x - 1, y)").unwrap();
    let (names, source, budget) = (QueryScope::new(&game, &[]), Source::new("values", text), budget());
    let (mut translator, scope) = (Translator::new(&budget), Scope::of(&tracks(width)));
    let values = match names.cond(&source) {
        Ok(lose) => {
            let lose = compiled(&translator.cond(&lose, &scope).unwrap(), width);
            Values::of_sets(&lose, &compiled(&Formula::Const(false), width), &budget).unwrap()
        }
        Err(_) => {
            let graph = translator.equals(&names.num(&source).unwrap(), &Form::track(value_track(0)), &scope);
            Values::Graph(compiled(&graph.unwrap(), width))
        }
    };
    LegalValues { legal: compiled(&Formula::Const(true), width), values }
}

fn mistake(series: &Series, text: &str) -> Option<Vec<i64>> {
    let found = series.mistake(&known(text, series.inputs()), &budget()).unwrap()?;
    Some(found.inputs.iter().map(|input| input.to_i64().unwrap()).collect())
}

#[test]
fn a_linear_recurrence_fails_at_one_more_or_one_less_loss() {
    let series = Series::Linear(LinearSeries::new(vec![0.into()], vec![2.into()], 1.into()).unwrap());
    assert_eq!(mistake(&series, "x + 1 in powers(2)"), None);
    assert_eq!(mistake(&series, "x + 1 in powers(2) or x == 10**7"), Some(vec![FAR]));
    assert_eq!(mistake(&series, "x + 1 in powers(2) and x + 1 != 2**30"), Some(vec![(1 << 30) - 1]));
    assert_eq!(mistake(&series, "x + 1 in powers(2) and x < 10**7"), Some(vec![(1 << 24) - 1]));
}

#[test]
fn a_recurrence_of_pairs_fails_at_one_more_or_one_less_pair() {
    let series = Series::Mex(MexPairs::new(vec![[Int::ZERO; 2]], [0, 3, -1].map(Int::from)).unwrap());
    let pairs = "(x + y == 0 or max(x, y) % 3 == 2 and min(x, y) == (max(x, y) + 1) // 2)";
    assert_eq!(mistake(&series, pairs), None);
    assert_eq!(mistake(&series, &format!("{pairs} or x == 10**7 and y == x")), Some(vec![FAR, FAR]));
    assert_eq!(mistake(&series, &format!("{pairs} and min(x, y) != 10**7 + 2")), Some(vec![FAR + 2, 2 * FAR + 3]));
    assert_eq!(mistake(&series, &format!("{pairs} and y != 10**7 + 2")), Some(vec![2 * FAR + 3, FAR + 2]));
}

#[test]
fn an_arithmetic_period_is_made_least_and_starts_after_the_last_exception() {
    let least =
        |text: &str, period, saltus| ArithmeticPeriod::least(&known(text, 1), period, saltus, &budget()).unwrap();
    let period = |from: i64| ArithmeticPeriod { period: 3.into(), saltus: 1.into(), preperiod: from.into() };
    let spoiled = "if x == 10**7 then 0 else x // 3";
    assert_eq!(least("x // 3", 36, 12), Some(period(0)));
    assert_eq!(least(spoiled, 36, 12), Some(period(FAR + 1)));
    assert_eq!(least("x // 3 + popcount(x) % 2", 36, 12), None);
    assert_eq!(mistake(&Series::Period(period(0)), spoiled), Some(vec![FAR - 3]));
}
