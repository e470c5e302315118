//! Deciding formulas about one game. The arguments that need that are methods of [`Verifier`].

use std::sync::Arc;

use whowins_budget::Budget;
use whowins_logic::{Compiler, Dfa, Formula, Numeration};
use whowins_rules::{Diagnostic, Evaluator, Instance, Int, Position};
use whowins_words::words;

use crate::Ranking;
use crate::error::{Error, Result};
use crate::obligations::{self, Obligation};
use crate::translation::{Model, ints, tracks};

/// Checks guesses about one game, whose rules are within the logic and are an error at no legal position.
pub struct Verifier {
    model: Arc<Model>,
    /// One for each numeration that was used. Each remembers its automata.
    compilers: Vec<Compiler>,
    /// A ranking that every move was shown to lower.
    ends: Option<Ranking>,
}

impl Verifier {
    /// Translates the rules, and shows that they are an error at no legal position.
    pub fn new(instance: &Instance, budget: &Budget) -> Result<Verifier> {
        let model = Arc::new(Model::new(instance, budget)?);
        let mut verifier = Verifier { model: Arc::clone(&model), compilers: Vec::new(), ends: None };
        let Some(numbers) = verifier.witness(&model.fault, verifier.numeration(), budget)? else {
            return Ok(verifier);
        };
        // The evaluator has the words for the error.
        let mut evaluator = Evaluator::new(instance, budget);
        let position = Position::new(&numbers);
        if evaluator.moves(position)?.is_empty() {
            evaluator.stuck(position)?;
        }
        let position = instance.game().describe(position);
        Err(Error::Rules(Diagnostic::new(words!(
            "the rules may be an error at {position}",
            "规则在局面 {position} 可能出错"
        ))))
    }

    /// The rules as formulas.
    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// The numeration for questions about the rules alone.
    pub fn numeration(&self) -> Numeration {
        self.model.numeration.unwrap_or(Numeration::Base(2))
    }

    /// The automaton of `formula`.
    pub fn compile(&mut self, formula: &Formula, numeration: Numeration, budget: &Budget) -> Result<Dfa> {
        let known = self.compilers.iter().position(|compiler| compiler.numeration() == numeration);
        let index = known.unwrap_or(self.compilers.len());
        if known.is_none() {
            self.compilers.push(Compiler::new(numeration));
        }
        Ok(self.compilers[index].compile(formula, budget)?)
    }

    /// A position that satisfies `formula`, with some values of its other tracks.
    pub(crate) fn witness(
        &mut self,
        formula: &Formula,
        numeration: Numeration,
        budget: &Budget,
    ) -> Result<Option<Vec<Int>>> {
        let dfa = self.compile(formula, numeration, budget)?;
        let Some(found) = dfa.shortest().map(ints) else { return Ok(None) };
        // A coordinate that the formula does not mention may be anything.
        let value = |track| dfa.tracks().binary_search(track).map_or(Int::ZERO, |index| found[index].clone());
        Ok(Some(tracks(self.model.instance.width()).iter().map(value).collect()))
    }

    /// Where the first obligation that does not hold fails.
    pub(crate) fn violation(
        &mut self,
        obligations: &[Obligation],
        numeration: Numeration,
        budget: &Budget,
    ) -> Result<Option<Vec<Int>>> {
        for obligation in obligations {
            if let Some(position) = self.witness(&obligation.violation, numeration, budget)? {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    /// Whether every move lowers `ranking`. If so, all play ends, and later proofs rely on it.
    pub fn accept_ranking(&mut self, ranking: &Ranking, budget: &Budget) -> Result<bool> {
        let termination = obligations::termination(&self.model, ranking, budget)?;
        let holds = self.violation(&termination, self.numeration(), budget)?.is_none();
        if holds {
            self.ends = Some(ranking.clone());
        }
        Ok(holds)
    }

    /// The ranking that shows that all play ends, once one is accepted.
    pub fn ranking(&self) -> Option<&Ranking> {
        self.ends.as_ref()
    }
}
