//! The search, from a game's rules to the rule that it shows.

use whowins_budget::Stop;
use whowins_fit::{Fitted, Fitter, Formula, Quantity, Subject};
use whowins_rules::{Datum, Error, Instance, Outcome, Type};
use whowins_testkit::budget;

const NIM: &str = "state a: bag; move put(a, i, a[i] - k) for i in indices(a) for k in 1..a[i]";

/// The number params that the game reads are free.
fn subject(rules: &str, quantity: Quantity) -> Subject {
    let instance = Instance::parse(rules, &budget()).unwrap();
    let game = instance.game();
    let free_params = game.format.read_params().filter(|&param| game.params[param].kind() == Type::Number).collect();
    Subject { instance, quantity, free_params }
}

fn fitted(rules: &str, quantity: Quantity) -> Option<Fitted> {
    Fitter::new(&subject(rules, quantity)).next_rule(&budget()).unwrap()
}

/// The formula, and then its premises.
fn said(fitted: &Fitted) -> String {
    let formula = match &fitted.rule.formula {
        Formula::Outcome { lose, draw: None } => format!("lose if {}", lose.text),
        Formula::Outcome { lose, draw: Some(draw) } => format!("lose if {}; draw if {}", lose.text, draw.text),
        Formula::Grundy(number) | Formula::Score(number) => number.text.clone(),
        Formula::Automaton(automaton) => format!("{} states over {}", automaton.next.len(), automaton.reads),
    };
    fitted.rule.given.iter().fold(formula, |said, premise| format!("{said}; given {}", premise.text))
}

#[track_caller]
fn finds(rules: &str, quantity: Quantity, wanted: &str) {
    assert_eq!(fitted(rules, quantity).as_ref().map(said).as_deref(), Some(wanted));
}

#[test]
fn a_fold_of_a_cut_needs_none_of_the_limits() {
    finds(include_str!("games/balls-down-the-stairs.game"), Quantity::Outcome, "lose if nimsum(p[1::2]) == 0");
}

#[test]
fn conditions_are_joined() {
    let wanted = "lose if len(a) % 2 == 1 and nimsum(a) != 0";
    finds(include_str!("games/erase-number-avoid-zero-xor.game"), Quantity::Outcome, wanted);
}

#[test]
fn a_promise_that_the_rule_needs_stays() {
    let rules = "state a: bag; move drop(a, i) for i in indices(a); lose if len(a) == 3; assume len(a) >= 3; read a[]";
    finds(rules, Quantity::Outcome, "lose if len(a) % 2 == 1; given len(a) >= 3");
}

#[test]
fn a_rule_that_holds_wherever_play_leads_comes_before_a_shorter_one() {
    let wanted = "lose if len(a) == 0 or index([x > 1 for x in a[:-1]], true) % 2 == 1";
    finds(include_str!("games/take-from-the-first-heap.game"), Quantity::Outcome, wanted);
}

#[test]
fn one_rule_covers_all_values_of_a_param() {
    let rules = "param k = 2; state n; start a: list -> each a; move n - t for t in 1..k; read k, a[]";
    finds(rules, Quantity::Grundy, "nimsum(x % (k + 1) for x in a); given k >= 1");
}

#[test]
fn the_worth_of_one_heap_is_learned() {
    let rules = "state n; start a: list -> each a; move n - t for t in 1..n / 2";
    finds(rules, Quantity::Grundy, "nimsum((x + 1) / ((x + 1) & -(x + 1)) / 2 for x in a)");
}

#[test]
fn a_score_is_a_sum_of_terms_and_an_outcome_its_sign() {
    let rules = include_str!("games/evens-for-one-odds-for-other.game");
    let (first, odd) = ("sum(reversed(a)[::2])", "sum(x for x in a if x % 2 == 1)");
    finds(rules, Quantity::Score, &format!("{first} - {odd}"));
    finds(rules, Quantity::Outcome, &format!("lose if {first} < {odd}; draw if {first} == {odd}"));
}

