//! Recognises take-and-break games.
//!
//! Each rule becomes a formula over the take t and the heaps x and y that it leaves, where 0 is no heap. For one take,
//! suppose that every inequality compares x, y, x + y or x - y with a constant of size at most C. Then any pair (x, y)
//! of naturals satisfies the same inequalities as some pair with both at most 2C + 4, so that square decides all.

use std::fmt;

use whowins_budget::{Budget, Stop};
use whowins_rules::{Instance, Int, Linear, MoveRule, Node, Num, PartRule, Position};

use super::formula::Formula;
use super::{ALLOWANCE, counters, rewriting_steps, unrolled};
use crate::effort::Effort;
use crate::linear::{Algebra, constant};

/// The longest take that is recognised.
const LONGEST: usize = 1024;
/// How many copies of one rule its loops over known sets may be written out to.
const MOST_COPIES: usize = 64;
/// How many inequalities may be tested for one take.
const MOST_TESTS: u64 = 20_000_000;

const HEAP: Num = Num::Var(0);
const X: Num = Num::Var(1);
const Y: Num = Num::Var(2);
const TAKE: Num = Num::Var(3);

/// A game on heaps where a move takes some tokens from one heap and leaves the rest as none, one or two heaps.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TakeAndBreak {
    /// The octal digits: bit i of `digits[k]` allows taking k tokens to leave i non-empty heaps. `digits[0]` is 0 or 4.
    pub digits: Vec<u8>,
    /// Whether two heaps that are left must differ in size, as in Grundy's game.
    pub unequal: bool,
}

impl TakeAndBreak {
    /// The takes that may leave exactly `heaps` heaps.
    pub fn takes(&self, heaps: u8) -> Vec<usize> {
        (0..self.digits.len()).filter(|&take| self.digits[take] >> heaps & 1 == 1).collect()
    }
}

/// Checkpoints are filed under this text, so it must never change.
impl fmt::Display for TakeAndBreak {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.", self.digits.first().unwrap_or(&0))?;
        self.digits.iter().skip(1).try_for_each(|digit| write!(f, "{digit}"))?;
        f.write_str(if self.digits.len() > 1 { "" } else { "0" })?;
        f.write_str(if self.unequal { " with unequal parts" } else { "" })
    }
}

/// The take-and-break game that has the same moves from every heap, heaps of 0 aside, under normal play.
pub fn take_and_break(instance: &Instance, budget: &Budget) -> Result<Option<TakeAndBreak>, Stop> {
    take_and_break_along(instance, Position::new(&[Int::ZERO]), 0, budget)
}

/// The same for the positions that differ from `position` only along `axis`, where play stays among them.
pub fn take_and_break_along(
    instance: &Instance,
    position: Position<'_>,
    axis: usize,
    budget: &Budget,
) -> Result<Option<TakeAndBreak>, Stop> {
    if !instance.has_grundy_values()
        || position.numbers().len() != instance.width()
        || !instance.bounds()[axis].low.is_zero()
    {
        return Ok(None);
    }
    let effort = Effort::new(ALLOWANCE, budget);
    let found = formulas(instance, position, axis, &effort).and_then(|formulas| octal_code(&formulas, &effort));
    effort.check()?;
    Ok(found)
}

/// For each rule, when it can take `TAKE` and leave `X` and `Y`.
fn formulas(instance: &Instance, position: Position<'_>, axis: usize, effort: &Effort) -> Option<Vec<Formula>> {
    let on_the_line = |leaf: &Num| match leaf {
        Num::Var(index) if *index == axis => Some(HEAP),
        Num::Var(index) => Some(position.numbers()[*index].clone().into()),
        _ => None,
    };
    let stays_on_the_line = |part: &PartRule| {
        let stays = |index: usize| index == axis || part.target[index].constant() == Some(&position.numbers()[index]);
        part.copies.is_none() && (0..position.numbers().len()).all(stays)
    };
    let mut formulas = Vec::new();
    for rule in &instance.rules().moves {
        effort.spend(rewriting_steps(rule)?)?;
        let rule = rule.substitute(&on_the_line);
        if rule.nodes().any(Node::can_fail) {
            return None;
        }
        for copy in unrolled(&rule, MOST_COPIES, effort)? {
            let allowed = Formula::of(&copy.clauses, effort)?;
            if allowed.is_false() {
                continue;
            }
            if !copy.parts.iter().all(stays_on_the_line) {
                return None;
            }
            formulas.push(over_parts(&copy, allowed, axis, effort)?);
        }
    }
    Some(formulas)
}

