//! Why the pairs of a Wythoff-like game lose.

use whowins_rules::Outcome;

use super::{Letters, times};
use crate::explain::Author;
use crate::explain::lessons::no_move_between_pairs;
use crate::locale::say;

impl Author<'_> {
    pub(super) fn wythoff_proof(&self, letters: &Letters) -> Vec<String> {
        let locale = self.locale;
        let Letters { s, t, a, b, n, m, u, v, .. } = letters;
        let [i, j] = self.letters(["i", "j"]);
        let (bound, aim, gap) = (format!("{} + {t}", times(s, &i)), letters.aim(), times(t, n));
        let both = match (s.as_str(), t.as_str()) {
            ("1", "1") => say!(locale, "the same number from both", "从两堆里取走同样多个"),
            ("1", _) => say!(
                locale,
                "from both, amounts that differ by less than `{t}`",
                "从两堆里各取若干个，数量之差小于 `{t}`"
            ),
            _ => say!(
                locale,
                "`{i} <= {j}` from both, where `{j} < {bound}`",
                "从两堆里分别取 `{i} <= {j}` 个，要求 `{j} < {bound}`"
            ),
        };
        let ends_early = self.game.rules.endings.iter().any(|ending| ending.outcome == Outcome::Win);
        let early = locale.pick(" (The rules may declare that win one move early.)", "（规则可能提前一步宣布胜利。）");
        let early = if ends_early { early } else { "" };
        let apart = match (s.as_str(), t.as_str()) {
            ("1", "1") => say!(
                locale,
                "A move on both keeps the difference of the heaps, and only pair `{n}` has the difference `{n}`.",
                "同时动两堆不改变两堆之差，而差为 `{n}` 的只有第 `{n}` 个数对。"
            ),
            ("1", _) => say!(
                locale,
                "A move on both changes the difference of the heaps by less than `{t}`. Pair `{n}` has the difference \
                 `{gap}`, so the differences of two pairs lie at least `{t}` apart.",
                "同时动两堆时，两堆之差的改变量小于 `{t}`；而第 `{n}` 个数对的差是 `{gap}`，所以不同数对的差至少相距 `{t}`。"
            ),
            _ => say!(
                locale,
                "To go from pair `{n}` down to pair `{m}` by a move on both, take `{i} = {a}({n}) - {a}({m})` and `{j} = \
                 {b}({n}) - {b}({m})`. Then `{j} >= {bound}`, which is not allowed; and crosswise, the takes are still more \
                 unequal.",
                "要同时动两堆从第 `{n}` 个数对走到第 `{m}` 个，需要取 `{i} = {a}({n}) - {a}({m})` 和 `{j} = {b}({n}) - {b}({m})` 个，\
                 这时 `{j} >= {bound}`，不合规则；交叉着走，两个取数相差更多。"
            ),
        };
        let extra = match t.as_str() {
            "1" => say!(locale, "as many from `{v}`", "从 `{v}` 里取走同样多个"),
            _ => say!(
                locale,
                "`({v} - {u}) % {t}` more than that from `{v}`",
                "从 `{v}` 里再多取 `({v} - {u}) % {t}` 个"
            ),
        };
        let reaching = match s.as_str() {
            "1" => say!(
                locale,
                "If `{u} > {a}({m})`, take `{u} - {a}({m})` from `{u}`, and {extra}: that leaves pair `{m}`. Otherwise the \
                 partner of `{u}` is less than `{v}`, so lower `{v}` to it. For either `{u}` is the larger number of its pair; \
                 or it is `{a}({n})` with `{n} <= {m}`, and its partner `{u} + {gap}` is at most `{v}`, and not equal to it.",
                "若 `{u} > {a}({m})`，就从 `{u}` 里取走 `{u} - {a}({m})` 个，{extra}，剩下的正是第 `{m}` 个数对。否则 `{u}` 的搭档小于 \
                 `{v}`，把 `{v}` 减到它即可。这是因为：要么 `{u}` 是所在数对里较大的数；要么它是 `{a}({n})` 且 `{n} <= {m}`，\
                 搭档 `{u} + {gap}` 不超过 `{v}`，又不等于 `{v}`。"
            ),
            _ => {
                let scaled = times(s, u);
                say!(
                    locale,
                    "If `{v}` is above the partner of `{u}`, lower it to that. Otherwise `{u} = {a}({n})` and `{v} < {b}({n})`, \
                     so `{m} < {n}`. Move to pair `{m}`, taking `{i} = {u} - {a}({m})` and `{j} = {v} - {b}({m})`. If `{v} >= \
                     {scaled}`, then `{j}` is `{s} * {i}` plus a remainder below `{t}`. If not, `{m}` is 0 and the takes are \
                     `{u} <= {v}`. Either way that is allowed.",
                    "若 `{v}` 大于 `{u}` 的搭档，就把它减到那个数。否则 `{u} = {a}({n})` 且 `{v} < {b}({n})`，所以 `{m} < {n}`。\
                     分别取 `{i} = {u} - {a}({m})` 和 `{j} = {v} - {b}({m})` 个，走到第 `{m}` 个数对。若 `{v} >= {scaled}`，则 `{j}` 等于 \
                     `{s} * {i}` 加上一个小于 `{t}` 的余数；否则 `{m}` 为 0，两个取数就是 `{u} <= {v}`。两种情况都符合规则。"
                )
            }
        };
        vec![
            say!(
                locale,
                "A move takes any number from one heap, or {both}. So play ends, and whoever leaves pair 0, which is (0, 0), \
                 wins.{early}",
                "一步可以从一堆里取任意多个，或者{both}。所以游戏一定结束，留下第 0 个数对 (0, 0) 的人获胜。{early}"
            ),
            say!(
                locale,
                "**Every number is in exactly one pair.** `{a}({n})` is new by its choice, and skips no number. `{b}({n})` is \
                 new because it is larger than all the numbers before it. Call the other number of the pair its *partner*.",
                "**每个数恰好属于一个数对**：按取法，`{a}({n})` 是新的数，而且不会漏掉任何数；`{b}({n})` 比之前所有的数都大，所以也是新的。\
                 把数对里的另一个数称为它的**搭档**。"
            ),
            no_move_between_pairs(locale, &apart),
            say!(
                locale,
                "**From any other position, some move leads to a pair.** Let the heaps be `{u} <= {v}`, and `{m} = {aim}`. \
                 {reaching}",
                "**其他任何局面都能走到数对**：设两堆为 `{u} <= {v}`，令 `{m} = {aim}`。{reaching}"
            ),
            say!(
                locale,
                "So whoever has left a pair can answer every move with a pair again, down to (0, 0). ∎",
                "所以留下数对的一方，无论对方怎么走，都能再留下一个数对，直到 (0, 0)。∎"
            ),
        ]
    }
}
