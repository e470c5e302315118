//! What one loop of a move runs through, without writing it out.

use fastrand::Rng;
use whowins_rules::{Calculator, Clause, Data, Datum, Error, Function, Int, IntSet, List};

use super::hints::Hints;
use crate::samples::members;

/// No more choices than this are written out.
const MOST_LISTED: u64 = 1 << 14;
/// A total up to this has no more partitions than that.
const GREATEST_LISTED_TOTAL: i64 = 35;
/// The most parts of a partition that is guessed.
const MOST_PARTS: usize = 6;

/// The values of one loop.
pub(super) enum Domain {
    Numbers(IntSet),
    Listed(Vec<Datum>),
    /// The subsets of a list, of any size or of this one.
    Subsets(List, Option<usize>),
    Product(Vec<Domain>),
    Partitions(Int),
}

impl Domain {
    /// That of a loop. Choices are listed where they are at most `width`, and can be.
    pub fn of(clause: &Clause, width: u64, calculator: &mut Calculator) -> Result<Domain, Error> {
        let walked = match clause {
            Clause::For(_, set) => return calculator.set(set).map(Domain::Numbers),
            Clause::Each(_, walked) => walked.plain(),
            Clause::If(_) => return Ok(Domain::Listed(Vec::new())),
        };
        if let Data::Call(call) = walked
            && let Function::Subsets | Function::Product | Function::Partitions = call.function
        {
            let arguments: Vec<Datum> =
                call.arguments.iter().map(|argument| calculator.data(argument)).collect::<Result<_, _>>()?;
            if let Some(domain) = Domain::of_choices(call.function, &arguments)
                && domain.count() > width.min(MOST_LISTED)
            {
                return Ok(domain);
            }
        }
        calculator.data(walked).map(|value| Domain::of_value(&value))
    }

    fn of_value(value: &Datum) -> Domain {
        if let Datum::Set(set) = value { Domain::Numbers(set.clone()) } else { Domain::Listed(members(value)) }
    }

    fn of_choices(function: Function, arguments: &[Datum]) -> Option<Domain> {
        Some(match (function, arguments) {
            (Function::Subsets, [Datum::List(all)]) => Domain::Subsets(all.clone(), None),
            (Function::Subsets, [Datum::List(all), Datum::Number(size)]) => {
                Domain::Subsets(all.clone(), Some(size.to_usize().filter(|&size| size <= all.len())?))
            }
            (Function::Product, [Datum::List(each)]) => Domain::Product(each.iter().map(Domain::of_value).collect()),
            (Function::Partitions, [Datum::Number(total)]) => Domain::Partitions(total.clone()),
            _ => return None,
        })
    }

    /// How many values it has, or about that where they are choices.
    pub fn count(&self) -> u64 {
        match self {
            Domain::Numbers(set) => set.count().to_u64().unwrap_or(u64::MAX),
            Domain::Listed(values) => values.len() as u64,
            Domain::Subsets(all, None) => 1 << all.len().min(63),
            Domain::Subsets(all, Some(size)) => (0..*size.min(&(all.len() - size)))
                .try_fold(1_u64, |ways, taken| Some(ways.checked_mul((all.len() - taken) as u64)? / (taken as u64 + 1)))
                .unwrap_or(u64::MAX),
            Domain::Product(each) => each.iter().map(Domain::count).fold(1, u64::saturating_mul),
            Domain::Partitions(total) if *total > GREATEST_LISTED_TOTAL.into() => u64::MAX,
            Domain::Partitions(total) => total.to_u64().map_or(0, |total| 1 << (2 * total / 5)),
        }
    }

    /// About the steps that a guess takes.
    pub fn guess_steps(&self) -> u64 {
        match self {
            Domain::Subsets(all, _) => 20 + 4 * all.len() as u64,
            Domain::Product(each) => 200 + 4 * each.len() as u64,
            _ => 20,
        }
    }

