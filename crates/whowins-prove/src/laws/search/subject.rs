//! What a law is wanted for, and which values of the params it should cover.

use whowins_budget::Budget;
use whowins_rules::format::Slot;
use whowins_rules::{CmpOp, Cond, Convention, Family, Int, Node, Num, ParamValue};
use whowins_verify::Goal;

/// What a law is wanted for.
#[derive(Clone, Debug)]
pub struct Subject {
    /// The games.
    pub family: Family,
    /// What may be taken for granted of the free params.
    pub given: Vec<Cond>,
    /// `Grundy` where such values are asked for, or sums under normal play. A game that splits may have either goal.
    pub goal: Goal,
    /// Whether sums are asked about, and not only single positions.
    pub has_sums: bool,
}

impl Subject {
    /// Under the [`premises`] of the family.
    pub fn new(family: Family, goal: Goal, has_sums: bool, budget: &Budget) -> Subject {
        let has_sums = has_sums || !family.rules().starts_single();
        let goal = if has_sums && family.first().has_grundy_values() { Goal::Grundy } else { goal };
        Subject { given: premises(&family, budget), family, goal, has_sums }
    }

    /// Whether play is misère, and sums are asked about or arise by a split.
    pub fn has_misere_sums(&self) -> bool {
        let rules = self.family.rules();
        (self.has_sums || rules.has_splits()) && rules.convention() == Convention::Misere
    }
}

/// What the judge format promises of the free params, without their greatest values: a law should outlast those.
pub fn premises(family: &Family, budget: &Budget) -> Vec<Cond> {
    let game = family.game();
    let is_over_params = |cond: &Cond| !Node::Cond(cond).uses_variables() && !Node::Cond(cond).uses_data();
    let mut given = Vec::new();
    for &index in family.free() {
        let bound = |op, end: &Num| family.cond(&Num::Param(index).compare(op, end.clone()), budget);
        let limit = game.format.limits.iter().find(|limit| limit.slot == Slot::Param(index));
        let least = limit.map(|limit| bound(CmpOp::Ge, &limit.low)).filter(is_over_params);
        given.push(least.unwrap_or_else(|| bound(CmpOp::Ge, &usual_least(&family.first().params()[index]))));
        given.extend(limit.map(|limit| bound(CmpOp::Le, &limit.high)));
    }
    for assumption in &game.format.assumptions {
        match family.cond(&assumption.condition, budget) {
            Cond::And(all) => given.extend(all),
            one => given.push(one),
        }
    }
    given.retain(|cond| is_over_params(cond) && !matches!(cond, Cond::Const(_)) && !is_ceiling(cond));
    given
}

/// 1, unless the param is known to take a smaller value.
fn usual_least(value: &ParamValue) -> Num {
    match value {
        ParamValue::Number(value) => value.clone().min(Int::ONE).into(),
        _ => Int::ONE.into(),
    }
}

/// Whether it only keeps something below a constant.
fn is_ceiling(cond: &Cond) -> bool {
    let is_large = |num: &Num| num.constant().is_some_and(|value| *value > Int::ZERO);
    match cond {
        Cond::Compare(CmpOp::Le | CmpOp::Lt, _, top) | Cond::Compare(CmpOp::Ge | CmpOp::Gt, top, _) => is_large(top),
        _ => false,
    }
}
