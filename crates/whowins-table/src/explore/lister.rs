//! The program that lists the targets of a block of positions.

use whowins_analysis::{Cuboid, Interval};
use whowins_budget::Budget;
use whowins_rules::{Instance, Outcome};

use crate::Simd;
use crate::batch::{Builder, Built, Machine, Reg, Unsupported};
use crate::valuation::Outcomes;

/// The memory for a program's tables; a sieve beyond that is not worth it for few positions.
const TABLE_BYTES: u64 = 48 << 20;

/// The columns of one place in the program that gives moves.
pub(super) struct Site {
    /// The lane of the position that each move is from.
    pub root: Reg,
    pub is_legal: Reg,
    pub target: Vec<Reg>,
}

pub(super) struct Lister {
    pub machine: Machine,
    pub sites: Vec<Site>,
    /// The program is right for the positions up to these coordinates.
    pub tops: Vec<i64>,
    ending: Reg,
    stuck: Reg,
}

impl Lister {
    pub fn new(instance: &Instance, tops: Vec<i64>, simd: Simd, budget: &Budget) -> Built<Lister> {
        let positions: Cuboid<i64> = tops.iter().map(|&top| Interval::words(0, top)).collect();
        let (mut builder, all) = Builder::new(&positions, budget);
        builder.limit_tables(TABLE_BYTES.min(budget.memory_left() / 4));
        let (ending, playing) = builder.first_outcome(&instance.rules().endings, all)?;
        let mut sites = Vec::new();
        for rule in instance.tightened_moves() {
            builder.clauses(&rule.clauses, playing, &mut |builder, lanes| {
                let left = builder.sum(instance, &rule.parts, lanes)?;
                let [part] = &left.parts[..] else { return Err(Unsupported) };
                let moving = builder.only(lanes, left.is_legal);
                sites.push(Site {
                    target: part.position.iter().map(|&value| builder.import(value, lanes.frame)).collect(),
                    root: builder.root(lanes.frame),
                    is_legal: builder.import(moving.live, lanes.frame),
                });
                builder.emit(lanes.frame);
                Ok(())
            })?;
        }
        let (stuck, _) = builder.first_outcome(&instance.rules().stuck, playing)?;
        let ending = builder.import(ending, 0);
        let stuck = builder.import(stuck, 0);
        Ok(Lister { machine: Machine::new(builder.finish()?, simd), sites, tops, ending, stuck })
    }

    pub fn covers(&self, position: &[i64]) -> bool {
        position.iter().zip(&self.tops).all(|(value, top)| value <= top)
    }

    /// The result of a lane of the last run, where play is over there.
    pub fn over(&self, lane: usize, has_moves: bool) -> Option<Outcome> {
        let outcome_in = |column| Outcomes::outcome(self.machine.columns(lane + 1).get(column)[lane] as u32);
        outcome_in(self.ending).or_else(|| if has_moves { None } else { outcome_in(self.stuck) })
    }
}
