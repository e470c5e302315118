//! Reads from the rules how much may be taken from a heap.

use whowins_rules::{BinOp, Clause, CmpOp, Cond, Family, Int, Linear, MoveRule, Node, Num, Set, UnOp};

use whowins_verify::laws::recurrence::terms::Terms;

/// A number that moves lower: a coordinate less its floor, or what it lacks of a ceiling.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Heap {
    pub coordinate: usize,
    /// The floor or the ceiling.
    pub end: Num,
    pub counts_up: bool,
}

/// The takes of one rule.
pub(super) struct Takes {
    /// Its guards on the position alone.
    pub guard: Cond,
    /// No take is above any of these, or above the heap.
    pub bounds: Vec<Num>,
    /// What it leaves, with the variable after the position for the take.
    pub target: Vec<Num>,
}

impl Heap {
    /// Its size, which is negative past a ceiling.
    pub fn size(&self) -> Num {
        let coordinate = Num::Var(self.coordinate);
        tidy(&if self.counts_up { self.end.minus(coordinate) } else { coordinate.minus(&self.end) })
    }

    /// Its size, as a natural number.
    pub fn term(&self, family: &Family) -> Num {
        let is_in_range = !self.counts_up || family.ranges()[self.coordinate].high.as_ref() == Some(&self.end);
        if is_in_range { self.size() } else { self.size().greatest(0) }
    }

    /// The coordinate at which it has this size.
    pub fn coordinate_at(&self, size: &Num) -> Num {
        if self.counts_up { self.end.minus(size) } else { self.end.plus(size) }
    }

    /// `None` unless the take is a constant, or the rule's one loop variable up to its sign and a shift.
    pub fn takes(&self, rule: &MoveRule, width: usize) -> Option<Takes> {
        let rule = &without_names(rule);
        let (here, there) = (Num::Var(self.coordinate), &rule.single()?[self.coordinate]);
        let taken = if self.counts_up { there.minus(here) } else { here.minus(there) };
        let take = Num::Var(width);
        let mut bounds = Vec::new();
        let local = match rule.clauses.iter().flat_map(Clause::slots).collect::<Vec<_>>()[..] {
            [] => {
                bounds.push(tidy(&taken));
                take.clone()
            }
            [slot] => match &powers_of(&taken, &Num::Local(slot))?[..] {
                [shift, sign] if sign.constant()?.abs() == Int::ONE => tidy(&take.minus(shift).times(sign)),
                _ => return None,
            },
            _ => return None,
        };
        let by_take = |leaf: &Num| matches!(leaf, Num::Local(_)).then(|| local.clone());
        let mut guards = Vec::new();
        for test in rule.clauses.iter().flat_map(tests).map(|test| test.substitute(&by_take)) {
            match test {
                _ if !Node::Cond(&test).mentions(&take) => guards.push(test),
                Cond::Compare(CmpOp::Le, a, b) | Cond::Compare(CmpOp::Ge, b, a) => bound(&a, &b, 0, &take, &mut bounds),
                Cond::Compare(CmpOp::Lt, a, b) | Cond::Compare(CmpOp::Gt, b, a) => bound(&a, &b, 1, &take, &mut bounds),
                _ => {}
            }
        }
        bounds.retain(|bound| tidy(&bound.minus(self.size())).constant().is_none_or(Int::is_negative));
        let target = rule.single()?.iter().map(|term| tidy(&term.substitute(&by_take))).collect();
        Some(Takes { guard: Cond::all(guards), bounds, target })
    }
}

/// The rule as several, each with one side of its first choice between guards or ranges.
pub(super) fn alternatives(rule: &MoveRule) -> Vec<MoveRule> {
    let branches =
        |test: &Cond, yes, no| vec![vec![Clause::If(test.clone()), yes], vec![Clause::If(test.clone().negated()), no]];
    let choice = rule.clauses.iter().enumerate().find_map(|(place, clause)| {
        let sides = match clause {
            Clause::If(Cond::Or(sides)) => sides.iter().map(|side| vec![Clause::If(side.clone())]).collect(),
            Clause::If(Cond::If(test, yes, no)) => {
                branches(test, Clause::If((**yes).clone()), Clause::If((**no).clone()))
            }
            Clause::For(slot, Set::If(test, yes, no)) => {
                branches(test, Clause::For(*slot, (**yes).clone()), Clause::For(*slot, (**no).clone()))
            }
            _ => return None,
        };
        Some((place, sides))
    });
    let Some((place, sides)) = choice else { return vec![rule.clone()] };
    let with = |side: Vec<Clause>| {
        let mut rule = rule.clone();
        rule.clauses.splice(place..=place, side);
        rule
    };
    sides.into_iter().map(with).collect()
}

