//! Octal codes and `take:` lists, written out as ordinary rules.

use whowins_budget::Budget;

use crate::{Diagnostic, Error, Int, IntSet, parse_number};

/// Whether `text` is meant as an octal code, right or not.
pub fn looks_octal(text: &str) -> bool {
    text.contains('.') && text.chars().all(|c| c == '.' || c.is_ascii_digit())
}

/// The rules of an octal code such as `0.77`, `.77` or `4.3`.
pub fn octal(code: &str) -> Result<String, Diagnostic> {
    let (whole, fraction) = code.split_once('.').unwrap_or((code, ""));
    if !matches!(whole, "" | "0" | "4")
        || (whole.is_empty() && fraction.is_empty())
        || !fraction.chars().all(|c| c.is_digit(8))
    {
        let hint = "it is `0.` or `4.` and then digits from 0 to 7, like `0.77` or `4.3`";
        return Err(Diagnostic::new(format!("`{code}` is not an octal code")).hint(hint));
    }
    let digits = [if whole == "4" { b'4' } else { b'0' }].into_iter().chain(fraction.bytes()).map(|digit| digit - b'0');
    let mut rules = format!("name \"Octal game {}.{fraction}\"\nstate n\n", if whole == "4" { 4 } else { 0 });
    for (take, digit) in digits.enumerate() {
        let rest = if take == 0 { "n".to_owned() } else { format!("n - {take}") };
        match digit & 3 {
            1 => rules += &format!("move 0 if n == {take}\n"),
            2 => rules += &format!("move {rest} if n > {take}\n"),
            3 => rules += &format!("move {rest}\n"),
            _ => {}
        }
        if digit & 4 != 0 {
            rules += &format!("split k, {rest} - k for k in 1..n - {}\n", take + 1);
        }
    }
    Ok(rules)
}

/// The rules of the subtraction game whose takes are `list`: `1,3,7,8` or `1..1000`.
pub fn take(list: &str, budget: &Budget) -> Result<String, Error> {
    let number = |text: &str| -> Result<Int, Error> {
        let refuse = |cause: &str| {
            Diagnostic::new(format!("`take:{list}` {cause}"))
                .hint("list the takes, like `take:1,3,7,8` or `take:1..10`")
        };
        if text.trim().is_empty() {
            return Err(refuse("lacks a number").into());
        }
        parse_number("take:", text, budget)
            .and_then(|take| if take.is_negative() { Err(refuse("has a negative take").into()) } else { Ok(take) })
    };
    let plain: String = list.chars().filter_map(crate::text::plain).collect();
    let run = |item: &str| {
        let (low, high) = item.split_once("..").unwrap_or((item, item));
        Ok((number(low)?, number(high)?))
    };
    let takes = IntSet::from_runs(plain.split(',').map(run).collect::<Result<_, Error>>()?);
    Ok(format!("name \"Take {takes}\"\nstate n\nmove n - k for k in {takes}\n"))
}