#[test]
fn an_equation_with_factors_is_found_from_the_losses() {
    let rules = r#"state s: text; move s if false; stuck win if 3 * count(s, "a") != 5 * count(s, "b")"#;
    let fitted = fitted(rules, Quantity::Outcome).unwrap();
    let subject = subject(rules, Quantity::Outcome);
    let outcome = |a, b| {
        let text = Datum::text(&("a".repeat(a) + &"b".repeat(b)));
        fitted.rule.at(&subject.instance, &[text], &budget()).unwrap().unwrap().outcome
    };
    assert_eq!([outcome(500, 300), outcome(501, 300), outcome(300, 500)], [Outcome::Lose, Outcome::Win, Outcome::Win]);
}

/// With the letters a, b and c as 1, 2 and 3, "their xor is 0" is the same on texts of even length.
#[test]
fn the_xor_of_three_letters_is_not_taken_for_even_counts() {
    let rules = "state s: text; move join([d for d in drop(s, i) if d >= s[i]]) for i in indices(s)";
    finds(rules, Quantity::Outcome, "lose if all(n % 2 == 0 for (_, n) in runs(sorted(s)))");
}

#[test]
fn where_no_formula_fits_an_automaton_may() {
    let rules = r#"state s: text
        move s[1:] if s != ""
        move s[2:] if len(s) > 1 and s[0] == "a"
        move s[3:] if len(s) > 2 and s[0] == "b""#;
    let fitted = fitted(rules, Quantity::Outcome).unwrap();
    assert_eq!(said(&fitted), "4 states over reversed(s)");
    let mut rng = fastrand::Rng::with_seed(0);
    let text: Vec<u8> = (0..2_000).map(|_| b"abcz"[rng.usize(..4)]).collect();
    let mut wins = vec![false; text.len() + 1];
    for place in (0..text.len()).rev() {
        let jump = [b'a', b'b'].iter().position(|&letter| letter == text[place]).map_or(1, |rank| rank + 2);
        wins[place] = !wins[place + 1] || wins.get(place + jump) == Some(&false);
    }
    let instance = subject(rules, Quantity::Outcome).instance;
    for place in 0..30 {
        let input = Datum::text(std::str::from_utf8(&text[place..]).unwrap());
        let verdict = fitted.rule.at(&instance, &[input], &budget()).unwrap().unwrap();
        assert_eq!(verdict.outcome == Outcome::Win, wins[place]);
    }
}

#[test]
fn a_game_without_a_rule_ends_by_itself() {
    let budget = budget().with_steps(700_000_000);
    let mut fitter = Fitter::new(&subject(include_str!("games/erase-two-equal-neighbours.game"), Quantity::Outcome));
    assert!(fitter.next_rule(&budget).unwrap().is_none());
    assert!(fitter.next_rule(&budget).unwrap().is_none());
    assert!(fitter.evidence().solved > 1_000);
}

#[test]
fn a_few_short_starts_bear_out_no_rule() {
    let rules = "state a: bag; move drop(a, i) for i in indices(a); limits len(a) in 0..5, a in 1..2; assume len(a) <= 5; read a[]";
    assert!(fitted(rules, Quantity::Outcome).is_none());
}

#[test]
fn it_goes_on_after_stops_and_is_the_same_every_time() {
    let in_turns = || {
        let mut fitter = Fitter::new(&subject(NIM, Quantity::Outcome));
        for turn in 0.. {
            match fitter.next_rule(&budget().with_steps(100_000 << turn)) {
                Err(Error::Stop(Stop::Steps)) => {}
                done => return (turn, done.unwrap().unwrap()),
            }
        }
        unreachable!()
    };
    let ((turns, first), (_, second)) = (in_turns(), in_turns());
    assert!(turns > 5);
    assert_eq!(said(&first), "lose if nimsum(a) == 0");
    assert_eq!((first.rule, first.evidence), (second.rule, second.evidence));
}
