//! Theorems about random games, held against tables. `WHOWINS_GAMES=2000` makes it a long run.
//!
//! The shares that must be proved lie just under those that are, in the short run and in the long one.

use whowins_logic::{Compiler, Form, Formula};
use whowins_prove::{Argument, Goal, Proved};
use whowins_rules::{Calculator, Evaluator, Instance, Int, Outcome, Position, Sum};
use whowins_table::{Search, Wanted};
use whowins_testkit::{Rng, heap_game, split_game, wild_game};
use whowins_verify::{Values, Verdict, Verifier};

use crate::theorem;

fn games(usual: usize) -> usize {
    std::env::var("WHOWINS_GAMES").map_or(usual, |count| count.parse().unwrap())
}

/// Legal inputs with no number above `reach`, half of them small.
fn inputs(instance: &Instance, reach: u64, rng: &mut Rng) -> Vec<Int> {
    let reach = if rng.bool() { reach.min(12) } else { reach };
    let number = |bounds: &whowins_rules::Bounds| {
        rng.u64(bounds.low.to_u64().unwrap()..=bounds.high.as_ref().map_or(reach, |high| high.to_u64().unwrap())).into()
    };
    instance.bounds()[..instance.game().inputs.len()].iter().map(number).collect()
}

/// Values, formulas, period and moves all agree with the general search, which the guessers do not use.
pub(crate) fn hold_against_table(theorem: &Proved, reach: u64, rng: &mut Rng) {
    let instance = theorem.instance();
    let budget = whowins_testkit::budget();
    let mut search = Search::new(instance, &budget);
    let mut evaluator = Evaluator::new(instance, &budget);
    let mut calculator = Calculator::new(&[], &budget);
    let formulas = theorem.formulas(&budget);
    let period = theorem.period(&budget);
    let rules = &instance.game().source.text;
    for round in 0..300 {
        let inputs = inputs(instance, reach, rng);
        let start = evaluator.start(&inputs).unwrap();
        let at = format!("{rules} at {inputs:?}");
        let value = search.value(&start, Wanted::GRUNDY, &budget).unwrap();
        assert_eq!(theorem.outcome(&start, &budget), Ok(Some(value.outcome)), "{at}");
        assert!(theorem.grundy(&start, &budget).unwrap().is_none_or(|nimber| nimber.to_u64() == value.grundy), "{at}");
        for (outcome, formula) in [(Outcome::Lose, &formulas.lose), (Outcome::Draw, &formulas.draw)] {
            assert!(
                formula.iter().all(|formula| calculator.at(&inputs).cond(formula) == Ok(value.outcome == outcome)),
                "{at}"
            );
        }
        assert!(
            formulas.grundy.iter().all(|formula| calculator.at(&inputs).num(formula).unwrap().to_u64() == value.grundy),
            "{at}"
        );
        if let Some(periodic) = &period {
            let n = inputs[0].to_usize().unwrap();
            let n = n.checked_sub(periodic.preperiod).map_or(n, |past| periodic.preperiod + past % periodic.period);
            assert_eq!(
                Some(periodic.values[n].into()),
                if theorem.goal() == Goal::Grundy { value.grundy } else { Some(value.outcome as u64) },
                "{at}"
            );
        }
        if round < 6 {
            let mut good = evaluator.moves(start.single().unwrap()).unwrap();
            good.retain(|left| {
                value.outcome != Outcome::Lose
                    && search.value(left, Wanted::OUTCOME, &budget).unwrap().outcome == value.outcome.opposite()
            });
            assert_eq!(
                theorem.good_moves(&start, 9999, &budget),
                Ok(Some(good.into_iter().map(|left| (0, left)).collect())),
                "{at}"
            );
        }
    }
}

/// The verifier accepts the theorem's own values, and rejects them once one legal position, of any size, is changed.
fn reject_a_change(theorem: &Proved, rng: &mut Rng) {
    let instance = theorem.instance();
    let budget = whowins_testkit::budget();
    let Argument::Induction { ranking, .. } = theorem.argument() else { return };
    let values = theorem.values(None, &budget).unwrap();
    let mut verifier = Verifier::new(instance, &budget).unwrap();
    verifier.accept_ranking(ranking, &budget).unwrap();
    let mut verdict = |values: &Values| verifier.induction(values, std::slice::from_ref(ranking), &budget).unwrap();
    assert!(matches!(verdict(&values), Verdict::Proved(_)));
    // With splits, one change far out makes the automata of the options too large to decide.
    let reach = if instance.rules().has_splits() { 40 } else { 1 << 40 };
    let start = Evaluator::new(instance, &budget).start(&inputs(instance, reach, rng)).unwrap();
    let position = start.single().unwrap();
    let dfa = values.dfa();
    let step = rng.u32(1..3);
    let there = dfa
        .tracks()
        .iter()
        .zip(position.numbers())
        .map(|(&track, value)| Formula::equal(&Form::track(track), &Form::of(value.to_big().into_owned())));
    let there = Compiler::new(dfa.numeration()).compile(&Formula::all(there), &budget).unwrap();
    let changed = |change: &dyn Fn(u32) -> u32| {
        dfa.zip(&there, |output, hit| if hit != 0 { change(output) } else { output }, &budget).unwrap()
    };
    let changed = match values {
        Values::Outcomes(_) => Values::Outcomes(changed(&|outcome| (outcome + step) % 3)),
        Values::Nimbers(_) => Values::Nimbers(changed(&|nimber| nimber ^ step)),
        Values::Graph(_) => Values::Graph(changed(&|member| 1 - member)),
    };
    assert!(
        !matches!(verdict(&changed), Verdict::Proved(_)),
        "{} changed at {position:?}",
        instance.game().source.text
    );
}

