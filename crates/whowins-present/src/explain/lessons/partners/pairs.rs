//! What is shown of the losing pairs of two heaps. It is guessed from the first of them.

use whowins_prove::Lemma;
use whowins_prove::laws::recurrence::terms::Terms;
use whowins_rules::{CmpOp, Cond, Int, IntSet, Num, Set, UnOp};

use crate::explain::lessons::facts::{Facts, all, every_move, exists, holds, least_with, loses, not, some_move, wins};

/// How many pairs a guess is read off, and how many may be irregular.
pub(super) const SEEN: usize = 40;
const IRREGULAR: usize = 4;
/// The largest modulus of the differences, and the largest heaps that are left to be checked one by one.
const LARGEST_MODULUS: i64 = 12;
const SMALL: i64 = 12;

/// What was shown of the losing pairs.
pub(super) struct Partners {
    /// The first ones, each with its smaller number first.
    pub pairs: Vec<[i64; 2]>,
    /// After so many, the differences are in turn all the greater numbers that pass `allowed`, which is over `Var(0)`.
    pub given: usize,
    pub allowed: Cond,
    /// A move on both heaps of a pair changes their difference by at most this, and two pairs lie further apart.
    pub slack: i64,
    /// Where the larger heap is at least this, a winning position can move to the partner or else by the difference.
    pub from: i64,
}

/// The heaps of a lemma's position.
pub(super) fn heaps(position: usize) -> [Num; 2] {
    [0, 1].map(|at| Num::Var(2 * position + at))
}

fn difference(position: usize) -> Num {
    let [x, y] = heaps(position);
    y.minus(x)
}

/// That position loses, and has its smaller heap first.
fn is_pair(position: usize) -> Lemma {
    all([loses(position), holds(difference(position).ge(0))])
}

/// The first pairs, if each starts with the least number that is still free.
fn first_pairs(facts: &Facts<'_>) -> Option<Vec<[i64; 2]>> {
    let mut pairs: Vec<[i64; 2]> = Vec::new();
    while pairs.len() < SEEN {
        let least = (0..).find(|number| !pairs.iter().any(|pair| pair.contains(number)))?;
        let partner = (least..10 * least + 20).find(|&other| facts.is_lost(&[least, other]) != Some(false))?;
        pairs.push([least, facts.is_lost(&[least, partner])?.then_some(partner)?]);
    }
    Some(pairs)
}

/// From which pair on the differences are all the greater numbers with some remainders, and the test for those.
fn differences(facts: &Facts<'_>, pairs: &[[i64; 2]]) -> Option<(usize, Cond)> {
    let gaps = Vec::from_iter(pairs.iter().map(|[low, high]| high - low));
    let guesses = (1..=IRREGULAR).flat_map(|given| (1..=LARGEST_MODULUS).map(move |modulus| (given, modulus)));
    guesses.into_iter().find_map(|(given, modulus)| {
        let (top, later) = (*gaps[..given].iter().max()?, &gaps[given..]);
        let (some, others): (Vec<i64>, Vec<i64>) =
            (0..modulus).partition(|&left| later.iter().any(|gap| gap % modulus == left));
        (top + 1..)
            .filter(|gap| some.contains(&(gap % modulus)))
            .take(later.len())
            .eq(later.iter().copied())
            .then_some(())?;
        let allowed = |gap: Num| match (&some[..], &others[..]) {
            (_, []) => Cond::Const(true),
            ([only], _) => gap.modulo(modulus).is(*only),
            (_, [only]) => gap.modulo(modulus).compare(CmpOp::Ne, *only),
            _ => Cond::In(gap.modulo(modulus), Set::Const(IntSet::from_iter(some.iter().map(|&left| Int::from(left))))),
        };
        let is_later = |position| all([is_pair(position), holds(heaps(position)[0].ge(pairs[given][0]))]);
        let is_next = |gap: Num| holds(Cond::all([gap.ge(top + 1), allowed(gap)]));
        let is_shown = facts.shows([is_later(0)], is_next(difference(0)))
            && facts.shows([is_next(difference(0))], exists(1, [is_later(1), holds(difference(1).is(difference(0)))]))
            && facts.shows(
                [is_later(0), is_later(1), holds(heaps(0)[0].lt(&heaps(1)[0]))],
                holds(difference(0).lt(difference(1))),
            );
        is_shown.then(|| (given, allowed(Num::Var(0))))
    })
}

impl Partners {
    pub(super) fn find(facts: &Facts<'_>) -> Option<Partners> {
        let pairs = first_pairs(facts)?;
        let ([x, y], [next_x, next_y]) = (heaps(0), heaps(1));
        let is_same = || holds(Cond::all([x.is(&next_x), y.is(&next_y)]));
        let falls = Cond::all([next_x.le(&x), next_y.le(&y), next_x.plus(&next_y).lt(x.plus(&y))]);
        let is_matching = facts.shows([loses(0), holds(next_x.is(&y)), holds(next_y.is(&x))], loses(1))
            && facts.shows([], exists(1, [loses(1), holds(next_x.is(&x))]))
            && facts.shows([loses(0), loses(1), holds(next_x.is(&x))], is_same())
            && facts.shows([], every_move(holds(falls)));
        let (given, allowed) = is_matching.then(|| differences(facts, &pairs))??;
        let is_near = |slack: i64| difference(0).minus(difference(1)).apply(UnOp::Abs).le(slack);
        let keeps = |slack| Cond::any([x.is(&next_x), y.is(&next_y), is_near(slack)]);
        let slack = least_with(LARGEST_MODULUS, |slack| facts.shows([loses(0)], every_move(holds(keeps(slack)))))?;
        if !facts.shows([loses(0), loses(1), holds(is_near(slack))], is_same()) {
            return None;
        }
        let from =
            least_with(SMALL, |from| [0, 1].into_iter().all(|smaller| Partners::can_reach(facts, smaller, from)))?;
        Some(Partners { pairs, given, allowed, slack, from })
    }

    /// Whether the strategy works where heap number `smaller` is no larger than the other, and that is at least `from`.
    fn can_reach(facts: &Facts<'_>, smaller: usize, from: i64) -> bool {
        let sorted = |position: usize| [smaller, 1 - smaller].map(|at| heaps(position)[at].clone());
        let ([u, v], [next_u, next_v], [other_u, other_v]) = (sorted(0), sorted(1), sorted(2));
        let (gap, next_gap, other_gap) = (v.minus(&u), next_v.minus(&next_u), other_v.minus(&other_u));
        let is_winning = || all([wins(0), holds(u.le(&v)), holds(v.ge(from))]);
        let is_above_partner = || exists(2, [loses(2), holds(other_u.is(&u)), holds(other_v.lt(&v))]);
        // The pair to aim at has the greatest difference up to that of the heaps, or else the least of all.
        let is_better = Cond::any([
            Cond::all([next_gap.lt(&other_gap), other_gap.le(&gap)]),
            Cond::all([gap.lt(&next_gap), other_gap.ge(0), other_gap.lt(&next_gap)]),
        ]);
        let is_aim = all([holds(next_gap.ge(0)), not(exists(2, [loses(2), holds(is_better)]))]);
        facts.shows([is_winning(), is_above_partner()], some_move([loses(1), holds(next_u.is(&u))]))
            && facts.shows([is_winning(), not(is_above_partner())], some_move([loses(1), is_aim]))
    }

    pub(super) fn gap(&self, index: usize) -> i64 {
        self.pairs[index][1] - self.pairs[index][0]
    }
}
