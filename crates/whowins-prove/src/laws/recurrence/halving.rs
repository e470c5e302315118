//! Proposes that a game repeats itself at half the scale, where parities decide who wins.

use whowins_rules::{Cond, Int, Num};
use whowins_verify::laws::recurrence::terms::Terms;
use whowins_verify::laws::recurrence::{Halving, Shape};

use super::takes::tidy;
use super::{Proposal, Scene};

pub(super) fn proposals(scene: &Scene<'_>) -> Vec<Proposal> {
    let width = scene.family.width();
    let mut proposals = Vec::new();
    for (is_odd, needs_all) in [(false, true), (true, true), (false, false), (true, false)] {
        let is_lost = |position: &[Int]| {
            let count = scene.moving.iter().filter(|&&at| position[at].is_odd() == is_odd).count();
            if needs_all { count == scene.moving.len() } else { count > 0 }
        };
        let fits = scene
            .samples
            .iter()
            .all(|sample| is_lost(&sample.point.variables) != sample.moves.iter().any(|one| is_lost(&one.target)));
        if !fits || (!needs_all && scene.moving.len() == 1) {
            continue;
        }
        let parities = scene.moving.iter().map(|&at| Num::Var(at).modulo(2).is(i64::from(is_odd)));
        let lost = if needs_all { Cond::all(parities) } else { Cond::any(parities) };
        let unknowns = (0..2).map(|index| Num::Var(2 * width + index));
        let hints: Vec<Num> =
            unknowns.flat_map(|value| [value.times(2), value.over(2), value.plus(1).over(2)]).collect();
        for shift in [0, 1, -1] {
            let half =
                |at| if scene.moving.contains(&at) { tidy(&Num::Var(at).plus(shift)).over(2) } else { Num::Var(at) };
            let shape = Shape::Halving(Halving { lost: lost.clone(), half: (0..width).map(half).collect() });
            proposals.push(Proposal { shape, hints: hints.clone() });
        }
    }
    proposals
}
