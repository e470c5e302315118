//! The rules as a table of runs reads them: along which coordinate the runs lie, and how far each move goes along it.

use whowins_rules::{BinOp, Clause, Cond, Instance, Int, Linear, MoveRule, Node, Num, Position, Set, UnOp};

use super::span::{ENDLESS, Span};

/// Rules of more terms are left to the other engines, as preparing them is not metered.
const MOST_TERMS: usize = 2000;
/// A coordinate that play changes is of small range up to this. Only the axis may be larger.
const SMALL: i128 = 200;
/// A loop over a range no longer than this keeps its variable.
const SHORT_LOOP: i64 = 8;

pub(super) struct Move {
    pub rule: MoveRule,
    /// For each part: numbers that are at least how much it raises the axis.
    pub rises: Vec<Vec<Num>>,
    /// The same for how much it lowers it.
    pub falls: Vec<Vec<Num>>,
}

pub(super) struct Course {
    pub instance: Instance,
    pub axis: usize,
    /// For each coordinate, whether no move changes it.
    pub is_fixed: Vec<bool>,
    pub bounds: Vec<Span>,
    /// All the moves, some of them in two wordings.
    pub moves: Vec<Move>,
    /// The greatest literal.
    pub scale: i128,
    /// The constants by which the rules take remainders.
    pub moduli: Vec<i128>,
}

/// Whether some move multiplies, divides or takes a root. Games that only add are mostly proved sooner.
pub(crate) fn scales(instance: &Instance) -> bool {
    let mut nodes = instance.rules().moves.iter().flat_map(MoveRule::nodes).flat_map(Node::walk).take(MOST_TERMS);
    nodes.any(|node| match node {
        Node::Num(Num::Unary(op, ..)) => *op == UnOp::Isqrt,
        Node::Num(Num::Binary(BinOp::Mul | BinOp::Div | BinOp::Shl | BinOp::Shr | BinOp::Pow, a, b, _)) => {
            Node::Num(a).uses_variables() || Node::Num(b).uses_variables()
        }
        _ => false,
    })
}

impl Course {
    /// For play from positions like `start`; `None` where it has no one large coordinate.
    pub fn new(instance: &Instance, start: Position<'_>) -> Option<Course> {
        let rules = instance.rules();
        // Neighbours have little in common as to their divisors.
        let rules_out = |(index, node)| index >= MOST_TERMS || matches!(node, Node::Set(Set::Divisors(..)));
        if rules.nodes().flat_map(Node::walk).enumerate().any(rules_out) {
            return None;
        }
        let mut bounds = Vec::new();
        for range in instance.bounds() {
            let high = range.high.as_ref().map_or(Some(ENDLESS), |high| Span::of(high).only())?;
            bounds.push(Span { low: Span::of(&range.low).only()?, high });
        }
        let parts = || rules.moves.iter().flat_map(|rule| &rule.parts);
        let is_fixed = instance.fixed_coordinates();
        let moving = || (0..instance.width()).filter(|&index| !is_fixed[index]);
        let is_large = |index: usize| Span::of(&start.numbers()[index]).high > SMALL;
        let is_scaled = |index: usize| {
            let only_adds = |form: Linear| form.terms.iter().all(|(atom, by)| by.bits() == 1 && is_name(atom));
            !parts().all(|part| only_adds(Linear::of(&part.target[index])))
        };
        let axis =
            moving().rev().max_by_key(|&index| (is_large(index), bounds[index].high > SMALL, is_scaled(index)))?;
        if moving().any(|index| index != axis && is_large(index)) {
            return None;
        }

        let mut moves = Vec::new();
        for rule in rules.moves.iter().map(without_comprehensions) {
            moves.extend(over_targets(&rule, axis).map(|other| Move::new(other, axis)));
            moves.push(Move::new(rule, axis));
        }
        let scale = rules.nodes().flat_map(Node::constants).map(|value| Span::of(value).low).max().unwrap_or(0);
        let moduli = rules.nodes().flat_map(Node::walk).filter_map(|node| match node {
            Node::Num(Num::Binary(BinOp::Mod, _, by, _)) => by.constant()?.to_i128().filter(|&by| by > 1),
            Node::Num(Num::Binary(BinOp::And, _, mask, _)) => (*mask.constant()? == Int::ONE).then_some(2),
            _ => None,
        });
        Some(Course { instance: instance.clone(), axis, is_fixed, bounds, moves, scale, moduli: moduli.collect() })
    }
}

fn is_name(atom: &Num) -> bool {
    matches!(atom, Num::Var(_) | Num::Local(_))
}

