//! The rounds of a search. Each finds a rational solution, and adds something true that rules it out: a case split that
//! no integer escapes, or a fact about products. So a refutation is sure, though not every false system gets one.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use rustc_hash::FxHashMap;
use whowins_budget::{Budget, Meter, Stop};

use crate::poly::Monomial;
use crate::products::{Products, Progress};
use crate::sat::Sat;
use crate::simplex::{Row, Simplex};
use crate::{Halt, Node, Poly, Problem, Prop, narrow};

/// How many case splits are made, and how often a fact is added that fits only the solution at hand.
const MOST_SPLITS: usize = 600;
const MOST_LOCAL_FACTS: usize = 60;
/// What a node takes, with its clauses and a fair share of learnt ones.
const NODE_BYTES: u64 = 2048;

/// A value for each monomial of a problem.
#[derive(Clone, Debug, Default)]
pub struct Model(pub(crate) BTreeMap<Monomial, i128>);

impl Model {
    /// The value of `poly`, from those of its unknowns. One that nothing bounds is 0.
    pub fn value(&self, poly: &Poly) -> BigInt {
        let of = |unknown| BigInt::from(self.0.get(&[unknown][..]).copied().unwrap_or(0));
        poly.terms().map(|(monomial, by)| monomial.iter().copied().map(of).product::<BigInt>() * by).sum()
    }
}

/// Whether a system has a solution in integers.
#[derive(Clone, Debug)]
pub enum Answer {
    /// It has none.
    Refuted,
    /// This is one.
    Solved(Model),
    /// This would be one if its products were right.
    Near(Model),
    /// The search was given up.
    Unknown,
}

struct Search {
    sat: Sat,
    simplex: Simplex,
    /// What each quantity of the simplex is.
    forms: Vec<Poly>,
    quantities: FxHashMap<Poly, usize>,
    /// The quantity of each monomial.
    monomials: BTreeMap<Monomial, usize>,
    /// By quantity: its upper bounds, and the nodes that state them.
    ladders: FxHashMap<usize, BTreeMap<i128, Prop>>,
    asserted: usize,
    meter: Meter,
}

impl Problem {
    /// Looks for integers that keep all assertions. The facts about products that it uses stay among those.
    pub fn solve(&mut self, budget: &Budget) -> Result<Answer, Stop> {
        let mut search = Search {
            sat: Sat::default(),
            simplex: Simplex::default(),
            forms: Vec::new(),
            quantities: FxHashMap::default(),
            monomials: BTreeMap::new(),
            ladders: FxHashMap::default(),
            asserted: 0,
            meter: budget.meter(),
        };
        match search.run(self) {
            Ok(answer) => Ok(answer),
            Err(Halt::Overflow) => Ok(Answer::Unknown),
            Err(Halt::Stop(stop)) => Err(stop),
        }
    }
}

impl Search {
    fn run(&mut self, problem: &mut Problem) -> Result<Answer, Halt> {
        let mut room = self.meter.budget().reservation();
        let (mut splits, mut local_facts) = (0, 0);
        loop {
            let nodes = problem.nodes().len() as u64;
            room.resize(nodes * (NODE_BYTES + 16 * problem.unknowns() as u64))?;
            self.catch_up(problem)?;
            if !self.sat.solve(&mut self.simplex, &mut self.meter)? {
                return Ok(Answer::Refuted);
            }
            if let Some((form, below)) = self.split(splits) {
                splits += 1;
                if splits > MOST_SPLITS {
                    return Ok(Answer::Unknown);
                }
                problem.at_most(&form, &Poly::of(below));
                continue;
            }
            let whole = |&quantity| {
                let (numerator, denominator) = self.simplex.value(quantity);
                numerator / denominator
            };
            let model = Model(self.monomials.iter().map(|(key, quantity)| (key.clone(), whole(quantity))).collect());
            match Products::new(&model)?.correct(problem, &mut self.meter)? {
                Progress::AllRight => return Ok(Answer::Solved(model)),
                Progress::General => {}
                Progress::Local if local_facts == MOST_LOCAL_FACTS => return Ok(Answer::Near(model)),
                Progress::Local => local_facts += 1,
            }
        }
    }

