//! Rows in each format.

use std::io::Write;

use unicode_width::UnicodeWidthStr;
use whowins::{Game, Integer, Outcome, Row, TableOptions, Value};
use whowins_json::reply::{Cell, Column, Rows, TableRow};
use whowins_json::{Decimal, Typed};
use whowins_words::words;

use super::Format;
use crate::failure::Failure;

/// `--json` holds its rows back, since an error must replace them. This many bytes is the most.
const HELD_BYTES: usize = 64 << 20;
/// The width of an input in text, where its greatest value comes from the rules.
const USUAL_WIDTH: usize = 6;
/// Room is kept for a list of this many characters at most.
const WIDEST_LIST: usize = 60;

/// How rows are written, with what each way must remember.
enum Style {
    Text {
        widths: Vec<usize>,
    },
    Csv,
    JsonLines,
    JsonObject(Rows),
    /// A b-file of the kept inputs themselves, numbered from 1.
    Inputs {
        count: u64,
    },
    /// A b-file of one column, by input.
    Terms {
        last: Option<Integer>,
    },
}

pub struct Printer<'a> {
    style: Style,
    inputs: &'a [String],
    columns: Vec<Column>,
    /// What is not written yet. The header waits here for the first row, so that an error before it leaves no output.
    pending: Vec<u8>,
}

impl<'a> Printer<'a> {
    /// `asked` are the columns as they were given. Without a `format`, all rows go into one JSON object.
    pub fn new(
        game: &'a Game,
        asked: &[Column],
        options: &TableOptions,
        format: Option<Format>,
    ) -> Result<Printer<'a>, Failure> {
        let inputs = game.inputs();
        let mut columns = Vec::new();
        for &column in if asked.is_empty() { &[Column::Outcome] } else { asked } {
            if !columns.contains(&column) {
                columns.push(column);
            }
        }
        let names: Vec<&str> =
            inputs.iter().map(String::as_str).chain(columns.iter().map(|column| column.name())).collect();
        let mut header = String::new();
        let style = match format {
            Some(Format::Text) => {
                let widths = widths(&names, inputs.len(), options);
                let padded = names.iter().zip(&widths).map(|(name, width)| " ".repeat(width - name.width()) + name);
                header = padded.collect::<Vec<_>>().join("  ") + "\n";
                Style::Text { widths }
            }
            Some(Format::Csv) => {
                header = names.join(",") + "\n";
                Style::Csv
            }
            Some(Format::Bfile) => sequence(names.len(), !asked.is_empty(), options.filter.is_some())?,
            Some(Format::Jsonl) | None => {
                distinct_keys(inputs, &columns)?;
                if format.is_some() { Style::JsonLines } else { Style::JsonObject(Rows::default()) }
            }
        };
        Ok(Printer { style, inputs, columns, pending: header.into_bytes() })
    }

    pub fn row(&mut self, row: &Row, out: &mut (impl Write + ?Sized)) -> Result<(), Failure> {
        let listed = TableRow { inputs: self.inputs, columns: &self.columns, row };
        let line = &mut self.pending;
        match &mut self.style {
            Style::Text { widths } => push_aligned(line, &listed, widths),
            Style::Csv => {
                for cell in listed.cells() {
                    match cell {
                        Cell::Data(Typed(value)) => push_field(line, value),
                        _ => push(line, cell, ""),
                    }
                    line.push(b',');
                }
                line.pop();
            }
            Style::JsonLines => listed.write(line),
            Style::Inputs { .. } | Style::Terms { .. } if row.inputs.is_empty() => {
                return Err(Failure::input(
                    words!(
                        "a b-file is a sequence of numbers, and this input is none",
                        "b-file 是数列，而这个输入不是数"
                    ),
                    words!("use `--format csv`", "请用 `--format csv`"),
                ));
            }
            Style::JsonObject(rows) => return hold(rows, &listed),
            Style::Inputs { count } => {
                *count += 1;
                push_pair(line, &Integer::from(*count), &row.inputs[0]);
            }
            Style::Terms { last } => {
                follows(last.replace(row.inputs[0].clone()), &listed)?;
                push_pair(line, &row.inputs[0], &term(&listed)?);
            }
        }
        line.push(b'\n');
        out.write_all(line)?;
        line.clear();
        Ok(())
    }

    pub fn finish(self, out: &mut (impl Write + ?Sized)) -> Result<(), Failure> {
        if let Style::JsonObject(rows) = &self.style {
            rows.text().into_iter().try_for_each(|piece| out.write_all(piece))?;
            writeln!(out)?;
        }
        Ok(out.write_all(&self.pending)?)
    }
}

