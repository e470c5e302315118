//! Typed moves against the plain list of moves, and perfect play against `solve`.

use fastrand::Rng;
use whowins::{Budget, ErrorKind, Game, Integer, Outcome};
use whowins_testkit::{heap_game, split_game, wild_game};

fn random_start(game: &Game, random: &mut Rng) -> Vec<Integer> {
    game.inputs().iter().map(|_| random.u32(1..10).into()).collect()
}

#[test]
fn a_typed_move_is_accepted_exactly_when_it_is_listed() {
    let mut random = Rng::with_seed(3);
    let budget = Budget::default();
    let mut accepted = 0;
    for round in 0..150 {
        let rules = [heap_game, split_game, wild_game][round % 3](&mut random);
        let game = Game::parse(&rules).unwrap();
        let Ok(mut play) = game.play(&[random_start(&game, &mut random)], &budget) else { continue };
        let Ok(listed) = play.moves(1000, &budget) else { continue };
        let pairs = (0..15).flat_map(|a| (0..15).map(move |b| (a, b)));
        let targets: Vec<String> = match game.state().len() {
            2 => pairs.map(|(a, b)| format!("({a}, {b})")).collect(),
            _ if listed.iter().any(|legal| legal.contains(" + ")) => pairs.map(|(a, b)| format!("{a} + {b}")).collect(),
            _ => (0..15).map(|n| n.to_string()).collect(),
        };
        let heaps = |text: &str| {
            let mut heaps = Vec::from_iter(
                text.rsplit("-> ").next().unwrap().split(" + ").filter(|heap| *heap != "0").map(str::to_owned),
            );
            heaps.sort();
            heaps
        };
        for typed in targets.iter().chain(&listed) {
            let made = play.make_move(typed, &budget);
            assert_eq!(
                made.is_ok(),
                listed.iter().any(|legal| heaps(legal) == heaps(typed)),
                "{rules}\n{play:?} {typed}: {made:?}"
            );
            assert!(
                made.as_ref().map_or_else(|error| error.kind() == ErrorKind::Input, |made| heaps(made) == heaps(typed))
            );
            accepted += usize::from(play.undo());
        }
    }
    assert!(accepted > 300, "{accepted}");
}

#[test]
fn perfect_play_ends_as_solve_says() {
    let mut random = Rng::with_seed(4);
    let budget = Budget::default();
    for round in 0..60 {
        let rules = [heap_game, split_game][round % 2](&mut random);
        let game = Game::parse(&rules).unwrap();
        let inputs = random_start(&game, &mut random);
        let mut play = game.play(&[&inputs], &budget).unwrap();
        while let Some(best) = play.best_move(&budget).unwrap() {
            play.make_move(&best, &budget).unwrap();
        }
        let first = match (play.result(&budget).unwrap().unwrap(), play.plies() % 2) {
            (Outcome::Win, 1) => Outcome::Lose,
            (Outcome::Lose, 1) => Outcome::Win,
            (result, _) => result,
        };
        assert_eq!(first, game.solve(&inputs, &budget).unwrap().outcome, "{rules}\n{inputs:?}");
    }
}
