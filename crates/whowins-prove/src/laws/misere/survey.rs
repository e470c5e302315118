//! A growing list of parts, with their genera while they are tame, and else with their quotient.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use rustc_hash::FxHashSet;
use whowins_budget::{Budget, Reservation};
use whowins_rules::{Evaluator, Family, Instance, Int, Position};
use whowins_verify::Layout;
use whowins_verify::laws::misere::{Algebra, MisereLaw, Roster};

use super::builder::Builder;
use crate::obstacle::{Attempt, Obstacle};

/// Of the first so many parts that a position waits for, the smallest few are taken up. The rest mostly come with them.
const SEEN: usize = 256;
const TAKEN_UP: usize = 8;
/// Play that goes deeper is beyond a list.
const MOST_WAITING: usize = 1 << 20;
/// No table has more cells.
const MOST_CELLS: u64 = 1 << 21;

pub(super) struct Survey {
    pub roster: Roster,
    evaluator: Evaluator,
    /// Each of these positions is needed by one before it.
    waiting: Vec<Vec<Int>>,
    /// Those among them whose moves were looked at.
    open: FxHashSet<Vec<Int>>,
    builder: Option<Builder>,
    room: Reservation,
}

impl Survey {
    pub fn new(family: &Family, budget: &Budget) -> Option<Survey> {
        Some(Survey {
            roster: Roster::new(family, budget)?,
            evaluator: Evaluator::new(family.first(), budget),
            waiting: Vec::new(),
            open: FxHashSet::default(),
            builder: None,
            room: budget.reservation(),
        })
    }

    fn instance(&self) -> &Instance {
        self.evaluator.instance()
    }

    /// Lists a legal position, and all that play reaches from it.
    pub fn reach(&mut self, numbers: &[Int], budget: &Budget) -> Attempt<()> {
        let mut meter = budget.meter();
        loop {
            meter.tick(4)?;
            let Some(next) = self.waiting.last() else {
                if self.roster.add(Position::new(numbers), budget)? {
                    return Ok(());
                }
                self.waiting.push(numbers.to_vec());
                continue;
            };
            meter.tick(30)?;
            if self.roster.add(Position::new(next), budget)? {
                self.open.remove(next);
                self.waiting.pop();
                continue;
            }
            let next = next.clone();
            let missing = self.missing(Position::new(&next), budget)?;
            let bytes = 160 + 2 * next.iter().map(|number| 16 + number.heap_bytes()).sum::<u64>();
            self.room.resize(self.room.bytes().max(bytes * (self.waiting.len() + TAKEN_UP) as u64))?;
            self.open.insert(next);
            if missing.is_empty() || missing.iter().any(|part| self.open.contains(part)) {
                return Err(Obstacle::NoRanking);
            }
            self.waiting.extend(missing.into_iter().take(TAKEN_UP).rev());
            if self.waiting.len() > MOST_WAITING {
                return Err(Obstacle::NoPattern);
            }
        }
    }

    /// Some parts that the moves from `position` leave and that are not listed.
    fn missing(&mut self, position: Position<'_>, budget: &Budget) -> Attempt<BTreeSet<Vec<Int>>> {
        let mut missing = BTreeSet::new();
        let mut meter = budget.meter();
        self.evaluator.set_budget(budget);
        self.evaluator.each_move(position, |left| {
            meter.tick(2)?;
            for (part, _) in left.parts().filter(|(part, _)| self.roster.place(*part).is_none()) {
                meter.tick(12 + part.numbers().iter().map(Int::cost).sum::<u64>())?;
                missing.insert(part.numbers().to_vec());
            }
            Ok(if missing.len() < SEEN { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        Ok(missing)
    }

    /// Lists all positions whose heaps are below `side`. Gives the place of each in the roster, in the order of `layout`;
    /// one that is not legal has none.
    pub fn fill(&mut self, layout: &Layout, side: u64, budget: &Budget) -> Attempt<Vec<Option<u32>>> {
        let cells = side.saturating_pow(layout.heaps.len() as u32).saturating_mul(layout.colours as u64);
        if cells > MOST_CELLS {
            return Err(Obstacle::NoPattern);
        }
        let _room = budget.reserve(16 * cells)?;
        let axes = layout.axes(side);
        let mut meter = budget.meter();
        let mut places = Vec::new();
        for cell in 0..cells {
            meter.tick(8)?;
            let numbers = Vec::from_iter(axes.iter().map(|axis| Int::from(axis.at(cell))));
            let position = Position::new(&numbers);
            if self.instance().is_legal(position) && self.roster.place(position).is_none() {
                self.reach(&numbers, budget)?;
            }
            places.push(self.roster.place(position).map(|place| place as u32));
        }
        Ok(places)
    }

    /// The value of each listed part, and how those combine.
    pub fn values(&mut self, budget: &Budget) -> Attempt<(Algebra, &[u32])> {
        if self.roster.is_tame() {
            return Ok((Algebra::Nim, self.roster.codes()));
        }
        let builder = match &mut self.builder {
            Some(builder) => builder,
            unset => unset.insert(Builder::new(self.evaluator.instance(), budget)?),
        };
        builder.catch_up(&self.roster, budget)?;
        Ok((Algebra::Quotient(builder.settled.quotient.clone()), &builder.settled.values))
    }

    /// The law about all sums of the listed parts.
    pub fn law(&mut self, budget: &Budget) -> Attempt<MisereLaw> {
        if self.roster.is_tame() {
            return Ok(self.roster.tame_law(budget)?);
        }
        let (algebra, values) = self.values(budget)?;
        let values = values.to_vec();
        self.roster.claim(algebra, &values, budget)?.ok_or(Obstacle::NoPattern)
    }
}
