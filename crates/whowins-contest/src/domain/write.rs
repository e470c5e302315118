//! Writes cases as a judge's input.

use whowins_rules::Int;
use whowins_rules::format::Slot;

use super::{Case, Cases, Domain, Field};

/// How many cases one input may hold.
#[derive(Clone, Copy)]
pub(crate) struct Capacity {
    pub(crate) least: usize,
    /// `None` where the problem states no limit.
    pub(crate) most: Option<usize>,
}

impl Domain {
    /// For an input with the header of `case`. Under `cases n in`, the header makes the cases, so it stands alone.
    pub(crate) fn capacity(&self, case: &Case) -> Option<Capacity> {
        let exactly = |count| Capacity { least: count, most: Some(count) };
        let capacity = match (&self.layout.cases, &self.case_count) {
            (_, Some(entry)) => {
                let (low, high) = self.ends(entry, case, 0)?;
                Capacity {
                    least: low.to_usize()?.max(1),
                    most: entry.declared.then(|| high.to_usize().unwrap_or(usize::MAX)),
                }
            }
            (Cases::Counted(amount), _) => exactly(self.amount(amount, case)?),
            (Cases::Each(..), _) => exactly(1),
            _ if self.layout.fields.is_empty() => exactly(1),
            _ => Capacity { least: 1, most: None },
        };
        (capacity.least <= super::LONGEST_LIST && capacity.most != Some(0)).then_some(capacity)
    }

    /// What cases must share to stand in one input.
    pub(crate) fn header<'a>(&self, case: &'a Case) -> Vec<&'a [Int]> {
        self.entries.iter().zip(&case.0).filter(|(entry, _)| entry.in_header).map(|(_, numbers)| &numbers[..]).collect()
    }

    /// Single numbers share a line. A list has a line of its own, or one for each part where a part has several numbers.
    fn lines(&self, fields: &[Field], case: &Case, cases: usize) -> String {
        let of = |slot| {
            self.numbers(case, slot)
                .map_or(vec![cases.to_string()], |numbers| numbers.iter().map(Int::to_string).collect())
        };
        let single = |field: &Field| matches!(field, Field::Skip | Field::Number(_));
        let mut lines: Vec<Vec<String>> = Vec::new();
        for group in fields.chunk_by(|a, b| single(a) && single(b)) {
            match &group[0] {
                Field::Members(index, _) => lines.push(of(Slot::Param(*index))),
                Field::Parts(inputs, _) if inputs.len() == 1 => lines.push(of(Slot::Input(inputs[0]))),
                Field::Parts(inputs, _) => {
                    let columns: Vec<_> = inputs.iter().map(|&input| of(Slot::Input(input))).collect();
                    lines.extend(
                        (0..columns[0].len()).map(|item| columns.iter().map(|column| column[item].clone()).collect()),
                    );
                }
                _ => {
                    let word =
                        |field: &Field| if let Field::Number(slot) = field { of(*slot) } else { vec!["1".to_owned()] };
                    lines.push(group.iter().flat_map(word).collect());
                }
            }
        }
        lines.iter().map(|line| line.join(" ") + "\n").collect()
    }

    /// The input that holds `cases`, which share a header and fit its capacity.
    pub(crate) fn text(&self, cases: &[&Case]) -> String {
        let format = &self.layout;
        let mut text = self.lines(&format.header, cases[0], cases.len());
        for case in cases {
            let repeats = match format.cases {
                Cases::Each(..) if !format.fields.is_empty() => self.questions(case).map_or(0, |asked| asked.len()),
                _ => 1,
            };
            text += &self.lines(&format.fields, case, cases.len()).repeat(repeats);
        }
        if format.cases == Cases::UntilZero {
            let zeros = |field: &Field| match field {
                Field::Skip | Field::Number(_) => 1,
                Field::Members(_, amount) => self.amount(amount, &self.header_only(cases[0])).unwrap_or(0),
                Field::Parts(inputs, amount) => {
                    inputs.len() * self.amount(amount, &self.header_only(cases[0])).unwrap_or(0)
                }
            };
            text += &(vec!["0"; format.fields.iter().map(zeros).sum()].join(" ") + "\n");
        }
        text
    }

    /// `case` with zeros for all that is not in the header.
    fn header_only(&self, case: &Case) -> Case {
        let kept = |(entry, numbers): (&super::Entry, &Vec<Int>)| {
            if entry.in_header { numbers.clone() } else { vec![Int::ZERO] }
        };
        Case(self.entries.iter().zip(&case.0).map(kept).collect())
    }
}
