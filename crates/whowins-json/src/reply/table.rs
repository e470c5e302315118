//! A table's rows, and what they add up to.

use serde::{Serialize, Serializer};
use whowins::{Row, TableSummary, Value};

use crate::{Decimal, Named, Typed};

/// A value that a table can list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    Outcome,
    Plies,
    Grundy,
    Score,
}

/// One entry of a row.
#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub enum Cell<'a> {
    Number(Decimal<'a>),
    Data(Typed<'a>),
    Word(&'static str),
    Undefined,
}

impl Column {
    pub const ALL: [Column; 4] = [Column::Outcome, Column::Plies, Column::Grundy, Column::Score];

    pub fn name(self) -> &'static str {
        match self {
            Column::Outcome => "outcome",
            Column::Plies => "plies",
            Column::Grundy => "grundy",
            Column::Score => "score",
        }
    }

    #[inline]
    pub fn cell(self, row: &Row) -> Cell<'_> {
        let number = match self {
            Column::Outcome => return Cell::Word(row.outcome.name()),
            Column::Plies => &row.plies,
            Column::Grundy => &row.grundy,
            Column::Score => &row.score,
        };
        Decimal::maybe(number).map_or(Cell::Undefined, Cell::Number)
    }
}

/// An object with a key for each input, and then for each column.
pub struct TableRow<'a> {
    pub inputs: &'a [String],
    pub columns: &'a [Column],
    pub row: &'a Row,
}

impl<'a> TableRow<'a> {
    #[inline]
    pub fn cells(&self) -> impl Iterator<Item = Cell<'a>> {
        let inputs = self.row.values.iter().map(|input| match input {
            Value::Number(number) => Cell::Number(Decimal(number)),
            other => Cell::Data(Typed(other)),
        });
        inputs.chain(self.columns.iter().map(|column| column.cell(self.row)))
    }

    /// Adds the object to `line`.
    pub fn write(&self, line: &mut Vec<u8>) {
        serde_json::to_writer(line, self).expect("every key is a string, and a list takes all that is written");
    }
}

impl Serialize for TableRow<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let names = self.inputs.iter().map(String::as_str).chain(self.columns.iter().map(|column| column.name()));
        serializer.collect_map(names.zip(self.cells()))
    }
}

/// The object that holds all the rows, under the key `table`. They are kept as text, which takes the least room.
#[derive(Default)]
pub struct Rows {
    listed: Vec<u8>,
}

impl Rows {
    pub fn push(&mut self, row: &TableRow<'_>) {
        if !self.listed.is_empty() {
            self.listed.push(b',');
        }
        row.write(&mut self.listed);
    }

    pub fn bytes(&self) -> usize {
        self.listed.len()
    }

    /// The object's text, in pieces.
    pub fn text(&self) -> [&[u8]; 3] {
        [b"{\"table\":[", &self.listed, b"]}"]
    }
}

/// The counts, and only those totals that were asked for. A total that is undefined is `None`.
pub fn summary(summary: &TableSummary, with_grundy: bool) -> Named<'static, Option<Decimal<'_>>> {
    let counts = [("rows", &summary.rows), ("win", &summary.win), ("lose", &summary.lose), ("draw", &summary.draw)];
    let mut entries = Vec::from(counts.map(|(name, count)| (name, Some(Decimal(count)))));
    if with_grundy {
        entries.push(("grundy_max", Decimal::maybe(&summary.grundy_max)));
        entries.push(("grundy_sum", Decimal::maybe(&summary.grundy_sum)));
    }
    if let Some(sum) = &summary.sum {
        entries.push(("sum", Some(Decimal(sum))));
    }
    Named(entries)
}
