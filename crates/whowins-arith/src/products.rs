//! Rules out a model in which some product is not that of its factors. Only two facts are ever asserted, in
//! `assert_sign` and `assert_residue`; all else here merely chooses which instances of them.

use num_bigint::BigInt;
use whowins_budget::Meter;

use crate::poly::times;
use crate::{Halt, Model, Node, Poly, Problem, Prop, Var, narrow, plus_product};

/// How many facts one round adds.
const FACTS_A_ROUND: usize = 6;
/// A form is compared with constants up to these sizes. With finitely many to choose from, those rounds must end.
const SMALL: i128 = 2;
const MODEST: i128 = 12;
/// Forms of three factors are tried only among so many.
const FEW_FACTORS: usize = 24;

/// The product of two natural numbers is natural.
fn assert_sign(problem: &mut Problem, a: &Poly, b: &Poly) {
    let given = [problem.at_least(a, 0), problem.at_least(b, 0)];
    let then = problem.at_least(&(a * b), 0);
    problem.assert(&given, &[then], crate::PRODUCT);
}

/// The remainder of a product is that of the product of the remainders.
fn assert_residue(problem: &mut Problem, modulus: u32, factors: &[(Poly, u32)]) {
    let given: Vec<Prop> =
        factors.iter().map(|(factor, residue)| problem.has_residue(factor, modulus, *residue)).collect();
    let product = factors.iter().fold(Poly::of(1), |product, (factor, _)| &product * factor);
    let residue = factors.iter().fold(1, |product, (_, residue)| product * residue % modulus);
    let then = problem.has_residue(&product, modulus, residue);
    problem.assert(&given, &[then], crate::PRODUCT);
}

/// What a round has done.
pub(crate) enum Progress {
    /// Nothing, as every product is right.
    AllRight,
    /// It added facts of which there are only finitely many.
    General,
    /// It added facts about the model's own values.
    Local,
}

/// A sum of multiples of factors, and a constant. Its value in the model is natural.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Natural {
    terms: Vec<(usize, i128)>,
    constant: i128,
    value: i128,
}

/// The products of one model.
pub(crate) struct Products<'a> {
    /// The monomials that are factors of others, with their values.
    factors: Vec<(&'a [Var], i128)>,
    /// For two factors whose product is in the model: its value there, less the product of theirs.
    errors: Vec<Vec<Option<i128>>>,
}

impl<'a> Products<'a> {
    pub(crate) fn new(model: &'a Model) -> Result<Products<'a>, Halt> {
        let products = model.0.keys().filter(|monomial| monomial.len() > 1);
        let mut factors: Vec<&[Var]> = products.flat_map(|monomial| [&monomial[..1], &monomial[1..]]).collect();
        factors.sort_unstable();
        factors.dedup();
        let factors: Vec<_> = factors.into_iter().map(|factor| (factor, model.0[factor])).collect();
        let error = |&(a, x): &(&[Var], i128), &(b, y): &(&[Var], i128)| {
            // Two squares are compared through (x − y)(x + y), whose mixed terms cancel.
            let are_squared =
                [a, b].iter().all(|factor| factor.len() == 1 && model.0.contains_key(&times(factor, factor)));
            let error = model.0.get(&times(a, b)).map(|&product| plus_product(product, -x, y)).transpose()?;
            Ok(error.or(are_squared.then_some(0)))
        };
        let errors =
            factors.iter().map(|a| factors.iter().map(|b| error(a, b)).collect()).collect::<Result<_, Halt>>()?;
        Ok(Products { factors, errors })
    }

    /// The pairs of factors whose product is wrong, and by how much.
    fn wrong(&self) -> impl Iterator<Item = (usize, usize, i128)> {
        let pairs = (0..self.factors.len()).flat_map(|a| (0..=a).map(move |b| (a, b)));
        pairs.filter_map(|(a, b)| Some((a, b, self.errors[a][b].filter(|&error| error != 0)?)))
    }

    /// Adds facts that the model breaks, the most general that will do.
    pub(crate) fn correct(&self, problem: &mut Problem, meter: &mut Meter) -> Result<Progress, Halt> {
        let Some((a, b, _)) = self.wrong().next() else { return Ok(Progress::AllRight) };
        meter.tick(problem.nodes().len() as u64 * 4)?;
        let mut naturals = self.stated(problem)?;
        for (forms, reach) in [(self.plain_forms(), SMALL), (self.further_forms(), SMALL), (self.plain_forms(), MODEST)]
        {
            for terms in forms {
                naturals.extend(self.compared(&terms, reach)?);
            }
            naturals.sort_unstable();
            naturals.dedup();
            if self.assert_signs(&naturals, problem, meter)? || self.assert_residues(problem) {
                return Ok(Progress::General);
            }
        }
        // The tangent planes at the model's own point leave no room for an error there.
        let tangents = [self.compared(&[(a, 1)], i128::MAX)?, self.compared(&[(b, 1)], i128::MAX)?].concat();
        self.assert_signs(&tangents, problem, meter)?;
        Ok(Progress::Local)
    }

    fn natural(&self, terms: &[(usize, i128)], sign: i128, constant: i128) -> Result<Option<Natural>, Halt> {
        let terms: Vec<(usize, i128)> = terms.iter().map(|&(factor, by)| (factor, sign * by)).collect();
        let value = self.value(&terms, constant)?;
        Ok((value >= 0).then_some(Natural { terms, constant, value }))
    }

    fn value(&self, terms: &[(usize, i128)], constant: i128) -> Result<i128, Halt> {
        terms.iter().try_fold(constant, |sum, &(factor, by)| plus_product(sum, by, self.factors[factor].1))
    }

    /// How a form stands to 0, and to the constant within `reach` that is nearest to its value.
    fn compared(&self, terms: &[(usize, i128)], reach: i128) -> Result<Vec<Natural>, Halt> {
        let nearest = self.value(terms, 0)?.clamp(-reach, reach);
        let sides = [(1, -nearest), (-1, nearest), (1, 0), (-1, 0)];
        sides.into_iter().filter_map(|(sign, constant)| self.natural(terms, sign, constant).transpose()).collect()
    }

    /// The side that holds of each inequality of the problem that is about factors alone.
    fn stated(&self, problem: &Problem) -> Result<Vec<Natural>, Halt> {
        let mut naturals = Vec::new();
        for node in problem.nodes() {
            let Node::AtMost(form, bound) = node else { continue };
            let term = |(monomial, by): (&[Var], &BigInt)| {
                Some((self.factors.binary_search_by_key(&monomial, |factor| factor.0).ok()?, narrow(by).ok()?))
            };
            if let Some(terms) = form.terms().map(term).collect::<Option<Vec<_>>>() {
                let bound = narrow(bound)?;
                naturals.extend(self.natural(&terms, -1, bound)?);
                naturals.extend(self.natural(&terms, 1, -bound - 1)?);
            }
        }
        Ok(naturals)
    }

    /// Whether one factor is multiplied by each of these.
    fn share_a_partner(&self, factors: &[usize]) -> bool {
        self.errors.iter().any(|errors| factors.iter().all(|&factor| errors[factor].is_some()))
    }

    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        let pairs = (0..self.factors.len()).flat_map(|a| (0..a).map(move |b| (b, a)));
        pairs.filter(|&(a, b)| self.share_a_partner(&[a, b]))
    }

