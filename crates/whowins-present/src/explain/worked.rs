//! One game that both players play perfectly, move by move.

use unicode_width::UnicodeWidthStr;
use whowins_engine::{Fallible, Move};
use whowins_rules::{Datum, End, Int, Outcome, Sum};

use super::Author;
use super::markdown::{self, code, fenced, table};
use super::unproved::LONGEST_CELL;
use crate::locale::say;
use crate::notation::{self, shortened};
use crate::play::Stage;

/// How many moves are shown at most.
const LONGEST_LINE: usize = 24;
/// How many columns a row of grids may fill, and how many lie between two.
const PAGE_WIDTH: usize = 80;
const GAP: usize = 4;

/// A start, its value, and the best line from it.
pub(super) struct Worked {
    pub inputs: Vec<Datum>,
    /// For the player who starts.
    pub outcome: Outcome,
    score: Option<Int>,
    /// How play stands at first, and after each move.
    stages: Vec<Stage>,
    /// Each move as code.
    moves: Vec<String>,
    /// How play ends, unless the line stops before that.
    end: Option<End>,
}

impl Worked {
    pub fn is_over(&self) -> bool {
        self.end.is_some()
    }

    pub fn plies(&self) -> usize {
        self.moves.len()
    }
}

/// Blocks of lines side by side, in as many rows as the page needs.
fn side_by_side(blocks: &[Vec<String>]) -> String {
    let width = blocks.iter().flatten().map(|line| line.width()).max().unwrap_or(0) + GAP;
    let row = |blocks: &[Vec<String>]| {
        let cell = |line: &str| format!("{line}{}", " ".repeat(width - line.width()));
        let line =
            |at: usize| String::from_iter(blocks.iter().map(|block| cell(block.get(at).map_or("", |line| line))));
        let height = blocks.iter().map(Vec::len).max().unwrap_or(0);
        (0..height).map(line).collect::<Vec<_>>().join("\n")
    };
    blocks.chunks((PAGE_WIDTH / width).max(1)).map(row).collect::<Vec<_>>().join("\n\n")
}

