//! Games in which a product must hit a target exactly. Once it does not divide the target it never will, and if all other
//! play is drawn, it need not be followed.

use whowins_rules::{BinOp, CmpOp, Cond, Ending, Game, MoveRule, Node, Num, Outcome, Rules, Span};

/// Adds the ending that says so, where the rules are of that kind.
pub(crate) fn cut_off_misses(game: &Game, rules: &mut Rules) {
    if let Some(condition) = has_missed(game, rules) {
        rules.endings.insert(0, Ending { outcome: Outcome::Draw, payoff: None, condition, span: Span::default() });
    }
}

fn has_missed(game: &Game, rules: &Rules) -> Option<Cond> {
    let targets: Vec<&[Num]> = rules.moves.iter().map(MoveRule::single).collect::<Option<_>>()?;
    let is_fixed = |axis: usize| targets.iter().all(|target| *target[axis].plain() == Num::Var(axis));
    let stays = |node: Node<'_>| node.walk().filter_map(Node::variable).all(is_fixed);

    let decisive = || rules.endings.iter().filter(|line| line.outcome != Outcome::Draw);
    let hit = &decisive().next()?.condition;
    let Cond::Compare(CmpOp::Eq, a, b) = hit.plain() else { return None };
    let (axis, goal) = [(a, b), (b, a)].into_iter().find_map(|(product, goal)| {
        Some((Node::Num(product.plain()).variable()?, goal)).filter(|_| stays(Node::Num(goal)))
    })?;
    let product = Num::Var(axis);
    let factor_stays = |target: &&[Num]| match target[axis].plain() {
        Num::Binary(BinOp::Mul, a, factor, _) | Num::Binary(BinOp::Mul, factor, a, _) if *a.plain() == product => {
            Some(stays(Node::Num(factor)))
        }
        _ => None,
    };
    let factors_stay: Vec<bool> = targets.iter().map(factor_stays).collect::<Option<_>>()?;

    // A miss is no start, and it has the move that led to it.
    let is_never_stuck = rules.start.iter().all(|part| part.target[axis] == 1.into())
        && game.state.get(axis)?.range.is_none()
        && (0..game.state.len()).all(|other| other == axis || is_fixed(other))
        && factors_stay.iter().all(|&stays| stays)
        && rules.moves.iter().flat_map(|rule| &rule.clauses).all(|clause| stays(clause.into()));
    let ends_drawn = is_never_stuck || rules.stuck.iter().all(|line| line.outcome == Outcome::Draw);
    let is_sound = ends_drawn && decisive().all(|line| line.condition == *hit);
    let is_no_divisor = goal.clone().op(BinOp::Mod, product.clone()).compare(CmpOp::Ne, 0);
    is_sound.then(|| Cond::all([product.compare(CmpOp::Gt, 0), is_no_divisor]))
}
