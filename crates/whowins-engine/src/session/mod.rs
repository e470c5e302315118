//! The one source of answers about an instance, for sums of any size.

pub(crate) mod discovery;
mod laws;
mod line;
pub(crate) mod moves;
mod proofs;
mod racing;
mod scheduler;
pub(crate) mod solution;

pub use discovery::{Discovery, LawFinding};
use laws::Laws;
use proofs::Proofs;
use racing::Runner;
use scheduler::{Decision, Ground, Scheduler};
use whowins_budget::{Budget, Stop};
use whowins_prove::{Finding, Goal, Obstacle, Proved};
use whowins_rules::{
    self as rules, Calculator, Datum, Diagnostic, Evaluator, Instance, Int, Num, Outcome, Position, Sum,
};
use whowins_table::{Solver, Value, Wanted};
use whowins_words::words;

use crate::{Basis, Error, ErrorKind, Fallible};

/// After this many positions, a formula for their Grundy values is worth these steps.
const MANY_LOOKUPS: usize = 20_000;
const FORMULA_STEPS: u64 = 10_000_000;

/// Answers questions about one instance, and keeps its tables and theorems for later ones. It stays usable after an
/// error.
pub struct Session {
    instance: Instance,
    budget: Budget,
    evaluator: Evaluator,
    solver: Solver,
    proofs: Proofs,
    laws: Laws,
    scheduler: Scheduler,
    /// How many positions a theorem was asked about, and its formula for Grundy values once they are many.
    lookups: usize,
    grundy_formula: Option<Num>,
    /// What listing moves by a table has cost, and how much of that the prover has been matched with.
    listing_steps: u64,
    matched_steps: u64,
    /// `None` where no rule over lists is sought.
    runner: Option<Runner>,
    basis: Basis,
}

/// For what an answer can do without: of all stops, only an interruption is an error.
fn optional<T>(result: Fallible<T>) -> Fallible<Option<T>> {
    match result {
        Err(rules::Error::Stop(stop)) if stop != Stop::Cancelled => Ok(None),
        other => other.map(Some),
    }
}

impl Session {
    /// A session that spends `budget` on all its questions together.
    pub fn new(instance: &Instance, budget: &Budget) -> Session {
        Session {
            instance: instance.clone(),
            budget: budget.clone(),
            evaluator: Evaluator::new(instance, budget),
            solver: Solver::new(instance, budget),
            proofs: Proofs::new(instance),
            laws: Laws::default(),
            scheduler: Scheduler::new(budget),
            lookups: 0,
            grundy_formula: None,
            listing_steps: 0,
            matched_steps: 0,
            runner: None,
            basis: Basis::Table,
        }
    }

    /// The game, with its params.
    pub fn instance(&self) -> &Instance {
        &self.instance
    }

    /// Spends `budget` from now on.
    pub fn set_budget(&mut self, budget: &Budget) {
        self.budget = budget.clone();
        self.evaluator.set_budget(budget);
        self.scheduler.restart();
    }

    /// The sum that several lists of inputs mean together.
    pub fn start<T: Clone + Into<Datum>>(&mut self, terms: impl IntoIterator<Item = impl AsRef<[T]>>) -> Fallible<Sum> {
        if !self.keeps_inputs() {
            return self.sum_of(terms);
        }
        let data = |inputs: &[T]| inputs.iter().cloned().map(Into::into).collect();
        let terms: Vec<Vec<Datum>> = terms.into_iter().map(|inputs| data(inputs.as_ref())).collect();
        let sum = self.sum_of(&terms)?;
        self.keep_inputs(&sum, terms);
        Ok(sum)
    }

    fn sum_of<T: Clone + Into<Datum>>(&mut self, terms: impl IntoIterator<Item = impl AsRef<[T]>>) -> Fallible<Sum> {
        let mut terms = terms.into_iter().peekable();
        let Some(first) = terms.next() else { return Ok(Sum::default()) };
        let mut sum = self.evaluator.start(first.as_ref())?;
        if terms.peek().is_none() {
            return Ok(sum);
        }
        // A sum may have many heaps, and mostly each is its inputs.
        let width = self.instance.game().inputs.len();
        let are_positions = self.instance.is_on_numbers() && self.instance.rules().starts_at_inputs(width);
        let mut numbers = Vec::new();
        for inputs in terms {
            let inputs = inputs.as_ref();
            numbers.clear();
            if are_positions && inputs.len() == width {
                numbers.extend(inputs.iter().filter_map(|input| {
                    if let Datum::Number(number) = input.clone().into() { Some(number) } else { None }
                }));
            }
            if width > 0 && numbers.len() == width && self.instance.is_legal(Position::new(&numbers)) {
                sum.push(Position::new(&numbers), Int::ONE);
            } else {
                sum.extend(&self.evaluator.start(inputs)?);
            }
        }
        Ok(sum)
    }

    /// The sum that `inputs` mean, or `None` where they are not legal.
    pub fn legal_start<T: Clone + Into<Datum>>(&mut self, inputs: &[T]) -> Fallible<Option<Sum>> {
        self.evaluator.try_start(inputs)
    }

    /// The index of the player who starts. In a sum the first term's inputs decide.
    pub fn starter<T: Clone + Into<Datum>>(
        &mut self,
        terms: impl IntoIterator<Item = impl AsRef<[T]>>,
    ) -> Fallible<usize> {
        let game = self.instance.game();
        match terms.into_iter().next() {
            Some(inputs) if !game.has_fixed_starter() => self.evaluator.starter(inputs.as_ref()),
            _ => Ok(game.first),
        }
    }

