//! What a formula is held against. For a theorem this is what makes a printed formula true, so it is trusted.

use fastrand::Rng;
use whowins_budget::Budget;
use whowins_logic::{Compiler, Dfa, Form, Formula};
use whowins_rules::{BinOp, Calculator, Cond, Error, Int, Node, Num, Set};

use super::{Candidate, Example};
use crate::answers::{Chart, Question};
use crate::failure::{Attempt, Failure};
use crate::logic::{Scope, Translator, ints, value_track};
use crate::values::Goal;

/// How many mistakes are reported at a time.
const MISTAKES: usize = 32;
/// About how large examples get.
const REACH: u64 = 4000;

pub(crate) trait Evidence {
    /// About `count` examples: small ones, and larger ones of each kind.
    fn examples(&self, count: usize, budget: &Budget) -> Attempt<Vec<Example>>;

    /// `None` where the candidate is right everywhere. Otherwise some of its mistakes, perhaps none that can be shown.
    fn mistakes(&self, candidate: &Candidate, budget: &Budget) -> Attempt<Option<Vec<Example>>>;
}

/// About `count` members of a set that fit machine words: the first ones, and random ones up to about `reach`.
pub(crate) fn members(set: &Dfa, count: usize, reach: u64, budget: &Budget) -> Attempt<Vec<Vec<i64>>> {
    let Some(shortest) = set.shortest() else { return Ok(Vec::new()) };
    let numeration = set.numeration();
    let needed =
        shortest.iter().max().map_or(Ok(0), |largest| numeration.digits(largest, budget).map(|digits| digits.len()))?;
    let length = (1..).find(|&length| numeration.count(length) > reach).unwrap_or(0).max(needed + 2);
    let paths = set.paths(&[], length, budget)?;
    let mut rng = Rng::with_seed(count as u64);
    budget.spend((count * length * set.tracks().len()) as u64)?;
    let random = (0..count / 2).filter_map(|round| paths.random(round % (length * 2 / 3), &mut rng));
    let words = |member| ints(member).iter().map(|value| value.to_i64().filter(|&value| value < 1 << 60)).collect();
    let mut found: Vec<Vec<i64>> = paths.first(count.div_ceil(2)).into_iter().chain(random).filter_map(words).collect();
    found.sort_unstable();
    found.dedup();
    Ok(found)
}

/// The candidate over the tracks of `like`, with a number's value on the value track, and where it is an error.
fn translate(candidate: &Candidate, like: &Dfa, budget: &Budget) -> Attempt<Option<(Dfa, Dfa)>> {
    let mut translator = Translator::new(budget);
    let scope = Scope::of(like.tracks());
    let mut compiler = Compiler::new(like.numeration());
    let mut both = || -> Attempt<(Dfa, Dfa)> {
        let formula = match candidate {
            Candidate::Cond(cond) => translator.cond(cond, &scope)?,
            Candidate::Num(num) => {
                translator.with(num, &scope, |_, value| Ok(Formula::equal(&Form::track(value_track(0)), value)))?
            }
        };
        Ok((
            compiler.compile(&formula, budget)?,
            compiler.compile(&translator.fault(candidate.node(), &scope)?, budget)?,
        ))
    };
    match both() {
        Err(Failure::Outside(_)) => Ok(None),
        other => other.map(Some),
    }
}

/// A condition must hold on one set and not on another; both read the same tracks.
pub(crate) struct Separated {
    pub yes: Dfa,
    pub no: Dfa,
}

impl Separated {
    /// The members of each set that the candidate gets wrong; `None` where this numeration cannot say.
    pub fn wrong(&self, candidate: &Candidate, budget: &Budget) -> Attempt<Option<Separated>> {
        let Some((holds, fault)) = translate(candidate, &self.yes, budget)? else { return Ok(None) };
        let fails = holds.complement(budget)?.or(&fault, budget)?;
        let holds = holds.or(&fault, budget)?;
        Ok(Some(Separated { yes: self.yes.and(&fails, budget)?, no: self.no.and(&holds, budget)? }))
    }
}

impl Evidence for Separated {
    fn examples(&self, count: usize, budget: &Budget) -> Attempt<Vec<Example>> {
        let labelled = |set, value| {
            Ok::<_, Failure>(
                members(set, count / 2, REACH, budget)?.into_iter().map(move |point| Example { point, value }),
            )
        };
        Ok(labelled(&self.yes, 1)?.chain(labelled(&self.no, 0)?).collect())
    }

    fn mistakes(&self, candidate: &Candidate, budget: &Budget) -> Attempt<Option<Vec<Example>>> {
        match self.wrong(candidate, budget)? {
            Some(wrong) if wrong.yes.is_empty() && wrong.no.is_empty() => Ok(None),
            wrong => wrong.map_or(Ok(Vec::new()), |wrong| wrong.examples(MISTAKES, budget)).map(Some),
        }
    }
}

/// A number must be the Grundy value.
pub(crate) struct Nimbers(pub Chart);

