//! What is wrong with a command line, in Chinese. The parser has English alone.

use std::error::Error;

use whowins_words::Words;

use clap::error::{ContextKind, ErrorKind};

/// The message and the hint. `None` for help, and for the rare faults that only the parser can word.
pub fn in_chinese(usage: &clap::Error) -> Option<(String, String)> {
    let part = |kind| usage.get(kind).map(ToString::to_string).filter(|part| !part.is_empty());
    let argument = part(ContextKind::InvalidArg);
    let message = match (usage.kind(), part(ContextKind::InvalidValue)) {
        (ErrorKind::UnknownArgument, _) => format!("不认识的参数 `{}`", argument?),
        (ErrorKind::InvalidSubcommand, _) => format!("没有 `{}` 这个命令", part(ContextKind::InvalidSubcommand)?),
        (ErrorKind::MissingRequiredArgument, _) => format!("缺少参数 `{}`", argument?),
        (ErrorKind::InvalidValue | ErrorKind::ValueValidation, Some(value)) => {
            format!("`{value}` 不能用作 `{}` 的值", argument?)
        }
        (ErrorKind::InvalidValue, None) => format!("`{}` 需要一个值", argument?),
        (ErrorKind::TooManyValues, Some(value)) => format!("`{}` 不接受 `{value}`", argument?),
        (ErrorKind::ArgumentConflict, _) if part(ContextKind::PriorArg) == argument => {
            format!("`{}` 只能出现一次", argument?)
        }
        (ErrorKind::ArgumentConflict, _) => {
            format!("`{}` 不能与 `{}` 同时使用", argument?, part(ContextKind::PriorArg)?)
        }
        _ => return None,
    };
    let suggestions = [ContextKind::SuggestedArg, ContextKind::SuggestedSubcommand, ContextKind::SuggestedValue];
    let hint = if let Some(own) = usage.source().and_then(|cause| cause.downcast_ref::<Words>()) {
        own.chinese().to_owned()
    } else if let Some(near) = suggestions.into_iter().find_map(part) {
        format!("是不是想写 `{near}`？")
    } else if let Some(values) = part(ContextKind::ValidValue) {
        format!("可以用的值有 {values}")
    } else {
        "用 `--help` 查看用法".to_owned()
    };
    Some((message, hint))
}
