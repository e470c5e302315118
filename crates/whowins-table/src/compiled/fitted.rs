//! All that is known of the positions of one region, and the choice between a sweep and the searches.

use whowins_budget::{Budget, Stop};
use whowins_compile::{Compiled, Goal, Refusal, Table};
use whowins_rules::{Instance, Position};

use super::bounds::Bounds;
use super::graph::Graph;
use super::leads::Leads;
use super::nimbers::Nimbers;
use super::{Halt, Limits, Thresholds};
use crate::{Value, Wanted};

/// A list or a text that has grown by so many bytes for each number of the start, and by so many more, suggests that play
/// has no bound.
const GROWTH_FACTOR: usize = 16;
const GROWTH: usize = 1 << 12;

#[derive(Default)]
struct Swept {
    table: Option<Table>,
    /// Whether a table was refused, so that only a search is left.
    is_refused: bool,
}

/// What is computed, all of which holds for one region.
#[derive(Default)]
struct Results {
    /// By [`Goal`].
    swept: [Swept; 2],
    leads: Option<Leads>,
    nimbers: Option<Nimbers>,
    graph: Option<Graph>,
}

pub(super) struct Fitted {
    pub compiled: Compiled,
    results: Results,
    is_scoring: bool,
    has_splits: bool,
    has_again: bool,
    /// Whether a depth-first search has met a loop, or play that seems endless.
    has_loops: bool,
    /// The position that is asked about.
    coordinates: Vec<i64>,
    key: Vec<i64>,
    limits: Limits,
    thresholds: Thresholds,
}

fn note(compiled: &Compiled, budget: &Budget, engine: impl FnOnce() -> String) {
    budget.note(|| format!("compiled rules: {}{}", engine(), compiled.in_words()));
}

impl Fitted {
    pub fn new(compiled: Compiled, instance: &Instance, thresholds: Thresholds) -> Fitted {
        Fitted {
            compiled,
            results: Results::default(),
            is_scoring: instance.rules().is_scoring(),
            has_splits: instance.rules().has_splits(),
            has_again: instance.rules().has_again(),
            has_loops: false,
            coordinates: Vec::new(),
            key: Vec::new(),
            limits: Limits { positions: usize::MAX, value_bytes: 0 },
            thresholds,
        }
    }

    /// Makes a position the one that is asked about, and says whether it has the forms.
    pub fn turn_to(&mut self, position: Position<'_>, budget: &Budget) -> Result<bool, Refusal> {
        if !self.compiled.locate(position, &mut self.coordinates, budget)? {
            return Ok(false);
        }
        if !self.compiled.contains(&self.coordinates) {
            self.make_room(budget)?;
        }
        self.compiled.pack(&self.coordinates, &mut self.key);
        self.limits.value_bytes = self.limits.value_bytes.max(GROWTH + GROWTH_FACTOR * position.numbers().len());
        Ok(true)
    }

    fn make_room(&mut self, budget: &Budget) -> Result<(), Refusal> {
        self.compiled.set_budget(budget);
        self.results = Results::default();
        self.compiled.make_room_for(&self.coordinates)?;
        self.compiled.pack(&self.coordinates, &mut self.key);
        Ok(())
    }

    /// Answers a question about the position, in a wider region if play may have left this one.
    pub fn answer<T>(&mut self, budget: &Budget, question: impl Fn(&mut Fitted) -> Result<T, Halt>) -> Result<T, Halt> {
        match question(self) {
            Err(Halt::Refusal(Refusal::Unsure)) if !self.compiled.confines(&self.coordinates) => {
                self.make_room(budget)?;
                question(self)
            }
            answer => answer,
        }
    }

    /// The value by a table or a search, whichever seems quicker.
    fn by_table_or<T>(
        &mut self,
        goal: Goal,
        budget: &Budget,
        of_cell: impl Fn(i64) -> T,
        search: impl Fn(&mut Fitted, Limits) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        if let Some(cell) = self.cell(goal) {
            return Ok(of_cell(cell));
        }
        self.compiled.set_budget(budget);
        let swept = &self.results.swept[goal as usize];
        let plan = self.compiled.plan().filter(|_| !swept.is_refused);
        if let Some(plan) = plan.filter(|_| !swept.table.as_ref().is_some_and(|table| table.covers(&self.coordinates)))
        {
            let (is_first, is_small) = (swept.table.is_none(), plan.positions <= self.thresholds.small_region);
            if is_first && !plan.is_dense && !is_small {
                let positions = usize::try_from(plan.positions / self.thresholds.searched_part).unwrap_or(usize::MAX);
                match search(self, Limits { positions, ..self.limits }) {
                    Err(Halt::TooMany) => {}
                    Err(Halt::Refusal(Refusal::Stop(Stop::Memory))) => {
                        (self.results.leads, self.results.nimbers) = (None, None)
                    }
                    found => return found,
                }
            }
            self.sweep(goal, is_small || !is_first, budget)?;
        }
        match self.cell(goal) {
            Some(cell) => Ok(of_cell(cell)),
            None => search(self, self.limits),
        }
    }

