//! Losses and draws, and their near misses. Chance almost never meets a loss of a game such as Wythoff's, so one is
//! reached by a winning move, and a border between two outcomes by bisection.

use whowins_engine::Fallible;
use whowins_rules::format::Slot;
use whowins_rules::{Datum, Int, Node, Num, Outcome, Sum};

use super::{Kind, Sampler};
use crate::space::{Case, Mould, Role, Space, between, value};

/// How many winning moves are made, where the start that one leads to is not the position that it leaves.
const MOST_MOVES: usize = 40;
/// A winning move may cost far more than an answer. All together get so many steps, and one in so many of all.
const LEAD_OF_MOVES: u64 = 10_000_000;
const SHARE_OF_MOVES: u64 = 4;
/// How many near misses are tried for a loss, where no move leads to one.
const NUDGES: usize = 6;

/// Whether a coordinate of the start is that input itself.
fn is_input(coordinate: &Num, input: usize) -> bool {
    let node = if let Num::Of(data) = coordinate { Node::Data(data) } else { Node::Num(coordinate) };
    node.variable() == Some(input)
}

impl Sampler<'_> {
    /// `setting` with these numbers for its first inputs. A sum gets them as its only part, or else as its first.
    pub(super) fn planted(&self, setting: &Case, numbers: &[Int]) -> Option<Case> {
        let space = self.space;
        let planted = |(input, number): (usize, &Int)| {
            let index = space.find(Slot::Input(input))?;
            let entry = &space.entries[index];
            match &setting.0[index] {
                Datum::Number(_) if entry.role == Role::Plain => Some((index, number.clone().into())),
                Datum::List(_) if self.sums.columns.contains(&index) => {
                    Some((index, Datum::list([number.clone().into()])))
                }
                _ => None,
            }
        };
        let values: Vec<(usize, Datum)> = numbers.iter().enumerate().filter_map(planted).collect();
        if values.is_empty() { None } else { space.with_values(setting, values) }
    }

    /// The case that starts where a move in `part` of `case` leaves `left`, or as near to that as the inputs can say.
    fn after_move(&self, case: &Case, part: usize, left: &Sum) -> Option<Case> {
        let (space, game) = (self.space, self.space.game());
        let states: Vec<Vec<Datum>> = left.parts().map(|(position, _)| game.values(position)).collect();
        let [start] = &game.rules.start[..] else { return None };
        let variable_of = |index: usize| match space.entries[index].slot {
            Slot::Input(_) if start.each.is_some() => self.sums.columns.contains(&index).then_some(0),
            Slot::Input(input) => start.target[..game.state.len()].iter().position(|own| is_input(own, input)),
            _ => None,
        };
        let mut values = Vec::new();
        for index in 0..space.entries.len() {
            let own = variable_of(index).map(|variable| states.iter().map(move |state| state[variable].clone()));
            if self.sums.columns.contains(&index) {
                let mut members = value::members(&case.0[index]);
                let old = vec![members.get(part)?.clone(); states.len()];
                members.splice(part..=part, own.map_or(old, Iterator::collect));
                values.push((index, Datum::list(members)));
            } else {
                values.extend(own.and_then(|mut own| own.next()).map(|own| (index, own)));
            }
        }
        space.with_values(case, values).filter(|moved| moved != case)
    }

    fn by_winning_moves(&mut self, case: &Case) -> Fallible<Option<Case>> {
        let game = self.space.game();
        let is_exact = game.rules.starts_at_inputs(game.inputs.len()) || !game.has_numeric_inputs() || game.has_turn;
        let mut case = case.clone();
        for _ in 0..if is_exact { 2 } else { MOST_MOVES } {
            let good = self.key.ask(&case, |session, start| session.good_move(start))?.flatten();
            let moved = good.and_then(|(part, left)| self.after_move(&case, part, &left));
            let Some(moved) = moved.and_then(|moved| self.space.repaired(moved, true, &mut self.rng)) else { break };
            match self.outcome(&moved)? {
                Some(Outcome::Win) => case = moved,
                outcome => return Ok(outcome.map(|_| moved)),
            }
        }
        Ok(None)
    }

    /// A case of about the size of `case` that is not won.
    pub(crate) fn rare_near(&mut self, case: &Case, nudges: usize) -> Fallible<Option<Case>> {
        match self.outcome(case)? {
            Some(Outcome::Win) => {}
            outcome => return Ok(outcome.map(|_| case.clone())),
        }
        if let Some(rare) = self.balanced(case)? {
            return Ok(Some(rare));
        }
        let before = self.steps();
        if self.steps_on_moves <= LEAD_OF_MOVES + before / SHARE_OF_MOVES {
            let rare = self.by_winning_moves(case)?;
            self.steps_on_moves += self.steps().saturating_sub(before);
            if rare.is_some() {
                return Ok(rare);
            }
        }
        let mut near = case.clone();
        for _ in 0..nudges {
            near = self.space.nudged(&near, &mut self.rng).unwrap_or(near);
            if self.outcome(&near)?.is_some_and(|outcome| outcome != Outcome::Win) {
                return Ok(Some(near));
            }
        }
        Ok(None)
    }

    /// Adds a loss or a draw near `case`, and so many of its near misses.
    pub(super) fn add_rare_near(&mut self, case: &Case, misses: usize) -> Fallible<()> {
        let Some(rare) = self.rare_near(case, NUDGES.min(2 * misses))? else { return Ok(()) };
        self.add(&rare, (Kind::Rare, 0))?;
        for _ in 0..misses {
            if let Some(near) = self.space.nudged(&rare, &mut self.rng) {
                self.add(&near, (Kind::Neighbour, 0))?;
            }
        }
        Ok(())
    }

    /// Adds two cases with different outcomes that are one step apart: in one number, or in how many members of a list
    /// are alike.
    pub(super) fn add_border_of_outcomes(&mut self, case: &Case) -> Fallible<()> {
        let space = self.space;
        let Some(index) = space.any_entry(&mut self.rng) else { return Ok(()) };
        let Some((place, own)) = Space::any_leaf(case, index, &mut self.rng) else { return Ok(()) };
        let leaves = value::leaves(&case.0[index]).len();
        let (mut near, mut far, is_by_count) = match space.leaf_mould(case, index, place) {
            Some(Mould::Number(low, high)) if leaves == 1 || self.rng.bool() => {
                let reach = Int::ONE.shifted_left(space.digest(case).size.height.bits() + 1);
                let ends = [low.max(&own - &reach), high.min(&own + &reach)];
                let far = ends
                    .get(self.rng.usize(..3))
                    .cloned()
                    .unwrap_or_else(|| between(&mut self.rng, &ends[0], &ends[1]));
                (own.clone(), far, false)
            }
            _ => (Int::ZERO, leaves.into(), true),
        };
        let at = |step: &Int| match step.to_usize().filter(|_| is_by_count) {
            Some(count) => space.with_value(
                case,
                index,
                value::mapped(&case.0[index], |at, old| if at < count { &own } else { old }.clone()),
            ),
            None => space.with_leaf(case, index, place, step),
        };
        let outcome_at = |sampler: &mut Self, step: &Int| at(step).map_or(Ok(None), |case| sampler.outcome(&case));
        let first = self.outcome(case)?;
        if outcome_at(self, &far)?.is_none_or(|outcome| Some(outcome) == first) {
            return Ok(());
        }
        while (&far - &near).abs() > Int::ONE {
            let middle = (&near + &far).shifted_right(1);
            let Some(outcome) = outcome_at(self, &middle)? else { return Ok(()) };
            *if Some(outcome) == first { &mut near } else { &mut far } = middle;
        }
        [near, far].iter().filter_map(at).try_for_each(|side| self.add(&side, (Kind::Border, 1)).map(drop))
    }
}
