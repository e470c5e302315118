//! The table by remainders for one heap whose moves subtract or divide. It is guessed from large heaps, and then shown.

use whowins_prove::laws::recurrence::terms::{Terms, at};
use whowins_rules::{Cond, Evaluator, Int, Linear, Num, Position};

use crate::explain::lessons::facts::{Facts, all, any, every_move, holds, least_with, loses, some_move, wins};

const MOST_ROWS: i64 = 42;
const MOST_MOVES: usize = 6;
const LARGEST_TAKE: i64 = 100;
/// The most heaps that are left to be checked one by one.
const SMALL: i64 = 200;
/// The heaps that a guess is read off.
const SEEN: std::ops::Range<i64> = SMALL..2000;
/// Every small number divides it.
const LARGE: i64 = 5040;

/// A move from any large heap of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Way {
    Take(i64),
    /// To `(n + plus) // by`.
    Divide {
        by: i64,
        plus: i64,
    },
}

/// Why a row has its result, by the results of the rows that it leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    /// Every move leads to a row that wins.
    Loses,
    /// This move leads to rows that lose.
    Wins(Way),
    /// The first move leads to a heap whose only hope is to move on to where the second leads. So one of them wins.
    WinsByEither(Way, Way),
    /// All but these moves lead to rows that win.
    Open(Vec<Way>),
}

pub(super) struct Row {
    /// Each with the remainders that it may leave.
    pub moves: Vec<(Way, Vec<i64>)>,
    pub verdict: Verdict,
}

pub(super) struct Table {
    /// By remainder.
    pub rows: Vec<Row>,
    /// The results hold from this heap on.
    pub holds_from: i64,
    /// From this heap on, they follow from those of smaller heaps as their verdicts say.
    pub follows_from: i64,
}

impl Way {
    pub fn from(self, heap: i64) -> i64 {
        match self {
            Way::Take(amount) => heap - amount,
            Way::Divide { by, plus } => (heap + plus).div_euclid(by),
        }
    }

    pub fn target(self) -> Num {
        match self {
            Way::Take(amount) => Num::Var(0).minus(amount),
            Way::Divide { by, plus } => Linear::of(&Num::Var(0).plus(plus)).to_num().over(by),
        }
    }

    /// The plainest way from `heap` to `target`; but one of the `known` ways if that does it.
    fn guess(heap: i64, target: i64, known: &[Way]) -> Option<Way> {
        if (1..=LARGEST_TAKE).contains(&(heap - target)) {
            return Some(Way::Take(heap - target));
        }
        let by = (heap + target / 2).checked_div(target).filter(|by| (2..=10).contains(by))?;
        let plain = [0, by - 1, target * by - heap].map(|plus| Way::Divide { by, plus });
        known.iter().copied().chain(plain).find(|way| way.from(heap) == target)
    }
}

impl Verdict {
    /// Whether the row always loses, if it has one result.
    pub fn is_lost(&self) -> Option<bool> {
        (!matches!(self, Verdict::Open(_))).then_some(*self == Verdict::Loses)
    }

    /// Whether one look at a far smaller heap, if any, decides the row.
    pub fn is_quick(&self) -> bool {
        !matches!(self, Verdict::Open(ways) if !matches!(ways[..], [Way::Divide { .. }]))
    }
}

/// The moves of a large heap with each remainder.
fn ways(facts: &Facts<'_>, modulus: i64) -> Option<Vec<Vec<Way>>> {
    let mut evaluator = Evaluator::new(facts.theorem.instance(), &facts.budget);
    let mut known = Vec::new();
    let mut rows = Vec::new();
    // A remainder other than 0 shows how a division rounds.
    for remainder in (0..modulus).rev() {
        let heap = LARGE * modulus + remainder;
        let moves =
            evaluator.moves(Position::new(&[Int::from(heap)])).ok().filter(|moves| moves.len() <= MOST_MOVES)?;
        let way = |left: &whowins_rules::Sum| Way::guess(heap, left.single()?.numbers()[0].to_i64()?, &known);
        let mut row: Vec<Way> = moves.iter().map(way).collect::<Option<_>>()?;
        row.sort_unstable();
        row.dedup();
        known.extend(&row);
        rows.insert(0, row);
    }
    Some(rows)
}

/// The verdict of a row whose moves are `own`, where each row has the result `settled`, if any.
fn verdict(own: &[(Way, Vec<i64>)], settled: &[Option<bool>]) -> Verdict {
    let leads_only_to = |left: &[i64], lost| left.iter().all(|&row| settled[row as usize] == Some(lost));
    if let Some((way, _)) = own.iter().find(|(_, left)| leads_only_to(left, true)) {
        return Verdict::Wins(*way);
    }
    let hopes = Vec::from_iter(own.iter().filter(|(_, left)| !leads_only_to(left, false)).map(|(way, _)| *way));
    if hopes.is_empty() { Verdict::Loses } else { Verdict::Open(hopes) }
}

