//! Runs the library on a thread of its own. The caller's thread gives up the GIL, and takes it back only to look for
//! Ctrl-C and to call the user's function.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use whowins::{Budget, Cancel, Error, Locale, Run};
use whowins_budget::DEEP_STACK;

use crate::errors;

/// How often signals are looked for.
const GLANCE: Duration = Duration::from_millis(50);

/// What one call may spend, and the language of its messages.
#[derive(FromPyObject)]
pub struct Call {
    timeout: Option<f64>,
    pub max_memory: Option<u64>,
    threads: Option<usize>,
    lang: String,
}

/// Turns an input into a run of the user's function.
pub type Solver<'a> = dyn Fn(&str) -> Run + Sync + 'a;

enum Event<T> {
    Done(Result<T, Error>),
    /// The work needs a run on this input.
    Input(String, Sender<Run>),
}

/// `solution` gives whether it ended well, and its output or its traceback.
fn run_once(solution: &Py<PyAny>, input: &str) -> PyResult<Run> {
    let (has_ended_well, text): (bool, String) = Python::attach(|py| solution.call1(py, (input,))?.extract(py))?;
    Ok(if has_ended_well { Run::Printed(text.into_bytes()) } else { Run::Crashed(text) })
}

impl Call {
    pub fn locale(&self) -> Locale {
        if self.lang == "zh" { Locale::Chinese } else { Locale::English }
    }

    fn budget(&self, cancel: &Cancel) -> PyResult<Budget> {
        let mut budget = Budget::default().with_cancel(cancel);
        match self.timeout {
            Some(seconds) if seconds >= 0.0 => {
                budget = budget.with_timeout(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
            }
            Some(_) => return Err(PyValueError::new_err("timeout must be 0 or more seconds")),
            None => {}
        }
        if let Some(bytes) = self.max_memory {
            budget = budget.with_memory(bytes);
        }
        Ok(self.threads.map_or_else(|| budget.clone(), |threads| budget.with_threads(threads)))
    }

    pub fn run<T: Send>(&self, py: Python<'_>, work: impl FnOnce(&Budget) -> Result<T, Error> + Send) -> PyResult<T> {
        self.run_with(py, &py.None(), |budget, _| work(budget))
    }

    /// An exception from a signal or from `solution` cancels the work, and is raised once that has ended.
    pub fn run_with<T: Send>(
        &self,
        py: Python<'_>,
        solution: &Py<PyAny>,
        work: impl FnOnce(&Budget, &Solver<'_>) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let cancel = Cancel::default();
        let budget = self.budget(&cancel)?;
        let ended = py.detach(|| {
            thread::scope(|scope| {
                let (send, events) = mpsc::channel();
                let worker = thread::Builder::new().stack_size(DEEP_STACK).spawn_scoped(scope, move || {
                    let solver = |input: &str| {
                        let (reply, replies) = mpsc::channel();
                        let _ = send.send(Event::Input(input.to_owned(), reply));
                        replies.recv().unwrap_or(Run::TimedOut)
                    };
                    let _ = send.send(Event::Done(work(&budget, &solver)));
                })?;
                let mut raised = None;
                let result = loop {
                    let looked = match events.recv_timeout(GLANCE) {
                        Ok(Event::Done(result)) => break Some(result),
                        Err(RecvTimeoutError::Disconnected) => break None,
                        _ if raised.is_some() => continue,
                        Ok(Event::Input(input, reply)) => run_once(solution, &input).map(|run| drop(reply.send(run))),
                        Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals()),
                    };
                    raised = looked.inspect_err(|_| cancel.cancel()).err();
                };
                let result = worker.join().ok().and(result).ok_or_else(|| PyRuntimeError::new_err("whowins has a bug"));
                raised.map_or(result, Err)
            })
        });
        ended?.map_err(|error| errors::exception(py, error, self.locale()))
    }
}
