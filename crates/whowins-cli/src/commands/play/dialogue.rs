//! Who speaks when: the user's lines are read and obeyed, and the computer answers.

use std::collections::{BTreeSet, VecDeque};
use std::fmt::Display;
use std::io::{self, BufRead, IsTerminal, Read, Write};

use whowins::{Budget, ErrorKind, Game, Play};
use whowins_words::{Words, words};

use crate::context::{Context, Paint};
use crate::failure::{Failure, worded};

/// No move is longer, in bytes.
const LONGEST_LINE: u64 = 1 << 20;

pub(super) struct Dialogue<'a> {
    pub context: &'a mut Context,
    pub game: &'a Game,
    pub play: Play,
    /// The user's index in `Game::players`.
    pub side: usize,
    /// Whether the game is on numbers. Its moves are then easy to type, and may be too many to list at every turn.
    pub is_terse: bool,
    /// How many of the moves that stand are the user's.
    own_moves: usize,
    /// Whether the user has yet to see how the game stands.
    is_changed: bool,
    /// Lines that were read and not yet obeyed.
    pending: VecDeque<String>,
}

/// A name as one harmless line.
pub(super) fn shown(name: &str) -> String {
    name.replace(char::is_control, " ")
}

/// The input up to the next line feed: one line, or several that end in carriage returns, or none at the end.
fn read_lines() -> Result<VecDeque<String>, Failure> {
    let mut bytes = Vec::new();
    let read = io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut bytes);
    let refusal = |message| Failure::input(message, words!("give one move a line", "每行写一步"));
    if read.map_err(|cause| refusal(words!("cannot read the move: {cause}", "无法读入走法：{cause}")))? as u64
        == LONGEST_LINE
    {
        return Err(refusal(words!("a line of the input is too long to be a move", "输入的一行太长，不可能是一步棋")));
    }
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\r', "\n").replace('\u{feff}', "");
    Ok(text.lines().map(|line| shown(line).trim().to_owned()).collect())
}

impl<'a> Dialogue<'a> {
    pub fn new(context: &'a mut Context, game: &'a Game, play: Play, side: usize) -> Result<Dialogue<'a>, Failure> {
        let is_terse = game.is_on_numbers(&context.budget)?;
        Ok(Dialogue { context, game, play, side, is_terse, own_moves: 0, is_changed: true, pending: VecDeque::new() })
    }

    /// `--timeout` is for each move, since the user's thinking is free.
    pub fn budget(&self) -> Budget {
        self.context.fresh_budget()
    }

    /// Positions may hold any text, so each line is made harmless.
    pub fn say(&mut self, text: impl Display) -> io::Result<()> {
        let line = shown(&self.context.said(&Words::verbatim(text)));
        writeln!(self.context.out, "{line}")
    }

    /// Goes back to the user's last turn.
    fn undo(&mut self) -> io::Result<()> {
        if self.own_moves == 0 {
            return self.say(words!("There is no move of yours to undo.", "你还没有走过，不能悔棋。"));
        }
        while self.play.undo() && self.play.mover() != self.side {}
        self.own_moves -= 1;
        self.is_changed = true;
        self.say(words!("Your last move is undone.", "已撤销你的上一步。"))
    }

    /// Makes a move, and gives it back as people would name it.
    fn make_move(&mut self, text: &str) -> Result<String, Failure> {
        let named = self.play.short_form(text, &self.budget())?;
        self.play.make_move(text, &self.budget())?;
        self.is_changed = true;
        Ok(named)
    }

    fn own_move(&mut self, line: &str) -> Result<(), Failure> {
        let made = self.make_move(line)?;
        self.own_moves += 1;
        Ok(self.say(words!("You play {made}.", "你走 {made}。"))?)
    }

    /// Makes the computer's moves, and says whether its turn came to an end. With extra turns it may not.
    fn reply(&mut self) -> Result<bool, Failure> {
        let mut seen = BTreeSet::new();
        while self.play.mover() != self.side {
            if !seen.insert(self.play.position()) {
                return Ok(false);
            }
            self.context.out.flush()?;
            let Some(best) = self.play.best_move(&self.budget())? else { break };
            let made = self.make_move(&best)?;
            self.say(words!("{} plays {made}.", "{} 走 {made}。", self.name(1 - self.side)))?;
        }
        Ok(true)
    }

    /// Does what one line says. A refused move, or a hint that runs out of time, leaves the game as it is.
    fn obey(&mut self, line: &str) -> Result<(), Failure> {
        let done = match line.to_lowercase().as_str() {
            "" => Ok(()),
            "help" | "?" | "帮助" | "？" => self.help(),
            "hint" | "h" | "提示" => self.hint(),
            "moves" | "m" | "走法" => self.list(),
            "undo" | "u" | "悔棋" => Ok(self.undo()?),
            _ => self.own_move(line),
        };
        let Err(Failure::Library(error)) = &done else { return done };
        if error.kind() == ErrorKind::Interrupted {
            return done;
        }
        let error = worded(error.clone(), self.context.language.locale);
        let no = self.context.paint(Paint::Red, words!("No:", "不行："));
        self.context.say(&words!("{no} {}.", "{no}{}。", shown(error.message())))?;
        Ok(error.hint().map_or(Ok(()), |hint| self.say(words!("    Hint: {hint}.", "    提示：{hint}")))?)
    }

    /// The user's next line, or `None` at the end of input.
    fn ask(&mut self, prompt: &str) -> Result<Option<String>, Failure> {
        write!(self.context.out, "{prompt} > ")?;
        self.context.out.flush()?;
        if self.pending.is_empty() {
            self.pending = read_lines()?;
        }
        let line = self.pending.pop_front();
        // A terminal shows what was typed by itself.
        if line.is_none() || !io::stdin().is_terminal() {
            self.say(line.as_deref().unwrap_or_default())?;
        }
        Ok(line.filter(|line| !["quit", "q", "exit", "退出"].contains(&line.to_lowercase().as_str())))
    }

    pub fn run(&mut self) -> Result<(), Failure> {
        self.welcome()?;
        loop {
            if !self.reply()? {
                return self.endless();
            }
            if let Some(result) = self.play.result(&self.budget())? {
                return self.game_over(result);
            }
            if std::mem::take(&mut self.is_changed) && !self.is_terse {
                self.standing()?;
                self.list()?;
            }
            let prompt = if self.play.grid().is_some() { self.name(self.side) } else { shown(&self.play.position()) };
            match self.ask(self.context.paint(Paint::Bold, &prompt).english())? {
                Some(line) => self.obey(&line)?,
                None => {
                    return Ok(self.say(words!(
                        "The game is left unfinished{}.",
                        "对局没有下完{}。",
                        self.place("at")
                    ))?);
                }
            }
        }
    }
}
