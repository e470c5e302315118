//! Short linear relations among terms, by elimination modulo a prime.
//!
//! The cheapest terms make a basis. Any other term is known only by a few random numbers that vanish on the span of
//! that basis, so one or two terms that complete a relation are found by hashing.

use fastrand::Rng;
use rustc_hash::FxHashMap;
use whowins_budget::{Budget, Stop};

use super::column::{Column, Cost, Kind};
use super::op::{Op, UNDEFINED};
use super::phrase::{Level, Phrase};
use super::rows::Mask;

const PRIME: u64 = (1 << 31) - 1;
/// More rows are merged into this many equations. Every relation is then checked on all.
const MOST_EQUATIONS: usize = 96;
const LARGEST_WEIGHT: u64 = 1 << 20;
/// Many terms agree on all but a few inputs. So a relation must fail in one of only so many rows.
const WITNESSES: usize = 10;
const MOST_SOLVED: usize = 300;
const LARGEST_FACTOR: i64 = 1000;
const LARGEST_DENOMINATOR: u64 = 24;

/// A sum of terms, each by its index and with a factor, and a constant.
#[derive(Clone, Debug)]
pub(super) struct Sum {
    pub terms: Vec<(usize, i64)>,
    pub constant: i64,
}

impl Sum {
    pub fn values(&self, columns: &[&Column], rows: usize) -> Vec<i64> {
        let add = |row: usize| {
            move |sum, &(term, factor): &(usize, i64)| {
                Op::Add.apply(sum, Op::Mul.apply(factor, columns[term].values[row]))
            }
        };
        (0..rows).map(|row| self.terms.iter().fold(self.constant, add(row))).collect()
    }

    pub fn cost(&self, columns: &[&Column]) -> Cost {
        let of_factor = |factor: i64| Cost::from(factor.abs() > 1) + factor.unsigned_abs().max(1).ilog2() / 3;
        let terms = self.terms.iter().map(|&(term, factor)| columns[term].cost_as_operand() + 1 + of_factor(factor));
        (terms.sum::<Cost>() + Cost::from(self.constant != 0) + of_factor(self.constant)).saturating_sub(1)
    }

    /// Its parts of one sign, made positive.
    fn side(&self, sign: i64, columns: &[&Column]) -> Vec<Phrase> {
        let terms = self.terms.iter().filter(|(_, factor)| factor.signum() == sign);
        let terms = terms.map(|&(term, factor)| columns[term].phrase.times(factor.abs()));
        terms.chain((self.constant.signum() == sign).then(|| Phrase::number(self.constant.abs()))).collect()
    }

    fn total(&self, sign: i64, columns: &[&Column]) -> Phrase {
        self.side(sign, columns)
            .into_iter()
            .reduce(|sum, next| Op::Add.phrase(&sum, &next))
            .unwrap_or(Phrase::number(0))
    }

    pub fn phrase(&self, columns: &[&Column]) -> Phrase {
        let (mut sum, mut subtracted) = (self.total(1, columns), self.side(-1, columns));
        if self.side(1, columns).is_empty() && !subtracted.is_empty() {
            sum = Phrase::new(format!("-{}", subtracted.remove(0).at(Level::Tight)), Level::Sum);
        }
        subtracted.iter().fold(sum, |sum, next| Op::Sub.phrase(&sum, next))
    }

    /// That it compares so with 0.
    pub fn compared(&self, op: Op, columns: &[&Column]) -> Phrase {
        op.phrase(&self.total(1, columns), &self.total(-1, columns))
    }
}

#[inline]
fn reduced(value: u64) -> u64 {
    value % PRIME
}

fn inverse(value: u64) -> u64 {
    (0..31)
        .rev()
        .fold(1, |power, bit| reduced(reduced(power * power) * if (PRIME - 2) >> bit & 1 == 1 { value } else { 1 }))
}

fn subtract(from: &mut [u64], factor: u64, other: &[u64]) {
    for (own, other) in from.iter_mut().zip(other) {
        *own = reduced(*own + (PRIME - factor) * other);
    }
}

fn dot(a: &[u64], b: &[u64]) -> u64 {
    (a.iter().zip(b).map(|(a, b)| u128::from(a * b)).sum::<u128>() % u128::from(PRIME)) as u64
}

/// What a relation must have, so as not to be a mere identity.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    /// The first term has a part in it.
    TellsFirst,
    /// It fails somewhere in these rows.
    FailsIn(Mask),
}

/// A term by its index, and its vector.
type Entry = (usize, Vec<u64>);

/// Independent terms in echelon form. A vector is a term's values, then its witness, and then how it is made of
/// `members`. A relation serves its purpose where its witness is not 0.
#[derive(Clone)]
struct Span {
    equations: usize,
    /// `None` is the constant 1.
    members: Vec<Option<usize>>,
    basis: Vec<(usize, Vec<u64>)>,
}

impl Span {
    /// Adds a term; where it depends on the others, gives the relation instead if that serves.
    fn add(&mut self, member: Option<usize>, mut vector: Vec<u64>) -> Option<Sum> {
        vector.resize(self.equations + 1 + self.members.len(), 0);
        vector.push(1);
        for (pivot, known) in &self.basis {
            let factor = vector[*pivot];
            if factor != 0 {
                subtract(&mut vector, factor, known);
            }
        }
        let Some(pivot) = vector[..self.equations].iter().position(|&value| value != 0) else {
            let members = self.members.iter().chain([&member]).copied();
            return whole_factors(members.zip(vector[self.equations + 1..].iter().copied()).collect())
                .filter(|_| vector[self.equations] != 0);
        };
        let scale = inverse(vector[pivot]);
        self.basis.push((pivot, vector.iter().map(|value| reduced(value * scale)).collect()));
        self.members.push(member);
        None
    }

