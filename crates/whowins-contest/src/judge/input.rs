//! A judge's input once it is read: the cases that are answered, each with its params, inputs and counts.

use whowins_budget::Reservation;
use whowins_rules::{Datum, Diagnostic, Overrides, Span};
use whowins_words::{Words, words};

use super::words::Scanner;

pub(super) struct Case {
    /// Its entry in [`Input::params`].
    pub(super) params: usize,
    /// Where it starts in the text.
    pub(super) offset: usize,
}

/// A case that holds others.
pub(super) struct OuterCase {
    /// From 1, counting those that hold none.
    pub(super) number: usize,
    /// The index of its first inner case.
    pub(super) first: usize,
}

/// A negative input. Whether it is legal is known only once the params are.
#[derive(Clone)]
pub(super) struct Negative {
    pub(super) span: Span,
    /// What it stands for.
    pub(super) name: Words,
}

pub(super) struct Input<'a> {
    /// The distinct values of the params, in order of appearance.
    pub(super) params: Vec<Overrides>,
    pub(super) cases: Vec<Case>,
    /// Empty unless cases nest.
    pub(super) outer_cases: Vec<OuterCase>,
    /// The `width` variables of each case, in one list, since there may be millions.
    pub(super) variables: Vec<Datum>,
    /// The inputs and, where `print` may use them, the counts.
    pub(super) width: usize,
    /// The first in each case that has one, with the index of that case.
    pub(super) negatives: Vec<(usize, Negative)>,
    pub(super) warnings: Vec<Diagnostic>,
    pub(super) words: Scanner<'a>,
    pub(super) room: Reservation,
}

/// How messages name the case of that number, within the outer case of that number.
pub(super) fn case_name(number: usize, outer: Option<usize>) -> Words {
    match outer {
        Some(outer) => words!("case {number} within case {outer}", "第 {outer} 组数据中的第 {number} 组"),
        None => words!("case {number}", "第 {number} 组数据"),
    }
}

impl Input<'_> {
    /// The inputs of a case, then its counts. An input that is read as parts is the list of those.
    pub(super) fn variables(&self, case: usize) -> &[Datum] {
        &self.variables[case * self.width..][..self.width]
    }

    fn outer_case(&self, case: usize) -> Option<&OuterCase> {
        self.outer_cases[..self.outer_cases.partition_point(|outer| outer.first <= case)].last()
    }

    /// A case's number, from 1, within its outer case.
    pub(super) fn number(&self, case: usize) -> usize {
        case + 1 - self.outer_case(case).map_or(0, |outer| outer.first)
    }

    /// Whether two cases lie in different outer ones.
    pub(super) fn are_apart(&self, earlier: usize, later: usize) -> bool {
        self.outer_case(later).is_some_and(|outer| outer.first > earlier)
    }

    pub(super) fn name(&self, case: usize) -> Words {
        case_name(self.number(case), self.outer_case(case).map(|outer| outer.number))
    }

    /// The line on which a case starts.
    pub(super) fn line(&self, case: usize) -> usize {
        self.words.line(self.cases[case].offset)
    }

    /// Refuses a case with a negative input.
    pub(super) fn require_natural(&self, case: usize) -> Result<(), Diagnostic> {
        let found = self.negatives.binary_search_by_key(&case, |(own, _)| *own);
        found.map_or(Ok(()), |index| Err(self.refusal(&self.negatives[index].1)))
    }

    /// The error for a negative number where only natural ones are legal.
    pub(super) fn refusal(&self, Negative { span, name }: &Negative) -> Diagnostic {
        self.words
            .blame(*span, words!("{name} is negative", "{name}是负数"))
            .hint(words!("inputs and counts are natural numbers", "输入和数量必须是自然数"))
    }
}