impl Author<'_> {
    /// A move as code, in its shortest form.
    pub(super) fn short_move(&mut self, step: &Move, sum: &Sum) -> Fallible<String> {
        let text = self.referee.short_form(step, sum)?;
        let origin = format!("{} -> ", notation::position(self.game, step.origin(sum)));
        let text = text.strip_prefix(&origin).map_or(text.clone(), |rest| origin.replace(" -> ", " → ") + rest);
        Ok(code(shortened(&text, LONGEST_CELL)))
    }

    /// Plays from `start` until the end, or until a position comes again, or for as long as can be shown.
    pub(super) fn work_out(&mut self, inputs: &[Datum], start: Stage) -> Fallible<Worked> {
        let outcome = self.referee.outcome(&start.sum)?;
        let score = self.referee.score(&start.sum)?;
        let mut now = start;
        let mut stages: Vec<Stage> = Vec::new();
        let mut moves = Vec::new();
        while moves.len() < LONGEST_LINE
            && stages.iter().all(|earlier| earlier.sum != now.sum || earlier.mover != now.mover)
            && let Some(step) = self.referee.best_step(&now.sum)?
        {
            moves.push(self.short_move(&step, &now.sum)?);
            let next = self.referee.advance(&now, &step)?;
            stages.push(std::mem::replace(&mut now, next));
        }
        let end = self.referee.end(&now.sum)?;
        stages.push(now);
        Ok(Worked { inputs: inputs.to_vec(), outcome, score, stages, moves, end })
    }

    fn name(&self, player: usize) -> String {
        markdown::text(&self.game.players[player])
    }

    /// "Alice starts, and with best play wins by 3."
    pub(super) fn verdict_of(&self, worked: &Worked) -> String {
        let locale = self.locale;
        let first = self.name(worked.stages[0].mover);
        let result = match (worked.outcome, worked.score.as_ref().map(Int::abs)) {
            (Outcome::Draw, _) => say!(locale, "it is a draw", "结果是平局"),
            (Outcome::Win, None) => say!(locale, "wins", "先手获胜"),
            (Outcome::Lose, None) => say!(locale, "loses", "先手失败"),
            (Outcome::Win, Some(lead)) => say!(locale, "wins by {lead}", "先手赢 {lead} 分"),
            (Outcome::Lose, Some(lead)) => say!(locale, "loses by {lead}", "先手输 {lead} 分"),
        };
        say!(locale, "{first} starts, and with best play {result}.", "{first} 先手，双方都走最优时，{result}。")
    }

    fn table_of_moves(&mut self, worked: &Worked) {
        let locale = self.locale;
        let has_gains = self.game.rules.moves.iter().any(|rule| rule.gains.is_some());
        let has_sums = worked.stages.iter().any(|stage| stage.sum.single().is_none());
        let mut header =
            vec![say!(locale, "ply", "步"), say!(locale, "player", "走棋方"), say!(locale, "move", "走法")];
        header.extend(has_sums.then(|| say!(locale, "it leaves", "走完后")));
        header.extend([0, 1].map(|player| self.name(player)).into_iter().filter(|_| has_gains));
        let row = |(ply, (stages, made)): (usize, (&[Stage], &String))| {
            let mut row = vec![ply.to_string(), self.name(stages[0].mover), made.clone()];
            row.extend(has_sums.then(|| code(shortened(&notation::sum(self.game, &stages[1].sum), LONGEST_CELL))));
            row.extend(stages[1].points.iter().map(Int::to_string).filter(|_| has_gains));
            row
        };
        let rows: Vec<_> = (1..).zip(worked.stages.windows(2).zip(&worked.moves)).map(row).collect();
        self.write(table(&header, rows));
    }

    /// The positions one after another, where all have grids.
    fn grids_of(&mut self, worked: &Worked) {
        let locale = self.locale;
        let block = |(ply, stage): (usize, &Stage)| {
            let caption = if ply == 0 { say!(locale, "start", "开局") } else { format!("{ply}.") };
            Some([vec![caption], notation::drawn(self.game, &stage.sum, notation::small_grid)?].concat())
        };
        if let Some(blocks) = worked.stages.iter().enumerate().map(block).collect::<Option<Vec<_>>>() {
            self.write(fenced("text", &side_by_side(&blocks)));
        }
    }

    /// What comes after the last move that is shown.
    fn close_of(&self, worked: &Worked) -> String {
        let locale = self.locale;
        let Some((last, earlier)) = worked.stages.split_last() else { return String::new() };
        let mover = self.name(last.mover);
        match &worked.end {
            None if earlier.iter().any(|stage| stage.sum == last.sum && stage.mover == last.mover) => {
                say!(locale, "That position has come before, so the line stops here.", "这个局面已经出现过，后面从略。")
            }
            None => say!(locale, "Play goes on beyond what is shown.", "后面的走法从略。"),
            Some(End { payoff, .. }) if !payoff.is_zero() => say!(
                locale,
                "The game is then over, and the ending adds {payoff} to the lead of {mover}, who is to move.",
                "此时游戏结束，轮到 {mover}，终局使其分差增加 {payoff}。"
            ),
            Some(_) => say!(locale, "The game is then over, with {mover} to move.", "此时轮到 {mover}，游戏结束。"),
        }
    }

    pub(super) fn worked_game(&mut self, worked: &Worked) {
        let locale = self.locale;
        let opening = if worked.inputs.is_empty() {
            let start = code(shortened(&notation::sum(self.game, &worked.stages[0].sum), LONGEST_CELL));
            say!(locale, "The start is {start}.", "初始局面是 {start}。")
        } else {
            let given = self.inputs(&worked.inputs);
            say!(locale, "Take {given}.", "以 {given} 为例。")
        };
        self.paragraph([opening, self.verdict_of(worked)]);
        if !worked.moves.is_empty() {
            self.table_of_moves(worked);
            self.grids_of(worked);
        }
        self.write(self.close_of(worked));
        if worked.outcome != Outcome::Draw && !worked.moves.is_empty() {
            self.referee.set_budget(&self.side_budget());
            self.strategy_figure(&worked.stages[0]);
        }
    }
}
