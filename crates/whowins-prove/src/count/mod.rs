//! What the rows of a table add up to, from a theorem or a law, in a time that grows with the digits of the bounds.
//!
//! | module | what it does |
//! | --- | --- |
//! | `rows` | turns the filter and the sum into automata |
//! | `members` | adds up the members of one automaton within the box |

mod members;
mod rows;

use rows::Rows;
use whowins_budget::Budget;
use whowins_logic::{Dfa, Formula, Numeration};
use whowins_rules::{Calculator, CmpOp, Cond, Int, Node, Num, Outcome, PartRule};
use whowins_table::{Listing, Summary};
use whowins_verify::laws::FormulaLaw;
use whowins_verify::translation::{Model, value_track};
use whowins_verify::{Goal, LegalValues, Values};

use crate::claim::numeration_of;
use crate::obstacle::{Attempt, Obstacle};
use crate::{Formulas, Proved, Prover};

/// A [`Summary`] of any number of rows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Totals {
    pub outcomes: [Int; 3],
    pub grundy_max: Option<Int>,
    pub grundy_sum: Int,
    pub sum: Int,
}

impl Totals {
    /// How many rows there are.
    pub fn rows(&self) -> Int {
        self.outcomes.iter().fold(Int::ZERO, |rows, count| &rows + count)
    }

    /// Adds the rows of `summary`, `times` over.
    pub fn add_times(&mut self, summary: &Summary, times: &Int) {
        let add = |total: &mut Int, part: Int| *total = &*total + &(&part * times);
        self.outcomes.iter_mut().zip(summary.outcomes).for_each(|(total, count)| add(total, count.into()));
        add(&mut self.grundy_sum, summary.grundy_sum.into());
        add(&mut self.sum, summary.sum.clone());
        self.grundy_max = self.grundy_max.take().max(summary.grundy_max.filter(|_| !times.is_zero()).map(Int::from));
    }
}

impl From<Summary> for Totals {
    fn from(summary: Summary) -> Totals {
        let mut totals = Totals::default();
        totals.add_times(&summary, &Int::ONE);
        totals
    }
}

/// What counting finds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Counted {
    /// Those of the kept rows.
    Totals(Totals),
    /// The inputs of the first row at which the start, the filter or the sum is an error.
    Fault(Vec<Int>),
}

/// The summary of a listing, to be counted. The listing is on numbers, and needs no plies.
pub struct Census<'a>(pub &'a Listing<'a>);

