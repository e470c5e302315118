//! The search for a theorem. A wrong numeration and a game with no automaton look alike, so every way of guessing gets
//! a share of steps in turn, and the shares grow.

mod ways;

use std::path::{Path, PathBuf};

use whowins_budget::{Budget, Stop};
use whowins_logic::Numeration;
use whowins_rules::{BinOp, Convention, Instance, Node, Num};
use whowins_table::Solver;

use super::rankings;
use super::sieve::Sieve;
use crate::answers::{Formulas, Periodic, bounded};
use crate::failure::{Attempt, Failure};
use crate::layout::Layout;
use crate::values::Goal;
use crate::verify::{Ranking, Theorem, Verdict, Verifier, exhaustion, guy_smith};

/// The steps that each way of guessing gets in the first round; about a millisecond.
const FIRST_SHARE: u64 = 100_000;
/// No guess is made from a larger table.
const MAX_CELLS: u64 = 1 << 25;
const MAX_COLOURS: u64 = 400;

/// A way of guessing, and how far it has come.
#[derive(Clone, Copy, Debug)]
enum Way {
    /// Solve all of finitely many positions.
    Exhaust,
    /// Look for a period among this many heaps.
    Repeat(usize),
    /// Learn from the numbers with this many digits.
    Learn(Numeration, usize),
    /// Fit a formula to the heaps below this size.
    Fit(u64),
}

impl Way {
    /// Its part of a round's `steps`. A period is likeliest and cheapest to check; other numerations are less likely
    /// than base 2, and dearer on many tracks.
    fn share(self, steps: u64, heaps: u64) -> u64 {
        match self {
            Way::Repeat(_) => steps.saturating_mul(3),
            Way::Learn(Numeration::Base(3..), _) => steps / (2 * heaps * heaps),
            Way::Learn(Numeration::Fibonacci, _) if heaps > 2 => steps / (2 * heaps),
            Way::Fit(_) => steps / 2,
            _ => steps,
        }
    }
}

/// A search for a theorem about one instance, which can be continued with more budget.
pub struct Prover {
    instance: Instance,
    asked: Goal,
    /// Splits and sums need Grundy values, whatever was asked.
    goal: Goal,
    checkpoint: Option<PathBuf>,
    preferred: Option<Numeration>,
    layout: Layout,
    solver: Solver,
    sieve: Option<Sieve>,
    verifier: Option<Verifier>,
    fallbacks: Vec<Ranking>,
    /// `None` until the rules are translated.
    ways: Option<Vec<Way>>,
    share: u64,
    /// The periods that were refuted.
    refuted: Vec<(usize, usize)>,
    unfounded: bool,
    /// The Grundy values that a search for an octal game's period reached.
    octal_values: Vec<u16>,
}

/// Finds and proves the values of all legal positions.
pub fn find_theorem(instance: &Instance, goal: Goal, budget: &Budget) -> Result<Theorem, Failure> {
    Prover::new(instance, goal, budget).run(budget)
}

impl Prover {
    /// A search that has not begun. Its tables take their memory from `budget`.
    pub fn new(instance: &Instance, asked: Goal, budget: &Budget) -> Prover {
        let rules = instance.rules();
        Prover {
            instance: instance.clone(),
            asked,
            goal: if rules.has_splits() || !rules.starts_single() { Goal::Grundy } else { asked },
            checkpoint: None,
            preferred: None,
            layout: Layout::new(instance, MAX_COLOURS),
            solver: Solver::new(instance, budget),
            sieve: None,
            verifier: None,
            fallbacks: Vec::new(),
            ways: None,
            share: FIRST_SHARE,
            refuted: Vec::new(),
            unfounded: false,
            octal_values: Vec::new(),
        }
    }

    /// Lets the search for an octal game's period resume from this file, and save to it.
    #[must_use]
    pub fn with_checkpoint(self, path: Option<&Path>) -> Prover {
        Prover { checkpoint: path.map(Path::to_owned), ..self }
    }

