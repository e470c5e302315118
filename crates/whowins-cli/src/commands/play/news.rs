//! What the user is told about the game: how it stands, which moves there are, and how it has ended.

use std::io;

use whowins::{Integer, Outcome};
use whowins_words::{Words, words};

use super::dialogue::{Dialogue, shown};
use crate::commands::solve::draw;
use crate::context::Paint;
use crate::document::shortened;
use crate::failure::Failure;

/// How many moves are listed.
const LISTED_MOVES: usize = 30;
/// How many columns a numbered list of them may fill.
const LIST_WIDTH: usize = 78;

/// A lead without its sign.
fn size(lead: &Integer) -> String {
    lead.to_string().trim_start_matches('-').to_owned()
}

/// Items in as many columns as fit.
fn in_columns(items: &[String]) -> Vec<String> {
    let width = items.iter().map(|item| item.chars().count() + 3).max().unwrap_or(1);
    let row = |row: &[String]| {
        let padded = row.iter().map(|item| format!("{item}{}", " ".repeat(width - item.chars().count())));
        format!("  {}", String::from_iter(padded).trim_end())
    };
    items.chunks((LIST_WIDTH / width).max(1)).map(row).collect()
}

impl Dialogue<'_> {
    pub(super) fn name(&self, side: usize) -> String {
        shown(self.game.players()[side])
    }

    /// " at 3 + 4", or nothing where the position is drawn.
    pub(super) fn place(&self, preposition: &str) -> Words {
        let position = self.play.position();
        if self.play.grid().is_some() {
            Words::default()
        } else {
            words!(" {preposition} {position}", "，局面是 {position}")
        }
    }

    pub(super) fn welcome(&mut self) -> Result<(), Failure> {
        let title = self
            .game
            .title_in(self.context.language.locale)
            .map(|title| words!("{title}. ", "{title}。"))
            .unwrap_or_default();
        let order = if self.play.mover() == self.side { words!("first", "先手") } else { words!("second", "后手") };
        let place = self.place("from");
        let comma = if self.play.grid().is_some() { "" } else { "," };
        let name = self.name(self.side);
        self.say(words!(
            "{title}You are {name} and move {order}{comma}{place}.",
            "{title}你是{order} {name}{place}。"
        ))?;
        if !self.is_terse {
            self.params()?;
        }
        self.help()?;
        if !self.is_terse && self.play.mover() != self.side {
            self.standing()?;
        }
        Ok(())
    }

    fn params(&mut self) -> Result<(), Failure> {
        let grids = self.game.param_grids(&self.budget())?;
        for (name, value) in self.game.params(&self.budget())? {
            if grids.iter().all(|(drawn, _)| *drawn != name) {
                self.say(format!("{name} = {}", shortened(&value)))?;
            }
        }
        Ok(draw(&grids, &mut self.context.out)?)
    }

    /// A move without its `FROM ->`, where that is the whole position.
    fn brief(&mut self, legal: &str) -> Result<String, Failure> {
        let short = self.play.short_form(legal, &self.budget())?;
        Ok(short.strip_prefix(&format!("{} -> ", self.play.position())).unwrap_or(&short).to_owned())
    }

    pub(super) fn help(&mut self) -> Result<(), Failure> {
        if let Some(example) = self.play.moves(1, &self.budget())?.pop() {
            let advice = if self.is_terse {
                let target = example.split_once(" -> ").map_or("", |(_, target)| target);
                let take = if self.game.state().len() == 1 {
                    words!(", or `take` and a number", "，或者写“取”和个数")
                } else {
                    Words::default()
                };
                words!(
                    "Type a move like `{example}`, or just `{target}`{take}.",
                    "走法写成 `{example}`，也可以只写 `{target}`{take}。"
                )
            } else {
                let brief = self.brief(&example)?;
                let bare = brief.rsplit_once(", gains ").map_or(&*brief, |(bare, _)| bare).trim_end_matches(", again");
                words!(
                    "Type a move like `{}`, or its number like `#1`.",
                    "走法写成 `{}`，也可以写它的编号，如 `#1`。",
                    shortened(bare)
                )
            };
            self.say(advice)?;
        }
        Ok(self.say(words!(
            "Other words: hint, moves, undo, help, quit.",
            "还可以输入：提示（hint）、走法（moves）、悔棋（undo）、帮助（help）、退出（quit）。"
        ))?)
    }

    pub(super) fn hint(&mut self) -> Result<(), Failure> {
        let budget = self.budget();
        let outcome = self.play.outcome(&budget)?;
        let lead = self.play.score(&budget)?.as_ref().map(size);
        let best = self.play.best_move(&budget)?.unwrap_or_default();
        let best = self.play.short_form(&best, &self.budget())?;
        Ok(self.say(match (outcome, lead) {
            (Outcome::Win, None) => words!("You can win: play {best}.", "你可以获胜：走 {best}。"),
            (Outcome::Win, Some(lead)) => {
                words!("You can win by {lead}: play {best}.", "你可以赢 {lead} 分：走 {best}。")
            }
            (Outcome::Draw, _) => words!("You can hold a draw: play {best}.", "你可以保平：走 {best}。"),
            (Outcome::Lose, None) => words!(
                "Every move loses against perfect play; try {best}.",
                "对方不失误的话，怎么走都会输；可以试试 {best}。"
            ),
            (Outcome::Lose, Some(lead)) => {
                words!("At best you lose by {lead}: play {best}.", "最少也要输 {lead} 分：走 {best}。")
            }
        })?)
    }

    pub(super) fn list(&mut self) -> Result<(), Failure> {
        let mut moves = self.play.moves(LISTED_MOVES + 1, &self.budget())?;
        let further = (moves.len() > LISTED_MOVES).then(|| "...".to_owned());
        moves.truncate(LISTED_MOVES);
        if self.is_terse {
            moves.extend(further);
            return Ok(self.say(moves.join("; "))?);
        }
        let mut items = Vec::new();
        for number in 1..=moves.len() {
            let number = format!("#{number}");
            items.push(format!("{number} {}", shortened(&self.brief(&number)?)));
        }
        items.extend(further);
        Ok(in_columns(&items).iter().try_for_each(|line| self.say(line))?)
    }

    /// The grid and the points, where the game has them.
    pub(super) fn standing(&mut self) -> io::Result<()> {
        for line in self.play.grid().unwrap_or_default() {
            self.say(format!("  {line}"))?;
        }
        match self.play.points() {
            Some([first, second]) => self.say(words!(
                "Points: {} {first}, {} {second}.",
                "得分：{} {first}，{} {second}。",
                self.name(0),
                self.name(1)
            )),
            None => Ok(()),
        }
    }

    /// `result` is for the player to move.
    pub(super) fn game_over(&mut self, result: Outcome) -> Result<(), Failure> {
        let mover = self.play.mover();
        self.standing()?;
        if let Some(payoff) = self.play.payoff(&self.budget())?.filter(|payoff| *payoff != 0.into()) {
            let favoured = if payoff > 0.into() { mover } else { 1 - mover };
            self.say(words!(
                "The ending is worth {} to {}.",
                "终局有 {} 分归 {}。",
                size(&payoff),
                self.name(favoured)
            ))?;
        }
        let margin =
            self.play.score(&self.budget())?.map(|lead| words!(" by {}", " {} 分", size(&lead))).unwrap_or_default();
        let verdict = match (result, mover == self.side) {
            (Outcome::Draw, _) => self.context.paint(Paint::Yellow, words!("It is a draw.", "平局。")),
            (Outcome::Win, true) | (Outcome::Lose, false) => {
                self.context.paint(Paint::Green, words!("You win{margin}.", "你赢了{margin}。"))
            }
            _ => self
                .context
                .paint(Paint::Red, words!("{} wins{margin}.", "{} 赢了{margin}。", self.name(1 - self.side))),
        };
        let over =
            words!("The game is over{}, with {} to move.", "游戏结束{}，轮到 {}。", self.place("at"), self.name(mover));
        let over = shown(&self.context.said(&over));
        Ok(self.context.say(&words!("{over} {verdict}", "{over}{verdict}"))?)
    }

    /// The computer has come back to a position without giving up its turn.
    pub(super) fn endless(&mut self) -> Result<(), Failure> {
        let close = match self.play.outcome(&self.budget())? {
            Outcome::Draw => words!("It is a draw", "结果是平局"),
            _ => words!("The game is left unfinished", "对局没有下完"),
        };
        Ok(self.say(words!(
            "{} can keep the turn for ever. {close}.",
            "{} 可以一直连走下去。{close}。",
            self.name(1 - self.side)
        ))?)
    }
}
