//! A few named moves, of which one serves at each of some positions. They are chosen greedily, a loop at a time.

use whowins_budget::{Budget, Meter, Stop};
use whowins_fit::unless_faulty;
use whowins_rules::{BinOp, Clause, Int, Linear, Num, Set};
use whowins_verify::laws::{Aim, Choice, Induction};

use super::situations::Need;
use super::terms::{few_members, terms};

/// A strategy with more moves than this for one aim has missed the pattern.
const MOST_CHOICES: usize = 14;
/// An amount is a sum of up to so many terms, and a constant and a divisor are up to this size.
const MOST_SUMMANDS: usize = 3;
const REACH: i128 = 3;
/// Each further symbol of an amount must gain more positions than this share loses.
const THRIFT: f64 = 0.9;

/// A need, and the values of the loops still to be named in each round that serves it.
struct Open<'a> {
    index: usize,
    rounds: Vec<&'a [Int]>,
}

/// A search for the moves with one aim.
pub(super) struct Cover<'a> {
    pub(super) induction: &'a Induction,
    pub(super) aim: Aim,
    pub(super) needs: &'a [Need],
    /// Amounts that may not be used.
    pub(super) shunned: &'a [Num],
    pub(super) budget: &'a Budget,
}

impl Cover<'_> {
    /// The moves; `None` where too many would be needed.
    pub(super) fn choices(&self) -> Result<Option<Vec<Choice>>, Stop> {
        let Cover { induction, needs, .. } = *self;
        let mut chosen = Vec::new();
        let mut unserved: Vec<usize> = (0..needs.len()).collect();
        while !unserved.is_empty() {
            let mut best: Option<(Choice, Vec<usize>)> = None;
            for rule in 0..induction.play().rules().len() {
                let (choice, served) = self.best_choice(rule, &unserved)?;
                if served.len() > best.as_ref().map_or(0, |(_, served)| served.len()) {
                    best = Some((choice, served));
                }
            }
            let Some((choice, served)) = best.filter(|_| chosen.len() < MOST_CHOICES) else { return Ok(None) };
            unserved.retain(|index| !served.contains(index));
            chosen.push(choice);
        }
        Ok(Some(chosen))
    }

    /// A move of one rule that serves many of the `unserved` needs, and those.
    fn best_choice(&self, rule: usize, unserved: &[usize]) -> Result<(Choice, Vec<usize>), Stop> {
        let Cover { induction, needs, budget, .. } = *self;
        let rounds =
            |index: usize| needs[index].rounds.iter().filter(|round| round.0 == rule).map(|round| &round.1[..]);
        let mut open: Vec<Open<'_>> =
            unserved.iter().map(|&index| Open { index, rounds: rounds(index).collect() }).collect();
        open.retain(|open| !open.rounds.is_empty());
        let slots = induction.play().slots(rule);
        let mut choice = Choice { rule, terms: Vec::new() };
        for clause in &induction.play().rules()[rule].clauses {
            let Clause::For(_, set) = clause else { continue };
            let earlier = |leaf: &Num| {
                slots
                    .iter()
                    .zip(&choice.terms)
                    .find(|(slot, _)| *leaf == Num::Local(**slot))
                    .map(|(_, term)| term.clone())
            };
            let amount = self.best_amount(&set.substitute(&earlier), &choice.terms, &open)?;
            for open in &mut open {
                let value = unless_faulty(needs[open.index].situation.calculator(budget).num(&amount))?;
                open.rounds = open
                    .rounds
                    .iter()
                    .filter(|round| round.first() == value.as_ref())
                    .map(|round| &round[1..])
                    .collect();
            }
            open.retain(|open| !open.rounds.is_empty());
            choice.terms.push(amount);
        }
        Ok((choice, open.iter().map(|open| open.index).collect()))
    }

    fn best_amount(&self, set: &Set, earlier: &[Num], open: &[Open<'_>]) -> Result<Num, Stop> {
        let Cover { induction, aim, needs, shunned, budget } = *self;
        let members = few_members(set);
        let is_listed = members.is_some();
        let terms = members.unwrap_or_else(|| terms(induction, aim, set, earlier));
        let mut columns = vec![Vec::new(); terms.len()];
        let mut targets = Vec::new();
        for open in open {
            let mut calculator = needs[open.index].situation.calculator(budget);
            for (term, column) in terms.iter().zip(&mut columns) {
                column.push(unless_faulty(calculator.num(term))?.and_then(|value| value.to_i64()).map(i128::from));
            }
            let mut values: Vec<i128> = open.rounds.iter().filter_map(|round| round[0].to_i128()).collect();
            values.sort_unstable();
            values.dedup();
            targets.push(values);
        }
        // A constant of any size, where nothing else fits.
        let best = Amount {
            summands: Vec::new(),
            constant: targets.iter().flatten().copied().next().unwrap_or(0),
            divisor: 1,
        };
        let mut fit = Fit { terms: &terms, shunned, columns, targets, best, score: 0.0, meter: budget.meter() };
        if is_listed {
            let hits = |index: &usize| {
                fit.columns[*index]
                    .iter()
                    .zip(&fit.targets)
                    .filter(|(value, targets)| value.is_some_and(|value| targets.contains(&value)))
                    .count()
            };
            return Ok((0..terms.len()).rev().max_by_key(hits).map_or(0.into(), |index| terms[index].clone()));
        }

        for summands in 0..=MOST_SUMMANDS {
            if fit.score < open.len() as f64 * THRIFT.powi(summands as i32) {
                fit.extend(&mut Vec::new(), &vec![Some(0); open.len()], summands)?;
            }
        }
        Ok(fit.best.written(&terms))
    }
}

