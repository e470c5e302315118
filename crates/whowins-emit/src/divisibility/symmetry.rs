//! Rules that cannot tell one prime from another.
//!
//! Each term is read as one of two sorts. A *product* is positive, and exchanging the primes in the heaps exchanges them
//! in it. A *plain* term does not change. If every test is plain and every heap stays a product, exchanging primes maps
//! all play onto play, so only the exponents of a start matter.
//!
//! Suppose also that products come only from choosing a divisor and dividing by it, and are only tested for being 1, a
//! prime, or equal to a known multiple. A divisor can be chosen with any smaller count of prime factors, and those counts
//! decide every test. So they alone matter.

use whowins_rules::{BinOp, Clause, CmpOp, Cond, Game, Int, Linear, MoveRule, Node, Num, Rules, Set};

use super::{division, divisions};

/// What matters of a positive number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trait {
    FactorCount,
    Exponents,
}

/// The value of a start depends on one coordinate only through a trait, where that coordinate is positive.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Symmetry {
    pub axis: usize,
    pub matters: Trait,
}

impl Symmetry {
    pub fn of(game: &Game, rules: &Rules) -> Option<Symmetry> {
        let heaps: Vec<usize> = (0..game.state.len()).filter(|&axis| game.state[axis].range.is_none()).collect();
        let varies = |&&axis: &&usize| rules.start.iter().any(|part| part.target[axis] != 1.into());
        let [&axis] = Vec::from_iter(heaps.iter().filter(varies))[..] else { return None };
        let products = heaps.iter().map(|&axis| Num::Var(axis)).collect();
        let mut reader = Reader { products, divisions: Vec::new(), matters: Trait::FactorCount };
        for line in &rules.endings {
            reader.test(&line.condition)?;
            reader.learn_unless(&line.condition);
        }
        rules.stuck.iter().try_for_each(|line| reader.test(&line.condition))?;
        for rule in &rules.moves {
            reader.matters = reader.clone().rule(rule, &heaps)?;
        }
        Some(Symmetry { axis, matters: reader.matters })
    }
}

/// Its methods give `None` where a term is not of the sort that they ask for.
#[derive(Clone)]
struct Reader {
    /// The variables that are products.
    products: Vec<Num>,
    /// Each is a divisor and its multiple.
    divisions: Vec<(Num, Num)>,
    matters: Trait,
}

impl Reader {
    fn rule(mut self, rule: &MoveRule, heaps: &[usize]) -> Option<Trait> {
        for clause in &rule.clauses {
            self.divisions.extend(divisions(clause));
            match clause {
                Clause::If(test) => self.test(test)?,
                Clause::For(slot, set) => match set.plain() {
                    Set::Divisors(of, _) if self.product(of).is_some() => self.products.push(Num::Local(*slot)),
                    Set::Range(low, high) => self.plain(low).and(self.plain(high))?,
                    _ => self.has_no_product(Node::Set(set)).then_some(())?,
                },
                Clause::Each(..) => return None,
            }
        }
        for part in &rule.parts {
            part.copies.iter().try_for_each(|copies| self.plain(copies))?;
            for (axis, term) in part.target.iter().enumerate() {
                if heaps.contains(&axis) { self.product(term)? } else { self.plain(term)? }
            }
        }
        Some(self.matters)
    }

    /// Goes on where an ending does not apply. Products are positive, so that is no part of its condition.
    fn learn_unless(&mut self, condition: &Cond) {
        let is_positive =
            |test: &Cond| self.products.iter().any(|product| *test == product.clone().compare(CmpOp::Gt, 0));
        if let [only] = Vec::from_iter(super::conjuncts(condition).into_iter().filter(|test| !is_positive(test)))[..] {
            self.divisions.extend(divisions(&Clause::If(only.clone().negated())));
        }
    }

    fn has_no_product(&self, node: Node<'_>) -> bool {
        !self.products.iter().any(|product| node.mentions(product))
    }

    /// For two products that are combined or compared in a way that counts do not decide.
    fn by_exponents(&mut self, a: &Num, b: &Num) -> Option<()> {
        self.matters = Trait::Exponents;
        self.product(a).and(self.product(b))
    }

    /// For two products.
    fn divides(&self, divisor: &Num, multiple: &Num) -> bool {
        let (divisor, multiple) = (divisor.plain(), multiple.plain());
        matches!(divisor, Num::Binary(BinOp::Div, dividend, ..) if dividend.plain() == multiple)
            || self.divisions.iter().any(|(a, b)| a.plain() == divisor && b.plain() == multiple)
    }

    fn product(&mut self, num: &Num) -> Option<()> {
        match num.plain() {
            Num::Binary(BinOp::Mul | BinOp::Gcd, a, b, _) => self.by_exponents(a, b),
            Num::Binary(BinOp::Pow, base, exponent, _) => self.by_exponents(base, base).and(self.plain(exponent)),
            Num::Binary(BinOp::Div, a, b, _) if self.divides(b, a) => self.product(a).and(self.product(b)),
            Num::If(test, yes, no) => self.test(test).and(self.product(yes)).and(self.product(no)),
            leaf => (*leaf == 1.into() || self.products.contains(leaf)).then_some(()),
        }
    }

