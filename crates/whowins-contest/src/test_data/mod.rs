//! A problem setter's test files.

mod deal;
mod full;
mod kills;

use whowins_budget::Budget;
use whowins_engine::Error;
use whowins_rules::{Diagnostic, Int, Setting, Setup};
use whowins_words::words;

use crate::answer_key::AnswerKey;
use crate::batch::{Batch, File};
use crate::check::Solver;
use crate::compare::{Comparison, Expected};
use crate::domain::USUAL_CASES;
use crate::sampler::{Quota, STAGES, Sampler, Small};
use crate::space::{Digest, Space};
pub use kills::Kill;

/// How many small cases the files are dealt from, and how many of each stage and from the theorem.
const SMALL_CASES: usize = 2000;
const CASES_A_STAGE: usize = 3000;
const STEPS_A_STAGE: u64 = 40_000_000;
/// What may be spent on cases that prove to be out of reach. A setter waits longer than a contestant does.
const FUND: u64 = 800_000_000;

/// How to make test files.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The same seed gives the same files.
    pub seed: u64,
    /// How large a number may be that is read and has no limit; by default 10¹⁸.
    pub to: Option<Int>,
    /// Whether an answer may rest on a conjecture.
    pub allows_conjecture: bool,
    /// How the output of a wrong solution is held against the right one.
    pub comparison: Comparison,
}

/// An input and its right output.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Test {
    /// What it is for: `sample`, `small`, `edge`, `hard`, `large`, `full` or `kill`.
    pub group: &'static str,
    /// What the solution reads.
    pub input: String,
    /// What it must print; the first of the right outputs, where there are several.
    pub output: String,
    /// Whether some answer in it rests on a conjecture, and so may be wrong.
    pub is_conjecture: bool,
}

/// The test files of a problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TestData {
    /// Samples first, then from small to large, and last those that were added for a wrong solution. No two have the
    /// same input.
    pub tests: Vec<Test>,
    /// For each test, all its right outputs.
    pub expected: Vec<Expected>,
    /// For each wrong solution, the tests that it fails, in order. None where no failure was found.
    pub kills: Vec<Vec<Kill>>,
    /// Where they fall short of the limits, and what they rest on.
    pub warnings: Vec<Diagnostic>,
}

