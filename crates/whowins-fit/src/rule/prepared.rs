//! A rule that is ready to be worked out many times.

use whowins_budget::Budget;
use whowins_rules::{Calculator, Cond, Datum, Error, Instance, Int, Node, Num, Outcome, Sum};

use super::{Formula, Hoist, Quantity, Rule, Verdict, input_kinds, inputs_of, unless_faulty};
use crate::automaton::Reader;

/// A [`Formula`] whose loops do no work twice.
#[derive(Clone, Debug)]
pub(crate) enum Trees {
    Outcome { lose: Cond, draw: Option<Cond> },
    Grundy(Num),
    Score(Num),
    Automaton(Reader),
}

/// A rule that is ready to be worked out many times, under any params.
#[derive(Clone, Debug)]
pub struct Prepared {
    pub(crate) given: Vec<Cond>,
    pub(crate) trees: Trees,
    quantity: Quantity,
}

impl Prepared {
    /// Prepares `rule`.
    pub fn new(rule: &Rule) -> Prepared {
        let mut hoist = Hoist::default();
        let given = rule.given.iter().map(|premise| hoist.cond(&premise.tree)).collect();
        let trees = match &rule.formula {
            Formula::Outcome { lose, draw } => {
                Trees::Outcome { lose: hoist.cond(&lose.tree), draw: draw.as_ref().map(|draw| hoist.cond(&draw.tree)) }
            }
            Formula::Grundy(value) => Trees::Grundy(hoist.num(&value.tree)),
            Formula::Score(value) => Trees::Score(hoist.num(&value.tree)),
            Formula::Automaton(automaton) => Trees::Automaton(Reader::new(automaton)),
        };
        Prepared { given, trees, quantity: rule.quantity() }
    }

    /// See [`Rule::quantity`].
    pub fn quantity(&self) -> Quantity {
        self.quantity
    }

    /// The expressions of its formula.
    pub(crate) fn formula_nodes(&self) -> impl Iterator<Item = Node<'_>> {
        let (first, second) = match &self.trees {
            Trees::Outcome { lose, draw } => (Some(Node::Cond(lose)), draw.as_ref().map(Node::Cond)),
            Trees::Grundy(value) | Trees::Score(value) => (Some(Node::Num(value)), None),
            Trees::Automaton(_) => (None, None),
        };
        first.into_iter().chain(second)
    }

    /// See [`Rule::at`].
    pub fn at(&self, instance: &Instance, inputs: &[Datum], budget: &Budget) -> Result<Option<Verdict>, Error> {
        let mut arranged = inputs.to_vec();
        for (input, kind) in arranged.iter_mut().zip(input_kinds(instance.game())) {
            if let (true, Some(members)) = (kind.has_bags(), input.as_list()) {
                budget.spend(4 * members.size())?;
                *input = kind.arranged(input.clone());
            }
        }
        Ok(unless_faulty(self.at_arranged(instance, &arranged, budget))?.flatten())
    }

    /// See [`Rule::at_sum`].
    pub fn at_sum(&self, instance: &Instance, sum: &Sum, budget: &Budget) -> Result<Option<Verdict>, Error> {
        inputs_of(instance, sum, budget)?.map_or(Ok(None), |inputs| self.at(instance, &inputs, budget))
    }

    fn at_arranged(&self, instance: &Instance, inputs: &[Datum], budget: &Budget) -> Result<Option<Verdict>, Error> {
        budget.spend(SET_UP_STEPS)?;
        let mut calculator = Calculator::new(instance.params(), budget);
        calculator.at_values(inputs.iter().cloned());
        for premise in &self.given {
            if !calculator.cond(premise)? {
                return Ok(None);
            }
        }
        Ok(Some(match &self.trees {
            Trees::Outcome { lose, draw } => Verdict::of_outcome(match draw {
                _ if calculator.cond(lose)? => Outcome::Lose,
                Some(draw) if calculator.cond(draw)? => Outcome::Draw,
                _ => Outcome::Win,
            }),
            Trees::Grundy(value) => Verdict::of_grundy(calculator.num(value)?),
            Trees::Score(value) => Verdict::of_score(calculator.num(value)?),
            Trees::Automaton(reader) => return reader.read(instance.game(), &mut calculator),
        }))
    }
}

/// What a fresh calculator costs.
const SET_UP_STEPS: u64 = 40;

impl Verdict {
    /// With no number.
    pub fn of_outcome(outcome: Outcome) -> Verdict {
        Verdict { outcome, number: None }
    }

    /// Under normal play.
    pub fn of_grundy(grundy: Int) -> Verdict {
        Verdict { outcome: if grundy.is_zero() { Outcome::Lose } else { Outcome::Win }, number: Some(grundy) }
    }

    /// By the final lead of the player who starts.
    pub fn of_score(score: Int) -> Verdict {
        Verdict { outcome: Outcome::of_lead(score.cmp(&Int::ZERO)), number: Some(score) }
    }
}
