//! Guesses for several heaps by a decision tree, whose tests are signs and remainders of small linear forms.
//!
//! An automaton for such a set shows only in tables with many digits, and those grow too fast with the heaps. The tree
//! is grown greedily, by entropy. A test that only looked good leaves a mess below it, so each form is then dropped
//! where the tree is no larger without it.

use num_bigint::BigInt;
use whowins_budget::{Budget, Meter, Stop};
use whowins_logic::{Form, Formula, Track};
use whowins_rules::Outcome;

use super::tables::Table;

/// A form is compared with the numbers of less than this size.
const REACH: i32 = 5;
/// Remainders are taken by the divisors of the last of these.
const MODULI: [i32; 5] = [2, 3, 4, 6, 12];
const CYCLE: i32 = 12;
const MOST_LEAVES: usize = 160;
const MOST_ROWS: usize = 60_000;
/// What each unit of a test's price takes from its gain: a share of it, and then so many nats.
const SHARE_PER_PRICE: f64 = 0.02;
const GAIN_PER_PRICE: f64 = 0.7;

#[derive(Clone, Debug, PartialEq, Eq)]
enum Term {
    /// By the factor of each heap.
    Linear(Vec<i32>),
    /// How many of the first so many heaps are odd.
    Odd(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Test {
    AtLeast(i32),
    Is(i32),
    Leaves { modulus: i32, rest: i32 },
}

/// Which positions are lost.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Tree(Node);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Node {
    Leaf(bool),
    Fork { term: Term, test: Test, yes: Box<Node>, no: Box<Node> },
}

impl Term {
    /// Those over `count` heaps. Factors of 2 are for sorted heaps, which give far fewer rows.
    fn all(count: usize, are_sorted: bool) -> Vec<Term> {
        let most_twos = if !are_sorted {
            0
        } else if count > 4 {
            1
        } else {
            count
        };
        let factors =
            |code: usize| Vec::from_iter((0..count).map(|place| (code / 5usize.pow(place as u32) % 5) as i32 - 2));
        let is_wanted = |factors: &Vec<i32>| {
            factors.iter().find(|&&factor| factor != 0).is_some_and(|&first| first > 0)
                && factors.iter().any(|factor| factor % 2 != 0)
                && factors.iter().filter(|factor| factor.abs() == 2).count() <= most_twos
        };
        let linear = (0..5usize.pow(count as u32)).map(factors).filter(is_wanted);
        linear.map(Term::Linear).chain((2..=count).map(Term::Odd)).collect()
    }

    fn at(&self, heaps: &[i32]) -> i32 {
        match self {
            Term::Linear(factors) => factors.iter().zip(heaps).map(|(factor, size)| factor * size).sum(),
            Term::Odd(count) => heaps[..*count].iter().map(|size| size % 2).sum(),
        }
    }

    /// A difference of two heaps is as cheap as one heap.
    fn price(&self) -> i32 {
        let Term::Linear(factors) = self else { return 2 };
        let size = factors.iter().map(|factor| factor.abs()).sum();
        if size == 2 && factors.iter().sum::<i32>() == 0 { 1 } else { size }
    }

    /// Whether it is a sum of some heaps, or the difference of two.
    fn is_plain(&self) -> bool {
        matches!(self, Term::Linear(factors) if self.price() == 1 || factors.iter().all(|factor| (0..=1).contains(factor)))
    }
}

impl Test {
    fn holds(self, value: i32) -> bool {
        match self {
            Test::AtLeast(least) => value >= least,
            Test::Is(wanted) => value == wanted,
            Test::Leaves { modulus, rest } => value.rem_euclid(modulus) == rest,
        }
    }

    fn price(self) -> f64 {
        match self {
            Test::AtLeast(least) => (least - 1).max(-least).into(),
            Test::Is(wanted) => wanted.abs().into(),
            Test::Leaves { modulus, .. } => f64::from(modulus).log2(),
        }
    }

    fn formula(self, term: &Term, heaps: &[Track]) -> Formula {
        let Term::Linear(factors) = term else {
            return self.of_odd_ones(&heaps[..term.at(&vec![1; heaps.len()]) as usize], 0);
        };
        let add = |form: Form, (&factor, &track): (&i32, &Track)| &form + &(&Form::track(track) * &factor.into());
        let form = factors.iter().zip(heaps).fold(Form::default(), add);
        match self {
            Test::AtLeast(least) => Formula::at_most(&Form::of(least), &form),
            Test::Is(wanted) => Formula::equal(&form, &Form::of(wanted)),
            Test::Leaves { modulus, rest } => Formula::multiple(&form + -rest, &modulus.into()),
        }
    }

