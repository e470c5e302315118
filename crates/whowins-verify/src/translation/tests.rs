//! The translation against the evaluator.

use whowins_logic::{Compiler, Dfa, Formula, Numeration};
use whowins_rules::{Evaluator, Instance, Int, Outcome, Position};
use whowins_testkit::{Rng, split_game, wild_game};

use super::{Model, ints, naturals, tracks};
use crate::error::Result;

/// Compares moves, results and errors at some positions. It fails where the rules are outside the logic.
fn compare(rules: &str, rng: &mut Rng) -> Result<()> {
    let instance = Instance::parse(rules, &whowins_testkit::budget()).unwrap();
    let budget = whowins_testkit::budget().with_steps(3_000_000);
    let model = Model::new(&instance, &budget)?;
    let here = tracks(instance.width());
    let mut compiler =
        Compiler::new(model.numeration.unwrap_or([Numeration::Base(2), Numeration::FIBONACCI][rng.usize(..4) / 3]));
    let mut compile =
        |formula: &Formula| -> Result<Dfa> { Ok(compiler.compile(formula, &budget)?.over(&here, &budget)?) };
    let fault = compile(&model.fault)?;
    let over = model.over.iter().map(&mut compile).collect::<Result<Vec<_>>>()?;
    let pieces = model.pieces.iter().map(|piece| compile(&piece.relation)).collect::<Result<Vec<_>>>()?;
    let mut evaluator = Evaluator::literal(&instance, &budget);
    for _ in 0..12 {
        let position: Vec<Int> = instance
            .bounds()
            .iter()
            .map(|b| rng.u64(b.low.to_u64().unwrap()..=b.high.as_ref().map_or(14, |h| h.to_u64().unwrap())).into())
            .collect();
        let holds = |dfa: &Dfa| dfa.output(&naturals(&position), &budget).map(|output| output != 0);
        let at = Position::new(&position);
        let played = evaluator.moves(at).and_then(|moves| {
            let result = evaluator.ending(at)?;
            Ok((if result.is_none() && moves.is_empty() { Some(evaluator.stuck(at)?) } else { result }, moves))
        });
        budget.check()?;
        assert_eq!(holds(&fault)?, played.is_err(), "{rules} at {position:?}");
        let Ok((result, moves)) = played else { continue };
        for (outcome, over) in Outcome::ALL.into_iter().zip(&over) {
            assert_eq!(holds(over)?, result == Some(outcome), "{rules} at {position:?}");
        }
        let given = Vec::from_iter(here.iter().copied().zip(naturals(&position)));
        let mut found = Vec::new();
        for (piece, dfa) in model.pieces.iter().zip(&pieces) {
            for values in dfa.solutions(&given, 10_000, &budget)?.into_iter().map(ints) {
                found.push(piece.leaves(|track| values[dfa.tracks().binary_search(&track).unwrap()].clone()));
            }
        }
        found.sort();
        found.dedup();
        assert_eq!(found, moves, "{rules} at {position:?}");
    }
    Ok(())
}

#[test]
fn formulas_give_the_evaluators_moves_results_and_errors() {
    let rounds = std::env::var("WHOWINS_GAMES").map_or(300, |count| count.parse().unwrap());
    let mut rng = Rng::with_seed(1);
    let mut compared = 0;
    for round in 0..rounds {
        let mut rules = if round % 6 == 0 {
            split_game(&mut rng).replace("split 2 of", "split n % 3 of")
        } else {
            wild_game(&mut rng)
        };
        if round % 3 == 1 {
            // Without ranges, no operation can fall back on listing its values.
            let state = rules.lines().find(|line| line.starts_with("state")).unwrap().to_owned();
            rules = rules.replace(&state, if state.contains(',') { "state a, b" } else { "state n" });
        }
        compared += usize::from(compare(&rules, &mut rng).is_ok());
    }
    assert!(2 * compared > rounds, "only {compared} games were within the logic");
}
