//! Which move wins: a few moves, each with the positions that it wins from, that cover every winning position.
//!
//! It is a greedy cover. A move is fitted to samples of the positions that are still left, the verifier says from
//! where it really wins, and a condition is fitted to that set.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use rustc_hash::FxHashMap;
use whowins_budget::Budget;
use whowins_logic::Dfa;
use whowins_rules::{Calculator, Clause, Cond, Int, Linear, MoveRule, Num, Outcome, Position, Sum};
use whowins_verify::Separated;

use super::Proved;
use crate::obstacle::{Attempt, bounded};
use crate::synthesis::{self, Example, Term, Vocabulary, members};

const MAX_ADVICE: usize = 10;
const STEPS: u64 = 40_000_000;
/// How many winning positions, and how many of the moves from each, a move is fitted to.
const POSITIONS: usize = 160;
const MOVES: usize = 48;
/// How many bindings of a rule's loops are looked through for those moves.
const BINDINGS: usize = 4000;
/// How many of the best fitting moves go to the verifier.
const TRIES: usize = 4;

/// Wherever `when` holds at a winning position that is in play, moving to `target` is legal and wins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advice {
    /// Over the position. Unless it is `true`, it holds at no other position that is in play.
    pub when: Cond,
    /// One expression for each coordinate, `turn` included.
    pub target: Vec<Num>,
}

/// A winning position and the targets that win from it.
struct Sample {
    position: Example,
    targets: Vec<Vec<Int>>,
}

/// A target that may be worth advising.
struct Proposal {
    target: Vec<Num>,
    /// From how many samples it wins.
    wins: usize,
    cost: u32,
}

/// For each binding of a rule's loops, the samples from which it wins.
type WinningBindings = FxHashMap<Vec<i64>, Vec<usize>>;

impl Proved {
    /// Verified advice that covers every winning position with a move. It is `None` where no short one is found, and
    /// for games that split.
    pub fn strategy(&self, budget: &Budget) -> Option<Vec<Advice>> {
        if self.instance().rules().has_splits() {
            return None;
        }
        self.cover(true, &budget.with_steps(STEPS)).ok()?
    }

    /// A few targets, of which one is a legal move to a loss from every winning position with a move. This may be found
    /// where no short condition says which one it is.
    pub fn shortlist(&self, budget: &Budget) -> Option<Vec<Vec<Num>>> {
        if self.instance().rules().has_splits() {
            return None;
        }
        let advice = self.cover(false, &budget.with_steps(STEPS)).ok()??;
        Some(advice.into_iter().map(|advice| advice.target).collect())
    }

    /// Unless it `tells_when`, the conditions of the advice mean nothing.
    fn cover(&self, tells_when: bool, budget: &Budget) -> Attempt<Option<Vec<Advice>>> {
        let known = self.positions(budget)?;
        let mut vocabulary = Vocabulary::of_positions(self.instance(), Some(known.legal.numeration()));
        vocabulary
            .moduli
            .extend(self.period(budget).map(|periodic| periodic.period as i64).filter(|&period| period > 1));
        let in_play = known.compile(&self.model(budget)?.has_move, budget)?;
        let mut uncovered = known.set(Outcome::Win, budget)?.and(&in_play, budget)?;
        let mut strategy = Vec::new();
        'covering: while !uncovered.is_empty() {
            if strategy.len() == MAX_ADVICE {
                return Ok(None);
            }
            let samples = self.samples(&uncovered, budget)?;
            for Proposal { target, .. } in self.proposals(&samples, &vocabulary, budget)?.into_iter().take(TRIES) {
                let wins = bounded(STEPS / 4, budget, |budget| Ok(Some(self.wins_by(&target, budget)?)))?;
                let Some(wins) = wins else { continue };
                let fails = wins.complement(budget)?;
                let still_uncovered = uncovered.and(&fails, budget)?;
                let evidence = Separated { yes: wins.and(&uncovered, budget)?, no: fails.and(&in_play, budget)? };
                if evidence.yes.is_empty() {
                    continue;
                }
                let fit = |budget: &Budget| synthesis::condition(&vocabulary, &evidence, budget);
                let fitted = if tells_when { bounded(STEPS / 8, budget, fit)? } else { Some(Cond::Const(true)) };
                // A move that always wins needs no condition.
                let always = (strategy.is_empty() && still_uncovered.is_empty()).then_some(Cond::Const(true));
                if let Some(when) = fitted.or(always) {
                    strategy.push(Advice { when, target });
                    uncovered = still_uncovered;
                    continue 'covering;
                }
            }
            return Ok(None);
        }
        Ok(Some(strategy))
    }

    fn samples(&self, positions: &Dfa, budget: &Budget) -> Attempt<Vec<Sample>> {
        let mut samples = Vec::new();
        for point in members(positions, POSITIONS, 200, budget)? {
            let position = Example { point, value: 0 };
            let moves =
                self.good_moves(&Sum::of(Position::new(&position.numbers())), MOVES, budget)?.unwrap_or_default();
            let targets = moves.iter().filter_map(|(_, left)| Some(left.single()?.numbers().to_vec())).collect();
            samples.push(Sample { position, targets });
        }
        Ok(samples)
    }

    /// Targets worth trying, the best first. Each is a rule's own target, with its `for` variables replaced by
    /// constants, or one of them by a term.
    fn proposals(&self, samples: &[Sample], vocabulary: &Vocabulary, budget: &Budget) -> Attempt<Vec<Proposal>> {
        let positions: Vec<Example> = samples.iter().map(|sample| sample.position.clone()).collect();
        let amounts = synthesis::amounts(vocabulary, &positions, budget)?;
        let mut proposals = Vec::new();
        for rule in &self.instance().rules().moves {
            let winning = winning_bindings(rule, samples, budget)?;
            for (binding, wins) in &winning {
                let values: Vec<Num> = binding.iter().map(|&value| value.into()).collect();
                proposals.push(Proposal { target: bound_target(rule, &values), wins: wins.len(), cost: 10 });
            }
            for free in 0..loops(rule).len() {
                proposals.extend(with_one_term(rule, free, &winning, &amounts, samples.len(), budget)?);
            }
        }
        // A costlier move must win from clearly more positions. The text breaks ties, whatever the order of a hash map.
        let merit = |proposal: &Proposal| proposal.wins * 1000 / (200 + proposal.cost as usize);
        proposals.sort_by_cached_key(|proposal| (Reverse(merit(proposal)), format!("{:?}", proposal.target)));
        Ok(proposals)
    }
}