    fn cell(&self, goal: Goal) -> Option<i64> {
        self.results.swept[goal as usize].table.as_ref()?.get(&self.coordinates)
    }

    fn sweep(&mut self, goal: Goal, keeps_all: bool, budget: &Budget) -> Result<(), Stop> {
        let swept = &mut self.results.swept[goal as usize];
        let mut table = self.compiled.sweep(goal, &self.coordinates, keeps_all);
        if keeps_all && matches!(table, Err(Refusal::Stop(Stop::Memory))) {
            table = self.compiled.sweep(goal, &self.coordinates, false);
        }
        match table {
            Ok(table) => {
                note(&self.compiled, budget, || table.in_words());
                swept.table = Some(table);
            }
            Err(Refusal::Unsure | Refusal::Stop(Stop::Memory)) => swept.is_refused = true,
            Err(Refusal::Stop(stop)) => return Err(stop),
        }
        Ok(())
    }

    /// Bounds on the lead that settle `window`.
    fn lead(&mut self, window: Bounds, budget: &Budget) -> Result<Bounds, Halt> {
        if let Some(lead) = self.results.leads.as_ref().and_then(|leads| leads.known(&self.key, window)) {
            return Ok(lead);
        }
        self.by_table_or(
            Goal::Lead,
            budget,
            |lead| Bounds { low: lead, high: lead },
            |this, limits| {
                let leads = match &mut this.results.leads {
                    Some(leads) => leads,
                    none => {
                        let engine = if this.is_scoring { "alpha-beta search" } else { "search for a winning move" };
                        note(&this.compiled, budget, || engine.to_owned());
                        none.insert(Leads::new(&this.compiled, this.is_scoring, this.thresholds, budget)?)
                    }
                };
                leads.search(&mut this.compiled, &this.key, window, limits)
            },
        )
    }

    pub fn grundy(&mut self, budget: &Budget) -> Result<u64, Halt> {
        if let Some(grundy) = self.results.nimbers.as_ref().and_then(|nimbers| nimbers.known(&self.key)) {
            return Ok(grundy);
        }
        self.by_table_or(
            Goal::Grundy,
            budget,
            |grundy| grundy as u64,
            |this, limits| {
                let nimbers = match &mut this.results.nimbers {
                    Some(nimbers) => nimbers,
                    none => {
                        note(&this.compiled, budget, || "search for Grundy values".to_owned());
                        none.insert(Nimbers::new(&this.compiled, this.has_splits, this.thresholds, budget)?)
                    }
                };
                nimbers.search(&mut this.compiled, &this.key, limits)
            },
        )
    }

    fn by_graph(&mut self, needs_plies: bool, budget: &Budget) -> Result<Value, Halt> {
        if let Some(value) = self.results.graph.as_ref().and_then(|graph| graph.known(&self.key)) {
            return Ok(value);
        }
        self.compiled.set_budget(budget);
        let graph = match &mut self.results.graph {
            Some(graph) => graph,
            none => {
                note(&self.compiled, budget, || "retrograde analysis".to_owned());
                none.insert(Graph::new(&self.compiled, self.thresholds.first_look, self.has_again, budget)?)
            }
        };
        graph.solve(&mut self.compiled, &self.key, needs_plies, self.limits)
    }

    /// A value that the work for another kind of question has left.
    fn left_over(&self) -> Option<Value> {
        let Results { nimbers, graph, .. } = &self.results;
        let grundy = self.cell(Goal::Grundy).map(|grundy| grundy as u64).or_else(|| nimbers.as_ref()?.known(&self.key));
        grundy.map(Value::of_grundy).or_else(|| graph.as_ref()?.known(&self.key))
    }

    fn outcome(&mut self, budget: &Budget) -> Result<Value, Halt> {
        if let Some(value) = self.left_over() {
            return Ok(value);
        }
        if !self.has_loops {
            match self.lead(Bounds::OUTCOMES, budget) {
                Err(Halt::Loops | Halt::SeemsEndless) => (self.has_loops, self.results.leads) = (true, None),
                lead => return lead.map(|lead| Value::of_outcome(lead.outcome())),
            }
        }
        self.by_graph(false, budget)
    }

    /// The value of the position, in a game without splits. The Grundy value is wanted only where the game has them.
    pub fn value(&mut self, wanted: Wanted, budget: &Budget) -> Result<Value, Halt> {
        if self.is_scoring {
            let lead = self.lead(if wanted.score { Bounds::ALL } else { Bounds::OUTCOMES }, budget)?;
            return Ok(if lead.low == lead.high {
                Value::of_score(lead.low.into())
            } else {
                Value::of_outcome(lead.outcome())
            });
        }
        let grundy = match wanted.grundy.then(|| self.grundy(budget)) {
            None | Some(Err(Halt::Loops)) => None,
            Some(grundy) => Some(grundy?),
        };
        let value = match grundy {
            _ if wanted.plies => self.by_graph(true, budget)?,
            Some(grundy) => Value::of_grundy(grundy),
            None => self.outcome(budget)?,
        };
        Ok(Value { grundy: grundy.or(value.grundy), ..value })
    }
}
