//! Games in which a product must hit a target exactly. Once it does not divide the target, it never will, so no one can
//! win any more. A search need not follow such play to its end.

use whowins_rules::{BinOp, CmpOp, Cond, Instance, MoveRule, Node, Num, Outcome};

/// A position that a move has led to is a draw if that coordinate does not divide the target.
pub(super) struct Aim {
    pub coordinate: usize,
    pub target: Num,
}

impl Aim {
    /// `is_fixed` says of each coordinate whether all moves keep it.
    pub fn of(instance: &Instance, is_fixed: &[bool]) -> Option<Aim> {
        let rules = instance.rules();
        let stays = |node: Node<'_>| node.walk().filter_map(Node::variable).all(|index| is_fixed[index]);
        let decisive = || rules.endings.iter().filter(|line| line.outcome != Outcome::Draw);
        let hit = &decisive().next()?.condition;
        let Cond::Compare(CmpOp::Eq, a, b) = hit.plain() else { return None };
        let (coordinate, target) = [(a, b), (b, a)].into_iter().find_map(|(product, target)| {
            Some((Node::Num(product.plain()).variable()?, target)).filter(|_| stays(Node::Num(target)))
        })?;
        let product = Num::Var(coordinate);
        let factor = |rule: &'_ MoveRule| match rule.single()?[coordinate].plain() {
            Num::Binary(BinOp::Mul, a, factor, _) | Num::Binary(BinOp::Mul, factor, a, _) if *a.plain() == product => {
                Some(stays(Node::Num(factor)))
            }
            _ => None,
        };
        let factors_stay: Vec<bool> = rules.moves.iter().map(factor).collect::<Option<_>>()?;

        // Either being stuck is a draw too, or every position has the moves that led to it.
        let others_stay = (0..instance.game().state.len()).all(|index| index == coordinate || is_fixed[index]);
        let bounds = &instance.bounds()[coordinate];
        let is_never_stuck = others_stay
            && bounds.high.is_none()
            && factors_stay.iter().all(|&stays| stays)
            && rules.moves.iter().flat_map(|rule| &rule.clauses).all(|clause| stays(clause.into()));
        let ends_drawn = is_never_stuck || rules.stuck.iter().all(|line| line.outcome == Outcome::Draw);
        let is_sound =
            ends_drawn && decisive().all(|line| line.condition == *hit) && !rules.nodes().any(Node::can_fail);
        is_sound.then(|| Aim { coordinate, target: target.clone() })
    }
}
