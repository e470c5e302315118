//! What a session says about random games with lists, scores and extra turns, against the reference solver.

use whowins_budget::Budget;
use whowins_engine::{Move, Session};
use whowins_rules::{Bonus, Error, Evaluator, Instance, Int, Outcome, Sum};
use whowins_table::{Search, Value, Wanted, reference};
use whowins_testkit::{Rng, budget, list_game};

const GAMES: u64 = 400;
/// The steps that the reference solver gets for one game.
const REFERENCE_STEPS: u64 = 1_000_000;

/// A start of one position, with its value, and its moves with theirs.
struct Known {
    start: Sum,
    value: Value,
    options: Vec<((Sum, Bonus), Value)>,
}

fn known(instance: &Instance, input: u8, budget: &Budget) -> Result<Option<Known>, Error> {
    let mut evaluator = Evaluator::literal(instance, budget);
    let Some(start) = evaluator.try_start(&[Int::from(input)])? else { return Ok(None) };
    let Some(position) = start.single() else { return Ok(None) };
    let options = evaluator.options(position)?;
    let sums: Vec<Sum> = options.iter().map(|(left, _)| left.clone()).chain([start.clone()]).collect();
    let mut values = reference::values(instance, &sums, budget)?;
    Ok(values.pop().map(|value| Known { start, value, options: options.into_iter().zip(values).collect() }))
}

/// Runs `check` on each game that the reference solver can solve, and says how many those are.
fn for_each_game(mut check: impl FnMut(&Instance, &Known, &str)) -> u64 {
    let mut solved = 0;
    for seed in 0..GAMES {
        let rng = &mut Rng::with_seed(seed);
        let rules = list_game(rng);
        let instance = Instance::parse(&rules, &budget()).unwrap();
        if let Ok(Some(known)) = known(&instance, rng.u8(..4), &budget().with_steps(REFERENCE_STEPS)) {
            check(&instance, &known, &format!("seed {seed}\n{rules}"));
            solved += 1;
        }
    }
    solved
}

#[test]
fn the_general_search_agrees() {
    let solved = for_each_game(|instance, known, game| {
        let found = Search::new(instance, &budget()).value(&known.start, Wanted::ALL, &budget());
        assert_eq!(found, Ok(known.value), "{game}");
    });
    assert!(solved > GAMES * 3 / 4, "{solved}");
}

#[test]
fn the_good_moves_are_those_that_keep_the_value() {
    let mut with_moves = 0;
    for_each_game(|instance, Known { start, value, options }, game| {
        let is_good = |((_, bonus), target): &&((Sum, Bonus), Value)| match target.score {
            Some(score) => {
                Some(bonus.gain.to_i128().unwrap() + if bonus.again { score } else { -score }) == value.score
            }
            None if value.outcome == Outcome::Lose => false,
            None => target.outcome == if bonus.again { value.outcome } else { value.outcome.opposite() },
        };
        let good = options.iter().filter(is_good);
        let expected: Vec<Move> =
            good.map(|((left, bonus), _)| Move { part: 0, left: left.clone(), bonus: bonus.clone() }).collect();
        assert_eq!(Session::new(instance, &budget()).all_good_moves(start).unwrap(), expected, "{game}");
        with_moves += u64::from(!expected.is_empty());
    });
    assert!(with_moves > GAMES / 3, "{with_moves}");
}

#[test]
fn the_best_line_is_legal_and_comes_to_the_value() {
    let mut long_lines = 0;
    for_each_game(|instance, known, game| {
        let solution = Session::new(instance, &budget()).solve_with_line(&known.start, 1).unwrap();
        if !solution.is_line_complete {
            return;
        }
        let mut evaluator = Evaluator::literal(instance, &budget());
        let mut now = &known.start;
        let mut sign = 1;
        let mut lead = 0;
        for Move { left, bonus, .. } in &solution.line {
            assert!(
                evaluator.options(now.single().unwrap()).unwrap().contains(&(left.clone(), bonus.clone())),
                "{game}"
            );
            lead += sign * bonus.gain.to_i128().unwrap();
            sign = if bonus.again { sign } else { -sign };
            now = left;
        }
        let last = now.single().unwrap();
        let end = evaluator.end(last).unwrap().unwrap_or_else(|| evaluator.end_when_stuck(last).unwrap());
        if let Some(score) = known.value.score {
            assert_eq!(lead + sign * end.payoff.to_i128().unwrap(), score, "{game}");
        } else {
            assert_eq!(if sign == 1 { end.outcome } else { end.outcome.opposite() }, known.value.outcome, "{game}");
            assert_eq!(Some(solution.line.len() as u64), known.value.plies, "{game}");
        }
        long_lines += u64::from(solution.line.len() > 2);
    });
    assert!(long_lines > GAMES / 5, "{long_lines}");
}