    /// Tries only this numeration, where the rules leave the choice.
    #[must_use]
    pub(crate) fn preferring(self, preferred: Option<Numeration>) -> Prover {
        Prover { preferred, ..self }
    }

    /// Frees its tables, and gives the Grundy values that a search for an octal game's period reached.
    pub(crate) fn abandon(&mut self, budget: &Budget) -> Vec<u16> {
        self.solver = Solver::new(&self.instance, budget);
        std::mem::take(&mut self.octal_values)
    }

    /// Whether a guess about the inputs is known to be false. Only rules within the logic can show that.
    pub(crate) fn refutes(&mut self, formulas: &Formulas, period: Option<&Periodic>, budget: &Budget) -> Attempt<bool> {
        if period.is_some() && !self.refuted.is_empty() {
            return Ok(true);
        }
        let direct = self.instance.rules().starts_at_inputs(self.instance.game().inputs.len());
        let Some(verifier) = self.verifier.as_mut().filter(|_| direct) else { return Ok(false) };
        let verdict = bounded(20_000_000, budget, |budget| {
            let Some(values) =
                formulas.to_values(self.goal, self.instance.width(), verifier.model.numeration, budget)?
            else {
                return Ok(None);
            };
            verifier.induction(&values, &[], budget).map(Some)
        })?;
        Ok(matches!(verdict, Some(Verdict::Violated(_))))
    }

    /// Searches until there is a theorem or `budget` is spent. After a stop it may be called again.
    pub fn run(&mut self, budget: &Budget) -> Result<Theorem, Failure> {
        let mut ways = match self.ways.take() {
            Some(ways) => ways,
            None => {
                if let Some(theorem) = self.octal(budget)? {
                    return Ok(theorem.asking(self.asked));
                }
                self.prepare(budget)?
            }
        };
        let result = self.rounds(&mut ways, budget);
        self.ways = Some(ways);
        result.map(|theorem| theorem.asking(self.asked))
    }

    fn octal(&mut self, budget: &Budget) -> Attempt<Option<Theorem>> {
        if self.goal == Goal::Grundy && self.instance.sum_convention().map_err(Failure::Rules)? != Convention::Normal {
            return Err(Failure::MisereSums);
        }
        // Without splits, induction gives a proof that is easier to follow and can be exported.
        if !self.instance.rules().has_splits() && self.checkpoint.is_none() {
            return Ok(None);
        }
        guy_smith(&self.instance, self.checkpoint.as_deref(), &mut self.octal_values, budget)
    }

    fn prepare(&mut self, budget: &Budget) -> Attempt<Vec<Way>> {
        let mut ways =
            Vec::from_iter(Layout::new(&self.instance, MAX_CELLS / 8).heaps.is_empty().then_some(Way::Exhaust));
        let mut verifier = match self.verifier.take().map_or_else(|| Verifier::new(&self.instance, budget), Ok) {
            Ok(verifier) => verifier,
            Err(Failure::Outside(_)) if !ways.is_empty() => return Ok(ways),
            Err(failure) => return Err(failure),
        };
        let ends = rankings::find(&mut verifier, budget);
        let numerations =
            verifier.model.numeration.or(self.preferred).map_or_else(|| self.suggested(), |needed| vec![needed]);
        self.verifier = Some(verifier);
        if !ends? {
            if self.goal == Goal::Grundy {
                return if ways.is_empty() { Err(Failure::NoRanking) } else { Ok(ways) };
            }
            self.fallbacks =
                rankings::candidates(&self.instance).into_iter().take(24).map(|num| Ranking(vec![num])).collect();
        }
        if let Some(verifier) = self.verifier.as_mut().filter(|_| self.goal == Goal::Outcome) {
            self.sieve = Sieve::new(verifier, &self.layout, budget)?;
        }
        // Induction explains more than a table does, so it goes first.
        let exhaust = ways.pop();
        ways.extend(
            (self.layout.heaps.len() == 1 && numerations[0] != Numeration::Fibonacci).then_some(Way::Repeat(64)),
        );
        ways.extend(
            numerations
                .into_iter()
                .filter(|_| !self.layout.heaps.is_empty())
                .map(|numeration| Way::Learn(numeration, 2)),
        );
        ways.extend(
            (self.layout.heaps.len() > 1)
                .then_some(Way::Fit(if self.layout.heaps.len() > 3 { 4 } else { 16 }))
                .into_iter()
                .chain(exhaust),
        );
        Ok(ways)
    }

