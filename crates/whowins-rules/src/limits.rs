//! Sizes past which input is refused. Each is far above real use.

use whowins_words::Words;

/// The bytes in one file of rules.
pub const MAX_SOURCE_BYTES: usize = 1 << 20;
/// How deeply one expression may nest, and its brackets, and a `let` with the `let`s that it uses.
pub const MAX_DEPTH: usize = 400;
/// The terms in one game, with every `let` written out where it is used.
pub const MAX_TERMS: usize = 500_000;
/// The `for` and `if` clauses in one run.
pub const MAX_CLAUSES: usize = 100;
/// The state variables of one game, and its inputs.
pub const MAX_VARIABLES: usize = 256;
/// The bits in one number: about 315,000 decimal digits.
pub const MAX_BITS: u64 = 1 << 20;
/// The bits in all the numbers that one text writes, which `1e300000` does in a few bytes.
pub const MAX_WRITTEN_BITS: u64 = 64 * MAX_BITS;
/// The members of one list or text, those of the lists and texts in it included.
pub const MAX_MEMBERS: u64 = 1 << 26;
/// How the error for a value of more members begins.
pub(crate) const TOO_LARGE: Words = Words::fixed("this value is too large", "这个值太大了");
/// The types that one type is made of: `list of (number, text)` has four.
pub const MAX_TYPE_SIZE: usize = 400;
