//! The runs of a game's one input, in words. They are exact as far as they go, and say nothing beyond.

use whowins_engine::input_runs::InputRun;
use whowins_prove::Goal;
use whowins_rules::{Game, Outcome};
use whowins_words::words;

use crate::Locale;
use crate::locale::say;

/// `4..15`, or `7` for a run of one.
pub(crate) fn extent(run: &InputRun) -> String {
    if run.first == run.last { run.first.to_string() } else { format!("{}..{}", run.first, run.last) }
}

/// How far the runs can be trusted.
pub(crate) fn scope(game: &Game, runs: &[InputRun], locale: Locale) -> Option<String> {
    let (name, first, last) = (game.inputs.first()?, &runs.first()?.first, &runs.last()?.last);
    Some(say!(
        locale,
        "A table of runs gives these values exactly for `{name}` in `{first}..{last}`, and says nothing beyond that.",
        "以下结果由分段表精确算出，适用于 `{name}` 在 `{first}..{last}` 之内的情形，范围之外未作断言。"
    ))
}

/// That sentence, and a line for each value.
pub(crate) fn lines(game: &Game, runs: &[InputRun], goal: Goal, locale: Locale) -> Vec<String> {
    let name = game.inputs.first().map_or("", String::as_str);
    let mut values: Vec<_> = runs.iter().filter_map(|run| run.value).collect();
    values.sort_by_key(|value| (value.grundy, value.outcome as u8));
    values.dedup();
    let line = |value: whowins_table::Value| {
        let extents: Vec<String> = runs.iter().filter(|run| run.value == Some(value)).map(extent).collect();
        let claim = match (value.grundy.filter(|_| goal == Goal::Grundy), value.outcome) {
            (Some(grundy), _) => words!("The Grundy value is {grundy}", " SG 值为 {grundy}"),
            (None, Outcome::Win) => words!("The first player wins", "先手必胜"),
            (None, Outcome::Lose) => words!("The first player loses", "先手必败"),
            (None, Outcome::Draw) => words!("It is a draw", "是平局"),
        };
        let extents = extents.join(", ");
        say!(locale, "{claim} for `{name} in {{{extents}}}`.", "当 `{name} in {{{extents}}}` 时{claim}。")
    };
    scope(game, runs, locale).into_iter().chain(values.into_iter().map(line)).collect()
}
