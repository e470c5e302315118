//! The grammar of terms. It is data: a new kind of term is a new line here, and none is there for one game.
//!
//! A grammar of all arithmetic would have too many terms of the sizes that matter, so the sorts keep to what people
//! write: short linear forms, folds over the variables, and remainders and quotients of those. No sort uses itself.

use whowins_rules::BinOp::{self, Add, And, Div, Gcd, Max, Min, Mod, Mul, Or, Sub, Xor};
use whowins_rules::UnOp::{self, Abs, Isqrt, Popcount};

use super::digits::DigitFact::{self, LastDigit, LowestPlace, Stem, TrailingZeros};
use super::functions::Function::{self, *};
use super::sorts::Sort;

/// Several terms, one for each variable or for each pair of them.
#[derive(Clone, Copy, Debug)]
pub(super) enum Sequence {
    /// The variables themselves.
    All,
    /// Every second variable, from the first or from the second.
    EverySecond,
    /// Any two or three of up to four variables.
    Subsets,
    /// Each variable, with one operation by one constant.
    Each(BinOp, Sort),
    /// The differences of neighbours, or the room between them, paired from either end.
    Gaps,
}

/// One way to make a term.
#[derive(Clone, Copy, Debug)]
pub(super) enum Production {
    Is(Sort),
    Unary(UnOp, Sort),
    /// The operands of a sum or a difference share no variable, unless in a product or a fold.
    Binary(Sort, &'static [BinOp], Sort),
    Fold(&'static [BinOp], Sequence),
    /// The largest member of the vocabulary's first set up to the term, or its least member.
    LargestUpTo(Sort),
    Apply(&'static [Function], Sort),
    /// These facts about the digits of each term, in each base that can be verified.
    Digits(&'static [DigitFact], Sort),
    /// That sort, if some base can be verified and there are at most so many variables.
    WithDigits(usize, Sort),
    /// Each term, raised to this number wherever it is less.
    AtLeast(i64, Sort),
    /// The sums and differences of so many terms, with factors up to the second number.
    Forms(usize, i64, Sort),
}

use Production::{Apply, AtLeast, Binary, Digits, Fold, Forms, Is, LargestUpTo, Unary, WithDigits};
use Sort::*;

const ONE: Sort = Constants(&[1]);
const TWO: Sort = Constants(&[2]);
const OFFSET: Sort = Constants(&[1, 2]);
const SMALL: Sort = Constants(&[2, 3, 4]);
const SIGNS: &[BinOp] = &[Add, Sub];

/// The ways to make a term of `sort`. A leaf has none.
pub(super) fn productions(sort: Sort) -> &'static [Production] {
    match sort {
        Variable | Param | Constants(_) | Modulus | Written | Derived | Extreme | Flag | Taken => &[],

        Multiple => &[Is(Variable), Binary(SMALL, &[Mul], Variable)],
        Difference => &[Binary(Variable, &[Sub], Variable)],
        Linear => &[Binary(Multiple, SIGNS, Multiple), Unary(Abs, Difference), Binary(Difference, SIGNS, Variable)],
        Parity => &[Binary(Variable, &[Mod], TWO)],
        Residue => &[Binary(Variable, &[Mod], Modulus)],

        Statistic => &[Fold(&[Add, Max, Min], Sequence::All)],
        ScaledStatistic => &[Is(Statistic), Binary(SMALL, &[Mul], Statistic)],
        Aggregate => &[
            Fold(&[Add, Max, Min, Xor, And, Or], Sequence::All),
            Fold(&[Add, Xor], Sequence::EverySecond),
            Fold(&[Add, Max, Min, Xor, And, Or], Sequence::Subsets),
            Fold(&[Add, Xor], Sequence::Each(Mod, Modulus)),
            Fold(&[Add, Xor], Sequence::Each(Div, SMALL)),
            Fold(&[Xor], Sequence::Each(Add, ONE)),
            Fold(&[Add, Xor], Sequence::Gaps),
        ],

        ParamForm => &[Is(Param), Binary(TWO, &[Mul], Param), Binary(Param, &[Add], Param)],
        Divisor => &[Is(ParamForm), Binary(ParamForm, &[Add], OFFSET), Binary(Param, &[Sub], ONE)],
        Dividend => &[Is(Variable), Binary(Variable, SIGNS, ONE), Binary(Variable, SIGNS, Variable)],
        Remainder => &[Binary(Dividend, &[Mod], Divisor)],
        ByParams => &[
            Is(Param),
            Is(Remainder),
            Binary(Dividend, &[Div], Divisor),
            Binary(Dividend, &[Sub], Divisor),
            Binary(Remainder, &[Sub], Param),
            Binary(Remainder, &[Div], Param),
        ],

        Product => &[Binary(Variable, &[Mul], Variable)],
        Binomial => &[Binary(Product, &[Sub], Product)],
        Quadratic => &[Is(Binomial), Unary(Abs, Binomial)],
        Nonlinear => &[
            Is(Product),
            Binary(Variable, &[Gcd], Variable),
            Unary(Isqrt, Variable),
            Binary(Quadratic, &[Sub], Product),
        ],
        Ones => &[Unary(Popcount, Variable)],
        NearNumeral => &[Is(Variable), Binary(Variable, SIGNS, ONE)],
        Scaled => &[Binary(Constants(&[2, 3, 5, 7]), &[Mul], Variable)],
        Part => &[Binary(Variable, &[Div], SMALL)],
        Numeral => &[Is(Part), Binary(Variable, SIGNS, SMALL), Binary(Part, &[Add], ONE), Binary(Scaled, SIGNS, ONE)],
        OwnZeros => &[Digits(&[TrailingZeros], NearNumeral)],
        OwnPlace => &[Digits(&[LowestPlace], Variable)],
        OwnCount => &[Is(Ones), Digits(&[TrailingZeros, DigitFact::Length], Variable)],
        JointCount => &[Binary(OwnCount, &[Add], OwnCount), Binary(OwnCount, &[Add], Variable)],
        DigitCount => &[
            Is(OwnZeros),
            Unary(Popcount, NearNumeral),
            Digits(&[DigitFact::Length], NearNumeral),
            WithDigits(1, FarCount),
        ],
        FarCount => &[Digits(&[TrailingZeros, DigitFact::Length], Numeral), Digits(&[DigitFact::Length], Scaled)],
        CountParity => &[Binary(OwnCount, &[Mod], TWO)],
        Alternation => &[Binary(TWO, &[Sub], CountParity)],
        ScaledPlace => &[Digits(&[Stem(3), Stem(5), Stem(7)], Variable)],
        ByDigits => &[
            Binary(DigitCount, &[Mod], Constants(&[2, 3])),
            Binary(OwnCount, &[Mod], Constants(&[4])),
            Binary(JointCount, &[Mod], TWO),
            Digits(&[LastDigit], NearNumeral),
            Binary(OwnPlace, &[Sub], Variable),
            Binary(Variable, &[Sub], ScaledPlace),
            Binary(OwnZeros, &[Sub], OwnZeros),
        ],

        Term => &[
            Is(Variable),
            Is(Aggregate),
            Is(Linear),
            Is(ByParams),
            Is(Nonlinear),
            Is(Residue),
            Binary(Statistic, &[Sub], ScaledStatistic),
            Binary(Difference, SIGNS, Parity),
            Binary(Residue, &[Sub], Residue),
            Binary(Plain, &[Mod], Modulus),
            Binary(Linear, &[Mod], Modulus),
            Binary(Linear, &[Mod], SMALL),
            Binary(Aggregate, &[Mod], SMALL),
            Binary(ByParams, &[Mod], SMALL),
            Binary(Nonlinear, &[Mod], SMALL),
            Binary(Ones, &[Mod], TWO),
            WithDigits(2, ByDigits),
        ],

        Plain => {
            &[Is(Variable), Is(Param), Fold(&[Add, Max, Min, Xor], Sequence::All), Binary(Variable, SIGNS, Variable)]
        }
        Shifted => &[Is(Plain), Binary(Plain, SIGNS, ONE)],
        ShiftedResidue => &[Is(Residue), Binary(Residue, SIGNS, ONE)],
        Floor => &[LargestUpTo(Plain)],
        Value => &[
            Is(Term),
            Binary(Shifted, &[Div], SMALL),
            Binary(Shifted, &[Div], Written),
            Binary(Shifted, &[Mod], Modulus),
            Binary(Shifted, &[Max], Constants(&[0])),
            Binary(Plain, &[Min], OFFSET),
            Binary(Plain, &[Xor], ONE),
            Binary(ShiftedResidue, &[Div], SMALL),
            Binary(ShiftedResidue, &[Div], Written),
            Binary(Residue, &[Min], OFFSET),
            Binary(Residue, &[Xor], ONE),
            Binary(TWO, &[Mul], Plain),
            Binary(TWO, &[Mul], Residue),
            WithDigits(1, Alternation),
        ],
        Left => &[Is(Variable), Is(Aggregate), Is(Linear), Is(Floor)],
        Exact => &[Is(Left), Binary(Variable, &[Sub], Left)],
        Amount => &[
            Is(Term),
            Is(Exact),
            WithDigits(2, OwnPlace),
            Binary(Exact, &[Add], ONE),
            Binary(Exact, &[Sub], ONE),
            Binary(Shifted, &[Mod], Modulus),
            Binary(Shifted, &[Div], SMALL),
        ],

        Heap => &[Is(Variable), Is(Derived), Is(Extreme)],
        Gap => &[Binary(Heap, &[Sub], Heap)],
        Size => &[Is(Heap), Is(Statistic), Binary(Heap, &[Add, Sub, Min, Max], Heap), Unary(Abs, Gap)],
        Count => &[Is(Size), Binary(Size, SIGNS, ONE)],
        ScaledParam => &[Binary(SMALL, &[Mul], Param)],
        Step => &[Is(Param), Is(Taken)],
        Span => &[Is(Step), Is(ScaledParam), Binary(Step, &[Add], Step), Binary(ScaledParam, &[Add], Param)],
        Length => &[
            Is(Span),
            Binary(Span, SIGNS, ONE),
            Binary(Span, &[Add], SMALL),
            Binary(Param, &[Add], Written),
            Binary(Param, &[Min, Max], Param),
        ],
        Period => &[AtLeast(1, Length)],
        Stride => &[AtLeast(1, Param)],
        Phase => &[Binary(Count, &[Mod], Period)],
        Lap => &[Binary(Count, &[Div], Period)],
        PhaseInStrides => &[Binary(Phase, &[Div], Stride)],
        Total => &[Fold(&[Add, Xor], Sequence::Each(Div, Stride)), Fold(&[Add, Xor], Sequence::Each(Mod, Period))],
        Case => &[
            Is(Param),
            Is(Flag),
            Binary(Param, &[Mod], Modulus),
            Binary(Param, &[Sub], Span),
            Binary(Param, &[Mod], Stride),
        ],
        Basic => &[Is(Size), Is(Case), Binary(Heap, &[Mod], Modulus), Binary(Size, &[Mod], SMALL)],
        ShortLength => &[Is(Step), Binary(Step, &[Add], ONE), Binary(Step, &[Add], Step)],
        ShortPeriod => &[AtLeast(1, ShortLength)],
        ShortPhase => &[Binary(Heap, &[Mod], ShortPeriod)],
        ShortLap => &[Binary(Heap, &[Div], ShortPeriod)],
        Modular => &[
            Is(Quantity),
            Is(Flag),
            Is(JointParity),
            Is(ShortPhase),
            Binary(Quantity, &[Sub], Step),
            Binary(ShortPhase, &[Sub], Step),
            Binary(ShortLap, &[Mod], TWO),
        ],
        Cyclic => &[
            Is(Basic),
            Is(JointParity),
            Is(Phase),
            Is(Total),
            Binary(Size, &[Sub], Span),
            Binary(Phase, &[Sub], Step),
            Is(PhaseInStrides),
            Binary(Phase, &[Sub], Span),
            Binary(Phase, &[Sub], Phase),
            Binary(Lap, &[Sub], Lap),
            Binary(Phase, &[Mod], SMALL),
            Binary(Lap, &[Mod], TWO),
            Binary(Lap, &[Mod], SMALL),
            Binary(Total, &[Mod], SMALL),
            Binary(PhaseInStrides, &[Mod], TWO),
        ],
        CyclicValue => &[
            Is(Cyclic),
            Is(Lap),
            Binary(Count, &[Div], SMALL),
            Binary(Phase, &[Div], SMALL),
            Binary(Count, &[Mod], Modulus),
            Binary(Phase, &[Min], OFFSET),
        ],

        Quantity => &[Is(Heap), Is(Param)],
        Name => &[Is(Variable), Is(Param)],
        JointParity => &[Binary(Plain, &[Mod], TWO), Binary(Heap, &[Mod], TWO)],
        Facet => {
            &[Is(Quantity), Is(Flag), Is(JointParity), Forms(2, 2, Quantity), Forms(3, 1, Name), Unary(Abs, Difference)]
        }
        WideFacet => &[Is(Facet), Forms(3, 2, Name), Forms(4, 2, Name)],

        Argument => {
            &[Is(Heap), Binary(Heap, SIGNS, ONE), Binary(Heap, &[Div], TWO), Binary(Quantity, &[Gcd], Quantity)]
        }
        Factor => &[Apply(&[LeastPrime, OddPart], Argument), Apply(&[LargestFactor], Heap)],
        Member => &[Is(Basic), Is(Argument)],
        Factored => &[Is(Member), Is(Factor), Binary(Factor, &[Sub], Param)],
        FactoredValue => &[Is(Factored), Binary(Factor, &[Div], TWO)],
        Tally => &[Apply(&[PrimeFactors, DistinctPrimes, ExponentOfTwo], Argument), Apply(&[PrimeFactors], Factor)],
        Tallied => &[Is(Factored), Is(Tally), Binary(Tally, &[Mod], TWO), Binary(Tally, &[Sub], Tally)],
        TalliedValue => &[Is(Tallied), Is(FactoredValue), Binary(Tally, SIGNS, ONE), Apply(&[IndexOfLeastPrime], Heap)],

        Positive => &[AtLeast(1, Heap)],
        Lowered => &[Binary(Positive, &[Sub], ONE)],
        Word => &[Is(Heap), Is(Lowered), Binary(Heap, &[Add], ONE)],
        Bitwise => &[Is(Word), Binary(Word, &[And, Or, Xor], Word)],
        BitCount => &[Unary(Popcount, Bitwise), Apply(&[ExponentOfTwo, LowestClearBit, BinaryDigits], Bitwise)],
        SquaredSize => &[Apply(&[Square], Heap)],
        SquaredStride => &[Apply(&[Square], Stride)],
        Radicand => &[Is(Heap), Binary(SquaredSize, &[Div], SquaredStride)],
        ScaledRadicand => &[Is(Radicand), Binary(SMALL, &[Mul], Radicand)],
        Root => &[Unary(Isqrt, ScaledRadicand)],
        Beatty => &[Apply(&[TimesPhi, TimesRootTwo], Count)],
        Digital => &[
            Is(Basic),
            Is(Bitwise),
            Is(BitCount),
            Binary(BitCount, &[Mod], SMALL),
            Binary(Root, &[Mod], SMALL),
            Binary(Beatty, &[Sub], Size),
            Binary(Beatty, &[Sub], Beatty),
        ],
        DigitalValue => &[Is(Digital), Is(Root), Binary(TWO, &[Mul], Heap), Binary(BitCount, &[Add], ONE)],
    }
}