/// The formula `allowed` of a rule, over `TAKE`, `X` and `Y` instead of the heap and the loops' variables.
fn over_parts(rule: &MoveRule, allowed: Formula, axis: usize, effort: &Effort) -> Option<Formula> {
    let heap_of = |part: &PartRule| Some(Linear::of(&part.target[axis])).filter(Linear::is_over_variables);
    let (x, y) = match &rule.parts[..] {
        [x] => (heap_of(x)?, constant(0)),
        [x, y] => (heap_of(x)?, heap_of(y)?),
        _ => return None,
    };
    let is = |variable: &Num, value: &Linear| Formula::Zero(Linear::of(variable).subtract(value));
    let all_tokens = Linear::of(&X).add(&Linear::of(&Y)).add(&Linear::of(&TAKE));
    let mut formula = Formula::All(vec![is(&X, &x), is(&Y, &y), allowed]).assign(&HEAP, &all_tokens, effort)?;

    // A loop's variable that an equation fixes can be replaced by its value.
    let mut free = counters(rule);
    while !free.is_empty() {
        let equations = formula.equations();
        let solution = |counter: &Num| equations.iter().find_map(|form| form.solve_for(counter));
        let (index, value) = (0..free.len()).find_map(|index| Some((index, solution(&free[index])?)))?;
        formula = formula.assign(&free.swap_remove(index), &value, effort)?;
    }

    // A part that is a constant is written out too, which shows the bound on the take in `move 0 if n == 2`.
    for part in [X, Y] {
        let mut solutions = formula.equations().into_iter().filter_map(|form| form.solve_for(&part));
        if let Some(value) = solutions.find(|value| value.terms.is_empty()) {
            formula = Formula::All(vec![is(&part, &value), formula.assign(&part, &value, effort)?]);
        }
    }
    Some(formula)
}

/// The game that the formulas add up to.
fn octal_code(formulas: &[Formula], effort: &Effort) -> Option<TakeAndBreak> {
    let mut digits = Vec::new();
    let mut unequal = None;
    for cases in by_take(formulas, effort)? {
        let leaves = Leaves::of(&Formula::Any(cases), effort)?;
        // The takes that split must all allow equal heaps, or none of them.
        if leaves.two_unequal {
            if *unequal.get_or_insert(!leaves.two_equal) == leaves.two_equal {
                return None;
            }
        } else if leaves.two_equal {
            return None;
        }
        digits.push(u8::from(leaves.none) | u8::from(leaves.one) << 1 | u8::from(leaves.two_unequal) << 2);
    }
    digits.truncate(digits.iter().rposition(|&digit| digit != 0)? + 1);
    // Taking nothing and leaving one heap or none would be a pass.
    (digits[0] & 3 == 0).then_some(TakeAndBreak { digits, unequal: unequal == Some(true) })
}

/// For each take from 0, the formulas over `X` and `Y` that may hold. `None` unless all takes are natural and short.
fn by_take(formulas: &[Formula], effort: &Effort) -> Option<Vec<Vec<Formula>>> {
    let mut by_take: Vec<Vec<Formula>> = Vec::new();
    for formula in formulas {
        if !formula.below_zero(&TAKE, effort)?.never_holds() {
            return None;
        }
        let never_from = |&take: &usize| formula.upwards_from(&TAKE, take, effort).is_some_and(|on| on.never_holds());
        let end = (0..=LONGEST.ilog2()).map(|bit| (1 << bit) + 1).find(never_from)?;
        by_take.resize(by_take.len().max(end), Vec::new());
        for (take, cases) in by_take[..end].iter_mut().enumerate() {
            let case = formula.assign(&TAKE, &constant(take), effort)?;
            if !case.never_holds() {
                cases.push(case);
            }
        }
    }
    Some(by_take)
}

