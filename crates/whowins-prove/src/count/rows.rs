//! Sets of rows as automata, and what an expression adds up to over them.

use whowins_budget::Budget;
use whowins_logic::{Compiler, Dfa, Form, Formula, Numeration, Track};
use whowins_rules::{BinOp, Cond, Int, Node, Num, UnOp};
use whowins_table::Listing;
use whowins_verify::translation::{Scope, Translator, tracks, value_track};
use whowins_words::words;

use super::members::Members;
use crate::obstacle::{Attempt, Obstacle};

/// The work for a product doubles with each factor that is no constant.
const MOST_FACTORS: usize = 10;

/// Works on sets of the rows in a box. A set reads the inputs, then the Grundy value where that is needed, and then any
/// other numbers that follow from those.
pub(super) struct Rows<'a> {
    ranges: &'a [(Int, Int)],
    /// By variable of an expression. Of the columns, only the Grundy value may be left in one.
    variables: Vec<Track>,
    translator: Translator,
    compiler: Compiler,
    budget: &'a Budget,
}

impl<'a> Rows<'a> {
    pub fn new(ranges: &'a [(Int, Int)], numeration: Numeration, budget: &'a Budget) -> Rows<'a> {
        let variables = [tracks(ranges.len()), vec![value_track(0); Listing::COLUMNS.len()]].concat();
        Rows { ranges, variables, translator: Translator::new(budget), compiler: Compiler::new(numeration), budget }
    }

    pub fn members<'b>(&'b self, set: &'b Dfa) -> Attempt<Members<'b>> {
        Ok(Members::new(set, self.ranges, self.budget)?)
    }

    /// The inputs that satisfy `formula`, with any further tracks that it has.
    pub fn satisfying(&mut self, formula: &Formula) -> Attempt<Dfa> {
        Ok(self.compiler.compile(formula, self.budget)?.over(&tracks(self.ranges.len()), self.budget)?)
    }

    /// Where `cond` holds.
    pub fn holding(&mut self, cond: &Cond) -> Attempt<Dfa> {
        let formula = self.translator.cond(cond, &Scope::of(&self.variables))?;
        self.satisfying(&formula)
    }

    /// Where `node` is an error.
    pub fn failing(&mut self, node: Node<'_>) -> Attempt<Dfa> {
        let formula = self.translator.fault(node, &Scope::of(&self.variables))?;
        self.satisfying(&formula)
    }

    /// Where `num` is `sign` times the number on `track`.
    pub fn equal(&mut self, num: &Num, sign: i32, track: Track) -> Attempt<Dfa> {
        let formula =
            self.translator.equals(num, &(&Form::track(track) * &sign.into()), &Scope::of(&self.variables))?;
        Ok(self.satisfying(&formula)?.over(&[track], self.budget)?)
    }

    /// The total of `num` over `set`, where it is no error.
    pub fn sum(&mut self, set: &Dfa, num: &Num) -> Attempt<Int> {
        self.product(set, &[], &[num])
    }

    /// The total over `set` of the product of the numbers on the tracks `factors` and of `nums`. It is multiplied out,
    /// as automata cannot read a product.
    fn product(&mut self, set: &Dfa, factors: &[Track], nums: &[&Num]) -> Attempt<Int> {
        self.budget.spend(20)?;
        if factors.len() > MOST_FACTORS {
            return Err(Obstacle::Outside(words!("a product of very many numbers", "很多个数的乘积")));
        }
        if set.is_empty() {
            return Ok(Int::ZERO);
        }
        let Some((first, rest)) = nums.split_first() else {
            let layer = |factor: &Track| set.tracks().partition_point(|track| track < factor);
            return Ok(self.members(set)?.total(&Vec::from_iter(factors.iter().map(layer)))?);
        };
        let mut times = |set: &Dfa, nums: &[&Num]| self.product(set, factors, &[nums, rest].concat());
        Ok(match first.plain() {
            Num::Const(value) => value * &times(set, &[])?,
            Num::Unary(UnOp::Neg, a, _) => -&times(set, &[a])?,
            Num::Binary(BinOp::Add, a, b, _) => &times(set, &[a])? + &times(set, &[b])?,
            Num::Binary(BinOp::Sub, a, b, _) => &times(set, &[a])? - &times(set, &[b])?,
            Num::Binary(BinOp::Mul, a, b, _) => times(set, &[a, b])?,
            Num::Binary(BinOp::Pow, a, b, _) if let Some(power @ 0..=MOST_FACTORS) = small(b) => {
                times(set, &vec![&**a; power])?
            }
            Num::Var(index) => self.product(set, &[factors, &[self.variables[*index]]].concat(), rest)?,
            Num::If(test, yes, no) => {
                let holds = self.holding(test)?;
                let mut total = Int::ZERO;
                for (side, num) in [(holds.complement(self.budget)?, &**no), (holds, &**yes)] {
                    total = &total + &self.product(&set.and(&side, self.budget)?, factors, &[&[num], rest].concat())?;
                }
                total
            }
            other => {
                // A track holds a natural number, so each sign has a set of its own.
                let track = value_track(1 + factors.len());
                let mut total = Int::ZERO;
                for sign in [1, -1] {
                    let signed = set.and(&self.equal(other, sign, track)?, self.budget)?;
                    total = &total + &(&self.product(&signed, &[factors, &[track]].concat(), rest)? * &sign.into());
                }
                total
            }
        })
    }
}

fn small(num: &Num) -> Option<usize> {
    num.constant()?.to_usize()
}
