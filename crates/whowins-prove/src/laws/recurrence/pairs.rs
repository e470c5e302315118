//! Proposes the shapes on two numbers: Euclid's and Wythoff's.

use whowins_budget::Stop;
use whowins_rules::{Cond, Int, Num};
use whowins_verify::laws::recurrence::terms::Terms;
use whowins_verify::laws::recurrence::{Euclid, Lines, Shape, Wythoff};

use super::samples::Lab;
use super::takes::tidy;
use super::{Proposal, Scene};

/// How many of the rules' constants are tried in a shape.
const MOST_CONSTANTS: usize = 3;

pub(super) fn proposals(lab: &mut Lab<'_>, scene: &Scene<'_>) -> Result<Vec<Proposal>, Stop> {
    let [first, second] = scene.moving[..] else { return Ok(Vec::new()) };
    let mut proposals = Vec::new();
    let keeps_smaller = scene.samples.iter().all(|sample| {
        let smaller = (&sample.point.variables[first]).min(&sample.point.variables[second]);
        sample.moves.iter().all(|one| one.target[first] == *smaller || one.target[second] == *smaller)
    });
    if keeps_smaller {
        proposals.extend(euclid(lab, scene, [first, second].map(Num::Var)));
    }
    for (a, b) in scene.heaps(first).iter().zip(scene.heaps(second)) {
        let pair = [a.term(lab.family), b.term(lab.family)];
        if !keeps_smaller && has_many_moves(lab, scene, &pair)? {
            proposals.extend(wythoff(lab, scene, &pair));
        }
    }
    Ok(proposals)
}

/// The numbers that no move changes, and that a shape may be built from.
fn constants(lab: &Lab<'_>, scene: &Scene<'_>) -> Vec<Num> {
    scene.steady().chain(lab.constants().into_iter().take(MOST_CONSTANTS).map(Num::Const)).collect()
}

fn euclid(lab: &Lab<'_>, scene: &Scene<'_>, pair: [Num; 2]) -> Vec<Proposal> {
    let width = lab.family.width();
    let (low, high) = (pair[0].least(&pair[1]), pair[0].greatest(&pair[1]));
    let quotient = high.over(&low);
    let count = Num::Var(2 * width);
    // The ways to name a move that takes the smaller number so many times.
    let hints = vec![count.times(&low), high.minus(count.times(&low)), quotient.minus(&count)];
    let mut shapes =
        [false, true].map(|stays_positive| Shape::Euclid(Euclid { pair: pair.clone(), stays_positive })).to_vec();
    for most in [Num::from(1), Num::Var(width)].into_iter().chain(constants(lab, scene)) {
        shapes.extend(lines(&pair, width, &most).into_iter().map(Shape::Lines));
    }
    shapes.into_iter().map(|shape| Proposal { shape, hints: hints.clone() }).collect()
}

/// With only some multiples, a line is a subtraction game. These are the simple ones whose period is `most` + 1: all
/// counts up to `most`, and those that are ±1 modulo the period. Each may also have a move straight to the exit.
fn lines(pair: &[Num; 2], width: usize, most: &Num) -> Vec<Lines> {
    let (q, j) = (Num::Var(width + 1), Num::Var(width + 2));
    let period = &tidy(&most.plus(1));
    // The losses and the winning count at a place, where the lowest lost place is 0.
    let all = |place: &Num| (place.modulo(period).is(0), place.modulo(period));
    let odd = |place: &Num| {
        let residue = tidy(&place.plus(1)).modulo(period);
        (residue.modulo(2).is(1), Num::choice(residue.is(0), most.clone(), 1.into()))
    };
    let before = q.minus(1);
    let games = [
        (j.le(most), all(&before), all(&q)),
        (Cond::any([j.modulo(period).is(1), j.modulo(period).is(most)]), odd(&before), odd(&q)),
    ];
    let mut lines = Vec::new();
    for (may_take, (lost, winning), (lost_too, winning_too)) in games {
        lines.push(Lines {
            pair: pair.clone(),
            may_take: Cond::any([may_take.clone(), j.is(&q)]),
            lost: [lost.clone(), Cond::Const(false)],
            winning: [winning.clone(), q.clone()],
        });
        lines.push(Lines { pair: pair.clone(), may_take, lost: [lost, lost_too], winning: [winning, winning_too] });
    }
    lines
}

/// Whether each sample where play goes on has the moves of Nim, by their number, and some sample has more.
fn has_many_moves(lab: &mut Lab<'_>, scene: &Scene<'_>, pair: &[Num; 2]) -> Result<bool, Stop> {
    let mut has_more = false;
    for sample in scene.samples.iter().filter(|sample| !sample.moves.is_empty()) {
        let Some(heaps) = lab.nums(pair, &sample.point)? else { return Ok(false) };
        let moves = Int::from(sample.moves.len());
        if heaps.iter().any(|heap| moves < *heap) {
            return Ok(false);
        }
        has_more |= moves > &heaps[0] + &heaps[1];
    }
    Ok(has_more)
}

fn wythoff(lab: &Lab<'_>, scene: &Scene<'_>, pair: &[Num; 2]) -> Vec<Proposal> {
    let width = lab.family.width();
    let near = constants(lab, scene).into_iter().flat_map(|constant| [tidy(&constant.plus(1)), constant]);
    let mut numbers = vec![Num::from(1)];
    for number in near.chain([2.into()]) {
        if !numbers.contains(&number) {
            numbers.push(number);
        }
    }
    let (x, y) = (Num::Var(2 * width), Num::Var(2 * width + 1));
    let hints = vec![pair[0].minus(&x), pair[1].minus(&y), x.least(&y), x.greatest(&y)];
    let with = |factor: &Num, gap: &Num| Proposal {
        shape: Shape::Wythoff(Wythoff { pair: pair.clone(), factor: factor.clone(), gap: gap.clone() }),
        hints: hints.clone(),
    };
    numbers.iter().flat_map(|factor| numbers.iter().map(|gap| with(factor, gap))).collect()
}