/// The files so far, each with its group.
#[derive(Default)]
struct Files(Vec<(&'static str, File)>);

impl Files {
    fn add(&mut self, group: &'static str, file: File) {
        if self.0.iter().all(|(_, earlier)| earlier.input != file.input) {
            self.0.push((group, file));
        }
    }

    fn add_batch(
        &mut self,
        group: &'static str,
        batch: &Batch,
        space: &Space,
        key: &mut AnswerKey<'_>,
    ) -> Result<(), Error> {
        File::all_of(space, key, batch)?.into_iter().take(1).for_each(|(_, file)| self.add(group, file));
        Ok(())
    }
}

fn shortfall(beyond: &Digest, has_conjecture: bool) -> Diagnostic {
    let size = match (beyond.length, beyond.size.height.brief()) {
        (0, height) => words!("numbers from {height} up", "数不小于 {height}"),
        (length, _) if beyond.bits == [0, 0] => words!("a length of {length} or more", "长度不小于 {length}"),
        (length, height) => {
            words!("a length from {length} up and numbers from {height} up", "长度不小于 {length} 且数不小于 {height}")
        }
    };
    let warning = Diagnostic::new(words!(
        "the tests fall short of the limits: some cases with {size} could not be answered",
        "测试数据没有达到数据范围：有些{size} 的数据算不出答案"
    ));
    match has_conjecture {
        true => warning
            .hint(words!(
                "a conjecture would answer them: allow answers that may be wrong",
                "有一个猜想可以回答它们：请允许可能有错的答案"
            ))
            .about(Setting::Conjecture),
        false => warning.hint(words!("add larger tests from a solution of your own", "请用你自己的程序补充更大的数据")),
    }
}

/// A warning where no case that keeps the promises is nearly as large as the limits allow.
fn dropped_by_promises(sampler: &Sampler<'_>, space: &Space, made: &[&Digest]) -> Option<Diagnostic> {
    let tallest = made.iter().map(|digest| &digest.size.height).max()?;
    let longest = made.iter().map(|digest| digest.length).max()?;
    let size = match sampler.top() {
        _ if sampler.shortfall.beyond.is_some() || space.game().format.assumptions.is_empty() => return None,
        top if top.bits > tallest.bits() + 1 => words!("numbers above {}", "数大于 {}", tallest.brief()),
        top if longest > 0 && top.length > 4 * longest + 4 => words!("a length above {longest}", "长度大于 {longest}"),
        _ => return None,
    };
    space.about_promises(words!(
        "the tests may fall short of the limits: no case with {size} was found that keeps the promises",
        "测试数据可能没有达到数据范围：没有找到{size} 而且满足各项保证的数据"
    ))
}

fn on_conjectures(tests: &[Test]) -> Option<Diagnostic> {
    let count = tests.iter().filter(|test| test.is_conjecture).count();
    let message = words!(
        "the answers of {count} of the {} tests rest on a conjecture, and may be wrong",
        "{} 个测试点中有 {count} 个的答案依赖猜想，可能有错",
        tests.len()
    );
    (count > 0).then(|| {
        Diagnostic::new(message)
            .hint(words!("hold them against a solution that you have proved", "请用已经证明正确的程序核对"))
    })
}

/// Makes samples, edges and hard large cases within the game's `limits`, balanced between the results, and then further
/// cases until each of the `wrong` solutions fails one.
pub fn make(setup: &Setup, options: &Options, wrong: &[&Solver<'_>], budget: &Budget) -> Result<TestData, Error> {
    let space = Space::new(setup, options.to.as_ref(), budget)?;
    let key = AnswerKey::new(&space, options.allows_conjecture, FUND, space.budget());
    let mut sampler = Sampler::new(&space, key, options.seed);
    let quota = Quota { cases: CASES_A_STAGE, cases_an_input: USUAL_CASES, steps: STEPS_A_STAGE };
    sampler.add_small(&mut Small::new(&space), Quota { cases: SMALL_CASES, ..quota }, usize::MAX)?;
    sampler.study(CASES_A_STAGE)?;
    (0..STAGES).try_for_each(|stage| sampler.add_stage(stage, quota))?;
    let mut trials = sampler.take();
    let mut full = full::batches(&space, &mut sampler, &trials)?;
    if sampler.key.is_refuted() {
        full.iter_mut().chain([&mut trials]).for_each(|batch| batch.retain(|trial| !trial.truth.is_guess));
        full.retain(|batch| !batch.is_empty());
    }
    if trials.is_empty() {
        return Err(sampler.why_none());
    }

    let mut files = Files::default();
    let dealt = deal::all(&space, &trials, &mut sampler.rng);
    for (group, batch) in
        dealt.iter().map(|(group, batch)| (*group, batch)).chain(full.iter().map(|batch| ("full", batch)))
    {
        files.add_batch(group, batch, &space, &mut sampler.key)?;
    }
    let made: Vec<&Digest> = trials.iter().map(|trial| &trial.digest).collect();
    let has_unused_conjecture = !options.allows_conjecture && sampler.key.has_conjecture();
    let mut warnings =
        Vec::from_iter(sampler.shortfall.beyond.iter().map(|beyond| shortfall(beyond, has_unused_conjecture)));
    warnings.extend(dropped_by_promises(&sampler, &space, &made));
    let kills = kills::add(&space, sampler, &mut files, wrong, options, budget)?;

    let test = |(group, File { input, expected, is_guess, .. })| {
        (Test { group, input, output: expected.text().to_owned(), is_conjecture: is_guess }, expected)
    };
    let (tests, expected): (Vec<Test>, _) = files.0.into_iter().map(test).unzip();
    warnings.extend(on_conjectures(&tests));
    Ok(TestData { tests, expected, kills, warnings })
}
