//! What the commands that write for people share: the language, and where the result goes.

use std::io::Write;
use std::path::Path;

use clap::ValueEnum;
use serde_json::json;
use whowins::Locale;

use crate::context::Context;
use crate::failure::Failure;

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Lang {
    /// English
    #[default]
    En,
    /// 简体中文
    #[value(aliases = ["cn", "zh-cn", "zh_cn"])]
    Zh,
}

impl From<Lang> for Locale {
    fn from(lang: Lang) -> Locale {
        match lang {
            Lang::En => Locale::English,
            Lang::Zh => Locale::Chinese,
        }
    }
}

/// The format that was asked for, or else the one that the file's name ends in, or else `default` for standard output.
pub fn format<F: ValueEnum + Copy>(asked: Option<F>, out: Option<&Path>, default: F) -> Result<F, Failure> {
    let (None, Some(path)) = (asked, out) else { return Ok(asked.unwrap_or(default)) };
    F::from_str(&path.extension().unwrap_or_default().to_string_lossy(), true).map_err(|_| {
        let names =
            F::value_variants().iter().filter_map(F::to_possible_value).map(|value| format!(".{}", value.get_name()));
        let hint = format!("end it in {}, or give `--format`", names.collect::<Vec<_>>().join(" or "));
        Failure::input(format!("the name `{}` does not say which format to write", path.display()), hint)
    })
}

pub fn save(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    std::fs::write(path, bytes).map_err(|cause| {
        Failure::input(
            format!("cannot write {}: {cause}", path.display()),
            "give `--out` a file in a folder that exists",
        )
    })
}

/// Writes `bytes` to `out`, or else to standard output. In JSON, `text` is there only where no file is.
pub fn deliver(
    context: &mut Context,
    out: Option<&Path>,
    bytes: &[u8],
    mut object: serde_json::Value,
) -> Result<(), Failure> {
    out.map(|path| save(path, bytes)).transpose()?;
    if context.json {
        object["file"] = json!(out.map(Path::to_string_lossy));
        object["text"] = json!(out.is_none().then(|| String::from_utf8_lossy(bytes)));
        context.print_json(&object)?;
    } else if out.is_none() {
        context.out.write_all(bytes)?;
    }
    Ok(())
}
