//! Where play can go, and an order of the positions in which every move leads backwards.

use whowins_rules::{BinOp, CmpOp, Num};

use crate::analysis::{End, Facts, Interval};
use crate::lower::Scope;
use crate::problem::Problem;

/// Rounds of growth before a bound that still moves is given up.
const PATIENCE: usize = 3;

/// What a loop of the sweep counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Key {
    Up(usize),
    Down(usize),
    /// The sum of the heaps, upwards.
    Total,
}

pub(crate) struct Shape {
    /// Holds every position that play reaches from a start within the limits.
    pub(super) reach: Vec<Interval>,
    /// Holds those of them at which no ending applies.
    pub(super) live: Vec<Interval>,
    /// Outermost first, with every coordinate. It shows that all play ends.
    pub(super) order: Option<Vec<Key>>,
    /// For each coordinate, whether no move raises it.
    pub(super) shrinks: Vec<bool>,
    /// The coordinates with no declared range.
    pub(super) heaps: Vec<usize>,
}

/// One part of one move: the facts where it is legal, and its target.
type Edge<'a> = (Facts, &'a [Num]);

/// `facts`, at a position inside `ranges`.
pub(super) fn inside(facts: &Facts, ranges: &[Interval]) -> Facts {
    let mut facts = facts.clone();
    ranges.iter().enumerate().for_each(|(index, range)| facts.confine(&Num::Var(index), range));
    facts
}

struct Analysis<'a> {
    problem: &'a Problem<'a>,
    params: Facts,
    heaps: Vec<usize>,
}

impl<'a> Analysis<'a> {
    /// The facts at a legal position in `ranges` where play goes on.
    fn playing(&self, ranges: &[Interval]) -> Facts {
        let mut facts = inside(&self.params, ranges);
        let position: Vec<Num> = (0..ranges.len()).map(Num::Var).collect();
        self.problem.legality(&position).iter().for_each(|(a, op, b)| facts.compare(a, *op, b));
        self.problem.rules.endings.iter().for_each(|ending| facts.assume(&ending.condition, false));
        facts
    }

    fn edges(&self, ranges: &[Interval]) -> Vec<Edge<'a>> {
        let playing = self.playing(ranges);
        let mut edges = Vec::new();
        for rule in &self.problem.rules.moves {
            let sure = rule.parts.iter().filter(|part| part.copies.is_none());
            let legal = sure.fold(playing.after(&rule.clauses), |facts, part| self.problem.with_part(&facts, part));
            edges.extend(rule.parts.iter().map(|part| (self.problem.with_part(&legal, part), &part.target[..])));
        }
        edges.retain(|edge| !edge.0.is_impossible());
        edges
    }

    /// `start`, and all that one move reaches from `ranges`.
    fn step(&self, start: &[Interval], ranges: &[Interval]) -> Vec<Interval> {
        let edges = self.edges(ranges);
        let natural = Interval::new(0, End::Above);
        let grown = |(index, range): (usize, &Interval)| {
            edges
                .iter()
                .fold(range.clone(), |all, (facts, target)| all.hull(&facts.range(&target[index]).meet(&natural)))
        };
        start.iter().enumerate().map(grown).collect()
    }

    fn total(&self, coordinate: impl Fn(usize) -> Num) -> Num {
        self.heaps.iter().fold(Num::from(0), |total, &index| total.op(BinOp::Add, coordinate(index)))
    }

    /// The key's value after the move and before it, so that a move must not raise it.
    fn sides(&self, key: Key, target: &[Num]) -> (Num, Num) {
        match key {
            Key::Up(index) => (target[index].clone(), Num::Var(index)),
            Key::Down(index) => (Num::Var(index), target[index].clone()),
            Key::Total => (self.total(|index| target[index].clone()), self.total(Num::Var)),
        }
    }

    fn never_raised(&self, key: Key, edges: &[Edge<'_>]) -> bool {
        edges.iter().all(|(facts, target)| {
            let (after, before) = self.sides(key, target);
            facts.proves(&after, CmpOp::Le, &before)
        })
    }

    /// Abstract interpretation over boxes: grow, widen what still grows, then narrow.
    fn reach(&self) -> Vec<Interval> {
        let start = self.problem.start_box();
        let mut ranges = start.clone();
        for round in 0.. {
            let next = self.step(&start, &ranges);
            let mut settled = true;
            for (range, next) in ranges.iter_mut().zip(next) {
                let mut grown = range.hull(&next);
                settled &= grown == *range;
                if round >= PATIENCE && grown.low < range.low {
                    grown.low = 0.into();
                }
                if round >= PATIENCE && grown.high > range.high {
                    grown.high = End::Above;
                }
                *range = grown;
            }
            if settled {
                break;
            }
        }
        for _ in 0..2 {
            ranges = self.step(&start, &ranges).iter().zip(&ranges).map(|(next, range)| next.meet(range)).collect();
        }
        if self.never_raised(Key::Total, &self.edges(&ranges)) {
            let most = self
                .heaps
                .iter()
                .fold(Interval::new(0, 0), |total, &index| total.binary(BinOp::Add, &start[index]))
                .high;
            self.heaps.iter().for_each(|&index| ranges[index] = ranges[index].meet(&Interval::new(0, most.clone())));
        }
        ranges
    }

    /// A lexicographic ranking. A key that no remaining move raises can always come next.
    fn order(&self, mut edges: Vec<Edge<'_>>, width: usize) -> Option<Vec<Key>> {
        let mut order = Vec::new();
        let mut left: Vec<usize> = (0..width).collect();
        while !left.is_empty() {
            let total = !order.contains(&Key::Total) && left.iter().any(|index| self.heaps.contains(index));
            let mut keys =
                left.iter().flat_map(|&index| [Key::Up(index), Key::Down(index)]).chain(total.then_some(Key::Total));
            let key = keys.find(|&key| self.never_raised(key, &edges))?;
            edges.retain_mut(|(facts, target)| {
                let (after, before) = self.sides(key, target);
                let lowered = facts.proves(&after, CmpOp::Lt, &before);
                facts.compare(&after, CmpOp::Eq, &before);
                !lowered && !facts.is_impossible()
            });
            left.retain(|&index| key != Key::Up(index) && key != Key::Down(index));
            order.push(key);
        }
        edges.is_empty().then_some(order)
    }
}

