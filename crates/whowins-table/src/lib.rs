//! Values of finitely many positions.
//!
//! [`Solver`] answers questions about single positions and sums, and [`Listing`] about a whole box of inputs. Both
//! choose among these engines:
//!
//! | module | applies to |
//! | --- | --- |
//! | `search` | every game: depth first, with exact integers |
//! | `words` | tiny cases, and games on divisors: depth first, in machine words |
//! | `explore` | games without splits: breadth first, in machine words |
//! | `sweep` | games whose moves go one way through a box |
//! | `runs` | games whose values stay the same over long stretches of one coordinate |
//! | `compiled` | games with lists, text, data or scores, which the others but `search` leave alone |
//! | `subtraction`, `lines`, `breaking` | one shape of rules each: the kernels |
//!
//! `search`, `explore` and `sweep` work for any `valuation`, and the first two leave loops to `retrograde`. All are tested against
//! [`reference`].
//!
//! This crate is private to whowins and promises nothing: use the `whowins` crate.

mod batch;
mod breaking;
mod checkpoint;
mod compiled;
mod explore;
mod general;
mod grid;
mod kernel;
mod lanes;
mod lines;
mod listing;
mod plan;
pub mod reference;
mod retrograde;
mod runs;
mod search;
mod simd;
mod solver;
mod sparse;
mod subtraction;
mod sweep;
mod table;
mod valuation;
mod value;
mod view;
mod words;

pub use breaking::{Period, PeriodSearch, octal_period};
pub use compiled::{CompiledSolver, Thresholds};
pub use listing::{Fallback, Listing, RowSink, Summary};
pub use runs::{InputRun, Runs, Verdict, runs_of_input};
pub use search::Search;
pub use simd::Simd;
pub use solver::Solver;
pub use value::{Value, Wanted};
pub use whowins_analysis::shape::{self, TakeAndBreak};
pub use whowins_compile::Mode;
pub use words::WordSearch;
