//! Whether a solution's output is right.

use std::ops::Range;

use whowins_budget::{Budget, Stop};
use whowins_rules::text;

/// How a solution's output is held against a right one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Comparison {
    /// Word by word, ignoring the case of ASCII letters, as Kattis does by default. Any usual encoding is read.
    #[default]
    Words,
    /// Byte for byte.
    Exact,
}

/// A line of a `print one of` that has more than one binding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    /// The bytes of the first line in the output, without its line break.
    pub place: Range<usize>,
    /// What may stand there instead.
    pub others: Vec<String>,
}

/// All the right outputs for one input.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Expected {
    pub(crate) text: String,
    /// In the order of their places, which do not overlap.
    pub(crate) choices: Vec<Choice>,
}

impl From<String> for Expected {
    fn from(text: String) -> Expected {
        Expected { text, choices: Vec::new() }
    }
}

/// As in C, the vertical tab is one.
fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// The words of `output` in lower case, with one space before, between and after them.
fn in_words(output: &[u8]) -> Vec<u8> {
    let mut words = Vec::with_capacity(output.len() + 2);
    words.push(b' ');
    for word in output.split(is_space).filter(|word| !word.is_empty()) {
        words.extend(word.iter().map(u8::to_ascii_lowercase).chain([b' ']));
    }
    words
}

/// Where `piece` ends in `words`, if it starts at `from`. A piece may begin or end within a word.
fn after_words(words: &[u8], from: usize, piece: &str) -> Option<usize> {
    piece.bytes().try_fold(from, |at, byte| match is_space(&byte) {
        true if words[at - 1] == b' ' => Some(at),
        true => (words.get(at) == Some(&b' ')).then_some(at + 1),
        false => (words.get(at) == Some(&byte.to_ascii_lowercase())).then_some(at + 1),
    })
}

impl Expected {
    /// The output that `judge` gives: the first line of each choice.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether there is more than one right output.
    pub fn has_choices(&self) -> bool {
        !self.choices.is_empty()
    }

    /// Where [`Expected::text`] may be changed, and how.
    pub fn choices(&self) -> &[Choice] {
        &self.choices
    }

    /// Adds `more` at its end.
    pub fn append(&mut self, more: &Expected) {
        let offset = self.text.len();
        let moved = |Choice { place, others }: &Choice| Choice {
            place: place.start + offset..place.end + offset,
            others: others.clone(),
        };
        self.choices.extend(more.choices.iter().map(moved));
        self.text += &more.text;
    }

    /// Whether `got` is one of the right outputs.
    pub fn accepts(&self, got: &[u8], comparison: Comparison, budget: &Budget) -> Result<bool, Stop> {
        budget.spend(got.len() as u64 / 4)?;
        if got == self.text.as_bytes() {
            return Ok(true);
        }
        if comparison == Comparison::Exact {
            let after =
                |from: usize, piece: &str| got[from..].starts_with(piece.as_bytes()).then(|| from + piece.len());
            return Ok(self.ends(0, after, budget)?.contains(&got.len()));
        }
        let _room = budget.reserve(2 * text::room_to_decode(got) + got.len() as u64)?;
        let decoded = text::decode(got, "the output").ok();
        let words = in_words(decoded.as_ref().map_or(got, |text| text.as_bytes()));
        let ends = self.ends(1, |from, piece| after_words(&words, from, piece), budget)?;
        Ok(ends.into_iter().any(|end| after_words(&words, end, " ") == Some(words.len())))
    }

    /// Every place where a right output can end. One line may be the start of another, so several stay open.
    fn ends(
        &self,
        start: usize,
        after: impl Fn(usize, &str) -> Option<usize>,
        budget: &Budget,
    ) -> Result<Vec<usize>, Stop> {
        let mut meter = budget.meter();
        let mut open = vec![start];
        let mut pass = |first: &str, others: &[String]| {
            let mut next = Vec::new();
            for piece in std::iter::once(first).chain(others.iter().map(String::as_str)) {
                meter.tick(open.len() as u64 * (1 + piece.len() as u64 / 4))?;
                next.extend(open.iter().filter_map(|&from| after(from, piece)));
            }
            next.sort_unstable();
            next.dedup();
            open = next;
            Ok::<(), Stop>(())
        };
        let mut done = 0;
        for Choice { place, others } in &self.choices {
            pass(&self.text[done..place.start], &[])?;
            pass(&self.text[place.clone()], others)?;
            done = place.end;
        }
        pass(&self.text[done..], &[])?;
        Ok(open)
    }
}
