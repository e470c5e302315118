//! The one list of guessers: when each applies, and how many steps it gets.

use whowins_budget::{Account, Budget, SHORTEST_TURN};
use whowins_logic::Numeration;
use whowins_rules::Instance;
use whowins_verify::{Goal, Layout, Ranking, Verifier};

use super::numerations::likely_numerations;
use super::{Prover, Success, starts};
use crate::guess::rankings;
use crate::guess::sieve::Sieve;
use crate::guess::tables::MAX_CELLS;
use crate::obstacle::{Attempt, Obstacle};

/// How many rankings are tried for best play, where not all play ends.
const FALLBACK_RANKINGS: usize = 24;

/// A way to a theorem, and how far it has come.
#[derive(Clone, Copy, Debug)]
pub(super) enum Guesser {
    /// For octal games: look for a period that the Guy–Smith criterion proves. Other games go on to `Translation`.
    GuySmith,
    /// Translate the rules and look for a ranking, then hand over to those below that apply.
    Translation,
    /// For one heap: look for a period among this many sizes.
    Period { sizes: usize },
    /// For any heaps: learn an automaton from the numbers with this many digits.
    Automaton { numeration: Numeration, digits: usize },
    /// For several heaps: fit a formula to those below `side`.
    Formula { side: u64 },
    /// For several heaps: look for periods in them, or in their gaps.
    Folding { side: u64 },
    /// For two or three heaps that are seldom lost: look for rays, and for the numeration of a recurrence.
    ThinSet { side: u64 },
    /// For two inputs beside which a start has only constants: look for rays among the starts.
    Starts { side: u64 },
    /// For three to five heaps: grow a tree of linear tests.
    Tree { side: u64 },
    /// For finitely many positions: solve them all.
    Exhaustion,
}

impl Guesser {
    /// The length of its next turn.
    pub(super) fn steps(self, account: Account, instance: &Instance, layout: &Layout) -> u64 {
        let usual = account.tripling(SHORTEST_TURN);
        let heaps = layout.heaps.len() as u64;
        match self {
            // Its values are all the table that could be made beside it, so nothing need wait for a turn.
            Guesser::GuySmith if instance.rules().starts_at_inputs(instance.game().inputs.len()) => u64::MAX,
            // These start afresh in each turn, and share it with no other guesser.
            Guesser::GuySmith | Guesser::Translation => usual.saturating_mul(100),
            // A period is likeliest, and cheapest to check.
            Guesser::Period { .. } => usual.saturating_mul(3),
            // Other numerations are less likely than base 2, and dearer on many tracks.
            Guesser::Automaton { numeration: Numeration::Base(3..), .. } => (usual / (2 * heaps * heaps)).max(1),
            Guesser::Automaton { numeration: Numeration::FIBONACCI, .. } if heaps > 2 => usual / (2 * heaps),
            // Where quick tables have taught no automaton on many heaps, larger ones seldom do.
            Guesser::Tree { .. } if heaps > 3 && account.turns > 2 => usual.saturating_mul(4),
            Guesser::Automaton { .. } | Guesser::ThinSet { .. } | Guesser::Tree { .. } | Guesser::Exhaustion => usual,
            // With more heaps than inputs, no table of all positions gets far.
            Guesser::Starts { .. } if heaps > 3 && account.turns > 2 => usual.saturating_mul(8),
            Guesser::Starts { .. } | Guesser::Formula { .. } | Guesser::Folding { .. } => usual / 2,
        }
    }
}

