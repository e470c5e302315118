//! The engines that visit only what play reaches, and the choice between them.

use whowins_budget::{Budget, Stop};
use whowins_rules::{Error, Instance, Node, Set, Sum};

use crate::explore::Explorer;
use crate::{Search, Simd, Value, Wanted, WordSearch};

/// The steps that a depth-first search gets before a program is built for the rules.
pub(crate) const WARM_UP: u64 = 20_000;
/// The divisors of a larger number are quicker found one by one than by a sieve.
const LARGEST_SIEVED: u64 = 1 << 22;

pub(crate) struct Sparse {
    instance: Instance,
    /// Each engine is made when it is first needed, and takes its memory from this.
    budget: Budget,
    search: Option<Box<Search>>,
    words: Option<Box<WordSearch>>,
    may_use_words: bool,
    /// It is looked up at the first number that is too large to sieve.
    has_divisors: Option<bool>,
    explorer: Option<Explorer>,
    may_explore: bool,
    /// The steps that it has spent.
    pub spent: u64,
}

impl Sparse {
    pub fn new(instance: &Instance, budget: &Budget) -> Sparse {
        Sparse {
            instance: instance.clone(),
            budget: budget.clone(),
            search: None,
            words: None,
            may_use_words: true,
            has_divisors: None,
            explorer: None,
            may_explore: !instance.rules().has_splits(),
            spent: 0,
        }
    }

    /// The plain search.
    pub fn search(&mut self) -> &mut Search {
        self.search.get_or_insert_with(|| Box::new(Search::new(&self.instance, &self.budget)))
    }

    /// The value, unless that takes all its steps so far past `allowance`, or too much memory.
    /// A sum is under normal play, and its plies are not wanted.
    pub fn value_within(
        &mut self,
        allowance: u64,
        sum: &Sum,
        wanted: Wanted,
        budget: &Budget,
    ) -> Result<Option<Value>, Error> {
        let Some(left) = allowance.checked_sub(self.spent).filter(|&left| left > 0) else { return Ok(None) };
        let limited = budget.with_steps(left);
        let before = self.reached();
        let found = if allowance <= WARM_UP {
            self.depth_first(sum, wanted, &limited)
        } else {
            self.run(sum, wanted, &limited)
        };
        // A short search may end before its steps are counted.
        self.spent += limited.steps_spent().max(20 * self.reached().saturating_sub(before) as u64);
        match found {
            Err(Error::Stop(Stop::Steps | Stop::Memory)) => {
                budget.check()?;
                Ok(None)
            }
            found => found.map(Some),
        }
    }

    /// The same with no allowance.
    pub fn value(&mut self, sum: &Sum, wanted: Wanted, budget: &Budget) -> Result<Value, Error> {
        match self.value_within(WARM_UP, sum, wanted, budget)? {
            Some(value) => Ok(value),
            None => self.run(sum, wanted, budget),
        }
    }

    fn reached(&self) -> usize {
        self.search.as_ref().map_or(0, |search| search.reached()) + self.explorer.as_ref().map_or(0, Explorer::reached)
    }

    /// The search in words, or the plain one for good once that declines.
    fn depth_first(&mut self, sum: &Sum, wanted: Wanted, budget: &Budget) -> Result<Value, Error> {
        self.by_words(sum, budget)?.map_or_else(|| self.search().value(sum, wanted, budget), Ok)
    }

    fn by_words(&mut self, sum: &Sum, budget: &Budget) -> Result<Option<Value>, Stop> {
        if !self.may_use_words {
            return Ok(None);
        }
        let words = self.words.get_or_insert_with(|| Box::new(WordSearch::new(&self.instance, &self.budget)));
        let found = words.value(sum, budget);
        if matches!(found, Ok(None) | Err(Stop::Memory)) {
            self.words = None;
            self.may_use_words = found.is_err();
        }
        found
    }

    /// Whether it passes over most of the play that a dense table would hold.
    pub fn prunes(&self) -> bool {
        self.words.as_ref().is_some_and(|words| words.prunes())
    }

    /// Whether the search in words is the better one even for a long search.
    fn prefers_words(&mut self, sum: &Sum) -> bool {
        let nodes = || self.instance.tightened_moves().iter().flat_map(|rule| rule.nodes()).flat_map(Node::walk);
        let has_divisors = || nodes().any(|node| matches!(node, Node::Set(Set::Divisors(..))));
        let mut numbers = sum.parts().flat_map(|(position, _)| position.numbers());
        self.has_divisors == Some(true)
            || self.prunes()
            || (numbers.any(|number| *number > LARGEST_SIEVED.into())
                && *self.has_divisors.get_or_insert_with(has_divisors))
    }

    /// Explores, and goes depth first for good once the explorer gives up.
    fn run(&mut self, sum: &Sum, wanted: Wanted, budget: &Budget) -> Result<Value, Error> {
        if self.prefers_words(sum)
            && let Some(value) = self.by_words(sum, budget)?
        {
            return Ok(value);
        }
        if self.may_explore {
            let with_grundy = self.instance.has_grundy_values() && (wanted.grundy || sum.single().is_none());
            self.explorer.take_if(|explorer| with_grundy && !explorer.has_grundy());
            let explorer = self.explorer.get_or_insert_with(|| {
                budget.note(|| {
                    "breadth-first search with the block evaluator, through the positions that play reaches".to_owned()
                });
                Explorer::new(&self.instance, with_grundy, Simd::best(), budget)
            });
            match explorer.value(sum, budget) {
                Ok(Some(value)) => return Ok(value),
                Ok(None) | Err(Stop::Memory) => {
                    self.explorer = None;
                    self.may_explore = false;
                }
                Err(stop) => return Err(stop.into()),
            }
        }
        // Only the plain search knows a take-and-break game inside a wider one.
        if self.instance.rules().has_splits() && self.instance.width() > 1 {
            return self.search().value(sum, wanted, budget);
        }
        self.depth_first(sum, wanted, budget)
    }
}
