//! Recognising take-and-break games.
//!
//! Each rule becomes a formula over the take t and the heaps x and y that it leaves, where 0 is no heap. For one take,
//! suppose that every inequality compares x, y, x + y or x - y with a constant of size at most C. Then any pair (x, y)
//! of naturals satisfies the same inequalities as some pair with both at most 2C + 4, so that square decides all.

use whowins_rules::{Instance, Int, Linear, MoveRule, Node, Num};

use super::formula::{Formula, affine, constant, minus, replaced, solved, variable};
use super::{locals, substituted, unrolled};
use crate::TakeAndBreak;

/// The longest take that is recognised.
const LONGEST: usize = 1024;
/// How many inequalities may be tested in all.
const EFFORT: usize = 20_000_000;
/// The heap is `Var(0)`, and these stand beside it.
const X: Num = Num::Var(1);
const Y: Num = Num::Var(2);
const TAKE: Num = Num::Var(3);

/// The take-and-break game that has the same moves from every heap, heaps of 0 aside, under normal play.
pub fn take_and_break(instance: &Instance) -> Option<TakeAndBreak> {
    take_and_break_along(instance, &[Int::ZERO], 0).filter(|_| instance.width() == 1)
}

/// The same for the positions that differ from `position` only along `axis`, where play stays among them.
pub(crate) fn take_and_break_along(instance: &Instance, position: &[Int], axis: usize) -> Option<TakeAndBreak> {
    let rules = instance.rules();
    if !instance.has_grundy_values() || position.len() != instance.width() || !instance.bounds()[axis].low.is_zero() {
        return None;
    }
    let fix = |leaf: &Num| match leaf {
        Num::Var(index) => Some(if *index == axis { Num::Var(0) } else { position[*index].clone().into() }),
        _ => None,
    };
    let mut formulas = Vec::new();
    for rule in rules.moves.iter().map(|rule| substituted(rule, &fix)) {
        if rule.nodes().any(Node::can_fail) {
            return None;
        }
        for rule in unrolled(&rule, 64) {
            if Formula::of(&rule.clauses)?.is_false() {
                continue;
            }
            let stays = |target: &[Num]| {
                (0..target.len()).all(|index| index == axis || target[index].constant() == Some(&position[index]))
            };
            if !rule.parts.iter().all(|part| part.copies.is_none() && stays(&part.target)) {
                return None;
            }
            formulas.push(in_parts(&rule, axis)?);
        }
    }
    octal(&formulas)
}

/// When the rule can take `TAKE` and leave `X` and `Y`.
fn in_parts(rule: &MoveRule, axis: usize) -> Option<Formula> {
    let parts = rule.parts.iter().map(|part| affine(&part.target[axis])).collect::<Option<Vec<Linear>>>()?;
    let (x, y) = match &parts[..] {
        [x] => (x.clone(), constant(0)),
        [x, y] => (x.clone(), y.clone()),
        _ => return None,
    };
    let whole = variable(X).plus(&variable(Y), &Int::ONE).plus(&variable(TAKE), &Int::ONE);
    let equations = [minus(variable(X), &x), minus(variable(Y), &y)].map(Formula::Zero);
    let mut formula =
        Formula::All(equations.into_iter().chain([Formula::of(&rule.clauses)?]).collect()).with(&Num::Var(0), &whole);
    // A loop's variable that an equation fixes can be replaced by its value.
    let mut free: Vec<Num> = locals(rule).collect();
    while !free.is_empty() {
        let fixed =
            |(index, local)| Some((index, formula.equations().into_iter().find_map(|form| solved(form, local))?));
        let (index, value) = free.iter().enumerate().find_map(fixed)?;
        formula = formula.with(&free.swap_remove(index), &value);
    }
    // A part that is a constant is written out too, which shows the bound on the take in `move 0 if n == 2`.
    for part in [X, Y] {
        let value =
            formula.equations().into_iter().find_map(|form| solved(form, &part).filter(|value| value.terms.is_empty()));
        if let Some(value) = value {
            formula =
                Formula::All(vec![Formula::Zero(minus(variable(part.clone()), &value)), formula.with(&part, &value)]);
        }
    }
    Some(formula)
}