impl Shape {
    /// Whether all play was shown to end.
    pub(crate) fn ends(&self) -> bool {
        self.order.is_some()
    }

    pub(crate) fn of(problem: &Problem<'_>) -> Shape {
        let mut params = Scope::over_inputs(problem.facts.clone()).over_state().facts;
        params.strict = true;
        let state = problem.game.state.iter().enumerate();
        let analysis = Analysis {
            problem,
            params,
            heaps: state.filter(|(_, variable)| variable.range.is_none()).map(|entry| entry.0).collect(),
        };
        let reach = analysis.reach();
        let playing = analysis.playing(&reach);
        let edges = analysis.edges(&reach);
        let width = reach.len();
        Shape {
            live: (0..width).map(|index| playing.range(&Num::Var(index))).collect(),
            shrinks: (0..width).map(|index| analysis.never_raised(Key::Up(index), &edges)).collect(),
            order: analysis.order(edges, width),
            reach,
            heaps: analysis.heaps,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use whowins_rules::{Evaluator, Int};
    use whowins_testkit::{Rng, heap_game, split_game, wild_game};

    use super::*;
    use whowins_contest::domain::Domain;

    use whowins_rules::Setup;

    fn rank(shape: &Shape, order: &[Key], position: &[Int]) -> Vec<Int> {
        let value = |key: &Key| match *key {
            Key::Up(index) => position[index].clone(),
            Key::Down(index) => -&position[index],
            Key::Total => shape.heaps.iter().fold(Int::ZERO, |total, &index| &total + &position[index]),
        };
        order.iter().map(value).collect()
    }

    #[test]
    fn real_play_stays_in_the_boxes_and_follows_the_order() {
        let mut rng = Rng::with_seed(3);
        let budget = whowins_testkit::budget();
        let mut ordered = 0;
        for round in 0..600 {
            let rules = [wild_game, wild_game, heap_game, split_game][round % 4](&mut rng);
            let setup = Setup::new(whowins_rules::Game::parse("rules", &rules).unwrap());
            let domain = Domain::new(&setup, Some(&9.into()), &budget).unwrap();
            let problem = Problem::new(&domain, setup.instance(&budget).unwrap());
            let shape = Shape::of(&problem);
            let mut evaluator = Evaluator::literal(&problem.instance, &budget);
            let inside = |ranges: &[Interval], position: &[Int]| {
                ranges.iter().zip(position).all(|(range, value)| !range.meet(&Interval::point(value)).is_empty())
            };
            let starts = domain
                .small(100, |_| true)
                .cases
                .into_iter()
                .filter_map(|case| evaluator.try_start(&case.0.concat()).unwrap());
            let mut waiting: Vec<Vec<Int>> = starts.filter_map(|sum| sum.single().map(<[Int]>::to_vec)).collect();
            let mut seen = BTreeSet::new();
            while let Some(position) = waiting.pop() {
                assert!(inside(&shape.reach, &position), "{rules}{position:?}");
                for left in evaluator.moves(&position).unwrap_or_default().iter().filter(|_| !seen.contains(&position))
                {
                    assert!(inside(&shape.live, &position), "{rules}{position:?}");
                    for (target, _) in left.parts() {
                        assert!(
                            shape
                                .order
                                .iter()
                                .all(|order| rank(&shape, order, target) < rank(&shape, order, &position)),
                            "{rules}{position:?}"
                        );
                        assert!(
                            (0..target.len()).all(|index| !shape.shrinks[index] || target[index] <= position[index]),
                            "{rules}{position:?}"
                        );
                        waiting.push(target.to_vec());
                    }
                }
                seen.insert(position);
            }
            ordered += usize::from(shape.ends());
        }
        assert!(ordered > 300, "only {ordered} games got an order");
    }
}
