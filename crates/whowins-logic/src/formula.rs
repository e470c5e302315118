//! First-order formulas over the natural numbers. The constructors simplify as they build.

use std::collections::BTreeSet;
use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use crate::{Dfa, Form, Numeration, Track};

/// A property of the digits of one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pattern {
    /// It is a power of this base.
    Power(u64),
    /// It is a Fibonacci number.
    Fibonacci,
    /// It has this digit in this base; 0 has the digit 0.
    #[allow(missing_docs)]
    HasDigit { digit: u8, base: u8 },
    /// It has `count` ones in binary, or that many modulo `modulus`.
    #[allow(missing_docs)]
    Ones { count: u32, modulus: Option<u32> },
}

impl Pattern {
    /// The numeration that recognises it.
    pub fn numeration(self) -> Option<Numeration> {
        match self {
            Pattern::Power(base) => {
                (2..=u8::MAX).find(|&root| u64::from(root).pow(base.ilog(root.into())) == base).map(Numeration::Base)
            }
            Pattern::Fibonacci => Some(Numeration::FIBONACCI),
            Pattern::HasDigit { base, .. } => Some(Numeration::Base(base)),
            Pattern::Ones { .. } => Some(Numeration::Base(2)),
        }
    }
}

/// A formula with a name, to be stated on other tracks.
#[derive(Debug)]
pub struct Predicate {
    /// What it is called where it is written out.
    pub name: &'static str,
    /// Its parameters, ascending; they include every free track of the body.
    pub tracks: Vec<Track>,
    /// What it says.
    pub body: Formula,
}

/// A statement about natural numbers.
#[derive(Clone, Debug)]
pub enum Formula {
    /// True or false.
    Const(bool),
    /// The form is 0.
    Zero(Form),
    /// The form is at most 0.
    NonPositive(Form),
    /// The form is a multiple of this positive number.
    Multiple(Form, BigInt),
    /// The track's digits have this pattern.
    Has(Track, Pattern),
    /// Each bit of the third track is `table[2 * x + y]` for the bits x and y of the first two. The tracks are
    /// distinct, and `table[0]` is false.
    Bitwise([bool; 4], [Track; 3]),
    /// The automaton's output is not 0.
    Accepts(Dfa),
    /// A formula that is used often, and so compiled once.
    Shared(Arc<Formula>),
    /// A predicate, on these ascending tracks.
    Call(Arc<Predicate>, Vec<Track>),
    /// Negation.
    Not(Box<Formula>),
    /// Conjunction.
    And(Vec<Formula>),
    /// Disjunction.
    Or(Vec<Formula>),
    /// Some values of these tracks make it true.
    Exists(Vec<Track>, Box<Formula>),
}

impl std::ops::Not for Formula {
    type Output = Formula;
    fn not(self) -> Formula {
        match self {
            Formula::Const(value) => Formula::Const(!value),
            Formula::NonPositive(form) => Formula::less(&Form::default(), &form),
            Formula::Not(inner) => *inner,
            other => Formula::Not(Box::new(other)),
        }
    }
}

impl Formula {
    /// `a == b`.
    pub fn equal(a: &Form, b: &Form) -> Formula {
        let form = a - b;
        form.value().map(Zero::is_zero).map_or(Formula::Zero(form), Formula::Const)
    }

    /// `a <= b`.
    pub fn at_most(a: &Form, b: &Form) -> Formula {
        let form = a - b;
        if !form.constant.is_positive() && form.terms.values().all(Signed::is_negative) {
            Formula::Const(true)
        } else if form.constant.is_positive() && form.terms.values().all(Signed::is_positive) {
            Formula::Const(false)
        } else {
            Formula::NonPositive(form)
        }
    }

    /// `a < b`.
    pub fn less(a: &Form, b: &Form) -> Formula {
        Formula::at_most(&(a + 1), b)
    }

    /// `form` is a multiple of the positive `modulus`.
    pub fn multiple(mut form: Form, modulus: &BigInt) -> Formula {
        form.terms.retain(|_, coefficient| !coefficient.is_multiple_of(modulus));
        form.value()
            .map(|value| value.is_multiple_of(modulus))
            .map_or_else(|| Formula::Multiple(form, modulus.clone()), Formula::Const)
    }

    /// The conjunction.
    pub fn all(items: impl IntoIterator<Item = Formula>) -> Formula {
        Formula::join(items, true)
    }

    /// The disjunction.
    pub fn any(items: impl IntoIterator<Item = Formula>) -> Formula {
        Formula::join(items, false)
    }

    fn join(items: impl IntoIterator<Item = Formula>, all: bool) -> Formula {
        let mut kept = Vec::new();
        for item in items {
            match item {
                Formula::Const(value) if value == all => {}
                Formula::Const(_) => return item,
                Formula::And(inner) if all => kept.extend(inner),
                Formula::Or(inner) if !all => kept.extend(inner),
                other => kept.push(other),
            }
        }
        match kept.len() {
            0 => Formula::Const(all),
            1 => kept.remove(0),
            _ if all => Formula::And(kept),
            _ => Formula::Or(kept),
        }
    }