impl Move {
    /// A form only grows when what is natural for every move is added. That way `y - n` becomes -1 where `y < n`.
    fn new(rule: MoveRule, axis: usize) -> Move {
        let natural: Vec<Linear> = rule.clauses.iter().flat_map(natural_forms).collect();
        let bounds = |form: Linear| {
            let cancels = |sum: &Linear| sum.terms.len() < form.terms.len() || sum.terms.is_empty();
            let sums = natural.iter().map(|other| form.clone().plus(other, &Int::ONE)).filter(cancels);
            sums.chain([form.clone()]).map(|sum| sum.to_num()).collect()
        };
        let source = Linear::of(&Num::Var(axis));
        let targets = || rule.parts.iter().map(|part| Linear::of(&part.target[axis]));
        let rises = targets().map(|target| bounds(target.minus(&source))).collect();
        let falls = targets().map(|target| bounds(source.clone().minus(&target))).collect();
        Move { rule, rises, falls }
    }
}

/// Forms that are natural for every binding that passes `clause`.
fn natural_forms(clause: &Clause) -> Vec<Linear> {
    match clause {
        Clause::If(test) => Linear::natural_where(test),
        Clause::For(slot, set) if let Set::Range(low, high) = set.plain() => {
            let member = Linear::of(&Num::Local(*slot));
            vec![Linear::of(high).minus(&member), member.minus(&Linear::of(low))]
        }
        _ => Vec::new(),
    }
}

/// `for y in {n / k for k in 2..9}` becomes `for k in 2..9 for y in {n / k}`.
fn without_comprehensions(rule: &MoveRule) -> MoveRule {
    let mut clauses = Vec::new();
    for clause in &rule.clauses {
        match clause {
            // A `let` that is used twice would bind its slots twice, so only a set that stands here is taken apart.
            Clause::For(slot, Set::Comprehension(item, inner)) if !inner.iter().any(|it| it.slots().contains(slot)) => {
                clauses.extend(inner.iter().cloned());
                clauses.push(Clause::For(*slot, Set::List(vec![(item.clone(), None)])));
            }
            _ => clauses.push(clause.clone()),
        }
    }
    MoveRule { clauses, ..rule.clone() }
}

/// `n - k for k in a..b` becomes `y for y in n - b..n - a`. The first wording shows that a take is open to many heaps,
/// and the second that a target is.
fn over_targets(rule: &MoveRule, axis: usize) -> Option<MoveRule> {
    let place = rule.clauses.iter().rposition(|clause| !matches!(clause, Clause::If(_)))?;
    let Clause::For(slot, set) = &rule.clauses[place] else { return None };
    let (low, high) = match set.plain() {
        Set::Range(low, high) => (Linear::of(low), Linear::of(high)),
        Set::Const(known) if matches!(known.runs(), [(low, high)] if *high > low + SHORT_LOOP) => {
            (Linear::of(&known.min()?.clone().into()), Linear::of(&known.max()?.clone().into()))
        }
        _ => return None,
    };
    let member = Num::Local(*slot);
    let target = Linear::of(&rule.single()?[axis]);
    let sign = target.coefficient(&member);
    let rest = target.plus(&Linear::of(&member), &-&sign);
    // The ends are worked out ahead of the guards, so they must not be able to fail.
    let is_at_hand = |(atom, _): &(Num, Int)| !Node::Num(atom).mentions(&member) && !Node::Num(atom).can_fail();
    if sign.bits() != 1 || rest.terms.is_empty() || !rest.terms.iter().all(is_at_hand) {
        return None;
    }
    let [first, last] = if sign.is_negative() { [high, low] } else { [low, high] };
    let end = |form: &Linear| rest.clone().plus(form, &sign).to_num();
    let old_member = Linear::default().plus(&Linear::of(&member).minus(&rest), &sign).to_num();

    let inner = MoveRule { clauses: rule.clauses[place + 1..].to_vec(), ..rule.clone() };
    let mut changed = inner.substitute(&|leaf| (*leaf == member).then(|| old_member.clone()));
    let guards = changed.clauses.into_iter().map(|clause| match clause {
        Clause::If(test) => Clause::If(collected(test)),
        other => other,
    });
    let outer = rule.clauses[..place].iter().cloned();
    changed.clauses = outer.chain([Clause::For(*slot, Set::Range(end(&first), end(&last)))]).chain(guards).collect();
    changed.parts[0].target[axis] = member;
    Some(changed)
}

/// With like terms collected, since intervals do not see that `n - n` is 0.
fn collected(test: Cond) -> Cond {
    match test {
        Cond::And(tests) => Cond::And(tests.into_iter().map(collected).collect()),
        Cond::Compare(op, a, b) => Linear::of(&a).minus(&Linear::of(&b)).to_num().compare(op, 0),
        other => other,
    }
}
