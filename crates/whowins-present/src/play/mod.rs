//! A game in progress, with a referee and a perfect player.

pub mod board;
mod changes;
mod heaps;
mod legal;
mod listed;
mod referee;
mod sayings;
mod typed;
mod typed_data;
mod way;

pub(crate) use referee::Referee;
pub(crate) use way::Way;
use whowins_budget::Budget;
use whowins_engine::{Error, Fallible, Move};
use whowins_rules::{self as rules, Datum, Instance, Int, Outcome, Sum};
use whowins_words::{Words, words};

use crate::notation::{self, shortened};

/// How many legal moves the refusal of an illegal one lists.
const OFFERED_MOVES: usize = 8;

/// How a game stands.
#[derive(Clone)]
pub(crate) struct Stage {
    pub sum: Sum,
    /// The index of the player to move.
    pub mover: usize,
    /// What each player has gained so far.
    pub points: [Int; 2],
}

impl Stage {
    pub fn start(sum: Sum, starter: usize) -> Stage {
        Stage { sum, mover: starter, points: [Int::ZERO; 2] }
    }

    /// How the game stands after a legal move.
    pub fn after(&self, step: &Move) -> Stage {
        let mut points = self.points.clone();
        points[self.mover] = &points[self.mover] + &step.bonus.gain;
        Stage { sum: step.after(&self.sum), mover: if step.bonus.again { self.mover } else { 1 - self.mover }, points }
    }

    /// The final lead of the player to move, if the rest of the game is worth `rest` to that player.
    fn lead(&self, rest: &Int) -> Int {
        &(&self.points[self.mover] - &self.points[1 - self.mover]) + rest
    }
}

/// A game in progress. Moves are text, `FROM -> TO`: `7 -> 4`, `(3, 5) -> (1, 2)`, `9 -> 3 + 4`.
///
/// Each call spends its own budget, and an error leaves the game as it was.
pub struct Play {
    referee: Referee,
    now: Stage,
    earlier: Vec<Stage>,
}

fn outcome_of(lead: &Int) -> Outcome {
    Outcome::of_lead(lead.cmp(&Int::ZERO))
}

impl Play {
    /// Starts to play a sum of games, each given by its inputs.
    pub fn new<T: Clone + Into<Datum>>(instance: &Instance, terms: &[Vec<T>], budget: &Budget) -> Result<Play, Error> {
        let mut referee = Referee::new(instance, budget);
        let now = referee.start(terms)?;
        if now.sum.single().is_none() || instance.rules().has_splits() {
            instance.sum_convention()?;
        }
        Ok(Play { referee, now, earlier: Vec::new() })
    }

    /// The game as written.
    pub fn game(&self) -> &rules::Game {
        self.referee.instance.game()
    }

    /// Runs `work` on the present sum, under `budget`.
    fn ask<T>(&mut self, budget: &Budget, work: impl FnOnce(&mut Referee, &Sum) -> Fallible<T>) -> Result<T, Error> {
        self.referee.set_budget(budget);
        work(&mut self.referee, &self.now.sum).map_err(|cause| self.referee.failure(cause))
    }

    /// The position as text: `7`, `(3, 5)` or `3 + 4 + 5`.
    pub fn position(&self) -> String {
        notation::sum(self.game(), &self.now.sum)
    }

    /// The position as lines, where it has a grid. Rows and columns of characters are numbered.
    pub fn grid(&self) -> Option<Vec<String>> {
        notation::drawn(self.game(), &self.now.sum, notation::numbered_grid)
    }

    /// How many moves have been made.
    pub fn plies(&self) -> usize {
        self.earlier.len()
    }

    /// The index of the player to move.
    pub fn mover(&self) -> usize {
        self.now.mover
    }

    /// In a scoring game, what each player has gained so far.
    pub fn points(&self) -> Option<&[Int; 2]> {
        self.game().rules.is_scoring().then_some(&self.now.points)
    }

    /// What the ending gives the player to move, once a scoring game is over.
    pub fn payoff(&mut self, budget: &Budget) -> Result<Option<Int>, Error> {
        Ok(self.ask(budget, Referee::end)?.map(|end| end.payoff).filter(|_| self.points().is_some()))
    }

    /// In a scoring game, the final lead of the player to move if both play perfectly from here.
    pub fn score(&mut self, budget: &Budget) -> Result<Option<Int>, Error> {
        Ok(self.ask(budget, Referee::score)?.map(|rest| self.now.lead(&rest)))
    }

