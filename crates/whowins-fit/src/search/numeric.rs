//! The cheapest formula for a number that is known in some rows.

use rustc_hash::FxHashMap;
use whowins_budget::{Budget, Stop};

use super::atoms::Atoms;
use super::candidate::Candidate;
use super::column::{Column, Cost, Kind};
use super::join::{Joiner, Task};
use super::joined::IF;
use super::linear::{Purpose, Sum, relations};
use super::op::{Op, UNDEFINED};
use super::phrase::Phrase;
use super::plan::Reach;
use super::rows::Mask;
use super::terms::Terms;

/// How many terms are paired with one another because they are often right.
const MOST_NEAR: usize = 200;
/// How many terms a branch of an `if` is sought among.
const BRANCH_TERMS: usize = 1500;

type Found = (Cost, Phrase);

fn cheapest(all: impl IntoIterator<Item = Option<Found>>) -> Option<Found> {
    all.into_iter().flatten().min_by_key(|(cost, _)| *cost)
}

/// A formula that is always one of its `branches`.
fn of_two((cost, formula): Found, branches: [Found; 2]) -> Candidate<Phrase> {
    Candidate {
        cost,
        formula,
        shortenings: branches.map(|(own, branch)| (cost.saturating_sub(own + IF), branch)).to_vec(),
    }
}

/// The lesser or the greater of two terms; where one is undefined, the other.
fn extreme(op: Op, a: &Column, b: &Column) -> Option<Column> {
    let (a, b) = if a.guard.is_some() { (b, a) } else { (a, b) };
    let mut both = a.combined(op, b, a.cost + b.cost + 1)?;
    if let Some(guard) = &b.guard {
        both.values
            .iter_mut()
            .zip(&a.values)
            .filter(|(both, _)| **both == UNDEFINED)
            .for_each(|(both, alone)| *both = *alone);
        (both.phrase, both.cost) = (Phrase::choice(guard, &both.phrase, &a.phrase), both.cost + IF);
    }
    Some(both)
}

/// Seeks a formula for `wanted`.
pub(super) struct Numeric<'a> {
    wanted: &'a Column,
    /// `wanted` itself, and then the terms that are numbers.
    columns: Vec<&'a Column>,
    known: Mask,
    budget: &'a Budget,
}

/// A term, with a small constant added, and where that is right.
struct Near {
    column: Column,
    agrees: Mask,
}