    /// It holds of `before` plus the number of odd `heaps`.
    fn of_odd_ones(self, heaps: &[Track], before: i32) -> Formula {
        let Some((&first, others)) = heaps.split_first() else { return Formula::Const(self.holds(before)) };
        let is_even = Formula::multiple(Form::track(first), &BigInt::from(2));
        choice(is_even, self.of_odd_ones(others, before), self.of_odd_ones(others, before + 1))
    }
}

fn choice(test: Formula, yes: Formula, no: Formula) -> Formula {
    let test = test.shared();
    Formula::any([Formula::all([test.clone(), yes]), Formula::all([!test, no])])
}

impl Node {
    fn leaves(&self) -> usize {
        if let Node::Fork { yes, no, .. } = self { yes.leaves() + no.leaves() } else { 1 }
    }

    fn uses(&self, wanted: &Term) -> usize {
        let Node::Fork { term, yes, no, .. } = self else { return 0 };
        usize::from(term == wanted) + yes.uses(wanted) + no.uses(wanted)
    }

    fn is_lost(&self, heaps: &[i32]) -> bool {
        match self {
            Node::Leaf(is_lost) => *is_lost,
            Node::Fork { term, test, yes, no } => if test.holds(term.at(heaps)) { yes } else { no }.is_lost(heaps),
        }
    }

    fn formula(&self, heaps: &[Track]) -> Formula {
        match self {
            Node::Leaf(is_lost) => Formula::Const(*is_lost),
            Node::Fork { term, test, yes, no } => {
                choice(test.formula(term, heaps), yes.formula(heaps), no.formula(heaps))
            }
        }
    }
}

/// A term's value in each row.
#[derive(Clone, Copy)]
struct Column<'a> {
    term: &'a Term,
    values: &'a [i16],
    /// Whether its remainders are tested too.
    has_remainders: bool,
}

/// How many rows are won, and how many are lost.
type Tally = [u32; 2];

/// The nats that it takes to tell which rows of `tally` are lost.
fn entropy([won, lost]: Tally) -> f64 {
    let weighted = |count: u32| if count == 0 { 0.0 } else { f64::from(count) * f64::from(count).ln() };
    weighted(won + lost) - weighted(won) - weighted(lost)
}

impl Column<'_> {
    /// The best test of these `rows` that parts them, and its merit.
    fn best(&self, rows: &[u32], is_lost: &[bool], all: Tally) -> Option<(f64, Test)> {
        let mut by_size = [Tally::default(); 2 * REACH as usize + 1];
        let mut by_rest = [Tally::default(); CYCLE as usize];
        let has_remainders = self.has_remainders;
        for &row in rows {
            let (value, kind) = (i32::from(self.values[row as usize]), usize::from(is_lost[row as usize]));
            by_size[(value.clamp(-REACH, REACH) + REACH) as usize][kind] += 1;
            if has_remainders {
                by_rest[value.rem_euclid(CYCLE) as usize][kind] += 1;
            }
        }
        let passing = |test: Test| {
            let (first, tallies) =
                if let Test::Leaves { .. } = test { (0, &by_rest[..]) } else { (-REACH, &by_size[..]) };
            let kept = (first..).zip(tallies).filter(|(value, _)| test.holds(*value));
            kept.fold([0, 0], |[won, lost], (_, tally)| [won + tally[0], lost + tally[1]])
        };
        let (before, price) = (entropy(all), f64::from(self.term.price()));
        let merit = |test: Test| {
            let yes = Some(passing(test)).filter(|&yes| yes != [0, 0] && yes != all)?;
            let gain = before - entropy(yes) - entropy([all[0] - yes[0], all[1] - yes[1]]);
            Some((gain - (gain * SHARE_PER_PRICE + GAIN_PER_PRICE) * (price + test.price()), test))
        };
        let sizes = (1 - REACH..REACH).map(Test::Is).chain((1 - REACH..=REACH).map(Test::AtLeast));
        let rests = MODULI.into_iter().filter(|_| has_remainders);
        let rests = rests.flat_map(|modulus| (0..modulus).map(move |rest| Test::Leaves { modulus, rest }));
        sizes.chain(rests).filter_map(merit).max_by(|a, b| a.0.total_cmp(&b.0))
    }
}

