//! Users' words as string literals and comments, so that they stay text.

use crate::Language;

/// Whether a character may stand as it is in a source file. Marks that hide or reorder text may not.
fn shows(c: char) -> bool {
    matches!(c, ' '..='~' | '\u{3001}'..='\u{3011}' | '\u{ff01}'..='\u{ff5e}') || c.is_alphanumeric()
}

/// Java source is kept to ASCII, since `javac` reads it in the machine's own encoding.
fn utf16(c: char) -> String {
    c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect()
}

pub(super) fn literal(text: &str, language: Language) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        quoted += &match (c, language) {
            ('"' | '\\', _) => format!("\\{c}"),
            ('\n', _) => "\\n".to_owned(),
            // Two question marks start a trigraph.
            ('?', Language::Cpp) if quoted.ends_with('?') => "\\?".to_owned(),
            (_, Language::Java) if !c.is_ascii() => utf16(c),
            _ if shows(c) => c.to_string(),
            (_, Language::Cpp | Language::Java) => c.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect(),
            (_, Language::Python) => format!("\\U{:08x}", c as u32),
            (_, Language::Rust) => format!("\\u{{{:x}}}", c as u32),
        };
    }
    quoted + "\""
}

pub(super) fn character(character: char, language: Language) -> String {
    let in_double_quotes = literal(&character.to_string(), language);
    let inner = match (character, language) {
        (_, Language::Python) => return in_double_quotes,
        ('\'', _) => "\\'".to_owned(),
        (_, Language::Rust) if !matches!(character, ' '..='~') => format!("\\x{:02x}", character as u32),
        _ => in_double_quotes[1..in_double_quotes.len() - 1].to_owned(),
    };
    format!("{}'{inner}'", if language == Language::Rust { "b" } else { "" })
}

/// One line of comment.
pub(super) fn comment(text: &str, language: Language) -> String {
    let shown = |c: char| match (c, language) {
        _ if !shows(c) => " ".to_owned(),
        // Java reads `\u` even in a comment, but not after a second backslash.
        ('\\', Language::Java) => "\\\\".to_owned(),
        (_, Language::Java) if !c.is_ascii() => utf16(c),
        _ => c.to_string(),
    };
    let line = text.chars().map(shown).collect::<String>().trim_end().to_owned();
    match language {
        // Near the top of a file, Python takes these for the name of an encoding.
        Language::Python => format!("# {}", line.replace("coding:", "coding :").replace("coding=", "coding =")),
        Language::Cpp if line.ends_with('\\') || line.ends_with("??/") => format!("// {line}."),
        _ => format!("// {line}"),
    }
}
