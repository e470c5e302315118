//! The values of the positions that were just listed, given those that are settled.

use whowins_budget::{Budget, Reservation, Stop};

use crate::Value;
use crate::retrograde::{Rows, Subgraph, Timed};
use crate::valuation::Valuation;

/// The values of the positions that are numbered from 0.
pub(super) struct Settled<V: Valuation> {
    results: Vec<Timed>,
    /// Where more than outcomes and plies is wanted.
    valuation: Option<V>,
    /// Empty without a valuation, and unknown where play may not end.
    codes: Vec<V::Code>,
    memory: Reservation,
}

impl<V: Valuation> Settled<V> {
    pub fn new(valuation: Option<V>, budget: &Budget) -> Settled<V> {
        Settled { results: Vec::new(), valuation, codes: Vec::new(), memory: budget.reservation() }
    }

    pub fn len(&self) -> usize {
        self.results.len()
    }

    pub fn has_valuation(&self) -> bool {
        self.valuation.is_some()
    }

    pub fn value(&self, id: usize) -> Value {
        let result = self.results[id].value();
        self.codes.get(id).and_then(|&code| V::decode(code)).map_or(result, |more| result.filled_from(more))
    }

    /// Settles the next positions, one for each row of `moves`. `over` has the results of those without moves.
    /// After a stop, none of them is settled.
    pub fn extend(&mut self, moves: &Rows, over: &[Option<Timed>], budget: &Budget) -> Result<(), Stop> {
        let graph = Subgraph::new(self.len(), moves, budget)?;
        self.memory.make_room(&mut self.results, over.len())?;
        let results = graph.solve(over, |earlier| self.results[earlier], budget)?;
        if let Some(valuation) = &mut self.valuation {
            self.memory.make_room(&mut self.codes, over.len())?;
            self.codes.resize(graph.first + over.len(), V::UNKNOWN);
            let flow = value_where_play_ends(&graph, over, valuation, &mut self.codes, budget);
            flow.inspect_err(|_| self.codes.truncate(graph.first))?;
        }
        self.results.extend(results);
        Ok(())
    }
}

/// Gives each position its value once all its options have one: Kahn's topological sort.
fn value_where_play_ends<V: Valuation>(
    graph: &Subgraph,
    over: &[Option<Timed>],
    valuation: &mut V,
    codes: &mut [V::Code],
    budget: &Budget,
) -> Result<(), Stop> {
    let Subgraph { first, moves, parents, .. } = graph;
    let _memory = budget.reserve(12 * over.len() as u64)?;
    let mut meter = budget.meter();
    let mut unvalued: Vec<u32> = (0..over.len()).map(|row| moves.count(row)).collect();
    if *first > 0 {
        for (row, unvalued) in unvalued.iter_mut().enumerate() {
            meter.tick(1 + u64::from(*unvalued / 4))?;
            moves.each(row, |option| *unvalued -= u32::from(codes[option] != V::UNKNOWN));
        }
    }
    let mut ready: Vec<usize> = (0..over.len()).filter(|&row| unvalued[row] == 0).collect();
    while let Some(row) = ready.pop() {
        meter.tick(4 + u64::from(moves.count(row) / 2))?;
        let mut options = valuation.no_options();
        moves.each(row, |option| options = valuation.with_option(options, codes[option]));
        let code = match over[row] {
            Some(result) => V::ended(result.outcome),
            None => valuation.value(options).unwrap_or(V::UNKNOWN),
        };
        valuation.admit(code);
        codes[first + row] = code;
        parents.each(row, |parent| {
            unvalued[parent] -= 1;
            if unvalued[parent] == 0 {
                ready.push(parent);
            }
        });
    }
    Ok(())
}
