//! Cases from a theorem's automaton. In a sum, each of its numbers is made to decide.

use whowins_engine::Fallible;
use whowins_rules::Int;
use whowins_rules::format::Slot;

use super::sums::Part;
use super::walker::Walker;
use super::{Kind, Merit, Sampler};
use crate::space::{Case, Mould};

/// What a theorem may cost under one value of the params that are read, and its automaton.
const THEOREM_STEPS: u64 = 5_000_000;
const AUTOMATON_STEPS: u64 = 30_000_000;
/// For how many values of those params it is sought.
const SETTINGS: usize = 4;
/// The most transitions that are gone through.
const MOST_TRANSITIONS: usize = 20_000;
/// How many of the least parts of a sum are each made to decide, and how many sums hold many chosen parts at once.
const LEAST_PARTS: i64 = 200;
const CROWDS: usize = 6;

impl Sampler<'_> {
    /// Up to `most` tuples from the automaton under the params of `setting`.
    fn tuples_of_theorem(&mut self, setting: &Case, most: usize) -> Fallible<Vec<(Vec<Int>, Merit)>> {
        let space = self.space;
        let Some(theorem) = self.key.theorem(setting, THEOREM_STEPS)? else { return Ok(Vec::new()) };
        let budget = space.budget().with_steps(AUTOMATON_STEPS);
        let automaton = theorem.automaton(&budget);
        if space.game().format.read_params().next().is_none() {
            self.borders.learn_theorem(space, &theorem, &space.budget().with_steps(AUTOMATON_STEPS));
        }
        let Some(automaton) =
            automaton.filter(|own| own.tracks > 0 && own.next.len() * own.next[0].len() <= MOST_TRANSITIONS)
        else {
            return Ok(Vec::new());
        };
        let high = |input: usize| match space.leaf_mould(setting, space.find(Slot::Input(input))?, 0)? {
            Mould::Number(_, high) => Some(high),
            _ => None,
        };
        let walker = Walker::new(&automaton, (0..automaton.tracks).map_while(high).collect());
        let mut tuples = walker.looped(most / 2);
        tuples.extend(walker.crossing(most - tuples.len(), &mut self.rng));
        space.budget().spend((tuples.len() * walker.longest * 10) as u64)?;
        Ok(tuples)
    }

    /// Holds sums of a few, and of very many, of `parts`, which are in the order of their merit.
    fn hold_crowds(&mut self, setting: &Case, parts: &[Part]) -> Fallible<()> {
        let fitting = self.space.with_values(setting, self.sums.as_columns(parts));
        let room = fitting.map_or(0, |case| self.sums.parts(&case).len()).saturating_sub(2);
        for crowd in 0..if room > 2 { CROWDS } else { 0 } {
            // Two faults may cancel in one crowd, but hardly in all.
            let some = parts.iter().skip(crowd / 3 * room % parts.len().max(1)).filter(|_| self.rng.bool());
            let some: Vec<Part> = some.take(room).cloned().collect();
            let lost = self.cancelled(setting, &some)?;
            self.held.extend(lost.map(|case| (case, (Kind::Loop, 0))));
        }
        Ok(())
    }

    /// Prepares up to `most` cases from the theorem under some of `settings`.
    pub(super) fn hold_cases_of_theorem(&mut self, settings: &[Case], most: usize) -> Fallible<()> {
        let reads_params = self.space.game().format.read_params().next().is_some();
        let settings = &settings[..settings.len().min(if reads_params { SETTINGS } else { 1 })];
        for setting in settings {
            let mut tuples = self.tuples_of_theorem(setting, most / settings.len())?;
            if !self.sums.columns.is_empty() {
                tuples.extend((0..LEAST_PARTS).map(|least| (vec![least.into()], (Kind::Special, 0))));
            }
            let end = self.steps() + AUTOMATON_STEPS + 2000 * tuples.len() as u64;
            let mut parts = Vec::new();
            for (numbers, merit) in tuples {
                let Some(case) = self.planted(setting, &numbers).filter(|_| self.steps() < end) else { continue };
                parts.extend(self.sums.parts(&case).into_iter().take(1));
                let deciding = self.deciding(&case)?;
                self.room.grow(256)?;
                self.held.push((deciding.unwrap_or(case), merit));
            }
            self.hold_crowds(setting, &parts)?;
        }
        Ok(())
    }
}