/// The rule with each loop over one number, `for x in {item}`, written out.
fn without_names(rule: &MoveRule) -> MoveRule {
    let named = rule.clauses.iter().enumerate().find_map(|(place, clause)| match clause {
        Clause::For(slot, Set::List(items)) if let [(item, None)] = &items[..] => Some((place, *slot, item)),
        _ => None,
    });
    let Some((place, slot, item)) = named else { return rule.clone() };
    let mut shorter = rule.clone();
    shorter.clauses.remove(place);
    without_names(&shorter.substitute(&|leaf| (*leaf == Num::Local(slot)).then(|| item.clone())))
}

/// What a clause says of its variable, as far as comparisons can.
fn tests(clause: &Clause) -> Vec<Cond> {
    match clause {
        Clause::For(slot, Set::Range(low, high)) => vec![Num::Local(*slot).ge(low), Num::Local(*slot).le(high)],
        Clause::For(slot, Set::Const(set)) if let (Some(low), Some(high)) = (set.min(), set.max()) => {
            tests(&Clause::For(*slot, Set::Range(low.clone().into(), high.clone().into())))
        }
        Clause::If(Cond::And(all)) => all.clone(),
        Clause::If(test) => vec![test.clone()],
        _ => Vec::new(),
    }
}

/// Adds the upper bounds on `take` that follow from `small + gap <= large`.
fn bound(small: &Num, large: &Num, gap: i64, take: &Num, bounds: &mut Vec<Num>) {
    match (small, large) {
        (Num::Binary(BinOp::Max, a, b, _), _) => [a, b].iter().for_each(|small| bound(small, large, gap, take, bounds)),
        (_, Num::Binary(BinOp::Min, a, b, _)) => [a, b].iter().for_each(|large| bound(small, large, gap, take, bounds)),
        _ => {
            let share = |room: &Num, factor: &Num| {
                let by = tidy(&factor.times(-1));
                let is_positive = Linear::of(&by).terms.first().map_or(by.constant(), |(_, sign)| Some(sign)).cloned();
                (is_positive? > Int::ZERO).then(|| if by == 1.into() { room.clone() } else { room.over(by) })
            };
            bounds.extend(match powers_of(&large.minus(small).minus(gap), take).as_deref() {
                Some([room, factor]) => share(room, factor),
                Some([room, none, factor]) if *none == 0.into() => {
                    let may_be_negative = Linear::of(room).constant.is_negative();
                    share(&if may_be_negative { room.greatest(0) } else { room.clone() }, factor)
                        .map(|square| square.apply(UnOp::Isqrt))
                }
                _ => None,
            });
        }
    }
}

/// The coefficients of `term` as a polynomial in `variable` of degree 2 at most, from the constant on.
fn powers_of(term: &Num, variable: &Num) -> Option<Vec<Num>> {
    if !Node::Num(term).mentions(variable) {
        return Some(vec![term.clone()]);
    }
    let mut total = vec![Num::from(0); 3];
    match term {
        _ if term == variable => total[1] = 1.into(),
        Num::Unary(UnOp::Neg, inner, _) => return powers_of(&inner.times(-1), variable),
        Num::Binary(BinOp::Pow, base, by, _) if **by == 2.into() => return powers_of(&base.times(&**base), variable),
        Num::Binary(op @ (BinOp::Add | BinOp::Sub), a, b, _) => {
            for (side, op) in [(a, BinOp::Add), (b, *op)] {
                for (sum, part) in total.iter_mut().zip(powers_of(side, variable)?) {
                    *sum = sum.clone().op(op, part);
                }
            }
        }
        Num::Binary(BinOp::Mul, a, b, _) => {
            let (a, b) = (powers_of(a, variable)?, powers_of(b, variable)?);
            for (i, x) in a.iter().enumerate() {
                for (j, y) in b.iter().enumerate() {
                    let sum = total.get_mut(i + j)?;
                    *sum = sum.plus(x.times(y));
                }
            }
        }
        _ => return None,
    }
    total = total.iter().map(tidy).collect();
    while total.len() > 1 && total.last() == Some(&0.into()) {
        total.pop();
    }
    Some(total)
}

/// The same number, with like terms collected at every level.
pub(super) fn tidy(term: &Num) -> Num {
    let inside = match term {
        Num::Unary(op, a, _) => tidy(a).apply(*op),
        Num::Binary(op, a, b, _) => tidy(a).op(*op, tidy(b)),
        Num::If(test, yes, no) => Num::choice((**test).clone(), tidy(yes), tidy(no)),
        _ => term.clone(),
    };
    Linear::of(&inside).to_num()
}
