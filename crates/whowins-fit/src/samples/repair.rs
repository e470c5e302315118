//! Bends inputs until they keep their premises: first by the arrangements that problems often promise, and then by
//! small changes that bring them nearer.

use std::ops::ControlFlow;

use fastrand::Rng;
use whowins_budget::Budget;
use whowins_rules::{Calculator, CmpOp, Cond, Data, Datum, Error, Fold, Function, Int};

use super::fence::Choice;
use super::{Size, Space};
use crate::rule::unless_faulty;

/// How many small changes are tried.
const CHANGES: usize = 60;

/// A way to rewrite the members of an input, given the least number that they may be.
type Arrangement = fn(&mut Vec<Datum>, &Int, &mut Rng);

const ARRANGEMENTS: [Arrangement; 9] = [
    |members, _, _| members.sort(),
    |members, _, _| members.sort_by(|a, b| b.cmp(a)),
    |members, _, _| make_rising(members),
    |members, _, _| {
        make_rising(members);
        members.reverse();
    },
    |members, _, rng| {
        make_rising(members);
        rng.shuffle(members);
    },
    |members, least, rng| {
        for (member, rank) in members.iter_mut().zip(0..).filter(|(member, _)| member.as_number().is_some()) {
            *member = (least + rank).into();
        }
        rng.shuffle(members);
    },
    |members, _, _| {
        let length = members.len();
        (0..length / 2).for_each(|place| members[length - 1 - place] = members[place].clone());
    },
    |members, _, rng| part_equal_neighbours(members, rng),
    |members, _, rng| {
        let parity = i64::from(rng.bool());
        for member in members {
            if let Datum::Number(number) = member {
                *number = &*number + (parity ^ i64::from(number.is_odd()));
            }
        }
    },
];

fn make_rising(members: &mut [Datum]) {
    members.sort();
    for place in 1..members.len() {
        if let Some(before) = members[place - 1].as_number() {
            members[place] = members[place].clone().max((before + 1).into());
        }
    }
}

fn part_equal_neighbours(members: &mut [Datum], rng: &mut Rng) {
    let mut values = members.to_vec();
    values.sort();
    values.dedup();
    for place in 1..members.len() {
        while values.len() > 1 && members[place] == members[place - 1] {
            members[place] = values[rng.usize(..values.len())].clone();
        }
    }
}

/// 0 where `cond` holds, and otherwise the more, the further it is from holding.
fn distance(calculator: &mut Calculator, cond: &Cond) -> Result<u64, Error> {
    match cond {
        Cond::And(items) => items.iter().map(|item| distance(calculator, item)).sum(),
        Cond::Compare(op, a, b) if *op != CmpOp::Ne => {
            let (a, b) = (calculator.num(a)?, calculator.num(b)?);
            let gap = (&a - &b).abs();
            Ok(if op.holds(&a, &b) { 0 } else { 1 + gap.bits() + gap.to_u64().map_or(64, |gap| gap.min(64)) })
        }
        Cond::Of(data) if let Data::Fold(Fold::All, test, clauses, _) = &**data => {
            let test = Data::clone(test).into_cond();
            let mut total = 0;
            let _ = calculator.run(clauses, &mut |calculator| {
                total += distance(calculator, &test)?;
                Ok(ControlFlow::Continue(()))
            })?;
            Ok(total)
        }
        Cond::Of(data)
            if let Data::Call(call) = &**data
                && call.function == Function::Distinct =>
        {
            let members = calculator.data(&call.arguments[0])?;
            let runs = [Function::Sorted, Function::Runs]
                .into_iter()
                .try_fold(members.clone(), |value, function| calculator.apply(function, &[value], call.at.0))?;
            Ok((super::length(&members) - super::length(&runs)) as u64)
        }
        _ => Ok(u64::from(!calculator.cond(cond)?)),
    }
}

impl Space {
    fn distance(&self, inputs: &[Datum], budget: &Budget) -> Result<u64, Error> {
        budget.spend(30 + inputs.iter().map(|input| 8 * super::length(input) as u64).sum::<u64>())?;
        let mut calculator = self.calculator(inputs, budget);
        let own = |premise| Ok(unless_faulty(distance(&mut calculator, premise))?.unwrap_or(1 << 32));
        self.given.iter().map(own).sum()
    }

    /// Inputs of the same lengths that keep the premises, if some are found.
    pub(super) fn repaired(
        &self,
        mut inputs: Vec<Datum>,
        size: Size,
        rng: &mut Rng,
        budget: &Budget,
    ) -> Result<Option<Vec<Datum>>, Error> {
        let mut nearest = self.distance(&inputs, budget)?;
        let drawn = inputs.clone();
        for input in (0..drawn.len()).filter(|&input| self.has_length(input)) {
            let least = self.range(Choice::Contents(input), &drawn, budget)?.near_zero(0).low.into();
            let mut arrangements = ARRANGEMENTS;
            rng.shuffle(&mut arrangements);
            for arrange in arrangements {
                if nearest == 0 {
                    return Ok(Some(inputs));
                }
                let mut members = super::members(&drawn[input]);
                arrange(&mut members, &least, rng);
                let mut arranged = inputs.clone();
                arranged[input] = self.assembled(input, members);
                // Half way is not worth the loss of variety.
                let distance = self.distance(&arranged, budget)?;
                if distance < nearest.div_ceil(2) {
                    (inputs, nearest) = (arranged, distance);
                }
            }
        }
        for _ in 0..CHANGES {
            if nearest == 0 {
                break;
            }
            let changed = self.changed(&inputs, size, rng, budget)?;
            let distance = self.distance(&changed, budget)?;
            if distance <= nearest {
                (inputs, nearest) = (changed, distance);
            }
        }
        Ok((nearest == 0).then_some(inputs))
    }

    /// The same inputs but for one member. They may break a premise.
    pub fn changed(&self, inputs: &[Datum], size: Size, rng: &mut Rng, budget: &Budget) -> Result<Vec<Datum>, Error> {
        let mut changed = inputs.to_vec();
        let Some(input) = rng.choice(0..inputs.len()) else { return Ok(changed) };
        let mut members = super::members(&inputs[input]);
        budget.spend(50 + 6 * members.len() as u64)?;
        let Some(place) = rng.choice(0..members.len()) else { return Ok(changed) };
        let Some(palette) = self.palette(input, inputs, size, rng, budget)? else { return Ok(changed) };
        members[place] = match (rng.u8(..4), members[place].as_number().and_then(Int::to_i64)) {
            (0, _) => members[rng.usize(..members.len())].clone(),
            (1 | 2, Some(number)) => {
                Int::from(palette.allowed_near(i128::from(number) + [-2, -1, -1, 1, 1, 2][rng.usize(..6)])).into()
            }
            _ => palette.value(self.member_kind(input), rng),
        };
        changed[input] = self.assembled(input, members);
        Ok(changed)
    }
}