/// Which heaps one take may leave.
struct Leaves {
    none: bool,
    one: bool,
    two_unequal: bool,
    two_equal: bool,
}

impl Leaves {
    /// `None` where an answer depends on the sizes of the heaps.
    fn of(formula: &Formula, effort: &Effort) -> Option<Leaves> {
        let mut greatest_constant = 1;
        let test = PairTest::of(formula, &mut greatest_constant)?;
        let side = 2 * greatest_constant + 4;
        let tests = ((side * side) as u64).checked_mul(formula.size() as u64).filter(|&tests| tests <= MOST_TESTS)?;
        effort.spend(tests / 2)?;
        let mut answers = [None; 4];
        for x in 0..=side {
            for y in 0..=x {
                let kind = usize::from(x > 0) + usize::from(y > 0) + usize::from(y > 0 && x == y);
                let holds = test.holds(x, y) || test.holds(y, x);
                if *answers[kind].get_or_insert(holds) != holds {
                    return None;
                }
            }
        }
        let [none, one, two_unequal, two_equal] = answers.map(|answer| answer == Some(true));
        Some(Leaves { none, one, two_unequal, two_equal })
    }
}

/// A formula over x and y in machine words.
enum PairTest {
    Known(bool),
    /// The coefficients of x and y, and the constant.
    Natural([i64; 3]),
    Zero([i64; 3]),
    All(Vec<PairTest>),
    Any(Vec<PairTest>),
}

impl PairTest {
    /// `None` where an inequality is of another kind. `greatest_constant` grows to the constants that matter.
    fn of(formula: &Formula, greatest_constant: &mut i64) -> Option<PairTest> {
        if formula.always_holds() || formula.never_holds() {
            return Some(PairTest::Known(formula.always_holds()));
        }
        let mut each = |items: &[Formula]| -> Option<Vec<PairTest>> {
            items.iter().map(|item| PairTest::of(item, greatest_constant)).collect()
        };
        Some(match formula {
            Formula::All(items) => PairTest::All(each(items)?),
            Formula::Any(items) => PairTest::Any(each(items)?),
            Formula::Natural(form) => PairTest::Natural(PairTest::coefficients(form, greatest_constant)?),
            Formula::Zero(form) => PairTest::Zero(PairTest::coefficients(form, greatest_constant)?),
        })
    }

    fn coefficients(form: &Linear, greatest_constant: &mut i64) -> Option<[i64; 3]> {
        let word = |value: &Int| value.to_i64().filter(|value| value.unsigned_abs() < 1 << 20);
        let a = word(&form.coefficient(&X))?;
        let b = word(&form.coefficient(&Y))?;
        let c = word(&form.constant)?;
        let has_other_atoms = !form.omit(&X).omit(&Y).terms.is_empty();
        let is_slanted = a != 0 && b != 0 && a.abs() != b.abs();
        if has_other_atoms || is_slanted {
            return None;
        }
        let bound = c.abs().checked_div(a.abs().max(b.abs()))? + 1;
        *greatest_constant = bound.max(*greatest_constant);
        Some([a, b, c])
    }

    fn holds(&self, x: i64, y: i64) -> bool {
        match self {
            PairTest::Known(holds) => *holds,
            PairTest::Natural([a, b, c]) => a * x + b * y + c >= 0,
            PairTest::Zero([a, b, c]) => a * x + b * y + c == 0,
            PairTest::All(items) => items.iter().all(|item| item.holds(x, y)),
            PairTest::Any(items) => items.iter().any(|item| item.holds(x, y)),
        }
    }
}
