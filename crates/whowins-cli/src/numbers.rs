//! Numbers as they are typed on the command line, where a `+` or a comma can mean two things.

use std::time::Duration;

use whowins::{Budget, Game, Integer};
use whowins_words::{Words, words};

use crate::failure::Failure;

/// Above this, people write a number as a power and an offset, like `2^64+1`.
const LONG_NUMBER: u64 = 1_000_000;

/// Whether the `+` in a word that is one number may have been meant to add heaps, as in `8+8` or `2^3+2^3`.
pub fn looks_like_heaps(word: &str, budget: &Budget) -> bool {
    let sides: Vec<&str> = word.split(['+', '＋']).map(str::trim).collect();
    // A side is no number where the `+` stands within brackets.
    let Ok(values) = sides.iter().map(|side| Integer::parse_within(side, budget)).collect::<Result<Vec<_>, _>>() else {
        return false;
    };
    let is_written_out = |side: &str| side.chars().all(|typed| typed.is_numeric() || matches!(typed, '_' | ','));
    match (&sides[..], &values[..]) {
        ([_], _) => false,
        ([power, offset], [large, _]) if !is_written_out(power) && is_written_out(offset) => {
            *large < LONG_NUMBER.into()
        }
        _ => true,
    }
}

/// The value of `--to` or `--from`: one bound for all inputs, or one for each. Without it, none.
pub fn bounds(flag: &str, text: Option<&str>, game: &Game, budget: &Budget) -> Result<Vec<Integer>, Failure> {
    let Some(text) = text else { return Ok(Vec::new()) };
    let words: Vec<&str> = text.split([',', '，']).map(str::trim).collect();
    let is_padded =
        |word: &&str| word.len() == 3 && word.starts_with('0') && word.bytes().all(|byte| byte.is_ascii_digit());
    let has_thousands = words[1..].iter().any(is_padded);
    let inputs = game.inputs().len();
    let is_no_list = inputs == 1 || (has_thousands && words.len() != inputs);
    if words.len() > 1
        && is_no_list
        && let Ok(only) = Integer::parse_within(text, budget)
    {
        return Ok(vec![only]);
    }
    // For two inputs, `1,000` could be a thousand, or 1 and 0.
    if words.contains(&"") || has_thousands {
        let hint = words!(
            "write one number like `1000000` or `1e6`, or one for each input like `40,9`",
            "请写一个数，如 `1000000` 或 `1e6`；或者每个输入各一个，如 `40,9`"
        );
        return Err(Failure::input(
            words!("`{flag} {text}` is not a list of bounds", "`{flag} {text}` 不是一组界"),
            hint,
        ));
    }
    Ok(words.iter().map(|word| Integer::parse_within(word, budget)).collect::<Result<_, _>>()?)
}

/// A size such as `2G`, `512MB`, `1.5GiB` or `1,000,000`. Units are powers of 1024.
pub fn bytes(text: &str) -> Result<u64, Words> {
    let lower = text.trim().to_ascii_lowercase();
    let body = lower.strip_suffix("ib").or(lower.strip_suffix('b')).unwrap_or(&lower);
    let with_unit = |(unit, power)| Some((body.strip_suffix(unit)?, power));
    let (amount, power) = ['k', 'm', 'g', 't'].into_iter().zip(1..).find_map(with_unit).unwrap_or((body, 0));
    // Before a unit, a comma may stand for the point.
    let grouped = count(amount).ok().filter(|_| power == 0).map(|count| count as f64);
    match grouped.or(amount.trim().parse().ok()).map(|amount| amount * 1024_f64.powi(power)) {
        Some(size) if size.is_finite() && size >= 1.0 => Ok(size as u64),
        _ => Err(words!("write a size like 512M or 2G", "大小写成 512M 或 2G")),
    }
}

/// The same, but a number without a unit is in MiB, as in a problem's statement.
pub fn megabytes(text: &str) -> Result<u64, Words> {
    if text.trim_end().ends_with(|last: char| last.is_ascii_digit()) { bytes(&format!("{text}m")) } else { bytes(text) }
}

/// A time such as `30`, `0.5` or `30s`. A comma is refused, since it may stand for the point.
pub fn seconds(text: &str) -> Result<Duration, Words> {
    const A_CENTURY: f64 = 3e9;
    match text.strip_suffix('s').unwrap_or(text).trim().parse::<f64>() {
        // The clock cannot add much more.
        Ok(count) if count >= 0.0 => Ok(Duration::from_secs_f64(count.min(A_CENTURY))),
        _ => Err(words!("write a number of seconds, like 30 or 0.5", "请写秒数，如 30 或 0.5")),
    }
}

/// A natural number in digits, perhaps grouped: `2000`, `2,000` or `2_000`.
pub fn count(text: &str) -> Result<u64, Words> {
    let groups: Vec<&str> = text.trim().split([',', '_']).collect();
    let is_grouped_well =
        groups.len() == 1 || (matches!(groups[0].len(), 1..=3) && groups[1..].iter().all(|group| group.len() == 3));
    groups
        .concat()
        .parse()
        .ok()
        .filter(|_| is_grouped_well)
        .ok_or_else(|| words!("write a whole number, like 2000", "请写整数，如 2000"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_and_times_read_as_people_write_them() {
        assert_eq!(["1024", "1G", "1024 MB"].map(megabytes), [const { Ok(1 << 30) }; 3]);
        assert_eq!(["2G", "2048mb", "2 GiB", "2147483648", "2,147,483,648"].map(bytes), [const { Ok(2 << 30) }; 5]);
        assert!(["", "G", "-1M", "0", "nan", "inf", "2X", "1,5G"].iter().all(|text| bytes(text).is_err()));
        assert_eq!(seconds("0.5s"), Ok(Duration::from_millis(500)));
        assert!(["", "-1", "nan", "5m", "1,500"].iter().all(|text| seconds(text).is_err()));
    }

    #[test]
    fn a_plus_is_doubted_unless_it_is_the_offset_of_a_long_number() {
        let doubted = |word| looks_like_heaps(word, &Budget::default());
        assert!(
            ["8+8", "2^3+2^3", "1e3+1e3", "2^3+1", "2^64+2^64", "８＋８", "1,000+5", "1+2+3"].into_iter().all(doubted)
        );
        assert!(!["8", "2^64+1", "10^9+7", "(8+8)", "2^(3+1)", "2^64-1"].into_iter().any(doubted));
    }
}
