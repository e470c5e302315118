//! The shortest, least start at which a rule is wrong.

use std::ops::ControlFlow;

use whowins_budget::Budget;
use whowins_rules::{Datum, Error, Int};

use super::Counterexample;
use crate::rule::{unless_faulty, within_steps};
use crate::samples::{length, members, total_length};
use crate::{Prepared, Rule, Sample, Sampler, Subject};

/// The steps for making a counterexample smaller bit by bit, and for going through all the starts of one length.
const SHRINKING_STEPS: u64 = 10_000_000;
const STEPS_A_LENGTH: u64 = 3_000_000;
const STEPS_FOR_ALL_LENGTHS: u64 = 20_000_000;
/// The steps for solving one start.
const SOLVING_STEPS: u64 = 1_000_000;
/// The spreads that are tried in turn, as far as those steps go.
const SPREADS: [i128; 8] = [1, 2, 4, 9, 25, 64, 256, 4_000];

struct Hunt<'a> {
    rule: Prepared,
    sampler: Sampler,
    best: &'a mut Sample,
    /// The bench of that.
    bench: usize,
}

/// The shortest, least start that was found at which `rule` is wrong, given that it is wrong at `known`. Starts are
/// ordered by the sum of their inputs' lengths, and then as in a dictionary.
pub fn least_counterexample(subject: &Subject, rule: &Rule, known: Sample, budget: &Budget) -> Counterexample {
    let mut sample = known;
    // Whatever stops the hunt, the best so far is a counterexample.
    let known = Hunt::new(subject, rule, &mut sample, budget).and_then(|mut hunt| hunt.run(budget));
    let [is_shortest, leads_its_length] = known.ok().filter(|_| subject.free_params.is_empty()).unwrap_or_default();
    Counterexample { sample, is_least: is_shortest && leads_its_length, leads_its_length }
}

