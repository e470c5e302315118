//! A system of inequalities, as it is stated.

use std::collections::BTreeSet;
use std::ops::Not;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};
use rustc_hash::FxHashMap;

use crate::{Poly, Var};

/// The greatest divisor whose remainders are worth going through one by one.
const SMALL_MODULUS: u32 = 64;

/// A [`Node`] of a problem, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Prop(pub(crate) usize);

impl Prop {
    /// What always holds.
    pub const TRUE: Prop = Prop(0);
    /// What never does.
    pub const FALSE: Prop = Prop(1);

    pub(crate) fn of(node: usize) -> Prop {
        Prop(2 * node)
    }

    /// The index of its node.
    pub fn node(self) -> usize {
        self.0 / 2
    }

    /// Whether it says that its node is false.
    pub fn is_negated(self) -> bool {
        self.0 % 2 == 1
    }

    /// Itself where `holds`, and else its negation.
    #[must_use]
    pub fn is(self, holds: bool) -> Prop {
        if holds { self } else { !self }
    }
}

impl Not for Prop {
    type Output = Prop;

    fn not(self) -> Prop {
        Prop(self.0 ^ 1)
    }
}

/// Something that is true or false.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// An unknown truth.
    Free,
    /// The form is at most the bound. It has no constant, coprime coefficients, and a positive first one.
    AtMost(Poly, BigInt),
    /// All of these earlier ones hold.
    All(Vec<Prop>),
}

/// Unknowns, statements about them, and the statements that are asserted.
#[derive(Clone, Debug)]
pub struct Problem {
    unknowns: usize,
    nodes: Vec<Node>,
    index: FxHashMap<Node, Prop>,
    assertions: Vec<(Prop, &'static str)>,
    quotients: FxHashMap<(Poly, BigInt), Poly>,
    moduli: BTreeSet<u32>,
}

impl Default for Problem {
    fn default() -> Problem {
        Problem {
            unknowns: 0,
            nodes: vec![Node::All(Vec::new())],
            index: FxHashMap::default(),
            assertions: Vec::new(),
            quotients: FxHashMap::default(),
            moduli: BTreeSet::new(),
        }
    }
}

impl Problem {
    /// How many integer unknowns it has.
    pub fn unknowns(&self) -> usize {
        self.unknowns
    }

    /// All statements.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// What is asserted, each with its reason.
    pub fn assertions(&self) -> &[(Prop, &'static str)] {
        &self.assertions
    }

    /// The small constants that something is divided by.
    pub fn moduli(&self) -> &BTreeSet<u32> {
        &self.moduli
    }

    /// A new integer unknown.
    pub fn number(&mut self) -> Poly {
        self.unknowns += 1;
        Poly::monomial(&[Var(self.unknowns - 1)])
    }

    /// A new unknown truth.
    pub fn truth(&mut self) -> Prop {
        self.nodes.push(Node::Free);
        Prop::of(self.nodes.len() - 1)
    }

    fn intern(&mut self, node: Node) -> Prop {
        *self.index.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            Prop::of(self.nodes.len() - 1)
        })
    }

    /// `a <= b`.
    pub fn at_most(&mut self, a: &Poly, b: &Poly) -> Prop {
        let difference = a - b;
        let bound = -difference.constant_term();
        let form = &difference + &Poly::of(bound.clone());
        let Some((_, first)) = form.terms().next() else { return Prop::TRUE.is(!bound.is_negative()) };
        let common = form.terms().fold(BigInt::zero(), |common, (_, by)| common.gcd(by));
        let bound = bound.div_floor(&common);
        if first.is_positive() {
            self.intern(Node::AtMost(form.map(|by| by / &common), bound))
        } else {
            !self.intern(Node::AtMost(form.map(|by| -by / &common), -bound - 1))
        }
    }

    /// `a < b`.
    pub fn less(&mut self, a: &Poly, b: &Poly) -> Prop {
        !self.at_most(b, a)
    }

