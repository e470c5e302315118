//! Games about divisors: loops that need only the divisors, what is known inside them, and what of a number matters.

mod aim;
mod factor_count;
mod symmetry;

pub(crate) use aim::cut_off_misses;
pub(crate) use factor_count::ByFactorCount;
pub(crate) use symmetry::{Symmetry, Trait};
use whowins_analysis::{End, Facts};
use whowins_rules::{At, BinOp, Clause, CmpOp, Cond, MoveRule, Node, Num, Set};

/// A loop of no more rounds is quicker than taking a number apart.
const SHORT_LOOP: f64 = 100.0;

/// The parts of a conjunction.
fn conjuncts(test: &Cond) -> Vec<&Cond> {
    match test.plain() {
        Cond::And(items) => items.iter().flat_map(conjuncts).collect(),
        single => vec![single],
    }
}

/// The divisor and the multiple, where `test` says that the one divides the other.
fn division(test: &Cond) -> Option<(&Num, &Num)> {
    match test.plain() {
        Cond::In(divisor, set) if let Set::Divisors(multiple, _) = set.plain() => Some((divisor, multiple)),
        Cond::Compare(CmpOp::Eq, a, b) => [(a, b), (b, a)].into_iter().find_map(|(rest, zero)| match rest.plain() {
            Num::Binary(BinOp::Mod, multiple, divisor, _) if zero.constant()?.is_zero() => {
                Some((&**divisor, &**multiple))
            }
            _ => None,
        }),
        _ => None,
    }
}

/// The same for all that `clause` shows to divide, where both are positive. A power is that of a base above 1.
pub(crate) fn divisions(clause: &Clause) -> Vec<(Num, Num)> {
    match clause {
        Clause::If(test) => {
            conjuncts(test).into_iter().filter_map(division).map(|(a, b)| (a.clone(), b.clone())).collect()
        }
        Clause::For(slot, set) => match uncapped(set).0 {
            Set::Divisors(multiple, _) => vec![(Num::Local(*slot), multiple.clone())],
            Set::Range(_, high) if let Num::Binary(BinOp::Zeros, multiple, base, _) = high.plain() => {
                vec![(Num::clone(base).op(BinOp::Pow, Num::Local(*slot)), Num::clone(multiple))]
            }
            _ => Vec::new(),
        },
        Clause::Each(..) => Vec::new(),
    }
}

/// What holds inside `clause` and is beyond intervals: a divisor is at most its multiple.
pub(crate) fn lemmas(clause: &Clause) -> Vec<Cond> {
    let lemma = |(divisor, multiple): (Num, Num)| {
        let is_smaller = divisor.clone().compare(CmpOp::Le, multiple.clone());
        let has_cofactor = multiple.clone().op(BinOp::Div, divisor.clone()).compare(CmpOp::Ge, 1);
        let both = Cond::all([is_smaller, has_cofactor]);
        let has_no_base = match &divisor {
            Num::Binary(BinOp::Pow, base, ..) => Num::clone(base).compare(CmpOp::Lt, 2),
            _ => Cond::Const(false),
        };
        Cond::any([multiple.compare(CmpOp::Le, 0), divisor.compare(CmpOp::Le, 0), has_no_base, both])
    };
    divisions(clause).into_iter().map(lemma).collect()
}

/// The same moves, with the lemmas as guards that always hold.
pub(crate) fn with_lemmas(rule: &MoveRule) -> MoveRule {
    let followed = |clause: &Clause| [clause.clone()].into_iter().chain(lemmas(clause).into_iter().map(Clause::If));
    MoveRule { clauses: rule.clauses.iter().flat_map(followed).collect(), ..rule.clone() }
}

/// A set without its `upto`s, and their ends.
fn uncapped(mut set: &Set) -> (&Set, Vec<&Num>) {
    let mut caps = Vec::new();
    while let Set::Upto(inner, cap) = set.plain() {
        caps.push(cap);
        set = inner;
    }
    (set.plain(), caps)
}

