//! The one list of guessers: when each applies, and how many steps it gets.

use whowins_budget::{Account, Budget, SHORTEST_TURN};
use whowins_logic::{Numeration, Pattern};
use whowins_rules::{BinOp, Instance, Node, Num};
use whowins_verify::{Goal, Layout, Ranking, Verifier};

use super::{MAX_CELLS, Prover, Success};
use crate::guess::rankings;
use crate::guess::sieve::Sieve;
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
            Guesser::Automaton { .. } | Guesser::Exhaustion => usual,
            Guesser::Formula { .. } => usual / 2,
        }
    }
}

impl Prover {
    /// Lets `guesser` work, on larger and larger tables, until it succeeds or meets an obstacle. `budget` is that
    /// of its turn, and `whole` that of the whole search.
    pub(super) fn pursue(&mut self, guesser: &mut Guesser, budget: &Budget, whole: &Budget) -> Attempt<Success> {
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
            self.sieve = Sieve::new(verifier, &self.layout, budget)?;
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
        }
        guessers
    }
}

/// Base 2, Fibonacci, base 3, and the numbers by which the rules multiply or divide.
fn likely_numerations(instance: &Instance) -> Vec<Numeration> {
    let rules = instance.rules();
    if rules.moves.iter().any(|rule| rule.parts.len() > 1) {
        // The xor of the parts' values is recognisable in base 2 alone.
        return vec![Numeration::Base(2)];
    }
    let mut numerations = vec![Numeration::Base(2), Numeration::FIBONACCI, Numeration::Base(3)];
    for node in rules.nodes().flat_map(Node::walk) {
        let Node::Num(Num::Binary(BinOp::Mul | BinOp::Div, a, b, _)) = node else { continue };
        let bases =
            [a, b].into_iter().filter_map(|side| side.constant()?.to_u64()).filter(|base| (2..=36).contains(base));
        for numeration in bases.filter_map(|base| Pattern::Power(base).numeration()) {
            if !numerations.contains(&numeration) {
                numerations.push(numeration);
            }
        }
    }
    numerations
}