impl Prover {
    /// Lets `guesser` work, on larger and larger tables, until it succeeds or meets an obstacle. `budget` is that
    /// of its turn, `overtime` that for checking a likely guess, and `whole` that of the whole search.
    pub(super) fn pursue(
        &mut self,
        guesser: &mut Guesser,
        budget: &Budget,
        overtime: &Budget,
        whole: &Budget,
    ) -> Attempt<Success> {
        loop {
            let (found, next) = match *guesser {
                Guesser::GuySmith => {
                    let found = self.by_guy_smith(budget)?;
                    return Ok(found.map_or(Success::HandOver(vec![Guesser::Translation]), Success::Proved));
                }
                Guesser::Translation => return self.translate(budget).map(Success::HandOver),
                Guesser::Exhaustion => return self.by_exhaustion(budget).map(Success::Proved),
                Guesser::Period { sizes } => {
                    (self.by_period(sizes, budget, whole)?, Guesser::Period { sizes: 2 * sizes })
                }
                Guesser::Formula { side } => (self.by_formula(side, budget)?, Guesser::Formula { side: 2 * side }),
                Guesser::Folding { side } => {
                    (self.by_folding(side, budget, overtime)?, Guesser::Folding { side: self.wider(side) })
                }
                Guesser::ThinSet { side } => {
                    (self.by_thin_set(side, budget, overtime)?, Guesser::ThinSet { side: self.wider(side) })
                }
                Guesser::Starts { side } => {
                    (self.by_starts(side, budget, overtime)?, Guesser::Starts { side: side + side / 4 })
                }
                Guesser::Tree { side } => {
                    (self.by_tree(side, budget, overtime)?, Guesser::Tree { side: self.wider(side) })
                }
                Guesser::Automaton { numeration, digits } => (
                    self.by_automaton(numeration, digits, budget)?,
                    Guesser::Automaton { numeration, digits: digits + 1 },
                ),
            };
            match found {
                Some(theorem) => return Ok(Success::Proved(theorem)),
                None => *guesser = next,
            }
        }
    }

    /// The side of the next table: the next power of 2, and with many heaps also the size halfway there.
    fn wider(&self, side: u64) -> u64 {
        if self.layout.heaps.len() > 2 && side.is_power_of_two() {
            side / 2 * 3
        } else {
            (side + 1).next_power_of_two()
        }
    }

    /// Makes the verifier ready, and gives the guessers that apply.
    fn translate(&mut self, budget: &Budget) -> Attempt<Vec<Guesser>> {
        let is_finite = Layout::new(&self.instance, MAX_CELLS / 8).heaps.is_empty();
        let mut guessers = match self.prepare_induction(budget) {
            Ok(numerations) => self.inductive_guessers(&numerations),
            Err(Obstacle::Outside(_) | Obstacle::NoRanking) if is_finite => Vec::new(),
            Err(obstacle) => return Err(obstacle),
        };
        // Induction explains more than a table does, so it goes first.
        guessers.extend(is_finite.then_some(Guesser::Exhaustion));
        Ok(guessers)
    }

    /// Finds out why play ends and how tables are best made, and gives the numerations to try.
    fn prepare_induction(&mut self, budget: &Budget) -> Attempt<Vec<Numeration>> {
        let verifier = match &mut self.verifier {
            Some(verifier) => verifier,
            unset => unset.insert(Verifier::new(&self.instance, budget)?),
        };
        if !rankings::find(verifier, budget)? {
            if self.goal == Goal::Grundy {
                return Err(Obstacle::NoRanking);
            }
            let candidates = rankings::candidates(&self.instance).into_iter().take(FALLBACK_RANKINGS);
            self.fallbacks = candidates.map(|num| Ranking(vec![num])).collect();
        }
        if self.goal == Goal::Outcome {
            self.tables.sieve = Sieve::new(verifier, &self.layout, budget)?;
        }
        Ok(match verifier.model().numeration.or(self.preferred) {
            Some(needed) => vec![needed],
            None => likely_numerations(&self.instance),
        })
    }

    fn inductive_guessers(&self, numerations: &[Numeration]) -> Vec<Guesser> {
        let heaps = self.layout.heaps.len();
        let mut guessers = Vec::new();
        if heaps == 1 && numerations[0] != Numeration::FIBONACCI {
            guessers.push(Guesser::Period { sizes: 64 });
        }
        if heaps >= 1 {
            guessers.extend(numerations.iter().map(|&numeration| Guesser::Automaton { numeration, digits: 2 }));
        }
        if heaps >= 2 {
            guessers.push(Guesser::Formula { side: if heaps > 3 { 4 } else { 16 } });
            guessers.push(Guesser::Folding { side: if heaps > 3 { 8 } else { 16 } });
        }
        if self.goal == Goal::Outcome && heaps >= 2 && starts::padding(&self.instance).is_some() {
            guessers.push(Guesser::Starts { side: 32 });
        }
        let has_heaps_alone = self.goal == Goal::Outcome && heaps == self.layout.width;
        if has_heaps_alone && (2..=3).contains(&heaps) {
            guessers.push(Guesser::ThinSet { side: if heaps == 2 { 64 } else { 48 } });
        }
        if has_heaps_alone && (3..=5).contains(&heaps) {
            guessers.push(Guesser::Tree { side: 12 });
        }
        guessers
    }
}
