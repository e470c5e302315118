//! Numbers and conditions with unknowns. They are kept in a normal form, so that equal ones mostly look alike.
//!
//! `Num::Var` is a natural number that the automata read. `Num::Local` is a *blank*, which stands for each member of a
//! list in turn. No term can be an error.

use whowins_rules::{BinOp, CmpOp, Cond, Int, Linear, Node, Num, UnOp};

/// The blank for a member of a stretch.
pub const MEMBER: Num = Num::Local(0);
/// The blank for the member after it.
pub const NEXT: Num = Num::Local(1);
/// The blank for its index in the position's own list.
pub const PLACE: Num = Num::Local(2);
/// The blank that is positive where a subset takes it.
pub const MARK: Num = Num::Local(3);
/// Blanks from here on belong to a loop that is being evaluated, and may be negative.
pub const FIRST_LOOP_BLANK: usize = 4;

pub fn plus(a: &Num, b: impl Into<Num>) -> Num {
    Linear::of(a).plus(&Linear::of(&b.into()), &Int::ONE).to_num()
}

pub fn minus(a: &Num, b: impl Into<Num>) -> Num {
    Linear::of(a).minus(&Linear::of(&b.into())).to_num()
}

pub fn is_zero(num: &Num) -> bool {
    num.constant().is_some_and(Int::is_zero)
}

/// Whether the two are equal by their form alone.
pub fn is_same(a: &Num, b: &Num) -> bool {
    Linear::of(a).minus(&Linear::of(b)) == Linear::default()
}

/// Whether its form alone shows that it is never negative.
pub fn is_natural(num: &Num) -> bool {
    let is_positive = |num: &Num| num.constant().is_some_and(|value| *value > Int::ZERO);
    match num {
        Num::Const(value) => !value.is_negative(),
        Num::Var(_) | Num::Unary(UnOp::Abs, ..) => true,
        Num::Local(blank) => *blank < FIRST_LOOP_BLANK,
        Num::Binary(BinOp::Mod, _, by, _) => is_positive(by),
        Num::Binary(BinOp::Max, a, b, _) => is_natural(a) || is_natural(b),
        Num::Binary(BinOp::Sub, ..) => false,
        Num::Binary(_, a, b, _) | Num::If(_, a, b) => is_natural(a) && is_natural(b),
        _ => false,
    }
}

pub fn has_blanks(node: Node<'_>) -> bool {
    node.walk().any(|node| node.local().is_some())
}

/// Works out an operation on literals.
fn folded(num: Num) -> Num {
    if Node::Num(&num).children().iter().all(|operand| matches!(operand, Node::Num(Num::Const(_)))) {
        num.substitute(&|_| None)
    } else {
        num
    }
}

pub fn unary(op: UnOp, a: Num) -> Num {
    if op == UnOp::Neg { minus(&0.into(), a) } else { folded(a.apply(op)) }
}

/// The operation must be defined for all values of the unknowns.
pub fn binary(op: BinOp, a: Num, b: Num) -> Num {
    match (op, b.constant()) {
        (BinOp::Add | BinOp::Sub | BinOp::Mul, _) => Linear::of(&a.op(op, b)).to_num(),
        (BinOp::Mod, Some(modulus)) if *modulus > Int::ZERO => {
            let reduced = |value: &Int| value.div_mod(modulus).map_or(Int::ZERO, |(_, rest)| rest);
            let Linear { terms, constant } = Linear::of(&a);
            let terms = terms.into_iter().map(|(atom, by)| (atom, reduced(&by))).filter(|(_, by)| !by.is_zero());
            folded(Linear { terms: terms.collect(), constant: reduced(&constant) }.to_num().op(op, b))
        }
        (BinOp::Xor, _) if is_zero(&a) => b,
        (BinOp::Xor, _) if is_zero(&b) => a,
        (BinOp::Max, _) if is_zero(&a) && is_natural(&b) => b,
        (BinOp::Max, _) if is_zero(&b) && is_natural(&a) => a,
        _ => folded(a.op(op, b)),
    }
}

pub fn choice(test: Cond, yes: Num, no: Num) -> Num {
    match test {
        Cond::Const(true) => yes,
        Cond::Const(false) => no,
        _ if yes == no => yes,
        test => Num::choice(test, yes, no),
    }
}

/// 1 where `test` holds, and otherwise 0.
pub fn indicator(test: Cond) -> Num {
    choice(test, 1.into(), 0.into())
}

/// `if test then yes else no`, of conditions.
pub fn either(test: Cond, yes: Cond, no: Cond) -> Cond {
    Cond::any([Cond::all([test.clone(), yes]), Cond::all([test.negated(), no])])
}

pub fn compare(op: CmpOp, a: &Num, b: impl Into<Num>) -> Cond {
    let b = b.into();
    if let (Num::If(test, yes, no), Num::Const(_)) = (a, &b)
        && yes.constant().or(no.constant()).is_some()
    {
        return either((**test).clone(), compare(op, yes, b.clone()), compare(op, no, b));
    }
    let difference = Linear::of(a).minus(&Linear::of(&b));
    let moves_only =
        |is_down: bool| difference.terms.iter().all(|(atom, by)| is_natural(atom) && by.is_negative() == is_down);
    // The signs that the difference can have lie between these two.
    let sign = difference.constant.cmp(&Int::ZERO) as i8;
    let least = if moves_only(false) { sign } else { -1 };
    let greatest = if moves_only(true) { sign } else { 1 };
    let holds = op.holds(&least, &0);
    if (least..=greatest).all(|sign| op.holds(&sign, &0) == holds) {
        Cond::Const(holds)
    } else {
        a.clone().compare(op, b)
    }
}

pub fn equal(a: &Num, b: impl Into<Num>) -> Cond {
    compare(CmpOp::Eq, a, b)
}

pub fn at_most(a: &Num, b: impl Into<Num>) -> Cond {
    compare(CmpOp::Le, a, b)
}

pub fn less(a: &Num, b: impl Into<Num>) -> Cond {
    compare(CmpOp::Lt, a, b)
}

pub fn is_positive(a: &Num) -> Cond {
    compare(CmpOp::Gt, a, 0)
}

pub fn between(low: &Num, value: &Num, high: &Num) -> Cond {
    Cond::all([at_most(low, value.clone()), at_most(value, high.clone())])
}

/// What to write into some blanks.
pub struct Filling(pub Vec<(Num, Num)>);

impl Filling {
    pub fn num(&self, num: &Num) -> Num {
        match num {
            Num::Unary(op, a, _) => unary(*op, self.num(a)),
            Num::Binary(op, a, b, _) => binary(*op, self.num(a), self.num(b)),
            Num::If(test, yes, no) => choice(self.cond(test), self.num(yes), self.num(no)),
            leaf => self.0.iter().find(|(blank, _)| blank == leaf).map_or(leaf, |(_, value)| value).clone(),
        }
    }

    pub fn cond(&self, cond: &Cond) -> Cond {
        match cond {
            Cond::Not(inner) => self.cond(inner).negated(),
            Cond::And(items) => Cond::all(items.iter().map(|item| self.cond(item))),
            Cond::Or(items) => Cond::any(items.iter().map(|item| self.cond(item))),
            Cond::Compare(op, a, b) => compare(*op, &self.num(a), self.num(b)),
            // The set has no unknowns.
            Cond::In(a, set) => Cond::In(self.num(a), set.clone()).substitute(&|_| None),
            other => other.clone(),
        }
    }
}
