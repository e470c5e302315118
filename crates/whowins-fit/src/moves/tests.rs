use fastrand::Rng;
use whowins_rules::{Datum, Evaluator};
use whowins_testkit::budget;

use super::*;
use crate::Subject;
use crate::fixtures::{NIM, claim, list, problem, promised_claim, start};

const GAPS: &str = "state a: bag
    move put(a, i, v) for i in indices(a) for v in (if i == 0 then 0 else a[i - 1])..a[i] - 1";
const GAPS_RULE: &str =
    "lose nimsum(a[i] - (if i == 0 then 0 else a[i - 1]) for i in indices(a) if (len(a) - i) % 2 == 1) == 0";
const LARGEST: &str = "state a: bag\nmove put(a, -1, a[-1] - k) if a != [] for k in 1..a[-1]";
const LARGEST_RULE: &str = "lose sum(a) == 0 or count(x == max(a) for x in a) % 2 == 0";
const FIRST_RULE: &str = "lose a == [] or index([x > 1 for x in a[:-1]] + [true], true) % 2 == 1";
const COINS_RULE: &str = "lose nimsum(i for i in indices(c) if c[i] % 2 == 1) == 0";
const MOORE_RULE: &str = "lose all(sum((x >> b) & 1 for x in a) % (k + 1) == 0 for b in 0..30)";
const BILLION: i64 = 1_000_000_000;

/// The plain twin of [`good_moves`]: it makes every move.
fn listed_good_moves((subject, rule): &(Subject, Rule), sum: &Sum) -> GoodMoves {
    let budget = budget();
    let referee = Referee { rule: &Prepared::new(rule), instance: &subject.instance };
    let Some(verdict) = referee.value(sum, &budget).unwrap() else { return GoodMoves::default() };
    let mut good = GoodMoves { moves: Vec::new(), is_complete: true };
    if verdict.outcome == Outcome::Lose && rule.quantity() != Quantity::Score {
        return good;
    }
    let wanted = if rule.quantity() == Quantity::Grundy { Int::ZERO } else { verdict.worth() };
    for (index, (part, _)) in sum.parts().enumerate() {
        for (left, bonus) in Evaluator::literal(&subject.instance, &budget).options(part).unwrap() {
            match referee.worth(&after_move(sum, index, &left), &bonus, &budget).unwrap() {
                Some(worth) if worth == wanted => good.moves.push((index, left, bonus)),
                worth => good.is_complete &= worth.is_some(),
            }
        }
    }
    good
}

fn found((subject, rule): &(Subject, Rule), sum: &Sum, limit: usize, steps: u64) -> GoodMoves {
    good_moves(rule, &subject.instance, sum, limit, &budget().with_steps(steps)).unwrap()
}

fn assert_as_listed(claim: &(Subject, Rule), sum: &Sum) -> usize {
    let (found, listed) = (found(claim, sum, usize::MAX, u64::MAX), listed_good_moves(claim, sum));
    let place = || format!("{:?} at {sum:?}", claim.1.formula);
    assert_eq!(found.is_complete, listed.is_complete, "{}", place());
    if listed.is_complete {
        assert_eq!(found.moves, listed.moves, "{}", place());
    }
    assert!(found.moves.iter().all(|own| listed.moves.contains(own)), "{}", place());
    found.moves.len()
}

/// That a first good move is found from `input`, in steps that are about n log n.
fn assert_quick(claim: &(Subject, Rule), input: Datum) {
    let sum = start(&claim.0, &[input]);
    let referee = Referee { rule: &Prepared::new(&claim.1), instance: &claim.0.instance };
    let good = found(claim, &sum, 1, 20 * 18 * 200_000);
    let [(part, left, _)] = &good.moves[..] else { panic!("{:?}", claim.1.formula) };
    assert_eq!(referee.value(&after_move(&sum, *part, left), &budget()).unwrap().unwrap().outcome, Outcome::Lose);
}