    /// One of its values, for the guess of that number. It must have some.
    pub fn guess(&self, number: usize, hints: &Hints, rng: &mut Rng) -> Datum {
        match self {
            Domain::Numbers(set) => random_member(set, rng).into(),
            Domain::Listed(values) => values[rng.usize(..values.len())].clone(),
            Domain::Subsets(all, size) => subset(all, *size, number, hints, rng),
            Domain::Product(each) => one_of_each(each, hints, rng),
            Domain::Partitions(total) => partition(total, rng),
        }
    }
}

/// Near the ends as often as in the middle.
fn random_member(set: &IntSet, rng: &mut Rng) -> Int {
    let (low, high) = &set.runs()[rng.usize(..set.runs().len())];
    let span = (high - low).to_u64().unwrap_or(u64::MAX);
    let span = if rng.bool() { span } else { span >> rng.u32(..=span.max(1).ilog2()) };
    let offset = Int::from(rng.u64(..=span));
    if rng.bool() { low + &offset } else { high - &offset }
}

/// First those that the formula marks or does not mark, as places and as members, and then any.
fn subset(all: &List, size: Option<usize>, number: usize, hints: &Hints, rng: &mut Rng) -> Datum {
    let is_marked_as_place = |member: &Datum| hints.is_marked(member.as_number()?.to_usize()?);
    let (one, other) = (rng.usize(..all.len()), rng.usize(..all.len()));
    let style = if number < 5 { number } else { rng.usize(5..10) };
    let mut is_kept: Vec<bool> = (all.iter().enumerate())
        .map(|(place, member)| match style {
            0 | 1 => is_marked_as_place(member) == Some(style == 0),
            2 | 3 => hints.is_marked(place) == Some(style == 2),
            4 => true,
            5 => place == one,
            6 => place == one || place == other,
            7 => (place < one) == (other % 2 == 0),
            8 => *member == all[one],
            _ => rng.bool(),
        })
        .collect();
    if let Some(size) = size {
        let mut places: Vec<usize> = (0..all.len()).collect();
        rng.shuffle(&mut places);
        places.sort_by_key(|&place| !is_kept[place]);
        places.into_iter().enumerate().for_each(|(rank, place)| is_kept[place] = rank < size);
    }
    Datum::list(all.values().zip(is_kept).filter_map(|(member, is_kept)| is_kept.then_some(member)))
}

/// All the greatest or all the least, but for a few.
fn one_of_each(each: &[Domain], hints: &Hints, rng: &mut Rng) -> Datum {
    let is_greatest = rng.u8(..4) > 0;
    let end = |domain: &Domain| match domain {
        Domain::Numbers(set) => if is_greatest { set.max() } else { set.min() }.cloned().map(Datum::Number),
        Domain::Listed(values) => if is_greatest { values.last() } else { values.first() }.cloned(),
        _ => None,
    };
    let mut values: Vec<Datum> = each.iter().filter_map(end).collect();
    for _ in 0..[1, 1, 1, 2, 3, each.len().min(16)][rng.usize(..6)] {
        let place = rng.usize(..each.len());
        let hinted = match &each[place] {
            Domain::Numbers(set) if rng.bool() => rng.choice(hints.values(set, &[]).into_iter().take(6)),
            _ => None,
        };
        values[place] = hinted.map_or_else(|| each[place].guess(0, hints, rng), Datum::Number);
    }
    Datum::list(values)
}

fn partition(total: &Int, rng: &mut Rng) -> Datum {
    let mut left = total.clone();
    let mut parts = Vec::new();
    for _ in 0..rng.usize(..MOST_PARTS) {
        if left > Int::ONE {
            let part = random_member(&IntSet::from_runs(vec![(Int::ONE, &left - 1)]), rng);
            left = &left - &part;
            parts.push(part);
        }
    }
    parts.push(left);
    parts.sort();
    Datum::list(parts.into_iter().map(Datum::Number))
}
