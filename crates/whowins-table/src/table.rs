//! A dense table that is computed as far as it is needed, with progress reports and a checkpoint.

use std::path::Path;
use std::time::Duration;

use whowins_budget::{Budget, Stop, Stopwatch};
use whowins_rules::{Error, Instance};
use whowins_words::words;

use crate::checkpoint::{Checkpoint, Key, no_checkpoint};
use crate::grid::Grid;
use crate::kernel::{Kernel, Kind};
use crate::plan::{Engine, Plan};
use crate::simd::Simd;
use crate::view::View;

/// How long a stretch of work between two reports should take, at least.
const STRETCH: Duration = Duration::from_millis(40);

pub(crate) struct Table {
    pub grid: Grid,
    pub kind: Kind,
    kernel: Box<dyn Kernel>,
    /// The cells of the next stretch.
    stretch: usize,
    checkpoint: Option<Checkpoint>,
}

impl Table {
    pub fn start(plan: &Plan, instance: &Instance, simd: Simd, budget: &Budget) -> Result<Option<Table>, Stop> {
        let kernel = plan.start(instance, simd, budget)?;
        Ok(kernel.map(|kernel| Table {
            grid: plan.grid.clone(),
            kind: plan.kind,
            kernel,
            stretch: 1 << 12,
            checkpoint: None,
        }))
    }

    /// Resumes from the file, if there is one, and saves to it from now on.
    pub fn keep_in(&mut self, path: &Path, plan: &Plan, instance: &Instance, budget: &Budget) -> Result<(), Error> {
        // A longer table must go on where a shorter one ends.
        if !self.grid.rises_along_first_axis() || self.kernel.packed().is_none() {
            return Err(no_checkpoint(words!(
                "its positions are not computed from the smallest heap up",
                "它的局面不是从最小的堆开始依次计算的"
            )));
        }
        let key = match &plan.engine {
            Engine::Breaking(game) => Key::TakeAndBreak(game.clone()),
            _ => Key::of_rules(instance, self.kind, &self.grid, budget)?,
        };
        self.checkpoint = Some(Checkpoint::resume(path, &key, &mut *self.kernel, budget)?);
        Ok(())
    }

    /// How many cells are computed.
    pub fn len(&self) -> usize {
        self.kernel.len().min(self.grid.cells)
    }

    pub fn view(&self) -> View<'_> {
        self.kernel.view()
    }

    /// Computes at least `needed` cells, in stretches that go no further than `goal`.
    pub fn reach(&mut self, needed: usize, goal: usize, budget: &Budget) -> Result<(), Error> {
        while self.len() < needed {
            budget.progress("computing the table", self.len() as u64, Some(goal as u64));
            let began = Stopwatch::start();
            let end = self.len() + self.stretch;
            // The kernels are quickest where a stretch ends with one of their blocks.
            let aligned = end - end % self.stretch.min(1 << 18);
            let flow = budget.check().and_then(|()| self.kernel.extend(aligned.min(goal), budget));
            if began.elapsed() < STRETCH && end <= goal {
                self.stretch *= 2;
            }
            let is_last = flow.is_err() || self.len() >= goal;
            self.save(is_last)?;
            if let Some(findings) = self.kernel.findings().filter(|_| is_last && goal == self.grid.cells) {
                budget.note(|| findings);
            }
            flow?;
        }
        Ok(())
    }

    pub fn save(&mut self, is_last: bool) -> Result<(), Error> {
        match (&mut self.checkpoint, self.kernel.packed()) {
            (Some(checkpoint), Some(values)) => checkpoint.save(values, is_last),
            _ => Ok(()),
        }
    }
}
