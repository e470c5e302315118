//! Decides the encoding of text that is not Unicode.
//!
//! The detector is chardetng, which Firefox uses. It needs a sentence or so, and rules often hold just a name or two.
//! So for a short text the usual encodings of our users, GBK and Windows-1252, are kept wherever they read naturally.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, GBK, IBM866, WINDOWS_1251, WINDOWS_1252};

use super::{leniently, plain, strictly};

/// How much of a text is looked at, from the line of its first byte that is not ASCII.
const SAMPLE_BYTES: usize = 1 << 16;
/// With this many bytes that are not ASCII, the detector is seldom wrong.
const AMPLE_BYTES: usize = 48;
/// With fewer, a rare Chinese character or two is likelier than what the detector says.
const SCANT_BYTES: usize = 8;

/// An encoding that a text seems to have.
pub(super) struct Guess {
    pub encoding: &'static Encoding,
    pub is_sure: bool,
}

/// The likeliest encoding.
pub(super) fn guess(bytes: &[u8]) -> Guess {
    let sample = sample(bytes);
    let usual = usual(bytes);
    let reading = leniently(usual, sample);
    if reading.chars().filter_map(plain).all(|typed| typed.is_ascii()) {
        return Guess { encoding: usual, is_sure: true };
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The sample may end within a character.
    detector.feed(sample, false);
    let detected = detector.guess(None, Utf8Detection::Deny);
    let evidence = sample.iter().filter(|byte| !byte.is_ascii()).count();
    let is_ample = evidence >= AMPLE_BYTES;
    let is_natural = if usual == GBK { is_common_chinese(sample) } else { is_western(&reading) };
    if detected == usual && (is_natural || is_ample) {
        // Russian capitals and common Chinese characters have the same bytes.
        let may_be_russian = usual == GBK && !is_ample && is_russian(sample);
        return Guess { encoding: usual, is_sure: !may_be_russian };
    }
    let encoding = if is_ample {
        detected
    } else if is_natural {
        usual
    } else if usual == GBK && evidence < SCANT_BYTES {
        rival_of_rare_chinese(sample, detected).unwrap_or(GBK)
    } else if detected != IBM866 && is_russian(sample) {
        WINDOWS_1251
    } else {
        detected
    };
    Guess { encoding, is_sure: is_ample && !is_natural }
}

/// For a few bytes that make rare characters in GBK: the encoding in which they make a word such as `Größe` or `Петр`.
fn rival_of_rare_chinese(bytes: &[u8], detected: &'static Encoding) -> Option<&'static Encoding> {
    let western = leniently(WINDOWS_1252, bytes);
    let has_only_letters = western.chars().all(|typed| typed.is_ascii() || typed.is_alphabetic());
    if detected == WINDOWS_1252 && has_only_letters && is_western(&western) {
        return Some(WINDOWS_1252);
    }
    let has_small_letters = bytes.windows(3).any(|letters| matches!(letters, [0xc0..=0xff, 0xe0..=0xff, 0xe0..=0xff]));
    (has_small_letters && is_russian(bytes)).then_some(WINDOWS_1251)
}

/// GBK or Windows-1252. Chinese text comes in pairs of high bytes. Western text has lone ones, and reading those as GBK
/// would swallow the ASCII character after each.
pub(super) fn usual(bytes: &[u8]) -> &'static Encoding {
    const NO_BREAK_SPACE: u8 = 0xa0;
    let sample = sample(bytes);
    let is_paired = |run: &&[u8]| run.len() > 1 && run.iter().any(|&byte| byte != NO_BREAK_SPACE);
    let paired = high_runs(sample).filter(is_paired).count();
    let is_mostly_paired = paired > 0 && paired * 2 >= high_runs(sample).count();
    if is_mostly_paired && strictly(GBK, sample).is_some() { GBK } else { WINDOWS_1252 }
}

/// Whole lines, or whole words of a very long line.
fn sample(bytes: &[u8]) -> &[u8] {
    let first_high = bytes.iter().position(|byte| !byte.is_ascii()).unwrap_or(0);
    let rest = &bytes[first_high.saturating_sub(80)..];
    if rest.len() <= SAMPLE_BYTES {
        return rest;
    }
    let head = &rest[..SAMPLE_BYTES];
    let last_space = head.iter().rposition(u8::is_ascii_whitespace).filter(|&at| at > 80);
    // Without a space, an even count from the first high byte keeps pairs whole.
    &rest[..last_space.unwrap_or(first_high.min(80) + SAMPLE_BYTES / 2)]
}

fn high_runs(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(u8::is_ascii).filter(|run| !run.is_empty())
}

/// Whether three characters in four are punctuation or among the 3,755 of the first level of GB 2312. Small Cyrillic
/// letters, read as GBK, give rare ones.
fn is_common_chinese(bytes: &[u8]) -> bool {
    let characters = || high_runs(bytes).flat_map(|run| run.chunks(2));
    let common = characters().filter(|pair| matches!(pair, [0xa1..=0xa3 | 0xb0..=0xd7, 0xa1..=0xfe])).count();
    common * 4 >= characters().count() * 3
}

/// Whether accented letters are a minority in every longer word, and no stray sign is stuck to one.
fn is_western(text: &str) -> bool {
    let in_word = |typed: char| typed.is_alphabetic() || typed.is_control() && !typed.is_ascii();
    let is_western_word = |word: &str| {
        let accented = word.chars().filter(|letter| !letter.is_ascii()).count();
        let has_ascii = word.chars().any(|letter| letter.is_ascii());
        accented <= 1 || has_ascii && accented * 4 <= word.chars().count() * 3
    };
    // In Central Europe these signs are letters.
    let ends_in_stray_sign = |piece: &str| {
        let before = piece.strip_suffix(['³', '¹', '¥', '¯', '¾']).unwrap_or_default();
        before.chars().rev().take_while(|letter| letter.is_alphabetic()).count() > 2
    };
    let has_stray_sign = text.split_inclusive(|typed| !in_word(typed)).any(ends_in_stray_sign);
    !has_stray_sign && text.split(|typed| !in_word(typed)).all(is_western_word)
}

/// Whether Windows-1251 gives words of Russian letters alone, each in capitals or with none after its first letter.
fn is_russian(bytes: &[u8]) -> bool {
    let text = leniently(WINDOWS_1251, bytes);
    let is_russian_word = |word: &str| {
        let has_own_letters = word.chars().all(|letter| matches!(letter, 'А'..='я' | 'Ё' | 'ё'));
        let has_usual_case = word.chars().all(char::is_uppercase) || word.chars().skip(1).all(char::is_lowercase);
        has_own_letters && has_usual_case
    };
    let mut words = text.split(|typed: char| !typed.is_alphabetic()).filter(|word| !word.is_ascii()).peekable();
    words.peek().is_some() && words.all(is_russian_word)
}