impl Nimbers {
    fn labelled(&self, set: &Dfa, count: usize, budget: &Budget) -> Attempt<Vec<Example>> {
        let mut examples = Vec::new();
        for point in members(set, count, REACH, budget)? {
            let value = self.0.values.at(&Vec::from_iter(point.iter().map(|&value| Int::from(value))), budget)?;
            examples.extend(value.and_then(|value| value.to_i64()).map(|value| Example { point, value }));
        }
        Ok(examples)
    }
}

impl Evidence for Nimbers {
    fn examples(&self, count: usize, budget: &Budget) -> Attempt<Vec<Example>> {
        self.labelled(&self.0.legal, count, budget)
    }

    fn mistakes(&self, candidate: &Candidate, budget: &Budget) -> Attempt<Option<Vec<Example>>> {
        let Some((graph, fault)) = translate(candidate, &self.0.legal, budget)? else { return Ok(Some(Vec::new())) };
        let agrees = graph.and(&self.0.values.graph(budget)?, budget)?.project(&[value_track(0)], budget)?;
        let wrong = agrees.complement(budget)?.or(&fault, budget)?.and(&self.0.legal, budget)?;
        (!wrong.is_empty()).then(|| self.labelled(&wrong, MISTAKES, budget)).transpose()
    }
}

/// A finite table, with the small tuples first.
pub(crate) struct Listed(pub Vec<Example>);

impl Listed {
    /// The evidence for `question` in `rows`, whose values are those of `goal`.
    pub fn of(rows: &[Example], goal: Goal, question: Question) -> Listed {
        Listed(
            rows.iter()
                .map(|row| Example { point: row.point.clone(), value: question.label(goal, row.value) })
                .collect(),
        )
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
    fn examples(&self, count: usize, _: &Budget) -> Attempt<Vec<Example>> {
        // Zeros are often rare, and must be well represented.
        let zeros_are_rare = self.0.iter().filter(|example| example.value == 0).count() * 2 < self.0.len();
        let share =
            if self.0.iter().any(|example| example.value > 1) && zeros_are_rare { count / 4 } else { count / 2 };
        let kind = |zero: bool, count| thinned(self.0.iter().filter(|example| (example.value == 0) == zero), count);
        Ok([kind(true, share), kind(false, count - share)].concat())
    }

    fn mistakes(&self, candidate: &Candidate, budget: &Budget) -> Attempt<Option<Vec<Example>>> {
        let mut calculator = Calculator::new(&[], budget);
        let mut wrong = Vec::new();
        for example in &self.0 {
            calculator.at(&Vec::from_iter(example.point.iter().map(|&value| Int::from(value))));
            let value = match candidate {
                Candidate::Cond(cond) => calculator.cond(cond).map(|holds| u8::from(holds).into()),
                Candidate::Num(num) => calculator.num(num),
            };
            match value {
                Err(Error::Stop(stop)) => return Err(stop.into()),
                value => wrong.extend((value != Ok(example.value.into())).then_some(example)),
            }
        }
        Ok((!wrong.is_empty()).then(|| thinned(wrong.into_iter(), MISTAKES)))
    }
}

/// Values of one variable that repeat for ever; `None` marks an input that is not legal.
pub(crate) struct Cyclic {
    pub values: Vec<Option<i64>>,
    pub period: usize,
}

impl Cyclic {
    fn listed(&self, count: usize) -> Listed {
        let preperiod = self.values.len() - self.period;
        let value = |n: usize| self.values[n.checked_sub(preperiod).map_or(n, |past| preperiod + past % self.period)];
        Listed((0..count).filter_map(|n| Some(Example { point: vec![n as i64], value: value(n)? })).collect())
    }

    /// From where on `node` repeats with the period, where its form shows that.
    fn repeats_from(&self, node: Node<'_>) -> Option<usize> {
        let past =
            |bound: &Int| bound.max(&Int::ZERO).to_usize().filter(|&bound| bound < 1 << 22).map(|bound| bound + 1);
        match node {
            Node::Num(Num::Binary(BinOp::Mod, of, by, _))
                if whowins_rules::Linear::of(of).terms.iter().all(|term| term.0 == Num::Var(0))
                    && !Node::Num(of).can_fail() =>
            {
                by.constant()?.to_usize().filter(|&by| self.period.is_multiple_of(by)).map(|_| 0)
            }
            Node::Cond(Cond::Compare(_, Num::Var(_), Num::Const(bound))) => past(bound),
            Node::Cond(Cond::In(Num::Var(_), Set::Const(known))) => known.max().map_or(Some(0), past),
            Node::Num(Num::Var(_)) => None,
            _ => node.children().into_iter().try_fold(0, |from, child| Some(self.repeats_from(child)?.max(from))),
        }
    }
}

impl Evidence for Cyclic {
    fn examples(&self, count: usize, budget: &Budget) -> Attempt<Vec<Example>> {
        self.listed(self.values.len() + 2 * self.period + count).examples(count, budget)
    }

    fn mistakes(&self, candidate: &Candidate, budget: &Budget) -> Attempt<Option<Vec<Example>>> {
        match self.repeats_from(candidate.node()) {
            Some(from) => self.listed(self.values.len().max(from + self.period)).mistakes(candidate, budget),
            None => {
                Ok(Some(self.listed(4 * self.values.len() + 4000).mistakes(candidate, budget)?.unwrap_or_default()))
            }
        }
    }
}