    /// Base 2, Fibonacci, base 3, and the numbers by which the rules multiply or divide.
    fn suggested(&self) -> Vec<Numeration> {
        let rules = self.instance.rules();
        if rules.moves.iter().any(|rule| rule.parts.len() > 1) {
            // The xor of the parts' values is recognisable in base 2 alone.
            return vec![Numeration::Base(2)];
        }
        let factors = rules.nodes().flat_map(Node::walk).flat_map(|node| match node {
            Node::Num(Num::Binary(BinOp::Mul | BinOp::Div, a, b, _)) => [a.constant(), b.constant()],
            _ => [None, None],
        });
        let mut all = vec![Numeration::Base(2), Numeration::Fibonacci, Numeration::Base(3)];
        for base in factors.flatten().filter_map(|factor| factor.to_u64().filter(|&base| (2..=36).contains(&base))) {
            all.extend(whowins_logic::Pattern::Power(base).numeration().filter(|root| !all.contains(root)));
        }
        all
    }

    fn rounds(&mut self, ways: &mut Vec<Way>, budget: &Budget) -> Attempt<Theorem> {
        let mut short_of_memory = false;
        while !ways.is_empty() {
            let mut index = 0;
            while index < ways.len() {
                let share = budget.with_steps(ways[index].share(self.share, self.layout.heaps.len() as u64));
                match self.pursue(&mut ways[index], &share) {
                    Ok(theorem) => return Ok(theorem),
                    Err(Failure::Stop(Stop::Steps)) => index += 1,
                    Err(failure @ (Failure::NoPattern | Failure::Outside(_) | Failure::Stop(Stop::Memory))) => {
                        short_of_memory |= failure == Failure::Stop(Stop::Memory);
                        ways.remove(index);
                    }
                    Err(failure) => return Err(failure),
                }
                budget.check()?;
                if self.unfounded {
                    ways.retain(|way| matches!(way, Way::Exhaust));
                }
            }
            self.share = self.share.saturating_mul(3);
        }
        Err(if self.unfounded {
            Failure::NoRanking
        } else if short_of_memory {
            Stop::Memory.into()
        } else {
            Failure::NoPattern
        })
    }

    /// Goes on along one way until it gives a theorem or fails.
    fn pursue(&mut self, way: &mut Way, budget: &Budget) -> Attempt<Theorem> {
        while !self.unfounded || matches!(way, Way::Exhaust) {
            let (found, next) = match *way {
                Way::Exhaust => {
                    let layout = Layout::new(&self.instance, MAX_CELLS);
                    return exhaustion(&self.instance, &layout, self.goal, &mut self.solver, budget)?
                        .ok_or(Failure::NoPattern);
                }
                Way::Fit(side) => (self.fit(side, budget)?, Way::Fit(2 * side)),
                Way::Repeat(size) => (self.repeat(size, budget)?, Way::Repeat(2 * size)),
                Way::Learn(numeration, length) => {
                    (self.learn(numeration, length, budget)?, Way::Learn(numeration, length + 1))
                }
            };
            if let Some(theorem) = found {
                return Ok(theorem);
            }
            *way = next;
        }
        Err(Failure::NoPattern)
    }
}
