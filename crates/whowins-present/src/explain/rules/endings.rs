//! How play ends, in words.

use whowins_rules::{Cond, Ending, Num, Outcome, UnOp};

use crate::explain::Author;
use crate::explain::markdown::code;
use crate::locale::say;

/// One line of the rules as it was written.
struct Line<'a> {
    condition: &'a Cond,
    /// The player whom the verdict is about, unless that is the player to move.
    player: Option<String>,
    /// "wins", or "scores `x`".
    verdict: String,
}

impl Author<'_> {
    fn verdict(&self, outcome: Outcome) -> String {
        let verdict = match outcome {
            Outcome::Win => self.locale.pick("wins", "获胜"),
            Outcome::Lose => self.locale.pick("loses", "输"),
            Outcome::Draw => self.locale.pick("draws", "算平局"),
        };
        verdict.to_owned()
    }

    /// The player to whom a payoff goes, if it names one, and the amount.
    fn payee<'a>(&self, payoff: &'a Num) -> (Option<String>, &'a Num) {
        let is_opposite = |own: &Num, other: &Num| *other == own.clone().apply(UnOp::Neg);
        match payoff {
            Num::If(test, own, other) if is_opposite(own, other) && self.only(test).is_some() => (self.only(test), own),
            _ => (None, payoff),
        }
    }

    fn line<'a>(&self, ending: &'a Ending) -> Line<'a> {
        let (player, verdict) = match ending.payoff.as_ref().map(|payoff| self.payee(payoff)) {
            Some((player, amount)) => {
                let amount = code(self.names.num(amount));
                (player, say!(self.locale, "scores {amount}", "得 {amount} 分"))
            }
            None => (None, self.verdict(ending.outcome)),
        };
        Line { condition: &ending.condition, player, verdict }
    }

    /// A `winner` line has become two endings: one for when that player is to move, and one for the other.
    fn winner_line<'a>(&self, endings: &'a [Ending]) -> Option<Line<'a>> {
        let [own, other] = endings else { return None };
        let is_to_move = if let Cond::And(tests) = &own.condition { tests.last()? } else { &own.condition };
        let player = Some(self.only(is_to_move)?);
        Some(Line { condition: &other.condition, player, verdict: self.verdict(own.outcome) })
    }

    fn lines<'a>(&self, endings: &'a [Ending]) -> Vec<Line<'a>> {
        let written = |same: &'a [Ending]| match self.winner_line(same) {
            Some(line) => vec![line],
            None => same.iter().map(|ending| self.line(ending)).collect(),
        };
        endings.chunk_by(|a, b| a.span == b.span).flat_map(written).collect()
    }

    /// "the player to move wins", or "Bob wins".
    fn result(&self, Line { player, verdict, .. }: &Line) -> String {
        match player {
            Some(name) => say!(self.locale, "{name} {verdict}", "{name} {verdict}"),
            None => say!(self.locale, "the player to move {verdict}", "轮到的一方{verdict}"),
        }
    }

    fn when_stuck(&self) -> String {
        let locale = self.locale;
        let lines = self.lines(&self.game.rules.stuck);
        let names_a_player = lines.iter().any(|line| line.player.is_some());
        let case = |line: &Line| {
            let verdict = if names_a_player { self.result(line) } else { line.verdict.clone() };
            match line.condition {
                Cond::Const(true) if lines.len() == 1 => verdict,
                Cond::Const(true) => say!(locale, "otherwise {verdict}", "其余情况{verdict}"),
                test => {
                    let test = self.in_words(test);
                    let space = if line.player.is_some() { " " } else { "" };
                    say!(locale, "{verdict} if {test}", "若 {test}，则{space}{verdict}")
                }
            }
        };
        let cases = lines.iter().map(case).collect::<Vec<_>>().join(locale.pick(", ", "，"));
        if names_a_player {
            say!(locale, "Where no move is left, {cases}.", "无法行动时，{cases}。")
        } else {
            say!(locale, "A player who cannot move {cases}.", "无法行动的一方{cases}。")
        }
    }

    pub(super) fn endings(&self) -> Vec<String> {
        let locale = self.locale;
        let ending = |(index, line): (usize, &Line)| {
            let test = self.in_words(line.condition);
            let result = self.result(line);
            match index {
                0 => {
                    say!(locale, "Once {test}, the game is over and {result}.", "一旦 {test}，游戏立即结束，{result}。")
                }
                _ => say!(locale, "Otherwise, once {test}, {result}.", "否则，一旦 {test}，{result}。"),
            }
        };
        let mut sentences: Vec<String> = self.lines(&self.game.rules.endings).iter().enumerate().map(ending).collect();
        sentences.push(self.when_stuck());
        if self.game.rules.is_scoring() {
            sentences.push(say!(
                locale,
                "Each player wants the largest final lead: their own points less the other's.",
                "双方都希望最终的分差（自己的得分减去对方的得分）尽量大。"
            ));
        }
        sentences
    }
}
