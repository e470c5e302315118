//! The grammar of terms. It is data: a new kind of term is a new line here, and none is there for one game.
//!
//! A grammar of all arithmetic would have too many terms of the sizes that matter, so the sorts keep to what people
//! write: short linear forms, folds over the variables, and remainders and quotients of those. No sort uses itself.

use whowins_rules::BinOp::{self, Add, And, Div, Gcd, Max, Min, Mod, Mul, Or, Sub, Xor};
use whowins_rules::UnOp::{self, Abs, Isqrt, Popcount};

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
}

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
}

use Production::{Binary, Fold, Is, LargestUpTo, Unary};
use Sort::*;

const ONE: Sort = Constants(&[1]);
const TWO: Sort = Constants(&[2]);
const OFFSET: Sort = Constants(&[1, 2]);
const SMALL: Sort = Constants(&[2, 3, 4]);
const SIGNS: &[BinOp] = &[Add, Sub];

/// The ways to make a term of `sort`. A leaf has none.
pub(super) fn productions(sort: Sort) -> &'static [Production] {
    match sort {
        Variable | Param | Constants(_) | Modulus | Written => &[],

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
        ],
        Left => &[Is(Variable), Is(Aggregate), Is(Linear), Is(Floor)],
        Exact => &[Is(Left), Binary(Variable, &[Sub], Left)],
        Amount => &[
            Is(Term),
            Is(Exact),
            Binary(Exact, &[Add], ONE),
            Binary(Exact, &[Sub], ONE),
            Binary(Shifted, &[Mod], Modulus),
            Binary(Shifted, &[Div], SMALL),
        ],
    }
}
