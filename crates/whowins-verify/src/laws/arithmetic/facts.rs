//! All that is known of divisors, primes, powers and `gcd`. Each fact is asserted of the terms that a question has.

use std::collections::BTreeSet;

use num_bigint::BigInt;
use num_integer::Integer;
use whowins_arith::{Poly, Prop};
use whowins_rules::{BinOp, UnOp};

use super::{Encoder, Operation};
use crate::error::Result;
use crate::laws::factors::is_small_prime;

/// Up to here it is known which numbers are primes, and which are powers of a constant.
const SMALL: u32 = 32;

/// The terms that facts are about.
#[derive(Clone, Default)]
pub(super) struct Terms {
    /// What something is divided by, but for constants.
    divisors: Vec<Poly>,
    /// A number, and whether it is a prime.
    primes: Vec<(Poly, Prop)>,
    /// A base and a number, and whether that is one of its powers.
    powers: Vec<(Poly, Poly, Prop)>,
    /// A number, and its least prime factor.
    least_primes: Vec<(Poly, Poly)>,
    /// Two numbers, and their greatest common divisor.
    gcds: Vec<[Poly; 3]>,
}

impl Terms {
    pub(super) fn note_divisor(&mut self, divisor: &Poly) {
        if !self.divisors.contains(divisor) {
            self.divisors.push(divisor.clone());
        }
    }
}

/// Its value, where it is a constant from 2 to 2³².
fn small_base(base: &Poly) -> Option<u32> {
    u32::try_from(base.constant()?).ok().filter(|&base| base >= 2)
}

/// The least number of which `base` is a power.
fn root_of(base: u32) -> u32 {
    let is_root = |root: &u32| root.pow(base.ilog(*root)) == base;
    (2..=base.isqrt()).find(is_root).unwrap_or(base)
}

impl Encoder {
    /// `divisor` is positive, and `of` is a multiple of it.
    pub(super) fn divides(&mut self, divisor: &Poly, of: &Poly) -> Result<Prop> {
        let remainder = if divisor == of { Poly::default() } else { self.binary(BinOp::Mod, of, divisor)? };
        let both = [self.problem.at_least(divisor, 1), self.problem.is(&remainder, 0)];
        Ok(self.problem.all(both))
    }

    pub(super) fn is_prime(&mut self, value: &Poly) -> Result<Prop> {
        if let Some(small) = value.constant().and_then(|value| u32::try_from(value).ok()) {
            self.meter.tick(small.isqrt().into())?;
            return Ok(Prop::TRUE.is(is_small_prime(small)));
        }
        if let Some((_, known)) = self.terms.primes.iter().find(|(known, _)| known == value) {
            return Ok(*known);
        }
        let is_prime = self.problem.truth();
        self.assert_small(Prop::TRUE, value, is_prime, is_small_prime, "primes");
        self.terms.primes.push((value.clone(), is_prime));
        Ok(is_prime)
    }

    /// Where `given` holds, `is_member` implies that `value` is natural, and up to [`SMALL`] it is what `test` says.
    fn assert_small(
        &mut self,
        given: Prop,
        value: &Poly,
        is_member: Prop,
        test: impl Fn(u32) -> bool,
        reason: &'static str,
    ) {
        let mut members: Vec<Prop> = (0..=SMALL).filter(|&n| test(n)).map(|n| self.problem.is(value, n)).collect();
        let is_listed = self.problem.any(members.iter().copied());
        members.push(self.problem.at_least(value, SMALL + 1));
        let is_possible = self.problem.any(members);
        self.problem.assert(&[given, is_listed], &[is_member], reason);
        self.problem.assert(&[given, is_member], &[is_possible], reason);
    }

    /// `value` is 1, `base`, `base`², … Nothing is asserted of a base below 2.
    pub(super) fn is_power(&mut self, base: &Poly, value: &Poly) -> Result<Prop> {
        // rʲ is a power of rᵏ exactly when it leaves 1 on division by rᵏ − 1.
        if let Some(small) = small_base(base) {
            self.meter.tick(small.isqrt().into())?;
            let root = root_of(small);
            if root < small {
                let both = [self.is_power(&Poly::of(root), value)?, self.problem.has_residue(value, small - 1, 1)];
                return Ok(self.problem.all(both));
            }
        }
        if let Some((.., known)) = self.terms.powers.iter().find(|known| (&known.0, &known.1) == (base, value)) {
            return Ok(*known);
        }
        let is_power = self.problem.truth();
        self.terms.powers.push((base.clone(), value.clone(), is_power));
        let small_bases = small_base(base).map_or(2..=SMALL.isqrt(), |base| base..=base);
        for small in small_bases {
            let is_it = self.problem.is(base, small);
            self.assert_small(is_it, value, is_power, |n| n > 0 && small.pow(n.ilog(small)) == n, "powers");
        }
        let problem = &mut self.problem;
        let (is_base, is_one, is_itself) =
            (problem.at_least(base, 2), problem.is(value, 1), problem.equal(value, base));
        let is_large = problem.at_most(base, value);
        problem.assert(&[is_base, is_one], &[is_power], "powers");
        problem.assert(&[is_base, is_itself], &[is_power], "powers");
        problem.assert(&[is_base, is_power, !is_one], &[is_large], "powers");
        Ok(is_power)
    }

