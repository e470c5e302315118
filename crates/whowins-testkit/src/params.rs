//! Random rules with params.

use fastrand::Rng;

use crate::random::pick;

/// The amounts that a move may take, over `a` and `b`.
fn takes(rng: &mut Rng) -> &'static str {
    pick(rng, &["1..a", "1..b", "a..a + b", "{a}", "{1, a}", "{1, 2, a}", "{a, 2 * a}", "1..2 * a", "2..a + 1"])
}

/// A game on one or two numbers with the params `a` and `b`, which are at least 1. It may count down or up, give each
/// player their own moves, be misère, or change at one value of a param or at one size.
pub fn param_game(rng: &mut Rng) -> String {
    let play = match rng.u8(..8) {
        0..3 => format!("state n\nmove n - k for k in {}\n", takes(rng)),
        3 => format!("state n, top\nmove (n + k, top) for k in {} if n + k <= top\n", takes(rng)),
        4 => {
            let ending = pick(rng, &["win", "lose"]);
            format!("state n, top\n{ending} if n >= top\nmove (n + k, top) for k in {}\n", takes(rng))
        }
        5 => {
            let own = |player| format!("move n - k if turn == {player} for k in {}\n", takes(rng));
            format!("state n\n{}", ["Alice", "Bob"].map(own).concat())
        }
        6 => format!("state n, m\nmove (n - a, m)\nmove (n, m - {})\n", pick(rng, &["a", "b", "1"])),
        _ => format!("state n, m\nmove (n - k, m) for k in {0}\nmove (n, m - k) for k in {0}\n", takes(rng)),
    };
    let twist = match rng.u8(..10) {
        0 | 1 => "stuck win\n".to_owned(),
        2 => format!("{} if a == {} and n > 20\n", pick(rng, &["win", "lose", "draw"]), rng.u32(2..200)),
        3 => format!("{} if n == {}\n", pick(rng, &["win", "lose"]), rng.u32(2..600)),
        _ => String::new(),
    };
    format!("param a = 2\nparam b = 3\n{play}{twist}")
}
