//! How much play there is from some of the largest starts. It stands in where the form of the rules bounds that poorly.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;
use whowins_budget::{Budget, Reservation, Stop};
use whowins_contest::largest::{self, Start};
use whowins_rules::format::Repeat;
use whowins_rules::{Datum, Error, Evaluator, Instance, Int, Position, Setup, Sum};

use super::givens::Givens;
use super::questions::asks;

const STARTS: usize = 9;
/// For one start, and for all. A step is about 10 ns.
const STEPS_A_START: u64 = 400_000_000;
const STEPS: u64 = 1_000_000_000;
/// Other starts may have more play.
const MARGIN: f64 = 1.5;
/// Play on a longer list is not tried.
const LONGEST_START: f64 = 2000.0;
/// No program has the memory for positions that hold more numbers in all.
const MOST_NUMBERS: usize = 12_000_000;

/// The most that any start had.
#[derive(Clone, Copy, Default)]
pub(super) struct Sample {
    pub positions: f64,
    pub moves: f64,
    /// Of any list or text in a position.
    pub longest: usize,
}

fn longest_in(value: &Datum) -> usize {
    match value {
        Datum::Text(text) => text.len(),
        Datum::List(members) | Datum::Tuple(members) => members.iter().map(longest_in).fold(members.len(), usize::max),
        _ => 0,
    }
}

/// The positions that have been met, and those whose moves are still to be listed.
struct Explorer {
    seen: FxHashSet<Box<[Int]>>,
    waiting: Vec<Box<[Int]>>,
    numbers: usize,
    room: Reservation,
}

impl Explorer {
    fn meet(&mut self, sum: &Sum) -> Result<(), Stop> {
        for numbers in sum.parts().map(|(position, _)| position.numbers()) {
            if self.seen.contains(numbers) {
                continue;
            }
            self.numbers += numbers.len();
            if self.numbers > MOST_NUMBERS {
                return Err(Stop::Memory);
            }
            self.room.grow(2 * (32 + size_of_val(numbers)) as u64)?;
            self.seen.insert(numbers.into());
            self.waiting.push(numbers.into());
        }
        Ok(())
    }
}

fn explored(setup: &Setup, start: &Start, budget: &Budget) -> Result<Sample, Error> {
    let instance = Instance::new(&setup.game, &start.overrides, budget)?;
    let mut evaluator = Evaluator::new(&instance, budget);
    let mut explorer =
        Explorer { seen: FxHashSet::default(), waiting: Vec::new(), numbers: 0, room: budget.reservation() };
    for inputs in &start.terms {
        explorer.meet(&evaluator.start(inputs)?)?;
    }
    let (mut sample, mut widest) = (Sample::default(), 0);
    while let Some(numbers) = explorer.waiting.pop() {
        let position = Position::new(&numbers);
        if numbers.len() >= widest {
            widest = numbers.len();
            sample.longest = setup.game.values(position).iter().map(longest_in).fold(sample.longest, usize::max);
        }
        if evaluator.ending(position)?.is_none() {
            evaluator.each_move(position, |left| {
                sample.moves += MARGIN * left.parts().len() as f64;
                Ok(explorer.meet(left).map(ControlFlow::Continue)?)
            })?;
        }
    }
    Ok(Sample { positions: MARGIN * explorer.seen.len() as f64, ..sample })
}

/// `None` where some start has too much play, or a case asks about other starts than its own.
pub(super) fn of(setup: &Setup, givens: &Givens, budget: &Budget) -> Option<Sample> {
    let game = &*setup.game;
    let walks_starts = game.format.levels().any(|cases| matches!(cases.repeat, Repeat::Each(..)));
    let is_long = givens
        .read_params()
        .into_iter()
        .any(|param| param >= game.params.len() && givens.extent(param).size() > LONGEST_START);
    if walks_starts || is_long || asks(game, |_, is_other_start| is_other_start) {
        return None;
    }
    let budget = &budget.with_steps(STEPS);
    let mut most: Option<Sample> = None;
    for start in largest::starts(setup, &givens.to, STARTS, budget).ok()? {
        let own = match explored(setup, &start, &budget.with_steps(STEPS_A_START)) {
            Ok(own) => own,
            // Where the rules fail there is no right answer.
            Err(Error::Input(_)) => continue,
            // The first starts may have used up the steps, and still have shown that play is little enough.
            Err(Error::Stop(_)) => return most.filter(|_| budget.check() == Err(Stop::Steps)),
        };
        let known = most.unwrap_or_default();
        most = Some(Sample {
            positions: own.positions.max(known.positions),
            moves: own.moves.max(known.moves),
            longest: own.longest.max(known.longest),
        });
    }
    most
}
