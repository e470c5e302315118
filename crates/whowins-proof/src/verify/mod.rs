//! The trusted rules. Only this module makes a [`Theorem`]; whatever is handed to it is a mere guess.

mod finite;
pub(crate) mod obligations;
mod ranking;
mod shift;
mod theorem;

use std::sync::Arc;

pub(crate) use finite::{exhaustion, guy_smith};
pub use ranking::{Ranking, Side};
pub(crate) use theorem::Knowledge;
pub use theorem::{Method, Theorem};
use whowins_budget::Budget;
use whowins_logic::{Compiler, Dfa, Formula, Numeration};
use whowins_rules::{Diagnostic, Evaluator, Instance, Int};

use crate::failure::{Attempt, Failure};
use crate::logic::{Model, ints, tracks, value_track};
use crate::values::{Goal, Values};
use obligations::{Obligation, Statement};

/// What the verifier says of a guess.
#[derive(Debug)]
pub enum Verdict {
    /// It is right at every legal position.
    Proved(Theorem),
    /// It contradicts the rules at this position, so it is wrong there or at one of its successors.
    Violated(Vec<Int>),
    /// It fits the rules, but nothing shows that the wins that it claims ever come.
    Unfounded,
}

/// Checks guesses about one game.
pub struct Verifier {
    pub(crate) model: Arc<Model>,
    compilers: Vec<Compiler>,
    /// A ranking that every move was shown to lower.
    ends: Option<Ranking>,
}

impl Verifier {
    /// Translates the rules, and shows that they are an error at no legal position.
    pub fn new(instance: &Instance, budget: &Budget) -> Result<Verifier, Failure> {
        let model = Arc::new(Model::new(instance, budget)?);
        let mut verifier = Verifier { model: Arc::clone(&model), compilers: Vec::new(), ends: None };
        let Some(position) = verifier.witness(&model.fault, verifier.numeration(), budget)? else {
            return Ok(verifier);
        };
        let mut evaluator = Evaluator::new(instance, budget);
        if evaluator.moves(&position)?.is_empty() {
            evaluator.stuck(&position)?;
        }
        Err(Failure::Rules(Diagnostic::new(format!(
            "the rules may be an error at {}",
            instance.game().describe(&position)
        ))))
    }

    /// The numeration for questions about the rules alone.
    pub(crate) fn numeration(&self) -> Numeration {
        self.model.numeration.unwrap_or(Numeration::Base(2))
    }

    pub(crate) fn compile(&mut self, formula: &Formula, numeration: Numeration, budget: &Budget) -> Attempt<Dfa> {
        let index =
            self.compilers.iter().position(|compiler| compiler.numeration() == numeration).unwrap_or_else(|| {
                self.compilers.push(Compiler::new(numeration));
                self.compilers.len() - 1
            });
        Ok(self.compilers[index].compile(formula, budget)?)
    }

    /// A position that satisfies `formula`, with some values of its other tracks.
    fn witness(&mut self, formula: &Formula, numeration: Numeration, budget: &Budget) -> Attempt<Option<Vec<Int>>> {
        let dfa = self.compile(formula, numeration, budget)?;
        let value = |found: &[_], track| {
            dfa.tracks().binary_search(&track).map_or_else(|_| Default::default(), |at| Clone::clone(&found[at]))
        };
        Ok(dfa
            .shortest()
            .map(|found| ints(tracks(self.model.instance.width()).into_iter().map(|track| value(&found, track)))))
    }

    /// Where the first obligation that does not hold fails.
    fn violation(
        &mut self,
        obligations: &[Obligation],
        numeration: Numeration,
        budget: &Budget,
    ) -> Attempt<Option<Vec<Int>>> {
        obligations
            .iter()
            .map(|obligation| self.witness(&obligation.violation, numeration, budget))
            .find_map(Result::transpose)
            .transpose()
    }

    /// All the positions at which `values` contradict the rules.
    pub(crate) fn violations(&mut self, values: &Values, budget: &Budget) -> Attempt<Dfa> {
        let here = tracks(self.model.instance.width());
        let at_position = |Obligation { violation, .. }| {
            Formula::exists(
                &Vec::from_iter(violation.free().into_iter().filter(|track| !here.contains(track))),
                violation,
            )
        };
        let all = Formula::any(
            obligations::recurrence(&self.model, &Statement::of(values, budget)?).into_iter().map(at_position),
        );
        Ok(self.compile(&all, values.dfa().numeration(), budget)?.over(&here, budget)?)
    }

    /// Whether every move lowers `ranking`. If so, all play ends, and later proofs rely on it.
    pub fn accept_ranking(&mut self, ranking: &Ranking, budget: &Budget) -> Result<bool, Failure> {
        let holds = self
            .violation(&obligations::termination(&self.model, ranking, budget)?, self.numeration(), budget)?
            .is_none();
        if holds {
            self.ends = Some(ranking.clone());
        }
        Ok(holds)
    }

    /// The ranking that shows that all play ends, once one is accepted.
    pub fn ranking(&self) -> Option<&Ranking> {
        self.ends.as_ref()
    }

    /// Induction on a ranking: `values` are right if they follow the rules at every position and play ends.
    /// Where not all play ends, it is enough that best play lowers one of `fallbacks`.
    pub fn induction(&mut self, values: &Values, fallbacks: &[Ranking], budget: &Budget) -> Result<Verdict, Failure> {
        let model = Arc::clone(&self.model);
        let numeration = values.dfa().numeration();
        let instance = &model.instance;
        let graph_track = matches!(values, Values::Graph(_)).then(|| value_track(0));
        let meaningful = match values {
            Values::Outcomes(dfa) => !instance.rules().has_splits() && dfa.outputs().iter().all(|&output| output < 3),
            _ => instance.has_grundy_values(),
        };
        if !meaningful
            || values.dfa().tracks() != Vec::from_iter(tracks(instance.width()).into_iter().chain(graph_track))
        {
            return Err(Failure::Rules(Diagnostic::new("the guess is not about this game's positions")));
        }
        let statement = Statement::of(values, budget)?;
        if let Some(position) = self.violation(&obligations::recurrence(&model, &statement), numeration, budget)? {
            return Ok(Verdict::Violated(position));
        }
        let proved = |ranking: &Ranking, idle| {
            let method = Method::Induction { numeration, ranking: ranking.clone(), idle };
            Ok(Verdict::Proved(Theorem::new(instance, Knowledge::Automatic(values.clone()), method, Some(&model))))
        };
        if let Some(ranking) = &self.ends {
            return proved(ranking, None);
        }
        for (ranking, idle) in fallbacks
            .iter()
            .filter(|_| values.goal() == Goal::Outcome)
            .flat_map(|ranking| [(ranking, Side::Loser), (ranking, Side::Winner)])
        {
            if self
                .violation(&obligations::progress(&model, &statement, ranking, idle, budget)?, numeration, budget)?
                .is_none()
            {
                return proved(ranking, Some(idle));
            }
        }
        Ok(Verdict::Unfounded)
    }
}