/// The width of each name's column in text. The first names are the inputs, which `options` bound.
fn widths(names: &[&str], inputs: usize, options: &TableOptions) -> Vec<usize> {
    let mut widths: Vec<usize> = names.iter().map(|name| name.width()).collect();
    let mut tops = options.to.iter().cycle();
    let mut bottoms = options.from.iter().cycle();
    for width in &mut widths[..inputs] {
        let ends = tops.next().into_iter().chain(bottoms.next());
        let number = ends.map(|end| end.to_string().len()).max().filter(|_| !options.to.is_empty());
        // A list takes more room than a text of its length.
        let list = options.length.map(|length| (number.unwrap_or(1) + 2).saturating_mul(length).min(WIDEST_LIST));
        *width = list.or(number).unwrap_or(USUAL_WIDTH).max(*width);
    }
    widths
}

fn distinct_keys(inputs: &[String], columns: &[Column]) -> Result<(), Failure> {
    match columns.iter().find(|column| inputs.iter().any(|input| input == column.name())) {
        Some(clash) => Err(Failure::input(
            words!("an input and a column are both called `{}`", "有一个输入和一列都叫 `{}`", clash.name()),
            words!("rename the input, or use `--format csv`", "请给输入改名，或者用 `--format csv`"),
        )),
        None => Ok(()),
    }
}

/// Which sequence a b-file holds.
fn sequence(names: usize, has_column: bool, has_filter: bool) -> Result<Style, Failure> {
    if names > 2 {
        let hint = words!(
            "ask for one column of a one-heap game, or use `--format csv`",
            "请只要单堆游戏的一列，或者用 `--format csv`"
        );
        return Err(Failure::input(
            words!("a b-file is one sequence: one input and one column", "b-file 只能是一个数列：一个输入和一列"),
            hint,
        ));
    }
    match (has_filter, has_column) {
        (true, true) => Err(Failure::input(
            words!(
                "a b-file has no gaps, and `--where` would leave some among the values of `--columns`",
                "b-file 不能有空缺，而 `--where` 会使 `--columns` 的值出现空缺"
            ),
            words!(
                "leave out `--columns` to list the kept inputs themselves, or use `--format csv`",
                "去掉 `--columns` 就会列出保留的输入本身；也可以用 `--format csv`"
            ),
        )),
        (true, false) => Ok(Style::Inputs { count: 0 }),
        (false, _) => Ok(Style::Terms { last: None }),
    }
}

/// Refuses a row of a b-file whose input is not the one after the last. Inputs that are not legal have no row.
fn follows(last: Option<Integer>, listed: &TableRow<'_>) -> Result<(), Failure> {
    let input = &listed.row.inputs[0];
    let Some(last) = last.filter(|last| !is_next(last, input)) else { return Ok(()) };
    let name = &listed.inputs[0];
    let message = words!(
        "no input between {name} = {last} and {name} = {input} is legal, and a b-file has no gaps",
        "{name} = {last} 和 {name} = {input} 之间没有合法的输入，而 b-file 不能有空缺"
    );
    Err(Failure::input(
        message,
        words!(
            "keep to one side with `--from` and `--to`, or use `--format csv`",
            "请用 `--from` 和 `--to` 只取一侧，或者用 `--format csv`"
        ),
    ))
}

