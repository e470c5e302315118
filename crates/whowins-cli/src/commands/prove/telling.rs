//! A pattern in words.

use unicode_width::UnicodeWidthStr;
use whowins::{Automaton, Game, Integer, Pattern, Status};
use whowins_words::{Words, words};

use super::Args;
use crate::commands::solve::tuple;
use crate::context::{Context, Paint};
use crate::document;

pub(super) struct Telling<'a> {
    pub game: &'a Game,
    pub pattern: &'a Pattern,
    pub args: &'a Args,
    pub context: &'a Context,
}

/// A word of the library's, such as an outcome or a status.
fn term(name: &str) -> Words {
    let chinese = match name {
        "win" => "必胜",
        "lose" => "必败",
        "draw" => "平局",
        "proved" => "已证明",
        "conjecture" => "猜想",
        "unknown" => "未知",
        "refuted" => "已推翻",
        other => other,
    };
    words!("{name}", "{chinese}")
}

impl Telling<'_> {
    pub fn lines(&self) -> Vec<Words> {
        let pattern = self.pattern;
        let given_by = words!("given by", "下式");
        let mut lines = vec![self.verdict()];
        lines.extend(pattern.given.iter().map(|premise| words!("Given: {premise}", "前提：{premise}")));
        // One on digits is for programs.
        lines.extend(pattern.automaton.iter().filter(|it| it.numeration.is_none()).flat_map(|it| self.automaton(it)));
        lines
            .extend(pattern.score.iter().map(|score| self.stating(words!("The score is", "分差为"), &given_by, score)));
        lines.extend(
            pattern
                .grundy
                .iter()
                .map(|grundy| self.stating(words!("The Grundy value is", "SG 值为"), &given_by, grundy)),
        );
        if self.has_only_outcomes() {
            lines.push(self.context.paint(Paint::Green, words!("Who wins is proved.", "胜负已经证明。")));
        }
        lines.extend(self.losses());
        lines.extend(self.draws());
        lines.extend(pattern.statement.iter().map(Words::verbatim));
        if !pattern.first_losing.is_empty() {
            let listed = words!(", ", "、").between(pattern.first_losing.iter().map(|inputs| tuple(inputs)));
            lines.push(words!("The first losing inputs are {listed}.", "最前面的几个必败态是 {listed}。"));
        }
        lines.extend(self.period());
        lines.extend(
            pattern.checked.iter().map(|checked| {
                words!("Every input up to {checked} was computed.", "不超过 {checked} 的输入都已算过。")
            }),
        );
        lines.extend(pattern.evidence.iter().map(Words::verbatim));
        lines.extend(self.rows());
        lines
    }

    /// Rows of equally many cells, as lines with the columns under one another.
    fn aligned(&self, rows: &[Vec<Words>]) -> Vec<Words> {
        let rows: Vec<Vec<String>> =
            rows.iter().map(|row| row.iter().map(|cell| self.context.said(cell)).collect()).collect();
        let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
        let line = |row: &Vec<String>| {
            let cells =
                row.iter().zip(&widths).map(|(cell, width)| format!("  {cell}{}", " ".repeat(width - cell.width())));
            Words::verbatim(cells.collect::<String>().trim_end())
        };
        rows.iter().map(line).collect()
    }

    /// An automaton as a sentence and a table.
    fn automaton(&self, automaton: &Automaton) -> Vec<Words> {
        let Automaton { tells, reads, member, classes, next, values, .. } = automaton;
        let value = match *tells {
            "grundy" => words!("Grundy value", " SG 值"),
            "outcome" => words!("outcome for the player who starts", "先手的胜负"),
            _ => words!("score", "分差"),
        };
        let header = [words!("state", "状态")]
            .into_iter()
            .chain(classes.iter().map(Words::verbatim))
            .chain([words!("at the end", "读完时")]);
        let row = |(state, (targets, value)): (usize, (&Vec<usize>, &Option<String>))| {
            let numbers = [&state].into_iter().chain(targets).map(Words::verbatim);
            numbers.chain([term(value.as_deref().unwrap_or("-"))]).collect()
        };
        let rows: Vec<Vec<Words>> =
            [header.collect()].into_iter().chain(next.iter().zip(values).enumerate().map(row)).collect();
        let lead = words!(
            "This automaton gives the {value}. It starts in state 0, and reads each {member} in {reads}:",
            "这个自动机给出{value}。它从状态 0 出发，依次读入 {reads} 中的每个 {member}："
        );
        [lead].into_iter().chain(self.aligned(&rows)).collect()
    }

    /// A table with a row for each combination of the varied params.
    fn rows(&self) -> Vec<Words> {
        let names = self.args.varied().unwrap_or_default().into_iter().map(|(name, _)| Words::verbatim(name));
        let formula = if self.args.wants_grundy() {
            words!("Grundy value", "SG 值")
        } else {
            words!("loses when", "必败的条件")
        };
        let header = names
            .chain([words!("status", "状态"), words!("period", "周期"), words!("from", "起点"), formula])
            .collect();
        let row = |(values, row): &(Vec<Integer>, Pattern)| {
            let formula = if self.args.wants_grundy() { &row.grundy } else { &row.lose };
            let period = row.period.as_ref().map(Words::verbatim).or(row.aperiodic.then(|| words!("none", "无")));
            let known = [period, row.preperiod.as_ref().map(Words::verbatim), formula.as_ref().map(Words::verbatim)];
            let cells = values.iter().map(Words::verbatim).chain([term(row.status.name())]);
            cells.chain(known.map(|cell| cell.unwrap_or_else(|| Words::verbatim("-")))).collect()
        };
        let rows: Vec<Vec<Words>> = [header].into_iter().chain(self.pattern.rows.iter().map(row)).collect();
        if self.pattern.rows.is_empty() { Vec::new() } else { self.aligned(&rows) }
    }

    /// Whether the outcomes are proved, and the Grundy values that were asked for are not.
    fn has_only_outcomes(&self) -> bool {
        self.pattern.outcomes_proved && self.args.wants_grundy() && self.pattern.status != Status::Proved
    }

    fn verdict(&self) -> Words {
        let pattern = self.pattern;
        let mut verdict = match pattern.status {
            Status::Proved => self.context.paint(Paint::Green, words!("Proved", "已证明")),
            Status::Conjecture => self.context.paint(Paint::Yellow, words!("Conjecture, not proved", "猜想，未证明")),
            Status::Refuted => self.context.paint(Paint::Red, words!("Refuted", "已推翻")),
            _ => self.context.paint(Paint::Yellow, words!("Unknown", "未知")),
        };
        let scope = match pattern.status {
            _ if self.has_only_outcomes() => Some(words!(", as to the Grundy values", "（就 SG 值而言）")),
            Status::Proved if self.game.input_types().iter().any(|kind| kind != "number") => {
                Some(words!(" for every length, whatever the members", "：对任意长度、任意元素都成立"))
            }
            Status::Proved => Some(words!(" for all legal inputs", "：对所有合法输入成立")),
            _ => None,
        };
        verdict.push(&scope.clone().unwrap_or_default());
        if !pattern.free_params.is_empty() {
            let link = if scope.is_some() { " and" } else { ", for" };
            let free = pattern.free_params.join(", ");
            verdict.push(&words!("{link} every {free}", "，{free} 可取任意值"));
        }
        if !pattern.params.is_empty() {
            let param = |(name, value): &(String, String)| format!("{name} = {}", document::shortened(value));
            let params = words!(", ", "，").between(pattern.params.iter().map(param));
            verdict.push(&words!(", with {params}", "，其中 {params}"));
        }
        words!("{verdict}.", "{verdict}。")
    }

    /// A sentence that ends in a formula. One that starts with `if` cannot go on a sentence, so `bridge` leads to it.
    fn stating(&self, lead: Words, bridge: &Words, formula: &str) -> Words {
        let strong = self.context.paint(Paint::Bold, formula);
        if formula.starts_with("if ") {
            words!("{lead} {bridge}:\n  {strong}", "{lead}{bridge}：\n  {strong}")
        } else {
            words!("{lead} {strong}", "{lead} {strong}")
        }
    }

    fn exactly_when(&self, lead: Words, condition: &str) -> Words {
        self.stating(words!("{lead} exactly when", "{lead}，当且仅当"), &words!("this is true", "下式成立"), condition)
    }

    fn losses(&self) -> Option<Words> {
        let [first, _] = self.game.players();
        Some(match self.pattern.lose.as_deref()? {
            "false" => words!("{first}, who starts, never loses.", "先手 {first} 不会输。"),
            "true" => words!("{first}, who starts, always loses.", "先手 {first} 总是必败。"),
            lose => self.exactly_when(words!("{first}, who starts, loses", "先手 {first} 必败"), lose),
        })
    }

    fn draws(&self) -> Option<Words> {
        match self.pattern.draw.as_deref() {
            Some("false") => None,
            Some(draw) => Some(self.exactly_when(words!("It is a draw", "结果是平局"), draw)),
            None if self.pattern.lose.is_none() || self.args.has_claim() => None,
            None => Some(words!(
                "Some of the other inputs are draws; no short formula was found for those.",
                "其余的输入中有一些是平局；没有找到它们的简短公式。"
            )),
        }
    }

    fn period(&self) -> Option<Words> {
        let pattern = self.pattern;
        let values =
            if self.args.wants_grundy() { words!("Grundy values", "SG 值") } else { words!("outcomes", "胜负") };
        let was_sought = self.game.input_types() == ["number"] && self.args.vary.is_empty() && !self.args.has_claim();
        match (&pattern.period, &pattern.preperiod) {
            (Some(period), Some(preperiod)) => Some(words!(
                "The {values} have period {period} and preperiod {preperiod}.",
                "从 {preperiod} 起，{values}以 {period} 为周期。"
            )),
            _ if pattern.aperiodic && pattern.arithmetic_period.is_none() => {
                Some(words!("No period of the {values} can exist.", "{values}不可能有周期。"))
            }
            _ if was_sought && pattern.free_params.is_empty() && pattern.status != Status::Proved => {
                Some(words!("No period has been found yet.", "目前还没有找到周期。"))
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use clap::Parser;
    use whowins::ProveOptions;
    use whowins_json::reply;

    use super::*;
    use crate::commands::Command;

    /// The binary has no flag for steps, and a limit on time would make this depend on the machine.
    #[test]
    fn proved_outcomes_are_shown_where_the_grundy_values_are_unknown() {
        let cli = crate::Cli::parse_from(["whowins", "prove", "wythoff", "--grundy"]);
        let Command::Prove(args) = &cli.command else { panic!("another command") };
        let context = &Context::new(cli.common, Default::default());
        let budget = context.budget.with_timeout(Duration::from_secs(3600)).with_steps(100_000_000);
        let game = &Game::builtin("wythoff").unwrap();
        let pattern = &game.prove(&ProveOptions::default().with_grundy(), &budget).unwrap();
        let lines =
            Telling { game, pattern, args, context }.lines().iter().map(ToString::to_string).collect::<Vec<_>>();
        assert!(
            lines[0].ends_with(", as to the Grundy values.") && lines[1].contains("Who wins is proved."),
            "{lines:?}"
        );
        let json = whowins_json::to_text(&reply::Prove::of(pattern, &[]));
        assert!(json.starts_with(r#"{"status":"unknown""#) && json.ends_with(r#""outcomes_proved":true}"#), "{json}");
    }
}