impl<'a> Hunt<'a> {
    fn new(subject: &Subject, rule: &Rule, best: &'a mut Sample, budget: &Budget) -> Result<Hunt<'a>, Error> {
        let mut sampler =
            Sampler::new(&Subject { quantity: rule.quantity(), ..subject.clone() }, &rule.given, 0, budget)?;
        let own = sampler.benches.iter().position(|bench| bench.space.instance.params() == best.instance.params());
        let bench = own.unwrap_or_else(|| {
            sampler.add_bench(&best.instance, budget);
            sampler.benches.len() - 1
        });
        Ok(Hunt { rule: Prepared::new(rule), sampler, best, bench })
    }

    /// Says whether it is known that no shorter start is one, and that no lesser one of its length is.
    fn run(&mut self, budget: &Budget) -> Result<[bool; 2], Error> {
        within_steps(SHRINKING_STEPS, budget, |budget| self.shrink(budget))?;
        let mut is_exhausted = Vec::new();
        let counted = &budget.with_steps(u64::MAX);
        while is_exhausted.len() <= total_length(&self.best.inputs) {
            if counted.steps_spent() > STEPS_FOR_ALL_LENGTHS {
                return Ok([false; 2]);
            }
            let go_through = |budget: &Budget| self.go_through(is_exhausted.len(), budget);
            is_exhausted.push(within_steps(STEPS_A_LENGTH, counted, go_through)? == Some(true));
        }
        let own = is_exhausted.pop();
        Ok([!is_exhausted.contains(&false), own == Some(true)])
    }

    fn comes_sooner(&self, inputs: &[Datum]) -> bool {
        (total_length(inputs), inputs) < (total_length(&self.best.inputs), &self.best.inputs[..])
    }

    /// Whether the rule is wrong at `inputs`, which then are the best; `None` where they could not be solved.
    fn try_inputs(&mut self, bench: usize, inputs: &[Datum], budget: &Budget) -> Result<Option<bool>, Error> {
        let solve = |budget: &Budget| Ok(unless_faulty(self.sampler.solve(bench, inputs, budget))?);
        let Some(verdict) = within_steps(SOLVING_STEPS, budget, solve)?.flatten().flatten() else {
            let is_start = self.sampler.benches[bench].space.start(inputs, budget)?.is_some();
            return Ok((!is_start).then_some(false));
        };
        let instance = self.sampler.benches[bench].space.instance.clone();
        let is_wrong = self.rule.at(&instance, inputs, budget)?.as_ref() != Some(&verdict);
        if is_wrong {
            *self.best = Sample { instance, inputs: inputs.to_vec(), verdict };
            self.bench = bench;
        }
        Ok(Some(is_wrong))
    }

    /// Tries the starts of one length that come before the best. Says whether it left out none.
    fn go_through(&mut self, total: usize, budget: &Budget) -> Result<bool, Error> {
        for spread in SPREADS {
            let mut is_exhaustive = true;
            for bench in 0..self.sampler.benches.len() {
                let space = self.sampler.benches[bench].space.clone();
                let mut is_all_solved = true;
                // Inputs come in dictionary order only among those of the same lengths.
                let can_stop = (0..space.kinds.len()).filter(|&input| space.has_length(input)).count() <= 1;
                is_exhaustive &= space.in_order(total, spread, budget, &mut |inputs| {
                    if self.comes_sooner(inputs) {
                        is_all_solved &= self.try_inputs(bench, inputs, budget)?.is_some();
                    }
                    let is_done = can_stop && !self.comes_sooner(inputs);
                    Ok(if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
                })?;
                is_exhaustive &= is_all_solved;
            }
            if is_exhaustive {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn shrink(&mut self, budget: &Budget) -> Result<(), Error> {
        'smaller: loop {
            let inputs = self.best.inputs.clone();
            for place in 0..inputs.iter().map(length).max().unwrap_or(0).max(1) {
                for smaller in self.smaller_at(&inputs, place) {
                    budget.spend(50 + 6 * total_length(&inputs) as u64)?;
                    if self.comes_sooner(&smaller) && self.try_inputs(self.bench, &smaller, budget)? == Some(true) {
                        continue 'smaller;
                    }
                }
            }
            return Ok(());
        }
    }

    /// The inputs with one or two members less from that place on, or with a lesser member in it, or in all places.
    fn smaller_at(&self, inputs: &[Datum], place: usize) -> Vec<Vec<Datum>> {
        let space = &self.sampler.benches[self.bench].space;
        let without = |input: usize, count: usize| {
            let mut left = members(&inputs[input]);
            if space.has_length(input) && place + count <= left.len() {
                left.drain(place..place + count);
            }
            space.assembled(input, left)
        };
        let with = |input: usize, value: Datum| [&inputs[..input], &[value], &inputs[input + 1..]].concat();
        let mut smaller = Vec::new();
        for count in [2, 1] {
            smaller.push((0..inputs.len()).map(|input| without(input, count)).collect());
            smaller.extend((0..inputs.len()).map(|input| with(input, without(input, count))));
        }
        for (input, all) in inputs.iter().map(members).enumerate() {
            for value in all.get(place).map(|member| lesser(member, &space.alphabets[input])).unwrap_or_default() {
                if place == 0 {
                    smaller.push(with(input, space.assembled(input, vec![value.clone(); all.len()])));
                }
                let changed = [&all[..place], &[value], &all[place + 1..]].concat();
                smaller.push(with(input, space.assembled(input, changed)));
            }
        }
        smaller
    }
}

/// Some values below `member`, the least first. A number goes no lower than 0.
fn lesser(member: &Datum, alphabet: &[char]) -> Vec<Datum> {
    match member {
        Datum::Number(number) if *number > Int::ZERO => {
            let all = [Int::ZERO, Int::ONE, number.shifted_right(1), number - 2, number - 1];
            all.into_iter().filter(|value| !value.is_negative()).map(Datum::Number).collect()
        }
        Datum::Text(_) => alphabet.iter().take(3).map(|&letter| Datum::Text([letter].into_iter().collect())).collect(),
        Datum::Tuple(columns) => (0..columns.len())
            .flat_map(|column| {
                let with = move |value| Datum::tuple([&columns[..column], &[value], &columns[column + 1..]].concat());
                lesser(&columns[column], alphabet).into_iter().map(with)
            })
            .collect(),
        _ => Vec::new(),
    }
}
