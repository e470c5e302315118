//! Text as people save and type it. Rules and judge input both come through here.
//!
//! A BOM decides the encoding, then the zero bytes of UTF-16, then valid UTF-8. All else is left to [`legacy`].

mod legacy;

use std::borrow::Cow;

use whowins_words::{Words, words};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::Diagnostic;

/// What old editors put at the end of a file.
const CTRL_Z: char = '\x1a';

/// A page's text is UTF-8 already, and the tables of the other encodings would be a tenth of what it loads.
const IS_ALWAYS_UTF8: bool = cfg!(target_family = "wasm");

/// Decoded text, with `\n` line ends.
pub struct Decoded<'a> {
    /// The text.
    pub text: Cow<'a, str>,
    /// The encoding, where it is an unsure guess.
    pub assumed: Option<&'static str>,
}

/// Decodes a saved file in Unicode or in a code page, with any line ends, a BOM or a last Ctrl-Z. The result has `\n`
/// line ends. `origin` names the file in errors. For a large one, reserve [`room_to_decode`] first.
pub fn decode<'a>(bytes: &'a [u8], origin: &str) -> Result<Cow<'a, str>, Diagnostic> {
    Ok(decode_and_doubt(bytes, origin)?.text)
}

/// The most bytes that [`decode`] allocates.
pub fn room_to_decode(bytes: &[u8]) -> u64 {
    let length = bytes.len() as u64;
    match unicode_form(bytes) {
        Some((encoding, _)) if encoding == UTF_8 => length * u64::from(bytes.contains(&b'\r')),
        // A character takes at most three bytes for each unit.
        Some(_) => 3 * length / 2 + 4,
        None => 3 * length + 4,
    }
}

/// Like [`decode`], and says where the encoding is in doubt.
pub fn decode_and_doubt<'a>(bytes: &'a [u8], origin: &str) -> Result<Decoded<'a>, Diagnostic> {
    if IS_ALWAYS_UTF8 {
        let body = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        return Ok(Decoded { text: tidied(String::from_utf8_lossy(body), origin)?, assumed: None });
    }
    if let Some((encoding, body)) = unicode_form(bytes) {
        let invalid = || refusal(origin, words!("is not valid {}", "不是有效的 {} 文本", encoding.name()));
        let text = strictly(encoding, body).ok_or_else(invalid)?;
        return Ok(Decoded { text: tidied(text, origin)?, assumed: None });
    }
    let guess = legacy::guess(bytes);
    let text = tidied(leniently(guess.encoding, bytes), origin)?;
    Ok(Decoded { text, assumed: (!guess.is_sure).then(|| guess.encoding.name()) })
}

/// For text in a code page: its reading as GBK or Windows-1252, whatever the detector says.
pub(crate) fn second_reading<'a>(bytes: &'a [u8], origin: &str) -> Option<Decoded<'a>> {
    if IS_ALWAYS_UTF8 || unicode_form(bytes).is_some() {
        return None;
    }
    let encoding = legacy::usual(bytes);
    let text = tidied(leniently(encoding, bytes), origin).ok()?;
    Some(Decoded { text, assumed: Some(encoding.name()) })
}

fn refusal(origin: &str, cause: Words) -> Diagnostic {
    Diagnostic::new(words!("{origin} {cause}", "{origin} {cause}"))
        .hint(words!("save it as plain text in UTF-8", "请把它保存为 UTF-8 纯文本"))
}

/// The form of Unicode that the bytes are in, and those of them that are text.
fn unicode_form(bytes: &[u8]) -> Option<(&'static Encoding, &[u8])> {
    let (encoding, mark) = match (Encoding::for_bom(bytes), unmarked_utf16(bytes)) {
        (Some(marked), _) => marked,
        (None, Some(encoding)) => (encoding, 0),
        (None, None) => (str::from_utf8(bytes).ok().and(Some(UTF_8))?, 0),
    };
    let body = &bytes[mark..];
    let has_half_unit = encoding != UTF_8 && body.len() % 2 == 1;
    match body.strip_suffix(&[CTRL_Z as u8]) {
        Some(whole_units) if has_half_unit => Some((encoding, whole_units)),
        _ => Some((encoding, body)),
    }
}

/// UTF-16 with no BOM shows itself by the zero halves of its ASCII characters.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = &bytes[..bytes.len().min(4096)];
    let zeros = |parity: usize| head.iter().skip(parity).step_by(2).filter(|&&byte| byte == 0).count();
    let mostly = |these: usize, others: usize| these > 4 * others && these * 8 >= head.len();
    let even = zeros(0);
    let odd = zeros(1);
    if mostly(odd, even) { Some(UTF_16LE) } else { mostly(even, odd).then_some(UTF_16BE) }
}

fn strictly<'a>(encoding: &'static Encoding, bytes: &'a [u8]) -> Option<Cow<'a, str>> {
    encoding.decode_without_bom_handling_and_without_replacement(bytes)
}

/// With U+FFFD for the bytes that mean nothing.
fn leniently<'a>(encoding: &'static Encoding, bytes: &'a [u8]) -> Cow<'a, str> {
    let (text, _had_errors) = encoding.decode_without_bom_handling(bytes);
    text
}

/// Without a last Ctrl-Z and with `\n` line ends. It refuses what cannot be text.
fn tidied<'a>(mut text: Cow<'a, str>, origin: &str) -> Result<Cow<'a, str>, Diagnostic> {
    let trimmed = text.trim_end_matches(['\n', '\r', ' ']);
    if trimmed.ends_with(CTRL_Z) {
        let length = trimmed.trim_end_matches(CTRL_Z).len();
        match &mut text {
            Cow::Borrowed(text) => *text = &text[..length],
            Cow::Owned(text) => text.truncate(length),
        }
    }
    let is_control = |byte: u8| byte < 0x20 && !matches!(byte, b'\t'..=b'\r');
    // A scan that never stops early takes many bytes at a time.
    let has_control = text.bytes().fold(false, |found, byte| found | is_control(byte));
    if has_control && let Some(at) = text.bytes().position(is_control) {
        let line = text[..at].matches('\n').count() + 1;
        let byte = text.as_bytes()[at];
        return Err(refusal(
            origin,
            words!(
                "is a binary file, not text: line {line} holds the byte {byte:#04x}",
                "是二进制文件，不是文本：第 {line} 行含有字节 {byte:#04x}"
            ),
        ));
    }
    Ok(if text.contains('\r') { Cow::Owned(with_line_feeds(text.into_owned())) } else { text })
}

/// Changes CRLF and CR to LF, in place.
fn with_line_feeds(text: String) -> String {
    let mut bytes = text.into_bytes();
    let mut follows_return = false;
    bytes.retain_mut(|byte| {
        let ends_pair = follows_return && *byte == b'\n';
        follows_return = *byte == b'\r';
        if follows_return {
            *byte = b'\n';
        }
        !ends_pair
    });
    String::from_utf8(bytes).expect("only ASCII bytes were changed")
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

/// `text` as [`plain`] reads it, which takes no more room.
pub fn plainly(text: &str) -> String {
    let mut plain_text = String::with_capacity(text.len());
    plain_text.extend(text.chars().filter_map(plain));
    plain_text
}

/// Whether the rule language can write `text` as a bare name.
pub(crate) fn is_word(text: &str) -> bool {
    text.starts_with(starts_word) && text.chars().all(|c| unicode_ident::is_xid_continue(c) && plain(c) == Some(c))
}

pub(crate) fn starts_word(first: char) -> bool {
    first == '_' || unicode_ident::is_xid_start(first)
}
