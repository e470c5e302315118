//! One step of each guesser: make a table, guess from it, and ask the verifier.

use whowins_budget::Budget;
use whowins_logic::Numeration;
use whowins_rules::{Convention, Error, Int, Node, Position};
use whowins_table::{octal_period, shape};
use whowins_verify::translation::{tracks, value_track};
use whowins_verify::{
    ClaimedTable, Goal, Layout, OctalCode, Period, PeriodicTable, Theorem, Values, Verdict, Verifier, exhaustion,
    guy_smith,
};
use whowins_words::Words;

use super::{Guess, Prover};
use crate::Formulas;
use crate::guess::learner::{self, Lesson};
use crate::guess::tables::MAX_CELLS;
use crate::guess::tabulate::tabulate;
use crate::guess::{far_exception, periodic};
use crate::obstacle::{Attempt, Obstacle, bounded};
use crate::synthesis::{Example, Listed, Vocabulary};

/// What a theorem says that it trusts, where a table is too large to check again.
const OCTAL_KERNEL: Words = Words::fixed("the sparse-space kernel", "稀疏空间算法");
const SIEVE_KERNEL: Words = Words::fixed("the prover's sieve", "证明器的筛法");
const TABLE_KERNEL: Words = Words::fixed("the table engines", "打表引擎");

/// A longer period makes a large automaton, so a window is tried before induction.
const SHORT_PERIOD: usize = 200;
/// How many exceptions beyond its table a periodic guess is carried past.
const MOST_EXCEPTIONS: usize = 8;
/// About how many cells a formula is held against before the verifier sees it.
const FORMULA_CELLS: usize = 20_000;

/// How far the search for an octal game's period has come.
#[derive(Default)]
pub(super) struct OctalSearch {
    pub(super) values: Vec<u16>,
    period: Option<Period>,
}

impl Prover {
    /// `None` where this is not an octal game, or induction suits it better.
    pub(super) fn by_guy_smith(&mut self, budget: &Budget) -> Attempt<Option<Theorem>> {
        let instance = &self.instance;
        if self.goal == Goal::Grundy && instance.sum_convention().map_err(Obstacle::Rules)? != Convention::Normal {
            return Err(Obstacle::MisereSums);
        }
        // Without splits, induction gives a proof that is easier to follow and can be exported.
        if !instance.rules().has_splits() && self.checkpoint.is_none() {
            return Ok(None);
        }
        let Some(game) = shape::take_and_break(instance, budget)?.filter(|game| !game.unequal) else { return Ok(None) };
        let period = match self.octal.period {
            Some(period) => period,
            None => {
                let search = octal_period(&game, self.checkpoint.as_deref(), budget).map_err(|error| match error {
                    Error::Input(cause) => Obstacle::Checkpoint(cause),
                    Error::Stop(stop) => stop.into(),
                })?;
                self.octal.values = search.values;
                let found = search.found?;
                *self.octal.period.insert(Period { preperiod: found.preperiod, period: found.period })
            }
        };
        Ok(guy_smith(instance, OctalCode(game.digits), &self.octal.values, OCTAL_KERNEL, period, budget)?)
    }

    pub(super) fn by_exhaustion(&mut self, budget: &Budget) -> Attempt<Theorem> {
        let layout = Layout::new(&self.instance, MAX_CELLS);
        let values = tabulate(&self.instance, &layout, 1, false, self.goal, &mut self.tables.solver, budget)?;
        let table = ClaimedTable { layout: &layout, goal: self.goal, values: &values, kernel: &TABLE_KERNEL };
        exhaustion(&self.instance, table, budget)?.ok_or(Obstacle::NoPattern)
    }

    /// The theorem that `guess` is right, if induction shows it.
    pub(super) fn by_induction(&mut self, guess: &Values, budget: &Budget) -> Attempt<Option<Theorem>> {
        match ready(&mut self.verifier)?.induction(guess, &self.fallbacks, budget)? {
            Verdict::Proved(theorem) => Ok(Some(theorem)),
            Verdict::Unfounded => Err(Obstacle::NoRanking),
            Verdict::Violated(position) => {
                self.clues.false_guesses += 1;
                let states = guess.dfa().outputs().len();
                let numeration = guess.dfa().numeration();
                let game = self.instance.game();
                budget.note(|| {
                    format!(
                        "a guess of {states} states in {numeration} fails at {}",
                        game.describe(Position::new(&position))
                    )
                });
                Ok(None)
            }
        }
    }

    /// `budget` is that of this turn, and `whole` that of the whole search.
    pub(super) fn by_period(&mut self, sizes: usize, budget: &Budget, whole: &Budget) -> Attempt<Option<Theorem>> {
        let Numeration::Base(base) = self.preferred.unwrap_or(ready(&mut self.verifier)?.numeration()) else {
            return Err(Obstacle::NoPattern);
        };
        let mut values = self.tables.below(sizes as u64, budget)?.values.clone();
        let colours = self.layout.colours;
        let Some(mut period) = periodic::period_of(&Vec::from_iter(values.chunks(colours))) else {
            return self.by_arithmetic_period(&values, base, budget);
        };
        let least_heap = &self.instance.bounds()[self.layout.heaps[0]].low;
        period.preperiod = period.preperiod.max(least_heap.to_usize().unwrap_or(sizes).min(sizes));
        if period.end() > sizes || self.refuted.contains(&Guess::Period(period)) {
            return Ok(None);
        }

        if period.end() > SHORT_PERIOD || self.instance.rules().has_splits() {
            let kernel = if self.tables.sieve.is_some() { &SIEVE_KERNEL } else { &TABLE_KERNEL };
            let table = ClaimedTable { layout: &self.layout, goal: self.goal, values: &values, kernel };
            if let Some(window) = ready(&mut self.verifier)?.window(table, period, budget)? {
                // The proof is all but done, so its last check need not wait for a longer turn.
                return Ok(window.conclude(whole)?);
            }
            // The table may only be too short for a window, and the next is cheaper than induction.
            if sizes < 8 * period.end() {
                return Ok(None);
            }
        }
        values.truncate(period.end() * colours);
        let guess = PeriodicTable { layout: self.layout.clone(), goal: self.goal, period, values };
        let found = self.past_exceptions(guess.to_values(base, budget)?, sizes, budget)?;
        if found.is_none() {
            self.refuted.push(Guess::Period(period));
        }
        Ok(found)
    }

