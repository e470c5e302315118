//! A game in progress, with a referee and a perfect player.

mod legal;
mod referee;
mod typed;

use std::collections::BTreeMap;

pub(crate) use referee::{Referee, Step};
use typed::{Target, Typed};
use whowins_rules::{self as rules, Instance, Int, Position, Sum};

use crate::notation::{self, shortened};
use whowins_budget::Budget;
use whowins_engine::Error;
use whowins_engine::Fallible;

use whowins_rules::Outcome;

/// How many legal moves the refusal of an illegal one lists.
const OFFERED_MOVES: usize = 8;

/// A game in progress. Moves are text, `FROM -> TO`: `7 -> 4`, `(3, 5) -> (1, 2)`, `9 -> 3 + 4`.
///
/// Each call spends its own budget, and an error leaves the game as it was.
pub struct Play {
    referee: Referee,
    now: Sum,
    earlier: Vec<Sum>,
}

/// Every way to see `whole` as `sum` after one turn: the part that was moved in, and what it left.
fn differences(sum: &Sum, whole: &Sum) -> Vec<Step> {
    let mut surplus = BTreeMap::<Position<'_>, Int>::new();
    for (side, sign) in [(whole, Int::ONE), (sum, Int::from(-1))] {
        for (position, copies) in side.parts().filter(|part| !part.0.numbers().iter().all(Int::is_zero)) {
            let count = surplus.entry(position).or_default();
            *count = &*count + &(copies * &sign);
        }
    }
    let step = |(part, (moved, _)): (usize, (Position<'_>, &Int))| {
        let mut left = Sum::default();
        for (&position, count) in &surplus {
            let count = count + i64::from(position == moved);
            (!count.is_negative()).then(|| left.push(position, count))?;
        }
        if left.parts().len() == 0 {
            let empty_heaps = vec![Int::ZERO; moved.numbers().len()];
            left = Sum::of(Position::new(&empty_heaps));
        }
        Some(Step { part, left })
    };
    sum.parts().enumerate().filter_map(step).collect()
}

impl Play {
    /// Starts to play a sum of games, each given by its inputs.
    pub fn new(instance: &Instance, terms: &[Vec<Int>], budget: &Budget) -> Result<Play, Error> {
        let mut referee = Referee::new(instance, budget);
        let now = referee.session.start(terms)?;
        if now.single().is_none() || instance.rules().has_splits() {
            instance.sum_convention()?;
        }
        Ok(Play { referee, now, earlier: Vec::new() })
    }

    fn game(&self) -> &rules::Game {
        self.referee.instance.game()
    }

    /// Runs `work` on the present sum, under `budget`.
    fn ask<T>(&mut self, budget: &Budget, work: impl FnOnce(&mut Referee, &Sum) -> Fallible<T>) -> Result<T, Error> {
        self.referee.set_budget(budget);
        work(&mut self.referee, &self.now).map_err(|cause| self.referee.failure(cause))
    }

    /// The position as text: `7`, `(3, 5)` or `3 + 4 + 5`.
    pub fn position(&self) -> String {
        notation::sum(self.game(), &self.now)
    }

    /// How many moves have been made.
    pub fn plies(&self) -> usize {
        self.earlier.len()
    }

    /// The result for the player to move, once the game is over.
    pub fn result(&mut self, budget: &Budget) -> Result<Option<Outcome>, Error> {
        self.ask(budget, Referee::result)
    }

    /// The result for the player to move, if both play perfectly from here.
    pub fn outcome(&mut self, budget: &Budget) -> Result<Outcome, Error> {
        self.ask(budget, Referee::outcome)
    }

    /// The first `limit` legal moves.
    pub fn moves(&mut self, limit: usize, budget: &Budget) -> Result<Vec<String>, Error> {
        self.ask(budget, |referee, sum| {
            referee.steps(sum, limit)?.0.iter().map(|step| referee.text(step, sum)).collect()
        })
    }

    /// A perfect move: one that keeps a win or a draw, or else a defence. `None` once the game is over.
    pub fn best_move(&mut self, budget: &Budget) -> Result<Option<String>, Error> {
        let step = self.ask(budget, |referee, sum| match referee.outcome(sum)? {
            _ if referee.result(sum)?.is_some() => Ok(None),
            rules::Outcome::Lose => referee.defence(sum),
            _ => referee.good_step(sum)?.map(Some).ok_or(whowins_budget::Stop::Time.into()),
        })?;
        step.map(|step| self.ask(budget, |referee, sum| referee.text(&step, sum))).transpose()
    }

    /// Makes a move, and gives it back in full. `FROM ->` may be left out where it is clear; so the text may also be
    /// the whole new sum, or `take 3` in a game of one number. An illegal move is an error that says why.
    pub fn make_move(&mut self, text: &str, budget: &Budget) -> Result<String, Error> {
        if self.result(budget)?.is_some() {
            return Err(Error::input("the game is over", "undo a move, or start again"));
        }
        let sums = self.now.single().is_none() || self.referee.instance.rules().has_splits();
        let typed = typed::read(self.game(), text, sums, budget)?;
        let mut readings = self.readings(&typed)?;
        if let (None, Target::Parts(whole), None) = (&typed.from, &typed.to, self.now.single()) {
            let as_whole = differences(&self.now, whole);
            // Several parts are the whole new sum if they can be.
            if whole.single().is_none()
                && !self.ask(budget, |referee, sum| referee.legal_among(&as_whole, sum))?.is_empty()
            {
                readings.clear();
            }
            readings.extend(as_whole);
        }
        let legal = self.ask(budget, |referee, sum| referee.legal_among(&readings, sum))?;
        let texts: Vec<String> =
            self.ask(budget, |referee, sum| legal.iter().take(3).map(|step| referee.text(step, sum)).collect())?;
        let Some(step) = legal.first() else { return Err(self.refusal(&readings, budget)?) };
        if texts.len() > 1 {
            return Err(Error::input(
                "that could be a move in more than one heap",
                format!("say which: {}", texts.join(", or ")),
            ));
        }
        let mut next = step.after(&self.now);
        if self.referee.instance.rules().has_splits() {
            next = self.referee.without_empty(&next)?;
        }
        self.earlier.push(std::mem::replace(&mut self.now, next));
        Ok(texts.concat())
    }

    /// Takes the last move back, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        self.earlier.pop().map(|before| self.now = before).is_some()
    }

    /// The turns that a typed move may mean, legal or not.
    fn readings(&self, typed: &Typed) -> Result<Vec<Step>, Error> {
        let mut readings = Vec::new();
        for (part, (position, _)) in self.now.parts().enumerate() {
            if typed.from.as_ref().is_none_or(|from| position.numbers().starts_with(from)) {
                let left = match &typed.to {
                    Target::Less(taken) => Sum::of(Position::new(&[&position.numbers()[0] - taken])),
                    Target::Parts(left) => left.clone(),
                };
                readings.push(Step { part, left });
            }
        }
        if let Some(from) = typed.from.as_ref().filter(|_| readings.is_empty()) {
            let message = format!("there is no {} to move from", notation::tuple(from));
            return Err(Error::input(message, format!("the position is {}", self.position())));
        }
        Ok(readings)
    }

    /// Why none of the readings is a move, and what would be one.
    fn refusal(&mut self, readings: &[Step], budget: &Budget) -> Result<Error, Error> {
        let mut legal = self.moves(OFFERED_MOVES + 1, budget)?;
        legal.iter_mut().skip(OFFERED_MOVES).for_each(|further| *further = "and more".to_owned());
        let game = self.game();
        let bounds = self.referee.instance.bounds();
        let hint = format!(
            "the legal moves are {}",
            legal.iter().map(|text| shortened(text, 70)).collect::<Vec<_>>().join("; ")
        );
        let [step] = readings else {
            return Ok(Error::input(format!("no heap of {} has that move", self.position()), hint));
        };
        let mut coordinates = step.left.parts().flat_map(|part| game.state.iter().zip(bounds).zip(part.0.numbers()));
        let reason = match coordinates.find(|((_, bounds), value)| !bounds.contains(value)) {
            Some(((variable, _), value)) => format!("`{}` cannot be {}", variable.name, value.brief()),
            None => {
                let line = |rule: &rules::MoveRule| format!("`{}`", notation::printable(game.source.slice(rule.span)));
                let lines: Vec<String> = game.rules.moves.iter().map(line).collect();
                if lines.len() > 2 {
                    "no line of the rules gives it".to_owned()
                } else {
                    format!("it does not fit {}", lines.join(" or "))
                }
            }
        };
        let from = notation::position(game, step.origin(&self.now));
        let to = notation::sum(game, &step.left);
        Ok(Error::input(format!("{from} -> {to} is not a legal move: {reason}"), hint))
    }
}
