//! The figures of docs/speed.md: `cargo bench -p whowins-cli --bench speed [-- WORD]` runs the cases with that word.
//!
//! It needs GNU time and g++, and installs ogsolve with cargo on first use.

mod contests;
mod measure;
mod peers;
mod scaling;

const DIGITS: &str = "rules:state n; move n - max(digits(n)) if n > 0; \
    move n - min({d for d in digits(n) if d > 0}) if n > 0";
const THREE_HEAPS: &str = "rules:state x, y, z; move (x - i * n, y - j * n, z - k * n) for n in 1..max(x, y, z) \
    for i in 0..1 for j in 0..1 for k in 0..1 if i + j + k > 0";
const GRUNDY: &[&str] = &["--columns", "grundy"];

fn main() {
    let word = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    peers::report(&word);
    scaling::report(&word);
    contests::report(&word);
}
