//! For games whose other variables only carry a move through its phases: a guess about the starts, from a table of
//! those alone, is carried back to all positions by the rules.

use whowins_budget::Budget;
use whowins_logic::{Dfa, Form, Formula, Numeration, Track};
use whowins_rules::{Instance, Int, Num, Outcome, Position, Sum};
use whowins_table::Wanted;
use whowins_verify::Theorem;
use whowins_verify::translation::{big, track, tracks};

use super::Prover;
use super::guessers::ready;
use crate::obstacle::{Attempt, Obstacle};
use crate::rays::Points;

/// Play must be back at a start after so many moves.
const MOST_PHASES: usize = 4;

/// The constants that follow the inputs in a start, where it is two inputs and then those.
pub(super) fn padding(instance: &Instance) -> Option<Vec<Int>> {
    let [start] = &instance.rules().start[..] else { return None };
    let [Num::Var(0), Num::Var(1), others @ ..] = &start.target[..] else { return None };
    let is_plain = instance.rules().starts_single() && instance.game().inputs.len() == 2 && !others.is_empty();
    others.iter().map(|other| other.constant().cloned()).collect::<Option<_>>().filter(|_| is_plain)
}

impl Prover {
    pub(super) fn by_starts(&mut self, side: u64, budget: &Budget, overtime: &Budget) -> Attempt<Option<Theorem>> {
        let padding = padding(&self.instance).ok_or(Obstacle::NoPattern)?;
        let mut lost = Vec::new();
        for inputs in (0..side as i64).flat_map(|first| (0..side as i64).map(move |second| vec![first, second])) {
            budget.spend(10)?;
            let numbers = Vec::from_iter(inputs.iter().map(|&input| Int::from(input)).chain(padding.iter().cloned()));
            let start = Position::new(&numbers);
            if !self.instance.is_legal(start) {
                continue;
            }
            match self.tables.solver.value(&Sum::of(start), Wanted::OUTCOME, budget)?.outcome {
                Outcome::Win => {}
                Outcome::Lose if lost.len() < Points::most(side) => lost.push(inputs),
                _ => return Err(Obstacle::NoPattern),
            }
        }
        let Some(rays) = self.rays_of(&Points::new(lost, side), budget)? else { return Ok(None) };
        let is_padded = |(place, value)| Formula::equal(&Form::track(track(place, 0)), &Form::of(big(value)));
        let is_start = Formula::all((2..).zip(&padding).map(is_padded));
        self.by_rays(rays, &tracks(2), budget, overtime, |this, lose, numeration, budget| {
            let lose = this.carried_back(&is_start, lose, numeration, budget)?;
            this.by_losing(&Formula::Accepts(lose), numeration, budget)
        })
    }

    /// All the lost positions, given those that are `lost` among the `known` ones.
    fn carried_back(
        &mut self,
        known: &Formula,
        lost: &Formula,
        numeration: Numeration,
        budget: &Budget,
    ) -> Attempt<Dfa> {
        let verifier = ready(&mut self.verifier)?;
        let model = verifier.model().clone();
        let here = tracks(self.layout.width);
        let mut compile = |formula: Formula| -> Attempt<Dfa> {
            Ok(verifier.compile(&formula, numeration, budget)?.over(&here, budget)?)
        };
        let moves_into = |set: &Dfa| {
            let leads_there = |there: &[Track]| Formula::Accepts(set.on(there));
            Formula::any(model.pieces.iter().map(|piece| piece.some(leads_there(&piece.parts[0].tracks))))
        };
        let mut open = compile(Formula::all([model.legal.clone(), !known.clone()]))?;
        let mut lose = compile(Formula::all([known.clone(), lost.clone()]))?;
        for _ in 0..MOST_PHASES {
            let still_open = compile(Formula::all([Formula::Accepts(open.clone()), moves_into(&open)]))?;
            let has_no_good_move = Formula::all([model.has_move.clone(), !moves_into(&lose)]);
            let loses = Formula::any([model.over[Outcome::Lose as usize].clone(), has_no_good_move]);
            let is_settled = Formula::all([Formula::Accepts(open), !Formula::Accepts(still_open.clone())]);
            lose = compile(Formula::any([Formula::Accepts(lose), Formula::all([is_settled, loses])]))?;
            if still_open.is_empty() {
                return Ok(lose);
            }
            open = still_open;
        }
        Err(Obstacle::NoPattern)
    }
}
