//! Game codes and `take:` lists, written out as ordinary rules.
//!
//! In the code of a take-and-break game, digit t says what may be left after taking t from a
//! heap: bit i of it allows i heaps, none of them empty. Octal digits stop at two heaps, and hexadecimal ones at three.

use whowins_budget::Budget;
use whowins_words::{Words, words};

use crate::limits::MAX_SOURCE_BYTES;
use crate::text::plainly;
use crate::{Diagnostic, Error, Int, IntSet, parse_number};

/// The raised points that books print.
const POINTS: [char; 5] = ['·', '⋅', '∙', '•', '・'];

/// A code's digits. Those that repeat follow the others for ever.
struct Code {
    /// From the one before the point on.
    fixed: Vec<u32>,
    repeating: Vec<u32>,
}

fn as_typed(code: &str) -> String {
    plainly(&code.replace(POINTS, ".")).to_uppercase()
}

/// Whether `text` is meant as a game code, right or not.
pub fn looks_octal(text: &str) -> bool {
    let text = as_typed(text);
    let Some((whole, fraction)) = text.split_once('.') else { return false };
    let starts_as_code = whole == "C" || whole.bytes().all(|byte| byte.is_ascii_digit());
    let goes_on_as_code = fraction.chars().all(|typed| typed.is_ascii_hexdigit() || ".[]()".contains(typed));
    starts_as_code && (goes_on_as_code || fraction.starts_with(|first: char| first.is_ascii_digit()))
}

/// The rules of a code such as `0.77`, `.77`, `0·77`, `4.3`, `0.3F` or `0.0[37]`.
pub fn octal(code: &str) -> Result<String, Diagnostic> {
    let hint = words!(
        "it is `0.` or `4.` and then digits from 0 to F, like `0.77` or `0.3F`; those that repeat go in brackets at the end, like `0.0[37]`",
        "编码以 `0.` 或 `4.` 开头，后面是 0 到 F 的数字，如 `0.77` 或 `0.3F`；循环的部分写在末尾的方括号里，如 `0.0[37]`"
    );
    let refusal = || {
        Diagnostic::new(words!(
            "`{code}` is not an octal or hexadecimal code",
            "`{code}` 不是八进制或十六进制游戏的编码"
        ))
        .hint(hint)
    };
    let code = Code::read(&as_typed(code)).ok_or_else(refusal)?;
    let mut lines = vec![format!("name \"{}\"", code.title()), "state n".to_owned()];
    for (take, &digit) in code.fixed.iter().enumerate() {
        write_fixed(&mut lines, digit, take);
    }
    for (offset, &digit) in code.repeating.iter().enumerate() {
        write_repeating(&mut lines, digit, code.fixed.len() + offset, code.repeating.len());
    }
    Ok(lines.join("\n") + "\n")
}

impl Code {
    fn read(text: &str) -> Option<Code> {
        let digits = |text: &str| text.chars().map(|typed| typed.to_digit(16)).collect::<Option<Vec<u32>>>();
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let bracketed = |open: char, close: char| fraction.strip_suffix(close)?.split_once(open);
        let (fixed, repeating) = match bracketed('[', ']').or(bracketed('(', ')')) {
            Some((_, "")) => return None,
            Some(pieces) => pieces,
            None => (fraction, ""),
        };
        // A move that takes nothing must leave two heaps or more.
        let whole = match whole {
            "" if !fraction.is_empty() => "0",
            "0" | "4" | "8" | "C" => whole,
            _ => return None,
        };
        Some(Code { fixed: digits(&[whole, fixed].concat())?, repeating: digits(repeating)? })
    }

    fn title(&self) -> String {
        let written = |digits: &[u32]| digits.iter().map(|digit| format!("{digit:X}")).collect::<String>();
        let is_octal = self.fixed.iter().chain(&self.repeating).all(|&digit| digit < 8);
        let kind = if is_octal { "Octal" } else { "Hexadecimal" };
        let repeating =
            if self.repeating.is_empty() { String::new() } else { format!("[{}]", written(&self.repeating)) };
        format!("{kind} game {}.{}{repeating}", written(&self.fixed[..1]), written(&self.fixed[1..]))
    }
}

/// The lines for one take.
fn write_fixed(lines: &mut Vec<String>, digit: u32, take: usize) {
    let rest = if take == 0 { "n".to_owned() } else { format!("n - {take}") };
    match digit & 3 {
        1 => lines.push(format!("move 0 if n == {take}")),
        2 => lines.push(format!("move {rest} if n > {take}")),
        3 => lines.push(format!("move {rest}")),
        _ => {}
    }
    if digit & 4 != 0 {
        lines.push(format!("split k, {rest} - k for k in 1..n - {}", take + 1));
    }
    if digit & 8 != 0 {
        lines.push(format!("split a, b, {rest} - a - b{}", three_heaps(&rest)));
    }
}

/// The lines for the takes `first`, `first + period` and so on.
fn write_repeating(lines: &mut Vec<String>, digit: u32, first: usize, period: usize) {
    let in_step =
        |name: &str| if period == 1 { String::new() } else { format!(" if {name} % {period} == {}", first % period) };
    let takes = |most: &str| format!(" for t in {first}..{most}{}", in_step("t"));
    match digit & 3 {
        1 => lines.push(format!("move 0 if n >= {first}{}", in_step("n"))),
        2 => lines.push(format!("move n - t{}", takes("n - 1"))),
        3 => lines.push(format!("move n - t{}", takes("n"))),
        _ => {}
    }
    if digit & 4 != 0 {
        lines.push(format!("split k, n - t - k{} for k in 1..(n - t) // 2", takes("n - 2")));
    }
    if digit & 8 != 0 {
        lines.push(format!("split a, b, n - t - a - b{}{}", takes("n - 3"), three_heaps("n - t")));
    }
}

/// The clauses that give the least and the middle of three heaps with `total` in all.
fn three_heaps(total: &str) -> String {
    let whole = if total == "n" { total.to_owned() } else { format!("({total})") };
    format!(" for a in 1..{whole} // 3 for b in a..({total} - a) // 2")
}

/// The rules of the subtraction game whose takes are `list`: `1,3,7,8` or `1..1000`.
pub fn take(list: &str, budget: &Budget) -> Result<String, Error> {
    let refusal = |cause: Words| {
        Diagnostic::new(words!("`take:{list}` {cause}", "`take:{list}` {cause}")).hint(words!(
            "list the takes, like `take:1,3,7,8` or `take:1..10`",
            "请列出每次可以取的个数，如 `take:1,3,7,8` 或 `take:1..10`"
        ))
    };
    let mut written_bits = 0;
    let mut number = |text: &str| -> Result<Int, Error> {
        if text.trim().is_empty() {
            return Err(refusal(words!("lacks a number", "缺少一个数")).into());
        }
        let take = parse_number("take:", text, budget)?;
        if take.is_negative() {
            return Err(refusal(words!("has a negative take", "含有负数")).into());
        }
        // A digit holds less than four bits, so more than this cannot fit in the rules.
        written_bits += take.bits();
        if written_bits > 4 * MAX_SOURCE_BYTES as u64 {
            return Err(refusal(words!("has too many digits", "的位数太多")).into());
        }
        Ok(take)
    };
    let mut runs = Vec::new();
    for item in plainly(list).split(',') {
        let (low, high) = item.split_once("..").unwrap_or((item, item));
        runs.push((number(low)?, number(high)?));
    }
    let takes = IntSet::from_runs(runs).to_string();
    Ok(format!("name \"Take {takes}\"\nstate n\nmove n - k for k in {takes}\n"))
}