impl Census<'_> {
    /// What a theorem must know for it.
    pub fn goal(&self) -> Goal {
        if self.0.needs().grundy && self.0.instance.has_grundy_values() { Goal::Grundy } else { Goal::Outcome }
    }

    /// The filter and the sum.
    pub fn expressions(&self) -> impl Iterator<Item = Node<'_>> {
        let filter = self.0.filter.iter().map(|(filter, _)| Node::Cond(filter));
        filter.chain(self.0.sum.iter().map(|(sum, _)| Node::Num(sum)))
    }

    /// The first numeration that a part of these needs.
    fn numeration_in<'a>(&self, nodes: impl Iterator<Item = Node<'a>>, budget: &Budget) -> Option<Numeration> {
        let variables = self.0.ranges.len() + Listing::COLUMNS.len();
        nodes.flat_map(Node::walk).find_map(|node| match node {
            Node::Cond(cond) => numeration_of(cond, variables, budget).ok()?,
            Node::Num(num) => numeration_of(&num.clone().compare(CmpOp::Eq, Num::Var(0)), variables, budget).ok()?,
            _ => None,
        })
    }

    /// Counts by a theorem for [`Census::goal`]. Where the expressions need another numeration, one is sought in that.
    pub fn by_theorem(&self, theorem: &Proved, budget: &Budget) -> Result<Counted, Obstacle> {
        let needed = self.numeration_in(self.expressions(), budget);
        let mut known = theorem.inputs_in(needed, budget).map_err(|error| in_counting(error.into()))?;
        if needed.is_some_and(|needed| needed != known.legal.numeration()) {
            let other = Prover::new(self.0.instance, self.goal(), budget).preferring(needed).run(budget)?;
            known = other.inputs_in(needed, budget)?;
        }
        self.count(&known, budget).map_err(in_counting)
    }

    /// Counts by a law whose formula automata can read, once the params are put in.
    pub fn by_law(&self, law: &FormulaLaw, budget: &Budget) -> Result<Counted, Obstacle> {
        self.values_of(law, budget).and_then(|known| self.count(&known, budget)).map_err(in_counting)
    }

    fn values_of(&self, law: &FormulaLaw, budget: &Budget) -> Attempt<LegalValues> {
        let instance = self.0.instance;
        let (params, start) = (instance.params(), &instance.rules().start);
        let mut calculator = Calculator::new(params, budget);
        if !law.family().has(params, &mut calculator)? || !calculator.cond(&Cond::all(law.statement().given.clone()))? {
            return Err(Obstacle::NoPattern);
        }
        let Formulas { lose, draw, grundy, .. } = Formulas::at_start(&law.statement().formula, start, self.goal());
        let bound =
            |cond: Option<Cond>| Ok::<_, Obstacle>(cond.ok_or(Obstacle::NoPattern)?.with_params(params, budget));
        let (lose, draw) = (bound(lose)?, bound(draw)?);
        let grundy = grundy.map(|grundy| grundy.with_params(params, budget));

        let nodes = [Node::Cond(&lose), Node::Cond(&draw)].into_iter().chain(grundy.as_ref().map(Node::Num));
        let nodes = nodes.chain(start.iter().flat_map(PartRule::nodes)).chain(self.expressions());
        let numeration = self.numeration_in(nodes, budget).unwrap_or(Numeration::Base(2));
        let mut rows = Rows::new(&self.0.ranges, numeration, budget);
        let values = match self.goal() {
            Goal::Outcome => Values::of_sets(&rows.holding(&lose)?, &rows.holding(&draw)?, budget)?,
            Goal::Grundy => Values::Graph(rows.equal(&grundy.ok_or(Obstacle::NoPattern)?, 1, value_track(0))?),
        };
        let (pieces, fault) = Model::start(instance, budget)?;
        let starts = Formula::any(pieces.iter().map(|piece| piece.some(Formula::Const(true))));
        Ok(LegalValues { legal: rows.satisfying(&Formula::all([starts, !fault]))?, values })
    }

    fn count(&self, known: &LegalValues, budget: &Budget) -> Attempt<Counted> {
        let listing = self.0;
        let inputs = listing.ranges.len();
        let [outcome_column, _, grundy_column] = [0, 1, 2].map(|column| Num::Var(inputs + column));
        let graph = (self.goal() == Goal::Grundy).then(|| known.values.graph(budget)).transpose()?;
        let mut rows = Rows::new(&listing.ranges, known.legal.numeration(), budget);
        let mut faulty = vec![rows.satisfying(&Model::start(listing.instance, budget)?.1)?];

        // The rows of each outcome are taken apart, so that it is a constant in their expressions.
        let mut groups: Vec<(Outcome, Dfa, Option<Num>)> = Vec::new();
        for outcome in Outcome::ALL {
            let column = |leaf: &Num| match leaf {
                _ if *leaf == outcome_column => Some((outcome as usize).into()),
                _ if *leaf == grundy_column && graph.is_none() => Some(Int::from(-1).into()),
                _ => None,
            };
            let mut kept = known.set(outcome, budget)?;
            if let Some(graph) = &graph {
                kept = kept.and(graph, budget)?;
            }
            if let Some((filter, _)) = &listing.filter {
                let filter = filter.substitute(&column);
                faulty.push(kept.and(&rows.failing(Node::Cond(&filter))?, budget)?);
                kept = kept.and(&rows.holding(&filter)?, budget)?;
            }
            if let Some((sum, _)) = &listing.sum {
                let is_undefined = graph.is_none() && Node::Num(sum).mentions(&grundy_column);
                let fails =
                    if is_undefined { kept.clone() } else { rows.failing(Node::Num(&sum.substitute(&column)))? };
                faulty.push(kept.and(&fails, budget)?);
            }
            groups.push((outcome, kept, listing.sum.as_ref().map(|(sum, _)| sum.substitute(&column))));
        }
        let firsts = faulty.iter().map(|set| Ok(rows.members(set)?.first()?)).collect::<Attempt<Vec<_>>>()?;
        if let Some(first) = firsts.into_iter().flatten().min() {
            return Ok(Counted::Fault(first));
        }

        let mut totals = Totals::default();
        for (outcome, kept, sum) in groups {
            let members = rows.members(&kept)?;
            totals.outcomes[outcome as usize] = members.total(&[])?;
            if graph.is_some() {
                totals.grundy_sum = &totals.grundy_sum + &members.total(&[inputs])?;
                totals.grundy_max = totals.grundy_max.max(members.greatest(inputs)?);
            }
            if let Some(sum) = sum {
                totals.sum = &totals.sum + &rows.sum(&kept, &sum)?;
            }
        }
        Ok(Counted::Totals(totals))
    }
}

/// What the logic lacks here need not be in the rules.
fn in_counting(obstacle: Obstacle) -> Obstacle {
    if let Obstacle::Outside(what) = obstacle { Obstacle::Beyond(what) } else { obstacle }
}
