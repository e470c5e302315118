//! Losing pairs of which each begins with the least number that is in no earlier one.

use std::collections::BTreeSet;

use whowins_budget::Budget;
use whowins_logic::{Dfa, Form, Formula, Track};
use whowins_rules::{Int, Outcome};

use super::{Mistake, constant, holds, illegal_terms, set_of};
use crate::LegalValues;
use crate::error::Result;
use crate::translation::{big, ints, naturals};

const A: Track = 0;
const B: Track = 1;
/// Another a, and two values of b − factor · a.
const OTHER: Track = 2;
const EXCESS: Track = 3;
const RIVAL: Track = 4;

/// The losing pairs, in either order, are some first ones, and then (a(k), b(k)), where k counts the pairs before it, a(k)
/// is the least natural number in none of those, and b(k) = factor · a(k) + gap · k + constant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MexPairs {
    first: Vec<[Int; 2]>,
    /// The factor, the gap and the constant.
    line: [Int; 3],
}

impl MexPairs {
    /// `None` unless the first pairs are natural, and the `line` plainly keeps b(k) from being below a(k), which is at
    /// most 2k.
    pub fn new(first: Vec<[Int; 2]>, line: [Int; 3]) -> Option<MexPairs> {
        let [factor, gap, constant] = &line;
        let spare = gap - if factor.is_zero() { 2 } else { 0 };
        let at_first = &(&spare * &first.len().into()) + constant;
        let is_natural = first.iter().flatten().chain([factor, &spare, &at_first]).all(|number| !number.is_negative());
        is_natural.then_some(MexPairs { first, line })
    }

    /// The pairs that are listed.
    pub fn first(&self) -> &[[Int; 2]] {
        &self.first
    }

    /// The factor of a(k), that of k, and the constant.
    pub fn line(&self) -> &[Int; 3] {
        &self.line
    }

    /// b(k) − factor · a(k).
    fn excess(&self, k: usize) -> Int {
        &(&self.line[1] * &k.into()) + &self.line[2]
    }

    /// The pairs after those that are listed.
    pub fn later(&self) -> impl Iterator<Item = [Int; 2]> {
        let mut seen = BTreeSet::from_iter(self.first.iter().flatten().cloned());
        let mut a = Int::ZERO;
        (self.first.len()..).map(move |k| {
            while seen.contains(&a) {
                a = &a + 1;
            }
            let pair = [a.clone(), &(&self.line[0] * &a) + &self.excess(k)];
            seen.extend(pair.clone());
            pair
        })
    }

    /// As a(k) rises, the earlier pairs are those with a less a; and b − factor · a grows by the gap from each to the next.
    pub(super) fn mistake(&self, known: &LegalValues, budget: &Budget) -> Result<Option<Mistake>> {
        let set = |tracks: &[Track], formula| set_of(known, tracks, formula, budget);
        let [a, b, other, excess, rival] = [A, B, OTHER, EXCESS, RIVAL].map(Form::track);
        let either = |pairs: &Dfa| Formula::any([Formula::Accepts(pairs.on(&[A, B])), holds(pairs, &[&b, &a])]);
        let is_sorted = || Formula::at_most(&a, &b);
        let factor = big(&self.line[0]);
        let lost = known.set(Outcome::Lose, budget)?.on(&[A, B]);
        let is = |form: &Form, value: &Int| Formula::equal(form, &constant(value));
        let listed = set(&[A, B], Formula::any(self.first.iter().map(|[x, y]| Formula::all([is(&a, x), is(&b, y)]))))?;
        let rest = set(&[A, B], Formula::all([either(&lost), is_sorted(), !either(&listed)]))?;

        let earlier_pair = |with: &Form| {
            Formula::exists(&[OTHER], Formula::all([Formula::less(&other, &a), holds(&rest, &[&other, with])]))
        };
        let is_taken = Formula::any(self.first.iter().flatten().map(|number| is(&a, number)).chain([earlier_pair(&a)]));
        let earlier = set(&[A, EXCESS], earlier_pair(&(&(&other * &factor) + &excess)))?;
        let has_excess = |track| Formula::Accepts(earlier.on(&[A, track]));
        let is_beaten = Formula::exists(&[RIVAL], Formula::all([has_excess(RIVAL), Formula::less(&excess, &rival)]));
        let own = &b - &(&a * &factor);
        let grows = [has_excess(EXCESS), !is_beaten, Formula::equal(&own, &(&excess + &constant(&self.line[1])))];
        let begins = [!Formula::exists(&[EXCESS], has_excess(EXCESS)), is(&own, &self.excess(self.first.len()))];
        let follows = Formula::any([Formula::all(begins), Formula::exists(&[EXCESS], Formula::all(grows))]);
        let due = set(&[A, B], Formula::all([!is_taken, is_sorted(), follows]))?;

        let legal = known.legal.on(&[A, B]);
        let claimed = set(&[A, B], Formula::any([either(&listed), either(&due)]))?;
        let differs = claimed.zip(&lost, |claimed, lost| u32::from((claimed != 0) != (lost != 0)), budget)?;
        let wrong = differs.and(&legal, budget)?;
        let is_illegal = Formula::all([Formula::Accepts(due), !either(&legal)]);
        // Only the mistakes with the least smaller number follow pairs that are all right.
        let sorted = Formula::all([Formula::any([either(&wrong), is_illegal]), is_sorted()]);
        let Some(mut inputs) = set(&[A, B], sorted)?.least(budget)?.map(ints) else { return Ok(None) };
        for is_least in [true, false] {
            if wrong.output(&naturals(&inputs), budget)? != 0 {
                return Ok(Some(Mistake { inputs, is_least }));
            }
            inputs.reverse();
        }
        Err(illegal_terms())
    }
}
