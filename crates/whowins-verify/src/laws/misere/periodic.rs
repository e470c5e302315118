//! The periodicity theorem, by the argument of `argument::window`: beyond a table, the moves from n + p leave the same
//! values as those from n. The conditions on tame games and on quotients speak only of a part's value and those that
//! its moves leave, so they hold for all heaps if they do in the table.

use std::sync::Arc;

use whowins_budget::Budget;
use whowins_logic::Dfa;
use whowins_rules::{Family, Position};

use super::{Algebra, MisereLaw, Reach, Table, is_one_misere_game};
use crate::error::Result;
use crate::translation::Model;
use crate::{Goal, Layout, Period, PeriodicTable, Ranking, Verifier};

/// The values of one heap, in each colour, that repeat for ever.
#[derive(Debug)]
pub struct Repeating {
    /// Those up to the end of the first period.
    pub table: PeriodicTable,
    /// The heaps below this were checked, and from there on the moves repeat.
    pub computed: usize,
    /// What every move lowers.
    pub ranking: Ranking,
    pub(super) model: Arc<Model>,
    /// The moves of each of the model's pieces.
    pub(super) moves: Vec<Dfa>,
}

impl Verifier {
    /// The law that the parts have these `values`, in the order of `layout`, and go on with `period` for ever; `None`
    /// where this does not show it.
    pub fn misere_period(
        &mut self,
        family: &Family,
        algebra: Algebra,
        layout: &Layout,
        values: &[u32],
        period: Period,
        budget: &Budget,
    ) -> Result<Option<MisereLaw>> {
        let model = Arc::clone(self.model());
        let instance = family.first();
        let is_own_game = model.instance.rules() == instance.rules() && model.instance.bounds() == instance.bounds();
        if !is_own_game || !is_one_misere_game(family) {
            return Ok(None);
        }
        let Some(ranking) = self.carries_on(layout, values, period, budget)? else { return Ok(None) };

        let first_period = values[..period.end() * layout.colours].to_vec();
        // Both kinds of value stand in for Grundy values.
        let table = PeriodicTable { layout: layout.clone(), goal: Goal::Grundy, period, values: first_period };
        let cells =
            (0..values.len()).map(|cell| layout.position(&[(cell / layout.colours) as u64], cell % layout.colours));
        let positions = cells.filter(|numbers| instance.is_legal(Position::new(numbers)));
        if !algebra.follows_rules(instance, positions, |part| table.at(part), budget)? {
            return Ok(None);
        }
        let numeration = self.numeration();
        let moves = model.pieces.iter().map(|piece| self.compile(&piece.relation, numeration, budget));
        let moves = moves.collect::<Result<_>>()?;
        let repeating = Repeating { table, computed: values.len() / layout.colours, ranking, model, moves };
        Ok(Some(MisereLaw::new(family, Reach::Table(algebra, Table::Repeating(repeating)))))
    }
}
