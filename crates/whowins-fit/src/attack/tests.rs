use whowins_budget::Stop;
use whowins_rules::Outcome;
use whowins_testkit::budget;

use super::*;
use crate::fixtures::{NIM, claim, list, problem, promised_claim};

const NIM_RULE: &str = "lose nimsum(a) == 0";
const GREEDY: &str = "state a: bag\nmove drop(a, i) gains a[i] for i in indices(a)";

/// How the attack ends, and its steps.
fn attacked((subject, rule): &(Subject, Rule)) -> (Attacked, u64) {
    let budget = budget().with_steps(u64::MAX);
    (attack(subject, rule, &budget).unwrap(), budget.steps_spent())
}

fn evidence(claim: &(Subject, Rule)) -> Evidence {
    match attacked(claim) {
        (Attacked::Survived(evidence), steps) if steps < 30_000_000 => evidence,
        other => panic!("{:?}: {other:?}", claim.1.formula),
    }
}

fn least(claim: &(Subject, Rule)) -> Counterexample {
    let (Attacked::Wrong(mut wrong), _) = attacked(claim) else { panic!("{:?}", claim.1.formula) };
    least_counterexample(&claim.0, &claim.1, wrong.pop().unwrap(), &budget())
}

#[test]
fn true_rules_survive_long_lists_and_large_members() {
    for claim in [
        claim(NIM, "grundy nimsum(a)"),
        claim(&format!("{NIM}\nstuck win"), "lose nimsum(a) == (if all(x <= 1 for x in a) then 1 else 0)"),
        claim(GREEDY, "score sum(reversed(a)[::2]) - sum(reversed(a)[1::2])"),
        promised_claim(problem("erase-number-avoid-zero-xor"), "lose nimsum(a) != 0 and len(a) % 2 == 1"),
    ] {
        let evidence = evidence(&claim);
        assert!(evidence.solved > 200 && evidence.one_move_tests > 200, "{evidence:?}");
        assert!(evidence.longest_tested >= 100 && evidence.largest_tested.bits() >= 59, "{evidence:?}");
    }
}

#[test]
fn no_one_move_test_is_counted_where_no_option_can_be_judged() {
    let game = "state a: list\nmove (if turn == Alice then a[1:] else a[:-1]) if a != []";
    let evidence = evidence(&claim(game, "lose len(a) % 2 == 0"));
    // Only a move that ends the game can be judged.
    assert!(evidence.solved > 200 && evidence.longest_tested <= 1, "{evidence:?}");
}

#[test]
fn a_rule_that_small_starts_refute_falls_at_once() {
    for claim in [claim(NIM, "lose sum(a) % 2 == 0"), claim(NIM, "grundy sum(a)"), claim(GREEDY, "score a[-1]")] {
        let (Attacked::Wrong(wrong), steps) = attacked(&claim) else { panic!("{:?}", claim.1.formula) };
        assert!(steps < 400_000, "{steps}");
        for Sample { instance, inputs, verdict } in wrong {
            assert_ne!(claim.1.at(&instance, &inputs, &budget()).unwrap(), Some(verdict));
        }
    }
}

#[test]
fn a_pattern_that_breaks_at_a_constant_of_the_rules_is_caught() {
    for twist in [
        "\nwin if len(a) == 40",
        " if len(a) != 40 or k != 1",
        "\nwin if len(a) == 700",
        "\nwin if 10**12 in a",
        "\nwin if sum(a) == 10**12",
        " if a[i] != 10**12",
        " if k != 10**12",
        " if k <= 10**12",
    ] {
        let (end, _) = attacked(&claim(&format!("{NIM}{twist}"), NIM_RULE));
        assert!(!matches!(end, Attacked::Survived(_)), "{twist}");
    }
}

#[test]
fn a_rule_that_fits_only_small_starts_is_caught() {
    let moore = "lose all(sum((x >> b) & 1 for x in a) % (k + 1) == 0 for b in 0..9)";
    let mut moore = promised_claim(problem("take-from-up-to-k-heaps"), moore);
    moore.1.given.retain(|premise| premise.text.starts_with("k >="));
    for claim in [
        claim(problem("balls-down-the-stairs"), "lose nimsum(x % 4096 for x in p[1::2]) == 0"),
        claim(problem("balls-down-the-stairs"), "lose nimsum(p[1:30:2]) == 0"),
        claim(problem("one-from-each-chosen-heap"), "lose all(y % 2 == 0 for y in x[:20])"),
        claim(NIM, "grundy nimsum(a) % 2**40"),
        claim(GREEDY, "score sum(reversed(a)[:120:2]) - sum(reversed(a)[1:120:2])"),
        moore,
    ] {
        assert!(!matches!(attacked(&claim).0, Attacked::Survived(_)), "{:?}", claim.1.formula);
    }
}

#[test]
fn a_rule_must_hold_for_other_params() {
    let game = "param k = 3\nstate a: list\nmove a[j:] for j in 1..min(k, len(a))\nlimits k in 1..100\nread k, n, a[n]";
    assert!(matches!(attacked(&promised_claim(game, "lose len(a) % 4 == 0")).0, Attacked::Wrong(_)));
    assert!(evidence(&promised_claim(game, "lose len(a) % (k + 1) == 0")).one_move_tests > 0);
}

#[test]
fn an_attack_stops_with_its_budget() {
    let (subject, rule) = claim(NIM, NIM_RULE);
    for steps in [0, 100_000, 2_000_000] {
        assert!(matches!(attack(&subject, &rule, &budget().with_steps(steps)), Err(Error::Stop(Stop::Steps))));
    }
}

#[test]
fn the_least_counterexample_is_called_so_only_where_nothing_before_it_is_left_out() {
    let found = least(&claim(NIM, "lose sum(a) % 2 == 0"));
    assert_eq!((found.sample.inputs, found.is_least), (vec![list([2])], true));
    assert_eq!(found.sample.verdict.outcome, Outcome::Win);
    // Single heaps of every size would have to be solved.
    let unsure = "lose len(a) != 3 and nimsum(a) == 0";
    let found = least(&claim(NIM, unsure));
    assert_eq!((found.sample.inputs, found.is_least), (vec![list([0, 0, 0])], false));
    let found =
        least(&claim(&NIM.replace("bag", "bag in 0..5"), "lose nimsum(a) == 0 and not distinct(a + [0]) or a == []"));
    assert_eq!((found.sample.inputs, found.is_least), (vec![list([1, 2, 3])], true));
}

#[test]
fn the_least_counterexample_may_be_a_text() {
    let game = problem("erase-two-equal-neighbours").replace("abcdefghijklmnopqrstuvwxyz", "abc");
    let found = least(&promised_claim(&game, "lose (len(s) - len(runs(s))) % 2 == 0"));
    assert_eq!((found.sample.inputs, found.is_least), (vec![Datum::text("aaa")], true));
}

#[test]
fn blame_falls_on_the_start_or_on_an_option() {
    let (subject, rule) = claim(NIM, "lose nimsum(a) == 0 and a != [3, 3]");
    let blamed = |members: [i64; 2]| blame(&subject, &rule, &subject.instance, &[list(members)], &budget());
    for members in [[3, 3], [3, 5]] {
        assert_eq!(blamed(members).unwrap().inputs, [list([3, 3])]);
    }
    assert!(blamed([2, 2]).is_none());
}
