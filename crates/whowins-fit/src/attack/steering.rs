//! Bends random inputs to where a rule is likely to break: to its rare side, and to where its comparisons are close.

use fastrand::Rng;
use whowins_budget::Budget;
use whowins_rules::{BinOp, Calculator, Cond, Datum, Error, Int, Node, Num};

use crate::rule::{Hoist, unless_faulty};
use crate::samples::{Size, Space, members};
use crate::{Prepared, Subject};

/// How many members are tried to make the sides of a comparison meet.
const PLACES: usize = 3;
/// How many small changes are tried for a rare outcome.
const CHANGES: usize = 8;
const MOST_COMPARISONS: usize = 32;

pub(super) struct Steering<'a> {
    rule: &'a Prepared,
    /// The two sides of each comparison that speaks of the inputs alone.
    comparisons: Vec<(Num, Num)>,
    /// How many of the inputs that it was given have each outcome, by the rule.
    outcomes: [u64; 3],
}

impl<'a> Steering<'a> {
    pub fn new(subject: &Subject, rule: &'a Prepared) -> Steering<'a> {
        let game = subject.instance.game();
        // The game's own comparisons speak of the state.
        let own = game.rules.nodes().filter(|_| !game.has_start_line);
        let mut hoist = Hoist::default();
        let comparisons = rule.formula_nodes().chain(own).flat_map(Node::walk).filter_map(|node| match node {
            Node::Cond(Cond::Compare(_, a, b)) if node.uses_variables() && !node.uses_outer_loops() => {
                Some((hoist.num(a), hoist.num(b)))
            }
            _ => None,
        });
        Steering { rule, comparisons: comparisons.take(MOST_COMPARISONS).collect(), outcomes: [0; 3] }
    }

    /// Inputs like these, which keep the premises too.
    pub fn steer(
        &mut self,
        space: &Space,
        mut inputs: Vec<Datum>,
        size: Size,
        rng: &mut Rng,
        budget: &Budget,
    ) -> Result<Vec<Datum>, Error> {
        let Some(drawn) = self.rule.at(&space.instance, &inputs, budget)? else { return Ok(inputs) };
        self.outcomes[drawn.outcome as usize] += 1;
        if rng.u8(..4) == 0 {
            return Ok(inputs);
        }
        for _ in 0..rng.usize(..=self.comparisons.len().min(3)) {
            let comparison = &self.comparisons[rng.usize(..self.comparisons.len())];
            inputs = tightened(comparison, space, inputs, rng, budget)?;
        }
        if let Some(landmark) = size.landmark.filter(|_| rng.bool()) {
            return shifted(space, inputs, landmark, rng, budget);
        }
        // One change more lands just beside a boundary, on the side that is seen less.
        let mut nearby = inputs.clone();
        for _ in 0..if rng.bool() { CHANGES } else { 0 } {
            let changed = space.changed(&nearby, size, rng, budget)?;
            let Some(verdict) = self.rule.at(&space.instance, &changed, budget)? else { continue };
            if 2 * self.outcomes[verdict.outcome as usize] < self.outcomes.iter().sum::<u64>() {
                return Ok(changed);
            }
            nearby = changed;
        }
        Ok(inputs)
    }
}

/// The same inputs but for one number, which is about `landmark` greater, so that a move of that size may be needed.
fn shifted(
    space: &Space,
    inputs: Vec<Datum>,
    landmark: i128,
    rng: &mut Rng,
    budget: &Budget,
) -> Result<Vec<Datum>, Error> {
    let Some(input) = rng.choice(0..inputs.len()) else { return Ok(inputs) };
    let mut all = members(&inputs[input]);
    let Some(Datum::Number(number)) = rng.choice(&mut all) else { return Ok(inputs) };
    *number = &*number + &Int::from(landmark + [-1, 0, 0, 1][rng.usize(..4)]);
    let mut changed = inputs.clone();
    changed[input] = space.assembled(input, all);
    Ok(if space.start(&changed, budget)?.is_some() { changed } else { inputs })
}

/// The same inputs but for one value, so that the sides of the comparison meet or nearly do, if that is found.
fn tightened(
    (left, right): &(Num, Num),
    space: &Space,
    inputs: Vec<Datum>,
    rng: &mut Rng,
    budget: &Budget,
) -> Result<Vec<Datum>, Error> {
    let mut calculator = Calculator::new(space.instance.params(), budget);
    let mut apart = |op, inputs: &[Datum]| {
        unless_faulty(calculator.at_values(inputs.iter().cloned()).num(&left.clone().op(op, right.clone())))
    };
    let Some((gap, bits)) = apart(BinOp::Sub, &inputs)?.zip(apart(BinOp::Xor, &inputs)?) else { return Ok(inputs) };
    let keeps_ties = rng.bool();
    for _ in 0..if gap.is_zero() { 0 } else { PLACES } {
        let Some(input) = rng.choice(0..inputs.len()) else { break };
        let mut all = members(&inputs[input]);
        let Some(random) = rng.choice(0..all.len()) else { continue };
        let place = [0, all.len() - 1, random, random][rng.usize(..4)];
        let Some(old) = all[place].as_number().cloned() else { continue };
        // Equal numbers may change together, as their tie may be what makes these inputs rare.
        let is_moved = |other: &usize| *other == place || keeps_ties && all[*other] == all[place];
        let moved: Vec<usize> = (0..all.len()).filter(is_moved).collect();
        let share = gap.div_mod(&moved.len().into()).map(|(share, _)| share).unwrap_or_default();
        let half = share.shifted_right(1);
        for new in [&old ^ &bits, &old - &share, &old + &share, &old - &half, &old + &half] {
            budget.spend(50 + 6 * all.len() as u64)?;
            moved.iter().for_each(|&place| all[place] = new.clone().into());
            let mut changed = inputs.clone();
            changed[input] = space.assembled(input, all.clone());
            let has_met = |new_gap: Int| new_gap.abs() < gap.abs().min(2.into());
            if apart(BinOp::Sub, &changed)?.is_some_and(has_met) && space.start(&changed, budget)?.is_some() {
                return Ok(changed);
            }
        }
    }
    Ok(inputs)
}
