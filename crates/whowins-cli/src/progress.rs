//! The progress bar and the notes of `--verbose`, both on standard error.

use std::io::{self, IsTerminal};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressState, ProgressStyle};
use whowins::Observer;

use crate::context::tell;

/// Work that ends sooner than this shows no bar.
const DELAY: Duration = Duration::from_millis(400);

const WITH_TOTAL: &str = "{msg} {wide_bar} {percent}%  {human_pos}  {rate}  {eta} left";
const WITHOUT_TOTAL: &str = "{msg}: {human_pos}  {rate}  {elapsed}";

/// There is one terminal, so there is one bar.
static STATE: Mutex<State> = Mutex::new(State { since: None, bar: None });

struct State {
    /// When bars were switched on, if they are.
    since: Option<Instant>,
    bar: Option<(ProgressBar, String)>,
}

fn with_state(change: impl FnOnce(&mut State)) {
    change(&mut STATE.lock().unwrap_or_else(PoisonError::into_inner));
}

/// From now on long work shows a bar, if standard error is a terminal.
pub fn show() {
    with_state(|state| state.since = io::stderr().is_terminal().then(Instant::now));
}

/// Takes the bar off the screen until the next report.
pub fn clear() {
    with_state(|state| state.bar.take().iter().for_each(|(bar, _)| bar.finish_and_clear()));
}

/// Takes the bar off the screen for good.
pub fn hide() {
    with_state(|state| state.since = None);
    clear();
}

/// A rate such as `12.5M/s`.
fn rate(each_second: f64) -> String {
    const UNITS: [(f64, &str); 3] = [(1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (size, unit) = UNITS.into_iter().find(|&(size, _)| each_second >= size).unwrap_or((1.0, ""));
    format!("{:.1}{unit}/s", each_second / size)
}

fn new_bar(task: &str, done: u64, total: Option<u64>) -> ProgressBar {
    let style = ProgressStyle::with_template(if total.is_some() { WITH_TOTAL } else { WITHOUT_TOTAL });
    let write_rate =
        |state: &ProgressState, out: &mut dyn std::fmt::Write| out.write_str(&rate(state.per_sec())).unwrap_or(());
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).with_key("rate", write_rate);
    let bar = total
        .map_or_else(ProgressBar::no_length, ProgressBar::new)
        .with_style(style)
        .with_message(task.to_owned())
        .with_position(done);
    // What was done before the bar began must not count towards the rate.
    bar.tick();
    bar.reset_eta();
    bar
}

pub struct Reporter {
    pub verbose: bool,
}

impl Observer for Reporter {
    fn progress(&self, task: &str, done: u64, total: Option<u64>) {
        with_state(|state| match &state.bar {
            Some((bar, shown)) if shown == task && bar.length() == total => bar.set_position(done),
            _ if state.since.is_some_and(|since| since.elapsed() > DELAY) => {
                // Of two tasks that take turns, the one that shows keeps the screen for a moment.
                state.bar.iter().for_each(|(bar, _)| bar.finish_and_clear());
                state.bar = Some((new_bar(task, done, total), task.to_owned()));
                state.since = Some(Instant::now());
            }
            _ => {}
        });
    }

    fn note(&self, text: &str) {
        if self.verbose {
            tell(&format!("note: {text}"));
        }
    }
}