/// The tree for `rows`, unless it has more leaves than are `left`.
fn grow(
    columns: &[Column<'_>],
    rows: &[u32],
    is_lost: &[bool],
    left: &mut usize,
    meter: &mut Meter,
) -> Result<Option<Node>, Stop> {
    let lost = rows.iter().filter(|&&row| is_lost[row as usize]).count();
    if lost == 0 || lost == rows.len() {
        return Ok(Some(Node::Leaf(lost > 0)));
    }
    meter.tick((columns.len() * (60 + rows.len() / 6)) as u64)?;
    let all = [(rows.len() - lost) as u32, lost as u32];
    let tests = columns.iter().filter_map(|column| Some((column.best(rows, is_lost, all)?, column)));
    let Some(((_, test), column)) = tests.max_by(|a, b| a.0.0.total_cmp(&b.0.0)).filter(|_| *left > 1) else {
        return Ok(None);
    };
    *left -= 1;
    let (yes, no): (Vec<u32>, Vec<u32>) = rows.iter().partition(|&&row| test.holds(column.values[row as usize].into()));
    let Some(yes) = grow(columns, &yes, is_lost, left, meter)? else { return Ok(None) };
    let fork = |no| Node::Fork { term: column.term.clone(), test, yes: Box::new(yes), no: Box::new(no) };
    Ok(grow(columns, &no, is_lost, left, meter)?.map(fork))
}

/// The heaps of each row in turn, and whether it is lost.
fn rows_of(table: &Table, are_sorted: bool) -> (Vec<i32>, Vec<bool>) {
    let (mut positions, mut is_lost) = (Vec::new(), Vec::new());
    table.for_each(|heaps, values| {
        if !are_sorted || heaps.is_sorted() {
            positions.extend(heaps.iter().map(|&size| size as i32));
            is_lost.push(values[0] == Outcome::Lose as u32);
        }
    });
    (positions, is_lost)
}

impl Tree {
    /// Whether a table of this size has few enough rows.
    pub fn has_room_for(side: u64, heaps: usize, are_sorted: bool) -> bool {
        let sorted = (0..heaps as u64).fold(1, |count, more| count * (side + more) / (more + 1));
        (if are_sorted { sorted } else { side.saturating_pow(heaps as u32) }) <= MOST_ROWS as u64
    }

    /// A small tree that agrees with a table of outcomes in one colour, or with its sorted positions.
    pub fn of(table: &Table, are_sorted: bool, budget: &Budget) -> Result<Option<Tree>, Stop> {
        let (positions, is_lost) = rows_of(table, are_sorted);
        let terms = Term::all(table.heaps, are_sorted);
        budget.spend((table.values.len() / 4 + terms.len() * is_lost.len() / 3) as u64)?;
        let _room = budget.reserve(2 * (terms.len() * is_lost.len()) as u64)?;
        let values = |term: &Term| Vec::from_iter(positions.chunks(table.heaps).map(|heaps| term.at(heaps) as i16));
        let values = Vec::from_iter(terms.iter().map(values));
        let column =
            |(term, values)| Column { term, values: Vec::as_slice(values), has_remainders: Term::is_plain(term) };
        let mut columns = Vec::from_iter(terms.iter().zip(&values).map(column));

        let rows = Vec::from_iter(0..is_lost.len() as u32);
        let mut meter = budget.meter();
        let mut grown = |columns: &[Column<'_>], mut most: usize| grow(columns, &rows, &is_lost, &mut most, &mut meter);
        let Some(mut tree) = grown(&columns, MOST_LEAVES.min(rows.len() / 100))? else { return Ok(None) };
        columns.retain(|column| column.term.price() == 1 || tree.uses(column.term) > 0);
        // The forms that bound a region often have remainders that matter in it.
        let richer = Vec::from_iter(columns.iter().map(|&column| Column { has_remainders: true, ..column }));
        if let Some(smaller) = grown(&richer, tree.leaves() * 3 / 4)? {
            (tree, columns) = (smaller, richer);
        }
        let mut doubtful = Vec::from_iter(columns.iter().map(|column| column.term).filter(|term| tree.uses(term) > 0));
        doubtful.sort_by_key(|term| (tree.uses(term), -term.price()));
        for term in doubtful {
            let others = Vec::from_iter(columns.iter().copied().filter(|column| column.term != term));
            if let Some(smaller) = grown(&others, tree.leaves())? {
                (tree, columns) = (smaller, others);
            }
        }
        Ok(Some(Tree(tree)))
    }

    /// Whether it gives all the outcomes of `table`, or those of its sorted positions.
    pub fn agrees_with(&self, table: &Table, are_sorted: bool, budget: &Budget) -> Result<bool, Stop> {
        budget.spend(table.values.len() as u64)?;
        let (positions, is_lost) = rows_of(table, are_sorted);
        Ok(positions.chunks(table.heaps).zip(is_lost).all(|(heaps, is_lost)| self.0.is_lost(heaps) == is_lost))
    }

    /// Where the heaps on these tracks are lost.
    pub fn formula(&self, heaps: &[Track]) -> Formula {
        self.0.formula(heaps)
    }
}
