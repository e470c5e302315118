//! Functions of one number, each with its value and its text.

use super::names::{BIT, FACTOR};
use super::op::{Op, UNDEFINED};
use super::phrase::{Level, Phrase};

/// Larger numbers are not factored.
const LARGEST_FACTORED: i64 = 1 << 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Function {
    Abs,
    Popcount,
    /// The greatest power of 2 that divides it.
    LowestBit,
    /// It, divided by that.
    OddPart,
    /// How many binary digits it has.
    BitLength,
    SquareRoot,
    /// The greatest k for which 1 + 2 + … + k is at most it.
    TriangularRoot,
    /// How many primes divide it.
    PrimeDivisors,
    /// How many primes it is the product of.
    PrimeFactors,
}

impl Function {
    pub const ALL: [Function; 9] = [
        Function::Abs,
        Function::Popcount,
        Function::LowestBit,
        Function::OddPart,
        Function::BitLength,
        Function::SquareRoot,
        Function::TriangularRoot,
        Function::PrimeDivisors,
        Function::PrimeFactors,
    ];

    pub fn apply(self, a: i64) -> i64 {
        match self {
            Function::Abs => Op::Distance.apply(a, 0),
            _ if !(0..i64::MAX / 8).contains(&a) => UNDEFINED,
            Function::Popcount => a.count_ones().into(),
            Function::LowestBit => a & -a,
            Function::OddPart => Op::Div.apply(a, a & -a),
            Function::BitLength => (i64::BITS - a.leading_zeros()).into(),
            Function::SquareRoot => a.isqrt(),
            Function::TriangularRoot => ((8 * a + 1).isqrt() - 1) / 2,
            _ if a > LARGEST_FACTORED => UNDEFINED,
            Function::PrimeDivisors => prime_factors(a).chunk_by(i64::eq).count() as i64,
            Function::PrimeFactors => prime_factors(a).len() as i64,
        }
    }

    pub fn phrase(self, a: &Phrase) -> Phrase {
        let tight = a.at(Level::Tight);
        let primes = format!("for {FACTOR} in divisors({a}) if {FACTOR} in primes");
        match self {
            Function::Abs => Phrase::tight(format!("abs({a})")),
            Function::Popcount => Phrase::tight(format!("popcount({a})")),
            Function::LowestBit => Phrase::new(format!("{tight} & -{tight}"), Level::Bitwise),
            Function::OddPart => Op::Div.phrase(a, &Function::LowestBit.phrase(a)),
            Function::BitLength => Phrase::tight(format!("len(powers(2) upto {tight})")),
            Function::SquareRoot => Phrase::tight(format!("isqrt({a})")),
            Function::TriangularRoot => Phrase::new(format!("(isqrt(8 * {tight} + 1) - 1) / 2"), Level::Product),
            Function::PrimeDivisors => {
                Phrase::tight(format!("count({FACTOR} in primes for {FACTOR} in divisors({a}))"))
            }
            Function::PrimeFactors => Phrase::tight(format!(
                "count({tight} % {BIT} == 0 {primes} for {BIT} in powers({FACTOR}) upto {tight} if {BIT} > 1)"
            )),
        }
    }
}

/// In order, with repeats.
fn prime_factors(mut number: i64) -> Vec<i64> {
    let (mut factors, mut divisor) = (Vec::new(), 2);
    while divisor * divisor <= number {
        if number % divisor == 0 {
            factors.push(divisor);
            number /= divisor;
        } else {
            divisor += 1;
        }
    }
    factors.extend((number > 1).then_some(number));
    factors
}
