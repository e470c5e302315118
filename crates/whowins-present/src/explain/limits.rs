//! The problem's limits. The answer and the examples keep within them, while the theorem is about all positions.

use whowins_prove::laws::recurrence::terms::{Terms, at, holds_at};
use whowins_prove::laws::{Entailment, entails};
use whowins_prove::{Formulas, Proved};
use whowins_rules::format::{Limit, Slot};
use whowins_rules::{Calculator, Cond, Int, IntSet, Node, Num, Outcome, Set, Type};

use super::Author;
use super::markdown::code;
use crate::locale::say;
use crate::notation::tuple;

/// What it may cost to show that the limits settle one condition.
const STEPS: u64 = 500_000;
/// The most losing inputs that are given as a complete list.
const MOST_LISTED: usize = 12;

impl Author<'_> {
    /// The limits on inputs that are numbers, each with its input.
    fn input_limits(&self) -> impl Iterator<Item = (usize, &Limit)> {
        self.game.format.limits.iter().filter_map(|limit| match limit.slot {
            Slot::Input(input) if self.game.input_types[input] == Type::Number => Some((input, limit)),
            _ => None,
        })
    }

    /// The `assume` lines that are about the inputs of one position.
    fn assumptions(&self) -> impl Iterator<Item = &Cond> {
        let all = self.game.format.assumptions.iter().map(|assumption| &assumption.condition);
        all.filter(|cond| Node::Cond(cond).uses_variables() && !Node::Cond(cond).uses_data())
    }

    /// What is promised of the inputs, over those, the counts and the params.
    fn promises(&self) -> Vec<Cond> {
        let ends = |(input, limit): (usize, &Limit)| [Num::Var(input).ge(&limit.low), Num::Var(input).le(&limit.high)];
        self.input_limits().flat_map(ends).chain(self.assumptions().cloned()).collect()
    }

    /// Whether `cond` is shown for all inputs within the limits.
    fn is_promised(&self, cond: &Cond) -> bool {
        let budget = self.budget.with_steps(STEPS);
        let mut given = self.promises();
        if self.free.is_empty() {
            given = given.iter().map(|cond| cond.with_params(self.instance.params(), &budget)).collect();
        }
        let start = self.start_position().filter(|_| self.free.is_empty()).unwrap_or_default();
        given.extend(start.iter().map(|coordinate| coordinate.ge(0)));
        // Params may be so set that no input is within the limits, and then anything follows.
        self.follows(&given, cond) && !self.follows(&given, &Cond::Const(false))
    }

    /// Whether arithmetic shows `cond` wherever all of `given` hold.
    pub(super) fn follows(&self, given: &[Cond], cond: &Cond) -> bool {
        entails(given, cond, &self.budget.with_steps(STEPS)).is_ok_and(|found| found == Entailment::Holds)
    }

    /// The start over the inputs, where it is one position.
    fn start_position(&self) -> Option<&[Num]> {
        let rules = if self.free.is_empty() { self.instance.rules() } else { &self.game.rules };
        (rules.starts_single() && !self.game.format.reads_parts()).then(|| &rules.start[0].target[..])
    }

    /// A term over the position, at the start and as code.
    pub(super) fn at_start(&self, term: &Num) -> Option<String> {
        Some(code(self.game.input_names().num(&at(term, self.start_position()?))))
    }

    /// Whether every start within the limits is shown to have `cond`, which is over the position.
    pub(super) fn every_start_has(&self, cond: &Cond) -> bool {
        self.start_position().is_some_and(|start| self.is_promised(&holds_at(cond, start)))
    }

    /// The same as `cond` within the limits, without the tests that those settle.
    fn narrowed(&self, cond: &Cond) -> Cond {
        let each = |items: &[Cond]| Vec::from_iter(items.iter().map(|item| self.narrowed(item)));
        match cond {
            Cond::Const(_) => cond.clone(),
            Cond::And(items) => Cond::all(each(items)),
            Cond::Or(items) => Cond::any(each(items)),
            Cond::Not(inner) => self.narrowed(inner).negated(),
            Cond::If(test, yes, no) => match [test, yes, no].map(|cond| self.narrowed(cond)) {
                [Cond::Const(true), only, _] | [Cond::Const(false), _, only] => only,
                [test, Cond::Const(true), no] => Cond::any([test, no]),
                [test, Cond::Const(false), no] => Cond::all([test.negated(), no]),
                [test, yes, Cond::Const(true)] => Cond::any([test.negated(), yes]),
                [test, yes, Cond::Const(false)] => Cond::all([test, yes]),
                [test, yes, no] => Cond::If(Box::new(test), Box::new(yes), Box::new(no)),
            },
            _ if self.is_promised(cond) => Cond::Const(true),
            _ if self.is_promised(&cond.clone().negated()) => Cond::Const(false),
            Cond::In(input @ Num::Var(index), Set::Const(known)) if self.free.is_empty() => {
                let (low, high) = self.input_range(*index);
                let cut = |(first, last): &(Int, Int)| {
                    (first.max(&low).clone(), high.as_ref().map_or(last, |high| last.min(high)).clone())
                };
                let runs = known.runs().iter().map(cut).filter(|(first, last)| first <= last);
                Cond::In(input.clone(), Set::Const(IntSet::from_runs(runs.collect())))
            }
            _ => cond.clone(),
        }
    }

    /// Formulas over the inputs that say the same within the limits.
    pub(super) fn within_limits(&self, formulas: &Formulas) -> Formulas {
        let narrowed = |cond: &Cond| if self.promises().is_empty() { cond.clone() } else { self.narrowed(cond) };
        let [lose, draw] = [&formulas.lose, &formulas.draw].map(|cond| cond.as_ref().map(narrowed));
        Formulas { lose, draw, ..formulas.clone() }
    }

    /// The ends of an input, as far as its limit gives them as numbers.
    pub(super) fn input_range(&self, input: usize) -> (Int, Option<Int>) {
        let limit = self.input_limits().find(|(limited, _)| *limited == input).map(|(_, limit)| limit);
        let low = limit.and_then(|limit| self.constant(&limit.low));
        (low.unwrap_or_default().max(Int::ZERO), limit.and_then(|limit| self.constant(&limit.high)))
    }

    /// The value of a term that uses only params, for those of the examples.
    pub(super) fn constant(&self, term: &Num) -> Option<Int> {
        let term = Some(term).filter(|term| !Node::Num(term).uses_variables())?;
        Calculator::new(self.instance.params(), &self.budget).num(term).ok()
    }

    /// Whether these inputs break no promise that is about inputs alone.
    pub(super) fn is_within_limits(&self, inputs: &[Int]) -> bool {
        let mut calculator = Calculator::new(self.instance.params(), &self.budget);
        let uses_counts = |cond: &Cond| Node::Cond(cond).walk().filter_map(Node::variable).any(|at| at >= inputs.len());
        self.promises().iter().all(|cond| uses_counts(cond) || calculator.at(inputs).cond(cond) != Ok(false))
    }

    /// "This is within the limits `1 <= n <= 9`."
    pub(super) fn limits_line(&self) -> String {
        let names = self.game.input_names();
        let limit = |(input, limit): (usize, &Limit)| {
            format!("{} <= {} <= {}", names.num(&limit.low), self.game.inputs[input], names.num(&limit.high))
        };
        let all = self.input_limits().map(limit).chain(self.assumptions().map(|cond| names.cond(cond)));
        match self.locale.all(all.map(code)) {
            all if all.is_empty() => all,
            all => say!(self.locale, "This is within the limits {all}.", "数据范围是 {all}。"),
        }
    }

    /// The first losing inputs within the limits.
    pub(super) fn first_losing_within_limits(&self, theorem: &Proved, count: usize) -> String {
        let mut inputs = theorem.first_inputs(Outcome::Lose, 10 * count, &self.budget);
        inputs.retain(|inputs| self.is_within_limits(inputs));
        inputs.truncate(count);
        self.first_losing(&inputs)
    }

    /// All the losing inputs within the limits, where those are few.
    pub(super) fn all_losing(&self, theorem: &Proved) -> Option<String> {
        let range = |input| {
            let (low, high) = self.input_range(input);
            Some((low, high?))
        };
        let ranges: Vec<_> = (0..self.game.inputs.len()).map(range).collect::<Option<_>>()?;
        let mut inputs = theorem.sample(Outcome::Lose, &ranges, 0, MOST_LISTED + 1, &self.budget);
        if inputs.len() > MOST_LISTED || ranges.is_empty() || self.game.format.reads_parts() {
            return None;
        }
        inputs.retain(|inputs| self.is_within_limits(inputs));
        inputs.sort();
        inputs.first()?;
        let (names, first) = (code(tuple(&self.game.inputs)), self.player(0));
        let listed = self.locale.any(inputs.iter().map(tuple));
        Some(say!(
            self.locale,
            "The first player, {first}, loses exactly when {names} is {listed}.",
            "先手（{first}）必败当且仅当 {names} 是 {listed}。"
        ))
    }
}