    /// The result for the player to move, once the game is over.
    pub fn result(&mut self, budget: &Budget) -> Result<Option<Outcome>, Error> {
        let Some(end) = self.ask(budget, Referee::end)? else { return Ok(None) };
        Ok(Some(if self.points().is_some() { outcome_of(&self.now.lead(&end.payoff)) } else { end.outcome }))
    }

    /// The result for the player to move, if both play perfectly from here.
    pub fn outcome(&mut self, budget: &Budget) -> Result<Outcome, Error> {
        match self.score(budget)? {
            Some(lead) => Ok(outcome_of(&lead)),
            None => self.ask(budget, Referee::outcome),
        }
    }

    fn texts(&mut self, steps: &[Move], budget: &Budget) -> Result<Vec<String>, Error> {
        self.ask(budget, |referee, sum| steps.iter().map(|step| referee.text(step, sum)).collect())
    }

    /// The first `limit` legal moves.
    pub fn moves(&mut self, limit: usize, budget: &Budget) -> Result<Vec<String>, Error> {
        let (steps, _) = self.ask(budget, |referee, sum| referee.steps(sum, limit))?;
        self.texts(&steps, budget)
    }

    /// A perfect move: one that keeps a win, a draw or the score, or else a defence. `None` once the game is over.
    pub fn best_move(&mut self, budget: &Budget) -> Result<Option<String>, Error> {
        let step = self.ask(budget, Referee::best_step)?;
        Ok(self.texts(step.as_slice(), budget)?.pop())
    }

    /// The one legal move that `text` means.
    fn read(&mut self, text: &str, budget: &Budget) -> Result<Move, Error> {
        if self.result(budget)?.is_some() {
            return Err(Error::input(
                words!("the game is over", "游戏已经结束"),
                words!("undo a move, or start again", "可以悔棋，或者重新开始"),
            ));
        }
        let mut meant = match text.trim().strip_prefix(['#', '＃']) {
            Some(number) => vec![self.numbered(number, budget)?],
            None if self.referee.instance.plays_on_numbers() => self.moves_in_heaps(text, budget)?,
            None => self.listed_moves(text, budget)?,
        };
        meant.truncate(3);
        if meant.len() == 1 {
            return Ok(meant.remove(0));
        }
        let message = match self.now.sum.single() {
            Some(_) => words!("that could be more than one move", "这可以理解为不止一种走法"),
            None => words!("that could be a move in more than one heap", "不止一堆可以这样走"),
        };
        let named: Vec<String> =
            self.ask(budget, |referee, sum| meant.iter().map(|step| referee.short_form(step, sum)).collect())?;
        Err(Error::input(
            message,
            words!("say which: {}", "请指明是哪一种：{}", words!(", or ", "，或者 ").between(&named)),
        ))
    }

    /// A legal move in full, or by the values of its `for` variables where the position has a grid: `r=1 c=2`.
    pub fn short_form(&mut self, text: &str, budget: &Budget) -> Result<String, Error> {
        let step = self.read(text, budget)?;
        self.ask(budget, |referee, sum| referee.short_form(&step, sum))
    }

    /// Makes a move, and gives it back in full. An illegal move is an error that says why.
    pub fn make_move(&mut self, text: &str, budget: &Budget) -> Result<String, Error> {
        let step = self.read(text, budget)?;
        let made = self.ask(budget, |referee, sum| referee.text(&step, sum))?;
        let next = self.referee.advance(&self.now, &step)?;
        self.earlier.push(std::mem::replace(&mut self.now, next));
        Ok(made)
    }

    /// Takes the last move back, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        self.earlier.pop().map(|before| self.now = before).is_some()
    }

    /// The hint that goes with an illegal move.
    fn offer(&mut self, budget: &Budget) -> Result<Words, Error> {
        let (steps, more) = self.ask(budget, |referee, sum| referee.steps(sum, OFFERED_MOVES))?;
        let is_numbered = !self.referee.instance.plays_on_numbers();
        let origin = format!("{} -> ", self.position());
        let mut offered = Vec::new();
        for (number, step) in (1..).zip(&steps) {
            let text = self.ask(budget, |referee, sum| referee.short_form(step, sum))?;
            let numbered = || format!("#{number} {}", shortened(text.strip_prefix(&origin).unwrap_or(&text), 70));
            offered.push(if is_numbered { numbered() } else { shortened(&text, 70) });
        }
        let offered = words!("; ", "；").between(offered);
        let others = if more { words!("; and more", "等") } else { Words::default() };
        Ok(words!("the legal moves are {offered}{others}", "合法的走法有 {offered}{others}"))
    }
}
