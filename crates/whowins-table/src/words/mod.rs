//! Depth-first search in machine words, with nothing to prepare. It answers a tiny case before any other engine would be
//! ready, and a game on the divisors of a number that is too large to sieve.
//!
//! It declines for good at a loop, an error, a number beyond a word, or play that keeps growing.

mod eval;
mod factors;
mod missed;
mod positions;

use whowins_budget::{Budget, Reservation, Stop};
use whowins_rules::{Bounds, Ending, Instance, Int, MoveRule, Outcome, Position, Sum};

use crate::Value;
use crate::valuation::{Both, Grundy, Plies, Valuation};
use crate::value::NimSum;
use eval::{Eval, Halt, Worked, word};
use missed::Aim;
use positions::{Id, Positions, State};

type Values = Both<Plies, Grundy>;
type Code = <Values as Valuation>::Code;

/// So many positions larger than the start suggest that play has no bound.
const MOST_GROWN: usize = 100_000;
/// So many positions are forgotten when a question is about other fixed coordinates.
const WORTH_FORGETTING: usize = 1 << 12;
/// An item in the list of a position's moves.
#[derive(Clone, Copy)]
enum Item {
    /// A move to one position.
    Target(Id),
    /// A move to a position that is known to be a draw.
    Drawn,
    /// A part of a split, and whether its copies are odd.
    Part(Id, bool),
    EndOfSplit,
}

/// A position on the path of the search. Its items begin at `first`, and those before `next` are solved.
struct Frame {
    id: Id,
    first: usize,
    next: usize,
}

/// A search that keeps its values for later questions.
pub struct WordSearch {
    instance: Instance,
    /// The least and the greatest legal word of each coordinate.
    bounds: Vec<(i64, i64)>,
    is_fixed: Vec<bool>,
    aim: Option<Aim>,
    positions: Positions,
    values: Values,
    path: Vec<Frame>,
    items: Vec<Item>,
    /// Room for the parts of one move.
    target: Vec<i64>,
    memory: Reservation,
}

fn first_result(lines: &[Ending], eval: &mut Eval) -> Worked<Option<Outcome>> {
    for line in lines {
        if eval.cond(&line.condition)? {
            return Ok(Some(line.outcome));
        }
    }
    Ok(None)
}

impl WordSearch {
    /// For a game that plays on numbers, and has Grundy values if it splits.
    pub fn new(instance: &Instance, budget: &Budget) -> WordSearch {
        // A least value beyond a word leaves no position that could be asked about.
        let saturated = |end: &Int| end.to_i64().unwrap_or(if end.is_negative() { -1 } else { i64::MAX });
        let ends = |bounds: &Bounds| (saturated(&bounds.low), bounds.high.as_ref().map_or(i64::MAX, saturated));
        let is_fixed = instance.fixed_coordinates();
        WordSearch {
            instance: instance.clone(),
            bounds: instance.bounds().iter().map(ends).collect(),
            aim: Aim::of(instance, &is_fixed),
            is_fixed,
            positions: Positions::new(instance.width(), budget.reservation()),
            values: Values::default(),
            path: Vec::new(),
            items: Vec::new(),
            target: Vec::new(),
            memory: budget.reservation(),
        }
    }

    /// Whether it passes over play that the other searches would follow.
    pub(crate) fn prunes(&self) -> bool {
        self.aim.is_some()
    }

    /// The value of one legal position, or with Grundy values of a sum; `None` where it declines.
    pub fn value(&mut self, sum: &Sum, budget: &Budget) -> Result<Option<Value>, Stop> {
        let found = self.value_of_parts(sum, &mut Eval::new(budget));
        for frame in self.path.drain(..) {
            self.positions.states[frame.id as usize] = State::New;
        }
        self.items.clear();
        match found {
            Err(Halt::Stop(stop)) => Err(stop),
            found => Ok(found.ok()),
        }
    }

    fn value_of_parts(&mut self, sum: &Sum, eval: &mut Eval) -> Worked<Value> {
        if let Some(position) = sum.single().filter(|_| !self.instance.rules().has_splits()) {
            self.forget_other_games(position, eval);
            let value = self.solve(position, eval)?;
            return Ok(Value { grundy: value.grundy.filter(|_| self.instance.has_grundy_values()), ..value });
        }
        let mut total = NimSum::default();
        for (position, copies) in sum.parts() {
            total.add(self.solve(position, eval)?.grundy.ok_or(Halt::Declined)?, copies.is_odd());
        }
        Ok(total.value())
    }

    /// Positions with other fixed coordinates are of no use to this question, and would only crowd the cache.
    fn forget_other_games(&mut self, position: Position<'_>, eval: &Eval) {
        let Some(last) = self.positions.states.len().checked_sub(1).filter(|&last| last > WORTH_FORGETTING) else {
            return;
        };
        let mut pairs = position.numbers().iter().zip(self.positions.get(last as Id)).zip(&self.is_fixed);
        if pairs.any(|((new, &old), &is_fixed)| is_fixed && new.to_i64() != Some(old)) {
            self.positions = Positions::new(self.positions.width, eval.meter.budget().reservation());
        }
    }

