//! Recurrences as text, which `reader` reads back.

use whowins_rules::{Int, Linear, Names, Num};
use whowins_verify::{ArithmeticPeriod, Series};

/// `constant` and the multiples of the terms with these names.
fn sum(summands: impl IntoIterator<Item = (String, Int)>, constant: &Int) -> String {
    let (variables, factors): (Vec<String>, Vec<Int>) = summands.into_iter().filter(|(_, by)| !by.is_zero()).unzip();
    let form = Linear { terms: (0..).map(Num::Var).zip(factors).collect(), constant: constant.clone() };
    Names { variables, ..Names::default() }.num(&form.to_num())
}

/// The terms that are listed, and the rule for the others.
fn listing(first: impl Iterator<Item = String>, rule: String) -> String {
    let listed = String::from_iter(first.map(|term| term + ", "));
    if listed.is_empty() { rule } else { format!("{listed}then {rule}") }
}

/// `series` as a claim. `input` is the name of the game's first input.
pub fn written(series: &Series, input: &str) -> String {
    match series {
        Series::Period(ArithmeticPeriod { period, saltus, preperiod }) => {
            let later = sum([(format!("G({input})"), Int::ONE)], saltus);
            let from = if preperiod.is_zero() { String::new() } else { format!(" for {input} >= {preperiod}") };
            format!("G({input} + {period}) = {later}{from}")
        }
        Series::Linear(series) => {
            let summands = series.summands().map(|(lag, factor)| (format!("a(k - {lag})"), factor.clone()));
            listing(series.first().iter().map(Int::to_string), format!("a(k) = {}", sum(summands, series.constant())))
        }
        Series::Mex(pairs) => {
            let [factor, gap, constant] = pairs.line();
            let larger = sum([("a(k)".to_owned(), factor.clone()), ("k".to_owned(), gap.clone())], constant);
            listing(pairs.first().iter().map(|[a, b]| format!("({a}, {b})")), format!("a(k) = mex, b(k) = {larger}"))
        }
    }
}