/// The formulas need not be true of the games: the two searches must agree on what they say.
#[test]
fn the_search_finds_the_moves_that_a_listing_does() {
    let moves = [
        "move put(a, i, a[i] - k) for i in indices(a) for k in 1..a[i]",
        "move put(a, i, a[i] - 3 * k) for i in indices(a) for k in 1..40 if k % 4 != 2",
        "move put(put(a, i, a[i] - k), i - 1, a[i - 1] + k) for i in 1..len(a) - 1 for k in 1..a[i]",
        "move put(put(a, i, a[i] - 1), j, a[j] + 1) for i in indices(a) for j in 0..i - 1",
        "move a[:-1] + [v] if a != [] for v in 0..a[-1] - 1 if v not in a",
        "move drop(a, i) + [k, a[i] - k] for i in indices(a) for k in 1..a[i] - 1\nmove a[1:]",
        "move [x - k for x in a if x > k] for k in 1..30\nwin if len(a) == 2",
        "move a[:i] + a[j:] for i in indices(a) for j in i + 1..len(a)",
        "move drop(a, index(a, x)) + [x / k] for x in a for k in {2, 3, 5, 9..14}",
        "move a[6:] + kept for kept in subsets(a[:6]) if len(kept) < len(a[:6])",
        "move a[2:] + left for left in product([0..x % 12 for x in a[:2]]) if sum(left) < sum(a[:2])",
        "move a[1:] + parts if a != [] for parts in partitions(a[0] % 12) if len(parts) > 1",
    ];
    let numbers = [
        "nimsum(a)",
        "nimsum(a[1::2])",
        "nimsum(x % 7 for x in a if x > 2)",
        "sum(a) % 5",
        "nimsum(i for i in indices(a) if a[i] % 2 == 1)",
        "nimsum(abs(a[i] - a[i - 1]) for i in 1..len(a) - 1 by 2)",
        "(a[-1] - a[0]) % 9",
        "count(x == max(a) for x in a) % 2",
        "count(a, 3) + len(runs(a)) % 3",
        "max(2 * max(a) - sum(a[:4]), 0)",
    ];
    let mut rng = Rng::with_seed(1);
    let mut total = 0;
    for _ in 0..1_000 {
        let head = ["list", "bag", "list in 0..30", "bag in integers"][rng.usize(..4)];
        let (line, number) = (moves[rng.usize(..moves.len())], numbers[rng.usize(..numbers.len())]);
        let (line, formula) = match rng.u8(..5) {
            0 if !line.contains('\n') => {
                let bonus = [" gains len(a) % 3 for", " gains 1 again when a[0] % 2 == 0 for"][rng.usize(..2)];
                (
                    line.replace(" if a != [] for", " for").replacen(" for i", &format!("{bonus} i"), 1)
                        + "\nstuck payoff 0",
                    format!("score {number} - 1"),
                )
            }
            1 => (line.to_owned(), format!("grundy {number}")),
            _ => (line.to_owned(), format!("lose {number} == 0")),
        };
        let mut claim = claim(&format!("state a: {head}\n{line}"), &formula);
        if rng.u8(..6) == 0 {
            claim
                .1
                .given
                .push(crate::Written::cond(claim.0.instance.game(), "given", "all(x != 1 for x in a)").unwrap());
        }
        let largest = [4, 30][rng.usize(..2)];
        let members = list((0..rng.usize(1..16)).map(|_| rng.i64(0..=largest)));
        total += assert_as_listed(&claim, &start(&claim.0, &[members]));
    }
    assert!(total > 2_000, "{total}");
}

#[test]
fn sums_and_texts_give_the_moves_that_a_listing_does() {
    let heaps = problem("nim-count-winning-moves");
    let split = "state s: text\nsplit s[:i], s[i + 1:] for i in indices(s) if s[i] == \"a\"";
    let mut rng = Rng::with_seed(2);
    let mut total = 0;
    for _ in 0..25 {
        let numbers = list((0..rng.usize(..9)).map(|_| rng.i64(0..40)));
        let mut letters = || Datum::text(&(0..rng.usize(..14)).map(|_| rng.char('a'..='c')).collect::<String>());
        let (first, second) = (letters(), letters());
        for (claim, input) in [
            (claim(heaps, "lose nimsum(heaps) == 0"), &numbers),
            (claim(heaps, "grundy nimsum(heaps)"), &numbers),
            (claim(&heaps.replace("list", "bag"), "lose nimsum(heaps[1:]) == 0"), &numbers),
            (claim(problem("nim-with-one-pass-per-heap"), "lose nimsum(piles) == 0"), &numbers),
            (claim(problem("erase-two-equal-neighbours"), "lose len(runs(s)) % 2 == 0"), &first),
        ] {
            total += assert_as_listed(&claim, &start(&claim.0, std::slice::from_ref(input)));
        }
        let claim = claim(split, "grundy count(s, \"a\") % 2");
        let mut sum = start(&claim.0, &[first]);
        sum.push(start(&claim.0, &[second]).single().unwrap(), rng.i64(1..4).into());
        total += assert_as_listed(&claim, &sum);
    }
    assert!(total > 100, "{total}");
}

