//! Which move is meant in a game on numbers, whose moves may be too many to list.

use std::collections::BTreeMap;

use whowins_budget::Budget;
use whowins_engine::{Error, Move};
use whowins_rules::{self as rules, Int, Position, Sum};
use whowins_words::words;

use super::Play;
use super::typed::{self, Target, Typed};
use crate::notation;

/// Every way to see `whole` as `sum` after one turn: the part that was moved in, and what it left.
fn differences(sum: &Sum, whole: &Sum) -> Vec<Move> {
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
        Some(Move::plain(part, left))
    };
    sum.parts().enumerate().filter_map(step).collect()
}

impl Play {
    /// The legal moves that `text` may mean: at least one.
    pub(super) fn moves_in_heaps(&mut self, text: &str, budget: &Budget) -> Result<Vec<Move>, Error> {
        let now = &self.now.sum;
        let sums = now.single().is_none() || self.referee.instance.rules().has_splits();
        let typed = typed::read(self.game(), text, sums, budget)?;
        let mut readings = self.readings(&typed)?;
        if let (None, Target::Parts(whole), None) = (&typed.from, &typed.to, now.single()) {
            let as_whole = differences(now, whole);
            // Several parts are the whole new sum if they can be.
            if whole.single().is_none()
                && !self.ask(budget, |referee, sum| referee.legal_among(&as_whole, sum))?.is_empty()
            {
                readings.clear();
            }
            readings.extend(as_whole);
        }
        let legal = self.ask(budget, |referee, sum| referee.legal_among(&readings, sum))?;
        if legal.is_empty() { Err(self.refusal(&readings, budget)?) } else { Ok(legal) }
    }

    /// The turns that a typed move may mean, legal or not.
    fn readings(&self, typed: &Typed) -> Result<Vec<Move>, Error> {
        let mut readings = Vec::new();
        for (part, (position, _)) in self.now.sum.parts().enumerate() {
            if typed.from.as_ref().is_none_or(|from| position.numbers().starts_with(from)) {
                let left = match &typed.to {
                    Target::Less(taken) => Sum::of(Position::new(&[&position.numbers()[0] - taken])),
                    Target::Parts(left) => left.clone(),
                };
                readings.push(Move::plain(part, left));
            }
        }
        if let Some(from) = typed.from.as_ref().filter(|_| readings.is_empty()) {
            let message = words!("there is no {} to move from", "没有 {} 这一堆", notation::tuple(from));
            return Err(Error::input(message, words!("the position is {}", "当前局面是 {}", self.position())));
        }
        Ok(readings)
    }

    /// Why none of the readings is a move, and what would be one.
    fn refusal(&mut self, readings: &[Move], budget: &Budget) -> Result<Error, Error> {
        let hint = self.offer(budget)?;
        let game = self.game();
        let bounds = self.referee.instance.bounds();
        let [step] = readings else {
            return Ok(Error::input(
                words!("no heap of {} has that move", "{} 中没有一堆可以这样走", self.position()),
                hint,
            ));
        };
        let mut coordinates = step.left.parts().flat_map(|part| game.state.iter().zip(bounds).zip(part.0.numbers()));
        let reason = match coordinates.find(|((_, bounds), value)| !bounds.contains(value)) {
            Some(((variable, _), value)) => words!("`{}` cannot be {}", "`{}` 不能是 {}", variable.name, value.brief()),
            None => {
                let line = |rule: &rules::MoveRule| format!("`{}`", notation::printable(game.source.slice(rule.span)));
                let lines: Vec<String> = game.rules.moves.iter().map(line).collect();
                if lines.len() > 2 {
                    words!("no line of the rules gives it", "规则中没有哪一行允许这样走")
                } else {
                    words!("it does not fit {}", "它不符合 {}", words!(" or ", " 或 ").between(&lines))
                }
            }
        };
        let from = notation::position(game, step.origin(&self.now.sum));
        let to = notation::sum(game, &step.left);
        Ok(Error::input(
            words!("{from} -> {to} is not a legal move: {reason}", "{from} -> {to} 不是合法的走法：{reason}"),
            hint,
        ))
    }
}
