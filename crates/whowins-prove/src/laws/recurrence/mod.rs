//! Guesses which shape with a recurrence the rules have, and puts it before the verifier.
//!
//! The terms of a shape come from the rules' own text. A proposal must pass on sample positions, which also show the
//! moves that meet its demands, before any of it is decided for all positions.

mod halving;
mod one_heap;
mod pairs;
mod samples;
mod takes;
mod witnesses;

use samples::{Lab, Sample, Survey};
use takes::{Heap, tidy};
use whowins_budget::{Budget, Stop};
use whowins_rules::{Clause, Cond, Family, Linear, Node, Num, Outcome, Set};
use whowins_verify::laws::recurrence::Duties;
use whowins_verify::laws::recurrence::terms::Terms;
pub use whowins_verify::laws::recurrence::{
    Claim, Dwindling, Euclid, Halving, LastTake, Lines, RecurrenceLaw, Shape, Share, Wythoff, terms,
};
use whowins_verify::laws::{Choice, Play};
use whowins_verify::{Error, Goal};

use super::Subject;

/// Larger rules are taken to have none of the shapes.
const MOST_COORDINATES: usize = 5;
const MOST_NODES: usize = 600;
/// How many claims may go before the verifier, and the steps for each.
const MOST_ATTEMPTS: usize = 6;
const PROOF_STEPS: u64 = 10_000_000;

/// A shape, and terms that its moves are often named by.
struct Proposal {
    shape: Shape,
    hints: Vec<Num>,
}

/// The samples within some bounds, and what they show.
struct Scene<'a> {
    family: &'a Family,
    samples: Vec<&'a Sample>,
    /// The state variables that some move changes.
    moving: Vec<usize>,
    /// Those that count from 1, not from the start of their range.
    from_one: &'a [usize],
}

/// A law about `subject` by a recurrence, if its rules have one of the shapes.
pub fn find(subject: &Subject, budget: &Budget) -> Result<Option<RecurrenceLaw>, Stop> {
    let family = &subject.family;
    let rules = family.rules();
    if rules.has_splits()
        || family.width() > MOST_COORDINATES
        || rules.nodes().flat_map(Node::walk).nth(MOST_NODES).is_some()
    {
        return Ok(None);
    }
    let play = &Play::new(family);
    let Some(lab) = &mut Lab::new(play, &subject.given, budget)? else { return Ok(None) };
    let Some(Survey { samples, positive }) = samples::survey(lab)? else { return Ok(None) };
    let changes =
        |at: &usize| samples.iter().any(|it| it.moves.iter().any(|one| one.target[*at] != it.point.variables[*at]));
    let moving: Vec<usize> = (0..family.game().state.len()).filter(changes).collect();
    // Rules for heaps that are never empty often say something odd about 0.
    let unbounded: Vec<usize> = moving.iter().copied().filter(|&at| family.ranges()[at].low == 0.into()).collect();
    let mut attempts = 0;
    let order = order(&samples, &moving);
    let mut domains = vec![(&[][..], None)];
    domains.extend(order.map(|order| (&[][..], Some(order))));
    domains.extend((!unbounded.is_empty()).then_some((&unbounded[..], None)));
    for (from_one, order) in domains {
        let is_positive = |at: &usize| positive.contains(at) || from_one.contains(at);
        let mut within: Vec<Cond> = (0..family.width()).filter(is_positive).map(|at| Num::Var(at).ge(1)).collect();
        within.extend(order.map(|[low, high]| Num::Var(low).le(Num::Var(high))));
        let is_within = |sample: &&Sample| {
            let position = &sample.point.variables;
            from_one.iter().all(|&at| !position[at].is_zero())
                && order.is_none_or(|[low, high]| position[low] <= position[high])
        };
        let scene =
            &Scene { family, samples: samples.iter().filter(is_within).collect(), moving: moving.clone(), from_one };
        for Proposal { shape, hints } in scene.proposals(lab, subject.goal)? {
            for is_misere in conventions(family) {
                let claim =
                    Claim { given: subject.given.clone(), within: within.clone(), is_misere, shape: shape.clone() };
                let is_enough = subject.goal == Goal::Outcome || claim.has_grundy_values(family);
                let Some(duties) = is_enough.then(|| Duties::of(play, &claim)).flatten() else { continue };
                let Some(witnesses) = witnesses::witnesses(lab, &duties, &scene.samples, &hints)? else { continue };
                if let Some(law) = proved(play, &claim, &witnesses, budget)? {
                    return Ok((!subject.has_misere_sums() || law.knows_misere_sums()).then_some(law));
                }
                attempts += 1;
                if attempts == MOST_ATTEMPTS {
                    return Ok(None);
                }
            }
        }
    }
    Ok(None)
}