    fn solve(&mut self, position: Position<'_>, eval: &mut Eval) -> Worked<Value> {
        eval.meter.tick(4)?;
        self.target.clear();
        position.numbers().iter().try_for_each(|number| word(number).map(|word| self.target.push(word)))?;
        let size = |position: &[i64]| position.iter().fold(0_i64, |size, &number| size.saturating_add(number));
        let (root, start_size) = (self.positions.id(&self.target)?, size(&self.target));
        let mut grown = 0;
        let mut waiting = Some(root);
        loop {
            match waiting.map(|id| (id, self.positions.states[id as usize])) {
                Some((_, State::Solved(code))) => return Values::decode(code).ok_or(Halt::Declined),
                Some((id, State::New)) if grown <= MOST_GROWN => {
                    grown += usize::from(self.aim.is_none() && size(self.positions.get(id)) > start_size);
                    self.open(id, eval)?;
                }
                Some(_) => return Err(Halt::Declined),
                None => self.close(),
            }
            waiting = if self.path.is_empty() { Some(root) } else { self.next_unsolved() };
        }
    }

    /// The first child of the last open position that has no value yet.
    fn next_unsolved(&mut self) -> Option<Id> {
        let frame = self.path.last_mut()?;
        while let Some(&item) = self.items.get(frame.next) {
            if let Item::Target(id) | Item::Part(id, _) = item
                && !matches!(self.positions.states[id as usize], State::Solved(_))
            {
                return Some(id);
            }
            frame.next += 1;
        }
        None
    }

    /// Solves a position where play is over, or else lists its moves and puts it on the path.
    fn open(&mut self, id: Id, eval: &mut Eval) -> Worked<()> {
        eval.meter.tick(4)?;
        self.positions.get(id).clone_into(&mut eval.variables);
        let first = self.items.len();
        let mut over = first_result(&self.instance.rules().endings, eval)?;
        if over.is_none() {
            self.list_moves(eval)?;
            if self.items.len() == first {
                over = first_result(&self.instance.rules().stuck, eval)?;
            }
        }
        match over {
            Some(outcome) => self.record(id, Values::ended(outcome)),
            None => {
                self.memory.push(&mut self.path, Frame { id, first, next: first })?;
                self.positions.states[id as usize] = State::Open;
            }
        }
        Ok(())
    }

    fn list_moves(&mut self, eval: &mut Eval) -> Worked<()> {
        let WordSearch { instance, bounds, aim, positions, items, target, memory, .. } = self;
        let mut add = |rule: &MoveRule, eval: &mut Eval| {
            let first = items.len();
            let mut is_legal = true;
            for part in &rule.parts {
                let copies = part.copies.as_ref().map_or(Ok(1), |copies| eval.num(copies))?;
                match copies {
                    ..0 => return Err(Halt::Declined),
                    0 => continue,
                    _ => target.clear(),
                }
                for (coordinate, &(low, high)) in part.target.iter().zip(bounds.iter()) {
                    let number = eval.num(coordinate)?;
                    is_legal &= low <= number && number <= high;
                    target.push(number);
                }
                let item = match aim {
                    _ if !is_legal => continue,
                    Some(aim) if misses(target[aim.coordinate], eval.num(&aim.target)?) => Item::Drawn,
                    _ if rule.single().is_some() => Item::Target(positions.id(target)?),
                    _ => Item::Part(positions.id(target)?, copies & 1 == 1),
                };
                memory.push(items, item)?;
            }
            if !is_legal {
                items.truncate(first);
            } else if rule.single().is_none() {
                memory.push(items, Item::EndOfSplit)?;
            }
            eval.moves += u64::from(is_legal);
            Ok(())
        };
        instance.tightened_moves().iter().try_for_each(|rule| eval.clauses(&rule.clauses, &mut |eval| add(rule, eval)))
    }

    /// Solves the last open position, whose children all have their values.
    fn close(&mut self) {
        let Some(Frame { id, first, .. }) = self.path.pop() else { return };
        let WordSearch { values, positions, items, .. } = self;
        let code =
            |id: Id| if let State::Solved(code) = positions.states[id as usize] { code } else { Values::UNKNOWN };
        let no_parts = Values::ended(Outcome::Lose);
        let (mut options, mut total) = (values.no_options(), no_parts);
        for item in items.drain(first..) {
            match item {
                Item::Target(id) => options = values.with_option(options, code(id)),
                Item::Drawn => options = values.with_option(options, Values::ended(Outcome::Draw)),
                Item::Part(id, true) => total = Values::sum(total, code(id)),
                Item::Part(id, false) => total = Values::sum(total, Values::sum(code(id), code(id))),
                Item::EndOfSplit => options = values.with_option(options, std::mem::replace(&mut total, no_parts)),
            }
        }
        let code = values.value(options).unwrap_or(Values::UNKNOWN);
        self.record(id, code);
    }

    fn record(&mut self, id: Id, code: Code) {
        self.values.admit(code);
        self.positions.states[id as usize] = State::Solved(code);
    }
}

/// Whether no multiple of a positive `product` is `target`.
fn misses(product: i64, target: i64) -> bool {
    product > 0 && target % product != 0
}