/// The octal code that the formulas add up to.
fn octal(formulas: &[Formula]) -> Option<TakeAndBreak> {
    let mut by_take: Vec<Vec<Formula>> = Vec::new();
    for formula in formulas {
        let from =
            |first: usize| formula.with(&TAKE, &constant(first).plus(&variable(TAKE), &Int::ONE)).over_naturals();
        let adding = formula.with(&TAKE, &minus(constant(-1), &variable(TAKE)));
        let end = (0..=LONGEST.ilog2()).map(|bit| (1 << bit) + 1).find(|&first| from(first) == Some(false))?;
        if adding.over_naturals() != Some(false) {
            return None;
        }
        by_take.resize(by_take.len().max(end), Vec::new());
        for (take, formulas) in by_take.iter_mut().enumerate().take(end) {
            formulas.extend(
                Some(formula.with(&TAKE, &constant(take))).filter(|formula| formula.over_naturals() != Some(false)),
            );
        }
    }
    let mut digits = Vec::new();
    let mut unequal = None;
    let mut effort = EFFORT;
    for formulas in by_take {
        let [none, one, two, equal] = leaves(&Formula::Any(formulas), &mut effort)?;
        if equal && !two || two && *unequal.get_or_insert(!equal) == equal {
            return None;
        }
        digits.push(u8::from(none) | u8::from(one) << 1 | u8::from(two) << 2);
    }
    digits.truncate(digits.iter().rposition(|&digit| digit != 0)? + 1);
    // Taking nothing and leaving one heap or none would be a pass.
    (digits[0] & 3 == 0).then_some(TakeAndBreak { digits, unequal: unequal == Some(true) })
}

/// Whether a take may leave no heap, one heap, two unequal and two equal heaps, if no answer depends on the sizes.
fn leaves(formula: &Formula, effort: &mut usize) -> Option<[bool; 4]> {
    let mut size = 1;
    let test = Test::of(formula, &mut size)?;
    let side = 2 * size + 4;
    *effort = effort.checked_sub(usize::try_from(side * side).ok()?.checked_mul(formula.forms().len())?)?;
    let mut answers = [None; 4];
    for (x, y) in (0..=side).flat_map(|x| (0..=x).map(move |y| (x, y))) {
        let kind = usize::from(x > 0) + usize::from(y > 0) + usize::from(y > 0 && x == y);
        let holds = test.holds(x, y) || test.holds(y, x);
        if *answers[kind].get_or_insert(holds) != holds {
            return None;
        }
    }
    Some(answers.map(|answer| answer == Some(true)))
}

/// A formula over x and y in machine words.
enum Test {
    /// `a x + b y + c` is zero, or if the flag is set, at most zero.
    Compare([i64; 3], bool),
    /// All hold, or if the flag is not set, any.
    Join(Vec<Test>, bool),
}

impl Test {
    /// `None` where an inequality is of another kind. `size` grows to the constants that matter.
    fn of(formula: &Formula, size: &mut i64) -> Option<Test> {
        if let Some(holds) = formula.over_naturals() {
            return Some(Test::Join(Vec::new(), holds));
        }
        Some(match formula {
            Formula::All(items) | Formula::Any(items) => Test::Join(
                items.iter().map(|item| Test::of(item, size)).collect::<Option<_>>()?,
                matches!(formula, Formula::All(_)),
            ),
            Formula::AtMost(form) | Formula::Zero(form) => {
                let word = |value: &Int| value.to_i64().filter(|value| value.unsigned_abs() < 1 << 20);
                let a = word(&form.coefficient(&X))?;
                let b = word(&form.coefficient(&Y))?;
                let c = word(&form.constant)?;
                let others = replaced(&replaced(form, &X, &constant(0)), &Y, &constant(0)).terms;
                if !others.is_empty() || a != 0 && b != 0 && a.abs() != b.abs() {
                    return None;
                }
                *size = (*size).max(c.abs() / a.abs().max(b.abs()) + 1);
                Test::Compare([a, b, c], matches!(formula, Formula::AtMost(_)))
            }
        })
    }

    fn holds(&self, x: i64, y: i64) -> bool {
        match self {
            Test::Compare([a, b, c], or_less) => a * x + b * y + c == 0 || *or_less && a * x + b * y + c < 0,
            Test::Join(items, all) => items.iter().all(|item| item.holds(x, y) == *all) == *all,
        }
    }
}
