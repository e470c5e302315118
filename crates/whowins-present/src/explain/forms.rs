//! The forms of a theorem that are no formula: rays, recurrences and arithmetic periods.

use whowins_prove::series::written;
use whowins_prove::{Proved, Series};

use super::Author;
use super::markdown::{code, text};
use crate::locale::say;
use crate::pattern::rays;

impl Author<'_> {
    /// The losing inputs as floors of multiples, where they are such.
    pub(super) fn on_rays(&self, theorem: &Proved) -> Option<String> {
        let found = theorem.rays(&self.budget).filter(|found| found.has_floors() && !self.nimbers)?;
        Some(text(&rays::sentence(found, &self.game.inputs, self.locale)))
    }

    /// A sentence for each recurrence, about the inputs.
    pub(super) fn other_forms(&self, theorem: &Proved) -> Vec<String> {
        let locale = self.locale;
        let sentence = |series: &Series| {
            let input = &self.game.inputs[0];
            let text = code(written(series, input));
            match series {
                Series::Period(_) => say!(
                    locale,
                    "The Grundy values grow by the same amount in each period: {text}.",
                    "SG 值每过一个周期都增加同样多：{text}。"
                ),
                Series::Linear(_) => say!(
                    locale,
                    "The losing values of `{input}` are the sequence {text}.",
                    "必败的 `{input}` 恰好是数列 {text}。"
                ),
                Series::Mex(_) => say!(
                    locale,
                    "The losing pairs, in either order, are {text}. Here `k` counts the earlier pairs, and `mex` is the \
                     least natural number in none of them.",
                    "必败的数对（不计顺序）恰好是 {text}。其中 `k` 是之前数对的个数，`mex` 是它们之中没有出现过的最小自然数。"
                ),
            }
        };
        theorem.series(&self.budget).iter().filter(|series| series.goal() == theorem.goal()).map(sentence).collect()
    }
}
