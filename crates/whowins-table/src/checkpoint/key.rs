//! The text that says what a checkpoint holds.
//!
//! For a take-and-break game it names the octal code. For any other it reads
//! `Grundy values from 0; 0..4 by 1; results as stated; params 3; rules` and then the rules' text. The numbers give the
//! grid: the least heap, and each other coordinate's range and stride. The grid is guessed from the rows that are asked
//! for, so it tells how to read a file, and is no reason to refuse one.

use whowins_analysis::shape::{Subtraction, TakeAndBreak};
use whowins_analysis::{Interval, LIMIT};
use whowins_budget::{Budget, Stop};
use whowins_rules::Instance;

use crate::grid::{Axis, Grid};
use crate::kernel::Kind;

/// Starts the key of a subtraction game's Grundy values. A file without it was written by a release that computed up to
/// 63 heaps past the last row with too few takes, and that built on those values when it resumed.
const CHECKED: &str = "checked ";

pub(crate) enum Key {
    TakeAndBreak(TakeAndBreak),
    Rules {
        kind: Kind,
        grid: Grid,
        /// All that follows the grid.
        game: String,
        needs_check: bool,
    },
}

/// How the values of a file that suits a key are to be read.
pub(super) struct Reading {
    /// The grid that numbers them, unless they are just the heaps from 0.
    pub grid: Option<Grid>,
    pub is_suspect: bool,
}

impl Key {
    /// The heap is the grid's first axis, and its slowest.
    pub fn of_rules(instance: &Instance, kind: Kind, grid: &Grid, budget: &Budget) -> Result<Key, Stop> {
        let params: Vec<String> = instance.params().iter().map(ToString::to_string).collect();
        let params = params.join(" ");
        let results = if instance.game().swapped { "swapped" } else { "as stated" };
        let rules = &instance.game().source.text;
        Ok(Key::Rules {
            kind,
            grid: grid.clone(),
            game: format!("results {results}; params {params}; rules\n{rules}"),
            needs_check: kind == Kind::Grundy && Subtraction::is_possible(instance, budget)?,
        })
    }

    pub(super) fn text(&self) -> String {
        match self {
            Key::TakeAndBreak(game) => format!("Grundy values of {game}"),
            Key::Rules { kind, grid, game, needs_check } => {
                let mark = if *needs_check { CHECKED } else { "" };
                let mut text = format!("{mark}{} from {}; ", kind.name(), grid.axes[0].range.low);
                for axis in &grid.axes[1..] {
                    text += &format!("{}..{} by {}; ", axis.range.low, axis.range.high, axis.stride);
                }
                text + game
            }
        }
    }

    /// How to read `len` values under the key `stored`, or `None` where they are of another game or kind.
    pub(super) fn reading(&self, stored: &str, len: usize) -> Option<Reading> {
        let Key::Rules { kind, grid, game, needs_check } = self else {
            return (stored == self.text()).then_some(Reading { grid: None, is_suspect: false });
        };
        let unmarked = stored.strip_prefix(CHECKED);
        let rest = unmarked.unwrap_or(stored).strip_prefix(kind.name())?;
        let layout = rest.strip_prefix(" from ")?.strip_suffix(game.as_str())?;
        let stored_grid = parse_grid(layout, len)?;
        let is_suspect = *needs_check && unmarked.is_none();
        (stored_grid.axes.len() == grid.axes.len()).then_some(Reading { grid: Some(stored_grid), is_suspect })
    }
}

/// The grid of a text like `0; 0..4 by 1; `, with enough heaps for `len` cells.
fn parse_grid(layout: &str, len: usize) -> Option<Grid> {
    let mut items = layout.split_terminator("; ");
    let low: i64 = items.next()?.parse().ok()?;
    let others: Vec<Axis> = items.map(parse_axis).collect::<Option<_>>()?;
    let stride = others.iter().try_fold(1usize, |cells, axis| cells.checked_mul(axis.len()))?;
    let heaps = len.div_ceil(stride).max(1);
    let heap =
        Axis { range: Interval::words(low, low.checked_add(heaps as i64 - 1)?), stride: stride.try_into().ok()? };
    Some(Grid { axes: [vec![heap], others].concat(), cells: heaps * stride })
}

fn parse_axis(text: &str) -> Option<Axis> {
    let (range, stride) = text.split_once(" by ")?;
    let (low, high) = range.split_once("..")?;
    let range = Interval::words(low.parse().ok()?, high.parse().ok()?);
    let is_sound = !range.is_empty() && Interval::words(0, LIMIT).encloses(&range);
    is_sound.then_some(Axis { range, stride: stride.parse().ok()? })
}