/// The rows for one modulus. `lost` has the results of the heaps that were seen.
fn guess(facts: &Facts<'_>, modulus: i64, lost: &[bool]) -> Option<Vec<Row>> {
    let members = |remainder: i64| (LARGE..LARGE + 10).map(move |turns| turns * modulus + remainder);
    let with_remainders = |(remainder, ways): (i64, Vec<Way>)| {
        let left = |way: Way| {
            let all = std::collections::BTreeSet::from_iter(members(remainder).map(|heap| way.from(heap) % modulus));
            (way, Vec::from_iter(all))
        };
        Vec::from_iter(ways.into_iter().map(left))
    };
    let moves = Vec::from_iter((0..).zip(ways(facts, modulus)?).map(with_remainders));
    let common = |remainder: i64| {
        let mut results = SEEN.zip(lost).filter(|(heap, _)| heap % modulus == remainder).map(|(_, lost)| *lost);
        results.next().filter(|first| results.all(|other| other == *first))
    };
    // A row may have one result for a reason that the table does not show. Then no other row may lean on it.
    let mut settled = Vec::from_iter((0..modulus).map(common));
    loop {
        let plain = Vec::from_iter(moves.iter().map(|own| verdict(own, &settled)));
        let either = |remainder: i64, hopes: &[Way]| {
            let heap = LARGE * modulus + remainder;
            hopes.iter().filter(|first| matches!(first, Way::Take(_))).find_map(|&first| {
                let Verdict::Open(onward) = &plain[(first.from(heap) % modulus) as usize] else { return None };
                let [onward] = onward[..] else { return None };
                let second = hopes.iter().find(|second| second.from(heap) == onward.from(first.from(heap)))?;
                Some(Verdict::WinsByEither(first, *second))
            })
        };
        let refined = |(remainder, verdict): (i64, &Verdict)| match verdict {
            Verdict::Open(hopes) => either(remainder, hopes).unwrap_or_else(|| verdict.clone()),
            _ => verdict.clone(),
        };
        let verdicts = Vec::from_iter((0..).zip(&plain).map(refined));
        let kept = |(old, verdict): (&Option<bool>, &Verdict)| old.filter(|_| *old == verdict.is_lost());
        let still = Vec::from_iter(settled.iter().zip(&verdicts).map(kept));
        if still == settled {
            return Some(moves.into_iter().zip(verdicts).map(|(moves, verdict)| Row { moves, verdict }).collect());
        }
        settled = still;
    }
}

impl Table {
    /// The table that leaves least open, if some modulus settles half of its rows.
    pub fn find(facts: &Facts<'_>) -> Option<Table> {
        // Moves that grow in number with the heap would take long to list.
        let few =
            Evaluator::new(facts.theorem.instance(), &facts.budget).moves(Position::new(&[Int::from(1000)])).ok()?;
        let is_falling = few.len() <= MOST_MOVES && facts.shows([], every_move(holds(Num::Var(1).lt(Num::Var(0)))));
        let lost: Vec<bool> = SEEN.filter(|_| is_falling).map(|heap| facts.is_lost(&[heap])).collect::<Option<_>>()?;
        let guesses = (2..=MOST_ROWS).filter(|_| is_falling).filter_map(|modulus| guess(facts, modulus, &lost));
        let share = |rows: &[Row], test: fn(&Verdict) -> bool| {
            100 * rows.iter().filter(|row| test(&row.verdict)).count() / rows.len()
        };
        let mut guesses =
            Vec::from_iter(guesses.filter(|rows| share(rows, |verdict| verdict.is_lost().is_some()) >= 50));
        guesses.sort_by_key(|rows| (share(rows, |verdict| !verdict.is_quick()).div_ceil(25), rows.len()));
        guesses.into_iter().take(4).find_map(|rows| Table::verified(facts, rows))
    }

    fn verified(facts: &Facts<'_>, rows: Vec<Row>) -> Option<Table> {
        let (heap, next) = (Num::Var(0), Num::Var(1));
        let modulus = rows.len() as i64;
        let members = |remainder: i64, from: i64| holds(Cond::all([heap.modulo(modulus).is(remainder), heap.ge(from)]));
        let by = |way: &Way| holds(next.is(way.target()));
        let result = |verdict: &Verdict| {
            let wins_by = |ways: &[Way]| some_move([any(ways.iter().map(by)), loses(1)]);
            match verdict {
                Verdict::Loses => loses(0),
                Verdict::Wins(way) => all([wins(0), wins_by(&[*way])]),
                Verdict::WinsByEither(first, second) => all([wins(0), wins_by(&[*first, *second])]),
                Verdict::Open(hopes) => {
                    let all_win = hopes.iter().map(|way| some_move([by(way), wins(1)]));
                    any([all([wins(0), wins_by(hopes)]), all(all_win.chain([loses(0)]))])
                }
            }
        };
        let from_which = |test: &dyn Fn(&Row) -> whowins_prove::Lemma| {
            (0..).zip(&rows).try_fold(0, |so_far: i64, (remainder, row)| {
                let holds_from = |from| facts.shows([members(remainder, from)], test(row));
                if holds_from(so_far) { Some(so_far) } else { least_with(SMALL, holds_from) }
            })
        };
        let holds_from = from_which(&|row| result(&row.verdict))?;
        let follows_from = from_which(&|row| {
            let lands = |(way, left): &(Way, Vec<i64>)| {
                let is_listed = Cond::any(left.iter().map(|&remainder| next.modulo(modulus).is(remainder)));
                some_move([by(way), holds(is_listed), holds(next.ge(holds_from))])
            };
            let is_complete = every_move(any(row.moves.iter().map(|(way, _)| by(way))));
            let meets = match &row.verdict {
                Verdict::WinsByEither(first @ Way::Take(amount), second) => {
                    let middle =
                        &rows[(row.moves.iter().find(|(way, _)| way == first).map_or(0, |(_, left)| left[0])) as usize];
                    let onward = if let Verdict::Open(onward) = &middle.verdict { &onward[..] } else { &[] };
                    let meets = |way: &Way| at(&way.target(), &[heap.minus(*amount)]).is(second.target());
                    Cond::any(onward.iter().map(meets))
                }
                _ => Cond::Const(true),
            };
            all(row.moves.iter().map(lands).chain([is_complete, holds(meets)]))
        })?;
        Some(Table { rows, holds_from, follows_from: follows_from.max(holds_from) })
    }
}
