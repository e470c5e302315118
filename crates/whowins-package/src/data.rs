//! The tests, and the output validator where they have several right outputs.

use whowins_budget::Budget;
use whowins_contest::compare::{Choice, Expected};
use whowins_contest::{judge, test_data};
use whowins_engine::{Basis, Error};
use whowins_rules::{Game, Outcome, Setup};
use whowins_words::words;

use crate::quoting::quoted;
use crate::{Options, Package, WrongSolution, wrong};

const CHECKER: &str = include_str!("../python/choices.py");
const CHECKER_FOLDER: &str = "output_validators/choices";

/// What the rest of a package must know of its tests.
pub(crate) struct Summary {
    /// Whether the game has a `print one of`.
    pub(crate) has_choices: bool,
    /// Whether two results differ only in the case of their words.
    pub(crate) needs_case: bool,
    pub(crate) has_draws: bool,
    pub(crate) is_conjecture: bool,
    pub(crate) longest_output: usize,
}

/// The file that tells the output validator what else is right, and its name.
fn key(input: &str, expected: &Expected) -> (String, String) {
    let [input, answer] = [input, expected.text()].map(|text| crc32fast::hash(text.as_bytes()));
    let entry = |Choice { place, others }: &Choice| {
        format!(
            "[{},{},[{}]]",
            place.start,
            place.end,
            Vec::from_iter(others.iter().map(|line| quoted(line))).join(",")
        )
    };
    let entries: Vec<String> = expected.choices().iter().map(entry).collect();
    (format!("{CHECKER_FOLDER}/{input:08x}-{answer:08x}.json"), format!("[{}]\n", entries.join(",\n")))
}

fn needs_case(game: &Game) -> bool {
    let words = Outcome::ALL.map(|outcome| game.verdict(outcome));
    let clash = |a: &&str| words.iter().any(|b| a != b && a.eq_ignore_ascii_case(b));
    game.format.prints.is_empty() && words.iter().any(clash)
}

/// Whether `output` may hold the word for a draw.
fn shows_draw(game: &Game, output: &str) -> bool {
    game.format.prints.is_empty() && output.contains(game.verdict(Outcome::Draw))
}

/// The path of each test, without its ending. Judges run the tests in the order of their names.
fn names(groups: &[&str]) -> Vec<String> {
    let width = groups.len().to_string().len().max(2);
    let (mut samples, mut secrets) = (0, 0);
    let name = |&group: &&str| {
        if group == "sample" {
            samples += 1;
            return format!("data/sample/{samples}");
        }
        secrets += 1;
        format!("data/secret/{secrets:0width$}-{group}")
    };
    groups.iter().map(name).collect()
}

/// One test.
struct Test {
    group: &'static str,
    input: String,
    expected: Expected,
    is_conjecture: bool,
}

fn own_test(setup: &Setup, input: &str, options: &Options, budget: &Budget) -> Result<Test, Error> {
    judge::validate(setup, input.as_bytes(), budget)?;
    let (expected, basis) = judge::expected(setup, input.as_bytes(), options.allows_conjecture, budget)?;
    Ok(Test { group: "own", input: input.to_owned(), expected, is_conjecture: basis == Basis::Conjecture })
}

pub(crate) fn add(
    package: &mut Package,
    setup: &Setup,
    options: &Options,
    wrong: &[WrongSolution<'_>],
    budget: &Budget,
) -> Result<Summary, Error> {
    let game = &*setup.game;
    let numbered = |(number, input): (usize, &String)| {
        let place = words!(" (in your test {number})", "（见你的第 {number} 个测试点）");
        own_test(setup, input, options, budget)
            .map_err(|error| Error::new(error.kind, error.diagnostic.followed_by(place)))
    };
    let own_tests = (1..).zip(&options.own_inputs).map(numbered).collect::<Result<Vec<_>, _>>()?;
    let Options { seed, allows_conjecture, comparison, .. } = *options;
    let settings = test_data::Options { seed, to: options.to.clone(), allows_conjecture, comparison };
    let made = test_data::make(setup, &settings, &Vec::from_iter(wrong.iter().map(|solution| solution.run)), budget)?;
    package.warnings.extend(made.warnings);
    let mut tests = Vec::new();
    for (test_data::Test { group, input, is_conjecture, .. }, expected) in made.tests.into_iter().zip(made.expected) {
        tests.push(Test { group, input, expected, is_conjecture });
    }
    for own in own_tests {
        tests.extend(tests.iter().all(|known| known.input != own.input).then_some(own));
    }
    let names = names(&Vec::from_iter(tests.iter().map(|test| test.group)));
    for (solution, kills) in wrong.iter().zip(made.kills) {
        wrong::add(
            package,
            solution,
            kills.iter().map(|kill| (format!("{}.in", names[kill.test]), kill.verdict)).collect(),
        );
    }

    let summary = Summary {
        has_choices: game.format.prints.iter().any(|print| print.is_choice),
        needs_case: needs_case(game),
        has_draws: tests.iter().any(|test| shows_draw(game, test.expected.text())),
        is_conjecture: tests.iter().any(|test| test.is_conjecture),
        longest_output: tests.iter().map(|test| test.expected.text().len()).max().unwrap_or(0),
    };
    package.tests = tests.len();
    package.has_conjecture |= summary.is_conjecture;
    if summary.has_choices {
        package.add(format!("{CHECKER_FOLDER}/main.py"), CHECKER);
    }
    for (Test { input, expected, .. }, name) in tests.into_iter().zip(names) {
        if summary.has_choices {
            let (path, key) = key(&input, &expected);
            package.add(path, key);
        }
        package.add(format!("{name}.in"), input);
        package.add(format!("{name}.ans"), expected.text());
    }
    Ok(summary)
}
