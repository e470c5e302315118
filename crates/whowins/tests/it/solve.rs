//! Answers by table and by theorem.

use whowins::{Budget, Builtin, Cancel, ErrorKind, Game, Integer, Method, Outcome, Solution};
use whowins_rules::{Evaluator, Instance, Int, Sum};
use whowins_testkit::{Rng, heap_game, split_game};

fn solved(game: &str, sum: &str) -> Solution {
    let terms: Vec<Vec<Integer>> =
        sum.split(" + ").map(|term| term.split(' ').map(|word| word.parse().unwrap()).collect()).collect();
    Game::load(game).unwrap().solve_sum(&terms, &Budget::default()).unwrap()
}

fn first_target(solution: &Solution) -> Vec<Integer> {
    solution.best_moves[0].to.iter().flat_map(|part| part.position.clone()).collect()
}

#[test]
fn small_positions_get_a_table_and_huge_ones_a_theorem() {
    let small = solved("box", "6");
    assert_eq!((small.method, small.plies), (Method::Table, Some(3.into())));
    let huge = solved("box", "2^300");
    assert_eq!((huge.outcome, huge.method, &huge.plies), (Outcome::Win, Method::Theorem, &None));
    assert_eq!(first_target(&huge), [1.into(), "2^300-1".parse().unwrap()]);
    assert_eq!(solved("box", "2^300-1").outcome, Outcome::Lose);
}

#[test]
fn huge_sums_get_their_move() {
    let nim = solved("nim", "2^100 + 5 + 6");
    assert_eq!((first_target(&nim), nim.grundy), (vec![3.into()], Some("2^100+3".parse().unwrap())));
    assert_eq!(solved("kayles", "10^30 + 10^30+12").outcome, Outcome::Lose);
}

#[test]
fn a_game_with_no_theorem_still_gets_its_table() {
    let solution = solved("squares", "100000");
    assert_eq!((solution.method, solution.best_moves.is_empty()), (Method::Table, solution.outcome == Outcome::Lose));
}

#[test]
fn what_nothing_reaches_is_unknown() {
    let game = Game::builtin("squares").unwrap();
    let far = ["1e30".parse().unwrap()];
    let error = game.solve(&far, &Budget::default().with_memory(8 << 20)).unwrap_err();
    assert!(error.kind() == ErrorKind::Memory && error.message().contains("unknown"), "{error}");
    let cancel = Cancel::default();
    cancel.cancel();
    assert_eq!(game.solve(&far, &Budget::default().with_cancel(&cancel)).unwrap_err().kind(), ErrorKind::Interrupted);
}

#[test]
fn built_in_games_load_without_a_warning() {
    for builtin in Builtin::all() {
        assert_eq!(Game::builtin(builtin.name).unwrap().warnings(), [], "{}", builtin.name);
    }
    for (name, code) in [("kayles", "0.77"), ("dawson", "0.137")] {
        for heap in (0..20).map(|heap| heap.to_string()) {
            assert_eq!(solved(name, &heap).grundy, solved(code, &heap).grundy, "{name} {heap}");
        }
    }
}

#[test]
fn outcomes_plies_and_moves_agree_with_the_reference() {
    let mut rng = Rng::with_seed(5);
    let budget = whowins_testkit::budget();
    for round in 0..200 {
        let rules = if round % 3 == 0 { split_game(&mut rng) } else { heap_game(&mut rng) };
        let game = Game::parse(&rules).unwrap();
        let instance = Instance::parse(&rules, &whowins_testkit::budget()).unwrap();
        let count = if instance.sum_convention().is_ok() { rng.usize(1..=2) } else { 1 };
        let terms: Vec<Vec<u64>> = (0..count).map(|_| game.inputs().iter().map(|_| rng.u64(..7)).collect()).collect();
        let mut evaluator = Evaluator::new(&instance, &budget);
        let mut sum = Sum::default();
        terms.iter().for_each(|term| {
            sum.extend(&evaluator.start(&term.iter().map(|&n| Int::from(n)).collect::<Vec<_>>()).unwrap())
        });
        let mut sums = vec![sum.clone()];
        for (index, (position, _)) in sum.parts().enumerate() {
            for mut left in evaluator.moves(position).unwrap() {
                sum.parts()
                    .enumerate()
                    .filter(|other| other.0 != index)
                    .for_each(|(_, (rest, _))| left.push(rest, Int::ONE));
                sums.push(left);
            }
        }
        let values = whowins_table::reference::values(&instance, &sums, &budget).unwrap();
        let good = values[1..]
            .iter()
            .filter(|next| values[0].outcome.word() != "lose" && next.outcome == values[0].outcome.opposite())
            .count();
        let terms: Vec<Vec<Integer>> = terms.iter().map(|term| term.iter().map(|&n| n.into()).collect()).collect();
        let solution = game.solve_sum(&terms, &Budget::default()).unwrap();
        let got = (solution.outcome.name(), solution.plies, solution.grundy, solution.best_moves.len());
        assert_eq!(
            got,
            (
                values[0].outcome.word(),
                values[0].plies.map(Integer::from),
                values[0].grundy.map(Integer::from),
                good.min(20)
            ),
            "{rules}{terms:?}"
        );
    }
}

/// The compiler checks this one: a promised type must stay as free to cross threads as it was released.
const _: () = {
    const fn can_be_shared<T: Send + Sync + Clone + std::fmt::Debug>() {}
    const fn can_be_sent<T: Send>() {}
    can_be_shared::<(Game, Budget, Solution, whowins::Error, whowins::Pattern, whowins::ProveOptions)>();
    can_be_shared::<(whowins::Editorial, whowins::Plot, whowins::Tree, whowins::Report, whowins::TestData)>();
    can_be_sent::<whowins::Play>();
};
