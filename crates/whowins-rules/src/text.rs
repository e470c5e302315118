//! Text as people save and type it. Rules and judge input both come through here.

use std::borrow::Cow;

use encoding_rs::{Encoding, GB18030, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::Diagnostic;

/// Decodes a saved file: UTF-8, UTF-16, GBK or Windows-1252, with any line ends, a BOM or a last Ctrl-Z.
/// The result has `\n` line ends. `origin` names the file in errors.
pub fn decode<'a>(bytes: &'a [u8], origin: &str) -> Result<Cow<'a, str>, Diagnostic> {
    let refuse = |cause: &str| Diagnostic::new(format!("{origin} {cause}")).hint("save it as plain text in UTF-8");
    let text = match Encoding::for_bom(bytes).or_else(|| Some((unmarked_utf16(bytes)?, 0))) {
        Some((encoding, skip)) => {
            let body = &bytes[skip..];
            let half_unit = encoding != UTF_8 && body.len() % 2 == 1;
            let body = body.strip_suffix(b"\x1a").filter(|_| half_unit).unwrap_or(body);
            strictly(encoding, body).ok_or_else(|| refuse(&format!("is not valid {}", encoding.name())))?
        }
        None => strictly(UTF_8, bytes).unwrap_or_else(|| legacy(bytes)),
    };
    let end = text.trim_end_matches(['\n', '\r', ' ']);
    let length = if end.ends_with('\x1a') { end.trim_end_matches('\x1a').len() } else { text.len() };
    let control = |byte: u8| byte < 0x20 && !matches!(byte, b'\t' | b'\n' | b'\r' | 0x0b | 0x0c);
    if let Some(at) = text.as_bytes()[..length].iter().position(|&byte| control(byte)) {
        let line = text[..at].matches('\n').count() + 1;
        return Err(refuse(&format!(
            "is a binary file, not text: line {line} holds the byte {:#04x}",
            text.as_bytes()[at]
        )));
    }
    Ok(match text {
        _ if text.contains('\r') => Cow::Owned(text[..length].replace("\r\n", "\n").replace('\r', "\n")),
        Cow::Borrowed(text) => Cow::Borrowed(&text[..length]),
        Cow::Owned(mut text) => {
            text.truncate(length);
            Cow::Owned(text)
        }
    })
}

fn strictly<'a>(encoding: &'static Encoding, bytes: &'a [u8]) -> Option<Cow<'a, str>> {
    encoding.decode_without_bom_handling_and_without_replacement(bytes)
}

/// UTF-16 with no BOM shows itself by the zero halves of its ASCII characters.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = &bytes[..bytes.len().min(4096)];
    let zeros = |parity: usize| head.iter().skip(parity).step_by(2).filter(|&&byte| byte == 0).count();
    let even = zeros(0);
    let odd = zeros(1);
    let mostly = |these: usize, others: usize| these > 4 * others && these * 8 >= head.len();
    [(UTF_16LE, mostly(odd, even)), (UTF_16BE, mostly(even, odd))]
        .into_iter()
        .find(|guess| guess.1)
        .map(|guess| guess.0)
}

/// Chinese text in GBK comes in pairs of high bytes. Western text has lone ones, and reading those as GBK would
/// swallow the ASCII character after each.
fn legacy(bytes: &[u8]) -> Cow<'_, str> {
    let high_runs = || bytes.split(u8::is_ascii).filter(|run| !run.is_empty());
    let paired = high_runs().filter(|run| run.len() > 1 && run.iter().any(|&byte| byte != 0xa0)).count();
    let chinese = (paired > 0 && paired * 2 >= high_runs().count()).then(|| strictly(GB18030, bytes)).flatten();
    chinese.unwrap_or_else(|| WINDOWS_1252.decode_without_bom_handling(bytes).0)
}

/// The ASCII character that a typed one stands for: full-width forms, dashes, and every kind of space.
/// `None` for characters that show nothing.
pub fn plain(typed: char) -> Option<char> {
    Some(match typed {
        '\n' | '\u{2028}' | '\u{2029}' | '\u{85}' => '\n',
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => return None,
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(typed as u32 - 0xfee0)?,
        '、' => ',',
        '。' => '.',
        '【' => '[',
        '】' => ']',
        '−' | '‐' | '‑' | '–' | '—' => '-',
        '×' | '∗' | '⋅' => '*',
        '÷' => '/',
        space if space.is_whitespace() => ' ',
        other => other,
    })
}
