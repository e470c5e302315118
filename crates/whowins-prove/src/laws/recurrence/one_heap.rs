//! Proposes the shapes on one heap: takes that are bounded by its size, or by the last take.

use whowins_budget::Stop;
use whowins_rules::{BinOp, Cond, Int, Linear, Node, Num};
use whowins_verify::laws::recurrence::terms::{Terms, at};
use whowins_verify::laws::recurrence::{Dwindling, LastTake, Shape, Share};

use super::samples::{Lab, Point};
use super::takes::{Heap, Takes, alternatives, tidy};
use super::{Proposal, Scene};

/// A heap from which every bound of the rules is far, and a take from it.
const AMPLE_HEAP: i64 = 1 << 40;
const MODEST_TAKE: i64 = 5;

pub(super) fn proposals(lab: &mut Lab<'_>, scene: &Scene<'_>) -> Result<Vec<Proposal>, Stop> {
    let family = lab.family;
    let width = family.width();
    let mut proposals = Vec::new();
    for heap in scene.moving.iter().filter(|&&at| scene.always_changes(at)).flat_map(|&at| scene.heaps(at)) {
        let takes: Option<Vec<Takes>> =
            lab.play.rules().iter().flat_map(alternatives).map(|rule| heap.takes(&rule, width)).collect();
        let Some(takes) = takes else { continue };
        let take = Num::Var(2 * width);
        let hints = vec![heap.coordinate_at(&heap.size().minus(take))];
        let mut caps = vec![cap(&heap, &takes, false), cap(&heap, &takes, true)];
        caps.dedup();
        let mut shapes = Vec::new();
        if scene.moving.iter().all(|&other| other == heap.coordinate || !Node::Num(&caps[0]).mentions(&Num::Var(other)))
        {
            shapes.extend(by_size(&heap, &caps, lab));
        }
        for cap in caps.iter().filter(|_| scene.moving.len() > 1) {
            let next_cap = next_cap(lab, scene, &heap, cap, &takes)?;
            let last_take = |next_cap| LastTake { heap: heap.term(family), cap: cap.clone(), next_cap };
            shapes.extend(next_cap.map(last_take).map(Shape::LastTake));
        }
        proposals.extend(shapes.into_iter().map(|shape| Proposal { shape, hints: hints.clone() }));
    }
    Ok(proposals)
}

/// The greatest take of any rule.
fn cap(heap: &Heap, takes: &[Takes], is_guarded: bool) -> Num {
    let of_rule = |Takes { guard, bounds, .. }: &Takes| {
        let most = bounds.iter().cloned().reduce(|a, b| a.least(b)).unwrap_or_else(|| heap.size());
        if is_guarded && *guard != Cond::Const(true) { Num::choice(guard.clone(), most, 0.into()) } else { most }
    };
    takes.iter().map(of_rule).reduce(|a, b| a.greatest(b)).unwrap_or(0.into())
}

/// The shapes in which the greatest take depends on the size of the heap alone.
fn by_size(heap: &Heap, caps: &[Num], lab: &Lab<'_>) -> Vec<Shape> {
    let size = Num::Var(lab.family.width());
    let sized = |leaf: &Num| (*leaf == Num::Var(heap.coordinate)).then(|| heap.coordinate_at(&size));
    let functions: Vec<Num> = caps.iter().map(|cap| tidy(&cap.substitute(&sized))).collect();
    // For Nim, and for takes of 1..m, a formula says more.
    let rounds = |node: Node<'_>| {
        let is_rounding = matches!(node, Node::Num(Num::Unary(..) | Num::Binary(BinOp::Div | BinOp::Shr, ..)));
        is_rounding && node.mentions(&size)
    };
    let mut shapes = Vec::new();
    if Node::Num(&functions[0]).walk().any(rounds) {
        shapes.extend(functions.iter().cloned().map(|most| Shape::Share(Share { heap: heap.term(lab.family), most })));
    }
    if Node::Num(&functions[0]).mentions(&size) {
        shapes.extend(functions.into_iter().map(|most| Shape::Dwindling(Dwindling { heap: heap.size(), most })));
    }
    shapes
}

/// The cap after a take from a large heap, where that depends on the take and on nothing that moves.
fn next_cap(
    lab: &mut Lab<'_>,
    scene: &Scene<'_>,
    heap: &Heap,
    cap: &Num,
    takes: &[Takes],
) -> Result<Option<Num>, Stop> {
    let take = Num::Var(lab.family.width());
    let Some(sample) = scene.samples.iter().find(|sample| !sample.moves.is_empty()) else { return Ok(None) };
    let mut point = sample.point.clone();
    let Some(far) = lab.num(&heap.coordinate_at(&AMPLE_HEAP.into()), &point)? else { return Ok(None) };
    point.variables[heap.coordinate] = far;
    point.variables.push(Int::from(MODEST_TAKE));
    for Takes { target, .. } in takes {
        let next = tidy(&settled(lab, scene, &tidy(&at(cap, target)), &point)?);
        if Node::Num(&next).mentions(&take) && !scene.changes(Node::Num(&next)) {
            return Ok(Some(next));
        }
    }
    Ok(None)
}

/// `term`, with each choice that depends on what moves made as it is at `point`.
fn settled(lab: &mut Lab<'_>, scene: &Scene<'_>, term: &Num, point: &Point) -> Result<Num, Stop> {
    Ok(match term {
        _ if !scene.changes(Node::Num(term)) => term.clone(),
        Num::If(test, yes, no) => {
            let chosen = if lab.holds(test, point)? { yes } else { no };
            settled(lab, scene, chosen, point)?
        }
        Num::Binary(op, a, b, _) => {
            let (a, b) = (settled(lab, scene, a, point)?, settled(lab, scene, b, point)?);
            let both = a.clone().op(*op, b.clone());
            match op {
                BinOp::Min | BinOp::Max if scene.changes(Node::Num(&both)) => {
                    if lab.holds(&both.is(&a), point)? {
                        a
                    } else {
                        b
                    }
                }
                _ => Linear::of(&both).to_num(),
            }
        }
        _ => term.clone(),
    })
}
