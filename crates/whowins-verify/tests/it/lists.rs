//! The rules for lists, handed true and changed theorems. No short list is tried first, so the induction itself must
//! reject each.

use whowins_rules::{Cond, Instance, QueryScope, Source};
use whowins_testkit::budget;
use whowins_verify::lists::{Claimed, Cursor, Descent, Flaw, ListClaim, ListVerifier, Sense, Tactic};

use crate::instance;

const NIM: &str = "state a: list\nmove put(a, i, v) for i in indices(a) for v in 0..a[i] - 1";
const STAIRS: &str =
    "state a: list\nmove put(put(a, i, a[i] - k), i - 1, a[i - 1] + k) for i in 1..len(a) - 1 for k in 1..a[i]";
const ONES: &str = "state a: text\nmove put(a, i, \"0\") for i in indices(a) if a[i] == \"1\"";
const CHOSEN: &str = "state a: bag
move [if i in chosen then a[i] - 1 else a[i] for i in indices(a)]
  for chosen in subsets([j for j in indices(a) if a[j] > 0]) if len(chosen) > 0";
const ALL_MINE: &str = "state a: list\nmove a[:-1] gains a[-1] again if len(a) > 0";

/// `claim` is `lose C`, `grundy E` or `score E`, and then perhaps `given C`.
fn verifier(instance: &Instance, claim: &str) -> ListVerifier {
    let cond = |text: &str| QueryScope::new(instance.game(), &[]).cond(&Source::new("the claim", text)).unwrap();
    let num = |text: &str| QueryScope::new(instance.game(), &[]).num(&Source::new("the claim", text)).unwrap();
    let (claim, domain) = claim.split_once(" given ").unwrap_or((claim, "true"));
    let claimed = match claim.split_once(' ').unwrap() {
        ("lose", text) => Claimed::Outcomes { lose: cond(text), draw: Cond::Const(false) },
        ("grundy", text) => Claimed::Grundy(num(text)),
        (_, text) => Claimed::Score(num(text)),
    };
    ListVerifier::new(instance, ListClaim { domain: cond(domain), has_sorted_bags: false, claimed }, &budget()).unwrap()
}

fn rankings(instance: &Instance) -> Vec<Vec<Descent>> {
    let len = QueryScope::new(instance.game(), &[]).num(&Source::new("a ranking", "len(a)")).unwrap();
    let by_members = [Sense::Together, Sense::FromStart, Sense::FromEnd].map(|sense| Descent::Members(0, sense));
    by_members.into_iter().chain([Descent::Number(len)]).map(|descent| vec![descent]).collect()
}

fn tactics() -> Vec<Tactic> {
    let cursor = Cursor { head: 0, window: 1, tail: 0 };
    let plain =
        Tactic { cursor, splits: 0, relates_totals: false, fixes_totals: false, marked_by: None, watched: Vec::new() };
    vec![
        plain.clone(),
        Tactic { relates_totals: true, marked_by: Some(0), ..plain.clone() },
        Tactic { splits: 1, ..plain.clone() },
        Tactic { splits: 1, fixes_totals: true, ..plain.clone() },
        Tactic { cursor: Cursor { head: 1, window: 1, tail: 1 }, ..plain },
    ]
}

/// The flaw of the first step that holds under no choice. Running out of steps is no rejection, so some tactic must
/// get to its end.
fn for_all_lengths(rules: &str, claim: &str) -> Result<(), Flaw> {
    let instance = &instance(rules);
    let mut verifier = verifier(instance, claim);
    verifier.bound(true, &budget()).unwrap()?;
    let mut lowers = |ranking: &Vec<Descent>| verifier.rank(ranking, true, &budget()).unwrap().is_ok();
    rankings(instance).iter().find(|ranking| lowers(ranking)).ok_or(Flaw::Unranked)?;
    let mut flaw = None;
    for tactic in tactics() {
        match verifier.attain(&tactic, &budget().with_steps(5_000_000)) {
            Ok(Ok(_)) => return Ok(()),
            Ok(Err(found)) => flaw = Some(found),
            Err(_) => {}
        }
    }
    Err(flaw.unwrap_or_else(|| panic!("{rules}\n{claim}")))
}

#[test]
fn true_theorems_are_accepted() {
    for (rules, claim) in [
        (NIM, "lose nimsum(a) == 0"),
        (NIM, "grundy nimsum(a)"),
        (STAIRS, "lose nimsum(a[1::2]) == 0"),
        (ONES, "lose count(a, \"1\") % 2 == 0"),
        (CHOSEN, "lose all(x % 2 == 0 for x in a)"),
        (ALL_MINE, "score sum(a)"),
    ] {
        assert_eq!(for_all_lengths(rules, claim), Ok(()), "{claim}");
    }
}

