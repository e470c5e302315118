//! Conditions made of a few atoms: a decision list, or an `if` with a short list on each side.
//!
//! A list is found by a beam search. Each step takes an atom that holds only on examples with one answer, and leaves
//! the others to the rest of the list.

use whowins_budget::Budget;
use whowins_rules::{BinOp, Cond, Num};

use super::atoms::{Atom, Atoms, Classes, Test};
use super::bits::Bits;
use super::plain::tidied;
use super::term::WORD;
use super::{Example, Vocabulary, cover, enumerate};
use crate::obstacle::Attempt;

/// A formula that costs no more than this is not worth bettering.
const GOOD_COST: u32 = 130;
/// What `and`, `or` and `if` cost.
pub(super) const JOIN: u32 = 16;
/// What the cheapest comparison costs, and about what a usual one does.
const LEAST_ATOM: u32 = 24;
const USUAL_ATOM: u32 = 30;
/// An `if` between conditions is hard to read, so it must be this much cheaper than a list.
const BRANCHING: u32 = 60;
/// A rule with exceptions is easy to take in, so it may cost this much more than other formulas.
const EXCEPTIONS: u32 = 80;
/// How many atoms are tried as such a rule.
const RULES: usize = 4;
/// How many tests are tried for an `if`.
const BRANCH_TESTS: usize = 32;

pub(super) struct Found {
    pub cond: Cond,
    pub cost: u32,
}

/// The examples on which a condition must hold, and those on which it must not.
pub(super) struct Split {
    pub yes: Bits,
    pub no: Bits,
}

impl Split {
    /// Those of its examples on which `atom` has the truth `holds`.
    fn given(&self, atom: &Atom, holds: bool) -> Split {
        let kept = |examples: &Bits| if holds { examples.and(&atom.holds) } else { examples.without(&atom.holds) };
        Split { yes: kept(&self.yes), no: kept(&self.no) }
    }

    /// The examples with `answer`, then the others.
    pub fn sides(&self, answer: bool) -> [&Bits; 2] {
        if answer { [&self.yes, &self.no] } else { [&self.no, &self.yes] }
    }

    /// The answer, where all its examples have the same.
    fn constant(&self) -> Option<Cond> {
        (self.yes.is_empty() || self.no.is_empty()).then(|| Cond::Const(!self.yes.is_empty()))
    }
}

/// Where `atom` has the truth `holds`, all examples have this `answer`.
struct Step {
    atom: Atom,
    holds: bool,
    answer: bool,
    /// The share of that answer's examples that it settles, less a little for its cost.
    merit: f64,
}

/// The best first steps of a list.
struct Beam<'a> {
    split: &'a Split,
    /// How many examples have the answer no, and yes.
    totals: [u32; 2],
    width: usize,
    /// The cheapest that settles all examples.
    last: Option<Step>,
    /// For each answer, the best that settle some.
    partial: [Vec<Step>; 2],
}