    /// Takes in the nodes and the assertions that are new.
    fn catch_up(&mut self, problem: &Problem) -> Result<(), Halt> {
        self.sat.backtrack(0, &mut self.simplex);
        for (index, node) in problem.nodes().iter().enumerate().skip(self.sat.nodes()) {
            self.meter.tick(50)?;
            let prop = Prop::of(index);
            self.sat.add_node(matches!(node, Node::All(_)));
            let mut atom = None;
            match node {
                Node::Free => {}
                Node::All(items) => {
                    items.iter().for_each(|&item| self.sat.add_clause(vec![!prop, item]));
                    self.sat.add_clause(items.iter().map(|&item| !item).chain([prop]).collect());
                }
                Node::AtMost(form, bound) => {
                    let (quantity, bound) = *atom.insert((self.quantity(form)?, narrow(bound)?));
                    let ladder = self.ladders.entry(quantity).or_default();
                    if let Some((_, &tighter)) = ladder.range(..bound).next_back() {
                        self.sat.add_clause(vec![!tighter, prop]);
                    }
                    if let Some((_, &looser)) = ladder.range(bound..).next() {
                        self.sat.add_clause(vec![!prop, looser]);
                    }
                    ladder.insert(bound, prop);
                }
            }
            self.simplex.add_node(atom);
        }
        problem.assertions()[self.asserted..].iter().for_each(|&(prop, _)| self.sat.add_clause(vec![prop]));
        self.asserted = problem.assertions().len();
        Ok(())
    }

    /// The quantity that stands for a form without a constant.
    fn quantity(&mut self, form: &Poly) -> Result<usize, Halt> {
        if let Some(&known) = self.quantities.get(form) {
            return Ok(known);
        }
        let quantity = match form.terms().next() {
            Some((monomial, _)) if *form == Poly::monomial(monomial) => {
                // Every product is that of two other quantities.
                if let [first, rest @ ..] = monomial
                    && !rest.is_empty()
                {
                    self.quantity(&Poly::monomial(&[*first]))?;
                    self.quantity(&Poly::monomial(rest))?;
                }
                *self.monomials.entry(monomial.to_vec()).or_insert(self.simplex.add_unknown())
            }
            _ => {
                let terms =
                    form.terms().map(|(monomial, by)| Ok((self.quantity(&Poly::monomial(monomial))?, narrow(by)?)));
                let terms: Vec<(usize, i128)> = terms.collect::<Result<_, Halt>>()?;
                self.simplex.add_sum(&terms)?
            }
        };
        self.forms.push(form.clone());
        self.quantities.insert(form.clone(), quantity);
        Ok(quantity)
    }

    /// An integer form whose value is now a fraction, and the integer below that.
    fn split(&self, round: usize) -> Option<(Poly, BigInt)> {
        let is_unknown = |row: &&Row| self.forms[row.quantity].terms().len() == 1;
        let fractions = self.simplex.rows.iter().filter(is_unknown).filter(|row| row.numerator % row.denominator != 0);
        // Splitting on an unknown alone may go on for ever, as in 2x − 2y = 1. Gomory's form is x − y there.
        let gomory = |row: &Row| {
            let mut form = self.forms[row.quantity].clone();
            let mut below = BigInt::from(row.numerator.div_euclid(row.denominator));
            for (&by, &(quantity, value)) in row.coefficients.iter().zip(&self.simplex.columns) {
                let nearest = by.signum() * ((by.abs() + (row.denominator - 1) / 2) / row.denominator);
                if nearest != 0 {
                    form = &form - &self.forms[quantity].map(|own| own * nearest);
                    below -= BigInt::from(nearest) * value;
                }
            }
            (form, below)
        };
        let plain = |row: &Row| (self.forms[row.quantity].clone(), row.numerator.div_euclid(row.denominator).into());
        let size = |(form, below): &(Poly, BigInt)| form.terms().map(|(_, by)| by.bits()).sum::<u64>() + below.bits();
        if round % 3 == 2 { fractions.map(plain).min_by_key(size) } else { fractions.map(gomory).min_by_key(size) }
    }
}