    /// The least divisor above 1 is a prime. It is the number itself where that is one, and else at most its root.
    pub(super) fn least_prime(&mut self, of: &Poly) -> Result<Poly> {
        self.applied(Operation::LeastPrime, &[of], |this, least| {
            let (is_prime, is_itself) = (this.is_prime(of)?, this.problem.equal(least, of));
            let known = [this.is_prime(least)?, this.divides(least, of)?, this.problem.same(is_prime, is_itself)];
            let is_defined = this.problem.at_least(of, 2);
            this.problem.assert(&[is_defined], &known, "the least prime factor");
            let rest = this.binary(BinOp::Div, of, least)?;
            let is_least = this.problem.at_most(least, &rest);
            this.problem.assert(&[is_defined, !is_prime], &[is_least], "the least prime factor");
            this.terms.least_primes.push((of.clone(), least.clone()));
            Ok(())
        })
    }

    /// A positive number that does not leave 1 has a prime factor that does not.
    pub(super) fn odd_one_out(&mut self, of: &Poly, modulus: u32) -> Result<Poly> {
        self.applied(Operation::OddOneOut, &[of, &Poly::of(modulus)], |this, factor| {
            let given = [this.problem.at_least(of, 1), !this.problem.has_residue(of, modulus, 1)];
            let known =
                [this.is_prime(factor)?, this.divides(factor, of)?, !this.problem.has_residue(factor, modulus, 1)];
            this.problem.assert(&given, &known, "primes");
            Ok(())
        })
    }

    /// A positive number is a power of `prime` times a number without that factor.
    pub(super) fn without(&mut self, of: &Poly, prime: u32) -> Result<Poly> {
        let base = Poly::of(prime);
        self.applied(Operation::Without, &[of, &base], |this, rest| {
            let power = this.binary(BinOp::Div, of, rest)?;
            let (is_power, is_all) = (this.is_power(&base, of)?, this.problem.is(rest, 1));
            let known = [
                this.divides(rest, of)?,
                this.is_power(&base, &power)?,
                !this.problem.has_residue(rest, prime, 0),
                this.problem.same(is_power, is_all),
            ];
            let is_defined = this.problem.at_least(of, 1);
            this.problem.assert(&[is_defined], &known, "a prime's share of a number");
            Ok(())
        })
    }

    pub(super) fn gcd(&mut self, a: &Poly, b: &Poly) -> Result<Poly> {
        self.applied(Operation::Binary(BinOp::Gcd), &[a, b], |this, gcd| {
            let (a, b) = (this.unary(UnOp::Abs, a)?, this.unary(UnOp::Abs, b)?);
            let (are_zero, is_zero) = (this.problem.is(&(&a + &b), 0), this.problem.is(gcd, 0));
            let divides_both = [this.divides(gcd, &a)?, this.divides(gcd, &b)?];
            this.problem.assert(&[are_zero], &[is_zero], "gcd");
            this.problem.assert(&[!are_zero], &divides_both, "gcd");
            this.terms.gcds.push([a, b, gcd.clone()]);
            Ok(())
        })
    }