    /// Announces a later question, so that one table serves a whole batch.
    pub fn expect(&mut self, sum: &Sum) {
        self.solver.expect(sum);
        if self.is_misere_sum(sum) {
            self.laws.expect(sum);
        }
    }

    /// Who wins a sum of legal positions.
    pub fn outcome(&mut self, sum: &Sum) -> Fallible<Outcome> {
        Ok(self.decide(sum, Wanted::OUTCOME)?.outcome)
    }

    /// The Grundy value of a sum of legal positions, where it has one.
    pub fn grundy(&mut self, sum: &Sum) -> Fallible<Option<Int>> {
        Ok(self.decide(sum, Wanted::GRUNDY)?.grundy)
    }

    /// The `wanted` values of a sum of legal positions, as far as it has them.
    pub fn value(&mut self, sum: &Sum, wanted: Wanted) -> Fallible<Value> {
        // No theorem knows the plies.
        if wanted.plies {
            return self.solver.value(sum, wanted, &self.budget);
        }
        let Decision { outcome, grundy, score, .. } = self.decide(sum, wanted)?;
        let too_large = |grundy: &Int| {
            Diagnostic::new(words!(
                "the Grundy value {} does not fit a table's 64 bits",
                "SG 值 {} 超出了表的 64 位",
                grundy.brief()
            ))
            .hint(words!(
                "solve the position by itself, which gives values of any size",
                "请单独求解这个局面，那样可以得到任意大的值"
            ))
        };
        let grundy = grundy.filter(|_| wanted.grundy).map(|grundy| grundy.to_u64().ok_or_else(|| too_large(&grundy)));
        Ok(Value { outcome, plies: None, grundy: grundy.transpose()?, score })
    }

    /// The theorem for `goal`. The search for it goes on from where it was, within `budget`.
    pub fn theorem(&mut self, goal: Goal, budget: &Budget) -> Result<Proved, Obstacle> {
        self.instance.require_numbers(&words!("a proof", "证明")).map_err(Obstacle::Rules)?;
        self.proofs.prove(goal, budget)
    }

    /// The theorem for `goal`, or else a conjecture, or else a table. A spent budget is no error.
    pub fn finding(&mut self, goal: Goal, budget: &Budget) -> Fallible<Finding> {
        self.instance.require_numbers(&words!("a proof", "证明"))?;
        self.proofs.find(goal, budget)
    }

    /// Up to `count` inputs within `ranges` that have this outcome, if a theorem is known by now.
    pub fn examples(&self, outcome: Outcome, ranges: &[(Int, Int)], seed: u64, count: usize) -> Vec<Vec<Int>> {
        let Some(theorem) = self.proofs.theorem(Goal::Outcome).filter(|_| self.instance.is_on_numbers()) else {
            return Vec::new();
        };
        theorem.sample(outcome, ranges, seed, count, &self.budget)
    }

    /// The error for a question that failed, with what was reached.
    pub fn failure(&self, cause: rules::Error) -> Error {
        if !self.instance.plays_on_numbers() {
            return Error::from(cause)
                .reached(|| words!("the result is unknown, as the search did not finish", "搜索没有完成，结果未知"));
        }
        let why = self.proofs.obstacle().map(|obstacle| format!(" ({obstacle})")).unwrap_or_default();
        let error = Error::from(cause).reached(|| {
            words!(
                "the result is unknown, as no table reached the position and no theorem was found{why}",
                "打表没能到达这个局面，也没有找到定理{why}，结果未知"
            )
        });
        match error.kind {
            ErrorKind::Time | ErrorKind::Memory => Error::new(error.kind, self.laws.explained(error.diagnostic)),
            _ => error,
        }
    }

    /// What the least sure of its answers rests on.
    pub fn basis(&self) -> Basis {
        self.basis
    }

    /// The answer of a theorem for `goal`, if one is known by now and covers the sum.
    fn by_theorem(&mut self, sum: &Sum, goal: Goal) -> Fallible<Option<Decision>> {
        let Some(theorem) = self.proofs.theorem(goal).cloned() else { return Ok(None) };
        let grundy = self.grundy_by(&theorem, sum)?;
        let outcome = match &grundy {
            Some(value) if value.is_zero() => Some(Outcome::Lose),
            Some(_) => Some(Outcome::Win),
            None => theorem.outcome(sum, &self.budget)?,
        };
        Ok(outcome.map(|outcome| Decision { outcome, grundy, score: None, ground: Ground::Theorem(theorem) }))
    }

    /// The Grundy value, where the theorem knows those. Its formula is quicker than its automaton, but must be found.
    fn grundy_by(&mut self, theorem: &Proved, sum: &Sum) -> Fallible<Option<Int>> {
        let were_few = self.lookups <= MANY_LOOKUPS;
        self.lookups += sum.parts().len();
        if were_few && self.lookups > MANY_LOOKUPS && theorem.knows() == Goal::Grundy {
            let brief = self.budget.with_steps(FORMULA_STEPS);
            self.grundy_formula = theorem.asking(Goal::Grundy).position_formulas(&brief).grundy;
        }
        let Some(formula) = &self.grundy_formula else { return theorem.grundy(sum, &self.budget) };
        let mut calculator = Calculator::new(&[], &self.budget);
        let mut total = Int::ZERO;
        for (position, _) in sum.parts().filter(|(_, copies)| copies.is_odd()) {
            total = &total ^ &calculator.at(position.numbers()).num(formula)?;
        }
        Ok(Some(total))
    }
}
