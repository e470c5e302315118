//! A misère law in the forms that people and programs want: the values of heaps, formulas, and a presentation.

use std::fmt;

use whowins_budget::Budget;
use whowins_rules::{Bounds, CmpOp, Cond, Int, Num, Outcome, PartRule, Position, Set};
use whowins_verify::laws::Formula;
use whowins_verify::laws::misere::{Algebra, Genus, GenusFormulas, MisereLaw, Quotient, Reach, Table};
use whowins_verify::{Cyclic, Expression, Goal, Period};

use super::refine::Products;
use crate::Formulas;
use crate::obstacle::{Attempt, bounded};
use crate::restate::{by_residues, coordinate_of, length};
use crate::synthesis::{self, Vocabulary};

/// What the search for a formula may spend, and how many characters a condition may take.
const FORMULA_STEPS: u64 = 5_000_000;
const LONGEST_TEXT: usize = 200;

/// The values of the heaps of a game whose state is one number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heaps {
    /// The least legal heap.
    pub least: usize,
    /// From 0 on, to the end of the first period or else as far as the law knows all. Those below `least` mean nothing.
    pub values: Vec<u32>,
    /// How they go on.
    pub period: Option<Period>,
}

impl Heaps {
    /// `None` where the law has no table, or the state is not one number.
    pub fn of(law: &MisereLaw) -> Option<Heaps> {
        let ([bounds], Reach::Table(_, table)) = (law.family().first().bounds(), law.reach()) else { return None };
        let least = bounds.low.to_usize().filter(|&least| least < 1 << 16)?;
        let period = if let Table::Repeating(repeating) = table { Some(repeating.table.period) } else { None };
        let known =
            (least..period.map_or(usize::MAX, Period::end)).map_while(|heap| table.at(Position::new(&[heap.into()])));
        Some(Heaps { least, values: std::iter::repeat_n(0, least).chain(known).collect(), period })
    }

    /// The heaps whose values pass `test`, as a condition that is right as far as the law reaches.
    pub fn condition(&self, test: impl Fn(u32) -> bool, budget: &Budget) -> Option<Cond> {
        let Some(period) = self.period else {
            let heaps = (self.least..self.values.len()).filter(|&heap| test(self.values[heap]));
            return Some(Cond::In(Num::Var(0), Set::Const(heaps.map(Int::from).collect())));
        };
        let cyclic = self.cyclic(period, |value| Some(test(value).into()));
        let condition = by_residues(&cyclic);
        cyclic.is_given_by(&Expression::Cond(condition.clone()), budget).ok()?.then_some(condition)
    }

    fn cyclic(&self, period: Period, label: impl Fn(u32) -> Option<i64>) -> Cyclic {
        let labelled = |(heap, &value): (usize, &u32)| label(value).filter(|_| heap >= self.least);
        Cyclic { values: self.values.iter().enumerate().map(labelled).collect(), period }
    }
}

/// The greatest number such that a list has every legal position with no number above it.
pub fn covered_up_to(law: &MisereLaw) -> Option<Int> {
    let Reach::Table(_, Table::Listed(listed)) = law.reach() else { return None };
    let mut tops = Vec::from_iter(listed.entries().filter_map(|(numbers, _)| numbers.iter().max()));
    tops.sort_unstable();
    let legal = |top: &Int| {
        let count = |Bounds { low, high }: &Bounds| &(high.as_ref().map_or(top, |high| high.min(top)) - low) + 1;
        law.family().first().bounds().iter().fold(Int::ONE, |all, bounds| &all * &count(bounds))
    };
    (0..tops.len()).rfind(|&index| legal(tops[index]) == Int::from(index + 1)).map(|index| tops[index].clone())
}

/// Who wins the sum that one list of inputs starts, where the law is about all parts and a short formula says it.
pub fn losing_starts(law: &MisereLaw, budget: &Budget) -> Formulas {
    let start = &law.family().rules().start;
    let draw = Cond::Const(false);
    if law.family().rules().starts_single() {
        let formula = losing_parts(law, budget).map(|lose| Formula::Outcome { lose, draw });
        return formula.map(|formula| Formulas::at_start(&formula, start, Goal::Outcome)).unwrap_or_default();
    }
    let Some(GenusFormulas { nimber, fickle }) = genus_formulas(law, budget) else { return Formulas::default() };
    let is_fickle = |part: &PartRule| {
        let at_part = fickle.substitute(&coordinate_of(part));
        Cond::any(part.copies.clone().map(|copies| copies.compare(CmpOp::Eq, 0)).into_iter().chain([at_part]))
    };
    let total = Formulas::at_start(&Formula::Grundy { value: nimber, vague: draw.clone() }, start, Goal::Grundy).grundy;
    let lose = total
        .map(|total| total.compare(CmpOp::Eq, Num::choice(Cond::all(start.iter().map(is_fickle)), 1.into(), 0.into())));
    Formulas { draw: lose.as_ref().map(|_| draw), lose, grundy: None }
}

