//! Induction on a formula. The guesser names the good moves, so no obligation has a quantifier of its own.

mod induction;
mod statement;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use induction::{Aim, Induction};
use rustc_hash::FxHashMap;
pub use statement::{Formula, Statement};
use whowins_budget::Budget;
use whowins_rules::{Calculator, Error, Family, Instance, Outcome, ParamValue, Position, Sum};

use super::{Choice, Entailment, Move, Obligation, Valuation};
use crate::error::Result;
use crate::{Goal, Ranking};

/// Good moves are sought in so many parts of a sum.
const MOST_PARTS_MOVED: usize = 64;

/// The moves that an induction rests on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Strategy([Vec<Choice>; 4]);

impl Strategy {
    /// Wherever a position calls for a move with this aim, one of these is such a move.
    pub fn choices(&self, aim: Aim) -> &[Choice] {
        &self.0[aim as usize]
    }

    /// Replaces the moves for one aim.
    pub fn set(&mut self, aim: Aim, choices: Vec<Choice>) {
        self.0[aim as usize] = choices;
    }
}

/// Decides obligations, and remembers those that hold.
#[derive(Debug, Default)]
pub struct Ledger {
    /// With the facts that each needs.
    shown: FxHashMap<Obligation, BTreeSet<&'static str>>,
}

impl Ledger {
    /// Whether `obligation` holds.
    pub fn decide(&mut self, obligation: &Obligation, budget: &Budget) -> Result<Entailment> {
        if self.shown.contains_key(obligation) {
            return Ok(Entailment::Holds);
        }
        let decided = obligation.decide(budget)?;
        if decided.entailment == Entailment::Holds {
            self.shown.insert(obligation.clone(), decided.facts().collect());
        }
        Ok(decided.entailment)
    }

    /// The law, where all its obligations hold.
    pub fn accept(
        &mut self,
        induction: &Induction,
        strategy: &Strategy,
        ranking: &Ranking,
        budget: &Budget,
    ) -> Result<Option<FormulaLaw>> {
        if !ranking.is_closed() {
            return Ok(None);
        }
        let mut obligations = induction.faultless();
        obligations.push(induction.endings());
        obligations.extend(induction.no_better_move());
        obligations.extend(induction.descent(ranking));
        obligations.extend(Aim::ALL.map(|aim| induction.good_move(aim, strategy.choices(aim), ranking)));
        let mut facts = BTreeSet::new();
        for obligation in &obligations {
            if self.decide(obligation, budget)? != Entailment::Holds {
                return Ok(None);
            }
            facts.extend(&self.shown[obligation]);
        }
        let (induction, strategy, ranking) = (induction.clone(), strategy.clone(), ranking.clone());
        Ok(Some(FormulaLaw(Arc::new(Proof { induction, strategy, ranking, obligations, facts }))))
    }
}

#[derive(Debug)]
struct Proof {
    induction: Induction,
    strategy: Strategy,
    ranking: Ranking,
    obligations: Vec<Obligation>,
    facts: BTreeSet<&'static str>,
}

/// A statement that is proved. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct FormulaLaw(Arc<Proof>);

impl FormulaLaw {
    /// The games that it is about.
    pub fn family(&self) -> &Family {
        self.induction().play().family()
    }

    /// What it says.
    pub fn statement(&self) -> &Statement {
        self.induction().statement()
    }

    /// The frame of its proof.
    pub fn induction(&self) -> &Induction {
        &self.0.induction
    }

    /// Its moves with this aim, each with the terms that name it. They may use [`Induction::wanted`].
    pub fn strategy(&self, aim: Aim) -> impl Iterator<Item = (&Choice, Move)> {
        self.0.strategy.choices(aim).iter().filter_map(|choice| Some((choice, self.induction().chosen(choice)?)))
    }

    /// Why play ends.
    pub fn ranking(&self) -> &Ranking {
        &self.0.ranking
    }

    /// All that was shown.
    pub fn obligations(&self) -> &[Obligation] {
        &self.0.obligations
    }

    /// What the facts are about that it may rest on, beside the arithmetic of sums and products.
    pub fn facts(&self) -> impl Iterator<Item = &'static str> {
        self.0.facts.iter().copied()
    }

    pub(super) fn knows(&self) -> Goal {
        self.statement().formula.goal()
    }

    pub(super) fn value(&self, params: &[ParamValue], sum: &Sum, budget: &Budget) -> Result<Option<Valuation>, Error> {
        let calculator = &mut Calculator::new(params, budget);
        if !self.family().has(params, calculator)? {
            return Ok(None);
        }
        self.induction().reading().value(sum, calculator)
    }

    pub(super) fn good_moves(
        &self,
        instance: &Instance,
        sum: &Sum,
        budget: &Budget,
    ) -> Result<Vec<(usize, Sum)>, Error> {
        let Some(whole) = self.value(instance.params(), sum, budget)? else { return Ok(Vec::new()) };
        let calculator = &mut Calculator::new(instance.params(), budget);
        let mut is_unpaired: FxHashMap<Position<'_>, bool> = FxHashMap::default();
        sum.parts().for_each(|(position, copies)| *is_unpaired.entry(position).or_default() ^= copies.is_odd());
        let mut moves = Vec::new();
        for (index, (position, _)) in sum.parts().enumerate() {
            let own = self.induction().reading().value(&Sum::of(position), calculator)?.and_then(|own| own.grundy);
            let aim = match (whole.outcome, own.zip(whole.grundy.as_ref())) {
                (Outcome::Lose, _) => break,
                (Outcome::Draw, _) => Aim::Draw,
                (Outcome::Win, Some((own, total))) => {
                    calculator.bind(self.induction().wanted(), &own ^ total);
                    Aim::Value
                }
                // The sum is won by its one part of unknown value that has no twin.
                (Outcome::Win, None) if whole.grundy.is_none() && is_unpaired[&position] => Aim::Win,
                (Outcome::Win, None) => continue,
            };
            if calculator.at(position.numbers()).cond(&self.induction().calls_for(aim))? {
                moves.extend(self.serving(aim, calculator)?.into_iter().map(|left| (index, left)));
            }
            if moves.len() >= MOST_PARTS_MOVED {
                break;
            }
        }
        moves.dedup();
        Ok(moves)
    }

    /// What the moves of the strategy leave that serve `aim` at the position of `calculator`.
    fn serving(&self, aim: Aim, calculator: &mut Calculator) -> Result<Vec<Sum>, Error> {
        let mut sums = Vec::new();
        for (_, step) in self.strategy(aim) {
            // A term may be an error where its move is not the one to make.
            match calculator.cond(&self.induction().serves(aim, &step, self.ranking())) {
                Ok(true) => sums.push(step.left(calculator)?),
                Ok(false) | Err(Error::Input(_)) => {}
                Err(stop) => return Err(stop),
            }
        }
        Ok(sums)
    }
}