/// The smaller and the larger, where two variables move and every move leaves them in one order.
fn order(samples: &[Sample], moving: &[usize]) -> Option<[usize; 2]> {
    let &[a, b] = moving else { return None };
    let targets = || samples.iter().flat_map(|sample| &sample.moves).map(|one| &one.target);
    [[a, b], [b, a]].into_iter().find(|&[low, high]| targets().all(|target| target[low] <= target[high]))
}

/// Whether play may be misère: only where some line says `win`.
fn conventions(family: &Family) -> impl Iterator<Item = bool> {
    let rules = family.rules();
    let says = |outcome| rules.endings.iter().chain(&rules.stuck).any(|line| line.outcome == outcome);
    [says(Outcome::Lose).then_some(false), says(Outcome::Win).then_some(true)].into_iter().flatten()
}

fn proved(
    play: &Play,
    claim: &Claim,
    witnesses: &[Vec<Choice>],
    budget: &Budget,
) -> Result<Option<RecurrenceLaw>, Stop> {
    match RecurrenceLaw::prove(play, claim, witnesses, &budget.with_steps(PROOF_STEPS)) {
        Ok(Ok(law)) => return Ok(Some(law)),

        Ok(Err(doubt)) => budget.note(|| format!("a recurrence fits the samples, but it was not shown that {doubt}")),
        Err(Error::Stop(_)) => budget.check()?,
        Err(_) => {}
    }
    Ok(None)
}

impl Scene<'_> {
    fn proposals(&self, lab: &mut Lab<'_>, goal: Goal) -> Result<Vec<Proposal>, Stop> {
        let mut proposals = one_heap::proposals(lab, self)?;
        proposals.extend(pairs::proposals(lab, self)?);
        // For outcomes alone, the lost positions of that shape are a formula.
        if goal == Goal::Grundy && !self.moving.is_empty() {
            proposals.extend(halving::proposals(self));
        }
        Ok(proposals)
    }

    /// Whether it uses a coordinate that moves.
    fn changes(&self, node: Node<'_>) -> bool {
        node.walk().filter_map(Node::variable).any(|at| self.moving.contains(&at))
    }

    /// The free params, and the state variables that no move changes.
    fn steady(&self) -> impl Iterator<Item = Num> {
        let variables = (0..self.family.game().state.len()).filter(|at| !self.moving.contains(at)).map(Num::Var);
        self.family.free().iter().copied().map(Num::Param).chain(variables)
    }

    /// How each sample move changes a coordinate.
    fn shifts(&self, at: usize) -> impl Iterator<Item = std::cmp::Ordering> {
        self.samples
            .iter()
            .flat_map(move |it| it.moves.iter().map(move |one| one.target[at].cmp(&it.point.variables[at])))
    }

    /// Whether every move lowers it, or every move raises it.
    fn always_changes(&self, at: usize) -> bool {
        self.shifts(at).all(|shift| shift.is_lt()) || self.shifts(at).all(|shift| shift.is_gt())
    }

    /// The heaps that a coordinate may stand for.
    fn heaps(&self, coordinate: usize) -> Vec<Heap> {
        let range = &self.family.ranges()[coordinate];
        if self.shifts(coordinate).any(|shift| shift.is_lt()) {
            let end = if self.from_one.contains(&coordinate) { 1.into() } else { range.low.clone() };
            return vec![Heap { coordinate, end, counts_up: false }];
        }
        let mut ends: Vec<Num> = range.high.iter().cloned().collect();
        for end in self.gaps().filter_map(|gap| self.ceiling(coordinate, gap)).chain(self.steady()) {
            if !ends.contains(&end) {
                ends.push(end);
            }
        }
        ends.into_iter().map(|end| Heap { coordinate, end, counts_up: true }).collect()
    }

    /// The differences that the rules compare with 0, and the ends of their loops.
    fn gaps(&self) -> impl Iterator<Item = Linear> {
        let rules = self.family.rules();
        let compared = rules.nodes().flat_map(Node::walk).filter_map(|node| match node {
            Node::Cond(Cond::Compare(_, a, b)) => Some(a.minus(b)),
            Node::Num(gap @ Num::Binary(whowins_rules::BinOp::Sub, ..)) => Some(gap.clone()),
            _ => None,
        });
        let looped = rules.moves.iter().flat_map(|rule| &rule.clauses).filter_map(|clause| match clause {
            Clause::For(_, Set::Range(low, high)) => Some(high.minus(low).plus(1)),
            _ => None,
        });
        compared.chain(looped).map(|gap| Linear::of(&gap))
    }

    /// The value of the coordinate at which `gap` is 0, loop variables apart, if no move changes that.
    fn ceiling(&self, coordinate: usize, mut gap: Linear) -> Option<Num> {
        gap.terms.retain(|(atom, _)| !matches!(atom, Num::Local(_)));
        let sign = gap.coefficient(&Num::Var(coordinate));
        let end = tidy(&Num::Var(coordinate).minus(gap.to_num().times(Num::from(sign))));
        (!self.changes(Node::Num(&end)) && !Node::Num(&end).uses_outer_loops()).then_some(end)
    }
}