    fn plain(&mut self, num: &Num) -> Option<()> {
        match num.plain() {
            _ if self.has_no_product(Node::Num(num)) => Some(()),
            Num::Binary(BinOp::Zeros, a, base, _) => self.by_exponents(a, base),
            Num::Binary(_, a, b, _) => self.plain(a).and(self.plain(b)),
            Num::Unary(_, a, _) => self.plain(a),
            Num::If(test, yes, no) => self.test(test).and(self.plain(yes)).and(self.plain(no)),
            _ => None,
        }
    }

    fn test(&mut self, test: &Cond) -> Option<()> {
        match test.plain() {
            _ if self.has_no_product(Node::Cond(test)) => Some(()),
            _ if let Some((divisor, multiple)) = division(test) => self.by_exponents(divisor, multiple),
            Cond::Compare(CmpOp::Ne, ..) => self.test(&test.plain().clone().negated()),
            Cond::Compare(op, a, b) => self.comparison(a, *op, b),
            Cond::Not(inner) => self.test(inner),
            Cond::And(items) | Cond::Or(items) => items.iter().try_for_each(|item| self.test(item)),
            Cond::In(member, set) => match set.plain() {
                Set::Primes(_) => self.product(member),
                Set::Squares => self.by_exponents(member, member),
                _ => None,
            },
            _ => None,
        }
    }

    fn comparison(&mut self, a: &Num, op: CmpOp, b: &Num) -> Option<()> {
        let Linear { terms, constant } = Linear::of(a).minus(&Linear::of(b));
        // Whether `sign * x + constant OP 0` is the same for all x above `least`.
        let tells_only = |sign: &Int, least: i64| {
            let holds = |x: i64| op.holds(&(&(sign * x) + &constant), &Int::ZERO);
            let root = -&(sign * &constant);
            sign.abs() == Int::ONE && root <= Int::from(least + 1) && holds(least + 1) == holds(least + 2)
        };
        match &terms[..] {
            [(x, sign)] if tells_only(sign, 1) && self.product(x).is_some() => Some(()),
            [(x, sign), (y, other)] | [(y, other), (x, sign)]
                if (sign + other).is_zero() && self.divides(y, x) && tells_only(sign, 0) =>
            {
                self.product(x).and(self.product(y))
            }
            _ if self.plain(a).and(self.plain(b)).is_some() => Some(()),
            _ if op == CmpOp::Eq => self.by_exponents(a, b),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use whowins_engine::Session;
    use whowins_rules::Setup;

    use super::*;

    /// Half of the guards and of the targets can tell primes apart, or see the order of numbers.
    fn random_game(rng: &mut Rng) -> String {
        let guards = [
            "d > 1",
            "d >= 2",
            "d > 2",
            "d != 2",
            "d <= n - 1",
            "d < n - 1",
            "d in primes",
            "n // d in primes",
            "d in squares",
            "d % 2 == 1",
            "d * d != n",
            "d * d < n",
            "gcd(d, n // d) == 1",
            "n // d % d == 0",
            "d != n // d",
            "d < n // d",
        ];
        let targets =
            ["move d", "move d", "move gcd(d, n // d)", "move d - 1", "move d // 2", "split d, gcd(d, n // d)"];
        let rule = |rng: &mut Rng| {
            let [first, second] = [(); 2].map(|()| guards[rng.usize(..guards.len())]);
            let joint = ["and", "or", "and not"][rng.usize(..3)];
            let target = targets[rng.usize(..targets.len())];
            format!("{target} for d in divisors(n) if d < n if {first} {joint} {second}")
        };
        format!("state n; {}", Vec::from_iter((0..rng.usize(1..=2)).map(|_| rule(rng))).join("; "))
    }

    fn exponents(mut n: u32) -> Vec<u32> {
        let divide =
            |prime: u32| (0..).take_while(|_| n.is_multiple_of(prime).then(|| n /= prime).is_some()).count() as u32;
        let mut exponents = Vec::from_iter((2..=200).map(divide).filter(|&exponent| exponent > 0));
        exponents.sort_unstable();
        exponents
    }

    #[test]
    fn numbers_with_the_same_trait_have_the_same_value() {
        let budget = whowins_testkit::budget();
        let mut found = [0; 2];
        for seed in 0..400 {
            let rules = random_game(&mut Rng::with_seed(seed));
            let instance = Setup::new(Game::parse("rules", &rules).unwrap()).instance(&budget).unwrap();
            let Some(Symmetry { matters, .. }) = Symmetry::of(instance.game(), instance.rules()) else { continue };
            found[matters as usize] += 1;
            let mut session = Session::new(&instance, &budget);
            let mut by_trait = std::collections::BTreeMap::new();
            for n in (1..=200).rev() {
                let start = session.start([[Int::from(i64::from(n))]]).unwrap();
                let value = session.grundy(&start).unwrap();
                let key = if matters == Trait::Exponents { exponents(n) } else { vec![exponents(n).iter().sum()] };
                assert_eq!(*by_trait.entry(key).or_insert(value.clone()), value, "{rules} at {n}");
            }
        }
        assert!(found.iter().all(|&count| count >= 5), "{found:?}");
    }
}