/// What `find` makes of one of the tests that lead `clauses`, and the clauses without that test.
fn without_test<T>(clauses: &[Clause], find: impl Fn(&Cond) -> Option<T>) -> Option<(T, Vec<Clause>)> {
    let leading = clauses.iter().take_while(|clause| matches!(clause, Clause::If(_))).count();
    let tests = clauses[..leading]
        .iter()
        .flat_map(|clause| if let Clause::If(test) = clause { conjuncts(test) } else { Vec::new() });
    let mut tests: Vec<&Cond> = tests.collect();
    let (place, found) = tests.iter().enumerate().find_map(|(place, test)| Some((place, find(test)?)))?;
    tests.remove(place);
    Some((found, tests.into_iter().cloned().map(Clause::If).chain(clauses[leading..].iter().cloned()).collect()))
}

/// For a loop over divisors whose `inner` clauses keep only primes: the number, and the clauses that the primes must pass.
pub(crate) fn over_primes<'s>(slot: usize, set: &'s Set, inner: &[Clause]) -> Option<(&'s Num, Vec<Clause>)> {
    let (Set::Divisors(of, _), caps) = uncapped(set) else { return None };
    let member = Num::Local(slot);
    let is_prime = Cond::In(member.clone(), Set::Primes(At::default()));
    let ((), rest) = without_test(inner, |test| (*test == is_prime).then_some(()))?;
    let caps =
        caps.into_iter().filter(|&cap| cap != of).map(|cap| Clause::If(member.clone().compare(CmpOp::Le, cap.clone())));
    Some((of, caps.chain(rest).collect()))
}

/// The same moves, with each long loop that looks for divisors going through them alone. `facts` hold at all positions.
pub(crate) fn over_divisors(rule: &MoveRule, facts: &Facts) -> MoveRule {
    let mut clauses = rule.clauses.clone();
    let mut facts = facts.clone();
    let mut index = 0;
    while let Some(clause) = clauses.get(index).cloned() {
        if let Clause::For(slot, set) = &clause
            && let Some(shorter) = divisor_loop(*slot, set, &clauses[index + 1..], &facts)
        {
            clauses.splice(index.., shorter);
        }
        if let Some(guard) = lacks_one(&clauses[index..], &facts) {
            clauses.insert(index + 1, Clause::If(guard));
        }
        facts.enter(&clauses[index]);
        index += 1;
    }
    MoveRule { clauses, ..rule.clone() }
}

/// For a loop over divisors that leads `clauses`: that its variable is above 1, where a guard such as `d % 2 == 0` hides it.
fn lacks_one(clauses: &[Clause], facts: &Facts) -> Option<Cond> {
    let [Clause::For(slot, Set::Divisors(..)), inner @ ..] = clauses else { return None };
    let member = Num::Local(*slot);
    let at_one = |leaf: &Num| (*leaf == member).then(|| Num::from(1));
    without_test(inner, |test| facts.given(&test.substitute(&at_one), true).is_impossible().then_some(()))?;
    (!facts.after(clauses).range(&member).at_least(2)).then(|| member.compare(CmpOp::Gt, 1))
}

fn divisor_loop(slot: usize, set: &Set, inner: &[Clause], facts: &Facts) -> Option<Vec<Clause>> {
    let member = Num::Local(slot);
    let (multiple, rest) = without_test(inner, |test| {
        let (divisor, multiple) = division(test)?;
        (*divisor == member && !Node::Num(multiple).mentions(&member)).then(|| multiple.clone())
    })?;
    let inside = facts.after(&[Clause::For(slot, set.clone())]);
    let is_multiple_positive = inside.range(&multiple).at_least(1) || inside.proves(&member, CmpOp::Le, &multiple);
    let are_positive = inside.range(&member).at_least(1) && is_multiple_positive;
    if !are_positive || facts.rounds(set, &End::Above) <= SHORT_LOOP {
        return None;
    }
    let (plain, mut caps) = uncapped(set);
    let own = match plain {
        Set::Range(low, high) => {
            caps.push(high);
            member.clone().compare(CmpOp::Ge, low.clone())
        }
        Set::Primes(_) | Set::Squares => Cond::In(member.clone(), plain.clone()),
        _ => return None,
    };
    let is_within = |cap: &Num| match cap == &multiple.clone().op(BinOp::Div, 2) {
        true => member.clone().compare(CmpOp::Lt, multiple.clone()),
        false => member.clone().compare(CmpOp::Le, cap.clone()),
    };
    let tests = [own].into_iter().chain(caps.into_iter().filter(|&cap| *cap != multiple).map(is_within));
    let divisors = Clause::For(slot, Set::Divisors(multiple.clone(), At::default()));
    Some([divisors].into_iter().chain(tests.map(Clause::If)).chain(rest).collect())
}
