//! What the commands that write a text or a picture share: its format, and where it goes.

use std::io::Write;
use std::path::Path;

use clap::ValueEnum;
use whowins_json::Serialize;
use whowins_json::reply::{Document, Saved};
use whowins_words::words;

use crate::context::Context;
use crate::failure::Failure;
use crate::files;
use crate::flags::Out;

/// The format that was asked for, or else the one that the file's name ends in, or else `default` for standard output.
pub fn format<F: ValueEnum + Copy>(asked: Option<F>, out: Option<&Path>, default: F) -> Result<F, Failure> {
    let (None, Some(path)) = (asked, out) else { return Ok(asked.unwrap_or(default)) };
    named_by(path).ok_or_else(|| {
        let values = F::value_variants().iter().filter_map(F::to_possible_value);
        let endings: Vec<String> = values.map(|value| format!(".{}", value.get_name())).collect();
        let hint = words!(
            "end it in {}, or give `--format`",
            "请以 {} 结尾，或者指定 `--format`",
            words!(" or ", " 或 ").between(&endings)
        );
        Failure::input(
            words!(
                "the name `{}` does not say which format to write",
                "从文件名 `{}` 看不出要写哪种格式",
                path.display()
            ),
            hint,
        )
    })
}

/// A terminal is no place for one.
pub fn require_file_for_png(out: Option<&Path>) -> Result<(), Failure> {
    let refusal = || {
        Failure::input(
            words!("a PNG needs a file", "PNG 必须写入文件"),
            words!("add `--out picture.png`", "请加上 `--out picture.png`"),
        )
    };
    out.map(|_| ()).ok_or_else(refusal)
}

/// The format that a file's name ends in.
pub fn named_by<F: ValueEnum>(path: &Path) -> Option<F> {
    F::from_str(path.extension()?.to_str()?, true).ok()
}

/// The start of a value that may be very long, for a heading or a warning.
pub fn shortened(text: &str) -> String {
    const LONGEST: usize = 1000;
    text.char_indices().nth(LONGEST).map_or_else(|| text.to_owned(), |(cut, _)| format!("{}...", &text[..cut]))
}

/// Writes a document to `out`, or else to standard output. In JSON, its text is there only where no file is.
pub fn deliver(context: &mut Context, out: &Out, bytes: &[u8], about: impl Serialize) -> Result<(), Failure> {
    out.file.iter().try_for_each(|path| files::save(path, bytes))?;
    announce(context, out, bytes, about)
}

/// What is left to do for a document that is saved already, if it has a file.
pub fn announce(context: &mut Context, out: &Out, bytes: &[u8], about: impl Serialize) -> Result<(), Failure> {
    let file = out.file.as_deref().map(Path::to_string_lossy);
    if context.flags.json {
        let text = file.is_none().then(|| String::from_utf8_lossy(bytes));
        context.print_json(&Document { about, file, text })?;
    } else if file.is_none() {
        context.out.write_all(bytes)?;
    }
    Ok(())
}

/// Like [`deliver`], for a text that its JSON `reply` always holds.
pub fn deliver_text(context: &mut Context, out: &Out, text: &str, reply: impl Serialize) -> Result<(), Failure> {
    out.file.iter().try_for_each(|path| files::save(path, text.as_bytes()))?;
    if context.flags.json {
        context.print_json(&Saved { reply, file: out.file.as_deref().map(Path::to_string_lossy) })?;
    } else if out.file.is_none() {
        context.out.write_all(text.as_bytes())?;
    }
    Ok(())
}
