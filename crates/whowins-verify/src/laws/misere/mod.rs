//! Misère sums of any size.
//!
//! | module | what it does |
//! | --- | --- |
//! | `nim` | the conditions under which all sums follow the rule of misère Nim |
//! | `quotient` | those under which they follow a multiplication table |
//! | `algebra` | checks either against the moves that the evaluator lists |
//! | `roster` | does so for finitely many parts |
//! | `periodic` | and for one heap of any size, by a period |
//! | `automatic` | decides the first by automata, for all positions |
//! | `formulas` | derives the first from two laws about one part, for every value of some params |
//! | `moves` | finds winning moves |

mod algebra;
mod automatic;
mod formulas;
mod moves;
mod nim;
mod periodic;
mod quotient;
mod roster;

use std::sync::Arc;

pub use algebra::Algebra;
pub use automatic::{Automatic, tameness};
pub use formulas::{GenusFormulas, Lawful};
pub use nim::Genus;
pub use periodic::Repeating;
pub use quotient::{Contexts, Quotient, Sums};
pub use roster::{Listed, Roster};
use whowins_budget::Budget;
use whowins_rules::{Bounds, Calculator, Cond, Convention, Error, Family, Int, Outcome, ParamValue, Position, Sum};

use super::Obligation;

/// Who wins each sum of the parts that it reaches, under misère play. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct MisereLaw(Arc<(Family, Reach)>);

/// How a law knows the values of parts.
#[derive(Debug)]
#[allow(missing_docs)]
pub enum Reach {
    Table(Algebra, Table),
    Automatic(Automatic),
    Lawful(Lawful),
}

/// The values of parts.
#[derive(Debug)]
#[allow(missing_docs)]
pub enum Table {
    Listed(Listed),
    Repeating(Repeating),
}

impl Table {
    /// The value of a legal position, if it has one.
    pub fn at(&self, position: Position<'_>) -> Option<u32> {
        match self {
            Table::Listed(listed) => listed.at(position),
            Table::Repeating(repeating) => repeating.table.at(position),
        }
    }
}

fn is_one_misere_game(family: &Family) -> bool {
    family.free().is_empty() && family.first().sum_convention().ok() == Some(Convention::Misere)
}

impl MisereLaw {
    /// Only a rule of proof calls this.
    fn new(family: &Family, reach: Reach) -> MisereLaw {
        MisereLaw(Arc::new((family.clone(), reach)))
    }

    /// The games that it is about.
    pub fn family(&self) -> &Family {
        &self.0.0
    }

    /// Its premises, over the free params.
    pub fn given(&self) -> &[Cond] {
        if let Reach::Lawful(lawful) = self.reach() { &lawful.alone.statement().given } else { &[] }
    }

    /// The implications of arithmetic that it rests on.
    pub fn obligations(&self) -> &[Obligation] {
        if let Reach::Lawful(lawful) = self.reach() { &lawful.obligations } else { &[] }
    }

    /// How it knows the values of parts.
    pub fn reach(&self) -> &Reach {
        &self.0.1
    }

    /// Whether it says nothing of some legal positions.
    pub fn is_bounded(&self) -> bool {
        let Reach::Table(_, Table::Listed(listed)) = self.reach() else { return false };
        let count = |Bounds { low, high }: &Bounds| Some((&(high.as_ref()? - low) + 1).max(Int::ZERO));
        let legal =
            self.family().first().bounds().iter().try_fold(Int::ONE, |all, bounds| Some(&all * &count(bounds)?));
        legal != Some(listed.entries().len().into())
    }

    /// Who wins a sum of legal positions under these values of all params; `None` where it does not say.
    pub fn outcome(&self, params: &[ParamValue], sum: &Sum, budget: &Budget) -> Result<Option<Outcome>, Error> {
        let Reach::Table(algebra, table) = self.reach() else {
            return Ok(self.genus(params, sum, budget)?.map(|genus| genus.outcome()));
        };
        let is_member = params == self.family().first().params();
        Ok(algebra.product(sum, |part| table.at(part)).filter(|_| is_member).map(|value| algebra.outcome(value)))
    }

    /// The genus of such a sum, where the law is that of misère Nim.
    pub fn genus(&self, params: &[ParamValue], sum: &Sum, budget: &Budget) -> Result<Option<Genus>, Error> {
        match self.reach() {
            Reach::Lawful(lawful) => lawful.genus(params, sum, budget),
            _ if params != self.family().first().params() => Ok(None),
            Reach::Table(Algebra::Quotient(_), _) => Ok(None),
            Reach::Table(algebra, table) => Ok(algebra.product(sum, |part| table.at(part)).map(Genus::of_code)),
            Reach::Automatic(Automatic { formulas: Some(formulas), .. }) => {
                formulas.genus(sum, &mut Calculator::new(params, budget)).map(Some)
            }
            Reach::Automatic(automatic) => automatic.genus(sum, budget),
        }
    }
}
