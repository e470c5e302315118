//! A dense table that is computed as far as it is needed, with progress reports and a checkpoint.

use std::path::Path;
use std::time::Duration;

use whowins_budget::{Budget, Stop};
use whowins_rules::{Diagnostic, Error, Instance};

use crate::checkpoint::Checkpoint;
use crate::grid::Grid;
use crate::kernel::{Kernel, Kind};
use crate::plan::{Method, Plan};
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

pub(crate) fn no_checkpoint(reason: &str) -> Error {
    Diagnostic::new(format!("this table cannot be checkpointed: {reason}"))
        .hint("leave out --checkpoint; it is for games on one heap that only shrinks")
        .into()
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
        // A cell's number must mean the same position in a table of any length.
        let (heap, others) = self.grid.axes.split_first().ok_or_else(|| no_checkpoint("it has no heap"))?;
        let is_slowest = others.iter().all(|other| other.stride.abs() < heap.stride);
        if heap.stride < 0 || !is_slowest || self.kernel.packed().is_none() {
            return Err(no_checkpoint("its positions are not computed from the smallest heap up"));
        }
        let key = match &plan.method {
            Method::Breaking(game) => game.checkpoint_key(),
            _ => {
                let params: Vec<String> = instance.params().iter().map(ToString::to_string).collect();
                let others: String =
                    others.iter().map(|axis| format!("{}..{} by {}; ", axis.low, axis.high, axis.stride)).collect();
                let game = instance.game();
                let what = ["outcomes", "plies", "Grundy values"][self.kind as usize];
                let swapped = if game.swapped { "swapped" } else { "as stated" };
                format!(
                    "{what} from {}; {others}results {swapped}; params {}; rules\n{}",
                    heap.low,
                    params.join(" "),
                    game.source.text
                )
            }
        };
        let (checkpoint, saved) = Checkpoint::open(path, key, budget)?;
        saved.map_or(Ok(()), |saved| self.kernel.resume(&saved))?;
        self.checkpoint = Some(checkpoint);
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
            let began = whowins_budget::Stopwatch::start();
            let end = self.len() + self.stretch;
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
        self.checkpoint
            .as_mut()
            .zip(self.kernel.packed())
            .map_or(Ok(()), |(checkpoint, values)| checkpoint.save(values, is_last))
    }
}