/// `(Σ ± term + constant)  / divisor`, rounded down.
#[derive(Clone)]
struct Amount {
    summands: Vec<(usize, i128)>,
    constant: i128,
    divisor: i128,
}

impl Amount {
    fn written(&self, terms: &[Num]) -> Num {
        let constant = Linear { terms: Vec::new(), constant: self.constant.into() };
        let sum =
            self.summands.iter().fold(constant, |sum, &(term, by)| sum.plus(&Linear::of(&terms[term]), &by.into()));
        if self.divisor > 1 { sum.to_num().op(BinOp::Div, self.divisor) } else { sum.to_num() }
    }
}

/// The search for the amount that is among the targets of the most rows.
struct Fit<'a> {
    terms: &'a [Num],
    shunned: &'a [Num],
    /// Each term's value in each row.
    columns: Vec<Vec<Option<i128>>>,
    /// Each row's good values, ascending.
    targets: Vec<Vec<i128>>,
    best: Amount,
    score: f64,
    meter: Meter,
}

impl Fit<'_> {
    /// Tries every way to add so many `more` summands to those whose sum in each row is `sums`.
    fn extend(&mut self, summands: &mut Vec<(usize, i128)>, sums: &[Option<i128>], more: usize) -> Result<(), Stop> {
        if more == 0 {
            return self.rate(summands, sums);
        }
        for term in summands.last().map_or(0, |last| last.0)..self.columns.len() {
            for sign in [1, -1] {
                if summands.last() != Some(&(term, -sign)) {
                    let added = sums.iter().zip(&self.columns[term]).map(|(&sum, &value)| Some(sum? + sign * value?));
                    let added: Vec<_> = added.collect();
                    summands.push((term, sign));
                    self.extend(summands, &added, more - 1)?;
                    summands.pop();
                }
            }
        }
        Ok(())
    }

    /// Rates the sum with each small constant, and each small divisor.
    fn rate(&mut self, summands: &[(usize, i128)], sums: &[Option<i128>]) -> Result<(), Stop> {
        self.meter.tick(5 * sums.len() as u64)?;
        for divisor in 1..=REACH {
            let mut hits = [0_u32; 2 * REACH as usize + 1];
            for (sum, targets) in sums.iter().zip(&self.targets) {
                let Some(sum) = *sum else { continue };
                // The constants that round to a target lie side by side.
                let first = |target: &i128| target.saturating_mul(divisor).saturating_sub(sum);
                let near = &targets[targets.partition_point(|target| first(target) <= -REACH - divisor)..];
                for first in near.iter().map(first).take_while(|&first| first <= REACH) {
                    (first.max(-REACH)..=REACH.min(first + divisor - 1))
                        .for_each(|constant| hits[(constant + REACH) as usize] += 1);
                }
            }
            for (constant, hits) in (-REACH..).zip(hits) {
                let symbols = summands.len() + usize::from(constant != 0) + usize::from(divisor > 1);
                let score = f64::from(hits) * THRIFT.powi(symbols as i32);
                let amount = || Amount { summands: summands.to_vec(), constant, divisor };
                if score > self.score && !self.shunned.contains(&amount().written(self.terms)) {
                    (self.best, self.score) = (amount(), score);
                }
            }
        }
        Ok(())
    }
}
