//! Looking for a ranking: linear, max and lexicographic.

use std::sync::Arc;

use whowins_budget::Budget;
use whowins_logic::{Dfa, Formula, Track};
use whowins_rules::{BinOp, Clause, CmpOp, Instance, Int, Linear, Node, Num};

use crate::obstacle::Attempt;
use whowins_verify::translation::tracks;
use whowins_verify::{Ranking, Verifier};

/// Numbers that may fall during play, the likeliest first.
pub(crate) fn candidates(instance: &Instance) -> Vec<Num> {
    let state = instance.game().state.len();
    let heaps: Vec<usize> = (0..state)
        .filter(|&index| instance.bounds()[index].high.as_ref().is_none_or(|high| *high > Int::from(3)))
        .collect();
    let ends = instance.bounds().iter().filter_map(|bounds| bounds.high.as_ref());
    let ceiling =
        instance.rules().nodes().flat_map(Node::constants).chain(ends).map(Int::abs).max().unwrap_or_default();
    let weighted = |weights: &[(usize, i64)]| {
        let terms = weights.iter().map(|&(index, weight)| (Num::Var(index), weight.into())).collect();
        // What grows must stop somewhere, and the rules' largest number is the best hint where.
        let constant = &ceiling * weights.iter().map(|weight| -weight.1).max().unwrap_or(0).max(0);
        Linear { terms, constant }.to_num()
    };
    let spread = |weight: &dyn Fn(i64) -> i64| {
        weighted(&heaps.iter().zip(1..).map(|(&index, place)| (index, weight(place))).collect::<Vec<_>>())
    };
    let extreme = |op| heaps.iter().map(|&index| Num::Var(index)).reduce(|a, b| a.op(op, b));
    let mut all = vec![spread(&|_| 1)];
    all.extend(heaps.iter().map(|&index| Num::Var(index)).chain(extreme(BinOp::Max)));
    all.extend([spread(&|place| place), spread(&|place| heaps.len() as i64 + 1 - place), spread(&|_| -1)]);
    all.extend(
        (0..instance.width())
            .flat_map(|index| [weighted(&[(index, 1)]), weighted(&[(index, -1)])])
            .chain(extreme(BinOp::Min)),
    );
    for (a, b) in (0..state.min(5)).flat_map(|a| (0..state.min(5)).map(move |b| (a, b))).filter(|(a, b)| a != b) {
        all.extend([(1, 1), (1, -1), (2, 1), (3, 1), (3, 2), (5, 1)].map(|(p, q)| weighted(&[(a, p), (b, q)])));
    }
    // Where a position holds several options, each as wide as the inputs, a move goes on from one of them.
    let inputs = instance.game().inputs.len();
    if inputs > 1 && heaps.len() > inputs {
        let sums = heaps.chunks(inputs).map(|option| weighted(&Vec::from_iter(option.iter().map(|&index| (index, 1)))));
        all.splice(1..1, sums.reduce(|a, b| a.op(BinOp::Max, b)));
    }
    // The phases of a move need not be numbered in their order.
    for index in (0..state).filter(|index| !heaps.contains(index)) {
        all.extend((1..=2).map(|phase| Num::choice(Num::Var(index).compare(CmpOp::Eq, phase), 1.into(), 0.into())));
    }
    // A move that adds a little may be possible only now and then: its guard is worth that much.
    let guards = instance
        .rules()
        .moves
        .iter()
        .filter_map(|rule| if let Some(Clause::If(guard)) = rule.clauses.first() { Some(guard) } else { None });
    for guard in guards.filter(|guard| !Node::Cond(guard).can_fail()).take(4) {
        all.extend(
            [2, 3, 5].map(|worth| spread(&|_| 1).op(BinOp::Add, Num::choice(guard.clone(), worth.into(), 0.into()))),
        );
    }
    let mut seen = rustc_hash::FxHashSet::default();
    all.retain(|num| num.constant().is_none() && seen.insert(num.clone()));
    all
}

/// Some moves, and the tracks of one part that they leave.
struct Moves<'a> {
    relation: Dfa,
    part: &'a [Track],
}

/// The `moves` that keep `candidate` as it is, provided that none raises it and some lowers it.
fn not_lowering<'a>(
    verifier: &mut Verifier,
    candidate: &Num,
    moves: &[Moves<'a>],
    budget: &Budget,
) -> Attempt<Option<Vec<Moves<'a>>>> {
    let numeration = verifier.numeration();
    let here = tracks(verifier.model().instance.width());
    let ranking = Ranking(vec![candidate.clone()]);
    let mut rest = Vec::new();
    let mut helps = false;
    for Moves { relation, part } in moves {
        let mut those_with =
            |test| verifier.compile(&Formula::all([Formula::Accepts(relation.clone()), test]), numeration, budget);
        let rises = !ranking.lowered(&here, part, false, budget)?;
        if !those_with(rises)?.is_empty() {
            return Ok(None);
        }
        let falls = ranking.lowered(&here, part, true, budget)?.shared();
        helps |= !those_with(falls.clone())?.is_empty();
        rest.push(Moves { relation: those_with(!falls)?, part });
    }
    Ok(helps.then_some(rest))
}

/// Hands the verifier a ranking, if one is found. After Alias, Darte, Feautrier and Gonnord: take a number that no
/// remaining move raises, set aside the moves that lower it, and go on with the rest.
pub(crate) fn find(verifier: &mut Verifier, budget: &Budget) -> Attempt<bool> {
    let model = Arc::clone(verifier.model());
    let candidates = candidates(&model.instance);
    for single in candidates.iter().take(2 + model.instance.width()) {
        if verifier.accept_ranking(&Ranking(vec![single.clone()]), budget)? {
            return Ok(true);
        }
    }
    let mut remaining = Vec::new();
    for piece in &model.pieces {
        let relation = verifier.compile(&piece.relation, verifier.numeration(), budget)?;
        remaining.extend(piece.parts.iter().map(|part| Moves { relation: relation.clone(), part: &part.tracks }));
    }
    let mut chosen = Vec::new();
    'choosing: while remaining.iter().any(|moves| !moves.relation.is_empty()) {
        for candidate in &candidates {
            if !chosen.contains(candidate)
                && let Some(rest) = not_lowering(verifier, candidate, &remaining, budget)?
            {
                remaining = rest;
                chosen.push(candidate.clone());
                continue 'choosing;
            }
        }
        return Ok(false);
    }
    Ok(verifier.accept_ranking(&Ranking(chosen), budget)?)
}
