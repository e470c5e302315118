//! The four ways to a theorem. Each module states its argument at its top.

mod exhaustion;
mod guy_smith;
mod induction;
mod recheck;
mod window;

pub use exhaustion::exhaustion;
pub use guy_smith::{OctalCode, guy_smith};
pub use induction::Verdict;
pub use recheck::{ClaimedTable, Recurrence};
use whowins_logic::Numeration;
pub use window::Window;

use crate::{Period, Ranking, Side};

/// The rule of proof that a theorem rests on, and what was checked.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Argument {
    /// Automata decided that the values follow the rules at every position, and that every move lowers the ranking.
    /// With `idle`, play may loop: only best play lowers it, and the moves of that side need only not raise it.
    Induction { numeration: Numeration, ranking: Ranking, idle: Option<Side> },
    /// The values of the heaps below `computed` repeat, and automata decided that from there on the moves do.
    Window { ranking: Ranking, period: Period, computed: usize },
    /// The rules are an octal game, and the values of the heaps below `computed` meet the Guy–Smith criterion.
    GuySmith { code: OctalCode, period: Period, computed: usize },
    /// There are finitely many positions, and all were solved.
    Exhaustion { positions: usize },
}