/// Where a part is lost by itself.
fn losing_parts(law: &MisereLaw, budget: &Budget) -> Option<Cond> {
    if let (Reach::Table(algebra, _), Some(heaps @ Heaps { period: Some(_), .. })) = (law.reach(), Heaps::of(law)) {
        let lose = heaps.condition(|value| algebra.outcome(value) == Outcome::Lose, budget);
        return lose.filter(|lose| length(lose) <= LONGEST_TEXT);
    }
    let formulas = genus_formulas(law, budget)?;
    let is_plain = formulas == GenusFormulas::below_two(&formulas.nimber);
    let losing_value = if is_plain { 1.into() } else { Num::choice(formulas.fickle, 1.into(), 0.into()) };
    Some(formulas.nimber.compare(CmpOp::Eq, losing_value))
}

/// The genus of every position of a tame game in the rule language, where short formulas are shown to give it.
pub fn genus_formulas(law: &MisereLaw, budget: &Budget) -> Option<GenusFormulas> {
    match law.reach() {
        Reach::Automatic(automatic) => automatic.formulas.clone(),
        Reach::Lawful(lawful) => Some(lawful.formulas.clone()),
        Reach::Table(Algebra::Nim, _) => bounded(FORMULA_STEPS, budget, |budget| of_period(law, budget)).ok().flatten(),
        Reach::Table(..) => None,
    }
}

fn of_period(law: &MisereLaw, budget: &Budget) -> Attempt<Option<GenusFormulas>> {
    let Some(heaps @ Heaps { period: Some(period), .. }) = Heaps::of(law) else { return Ok(None) };
    budget.spend(20 * heaps.values.len() as u64)?;
    let cyclic = |label: fn(Genus) -> Option<i64>| heaps.cyclic(period, |code| label(Genus::of_code(code)));
    let mut vocabulary = Vocabulary::of_positions(law.family().first(), None);
    vocabulary.keep_periodic(period.period);
    let Some(nimber) = synthesis::number(&vocabulary, &cyclic(|genus| genus.nimber.to_i64()), budget)? else {
        return Ok(None);
    };
    let kinds = cyclic(|genus| Some(genus.is_fickle.into()));
    let mut conditions = [by_residues(&kinds), GenusFormulas::below_two(&nimber).fickle];
    conditions.sort_by_key(length);
    for fickle in conditions {
        if length(&fickle) <= LONGEST_TEXT && kinds.is_given_by(&Expression::Cond(fickle.clone()), budget)? {
            return Ok(Some(GenusFormulas { nimber, fickle }));
        }
    }
    Ok(None)
}

/// A product of generators: the exponent of each. It is written like `ab^2`, with `1` for the identity.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Word(pub Vec<usize>);

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (generator, &exponent) in self.0.iter().enumerate().filter(|(_, exponent)| **exponent > 0) {
            write!(f, "{}{}", char::from(b'a' + (generator % 26) as u8), "'".repeat(generator / 26))?;
            if exponent > 1 {
                write!(f, "^{exponent}")?;
            }
        }
        if self.0.iter().all(|&exponent| exponent == 0) { f.write_str("1") } else { Ok(()) }
    }
}

/// A quotient by generators and relations.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Presentation {
    /// The generators, which are the values of the first parts that need one.
    pub generators: Vec<Word>,
    /// Putting the right side of any of these for its left, for as long as one can, turns a product into its name.
    pub relations: Vec<(Word, Word)>,
    /// The name of each element.
    pub names: Vec<Word>,
}

impl Presentation {
    /// That of a quotient which the verifier has accepted. It costs less than that did, so it is never stopped.
    pub fn of(quotient: &Quotient, budget: &Budget) -> Presentation {
        let meter = &mut budget.meter_on_credit();
        let elements = Vec::from_iter(quotient.elements());
        let products = Products::of(0, &elements, |a, b| quotient.times(a, b), meter);
        let products = products.ok().flatten().expect("a quotient has few elements, and the meter never stops");
        let count = products.generators.len();
        let word = |generators: &[usize]| {
            Word((0..count).map(|own| generators.iter().filter(|&&other| other == own).count()).collect())
        };
        let names = Vec::from_iter(elements.iter().map(|&element| word(&products.word(products.place(element)))));
        let known = std::collections::BTreeSet::from_iter(&names);
        let changed = |word: &Word, generator: usize, exponent: usize| {
            let mut word = word.clone();
            word.0[generator] = exponent;
            word
        };

        let mut relations = Vec::new();
        for (generator, &value) in products.generators.iter().enumerate() {
            for (name, element) in
                names.iter().zip(0..).filter(|(name, _)| name.0[generator + 1..].iter().all(|&later| later == 0))
            {
                let longer = changed(name, generator, name.0[generator] + 1);
                let is_name_without =
                    |at: usize| longer.0[at] == 0 || known.contains(&changed(&longer, at, longer.0[at] - 1));
                if !known.contains(&longer) && (0..count).all(is_name_without) {
                    relations.push((longer, names[quotient.times(element, value as u32) as usize].clone()));
                }
            }
        }
        Presentation { generators: (0..count).map(|generator| word(&[generator])).collect(), relations, names }
    }
}