#[test]
fn all_the_winning_moves_are_found_among_billions() {
    let options = |claim: &(Subject, Rule), members: &[i64]| {
        let good = found(claim, &start(&claim.0, &[list(members.iter().copied())]), 10, 1_000_000);
        assert!(good.is_complete, "{:?}", claim.1.formula);
        let game = claim.0.instance.game();
        good.moves.iter().map(|(_, left, _)| game.values(left.single().unwrap())[0].to_string()).collect::<Vec<_>>()
    };
    let (a, b, c) = (BILLION, BILLION - 1, 987_654_321);
    let nim = options(&claim(NIM, "lose nimsum(a) == 0"), &[a, b, c]);
    assert_eq!(nim, [list([a ^ b, b, a]), list([b ^ c, c, b]), list([a ^ c, c, a])].map(|own| own.to_string()));
    let stairs = claim(problem("balls-down-the-stairs"), "lose nimsum(p[1::2]) == 0");
    assert_eq!(
        options(&stairs, &[0, 5, a, c]),
        [list([0, 5, a + c - 5, 5]), list([0, c, a - c + 5, c])].map(|own| own.to_string())
    );
    assert_eq!(options(&claim(problem("take-from-the-first-heap"), FIRST_RULE), &[a, b]), [list([1, b]).to_string()]);
    assert_eq!(options(&claim(LARGEST, LARGEST_RULE), &[7, c, a]), [list([7, c, c]).to_string()]);
}

#[test]
fn a_list_that_is_cut_short_is_not_called_complete() {
    let claim = claim(NIM, "lose nimsum(a) == 0");
    let sum = start(&claim.0, &[list([5, 6, 7])]);
    let told = |limit| {
        let good = found(&claim, &sum, limit, u64::MAX);
        (good.moves.len(), good.is_complete)
    };
    assert_eq!([told(0), told(2), told(3), told(4)], [(0, false), (2, false), (3, true), (3, true)]);
}

#[test]
fn an_outcome_on_points_tells_no_moves() {
    let claim = claim("state a: bag\nmove drop(a, i) gains a[i] for i in indices(a)", "lose false");
    let good = found(&claim, &start(&claim.0, &[list([1, 2])]), 9, u64::MAX);
    assert!(good.moves.is_empty() && !good.is_complete);
}

#[test]
fn a_move_in_several_large_heaps_at_once_is_found() {
    let mut rng = Rng::with_seed(3);
    assert_quick(&claim(problem("take-from-up-to-k-heaps"), MOORE_RULE), list((0..7).map(|_| rng.i64(1..BILLION))));
}

/// Only one member in the middle has the highest bit, so nearly no place has a winning move.
fn long_list() -> Datum {
    let mut rng = Rng::with_seed(4);
    list((0..200_000).map(|place| if place == 77_777 { BILLION } else { rng.i64(1..1 << 29) }))
}

#[test]
fn a_first_move_in_a_long_list_takes_n_log_n_steps() {
    for (game, formula) in [
        (NIM, "lose nimsum(a) == 0"),
        (GAPS, GAPS_RULE),
        (LARGEST, LARGEST_RULE),
        (problem("balls-down-the-stairs"), "lose nimsum(p[1::2]) == 0"),
        (problem("nim-count-winning-moves"), "lose nimsum(heaps) == 0"),
        (problem("nim-count-winning-moves"), "grundy nimsum(heaps)"),
        (problem("one-coin-to-a-lower-square"), COINS_RULE),
        (problem("one-from-each-chosen-heap"), "lose all(y % 2 == 0 for y in x)"),
        (problem("take-from-the-first-heap"), FIRST_RULE),
    ] {
        assert_quick(&claim(game, formula), long_list());
    }
}

#[test]
fn a_first_move_in_a_long_text_takes_n_log_n_steps() {
    let twins = promised_claim(problem("drop-inner-letter-no-twins"), "lose (len(s) % 2 == 1) == (s[0] == s[-1])");
    assert_quick(&twins, Datum::text(&format!("{}c", "ab".repeat(50_000))));

    let odd = "lose len(s) % 2 == 0 and any(count(s, c) % 2 == 1 for c in \"abcd\")";
    let palindrome = claim(problem("drop-letters-until-palindrome"), odd);
    assert_quick(&palindrome, Datum::text(&format!("{}cc{}d", "ab".repeat(50_001), "ab".repeat(50_000))));
}