    /// x, and x − y.
    fn plain_forms(&self) -> Vec<Vec<(usize, i128)>> {
        let singles = (0..self.factors.len()).map(|a| vec![(a, 1)]);
        singles.chain(self.pairs().map(|(a, b)| vec![(a, 1), (b, -1)])).collect()
    }

    /// x + y, x − 2y, x − 3y, and x + y − z.
    fn further_forms(&self) -> Vec<Vec<(usize, i128)>> {
        let mut forms = Vec::new();
        for (a, b) in self.pairs() {
            forms.extend([(1, 1), (1, -2), (2, -1), (1, -3), (3, -1)].map(|(x, y)| vec![(a, x), (b, y)]));
            let others = (0..self.factors.len().min(FEW_FACTORS)).filter(|&c| c != a && c != b);
            forms.extend(others.filter(|&c| self.share_a_partner(&[a, b, c])).map(|c| vec![(a, 1), (b, 1), (c, -1)]));
        }
        forms
    }

    /// Whether the model makes the product of the two negative. One that needs a new monomial does not count.
    fn is_negative(&self, a: &Natural, b: &Natural) -> Result<bool, Halt> {
        let mut product = 0;
        for &(x, p) in &a.terms {
            for &(y, q) in &b.terms {
                let Some(error) = self.errors[x][y] else { return Ok(false) };
                product = plus_product(product, plus_product(0, p, q)?, error)?;
            }
        }
        Ok(product < 0 && a.value.saturating_mul(b.value) < -product)
    }

    fn assert_signs(&self, naturals: &[Natural], problem: &mut Problem, meter: &mut Meter) -> Result<bool, Halt> {
        let mut broken = Vec::new();
        for (index, a) in naturals.iter().enumerate() {
            meter.tick(1 + index as u64 / 2)?;
            for b in &naturals[..=index] {
                if self.is_negative(a, b)? {
                    broken.push((a, b));
                }
            }
        }
        // Short facts that are nearly tight rule out the most.
        let slack = |natural: &Natural| natural.value.min(SMALL);
        broken.sort_by_key(|(a, b)| {
            (a.terms.len() * b.terms.len(), slack(a).min(slack(b)), a.constant.abs() + b.constant.abs())
        });
        let mut forms = Vec::new();
        for (a, b) in broken {
            if forms.len() < FACTS_A_ROUND && !forms.contains(&(&a.terms, &b.terms)) {
                forms.push((&a.terms, &b.terms));
                assert_sign(problem, &self.poly(a), &self.poly(b));
            }
        }
        Ok(!forms.is_empty())
    }

    fn assert_residues(&self, problem: &mut Problem) -> bool {
        let divides = |error: i128, modulus: u32| error % i128::from(modulus) == 0;
        let broken = problem.moduli().iter().find_map(|&modulus| {
            self.wrong().find(|&(_, _, error)| !divides(error, modulus)).map(|(a, b, _)| (modulus, [a, b]))
        });
        let Some((modulus, pair)) = broken else { return false };
        let with_residue = |factor: usize| {
            let (monomial, value) = self.factors[factor];
            (Poly::monomial(monomial), value.rem_euclid(modulus.into()) as u32)
        };
        assert_residue(problem, modulus, &pair.map(with_residue));
        true
    }

    fn poly(&self, natural: &Natural) -> Poly {
        let terms = natural.terms.iter().map(|&(factor, by)| (self.factors[factor].0.to_vec(), by.into()));
        Poly::sum(terms.chain([(Vec::new(), natural.constant.into())]))
    }
}
