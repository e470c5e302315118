//! The section of an editorial that lists the runs of the input.

use whowins_engine::input_runs::InputRun;
use whowins_rules::Outcome;

use super::Author;
use super::markdown::{code, table};
use crate::locale::say;
use crate::runs::{extent, scope};

impl Author<'_> {
    pub(super) fn input_runs(&mut self, runs: &[InputRun]) {
        let locale = self.locale;
        let has_grundy = runs.iter().any(|run| run.value.is_some_and(|value| value.grundy.is_some()));
        self.section("All values within the limits", "数据范围内的全部结果");
        let why = say!(
            locale,
            "The value stays the same over long stretches. A whole stretch is settled at once, from the options that all \
             of its positions have and those that any of them may have.",
            "结果在很长的区间上保持不变。根据区间内所有局面都有的后继，以及其中任一局面可能有的后继，可以一次确定整个区间。"
        );
        self.paragraph([why].into_iter().chain(scope(self.game, runs, locale)));
        let mut header = vec![code(self.game.inputs.join(", "))];
        header.extend(has_grundy.then(|| code("G")));
        header.push(say!(locale, "for the player who starts", "先手的胜负"));
        let row = |run: &InputRun| {
            let value = run.value?;
            let word = locale.word(value.outcome);
            let word = if value.outcome == Outcome::Lose { format!("**{word}**") } else { word.to_owned() };
            let grundy = value.grundy.map(|grundy| grundy.to_string());
            Some([code(extent(run))].into_iter().chain(grundy).chain([word]).collect::<Vec<_>>())
        };
        self.write(table(&header, runs.iter().filter_map(row)));
    }
}
