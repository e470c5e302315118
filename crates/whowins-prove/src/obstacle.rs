//! Why there is no theorem.

use std::fmt;

use whowins_budget::{Budget, Stop};
use whowins_rules::{Diagnostic, Error};
use whowins_words::{Words, words};

/// Why there is no theorem. Only after a [`Obstacle::Stop`] can a larger budget help.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// A budget ran out.
    Stop(Stop),
    /// The rules use something that the logic lacks, named like "`squares`" or "a product of two variables".
    Outside(Words),
    /// Likewise the user's claim.
    Claim(Words),
    /// The checker's language cannot state the proof, for this reason.
    Unstatable(Words),
    /// The rules fail at some legal position, or the question has no meaning for them.
    Rules(Diagnostic),
    /// The checkpoint cannot be used.
    Checkpoint(Diagnostic),
    /// Sums under misère play do not follow from their parts.
    MisereSums,
    /// Only the rule of misère Nim can be exported.
    Untamed,
    /// Larger parts need ever larger monoids.
    GrowingQuotient,
    /// No ranking shows that play ends.
    NoRanking,
    /// Every guesser has reached its largest table.
    NoPattern,
    /// No formula or automaton of the grammar fits a game on lists.
    NoRule,
    /// The rules of such a game, or its formula, use something that the logic lacks.
    Beyond(Words),
    /// This step of an induction over lists was not shown.
    Unshown(Words),
    /// This obligation of a law was not shown.
    Undecided(Words),
    /// Its automata grew too large.
    TooHard,
    /// The formula contradicts the rules at some position, so it is false.
    Inconsistent,
}

pub(crate) type Attempt<T> = Result<T, Obstacle>;

impl From<Stop> for Obstacle {
    fn from(stop: Stop) -> Obstacle {
        Obstacle::Stop(stop)
    }
}

impl From<Error> for Obstacle {
    fn from(error: Error) -> Obstacle {
        match error {
            Error::Stop(stop) => Obstacle::Stop(stop),
            Error::Input(cause) => Obstacle::Rules(cause),
        }
    }
}

impl From<whowins_verify::Error> for Obstacle {
    fn from(error: whowins_verify::Error) -> Obstacle {
        match error {
            whowins_verify::Error::Stop(stop) => Obstacle::Stop(stop),
            whowins_verify::Error::Outside(what) => Obstacle::Outside(what),
            whowins_verify::Error::Rules(cause) => Obstacle::Rules(cause),
        }
    }
}

impl From<whowins_logic::Error> for Obstacle {
    fn from(error: whowins_logic::Error) -> Obstacle {
        whowins_verify::Error::from(error).into()
    }
}

/// Runs a search that can be done without. Spending its own `steps`, or leaving the logic, just finds nothing.
pub(crate) fn bounded<T>(
    steps: u64,
    budget: &Budget,
    search: impl FnOnce(&Budget) -> Attempt<Option<T>>,
) -> Attempt<Option<T>> {
    match search(&budget.with_steps(steps)) {
        Err(Obstacle::Stop(Stop::Steps | Stop::Memory) | Obstacle::Outside(_)) => {
            budget.check()?;
            Ok(None)
        }
        other => other,
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reason = match self {
            Obstacle::Stop(Stop::Cancelled) => words!("the search was interrupted", "搜索被中断"),
            Obstacle::Stop(Stop::Memory) => {
                words!(
                    "the search ran out of memory before it found a pattern that it could prove",
                    "还没找到可以证明的规律，内存就用完了"
                )
            }
            Obstacle::Stop(_) => {
                words!(
                    "the search ran out of time before it found a pattern that it could prove",
                    "在限定的时间内没有找到可以证明的规律"
                )
            }
            Obstacle::Outside(what) => {
                words!("the rules use {what}, which the prover's logic lacks", "规则用到了{what}，证明器的逻辑无法表达")
            }
            Obstacle::Claim(what) => words!(
                "the claim uses {what}, which the prover's logic lacks",
                "命题用到了{what}，证明器的逻辑无法表达"
            ),
            Obstacle::Unstatable(why) => {
                words!("this format cannot state the proof: {why}", "这种格式无法表述该证明：{why}")
            }
            Obstacle::Rules(cause) | Obstacle::Checkpoint(cause) => cause.cause().clone(),
            Obstacle::MisereSums => words!(
                "misère sums need a tame game or a finite quotient, and neither was found for all parts",
                "反常规则下的和需要游戏是驯服的，或者有有限的反常商，而对所有部分两者都没有找到"
            ),
            Obstacle::Untamed => words!(
                "the game was not shown to be tame, and a misère quotient is checked by a computation that no formula states",
                "没能证明游戏是驯服的，而反常商是靠计算验证的，无法写成公式"
            ),
            Obstacle::GrowingQuotient => {
                words!("the misère quotient keeps growing with the parts", "反常商随着各部分增大而不断变大")
            }
            Obstacle::NoRule => words!(
                "no formula or automaton that was tried fits the solved cases",
                "试过的公式和自动机都不符合已求解的情形"
            ),
            Obstacle::Beyond(what) => {
                words!("it would need {what}, which the prover's logic lacks", "这需要{what}，证明器的逻辑无法表达")
            }
            Obstacle::Unshown(step) => {
                words!("the prover could not show for every length that {step}", "证明器没能对所有长度证明“{step}”")
            }
            Obstacle::Undecided(step) => words!("the prover could not show that {step}", "证明器没能证明“{step}”"),
            Obstacle::TooHard => words!("the prover's automata grew too large", "证明器的自动机变得太大"),
            Obstacle::Inconsistent => {
                words!("the formula contradicts the rules at some position", "公式在某个局面与规则矛盾")
            }
            Obstacle::NoRanking => words!("nothing was found that shows that play ends", "无法证明游戏一定会结束"),
            Obstacle::NoPattern => {
                words!("the largest tables show no pattern that could be proved", "最大的表中也没有可以证明的规律")
            }
        };
        reason.fmt(f)
    }
}
