//! The language for people: that of `--lang`, or else the system's.

use std::ffi::OsString;

use clap::{Arg, ValueEnum};
use whowins::Locale;

#[derive(Clone, Copy, ValueEnum)]
enum Lang {
    /// English
    En,
    /// 简体中文
    #[value(aliases = ["cn", "zh-cn", "zh_cn"])]
    Zh,
}

#[derive(Clone, Copy, Default)]
pub struct Choice {
    pub locale: Locale,
    /// Whether `--lang` said so.
    pub is_asked: bool,
}

/// Adds the flag before the subcommand, and to each that has no `--lang` of another meaning.
pub fn with_flag(command: clap::Command) -> clap::Command {
    let flag = Arg::new("locale")
        .long("lang")
        .value_name("LANG")
        .value_parser(clap::value_parser!(Lang))
        .ignore_case(true)
        .help("The language for people 语言 [default: the system's]");
    let is_free = |sub: &clap::Command| sub.get_arguments().all(|own| own.get_long() != Some("lang"));
    command.arg(&flag).mut_subcommands(|sub| if is_free(&sub) { sub.arg(&flag) } else { sub })
}

impl Choice {
    /// A script that reads `json` gets English on every system.
    pub fn of(arguments: &[OsString], json: bool) -> Choice {
        let words = Vec::from_iter(arguments.iter().map(|argument| argument.to_str().unwrap_or_default()));
        let apart = words.windows(2).filter(|pair| pair[0] == "--lang").map(|pair| pair[1]);
        let joined = words.iter().filter_map(|word| word.strip_prefix("--lang="));
        let asked = apart.chain(joined).filter_map(|word| Lang::from_str(word, true).ok()).next_back();
        let is_chinese = match asked {
            Some(lang) => matches!(lang, Lang::Zh),
            None => !json && sys_locale::get_locale().is_some_and(|tag| tag.starts_with("zh")),
        };
        Choice { locale: if is_chinese { Locale::Chinese } else { Locale::English }, is_asked: asked.is_some() }
    }
}
