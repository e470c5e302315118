//! The kinds of term. `grammar` says how each is made.

/// A kind of term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Sort {
    // The leaves.
    Variable,
    Param,
    Constants(&'static [i64]),
    /// A small number, or one that the rules suggest.
    Modulus,
    /// A number in the rules, or a neighbour of one.
    Written,

    /// `x`, `3 * x`.
    Multiple,
    /// `x - y`.
    Difference,
    /// `x + 2 * y`, `x - y + z`.
    Linear,
    /// `x % 2`.
    Parity,
    /// `x % 5`.
    Residue,
    /// The sum, the largest or the least of all the variables.
    Statistic,
    /// `2 * max(x, y, z)`.
    ScaledStatistic,
    /// Any fold over a [`Sequence`].
    Aggregate,
    /// `m`, `2 * m`, `l + r`.
    ParamForm,
    /// `2 * m + 1`.
    Divisor,
    /// `x - 1`, `x + y`.
    Dividend,
    /// `x % (m + 1)`.
    Remainder,
    /// Any term with a param.
    ByParams,
    /// `x * y`, `x * x`.
    Product,
    /// `x * x - y * y`.
    Binomial,
    /// A binomial, or its size.
    Quadratic,
    /// Any term beyond linear arithmetic.
    Nonlinear,
    /// `popcount(x)`.
    Ones,
    /// `x + 1`, `x // 2`: a number whose digits may matter.
    NearNumeral,
    /// `3 * x`.
    Scaled,
    /// `x // 2`.
    Part,
    /// `x + 3`, `x // 2`, `3 * x + 1`.
    Numeral,
    /// `zeros(x)`.
    OwnZeros,
    /// `2 ** zeros(x)`.
    OwnPlace,
    /// `3 * 2 ** zeros(x)`.
    ScaledPlace,
    /// `zeros(x + 1)`, `popcount(x + 1)`, `len(powers(2) upto 3 * x)`.
    DigitCount,
    /// The zeros or the length of a numeral, or the length of a multiple.
    FarCount,

    /// A count of the digits of a variable, and the sum of two.
    OwnCount,
    JointCount,
    /// `zeros(x) % 2`, and `2 - zeros(x) % 2`.
    CountParity,
    Alternation,
    /// Any term about digits.
    ByDigits,
    /// What is worth comparing with a constant, or looking for in a set.
    Term,

    /// A short term without a remainder.
    Plain,
    /// `x - 1`, `x + y + 1`.
    Shifted,
    /// `x % 5`, `x % 5 - 1`.
    ShiftedResidue,
    /// The largest member of a set up to a plain term.
    Floor,
    /// What a Grundy value may be on a part of the positions, but for a constant.
    Value,
    /// What a move may leave of a heap.
    Left,
    /// What a move may take or leave, but for a constant.
    Exact,
    /// What a move may take or leave.
    Amount,

    // The leaves that only a family has.
    /// A coordinate that its rules suggest.
    Derived,
    /// The less or the greater of two heaps.
    Extreme,
    Flag,
    /// An amount that its moves take.
    Taken,

    /// A param, or such an amount.
    Step,

    /// A variable, or a derived coordinate.
    Heap,
    /// `a - b`.
    Gap,
    /// A heap, or the sum, the gap, the less or the greater of two.
    Size,
    /// `n`, `n - 1`, `min(a, b) + 1`.
    Count,
    /// `2 * l`.
    ScaledParam,
    /// `m`, `2 * m`, `l + r`.
    Span,
    /// `m + 1`, `l + r`, `2 * k + 1`.
    Length,
    /// A length that is made at least 1, and likewise a param.
    Period,
    Stride,
    /// `n % (m + 1)`.
    Phase,
    /// `n / k`.
    Lap,
    /// `n % (l + r) / l`.
    PhaseInStrides,
    /// `a / k + b / k`, `a % (m + 1) xor b % (m + 1)`.
    Total,
    /// `k % 3`, `a - b`: what tells the members of a family apart.
    Case,
    /// Heaps, their small remainders, and the cases.
    Basic,
    /// `m`, `m + 1`, `l + r`: the commonest lengths, and the same made at least 1.
    ShortLength,
    ShortPeriod,
    /// The remainder and the quotient of a heap by one of those.
    ShortPhase,
    ShortLap,
    /// The few terms that most games with a period need. So few fit nothing by chance, even in a long formula.
    Modular,
    /// Any term of a game with a period, and likewise any value.
    Cyclic,
    CyclicValue,

    /// A heap or a param.
    Quantity,
    /// A variable or a param.
    Name,
    /// The parity of a sum of two.
    JointParity,
    /// A short linear form, and one of up to four names.
    Facet,
    WideFacet,

    /// `n`, `n + 1`, `n / 2`.
    Argument,
    /// What is looked for among the primes and the powers, with the basic terms.
    Member,
    /// The least prime factor, the odd part or the largest proper divisor.
    Factor,
    /// Any term of number theory that the verifier knows facts about, and likewise any value.
    Factored,
    FactoredValue,
    /// A count of prime factors.
    Tally,
    /// Any term of number theory, and likewise any value.
    Tallied,
    TalliedValue,

    /// `max(n, 1)`, and that less 1.
    Positive,
    Lowered,
    /// `n`, `n + 1`, `max(n, 1) - 1`.
    Word,
    /// `a | b`.
    Bitwise,
    /// A count of bits, or the place of one.
    BitCount,
    /// `x * x`.
    SquaredSize,
    SquaredStride,
    /// `n`, `d * d / (k * k)`.
    Radicand,
    /// `2 * n`.
    ScaledRadicand,
    /// `isqrt(2 * n)`.
    Root,
    /// A multiple of an irrational number, rounded down.
    Beatty,
    /// Any term with bits or roots, and likewise any value.
    Digital,
    DigitalValue,
}