impl<'a> Beam<'a> {
    fn new(split: &'a Split, width: usize) -> Beam<'a> {
        Beam { split, totals: [split.no.count(), split.yes.count()], width, last: None, partial: Default::default() }
    }

    fn consider(&mut self, atom: &Atom) {
        for (answer, holds) in [(true, true), (false, true), (true, false), (false, false)] {
            let [own, other] = self.split.sides(answer);
            let is_pure = if holds { !atom.holds.meets(other) } else { atom.holds.covers(other) };
            if !is_pure {
                continue;
            }
            let total = self.totals[usize::from(answer)];
            let settled = if holds { atom.holds.shared(own) } else { total - atom.holds.shared(own) };
            let merit = f64::from(settled) / f64::from(total) - f64::from(atom.cost) / 400.0;
            let step = || Step { atom: atom.clone(), holds, answer, merit };
            if settled == total {
                // At one price, the atom itself reads better than the negation of its opposite.
                let rank = (atom.cost, holds != answer);
                if self.last.as_ref().is_none_or(|known| rank < (known.atom.cost, known.holds != known.answer)) {
                    self.last = Some(step());
                }
            } else if settled > 0 {
                let best = &mut self.partial[usize::from(answer)];
                let place = best.partition_point(|known| known.merit >= merit);
                if place < self.width {
                    best.insert(place, step());
                    best.truncate(self.width);
                }
            }
        }
    }

    /// The partial steps to try. Both answers get their turn, the better first.
    fn steps(&mut self) -> Vec<Step> {
        let by_answer = std::mem::take(&mut self.partial);
        let mut ranked: Vec<(usize, Step)> =
            by_answer.into_iter().flat_map(|best| best.into_iter().enumerate()).collect();
        ranked
            .sort_by(|(rank, step), (other_rank, other)| rank.cmp(other_rank).then(other.merit.total_cmp(&step.merit)));
        ranked.into_iter().take(self.width).map(|(_, step)| step).collect()
    }
}

/// A short condition that holds exactly on the examples whose value is not 0.
pub(super) fn fit(vocabulary: &Vocabulary, examples: &[Example], budget: &Budget) -> Attempt<Option<Cond>> {
    let split = Split {
        yes: Bits::of(examples, |example| example.value != 0),
        no: Bits::of(examples, |example| example.value == 0),
    };
    if let Some(constant) = split.constant() {
        return Ok(Some(constant));
    }
    let [terms] = enumerate([vocabulary.tier.terms], vocabulary, examples, budget)?;
    let atoms = Atoms::new(vocabulary, terms, examples, budget)?;
    Ok(atoms.separate(&split, budget)?.map(|found| found.cond))
}

/// The most that a condition may cost to be better than `found`.
fn to_beat(found: &Option<Found>, otherwise: u32) -> u32 {
    found.as_ref().map_or(otherwise, |found| found.cost.saturating_sub(1))
}

impl Atoms<'_> {
    /// The cheapest condition found: a short list, then a longer one, a rule with exceptions, and an `if`. For a
    /// family, a cover of regions takes the place of all but the first.
    pub(super) fn separate(&self, split: &Split, budget: &Budget) -> Attempt<Option<Found>> {
        let found = self.cheapest(split, budget)?;
        if self.vocabulary.frame.is_some() {
            return Ok(found);
        }
        Ok(found.map(|found| Found { cond: tidied(found.cond, self.vocabulary.turn), ..found }))
    }

    fn cheapest(&self, split: &Split, budget: &Budget) -> Attempt<Option<Found>> {
        let longest = self.vocabulary.tier.longest;
        let short = self.list(split, &[6], longest, budget)?;
        if short.is_some() && to_beat(&short, longest) <= GOOD_COST {
            return Ok(short);
        }
        if self.vocabulary.frame.is_some() {
            return Ok(cover::separate(self, split, to_beat(&short, longest), budget)?.or(short));
        }
        let long = self.list(split, &[4, 3, 2], to_beat(&short, longest), budget)?.or(short);
        let long = self.rule_with_exceptions(split, to_beat(&long, longest + EXCEPTIONS), budget)?.or(long);
        let limit = long.as_ref().map_or(longest, |long| long.cost.saturating_sub(BRANCHING));
        Ok(self.branch(split, limit, budget)?.or(long))
    }

    /// The cheapest condition within `limit` that is an atom which is mostly right, with a list of exceptions each way.
    /// A list alone seldom begins with the exceptions, as they settle so few examples.
    fn rule_with_exceptions(&self, split: &Split, limit: u32, budget: &Budget) -> Attempt<Option<Found>> {
        budget.spend(self.atoms.len() as u64)?;
        let [yes, no] = [split.yes.count(), split.no.count()];
        let mut rules = Vec::new();
        for atom in &self.atoms {
            let mistakes = yes - atom.holds.shared(&split.yes) + atom.holds.shared(&split.no);
            let (mistakes, holds) = (mistakes.min(yes + no - mistakes), 2 * mistakes <= yes + no);
            rules.extend((2 * mistakes < yes.min(no)).then_some((mistakes + atom.cost / 8, atom, holds)));
        }
        rules.sort_by_key(|&(demerit, ..)| demerit);
        let mut best = None;
        for (_, rule, holds) in rules.into_iter().take(RULES) {
            let Some(for_both) = to_beat(&best, limit).checked_sub(rule.cost + 2 * JOIN) else { continue };
            let missed = Split { yes: split.given(rule, !holds).yes, no: split.no.clone() };
            let Some(extra) = self.list(&missed, &[3], for_both, budget)? else { continue };
            let for_rest = for_both.saturating_sub(extra.cost);
            let Some(kept) = self.list(&split.given(rule, holds), &[3], for_rest, budget)? else { continue };
            let cost = rule.cost + 2 * JOIN + extra.cost + kept.cost;
            best = Some(Found { cond: Cond::any([extra.cond, Cond::all([self.write(rule, holds), kept.cond])]), cost });
        }
        Ok(best)
    }

