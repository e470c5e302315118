//! Rows in each format.

use std::io::{self, Write};

use serde_json::Value;
use unicode_width::UnicodeWidthStr;
use whowins::{Game, Integer, Outcome, Row, TableOptions};

use super::{Args, Column, Format};
use crate::failure::Failure;

/// `--json` holds its rows back, since an error must replace them. This many bytes is the most.
const HELD_BYTES: usize = 64 << 20;

impl Column {
    fn name(self) -> &'static str {
        ["outcome", "plies", "grundy"][self as usize]
    }
}

/// One entry of a row.
#[derive(Clone, Copy)]
enum Cell<'a> {
    Number(&'a Integer),
    Word(&'a str),
    Undefined,
}

fn push_number(line: &mut Vec<u8>, number: &Integer) {
    match number.to_u64() {
        Some(word) => line.extend_from_slice(itoa::Buffer::new().format(word).as_bytes()),
        None => line.extend_from_slice(number.to_string().as_bytes()),
    }
}

pub struct Printer {
    format: Format,
    columns: Vec<Column>,
    /// The inputs' and the columns' names, and the width of each in text.
    names: Vec<(String, usize)>,
    /// Each name as a JSON key.
    keys: Vec<String>,
    /// For a b-file: whether the terms are the kept inputs themselves, and not a column.
    lists_inputs: bool,
    /// Whether all rows go into one JSON object.
    holds_back: bool,
    rows: u64,
    pending: Vec<u8>,
}

impl Printer {
    pub fn new(game: &Game, args: &Args, options: &TableOptions, json: bool) -> Result<Printer, Failure> {
        let mut columns = if args.columns.is_empty() { vec![Column::Outcome] } else { args.columns.clone() };
        let mut seen = [false; 3];
        columns.retain(|&column| !std::mem::replace(&mut seen[column as usize], true));
        if json && args.format.is_some() {
            return Err(Failure::input(
                "`--json` and `--format` each say how to write the rows",
                "leave out one of them; `--format jsonl` streams JSON",
            ));
        }
        let format = args.format.unwrap_or(if json { Format::Jsonl } else { Format::Text });
        if format == Format::Bfile && (game.inputs().len() > 1 || columns.len() > 1) {
            return Err(Failure::input(
                "a b-file is one sequence: one input and one column",
                "ask for one column of a one-heap game, or use `--format csv`",
            ));
        }
        let clash = columns.iter().find(|column| game.inputs().iter().any(|input| input == column.name()));
        if let Some(column) = clash.filter(|_| format == Format::Jsonl) {
            return Err(Failure::input(
                format!("an input and a column are both called `{}`", column.name()),
                "rename the input, or use `--format csv`",
            ));
        }
        let inputs = game
            .inputs()
            .iter()
            .zip(options.to.iter().cycle())
            .map(|(name, top)| (name.clone(), name.width().max(top.to_string().len())));
        let names: Vec<(String, usize)> =
            inputs.chain(columns.iter().map(|column| (column.name().to_owned(), column.name().len()))).collect();
        let keys = names.iter().map(|(name, _)| format!("{}:", Value::from(name.as_str()))).collect();
        let lists_inputs = args.filter.is_some() && args.columns.is_empty();
        Ok(Printer { format, columns, names, keys, lists_inputs, holds_back: json, rows: 0, pending: Vec::new() })
    }

    /// The header waits for the first row, so that an error before it leaves no output.
    fn header(&mut self) {
        let padded = |(name, width): &(String, usize)| " ".repeat(width - name.width()) + name;
        let header = match self.format {
            Format::Text => self.names.iter().map(padded).collect::<Vec<_>>().join("  ") + "\n",
            Format::Csv => self.names.iter().map(|name| name.0.as_str()).collect::<Vec<_>>().join(",") + "\n",
            Format::Jsonl if self.holds_back => "{\"table\":[".to_owned(),
            Format::Jsonl | Format::Bfile => String::new(),
        };
        self.pending.extend_from_slice(header.as_bytes());
    }

    pub fn row(&mut self, row: &Row, out: &mut impl Write) -> Result<(), Failure> {
        if self.rows == 0 {
            self.header();
        }
        self.rows += 1;
        let cell = |column: &Column| match column {
            Column::Outcome => Cell::Word(row.outcome.name()),
            Column::Plies => row.plies.as_ref().map_or(Cell::Undefined, Cell::Number),
            Column::Grundy => row.grundy.as_ref().map_or(Cell::Undefined, Cell::Number),
        };
        let cells = row.inputs.iter().map(Cell::Number).chain(self.columns.iter().map(cell));
        let line = &mut self.pending;
        let push = |line: &mut Vec<u8>, cell: Cell, undefined: &str| match cell {
            Cell::Number(number) => push_number(line, number),
            Cell::Word(word) => line.extend_from_slice(word.as_bytes()),
            Cell::Undefined => line.extend_from_slice(undefined.as_bytes()),
        };
        match self.format {
            Format::Text => {
                for (index, (cell, (_, width))) in cells.zip(&self.names).enumerate() {
                    let start = line.len();
                    push(line, cell, "-");
                    let len = line.len() - start;
                    let gap = if index == 0 { 0 } else { 2 };
                    line.resize(start + len.max(*width) + gap, b' ');
                    line[start..].rotate_left(len);
                }
            }
            Format::Csv => {
                for cell in cells {
                    push(line, cell, "");
                    line.push(b',');
                }
                line.pop();
            }
            Format::Jsonl => {
                line.extend_from_slice(if self.holds_back && self.rows > 1 { b",{" } else { b"{" });
                for (cell, key) in cells.zip(&self.keys) {
                    let quote = if matches!(cell, Cell::Undefined) { "" } else { "\"" }.as_bytes();
                    line.extend_from_slice(key.as_bytes());
                    line.extend_from_slice(quote);
                    push(line, cell, "null");
                    line.extend_from_slice(quote);
                    line.push(b',');
                }
                line.pop();
                line.push(b'}');
            }
            Format::Bfile => {
                let count = Integer::from(self.rows);
                let code = Integer::from(match row.outcome {
                    Outcome::Lose => 0,
                    Outcome::Win => 1,
                    _ => 2,
                });
                let (index, term) = match cell(&self.columns[0]) {
                    _ if self.lists_inputs => (&count, &row.inputs[0]),
                    Cell::Number(number) => (&row.inputs[0], number),
                    Cell::Word(_) => (&row.inputs[0], &code),
                    Cell::Undefined => {
                        let name = self.columns[0].name();
                        let message = format!(
                            "`{name}` is undefined for {} = {}, and a b-file has no gaps",
                            self.names[0].0, row.inputs[0]
                        );
                        return Err(Failure::input(
                            message,
                            format!("keep the other rows with --where '{name} >= 0', or use `--format csv`"),
                        ));
                    }
                };
                push_number(line, index);
                line.push(b' ');
                push_number(line, term);
            }
        }
        if !self.holds_back {
            line.push(b'\n');
            out.write_all(line)?;
            line.clear();
        } else if line.len() > HELD_BYTES {
            return Err(Failure::input(
                "the table is too large for one JSON object",
                "`--format jsonl` streams any number of rows",
            ));
        }
        Ok(())
    }

    pub fn finish(mut self, out: &mut impl Write) -> io::Result<()> {
        if self.rows == 0 {
            self.header();
        }
        out.write_all(&self.pending)?;
        out.write_all(if self.holds_back { b"]}\n" } else { b"" })
    }
}
