//! On a terminal, a small table of one value reads better as a folded strip or a grid.

use std::io::IsTerminal;

use console::Term;
use whowins::{Game, PlotOptions, TableOptions};

use super::Args;
use crate::context::{Context, colours};

/// A larger table is listed row by row, which starts at once.
const MOST_CELLS: u64 = 10_000;

/// The picture, unless rows were asked for or it does not fit. Where it fails, listing the rows says why.
pub fn for_terminal(game: &Game, args: &Args, table: &TableOptions, context: &Context) -> Option<String> {
    let rows = args.format.is_some() || args.filter.is_some() || args.checkpoint.is_some() || args.columns.len() > 1;
    if rows
        || table.plies
        || table.score
        || table.length.is_some()
        || context.flags.json
        || game.inputs().len() > 2
        || !context.out.get_ref().is_terminal()
    {
        return None;
    }
    let mut cells = 1_u64;
    for input in 0..game.inputs().len() {
        let bound = |bounds: &[whowins::Integer]| bounds.get(input).or(bounds.first())?.to_u64();
        let from = if table.from.is_empty() { 0 } else { bound(&table.from)? };
        let values = bound(&table.to)?.checked_sub(from)?.checked_add(1)?;
        cells = cells.checked_mul(values).filter(|cells| *cells <= MOST_CELLS)?;
    }
    let mut options = PlotOptions::default();
    options.from = if table.from.is_empty() { vec![0.into()] } else { table.from.clone() };
    options.to = table.to.clone();
    options.grundy = table.grundy;
    let (_, columns) = Term::stdout().size();
    game.plot(&options, &context.budget).ok()?.to_terminal(columns.into(), colours(&Term::stdout()))
}
