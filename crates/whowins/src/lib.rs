//! Solves two-player take-away games from their rules.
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

mod budget;
mod builtin;
mod check;
mod domain;
mod emit;
mod error;
mod explain;
mod game;
mod integer;
mod judge;
mod locale;
mod notation;
mod oracle;
mod picture;
mod play;
mod plot;
mod prove;
mod solve;
mod table;
mod test_data;
mod tree;

pub use budget::{Budget, Cancel, Observer};
pub use builtin::Builtin;
pub use check::{CheckOptions, Counterexample, Report, Run, Verdict};
pub use emit::{Approach, EmitOptions, Language, Program};
pub use error::{Error, ErrorKind, Place, Warning};
pub use explain::{Editorial, ExplainOptions};
pub use game::{Game, Outcome};
pub use integer::Integer;
pub use judge::Judgement;
pub use locale::Locale;
pub use play::Play;
pub use plot::{Plot, PlotOptions};
pub use prove::{Checker, Pattern, ProveOptions, Status};
pub use solve::{Method, Move, Part, Solution};
pub use table::{Row, TableOptions, TableSummary};
pub use test_data::{Test, TestData, TestOptions};
pub use tree::{Tree, TreeOptions};
pub use whowins_rules::Setting;
