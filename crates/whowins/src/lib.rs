//! Solves two-player games of pure skill from their rules.
//!
//! ```
//! use whowins::{Budget, Game, Integer, Outcome, ProveOptions, Status, TableOptions};
//!
//! let game = Game::parse("state n; move n - k for k in {1, 3, 7, 8}; stuck win")?;
//! let budget = Budget::default();
//!
//! let solution = game.solve(&[Integer::from(10)], &budget)?;
//! assert_eq!(solution.outcome, Outcome::Win);
//! assert_eq!(solution.best_moves[0].to[0].position, [Integer::from(3)]);
//!
//! let summary = game.table_summary(&TableOptions::new(149), &budget)?;
//! assert_eq!(summary.lose, Integer::from(40));
//!
//! let pattern = game.prove(&ProveOptions::default(), &budget)?;
//! assert_eq!((pattern.status, pattern.lose.as_deref()), (Status::Proved, Some("n % 15 in {1, 3, 5, 7}")));
//!
//! assert_eq!(game.judge(b"1 2 18", &budget)?.output, "Bob\nAlice\nBob\n");
//! # Ok::<(), whowins::Error>(())
//! ```
//!
//! Everything starts from a [`Game`]. Work is bounded by a [`Budget`], and nothing is printed.

// This crate is all that is promised. It only converts between its own types and those of the private crates, so that
// those can change. The few types that it takes over from them as they are hold nothing that might have to.

mod automaton;
mod budget;
mod builtin;
mod check;
mod emit;
mod error;
mod explain;
mod export;
mod game;
mod integer;
mod judge;
mod package;
mod pictures;
mod play;
mod prove;
mod solve;
mod table;
mod test_data;
mod value;

pub use automaton::{Automaton, Numeration};
pub use budget::{Budget, Cancel, Observer};
pub use builtin::Builtin;
pub use check::{CheckOptions, Counterexample, Report};
pub use emit::{EmitOptions, Language};
pub use error::{Error, Place, Warning};
pub use explain::ExplainOptions;
pub use export::{Checker, Export};
pub use game::{Game, Outcome};
pub use integer::Integer;
pub use judge::Judgement;
pub use package::{Package, PackageOptions, WrongSolution};
pub use pictures::PlotOptions;
pub use play::Play;
pub use prove::{ArithmeticPeriod, MisereSums, Pattern, ProveOptions, Trials};
pub use solve::{Method, Move, Part, Solution};
pub use table::{Row, TableOptions, TableSummary};
pub use test_data::{TestData, TestOptions};
pub use value::Value;
pub use whowins_contest::check::{Run, Verdict};
pub use whowins_contest::compare::Comparison;
pub use whowins_contest::test_data::{Kill, Test};
pub use whowins_emit::{Approach, Program};
pub use whowins_engine::ErrorKind;
pub use whowins_package::{Fate, PackageFile};
pub use whowins_present::Locale;
pub use whowins_present::explain::Editorial;
pub use whowins_present::pattern::Status;
pub use whowins_present::plot::Plot;
pub use whowins_present::tree::{Tree, TreeOptions};
pub use whowins_rules::Setting;

/// Every public function that reads or plays rules goes through here, so none depends on its caller's stack.
fn call<T>(work: impl FnOnce() -> Result<T, whowins_engine::Error>) -> Result<T, Error> {
    whowins_budget::with_deep_stack(work).map_err(Error::of)
}
