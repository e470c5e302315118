//! The small heaps that a lesson on one heap leaves to be worked out one by one.

use whowins_rules::{Int, Position, Sum};

use super::facts::Facts;
use crate::explain::Author;
use crate::locale::say;

/// The most winning moves that are listed.
const MOST_LISTED: usize = 8;

impl Author<'_> {
    /// "The positions with `n < 4` are checked one by one: …".
    pub(super) fn small_heaps(&self, from: i64, facts: &Facts<'_>) -> Option<String> {
        let locale = self.locale;
        let name = &self.names.variables[0];
        let lost = Vec::from_iter(facts.lost_below(from)?.iter().map(i64::to_string));
        let found = match lost.join(", ") {
            _ if lost.is_empty() => say!(locale, "none of them loses", "其中没有必败态"),
            only if lost.len() == 1 => say!(locale, "only {only} loses", "其中只有 {only} 必败"),
            listed => say!(locale, "the losing ones are {listed}", "其中必败的是 {listed}"),
        };
        Some(say!(
            locale,
            "The positions with `{name} < {from}` are worked out from the rules, one by one: {found}. So let `{name} >= {from}`.",
            "`{name} < {from}` 的局面按规则逐个算出即可，{found}。以下设 `{name} >= {from}`。"
        ))
    }

    /// How to win from the heaps below `from`, if one of them has a winning move.
    pub(super) fn small_moves(&self, from: i64, facts: &Facts<'_>) -> Option<String> {
        let name = &self.names.variables[0];
        let winning_move = |heap: i64| {
            let sum = Sum::of(Position::new(&[Int::from(heap)]));
            let (_, left) = facts.theorem.good_moves(&sum, 1, &self.budget).ok()??.pop()?;
            Some(format!("{heap} → {}", left.single()?.numbers()[0]))
        };
        let moves = Vec::from_iter((0..from).filter_map(winning_move));
        let listed = moves.join(", ");
        match moves.len() {
            0 => None,
            1..=MOST_LISTED => Some(say!(
                self.locale,
                "For `{name} < {from}`, win by these moves instead: {listed}.",
                "`{name} < {from}` 时，必胜走法改为：{listed}。"
            )),
            _ => Some(say!(
                self.locale,
                "For `{name} < {from}`, move instead to one of the small losing positions above.",
                "`{name} < {from}` 时，改为直接走到上面列出的某个必败态。"
            )),
        }
    }
}