/// How many of `count` games get a proof.
fn run(count: usize, seed: u64, game: fn(&mut Rng) -> String, reach: fn(&Instance) -> u64) -> usize {
    let mut rng = Rng::with_seed(seed);
    let proved = (0..count).filter(|_| {
        let rules = game(&mut rng);
        let grundy = Instance::parse(&rules, &whowins_testkit::budget()).unwrap().has_grundy_values() && rng.bool();
        theorem(&rules, if grundy { Goal::Grundy } else { Goal::Outcome }).is_ok_and(|theorem| {
            hold_against_table(&theorem, reach(theorem.instance()), &mut rng);
            reject_a_change(&theorem, &mut rng);
            true
        })
    });
    let proved = proved.count();
    println!("{proved} of {count} games were proved");
    proved
}

#[test]
fn heap_games() {
    let reach = |instance: &Instance| if instance.game().inputs.len() == 1 { 30_000 } else { 200 };
    assert!(100 * run(games(50), 1, heap_game, reach) >= 96 * games(50));
}

#[test]
fn games_that_split() {
    let count = games(200) / 5;
    assert!(100 * run(count, 2, split_game, |_| 400) >= 80 * count);
}

#[test]
fn bounded_games_with_loops() {
    assert!(100 * run(games(60), 3, wild_game, |_| 20) >= 77 * games(60));
}

#[test]
fn huge_positions_get_legal_winning_moves() {
    let budget = whowins_testkit::budget();
    let huge = Int::from(7).pow(90);
    for (rules, goal) in [
        ("state n; move n - k for k in 1..n // 2", Goal::Outcome),
        ("state n; move n - k for k in 1..n; split k, n - k for k in 1..n - 1", Goal::Grundy),
        ("state n; split l, n - k - l for k in 1..2 for l in 0..n - k", Goal::Grundy),
    ] {
        let theorem = theorem(rules, goal).unwrap();
        let moves =
            theorem.good_moves(&Sum::of(Position::new(std::slice::from_ref(&huge))), 5, &budget).unwrap().unwrap();
        assert!(!moves.is_empty(), "{rules}");
        for (_, left) in moves {
            let total = left.parts().fold(Int::ZERO, |total, part| &total + &part.0.numbers()[0]);
            assert!(
                total <= huge
                    && (goal == Goal::Grundy || &total * 2 >= huge)
                    && theorem.outcome(&left, &budget) == Ok(Some(Outcome::Lose)),
                "{rules}: {left:?}"
            );
        }
    }
}

#[test]
fn strategies_win() {
    let mut rng = Rng::with_seed(4);
    let budget = whowins_testkit::budget();
    let mut advised = 0;
    for theorem in Vec::from_iter((0..16).filter_map(|_| theorem(&heap_game(&mut rng), Goal::Outcome).ok())) {
        let Some(strategy) = theorem.strategy(&budget) else { continue };
        let instance = theorem.instance();
        let mut calculator = Calculator::new(&[], &budget);
        let mut evaluator = Evaluator::new(instance, &budget);
        for _ in 0..50 {
            let start = evaluator.start(&inputs(instance, 500, &mut rng)).unwrap();
            let position = start.single().unwrap();
            let wins = theorem.outcome(&start, &budget) == Ok(Some(Outcome::Win));
            let moves = evaluator.moves(position).unwrap();
            if wins && !moves.is_empty() {
                let advice = strategy
                    .iter()
                    .find(|advice| calculator.at(position.numbers()).cond(&advice.when).unwrap())
                    .unwrap();
                let left = Sum::of(Position::new(&Vec::from_iter(
                    advice.target.iter().map(|num| calculator.num(num).unwrap()),
                )));
                assert!(moves.contains(&left) && theorem.outcome(&left, &budget) == Ok(Some(Outcome::Lose)));
                advised += 1;
            }
        }
    }
    assert!(advised > 100, "{advised}");
}