    /// `a >= least`.
    pub fn at_least(&mut self, a: &Poly, least: impl Into<BigInt>) -> Prop {
        self.at_most(&Poly::of(least), a)
    }

    /// `low <= a <= high`.
    pub fn between(&mut self, low: &Poly, a: &Poly, high: &Poly) -> Prop {
        let ends = [self.at_most(low, a), self.at_most(a, high)];
        self.all(ends)
    }

    /// `a == b`.
    pub fn equal(&mut self, a: &Poly, b: &Poly) -> Prop {
        self.between(b, a, b)
    }

    /// `a == value`.
    pub fn is(&mut self, a: &Poly, value: impl Into<BigInt>) -> Prop {
        self.equal(a, &Poly::of(value))
    }

    /// All of `items` hold.
    pub fn all(&mut self, items: impl IntoIterator<Item = Prop>) -> Prop {
        let mut items: Vec<Prop> = items.into_iter().filter(|&item| item != Prop::TRUE).collect();
        items.sort_unstable();
        items.dedup();
        match items[..] {
            [] => Prop::TRUE,
            [only] => only,
            [Prop::FALSE, ..] => Prop::FALSE,
            _ if items.windows(2).any(|pair| pair[0] == !pair[1]) => Prop::FALSE,
            _ => self.intern(Node::All(items)),
        }
    }

    /// One of `items` holds.
    pub fn any(&mut self, items: impl IntoIterator<Item = Prop>) -> Prop {
        !self.all(items.into_iter().map(Not::not))
    }

    /// `if test then yes else no`.
    pub fn choice(&mut self, test: Prop, yes: Prop, no: Prop) -> Prop {
        let cases = [self.all([test, yes]), self.all([!test, no])];
        self.any(cases)
    }

    /// Both hold, or neither.
    pub fn same(&mut self, a: Prop, b: Prop) -> Prop {
        self.choice(a, b, !b)
    }

    /// Asserts that where all of `given` hold, all of `then` do.
    pub fn assert(&mut self, given: &[Prop], then: &[Prop], reason: &'static str) {
        let cases = [!self.all(given.iter().copied()), self.all(then.iter().copied())];
        let holds = self.any(cases);
        if holds != Prop::TRUE {
            self.assertions.push((holds, reason));
        }
    }

    /// The quotient by a positive constant, rounded down.
    pub fn quotient(&mut self, dividend: &Poly, divisor: &BigInt) -> Poly {
        // What divides evenly is taken out, so that dividends which differ by multiples share one unknown.
        let whole = dividend.map(|by| by / divisor);
        let rest = dividend.map(|by| by % divisor);
        if let Some(rest) = rest.constant() {
            return &whole + &Poly::of(rest.div_floor(divisor));
        }
        let key = (rest, divisor.clone());
        if let Some(known) = self.quotients.get(&key) {
            return &whole + known;
        }
        let quotient = self.number();
        let remainder = &key.0 - &quotient.map(|by| by * divisor);
        let fits = self.between(&Poly::default(), &remainder, &Poly::of(divisor - 1));
        self.assert(&[], &[fits], crate::DIVISION);
        self.moduli.extend(u32::try_from(divisor).ok().filter(|&small| small <= SMALL_MODULUS));
        &whole + self.quotients.entry(key).or_insert(quotient)
    }

    /// The remainder by a positive constant.
    pub fn remainder(&mut self, dividend: &Poly, divisor: &BigInt) -> Poly {
        dividend - &self.quotient(dividend, divisor).map(|by| by * divisor)
    }

    /// `a % modulus == residue`, for a positive modulus.
    pub fn has_residue(&mut self, a: &Poly, modulus: impl Into<BigInt>, residue: impl Into<BigInt>) -> Prop {
        let remainder = self.remainder(a, &modulus.into());
        self.is(&remainder, residue)
    }
}
