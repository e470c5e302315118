//! Writing Markdown. A user's text gets in only through [`text`], [`code`] or [`fenced`].

use crate::Locale;
use crate::notation::printable;

/// One piece of an editorial.
#[derive(Clone, Debug)]
pub(super) enum Block {
    Text(String),
    /// A picture, and the Markdown that stands in for it where there can be no files.
    Figure {
        name: &'static str,
        caption: String,
        svg: String,
        plain: Option<String>,
    },
}

/// Words that stay words.
pub(super) fn text(words: &str) -> String {
    let escape = |letter| match letter {
        '&' => "&amp;".to_owned(),
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '#' | '|' | '~' | '$' | '{' | '}' => format!("\\{letter}"),
        _ => letter.to_string(),
    };
    printable(words).trim().chars().map(escape).collect()
}

/// Words with expressions between backticks.
pub(super) fn with_code(sentence: &str) -> String {
    let piece = |(at, piece): (usize, &str)| match at % 2 {
        1 => code(piece),
        _ if piece.trim().is_empty() => piece.to_owned(),
        _ => piece.replacen(piece.trim(), &text(piece), 1),
    };
    sentence.split('`').enumerate().map(piece).collect()
}

/// A run of backticks that is longer than any in `content`.
fn fence(content: &str, least: usize) -> String {
    "`".repeat(content.split(|letter| letter != '`').map(|run| run.len() + 1).fold(least, usize::max))
}

/// Code within a line.
pub(super) fn code(content: impl ToString) -> String {
    let content = printable(&content.to_string());
    let fence = fence(&content, 1);
    let pad = if content.contains('`') { " " } else { "" };
    format!("{fence}{pad}{content}{pad}{fence}")
}

/// A block of code.
pub(super) fn fenced(language: &str, content: &str) -> String {
    let lines = content.trim_end().lines().map(|line| printable(&line.replace('\t', "    ")).trim_end().to_owned());
    let fence = fence(content, 3);
    format!("{fence}{language}\n{}\n{fence}", lines.collect::<Vec<_>>().join("\n"))
}

/// A table of cells that are Markdown already.
pub(super) fn table(header: &[impl AsRef<str>], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    // A bar ends a cell even inside code.
    let cell = |cell: &str| cell.replace("\\|", "|").replace('|', "\\|");
    let line = |cells: Vec<&str>| format!("| {} |", cells.into_iter().map(cell).collect::<Vec<_>>().join(" | "));
    let mut lines = vec![line(header.iter().map(AsRef::as_ref).collect()), line(vec!["---"; header.len()])];
    lines.extend(rows.into_iter().map(|row| line(row.iter().map(String::as_str).collect())));
    lines.join("\n")
}

pub(super) fn bullets(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().map(|item| format!("- {item}")).collect::<Vec<_>>().join("\n")
}

fn series(items: impl IntoIterator<Item = String>, comma: &str, word: &str) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{}{word}{last}", items.join(comma)),
        last => last.unwrap_or_default(),
    }
}

impl Locale {
    /// `a, b and c`.
    pub(super) fn all(self, items: impl IntoIterator<Item = String>) -> String {
        series(items, self.pick(", ", "、"), self.pick(" and ", " 和 "))
    }

    /// `a, b or c`.
    pub(super) fn any(self, items: impl IntoIterator<Item = String>) -> String {
        series(items, self.pick(", ", "、"), self.pick(" or ", " 或 "))
    }

    /// Sentences as one paragraph.
    pub(super) fn paragraph(self, sentences: impl IntoIterator<Item = String>) -> String {
        sentences.into_iter().filter(|sentence| !sentence.is_empty()).collect::<Vec<_>>().join(self.pick(" ", ""))
    }
}