    /// Marks it to be compiled once, however often its clones are used.
    #[must_use]
    pub fn shared(self) -> Formula {
        if matches!(self, Formula::Const(_) | Formula::Shared(_)) { self } else { Formula::Shared(Arc::new(self)) }
    }

    /// Some values of `tracks` make `body` true. A track that an equation fixes is substituted away.
    pub fn exists(tracks: &[Track], mut body: Formula) -> Formula {
        if tracks.is_empty() {
            return body;
        }
        if let Formula::Or(items) = body {
            return Formula::any(items.into_iter().map(|item| Formula::exists(tracks, item)));
        }
        for &track in tracks {
            let conjuncts = if let Formula::And(items) = &body { &items[..] } else { std::slice::from_ref(&body) };
            let solved =
                conjuncts.iter().filter_map(|conjunct| conjunct.solved_for(track)).min_by_key(|form| form.terms.len());
            if let Some(value) = solved
                && let Some(rest) = body.substitute(track, &value)
            {
                // A track is a natural number, so what stands for it must be one too.
                body = Formula::all([Formula::at_most(&Form::default(), &value), rest]);
            }
        }
        let free = body.free();
        let bound: Vec<Track> = tracks.iter().copied().filter(|track| free.contains(track)).collect();
        if bound.is_empty() { body } else { Formula::Exists(bound, Box::new(body)) }
    }

    fn solved_for(&self, track: Track) -> Option<Form> {
        let Formula::Zero(form) = self else { return None };
        let coefficient = form.terms.get(&track).filter(|coefficient| coefficient.abs().is_one())?;
        Some(&Form::track(track) - &(form * coefficient))
    }

    /// `None` where the track stands in a place that takes no form, or where a variable would be captured.
    fn substitute(&self, track: Track, value: &Form) -> Option<Formula> {
        let each =
            |items: &[Formula]| items.iter().map(|item| item.substitute(track, value)).collect::<Option<Vec<_>>>();
        Some(match self {
            Formula::Zero(form) => Formula::equal(&form.substitute(track, value), &Form::default()),
            Formula::NonPositive(form) => Formula::at_most(&form.substitute(track, value), &Form::default()),
            Formula::Multiple(form, modulus) => Formula::multiple(form.substitute(track, value), modulus),
            Formula::Not(inner) => !inner.substitute(track, value)?,
            Formula::And(items) => Formula::all(each(items)?),
            Formula::Or(items) => Formula::any(each(items)?),
            _ if !self.free().contains(&track) => self.clone(),
            Formula::Exists(bound, body) if bound.iter().all(|inner| !value.terms.contains_key(inner)) => {
                Formula::Exists(bound.clone(), Box::new(body.substitute(track, value)?))
            }
            _ => return None,
        })
    }

    /// Its direct parts.
    pub fn children(&self) -> &[Formula] {
        match self {
            Formula::Shared(inner) => std::slice::from_ref(inner),
            Formula::Call(predicate, _) => std::slice::from_ref(&predicate.body),
            Formula::Not(inner) | Formula::Exists(_, inner) => std::slice::from_ref(inner),
            Formula::And(items) | Formula::Or(items) => items,
            _ => &[],
        }
    }

    /// The nodes that cloning it copies.
    pub fn size(&self) -> usize {
        if matches!(self, Formula::Shared(_) | Formula::Call(..)) {
            1
        } else {
            1 + self.children().iter().map(Formula::size).sum::<usize>()
        }
    }

    /// The tracks that it speaks of.
    pub fn free(&self) -> BTreeSet<Track> {
        match self {
            Formula::Zero(form) | Formula::NonPositive(form) | Formula::Multiple(form, _) => {
                form.terms.keys().copied().collect()
            }
            Formula::Has(track, _) => BTreeSet::from([*track]),
            Formula::Bitwise(_, tracks) => BTreeSet::from(*tracks),
            Formula::Call(_, tracks) => tracks.iter().copied().collect(),
            Formula::Accepts(dfa) => dfa.tracks().iter().copied().collect(),
            Formula::Exists(bound, body) => body.free().into_iter().filter(|track| !bound.contains(track)).collect(),
            _ => self.children().iter().flat_map(Formula::free).collect(),
        }
    }

    /// Adds the numerations that its parts need; pure arithmetic needs none. `None` stands for one that we lack.
    pub fn needs(&self, needed: &mut Vec<Option<Numeration>>) {
        let own = match self {
            Formula::Has(_, pattern) => pattern.numeration(),
            Formula::Bitwise(..) => Some(Numeration::Base(2)),
            Formula::Accepts(dfa) => Some(dfa.numeration()),
            _ => return self.children().iter().for_each(|child| child.needs(needed)),
        };
        if !needed.contains(&own) {
            needed.push(own);
        }
    }
}
