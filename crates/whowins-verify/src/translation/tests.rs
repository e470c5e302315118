//! The translation against the evaluator.

use whowins_logic::{Compiler, Dfa, Formula, Numeration};
use whowins_rules::{Calculator, Evaluator, Game, Instance, Int, Node, Outcome, Position, QueryScope, Source};
use whowins_testkit::{Rng, split_game, wild_game};

use super::{Model, Scope, Translator, ints, naturals, tracks};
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

/// A number that is made of counts of digits in `base`.
fn counts(base: u32, rng: &mut Rng) -> String {
    let of = ["x", "y", "x + 1", "x - 3", "2 * x + y", "x // 2", "max(x, y) - 2"][rng.usize(..7)];
    match rng.usize(..12) {
        0..=4 => format!("zeros({of}, {base})"),
        5..=7 => format!("len(powers({base}) upto {of})"),
        8 => format!("({} {} {})", counts(base, rng), ["+", "-"][rng.usize(..2)], ["1", "2", "y % 2"][rng.usize(..3)]),
        9 => format!("{}({}, {})", ["min", "max"][rng.usize(..2)], counts(base, rng), counts(base, rng)),
        10 => format!("(if x < y then {} else 1)", counts(base, rng)),
        _ => rng.i32(-1..4).to_string(),
    }
}

fn fact_about_digits(base: u32, rng: &mut Rng) -> String {
    let (a, b) = (counts(base, rng), counts(base, rng));
    let (op, modulus) = (["==", "!=", "<", "<=", ">", ">="][rng.usize(..6)], rng.u32(1..6));
    match rng.usize(..11) {
        0 | 1 => format!("{a} {op} {b}"),
        2 => format!("{a} - {b} {op} 1"),
        3 => format!("{a} % {modulus} {op} 1"),
        4 => format!("(x + 2 * {a} - {b}) % {modulus} {op} 1"),
        5 => format!("{base} ** {a} {op} y"),
        6 => format!("(x - 4) // {base} ** {a} % {modulus} {op} 1"),
        7 => format!("{a} in {{0, 2..3}}"),
        8 => format!("min({a}, 2) + (({b}) & 1) {op} y % 3"),
        9 => format!("[3, -1, 0, 3][y % 6 - 1] {op} {a} % 4"),
        _ => format!("((y >> {a}) + popcount(x)) % 4 + (3 << {b}) {op} x"),
    }
}

#[test]
fn facts_about_digits_hold_and_fail_where_the_evaluator_says() {
    let rounds = std::env::var("WHOWINS_GAMES").map_or(250, |count| count.parse().unwrap());
    let game = Game::parse("rules", "state x, y; move (x - 1, y)").unwrap();
    let (mut rng, here) = (Rng::with_seed(2), tracks(2));
    let mut compared = 0;
    for _ in 0..rounds {
        let (base, root) = [(2, 2), (2, 2), (3, 3), (4, 2)][rng.usize(..4)];
        let text = fact_about_digits(base, &mut rng);
        let budget = whowins_testkit::budget().with_steps(5_000_000);
        let fact = QueryScope::new(&game, &[]).cond(&Source::new("fact", text.as_str())).unwrap();
        let fact = fact.with_params(&[], &budget);
        let automata = || -> Result<[Dfa; 2]> {
            let (mut translator, scope) = (Translator::new(&budget), Scope::of(&here));
            let compile =
                |formula| Compiler::new(Numeration::Base(root)).compile(&formula, &budget)?.over(&here, &budget);
            Ok([compile(translator.cond(&fact, &scope)?)?, compile(translator.fault(Node::Cond(&fact), &scope)?)?])
        };
        let Ok([holds, fails]) = automata() else { continue };
        compared += 1;
        let budget = whowins_testkit::budget();
        for _ in 0..200 {
            let point =
                [(); 2].map(|()| Int::from(rng.u64(..12) * u64::from(root).pow(rng.u32(..7)) + rng.u64(..4) / 3));
            let has = |dfa: &Dfa| dfa.output(&naturals(&point), &budget).unwrap() != 0;
            let said = (!has(&fails)).then(|| has(&holds));
            assert_eq!(said, Calculator::new(&[], &budget).at(&point).cond(&fact).ok(), "{text} at {point:?}");
        }
    }
    assert!(3 * compared > 2 * rounds, "only {compared} facts were within the logic");
}

#[test]
fn roots_and_orders_give_the_evaluators_moves() {
    let mut rng = Rng::with_seed(1);
    for target in [
        "isqrt(5 * (a - b) ** 2)",
        "isqrt(a * a // 2) + isqrt(8 * b * b)",
        "isqrt(3 * (a // 2 - 3) * (a // 2 - 3))",
        "isqrt((2 * a) ** 2 // 9)",
        "isqrt(5 * (b - min(3..a)) ** 2)",
    ] {
        for _ in 0..3 {
            compare(&format!("state a, b\nmove ({target}, b)"), &mut rng).unwrap();
        }
    }
    let sorted = "state x, y, z\nlet a = min(x, y, z)\nlet c = max(x, y, z)\nlet b = x + y + z - a - c\n";
    for _ in 0..10 {
        compare(&format!("{sorted}lose if b - a < c - b or a + b == c\nmove (x - 1, y, z)"), &mut rng).unwrap();
    }
}

#[test]
fn the_multiples_of_a_root_are_those_of_isqrt() {
    let budget = whowins_testkit::budget();
    let mut rng = Rng::with_seed(1);
    for (factor, divisor) in
        [(2, 1), (3, 1), (5, 1), (13, 1), (21, 1), (29, 1), (8, 1), (45, 1), (1, 2), (5, 4), (4, 3)]
    {
        let instance =
            Instance::parse(&format!("state n\nmove isqrt({factor} * n * n // {divisor})"), &budget).unwrap();
        let model = Model::new(&instance, &budget).unwrap();
        let graph = Compiler::new(model.numeration.unwrap()).compile(&model.pieces[0].relation, &budget).unwrap();
        for n in (0..300).chain((0..60).map(|bits| u128::from(rng.u64(..1 << bits)))) {
            let found = graph.solutions(&[(0, n.into())], 2, &budget).unwrap();
            assert_eq!(found, [[n.into(), (factor * n * n / divisor).isqrt().into()]], "{factor} / {divisor}");
        }
    }
}
