//! The runs of a game's one input within its limits, computed now and written into the program.

use whowins_budget::Budget;
use whowins_engine::input_runs::{InputRun, runs_between};
use whowins_rules::{Int, Num};
use whowins_words::words;

use crate::code::Block;
use crate::lower::{Scope, Writer};
use crate::plan::{Answer, Plan};
use crate::problem::Problem;
use crate::value_list::{Meaning, data};
use crate::{Fit, Unfit};

/// With their values, the starts of so many runs fit a judge's limit on source code.
const MOST_RUNS: usize = 2000;

pub(crate) struct StoredRuns {
    /// Where each run but the first begins.
    starts: Vec<Int>,
    values: Vec<u64>,
    meaning: Meaning,
}

impl StoredRuns {
    /// The game has one input, and reads no params.
    pub fn new(problem: &Problem<'_>, budget: &Budget) -> Fit<StoredRuns> {
        let meaning = if problem.reads_parts() { Meaning::Grundy } else { Meaning::Outcome };
        if meaning == Meaning::Grundy {
            problem.require_grundy_values()?;
        }
        let range = problem.facts.range(&Num::Var(0));
        let ends = range.low.finite().zip(range.high.finite()).filter(|_| range.fits(62));
        let ends = ends.ok_or_else(|| Unfit::too_large(words!("the input may pass 2**62", "输入可能超过 2**62")))?;
        let runs = runs_between(&problem.instance, problem.goal(), ends, MOST_RUNS, budget)?;
        let runs = runs.ok_or_else(|| {
            Unfit::because(words!("the values were not found to form few runs", "没有发现结果可以分成少数几段"))
        })?;
        let value = |run: &InputRun| match meaning {
            Meaning::Grundy => run.value?.grundy,
            Meaning::Outcome => Some(run.value?.outcome as u64),
        };
        let values = runs
            .iter()
            .map(value)
            .collect::<Option<_>>()
            .ok_or_else(|| Unfit::because(words!("a value is missing", "缺少一个值")))?;
        Ok(StoredRuns { starts: runs.into_iter().skip(1).map(|run| run.first).collect(), values, meaning })
    }
}

impl Plan for StoredRuns {
    fn answer(&mut self, writer: &mut Writer<'_>, scope: &Scope, block: &mut Block) -> Fit<Answer> {
        let value = if let [only] = self.values[..] {
            only.into()
        } else {
            let input = writer.num(scope, &Num::Var(0))?;
            let starts = writer.code.global("CHANGES", data(self.starts.iter().cloned()), "Where the value changes.");
            let about = self.meaning.about(&self.values);
            let values = writer.code.global("RUNS", data(self.values.iter().copied()), about);
            values.at(writer.rank(starts).call([input]))
        };
        Ok(self.meaning.answer(writer, &self.values, value, block))
    }
}