/// The `for` variables of a rule.
fn loops(rule: &MoveRule) -> Vec<Num> {
    let variable = |clause: &Clause| if let Clause::For(slot, _) = clause { Some(Num::Local(*slot)) } else { None };
    rule.clauses.iter().filter_map(variable).collect()
}

/// The target of `rule` with these `values` for its `for` variables.
fn bound_target(rule: &MoveRule, values: &[Num]) -> Vec<Num> {
    let loops = loops(rule);
    let value = |leaf: &Num| Some(values[loops.iter().position(|variable| variable == leaf)?].clone());
    rule.parts[0].target.iter().map(|coordinate| Linear::of(&coordinate.substitute(&value)).to_num()).collect()
}

fn winning_bindings(rule: &MoveRule, samples: &[Sample], budget: &Budget) -> Attempt<WinningBindings> {
    let loops = loops(rule);
    let mut calculator = Calculator::new(&[], budget);
    let mut winning = WinningBindings::default();
    for (index, sample) in samples.iter().enumerate() {
        let mut tried = 0;
        let _ = calculator.at(&sample.position.numbers()).run(&rule.clauses, &mut |calculator| {
            let mut values =
                |nums: &[Num]| nums.iter().map(|num| calculator.num(num).ok()).collect::<Option<Vec<Int>>>();
            if values(&rule.parts[0].target).is_some_and(|target| sample.targets.contains(&target))
                && let Some(binding) = values(&loops).and_then(|binding| binding.iter().map(Int::to_i64).collect())
            {
                winning.entry(binding).or_default().push(index);
            }
            tried += 1;
            Ok(if tried > BINDINGS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
    }
    Ok(winning)
}

/// Proposals in which loop number `free` takes one of `amounts`, and the other loops constants.
fn with_one_term(
    rule: &MoveRule,
    free: usize,
    winning: &WinningBindings,
    amounts: &[Term],
    samples: usize,
    budget: &Budget,
) -> Attempt<Vec<Proposal>> {
    // By the other loops' values: each sample with a value of this loop that wins from it.
    let mut groups: FxHashMap<Vec<i64>, Vec<(usize, i64)>> = FxHashMap::default();
    for (binding, wins) in winning {
        let mut others = binding.clone();
        others[free] = 0;
        groups.entry(others).or_default().extend(wins.iter().map(|&sample| (sample, binding[free])));
    }
    let mut proposals = Vec::new();
    for (others, good) in groups.iter().filter(|(_, good)| good.len() * 8 >= samples) {
        budget.spend((amounts.len() * good.len() / 8) as u64)?;
        let wins = |term: &Term| good.iter().filter(|(sample, value)| term.values[*sample] == *value).count();
        let Some(best) = amounts.iter().max_by_key(|term| (wins(term), Reverse(term.cost))) else { continue };
        let mut values: Vec<Num> = others.iter().map(|&value| value.into()).collect();
        values[free] = best.num.clone();
        proposals.push(Proposal { target: bound_target(rule, &values), wins: wins(best), cost: best.cost });
    }
    Ok(proposals)
}
