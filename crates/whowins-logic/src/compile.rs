//! Formulas to automata.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use whowins_budget::Budget;

use crate::{Dfa, Error, Formula, Numeration, Track, atoms, sums};

/// Compiles formulas in one numeration, and remembers the shared ones.
pub struct Compiler {
    numeration: Numeration,
    /// By address; the entry keeps the formula alive, so the address is not reused.
    shared: FxHashMap<usize, (Arc<Formula>, Dfa)>,
}

impl Compiler {
    /// A compiler that remembers nothing yet.
    pub fn new(numeration: Numeration) -> Compiler {
        Compiler { numeration, shared: FxHashMap::default() }
    }

    /// How its automata write numbers.
    pub fn numeration(&self) -> Numeration {
        self.numeration
    }

    /// The set of tuples that satisfy `formula`. It may leave out tracks that do not matter.
    pub fn compile(&mut self, formula: &Formula, budget: &Budget) -> Result<Dfa, Error> {
        let numeration = self.numeration;
        match formula {
            Formula::Const(value) => Ok(Dfa::constant(numeration, (*value).into())),
            Formula::Zero(form) => sums::linear(numeration, form, true, budget),
            Formula::NonPositive(form) => sums::linear(numeration, form, false, budget),
            Formula::Multiple(form, modulus) => sums::multiple(numeration, form, modulus, budget),
            Formula::Has(track, pattern) => atoms::pattern(numeration, *track, *pattern, budget),
            Formula::Bitwise(table, tracks) => atoms::bitwise(numeration, *table, *tracks, budget),
            Formula::Accepts(dfa) if dfa.numeration() == numeration => Ok(dfa.clone()),
            Formula::Accepts(_) => Err(Error::Numeration),
            Formula::Shared(inner) => {
                let address = Arc::as_ptr(inner) as usize;
                if let Some((_, dfa)) = self.shared.get(&address) {
                    return Ok(dfa.clone());
                }
                let dfa = self.compile(inner, budget)?;
                self.shared.retain(|_, (formula, _)| Arc::strong_count(formula) > 1);
                self.shared.insert(address, (Arc::clone(inner), dfa.clone()));
                Ok(dfa)
            }
            Formula::Call(predicate, tracks) => {
                Ok(self.compile(&predicate.body, budget)?.over(&predicate.tracks, budget)?.on(tracks))
            }
            Formula::Not(inner) => self.compile(inner, budget)?.complement(budget),
            Formula::And(items) => {
                let mut all = self.compile(&items[0], budget)?;
                for item in &items[1..] {
                    if all.is_empty() {
                        break;
                    }
                    all = all.and(&self.compile(item, budget)?, budget)?;
                }
                Ok(all)
            }
            Formula::Or(items) => self.union(items, budget),
            Formula::Exists(tracks, body) => {
                let conjuncts = if let Formula::And(items) = body.as_ref() {
                    &items[..]
                } else {
                    std::slice::from_ref(body.as_ref())
                };
                let factors = conjuncts.iter().map(|item| self.compile(item, budget)).collect::<Result<_, _>>()?;
                self.eliminate(tracks.clone(), factors, budget)
            }
        }
    }

    /// By halves, so that a long list costs n log n.
    fn union(&mut self, items: &[Formula], budget: &Budget) -> Result<Dfa, Error> {
        match items {
            [] => Ok(Dfa::constant(self.numeration, 0)),
            [only] => self.compile(only, budget),
            _ => {
                let (left, right) = items.split_at(items.len() / 2);
                self.union(left, budget)?.or(&self.union(right, budget)?, budget)
            }
        }
    }

    /// Bucket elimination: each track is projected out of the product of only those factors that read it.
    fn eliminate(&self, mut hidden: Vec<Track>, mut factors: Vec<Dfa>, budget: &Budget) -> Result<Dfa, Error> {
        let width = |track: &Track, factors: &[Dfa]| {
            let read = factors.iter().filter(|factor| factor.tracks().contains(track)).flat_map(Dfa::tracks);
            read.collect::<std::collections::BTreeSet<_>>().len()
        };
        while let Some(&track) = hidden.iter().min_by_key(|track| width(track, &factors)) {
            let bucket: Vec<Dfa> = factors.extract_if(.., |factor| factor.tracks().contains(&track)).collect();
            let done: Vec<Track> =
                hidden.extract_if(.., |other| factors.iter().all(|factor| !factor.tracks().contains(other))).collect();
            factors.push(self.intersection(bucket, budget)?.project(&done, budget)?);
        }
        self.intersection(factors, budget)
    }

    /// The widest factor first: it ties the others' tracks together, which keeps the products small.
    fn intersection(&self, mut factors: Vec<Dfa>, budget: &Budget) -> Result<Dfa, Error> {
        factors.sort_by_key(|factor| (std::cmp::Reverse(factor.tracks().len()), factor.size()));
        let mut factors = factors.into_iter();
        let first = factors.next().unwrap_or_else(|| Dfa::constant(self.numeration, 1));
        factors.try_fold(first, |all, factor| all.and(&factor, budget))
    }
}