impl<'a> Numeric<'a> {
    pub fn new(wanted: &'a Column, terms: &'a Terms, budget: &'a Budget) -> Numeric<'a> {
        let columns =
            [wanted].into_iter().chain(terms.columns.iter().filter(|term| term.kind == Kind::Number)).collect();
        Numeric { wanted, columns, known: Mask::of(&wanted.values, |&value| value != UNDEFINED), budget }
    }

    /// One without an `if`.
    pub fn plain(&self) -> Result<Option<Candidate<Phrase>>, Stop> {
        Ok(cheapest([self.linear(self.known, usize::MAX, &[1, 5, 14, 40])?, self.xor(self.known, usize::MAX)?])
            .map(|(cost, formula)| Candidate { cost, formula, shortenings: Vec::new() }))
    }

    fn linear(&self, rows: Mask, terms: usize, ranks: &[usize]) -> Result<Option<Found>, Stop> {
        let mut values = rows.rows().map(|row| self.wanted.values[row]);
        let first = values.next().unwrap_or_default();
        if values.all(|value| value == first) {
            return Ok(Some((1, Phrase::number(first))));
        }
        let columns = &self.columns[..terms.min(self.columns.len())];
        let solved = |mut sum: Sum| {
            let (_, own) = sum.terms.remove(sum.terms.iter().position(|&(term, _)| term == 0)?);
            sum.terms.iter_mut().for_each(|(_, factor)| *factor *= -own.signum());
            sum.constant *= -own.signum();
            Some(match own.abs() {
                1 => (sum.cost(columns), sum.phrase(columns)),
                divisor => (sum.cost(columns) + 2, Op::Div.phrase(&sum.phrase(columns), &Phrase::number(divisor))),
            })
        };
        let is_right = |column: &&&Column| rows.rows().all(|row| column.values[row] == self.wanted.values[row]);
        let alone = columns[1..].iter().find(is_right).map(|column| (column.cost, column.phrase.clone()));
        Ok(cheapest(
            [alone]
                .into_iter()
                .chain(relations(columns, rows, Purpose::TellsFirst, ranks, self.budget)?.into_iter().map(solved)),
        ))
    }

    /// The xor of two terms.
    fn xor(&self, rows: Mask, terms: usize) -> Result<Option<Found>, Stop> {
        let rows: Vec<usize> = rows.rows().collect();
        let columns = &self.columns[1..terms.min(self.columns.len())];
        self.budget.spend((columns.len() * (rows.len() / 8 + 10)) as u64)?;
        // The sketch of a xor is the xor of the sketches.
        let sketch = |column: &Column| rows.iter().fold(0, |all: i64, &row| all.rotate_left(5) ^ column.values[row]);
        let wanted = sketch(self.wanted);
        let mut earlier: FxHashMap<i64, &Column> = FxHashMap::default();
        for &column in columns {
            let own = sketch(column);
            let is_right = |other: &&&Column| {
                rows.iter().all(|&row| Op::Xor.apply(column.values[row], other.values[row]) == self.wanted.values[row])
            };
            if let Some(other) = earlier.get(&(own ^ wanted)).filter(is_right) {
                return Ok(Some((other.cost + column.cost + 2, Op::Xor.phrase(&other.phrase, &column.phrase))));
            }
            earlier.entry(own).or_insert(column);
        }
        Ok(None)
    }

    /// One that takes cases apart, at a cost below `bound`.
    pub fn by_cases(
        &self,
        atoms: &Atoms<'_>,
        reach: Reach,
        mut bound: Cost,
    ) -> Result<Option<Candidate<Phrase>>, Stop> {
        let mut best = self.two_terms(atoms, bound)?;
        for (test, atom) in atoms.all.iter().enumerate().take(reach.tests / 16) {
            bound = best.as_ref().map_or(bound, |best| best.cost);
            if atom.cost + IF + 2 >= bound || atom.holds.side_of(&self.known).is_some() {
                continue;
            }
            let mut sides = [self.known & atom.holds, self.known & !atom.holds];
            let is_swapped = sides[0].len() < sides[1].len();
            sides.rotate_left(is_swapped.into());
            let branch =
                |rows| Ok(cheapest([self.linear(rows, BRANCH_TERMS, &[1, 8])?, self.xor(rows, BRANCH_TERMS)?]));
            let Some(first) = branch(sides[0])? else { continue };
            let Some(second) = branch(sides[1])? else { continue };
            let test = if is_swapped { atoms.phrase(test) } else { atoms.phrase(test).not() };
            let found = (atom.cost + IF + first.0 + second.0, Phrase::choice(&test, &second.1, &first.1));
            best = Some(of_two(found, [first, second])).filter(|found| found.cost < bound).or(best);
        }
        Ok(best)
    }

    /// The terms that are right in most rows, for their cost.
    fn near(&self) -> Result<Vec<Near>, Stop> {
        let rows = self.wanted.values.len();
        self.budget.spend((self.columns.len() * rows / 4) as u64)?;
        let constants = [0, 1, -1, 2].map(|value| Column { cost: 1, ..Column::constant(value, rows) });
        let mut scored = Vec::new();
        for column in constants.iter().chain(self.columns[1..].iter().copied()) {
            // The same or opposite, with a small constant added.
            let mut counts = [[0; 5]; 2];
            for (&own, &wanted) in column.values.iter().zip(&self.wanted.values) {
                for (counts, more) in counts.iter_mut().zip([Op::Sub.apply(wanted, own), Op::Add.apply(wanted, own)]) {
                    if (-2..=2).contains(&more) {
                        counts[(more + 2) as usize] += 1;
                    }
                }
            }
            for (sign, counts) in [1, -1].into_iter().zip(counts) {
                for (more, count) in
                    (-2..=2).zip(counts).filter(|&(more, _)| !column.is_constant() || (sign, more) == (1, 0))
                {
                    let sum = Sum { terms: vec![(0, sign)], constant: more };
                    let cost = sum.cost(&[column]) + Cost::from(sign < 0);
                    scored.extend((16 * count >= rows as Cost || column.is_constant()).then_some((
                        1000 * count / (cost + 3),
                        cost,
                        column,
                        sum,
                    )));
                }
            }
        }
        scored.sort_by_key(|(score, _, column, _)| (!column.is_constant(), std::cmp::Reverse(*score)));
        let near = |(_, cost, column, sum): (Cost, Cost, &Column, Sum)| {
            let values = sum.values(&[column], rows);
            let agrees =
                Mask::of(&values.iter().zip(&self.wanted.values).collect::<Vec<_>>(), |(own, wanted)| own == wanted);
            let phrase = if column.is_constant() { column.phrase.clone() } else { sum.phrase(&[column]) };
            Near {
                column: Column { guard: column.guard.clone(), ..Column::new(phrase, Kind::Number, cost, values) },
                agrees: agrees & self.known,
            }
        };
        Ok(scored.into_iter().take(MOST_NEAR).map(near).collect())
    }

    /// One of two terms, of which one is always right: the lesser, the greater, or as a condition says.
    fn two_terms(&self, atoms: &Atoms<'_>, mut bound: Cost) -> Result<Option<Candidate<Phrase>>, Stop> {
        let near = self.near()?;
        let pairs = near.iter().enumerate().flat_map(|(index, b)| near[..index].iter().map(move |a| (a, b)));
        let mut pairs: Vec<_> = pairs.filter(|(a, b)| a.agrees | b.agrees == self.known).collect();
        pairs.sort_by_key(|(a, b)| a.column.cost + b.column.cost);
        let mut joiner = Joiner::new(atoms, self.budget);
        let mut best = None;
        for (a, b) in pairs.into_iter().take(12) {
            let cost = a.column.cost + b.column.cost;
            let is_right = |both: &Column| self.known.rows().all(|row| both.values[row] == self.wanted.values[row]);
            let extreme =
                [Op::Min, Op::Max].into_iter().filter_map(|op| extreme(op, &a.column, &b.column)).find(is_right);
            let (yes, no) = (self.known & !b.agrees, self.known & !a.agrees);
            let test =
                joiner.solve(Task { yes, no, atoms: usize::MAX, bound: bound.saturating_sub(cost + IF) }, &[])?;
            let choice = test.map(|(own, test)| {
                (own + cost + IF, Phrase::choice(&test.phrase(atoms), &a.column.phrase, &b.column.phrase))
            });
            let found =
                cheapest([extreme.map(|both| (both.cost, both.phrase)), choice]).filter(|(cost, _)| *cost < bound);
            best = found
                .map(|found| of_two(found, [a, b].map(|near| (near.column.cost, near.column.phrase.clone()))))
                .or(best);
            bound = best.as_ref().map_or(bound, |best| best.cost);
        }
        Ok(best)
    }
}
