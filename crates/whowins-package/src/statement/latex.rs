//! Writing LaTeX. A user's text gets in only through [`text`] or [`code`].

use whowins_rules::{BinOp, Int, Names, Num, UnOp};

use crate::quoting::one_line;

/// Words that stay words.
pub(super) fn text(words: &str) -> String {
    let mut escaped = String::new();
    let mut last = ' ';
    for letter in words.chars() {
        match letter {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped.extend(['\\', letter]),
            '\\' => escaped += "\\textbackslash{}",
            '^' => escaped += "\\textasciicircum{}",
            '~' => escaped += "\\textasciitilde{}",
            '<' => escaped += "\\textless{}",
            '>' => escaped += "\\textgreater{}",
            '`' => escaped += "\\textasciigrave{}",
            // These would merge with their like into a dash, a quotation mark or one space.
            '-' | '\'' | ',' | ' ' if last == letter && !escaped.is_empty() => escaped.extend(['{', '}', letter]),
            _ if letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{fffd}'..='\u{ffff}') => {
                escaped.push(' ')
            }
            _ => escaped.push(letter),
        }
        last = letter;
    }
    escaped
}

pub(super) fn code(content: &str) -> String {
    format!("\\texttt{{{}}}", text(content))
}

pub(super) fn bullets(items: impl IntoIterator<Item = String>) -> String {
    // Braces keep a bracket at the start of an item from being its label.
    let items =
        items.into_iter().map(|item| format!("\\item{} {item}\n", if item.starts_with('[') { "{}" } else { "" }));
    format!("\\begin{{itemize}}\n{}\\end{{itemize}}", items.collect::<String>())
}

/// One line of `present`'s Markdown, which has escaped words, and code between backticks.
fn inline(mut rest: &str) -> String {
    let mut latex = String::new();
    while let Some(first) = rest.chars().next() {
        let fence = &rest[..rest.len() - rest.trim_start_matches('`').len()];
        let entity =
            [("&amp;", "&"), ("&lt;", "<"), ("&gt;", ">")].into_iter().find(|(name, _)| rest.starts_with(name));
        let (piece, after) = match (rest[fence.len()..].split_once(fence), entity) {
            (Some((inner, after)), _) if first == '`' => {
                (code(if inner.contains('`') { &inner[1..inner.len() - 1] } else { inner }), after)
            }
            (_, Some((name, sign))) => (text(sign), &rest[name.len()..]),
            _ => {
                let start = usize::from(first == '\\' && rest.len() > 1);
                let least = start + rest[start..].chars().next().map_or(0, char::len_utf8);
                let end = rest[least..].find(['`', '\\', '&']).map_or(rest.len(), |more| least + more);
                (text(&rest[start..end]), &rest[end..])
            }
        };
        latex += &piece;
        rest = after;
    }
    latex
}

/// One block of `present`'s Markdown: a paragraph, bullets or fenced lines.
pub(super) fn of_markdown(block: &str) -> String {
    let lines: Vec<&str> = block.lines().collect();
    match &lines[..] {
        [first, rows @ .., _] if first.starts_with("```") => {
            let rows: Vec<String> = rows.iter().map(|row| code(row)).collect();
            format!("\\begin{{quote}}\n{}\n\\end{{quote}}", rows.join("\\\\\n"))
        }
        _ if block.starts_with("- ") => {
            bullets(lines.iter().map(|line| inline(line.strip_prefix("- ").unwrap_or(line))))
        }
        _ => inline(&lines.join(" ")),
    }
}

/// `2 \cdot 10^{5}` for a round number.
fn number(value: &Int) -> String {
    let written = value.to_string();
    let head = written.trim_end_matches('0');
    match (head, written.len() - head.len()) {
        (_, ..4) => written,
        ("1" | "-1", zeros) => format!("{head}0^{{{zeros}}}"),
        (_, zeros) if head.trim_start_matches('-').len() == 1 => format!("{head} \\cdot 10^{{{zeros}}}"),
        _ => written,
    }
}

/// A number for use between dollars, where it is plain arithmetic on plain names.
fn formula(num: &Num, names: &Names, binding: u8) -> Option<String> {
    let (own, text) = match num {
        Num::Const(value) => {
            let written = number(value);
            (
                if value.is_negative() {
                    0
                } else if written.contains('^') {
                    1
                } else {
                    3
                },
                written,
            )
        }
        Num::Var(_) | Num::Param(_) => (3, variable(&names.num(num))?),
        Num::Unary(UnOp::Neg, a, _) => (0, format!("-{}", formula(a, names, 1)?)),
        Num::Binary(op @ (BinOp::Add | BinOp::Sub), a, b, _) => {
            (0, format!("{} {} {}", formula(a, names, 0)?, op.sign(), formula(b, names, 1)?))
        }
        Num::Binary(BinOp::Mul, a, b, _) => (1, format!("{} \\cdot {}", formula(a, names, 1)?, formula(b, names, 1)?)),
        Num::Binary(BinOp::Pow, a, b, _) => (2, format!("{}^{{{}}}", formula(a, names, 3)?, formula(b, names, 0)?)),
        _ => return None,
    };
    Some(if own < binding { format!("({text})") } else { text })
}

fn variable(name: &str) -> Option<String> {
    let is_plain = name.chars().all(|letter| letter.is_ascii_alphanumeric());
    is_plain.then(|| if name.len() == 1 { name.to_owned() } else { format!("\\mathit{{{name}}}") })
}

/// A name of the rules.
pub(super) fn name(name: &str) -> String {
    variable(name).map_or_else(|| code(name), |name| format!("${name}$"))
}

/// A number of the rules.
pub(super) fn amount(num: &Num, names: &Names) -> String {
    formula(num, names, 0).map_or_else(|| code(&one_line(&names.num(num))), |formula| format!("${formula}$"))
}
