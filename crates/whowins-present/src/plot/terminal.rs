//! A plot as lines for a terminal.

use unicode_width::UnicodeWidthStr;

use super::{Axis, Cell, Plot};
use crate::Locale;
use crate::notation::printable;
use whowins_rules::Outcome;

/// `text` at the right of `width` columns; a wide character takes two.
fn right(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width())) + text
}

/// The letters carry the result, and colour only stresses it.
fn look(cell: Cell) -> (String, &'static str) {
    match cell {
        Cell::Illegal => (String::new(), "0"),
        Cell::Outcome(Outcome::Win) => ("·".to_owned(), "2"),
        Cell::Outcome(Outcome::Lose) => ("L".to_owned(), "1;97;44"),
        Cell::Outcome(Outcome::Draw) => ("D".to_owned(), "30;43"),
        Cell::Paced(pace) => (pace.short(Locale::English), if pace.outcome == Outcome::Lose { "1;97;44" } else { "0" }),
        Cell::Grundy(value) => (value.to_string(), if value == 0 { "1;97;44" } else { "0" }),
    }
}

impl Plot {
    /// The folded strip or the grid as text, with a terminal's colours if `colour` is set. `None` where it is wider
    /// than `columns`, or has more than two inputs.
    pub fn to_terminal(&self, columns: usize, colour: bool) -> Option<String> {
        let paint = |style: &str, text: &str| {
            if colour && style != "0" { format!("\x1b[{style}m{text}\x1b[0m") } else { text.to_owned() }
        };
        let down = &self.axes[0];
        let value_width = self.cells.iter().map(|cell| look(*cell).0.width()).fold(1, usize::max);
        let label_width = down.at(down.count - 1).to_string().len().max(down.name.width());
        let (across, phase, stride) = match &self.axes[..] {
            [axis] => {
                let fold = self.folding(20, columns.checked_sub(label_width + 1)? / (value_width.max(2) + 1));
                (Axis { name: format!("{} % {fold}", axis.name), low: 0.into(), count: fold }, axis.phase(fold), fold)
            }
            [_, across] => (across.clone(), 0, 1),
            _ => return None,
        };
        let width = across.at(across.count - 1).to_string().len().max(value_width) + 1;
        if label_width + 1 + width * across.count > columns {
            return None;
        }

        let mut lines = vec![paint("1", &self.heading.title)];
        lines.extend(self.heading.notes.iter().map(|note| printable(note)));
        lines.extend(self.repetition());
        lines.push(format!("{} {}", right("", label_width + 1), across.name));
        let ticks: String = (0..across.count).map(|column| right(&across.at(column).to_string(), width)).collect();
        lines.push(format!("{} {}", right(&down.name, label_width), paint("2", &ticks)));
        let padded: Vec<Cell> = std::iter::repeat_n(Cell::Illegal, phase).chain(self.cells.iter().copied()).collect();
        for (row, cells) in padded.chunks(across.count).enumerate() {
            let first = (&down.at(row * stride) - phase as i64).to_string();
            let cells = cells.iter().map(|cell| look(*cell)).map(|(text, style)| paint(style, &right(&text, width)));
            lines.push(format!("{} {}", paint("2", &right(&first, label_width)), cells.collect::<String>()));
        }
        let key = |outcome: Outcome| {
            let (letter, style) = look(Cell::Outcome(outcome));
            let shown = self.cells.contains(&Cell::Outcome(outcome));
            shown.then(|| format!("{} {}", paint(style, &letter), self.locale.legend(outcome)))
        };
        let mut legend: Vec<String> =
            [Outcome::Lose, Outcome::Win, Outcome::Draw].into_iter().filter_map(key).collect();
        let is_paced = self.cells.iter().any(|cell| matches!(cell, Cell::Paced(_)));
        legend.extend(is_paced.then(|| {
            self.locale
                .pick("W1 wins in 1, L1 loses in 1; # is finished", "W1 为 1 步必胜，L1 为 1 步后必败；# 表示已结束")
                .to_owned()
        }));
        legend.extend(self.top.map(|_| self.locale.pick("Grundy values; 0 loses", "SG 值；0 为必败态").to_owned()));
        Some(format!("{}\n{}\n", lines.join("\n"), legend.join("   ")))
    }
}