    /// For Grundy values of one heap that repeat and grow.
    fn by_arithmetic_period(&mut self, values: &[u32], base: u8, budget: &Budget) -> Attempt<Option<Theorem>> {
        if self.goal != Goal::Grundy || self.layout.width != 1 {
            return Ok(None);
        }
        let Some(graph) = periodic::arithmetic(values) else { return Ok(None) };
        let graph = ready(&mut self.verifier)?.compile(&graph, Numeration::Base(base), budget)?;
        self.by_induction(&Values::Graph(graph.over(&[tracks(1)[0], value_track(0)], budget)?), budget)
    }

    /// Tries a periodic `guess` from a table of `sizes`, and mends it wherever it fails far beyond that.
    fn past_exceptions(&mut self, mut guess: Values, sizes: usize, budget: &Budget) -> Attempt<Option<Theorem>> {
        // Only the rules' own large numbers can cause such an exception.
        let far = Int::from(64 * sizes);
        let exceptions =
            self.instance.rules().nodes().flat_map(Node::constants).filter(|&constant| *constant > far).count();
        for _ in 0..exceptions.min(MOST_EXCEPTIONS) {
            if let Some(theorem) = self.by_induction(&guess, budget)? {
                return Ok(Some(theorem));
            }
            let verifier = ready(&mut self.verifier)?;
            let mend = |budget: &Budget| far_exception::mended(verifier, &self.layout, &guess, sizes, budget);
            let Some(mended) = bounded(100_000 * sizes as u64, budget, mend)? else { return Ok(None) };
            guess = mended;
        }
        self.by_induction(&guess, budget)
    }

    pub(super) fn by_automaton(
        &mut self,
        numeration: Numeration,
        digits: usize,
        budget: &Budget,
    ) -> Attempt<Option<Theorem>> {
        let side = numeration.count(digits);
        let table = &self.tables.below(side, budget)?.values;
        let largest = table.iter().copied().max().map_or(0, u64::from);
        let seems_bounded = largest * 2 < side.max(8);
        let seems_to_grow = self.goal == Goal::Grundy && largest >= 2 && largest * 8 >= side;
        let graph_fits = side.saturating_pow(self.layout.heaps.len() as u32 + 1) <= MAX_CELLS;
        for (as_graph, applies) in [(false, seems_bounded), (true, seems_to_grow && graph_fits)] {
            if !applies {
                continue;
            }
            let lesson = Lesson { layout: &self.layout, goal: self.goal, numeration, digits, table, as_graph };
            for guess in learner::learn(&lesson, budget)? {
                if let Some(theorem) = self.by_induction(&guess, budget)? {
                    return Ok(Some(theorem));
                }
            }
        }
        Ok(None)
    }

    /// With many heaps the tables are narrow, and a formula needs fewer digits to show than an automaton does.
    pub(super) fn by_formula(&mut self, side: u64, budget: &Budget) -> Attempt<Option<Theorem>> {
        let table = &self.tables.below(side, budget)?.values;
        let axes = self.layout.axes(side);
        let example = |cell: usize| {
            let point: Vec<i64> = axes.iter().map(|axis| axis.at(cell as u64) as i64).collect();
            let position: Vec<Int> = point.iter().map(|&number| number.into()).collect();
            self.instance.is_legal(Position::new(&position)).then(|| Example { point, value: table[cell].into() })
        };
        // An odd stride visits every residue of the last heap.
        let stride = (table.len() / FORMULA_CELLS) | 1;
        let mut rows: Vec<Example> = (0..table.len()).step_by(stride).filter_map(example).collect();
        budget.spend(10 * rows.len() as u64)?;
        rows.sort_by_key(|row| row.point.iter().max().copied());

        let needed = ready(&mut self.verifier)?.model().numeration;
        let vocabulary = Vocabulary::of_positions(&self.instance, needed.or(Some(Numeration::Base(2))));
        let formulas = Formulas::fit(
            self.goal,
            &vocabulary,
            &|question| Ok(Box::new(Listed::of(&rows, self.goal, question))),
            1,
            budget,
        )?;
        match formulas.to_values(self.goal, self.layout.width, needed, budget)? {
            Some(guess) => self.by_induction(&guess, budget),
            None => Ok(None),
        }
    }
}

/// The verifier, which the guessers that need one only start after.
pub(super) fn ready(verifier: &mut Option<Verifier>) -> Attempt<&mut Verifier> {
    verifier.as_mut().ok_or(Obstacle::NoPattern)
}