    /// Asserts what relates the terms to each other, and to the small primes that the question divides by.
    pub(super) fn assert_facts(&mut self) -> Result<()> {
        let Terms { divisors, primes, powers, least_primes, gcds } = self.terms.clone();
        let mut moduli = self.problem.moduli().clone();
        moduli.extend(powers.iter().filter_map(|(base, ..)| small_base(base)).filter(|&base| base <= SMALL).chain([2]));
        let is_factor = |prime: &u32| is_small_prime(*prime) && moduli.iter().any(|modulus| modulus % prime == 0);
        let small_primes: Vec<Poly> =
            (2..=moduli.last().copied().unwrap_or(2)).filter(is_factor).map(Poly::of).collect();
        for divisor in divisors.iter().chain(&small_primes) {
            for (value, is_prime) in &primes {
                let given = [*is_prime, self.divides(divisor, value)?, self.problem.at_least(divisor, 2)];
                let is_itself = self.problem.equal(divisor, value);
                self.problem.assert(&given, &[is_itself], "primes");
            }
            for (of, least) in &least_primes {
                let given =
                    [self.problem.at_least(of, 2), self.divides(divisor, of)?, self.problem.at_least(divisor, 2)];
                let is_least = self.problem.at_most(least, divisor);
                self.problem.assert(&given, &[is_least], "the least prime factor");
            }
            for [a, b, gcd] in &gcds {
                let (given, then) =
                    ([self.divides(divisor, a)?, self.divides(divisor, b)?], self.divides(divisor, gcd)?);
                self.problem.assert(&given, &[then], "gcd");
            }
        }
        for (base, value, is_power) in &powers {
            // A power is 1 or a multiple of its base, and it is 1 or −1 modulo the base's successor.
            let given = [self.problem.at_least(base, 2), *is_power];
            if divisors.contains(base) {
                let cases = [self.problem.is(value, 1), self.divides(base, value)?];
                let then = self.problem.any(cases);
                self.problem.assert(&given, &[then], "powers");
            }
            let next = base + &Poly::of(1);
            if divisors.contains(&next) {
                let remainder = self.binary(BinOp::Mod, value, &next)?;
                let cases = [self.problem.is(&remainder, 1), self.problem.equal(&remainder, base)];
                let then = self.problem.any(cases);
                self.problem.assert(&given, &[then], "powers");
            }
            // A prime that divides a power divides its base.
            for prime in &small_primes {
                let given = [self.problem.at_least(base, 2), *is_power, self.divides(prime, value)?];
                let then = self.divides(prime, base)?;
                self.problem.assert(&given, &[then], "powers");
            }
            // The divisors of a prime's power are its powers.
            for divisor in divisors.iter().filter(|_| small_base(base).is_some_and(is_small_prime)) {
                let (given, then) = ([*is_power, self.divides(divisor, value)?], self.is_power(base, divisor)?);
                self.problem.assert(&given, &[then], "powers");
            }
        }
        self.assert_residues_of_powers(&moduli)?;
        self.assert_pairs()
    }

    /// A constant's powers leave only some remainders.
    fn assert_residues_of_powers(&mut self, moduli: &BTreeSet<u32>) -> Result<()> {
        for (base, value, is_power) in &self.terms.powers {
            let Some(base) = small_base(base) else { continue };
            for &modulus in moduli {
                self.meter.tick(200 * u64::from(modulus))?;
                let times_base = |residue: &BigInt| Some((residue * base).mod_floor(&modulus.into()));
                let later = std::iter::successors(Some(BigInt::from(base % modulus)), times_base);
                let residues: BTreeSet<BigInt> = later.take(modulus as usize).collect();
                let mut cases = vec![self.problem.is(value, 1)];
                cases.extend(residues.into_iter().map(|residue| self.problem.has_residue(value, modulus, residue)));
                let one_holds = self.problem.any(cases);
                self.problem.assert(&[*is_power], &[one_holds], "powers");
            }
        }
        Ok(())
    }

    /// Equal numbers are alike, and a constant's powers lie that factor apart.
    fn assert_pairs(&mut self) -> Result<()> {
        let (problem, Terms { primes, powers, least_primes, .. }) = (&mut self.problem, &self.terms);
        self.meter.tick(500 * (primes.len() + powers.len() + least_primes.len()).pow(2) as u64)?;
        for ((a, is_a), (b, is_b)) in primes.iter().flat_map(|a| primes.iter().map(move |b| (a, b))) {
            let are_equal = problem.equal(a, b);
            problem.assert(&[are_equal, *is_a], &[*is_b], "primes");
        }
        for ((a, of_a), (b, of_b)) in least_primes.iter().flat_map(|a| least_primes.iter().map(move |b| (a, b))) {
            let (given, then) = ([problem.equal(a, b), problem.at_least(a, 2)], problem.equal(of_a, of_b));
            problem.assert(&given, &[then], "the least prime factor");
        }
        for ((base, a, is_a), (other, b, is_b)) in powers.iter().flat_map(|a| powers.iter().map(move |b| (a, b))) {
            if base != other || a == b {
                continue;
            }
            let (is_base, are_equal) = (problem.at_least(base, 2), problem.equal(a, b));
            problem.assert(&[is_base, are_equal, *is_a], &[*is_b], "powers");
            if small_base(base).is_some() {
                let next = base * a;
                let (is_less, is_apart) = (problem.less(a, b), problem.at_most(&next, b));
                let (is_next, are_alike) = (problem.equal(&next, b), problem.same(*is_a, *is_b));
                problem.assert(&[*is_a, *is_b, is_less], &[is_apart], "powers");
                problem.assert(&[is_next], &[are_alike], "powers");
            }
        }
        Ok(())
    }
}