fn is_next(last: &Integer, input: &Integer) -> bool {
    match input.to_i64().zip(last.to_i64()) {
        Some((input, last)) => input.checked_sub(1) == Some(last),
        None => format!("{last}+1").parse::<Integer>().is_ok_and(|next| next == *input),
    }
}

/// The value of a row's one column in a b-file.
fn term(listed: &TableRow<'_>) -> Result<Integer, Failure> {
    let column = listed.columns[0];
    match column.cell(listed.row) {
        Cell::Number(Decimal(number)) => Ok(number.clone()),
        Cell::Word(_) => Ok(Integer::from(match listed.row.outcome {
            Outcome::Lose => 0,
            Outcome::Win => 1,
            Outcome::Draw => 2,
        })),
        Cell::Data(_) | Cell::Undefined => {
            let input = format!("{} = {}", listed.inputs[0], listed.row.inputs[0]);
            let message = words!(
                "`{}` is undefined for {input}, and a b-file has no gaps",
                "`{}` 在 {input} 处没有定义，而 b-file 不能有空缺",
                column.name()
            );
            Err(Failure::input(
                message,
                words!(
                    "keep to one side with `--from` and `--to`, or use `--format csv`",
                    "请用 `--from` 和 `--to` 只取一侧，或者用 `--format csv`"
                ),
            ))
        }
    }
}

fn hold(rows: &mut Rows, listed: &TableRow<'_>) -> Result<(), Failure> {
    rows.push(listed);
    if rows.bytes() > HELD_BYTES {
        let hint = words!("`--format jsonl` streams any number of rows", "`--format jsonl` 可以输出任意多行");
        return Err(Failure::input(
            words!("the table is too large for one JSON object", "表太大，放不进一个 JSON 对象"),
            hint,
        ));
    }
    Ok(())
}

fn push_aligned(line: &mut Vec<u8>, listed: &TableRow<'_>, widths: &[usize]) {
    for (index, (cell, &width)) in listed.cells().zip(widths).enumerate() {
        let start = line.len();
        push(line, cell, "-");
        let length = line.len() - start;
        let gap = if index == 0 { 0 } else { 2 };
        // The spaces are added after the cell, and then moved before it.
        line.resize(start + length.max(width) + gap, b' ');
        line[start..].rotate_left(length);
    }
}

fn push_pair(line: &mut Vec<u8>, index: &Integer, term: &Integer) {
    push_number(line, index);
    line.push(b' ');
    push_number(line, term);
}

fn push(line: &mut Vec<u8>, cell: Cell<'_>, undefined: &str) {
    match cell {
        Cell::Number(Decimal(number)) => push_number(line, number),
        Cell::Data(Typed(value)) => line.extend_from_slice(value.to_string().as_bytes()),
        Cell::Word(word) => line.extend_from_slice(word.as_bytes()),
        Cell::Undefined => line.extend_from_slice(undefined.as_bytes()),
    }
}

/// A value in one field of a CSV, as `solve` would take it. A text that a spreadsheet might run as a formula keeps the
/// quotes that it has in the rules.
fn push_field(line: &mut Vec<u8>, value: &Value) {
    let field = match value {
        Value::Text(text) if !text.trim_start().starts_with(['=', '+', '-', '@']) && !text.contains(['"', '“']) => {
            text.clone()
        }
        other => other.to_string(),
    };
    line.extend_from_slice(format!("\"{}\"", field.replace('"', "\"\"")).as_bytes());
}

fn push_number(line: &mut Vec<u8>, number: &Integer) {
    match number.to_u64() {
        Some(word) => line.extend_from_slice(itoa::Buffer::new().format(word).as_bytes()),
        None => line.extend_from_slice(number.to_string().as_bytes()),
    }
}