    /// Whether people split cases on such a test: a small remainder, a threshold, or which of two numbers is larger.
    fn is_case_test(&self, atom: &Atom) -> bool {
        let term = &self.terms[atom.term];
        match (&atom.test, &term.num) {
            (Test::Equals(0), Num::Binary(BinOp::Mod, _, by, _)) => {
                by.constant().is_some_and(|by| *by <= 4.into()) && term.cost <= 52
            }
            (Test::AtMost(1), Num::Binary(BinOp::Max, ..)) => true,
            (Test::AtMost(bound @ 10..), Num::Var(_)) => self.vocabulary.constants.contains(bound),
            (Test::Equals(0), Num::Var(_)) | (Test::AtMost(-1 | 0), Num::Binary(BinOp::Sub, ..)) => atom.cost <= 45,
            _ => false,
        }
    }

    /// The cheapest `if` within `limit`.
    fn branch(&self, split: &Split, limit: u32, budget: &Budget) -> Attempt<Option<Found>> {
        let mut tests: Vec<&Atom> = self.atoms.iter().filter(|atom| self.is_case_test(atom)).collect();
        // There are few thresholds and many remainders, which must not crowd them out.
        tests.sort_by_key(|atom| !matches!(atom.test, Test::AtMost(1..)));
        let mut best = None;
        for test in tests.into_iter().take(BRANCH_TESTS) {
            let frame = test.cost + 2 * JOIN;
            let Some(for_else) = to_beat(&best, limit).checked_sub(frame + USUAL_ATOM) else { continue };
            let Some(otherwise) = self.list(&split.given(test, false), &[3], for_else, budget)? else { continue };
            let for_then = (for_else + USUAL_ATOM).saturating_sub(otherwise.cost);
            let Some(then) = self.list(&split.given(test, true), &[3], for_then, budget)? else { continue };
            // With a constant side it would be a list.
            if [&then, &otherwise].iter().all(|side| !matches!(side.cond, Cond::Const(_))) {
                let cost = frame + then.cost + otherwise.cost;
                let cond = Cond::If(Box::new(self.write(test, true)), Box::new(then.cond), Box::new(otherwise.cond));
                best = Some(Found { cond, cost });
            }
        }
        Ok(best)
    }

    /// The cheapest decision list found within `limit`; `widths` says how many first steps to try at each depth.
    fn list(&self, split: &Split, widths: &[usize], limit: u32, budget: &Budget) -> Attempt<Option<Found>> {
        if let Some(cond) = split.constant() {
            return Ok(Some(Found { cond, cost: 0 }));
        }
        let affordable = &self.atoms[..self.atoms.partition_point(|atom| atom.cost <= limit)];
        budget.spend((affordable.len() + 8 * self.classes.len()) as u64)?;
        let mut beam = Beam::new(split, widths.first().copied().unwrap_or(0));
        affordable.iter().for_each(|atom| beam.consider(atom));
        for classes in &self.classes {
            let lists = [true, false].into_iter().filter_map(|answer| self.among(classes, split, answer));
            lists.filter(|atom| atom.cost <= limit).for_each(|atom| beam.consider(&atom));
        }

        let alone =
            |step: &Step| Found { cond: self.write(&step.atom, step.holds == step.answer), cost: step.atom.cost };
        let mut best = beam.last.as_ref().map(alone);
        for Step { atom, holds, answer, .. } in beam.steps() {
            let for_rest = to_beat(&best, limit).saturating_sub(atom.cost + JOIN);
            if for_rest >= LEAST_ATOM
                && let Some(rest) = self.list(&split.given(&atom, !holds), &widths[1..], for_rest, budget)?
            {
                let cond = if answer {
                    Cond::any([self.write(&atom, holds), rest.cond])
                } else {
                    Cond::all([self.write(&atom, !holds), rest.cond])
                };
                best = Some(Found { cond, cost: atom.cost + JOIN + rest.cost });
            }
        }
        Ok(best)
    }

    /// The atom that lists the values of a term at which all examples have `answer`, if there are several.
    fn among(&self, classes: &Classes, split: &Split, answer: bool) -> Option<Atom> {
        let [own, other] = split.sides(answer);
        let mut pure = classes.levels.iter().filter(|level| !level.equal.meets(other) && level.equal.meets(own));
        let [first, second] = [pure.next()?, pure.next()?];
        let mut values = vec![first.value, second.value];
        let mut holds = first.equal.or(&second.equal);
        for level in pure {
            values.push(level.value);
            holds = holds.or(&level.equal);
        }
        // A run is written by its ends.
        let unwritten = values.windows(3).filter(|three| three[0] + 2 == three[2]).count();
        let cost = self.terms[classes.term].cost + WORD + 2 + (WORD + 1) * (values.len() - unwritten) as u32;
        Some(Atom { term: classes.term, test: Test::Among(values), cost, holds })
    }
}