#[test]
fn a_claim_with_too_many_losses_is_beaten() {
    for (rules, claim) in [
        (NIM, "lose nimsum(a) == 0 or len(a) == 40"),
        (NIM, "lose nimsum(a) == 0 or nimsum(a) == 6"),
        (NIM, "lose nimsum(a[:40]) == 0"),
        (NIM, "lose nimsum(x for x in a if x != 6) == 0"),
        (NIM, "grundy nimsum(a[1:])"),
        (STAIRS, "lose nimsum(a[1::4]) == 0"),
        (ONES, "lose count(a, \"1\") % 2 == 0 or count(a, \"1\") == 41"),
        (CHOSEN, "lose count(x % 2 == 1 for x in a) % 2 == 0"),
        (ALL_MINE, "score sum(min(x, 6) for x in a) + (if len(a) == 40 then -1 else 0)"),
    ] {
        let flaw = for_all_lengths(rules, claim).unwrap_err();
        assert!(matches!(flaw, Flaw::Beaten | Flaw::Lacking(_)), "{claim}: {flaw:?}");
    }
}

#[test]
fn a_claim_with_too_few_losses_is_unattained() {
    for (rules, claim) in [
        (NIM, "lose false"),
        (NIM, "lose nimsum(a) == 0 and len(a) != 40"),
        (NIM, "lose nimsum(a) == 0 and len(a) < 40"),
        (NIM, "lose nimsum(a) == 0 and all(x != 6 for x in a)"),
        (NIM, "grundy nimsum(a) + (if len(a) == 40 then 1 else 0)"),
        (NIM, "grundy 2 * nimsum(a)"),
        (STAIRS, "lose nimsum(a[::2]) == 0"),
        (STAIRS, "lose nimsum(a[1::2]) == 0 and len(a) != 41"),
        (ONES, "lose count(a, \"1\") % 2 == 0 and count(a, \"1\") != 2"),
        (CHOSEN, "lose all(x % 2 == 0 and x != 6 for x in a)"),
        (ALL_MINE, "score sum(a) + (if len(a) >= 40 then 1 else 0)"),
    ] {
        assert_eq!(for_all_lengths(rules, claim), Err(Flaw::Unattained), "{claim}");
    }
}

#[test]
fn changed_rules_are_noticed() {
    let claim = "lose nimsum(a) == 0";
    for (change, flaw) in [
        (" if len(a) != 40", Flaw::Unattained),
        (" if i != 40", Flaw::Unattained),
        (" if a[i] != 6", Flaw::Unattained),
        (" if v != 6", Flaw::Unattained),
        ("\nstuck win if len(a) == 40", Flaw::Unattained),
        ("\nmove a + [0] if len(a) == 40", Flaw::Beaten),
        ("\nwin if 6 in a", Flaw::Beaten),
        ("\nmove a if len(a) == 40 and nimsum(a) != 0", Flaw::Unranked),
        (" if 1 / (len(a) - 40) > -2", Flaw::Fault),
        (" if len(a) < 40 or a[i + 1] >= 0", Flaw::Fault),
    ] {
        let found = for_all_lengths(&format!("{NIM}{change}"), claim).unwrap_err();
        assert!(found == flaw || flaw == Flaw::Fault && matches!(found, Flaw::Lacking(_)), "{change}: {found:?}");
    }
}

#[test]
fn endless_play_proves_nothing() {
    assert_eq!(for_all_lengths("state a: list\nmove a + [0]", "lose len(a) % 2 == 0"), Err(Flaw::Unranked));
    let rising = "state a: list\nmove put(a, 0, a[0] + 1)";
    assert_eq!(for_all_lengths(rising, "lose a[0] % 2 == 0 given len(a) > 0"), Err(Flaw::Unranked));
}

#[test]
fn no_move_may_leave_the_premises() {
    assert_eq!(for_all_lengths(NIM, "lose nimsum(a) == 0 given all(x >= 1 for x in a)"), Err(Flaw::Escapes));
}

#[test]
fn the_steps_must_all_be_taken() {
    let instance = &instance(NIM);
    let mut verifier = verifier(instance, "lose nimsum(a) == 0");
    assert_eq!(verifier.attain(&tactics()[0], &budget()).unwrap().unwrap_err(), Flaw::Beaten);
    verifier.bound(false, &budget()).unwrap().unwrap();
    assert_eq!(verifier.attain(&tactics()[0], &budget()).unwrap().unwrap_err(), Flaw::Unranked);
}

#[test]
fn single_lengths_stop_at_the_first_that_fails() {
    let instance = &instance(&format!("{NIM} if len(a) < 3 or a[i] != 10 ** 12"));
    let mut verifier = verifier(instance, "lose nimsum(a) == 0");
    let flaw = (0..5).find_map(|_| verifier.next_length(&rankings(instance), &budget()).unwrap().err());
    assert_eq!(verifier.proved_up_to(), Some(2));
    let Some(Flaw::Wrong(position)) = flaw else { panic!("{flaw:?}") };
    assert!(position[0].to_string().contains("1000000000000"), "{position:?}");
}
