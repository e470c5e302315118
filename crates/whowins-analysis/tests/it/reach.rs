use std::collections::BTreeSet;

use whowins_analysis::{Cuboid, Facts, Guess, Interval, Measure, Order, Reach};
use whowins_rules::{Evaluator, Instance, Int, Position};
use whowins_testkit::{Rng, heap_game, split_game, wild_game};

/// The position's place in the order.
fn rank(reach: &Reach, order: &Order, position: &[Int]) -> Vec<Int> {
    let value = |measure: &Measure| match *measure {
        Measure::Up(axis) => position[axis].clone(),
        Measure::Down(axis) => -&position[axis],
        Measure::Total => reach.heaps.iter().fold(Int::ZERO, |total, &axis| &total + &position[axis]),
    };
    order.measures.iter().map(value).collect()
}

fn holds(cuboid: &Cuboid, position: &[Int]) -> bool {
    cuboid.encloses(&position.iter().map(Interval::point).collect())
}

#[test]
fn real_play_stays_in_the_proved_boxes_and_follows_the_order() {
    let mut rng = Rng::with_seed(3);
    let budget = whowins_testkit::budget();
    let mut ordered = 0;
    for round in 0..600 {
        let rules = [wild_game, wild_game, heap_game, split_game][round % 4](&mut rng);
        let instance = Instance::parse(&rules, &budget).unwrap();
        let game = instance.game();
        let inputs = game.inputs.iter().map(|_| Interval::new(0, 9)).collect();
        let reach = Reach::prove(game, instance.rules(), &Facts::new(game.params.len(), &budget).inside(&inputs));
        let mut evaluator = Evaluator::literal(&instance, &budget);
        let mut waiting: Vec<Vec<Int>> = Vec::new();
        for _ in 0..100 {
            let inputs: Vec<Int> = game.inputs.iter().map(|_| rng.u8(..10).into()).collect();
            let start = evaluator.try_start(&inputs).unwrap().unwrap_or_default();
            waiting.extend(start.parts().map(|(position, _)| position.numbers().to_vec()));
        }
        let mut seen = BTreeSet::new();
        while let Some(position) = waiting.pop() {
            if !seen.insert(position.clone()) {
                continue;
            }
            let context = format!("{rules}{position:?}");
            assert!(holds(&reach.positions, &position), "{context}");
            for left in evaluator.moves(Position::new(&position)).unwrap_or_default() {
                assert!(holds(&reach.live, &position), "{context}");
                for (target, _) in left.parts() {
                    if let Some(order) = &reach.order {
                        assert!(rank(&reach, order, target.numbers()) < rank(&reach, order, &position), "{context}");
                    }
                    let may_reach = |axis: usize| !reach.shrinks[axis] || target.numbers()[axis] <= position[axis];
                    assert!((0..target.numbers().len()).all(may_reach), "{context}");
                    waiting.push(target.numbers().to_vec());
                }
            }
        }
        ordered += usize::from(reach.order.is_some());
    }
    assert!(ordered > 300, "only {ordered} games got an order");
}

#[test]
fn samples_find_a_box_and_an_order_unless_play_loops() {
    let budget = whowins_testkit::budget();
    let cuboid = |sides: [(i64, i64); 2]| sides.iter().map(|&(low, high)| Interval::words(low, high)).collect();
    let guess = |moves: &str| {
        let instance = Instance::parse(&format!("state a in 0..50, b; {moves}"), &budget).unwrap();
        Guess::of(&instance, &cuboid([(3, 9), (100, 200)]), &budget).unwrap()
    };
    let found = guess("move (a + 1, b); move (a // 2, b - 1)").unwrap();
    assert_eq!(found.positions, cuboid([(0, 50), (0, 200)]));
    assert_eq!(found.order.measures, [Measure::Up(1), Measure::Down(0)]);
    assert!(guess("move (a + 1, b); move (a - 1, b)").is_none());
}