    /// Changes `probe` at the pivots so that it vanishes on the span.
    fn blind(&self, mut probe: Vec<u64>) -> Vec<u64> {
        for (pivot, known) in self.basis.iter().rev() {
            probe[*pivot] = reduced(probe[*pivot] + PRIME - dot(&probe, known));
        }
        probe
    }
}

/// The least multiple of a relation whose factors are small integers.
fn whole_factors(mut factors: Vec<(Option<usize>, u64)>) -> Option<Sum> {
    factors.retain(|&(_, factor)| factor != 0);
    (1..=LARGEST_DENOMINATOR).find_map(|multiple| {
        let mut sum = Sum { terms: Vec::new(), constant: 0 };
        for &(member, factor) in &factors {
            let factor = reduced(factor * multiple) as i64;
            let factor = [factor, factor - PRIME as i64].into_iter().find(|factor| factor.abs() <= LARGEST_FACTOR)?;
            match member {
                Some(term) => sum.terms.push((term, factor)),
                None => sum.constant = factor,
            }
        }
        Some(sum)
    })
}

/// Sums that are 0 in the rows `within`, of up to two of any `columns` and of as many of the first as one of `ranks`.
pub(super) fn relations(
    columns: &[&Column],
    within: Mask,
    purpose: Purpose,
    ranks: &[usize],
    budget: &Budget,
) -> Result<Vec<Sum>, Stop> {
    let mut rng = Rng::with_seed(0);
    let equations = MOST_EQUATIONS.min(within.len() as usize);
    // Each row is added to one place of a vector, with a random weight.
    let mut shares: Vec<(usize, usize, u64)> = Vec::new();
    shares.extend(within.rows().enumerate().map(|(rank, row)| (row, rank % equations, rng.u64(1..LARGEST_WEIGHT))));
    if let Purpose::FailsIn(others) = purpose {
        shares.extend(others.rows().take(WITNESSES).map(|row| (row, equations, rng.u64(1..LARGEST_WEIGHT))));
    }
    let vector = |values: &[i64], is_first: bool| {
        let mut vector = vec![0; equations + 1];
        vector[equations] = u64::from(is_first && matches!(purpose, Purpose::TellsFirst));
        for &(row, place, weight) in &shares {
            vector[place] += weight * values[row].rem_euclid(PRIME as i64) as u64;
        }
        vector.into_iter().map(reduced).collect::<Vec<u64>>()
    };
    let is_defined =
        |column: &Column| column.guard.is_none() || within.rows().all(|row| column.values[row] != UNDEFINED);
    let _room = budget.reserve((columns.len() * (8 * equations + 100)) as u64)?;
    budget.spend((columns.len() * shares.len() / 3) as u64)?;
    let usable = columns.iter().enumerate().filter(|(_, column)| column.kind == Kind::Number && is_defined(column));
    let vectors: Vec<Entry> = usable.map(|(term, column)| (term, vector(&column.values, term == 0))).collect();
    let mut span = Span { equations, members: Vec::new(), basis: Vec::new() };
    span.add(None, vector(&[1; super::rows::MOST_ROWS], false));
    let (mut found, mut next) = (Vec::new(), 0);
    for &rank in ranks.iter().filter(|&&rank| 2 * rank + 6 <= equations) {
        while span.basis.len() <= rank && next < vectors.len() {
            budget.spend((rank * equations / 4) as u64)?;
            found.extend(span.add(Some(vectors[next].0), vectors[next].1.clone()));
            next += 1;
        }
        budget.spend(((vectors.len() - next) * (equations / 2 + 60)) as u64)?;
        for extras in completions(&span, &vectors[next..], &mut rng) {
            budget.spend((rank * equations) as u64)?;
            let mut span = span.clone();
            found.extend(extras.into_iter().filter_map(|(term, vector)| span.add(Some(*term), vector.clone())));
        }
    }
    budget.spend(found.len() as u64 * 500)?;
    let holds = |sum: &Sum| {
        let values = sum.values(columns, columns[0].values.len());
        within.rows().all(|row| values[row] == 0)
    };
    found.retain(holds);
    Ok(found)
}

/// The first terms, and pairs of terms, that make a relation with `span`.
fn completions<'a>(span: &Span, vectors: &'a [Entry], rng: &mut Rng) -> Vec<Vec<&'a Entry>> {
    let mut random = || span.blind((0..span.equations).map(|_| rng.u64(..PRIME)).chain([0]).collect());
    let probes = [random(), random(), random()];
    let witness = span.blind(std::iter::repeat_n(0, span.equations).chain([1]).collect());
    let mut directions: FxHashMap<[u64; 2], (&Entry, u64)> = FxHashMap::default();
    let mut found = Vec::new();
    for entry in vectors {
        let (length, witness) = (dot(&probes[0], &entry.1), dot(&witness, &entry.1));
        if length == 0 {
            found.extend((witness != 0 && found.len() < MOST_SOLVED / 2).then(|| vec![entry]));
        } else {
            let scale = inverse(length);
            let direction = [1, 2].map(|probe| reduced(dot(&probes[probe], &entry.1) * scale));
            let (first, first_witness) = *directions.entry(direction).or_insert((entry, reduced(witness * scale)));
            found.extend((first_witness != reduced(witness * scale)).then(|| vec![first, entry]));
        }
        if found.len() >= MOST_SOLVED {
            break;
        }
    }
    found
}
