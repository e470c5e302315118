//! A user's text as a string that Python, JSON and YAML all read back as it is.

/// In double quotes. What is neither ASCII nor a letter is escaped, so nothing hidden gets into a file.
pub(crate) fn quoted(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            // Beyond 16 bits the three have no escape in common, and need none.
            ' '..='~' | '\u{10000}'.. => quoted.push(character),
            _ if character.is_alphabetic() => quoted.push(character),
            _ => quoted += &format!("\\u{:04x}", u32::from(character)),
        }
    }
    quoted + "\""
}

/// On one line, with single spaces.
pub(crate) fn one_line(text: &str) -> String {
    let words = text.split(|character: char| character.is_whitespace() || character.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
