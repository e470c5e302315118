//! What a formula is held against: a theorem, a period or a table. Each gives examples, and a formula's mistakes.

use fastrand::Rng;
use whowins_budget::Budget;
use whowins_logic::Dfa;
use whowins_rules::{Calculator, Int};
use whowins_verify::translation::ints;
use whowins_verify::{Cyclic, Expression, Goal, LegalValues, Separated};

use super::{Example, Question};
use crate::obstacle::Attempt;

/// How many mistakes are reported at a time.
const MISTAKES: usize = 32;
/// About how large examples get.
const REACH: u64 = 4000;

pub(crate) trait Evidence {
    /// About `count` examples: small ones, and larger ones of each kind.
    fn examples(&self, count: usize, budget: &Budget) -> Attempt<Vec<Example>>;
    /// `None` where `formula` is right everywhere. Otherwise some of its mistakes, perhaps none that can be shown.
    fn mistakes(&self, formula: &Expression, budget: &Budget) -> Attempt<Option<Vec<Example>>>;
}

/// The evidence for `question` in a theorem's values.
pub(crate) fn proved_evidence(known: &LegalValues, question: Question, budget: &Budget) -> Attempt<Box<dyn Evidence>> {
    Ok(match question {
        Question::Is(outcome) => Box::new(known.separated(outcome, budget)?),
        Question::Grundy => Box::new(known.clone()),
    })
}

/// About `count` members of a set that fit machine words: the first ones, and random ones up to about `reach`.
pub(crate) fn members(set: &Dfa, count: usize, reach: u64, budget: &Budget) -> Attempt<Vec<Vec<i64>>> {
    let Some(shortest) = set.shortest() else { return Ok(Vec::new()) };
    let numeration = set.numeration();
    let digits_needed = match shortest.iter().max() {
        Some(largest) => numeration.digits(largest, budget)?.len(),
        None => 0,
    };
    let digits_of_reach = numeration.word_digits(reach).len();
    let length = digits_of_reach.max(digits_needed + 2);
    let paths = set.paths(&[], length, budget)?;
    budget.spend((count * length * set.tracks().len()) as u64)?;

    let mut rng = Rng::with_seed(count as u64);
    let random = (0..count / 2).filter_map(|round| paths.random(round % (length * 2 / 3), &mut rng));
    let word = |number: &Int| number.to_i64().filter(|&number| number < 1 << 60);
    let words = |member| ints(member).iter().map(word).collect();
    let mut found: Vec<Vec<i64>> = paths.first(count.div_ceil(2)).into_iter().chain(random).filter_map(words).collect();
    found.sort_unstable();
    found.dedup();
    Ok(found)
}

/// For a condition.
impl Evidence for Separated {
    fn examples(&self, count: usize, budget: &Budget) -> Attempt<Vec<Example>> {
        let mut examples = Vec::new();
        for (set, value) in [(&self.yes, 1), (&self.no, 0)] {
            examples.extend(members(set, count / 2, REACH, budget)?.into_iter().map(|point| Example { point, value }));
        }
        Ok(examples)
    }

    fn mistakes(&self, formula: &Expression, budget: &Budget) -> Attempt<Option<Vec<Example>>> {
        match self.wrong(formula, budget)? {
            Some(wrong) if wrong.is_empty() => Ok(None),
            Some(wrong) => wrong.examples(MISTAKES, budget).map(Some),
            None => Ok(Some(Vec::new())),
        }
    }
}

/// About `count` members of `set`, with their values.
fn valued(known: &LegalValues, set: &Dfa, count: usize, budget: &Budget) -> Attempt<Vec<Example>> {
    let mut examples = Vec::new();
    for point in members(set, count, REACH, budget)? {
        let numbers: Vec<Int> = point.iter().map(|&number| number.into()).collect();
        let value = known.values.at(&numbers, budget)?.and_then(|value| value.to_i64());
        examples.extend(value.map(|value| Example { point, value }));
    }
    Ok(examples)
}

/// For a Grundy value.
impl Evidence for LegalValues {
    fn examples(&self, count: usize, budget: &Budget) -> Attempt<Vec<Example>> {
        valued(self, &self.legal, count, budget)
    }

    fn mistakes(&self, formula: &Expression, budget: &Budget) -> Attempt<Option<Vec<Example>>> {
        match self.wrong(formula, budget)? {
            Some(wrong) if wrong.is_empty() => Ok(None),
            Some(wrong) => valued(self, &wrong, MISTAKES, budget).map(Some),
            None => Ok(Some(Vec::new())),
        }
    }
}

/// A finite table, with the small tuples first.
pub(crate) struct Listed(pub(super) Vec<Example>);

impl Listed {
    /// The evidence for `question` in `rows`, whose values are those of `goal`.
    pub fn of(rows: &[Example], goal: Goal, question: Question) -> Listed {
        let labelled = |row: &Example| Example { point: row.point.clone(), value: question.label(goal, row.value) };
        Listed(rows.iter().map(labelled).collect())
    }

    /// The legal ones of the first `count` inputs.
    fn start_of(cyclic: &Cyclic, count: usize, budget: &Budget) -> Attempt<Listed> {
        budget.spend(count as u64)?;
        Ok(Listed((0..count).filter_map(|n| Some(Example { point: vec![n as i64], value: cyclic.at(n)? })).collect()))
    }
}

/// The first of `items`, then random later ones.
fn thinned<'a>(items: impl Iterator<Item = &'a Example>, count: usize) -> Vec<Example> {
    let mut items: Vec<&Example> = items.collect();
    let first = items.len().min(count / 2);
    Rng::with_seed(count as u64).shuffle(&mut items[first..]);
    items.into_iter().take(count).cloned().collect()
}

impl Evidence for Listed {
    fn examples(&self, count: usize, budget: &Budget) -> Attempt<Vec<Example>> {
        budget.spend(self.0.len() as u64)?;
        // Zeros are often rare, and must be well represented; but not as half of a number's examples.
        let zeros_are_rare = self.0.iter().filter(|example| example.value == 0).count() * 2 < self.0.len();
        let is_number = self.0.iter().any(|example| example.value > 1);
        let zeros = if is_number && zeros_are_rare { count / 4 } else { count / 2 };
        let some = |zero: bool, count| thinned(self.0.iter().filter(|example| (example.value == 0) == zero), count);
        Ok([some(true, zeros), some(false, count - zeros)].concat())
    }

    fn mistakes(&self, formula: &Expression, budget: &Budget) -> Attempt<Option<Vec<Example>>> {
        let mut calculator = Calculator::new(&[], budget);
        let mut wrong = Vec::new();
        for example in &self.0 {
            if !formula.gives(&example.point, example.value, &mut calculator)? {
                wrong.push(example);
            }
        }
        Ok((!wrong.is_empty()).then(|| thinned(wrong.into_iter(), MISTAKES)))
    }
}

impl Evidence for Cyclic {
    fn examples(&self, count: usize, budget: &Budget) -> Attempt<Vec<Example>> {
        Listed::start_of(self, self.period.end() + 2 * self.period.period + count, budget)?.examples(count, budget)
    }

    fn mistakes(&self, formula: &Expression, budget: &Budget) -> Attempt<Option<Vec<Example>>> {
        if self.is_given_by(formula, budget)? {
            return Ok(None);
        }
        let start = Listed::start_of(self, 4 * self.period.end() + REACH as usize, budget)?;
        Ok(Some(start.mistakes(formula, budget)?.unwrap_or_default()))
    }
}
