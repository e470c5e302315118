//! Learns what one member is worth, from starts that have only that member: a heap by its size, a token by its place, a
//! run by its length. The grammar then has those functions as maps.

use std::collections::BTreeSet;

use whowins_budget::Budget;
use whowins_rules::{Datum, Error, Int, Outcome, Type};

use super::column::Cost;
use super::map::Map;
use super::sequence::{self, Points};
use super::words::Words;
use super::{inputs, needed};
use crate::rule::within_steps;
use crate::{Quantity, Sample, Sampler, Subject, Verdict, premises};

/// The steps for one family of starts, under all settings of the params; and those after which no larger start is tried.
const FAMILY_STEPS: u64 = 12_000_000;
const START_STEPS: u64 = 300_000;
/// The greatest size that is asked about, with one setting and with several.
const GREATEST: [i64; 2] = [160, 40];
const MOST_SETTINGS: usize = 8;

/// Starts that differ in one natural number.
#[derive(Clone, Copy, Debug)]
enum Family {
    /// A list of that number alone.
    Heap,
    /// So many of the first member, and then the second.
    Token(i64, i64),
    /// So many of this member.
    Run(i64),
}

impl Family {
    fn input(self, size: i64, is_text: bool) -> Datum {
        let members = match self {
            Family::Heap => vec![size],
            Family::Token(blank, token) => [vec![blank; size as usize], vec![token]].concat(),
            Family::Run(member) => vec![member; size as usize],
        };
        if is_text {
            return Datum::Text(members.into_iter().filter_map(|code| char::from_u32(code as u32)).collect());
        }
        Datum::list(members.into_iter().map(|member| Int::from(member).into()))
    }
}

/// The maps that were found for a game of one list or text. `samples` tell which letters it has.
pub(super) fn maps(
    subject: &Subject,
    words: &Words,
    samples: &[Sample],
    budget: &Budget,
) -> Result<Vec<(Cost, Map)>, Error> {
    let (families, is_text) = match &subject.instance.game().input_types[..] {
        [Type::Text] => (text_families(samples, words), true),
        [list] if list.settled() == Type::list(Type::Number) => {
            (vec![Family::Heap, Family::Token(0, 1), Family::Run(1)], false)
        }
        _ => return Ok(Vec::new()),
    };
    let quantity = match &subject.instance {
        instance if instance.has_grundy_values() => Quantity::Grundy,
        instance if instance.rules().is_scoring() => Quantity::Score,
        _ => Quantity::Outcome,
    };
    // A lone member is apt to break what a problem promises of lengths and sizes.
    let mut given = premises(subject);
    given.retain(needed::is_on_params);
    let mut sampler = Sampler::new(&Subject { quantity, ..subject.clone() }, &given, 0, budget)?;
    let mut maps = Vec::new();
    for family in families {
        let solved = solve(&mut sampler, family, is_text, budget)?;
        let numbers = inputs::numbers(subject, &solved.iter().map(|(_, sample)| sample).collect::<Vec<_>>());
        let (sizes, values) = solved.iter().filter_map(|(size, sample)| Some((*size, worth(&sample.verdict)?))).unzip();
        // Grundy values add up by a theorem. That other values of one member matter is only a hope.
        let cost = |map: &Map| if quantity == Quantity::Grundy { 2 + Cost::from(map.size() > 6) } else { map.size() };
        let map = sequence::fit(&Points { sizes, values, numbers }, &words.constants, budget)?;
        maps.extend(map.map(|map| (cost(&map), map)));
    }
    Ok(maps)
}

fn worth(verdict: &Verdict) -> Option<i64> {
    verdict.number.as_ref().map_or(Some((verdict.outcome == Outcome::Win).into()), Int::to_i64)
}

fn text_families(samples: &[Sample], words: &Words) -> Vec<Family> {
    let texts = samples.iter().filter_map(|sample| sample.inputs[0].as_text());
    let letters: BTreeSet<char> = texts.flat_map(|text| text.iter().copied()).collect();
    let is_named = |letter: &&char| letters.len() <= 3 || words.texts.iter().any(|text| text.contains(**letter));
    let codes: Vec<i64> = letters.iter().filter(is_named).take(3).map(|&letter| letter as i64).collect();
    let tokens = codes.iter().flat_map(|&blank| {
        codes.iter().filter(move |&&token| token != blank).map(move |&token| Family::Token(blank, token))
    });
    codes.iter().copied().map(Family::Run).chain(tokens.take(2)).collect()
}

/// The family's starts in order of size, under each setting as far as its share of the steps goes.
fn solve(sampler: &mut Sampler, family: Family, is_text: bool, budget: &Budget) -> Result<Vec<(i64, Sample)>, Error> {
    let settings = sampler.benches.len().min(MOST_SETTINGS);
    let mut solved = Vec::new();
    for bench in (0..sampler.benches.len()).rev().take(settings) {
        within_steps(FAMILY_STEPS / settings as u64, budget, |budget| {
            for size in 0..=GREATEST[usize::from(settings > 1)] {
                budget.spend(500)?;
                let inputs = vec![family.input(size, is_text)];
                let Some(verdict) = within_steps(START_STEPS, budget, |budget| sampler.solve(bench, &inputs, budget))?
                else {
                    break;
                };
                if let Some(verdict) = verdict.filter(|verdict| worth(verdict).is_some()) {
                    solved.push((
                        size,
                        Sample { instance: sampler.benches[bench].space.instance.clone(), inputs, verdict },
                    ));
                }
            }
            Ok(())
        })?;
    }
    Ok(solved)
}
