//! The parts of a formula, and what each of them is fitted to.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use whowins_budget::{Budget, Stop};
use whowins_fit::unless_faulty;
use whowins_rules::{Cond, Evaluator, Num, Outcome, Position};
use whowins_verify::laws::Formula;
use whowins_verify::{Expression, Goal};

use super::fitter::{Fitter, Label, Reader};
use super::samples::{Samples, capped, words};
use super::space::ints;
use super::starts::Starts;
use crate::synthesis::{Example, Question, Vocabulary};

/// What may be spent on following play from the starts of one member, and in how many members.
const FOLLOWING_STEPS: u64 = 100_000;
const FOLLOWED_MEMBERS: usize = 32;

/// What a formula says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Outcome,
    Grundy,
    /// The Grundy values of the starts and of what those depend on, and of other positions only whether it is 0.
    Vague,
    /// Only where the Grundy value is 0, which is enough for a sum of equal parts.
    Zeros,
}

/// A formula in the making.
pub(super) struct Draft {
    kind: Kind,
    lose: Fitter,
    draw: Fitter,
    value: Fitter,
    vague: Fitter,
    /// For [`Kind::Vague`]: the points whose values those of the starts depend on.
    needed: Option<FxHashSet<Vec<i64>>>,
}

fn cond(fitter: &mut Fitter, samples: &Samples, label: Label<'_>, budget: &Budget) -> Result<Option<Cond>, Stop> {
    Ok(if let Some(Expression::Cond(cond)) = fitter.fit(samples, label, budget)? { Some(cond) } else { None })
}

fn num(fitter: &mut Fitter, samples: &Samples, label: Label<'_>, budget: &Budget) -> Result<Option<Num>, Stop> {
    Ok(if let Some(Expression::Num(num)) = fitter.fit(samples, label, budget)? { Some(num) } else { None })
}

impl Draft {
    pub fn new(kind: Kind, tiers: Arc<[Vocabulary]>) -> Draft {
        let fitter = |goal| Fitter::new(goal, &tiers);
        let [lose, draw, vague] = [Goal::Outcome; 3].map(fitter);
        Draft { kind, lose, draw, value: fitter(Goal::Grundy), vague, needed: None }
    }

    /// A formula that agrees with all of `samples`, unless the grammar has none.
    pub fn formula(&mut self, samples: &Samples, budget: &Budget) -> Result<Option<Formula>, Stop> {
        if self.kind == Kind::Grundy {
            let value = num(&mut self.value, samples, &|_, row| Some(row.value), budget)?;
            return Ok(value.map(|value| Formula::Grundy { value, vague: Cond::Const(false) }));
        }
        if self.kind == Kind::Vague {
            return self.with_vague_part(samples, budget);
        }
        let is = |outcome, row: &Example| Question::Is(outcome).label(samples.goal, row.value);
        let Some(lose) = cond(&mut self.lose, samples, &|_, row| Some(is(Outcome::Lose, row)), budget)? else {
            return Ok(None);
        };

        if self.kind == Kind::Zeros {
            return Ok(Some(Formula::Grundy { value: 0.into(), vague: lose.negated() }));
        }
        let is_drawn = |_, row: &Example| (is(Outcome::Lose, row) == 0).then(|| is(Outcome::Draw, row));
        Ok(cond(&mut self.draw, samples, &is_drawn, budget)?.map(|draw| Formula::Outcome { lose, draw }))
    }

    fn with_vague_part(&mut self, samples: &Samples, budget: &Budget) -> Result<Option<Formula>, Stop> {
        let family = &samples.space.family;
        let Some(starts) = Starts::of(family) else { return Ok(None) };
        let is_start = which_are_starts(&starts, samples, budget)?;
        let needed = match &mut self.needed {
            Some(needed) => needed,
            unknown => unknown.insert(needed_by(&is_start, samples, budget)?),
        };
        let is_needed = |index: usize, row: &Example| row.value == 0 || is_start[index] || needed.contains(&row.point);
        let own_value = |index, row: &Example| is_needed(index, row).then_some(row.value);
        let Some(value) = num(&mut self.value, samples, &own_value, budget)? else { return Ok(None) };

        let mut reader = Reader::new(&Expression::Num(value.clone()), family, budget);
        let is_right = samples.rows.iter().map(|row| Ok(reader.at(row, budget)? == Some(row.value)));
        let is_right = is_right.collect::<Result<Vec<bool>, Stop>>()?;
        let is_vague = |index: usize, row: &Example| {
            (!is_right[index] || is_needed(index, row)).then_some((!is_right[index]).into())
        };
        self.vague.doubt();
        Ok(cond(&mut self.vague, samples, &is_vague, budget)?.map(|vague| Formula::Grundy { value, vague }))
    }
}

fn which_are_starts(starts: &Starts, samples: &Samples, budget: &Budget) -> Result<Vec<bool>, Stop> {
    let family = &samples.space.family;
    let mut reader = Reader::new(&Expression::Cond(starts.condition()), family, budget);
    budget.spend(6 * samples.rows.len() as u64)?;
    samples.rows.iter().map(|row| Ok(reader.at(row, budget)? == Some(1))).collect()
}

/// The points that play reaches from the first starts without passing a value of 0.
fn needed_by(is_start: &[bool], samples: &Samples, budget: &Budget) -> Result<FxHashSet<Vec<i64>>, Stop> {
    let width = samples.space.family.width();
    let mut members: BTreeMap<&[i64], Vec<Vec<i64>>> = BTreeMap::new();
    for (row, _) in samples.rows.iter().zip(is_start).filter(|&(row, &is_start)| is_start && row.value != 0) {
        if members.len() < FOLLOWED_MEMBERS {
            members.entry(&row.point[width..]).or_default().push(row.point.clone());
        }
    }
    let won: FxHashSet<&[i64]> = samples.rows.iter().filter(|row| row.value != 0).map(|row| &row.point[..]).collect();
    let mut needed = FxHashSet::default();
    for (params, mut waiting) in members {
        let Some(member) = samples.space.member(params.to_vec(), budget)? else { continue };
        waiting.reverse();
        capped(FOLLOWING_STEPS, budget, |budget| {
            let mut evaluator = Evaluator::new(&member.instance, budget);
            while let Some(point) = waiting.pop() {
                let moves = unless_faulty(evaluator.moves(Position::new(&ints(&point[..width]))))?.unwrap_or_default();
                for part in moves.iter().flat_map(|left| left.parts()).filter_map(|(part, _)| words(part.numbers())) {
                    let next = [&part[..], params].concat();
                    if won.contains(&next[..]) && needed.insert(next.clone()) {
                        waiting.push(next);
                    }
                }
            }
            Ok(())
        })?;
    }
    Ok(needed)
}
