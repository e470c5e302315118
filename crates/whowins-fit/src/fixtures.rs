//! What the tests of this crate share.

use whowins_rules::{Datum, Evaluator, Instance, Int, Sum, Type};
use whowins_testkit::budget;

use crate::{Formula, Quantity, Rule, Subject, Written, premises};

macro_rules! games {
    ($($name:literal),* $(,)?) => { [$(($name, include_str!(concat!("../tests/games/", $name, ".game")))),*] };
}

/// Contest problems on lists and text, by name.
pub const PROBLEMS: [(&str, &str); 18] = games![
    "balls-down-the-stairs",
    "claim-items-with-two-values",
    "drop-inner-letter-no-twins",
    "drop-letters-until-palindrome",
    "eat-largest-or-one-from-all",
    "erase-number-avoid-zero-xor",
    "erase-two-equal-neighbours",
    "evens-for-one-odds-for-other",
    "fill-blocks-of-own-length",
    "fill-digits-to-balance-halves",
    "lower-largest-keep-distinct",
    "nim-count-winning-moves",
    "nim-with-one-pass-per-heap",
    "one-coin-to-a-lower-square",
    "one-from-each-chosen-heap",
    "one-stone-not-from-last-heap",
    "take-from-the-first-heap",
    "take-from-up-to-k-heaps",
];

pub const NIM: &str = "state a: bag\nmove put(a, i, a[i] - k) for i in indices(a) for k in 1..a[i]";

pub fn problem(name: &str) -> &'static str {
    PROBLEMS.iter().find(|(own, _)| *own == name).unwrap().1
}

/// The number params that the game reads are free.
pub fn subject(game: &str, quantity: Quantity) -> Subject {
    let instance = Instance::parse(game, &budget()).unwrap_or_else(|error| panic!("{error:?}\n{game}"));
    let game = instance.game();
    let free_params = game.format.read_params().filter(|&param| game.params[param].kind() == Type::Number).collect();
    Subject { instance, quantity, free_params }
}

/// A rule without premises, from `lose C`, `grundy E` or `score E`.
pub fn claim(game: &str, formula: &str) -> (Subject, Rule) {
    let subject = subject(game, Quantity::Outcome);
    let number = |text| Written::num(subject.instance.game(), "a formula", text).unwrap();
    let formula = match formula.split_once(' ').unwrap() {
        ("grundy", text) => Formula::Grundy(number(text)),
        ("score", text) => Formula::Score(number(text)),
        (_, text) => {
            Formula::Outcome { lose: Written::cond(subject.instance.game(), "a formula", text).unwrap(), draw: None }
        }
    };
    let rule = Rule { formula, given: Vec::new() };
    (Subject { quantity: rule.quantity(), ..subject }, rule)
}

/// The same under all the game's promises.
pub fn promised_claim(game: &str, formula: &str) -> (Subject, Rule) {
    let (subject, rule) = claim(game, formula);
    let given = premises(&subject);
    (subject, Rule { given, ..rule })
}

pub fn list(members: impl IntoIterator<Item = i64>) -> Datum {
    Datum::list(members.into_iter().map(|member| Int::from(member).into()))
}

pub fn start(subject: &Subject, inputs: &[Datum]) -> Sum {
    Evaluator::new(&subject.instance, &budget()).start(inputs).unwrap()
}
